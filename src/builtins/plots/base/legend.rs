//! `legend`.

use super::page;
use super::pen::Pen;
use crate::builtins::plots::options::Options;
use crate::builtins::plots::words::Words;
use crate::eval::prelude::*;
use crate::plot::{Aes, Colour, Corner, Entry, Geom, Key, Layer, Legend};

pub static BUILTINS: &[Builtin] =
    &[Builtin::new("legend(x, y, legend, fill, col, border, lty, lwd, pch, ..., title, bty, cex, pt.cex, pt.bg, horiz, box.lty)", legend)
        .invisible()
        .doc("Add a legend at a place such as \"topright\", or at `x` and `y`. Give the `col`, `pch`, `lty` or `fill` of each entry.")
        .example("plot(mpg ~ wt, data = mtcars, col = am + 1)\nlegend(\"topright\", legend = c(\"automatic\", \"manual\"), col = 1:2, pch = 1)")];

pub const CORNERS: [(&str, [f64; 2]); 9] = [
    ("topright", [1.0, 1.0]),
    ("topleft", [0.0, 1.0]),
    ("bottomright", [1.0, 0.0]),
    ("bottomleft", [0.0, 0.0]),
    ("top", [0.5, 1.0]),
    ("bottom", [0.5, 0.0]),
    ("left", [0.0, 0.5]),
    ("right", [1.0, 0.5]),
    ("center", [0.5, 0.5]),
];

/// An entry for each label, with a key for each pen and geom.
pub fn entries(labels: &Texts, keys: &[(Pen, Geom)]) -> Vec<Entry> {
    let key = |layer: Layer| {
        let mut look = layer.geom.look();
        layer.fixed.iter().for_each(|(aes, codes)| look.set(*aes, codes[0]));
        Key { layer: 0, geom: layer.geom, look }
    };
    let keys = |at| keys.iter().map(|(pen, geom)| key(pen.nth(at).layer(geom.clone()))).collect();
    labels.strs().take(200).enumerate().map(|(at, label)| Entry { label: label.into(), keys: keys(at) }).collect()
}

fn legend(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let is_named = options.need::<Value>("x")?.as_str().is_some();
    let Words(labels) = options.need(if is_named && !call.has("legend") && call.has("y") { "y" } else { "legend" })?;
    let corner = match is_named {
        true => options.choice("x", &CORNERS)?.map(Corner::Share),
        false => {
            let mut first = |name| {
                Ok::<_, Diagnostic>(options.need::<Vector>(name)?.doubles().first().copied().unwrap_or(f64::NAN))
            };
            let (place, plot) = ([first("x")?, first("y")?], page::current(options.cx, call)?);
            Some(Corner::Data(
                [(Aes::X, place[0]), (Aes::Y, place[1])].map(|(aes, at)| plot.scale(aes).transform.apply(at)),
            ))
        }
    };
    let mut pen = Pen::of(&mut options)?;
    pen.fills = options.styles("pt.bg", Aes::Fill)?.unwrap_or(vec![Colour::NONE.code()]);
    pen.sizes = options.styles("pt.cex", Aes::Size)?.unwrap_or(pen.sizes);
    let mut keys = Vec::new();
    if let Some(fills) = options.styles("fill", Aes::Fill)? {
        let mut pen = Pen::plain(&mut options);
        (pen.colours, pen.fills) = (options.styles("border", Aes::Colour)?.unwrap_or(pen.colours), fills);
        keys.push((pen, Geom::Rect));
    }
    keys.extend((options.has("lty") || options.has("lwd")).then(|| (pen.clone(), Geom::Path)));
    if options.has("pch") {
        pen.widths = vec![1.0];
        keys.push((pen, Geom::Point));
    }
    let is_blank = options.style("box.lty", Aes::Linetype)? == Some(crate::plot::Dash::BLANK.code());
    let legend = Legend {
        title: options.title("title")?.unwrap_or_default(),
        entries: entries(&labels, &keys),
        bar: None,
        corner,
        is_horizontal: options.or("horiz", false)?
            || options.get::<usize>("ncol")?.is_some_and(|columns| columns >= labels.len()),
        is_unboxed: options.or("bty", String::new())? == "n" || is_blank,
        magnified: options.positive("cex")?.map(|times| times.min(5.0)),
    };
    page::current(options.finish()?, call)?.legends.push(legend);
    Ok(Value::Null)
}
