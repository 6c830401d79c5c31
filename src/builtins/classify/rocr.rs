//! ROC curves and their relatives, as ROCR spells them.

use std::rc::Rc;

use super::outcomes;
use crate::builtins::models::show;
use crate::eval::prelude::*;
use crate::model::classify::{Counts, Curve, Measure, Performance, Scored};
use crate::model::wording::join;
use crate::syntax::quote;
use crate::value::Object;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("prediction(predictions, labels, label.ordering)", prediction)
        .doc("Pair scores with outcomes, for `performance()`. The scores come first, and the later label is the event.")
        .example("prediction(fitted(glm(am ~ wt, data = mtcars, family = binomial)), mtcars$am)"),
    Builtin::new("performance(prediction.obj, measure, x.measure = \"cutoff\")", performance)
        .doc("A measure at every cutoff, such as \"acc\"; two against each other, such as \"tpr\" and \"fpr\"; or \"auc\". The numbers are in `@y.values`.")
        .example("performance(prediction(mtcars$mpg, mtcars$vs), \"auc\")@y.values[[1]]"),
    Builtin::new("print.prediction(x)", |cx, call| {
        let rows = call.get::<Rc<Paired>>(cx, "x")?.scored.scores.len();
        show(cx, call, &format!("A prediction instance\n  with {rows} data points\n"))
    })
    .invisible()
    .doc("Print the size of what `prediction()` gave.")
    .example("prediction(mtcars$mpg, mtcars$vs)"),
    Builtin::new("print.performance(x)", |cx, call| {
        let text = call.get::<Value>(cx, "x")?.downcast::<Performance>().map(|own| match &own.x {
            None => format!("A performance instance\n  '{}'\n", own.y.name),
            Some(x) => {
                let along = own.cutoffs.as_ref().map_or("none", |cutoffs| cutoffs.name);
                format!(
                    "A performance instance\n  '{}' vs. '{}' (alpha: '{along}')\n  with {} data points\n",
                    x.name,
                    own.y.name,
                    x.values.len()
                )
            }
        });
        show(cx, call, &text.unwrap_or_default())
    })
    .invisible()
    .doc("Print which measures `performance()` gave.")
    .example("performance(prediction(mtcars$mpg, mtcars$vs), \"tpr\", \"fpr\")"),
    Builtin::new("slot(object, name)", |cx, call| {
        let (object, name): (Value, String) = (call.get(cx, "object")?, call.get(cx, "name")?);
        match &object {
            Value::Object(object) if object.field_names().contains(&name.as_str()) => object.field(&name),
            Value::Object(object) => Err(call
                .invalid("name", format!("There is no slot `{name}`."))
                .help(format!("The slots are {}.", crate::diagnostic::list_some(object.field_names(), 12)))),
            _ => Err(call.wrong_type("object", "what `performance()` or `prediction()` gave", &object)),
        }
    })
    .doc("The same as `object@name`.")
    .example("slot(performance(prediction(mtcars$mpg, mtcars$vs), \"auc\"), \"y.values\")"),
];

struct Paired {
    scored: Scored,
    curve: Curve,
    levels: Texts,
    /// The scores as they were given, with their names.
    given: Vector,
}

impl Paired {
    /// ROCR names each cutoff after the last row that has that score.
    fn cutoff_names(&self) -> Option<Texts> {
        let (names, scores) = (self.given.names()?, self.given.doubles());
        let rows: hashbrown::HashMap<u64, usize> = scores.iter().map(|score| score.to_bits()).zip(0..).collect();
        Some(Texts::of(
            self.curve.cutoffs().iter().map(|cutoff| rows.get(&cutoff.to_bits()).map_or("", |row| names.str(*row))),
        ))
    }
}

shared!(Paired, "what `prediction()` gave");

