//! Themes and their elements.

use super::{Memory, Options};
use crate::diagnostic::closest;
use crate::eval::prelude::*;
use crate::plot::theme::{ELEMENTS, Element as Setting, LegendPlace, Preset, Size, Theme};
use crate::plot::{Aes, Colour, Dash};

macro_rules! points {
    ($part:literal) => {
        concat!("ggplot(mtcars, aes(wt, mpg, color = factor(am))) + geom_point() + ", $part)
    };
}

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("theme_bw(base_size = 11, base_family, ...)", preset)
        .also(&[
            "theme_grey",
            "theme_gray",
            "theme_minimal",
            "theme_classic",
            "theme_light",
            "theme_linedraw",
            "theme_dark",
            "theme_void",
            "theme_test",
            "theme_cowplot",
            "theme_mosaic",
        ])
        .doc("A whole look for a plot. `base_size` is the size of its text, in points.")
        .example(points!("theme_bw(base_size = 14)")),
    Builtin::new("theme(..., legend.position, text, plot.title, axis.title, axis.text, axis.text.x, panel.grid)", |cx, call| {
        theme(Options::of_part(cx, call)?).map(Value::object)
    })
    .doc("Change parts of the look. `legend.position` is \"right\", \"bottom\", \"top\", \"left\", \"none\" or two shares; the others take an `element_` function.")
    .example(points!("theme(legend.position = \"bottom\", axis.text.x = element_text(angle = 45, hjust = 1))")),
    Builtin::new("theme_set(new)", |cx, call| {
        let new = call.get(cx, "new")?;
        Ok(Value::object(std::mem::replace(&mut cx.state::<Memory>().theme, new)))
    })
    .invisible()
    .doc("Set the theme of all later ggplots.")
    .example("theme_set(theme_minimal())"),
    Builtin::new("theme_update(...)", |cx, call| {
        let changes = theme(Options::of(cx, call))?;
        cx.state::<Memory>().theme.add(&changes);
        Ok(Value::Null)
    })
    .invisible()
    .doc("Change parts of the theme of all later ggplots.")
    .example("theme_update(plot.title = element_text(hjust = 0.5))"),
    Builtin::new("element_text(family, face, colour, size, hjust, vjust, angle, ..., color)", element)
        .doc("How some text looks. `size` is in points, or `rel()` times its parent's.")
        .example(points!("theme(axis.title = element_text(size = 14, face = \"bold\"))")),
    Builtin::new("element_line(colour, linewidth, linetype, ..., color)", element)
        .doc("How some lines look.")
        .example(points!("theme(axis.line = element_line(color = \"black\"))")),
    Builtin::new("element_rect(fill, colour, linewidth, linetype, ..., color)", element)
        .doc("How a background or a border looks.")
        .example(points!("theme(panel.background = element_rect(fill = \"ivory\"))")),
    Builtin::new("element_blank()", |_, _| Ok(Value::object(Setting::blank())))
        .doc("Draw nothing for this part of a theme.")
        .example(points!("theme(panel.grid = element_blank())")),
    Builtin::new("rel(x)", |cx, call| Ok(Vector::from(call.get::<f64>(cx, "x")?).with_class(&["rel"]).into()))
        .doc("A size as a multiple of the usual one.")
        .example(points!("theme(axis.text = element_text(size = rel(1.2)))")),
    Builtin::new("unit(x, units)", |cx, call| {
        let units = [
            ("in", 1.0),
            ("inches", 1.0),
            ("cm", 2.54),
            ("mm", 25.4),
            ("pt", 72.27),
            ("points", 72.27),
            ("lines", 5.0),
            ("char", 6.0),
            ("npc", 0.2),
            ("null", 1.0),
        ];
        let per_inch = call.choice(cx, "units", &units)?;
        Ok(call.get::<Buffer<f64>>(cx, "x")?.map(|length| length / per_inch).into())
    })
    .doc("A length in a plot, as inches.")
    .example("unit(2.54, \"cm\")"),
    Builtin::new("margin(t = 0, r = 0, b = 0, l = 0, unit = \"pt\")", |cx, call| {
        Ok(["t", "r", "b", "l"].into_iter().map(|side| call.get::<f64>(cx, side)).collect::<Result<Vec<_>>>()?.into())
    })
    .doc("The margins of a theme's element. lgr works out its own, and says so.")
    .example("margin(t = 10)"),
];

copied_object!(Theme, ["theme", "gg"], "a theme");

