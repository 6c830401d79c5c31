//! Numbers and other values as text of a chosen form.

use super::checked_width;
use crate::builtins::base::output::digits;
use crate::eval::prelude::*;
use crate::format::{
    Conversion, Justify, NumberFormat, Options, format_pvalues, mark_thousands, pad, widest, without_trailing_zeros,
};
use crate::numeric::decimal::Digits;
use crate::syntax::{deparse_lines, with_stack};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("format(x, trim = FALSE, digits, nsmall = 0, justify = \"left\", width = 0, scientific = NA, big.mark = \"\", decimal.mark = \".\", drop0trailing = FALSE)", format)
        .generic()
        .doc("Values as text, the way they print: numbers share their decimals, and all are padded to one width. `nsmall` is the least number of decimals.")
        .example("format(1234.5, nsmall = 2, big.mark = \",\")"),
    Builtin::new("formatC(x, width = 0, digits, format, flag = \"\", big.mark = \"\", decimal.mark = \".\", drop0trailing = FALSE)", format_c)
        .doc("Numbers as text, each by itself. `format` is \"f\" for fixed decimals, \"e\" for powers of ten, \"d\" for whole numbers, and \"g\" or \"fg\" for significant digits.")
        .example("formatC(pi, digits = 2, format = \"f\")"),
    Builtin::new("prettyNum(x, big.mark = \"\", digits, nsmall = 0, scientific = NA, decimal.mark = \".\", drop0trailing = FALSE)", pretty_num)
        .doc("Numbers as text, each by itself, with a mark between thousands.")
        .example("prettyNum(1234567, big.mark = \",\")"),
    Builtin::new("format.pval(pv, digits, eps = 2.220446049250313e-16)", |cx, call| {
        let options = cx.options;
        let options = options.with_digits(digits(cx, call)?.unwrap_or(options.digits.saturating_sub(2).max(1)));
        let values: Buffer<f64> = call.get(cx, "pv")?;
        Ok(Texts::of(format_pvalues(&values, options, call.get(cx, "eps")?)).into())
    })
    .doc("P-values as text. Those below `eps` are shown as less than it.")
    .example("format.pval(c(0.04, 0.00001), eps = 0.001)"),
];

/// What is done to a number once it is spelt.
#[derive(Clone)]
struct Marks {
    big: String,
    decimal: String,
    drops_zeros: bool,
}

impl Marks {
    fn of(cx: &mut Cx, call: &Call) -> Result<Self> {
        let (big, decimal) = (call.get(cx, "big.mark")?, call.get(cx, "decimal.mark")?);
        Ok(Self { big, decimal, drops_zeros: call.get(cx, "drop0trailing")? })
    }

    fn apply(&self, number: String) -> String {
        let number = if self.drops_zeros { without_trailing_zeros(&number).into() } else { number };
        match number.split_once('.') {
            _ if self.big.is_empty() && self.decimal == "." => number,
            Some((whole, fraction)) => format!("{}{}{fraction}", mark_thousands(whole, &self.big), self.decimal),
            None => mark_thousands(&number, &self.big),
        }
    }
}

struct Format {
    options: Options,
    nsmall: usize,
    marks: Marks,
    trim: bool,
    justify: Option<Justify>,
    width: usize,
}

impl Format {
    fn of(cx: &mut Cx, call: &Call) -> Result<Self> {
        let mut options = cx.options;
        options.digits = digits(cx, call)?.unwrap_or(options.digits);
        match call.get::<Vector>(cx, "scientific")? {
            given if given.data.is_na(0) => {}
            given if given.is_numeric() => options.scipen = call.get(cx, "scientific")?,
            _ => options.scipen = if call.get(cx, "scientific")? { -100 } else { 400 },
        }
        let nsmall = call.get(cx, "nsmall")?;
        if nsmall > 20 {
            return Err(call.invalid("nsmall", "`nsmall` can be 20 at most."));
        }
        Ok(Self { options, nsmall, marks: Marks::of(cx, call)?, trim: true, justify: None, width: 0 })
    }

    fn numbers(&self, numbers: &[f64], is_whole: bool) -> Vec<String> {
        let options =
            if is_whole && self.options.scipen > -100 { Options { scipen: 100, ..self.options } } else { self.options };
        let format = NumberFormat::fit(numbers, options, if is_whole { 0 } else { self.nsmall });
        numbers.iter().map(|number| self.marks.apply(format.bare(*number))).collect()
    }

    fn vector(&self, vector: &Vector) -> Result<Vector> {
        if let Some(mut frame) = Frame::of(vector) {
            let unpadded = Self { justify: None, marks: self.marks.clone(), ..*self };
            frame.columns = frame.columns.iter().map(|column| unpadded.vector(column)).collect::<Result<_>>()?;
            return Ok(Frame { flavor: Flavor::Base, ..frame }.into());
        }
        let right = (!self.trim).then_some(Justify::Right);
        let (cells, justify): (Vec<String>, _) = match (&vector.data, vector.kind()) {
            (Data::List(items), _) => (items.iter().map(|item| self.item(item)).collect::<Result<_>>()?, None),
            (_, Kind::Date) => return Ok(Vector::from(vector.texts()).with_shape_of(vector)),
            (_, Kind::Days) => {
                (self.numbers(&vector.doubles(), false).into_iter().map(|days| days + " days").collect(), right)
            }
            (Data::Text(_), _) | (_, Kind::Factor { .. }) => {
                (vector.texts().strs().map(String::from).collect(), self.justify)
            }
            (Data::Logical(_), _) => (vector.texts().strs().map(String::from).collect(), right),
            (data, _) => (self.numbers(&data.doubles(), data.type_of() == Type::Integer), right),
        };
        // R drops zeros after it has lined the numbers up.
        let justify = justify.filter(|_| self.width > 0 || !self.marks.drops_zeros || !vector.is_numeric());
        let width = checked_width(justify.map_or(0, |_| widest(&cells)).max(self.width), cells.len())?;
        let padded = cells.iter().map(|cell| pad(cell, width, justify.unwrap_or(Justify::Right)));
        Ok(Vector::from(Texts::of(padded)).with_shape_of(vector))
    }