impl Object for Paired {
    fn class(&self) -> &'static [&'static str] {
        &["prediction"]
    }

    fn describe(&self) -> String {
        "scores paired with outcomes".into()
    }

    fn field_names(&self) -> Vec<&'static str> {
        "predictions labels cutoffs fp tp tn fn n.pos n.neg n.pos.pred n.neg.pred".split(' ').collect()
    }

    fn field(&self, name: &str) -> Result<Value> {
        let each = |count: fn(Counts) -> usize| self.curve.points().map(|table| count(table) as f64).collect();
        let only: Vector = match name {
            "predictions" => self.scored.scores.clone().into(),
            "labels" => Factor {
                codes: self.scored.outcomes.iter().map(|event| i32::from(*event) + 1).collect(),
                levels: self.levels.clone(),
                ordered: true,
            }
            .into(),
            "cutoffs" => Vector::from(self.curve.cutoffs().to_vec()).with_names(self.cutoff_names()),
            "fp" => each(|table| table.false_positives),
            "tp" => each(|table| table.true_positives),
            "tn" => each(|table| table.true_negatives),
            "fn" => each(|table| table.false_negatives),
            "n.pos" => self.curve.counts(0).events().into(),
            "n.neg" => self.curve.counts(0).non_events().into(),
            "n.pos.pred" => each(|table| table.predicted_events()),
            _ => each(|table| table.predicted_non_events()),
        };
        Ok(Vector::list(vec![only.into()]).into())
    }
}

fn prediction(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (scores, labels) = (outcomes::column(cx, call, "predictions")?, outcomes::column(cx, call, "labels")?);
    if outcomes::has_fractions(&labels) {
        return Err(Diagnostic::error("bad-outcome", "The outcomes come second, but these look like scores.")
            .at(call.span_of("labels"))
            .help(format!("Write `prediction({}, {})`.", call.code("labels"), call.code("predictions"))));
    }
    if !scores.is_number_like() {
        let help = "Give the probabilities, from `predict(model, newdata, type = \"response\")`.";
        return Err(call.wrong_type("predictions", "scores", &scores.into()).help(help));
    }
    outcomes::require_same_rows(call, ("labels", labels.len()), ("predictions", scores.len()))?;
    let factor = match call.get::<Option<Vector>>(cx, "label.ordering")? {
        Some(levels) => Factor::with_levels(&labels, &levels),
        None if labels.is_factor() && !Factor::of(&labels).ordered => Factor::of(&labels.texts().into()),
        None => Factor::of(&labels),
    };
    let levels = factor.without_unused_levels().levels;
    if levels.len() != 2 {
        let message = format!(
            "This needs two classes, but `{}` has {}: {}.",
            call.code("labels"),
            levels.len(),
            join(levels.strs().map(quote), 4)
        );
        return Err(Diagnostic::error("bad-outcome", message).at(call.span_of("labels")));
    }
    if labels.levels().is_some_and(|own| own.len() == 2 && *own != levels) && !call.has("label.ordering") {
        let [other, event] = [0, 1].map(|level| quote(levels.str(level)));
        let message = format!(
            "ROCR takes the later label in the alphabet, {event}, as the event, but `glm()` takes the second level, {other}."
        );
        cx.advise(
            Diagnostic::note("other-event", message)
                .at(call.span_of("labels"))
                .help(format!("Add `label.ordering = c({event}, {other})`.")),
        );
    }
    let events =
        factor.without_unused_levels().codes.map(|code| if code.is_na() { Logical::Na } else { (code == 2).into() });
    let scored = outcomes::known(cx, &events, &scores.doubles())?;
    Ok(Value::object(Paired { curve: scored.curve(), scored, levels, given: scores }))
}

#[derive(Clone, Copy)]
enum Formula {
    Cutoff,
    AtEach(fn(&Counts) -> f64),
    Overall(fn(&Paired) -> f64),
}

fn mean_loss(paired: &Paired, loss: fn(f64) -> f64) -> f64 {
    let rows = paired.scored.rows();
    rows.clone().map(|(is_event, score)| loss(if is_event { score } else { 1.0 - score })).sum::<f64>()
        / rows.len() as f64
}

