//! The `scale_` functions, limits and guides. A function's name says which aesthetic it is for.

use super::{Options, mapping};
use crate::builtins::plots::options::Waiver;
use crate::builtins::plots::words::Words;
use crate::builtins::tidy::across::function_of;
use crate::eval::prelude::*;
use crate::plot::palette::{self, Palette};
use crate::plot::table::extent;
use crate::plot::{Aes, Breaks, Colour, Labels, Scale, Transform, Variable, breaks, is_discrete};
use crate::value::Native;

/// A scale of colours, under its three names.
macro_rules! colours {
    ($kind:literal, $parameters:literal, $body:expr) => {
        Builtin::new(concat!("scale_color_", $kind, "(", $parameters, ")"), |cx, call| scale(cx, call, $body))
            .also(&[concat!("scale_colour_", $kind), concat!("scale_fill_", $kind)])
    };
}

macro_rules! points {
    ($mapping:literal, $part:literal) => {
        concat!("ggplot(mtcars, aes(hp, mpg", $mapping, ")) + geom_point() + ", $part)
    };
}

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("scale_x_continuous(name, breaks, ..., labels, limits, expand, transform, n.breaks)", |cx, call| {
        scale(cx, call, numbers)
    })
    .also(&[
        "scale_y_continuous",
        "scale_x_log10",
        "scale_y_log10",
        "scale_x_sqrt",
        "scale_y_sqrt",
        "scale_x_reverse",
        "scale_y_reverse",
        "scale_x_date",
        "scale_y_date",
    ])
    .doc("An axis of numbers: its title, where its ticks go, their labels (text, or a function such as `percent`), and its limits. Rows outside \
             the limits are dropped. The `log10`, `sqrt` and `reverse` forms transform the data before any curve is fitted.")
    .example(points!("", "scale_x_log10() + scale_y_continuous(\"Economy\", breaks = c(10, 20, 30))")),
    Builtin::new("scale_x_discrete(name, ..., breaks, labels, limits, expand, drop, na.translate)", |cx, call| {
        scale(cx, call, categories)
    })
    .also(&[
        "scale_y_discrete",
        "scale_color_discrete",
        "scale_colour_discrete",
        "scale_fill_discrete",
        "scale_color_hue",
        "scale_colour_hue",
        "scale_fill_hue",
        "scale_shape",
        "scale_shape_discrete",
        "scale_linetype",
        "scale_linetype_discrete",
    ])
    .doc("An axis or a legend of categories: its title, their `labels`, and in `limits` which of them to show, in order.")
    .example("ggplot(mtcars, aes(factor(am))) + geom_bar() + scale_x_discrete(\"Gearbox\", labels = c(\"automatic\", \"manual\"))"),
    Builtin::new("scale_color_manual(name, ..., values, breaks, labels, limits, na.value, guide)", |cx, call| {
        scale(cx, call, manual)
    })
    .also(&[
        "scale_colour_manual",
        "scale_fill_manual",
        "scale_shape_manual",
        "scale_linetype_manual",
        "scale_size_manual",
        "scale_alpha_manual",
        "scale_linewidth_manual",
    ])
    .doc("Your own colour, shape or line type for each category: in order, or named by the categories.")
    .example(points!(", color = factor(am)", "scale_color_manual(\"Gearbox\", values = c(\"orange\", \"purple\"))")),
    colours!("brewer", "name, ..., type = \"seq\", palette = 1, direction = 1", |options, scale| {
        let (name, reversed) = (brewer_name(options)?, options.or("direction", 1.0)? < 0.0);
        discrete(scale, Palette::Brewer { name, reversed })
    })
    .doc("Colours for categories from a ColorBrewer palette, such as \"Set1\", \"Dark2\" or \"Blues\".")
    .example(points!(", color = factor(cyl)", "scale_color_brewer(palette = \"Dark2\")")),
    colours!("distiller", "name, ..., type = \"seq\", palette = 1, direction = -1", |options, scale| {
        let stops = palette::table(&brewer_name(options)?, 7);
        continuous(scale, Palette::gradient(directed(options, stops)?))
    })
    .doc("Colours for numbers from a ColorBrewer palette.")
    .example(points!(", color = wt", "scale_color_distiller(palette = \"Reds\")")),
    colours!("grey", "name, ..., start = 0.2, end = 0.8", |options, scale| {
        discrete(scale, Palette::gradient(palette::greys(options.need("start")?, options.need("end")?, 16).collect()))
    })
    .doc("Greys for categories, from `start` to `end`, where 0 is black.")
    .example(points!(", color = factor(cyl)", "scale_color_grey()")),
    colours!("viridis_d", "name, ..., begin = 0, end = 1, direction = 1, option = \"D\"", |options, scale| discrete(
        scale,
        viridis(options)?
    ))
    .doc("Colours for categories that stay apart in grey and for colour-blind readers.")
    .example(points!(", color = factor(cyl)", "scale_color_viridis_d()")),
    colours!("viridis_c", "name, ..., begin = 0, end = 1, direction = 1, option = \"D\"", |options, scale| continuous(
        scale,
        viridis(options)?
    ))
    .doc("The viridis colours for numbers.")
    .example(points!(", color = wt", "scale_color_viridis_c()")),
    Builtin::new("scale_color_gradient(name, ..., low = \"#132B43\", high = \"#56B1F7\", limits)", |cx, call| {
        scale(cx, call, gradient)
    })
    .also(&[
        "scale_colour_gradient",
        "scale_fill_gradient",
        "scale_color_continuous",
        "scale_colour_continuous",
        "scale_fill_continuous",
    ])
    .doc("Colours for numbers, from `low` to `high`.")
    .example(points!(", color = wt", "scale_color_gradient(low = \"yellow\", high = \"red\")")),
    colours!("gradient2", "name, ..., low = \"#832424\", mid = \"white\", high = \"#3A3A98\", midpoint = 0, limits", gradient)
        .doc("Colours for numbers on two sides of a `midpoint`.")
        .example(points!(", color = wt", "scale_color_gradient2(midpoint = 3)")),
    colours!("gradientn", "name, ..., colours, colors, limits", |options, scale| {
        let codes = options
            .styles(options.spelling(&["colours", "colors"]), Aes::Colour)?
            .ok_or_else(|| options.call.missing("colours"))?;
        continuous(scale, Palette::gradient(codes.into_iter().map(Colour::of_code).collect()))
    })
    .doc("Colours for numbers, through any number of `colours`.")
    .example(points!(", color = wt", "scale_color_gradientn(colours = c(\"blue\", \"grey\", \"red\"))")),
    Builtin::new("scale_color_identity(name, ...)", |cx, call| scale(cx, call, identity))
        .also(&[
            "scale_colour_identity",
            "scale_fill_identity",
            "scale_shape_identity",
            "scale_size_identity",
            "scale_alpha_identity",
            "scale_linetype_identity",
        ])
        .doc("Use a column that already holds colours, shapes or sizes as it is.")
        .example(points!(", color = ifelse(am == 1, \"red\", \"black\")", "scale_color_identity()")),
    Builtin::new("scale_size(name, breaks, ..., range, max_size)", |cx, call| scale(cx, call, sizes))
        .also(&[
            "scale_size_continuous",
            "scale_size_area",
            "scale_alpha",
            "scale_alpha_continuous",
            "scale_linewidth",
            "scale_linewidth_continuous",
        ])
        .doc("The `range` of sizes, opacities or line widths that the data are spread over.")
        .example(points!(", size = wt", "scale_size(range = c(1, 4))")),
    Builtin::new("xlim(...)", limits)
        .also(&["ylim", "lims"])
        .doc("The ends of an axis, or its categories; `lims()` takes them as `x =` and `y =`. Rows outside are dropped: to zoom, use `coord_cartesian()`.")
        .example(points!("", "xlim(0, 400) + ylim(0, NA)")),
    Builtin::new("expansion(mult = 0, add = 0)", expansion)
        .doc("For a scale's `expand`: the room below and above the data, as a share of their range and as an amount.")
        .example(points!("", "scale_y_continuous(expand = expansion(mult = c(0, 0.1)))")),
    Builtin::new("breaks_pretty(n = 5)", |cx, call| {
        let count = Options::of(cx, call).count("n", 100)?.unwrap_or(5);
        Ok(break_function(move |range| breaks::pretty(range, count, 1)))
    })
    .also(&["pretty_breaks"])
    .doc("For a scale's `breaks`: about `n` round numbers.")
    .example(points!("", "scale_x_continuous(breaks = breaks_pretty(10))")),
    Builtin::new("waiver()", |_, _| Ok(Value::object(Waiver)))
        .doc("The same as leaving a plot's argument out.")
        .example(points!("", "labs(x = waiver())")),
    Builtin::new("guides(...)", guides)
        .doc("Change legends, each under the name of its aesthetic: \"none\" hides one.")
        .example(points!(", color = wt", "guides(color = \"none\")")),
    Builtin::new("guide_legend(title, ..., reverse = FALSE, override.aes)", guide)
        .also(&["guide_colorbar", "guide_colourbar", "guide_axis"])
        .doc("For `guides()`: a legend's title, its order, and fixed styles for its keys.")
        .example(points!(", color = factor(cyl)", "guides(color = guide_legend(\"Cylinders\", reverse = TRUE))")),
];

