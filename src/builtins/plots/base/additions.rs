//! Points, lines, shapes and text that go over the last plot.

use super::page;
use super::pen::{Pen, Trace};
use super::series::{Series, same_length, x_and_y};
use crate::builtins::plots::options::Options;
use crate::builtins::plots::words::Words;
use crate::eval::prelude::*;
use crate::model::Fit;
use crate::plot::{Aes, Arrow, Colour, Geom, Layer};

macro_rules! over {
    ($code:literal) => {
        concat!("plot(mpg ~ wt, data = mtcars)\n", $code)
    };
}

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("points(x, y, type, ..., data, col, pch, cex, bg)", |cx, call| trace(cx, call, Trace::Points))
        .quoting("col pch cex")
        .invisible()
        .doc("Add points to the last plot.")
        .example(over!("points(3, 25, pch = 19, col = \"red\")")),
    Builtin::new("lines(x, y, type, ..., data, col, lty, lwd)", |cx, call| trace(cx, call, Trace::Line))
        .generic()
        .invisible()
        .doc("Add a line to the last plot, through the points in the order given.")
        .example(over!("lines(lowess(mtcars$wt, mtcars$mpg), col = \"blue\")")),
    Builtin::new("abline(a, b, h, v, reg, coef, ..., col, lty, lwd)", abline)
        .invisible()
        .doc("Add straight lines: level at `h`, upright at `v`, with intercept `a` and slope `b`, or from a model with one predictor.")
        .example(over!("abline(lm(mpg ~ wt, data = mtcars))\nabline(h = 20, lty = 2)")),
    Builtin::new("text(x, y, labels, adj, pos, offset, ..., data, col, cex, font, srt)", text)
        .quoting("labels")
        .invisible()
        .doc("Add text to the last plot. `pos` from 1 to 4 puts it below, left of, above or right of its point.")
        .example(over!("text(4.5, 30, \"Heavy\")")),
    Builtin::new("segments(x0, y0, x1, y1, ..., col, lty, lwd)", |cx, call| segments(Options::of(cx, call), None))
        .invisible()
        .doc("Add straight lines between pairs of points.")
        .example(over!("segments(2, 15, 5, 30)")),
    Builtin::new("arrows(x0, y0, x1, y1, length = 0.25, angle = 30, code = 2, ..., col, lty, lwd)", |cx, call| {
        let mut options = Options::of(cx, call);
        let ends = options.need::<usize>("code").map(|code| [code & 1 > 0, code & 2 > 0])?;
        let arrow = Arrow { ends, angle: options.need("angle")?, length: 72.0 * options.need::<f64>("length")? };
        segments(options, Some(arrow))
    })
    .invisible()
    .doc("Add arrows. With `code = 3` and `angle = 90` they are error bars.")
    .example(over!("arrows(4, 25, 4, 30, length = 0.05, angle = 90, code = 3)")),
    Builtin::new("rect(xleft, ybottom, xright, ytop, ..., col, border)", |cx, call| {
        let mut options = Options::of(cx, call);
        let layer = Pen::of_areas(&mut options, vec![Colour::NONE])?.layer(Geom::Rect);
        let layer = with_places(
            layer,
            &mut options,
            [("xleft", Aes::Xmin), ("ybottom", Aes::Ymin), ("xright", Aes::Xmax), ("ytop", Aes::Ymax)],
        )?;
        add(options, vec![layer])
    })
    .invisible()
    .doc("Add rectangles.")
    .example(over!("rect(2, 15, 3, 20, col = \"wheat\")")),
    Builtin::new("polygon(x, y, ..., col, border)", |cx, call| {
        let mut options = Options::of(cx, call);
        let [x, y] = x_and_y(&mut options)?;
        same_length(&x, &y)?;
        let layer = Pen::of_areas(&mut options, vec![Colour::NONE])?.nth(0).at(Geom::Polygon, x.places()?, y.places()?);
        add(options, vec![layer])
    })
    .invisible()
    .doc("Add a shape with these corners, such as a confidence band.")
    .example(over!("polygon(c(2, 3, 4), c(15, 30, 15), col = rgb(0, 0, 1, 0.2), border = NA)")),
    Builtin::new("rug(x, ticksize, side = 1, ..., col)", |cx, call| {
        let mut options = Options::of(cx, call);
        let side = options.count("side", 4)?.unwrap_or(1);
        let layer = Pen::of(&mut options)?.layer(Geom::Rug([1, 2, 3, 4].map(|own| own == side)));
        let layer = layer.map([Aes::Y, Aes::X][side % 2], Series::of(&mut options, "x")?.places()?);
        options.skip(&["ticksize"]);
        add(options, vec![layer])
    })
    .invisible()
    .doc("Add a tick for each value along a side: 1 is the bottom, 2 the left, 3 the top and 4 the right.")
    .example(over!("rug(mtcars$wt)")),
];

pub fn add(options: Options, layers: Vec<Layer>) -> Result<Value> {
    let call = options.call;
    page::extend(options.finish()?, call, layers)?;
    Ok(Value::Null)
}

