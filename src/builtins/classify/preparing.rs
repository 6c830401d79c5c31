//! Getting a table ready for training, as caret spells it.

use std::rc::Rc;

use crate::builtins::models::{named, show, variables};
use crate::builtins::random::rng;
use crate::diagnostic::did_you_mean;
use crate::eval::prelude::*;
use crate::numeric::describe::{mean, median, variance};
use crate::value::{KeyOrder, Keys, Object, RowNames};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("preProcess(x, method = c(\"center\", \"scale\"))", |cx, call| {
        let steps = Step::of_argument(cx, call, "method")?;
        Ok(Value::object(Preparation::learn(&table(cx, call, "x")?, steps)))
    })
    .doc("Learn from a table how to \"center\", \"scale\", \"range\" or \"medianImpute\" its numbers. `predict()` does it to any rows.")
    .example("predict(preProcess(mtcars[1:20, 1:3]), mtcars[21:23, 1:3])"),
    Builtin::new("predict.preProcess(object, newdata)", |cx, call| {
        let preparation: Rc<Preparation> = call.get(cx, "object")?;
        preparation.apply(table(cx, call, "newdata")?).map(Value::from).at(call.span_of("newdata"))
    })
    .doc("Change the numbers of a table as `preProcess()` learnt to.")
    .example("head(predict(preProcess(iris, \"range\"), iris))"),
    Builtin::new("print.preProcess(x)", |cx, call| {
        let text = call.get::<Rc<Preparation>>(cx, "x")?.printout();
        show(cx, call, &text)
    })
    .invisible()
    .doc("Print the steps that `preProcess()` learnt.")
    .example("preProcess(iris)"),
    Builtin::new("downSample(x, y, yname = \"Class\")", |cx, call| rebalance(cx, call, Balancing::Down))
        .doc("As many random rows of each class as the rarest has, with the class `y` as the last column.")
        .example("set.seed(1)\ntable(downSample(mtcars[1:3], factor(mtcars$am))$Class)"),
    Builtin::new("upSample(x, y, yname = \"Class\")", |cx, call| rebalance(cx, call, Balancing::Up))
        .doc("All rows, and random repeats until each class has as many as the commonest.")
        .example("set.seed(1)\ntable(upSample(mtcars[1:3], factor(mtcars$am))$Class)"),
    Builtin::new("nearZeroVar(x, freqCut = 95/5, uniqueCut = 10, saveMetrics = FALSE, names = FALSE)", near_constants)
        .doc("The columns that have few distinct values, one of which is far commoner than the next.")
        .example("nearZeroVar(mtcars, saveMetrics = TRUE)"),
];

fn table(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Frame> {
    variables::table(cx, call, parameter)?.ok_or_else(|| call.missing(parameter))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Centre,
    Scale,
    Range,
    Impute,
}

impl Step {
    const ALL: [(&str, Self); 4] =
        [("center", Self::Centre), ("scale", Self::Scale), ("range", Self::Range), ("medianImpute", Self::Impute)];

    pub fn of_argument(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Vec<Self>> {
        let known = |word: &str| {
            Self::ALL.iter().find(|(name, _)| *name == word).map(|(_, step)| *step).ok_or_else(|| {
                let choices = || "The steps are \"center\", \"scale\", \"range\" and \"medianImpute\".".into();
                call.invalid(parameter, format!("lgr has no step {}.", crate::syntax::quote(word)))
                    .help(did_you_mean(word, Self::ALL.map(|(name, _)| name)).unwrap_or_else(choices))
            })
        };
        let steps = call.get::<Texts>(cx, parameter)?.strs().map(known).collect::<Result<Vec<_>>>()?;
        if steps.contains(&Self::Range) && steps.iter().any(|step| matches!(step, Self::Centre | Self::Scale)) {
            return Err(call.invalid(parameter, "\"range\" would undo \"center\" and \"scale\".").help("Choose one."));
        }
        Ok(steps)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Centre => "centered",
            Self::Scale => "scaled",
            Self::Range => "re-scaling to [0, 1]",
            Self::Impute => "median imputation",
        }
    }
}

/// What is done to one column: fill its gaps, take away `shift`, and divide by `unit`.
struct Change {
    column: String,
    filling: f64,
    shift: f64,
    unit: f64,
}

pub struct Preparation {
    pub steps: Vec<Step>,
    changes: Vec<Change>,
    complete_rows: usize,
    columns: usize,
}

impl Preparation {
    pub fn learn(table: &Frame, steps: Vec<Step>) -> Self {
        let has = |step| steps.contains(&step);
        let change = |(name, column): (&str, &Vector)| {
            let mut known: Vec<f64> = column.doubles().iter().copied().filter(|x| !x.is_nan()).collect();
            let (shift, unit) = if has(Step::Range) {
                let least = known.iter().copied().fold(f64::INFINITY, f64::min);
                (least, known.iter().copied().fold(least, f64::max) - least)
            } else {
                let unit = if has(Step::Scale) { variance(&known).sqrt() } else { 1.0 };
                (if has(Step::Centre) { mean(&known) } else { 0.0 }, unit)
            };
            let filling = if has(Step::Impute) && !known.is_empty() { median(&mut known) } else { NA_REAL };
            Change { column: name.into(), filling, shift, unit: if unit > 0.0 { unit } else { 1.0 } }
        };
        let changes = table.iter().filter(|(_, column)| column.is_numeric()).map(change).collect();
        let is_complete =
            |row: &usize| table.columns.iter().all(|column| !column.is_flat() || !column.data.is_na(*row));
        Self { changes, complete_rows: (0..table.nrow()).filter(is_complete).count(), columns: table.ncol(), steps }
    }

    pub fn apply(&self, mut table: Frame) -> Result<Frame> {
        for Change { column: name, filling, shift, unit } in &self.changes {
            let at = table.find(name)?;
            let column = &mut table.columns[at];
            if !column.is_number_like() {
                let message = format!("`{name}` held numbers, but here it is {}.", column.describe());
                return Err(Diagnostic::error("wrong-type", message));
            }
            let numbers = column.doubles();
            let changed = numbers.iter().map(|x| (if x.is_nan() { filling } else { x } - shift) / unit);
            *column = changed.collect::<Vector>().with_shape_of(column);
        }
        Ok(table)
    }

    /// "centered (8)"
    pub fn counted(&self, step: Step) -> String {
        format!("{} ({})", step.title(), self.changes.len())
    }

    fn printout(&self) -> String {
        let mut lines: Vec<String> = self.steps.iter().map(|step| self.counted(*step)).collect();
        lines.push(format!("ignored ({})", self.columns - self.changes.len()));
        lines.sort();
        let (rows, columns) = (self.complete_rows, self.columns);
        format!(
            "Created from {rows} samples and {columns} variables\n\nPre-processing:\n  - {}\n\n",
            lines.join("\n  - ")
        )
    }
}

impl Object for Preparation {
    fn class(&self) -> &'static [&'static str] {
        &["preProcess"]
    }

    fn describe(&self) -> String {
        "what `preProcess()` learnt".into()
    }

    fn field_names(&self) -> Vec<&'static str> {
        vec!["mean", "std"]
    }

    fn field(&self, name: &str) -> Result<Value> {
        let step = if name == "mean" { Step::Centre } else { Step::Scale };
        let entries = self.changes.iter().map(|to| (&to.column, if step == Step::Centre { to.shift } else { to.unit }));
        Ok(if self.steps.contains(&step) { named(entries).into() } else { Value::Null })
    }
}

