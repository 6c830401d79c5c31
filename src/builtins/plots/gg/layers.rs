//! The `geom_` and `stat_` functions. One body serves them all: each signature's defaults name its geom, statistic and position.

use super::mapping::{self, Mapping};
use super::{Ggplot, Options, positions, statistics};
use crate::builtins::plots::options::cosmetic_note;
use crate::builtins::plots::words::Words;
use crate::builtins::tidy::across::function_of;
use crate::eval::prelude::*;
use crate::plot::{Aes, Arrow, Colour, Geom, Layer, Stat, Step};
use crate::value::Mask;

macro_rules! layer {
    ($name:literal, $geom:literal, $stat:literal, $position:literal $(, $own:literal)?) => {
        Builtin::new(
            concat!(
                $name, "(mapping, data, stat = \"", $stat, "\", position = \"", $position, "\", ..., ", $($own, ", ",)?
                "geom = \"", $geom, "\", na.rm = FALSE, show.legend = NA, inherit.aes = TRUE)"
            ),
            layer,
        )
    };
    ($name:literal, $geom:literal $(; $own:literal)?) => {
        layer!($name, $geom, "identity", "identity" $(, $own)?)
    };
}

macro_rules! cars {
    ($mapping:literal, $layer:literal) => {
        concat!("ggplot(mtcars, aes(", $mapping, ")) + ", $layer)
    };
}

