//! Frames as delimited text.

use csv::{QuoteStyle, WriterBuilder};

use crate::diagnostic::{Diagnostic, Result, count, list_some};
use crate::host::Monitor;
use crate::host::memory::room_for_bytes;
use crate::numeric::decimal;
use crate::value::{Buffer, Data, Kind, Texts, Type, Vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quoting {
    /// All text, as `write.csv` has it.
    Text,
    /// Only a cell that could not be read back without.
    Needed,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Digits {
    /// Fifteen, under R's option `scipen`.
    Base { scipen: i32 },
    /// As many as it takes to read the same number back.
    Exact,
}

pub struct Style<'a> {
    pub separator: &'a str,
    pub line_end: &'a str,
    pub missing: &'a str,
    pub decimal: char,
    pub quoting: Quoting,
    /// Whether a quote in a cell is written `\"` and not `""`.
    pub backslashes: bool,
    pub digits: Digits,
    /// Whether text that a spreadsheet would run gets a `'` in front.
    pub guards_formulas: bool,
}

/// As `write_csv` has it.
impl Default for Style<'_> {
    fn default() -> Self {
        Self {
            separator: ",",
            line_end: "\n",
            missing: "NA",
            decimal: '.',
            quoting: Quoting::Needed,
            backslashes: false,
            digits: Digits::Exact,
            guards_formulas: true,
        }
    }
}

/// A column whose distinct texts are already quoted.
enum Cells {
    Integers(Buffer<i32>),
    Doubles(Buffer<f64>),
    Spelt(Texts),
}

/// Whether a spreadsheet would take the text for a formula. Labels such as `-`, `-5` and `+/-` run nothing.
fn is_formula(text: &str) -> bool {
    match text.trim_start().as_bytes() {
        [b'=', _, ..] => true,
        [b'+' | b'-' | b'@', rest @ ..] => {
            rest.iter().any(|byte| byte.is_ascii_alphabetic() || b"(|!".contains(byte))
                && decimal::parse(text).is_none()
        }
        _ => false,
    }
}

struct Speller<'a> {
    style: &'a Style<'a>,
    /// Knows when a cell needs quotes, and how to escape what is inside them.
    quoter: csv::WriterBuilder,
    formulas: Vec<String>,
}

impl Speller<'_> {
    fn text(&mut self, text: &str) -> String {
        let is_guarded = self.style.guards_formulas && is_formula(text);
        let text = if is_guarded { format!("'{text}") } else { text.into() };
        if is_guarded {
            self.formulas.push(text[1..].into());
        }
        let has_marks = text.contains(['"', '\n', '\r']) || text.contains(self.style.separator);
        match self.style.quoting {
            Quoting::Never => text,
            Quoting::Needed if !has_marks => text,
            _ if !text.contains('"') => format!("\"{text}\""),
            _ => {
                let mut writer = self.quoter.from_writer(Vec::new());
                let quoted =
                    writer.write_record([&text]).ok().and_then(|()| writer.into_inner().ok()).unwrap_or_default();
                String::from_utf8_lossy(quoted.trim_ascii_end()).into_owned()
            }
        }
    }

    fn column(&mut self, column: &Vector) -> Cells {
        match (&column.data, column.kind()) {
            (Data::Integer(values), Kind::Plain) => Cells::Integers(values.clone()),
            (Data::Double(values), Kind::Plain | Kind::Days) => Cells::Doubles(values.clone()),
            _ if column.is_factor() || column.type_of() >= Type::Text => {
                Cells::Spelt(column.texts().map(|text| Some(self.text(text))))
            }
            _ => Cells::Spelt(column.texts()),
        }
    }
}

fn write_double(out: &mut Vec<u8>, value: f64, style: &Style) {
    use std::io::Write;
    let start = out.len();
    let is_plain = value == 0.0 || (1e-3..1e15).contains(&value.abs());
    let _ = match style.digits {
        _ if value.is_infinite() => write!(out, "{}", decimal::shortest(value, 15)),
        Digits::Exact if is_plain => decimal::with_exact(value, |digits| out.write_all(digits.as_bytes())),
        Digits::Exact if value.abs() > 1e15 && value % 1e5 != 0.0 && value.abs() < 1e21 => {
            write!(out, "{value}")
        }
        Digits::Exact => write!(out, "{value:e}"),
        Digits::Base { scipen } => {
            // The shortest exact spelling is quick to find, and is R's whenever it has few digits and no zeros to spare.
            decimal::with_exact(value + 0.0, |digits| out.extend_from_slice(digits.as_bytes()));
            if is_plain && scipen >= 0 && out.len() - start <= 15 && !out[start..].ends_with(b"0000") {
                Ok(())
            } else {
                out.truncate(start);
                write!(out, "{}", decimal::shortest_with_penalty(value, 15, scipen))
            }
        }
    };
    if let Some(point) = out[start..].iter_mut().find(|byte| style.decimal != '.' && **byte == b'.') {
        *point = style.decimal as u8;
    }
}

/// The text of a table, with a warning if any cell had to be kept from running as a formula.
pub fn delimited(
    header: Option<&Texts>,
    columns: &[Vector],
    style: &Style,
    monitor: &mut dyn Monitor,
) -> Result<(Vec<u8>, Option<Diagnostic>)> {
    let mut quoter = WriterBuilder::new();
    quoter.quote_style(QuoteStyle::Always).double_quote(!style.backslashes).buffer_capacity(256);
    let mut speller = Speller { style, quoter, formulas: Vec::new() };
    let mut out = Vec::new();
    if let Some(header) = header {
        out.extend(header.strs().map(|name| speller.text(name)).collect::<Vec<_>>().join(style.separator).bytes());
        out.extend(style.line_end.bytes());
    }
    let cells: Vec<Cells> = columns.iter().map(|column| speller.column(column)).collect();
    let mut next_check = 1 << 20;
    for row in 0..columns.first().map_or(0, Vector::len) {
        for (at, column) in cells.iter().enumerate() {
            if at > 0 {
                out.extend_from_slice(style.separator.as_bytes());
            }
            match column {
                Cells::Integers(values) if values[row] != i32::MIN => {
                    out.extend_from_slice(itoa::Buffer::new().format(values[row]).as_bytes())
                }
                Cells::Doubles(values) if !values[row].is_nan() => write_double(&mut out, values[row], style),
                Cells::Spelt(texts) => out.extend_from_slice(texts.get(row).unwrap_or(style.missing).as_bytes()),
                _ => out.extend_from_slice(style.missing.as_bytes()),
            }
        }
        out.extend_from_slice(style.line_end.as_bytes());
        if out.len() > next_check {
            monitor.poll()?;
            room_for_bytes(2 * out.len())?;
            next_check = out.len() + (out.len() / 8).max(1 << 20);
        }
    }
    let warning = (!speller.formulas.is_empty()).then(|| {
        let (texts, examples) = (count(speller.formulas.len(), "text"), list_some(&speller.formulas, 2));
        Diagnostic::warning(
            "formula-cell",
            format!("I put a `'` before {texts} that a spreadsheet would run as a formula: {examples}."),
        )
        .help("To write text exactly as it is, add `guard_formulas = FALSE`.")
    });
    Ok((out, warning))
}
