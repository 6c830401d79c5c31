//! lgr's own verbs for classifying: `threshold`, `confusion`, `thresholds`, `compare` and `crossval`.

use std::rc::Rc;

use super::outcomes::{self, Classes};
use crate::builtins::models::families::require_probabilities;
use crate::builtins::models::variables::NewData;
use crate::builtins::models::{check_share, model, share, show};
use crate::eval::prelude::*;
use crate::model::Fit;
use crate::model::classify::{Confusion, Counts, Event, Scored};
use crate::model::wording::plain;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("threshold(x, cutoff = 0.5, newdata)", threshold)
        .doc("Predict the event where the probability is at least `cutoff`. `x` is probabilities, or a model with or without `newdata`.")
        .example("model <- glm(am ~ wt, data = mtcars, family = binomial)\nmodel |> threshold(0.5) |> confusion()"),
    Builtin::new("confusion(actual, predicted, threshold = 0.5, newdata)", confusion)
        .doc("Count right and wrong predictions, and work out accuracy, sensitivity and specificity. Give a model; or outcomes and \
             predicted classes; or outcomes, probabilities and a `threshold`; or what `threshold()` gave. The counts are `$tp`, \
             `$fn`, `$fp` and `$tn`.")
        .example("confusion(glm(am ~ wt, data = mtcars, family = binomial), threshold = 0.4)"),
    Builtin::new("print.confusion(x)", |cx, call| {
        let text = call.get::<Value>(cx, "x")?.downcast::<Confusion>().map(|table| table.printout());
        show(cx, call, &text.unwrap_or_default())
    })
    .invisible()
    .doc("Print a confusion table with the arithmetic of its rates.")
    .example("confusion(c(TRUE, TRUE, FALSE), c(TRUE, FALSE, FALSE))"),
    Builtin::new("thresholds(model, cutoffs = (1:19) / 20, newdata)", thresholds)
        .doc("Accuracy, sensitivity and specificity at each cutoff. A higher cutoff trades sensitivity for specificity.")
        .example("thresholds(glm(am ~ wt, data = mtcars, family = binomial), cutoffs = c(0.25, 0.5, 0.75))"),
    Builtin::new("compare(..., threshold = 0.5, newdata)", compare)
        .doc("A row of AIC, AUC and rates for each model. A lower AIC and a higher AUC are better.")
        .example("weight <- glm(am ~ wt, data = mtcars, family = binomial)\npower <- glm(am ~ hp, data = mtcars, family = binomial)\ncompare(weight, power)"),
];

/// What `threshold` leaves on its result, for `confusion`.
struct Cut {
    cutoff: f64,
    span: Span,
    chances: Buffer<f64>,
    model: Option<(Rc<Fit>, Option<NewData>)>,
}

impl Cut {
    fn of(values: &Vector) -> Option<Rc<Self>> {
        values.attributes()?.provenance.clone()?.downcast().ok()
    }
}

fn refuse_newdata(call: &Call) -> Result<()> {
    match call.has("newdata") {
        true => Err(call
            .invalid("newdata", "`newdata` only goes with a model, and these predictions are already made.")
            .help(format!("Give the model: `{}(model, newdata = {})`.", call.name, call.code("newdata")))),
        false => Ok(()),
    }
}

/// A cutoff, where a table in its place is `newdata` without its name.
fn cutoff(cx: &mut Cx, call: &Call, parameter: &str) -> Result<f64> {
    let is_table = call.get::<Value>(cx, parameter)?.as_frame().is_some();
    share(cx, call, parameter)
        .map_err(|error| error.maybe_help(is_table.then(|| format!("Name it: `newdata = {}`.", call.code(parameter)))))
}