shared!(Preparation, "what `preProcess()` gave");

#[derive(Clone, Copy, PartialEq)]
pub enum Balancing {
    Down,
    Up,
}

impl Balancing {
    /// Rows that hold as many of each class, class by class.
    pub fn rows(self, cx: &mut Cx, classes: &Vector) -> Result<Vec<usize>> {
        let groups = Keys::of(classes, KeyOrder::Sorted(crate::value::Collation::Dictionary)).groups();
        let groups: Vec<&[usize]> = groups.iter().filter(|group| !classes.data.is_na(group[0])).collect();
        let sizes = groups.iter().map(|group| group.len());
        let size = if self == Self::Down { sizes.min() } else { sizes.max() }.unwrap_or(0);
        room_for::<usize>(size.saturating_mul(groups.len()))?;
        let mut rows = Vec::new();
        for group in groups {
            let picks = match self {
                Self::Down => rng(cx).sample(group.len(), size),
                Self::Up => {
                    rows.extend(group);
                    rng(cx).sample_with_replacement(group.len(), size - group.len())
                }
            };
            rows.extend(picks.into_iter().map(|pick| group[pick]));
        }
        Ok(rows)
    }
}

fn rebalance(cx: &mut Cx, call: &Call, balancing: Balancing) -> Result<Value> {
    let (mut table, classes): (_, Vector) = (table(cx, call, "x")?, call.get(cx, "y")?);
    if !classes.is_factor() {
        let help = format!("Write `factor({})`.", call.code("y"));
        return Err(call.wrong_type("y", "a factor", &classes.into()).help(help));
    }
    call.same_length(("x", table.nrow()), ("y", classes.len()))?;
    let rows = balancing.rows(cx, &classes)?;
    table.names.push(&call.get::<String>(cx, "yname")?);
    table.columns.push(classes);
    Ok(Frame::new(table.names.strs().zip(table.take_columns(&rows)), Flavor::Base).into())
}

fn near_constants(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table = table(cx, call, "x")?;
    let (most_ratio, least_percent): (f64, f64) = (call.get(cx, "freqCut")?, call.get(cx, "uniqueCut")?);
    let measure = |column: &Vector| {
        let mut counts = Factor::of(&column.without_levels()).counts();
        counts.sort_unstable_by(|a, b| b.cmp(a));
        let ratio = if let [first, second, ..] = counts[..] { first as f64 / second as f64 } else { 0.0 };
        let (percent, is_constant) = (100.0 * counts.len() as f64 / table.nrow() as f64, counts.len() < 2);
        (ratio, percent, is_constant, is_constant || ratio > most_ratio && percent <= least_percent)
    };
    let (ratios, percents, constant, near): (Vec<f64>, Vec<f64>, Vec<bool>, Vec<bool>) =
        table.columns.iter().map(measure).collect();
    let found: Vec<usize> = (0..near.len()).filter(|at| near[*at]).collect();
    if call.get(cx, "saveMetrics")? {
        let flags = |flags: Vec<bool>| flags.into_iter().map(Logical::from).collect::<Vector>();
        let columns = [ratios.into(), percents.into(), flags(constant), flags(near)];
        let measures =
            Frame::new(["freqRatio", "percentUnique", "zeroVar", "nzv"].into_iter().zip(columns), Flavor::Base);
        return Ok(Frame { rows: RowNames::Labels(table.names), ..measures }.into());
    }
    Ok(match call.get(cx, "names")? {
        true => table.names.take(&found).into(),
        false => found.into_iter().map(Factor::code).collect::<Vector>().into(),
    })
}
