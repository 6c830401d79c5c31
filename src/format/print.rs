//! `print`: what each kind of value shows, and how lists and attributes nest.

use super::array::{extent, print_array, table_as_text};
use super::cells::justify;
use super::frame::print_frame;
use super::layout::omitted;
use super::text::label;
use super::{Extent, Style, cells, escape, format_number, indexed_strings, named_strings, print_tibble, width};
use crate::diagnostic::Result;
use crate::syntax::{backtick, deparse_lines, with_stack};
use crate::value::{Frame, Function, Kind, Texts, Value, Vector};

/// Gives the printout of a value that has a method of its own.
pub type Custom<'a> = dyn FnMut(&Value) -> Result<Option<String>> + 'a;

/// What R prints for `value`. `custom` is asked first about each element of a list, never about `value` itself.
pub fn print(value: &Value, style: &Style, custom: &mut dyn FnMut(&Value) -> Result<Option<String>>) -> Result<String> {
    let mut printer = Printer { style, custom, out: String::new(), path: String::new() };
    printer.value(value)?;
    Ok(printer.out)
}

/// As [`print()`], for a value that holds no objects.
pub fn print_plain(value: impl Into<Value>, style: &Style) -> String {
    print(&value.into(), style, &mut |_| Ok(None)).unwrap_or_default()
}

struct Printer<'a> {
    style: &'a Style,
    custom: &'a mut Custom<'a>,
    out: String,
    /// The way to the element being printed: `$a[[2]]`.
    path: String,
}

impl Printer<'_> {
    fn value(&mut self, value: &Value) -> Result<()> {
        let text = match value {
            Value::Vector(vector) => return self.vector(vector),
            Value::Null => "NULL".into(),
            Value::Function(Function::Builtin(_) | Function::Native(_)) => format!("<function {}>", value.to_expr()),
            Value::Object(object) => format!("<{}>", object.describe()),
            _ => deparse_lines(&value.to_expr(), 60).join("\n"),
        };
        self.out += &text;
        self.out.push('\n');
        Ok(())
    }

    fn vector(&mut self, vector: &Vector) -> Result<()> {
        let style = self.style;
        if let Some(frame) = Frame::of(vector) {
            self.out += &match frame.is_tibble() {
                true => print_tibble(&frame, Extent::default(), style.options),
                false => print_frame(&frame, style),
            };
            return Ok(());
        }
        let text = match vector.kind() {
            Kind::Table if vector.is_empty() => format!("< table of extent {} >\n", extent(vector.axes())),
            Kind::Table if !vector.is_list() => {
                let right = style.right || vector.is_numeric();
                atomic(&table_as_text(vector, style), &Style { right, ..style.unquoted() })
            }
            Kind::Factor { levels, ordered } => {
                let empty = if *ordered { "ordered()\n" } else { "factor()\n" };
                let elements = if vector.is_empty() { empty.into() } else { atomic(vector, style) };
                elements + &levels_line(levels, *ordered, style.options.width)
            }
            Kind::Date if vector.is_empty() => "Date of length 0\n".into(),
            Kind::Date => atomic(vector, style),
            Kind::Days if vector.len() == 1 => {
                format!("Time difference of {} days\n", format_number(vector.doubles()[0], style.options))
            }
            Kind::Days => {
                format!("Time differences in days\n{}", atomic(&vector.clone().with_kind(Kind::Plain), style))
            }
            _ => {
                if vector.is_list() && vector.axes().len() < 2 {
                    self.list(vector)?;
                } else {
                    self.out += &atomic(vector, style);
                }
                return self.attributes(vector);
            }
        };
        self.out += &text;
        Ok(())
    }

    fn list(&mut self, list: &Vector) -> Result<()> {
        if list.is_empty() {
            self.out += if list.names().is_some() { "named list()\n" } else { "list()\n" };
        }
        let shown = shown_length(list, self.style);
        for (at, item) in list.elements().enumerate().take(shown) {
            let step = match list.names().map(|names| names.get(at)) {
                Some(None) => "$<NA>".into(),
                Some(Some(name)) if !name.is_empty() => format!("${}", backtick(name)),
                _ => format!("[[{}]]", at + 1),
            };
            self.nested(&step.replace(char::is_control, "?"), &item)?;
            self.out.push('\n');
        }
        self.out += &omitted_entries(list.len() - shown);
        Ok(())
    }

    fn attributes(&mut self, vector: &Vector) -> Result<()> {
        let Some(attributes) = vector.attributes() else { return Ok(()) };
        // R leaves out the way through a list, but not the way through other attributes.
        let outer = (!self.path.ends_with(')')).then(|| std::mem::take(&mut self.path));
        for (name, value) in &attributes.other {
            self.nested(&format!("attr(,\"{}\")", escape(name)), value)?;
        }
        if !attributes.class.is_empty() {
            self.nested("attr(,\"class\")", &Texts::of(attributes.class).into())?;
        }
        outer.into_iter().for_each(|outer| self.path = outer);
        Ok(())
    }

    fn nested(&mut self, step: &str, value: &Value) -> Result<()> {
        const LONGEST_PATH: usize = 256;
        let outer = self.path.len();
        match outer + step.len() {
            ..=LONGEST_PATH => self.path += step,
            _ if outer <= LONGEST_PATH => self.path += "$...",
            _ => {}
        }
        self.out += &self.path;
        self.out.push('\n');
        match (self.custom)(value)? {
            Some(text) => self.out += &text,
            // What has a class is printed afresh, without the way to it.
            None if value.as_vector().and_then(Vector::attributes).is_some_and(|own| !own.class.is_empty()) => {
                let text = with_stack(|| print(value, self.style, self.custom))?;
                self.out += &text;
            }
            None => with_stack(|| self.value(value))?,
        }
        self.path.truncate(outer);
        Ok(())
    }
}