pub static BUILTINS: &[Builtin] = &[
    layer!("geom_point", "point"; "color, size, shape, alpha")
        .doc("A point for each row. Like every layer, it takes `color`, `fill`, `size`, `alpha` and the like as fixed styles, and may have its own `aes()` and `data`.")
        .example(cars!("wt, am", "geom_point(color = \"steelblue\", size = 2)")),
    layer!("geom_jitter", "point", "identity", "jitter", "width, height, color, size, shape, alpha")
        .doc("Points that are moved a little at random, by up to `width` and `height`, so that they do not hide one another.")
        .example(cars!("wt, am", "geom_jitter(width = 0, height = 0.05)")),
    layer!("geom_count", "point", "sum", "identity")
        .doc("Points whose size shows how many rows lie there.")
        .example(cars!("cyl, am", "geom_count()")),
    layer!("geom_line", "line"; "color, linetype, linewidth")
        .doc("A line through each group's points, in the order of x.")
        .example(cars!("wt, mpg", "geom_line()")),
    layer!("geom_path", "path")
        .doc("A line through the points in the order of the rows.")
        .example(cars!("wt, mpg", "geom_path()")),
    layer!("geom_step", "step"; "direction")
        .doc("A line in steps. `direction` is \"hv\", \"vh\" or \"mid\".")
        .example(cars!("wt, mpg", "geom_step()")),
    layer!(
        "geom_smooth",
        "smooth",
        "smooth",
        "identity",
        "method, formula, se = TRUE, method.args, level = 0.95, span = 0.75, n = 80, fullrange = FALSE"
    )
    .also(&["stat_smooth"])
    .doc("A fitted curve with its confidence band. `method` is \"lm\", \"glm\", \"loess\" or \"gam\", and `formula` is in terms of `y` and `x`. \
             A logistic curve needs `y` as 0 and 1, and `method.args = list(family = binomial)`.")
    .example(cars!("wt, am", "geom_point() + geom_smooth(method = \"glm\", method.args = list(family = binomial))")),
    layer!("geom_function", "path", "function", "identity", "fun, args, n = 101, xlim")
        .also(&["stat_function"])
        .doc("The curve of a function, over the range of x. `args` is a list of its other arguments.")
        .example("ggplot() + geom_function(fun = plogis) + xlim(-6, 6)"),
    layer!("geom_ribbon", "ribbon")
        .doc("A band from `ymin` to `ymax`.")
        .example(cars!("wt, ymin = mpg - 2, ymax = mpg + 2", "geom_ribbon(alpha = 0.3)")),
    layer!("geom_area", "area", "identity", "stack")
        .doc("The area between a line and 0.")
        .example(cars!("wt, mpg", "geom_area(position = \"identity\")")),
    layer!("geom_polygon", "polygon")
        .doc("A filled shape through the points in the order of the rows.")
        .example(cars!("wt, mpg", "geom_polygon()")),
    layer!("geom_bar", "bar", "count", "stack", "width, fill, color")
        .also(&["stat_count"])
        .doc("Bars that count the rows at each x. With `fill` mapped, `position = \"fill\"` shows shares and \"dodge\" puts the groups side by side.")
        .example(cars!("factor(cyl), fill = factor(am)", "geom_bar(position = \"fill\")")),
    layer!("geom_col", "bar", "identity", "stack", "width, fill, color")
        .doc("Bars whose heights are `y`.")
        .example("ggplot(count(mtcars, cyl), aes(cyl, n)) + geom_col()"),
    layer!("geom_histogram", "bar", "bin", "stack", "binwidth, bins, boundary, center, breaks, closed, fill, color")
        .also(&["stat_bin"])
        .doc("Bars that count the rows in bins of x: 30 of them, unless `bins`, `binwidth` or `breaks` is given.")
        .example(cars!("mpg", "geom_histogram(binwidth = 5, color = \"white\")")),
    layer!("geom_freqpoly", "line", "bin", "identity", "binwidth, bins")
        .doc("A histogram's counts as a line.")
        .example(cars!("mpg", "geom_freqpoly(bins = 8)")),
    layer!("geom_density", "density", "density", "identity", "bw, adjust = 1, trim = FALSE, fill, alpha")
        .also(&["stat_density"])
        .doc("A smooth estimate of the distribution of x. A larger `adjust` is smoother.")
        .example(cars!("mpg, fill = factor(am)", "geom_density(alpha = 0.5)")),
    layer!(
        "geom_boxplot",
        "boxplot",
        "boxplot",
        "dodge2",
        "width, coef = 1.5, outliers, outlier.color, outlier.shape, outlier.size, outlier.alpha"
    )
    .also(&["stat_boxplot"])
    .doc("A box for each group: the quartiles, whiskers to the last values within 1.5 times the box's length, and points beyond.")
    .example(cars!("factor(am), mpg", "geom_boxplot()")),
    layer!("geom_violin", "violin", "ydensity", "dodge", "bw, adjust = 1, trim = TRUE, scale")
        .doc("Each group's density, mirrored.")
        .example(cars!("factor(am), mpg", "geom_violin()")),
    layer!("geom_mosaic", "rect", "mosaic", "identity", "offset = 0.01")
        .doc("Tiles whose areas show the counts of two or more categorical variables, named by `x = product(...)` and `fill`.")
        .example("ggplot(Donner) + geom_mosaic(aes(x = product(sex), fill = factor(survived)))"),
    layer!("geom_tile", "tile"; "width, height")
        .also(&["geom_raster"])
        .doc("A tile at each x and y, as for a heat map.")
        .example("ggplot(count(mtcars, am, vs), aes(am, vs, fill = n)) + geom_tile()"),
    layer!("geom_rect", "rect")
        .doc("A rectangle from `xmin` to `xmax` and `ymin` to `ymax`.")
        .example("ggplot() + geom_rect(aes(xmin = 0, xmax = 1, ymin = 0, ymax = 2))"),
    layer!("geom_segment", "segment"; "arrow")
        .doc("A line from `x` and `y` to `xend` and `yend`.")
        .example(cars!("wt, 0, xend = wt, yend = mpg", "geom_segment()")),
    layer!("geom_errorbar", "errorbar"; "width, height")
        .also(&["geom_errorbarh"])
        .doc("An interval with a bar at each end: from `ymin` to `ymax`, or from `xmin` to `xmax`.")
        .example(cars!("wt, ymin = mpg - 1, ymax = mpg + 1", "geom_errorbar(width = 0.1)")),
    layer!("geom_linerange", "linerange")
        .doc("An interval as a line.")
        .example(cars!("wt, ymin = mpg - 1, ymax = mpg + 1", "geom_linerange()")),
    layer!("geom_pointrange", "pointrange")
        .doc("An interval with a point at `y`.")
        .example(cars!("wt, mpg, ymin = mpg - 1, ymax = mpg + 1", "geom_pointrange()")),
    layer!("geom_crossbar", "crossbar"; "width")
        .doc("An interval as a box, with a line at `y`.")
        .example(cars!("wt, mpg, ymin = mpg - 1, ymax = mpg + 1", "geom_crossbar(width = 0.1)")),
    layer!("geom_text", "text"; "size, hjust, vjust, angle, nudge_x, nudge_y, check_overlap")
        .also(&["geom_text_repel"])
        .doc("The text of `label` at each x and y.")
        .example(cars!("wt, mpg, label = cyl", "geom_text(vjust = -0.5)")),
    layer!("geom_label", "label"; "size, hjust, vjust, nudge_x, nudge_y")
        .also(&["geom_label_repel"])
        .doc("As `geom_text()`, in a box.")
        .example(cars!("wt, mpg, label = cyl", "geom_label()")),
    layer!("geom_hline", "hline"; "yintercept, color, linetype, linewidth")
        .doc("A horizontal line at `yintercept`.")
        .example(cars!("wt, am", "geom_point() + geom_hline(yintercept = 0.5, color = \"red\")")),
    layer!("geom_vline", "vline"; "xintercept, color, linetype, linewidth")
        .doc("A vertical line at `xintercept`.")
        .example(cars!("wt, am", "geom_point() + geom_vline(xintercept = 3, linetype = \"dashed\")")),
    layer!("geom_abline", "abline"; "slope, intercept, color, linetype, linewidth")
        .doc("A line with a `slope` and an `intercept`, by default 1 and 0.")
        .example(cars!("wt, mpg", "geom_point() + geom_abline(intercept = 37, slope = -5)")),
    layer!("geom_rug", "rug"; "sides")
        .doc("A tick at the edge for each row. `sides` has letters from \"bltr\".")
        .example(cars!("wt", "geom_density() + geom_rug()")),
    layer!("geom_blank", "blank")
        .doc("Nothing, but the scales make room for it.")
        .example(cars!("wt, mpg", "geom_blank()")),
    layer!("geom_qq", "point", "qq", "identity")
        .also(&["stat_qq"])
        .doc("The sorted `sample` against normal quantiles.")
        .example(cars!("sample = mpg", "geom_qq()")),
    layer!("geom_qq_line", "path", "qq_line", "identity")
        .also(&["stat_qq_line"])
        .doc("The line through the quartiles of a quantile plot.")
        .example(cars!("sample = mpg", "geom_qq() + geom_qq_line()")),
    layer!("stat_ecdf", "step", "ecdf", "identity")
        .doc("The share of rows at or below each x.")
        .example(cars!("mpg", "stat_ecdf()")),
    layer!("stat_summary", "pointrange", "summary", "identity", "fun, fun.min, fun.max, fun.data, fun.args")
        .doc("A summary of y at each x: by default the mean, with a standard error each way.")
        .example(cars!("cyl, am", "stat_summary(fun = mean, geom = \"point\")")),
    Builtin::new("annotate(geom, x, y, ..., label, xmin, xmax, ymin, ymax, xend, yend)", annotate)
        .doc("A layer whose values are given directly and not by a table: \"text\", \"segment\", \"rect\", \"point\" and so on.")
        .example(cars!("wt, mpg", "geom_point() + annotate(\"text\", x = 4.5, y = 30, label = \"Heavy\")")),
    Builtin::new("expand_limits(x, y)", expand_limits)
        .doc("Make the axes reach these values.")
        .example(cars!("wt, mpg", "geom_point() + expand_limits(y = 0)")),
    Builtin::new("arrow(angle = 30, length = 0.25, ends = \"last\", type)", arrow)
        .doc("The head of an arrow, for `geom_segment()`.")
        .example("ggplot() + annotate(\"segment\", x = 0, y = 0, xend = 1, yend = 1, arrow = arrow(length = unit(3, \"mm\")))"),
];

