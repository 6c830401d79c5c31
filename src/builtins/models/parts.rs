//! Printing a fit, and taking out its parts.

use std::rc::Rc;

use super::{model, named, share, show};
use crate::builtins::base::output::digits;
use crate::eval::prelude::*;
use crate::format::{Options, format_number, format_numbers};
use crate::model::{Fit, Summary, matrix, usual_digits};
use crate::value::{Object, Scale};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("print.lm(x, digits)", |cx, call| {
        let text = model(cx, call, "x")?.printout(cx.options, digits(cx, call)?.unwrap_or(usual_digits(cx.options)));
        show(cx, call, &text)
    })
    .also(&["print.glm"])
    .invisible()
    .doc("Print a model's call and coefficients.")
    .example("print(glm(am ~ wt, data = mtcars, family = binomial), digits = 3)"),
    Builtin::new("summary.lm(object, dispersion)", |cx, call| {
        Ok(Value::object(Summary { fit: model(cx, call, "object")?, given_dispersion: call.get(cx, "dispersion")? }))
    })
    .also(&["summary.glm"])
    .doc("A model's coefficients with their standard errors and tests. `coef()` of it gives that table as a matrix.")
    .example("summary(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("print.summary.lm(x, digits, signif.stars)", |cx, call| {
        let summary: Rc<Summary> = call.get(cx, "x")?;
        let text =
            summary.printout(super::tables::starred(cx, call)?, digits(cx, call)?.unwrap_or(usual_digits(cx.options)));
        show(cx, call, &text)
    })
    .also(&["print.summary.glm"])
    .invisible()
    .doc("Print the summary of a model.")
    .example("print(summary(glm(am ~ wt, data = mtcars, family = binomial)), digits = 3)"),
    Builtin::new("coef(object)", |cx, call| part(cx, call, "coefficients"))
        .also(&["coefficients"])
        .doc("A model's coefficients. In a logistic model they are log-odds, and `exp()` of them are odds ratios.")
        .example("exp(coef(glm(am ~ wt, data = mtcars, family = binomial)))"),
    Builtin::new("fitted(object)", |cx, call| {
        let fit = model(cx, call, "object")?;
        Ok(fit.marked(fit.padded(fit.fitted().clone()), Scale::Probability, call.span).into())
    })
    .also(&["fitted.values"])
    .doc("The fitted mean of each row that the model used: its probability, in a logistic model.")
    .example("head(fitted(glm(am ~ wt, data = mtcars, family = binomial)))"),
    Builtin::new("deviance(object)", |cx, call| part(cx, call, "deviance"))
        .doc("A model's residual deviance: for `lm()`, the residual sum of squares. Lower is a closer fit.")
        .example("deviance(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("df.residual(object)", |cx, call| part(cx, call, "df.residual"))
        .doc("The number of rows less the number of coefficients.")
        .example("df.residual(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("nobs(object)", |cx, call| Ok(model(cx, call, "object")?.observations().into()))
        .doc("The number of rows that a model was fitted to.")
        .example("nobs(glm(sex ~ bill_dep, data = penguins, family = binomial))"),
    Builtin::new("sigma(object)", |cx, call| {
        let fit = model(cx, call, "object")?;
        Ok((fit.deviance() / fit.residual_df() as f64).sqrt().into())
    })
    .doc("The residual standard deviation.")
    .example("sigma(lm(mpg ~ wt, data = mtcars))"),
    Builtin::new("weights(object, type = \"prior\")", |cx, call| {
        let fit = model(cx, call, "object")?;
        Ok(match call.choice(cx, "type", &[("prior", false), ("working", true)])? {
            _ if fit.is_linear() => fit.response.weights.clone().map_or(Value::Null, Value::from),
            true => fit.padded(fit.working_weights()).into(),
            false => fit.padded(fit.prior_weights()).into(),
        })
    })
    .doc("The weights that a model was given, or with `type = \"working\"` those of its last iteration.")
    .example("head(weights(glm(am ~ wt, data = mtcars, family = binomial), type = \"working\"))"),
    Builtin::new("vcov(object)", |cx, call| {
        let summary = call.get::<Value>(cx, "object")?.downcast::<Summary>();
        let summary = summary.map_or_else(|| model(cx, call, "object").map(|fit| Rc::new(Summary::of(fit))), Ok)?;
        let (fit, kept) = (&summary.fit, summary.fit.unscaled_covariance() * summary.dispersion());
        let column = |position| match fit.kept().binary_search(&position) {
            Ok(index) => fit.spread(kept.column(index).iter().copied()),
            Err(_) => fit.spread([]),
        };
        Ok(matrix((0..fit.names().len()).flat_map(column).collect(), fit.names().clone(), fit.names().clone()).into())
    })
    .doc("The covariance matrix of the coefficients. The square roots of its diagonal are their standard errors.")
    .example("vcov(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("confint(object, parm, level = 0.95)", |cx, call| intervals(cx, call, false))
        .generic()
        .also(&["confint.glm", "confint.lm"])
        .doc("Confidence intervals for coefficients: from the profile likelihood for `glm()`, and from t for `lm()`.")
        .example("exp(confint(glm(am ~ wt, data = mtcars, family = binomial)))"),
    Builtin::new("confint.default(object, parm, level = 0.95)", |cx, call| intervals(cx, call, true))
        .doc("Wald intervals: each estimate, give or take a normal multiple of its standard error.")
        .example("confint.default(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("logLik(object)", |cx, call| {
        let fit = model(cx, call, "object")?;
        let value = Vector::from(fit.log_likelihood()).with_attribute("nobs", fit.likelihood_rows());
        Ok(value.with_attribute("df", fit.parameters()).with_class(&["logLik"]).into())
    })
    .doc("A model's log-likelihood, with its number of parameters.")
    .example("logLik(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("print.logLik(x, digits)", |cx, call| {
        let value: Vector = call.get(cx, "x")?;
        let options = Options { digits: digits(cx, call)?.unwrap_or(cx.options.digits), ..cx.options };
        let df = value.attribute("df").and_then(Value::as_f64).map(|df| format_number(df, cx.options));
        let numbers = format_numbers(&value.doubles(), options, 0).join(", ");
        show(cx, call, &format!("'log Lik.' {numbers} (df={})\n", df.unwrap_or_default()))
    })
    .invisible()
    .doc("Print a log-likelihood.")
    .example("logLik(lm(mpg ~ wt, data = mtcars))"),
    Builtin::new("pR2(object)", |cx, call| {
        let fit = model(cx, call, "object")?;
        let (full, rows) = (fit.log_likelihood(), fit.observations() as f64);
        let null = fit.log_likelihood_at(fit.null_deviance());
        cx.write("fitting null model for pseudo-r2\n")?;
        let likelihood_ratio = 1.0 - (2.0 * (null - full) / rows).exp();
        let measures = [
            full,
            null,
            2.0 * (full - null),
            1.0 - full / null,
            likelihood_ratio,
            likelihood_ratio / (1.0 - (2.0 * null / rows).exp()),
        ];
        Ok(named(["llh", "llhNull", "G2", "McFadden", "r2ML", "r2CU"].into_iter().zip(measures)).into())
    })
    .doc("Pseudo R-squared measures: McFadden's, Cox and Snell's (`r2ML`) and Nagelkerke's (`r2CU`).")
    .example("pR2(glm(am ~ wt, data = mtcars, family = binomial))"),
];

