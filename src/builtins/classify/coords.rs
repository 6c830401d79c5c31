//! Points on an ROC curve.

use std::rc::Rc;

use crate::diagnostic::{did_you_mean, list_some};
use crate::eval::prelude::*;
use crate::model::classify::{Counts, Roc};
use crate::model::matrix;
use crate::value::RowNames;

pub static BUILTINS: &[Builtin] =
    &[Builtin::new("coords(roc, x = \"all\", input = \"threshold\", ret = c(\"threshold\", \"specificity\", \"sensitivity\"), best.method = \"youden\", transpose = FALSE)", coords)
        .doc("Points on an ROC curve: \"all\", the \"best\", the \"local maximas\", or those where `input` has the values `x`. `ret` \
     names the measures, such as \"accuracy\", \"ppv\" or \"all\".")
        .example("coords(roc(glm(am ~ wt, data = mtcars, family = binomial)), \"best\")")];

/// A point may lie between two thresholds, so its counts need not be whole.
#[derive(Clone, Copy)]
struct Point {
    threshold: f64,
    specificity: f64,
    sensitivity: f64,
    controls: f64,
    cases: f64,
}

impl Point {
    #[inline]
    fn of(threshold: f64, table: Counts) -> Self {
        Self {
            threshold,
            specificity: table.specificity(),
            sensitivity: table.sensitivity(),
            controls: table.non_events() as f64,
            cases: table.events() as f64,
        }
    }

    fn tn(&self) -> f64 {
        self.specificity * self.controls
    }

    fn tp(&self) -> f64 {
        self.sensitivity * self.cases
    }

    fn accuracy(&self) -> f64 {
        (self.tn() + self.tp()) / (self.controls + self.cases)
    }

    fn ppv(&self) -> f64 {
        self.tp() / (self.tp() + self.controls - self.tn())
    }

    fn npv(&self) -> f64 {
        self.tn() / (self.tn() + self.cases - self.tp())
    }

    fn youden(&self) -> f64 {
        self.sensitivity + self.specificity
    }

    fn distance(&self) -> f64 {
        (1.0 - self.sensitivity).powi(2) + (1.0 - self.specificity).powi(2)
    }
}

