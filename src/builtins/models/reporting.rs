//! car's reports on coefficients: functions of them, their intervals, and several models side by side.

use std::rc::Rc;

use nalgebra::DVector;

use super::parts::interval_labels;
use super::tables::table_digits;
use super::{model, robust, share, show};
use crate::diagnostic::list_some;
use crate::eval::prelude::*;
use crate::format::{Column, Grid, escape, format_numbers};
use crate::model::{Fit, INTERCEPT, Role, TestTable, matrix};
use crate::numeric::dist::{Distribution, Normal, Tail};
use crate::syntax::{Name, parse};
use crate::value::RowNames;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("deltaMethod(object, g., vcov., parameterNames, func, level = 0.95)", delta_method)
        .doc("The estimate and standard error of a function of the coefficients, written as text. The intercept is `Intercept`.")
        .example("deltaMethod(glm(am ~ wt, data = mtcars, family = binomial), \"-Intercept / wt\")"),
    Builtin::new("print.deltaMethod(x, digits)", |cx, call| {
        let table: Frame = call.get(cx, "x")?;
        let role = |at: usize| if at + 1 == table.ncol() { Role::Statistic } else { Role::Estimate };
        let columns =
            table.iter().enumerate().map(|(at, (name, column))| (name.into(), role(at), column.doubles().to_vec()));
        let options = table_digits(cx.options, crate::builtins::base::output::digits(cx, call)?);
        show(
            cx,
            call,
            &TestTable { rows: table.rows.texts(), columns: columns.collect(), missing: "NA" }.render(options),
        )
    })
    .invisible()
    .doc("Print what `deltaMethod()` gave.")
    .example("deltaMethod(lm(mpg ~ wt, data = mtcars), \"2 * wt\")"),
    Builtin::new("Confint(object, level = 0.95, exponentiate = FALSE)", |cx, call| {
        let (fit, level) = (model(cx, call, "object")?, share(cx, call, "level")?);
        let [lower, upper] =
            super::broom::limits(cx, &fit, level, |limit| limit)?.map(|(_, side)| side.doubles().to_vec());
        let mut cells = [fit.coefficients(), lower, upper].concat();
        if call.get(cx, "exponentiate")? {
            cx.write("\nExponentiated Coefficients and Confidence Bounds\n")?;
            cells.iter_mut().for_each(|cell| *cell = cell.exp());
        }
        let labels = Texts::of(["Estimate"].into_iter().chain(interval_labels(cx, level).strs()));
        Ok(matrix(cells, fit.names().clone(), labels).into())
    })
    .doc("The estimates beside what `confint()` gives.")
    .example("Confint(glm(am ~ wt, data = mtcars, family = binomial), exponentiate = TRUE)"),
    Builtin::new("compareCoefs(..., se = TRUE, digits = 3)", compare)
        .invisible()
        .doc("Print the coefficients of several models side by side, with their standard errors.")
        .example("compareCoefs(lm(mpg ~ wt, data = mtcars), lm(mpg ~ wt + hp, data = mtcars))"),
];

fn delta_method(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (fit, written): (Rc<Fit>, String) = (model(cx, call, "object")?, call.get(cx, "g.")?);
    let written = written.replace(INTERCEPT, "Intercept");
    let own = || fit.names().map(|name| Some(name.replace(INTERCEPT, "Intercept")));
    let names = call.get::<Option<Texts>>(cx, "parameterNames")?.unwrap_or_else(own);
    call.same_length(("object", fit.names().len()), ("parameterNames", names.len()))?;
    let unreadable = || {
        call.invalid("g.", format!("I can't work out one number from `{written}`."))
            .help(format!("The coefficients are {}.", list_some(names.strs(), 12)))
    };
    let code = parse(&written, Span::NONE).ok().and_then(|mut all| all.pop()).ok_or_else(unreadable)?;
    let (spread, scope) = (robust::covariance(cx, call, "object", &fit)?, call.env.child());
    let mut value_at = |moved: usize, by: f64| {
        for (at, row) in fit.table().iter().enumerate() {
            scope.set(Name::new(names.str(row.position)), (row.estimate + if at == moved { by } else { 0.0 }).into());
        }
        let value =
            cx.eval(&code, &scope).map_err(|error| if error.code == "unknown-name" { unreadable() } else { error });
        value?.as_f64().ok_or_else(unreadable)
    };
    let (estimate, mut slopes) = (value_at(0, 0.0)?, DVector::zeros(fit.rank()));
    for (at, slope) in slopes.iter_mut().enumerate() {
        let step = 1e-5 * spread[(at, at)].sqrt();
        *slope = (value_at(at, step)? - value_at(at, -step)?) / (2.0 * step);
    }
    let (error, level) = (slopes.dot(&(spread * &slopes)).sqrt(), share(cx, call, "level")?);
    let (reach, labels) =
        (error * Normal::STANDARD.quantile((1.0 - level) / 2.0, Tail::Upper), interval_labels(cx, level));
    let numbers = [estimate, error, estimate - reach, estimate + reach].map(Vector::from);
    let table = Frame::new(["Estimate", "SE"].into_iter().chain(labels.strs()).zip(numbers), Flavor::Base);
    let rows = RowNames::Labels(Texts::of([call.get::<Option<String>>(cx, "func")?.unwrap_or(written)]));
    Ok(Frame { rows, class: &["deltaMethod"], ..table }.into())
}

fn compare(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fits: Vec<Rc<Fit>> = call.dots(cx)?.0;
    let options = cx.options.with_digits(call.get::<usize>(cx, "digits")?.clamp(1, 22));
    let (has_errors, mut text): (bool, _) = (call.get(cx, "se")?, String::from("Calls:\n"));
    let mut grid = Grid::default();
    for (fit, number) in fits.iter().zip(1..) {
        let wrapping =
            textwrap::Options::new(options.width.saturating_sub(1)).subsequent_indent("  ").break_words(false);
        let wrapping = wrapping.word_separator(textwrap::WordSeparator::AsciiSpace);
        text += &(textwrap::fill(&format!("{number}: {}", fit.origin.call), wrapping) + "\n");
        grid.columns.push(Column::right(format!("Model {number}"), Vec::new()));
    }
    let tables: Vec<_> = fits.iter().map(|fit| fit.table()).collect();
    for name in Texts::of(fits.iter().flat_map(|fit| fit.names().strs())).pool().iter() {
        let own = |(fit, table): (&Rc<Fit>, &Vec<crate::model::Coefficient>)| {
            let row = table.iter().find(|row| fit.names().str(row.position) == name);
            row.map_or([NA_REAL; 2], |row| [row.estimate, if has_errors { row.error } else { NA_REAL }])
        };
        let numbers: Vec<f64> = fits.iter().zip(&tables).flat_map(own).collect();
        let cells =
            format_numbers(&numbers, options, 0).into_iter().map(|cell| cell.replace("NA", "  ")).collect::<Vec<_>>();
        let lines = if has_errors { 3 } else { 1 };
        grid.row_labels.extend([&*escape(name), "SE", ""].into_iter().take(lines).map(String::from));
        for (column, cells) in grid.columns.iter_mut().zip(cells.chunks(2)) {
            column.cells.extend(cells.iter().cloned().chain([String::new()]).take(lines));
        }
    }
    cx.write(&format!("{text}\n{}", grid.render(options.width))).map(|()| Value::Null)
}