impl crate::value::Object for Setting {
    fn class(&self) -> &'static [&'static str] {
        if self.blank { &["element_blank", "element"] } else { &["element"] }
    }

    fn describe(&self) -> String {
        "an element of a theme".into()
    }
}

impl FromValue for Setting {
    const EXPECTED: &'static str = "an element such as `element_text()` or `element_blank()`";

    fn from_value(value: &Value) -> Option<Self> {
        value.downcast().map(|element| *element)
    }
}

fn preset(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of_part(cx, call)?;
    let preset = match call.name.trim_start_matches("theme_") {
        "bw" | "test" => Preset::BlackAndWhite,
        "minimal" | "mosaic" => Preset::Minimal,
        "classic" | "cowplot" => Preset::Classic,
        "light" => Preset::Light,
        "linedraw" => Preset::Linedraw,
        "dark" => Preset::Dark,
        "void" => Preset::Void,
        _ => Preset::Grey,
    };
    let mut theme = Theme::of(preset, options.positive("base_size")?.unwrap_or(11.0).min(100.0));
    if ["theme_test", "theme_mosaic"].contains(&call.name.as_str()) {
        theme.set("panel.grid", Setting::blank());
    }
    options.finish()?;
    Ok(Value::object(theme))
}

/// A point in the unit square: two numbers, or the names of sides.
fn shares(options: &mut Options, name: &'static str) -> Result<Option<[f64; 2]>> {
    let Some(words) = options.get::<Vector>(name)?.filter(|given| given.type_of() == Type::Text) else {
        return options.pair(name);
    };
    let words = words.texts();
    Ok(Some(
        [["left", "right"], ["bottom", "top"]]
            .map(|ends| ends.iter().position(|end| words.contains(end)).map_or(0.5, |at| at as f64)),
    ))
}

fn theme(mut options: Options) -> Result<Theme> {
    let inside = LegendPlace::Inside(options.pair("legend.position.inside")?.unwrap_or([0.5; 2]));
    let places = [
        ("none", LegendPlace::Hidden),
        ("right", LegendPlace::Right),
        ("left", LegendPlace::Left),
        ("top", LegendPlace::Top),
        ("bottom", LegendPlace::Bottom),
        ("inside", inside),
    ];
    let mut theme = Theme {
        legend: match options.value("legend.position")? {
            // Any word that ggplot2 does not know hides the legend, and these are in common use.
            Some(word) if matches!(word.as_str(), Some("None" | "" | "off")) => Some(LegendPlace::Hidden),
            Some(word) if word.as_str().is_some() => options.choice("legend.position", &places)?,
            _ => options.pair("legend.position")?.map(LegendPlace::Inside),
        },
        legend_anchor: shares(&mut options, "legend.justification")?,
        legend_is_horizontal: options.choice("legend.direction", &[("horizontal", true), ("vertical", false)])?,
        aspect: options.positive("aspect.ratio")?,
        ..Theme::default()
    };
    for (name, _) in ELEMENTS {
        options.get(name)?.into_iter().for_each(|element| theme.set(name, element));
    }
    for (name, _) in options.unused() {
        let is_slip =
            closest(name, ELEMENTS.iter().map(|(known, _)| *known).chain(["legend.position"])).is_some_and(|near| {
                near.split('.').count() == name.split('.').count()
                    && !name.ends_with(".x")
                    && !name.ends_with(".y")
                    && near != "legend.key"
            });
        if !is_slip && ["axis.", "legend.", "panel.", "plot.", "strip."].iter().any(|family| name.starts_with(family)) {
            options.skip(&[name]);
        }
    }
    options.finish()?;
    Ok(theme)
}

fn element(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let size = options.spelling(&["size", "linewidth"]);
    let is_relative = options.value(size)?.is_some_and(|size| size.inherits("rel"));
    let element = Setting {
        blank: false,
        colour: options.style(options.spelling(&["colour", "color"]), Aes::Colour)?.map(Colour::of_code),
        fill: options.style("fill", Aes::Fill)?.map(Colour::of_code),
        size: options.finite(size)?.map(if is_relative { Size::Relative } else { Size::Absolute }),
        dash: options.style("linetype", Aes::Linetype)?.map(|code| Dash(code as u32)),
        face: options.style("face", Aes::Fontface)?.map(|code| code as u8),
        hjust: options.finite("hjust")?,
        vjust: options.finite("vjust")?,
        angle: options.finite("angle")?,
    };
    options.skip(&["arrow"]);
    options.finish()?;
    Ok(Value::object(element))
}
