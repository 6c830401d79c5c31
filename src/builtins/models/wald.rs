//! What is read from the covariance of the coefficients: Wald tests and variance inflation.

use nalgebra::DMatrix;

use super::tables::{Table, chi_squared_p, f_p, falls, model_list, starred, table_digits};
use super::{model, named, show};
use crate::diagnostic::list_some;
use crate::eval::prelude::*;
use crate::format::{Style, format_number, format_numbers, print_plain};
use crate::model::{Role, TestTable, matrix};
use crate::value::RowNames;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("waldtest(object, ..., test = \"F\")", waldtest)
        .unnamed_dots()
        .doc("The Wald test between nested models, as F or with `test = \"Chisq\"`.")
        .example("waldtest(glm(am ~ wt, data = mtcars, family = binomial), test = \"Chisq\")"),
    Builtin::new("wald.test(Sigma, b, Terms, L, H0)", wald_test)
        .doc("The Wald test that the coefficients at `Terms`, or their combinations in the rows of `L`, are zero.")
        .example("model <- glm(am ~ factor(cyl), data = mtcars, family = binomial)\nwald.test(b = coef(model), Sigma = vcov(model), Terms = 2:3)"),
    Builtin::new("print.wald.test(x, digits = 2)", |cx, call| {
        let (test, options): (Vector, _) =
            (call.get(cx, "x")?, cx.options.with_digits(call.get::<usize>(cx, "digits")?.clamp(1, 22)));
        let numbers =
            test.field("result").and_then(|result| Buffer::<f64>::from_value(&result.as_vector()?.field("chi2")?));
        let [statistic, df, p] =
            [0, 1, 2].map(|at| numbers.as_ref().and_then(|numbers| numbers.at(at)).unwrap_or(NA_REAL));
        let [statistic, p] = [statistic, p].map(|number| format_numbers(&[number], options, 1).concat());
        show(
            cx,
            call,
            &format!(
                "Wald test:\n----------\n\nChi-squared test:\nX2 = {statistic}, df = {}, P(> X2) = {p}\n",
                format_number(df, cx.options)
            ),
        )
    })
    .invisible()
    .doc("Print a Wald test.")
    .example("wald.test(b = c(1, 2), Sigma = matrix(c(1, 0, 0, 1), 2), Terms = 2)"),
    Builtin::new("printCoefmat(x, digits, signif.stars)", |cx, call| {
        let text = coefficient_table(cx, call)?.1;
        show(cx, call, &text)
    })
    .invisible()
    .doc("Print a matrix of estimates, standard errors, statistics and p-values as `summary()` does.")
    .example("printCoefmat(coef(summary(lm(mpg ~ wt, data = mtcars))))"),
    Builtin::new("print.coeftest(x, digits, signif.stars)", |cx, call| {
        let (letter, text) = coefficient_table(cx, call)?;
        show(cx, call, &format!("\n{letter} test of coefficients:\n\n{text}\n"))
    })
    .invisible()
    .doc("Print a table of coefficients.")
    .example("coeftest(lm(mpg ~ wt, data = mtcars))"),
    Builtin::new("dose.p(obj, cf = 1:2, p = 0.5)", dose)
        .doc("The dose at which the event has probability `p`, with its standard error. `cf` gives the places of the intercept and the slope.")
        .example("dose.p(glm(am ~ wt, data = mtcars, family = binomial), p = c(0.5, 0.9))"),
    Builtin::new("print.glm.dose(x)", |cx, call| {
        let doses: Vector = call.get(cx, "x")?;
        let errors =
            doses.attribute("SE").and_then(Buffer::<f64>::from_value).filter(|errors| errors.len() == doses.len());
        let cells =
            [doses.doubles().to_vec(), errors.map_or_else(|| vec![NA_REAL; doses.len()], |errors| errors.to_vec())]
                .concat();
        let table = matrix(
            cells,
            doses.names().cloned().unwrap_or_else(|| Texts::repeat(Some(""), doses.len())),
            Texts::of(["Dose", "SE"]),
        );
        show(cx, call, &print_plain(table, &Style::new(cx.options)))
    })
    .invisible()
    .doc("Print doses beside their standard errors.")
    .example("dose.p(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("vif(mod)", vif)
        .doc("Variance inflation factors: how much the other predictors widen each term's variance. Above 5 or 10 is usually called high.")
        .example("vif(glm(vs ~ wt + disp, data = mtcars, family = binomial))"),
    Builtin::new("varImp(object, scale = FALSE)", |cx, call| {
        let fit = model(cx, call, "object")?;
        let table: Vec<_> =
            fit.table().into_iter().filter(|row| fit.layout().term_of(row.position).is_some()).collect();
        let rows = RowNames::Labels(Texts::of(table.iter().map(|row| fit.names().str(row.position))));
        Ok(Frame {
            rows,
            ..Frame::new([("Overall", table.iter().map(|row| row.statistic.abs()).collect())], Flavor::Base)
        }
        .into())
    })
    .generic()
    .doc("The size of each coefficient's z or t statistic. As in caret, `scale` changes nothing for these models.")
    .example("varImp(glm(vs ~ wt + disp, data = mtcars, family = binomial))"),
];