#[derive(Clone, Default)]
pub struct Guide {
    is_hidden: bool,
    is_reversed: bool,
    title: Option<String>,
    look: Vec<(Aes, f64)>,
}

copied_object!(Guide, ["Guide"], "\"none\" or a guide from `guide_legend()`");

impl Guide {
    fn of(options: &mut Options, name: &'static str) -> Result<Self> {
        match options.value(name)? {
            Some(value) if value.as_str() == Some("none") || value.as_f64() == Some(0.0) => {
                Ok(Self { is_hidden: true, ..Self::default() })
            }
            Some(value) if matches!(value.as_str(), Some("legend" | "colorbar" | "colourbar")) => Ok(Self::default()),
            _ => options.or(name, Self::default()),
        }
    }

    pub fn apply(&self, scale: &mut Scale) {
        (scale.hides_legend, scale.reverses_legend, scale.key_look) =
            (self.is_hidden, self.is_reversed, self.look.clone());
        scale.name = self.title.clone().or(scale.name.take());
    }
}

fn aesthetic(call: &Call) -> Aes {
    call.name.split('_').nth(1).and_then(Aes::parse).unwrap_or(Aes::X)
}

fn scale(cx: &mut Cx, call: &Call, particulars: fn(&mut Options, &mut Scale) -> Result<()>) -> Result<Value> {
    let (mut options, aes) = (Options::of_part(cx, call)?, aesthetic(call));
    let mut scale = Scale { span: call.span, name: options.title("name")?, ..Scale::default() };
    scale.breaks = match options.value("breaks")? {
        None => Breaks::Automatic,
        Some(Value::Function(_)) => options.callback("breaks", "")?.map_or(Breaks::Automatic, Breaks::Function),
        Some(_) => Breaks::At(options.or("breaks", Vec::<f64>::new().into())?),
    };
    scale.labels = match options.value(options.spelling(&["labels", "label"]))? {
        None => Labels::Automatic,
        Some(Value::Null) => Labels::Hidden,
        Some(given @ (Value::Function(_) | Value::Formula(_))) if let Some(function) = function_of(&given) => {
            Labels::Function(crate::plot::Callback { function, arguments: Vec::new(), span: call.span })
        }
        Some(Value::Vector(labels)) => Labels::Given(labels),
        Some(other) => Labels::Given(
            Words::from_value(&other).ok_or_else(|| options.wrong_type("labels", "text", &other))?.0.into(),
        ),
    };
    let limits = options.spelling(&["limits", "limit", "lim"]);
    match options.value(limits)? {
        Some(Value::Function(Function::Builtin(name))) if name == "rev" => scale.reverses_levels = true,
        _ => scale.limits = options.get(limits)?,
    }
    scale.expand = match options.get::<Buffer<f64>>("expand")?.as_deref() {
        None => None,
        Some(&[share, amount]) => Some([share, amount, share, amount]),
        Some(&[a, b, c, d]) => Some([a, b, c, d]),
        Some(_) => {
            return Err(options
                .invalid("expand", "`expand` needs two or four numbers.")
                .help("For no room at the ends, write `expand = c(0, 0)`."));
        }
    };
    (scale.keeps_unused, scale.hides_missing) = (!options.or("drop", true)?, !options.or("na.translate", true)?);
    scale.missing = options.style("na.value", aes)?;
    scale.break_count = options.count("n.breaks", 50)?.unwrap_or(5);
    Guide::of(&mut options, "guide")?.apply(&mut scale);
    particulars(&mut options, &mut scale)?;
    if scale.expects == Some(Variable::Continuous) {
        options.pair(limits)?;
    }
    options.into_part(move |plot| plot.plot.scales.push((aes, scale.clone())))
}