shared!(Summary, "the summary of a model");

/// A field of a fit, of its summary or of a list.
fn part(cx: &mut Cx, call: &Call, name: &str) -> Result<Value> {
    match call.get(cx, "object")? {
        Value::Object(object) if object.field_names().contains(&name) => object.field(name),
        Value::Vector(list) if let Some(field) = list.field(name).filter(|_| list.is_list()) => Ok(field),
        _ => model(cx, call, "object")?.field(name),
    }
}

/// The positions of the coefficients that a parameter names or numbers; all, if it is left out.
pub fn chosen(cx: &mut Cx, call: &Call, fit: &Fit, parameter: &str) -> Result<Vec<usize>> {
    let names = fit.names();
    let Some(given) = call.get::<Option<Vector>>(cx, parameter)? else { return Ok((0..names.len()).collect()) };
    let all = Vector::range(1, 1, names.len()).with_names(names.clone());
    let picked = cx.quietly(|cx| call.builtin(cx, "[", &[Arg::positional(all), Arg::positional(given.clone())]));
    let picked = picked
        .ok()
        .and_then(|picked| Vector::from_value(&picked))
        .filter(|picked| !picked.data.has_na() && !picked.is_empty());
    picked.map(|picked| picked.integers().iter().map(|at| Factor::position(*at)).collect()).ok_or_else(|| {
        let texts = given.texts();
        let unknown = texts.strs().find(|name| !names.contains(name)).unwrap_or_default();
        let help = match given.doubles().only().filter(|level| *level > 0.0 && *level < 1.0) {
            Some(_) => format!("For a confidence level, name it: `level = {unknown}`."),
            None => format!("The coefficients are {}.", crate::diagnostic::list_some(names.strs(), 12)),
        };
        call.invalid(parameter, format!("The model has no coefficient `{unknown}`.")).help(help)
    })
}

/// "2.5 %" and "97.5 %".
pub fn interval_labels(cx: &Cx, level: f64) -> Texts {
    let percents = [50.0 * (1.0 - level), 50.0 * (1.0 + level)];
    let options = Options { scipen: 100, ..cx.options.with_digits(3) };
    Texts::of(format_numbers(&percents, options, 0).iter().map(|percent| format!("{} %", percent.trim())))
}

fn intervals(cx: &mut Cx, call: &Call, is_wald: bool) -> Result<Value> {
    let (fit, level) = (model(cx, call, "object")?, share(cx, call, "level")?);
    let positions = chosen(cx, call, &fit, "parm")?;
    let limits = if is_wald { fit.wald_intervals(&positions, level) } else { fit.intervals(&positions, level, cx)? };
    let labels = interval_labels(cx, level);
    if let ([only], false) = (&limits[..], is_wald || fit.is_linear()) {
        return Ok(Vector::from(only.to_vec()).with_names(labels).into());
    }
    let cells = [0, 1].into_iter().flat_map(|side| limits.iter().map(move |limit| limit[side])).collect();
    Ok(matrix(cells, fit.names().take(&positions), labels).into())
}
