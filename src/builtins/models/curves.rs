//! Curves that assume no shape: splines for a formula, and local regression.

use std::rc::Rc;

use super::variables;
use crate::eval::prelude::*;
use crate::model::{NaAction, Origin};
use crate::numeric::basis::Splines;
use crate::numeric::describe::quantiles;
use crate::plot::smooth::Interpolated;
use crate::plot::table::{extent, sorted};
use crate::syntax::Expr;
use crate::value::{Mask, Object, RowNames};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("ns(x, df, knots, Boundary.knots)", |cx, call| splines(cx, call, None))
        .doc("In a formula, the columns of a natural cubic spline of `x`: `df` of them, or with these `knots`.")
        .example("glm(vs ~ ns(wt, df = 2), data = mtcars, family = binomial)"),
    Builtin::new("bs(x, df, knots, degree = 3, Boundary.knots)", |cx, call| match call.get(cx, "degree")? {
        degree @ 1..=10 => splines(cx, call, Some(degree)),
        _ => Err(call.invalid("degree", "`degree` must be from 1 to 10.")),
    })
    .doc("As `ns()`, for a B-spline, which need not be straight at its ends.")
    .example("lm(mpg ~ bs(wt, knots = 3, degree = 1), data = mtcars)"),
    Builtin::new("loess(formula, data, subset, span = 0.75, degree = 2)", loess)
        .masked("formula subset", "data")
        .doc("A local regression on one predictor, for `predict()`. `span` is the share of the rows that each part of it looks at.")
        .example("predict(loess(am ~ wt, data = mtcars), data.frame(wt = 2:4))"),
    Builtin::new("predict.loess(object, newdata)", predict)
        .doc("A local regression's curve. It is NA outside the rows that it was fitted to.")
        .example("head(predict(loess(mpg ~ wt, data = mtcars)))"),
];

/// Natural ones where there is no `degree`.
fn splines(cx: &mut Cx, call: &Call, degree: Option<usize>) -> Result<Value> {
    const MOST_KNOTS: usize = 200;
    let x: Buffer<f64> = call.get(cx, "x")?;
    let given = call.get::<Option<Buffer<f64>>>(cx, "Boundary.knots")?;
    let [low, high] = extent(given.as_ref().unwrap_or(&x))
        .filter(|[low, high]| low < high)
        .ok_or_else(|| call.invalid("x", "A spline needs numbers that vary."))?;
    let wanted =
        call.get::<Option<usize>>(cx, "df")?.unwrap_or(0).saturating_sub(degree.unwrap_or(1)).min(MOST_KNOTS + 1);
    let mut inside: Vec<f64> = x.iter().copied().filter(|x| (low..=high).contains(x)).collect();
    let knots = match call.get::<Option<Buffer<f64>>>(cx, "knots")? {
        Some(knots) => sorted(&knots),
        None if inside.is_empty() => Vec::new(),
        None => quantiles(&mut inside, &Vec::from_iter((1..=wanted).map(|at| at as f64 / (wanted + 1) as f64)), 7),
    };
    if knots.len() > MOST_KNOTS || knots.iter().any(|knot| *knot <= low || *knot >= high) {
        let message =
            format!("A spline takes up to {MOST_KNOTS} knots, each between the least and the greatest value.");
        return Err(call
            .invalid(if call.has("knots") { "knots" } else { "df" }, message)
            .help("Ask for fewer, or give `knots`."));
    }
    let splines = degree
        .map_or_else(|| Splines::natural(&knots, [low, high]), |degree| Splines::new(&knots, [low, high], degree));
    let width = splines.width();
    room_for::<f64>(x.len() * width)?;
    let mut cells = vec![NA_REAL; x.len() * width];
    for (row, at) in x.iter().enumerate().filter(|(_, at)| at.is_finite()) {
        cx.tick()?;
        splines.at(*at).into_iter().enumerate().for_each(|(column, value)| cells[column * x.len() + row] = value);
    }
    let columns = Vector::from(cells)
        .with_axes(vec![Axis::new(x.len(), None), Axis::labelled(Vector::range(1, 1, width).texts())]);
    let columns = columns.with_attribute("degree", degree.unwrap_or(3)).with_attribute("knots", knots);
    Ok(columns.with_attribute("Boundary.knots", vec![low, high]).into())
}

struct Loess {
    origin: Origin,
    predictor: Expr,
    points: [Buffer<f64>; 2],
    rows: RowNames,
    curve: Interpolated,
}

impl Object for Loess {
    fn class(&self) -> &'static [&'static str] {
        &["loess"]
    }

    fn describe(&self) -> String {
        "a local regression".into()
    }

    fn field_names(&self) -> Vec<&'static str> {
        vec!["n", "fitted", "residuals", "x", "y"]
    }

    fn field(&self, name: &str) -> Result<Value> {
        let [x, y] = &self.points;
        let values = match name {
            "n" => return Ok(x.len().into()),
            "fitted" => x.map(|x| self.curve.at(x)),
            "residuals" => x.iter().zip(y.iter()).map(|(x, y)| y - self.curve.at(*x)).collect(),
            "x" => x.clone(),
            _ => y.clone(),
        };
        Ok(Vector::from(values).with_names((name != "fitted").then(|| self.rows.texts())).into())
    }
}

shared!(Loess, "what `loess()` gave");

fn loess(cx: &mut Cx, call: &Call) -> Result<Value> {
    let formula = variables::formula(cx, call, "formula")?;
    let origin = variables::origin(cx, call, "loess", formula)?;
    let (terms, mut frame) = variables::model_frame(cx, &origin)?;
    frame.complete(NaAction::Omit, 1)?;
    let is_numbers =
        |column: &crate::model::Column| column.values.is_number_like() && column.values.len() == frame.nrow();
    let ([y, x], true) = (&frame.columns[..], terms.has_response && frame.columns.iter().all(is_numbers)) else {
        return Err(call.invalid("formula", "lgr's `loess()` takes numbers against one numeric predictor: `y ~ x`."));
    };
    let (points, span, degree): (_, f64, usize) =
        ([x.values.doubles(), y.values.doubles()], call.get(cx, "span")?, call.get(cx, "degree")?);
    let curve = Interpolated::of(&points[0], &points[1], span, degree.min(2)).ok_or_else(|| {
        call.invalid("span", "Too few different values fall within this span.").help("Make `span` larger.")
    })?;
    Ok(Value::object(Loess { origin, predictor: x.variable.expr.clone(), points, rows: frame.rows, curve }))
}

fn predict(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit: Rc<Loess> = call.get(cx, "object")?;
    let Some(given) = call.get::<Option<Value>>(cx, "newdata")? else { return fit.field("fitted") };
    let (x, names) = match given.as_frame() {
        Some(frame) => {
            fit.predictor
                .variables()
                .iter()
                .take(1)
                .try_for_each(|(name, _)| frame.find(name).map(drop))
                .at(call.span_of("newdata"))?;
            let scope = fit.origin.formula.env.masked(Mask::whole(frame.clone(), call.span_of("newdata")));
            (cx.eval(&fit.predictor, &scope)?, Some(frame.rows.texts()))
        }
        None => (given, None),
    };
    let x = Buffer::<f64>::from_value(&x).ok_or_else(|| call.wrong_type("newdata", "numbers", &x))?;
    Ok(Vector::from(x.map(|x| fit.curve.at(x))).with_names(names.filter(|names| names.len() == x.len())).into())
}