fn discrete(scale: &mut Scale, palette: Palette) -> Result<()> {
    (scale.expects, scale.palette) = (Some(Variable::Discrete), Some(palette));
    Ok(())
}

fn continuous(scale: &mut Scale, palette: Palette) -> Result<()> {
    (scale.expects, scale.palette) = (Some(Variable::Continuous), Some(palette));
    Ok(())
}

fn identity(_: &mut Options, scale: &mut Scale) -> Result<()> {
    scale.palette = Some(Palette::Identity);
    Ok(())
}

fn categories(options: &mut Options, scale: &mut Scale) -> Result<()> {
    options.skip(&["h", "c", "l", "solid"]);
    scale.expects = Some(Variable::Discrete);
    Ok(())
}

fn numbers(options: &mut Options, scale: &mut Scale) -> Result<()> {
    const TRANSFORMS: [(&str, Transform); 8] = [
        ("identity", Transform::None),
        ("log10", Transform::Log(10.0)),
        ("log2", Transform::Log(2.0)),
        ("log", Transform::Log(std::f64::consts::E)),
        ("log1p", Transform::Log1p),
        ("sqrt", Transform::Sqrt),
        ("reverse", Transform::Reverse),
        ("logit", Transform::Logit),
    ];
    let by_name =
        TRANSFORMS.iter().find(|(name, _)| options.call.name.ends_with(name)).map(|(_, transform)| *transform);
    scale.transform =
        options.choice(options.spelling(&["transform", "trans"]), &TRANSFORMS)?.or(by_name).unwrap_or_default();
    scale.expects = Some(Variable::Continuous);
    options.skip(&["date_breaks", "date_labels"]);
    Ok(())
}

