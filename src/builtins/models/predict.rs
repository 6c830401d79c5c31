//! `predict`.

use super::variables::NewData;
use super::{model, share};
use crate::eval::prelude::*;
use crate::model::{Fit, Rows, matrix};
use crate::value::Scale;

pub static BUILTINS: &[Builtin] = &[Builtin::new(
    "predict(object, newdata, type = \"link\", se.fit = FALSE, interval = \"none\", level = 0.95, na.action = na.pass)",
    predict,
)
.generic()
.also(&["predict.glm", "predict.lm"])
.doc(
    "Predict for the fitted rows or for `newdata`. A logistic model gives log-odds unless `type = \"response\"` asks \
     for probabilities. `se.fit` adds standard errors; `interval` is for `lm()`.",
)
.example(
    "model <- glm(am ~ wt, data = mtcars, family = binomial)\npredict(model, data.frame(wt = 3), type = \"response\")",
)];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Link,
    Response,
    Terms,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Interval {
    None,
    Confidence,
    Prediction,
}

pub const INTERVALS: [(&str, Interval); 3] =
    [("none", Interval::None), ("confidence", Interval::Confidence), ("prediction", Interval::Prediction)];

/// Predictions for some rows, or for the fitted ones, without names.
pub fn values(fit: &Fit, rows: Option<&Rows>, kind: Kind, origin: Span) -> Vector {
    let (values, scale) = match (rows, kind == Kind::Response) {
        (None, true) => (fit.fitted().clone(), Scale::Probability),
        (None, false) => (fit.linear_predictors().clone(), Scale::LogOdds),
        (Some(rows), true) => (fit.predict_means(&rows.design, rows.offset.as_deref()).into(), Scale::Probability),
        (Some(rows), false) => (fit.predict_link(&rows.design, rows.offset.as_deref()).into(), Scale::LogOdds),
    };
    fit.marked(values.into(), scale, origin)
}

/// The standard errors of [`values`].
pub fn errors(fit: &Fit, rows: Option<&Rows>, kind: Kind) -> Vec<f64> {
    let mut errors = fit.link_errors(rows.map_or(&fit.design, |rows| &rows.design));
    if kind == Kind::Response {
        let etas = values(fit, rows, Kind::Link, Span::NONE).doubles();
        let known = errors.iter_mut().zip(etas.iter()).filter(|(error, _)| !error.is_nan());
        known.for_each(|(error, eta)| *error *= fit.family().link.invert(*eta).1.abs());
    }
    errors
}

/// The lower and the upper limits of a linear model's predictions.
pub fn limits(fit: &Fit, rows: Option<&Rows>, interval: Interval, level: f64) -> [Vec<f64>; 2] {
    let (centres, errors) = (values(fit, rows, Kind::Link, Span::NONE).doubles(), errors(fit, rows, Kind::Link));
    let noise = |row: usize| match interval {
        Interval::Prediction => fit.dispersion() / if rows.is_none() { fit.response.weight(row) } else { 1.0 },
        _ => 0.0,
    };
    let reach = fit.t_quantile((1.0 - level) / 2.0);
    [-reach, reach].map(|reach| {
        (0..errors.len()).map(|row| centres[row] + reach * (errors[row].powi(2) + noise(row)).sqrt()).collect()
    })
}

fn predict(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit = model(cx, call, "object")?;
    let kind = call.choice(cx, "type", &[("link", Kind::Link), ("response", Kind::Response), ("terms", Kind::Terms)]);
    let kind = kind.map_err(|error| match call.get::<String>(cx, "type").unwrap_or_default().as_str() {
        "class" | "raw" => error.help(
            "For predicted classes, use `threshold(model, 0.5, newdata)`; for probabilities, `type = \"response\"`.",
        ),
        word if word.starts_with("prob") => error.help("For probabilities, write `type = \"response\"`."),
        _ => error,
    })?;
    let (interval, wants_errors): (_, bool) = (call.choice(cx, "interval", &INTERVALS)?, call.get(cx, "se.fit")?);
    if let Some(arg) = call.arg("interval").filter(|_| interval != Interval::None && !fit.is_linear()) {
        return Err(Diagnostic::error(
            "bad-argument",
            "Only predictions from `lm()` take `interval`; R would ignore it here.",
        )
        .at(arg.name_span.or(arg.span()))
        .help("Get log-odds with `p <- predict(model, newdata, se.fit = TRUE)`, then `logistic(p$fit + c(-1.96, 1.96) * p$se.fit)`."));
    }
    let mut new = NewData::of(cx, call, &fit)?;
    let mut rows = new.as_ref().map(|new| new.rows(cx, &fit)).transpose()?;
    if let (Some(table), true) = (&new, call.has("na.action") && super::fitting::na_action(cx, call)?.is_some()) {
        let etas = values(&fit, rows.as_ref(), Kind::Link, Span::NONE);
        let complete: Vec<usize> = (0..etas.len()).filter(|row| !etas.data.is_na(*row)).collect();
        new =
            Some(NewData::new(&fit, Frame { flavor: Flavor::Base, ..table.frame.clone() }.take(&complete), table.span));
        rows = new.map(|new| new.rows(cx, &fit)).transpose()?;
    }
    let rows = rows.as_ref();
    let by_row = |values: Vector| match rows {
        Some(rows) if values.as_matrix().is_none() => values.with_names(rows.names.texts()),
        Some(_) => values,
        None => fit.padded(values),
    };
    let row_names = || rows.map_or(&fit.frame.rows, |rows| &rows.names).texts();
    let with_errors = |predicted: Vector, errors: Vector| {
        let mut parts = vec![("fit", predicted.into()), ("se.fit", errors.into())];
        parts.extend(fit.is_linear().then(|| ("df", fit.residual_df().into())));
        parts.push(("residual.scale", fit.dispersion().sqrt().into()));
        Value::from(Vector::record(parts))
    };
    if kind == Kind::Terms {
        if interval != Interval::None {
            return Err(call
                .invalid("type", "lgr has no intervals for `type = \"terms\"`.")
                .help("Ask for `se.fit = TRUE`."));
        }
        let by_term =
            |columns: Vec<Vec<f64>>| by_row(matrix(columns.concat(), row_names(), Texts::of(fit.terms().labels())));
        let design = rows.map_or(&fit.design, |rows| &rows.design);
        let (shares, constant) = fit.term_shares(design);
        let shares = by_term(shares).with_attribute("constant", constant);
        return Ok(if wants_errors { with_errors(shares, by_term(fit.term_errors(design))) } else { shares.into() });
    }
    let mut predicted = values(&fit, rows, kind, call.span);
    if interval != Interval::None {
        let [lower, upper] = limits(&fit, rows, interval, share(cx, call, "level")?);
        predicted = matrix(
            [predicted.doubles().to_vec(), lower, upper].concat(),
            row_names(),
            Texts::of(["fit", "lwr", "upr"]),
        );
    }
    if !wants_errors {
        return Ok(by_row(predicted).into());
    }
    let errors = Vector::from(errors(&fit, rows, kind));
    // R leaves unnamed the errors of a linear model's own rows, and that of one new row on the scale of the link.
    let is_lone = errors.len() == 1 && (fit.is_linear() || matches!(kind, Kind::Link));
    let errors =
        if is_lone || fit.is_linear() && rows.is_none() { by_row(errors).with_names(None) } else { by_row(errors) };
    Ok(with_errors(by_row(predicted), errors))
}
