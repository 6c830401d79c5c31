//! `linearHypothesis`: equations in the coefficients, written as text.

use nalgebra::DMatrix;

use super::model;
use super::tables::{Table, chi_squared_p, f_p, formula_text};
use crate::diagnostic::list_some;
use crate::eval::prelude::*;
use crate::model::wald;
use crate::model::wording::plain;
use crate::numeric::decimal;

pub static BUILTINS: &[Builtin] =
    &[Builtin::new("linearHypothesis(model, hypothesis.matrix, rhs, test, vcov.)", linear_hypothesis)
        .doc("The Wald test of equations in the coefficients, such as \"a = b\" or \"2 * a - b = 1\". A matrix with `rhs` says the same in numbers.")
        .example("linearHypothesis(glm(vs ~ wt + drat, data = mtcars, family = binomial), \"wt = drat\")")];

/// Each coefficient's share of the left side, and then the right side.
fn equation(text: &str, names: &Texts) -> Option<Vec<f64>> {
    let (mut shares, mut rest) = (vec![0.0; names.len() + 1], text.trim());
    // A number with no name after it is a constant, which belongs on the right.
    let (mut side, mut sign, mut factor) = (1.0, 1.0, None);
    loop {
        let named =
            names.strs().enumerate().filter(|(_, name)| rest.starts_with(name)).max_by_key(|(_, name)| name.len());
        let digits = rest.find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap_or(rest.len());
        let used = match (named, rest.chars().next()) {
            (Some((position, name)), _) => {
                shares[position] += side * std::mem::replace(&mut sign, 1.0) * factor.take().unwrap_or(1.0);
                name.len()
            }
            (_, Some('*')) if factor.is_some() => 1,
            (_, next @ (Some('+' | '-' | '=') | None)) => {
                shares[names.len()] -= factor.take().map_or(0.0, |constant| side * sign * constant);
                match next {
                    None => return Some(shares),
                    Some('=') if side < 0.0 => return None,
                    Some('=') => (side, sign) = (-1.0, 1.0),
                    _ => sign = if next == Some('-') { -1.0 } else { 1.0 },
                }
                1
            }
            _ if digits > 0 && factor.is_none() => {
                factor = Some(decimal::parse(&rest[..digits])?);
                digits
            }
            _ => return None,
        };
        rest = rest[used..].trim_start();
    }
}

fn spelt(shares: &[f64], names: &Texts) -> String {
    let terms = shares.iter().zip(names.strs()).filter(|(share, _)| **share != 0.0).map(|(share, name)| {
        let factor = if share.abs() == 1.0 { String::new() } else { plain(share.abs()) + " " };
        format!("{} {factor}{name} ", if *share < 0.0 { '-' } else { '+' })
    });
    format!("{}= {}", terms.collect::<String>().trim_start_matches("+ "), plain(shares[names.len()] + 0.0))
}

fn equations(cx: &mut Cx, call: &Call, names: &Texts) -> Result<Vec<Vec<f64>>> {
    let (given, width): (Vector, _) = (call.get(cx, "hypothesis.matrix")?, names.len());
    let refuse = |message: String| {
        call.invalid("hypothesis.matrix", message)
            .help(format!("The coefficients are {}.", list_some(names.strs(), 12)))
    };
    if given.type_of() == Type::Text && !given.is_empty() && !call.has("rhs") {
        return given
            .texts()
            .strs()
            .map(|text| {
                equation(text, names)
                    .ok_or_else(|| refuse(format!("I can't read `{text}` as an equation in the coefficients.")))
            })
            .collect();
    }
    let (cells, rows) = (given.doubles(), given.len() / width.max(1));
    let right = call.get::<Option<Buffer<f64>>>(cx, "rhs")?.unwrap_or_else(|| vec![0.0; rows].into());
    if !given.is_numeric() || rows == 0 || rows * width != cells.len() || right.len() != rows {
        return Err(refuse(format!(
            "Give equations as text, or a matrix of {width} columns with a number in `rhs` for each row."
        )));
    }
    Ok((0..rows).map(|row| cells[row..].iter().step_by(rows).copied().chain([right[row]]).collect()).collect())
}

fn linear_hypothesis(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit = model(cx, call, "model")?;
    let is_f =
        if call.has("test") { call.choice(cx, "test", &[("F", true), ("Chisq", false)])? } else { fit.is_linear() };
    let names = fit.kept_names();
    let equations = equations(cx, call, &names)?;
    let combinations = DMatrix::from_fn(equations.len(), names.len(), |row, column| equations[row][column]);
    let estimates: Vec<f64> = fit.table().iter().map(|row| row.estimate).collect();
    let statistic = wald(
        &estimates,
        &super::robust::covariance(cx, call, "model", &fit)?,
        &combinations,
        &equations.iter().map(|shares| shares[names.len()]).collect::<Vec<_>>(),
    );
    if statistic.is_nan() {
        return Err(call.invalid(
            "hypothesis.matrix",
            "One of these equations follows from the others, or has no coefficient in it.",
        ));
    }
    let (df, residual_df, mut table) = (equations.len() as f64, fit.residual_df() as f64, Table::default());
    let (squares, has_squares) = (statistic * fit.dispersion(), fit.is_linear() && !call.has("vcov."));
    table.add("Res.Df", [residual_df + df, residual_df]);
    has_squares.then(|| table.add("RSS", [fit.deviance() + squares, fit.deviance()]));
    table.add("Df", [NA_REAL, df]);
    has_squares.then(|| table.add("Sum of Sq", [NA_REAL, squares]));
    let columns = match is_f {
        true => [("F", statistic / df), ("Pr(>F)", f_p(statistic / df, df, residual_df))],
        false => [("Chisq", statistic), ("Pr(>Chisq)", chi_squared_p(statistic, df))],
    };
    columns.into_iter().for_each(|(name, value)| table.add(name, [NA_REAL, value]));
    let lines: String = equations.iter().map(|shares| spelt(shares, &names) + "\n").collect();
    let note = if call.has("vcov.") { "\nNote: Coefficient covariance matrix supplied.\n" } else { "" };
    let models = format!("Model 1: restricted model\nModel 2: {}\n{note}", formula_text(&fit));
    Ok(table.finish(None, &["\nLinear hypothesis test:", &lines, &models]).into())
}