fn manual(options: &mut Options, scale: &mut Scale) -> Result<()> {
    let given: Vector =
        options.need("values").map_err(|error| match options.call.has("name") && !options.has("values") {
            true => error.help(format!("Name them: `values = {}`.", options.call.code("name"))),
            false => error,
        })?;
    let values = options.styles("values", aesthetic(options.call))?.unwrap_or_default();
    let by_breaks = if let Breaks::At(breaks) = &scale.breaks {
        Some(breaks.texts()).filter(|breaks| breaks.len() <= values.len())
    } else {
        None
    };
    let names = given.names().cloned().or(by_breaks).map(|names| names.strs().map(String::from).collect());
    discrete(scale, Palette::Manual { values, names })
}

fn brewer_name(options: &mut Options) -> Result<String> {
    const BY_NUMBER: [(&str, &str); 3] = [
        (
            "seq",
            "Blues BuGn BuPu GnBu Greens Greys Oranges OrRd PuBu PuBuGn PuRd Purples RdPu Reds YlGn YlGnBu YlOrBr YlOrRd",
        ),
        ("div", "BrBG PiYG PRGn PuOr RdBu RdGy RdYlBu RdYlGn Spectral"),
        ("qual", "Accent Dark2 Paired Pastel1 Pastel2 Set1 Set2 Set3"),
    ];
    let of_type = options.choice("type", &BY_NUMBER)?.unwrap_or_default();
    let given: Value = options.need("palette")?;
    let name = given.as_str().or_else(|| of_type.split(' ').nth(usize::from_value(&given)?.checked_sub(1)?));
    let known = || BY_NUMBER.iter().flat_map(|(_, names)| names.split(' '));
    match known().find(|known| Some(*known) == name) {
        Some(name) => Ok(name.into()),
        None => Err(options.no_such("palette", name.unwrap_or(&options.call.code("palette")), known())),
    }
}

fn directed(options: &mut Options, mut stops: Vec<Colour>) -> Result<Vec<Colour>> {
    if options.or("direction", 1.0)? < 0.0 {
        stops.reverse();
    }
    Ok(stops)
}

fn viridis(options: &mut Options) -> Result<Palette> {
    let names = ["magma", "inferno", "plasma", "viridis", "cividis"];
    let choices: Vec<(&str, &str)> =
        ["A", "B", "C", "D", "E"].into_iter().zip(names).chain(names.map(|name| (name, name))).collect();
    let all = palette::table(options.choice("option", &choices)?.unwrap_or("viridis"), 0);
    let stops = palette::spaced(options.need("begin")?, options.need("end")?, all.len())
        .map(|share| Colour::along(&all, share));
    options.skip(&["alpha"]);
    directed(options, stops.collect()).map(Palette::gradient)
}