/// One entry more than the limit takes no more room than the line that says so.
fn shown_length(vector: &Vector, style: &Style) -> usize {
    let most = style.options.max_entries;
    if vector.len() <= most.saturating_add(1) { vector.len() } else { most }
}

fn omitted_entries(count: usize) -> String {
    if count == 0 { String::new() } else { omitted(&format!("{count} entries")) }
}

/// The elements of a vector or array, without its other attributes.
fn atomic(vector: &Vector, style: &Style) -> String {
    if vector.axes().len() > 1 {
        return print_array(vector, style);
    }
    if vector.is_empty() {
        return format!("{}{}(0)\n", if vector.names().is_some() { "named " } else { "" }, vector.type_of().class());
    }
    let shown = shown_length(vector, style);
    let head = vector.take(&(0..shown).collect::<Vec<_>>());
    let cells = cells(&head, style);
    let lines = match head.names() {
        Some(names) => {
            let title = vector.axes().first().and_then(|axis| axis.title.as_deref());
            let names: Vec<String> = names.iter().map(label).collect();
            title.map_or(String::new(), |title| format!("{}\n", escape(title)))
                + &named_strings(&names, &cells, style.options.width)
        }
        None => indexed_strings(&cells, justify(vector, style), style.options.width),
    };
    lines + &omitted_entries(vector.len() - shown)
}

/// `Levels: a b c`, or `26 Levels: a b ... z` where they do not fit.
fn levels_line(levels: &Texts, ordered: bool, line_width: usize) -> String {
    let separator = if ordered { " < " } else { " " };
    let mut used = "Levels: ".len() + 7;
    let fits = |level: &String| {
        used += width(level) + separator.len();
        used <= line_width
    };
    let mut shown: Vec<String> = levels.iter().map(label).take_while(fits).collect();
    let (count, fitting) = (levels.len(), shown.len());
    if fitting == count {
        return format!("Levels: {}\n", shown.join(separator));
    }
    shown.pop();
    if shown.is_empty() {
        shown.push(label(levels.get(0)));
    }
    if count == 1 {
        return format!("Levels: {}\n", shown[0]);
    }
    shown.push("...".into());
    shown.extend((fitting > 1).then(|| label(levels.get(count - 1))));
    format!("{count} Levels: {}\n", shown.join(separator))
}
