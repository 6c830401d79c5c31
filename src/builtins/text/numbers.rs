//! Percentages, money and the like: numbers to labels, and labels back to numbers.

use std::rc::Rc;

use super::strings;
use crate::builtins::files::readr::Locale;
use crate::diagnostic::{count, list_some};
use crate::eval::prelude::*;
use crate::format::mark_thousands;
use crate::numeric::decimal;
use crate::value::Native;

/// A function that labels numbers, and one that makes such a function.
macro_rules! labels {
    ($name:literal, $defaults:literal, $doc:literal) => {
        Builtin::new(concat!($name, "(x, accuracy = NULL, ", $defaults, ")"), |cx, call| {
            Label::of(cx, call)?.apply(&call.get(cx, "x")?).at(call.span_of("x"))
        })
        .doc(concat!(
            $doc,
            " `accuracy = 0.1` gives one decimal; without it, there are enough to tell the numbers apart."
        ))
        .example(concat!($name, "(c(0.25, 1234.5))"))
    };
    (maker $name:literal, $defaults:literal) => {
        Builtin::new(concat!("label_", $name, "(accuracy = NULL, ", $defaults, ")"), maker)
            .also(&[concat!($name, "_format")])
            .doc(concat!("A function that does what `", $name, "()` does, for the `labels` of a plot's scale."))
            .example(concat!("label_", $name, "(accuracy = 0.1)(0.25)"))
    };
}

