//! `barplot` and `pie`.

use std::f64::consts::TAU;

use super::legend::{CORNERS, entries};
use super::pen::Pen;
use super::series::{Series, Sides};
use super::sketch::{Sketch, turned};
use crate::builtins::plots::options::Options;
use crate::builtins::plots::words::Words;
use crate::eval::prelude::*;
use crate::plot::palette::{greys, spaced};
use crate::plot::{Aes, Colour, Corner, Geom, Legend};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("barplot(height, width, space, names.arg, legend.text, beside = FALSE, horiz = FALSE, ..., data, col, border, main, xlab, ylab, ylim, args.legend)", barplot)
        .invisible()
        .doc("Bars of these heights. A matrix or a two-way table has a bar for each column, stacked or with `beside = TRUE` side by side; \
             `legend.text = TRUE` names its rows. It gives the bars' midpoints.")
        .example("barplot(table(mtcars$am, mtcars$cyl), beside = TRUE, legend.text = TRUE)"),
    Builtin::new("pie(x, labels, ..., col, main, clockwise = FALSE)", pie)
        .invisible()
        .doc("A pie chart. Bars are easier to compare.")
        .example("pie(table(mtcars$cyl))"),
];

fn barplot(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let heights = match &Sides::of(&mut options, "height")? {
        Some(Sides { left: Some(y), right }) if let [x] = &right[..] => y.places()?.with_names(x.values.texts()),
        Some(_) => {
            return Err(options
                .invalid("height", "This needs a formula with one variable on each side, as in `height ~ name`."));
        }
        None => {
            let given = Series::of(&mut options, "height")?;
            if given.has_categories() {
                given.finite(options.cx)?;
            }
            given.places()?.with_shape_of(&given.values)
        }
    };
    draw(options, heights)
}

pub fn draw(mut options: Options, heights: Vector) -> Result<Value> {
    let (parts, part_names, names) = match heights.as_matrix() {
        Some((rows, columns)) => (rows.length.max(1), rows.labels.clone(), columns.labels.clone()),
        None => (1, heights.names().cloned(), heights.names().cloned()),
    };
    let (is_beside, is_horizontal) = (options.or("beside", false)? && parts > 1, options.or("horiz", false)?);
    let widths = options.or::<Buffer<f64>>("width", vec![1.0].into())?;
    let spaces = options.or::<Buffer<f64>>("space", if is_beside { vec![0.0, 1.0] } else { vec![0.2] }.into())?;
    let pick = |all: &[f64], at: usize| all.get(at % all.len().max(1)).copied().unwrap_or(f64::NAN);
    let (mut edges, mut middles, mut reached) = (<[Vec<f64>; 4]>::default(), Vec::new(), 0.0);
    for (at, height) in heights.doubles().iter().enumerate() {
        let starts_bar = is_beside || at % parts == 0;
        if starts_bar {
            let space = pick(
                &spaces,
                if is_beside && spaces.len() == 2 { usize::from(at % parts == 0) } else { middles.len() },
            );
            let width = pick(&widths, middles.len());
            reached += space * crate::numeric::describe::mean(&widths) + width;
            middles.push(reached - width / 2.0);
        }
        let foot = if starts_bar { 0.0 } else { edges[3][at - 1] };
        let sides = [2.0 * middles[middles.len() - 1] - reached, reached, foot, foot + height];
        edges.iter_mut().zip(sides).for_each(|(all, own)| all.push(own));
    }
    let mut pen = Pen::of_areas(
        &mut options,
        if parts > 1 { greys(0.3, 0.9, parts).collect() } else { vec![Colour::rgb(0xBE_BEBE)] },
    )?;
    if parts > 1 && !is_beside {
        pen.fills = (0..parts).map(|part| pick(&pen.fills, part)).collect();
    }
    let layer = [Aes::Xmin, Aes::Xmax, Aes::Ymin, Aes::Ymax]
        .into_iter()
        .zip(edges)
        .fold(pen.layer(Geom::Rect), |layer, (aes, edge)| layer.map(aes, edge));

    let names = options
        .get::<Words>(options.spelling(&["names.arg", "names"]))?
        .map(|words| words.0)
        .or(names)
        .unwrap_or_default();
    let places: Vec<f64> = match names.len() {
        0 => Vec::new(),
        count if count == middles.len() => middles.clone(),
        count if is_beside && count * parts == middles.len() => {
            middles.chunks(parts).map(crate::numeric::describe::mean).collect()
        }
        count => {
            return Err(options.invalid("names.arg", format!("There are {count} names for {} bars.", middles.len())));
        }
    };
    let [along, up] = if is_horizontal { [Aes::Y, Aes::X] } else { [Aes::X, Aes::Y] };
    let sketch = Sketch::new(&mut options, vec![turned(layer, is_horizontal)], ["", ""]).named(along, places, names);
    let mut sketch = sketch.for_bars(up).without(&[&format!("axis.ticks.{}", along.name())]);
    sketch.plot.legends.extend(legend(&mut options, pen, part_names, parts > 1 && !is_beside)?);
    sketch.draw(options)?;
    let shape = vec![Axis::new(parts, None), Axis::new(middles.len() / parts, None)];
    Ok(if is_beside { Vector::from(middles).with_axes(shape) } else { middles.into() }.into())
}