/// The letter of the statistic, and the printout.
fn coefficient_table(cx: &mut Cx, call: &Call) -> Result<(char, String)> {
    let table: Vector = call.get(cx, "x")?;
    let labels = table.as_matrix().and_then(|(rows, columns)| rows.labels.clone().zip(columns.labels.clone()));
    let (rows, names) = labels
        .filter(|(rows, names)| !rows.is_empty() && names.len() == 4)
        .ok_or_else(|| call.wrong_type("x", "a table of coefficients", &table.clone().into()))?;
    let (cells, roles) = (table.doubles(), [Role::Estimate, Role::Estimate, Role::Statistic, Role::PValue]);
    let columns = names
        .strs()
        .zip(roles)
        .zip(cells.chunks(rows.len()))
        .map(|((name, role), cells)| (name.into(), role, cells.to_vec()))
        .collect();
    let options = table_digits(starred(cx, call)?, crate::builtins::base::output::digits(cx, call)?);
    Ok((names.str(2).chars().next().unwrap_or('z'), TestTable { rows, columns, missing: "NA" }.render(options)))
}

fn waldtest(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (fits, is_f) =
        (super::anova::model_sequence(cx, call)?.fits, call.choice(cx, "test", &[("F", true), ("Chisq", false)])?);
    let (mut statistics, mut p_values) = (vec![NA_REAL], vec![NA_REAL]);
    for pair in fits.windows(2) {
        let (smaller, larger) =
            if pair[0].rank() <= pair[1].rank() { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
        if !smaller.names().strs().all(|name| larger.names().contains(name)) {
            return Err(Diagnostic::error(
                "not-nested",
                "For a Wald test, one model must have all the coefficients of the other.",
            )
            .help("Use `anova()` or `AIC()`."));
        }
        let (statistic, df) = larger.wald_of(&Vec::from_iter(
            (0..larger.names().len()).filter(|at| !smaller.names().contains(larger.names().str(*at))),
        ));
        let df = df as f64;
        statistics.push(if is_f { statistic / df } else { statistic });
        p_values.push(if is_f {
            f_p(statistic / df, df, larger.residual_df() as f64)
        } else {
            chi_squared_p(statistic, df)
        });
    }
    let (mut table, dfs): (_, Vec<f64>) = (Table::default(), fits.iter().map(|fit| fit.residual_df() as f64).collect());
    table.add("Res.Df", dfs.clone());
    table.add("Df", falls(&dfs));
    table.add(if is_f { "F" } else { "Chisq" }, statistics);
    table.add(if is_f { "Pr(>F)" } else { "Pr(>Chisq)" }, p_values);
    Ok(table.finish(None, &["Wald test\n", &model_list(&fits)]).into())
}

fn wald_test(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (covariance, estimates): (Buffer<f64>, Buffer<f64>) = (call.get(cx, "Sigma")?, call.get(cx, "b")?);
    let size = estimates.len();
    if size == 0 || covariance.len() != size * size {
        return Err(call
            .invalid("Sigma", "`Sigma` needs a row and a column for each coefficient.")
            .help("Write `b = coef(model), Sigma = vcov(model)`."));
    }
    let combinations = match (call.get::<Option<Buffer<f64>>>(cx, "Terms")?, call.get::<Option<Buffer<f64>>>(cx, "L")?)
    {
        (Some(terms), None)
            if !terms.is_empty()
                && terms.len() <= size
                && terms.iter().all(|term| (1.0..=size as f64).contains(term)) =>
        {
            DMatrix::from_fn(terms.len(), size, |row, column| f64::from(terms[row] as usize == column + 1))
        }
        (None, Some(cells)) if !cells.is_empty() && cells.len() % size == 0 && cells.len() <= size * size => {
            DMatrix::from_column_slice(cells.len() / size, size, &cells)
        }
        _ => {
            return Err(call.invalid(
                "Terms",
                format!("Give either `Terms`, positions from 1 to {size}, or `L`, a matrix with {size} columns."),
            ));
        }
    };
    let df = combinations.nrows();
    let values = call.get::<Option<Buffer<f64>>>(cx, "H0")?.unwrap_or_else(|| vec![0.0; df].into());
    if values.len() != df {
        return Err(call.invalid("H0", format!("`H0` needs {}.", crate::diagnostic::count(df, "number"))));
    }
    let statistic =
        crate::model::wald(&estimates, &DMatrix::from_column_slice(size, size, &covariance), &combinations, &values);
    let result = named([("chi2", statistic), ("df", df as f64), ("P", chi_squared_p(statistic, df as f64))]);
    Ok(Vector::record([("result", Vector::record([("chi2", result.into())]).into())]).with_class(&["wald.test"]).into())
}

fn dose(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (fit, chances): (_, Buffer<f64>) = (model(cx, call, "obj")?, call.get(cx, "p")?);
    chances.iter().try_for_each(|chance| super::check_share(call, "p", *chance))?;
    let positions = if call.has("cf") {
        super::parts::chosen(cx, call, &fit, "cf")?
    } else {
        Vec::from_iter(0..fit.names().len().min(2))
    };
    let [intercept, slope] = positions[..] else {
        return Err(call.invalid("cf", "This needs two coefficients: an intercept and a slope."));
    };
    let coefficients = fit.coefficients();
    let doses = chances.map(|chance| (fit.family().link.apply(chance) - coefficients[intercept]) / coefficients[slope]);
    let errors = doses.map(|dose| {
        let mut gradient = vec![0.0; coefficients.len()];
        (gradient[intercept], gradient[slope]) = (1.0, dose);
        fit.error_of(&gradient) / coefficients[slope].abs()
    });
    let names = Texts::of(format_numbers(&chances, cx.options, 0).iter().map(|chance| format!("p = {chance}:")));
    Ok(Vector::from(doses).with_names(names).with_attribute("SE", errors).with_class(&["glm.dose"]).into())
}

fn vif(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit = model(cx, call, "mod")?;
    let (labels, names) = (Texts::of(fit.terms().labels()), fit.names());
    if fit.rank() < names.len() {
        let aliased = list_some((0..names.len()).filter(|at| fit.is_aliased(*at)).map(|at| names.str(at)), 4);
        return Err(Diagnostic::error(
            "aliased",
            format!("The inflation is infinite, because the other predictors determine {aliased}."),
        )
        .help("Take that out of the formula first."));
    }
    if labels.len() < 2 {
        return Err(call.invalid("mod", "Variance inflation needs a model with two or more terms."));
    }
    let (factors, widths): (_, Vec<f64>) =
        (fit.inflation(), fit.layout().term_columns.iter().map(|term| term.positions.len() as f64).collect());
    if widths.iter().all(|width| *width == 1.0) {
        return Ok(Vector::from(factors).with_names(labels).into());
    }
    let adjusted = factors.iter().zip(&widths).map(|(factor, width)| factor.powf(0.5 / width)).collect();
    Ok(matrix([factors, widths, adjusted].concat(), labels, Texts::of(["GVIF", "Df", "GVIF^(1/(2*Df))"])).into())
}
