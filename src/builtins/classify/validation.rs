//! Cross-validation: judging a model on rows that it was not fitted to.

use super::outcomes;
use crate::builtins::models::{model, share, variables};
use crate::builtins::random::rng;
use crate::diagnostic::{count, thousands};
use crate::eval::prelude::*;
use crate::model::Fit;
use crate::model::classify::Confusion;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("crossval(model, folds = 10, threshold = 0.5)", crossval)
        .doc("A confusion table and AUC in which each row is predicted by a fit that left out its fold. The folds are random, so call `set.seed()` first.")
        .example("set.seed(1)\ncrossval(glm(vs ~ mpg, data = mtcars, family = binomial), folds = 4)"),
    Builtin::new("cv.glm(data, glmfit, cost, K)", cv_glm)
        .doc("The cross-validated cost of a model, in `$delta`: as it is, and adjusted for the smaller training sets. `cost` takes \
             outcomes and predictions, and is the mean squared error if left out. Without `K`, each row is a fold.")
        .example("set.seed(1)\ncv.glm(mtcars, glm(vs ~ mpg, data = mtcars, family = binomial), K = 4)$delta"),
];

fn fold_count(cx: &mut Cx, call: &Call, parameter: &str, rows: usize) -> Result<usize> {
    let folds = call.get::<Option<usize>>(cx, parameter)?.unwrap_or(rows);
    if (2..=rows).contains(&folds) {
        return Ok(folds);
    }
    Err(call
        .invalid(parameter, format!("There must be from 2 to {} folds, which is one for each row.", thousands(rows))))
}

/// Shuffles `0, 1, ..., count - 1, 0, 1, ...` of that length, and deals one to each row.
fn deal(cx: &mut Cx, count: usize, length: usize, rows: usize) -> Vec<usize> {
    rng(cx).sample(length, rows).into_iter().map(|at| at % count).collect()
}

fn warn_of_lost_columns(cx: &mut Cx, fit: &Fit) {
    let warning = Diagnostic::warning(
        "new-level",
        "Without one of the folds a coefficient cannot be estimated, so that fold is predicted as if it were 0.",
    );
    cx.advise(
        warning
            .context(fit.origin.formula.span, "fitted here")
            .help("A rare level has all its rows in one fold. Merge it with another level."),
    );
}

fn crossval(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (fit, cutoff) = (model(cx, call, "model")?, share(cx, call, "threshold")?);
    let (mut scored, rows) = (outcomes::of_model(cx, &fit, None).at(call.span_of("model"))?, fit.frame.nrow());
    let count = fold_count(cx, call, "folds", rows)?;
    let folds = deal(cx, count, rows, rows);
    let mut is_whole = true;
    for fold in 0..count {
        crate::host::Monitor::progress(cx, "Cross-validating", fold as u64, Some(count as u64));
        let held_out = fit.without(&|row| folds[row] == fold, cx)?;
        (0..rows).filter(|row| folds[*row] == fold).for_each(|row| scored.scores[row] = held_out.means[row]);
        is_whole &= held_out.has_every_coefficient;
    }
    if !is_whole {
        warn_of_lost_columns(cx, &fit);
    }
    Ok(Value::object(Confusion { folds: Some(count), ..Confusion::at_cutoff(fit.event(), scored, cutoff) }))
}

fn cv_glm(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (fit, own_cost): (_, Option<Function>) = (model(cx, call, "glmfit")?, call.get(cx, "cost")?);
    let (given, rows) =
        (variables::table(cx, call, "data")?.ok_or_else(|| call.missing("data"))?.nrow(), fit.frame.nrow());
    if given != rows {
        let message = format!("The model was fitted to {}, but `data` has {}.", count(rows, "row"), thousands(given));
        return Err(Diagnostic::error("different-rows", message)
            .at(call.span_of("data"))
            .help("Give the rows that the model used, without those that have missing values."));
    }
    // As in the boot package, the number of folds is the nearest that gives them about the same size.
    let wanted = fold_count(cx, call, "K", rows)?;
    let even = (1..=rows / 2).map(|size| (rows as f64 / size as f64).round_ties_even() as usize);
    let count = even.min_by_key(|count| count.abs_diff(wanted)).unwrap_or(wanted);
    if count != wanted {
        cx.warn(
            Diagnostic::warning("bad-argument", format!("To make the folds even, there are {count} and not {wanted}."))
                .at(call.span_of("K")),
        )?;
    }
    let folds = deal(cx, count, rows.next_multiple_of(count), rows);
    let cost = |cx: &mut Cx, y: Buffer<f64>, means: Buffer<f64>| match &own_cost {
        Some(cost) => {
            let value = call.apply(cx, cost, &[Arg::positional(y), Arg::positional(means)])?;
            value.as_f64().ok_or_else(|| call.wrong_type("cost", "a function that gives one number", &value))
        }
        None => Ok(y.iter().zip(means.iter()).map(|(y, mean)| (y - mean).powi(2)).sum::<f64>() / y.len() as f64),
    };
    let (y, mut is_whole) = (&fit.response.y, true);
    let (mut estimate, mut adjustment) = (0.0, cost(cx, y.clone(), fit.fitted().clone())?);
    for fold in 0..count {
        crate::host::Monitor::progress(cx, "Cross-validating", fold as u64, Some(count as u64));
        let own: Vec<usize> = (0..rows).filter(|row| folds[*row] == fold).collect();
        if own.is_empty() {
            continue;
        }
        let held_out = fit.without(&|row| folds[row] == fold, cx)?;
        let (means, share) = (Buffer::from(held_out.means), own.len() as f64 / rows as f64);
        estimate += share * cost(cx, y.take(&own, NA_REAL), means.take(&own, NA_REAL))?;
        adjustment -= share * cost(cx, y.clone(), means)?;
        is_whole &= held_out.has_every_coefficient;
    }
    if !is_whole {
        warn_of_lost_columns(cx, &fit);
    }
    let parts = [
        ("call", Value::Language(call.matched("cv.glm"))),
        ("K", (count as f64).into()),
        ("delta", vec![estimate, estimate + adjustment].into()),
    ];
    Ok(Vector::record(parts).into())
}