    fn item(&self, item: &Value) -> Result<String> {
        let Value::Vector(vector) = item else { return Ok(item.to_expr().to_string()) };
        let cells = with_stack(|| self.vector(vector))?.texts();
        Ok(cells.strs().map(str::trim).collect::<Vec<_>>().join(", "))
    }
}

fn format(cx: &mut Cx, call: &Call) -> Result<Value> {
    let value: Value = call.get(cx, "x")?;
    let sides = [
        ("left", Some(Justify::Left)),
        ("right", Some(Justify::Right)),
        ("centre", Some(Justify::Centre)),
        ("none", None),
    ];
    if call.has("trim") && call.get::<Vector>(cx, "trim")?.type_of() != Type::Logical {
        let (x, second) = (call.code("x"), call.code("trim"));
        let (message, help) = match call.get::<Vector>(cx, "trim")?.type_of() {
            Type::Text if value.as_vector().is_some_and(Vector::is_numeric) => (
                "`format()` takes no template for numbers.",
                format!("Use `sprintf({second}, {x})`, with a template such as \"%.2f\"."),
            ),
            Type::Text => (
                "A template works on dates, but this is not a date.",
                format!("Convert it first: `format(as.Date({x}), {second})`."),
            ),
            _ => (
                "The second argument of `format()` is `trim`, not the number of digits.",
                format!("Write `format({x}, digits = {second})` or `format(round({x}, {second}), nsmall = {second})`."),
            ),
        };
        cx.advise(Diagnostic::warning("bad-argument", message).at(call.span_of("trim")).help(help));
    }
    let format = Format {
        trim: call.get(cx, "trim")?,
        justify: call.choice(cx, "justify", &sides)?,
        width: call.get::<Option<usize>>(cx, "width")?.unwrap_or(0),
        ..Format::of(cx, call)?
    };
    Ok(match &value {
        Value::Null => "NULL".into(),
        Value::Vector(vector) => format.vector(vector)?.into(),
        Value::Formula(_) | Value::Language(_) => Texts::of(deparse_lines(&value.to_expr(), 60)).into(),
        _ => return Err(call.wrong_type("x", "numbers, text or a table", &value)),
    })
}

fn pretty_num(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (vector, format): (Vector, _) = (call.get(cx, "x")?, Format::of(cx, call)?);
    let cells = match vector.is_numeric() {
        true => Texts::of(
            vector.doubles().iter().flat_map(|number| format.numbers(&[*number], vector.type_of() == Type::Integer)),
        ),
        false => vector.texts().map(|text| Some(format.marks.apply(text.into()))),
    };
    Ok(Vector::from(cells).with_shape_of(&vector).into())
}

fn format_c(cx: &mut Cx, call: &Call) -> Result<Value> {
    let vector: Vector = call.get(cx, "x")?;
    let width: i32 = call.get(cx, "width")?;
    let mut conversion = Conversion {
        width: checked_width(width.unsigned_abs() as usize, vector.len())?,
        left: width < 0,
        precision: call
            .get::<Option<i32>>(cx, "digits")?
            .or(vector.is_numeric().then_some(4))
            .and_then(|digits| digits.try_into().ok()),
        ..Conversion::default()
    };
    if !call.get::<String>(cx, "flag")?.chars().all(|flag| conversion.set_flag(flag)) {
        return Err(call.invalid("flag", "`flag` may hold `0`, `-`, `+`, `#` and a space."));
    }
    let letters =
        [("d", 'd'), ("f", 'f'), ("e", 'e'), ("E", 'E'), ("g", 'g'), ("G", 'G'), ("fg", 'F'), ("s", 's'), ("x", 'x')];
    conversion.letter = match vector.type_of() {
        _ if vector.is_list() => return Err(call.wrong_type("x", "numbers or text", &vector.into())),
        _ if !vector.is_numeric() => 's',
        _ if call.has("format") => call.choice(cx, "format", &letters)?,
        Type::Integer => 'd',
        _ => 'g',
    };
    let marks = Marks::of(cx, call)?;
    let cells = match (conversion.letter == 's').then(|| vector.texts()) {
        Some(texts) => Texts::of(
            texts
                .strs()
                .map(|text| pad(text, conversion.width, if conversion.left { Justify::Left } else { Justify::Right })),
        ),
        None => Texts::of(vector.doubles().iter().map(|number| spell_c(*number, conversion, &marks))),
    };
    Ok(Vector::from(cells).with_shape_of(&vector).into())
}

/// The letter `F` stands for "fg": significant digits, and never a power of ten.
fn spell_c(mut number: f64, mut conversion: Conversion, marks: &Marks) -> String {
    match conversion.letter {
        'd' | 'x' => (number, conversion.precision) = (number.trunc(), None),
        'F' if number.is_finite() => {
            let digits = conversion.precision.unwrap_or(6).clamp(1, 22);
            let mut shape = Digits::of(number, digits);
            shape.significant = if conversion.alternate { digits } else { shape.significant };
            (conversion.letter, conversion.precision) = ('f', Some(shape.decimals()));
        }
        _ => {}
    }
    let (mut bare, mut padded) = (String::new(), String::new());
    Conversion { width: if conversion.zeros { conversion.width } else { 0 }, ..conversion }
        .push_number(&mut bare, number);
    conversion.push_padded(&mut padded, &marks.apply(bare));
    padded
}
