//! ROC curves as pROC and ROCR draw them.

use crate::builtins::plots::base::additions::add;
use crate::builtins::plots::base::pen::{Pen, Trace};
use crate::builtins::plots::base::sketch::Sketch;
use crate::builtins::plots::options::Options;
use crate::eval::prelude::*;
use crate::model::classify::{Counts, Performance, Roc};
use crate::model::wording::plain;
use crate::plot::palette::{Palette, spaced};
use crate::plot::theme::Element as Setting;
use crate::plot::{Aes, Colour, Dash, Geom, Layer};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("plot.roc(x, predictor, ..., data, add, col, lty, lwd, main, print.auc = FALSE, print.thres, legacy.axes = FALSE)", plot_roc)
        .invisible()
        .doc("Draw an ROC curve. `print.auc` writes its area, `print.thres = \"best\"` marks a threshold, `legacy.axes = TRUE` labels x as \
             1 - specificity, and `add = TRUE` puts it over the last one.")
        .example("plot(roc(glm(am ~ wt, data = mtcars, family = binomial)), print.auc = TRUE)"),
    Builtin::new("lines.roc(x, ..., col, lty, lwd)", |cx, call| {
        let mut options = Options::of(cx, call);
        let roc = curve(&mut options)?;
        let layers = line(&mut options, &roc)?;
        add(options, layers)
    })
    .invisible()
    .doc("Add an ROC curve to the last plot.")
    .example("plot(roc(mtcars$am, mtcars$wt))\nlines(roc(mtcars$am, mtcars$hp), col = \"red\")"),
    Builtin::new("plot.performance(x, ..., add, col, lty, lwd, main, colorize = FALSE, print.cutoffs.at, text.adj)", plot_performance)
        .invisible()
        .doc("Draw one of ROCR's measures against another. `colorize = TRUE` shows the cutoff as a colour, and `print.cutoffs.at` marks some.")
        .example("plot(performance(prediction(-mtcars$wt, mtcars$am), \"tpr\", \"fpr\"), colorize = TRUE)"),
];

/// The curve that was given, or the one of the outcomes and scores that were.
fn curve(options: &mut Options) -> Result<std::rc::Rc<Roc>> {
    let mut given: Value = options.need("x")?;
    if !given.inherits("roc") {
        let own = ["x", "predictor", "data", "percent", "direction", "levels", "ci", "quiet"]
            .into_iter()
            .filter_map(|name| Some((name, options.arg(name)?)));
        let args: Vec<Arg> =
            own.map(|(name, arg)| if name == "x" { arg.promise.clone().into() } else { arg.clone() }).collect();
        given = options.call.builtin(options.cx, "roc", &args)?;
    }
    given.downcast().ok_or_else(|| options.wrong_type("x", "an ROC curve", &given))
}

fn rates(roc: &Roc, tables: impl Iterator<Item = Counts> + Clone) -> [Vector; 2] {
    [Counts::specificity, Counts::sensitivity].map(|rate| tables.clone().map(|table| roc.unit * rate(&table)).collect())
}

fn line(options: &mut Options, roc: &Roc) -> Result<Vec<Layer>> {
    let ([x, y], mut pen) = (rates(roc, roc.tables()), Pen::of(options)?);
    pen.widths = options.styles("lwd", Aes::Linewidth)?.unwrap_or(vec![2.0]);
    Ok(pen.trace(Trace::of(options, Trace::Line)?, &x, &y))
}

/// The thresholds that `print.thres` asks for, with their tables.
fn marked(options: &mut Options, roc: &Roc) -> Result<Vec<(f64, Counts)>> {
    let Some(wanted) = options.get::<Vector>("print.thres")? else { return Ok(Vec::new()) };
    if wanted.is_numeric() {
        return Ok(wanted
            .doubles()
            .iter()
            .map(|threshold| (*threshold, roc.curve.counts(roc.curve.point_at(roc.oriented(*threshold)))))
            .collect());
    }
    let is_wanted = if wanted.type_of() == Type::Text {
        options.choice("print.thres", &[("best", true), ("no", false)])?
    } else {
        options.get("print.thres")?
    };
    let youden = |table: &Counts| table.sensitivity() + table.specificity();
    let best = roc.tables().map(|table| youden(&table)).fold(0.0, f64::max);
    Ok(roc
        .thresholds()
        .into_iter()
        .zip(roc.tables())
        .filter(|(_, table)| is_wanted == Some(true) && youden(table) >= best - 1e-12)
        .take(10)
        .collect())
}