copied_object!(Arrow, ["arrow"], "an arrow's head from `arrow()`");

/// Where a layer's rows come from.
#[derive(Clone)]
pub enum Source {
    Plot,
    Own(Mask),
    /// A function of the plot's table.
    Derived(Function),
    Nowhere,
}

/// A layer whose mappings are not yet evaluated.
#[derive(Clone)]
pub struct Recipe {
    pub layer: Layer,
    pub source: Source,
    pub mapping: Mapping,
    pub inherits: bool,
}

impl Recipe {
    pub fn of(layer: Layer) -> Self {
        Self { layer, source: Source::Plot, mapping: Mapping::default(), inherits: true }
    }

    fn standalone(layer: Layer) -> Self {
        Self { source: Source::Nowhere, inherits: false, ..Self::of(Layer { in_legend: false, ..layer }) }
    }

    fn into_part(self, options: Options) -> Result<Value> {
        options.into_part(move |plot: &mut Ggplot| plot.recipes.push(self.clone()))
    }
}

fn geom(options: &mut Options) -> Result<Geom> {
    let geoms = [
        ("point", Geom::Point),
        ("line", Geom::Line),
        ("path", Geom::Path),
        ("function", Geom::Path),
        ("step", Geom::Step(Step::Late)),
        ("smooth", Geom::Smooth { has_band: true }),
        ("ribbon", Geom::Ribbon),
        ("area", Geom::Area),
        ("density", Geom::Density),
        ("polygon", Geom::Polygon),
        ("bar", Geom::Bar),
        ("col", Geom::Bar),
        ("tile", Geom::Tile),
        ("rect", Geom::Rect),
        ("segment", Geom::SEGMENT),
        ("errorbar", Geom::Errorbar),
        ("linerange", Geom::Linerange),
        ("pointrange", Geom::Pointrange),
        ("crossbar", Geom::Crossbar),
        ("boxplot", Geom::Boxplot { outliers: Vec::new(), stapled: false }),
        ("violin", Geom::Violin),
        ("text", Geom::TEXT),
        ("label", Geom::Text { boxed: true, avoids_overlap: false }),
        ("hline", Geom::Hline),
        ("vline", Geom::Vline),
        ("abline", Geom::Abline),
        ("rug", Geom::Rug([false; 4])),
        ("blank", Geom::Blank),
    ];
    let mut geom = options.choice("geom", &geoms)?.ok_or_else(|| options.call.missing("geom"))?;
    match &mut geom {
        Geom::Step(step) => {
            *step = options
                .choice("direction", &[("hv", Step::Late), ("vh", Step::Early), ("mid", Step::Middle)])?
                .unwrap_or(*step)
        }
        Geom::Smooth { has_band } => *has_band = options.or("se", true)?,
        Geom::Segment { arrow } => *arrow = options.get("arrow")?,
        Geom::Text { avoids_overlap, .. } => *avoids_overlap = options.or("check_overlap", false)?,
        Geom::Rug(sides) => {
            let letters = options.or("sides", "bl".to_string())?;
            *sides = ['b', 'l', 't', 'r'].map(|side| letters.contains(side));
        }
        Geom::Boxplot { outliers, .. } => {
            let colour = options.spelling(&["outlier.colour", "outlier.color"]);
            let styles = [
                (colour, Aes::Colour),
                ("outlier.fill", Aes::Fill),
                ("outlier.shape", Aes::Shape),
                ("outlier.size", Aes::Size),
                ("outlier.alpha", Aes::Alpha),
                ("outlier.stroke", Aes::Stroke),
            ];
            for (name, aes) in styles {
                outliers.extend(options.style(name, aes)?.map(|code| (aes, code)));
            }
            outliers.extend((!options.or("outliers", true)?).then_some((Aes::Shape, f64::NAN)));
        }
        _ => {}
    }
    Ok(geom)
}