fn probabilities(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Buffer<f64>> {
    let values = outcomes::column(cx, call, parameter)?;
    if !values.is_numeric() {
        let help = "Get probabilities with `predict(model, type = \"response\")`.";
        return Err(call.wrong_type(parameter, "probabilities", &values.into()).help(help));
    }
    require_probabilities(call, parameter, &values).map(|()| values.doubles())
}

fn threshold(cx: &mut Cx, call: &Call) -> Result<Value> {
    let cutoff = cutoff(cx, call, "cutoff")?;
    let (chances, model) = match call.get::<Value>(cx, "x")?.downcast::<Fit>() {
        Some(fit) => {
            fit.require_binomial().at(call.span_of("x"))?;
            let new = NewData::of(cx, call, &fit)?;
            let chances =
                new.as_ref().map_or_else(|| Ok(fit.padded(fit.fitted().clone())), |new| new.probabilities(cx, &fit))?;
            (chances.doubles(), Some((fit, new)))
        }
        None => (refuse_newdata(call).and_then(|()| probabilities(cx, call, "x"))?, None),
    };
    let mut classes = Vector::from(chances.map(|p| if p.is_nan() { Logical::Na } else { (p >= cutoff).into() }));
    classes.attributes_mut().provenance = Some(Rc::new(Cut { cutoff, span: call.span, chances, model }));
    Ok(classes.into())
}

fn confusion(cx: &mut Cx, call: &Call) -> Result<Value> {
    if let Some(fit) = call.get::<Value>(cx, "actual")?.downcast::<Fit>() {
        if call.has("predicted") && call.has("threshold") {
            cutoff(cx, call, "predicted")?;
            return Err(call.invalid("threshold", "The cutoff is given twice.").help("Keep one of them."));
        }
        let cutoff = cutoff(cx, call, if call.has("predicted") { "predicted" } else { "threshold" })?;
        let new = NewData::of(cx, call, &fit)?;
        let scored = outcomes::of_model(cx, &fit, new.as_ref()).at(call.span_of("actual"))?;
        return Ok(Value::object(Confusion::at_cutoff(fit.event(), scored, cutoff)));
    }
    let first = outcomes::column(cx, call, "actual")?;
    let second = if call.has("predicted") { Some(outcomes::column(cx, call, "predicted")?) } else { None };
    let (cut, is_piped) = (second.as_ref().and_then(Cut::of), Cut::of(&first).is_some());
    let (cut, is_piped) = if cut.is_some() { (cut, false) } else { (Cut::of(&first), is_piped) };
    if let Some(cut) = cut.as_ref().filter(|_| call.has("threshold")) {
        return Err(call
            .invalid("threshold", format!("These predictions are already cut at {}.", plain(cut.cutoff)))
            .context(cut.span, "cut here")
            .help("Give the cutoff once: to `threshold()` or to `confusion()`."));
    }
    let Some(second) = second else {
        let Some((cut, (fit, own))) = cut.as_ref().and_then(|cut| Some((cut, cut.model.as_ref()?))) else {
            return Err(Diagnostic::error(
                "missing-argument",
                "`confusion()` needs the outcomes as well as the predictions.",
            )
            .help(
                "Write `confusion(outcomes, predicted)`, or give it the model: `confusion(model, threshold = 0.5)`.",
            ));
        };
        let given = NewData::of(cx, call, fit)?;
        let scored = outcomes::of_model(cx, fit, given.as_ref().or(own.as_ref()))?;
        return Ok(Value::object(Confusion::at_cutoff(fit.event(), scored, cut.cutoff)));
    };
    refuse_newdata(call)?;
    let [(actual_at, actual), (predicted_at, predicted)] =
        if is_piped { [("predicted", second), ("actual", first)] } else { [("actual", first), ("predicted", second)] };
    outcomes::require_same_rows(call, (actual_at, actual.len()), (predicted_at, predicted.len()))?;
    let (actual_code, predicted_code) = (call.code(actual_at), call.code(predicted_at));
    if outcomes::has_fractions(&actual) {
        return Err(Diagnostic::error("bad-outcome", "The outcomes come first, but these look like probabilities.")
            .at(call.span_of(actual_at))
            .help(format!("Write `confusion({predicted_code}, {actual_code}, threshold = 0.5)`.")));
    }
    if let Some((cut, (fit, _))) = cut.as_ref().and_then(|cut| Some((cut, cut.model.as_ref()?)))
        && let Ok(events) = fit.events(&actual)
    {
        return Ok(Value::object(Confusion::at_cutoff(
            fit.event(),
            outcomes::known(cx, &events, &cut.chances)?,
            cut.cutoff,
        )));
    }
    if outcomes::looks_predicted(&actual_code) && !outcomes::looks_predicted(&predicted_code) {
        let note =
            Diagnostic::note("other-event", "`confusion()` takes the outcomes first, and these look like predictions.");
        cx.advise(
            note.at(call.span_of(actual_at)).help(format!("Write `confusion({predicted_code}, {actual_code})`.")),
        );
    }
    let classes = Classes::of(&actual, &actual_code).at(call.span_of(actual_at))?;
    let outcome = call.expr(actual_at).map_or_else(|| "the outcome".into(), |_| actual_code.clone());
    let event = Event { outcome, value: classes.event(), names: classes.names.clone() };
    let chances = match cut {
        Some(cut) => Some((cut.chances.clone(), cut.cutoff)),
        None if call.has("threshold") && !predicted.is_numeric() => {
            return Err(call
                .invalid("threshold", "These predictions are already classes, so there is nothing to cut.")
                .help("Take out `threshold`, or give probabilities."));
        }
        None if call.has("threshold") => Some((probabilities(cx, call, predicted_at)?, cutoff(cx, call, "threshold")?)),
        None if outcomes::has_fractions(&predicted) => {
            probabilities(cx, call, predicted_at)?;
            return Err(Diagnostic::error(
                "missing-argument",
                "These are probabilities, and a table needs predicted classes.",
            )
            .label(call.span_of(predicted_at), "probabilities")
            .help(format!("Say where to cut them: `confusion({actual_code}, {predicted_code}, threshold = 0.5)`.")));
        }
        None => None,
    };
    if let Some((chances, cutoff)) = chances {
        return Ok(Value::object(Confusion::at_cutoff(event, outcomes::known(cx, &classes.events, &chances)?, cutoff)));
    }
    let guesses = classes.predicted(&predicted, &predicted_code).at(call.span_of(predicted_at))?;
    let counts = Counts::of(
        classes.events.iter().zip(guesses.iter()).filter_map(|(seen, guess)| seen.known().zip(guess.known())),
    );
    outcomes::note_dropped(cx, actual.len(), counts.total())?;
    outcomes::note_if_reversed(cx, counts);
    Ok(Value::object(Confusion { event, counts, cut: None, folds: None }))
}

fn rate_columns(tables: &[Counts]) -> [(&'static str, Vector); 3] {
    let column = |rate: fn(&Counts) -> f64| tables.iter().map(rate).collect();
    [
        ("accuracy", column(Counts::accuracy)),
        ("sensitivity", column(Counts::sensitivity)),
        ("specificity", column(Counts::specificity)),
    ]
}

fn thresholds(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (fit, cutoffs): (_, Buffer<f64>) = (model(cx, call, "model")?, call.get(cx, "cutoffs")?);
    cutoffs.iter().try_for_each(|cutoff| check_share(call, "cutoffs", *cutoff))?;
    let new = NewData::of(cx, call, &fit)?;
    let curve = outcomes::of_model(cx, &fit, new.as_ref())?.curve();
    let tables: Vec<Counts> = cutoffs.iter().map(|cutoff| curve.counts(curve.point_at(*cutoff))).collect();
    let columns = [("cutoff", cutoffs.into())].into_iter().chain(rate_columns(&tables));
    Ok(Frame { class: &["thresholds"], ..Frame::new(columns, Flavor::Tibble) }.into())
}

fn compare(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (models, cutoff) = (crate::builtins::models::Models::of(cx, call, &["..."])?, cutoff(cx, call, "threshold")?);
    models.doubt().into_iter().for_each(|doubt| cx.advise(doubt));
    let mut scored: Vec<Scored> = Vec::new();
    for (fit, span) in models.fits.iter().zip(&models.spans) {
        let new = NewData::of(cx, call, fit)?;
        scored.push(outcomes::of_model(cx, fit, new.as_ref()).at(*span)?);
    }
    let tables: Vec<Counts> = scored.iter().map(|scored| scored.counts(cutoff)).collect();
    let columns = [
        ("model", Texts::of(&models.labels).into()),
        ("AIC", models.fits.iter().map(|fit| fit.aic()).collect()),
        ("auc", scored.iter().map(Scored::auc).collect()),
    ];
    Ok(Frame::new(columns.into_iter().chain(rate_columns(&tables)), Flavor::Tibble).into())
}