fn plot_roc(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let roc = curve(&mut options)?;
    let (unit, pen, mut layers) = (roc.unit, Pen::plain(&mut options), Vec::new());
    let rate = |rate: f64| if unit > 1.0 { format!("{rate:.1}%") } else { format!("{rate:.3}") };
    if options.or("auc.polygon", false)? {
        let fill = options.style("auc.polygon.col", Aes::Fill)?.unwrap_or(Colour::grey(86).code());
        let [x, y] = rates(&roc, roc.tables()).map(|rates| [&rates.doubles()[..], &[0.0]].concat());
        layers.push(pen.clone().coloured(Colour::NONE).at(Geom::Polygon, x, y).set(Aes::Fill, fill));
    }
    if options.or("identity", true)? && !options.or("add", false)? {
        layers.push(
            pen.clone().coloured(Colour::grey(66)).layer(Geom::Abline).map(Aes::Intercept, unit).map(Aes::Slope, -1.0),
        );
    }
    layers.extend(line(&mut options, &roc)?);
    for (threshold, table) in marked(&mut options, &roc)? {
        let [x, y] = [table.specificity(), table.sensitivity()].map(|share| share * unit);
        layers.push(pen.at(Geom::Point, x, y).set(Aes::Shape, 19.0));
        layers.push(pen.text(x, y, Texts::of([format!("{threshold:.3} ({}, {})", rate(x), rate(y))]), [-0.05, 1.4]));
    }
    let place = [options.or("print.auc.x", unit / 2.0)?, options.or("print.auc.y", unit / 2.0)?];
    let colour =
        options.style(options.spelling(&["col", "print.auc.col"]), Aes::Colour)?.map_or(Colour::BLACK, Colour::of_code);
    if options.need("print.auc")? {
        let interval = Some(roc.has_interval).filter(|has| *has).map(|_| roc.interval(0.95).doubles());
        let interval = interval.map(|ends| format!(" ({}–{})", rate(ends[0]), rate(ends[2]))).unwrap_or_default();
        let words = format!("AUC: {}{interval}", rate(roc.curve.auc() * unit));
        layers.push(pen.coloured(colour).text(place[0], place[1], Texts::of([words]), [-0.05, 1.3]));
    }
    options.skip(&[
        "print.auc.cex",
        "print.thres.cex",
        "print.thres.col",
        "print.auc.col",
        "max.auc.polygon",
        "grid.col",
        "identity.col",
        "identity.lty",
    ]);

    let (is_legacy, percent) = (options.need::<bool>("legacy.axes")?, if unit > 1.0 { " (%)" } else { "" });
    let titles = [
        format!("{}Specificity{percent}", if is_legacy { format!("{unit} - ") } else { String::new() }),
        format!("Sensitivity{percent}"),
    ];
    let mut sketch =
        Sketch::new(&mut options, layers, [&titles[0], &titles[1]]).limited(0, [unit, 0.0]).limited(1, [0.0, unit]);
    if is_legacy {
        let ticks: Vec<f64> = (0..=5).map(|fifth| f64::from(fifth) * unit / 5.0).collect();
        sketch = sketch.named(
            Aes::X,
            ticks.iter().rev().copied().collect(),
            Texts::of(crate::plot::breaks::written(&ticks)),
        );
    }
    if options.get::<Buffer<Logical>>("grid")?.is_some_and(|wanted| wanted.contains(&Logical::True)) {
        sketch.plot.theme.set(
            "panel.grid.major",
            Setting { colour: Some(Colour::grey(80)), dash: Some(Dash::DOTTED), ..Setting::default() },
        );
    }
    sketch.plot.coordinates.ratio = Some(1.0);
    sketch.draw(options).map(|_| Value::Object(roc))
}

fn plot_performance(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let given: Value = options.need("x")?;
    let performance =
        given.downcast::<Performance>().ok_or_else(|| options.wrong_type("x", "what `performance()` gives", &given))?;
    let (Some(x), y) = (&performance.x, &performance.y) else {
        return Err(options
            .invalid("x", "This measure is a single number, so there is no curve to draw.")
            .help("For the ROC curve, use `performance(pred, \"tpr\", \"fpr\")`."));
    };
    let [across, up] = [x, y].map(|measure| {
        measure.values.iter().map(|value| if value.is_finite() { *value } else { NA_REAL }).collect::<Vector>()
    });
    let (mut pen, cutoffs) = (Pen::of(&mut options)?, &performance.cutoffs.as_ref().unwrap_or(x).values);
    let is_coloured = options.need::<bool>("colorize")? && !options.or("add", false)?;
    pen.widths = options.styles("lwd", Aes::Linewidth)?.unwrap_or(vec![if is_coloured { 2.0 } else { 1.0 }]);
    let mut layers = pen.trace(Trace::of(&mut options, Trace::Line)?, &across, &up);
    if is_coloured {
        let highest = crate::plot::table::extent(cutoffs).map_or(1.0, |[_, high]| high);
        let colours: Vector = cutoffs.iter().map(|cutoff| cutoff.min(highest)).collect();
        layers = layers
            .into_iter()
            .map(|layer| layer.set_each(Aes::Colour, Vec::new()).map_titled(Aes::Colour, colours.clone(), "Cutoff"))
            .collect();
    }
    let anchor = options.pair("text.adj")?.unwrap_or([-0.3, 1.5]);
    let mut pen = Pen::plain(&mut options);
    pen.sizes = vec![options.positive("text.cex")?.unwrap_or(0.9)];
    for cutoff in options.get::<Buffer<f64>>("print.cutoffs.at")?.iter().flat_map(|cutoffs| cutoffs.iter().take(1000)) {
        let at = cutoffs.partition_point(|known| known >= cutoff).saturating_sub(1);
        let [x, y] = [&across, &up].map(|values| values.take_unnamed(&[at]));
        layers.extend([pen.at(Geom::Point, x.clone(), y.clone()), pen.text(x, y, Texts::of([plain(*cutoff)]), anchor)]);
    }
    options.skip(&["colorize.palette"]);
    let mut sketch = Sketch::new(&mut options, layers, [x.name, y.name]);
    sketch.plot.scale_mut(Aes::Colour).palette =
        Some(Palette::gradient(spaced(0.7, 0.0, 15).map(|hue| Colour::hsv(hue, 1.0, 0.9)).collect()));
    sketch.plot.theme.set("legend.background", Setting::blank());
    sketch.draw(options)
}
