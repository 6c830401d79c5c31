//! Picking out the rows that a model fits badly or leans on.

use super::tables::f_p;
use super::{model, show};
use crate::builtins::base::maths::signif;
use crate::builtins::text::abbreviate::abbreviated;
use crate::eval::prelude::*;
use crate::format::{Column, Grid, Style, escape, format_number, format_numbers, print_plain};
use crate::model::{INTERCEPT, ResidualKind, matrix};
use crate::numeric::dist::{Distribution, StudentT, Tail};
use crate::syntax::deparse_lines;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("outlierTest(model, cutoff = 0.05, n.max = 10)", outlier_test)
        .doc("Test the largest studentised residuals, with Bonferroni's allowance for the number of rows.")
        .example("outlierTest(glm(vs ~ mpg, data = mtcars, family = binomial))"),
    Builtin::new("print.outlierTest(x)", print_outliers)
        .invisible()
        .doc("Print a test for outliers.")
        .example("outlierTest(lm(mpg ~ wt, data = mtcars))"),
    Builtin::new("influence.measures(model)", measures)
        .doc("Every measure of influence in `$infmat`, and in `$is.inf` whether it is past Belsley, Kuh and Welsch's cutoff.")
        .example("summary(influence.measures(glm(vs ~ mpg, data = mtcars, family = binomial)))"),
    Builtin::new("summary.infl(object)", influential_rows)
        .invisible()
        .doc("Print the rows that are influential by any measure.")
        .example("summary(influence.measures(lm(mpg ~ wt, data = mtcars)))"),
    Builtin::new("glm.diag(glmfit)", |cx, call| {
        let fit = model(cx, call, "glmfit")?;
        let influence = fit.influence();
        let [deviance, pearson] =
            [ResidualKind::Deviance, ResidualKind::Pearson].map(|kind| influence.standardised(kind));
        let rows = deviance.iter().zip(&pearson).zip(&influence.leverages);
        let jackknifed = rows.map(|((d, p), hat)| ((1.0 - hat) * d * d + hat * p * p).sqrt().copysign(*d)).collect();
        let by_row = [("res", jackknifed), ("rd", deviance), ("rp", pearson), ("cook", influence.cooks_distances())];
        let rest = [("h", influence.leverages.into()), ("sd", fit.dispersion().sqrt().into())];
        Ok(Vector::record(by_row.map(|(name, values)| (name, fit.by_row(values).into())).into_iter().chain(rest))
            .into())
    })
    .doc("A list of jackknifed, deviance and Pearson residuals, Cook's distances and leverages.")
    .example("head(glm.diag(glm(vs ~ mpg, data = mtcars, family = binomial))$cook)"),
];

/// The rows with the `count` values that are furthest from 0, furthest first.
pub fn furthest(values: &[f64], count: usize) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..values.len()).filter(|row| values[*row].is_finite()).collect();
    let further = |a: &usize, b: &usize| values[*b].abs().total_cmp(&values[*a].abs()).then(a.cmp(b));
    if count < rows.len() {
        rows.select_nth_unstable_by(count, further);
        rows.truncate(count);
    }
    rows.sort_unstable_by(further);
    rows
}

fn outlier_test(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (fit, cutoff): (_, f64) = (model(cx, call, "model")?, call.get(cx, "cutoff")?);
    let residuals = fit.influence().studentised();
    let df = if fit.family().estimates_dispersion() { fit.residual_df() as f64 - 1.0 } else { f64::INFINITY };
    let tests = residuals.iter().filter(|residual| residual.is_finite()).count() as f64;
    let p = |row: usize| 2.0 * StudentT { df }.probability(residuals[row].abs(), Tail::Upper);
    let mut rows = furthest(&residuals, call.get::<usize>(cx, "n.max")?.max(1));
    let significant = rows.iter().filter(|row| tests * p(**row) <= cutoff).count();
    rows.truncate(significant.max(1));
    let column = |value: &dyn Fn(usize) -> f64| {
        Value::from(
            rows.iter().map(|row| value(*row)).collect::<Vector>().with_names(fit.frame.rows.take(&rows).texts()),
        )
    };
    let parts = [
        ("rstudent", column(&|row| residuals[row])),
        ("p", column(&p)),
        ("bonf.p", column(&|row| tests * p(row))),
        ("signif", (significant > 0).into()),
        ("cutoff", cutoff.into()),
    ];
    Ok(Vector::record(parts).with_class(&["outlierTest"]).into())
}

