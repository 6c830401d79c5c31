//! Residuals, and the influence of each row.

use super::model;
use crate::eval::prelude::*;
use crate::model::{Fit, Influence, ResidualKind, matrix};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("residuals(object, type)", residuals)
        .also(&["resid"])
        .doc("A model's residuals. For `glm()`, `type` is \"deviance\" unless it is \"pearson\", \"working\", \"response\" or \"partial\".")
        .example("head(residuals(glm(am ~ wt, data = mtcars, family = binomial), type = \"pearson\"))"),
    Builtin::new("rstandard(model, type = \"deviance\")", |cx, call| {
        let kind = call.choice(cx, "type", &KINDS[..2])?;
        by_row(cx, call, &|influence| influence.standardised(kind))
    })
    .doc("Residuals divided by their standard deviations. Beyond 2 or 3 in size is unusual.")
    .example("head(rstandard(glm(am ~ wt, data = mtcars, family = binomial)))"),
    Builtin::new("rstudent(model)", |cx, call| by_row(cx, call, &|influence| influence.studentised()))
        .doc("Each row's standardised residual under the fit that leaves it out.")
        .example("head(rstudent(lm(mpg ~ wt, data = mtcars)))"),
    Builtin::new("hatvalues(model)", |cx, call| by_row(cx, call, &|influence| influence.leverages.clone()))
        .doc("Each row's leverage: how unusual its predictors are. They sum to the number of coefficients.")
        .example("head(hatvalues(glm(am ~ wt, data = mtcars, family = binomial)))"),
    Builtin::new("cooks.distance(model)", |cx, call| by_row(cx, call, &|influence| influence.cooks_distances()))
        .doc("How far the coefficients move when each row is left out.")
        .example("max(cooks.distance(glm(am ~ wt, data = mtcars, family = binomial)))"),
    Builtin::new("dffits(model)", |cx, call| by_row(cx, call, &|influence| influence.changes_in_fit()))
        .doc("How far each row moves its own fitted value, in standard errors.")
        .example("head(dffits(lm(mpg ~ wt, data = mtcars)))"),
    Builtin::new("covratio(model)", |cx, call| by_row(cx, call, &|influence| influence.covariance_ratios()))
        .doc("How much leaving each row out would inflate the covariance of the coefficients.")
        .example("head(covratio(lm(mpg ~ wt, data = mtcars)))"),
    Builtin::new("dfbeta(model)", |cx, call| {
        let fit = model(cx, call, "model")?;
        Ok(by_coefficient(&fit, fit.influence().changes_in_coefficients()).into())
    })
    .doc("How much each row adds to each coefficient.")
    .example("head(dfbeta(glm(am ~ wt, data = mtcars, family = binomial)))"),
    Builtin::new("dfbetas(model)", |cx, call| {
        let fit = model(cx, call, "model")?;
        Ok(by_coefficient(&fit, fit.influence().scaled_changes()).into())
    })
    .doc("As `dfbeta()`, in standard errors.")
    .example("head(dfbetas(glm(am ~ wt, data = mtcars, family = binomial)))"),
    Builtin::new("lm.influence(model)", |cx, call| {
        let fit = model(cx, call, "model")?;
        let (influence, is_glm) = (fit.influence(), call.name == "influence" && !fit.is_linear());
        let mut parts = vec![
            ("hat", fit.padded(influence.leverages.clone())),
            ("coefficients", by_coefficient(&fit, influence.changes_in_coefficients())),
            ("sigma", fit.padded(influence.sigmas())),
            (if is_glm { "dev.res" } else { "wt.res" }, fit.padded(fit.residuals(ResidualKind::Deviance))),
        ];
        parts.extend(is_glm.then(|| ("pear.res", fit.padded(fit.residuals(ResidualKind::Pearson)))));
        Ok(Vector::record(parts.into_iter().map(|(name, part)| (name, part.into()))).into())
    })
    .also(&["influence"])
    .doc("A list of each row's leverage, its effect on the coefficients, and the residual spread without it.")
    .example("head(lm.influence(lm(mpg ~ wt, data = mtcars))$hat)"),
];

pub const KINDS: [(&str, ResidualKind); 4] = [
    ("deviance", ResidualKind::Deviance),
    ("pearson", ResidualKind::Pearson),
    ("working", ResidualKind::Working),
    ("response", ResidualKind::Response),
];

fn by_row(cx: &mut Cx, call: &Call, measure: &dyn Fn(&Influence) -> Vec<f64>) -> Result<Value> {
    let fit = model(cx, call, "model")?;
    Ok(fit.padded(measure(&fit.influence())).into())
}

fn by_coefficient(fit: &Fit, columns: Vec<Vec<f64>>) -> Vector {
    fit.padded(matrix(columns.concat(), fit.frame.rows.texts(), fit.kept_names()))
}

fn residuals(cx: &mut Cx, call: &Call) -> Result<Value> {
    if let Value::Vector(list) = call.get(cx, "object")?
        && let Some(own) = list.field("residuals").filter(|_| list.is_list())
    {
        return Ok(own);
    }
    let fit = model(cx, call, "object")?;
    let usual = if fit.is_linear() { ResidualKind::Response } else { ResidualKind::Deviance };
    let kinds: Vec<_> = KINDS.map(|(name, kind)| (name, Some(kind))).into_iter().chain([("partial", None)]).collect();
    if let Some(kind) = if call.has("type") { call.choice(cx, "type", &kinds)? } else { Some(usual) } {
        return Ok(fit.padded(fit.residuals(kind)).into());
    }
    let (columns, constant) = fit.partial_residuals();
    let columns = matrix(columns.concat(), fit.frame.rows.texts(), Texts::of(fit.terms().labels()));
    Ok(fit.padded(columns).with_attribute("constant", constant).into())
}
