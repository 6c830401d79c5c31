//! Histograms, densities, quantile plots, and the numbers behind them.

use super::additions::add;
use super::pen::{Pen, Trace};
use super::scatter::points;
use super::series::{Series, same_length, x_and_y};
use super::sketch::Sketch;
use crate::builtins::plots::options::Options;
use crate::eval::prelude::*;
use crate::numeric::dist::{Distribution, Normal, Tail};
use crate::plot::distribution::{self, check_bin_count, plotting_positions, quantile};
use crate::plot::table::{extent, sorted};
use crate::plot::{Aes, Colour, Geom, Stat, breaks, palette, smooth};
use crate::syntax::Expr;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("hist(x, breaks, freq, probability, right = TRUE, ..., col, border, main, xlab, xlim, ylim, labels, plot = TRUE, add)", hist)
        .own_visibility()
        .doc("A histogram. `breaks` is about how many bins, or their edges; `freq = FALSE` shows densities. It gives the edges and the counts.")
        .example("hist(mtcars$mpg, breaks = 10, col = \"wheat\")"),
    Builtin::new("plot.histogram(x, freq, ...)", |cx, call| {
        let mut options = Options::of(cx, call);
        let histogram = options.need("x")?;
        draw_histogram(options, &histogram)
    })
    .invisible()
    .doc("Draw what `hist()` gave.")
    .example("plot(hist(mtcars$mpg, plot = FALSE))"),
    Builtin::new("density(x, bw = \"nrd0\", adjust = 1, n = 512, from, to, cut = 3, na.rm = FALSE)", density)
        .doc("A smooth estimate of a distribution, for `plot()` or `lines()`. A larger `adjust` is smoother.")
        .example("plot(density(mtcars$mpg))"),
    Builtin::new("plot.density(x, ...)", plot_density)
        .invisible()
        .doc("Draw a density.")
        .example("plot(density(mtcars$mpg), main = \"Economy\")"),
    Builtin::new("print.density(x)", print_density)
        .invisible()
        .doc("Print a summary of a density.")
        .example("density(mtcars$mpg)"),
    Builtin::new("qqnorm(y, ..., main, col, pch, plot.it = TRUE)", qqnorm)
        .invisible()
        .doc("Sorted values against normal quantiles. They lie near a line if the values are normal.")
        .example("qqnorm(mtcars$mpg)\nqqline(mtcars$mpg)"),
    Builtin::new("qqline(y, ..., col, lty, lwd)", |cx, call| {
        let mut options = Options::of(cx, call);
        let [intercept, slope] = Stat::quartile_line(&sorted(&options.need::<Buffer<f64>>("y")?));
        let layer = Pen::of(&mut options)?.layer(Geom::Abline).map(Aes::Intercept, intercept).map(Aes::Slope, slope);
        add(options, vec![layer])
    })
    .invisible()
    .doc("Add the line through the quartiles to a normal quantile plot.")
    .example("qqnorm(mtcars$mpg)\nqqline(mtcars$mpg)"),
    Builtin::new("ppoints(n)", |cx, call| {
        let given: Buffer<f64> = call.get(cx, "n")?;
        let count = given.only().map_or(given.len(), |count| count as usize);
        room_for::<f64>(count).map(|()| plotting_positions(count).collect::<Vector>().into())
    })
    .doc("The probabilities at which a quantile plot puts `n` sorted values.")
    .example("ppoints(5)"),
    Builtin::new("lowess(x, y, f = 2 / 3, iter = 3)", |cx, call| {
        let mut options = Options::of(cx, call);
        let [x, y] = x_and_y(&mut options)?;
        same_length(&x, &y)?;
        let (span, rounds) = (options.positive("f")?.unwrap_or(0.5), options.need::<usize>("iter")?.min(100));
        let (x, y) = smooth::lowess(&x.places()?.doubles(), &y.places()?.doubles(), span, rounds);
        Ok(Vector::record([("x", x.into()), ("y", y.into())]).into())
    })
    .doc("A smooth curve through points, for `lines()`. `f` is the share of the points that each part of it looks at.")
    .example("lowess(mtcars$wt, mtcars$mpg)$y[1:3]"),
    Builtin::new("pretty(x, n = 5)", |cx, call| {
        let mut options = Options::of(cx, call);
        let (range, count) = (extent(&options.need::<Buffer<f64>>("x")?), options.count("n", 100_000)?.unwrap_or(5));
        Ok(range
            .map(|range| breaks::pretty(range, count, if range[0] == range[1] { 0 } else { count / 3 }))
            .unwrap_or_default()
            .into())
    })
    .doc("About `n + 1` round numbers that cover the range of `x`.")
    .example("pretty(c(0, 97))"),
];

