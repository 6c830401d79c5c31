//! caret's `train`, for the models that lgr has: fit to each resample, score the rows left out, then fit to all.

pub mod control;
mod learner;
pub mod report;

use std::rc::Rc;

use control::{Control, Resampling, Saving};
use learner::{Learner, Learnt};

use super::preparing::Step;
use crate::builtins::models::{families, fitting, variables};
use crate::builtins::random::{reseed, rng, with_seed};
use crate::eval::prelude::*;
use crate::host::Monitor;
use crate::model::{Family, Fit, NaAction, Rows, Settings};
use crate::syntax::{Argument, Expr, quote};
use crate::value::{Formula, RowNames, concatenate};

pub static BUILTINS: &[Builtin] =
    &[Builtin::new("train(form, data, method, family, trControl = trainControl(), preProcess, metric, na.action, tuneLength, x, y)", train)
        .masked("form", "data")
        .doc("Fit with `method = \"glm\"` or \"lm\", and judge the model by resampling, as caret does. Give a formula and \
     `data`, or predictors `x` and outcomes `y`. A yes-or-no outcome must be a factor. The fit is `$finalModel`.")
        .example("set.seed(1)\ntrain(factor(vs) ~ mpg, data = mtcars, method = \"glm\", trControl = trainControl(\"cv\", number = 4))")];

pub struct Trained {
    call: Expr,
    control: Rc<Control>,
    examples: Examples,
    last: Learnt,
    /// How many rows each resample was fitted to.
    sizes: Vec<usize>,
    /// `pred`, `obs`, perhaps probabilities, and `rowIndex`, for the rows left out of each resample.
    held_out: Vec<(String, Frame)>,
    /// A row for each resample, or one for them all.
    scores: Frame,
}

struct Examples {
    /// A fit of the formula as written, which knows how to make `predictors` of new rows.
    template: Option<Rc<Fit>>,
    predictors: Frame,
    outcomes: Vector,
}

/// The columns of the model matrix, without the intercept.
fn predictors_of(fit: &Fit, rows: &Rows) -> Result<Frame> {
    let (cells, count) = (rows.design.to_matrix(rows.names.texts())?.doubles(), rows.names.len());
    let used = (0..fit.names().len()).filter(|at| fit.layout().term_of(*at).is_some());
    let columns = used.map(|at| (fit.names().str(at), Vector::from(cells[at * count..][..count].to_vec())));
    Ok(Frame { rows: rows.names.clone(), ..Frame::new(columns, Flavor::Base) })
}

impl Examples {
    fn of(cx: &mut Cx, call: &Call) -> Result<Self> {
        let [first, second] =
            [["x", "form"], ["y", "data"]].map(|[own, usual]| if call.has(own) { own } else { usual });
        if call.get::<Value>(cx, first)?.as_frame().is_some() {
            let (predictors, outcomes): (Frame, Vector) =
                (call.get(cx, first)?, super::outcomes::column(cx, call, second)?);
            call.same_length((first, predictors.nrow()), (second, outcomes.len()))?;
            return Ok(Self { template: None, predictors: Frame { flavor: Flavor::Base, ..predictors }, outcomes });
        }
        let formula = variables::formula(cx, call, first)?;
        let na_action = if call.has("na.action") { fitting::na_action(cx, call)? } else { None };
        let mut origin = variables::origin(cx, call, "train", formula)?;
        let outcomes = variables::outcome(cx, &origin)?;
        let is_text = outcomes.as_ref().is_some_and(|outcomes| outcomes.type_of() == Type::Text);
        if let Some(left) = origin.formula.left.clone().filter(|_| is_text) {
            let left = Some(Expr::call("factor", vec![Argument::new(None, left)]));
            origin.formula = Formula { left, ..(*origin.formula).clone() }.into();
        }
        let is_class = is_text || outcomes.is_some_and(|outcomes| outcomes.is_factor());
        let settings = if is_class { Settings::generalised(Family::LOGISTIC) } else { Settings::linear() };
        let fit = fitting::fit(cx, origin, Settings { na_action: na_action.unwrap_or(NaAction::Fail), ..settings });
        let fit = fit.map_err(|error| match error.code {
            "missing-values" => error.help("To leave those rows out, add `na.action = na.omit`."),
            _ => error,
        })?;
        for concern in fit.concerns(cx)?.into_iter().filter(|_| is_class) {
            cx.advise(concern.diagnostic);
        }
        let (predictors, outcomes) = (predictors_of(&fit, &fit.own_rows())?, fit.frame.columns[0].values.clone());
        Ok(Self { predictors, outcomes: outcomes.with_names(None), template: Some(fit.into()) })
    }

