//! Making colours and palettes, as text.

use super::options::Options;
use crate::eval::prelude::*;
use crate::plot::palette::{self, spaced};
use crate::plot::{Aes, Colour, NUMBERED};
use crate::value::Native;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("rgb(red, green, blue, alpha, maxColorValue = 1)", rgb)
        .doc("A colour from its red, green and blue, each from 0 to 1. An `alpha` below 1 lets what is behind it show.")
        .example("rgb(0, 0, 1, 0.3)"),
    Builtin::new("gray(level, alpha)", |cx, call| {
        let mut options = Options::of(cx, call);
        let levels = shares(&mut options, "level", 1.0)?;
        written(&mut options, levels.iter().map(|level| Colour::of_shares([*level; 3])))
    })
    .also(&["grey"])
    .doc("Greys, from 0 for black to 1 for white.")
    .example("gray(c(0.2, 0.8))"),
    Builtin::new("adjustcolor(col, alpha.f = 1)", |cx, call| faded(cx, call, "col", "alpha.f"))
        .doc("Colours made see-through, where an `alpha.f` of 0 is invisible.")
        .example("adjustcolor(\"steelblue\", 0.5)"),
    Builtin::new("alpha(colour, alpha = 1)", |cx, call| faded(cx, call, "colour", "alpha"))
        .doc("Colours with this opacity.")
        .example("alpha(\"steelblue\", 0.5)"),
    Builtin::new("palette()", |_, _| Ok(Texts::of(NUMBERED).into()))
        .doc("The colours that the numbers 1 to 8 stand for.")
        .example("palette()"),
    Builtin::new("rainbow(n, s = 1, v = 1, start = 0, end, alpha)", |cx, call| {
        let mut options = Options::of(cx, call);
        let (count, saturation, value) = (how_many(&mut options)?, options.need("s")?, options.need("v")?);
        let hues = spaced(options.need("start")?, options.or("end", 1.0 - 1.0 / count.max(2) as f64)?, count);
        written(&mut options, hues.map(|hue| Colour::hsv(hue, saturation, value)))
    })
    .doc("`n` colours around the colour wheel.")
    .example("rainbow(3)"),
    Builtin::new("heat.colors(n, alpha)", |cx, call| {
        let mut options = Options::of(cx, call);
        let count = how_many(&mut options)?;
        let (pale, edge) = (count / 4, 0.5 / (count / 4) as f64);
        let hot = spaced(0.0, 1.0 / 6.0, count - pale).map(|hue| Colour::hsv(hue, 1.0, 1.0));
        written(
            &mut options,
            hot.chain(spaced(1.0 - edge, edge, pale).map(|saturation| Colour::hsv(1.0 / 6.0, saturation, 1.0))),
        )
    })
    .doc("`n` colours from red to pale yellow.")
    .example("heat.colors(5)"),
    Builtin::new("gray.colors(n, start = 0.3, end = 0.9, alpha)", |cx, call| {
        let mut options = Options::of(cx, call);
        let greys = palette::greys(options.need("start")?, options.need("end")?, how_many(&mut options)?);
        written(&mut options, greys)
    })
    .also(&["grey.colors"])
    .doc("`n` greys that look evenly spaced.")
    .example("gray.colors(3)"),
    Builtin::new("brewer.pal(n, name)", |cx, call| {
        let mut options = Options::of(cx, call);
        let (count, name) = (how_many(&mut options)?.max(3), options.need::<String>("name")?);
        match palette::table(&name, count) {
            colours if colours.is_empty() => Err(options.no_such("name", &name, palette::table_names().into_iter())),
            colours => written(&mut options, colours.into_iter().take(count)),
        }
    })
    .doc("At least 3 colours of a ColorBrewer palette, such as \"Set1\" or \"Blues\".")
    .example("brewer.pal(3, \"Dark2\")"),
    Builtin::new("colorRampPalette(colors)", ramp)
        .doc("A function that gives any number of colours along these.")
        .example("colorRampPalette(c(\"white\", \"red\"))(3)"),
];