fn edges(options: &mut Options, values: &[f64]) -> Result<Vec<f64>> {
    let name = options.spelling(&["breaks", "nclass"]);
    let [low, high] = extent(values).unwrap_or([0.0, 1.0]);
    let count =
        match options.get::<Vector>(name)? {
            None => None,
            Some(rule) if rule.type_of() == Type::Text => {
                type Width = fn(&[f64]) -> f64;
                let (by_deviation, by_quartiles): (Width, Width) = (
                    |values| 3.5 * distribution::mean_and_deviation(values).1,
                    |values| 2.0 * (quantile(values, 0.75) - quantile(values, 0.25)),
                );
                let rules = [
                    ("Sturges", None),
                    ("sturges", None),
                    ("Scott", Some(by_deviation)),
                    ("scott", Some(by_deviation)),
                    ("FD", Some(by_quartiles)),
                    ("fd", Some(by_quartiles)),
                ];
                let width = options
                    .choice(name, &rules)?
                    .flatten()
                    .map(|width| width(&sorted(values)) / (values.len() as f64).cbrt());
                width.map(|width| if width > 0.0 { ((high - low) / width).ceil() } else { 1.0 })
            }
            Some(count) if count.len() == 1 => options.positive(name)?,
            Some(edges) => {
                let (edges, slack) = (sorted(&edges.doubles()), 1e-7 * (high - low));
                return match edges[..] {
                    [first, .., last] if first <= low + slack && last >= high - slack => Ok(edges),
                    _ => Err(options
                        .invalid(name, format!("The breaks must cover the data, which run from {low} to {high}."))),
                };
            }
        };
    Ok(distribution::round_edges(values, count.map(check_bin_count).transpose().at(options.span_of(name))?))
}

fn hist(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let given = Series::of(&mut options, "x")?;
    let values = given.finite(options.cx)?;
    let edges = edges(&mut options, &values)?;
    let counts = distribution::bin_counts(&values, None, &edges, !options.need::<bool>("right")?);
    let widths: Vec<f64> = edges.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let is_even =
        extent(&widths).is_some_and(|[least, most]| most - least < 1e-7 * (edges[edges.len() - 1] - edges[0]));
    let histogram = Vector::record([
        ("breaks", edges.clone().into()),
        ("counts", counts.iter().map(|count| *count as i32).collect::<Vector>().into()),
        (
            "density",
            counts
                .iter()
                .zip(&widths)
                .map(|(count, width)| count / (values.len() as f64 * width))
                .collect::<Vector>()
                .into(),
        ),
        ("mids", edges.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0).collect::<Vector>().into()),
        ("xname", given.name.into()),
        ("equidist", is_even.into()),
    ])
    .with_class(&["histogram"]);
    let is_drawn: bool = options.need("plot")?;
    if is_drawn {
        options.arg("include.lowest");
        draw_histogram(options, &histogram)?;
    }
    cx.visible = !is_drawn;
    Ok(histogram.into())
}

fn numbers(list: &Vector, name: &str) -> Vector {
    list.field(name).as_ref().and_then(Buffer::<f64>::from_value).map_or_else(|| Vec::<f64>::new().into(), Vector::from)
}

fn draw_histogram(mut options: Options, histogram: &Vector) -> Result<Value> {
    let is_even = histogram.field("equidist").as_ref().and_then(bool::from_value).unwrap_or(true);
    let wants_density = options.get::<bool>("probability")?;
    let is_counted = options.or("freq", wants_density.map_or(is_even, |wanted| !wanted))?;
    let (edges, heights) =
        (numbers(histogram, "breaks").doubles(), numbers(histogram, if is_counted { "counts" } else { "density" }));
    let edge = |side: usize| edges.windows(2).map(|pair| pair[side]).collect::<Vector>();
    let bars = Pen::of_areas(&mut options, vec![Colour::rgb(0xD3_D3D3)])?.layer(Geom::Rect);
    let mut layers =
        vec![bars.map(Aes::Xmin, edge(0)).map(Aes::Xmax, edge(1)).map(Aes::Ymin, 0.0).map(Aes::Ymax, heights.clone())];
    if options.or("labels", false)? {
        let labels = Vector::from(heights.doubles().map(|height| (height * 1000.0).round() / 1000.0)).texts();
        layers.push(Pen::plain(&mut options).text(numbers(histogram, "mids"), heights, labels, [0.5, -0.4]));
    }
    let name = histogram.field("xname").as_ref().and_then(String::from_value).unwrap_or_default();
    let sketch = Sketch::new(&mut options, layers, [&name, if is_counted { "Frequency" } else { "Density" }]);
    let mut sketch = sketch.titled(format!("Histogram of {name}")).for_bars(Aes::Y);
    sketch.plot.theme.set("axis.line.x", Default::default());
    sketch.draw(options)
}

