//! How `train` resamples, and how it scores each resample.

use crate::builtins::classify::preparing::Balancing;
use crate::builtins::classify::splitting::numbered;
use crate::builtins::models::{named, share};
use crate::builtins::random::rng;
use crate::eval::prelude::*;
use crate::model::classify::Scored;
use crate::numeric::describe::{covariance_about, mean, variance};
use crate::value::Object;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("trainControl(method = \"boot\", number, repeats = 1, p = 0.75, savePredictions = FALSE, classProbs = FALSE, \
         summaryFunction = defaultSummary, sampling, verboseIter = FALSE, allowParallel)", control)
        .doc("How `train()` resamples: \"boot\", \"cv\", \"repeatedcv\", \"LOOCV\", \"LGOCV\" or \"none\". \
         `sampling` can be \"down\" or \"up\".")
        .example("control <- trainControl(method = \"cv\", number = 5)\ncontrol$number"),
    Builtin::new("defaultSummary(data, lev, model)", |cx, call| {
        let data: Frame = call.get(cx, "data")?;
        let [predicted, observed] =
            [data.find("pred")?, data.find("obs")?].map(|at| Arg::positional(data.columns[at].clone()));
        call.builtin(cx, "postResample", &[predicted, observed])
    })
    .doc("What `postResample()` gives for a table's columns `pred` and `obs`.")
    .example("defaultSummary(data.frame(pred = c(1, 2, 4), obs = c(1, 3, 4)))"),
    Builtin::new("twoClassSummary(data, lev, model)", two_classes)
        .doc("The AUC, sensitivity and specificity of a table with `pred`, `obs` and each class's probability. The event is the first class.")
        .example("twoClassSummary(data.frame(obs = factor(c(\"a\", \"b\")), pred = factor(c(\"a\", \"b\")), a = c(0.8, 0.3)))"),
    Builtin::new("postResample(pred, obs)", |cx, call| {
        if call.get::<Vector>(cx, "obs")?.is_numeric() && call.get::<Vector>(cx, "pred")?.is_numeric() {
            return Ok(named(errors(cx, call)?).into());
        }
        let args = [call.required("pred")?, call.required("obs")?].map(|arg| Arg { name: None, ..arg.clone() });
        let result = cx.quietly(|cx| call.builtin(cx, "confusionMatrix", &args))?;
        let overall = result.as_vector().and_then(|result| result.part("overall"));
        Ok(overall.map_or(Value::Null, |overall| overall.take(&[0, 1]).into()))
    })
    .doc("For two factors, the accuracy and Cohen's kappa. For numbers, what `RMSE()`, `R2()` and `MAE()` give.")
    .example("postResample(factor(mtcars$vs), factor(mtcars$am))"),
    Builtin::new("RMSE(pred, obs)", |cx, call| Ok(errors(cx, call)?[0].1.into()))
        .doc("The root of the mean squared difference of predictions from outcomes.")
        .example("RMSE(c(1, 2, 4), c(1, 3, 4))"),
    Builtin::new("R2(pred, obs)", |cx, call| Ok(errors(cx, call)?[1].1.into()))
        .doc("The squared correlation of predictions with outcomes.")
        .example("R2(c(1, 2, 4), c(1, 3, 4))"),
    Builtin::new("MAE(pred, obs)", |cx, call| Ok(errors(cx, call)?[2].1.into()))
        .doc("The mean absolute difference of predictions from outcomes.")
        .example("MAE(c(1, 2, 4), c(1, 3, 4))"),
];