/// It stands beside the plot, where it hides no bar, unless `args.legend` gives it a place.
fn legend(options: &mut Options, pen: Pen, names: Option<Texts>, is_stacked: bool) -> Result<Option<Legend>> {
    let settings = options.get::<Vector>("args.legend")?;
    let labels = match options.get::<Vector>(options.spelling(&["legend.text", "legend"]))? {
        Some(wanted) if wanted.type_of() == Type::Logical => {
            names.filter(|_| wanted.logicals().contains(&Logical::True))
        }
        given => given.map(|labels| labels.texts()),
    };
    let setting = |name| settings.as_ref()?.field(name)?.as_str().map(String::from);
    let corner = setting("x")
        .and_then(|place| CORNERS.iter().find(|(name, _)| *name == place))
        .map(|(_, shares)| Corner::Share(*shares));
    Ok(labels.map(|labels| {
        let mut entries = entries(&labels, &[(pen, Geom::Rect)]);
        if is_stacked {
            entries.reverse();
        }
        let is_unboxed = corner.is_none() || setting("bty").as_deref() == Some("n");
        Legend { title: setting("title").unwrap_or_default(), entries, corner, is_unboxed, ..Legend::default() }
    }))
}

fn pie(cx: &mut Cx, call: &Call) -> Result<Value> {
    const FILLS: [u32; 6] = [0xFF_FFFF, 0xAD_D8E6, 0xFF_E4E1, 0xE0_FFFF, 0xE6_E6FA, 0xFF_F8DC];
    let mut options = Options::of(cx, call);
    let given = Series::of(&mut options, "x")?;
    let sizes = given.finite(options.cx)?;
    let total: f64 = sizes.iter().sum();
    if sizes.len() != given.values.len() || sizes.len() > 1000 || sizes.iter().any(|size| *size < 0.0) || total <= 0.0 {
        return Err(options.invalid("x", "A pie needs up to 1,000 sizes, of which none is missing or negative."));
    }
    let labels = options
        .get::<Words>("labels")?
        .map(|words| words.0)
        .or(given.values.names().cloned())
        .unwrap_or_else(|| Vector::range(1, 1, sizes.len()).texts());
    let (pen, lettering) = (Pen::of_areas(&mut options, FILLS.map(Colour::rgb).into())?, Pen::plain(&mut options));
    let (mut reached, way) = if options.need("clockwise")? { (TAU / 4.0, -TAU) } else { (0.0, TAU) };
    let mut layers = Vec::new();
    for (at, size) in sizes.iter().enumerate() {
        let (start, end) = (reached, reached + way * size / total);
        let rim = spaced(start, end, 2 + (120.0 * size / total) as usize).map(f64::sin_cos);
        let ((y, x), (sine, cosine)): ((Vec<f64>, Vec<f64>), _) =
            (rim.chain([(0.0, 0.0)]).unzip(), ((start + end) / 2.0).sin_cos());
        layers.push(pen.nth(at).at(Geom::Polygon, x, y));
        layers.push(lettering.text(
            1.07 * cosine,
            1.07 * sine,
            Texts::with_missing([labels.get(at)]),
            [(1.0 - cosine) / 2.0, (1.0 - sine) / 2.0],
        ));
        reached = end;
    }
    options.skip(&["radius", "init.angle"]);
    let mut sketch = Sketch::new(&mut options, layers, ["", ""]).limited(0, [-1.6, 1.6]).limited(1, [-1.1, 1.1]);
    sketch.plot.coordinates.ratio = Some(1.0);
    sketch.without(&["panel.border", "axis.text", "axis.ticks"]).draw(options)
}
