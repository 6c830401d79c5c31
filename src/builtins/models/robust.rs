//! Tests of the coefficients under another covariance, and tests of whether one is needed.

use nalgebra::DMatrix;

use super::parts::{chosen, interval_labels};
use super::{model, share, variables};
use crate::builtins::hypothesis::report::Report;
use crate::eval::prelude::*;
use crate::model::hypothesis::Test;
use crate::model::{Allowance, Fit, Origin, ResidualKind, matrix};
use crate::numeric::describe::{mean, variance};
use crate::numeric::dist::{Distribution, StudentT, Tail};
use crate::value::{Formula, KeyOrder, Keys};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("vcovHC(x, type = \"HC3\")", |cx, call| robust(cx, call, "x", ["HC0", "HC1", "HC2", "HC3"]))
        .also(&["sandwich"])
        .doc("A covariance of the coefficients that holds where the variance is not the model's. `sandwich()` is type \"HC0\".")
        .example("sqrt(diag(vcovHC(glm(am ~ wt, data = mtcars, family = binomial), type = \"HC1\")))"),
    Builtin::new("vcovCL(x, cluster, type, cadjust = TRUE)", clustered)
        .doc("As `vcovHC()`, where the rows of a `cluster` may be alike. It is a formula such as `~ school`, or a value for each row.")
        .example("vcovCL(glm(am ~ wt, data = mtcars, family = binomial), cluster = ~ carb)"),
    Builtin::new("hccm(model, type = \"hc3\")", |cx, call| {
        require_linear(cx, call, "model").map_err(|error| error.help("For a model from `glm()`, use `vcovHC()`."))?;
        robust(cx, call, "model", ["hc0", "hc1", "hc2", "hc3"])
    })
    .doc("As `vcovHC()`, for a linear model.")
    .example("hccm(lm(am ~ wt, data = mtcars))"),
    Builtin::new("coeftest(x, vcov., df, type, cluster)", coeftest)
        .doc("The table of a model's coefficients and their tests. `vcov.` is another covariance, or a function that gives one.")
        .example("coeftest(glm(am ~ wt, data = mtcars, family = binomial), vcov. = vcovHC)"),
    Builtin::new("coefci(x, parm, level = 0.95, vcov., df, type, cluster)", |cx, call| {
        let (fit, table) = (model(cx, call, "x")?, coeftest(cx, call)?);
        let kept = chosen(cx, call, &fit, "parm")?.into_iter().filter_map(|at| fit.kept().binary_search(&at).ok());
        Ok(intervals(cx, call, &table)?.take_rows(&kept.collect::<Vec<_>>()).into())
    })
    .doc("The Wald intervals that go with `coeftest()`.")
    .example("coefci(glm(am ~ wt, data = mtcars, family = binomial), vcov. = sandwich)"),
    Builtin::new("confint.coeftest(object, level = 0.95)", |cx, call| {
        let table = call.get(cx, "object")?;
        intervals(cx, call, &table).map(Value::from)
    })
    .doc("The Wald intervals of a table of coefficients.")
    .example("confint(coeftest(lm(mpg ~ wt, data = mtcars)))"),
    Builtin::new("tidy.coeftest(x, conf.int = FALSE, conf.level = 0.95)", |cx, call| {
        let table = call.get(cx, "x")?;
        let (terms, cells) = (estimates(call, &table)?.0, Vector::from_value(&table).map(|table| table.doubles()));
        let mut cells = cells.map(Buffer::into_vec).unwrap_or_default();
        if call.get(cx, "conf.int")? {
            cells.extend(intervals(cx, call, &table)?.doubles().iter());
        }
        let names = ["estimate", "std.error", "statistic", "p.value", "conf.low", "conf.high"];
        let columns = names.into_iter().zip(cells.chunks(terms.len()).map(|column| column.to_vec().into()));
        Ok(super::broom::tibble([("term", terms.clone().into())].into_iter().chain(columns)))
    })
    .doc("A table of coefficients as a tibble.")
    .example("tidy(coeftest(lm(mpg ~ wt, data = mtcars)))"),
    Builtin::new("bptest(formula, studentize = TRUE)", breusch_pagan)
        .doc("Breusch and Pagan's test that a linear model's variance does not change with its predictors.")
        .example("bptest(lm(am ~ wt, data = mtcars))"),
];