fn errors(cx: &mut Cx, call: &Call) -> Result<[(&'static str, f64); 3]> {
    let (predicted, observed): (Buffer<f64>, Buffer<f64>) = (call.get(cx, "pred")?, call.get(cx, "obs")?);
    call.same_length(("pred", predicted.len()), ("obs", observed.len()))?;
    let average =
        |of: fn(f64) -> f64| mean(&Vec::from_iter(predicted.iter().zip(observed.iter()).map(|(a, b)| of(a - b))));
    let together = covariance_about(&predicted, mean(&predicted), &observed, mean(&observed));
    let explained = together * together / (variance(&predicted) * variance(&observed));
    let explained = if explained.is_nan() { NA_REAL } else { explained };
    Ok([("RMSE", average(|gap| gap * gap).sqrt()), ("Rsquared", explained), ("MAE", average(f64::abs))])
}

fn two_classes(cx: &mut Cx, call: &Call) -> Result<Value> {
    let data: Frame = call.get(cx, "data")?;
    let [predicted, observed] = [data.find("pred")?, data.find("obs")?].map(|at| data.columns[at].clone());
    let levels = observed.levels().filter(|levels| levels.len() == 2);
    let event = levels.ok_or_else(|| call.invalid("data", "`twoClassSummary` needs a factor of two classes."))?.str(0);
    let scores = data.column(event).map(Vector::doubles).ok_or_else(|| {
        Diagnostic::error("bad-argument", "`twoClassSummary` needs the probability of each class.")
            .help("Add `classProbs = TRUE` to `trainControl()`.")
    })?;
    let events = observed.integers();
    let events = events.iter().map(|code| (!code.is_na()).then_some(*code == 1));
    let area = Scored::of_known(events.zip(scores.iter().copied())).auc();
    let args = [predicted, observed].map(Arg::positional);
    let mut rate = |name| cx.quietly(|cx| call.builtin(cx, name, &args)).map(|rate| rate.as_f64().unwrap_or(NA_REAL));
    Ok(named([("ROC", area), ("Sens", rate("sensitivity")?), ("Spec", rate("specificity")?)]).into())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Resampling {
    Bootstrap,
    Folds,
    RepeatedFolds,
    LeaveOneOut,
    Splits,
    None,
}

const METHODS: [(&str, Resampling); 6] = [
    ("boot", Resampling::Bootstrap),
    ("cv", Resampling::Folds),
    ("repeatedcv", Resampling::RepeatedFolds),
    ("LOOCV", Resampling::LeaveOneOut),
    ("LGOCV", Resampling::Splits),
    ("none", Resampling::None),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Saving {
    None,
    All,
    Final,
}

pub struct Control {
    pub resampling: Resampling,
    number: usize,
    repeats: usize,
    share: f64,
    pub saving: Saving,
    pub has_probabilities: bool,
    pub summary: Function,
    pub balancing: Option<Balancing>,
}

fn control(cx: &mut Cx, call: &Call) -> Result<Value> {
    let spelt: Vec<_> = METHODS.into_iter().chain([("CV", Resampling::Folds)]).collect();
    let resampling = call.choice(cx, "method", &spelt)?;
    let has_folds = matches!(resampling, Resampling::Folds | Resampling::RepeatedFolds);
    let number = call.get::<Option<usize>>(cx, "number")?.unwrap_or(if has_folds { 10 } else { 25 });
    let repeats: usize = call.get(cx, "repeats")?;
    if call.has("repeats") && resampling != Resampling::RepeatedFolds {
        let warning = Diagnostic::warning("bad-argument", "`repeats` counts only with `method = \"repeatedcv\"`.");
        cx.warn(warning.at(call.span_of("repeats")))?;
    }
    if number.min(repeats) == 0 || number.saturating_mul(repeats) > 100_000 {
        return Err(call.invalid("number", "There must be from 1 to 100,000 resamples."));
    }
    if call.get(cx, "verboseIter")? {
        return Err(call
            .invalid("verboseIter", "lgr does not list each resample.")
            .help("`$resample` has their results."));
    }
    let savings = [
        ("none", Saving::None),
        ("FALSE", Saving::None),
        ("all", Saving::All),
        ("TRUE", Saving::All),
        ("final", Saving::Final),
    ];
    let balancing = match call.get::<Option<Value>>(cx, "sampling")? {
        Some(_) => Some(call.choice(cx, "sampling", &[("down", Balancing::Down), ("up", Balancing::Up)])?),
        None => None,
    };
    Ok(Value::object(Control {
        resampling,
        number,
        repeats,
        share: share(cx, call, "p")?,
        saving: call.choice(cx, "savePredictions", &savings)?,
        has_probabilities: call.get(cx, "classProbs")?,
        summary: call.get(cx, "summaryFunction")?,
        balancing,
    }))
}

/// A resample's name, and its rows.
pub struct Resample {
    pub name: String,
    pub rows: Rows,
}

pub enum Rows {
    Training(Vec<usize>),
    AllBut(usize),
}

impl Resample {
    /// The rows to fit, and the rows to predict.
    pub fn split(&self, count: usize) -> (Vec<usize>, Vec<usize>) {
        match &self.rows {
            Rows::AllBut(own) => (0..count).partition(|row| row != own),
            Rows::Training(rows) => (rows.clone(), (0..count).filter(|row| rows.binary_search(row).is_err()).collect()),
        }
    }
}

impl Control {
    pub fn draw(&self, cx: &mut Cx, call: &Call, outcomes: &Vector) -> Result<Vec<Resample>> {
        let (count, mut all) = (outcomes.len(), Vec::new());
        room_for::<usize>(count.saturating_mul(self.number * self.repeats))?;
        let mut add = |cx: &mut Cx, function: &str, option: Arg, suffix: &str| -> Result<()> {
            let args = [Arg::positional(outcomes.clone()), Arg::positional(self.number as f64), option];
            let drawn =
                Vector::from_value(&call.builtin(cx, function, &args)?).unwrap_or_else(|| Vector::list(Vec::new()));
            for (name, rows) in drawn.names().into_iter().flat_map(Texts::strs).zip(drawn.elements()) {
                let rows = rows.as_vector().map(|rows| rows.integers().iter().copied().map(Factor::position).collect());
                all.push(Resample { name: format!("{name}{suffix}"), rows: Rows::Training(rows.unwrap_or_default()) });
            }
            Ok(())
        };
        match self.resampling {
            Resampling::Folds => add(cx, "createFolds", Arg::named("returnTrain", true), "")?,
            Resampling::RepeatedFolds => {
                for repeat in numbered(".Rep", self.repeats).strs() {
                    add(cx, "createFolds", Arg::named("returnTrain", true), repeat)?;
                }
            }
            Resampling::Splits => add(cx, "createDataPartition", Arg::named("p", self.share), "")?,
            Resampling::Bootstrap => all.extend(numbered("Resample", self.number).strs().map(|name| {
                let mut rows = rng(cx).sample_with_replacement(count, count);
                rows.sort_unstable();
                Resample { name: name.into(), rows: Rows::Training(rows) }
            })),
            Resampling::LeaveOneOut => {
                all.extend((0..count).map(|row| Resample { name: String::new(), rows: Rows::AllBut(row) }));
            }
            Resampling::None => {}
        }
        Ok(all)
    }

    pub fn title(&self) -> String {
        let Self { number, repeats, share, .. } = self;
        match self.resampling {
            Resampling::Bootstrap => format!("Bootstrapped ({number} reps)"),
            Resampling::Folds => format!("Cross-Validated ({number} fold)"),
            Resampling::RepeatedFolds => format!("Cross-Validated ({number} fold, repeated {repeats} times)"),
            Resampling::LeaveOneOut => "Leave-One-Out Cross-Validation".into(),
            Resampling::Splits => {
                format!("Repeated Train/Test Splits Estimated ({number} reps, {}%)", (share * 1000.0).round() / 10.0)
            }
            Resampling::None => "None".into(),
        }
    }
}

impl Object for Control {
    fn class(&self) -> &'static [&'static str] {
        &["trainControl"]
    }

    fn describe(&self) -> String {
        "the settings for `train()`".into()
    }

    fn field_names(&self) -> Vec<&'static str> {
        vec!["method", "number", "repeats", "p", "classProbs"]
    }

    fn field(&self, name: &str) -> Result<Value> {
        Ok(match name {
            "method" => METHODS.iter().find(|(_, own)| *own == self.resampling).map_or("", |(name, _)| name).into(),
            "number" => (self.number as f64).into(),
            "repeats" => (self.repeats as f64).into(),
            "p" => self.share.into(),
            _ => self.has_probabilities.into(),
        })
    }
}

shared!(Control, "what `trainControl()` gives");