    /// Text becomes a factor, and anything but two classes or numbers is refused.
    fn checked(mut self, cx: &mut Cx, call: &Call) -> Result<Self> {
        if self.outcomes.type_of() == Type::Text {
            self.outcomes = Factor::of(&self.outcomes).into();
        }
        let wrong = |message: &str| Diagnostic::error("bad-outcome", message).at(call.span_of("form"));
        match self.outcomes.levels() {
            _ if self.outcomes.data.has_na() => return Err(wrong("Some outcomes are missing.")),
            Some(levels) if levels.len() != 2 => {
                return Err(wrong("`train()` needs an outcome of two classes.")
                    .help("Keep the rows of two, and use `droplevels()`."));
            }
            Some(_) => {}
            None if !self.outcomes.is_numeric() => {
                return Err(wrong("`train()` needs a factor or numbers for the outcome.").help("Use `factor()` on it."));
            }
            None if Factor::of(&self.outcomes).levels.len() == 2 => {
                let message = "The outcome is a number with two values, so `train()` scores it as a measurement.";
                let warning = Diagnostic::warning("bad-outcome", message).at(call.span_of("form"));
                cx.warn(warning.help("For accuracy and classes, make it a factor first."))?;
            }
            None => {}
        }
        Ok(self)
    }
}

fn settings(cx: &mut Cx, call: &Call, has_classes: bool) -> Result<Settings> {
    let other = |method: &str| {
        Diagnostic::error("unsupported", format!("`train()` has no `method = {}`.", quote(method)))
            .at(call.span_of("method"))
            .help("lgr's models are `method = \"glm\"` and `method = \"lm\"`.")
    };
    let settings = match call.get::<Option<String>>(cx, "method")?.as_deref().unwrap_or("rf") {
        "glm" if call.has("family") => Settings::generalised(families::of_argument(cx, call, "family")?),
        "glm" => Settings::generalised(if has_classes { Family::LOGISTIC } else { Family::GAUSSIAN }),
        "lm" if has_classes || call.has("family") => {
            return Err(call.invalid("method", "\"lm\" fits a straight line.").help("Write `method = \"glm\"`."));
        }
        "lm" => Settings::linear(),
        method => return Err(other(method)),
    };
    Ok(Settings { na_action: NaAction::Fail, ..settings })
}

fn train(cx: &mut Cx, call: &Call) -> Result<Value> {
    let examples = Examples::of(cx, call)?.checked(cx, call)?;
    let (control, Examples { predictors, outcomes, .. }): (Rc<Control>, _) = (call.get(cx, "trControl")?, &examples);
    let steps = if call.has("preProcess") { Step::of_argument(cx, call, "preProcess")? } else { Vec::new() };
    let settings = settings(cx, call, outcomes.is_factor())?;
    let learner = Learner { settings, steps, balancing: control.balancing, env: call.env.clone() };
    if control.balancing.is_some() && !outcomes.is_factor() {
        return Err(call.invalid("trControl", "`sampling` needs an outcome of two classes."));
    }
    // The draws are caret's, so that a seed gives the same folds, and the same numbers afterwards.
    let seed = rng(cx).index(i32::MAX as usize) as i32 + 1;
    let resamples = with_seed(cx, seed, |cx| control.draw(cx, call, outcomes))?;
    let seeds = rng(cx).sample(1_000_000.max(resamples.len() + 1), resamples.len() + 1);
    let (mut sizes, mut held_out) = (Vec::new(), Vec::new());
    for (resample, seed) in resamples.iter().zip(&seeds) {
        cx.progress("Resampling", sizes.len() as u64, Some(resamples.len() as u64));
        cx.tick()?;
        reseed(cx, *seed as u32 + 1);
        let (training, test) = resample.split(outcomes.len());
        let learnt =
            cx.quietly(|cx| learner.learn(cx, learner::take(predictors, &training), outcomes.take(&training)))?;
        let means = learnt.means(cx, learner::take(predictors, &test), call.span)?;
        let mut columns = vec![("pred", learnt.outcomes(&means)), ("obs", outcomes.take(&test))];
        columns.extend(learnt.probabilities(&means).into_iter().filter(|_| control.has_probabilities));
        columns.push(("rowIndex", test.into_iter().map(Factor::code).collect()));
        sizes.push(training.len());
        held_out.push((resample.name.clone(), Frame::new(columns, Flavor::Base)));
    }
    reseed(cx, seeds[resamples.len()] as u32 + 1);
    let last = learner.learn(cx, predictors.clone(), outcomes.clone())?;
    let scores = scores(cx, call, &control, &held_out, last.classes.as_ref())?;
    if let Some(metric) = call.get::<Option<String>>(cx, "metric")?
        && scores.ncol() > 0
        && !scores.names.contains(&metric)
    {
        let warning = Diagnostic::warning("bad-argument", format!("The results have no {}.", quote(&metric)));
        let help = "For \"ROC\", add `classProbs = TRUE, summaryFunction = twoClassSummary` to `trainControl()`.";
        cx.warn(warning.at(call.span_of("metric")).help(help))?;
    }
    Ok(Value::object(Trained { call: call.matched("train.formula"), control, examples, last, sizes, held_out, scores }))
}