/// Takes the arguments that name an aesthetic: styles are fixed, and places and labels go through their scales.
fn with_constants(mut layer: Layer, options: &mut Options) -> Result<Layer> {
    let width = if options.call.name == "geom_errorbarh" { options.spelling(&["height", "width"]) } else { "width" };
    if options.unused().iter().any(|(name, _)| *name == width) {
        layer.width = options.finite(width)?;
    }
    for (name, arg) in options.unused() {
        let Some(aes) = Aes::parse(name) else { continue };
        let aes = if aes == Aes::Size && !layer.geom.shows(aes) { Aes::Linewidth } else { aes };
        let in_aes = |error: Diagnostic| match arg.promise.expr() {
            Some(code)
                if error.code == "unknown-name"
                    && !error.help.as_ref().is_some_and(|help| help.starts_with("Put it in quotes")) =>
            {
                error.help(format!("If it comes from a column, put it inside `aes()`: `aes({name} = {code})`."))
            }
            _ => error,
        };
        match aes {
            Aes::Height => layer.height = options.finite(name)?,
            Aes::Label => layer = layer.map(aes, options.need::<Words>(name).map_err(in_aes)?.0),
            _ if aes.is_look() => {
                if !layer.geom.shows(aes) {
                    options.cx.advise(cosmetic_note(name, arg));
                }
                layer = layer.set_each(aes, options.styles(name, aes).map_err(in_aes)?.unwrap_or_default());
            }
            _ if options.value(name).map_err(in_aes)?.is_some_and(|value| !value.is_null()) => {
                layer = layer.map(aes, mapping::column(options.cx, arg, None)?);
            }
            _ => {}
        }
    }
    // Only so that a misspelt style is offered its name.
    ["color", "colour", "fill", "alpha", "size", "shape", "linetype", "linewidth"]
        .into_iter()
        .for_each(|name| _ = options.arg(name));
    Ok(layer)
}