fn print_outliers(cx: &mut Cx, call: &Call) -> Result<Value> {
    let test: Vector = call.get(cx, "x")?;
    let ([Some(residuals), Some(p), Some(adjusted), Some(cutoff)], is_significant) = (
        ["rstudent", "p", "bonf.p", "cutoff"]
            .map(|name| test.part(name).filter(|part| part.is_numeric() && !part.is_empty())),
        test.field("signif").as_ref().and_then(bool::from_value),
    ) else {
        return Err(call.wrong_type("x", "what `outlierTest()` gave", &test.into()));
    };
    let rounded = |p: &Vector| p.doubles().map(|p| if p > 1.0 { NA_REAL } else { signif(p, 5.0) });
    let columns =
        [("rstudent", residuals.doubles()), ("unadjusted p-value", rounded(&p)), ("Bonferroni p", rounded(&adjusted))];
    let columns = columns.map(|(name, numbers)| Column::right(name, format_numbers(&numbers, cx.options, 0)));
    let mut text = Grid::new(residuals.names().iter().flat_map(|names| names.strs().map(escape)), columns.into())
        .render(cx.options.width);
    if is_significant != Some(true) {
        let cutoff = format_number(cutoff.doubles()[0], cx.options);
        text.insert_str(0, &format!("No Studentized residuals with Bonferroni p < {cutoff}\nLargest |rstudent|:\n"));
    }
    show(cx, call, &text)
}

fn measures(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit = model(cx, call, "model")?;
    let (influence, rank, df) = (fit.influence(), fit.rank() as f64, fit.residual_df() as f64);
    let past = |values: Vec<f64>, is_past: &dyn Fn(f64) -> bool| {
        (values.iter().map(|value| Logical::from(is_past(*value))).collect::<Vec<_>>(), values)
    };
    let mut columns: Vec<_> =
        influence.scaled_changes().into_iter().map(|changes| past(changes, &|change| change.abs() > 1.0)).collect();
    columns.extend([
        past(influence.changes_in_fit(), &|change| change.abs() > 3.0 * (rank / df).sqrt()),
        past(influence.covariance_ratios(), &|ratio| (1.0 - ratio).abs() > 3.0 * rank / df),
        past(influence.cooks_distances(), &|distance| f_p(distance, rank, df) < 0.5),
        past(influence.leverages.clone(), &|hat| hat > 3.0 * rank / (rank + df)),
    ]);
    let short = abbreviated(&fit.kept_names().map(|name| Some(name.replace(INTERCEPT, "1_"))), 4);
    let labels =
        short.strs().map(|name| format!("dfb.{name}")).chain(["dffit", "cov.r", "cook.d", "hat"].map(String::from));
    let (marks, values): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let values = matrix(values.concat(), fit.frame.rows.texts(), Texts::of(labels));
    let marks = values.with_data(Data::Logical(marks.concat().into()));
    let parts =
        [("infmat", values.into()), ("is.inf", marks.into()), ("call", Value::Language(fit.origin.call.clone()))];
    Ok(Vector::record(parts).with_class(&["infl"]).into())
}

fn influential_rows(cx: &mut Cx, call: &Call) -> Result<Value> {
    let all: Vector = call.get(cx, "object")?;
    let (values, marks) = all
        .part("infmat")
        .zip(all.part("is.inf"))
        .filter(|(values, marks)| values.as_matrix().is_some() && values.len() == marks.len())
        .ok_or_else(|| call.wrong_type("object", "what `influence.measures()` gave", &all.clone().into()))?;
    let (height, is_marked) = (values.row_count(), marks.logicals());
    let rows: Vec<usize> =
        (0..height).filter(|row| is_marked[*row..].iter().step_by(height).any(|mark| mark.is_true())).collect();
    let code = deparse_lines(&all.field("call").unwrap_or_default().to_expr(), 60).join(" ");
    let (values, marks) = (values.take_rows(&rows), marks.with_shape_of(&values).take_rows(&rows).logicals());
    let numbers =
        format_numbers(&values.doubles().map(|value| crate::builtins::base::maths::round(value, 2.0)), cx.options, 0);
    let cells = numbers
        .iter()
        .zip(marks.iter())
        .map(|(number, mark)| format!("{number}{}", if mark.is_true() { "_*" } else { "" }));
    let table =
        print_plain(values.with_data(Data::Text(Texts::of(cells))), &Style { quote: false, ..Style::new(cx.options) });
    let table = if rows.is_empty() { "NONE\n".into() } else { format!("\n{table}") };
    cx.write(&format!("Potentially influential observations of\n\t {code} :\n{table}")).map(|()| values.into())
}
