//! lgr's own verbs for reading a model: `odds_ratios`, `margins` and `explain`.

use super::broom::{by_coefficient, limits, tibble};
use super::effects::{Change, Predictors};
use super::variables::NewData;
use super::{model, share};
use crate::eval::prelude::*;
use crate::model::Link;
use crate::numeric::dist::{Distribution, Normal, Tail};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("odds_ratios(model, level = 0.95)", odds_ratios)
        .doc("The odds ratio of each coefficient, with its profile interval. The intercept's is the odds where every other term is zero.")
        .example("odds_ratios(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("margins(model, level = 0.95)", margins)
        .doc("The change in probability that goes with each predictor, averaged over the rows: for a factor against its first level, and for a number as a slope.")
        .example("margins(glm(vs ~ mpg + factor(am), data = mtcars, family = binomial))"),
    Builtin::new("explain(model, newdata)", |cx, call| {
        let fit = model(cx, call, "model")?;
        let text = match NewData::of(cx, call, &fit)? {
            Some(new) => fit.worked_predictions(&new.rows(cx, &fit)?, &new.frame, cx.options.width),
            None => fit.explanation(cx.options.width, cx)?,
        };
        cx.write(&text).map(|()| Value::Null)
    })
    .invisible()
    .doc("A model's equation on each scale, and a sentence for each coefficient. With `newdata`, a prediction worked out step by step.")
    .example("model <- glm(am ~ wt, data = mtcars, family = binomial)\nexplain(model)\nexplain(model, data.frame(wt = 3))"),
];

fn odds_ratios(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (fit, level) = (model(cx, call, "model")?, share(cx, call, "level")?);
    fit.require_binomial().at(call.span_of("model"))?;
    if fit.family().link != Link::Logit {
        return Err(Diagnostic::error(
            "not-logistic",
            format!("A model with the {} link has no odds ratios.", fit.family().link.name()),
        )
        .at(call.span_of("model"))
        .help("Fit it with `family = binomial`, or use `margins()` for effects on the probability."));
    }
    let [low, high] = limits(cx, &fit, level, f64::exp)?;
    let columns = [
        ("term", fit.names().clone().into()),
        ("odds_ratio", by_coefficient(&fit, |row| row.estimate.exp())),
        low,
        high,
        ("p.value", by_coefficient(&fit, |row| row.p_value)),
    ];
    Ok(Frame { class: &["odds_ratios"], ..Frame::new(columns, Flavor::Tibble) }.into())
}

fn margins(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (fit, level) = (model(cx, call, "model")?, share(cx, call, "level")?);
    let (predictors, mut effects) = (Predictors::of(cx, &fit), Vec::new());
    // Each row counts by its weight, so that grouped and ungrouped data agree.
    for predictor in &predictors.all {
        effects.extend(predictors.effects(cx, predictor, Change::Slope, fit.response.weights.as_deref())?);
    }
    let reach = Normal::STANDARD.quantile((1.0 - level) / 2.0, Tail::Upper);
    let column = |estimates: f64, errors: f64| {
        effects.iter().map(|effect| estimates * effect.estimate + errors * effect.error).collect()
    };
    Ok(tibble([
        ("term", Texts::of(effects.iter().map(|effect| &effect.term)).into()),
        ("contrast", Texts::of(effects.iter().map(|effect| &effect.contrast)).into()),
        ("estimate", column(1.0, 0.0)),
        ("std.error", column(0.0, 1.0)),
        ("conf.low", column(1.0, -reach)),
        ("conf.high", column(1.0, reach)),
    ]))
}