fn density(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let given: Buffer<f64> = options.need("x")?;
    if !options.need::<bool>("na.rm")? && given.iter().any(|value| value.is_nan()) {
        return Err(options
            .invalid("x", format!("`{}` has missing values.", call.code("x")))
            .help("To leave them out, add `na.rm = TRUE`."));
    }
    let values: Vec<f64> = given.iter().copied().filter(|value| value.is_finite()).collect();
    let [low, high] = extent(&values)
        .filter(|_| values.len() > 1)
        .ok_or_else(|| options.invalid("x", "A density needs at least two values."))?;
    let bandwidth = match options.need::<Value>("bw")?.as_str() {
        Some(_) => options
            .choice("bw", &[("nrd0", 1.0), ("nrd", 1.06 / 0.9)])?
            .map(|times| times * distribution::bandwidth(&values)),
        None => options.positive("bw")?,
    };
    let bandwidth = bandwidth.unwrap_or(1.0) * options.positive("adjust")?.unwrap_or(1.0);
    let (tail, count) =
        (bandwidth * options.finite("cut")?.unwrap_or(3.0), options.count("n", 1_000_000)?.unwrap_or(512));
    let range = [options.finite("from")?.unwrap_or(low - tail), options.finite("to")?.unwrap_or(high + tail)];
    let fields = [
        ("x", palette::spaced(range[0], range[1], count).collect::<Vector>().into()),
        ("y", distribution::density(&values, None, bandwidth, range, count).into()),
        ("bw", bandwidth.into()),
        ("n", values.len().into()),
        ("call", Value::Language(call.matched("density.default"))),
        ("data.name", call.code("x").into()),
    ];
    Ok(Vector::record(fields).with_class(&["density"]).into())
}

/// A density's call, its number of values and its bandwidth, as text.
fn described(density: &Vector) -> [String; 3] {
    let code = density.field("call").as_ref().map(Value::to_expr).as_ref().map(Expr::to_string).unwrap_or_default();
    let number = |name, digits| {
        numbers(density, name)
            .doubles()
            .first()
            .map(|number| crate::numeric::decimal::shortest(*number, digits))
            .unwrap_or_default()
    };
    [code, numbers(density, "n").integers().first().map(i32::to_string).unwrap_or_default(), number("bw", 4)]
}

fn plot_density(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let density: Vector = options.need("x")?;
    let ([code, count, bandwidth], trace) = (described(&density), Trace::of(&mut options, Trace::Line)?);
    let mut layers =
        vec![Pen::plain(&mut options).coloured(Colour::grey(75)).layer(Geom::Hline).map(Aes::Yintercept, 0.0)];
    layers.extend(Pen::of(&mut options)?.trace(trace, &numbers(&density, "x"), &numbers(&density, "y")));
    let sketch = Sketch::new(&mut options, layers, [&format!("N = {count}   Bandwidth = {bandwidth}"), "Density"]);
    sketch.titled(code.replace("density.default", "density")).draw(options)
}

fn print_density(cx: &mut Cx, call: &Call) -> Result<Value> {
    let density: Vector = call.get(cx, "x")?;
    let ([code, count, bandwidth], name) =
        (described(&density), density.field("data.name").as_ref().and_then(String::from_value).unwrap_or_default());
    cx.write(&format!("\nCall:\n\t{code}\n\nData: {name} ({count} obs.);\tBandwidth 'bw' = {bandwidth}\n\n"))?;
    let curve = Frame::new(["x", "y"].map(|name| (name, numbers(&density, name))), Flavor::Base);
    let summary = call.builtin(cx, "summary", &[Arg::positional(curve)])?;
    cx.print(&summary, call.span).map(|()| density.into())
}

/// The quantile of each value's rank. `share` turns a plotting position into a probability.
pub fn normal_scores(values: &[f64], share: impl Fn(f64) -> f64) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).filter(|row| !values[*row].is_nan()).collect();
    order.sort_by(|a, b| values[*a].total_cmp(&values[*b]));
    let mut scores = vec![NA_REAL; values.len()];
    order
        .iter()
        .zip(plotting_positions(order.len()))
        .for_each(|(row, position)| scores[*row] = Normal::STANDARD.quantile(share(position), Tail::Lower));
    scores
}

fn qqnorm(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let y = Series::new("Sample Quantiles", options.need::<Buffer<f64>>("y")?);
    let x = Series::new("Theoretical Quantiles", normal_scores(&y.values.doubles(), |position| position));
    if options.need("plot.it")? {
        points(&mut options, &x, &y)?.titled("Normal Q-Q Plot").draw(options)?;
    }
    Ok(Vector::record([("x", x.values.into()), ("y", y.values.into())]).into())
}