pub static BUILTINS: &[Builtin] = &[
    labels!("percent", r#"scale = 100, prefix = "", suffix = "%", big.mark = " ""#, "Proportions as percentages."),
    labels!(
        "comma",
        r#"scale = 1, prefix = "", suffix = "", big.mark = ",""#,
        "Numbers with commas between thousands."
    ),
    labels!("dollar", r#"scale = 1, prefix = "$", suffix = "", big.mark = ",""#, "Amounts of money."),
    labels!("number", r#"scale = 1, prefix = "", suffix = "", big.mark = " ""#, "Numbers without powers of ten."),
    labels!(maker "percent", r#"scale = 100, prefix = "", suffix = "%", big.mark = " ""#),
    labels!(maker "comma", r#"scale = 1, prefix = "", suffix = "", big.mark = ",""#),
    labels!(maker "dollar", r#"scale = 1, prefix = "$", suffix = "", big.mark = ",""#),
    labels!(maker "number", r#"scale = 1, prefix = "", suffix = "", big.mark = " ""#),
    Builtin::new("pvalue(x, accuracy = 0.001)", pvalue)
        .doc("P-values as text, with those below `accuracy` shown as less than it.")
        .example("pvalue(c(0.0412, 0.00001))"),
    Builtin::new("parse_number(x, na = c(\"\", \"NA\"), locale)", parse_number)
        .doc("The first number in each piece of text, whatever stands around it or between its thousands.")
        .example("parse_number(c(\"$1,200\", \"45%\", \"age 7\"))"),
    Builtin::new("parse_double(x, na = c(\"\", \"NA\"))", |cx, call| Ok(parsed(cx, call, decimal::parse)?.into()))
        .doc("Text as numbers, with a warning for any that is not one.")
        .example("parse_double(c(\"1.5\", \"NA\"))"),
    Builtin::new("parse_integer(x, na = c(\"\", \"NA\"))", |cx, call| {
        Ok(parsed(cx, call, |text| text.parse::<i32>().ok().map(f64::from))?.map(Element::to_integer).into())
    })
    .doc("Text as whole numbers, with a warning for any that is not one.")
    .example("parse_integer(\"12\")"),
];

struct Label {
    accuracy: Option<f64>,
    scale: f64,
    prefix: String,
    suffix: String,
    big_mark: String,
    is_money: bool,
}

fn accuracy(cx: &mut Cx, call: &Call) -> Result<Option<f64>> {
    match call.get::<Option<f64>>(cx, "accuracy")? {
        Some(step) if !(1e-20..f64::INFINITY).contains(&step) => {
            Err(call.invalid("accuracy", "`accuracy` is the step to round to, such as 1 or 0.1."))
        }
        step => Ok(step),
    }
}

fn rounded(number: f64, step: f64) -> String {
    format!("{:.*}", (-step.log10().floor()) as usize, (number / step).round_ties_even() * step)
}

impl Label {
    fn of(cx: &mut Cx, call: &Call) -> Result<Self> {
        Ok(Self {
            accuracy: accuracy(cx, call)?,
            scale: call.get(cx, "scale")?,
            prefix: call.get(cx, "prefix")?,
            suffix: call.get(cx, "suffix")?,
            big_mark: call.get(cx, "big.mark")?,
            is_money: call.name.contains("dollar"),
        })
    }

    /// Cents where amounts have them; otherwise a step a little finer than the smallest gap.
    fn usual_step(&self, numbers: &[f64]) -> f64 {
        let mut sorted: Vec<f64> = numbers.iter().copied().filter(|number| number.is_finite()).collect();
        if self.is_money {
            let has_cents =
                sorted.iter().any(|amount| amount.fract() != 0.0) && sorted.iter().all(|amount| *amount < 1e5);
            return if has_cents { 0.01 } else { 1.0 };
        }
        sorted.sort_by(f64::total_cmp);
        sorted.dedup();
        let gap = sorted.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).filter(|gap| *gap > 1.5e-8);
        let Some(step) = gap.map(|gap| 10_f64.powf(gap.log10().floor() - 1.0)) else { return 1.0 };
        let is_spare = sorted.iter().all(|number| (number / step).round_ties_even() % 10.0 == 0.0);
        if is_spare { 10.0 * step } else { step }.min(1.0)
    }

    fn apply(&self, value: &Value) -> Result<Value> {
        let (Some(numbers), Some(vector)) = (Buffer::<f64>::from_value(value), value.as_vector()) else {
            return Err(Diagnostic::error(
                "wrong-type",
                format!("These labels are for numbers, but this is {}.", value.describe()),
            ));
        };
        let numbers = numbers.map(|number| number * self.scale);
        let step = self.accuracy.unwrap_or_else(|| self.usual_step(&numbers));
        let spell = |&number: &f64| {
            let size = rounded(number.abs(), step);
            let sign = if number < 0.0 && size.contains(|digit| !"0.".contains(digit)) { "-" } else { "" };
            match number {
                _ if number.is_finite() => {
                    Some(format!("{sign}{}{}{}", self.prefix, mark_thousands(&size, &self.big_mark), self.suffix))
                }
                _ => number.is_infinite().then(|| format!("{sign}Inf")),
            }
        };
        Ok(Vector::from(Texts::with_missing(numbers.iter().map(spell))).with_names(vector.names().cloned()).into())
    }
}

fn maker(cx: &mut Cx, call: &Call) -> Result<Value> {
    let label = Label::of(cx, call)?;
    Ok(Native::function(&call.name, move |args| label.apply(args.first().unwrap_or(&Value::Null))))
}

fn pvalue(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (values, step): (Buffer<f64>, _) = (call.get(cx, "x")?, accuracy(cx, call)?.unwrap_or(0.001));
    let spell = |&value: &f64| match value {
        _ if value < step => Some(format!("<{}", rounded(step, step))),
        _ if value > 1.0 - step => Some(format!(">{}", rounded(1.0 - step, step))),
        _ => (!value.is_nan()).then(|| rounded(value, step)),
    };
    Ok(Texts::with_missing(values.iter().map(spell)).into())
}

fn parsed(cx: &mut Cx, call: &Call, parse: impl Fn(&str) -> Option<f64>) -> Result<Buffer<f64>> {
    let (texts, missing): (_, Texts) = (strings(cx, call, "x")?, call.get(cx, "na")?);
    let numbers =
        texts.map_to(NA_REAL, |text| parse(text.trim()).filter(|_| !missing.contains(text)).unwrap_or(NA_REAL));
    let lost = texts
        .iter()
        .zip(numbers.iter())
        .filter_map(|(text, number)| text.filter(|text| number.is_nan() && !missing.contains(text.trim())));
    let lost = Texts::of(lost);
    if !lost.is_empty() {
        let message = format!(
            "I found no number in {}, now NA: {}.",
            count(lost.len(), "value"),
            list_some(lost.pool().iter(), 3)
        );
        cx.warn(
            Diagnostic::warning("stray-cells", message)
                .at(call.span_of("x"))
                .help("If they stand for missing values, list them in `na`."),
        )?;
    }
    Ok(numbers)
}

fn parse_number(cx: &mut Cx, call: &Call) -> Result<Value> {
    let has_commas = call.get::<Option<Rc<Locale>>>(cx, "locale")?.is_some_and(|locale| locale.decimal == Some(b','));
    let first_number = |text: &str| {
        let plain = if has_commas { text.replace('.', "").replace(',', ".") } else { text.replace(',', "") };
        let before = &plain[..plain.find(|c: char| c.is_ascii_digit())?];
        let before = before.strip_suffix('.').unwrap_or(before);
        let start = before.strip_suffix('-').unwrap_or(before).len();
        fast_float2::parse_partial(&plain[start..]).ok().map(|(number, _)| number)
    };
    Ok(parsed(cx, call, first_number)?.into())
}