fn start(options: &mut Options) -> Result<Layer> {
    Ok(Layer { name: options.call.name.to_string(), span: options.call.span, ..Layer::new(geom(options)?) })
}

fn layer(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of_part(cx, call)?;
    let mut layer = start(&mut options)?;
    let mapping = Mapping::of(&mut options).map_err(|error| match (&layer.geom, error.code) {
        (Geom::Hline | Geom::Vline, "wrong-type") => {
            error.help(format!("Name it: `{} = {}`.", layer.geom.needs()[0].name(), call.code("mapping")))
        }
        _ => error,
    })?;
    let source = match options.get::<Value>("data")? {
        Some(given @ (Value::Function(Function::Closure(_)) | Value::Formula(_)))
            if let Some(function) = function_of(&given) =>
        {
            Source::Derived(function)
        }
        _ => mapping::table(&mut options, "data")?.map_or(Source::Plot, Source::Own),
    };
    if call.name.ends_with("_repel") {
        options.cx.advise(Diagnostic::note(
            "cosmetic-option",
            "lgr puts each label at its point, and does not move labels apart.",
        ));
        options.skip(&["force", "min.segment.length", "segment.color", "point.padding"]);
    }
    layer.stat = statistics::of(&mut options, &layer.geom)?;
    layer.position = positions::of(&mut options)?;
    layer.flipped = match options.get::<Texts>("orientation")? {
        Some(axis) => axis.get(0).map(|axis| axis == "y"),
        None => (call.name == "geom_errorbarh").then_some(true),
    };
    layer.reports_missing = !options.or("na.rm", false)?;
    let shown = options.get::<Buffer<Logical>>("show.legend")?;
    layer.in_legend = shown.is_none_or(|shown| shown.iter().any(|shown| *shown != Logical::False));
    if matches!(layer.stat, Stat::Mosaic { .. }) {
        layer = layer.set(Aes::Alpha, 0.8);
        layer = if mapping.get(Aes::Fill).is_some() { layer } else { layer.set(Aes::Colour, Colour::WHITE.code()) };
    }
    let (inherits, mut layer) = (options.or("inherit.aes", true)?, with_constants(layer, &mut options)?);
    if !matches!(layer.geom, Geom::Hline | Geom::Vline | Geom::Abline) {
        return Recipe { layer, source, mapping, inherits }.into_part(options);
    }
    let is_mapped = layer.geom.needs().iter().any(|aes| mapping.get(*aes).is_some());
    for (aes, usual) in [(Aes::Slope, 1.0), (Aes::Intercept, 0.0)] {
        if layer.geom == Geom::Abline && layer.mapping(aes).is_none() && mapping.get(aes).is_none() {
            layer = layer.map(aes, usual);
        }
    }
    if is_mapped { Recipe { layer, source, mapping, inherits: false } } else { Recipe::standalone(layer) }
        .into_part(options)
}

fn annotate(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of_part(cx, call)?;
    let layer = start(&mut options)?;
    Recipe::standalone(with_constants(layer, &mut options)?).into_part(options)
}

fn expand_limits(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of_part(cx, call)?;
    let mut recipes = Vec::new();
    for aes in [Aes::X, Aes::Y] {
        recipes.extend(
            options
                .get::<Vector>(aes.name())?
                .map(|values| Recipe::standalone(Layer::new(Geom::Blank).map(aes, values))),
        );
    }
    options.into_part(move |plot| plot.recipes.extend_from_slice(&recipes))
}

fn arrow(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let ends = options.choice("ends", &[("last", [false, true]), ("first", [true, false]), ("both", [true; 2])])?;
    options.skip(&["type"]);
    Ok(Value::object(Arrow {
        ends: ends.unwrap_or_default(),
        angle: options.need("angle")?,
        length: 72.0 * options.need::<f64>("length")?,
    }))
}