type Measure = (&'static str, fn(&Point) -> f64);

const MEASURES: [Measure; 26] = [
    ("threshold", |point| point.threshold),
    ("specificity", |point| point.specificity),
    ("sensitivity", |point| point.sensitivity),
    ("accuracy", Point::accuracy),
    ("tn", Point::tn),
    ("tp", Point::tp),
    ("fn", |point| point.cases - point.tp()),
    ("fp", |point| point.controls - point.tn()),
    ("npv", Point::npv),
    ("ppv", Point::ppv),
    ("fdr", |point| 1.0 - point.ppv()),
    ("fpr", |point| 1.0 - point.specificity),
    ("tpr", |point| point.sensitivity),
    ("tnr", |point| point.specificity),
    ("fnr", |point| 1.0 - point.sensitivity),
    ("1-specificity", |point| 1.0 - point.specificity),
    ("1-sensitivity", |point| 1.0 - point.sensitivity),
    ("1-accuracy", |point| 1.0 - point.accuracy()),
    ("1-npv", |point| 1.0 - point.npv()),
    ("1-ppv", |point| 1.0 - point.ppv()),
    ("precision", Point::ppv),
    ("recall", |point| point.sensitivity),
    ("lr_pos", |point| point.sensitivity / (1.0 - point.specificity)),
    ("lr_neg", |point| (1.0 - point.sensitivity) / point.specificity),
    ("youden", Point::youden),
    ("closest.topleft", Point::distance),
];

/// The measures that stay as they are under `percent = TRUE`.
const NOT_RATES: [&str; 7] = ["threshold", "tn", "tp", "fn", "fp", "lr_pos", "lr_neg"];

fn measures(cx: &mut Cx, call: &Call) -> Result<Vec<Measure>> {
    let wanted: Texts = call.get(cx, "ret")?;
    if wanted.contains("all") {
        return Ok(MEASURES.into());
    }
    let find = |word: &str| {
        let exact = MEASURES.iter().find(|(name, _)| *name == word);
        exact
            .or_else(|| MEASURES.iter().find(|(name, _)| !word.is_empty() && name.starts_with(word)))
            .copied()
            .ok_or_else(|| {
                let names = MEASURES.map(|(name, _)| name);
                let help =
                    did_you_mean(word, names).unwrap_or_else(|| format!("The measures are {}.", list_some(names, 26)));
                call.invalid("ret", format!("There is no measure named `{word}`.")).help(help)
            })
    };
    wanted.strs().map(find).collect()
}

/// The point with that value of a rate that rises along `points`, and the best value of the other rate.
fn at_rate(points: &[Point], rate: fn(&Point) -> f64, value: f64) -> Point {
    let at = points.partition_point(|point| rate(point) < value).min(points.len() - 1);
    let (before, after) = (points[at.saturating_sub(1)], points[at]);
    if rate(&after) == value {
        return after;
    }
    let share = (value - rate(&before)) / (rate(&after) - rate(&before));
    let between = |part: fn(&Point) -> f64| part(&before) + share * (part(&after) - part(&before));
    Point {
        threshold: NA_REAL,
        specificity: between(|point| point.specificity),
        sensitivity: between(|point| point.sensitivity),
        ..after
    }
}

fn points(cx: &mut Cx, call: &Call, roc: &Roc) -> Result<Vec<Point>> {
    #[derive(Clone, Copy)]
    enum Choice {
        All,
        Best,
        Corners,
    }
    let all = || roc.tables().enumerate().map(|(place, table)| Point::of(roc.threshold(place), table));
    if let Some(values) = Buffer::<f64>::from_value(&call.get(cx, "x")?) {
        let inputs = [("threshold", None), ("specificity", Some(false)), ("sensitivity", Some(true))];
        let Some(is_sensitivity) = call.choice(cx, "input", &inputs)? else {
            return Ok(values
                .iter()
                .map(|value| Point::of(*value, roc.curve.counts(roc.curve.point_at(roc.oriented(*value)))))
                .collect());
        };
        let mut points: Vec<Point> = all().collect();
        if is_sensitivity {
            points.reverse();
        }
        let rate = MEASURES[1 + usize::from(is_sensitivity)].1;
        let point = |value: &f64| {
            crate::builtins::models::check_share(call, "x", value / roc.unit)
                .map(|()| at_rate(&points, rate, value / roc.unit))
        };
        return values.iter().map(point).collect();
    }
    Ok(
        match call.choice(
            cx,
            "x",
            &[("all", Choice::All), ("best", Choice::Best), ("local maximas", Choice::Corners)],
        )? {
            Choice::All => all().collect(),
            Choice::Best => {
                let is_youden = call.choice(cx, "best.method", &[("youden", true), ("closest.topleft", false)])?;
                let merit = |table: Counts| {
                    let point = Point::of(0.0, table);
                    if is_youden { point.youden() } else { -point.distance() }
                };
                let (mut most, mut best) = (f64::NEG_INFINITY, Vec::new());
                for (place, table) in roc.tables().enumerate() {
                    let own = merit(table);
                    if own > most {
                        most = own;
                        best.clear();
                    }
                    if own == most {
                        best.push((place, table));
                    }
                }
                best.into_iter().map(|(place, table)| Point::of(roc.threshold(place), table)).collect()
            }
            Choice::Corners => {
                let points: Vec<Point> = all().collect();
                let is_corner = |at: &usize| {
                    let own = points[*at];
                    (*at == 0 || points[at - 1].specificity < own.specificity)
                        && points.get(at + 1).is_none_or(|next| next.sensitivity < own.sensitivity)
                };
                (0..points.len()).filter(is_corner).map(|at| points[at]).collect()
            }
        },
    )
}

fn coords(cx: &mut Cx, call: &Call) -> Result<Value> {
    let roc: Rc<Roc> = call.get(cx, "roc")?;
    let (measures, points) = (measures(cx, call)?, points(cx, call, &roc)?);
    let value = |(name, measure): &Measure, point: &Point| {
        measure(point) * if NOT_RATES.contains(name) { 1.0 } else { roc.unit }
    };
    if call.get(cx, "transpose")? {
        let cells: Vec<f64> =
            points.iter().flat_map(|point| measures.iter().map(|measure| value(measure, point))).collect();
        let names = Texts::of(measures.iter().map(|(name, _)| name));
        return Ok(match points.len() {
            1 => Vector::from(cells).with_names(names),
            count => matrix(cells, names, Vector::range(1, 1, count).texts()),
        }
        .into());
    }
    let columns =
        measures.iter().map(|measure| (measure.0, points.iter().map(|point| value(measure, point)).collect()));
    let mut table = Frame::new(columns, Flavor::Base);
    // pROC labels a single row this way whenever it works out a further measure.
    if points.len() == 1 && measures.iter().any(|(name, _)| MEASURES[..3].iter().all(|(basic, _)| basic != name)) {
        table.rows = RowNames::Labels(Texts::of(["threshold"]));
    }
    Ok(table.into())
}