fn require_linear(cx: &mut Cx, call: &Call, parameter: &str) -> Result<std::rc::Rc<Fit>> {
    let fit = model(cx, call, parameter)?;
    let refusal = || call.invalid(parameter, format!("`{}()` is for a model from `lm()`.", call.name));
    Some(fit).filter(|fit| fit.is_linear()).ok_or_else(refusal)
}

fn robust(cx: &mut Cx, call: &Call, parameter: &str, names: [&str; 4]) -> Result<Value> {
    let kinds = [Allowance::None, Allowance::DegreesOfFreedom, Allowance::Leverage, Allowance::SquaredLeverage];
    let (fit, kinds) = (model(cx, call, parameter)?, Vec::from_iter(names.into_iter().zip(kinds)));
    let kind =
        if call.name == "sandwich" && !call.has("type") { Allowance::None } else { call.choice(cx, "type", &kinds)? };
    Ok(matrix(fit.robust_covariance(kind, None)?.data.into(), fit.kept_names(), fit.kept_names()).into())
}

fn clustered(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit = model(cx, call, "x")?;
    let rows = fit.frame.nrow();
    let labels = match call.get::<Option<Value>>(cx, "cluster")? {
        None => Some(Vector::range(1, 1, rows)),
        Some(Value::Formula(formula)) if formula.right.variables().len() == 1 => {
            let formula = Formula { left: Some(formula.right.clone()), ..(*formula).clone() }.into();
            variables::outcome(cx, &Origin { formula, ..fit.origin.clone() })?
        }
        Some(given) => given.as_vector().filter(|labels| !labels.is_list()).cloned(),
    };
    let labels = labels.map(|labels| match &fit.frame.source_rows {
        Some(kept) if labels.len() > rows => labels.take(kept),
        _ => labels,
    });
    let labels = labels.filter(|labels| labels.len() == rows && !labels.data.has_na());
    let labels = labels
        .ok_or_else(|| call.invalid("cluster", "`cluster` needs one variable, known in each of the model's rows."))?;
    let clusters = Keys::of(&labels, KeyOrder::FirstSeen);
    let allows =
        if call.has("type") { call.choice(cx, "type", &[("HC0", false), ("HC1", true)])? } else { fit.is_linear() };
    let mut factor = if allows { (fit.observations() as f64 - 1.0) / fit.residual_df() as f64 } else { 1.0 };
    if call.get(cx, "cadjust")? {
        factor *= clusters.count as f64 / (clusters.count as f64 - 1.0);
    }
    let covariance = fit.robust_covariance(Allowance::None, Some(&clusters))? * factor;
    Ok(matrix(covariance.data.into(), fit.kept_names(), fit.kept_names()).into())
}

/// The covariance of the kept coefficients: a call's `vcov.`, or else the model's own.
pub fn covariance(cx: &mut Cx, call: &Call, parameter: &str, fit: &Fit) -> Result<DMatrix<f64>> {
    let given = match call.get::<Option<Value>>(cx, "vcov.")? {
        None => return Ok(fit.covariance()),
        Some(Value::Function(function)) => {
            let args = [Arg { name: None, ..call.required(parameter)?.clone() }].into_iter();
            let named =
                |name| call.arg(name).map(|arg| Arg { name: Some(crate::syntax::Name::new(name)), ..arg.clone() });
            call.apply(cx, &function, &args.chain(named("type")).chain(named("cluster")).collect::<Vec<_>>())?
        }
        Some(given) => given,
    };
    let (cells, rank, width) = (Buffer::<f64>::from_value(&given), fit.rank(), fit.names().len());
    match cells {
        Some(cells) if cells.len() == rank * rank => Ok(DMatrix::from_column_slice(rank, rank, &cells)),
        Some(cells) if cells.len() == width * width => {
            Ok(DMatrix::from_fn(rank, rank, |row, column| cells[fit.kept()[column] * width + fit.kept()[row]]))
        }
        _ => Err(call
            .invalid("vcov.", format!("`vcov.` needs a matrix of {rank} rows and columns, one for each coefficient."))),
    }
}