fn trace(cx: &mut Cx, call: &Call, usual: Trace) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let [x, y] = x_and_y(&mut options)?;
    same_length(&x, &y)?;
    let layers = Pen::of(&mut options)?.trace(Trace::of(&mut options, usual)?, &x.places()?, &y.places()?);
    add(options, layers)
}

fn with_places<const N: usize>(
    layer: Layer,
    options: &mut Options,
    parameters: [(&'static str, Aes); N],
) -> Result<Layer> {
    parameters.into_iter().try_fold(layer, |layer, (name, aes)| {
        match options.has(name) || !matches!(aes, Aes::Xend | Aes::Yend) {
            true => Ok(layer.map(aes, Series::of(options, name)?.places()?)),
            false => Ok(layer),
        }
    })
}

fn segments(mut options: Options, arrow: Option<Arrow>) -> Result<Value> {
    let layer = Pen::of(&mut options)?.layer(Geom::Segment { arrow });
    let layer =
        with_places(layer, &mut options, [("x0", Aes::X), ("y0", Aes::Y), ("x1", Aes::Xend), ("y1", Aes::Yend)])?;
    add(options, vec![layer])
}

/// The intercept and slope that a model, or its coefficients, stand for.
fn line_of(options: &mut Options, name: &'static str) -> Result<Option<[f64; 2]>> {
    let Some(given) = options.get::<Value>(name)? else { return Ok(None) };
    let (fit, span) = (given.downcast::<Fit>(), options.span_of(name));
    let mut numbers = fit.as_ref().map_or_else(
        || options.need::<Buffer<f64>>(name).map(|numbers| numbers.to_vec()),
        |fit| Ok(fit.coefficients()),
    )?;
    if let Some(fit) = fit {
        numbers.splice(0..0, (!fit.terms().has_intercept).then_some(0.0));
        numbers.resize(numbers.len().max(2), 0.0);
        if fit.family().is_binomial() {
            let warning = Diagnostic::warning(
                "curve-as-line",
                "This draws the model's log-odds as a straight line, not its curve of probabilities.",
            );
            options.cx.advise(
                warning.at(span).help(format!("For the curve, use `plot_model({})`.", options.call.code(name))),
            );
        }
    }
    match numbers[..] {
        [intercept] => Ok(Some([intercept, options.need("b")?])),
        [intercept, slope] => Ok(Some([intercept, slope])),
        [intercept, slope, ..] => {
            let message = format!("A line uses only the first two of these {} coefficients.", numbers.len());
            options.cx.warn(
                Diagnostic::warning("curve-as-line", message)
                    .at(span)
                    .help("Work out the line that you mean, and give it as `a` and `b`."),
            )?;
            Ok(Some([intercept, slope]))
        }
        [] => Ok(None),
    }
}

fn abline(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let (pen, name) = (Pen::of(&mut options)?, options.spelling(&["a", "reg", "coef"]));
    let line = line_of(&mut options, name)?;
    let mut layers =
        Vec::from_iter(line.map(|[a, b]| pen.layer(Geom::Abline).map(Aes::Intercept, a).map(Aes::Slope, b)));
    for (name, geom, aes) in [("h", Geom::Hline, Aes::Yintercept), ("v", Geom::Vline, Aes::Xintercept)] {
        if options.get::<Value>(name)?.is_some() {
            layers.push(pen.layer(geom).map(aes, Series::of(&mut options, name)?.places()?));
        }
    }
    add(options, layers)
}

fn text(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let [x, y] = x_and_y(&mut options)?;
    // `text(x, labels)`
    let (x, y, labels) = match options.get::<Words>(options.spelling(&["labels", "label"]))? {
        None if y.values.type_of() == Type::Text => {
            (Series::new("", Vector::range(1, 1, x.values.len())), x, y.values.texts())
        }
        None => (x.clone(), y, Vector::range(1, 1, x.values.len()).texts()),
        Some(Words(labels)) => (x, y, labels),
    };
    let anchor =
        options.get::<Buffer<f64>>("adj")?.map_or([0.5; 2], |adj| [0, 1].map(|at| adj.get(at).copied().unwrap_or(0.5)));
    let mut layer = Pen::of(&mut options)?.text(x.places()?, y.places()?, labels.clone(), anchor);
    if let Some(sides) = options.get::<Buffer<f64>>("pos")? {
        let gap = 1.4 * options.or("offset", 0.5)?;
        let (rows, mut anchors) = (layer.rows(), [Vec::new(), Vec::new()]);
        for (side, label) in sides.iter().cycle().zip(labels.strs().cycle()).take(rows) {
            // The gap is a share of the text's own size.
            let across = gap / label.chars().count().max(1) as f64;
            let anchor =
                [[0.5, 1.0 + gap], [1.0 + across, 0.5], [0.5, -gap], [-across, 0.5]][(*side as usize).clamp(1, 4) - 1];
            anchors.iter_mut().zip(anchor).for_each(|(all, own)| all.push(own));
        }
        let [across, up] = anchors;
        layer = layer.set_each(Aes::Hjust, across).set_each(Aes::Vjust, up);
    }
    for (name, aes) in [("font", Aes::Fontface), ("srt", Aes::Angle)] {
        layer = layer.set_each(aes, options.styles(name, aes)?.unwrap_or_default());
    }
    add(options, vec![layer])
}
