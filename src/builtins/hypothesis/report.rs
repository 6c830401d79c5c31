//! A test as the list that R gives, and its printout.

use crate::builtins::base::output::digits;
use crate::builtins::models::{named, show};
use crate::diagnostic::escape_controls;
use crate::eval::prelude::*;
use crate::format::{Options, Style, format_number, format_numbers, format_pvalues, print_plain};
use crate::model::hypothesis::{Alternative, Caveat, Test};

pub static BUILTINS: &[Builtin] = &[Builtin::new("print.htest(x, digits)", |cx, call| {
    let (test, digits): (Vector, _) = (call.get(cx, "x")?, digits(cx, call)?);
    let text = printout(&test, cx.options.with_digits(digits.unwrap_or(cx.options.digits)));
    show(cx, call, &text)
})
.invisible()
.doc("Print a test. It is a list, so `$p.value`, `$statistic` and `$conf.int` give its numbers.")
.example("t.test(mpg ~ am, data = mtcars)$p.value")];

pub struct Report {
    pub test: Test,
    pub data_name: String,
    /// Whether the degrees of freedom are kept as an integer.
    pub has_whole_parameters: bool,
    /// Further parts, such as the expected counts.
    pub more: Vec<(&'static str, Value)>,
}

impl Report {
    pub fn new(test: Test, data_name: String) -> Self {
        Self { test, data_name, has_whole_parameters: false, more: Vec::new() }
    }

    /// Warns if the p-value is only approximate.
    pub fn finish(self, cx: &mut Cx) -> Result<Value> {
        let Self { test, data_name, has_whole_parameters, more } = self;
        let (parameters, kind) =
            (named(test.parameters), if has_whole_parameters { Type::Integer } else { Type::Double });
        match test.caveat {
            Some(Caveat::SmallCounts(least)) => {
                let message = format!(
                    "An expected count is only {}, so the chi-squared p-value may be inaccurate.",
                    crate::numeric::decimal::shortest(least, 3)
                );
                cx.warn(
                    Diagnostic::warning("approximate-test", message)
                        .help("Use `fisher.test()` or `binom.test()`, or merge rare levels."),
                )?;
            }
            Some(Caveat::Ties) => {
                let warning =
                    Diagnostic::warning("approximate-test", "Some values are tied, so the p-value is approximate.");
                cx.warn(warning.help("Add `exact = FALSE` to ask for that."))?;
            }
            None => {}
        }
        let listed = |numbers: Vec<(String, f64)>| (!numbers.is_empty()).then(|| named(numbers).into());
        let parts: [(&str, Option<Value>); 10] = [
            ("statistic", test.statistic.map(|statistic| named([statistic]).into())),
            ("parameter", (!parameters.is_empty()).then(|| parameters.with_data(parameters.data.cast(kind)).into())),
            ("p.value", Some(test.p_value.into())),
            (
                "conf.int",
                test.interval.map(|interval| {
                    Vector::from(interval.ends.to_vec()).with_attribute("conf.level", interval.level).into()
                }),
            ),
            ("estimate", listed(test.estimates)),
            ("null.value", listed(test.null_values)),
            ("stderr", test.standard_error.map(Value::from)),
            (
                "alternative",
                test.alternative.map(|side| match side {
                    Alternative::TwoSided => "two.sided".into(),
                    Alternative::Less => "less".into(),
                    Alternative::Greater => "greater".into(),
                }),
            ),
            ("method", Some(test.method.into())),
            ("data.name", Some(data_name.into())),
        ];
        let parts = parts.into_iter().filter_map(|(name, part)| Some((name, part?)));
        Ok(Vector::record(parts.chain(more)).with_class(&["htest"]).into())
    }
}

fn printout(test: &Vector, options: Options) -> String {
    let part = |name: &str| test.field(name).and_then(|part| Vector::from_value(&part)).filter(|part| !part.is_empty());
    let word = |name: &str| part(name).map(|part| escape_controls(part.texts().str(0)).into_owned());
    let wrapped = |text: &str, indent: &str| {
        let wrapping = textwrap::Options::new((options.width * 9).div_ceil(10).saturating_sub(1)).break_words(false);
        let lines = textwrap::wrap(text.trim(), wrapping.word_splitter(textwrap::WordSplitter::NoHyphenation));
        lines.iter().map(|line| format!("{indent}{line}\n")).collect::<String>()
    };
    let fewer = |digits: usize| options.with_digits(options.digits.saturating_sub(digits).max(1));
    let mut results = Vec::new();
    for numbers in ["statistic", "parameter"].into_iter().filter_map(part) {
        let names = numbers.names().cloned().unwrap_or_default();
        results.extend(
            names
                .strs()
                .zip(numbers.doubles().iter())
                .map(|(name, number)| format!("{name} = {}", format_number(*number, fewer(2)))),
        );
    }
    results.extend(part("p.value").map(|p| {
        let shown = format_pvalues(&p.doubles(), fewer(3), f64::EPSILON).concat();
        format!("p-value {}{shown}", if shown.starts_with('<') { "" } else { "= " })
    }));
    let mut text = format!(
        "\n{}\ndata:  {}\n{}",
        wrapped(&word("method").unwrap_or_default(), "\t"),
        word("data.name").unwrap_or_default(),
        wrapped(&results.join(", "), "")
    );
    let style = Style::new(options);
    if let Some(side) = word("alternative") {
        text += &match part("null.value") {
            Some(null) if null.len() == 1 => {
                let relation = [("less", "less than"), ("greater", "greater than")]
                    .iter()
                    .find(|(own, _)| *own == side)
                    .map_or("not equal to", |(_, words)| words);
                format!(
                    "alternative hypothesis: true {} is {relation} {}\n",
                    escape_controls(null.names().map_or("", |names| names.str(0))),
                    format_number(null.doubles()[0], options)
                )
            }
            Some(null) => format!("alternative hypothesis: {side}\nnull values:\n{}", print_plain(null, &style)),
            None => format!("alternative hypothesis: {side}\n"),
        };
    }
    text.extend(part("conf.int").map(|ends| {
        let level = ends.attribute("conf.level").and_then(Value::as_f64).unwrap_or(NA_REAL);
        format!(
            "{} percent confidence interval:\n {}\n",
            format_number(100.0 * level, options),
            format_numbers(&ends.doubles(), options, 0).join(" ")
        )
    }));
    text.extend(part("estimate").map(|estimates| format!("sample estimates:\n{}", print_plain(estimates, &style))));
    text + "\n"
}