fn coeftest(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit = model(cx, call, "x")?;
    let usual = if fit.is_linear() { fit.residual_df() as f64 } else { f64::INFINITY };
    let df = Some(call.get::<Option<f64>>(cx, "df")?.unwrap_or(usual)).filter(|df| *df > 0.0).unwrap_or(f64::INFINITY);
    let estimates: Vec<f64> = fit.table().iter().map(|row| row.estimate).collect();
    let errors: Vec<f64> = covariance(cx, call, "x", &fit)?.diagonal().iter().map(|square| square.sqrt()).collect();
    let statistics: Vec<f64> = estimates.iter().zip(&errors).map(|(estimate, error)| estimate / error).collect();
    let p_values = statistics.iter().map(|t| 2.0 * StudentT { df }.probability(t.abs(), Tail::Upper)).collect();
    let letter = if df.is_finite() { 't' } else { 'z' };
    let labels = Texts::of(["Estimate", "Std. Error", &format!("{letter} value"), &format!("Pr(>|{letter}|)")]);
    let table = matrix([estimates, errors, statistics, p_values].concat(), fit.kept_names(), labels);
    Ok(table.with_attribute("df", df).with_class(&["coeftest"]).into())
}

/// The names of a table's coefficients, its cells, and its degrees of freedom.
fn estimates(call: &Call, table: &Value) -> Result<(Texts, Buffer<f64>, f64)> {
    let parts = table.as_vector().and_then(|table| {
        let names =
            table.as_matrix().filter(|(rows, columns)| rows.length > 0 && columns.length == 4)?.0.labels.clone()?;
        Some((names, table.doubles(), table.attribute("df")?.as_f64()?))
    });
    parts.ok_or_else(|| call.wrong_type(&call.signature.parameters[0].name, "what `coeftest()` gave", table))
}

fn intervals(cx: &mut Cx, call: &Call, table: &Value) -> Result<Vector> {
    let (names, cells, df) = estimates(call, table)?;
    let level = share(cx, call, if call.name == "tidy" { "conf.level" } else { "level" })?;
    let (reach, rows) = (StudentT { df }.quantile((1.0 - level) / 2.0, Tail::Upper), names.len());
    let side = |reach: f64| (0..rows).map(|row| cells[row] + reach * cells[rows + row]).collect::<Vec<f64>>();
    Ok(matrix([side(-reach), side(reach)].concat(), names, interval_labels(cx, level)))
}

fn breusch_pagan(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit = require_linear(cx, call, "formula")?;
    if fit.response.weights.is_some() || !fit.terms().has_intercept || fit.rank() < 2 {
        return Err(
            call.invalid("formula", "lgr has this test for a model with an intercept, a predictor and no weights.")
        );
    }
    let squares: Vec<f64> = fit.residuals(ResidualKind::Response).iter().map(|left| left * left).collect();
    let (name, spread) = match call.get(cx, "studentize")? {
        true => ("studentized Breusch-Pagan test", variance(&squares) * (1.0 - 1.0 / squares.len() as f64)),
        false => ("Breusch-Pagan test", 2.0 * mean(&squares).powi(2)),
    };
    let test = Test::chi_squared(name, "BP", fit.explains(&squares) / spread, fit.rank() as f64 - 1.0);
    Report::new(test, call.code("formula")).finish(cx)
}