/// Tables with the same columns, one under the other.
fn stacked<'a>(tables: impl Iterator<Item = &'a Frame> + Clone) -> Result<Frame> {
    let first = tables.clone().next().map(|first| first.names.clone()).unwrap_or_else(|| Texts::of([""; 0]));
    let column = |at: usize| concatenate(&tables.clone().map(|table| table.columns[at].clone()).collect::<Vec<_>>());
    Ok(Frame::new(first.strs().zip((0..first.len()).map(column).collect::<Result<Vec<_>>>()?), Flavor::Base))
}

fn scores(
    cx: &mut Cx,
    call: &Call,
    control: &Control,
    held_out: &[(String, Frame)],
    classes: Option<&Texts>,
) -> Result<Frame> {
    let tables = held_out.iter().map(|(_, table)| table);
    let tables =
        if control.resampling == Resampling::LeaveOneOut { vec![stacked(tables)?] } else { tables.cloned().collect() };
    let mut rows: Vec<Frame> = Vec::new();
    for table in tables {
        let args = [table.into(), classes.cloned().map_or(Value::Null, Value::from), "glm".into()].map(Arg::positional);
        let given = call.apply(cx, &control.summary, &args)?;
        let numbers = given.as_vector().filter(|numbers| numbers.is_numeric());
        let row = numbers.and_then(|numbers| Some((numbers.names()?, numbers.doubles())));
        let row = row.filter(|(names, _)| rows.first().is_none_or(|first| first.names == **names));
        let (names, numbers) =
            row.ok_or_else(|| call.invalid("trControl", "`summaryFunction` must give named numbers."))?;
        rows.push(Frame::new(names.strs().zip(numbers.iter().copied().map(Vector::from)), Flavor::Base));
    }
    stacked(rows.iter())
}

impl Trained {
    /// The one setting that caret would tune, and its value.
    fn tuning(&self, rows: usize) -> (&'static str, Vector) {
        let (name, value) =
            if self.last.fit.is_linear() { ("intercept", true.into()) } else { ("parameter", Vector::from("none")) };
        (name, value.recycled(rows))
    }

    fn predictions(&self) -> Result<Option<Frame>> {
        let is_pooled = self.control.resampling == Resampling::LeaveOneOut;
        if self.held_out.is_empty() || self.control.saving == Saving::None && !is_pooled {
            return Ok(None);
        }
        let all = stacked(self.held_out.iter().map(|(_, table)| table))?;
        let mut columns: Vec<(&str, Vector)> = all.iter().map(|(name, column)| (name, column.clone())).collect();
        columns.insert(if self.control.saving == Saving::Final { 0 } else { columns.len() }, self.tuning(all.nrow()));
        let names = self.held_out.iter().flat_map(|(name, table)| std::iter::repeat_n(name, table.nrow()));
        columns.extend((!is_pooled).then(|| ("Resample", Texts::of(names).into())));
        let rows = if is_pooled { self.examples.predictors.rows.clone() } else { RowNames::Automatic(all.nrow()) };
        Ok(Some(Frame { rows, ..Frame::new(columns, Flavor::Base) }))
    }
}