const MOST_COLOURS: usize = 1_000_000;

fn how_many(options: &mut Options) -> Result<usize> {
    options.count("n", MOST_COLOURS)?.ok_or_else(|| options.call.missing("n"))
}

/// With the opacity of the argument `alpha`, if there is one.
fn written(options: &mut Options, colours: impl Iterator<Item = Colour>) -> Result<Value> {
    let opacity = options.finite("alpha")?;
    Ok(Texts::of(
        colours.map(|colour| opacity.map_or(colour.hex(), |opacity| colour.with_opacity(opacity).hex_with_opacity())),
    )
    .into())
}

fn shares(options: &mut Options, name: &'static str, most: f64) -> Result<Vec<f64>> {
    let given: Buffer<f64> = options.need(name)?;
    if given.iter().all(|value| (0.0..=most).contains(value)) {
        return Ok(given.iter().map(|value| value / most).collect());
    }
    let help =
        (options.call.name == "rgb" && most == 1.0).then(|| "For numbers up to 255, add `maxColorValue = 255`.".into());
    Err(options.invalid(name, format!("`{name}` must be from 0 to {most}.")).maybe_help(help))
}

fn rgb(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let most = options.positive("maxColorValue")?.unwrap_or(1.0);
    let names = ["red", "green", "blue", "alpha"].into_iter().take(3 + usize::from(call.has("alpha")));
    let parts = names.map(|name| shares(&mut options, name, most)).collect::<Result<Vec<_>>>()?;
    let count = if parts.iter().any(Vec::is_empty) { 0 } else { parts.iter().map(Vec::len).max().unwrap_or(0) };
    let colour = |at: usize| {
        let own = |part: &Vec<f64>| part[at % part.len()];
        let colour = Colour::of_shares([0, 1, 2].map(|part| own(&parts[part])));
        parts.get(3).map_or(colour.hex(), |opacities| colour.with_opacity(own(opacities)).hex_with_opacity())
    };
    Ok(Texts::of((0..count).map(colour)).into())
}

fn colours(options: &mut Options, name: &'static str) -> Result<Vec<Colour>> {
    Ok(options
        .styles(name, Aes::Colour)?
        .ok_or_else(|| options.call.missing(name))?
        .into_iter()
        .map(Colour::of_code)
        .collect())
}

fn faded(cx: &mut Cx, call: &Call, name: &'static str, opacity: &'static str) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let (colours, opacity) = (colours(&mut options, name)?, options.need::<f64>(opacity)?);
    let faded = |colour: Colour| {
        if name == "col" { opacity * colour.opacity() } else { (255.0 * opacity).round_ties_even() / 255.0 }
    };
    Ok(Texts::of(colours.into_iter().map(|colour| colour.with_opacity(faded(colour)).hex_with_opacity())).into())
}

fn ramp(cx: &mut Cx, call: &Call) -> Result<Value> {
    let stops = colours(&mut Options::of(cx, call), "colors")?;
    let body = move |given: &[Value]| {
        let count = given.first().and_then(usize::from_value).filter(|count| *count <= MOST_COLOURS);
        let count = count.ok_or_else(|| {
            Diagnostic::error("bad-argument", "A palette needs to know how many colours to give, up to a million.")
        })?;
        let channel = |at: usize| stops.iter().map(|stop| f64::from(stop.bytes()[at]) / 255.0).collect::<Vec<_>>();
        let channels = [0, 1, 2].map(channel);
        // In this order of operations, a channel that falls on a whole number is cut as R cuts it.
        let between = |channel: &[f64], share: f64| {
            let place = share * (channel.len() - 1) as f64;
            let (from, to) = (channel[place.floor() as usize], channel[(place.ceil() as usize).min(channel.len() - 1)]);
            (255.0 * (from + (to - from) * place.fract())).floor() / 255.0
        };
        let mix = |share| Colour::of_shares(channels.each_ref().map(|channel| between(channel, share)));
        Ok(Texts::of(spaced(0.0, 1.0, count).map(|share| mix(share).hex())).into())
    };
    Ok(Native::function("palette", body))
}
