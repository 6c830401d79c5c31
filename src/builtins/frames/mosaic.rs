//! mosaic's summaries by formula: `mean(y ~ group, data = table)` and its like.

use std::rc::Rc;

use super::sides::{Sides, data_argument};
use crate::builtins::base::factors::crossed;
use crate::builtins::base::groups::rows_by;
use crate::eval::prelude::*;
use crate::numeric::describe;
use crate::value::{Formula, RowNames, concatenate};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("tally.formula(x, data, format = \"count\", margins = FALSE, subset, useNA = \"ifany\")", tally)
        .masked("x subset", "data")
        .doc("Count by a formula. With `y ~ x`, `format = \"proportion\"` or `\"percent\"` gives shares within each `x`.")
        .example("tally(am ~ cyl, data = mtcars, format = \"proportion\")"),
    Builtin::new("favstats(x, data, na.rm = TRUE)", favstats)
        .also(&["fav_stats"])
        .masked("x", "data")
        .doc("The quartiles, mean, standard deviation and count of some numbers, or of each group of `y ~ group`.")
        .example("favstats(mpg ~ am, data = mtcars)"),
    Builtin::new("mean.formula(x, data, ...)", by_group)
        .also(&[
            "median.formula",
            "sd.formula",
            "var.formula",
            "IQR.formula",
            "sum.formula",
            "min.formula",
            "max.formula",
        ])
        .masked("x", "data")
        .doc("A summary of `~ y`, or one for each group of `y ~ group`.")
        .example("mean(am ~ cyl, data = mtcars)"),
];

/// The values to summarise, and their groups if the formula has any.
fn values_and_groups(cx: &mut Cx, call: &Call) -> Result<(Vector, Option<(String, Factor)>)> {
    let Value::Formula(formula) = call.get(cx, "x")? else { return Ok((call.get(cx, "x")?, None)) };
    let data = data_argument(cx, call)?;
    let Sides { left, right, given } = Sides::of(cx, call, &formula, data.as_ref())?;
    let mut all = left.iter().chain(right.iter()).chain(given.iter());
    let (_, values) = all.next().ok_or_else(|| call.invalid("x", "This formula names no variable."))?;
    let (names, factors): (Vec<&str>, Vec<Factor>) = all.map(|(name, column)| (name, Factor::of(column))).unzip();
    let groups = (!factors.is_empty()).then(|| crossed(&factors, ".")).transpose()?;
    Ok((values.clone(), groups.map(|groups| (names.join("."), groups))))
}

fn by_group(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (values, groups) = values_and_groups(cx, call)?;
    let function = Function::Builtin(crate::syntax::Name::new(call.name.trim_end_matches(".formula")));
    let Some((_, groups)) = groups else { return call.apply_with_dots(cx, &function, [values.into()]) };
    let summary = |rows: Vec<usize>| {
        let result = call.apply_with_dots(cx, &function, [values.take(&rows).into()])?;
        call.convert(cx, &Arg::positional(result))
    };
    let each = rows_by(&groups.codes, groups.levels.len()).into_iter().map(summary).collect::<Result<Vec<Vector>>>()?;
    Ok(concatenate(&each)?.with_names(groups.levels).into())
}

fn favstats(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (values, groups) = values_and_groups(cx, call)?;
    if !values.is_number_like() {
        return Err(call
            .wrong_type("x", "numbers", &values.into())
            .help("Put the numbers on the left of the `~`. To count categories, use `tally()`."));
    }
    if !call.get::<bool>(cx, "na.rm")? {
        return Err(call.invalid("na.rm", "`favstats()` always leaves missing values out, and counts them."));
    }
    let parts = match &groups {
        Some((_, groups)) => {
            rows_by(&groups.codes, groups.levels.len()).iter().map(|rows| values.take_unnamed(rows)).collect()
        }
        None => vec![values],
    };
    let row = |part: &Vector| {
        let mut known: Vec<f64> = part.doubles().iter().copied().filter(|number| !number.is_nan()).collect();
        let quartiles = if known.is_empty() {
            vec![NA_REAL; 5]
        } else {
            describe::quantiles(&mut known, &[0.0, 0.25, 0.5, 0.75, 1.0], 7)
        };
        let spread = if known.len() < 2 { NA_REAL } else { describe::variance(&known).sqrt() };
        [quartiles, vec![describe::mean(&known), spread, known.len() as f64, (part.len() - known.len()) as f64]]
            .concat()
    };
    let rows: Vec<Vec<f64>> = parts.iter().map(row).collect();
    let column = |(at, name): (usize, &'static str)| {
        let numbers = Data::Double(rows.iter().map(|row| row[at]).collect());
        (name, Vector::from(numbers.cast(if at < 7 { Type::Double } else { Type::Integer })))
    };
    let columns =
        ["min", "Q1", "median", "Q3", "max", "mean", "sd", "n", "missing"].into_iter().enumerate().map(column);
    let frame = Frame::new(columns, Flavor::Base);
    Ok(match groups {
        Some((name, groups)) => crate::builtins::tidy::tibble::with_first(&frame, &name, groups.levels.into())?,
        None => Frame { rows: RowNames::Labels(Texts::of([""])), ..frame },
    }
    .into())
}

fn tally(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (formula, data): (Rc<Formula>, _) = (call.get(cx, "x")?, data_argument(cx, call)?);
    let Sides { left, right, given } = Sides::of(cx, call, &formula, data.as_ref())?;
    let counted = if formula.left.is_some() { left.ncol() } else { right.ncol() };
    let true_first = |(name, column): (&str, &Vector)| match column.type_of() {
        Type::Logical => Arg::named(name, Factor::with_levels(column, &vec![Logical::True, Logical::False].into())),
        _ => Arg::named(name, column.clone()),
    };
    let mut args: Vec<Arg> = left.iter().chain(right.iter()).chain(given.iter()).map(true_first).collect();
    let conditions = (counted < args.len()).then(|| Vector::range(counted as i32 + 1, 1, args.len() - counted));
    args.push(Arg::named("useNA", call.get::<Value>(cx, "useNA")?));
    let mut table = call.builtin(cx, "table", &args)?;
    if let Some(whole) =
        call.choice(cx, "format", &[("count", None), ("proportion", Some(1.0)), ("percent", Some(100.0))])?
    {
        let shares =
            call.builtin(cx, "prop.table", &[table, conditions.map_or(Value::Null, Value::from)].map(Arg::positional))?;
        table = call.builtin(cx, "*", &[shares, whole.into()].map(Arg::positional))?;
    }
    if !call.get::<bool>(cx, "margins")? {
        return Ok(table);
    }
    let totalled =
        call.builtin(cx, "addmargins", &[table, Vector::range(1, 1, counted).into()].map(Arg::positional))?;
    let mut totalled: Vector = call.convert(cx, &Arg::positional(totalled))?;
    for labels in totalled.attributes_mut().axes.iter_mut().take(counted).filter_map(|axis| axis.labels.as_mut()) {
        *labels = Texts::with_missing(labels.iter().take(labels.len() - 1).chain([Some("Total")]));
    }
    Ok(totalled.into())
}
