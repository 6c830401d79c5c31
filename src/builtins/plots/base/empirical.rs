//! The empirical distribution of a sample, and two samples' quantiles against each other.

use super::additions::add;
use super::pen::Pen;
use super::scatter::points;
use super::series::Series;
use super::sketch::Sketch;
use crate::builtins::models::show;
use crate::builtins::plots::options::Options;
use crate::diagnostic::escape_controls;
use crate::eval::prelude::*;
use crate::format::format_number;
use crate::numeric::describe::sorted_quantile;
use crate::plot::Geom;
use crate::plot::table::sorted;
use crate::value::Native;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("ecdf(x)", ecdf)
        .doc("A function that gives the share of `x` at or below any number.")
        .example("ecdf(mtcars$wt)(3)"),
    Builtin::new("print.ecdf(x)", |cx, call| {
        let (sample, code) = sample(cx, call)?;
        let options = cx.options.with_digits(cx.options.digits.saturating_sub(2).max(1));
        let mut steps: Vec<String> =
            sample.chunk_by(|a, b| a == b).map(|same| format!("{:>6}", format_number(same[0], options))).collect();
        let count = steps.len();
        if count > 5 {
            steps.splice(3..count - 2, [" ...".into()]);
        }
        show(
            cx,
            call,
            &format!("Empirical CDF \nCall: {}\n x[1:{count}] = {}\n", escape_controls(&code), steps.join(", ")),
        )
    })
    .invisible()
    .doc("Print the first and last steps of an empirical distribution.")
    .example("ecdf(mtcars$wt)"),
    Builtin::new("plot.ecdf(x, ..., add = FALSE, main, col)", draw)
        .invisible()
        .doc("Draw an empirical distribution as steps. `add = TRUE` puts it over the last plot.")
        .example("plot(ecdf(mtcars$wt))"),
    Builtin::new("qqplot(x, y, ..., main, col, pch)", |cx, call| {
        let mut options = Options::of(cx, call);
        let [mut x, mut y] = [Series::of(&mut options, "x")?, Series::of(&mut options, "y")?];
        let samples = [sorted(&x.finite(options.cx)?), sorted(&y.finite(options.cx)?)];
        let count = samples[0].len().min(samples[1].len());
        let shares = || (0..count).map(|at| at as f64 / (count - 1).max(1) as f64);
        [x.values, y.values] = samples.map(|sample| shares().map(|share| sorted_quantile(&sample, share)).collect());
        points(&mut options, &x, &y)?.draw(options)?;
        Ok(Vector::record([("x", x.values.into()), ("y", y.values.into())]).into())
    })
    .invisible()
    .doc("The quantiles of one sample against those of another.")
    .example("qqplot(mtcars$mpg[mtcars$am == 0], mtcars$mpg[mtcars$am == 1])"),
];

fn ecdf(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut sample: Vec<f64> = call.get::<Buffer<f64>>(cx, "x")?.iter().copied().filter(|x| !x.is_nan()).collect();
    if sample.is_empty() {
        return Err(call.invalid("x", "`ecdf()` needs at least one number."));
    }
    sample.sort_unstable_by(f64::total_cmp);
    let (sample, code) = (Buffer::from(sample), format!("ecdf({})", call.code("x")));
    let source = Vector::from(sample.clone()).with_class(&["ecdf", "stepfun", "function"]);
    let body = move |arguments: &[Value]| {
        let places = arguments.first().and_then(Buffer::<f64>::from_value);
        let places =
            places.ok_or_else(|| Diagnostic::error("wrong-type", "An empirical distribution takes numbers."))?;
        let share = |at: f64| sample.partition_point(|x| *x <= at) as f64 / sample.len() as f64;
        Ok(places.map(|at| if at.is_nan() { at } else { share(at) }).into())
    };
    Ok(Native { name: code, body: Box::new(body), source: Some(source) }.into())
}

/// In order, with the code that made it.
fn sample(cx: &mut Cx, call: &Call) -> Result<(Buffer<f64>, String)> {
    match call.get(cx, "x")? {
        Value::Function(Function::Native(ref native)) if let Some(source) = &native.source => {
            Ok((source.doubles(), native.name.clone()))
        }
        other => Err(call.wrong_type("x", "what `ecdf()` gave", &other)),
    }
}

fn draw(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (sample, code) = sample(cx, call)?;
    let mut options = Options::of(cx, call);
    options.arg("x");
    let shares = (0..=sample.len()).map(|below| below as f64 / sample.len() as f64).collect::<Vector>();
    let places = sample.iter().take(1).chain(sample.iter()).copied().collect::<Vector>();
    let layers = vec![Pen::of(&mut options)?.at(Geom::Step(crate::plot::Step::Late), places, shares)];
    if options.need("add")? {
        return add(options, layers);
    }
    Sketch::new(&mut options, layers, ["x", "Fn(x)"]).titled(code).draw(options)
}