fn gradient(options: &mut Options, scale: &mut Scale) -> Result<()> {
    let mut stops = Vec::new();
    for name in ["low", "mid", "high"] {
        stops.extend(options.style(name, Aes::Colour)?.map(Colour::of_code));
    }
    numbers(options, scale)?;
    let is_viridis = options.choice("type", &[("gradient", false), ("viridis", true)])?.unwrap_or(false);
    let stops = if is_viridis { palette::table("viridis", 0) } else { stops };
    continuous(scale, Palette::Gradient { stops, midpoint: options.finite("midpoint")? })
}

fn sizes(options: &mut Options, scale: &mut Scale) -> Result<()> {
    let range = options.pair("range")?.or(options.positive("max_size")?.map(|most| [0.5, most]));
    scale.palette = range.map(if aesthetic(options.call) == Aes::Size { Palette::Area } else { Palette::Range });
    Ok(())
}

fn limits(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of_part(cx, call)?;
    let mut given: Vec<(Aes, Vector)> = Vec::new();
    match Aes::parse(call.name.trim_end_matches("lim")) {
        Some(aes) => {
            options.unnamed();
            given.extend(Vector::from_value(&call.builtin(options.cx, "c", call.args)?).map(|ends| (aes, ends)));
        }
        None => {
            for (name, aes) in options.unused().into_iter().filter_map(|(name, _)| Some((name, Aes::parse(name)?))) {
                given.push((aes, options.need(name)?));
            }
        }
    }
    let scale = |(aes, limits): (Aes, Vector)| {
        let is_categories =
            limits.is_factor() || limits.type_of() == Type::Text || is_discrete(&limits) && !limits.data.has_na();
        let (expects, transform) = match limits.doubles()[..] {
            _ if is_categories => (Variable::Discrete, Transform::None),
            [low, high] => (Variable::Continuous, if low > high { Transform::Reverse } else { Transform::None }),
            _ => {
                return Err(Diagnostic::error("wrong-length", "An axis has two ends.")
                    .help("For example: `xlim(0, 100)`. NA leaves an end to the data."));
            }
        };
        Ok((
            aes,
            Scale { span: call.span, expects: Some(expects), transform, limits: Some(limits), ..Scale::default() },
        ))
    };
    let scales: Vec<(Aes, Scale)> = given.into_iter().map(scale).collect::<Result<_>>()?;
    options.into_part(move |plot| plot.plot.scales.extend_from_slice(&scales))
}

fn expansion(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (shares, amounts) =
        (call.get::<Vector>(cx, "mult")?.recycled(2).doubles(), call.get::<Vector>(cx, "add")?.recycled(2).doubles());
    Ok(vec![shares[0], amounts[0], shares[1], amounts[1]].into())
}

fn break_function(breaks: impl Fn([f64; 2]) -> Vec<f64> + 'static) -> Value {
    let body = move |given: &[Value]| {
        let range = given.first().and_then(Value::as_vector).and_then(|values| extent(&values.doubles()));
        Ok(range.map(&breaks).unwrap_or_default().into())
    };
    Native::function("breaks", body)
}

fn guides(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (mut options, mut guides) = (Options::of_part(cx, call)?, Vec::new());
    for (name, aes) in options.unused().into_iter().filter_map(|(name, _)| Some((name, Aes::parse(name)?))) {
        guides.push((aes, Guide::of(&mut options, name)?));
    }
    options.into_part(move |plot| plot.guides.extend_from_slice(&guides))
}

fn guide(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let mut guide = Guide { title: options.title("title")?, is_reversed: options.need("reverse")?, ..Guide::default() };
    for arg in options.arguments("override.aes")? {
        let Some(aes) = arg.name.and_then(|name| Aes::parse(&name)) else { continue };
        let codes = crate::plot::literal_codes(aes, &mapping::column(options.cx, &arg, None)?)?;
        guide.look.extend(codes.first().filter(|_| codes.len() == 1).map(|code| (aes, *code)));
    }
    options.skip(&["n.dodge", "check.overlap"]);
    options.finish()?;
    Ok(Value::object(guide))
}
