//! Fitting models, and all that is asked of a fit.

pub mod anova;
pub mod broom;
pub mod curves;
mod effects;
pub mod families;
pub mod fitting;
pub mod formulas;
pub mod influence;
pub mod interpret;
pub mod marginal;
pub mod modelr;
pub mod outliers;
pub mod parts;
pub mod predict;
pub mod reporting;
pub mod restrictions;
pub mod robust;
pub mod selection;
mod several;
pub mod simulate;
pub mod tables;
pub mod variables;
pub mod wald;

use std::rc::Rc;

pub use several::Models;

use crate::eval::prelude::*;
use crate::model::Fit;

shared!(Fit, "a model from `glm()` or `lm()`");

/// The model that a parameter was given.
pub fn model(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Rc<Fit>> {
    let value: Value = call.get(cx, parameter)?;
    value.downcast().ok_or_else(|| {
        let help = match &value {
            Value::Formula(formula) => {
                format!("Fit it first: `glm({}, data = ..., family = binomial)`.", formula.to_expr())
            }
            Value::Function(_) => return call.wrong_type(parameter, <Rc<Fit>>::EXPECTED, &value),
            _ if value.inherits("train") => format!("Its fit is `{}$finalModel`.", call.code(parameter)),
            _ if value.inherits("summary.glm") || value.inherits("summary.lm") => {
                "Give the model itself, without `summary()`.".into()
            }
            _ => "The model comes first. Fit one with `model <- glm(y ~ x, data = table, family = binomial)`.".into(),
        };
        call.wrong_type(parameter, <Rc<Fit>>::EXPECTED, &value).help(help)
    })
}

/// A number from 0 to 1, such as a confidence level or a cutoff.
pub fn share(cx: &mut Cx, call: &Call, parameter: &str) -> Result<f64> {
    let value = call.get(cx, parameter)?;
    check_share(call, parameter, value).map(|()| value)
}

pub fn check_share(call: &Call, parameter: &str, value: f64) -> Result<()> {
    if (0.0..=1.0).contains(&value) {
        return Ok(());
    }
    let plain = crate::model::wording::plain;
    let shown = if value.is_nan() { "NA".into() } else { plain(value) };
    let help = (value > 1.0 && value <= 100.0).then(|| format!("For {shown}%, write {}.", plain(value / 100.0)));
    Err(call.invalid(parameter, format!("This must be between 0 and 1, but it is {shown}.")).maybe_help(help))
}

/// Numbers under their names.
pub fn named<S: AsRef<str>>(entries: impl IntoIterator<Item = (S, f64)>) -> Vector {
    let (names, numbers): (Vec<S>, Vec<f64>) = entries.into_iter().unzip();
    Vector::from(numbers).with_names(Texts::of(names))
}

/// Writes a value's printout, and gives the value, as a method of `print` does.
pub fn show(cx: &mut Cx, call: &Call, text: &str) -> Result<Value> {
    cx.write(text)?;
    call.get(cx, "x")
}