const MEASURES: [(&str, (&str, Formula)); 28] = {
    use Formula::{AtEach, Cutoff, Overall};
    [
        ("cutoff", ("Cutoff", Cutoff)),
        ("auc", ("Area under the ROC curve", Overall(|paired| paired.curve.auc()))),
        (
            "rmse",
            ("Root-mean-square error", Overall(|paired| mean_loss(paired, |chance| (1.0 - chance).powi(2)).sqrt())),
        ),
        ("mxe", ("Mean cross-entropy", Overall(|paired| mean_loss(paired, |chance| -chance.ln())))),
        ("acc", ("Accuracy", AtEach(Counts::accuracy))),
        ("err", ("Error Rate", AtEach(Counts::error_rate))),
        ("cost", ("Explicit cost", AtEach(Counts::error_rate))),
        ("tpr", ("True positive rate", AtEach(Counts::sensitivity))),
        ("fpr", ("False positive rate", AtEach(Counts::false_positive_rate))),
        ("tnr", ("True negative rate", AtEach(Counts::specificity))),
        ("fnr", ("False negative rate", AtEach(Counts::false_negative_rate))),
        ("sens", ("Sensitivity", AtEach(Counts::sensitivity))),
        ("spec", ("Specificity", AtEach(Counts::specificity))),
        ("rec", ("Recall", AtEach(Counts::sensitivity))),
        ("prec", ("Precision", AtEach(Counts::precision))),
        ("fall", ("Fallout", AtEach(Counts::false_positive_rate))),
        ("miss", ("Miss", AtEach(Counts::false_negative_rate))),
        ("ppv", ("Positive predictive value", AtEach(Counts::precision))),
        ("npv", ("Negative predictive value", AtEach(Counts::negative_predictive_value))),
        ("pcfall", ("Prediction-conditioned fallout", AtEach(|table| 1.0 - table.precision()))),
        ("pcmiss", ("Prediction-conditioned miss", AtEach(|table| 1.0 - table.negative_predictive_value()))),
        ("rpp", ("Rate of positive predictions", AtEach(|table| table.share(table.predicted_events())))),
        ("rnp", ("Rate of negative predictions", AtEach(|table| table.share(table.predicted_non_events())))),
        ("phi", ("Phi correlation coefficient", AtEach(Counts::correlation))),
        ("mat", ("Matthews correlation coefficient", AtEach(Counts::correlation))),
        ("odds", ("Odds ratio", AtEach(Counts::odds_ratio))),
        ("lift", ("Lift value", AtEach(|table| table.sensitivity() / table.share(table.predicted_events())))),
        ("f", ("Precision-Recall F measure", AtEach(|table| table.f_score(0.5)))),
    ]
};

fn performance(cx: &mut Cx, call: &Call) -> Result<Value> {
    let paired: Rc<Paired> = call.get(cx, "prediction.obj")?;
    let (y, x) = (call.choice(cx, "measure", &MEASURES)?, call.choice(cx, "x.measure", &MEASURES)?);
    let measure = |(name, formula): (&'static str, Formula)| {
        let values = match formula {
            Formula::Cutoff => paired.curve.cutoffs().to_vec(),
            Formula::AtEach(rate) => paired.curve.points().map(|table| rate(&table)).collect(),
            Formula::Overall(summary) => vec![summary(&paired)],
        };
        Measure { name, values, names: None }
    };
    let (x, cutoffs) = match (y.1, x.1) {
        (Formula::Overall(_), Formula::Cutoff) => (None, None),
        (Formula::Overall(_), _) | (_, Formula::Overall(_)) => {
            return Err(call
                .invalid("x.measure", "A single number cannot be set against another measure.")
                .help("Take out `x.measure`."));
        }
        (_, Formula::Cutoff) => (Some(Measure { names: paired.cutoff_names(), ..measure(x) }), None),
        _ => (Some(measure(x)), Some(measure(MEASURES[0].1))),
    };
    Ok(Value::object(Performance { y: measure(y), x, cutoffs }))
}
