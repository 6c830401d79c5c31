//! Mosaics, of tables and of categorical outcomes.

use super::legend::entries;
use super::pen::{Pen, Trace};
use super::series::{Series, Sides, note_dropped, same_length, x_and_y};
use super::sketch::Sketch;
use crate::builtins::plots::options::Options;
use crate::eval::prelude::*;
use crate::plot::distribution::{bandwidth, density, round_edges};
use crate::plot::palette::{greys, spaced};
use crate::plot::table::{extent, sorted};
use crate::plot::{Aes, Colour, Geom, Layer, Legend, Stat, breaks};

const MOST_TILES: usize = 100_000;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("mosaicplot(x, data, color, ..., main, xlab, ylab)", mosaicplot)
        .invisible()
        .doc("Tiles whose areas show a table's counts. Give the table, or a formula such as `~ a + b`. `color` fills the last variable's levels.")
        .example("mosaicplot(~ Sex + Survived, data = Titanic, color = TRUE)"),
    Builtin::new("cdplot(x, y, bw, ..., data, col, main, xlab, ylab)", cdplot)
        .invisible()
        .doc("The share of each level of a factor as a smooth function of `x`: a look at the curve before a model is fitted.")
        .example("cdplot(factor(am) ~ wt, data = mtcars)"),
    Builtin::new("spineplot(x, y, breaks, ..., data, col, main, xlab, ylab)", |cx, call| {
        let mut options = Options::of(cx, call);
        if let Some(table) =
            options.get::<Value>("x")?.as_ref().and_then(Value::as_vector).filter(|table| table.axes().len() > 1)
        {
            return plot(options, table);
        }
        let [x, y] = x_and_y(&mut options)?;
        spine(options, &x, &y)
    })
    .invisible()
    .doc("The share of each level of a factor in bins of `x`, with each bin as wide as its count.")
    .example("spineplot(factor(am) ~ wt, data = mtcars)"),
];

/// A variable for each dimension, with a row for each cell.
fn dimensions(table: &Vector) -> Vec<Series> {
    let mut stride = 1;
    let variable = |axis: &Axis| {
        let levels = axis.labels.clone().unwrap_or_else(|| Vector::range(1, 1, axis.length).texts());
        let codes = (0..table.len()).map(|cell| Factor::code(cell / stride % axis.length)).collect();
        stride *= axis.length;
        Series::new(axis.title.as_deref().unwrap_or_default(), Factor { codes, levels, ordered: false })
    };
    table.axes().iter().map(variable).collect()
}

pub fn plot(mut options: Options, table: &Vector) -> Result<Value> {
    let (variables, counts) = (dimensions(table), Vector::from(table.doubles()));
    let title = options.call.code("x");
    let [only] = &variables[..] else { return mosaic(options, &variables, Some(counts), &title) };
    let (names, mut pen) = (only.values.texts(), Pen::of(&mut options)?);
    let numbers = Vector::from(names.clone()).doubles();
    let places: Vec<f64> =
        if numbers.iter().all(|number| number.is_finite()) { numbers.to_vec() } else { only.values.doubles().to_vec() };
    pen.widths = options.styles("lwd", Aes::Linewidth)?.unwrap_or(vec![2.0]);
    let layers = pen.trace(Trace::of(&mut options, Trace::Needles)?, &places.clone().into(), &counts);
    Sketch::new(&mut options, layers, [&only.name, &title])
        .limited(1, [0.0, f64::NAN])
        .named(Aes::X, places, names)
        .draw(options)
}

fn mosaic(mut options: Options, variables: &[Series], counts: Option<Vector>, title: &str) -> Result<Value> {
    let (Some(last), ..=8) = (variables.last(), variables.len()) else {
        return Err(options
            .invalid("x", "A mosaic needs a table of up to 8 variables.")
            .help("Make one with `table(a, b)`."));
    };
    let (last, name) = (Factor::of(&last.values), options.spelling(&["color", "col"]));
    let shades = |count| greys(0.3, 0.9, count).map(Colour::code).collect();
    let fills: Vec<f64> = match options.get::<Vector>(name)? {
        Some(given) if given.type_of() != Type::Logical => options.styles(name, Aes::Fill)?.unwrap_or(vec![f64::NAN]),
        None => vec![Colour::rgb(0xBE_BEBE).code()],
        _ => shades(last.levels.len().max(1)),
    };
    let mut pen = Pen::plain(&mut options);
    pen.fills = last.codes.iter().map(|code| fills[Factor::position(*code) % fills.len()]).collect();
    pen.colours = options.styles("border", Aes::Colour)?.unwrap_or(pen.colours);
    let mut layer = pen.layer(Geom::Rect).with_stat(Stat::Mosaic { gap: 0.02 });
    for (variable, depth) in variables.iter().zip(0..) {
        layer = layer.map(Aes::Part(depth), variable.values.clone());
    }
    let layer = counts.into_iter().fold(layer, |layer, counts| layer.map(Aes::Weight, counts));
    let [across, up] = crate::plot::mosaic_titles(variables.iter().map(|variable| variable.name.as_str()));
    let sketch = Sketch::new(&mut options, vec![layer], [&across, &up])
        .titled(title)
        .limited(0, [0.0, 1.0])
        .limited(1, [1.0, 0.0]);
    let mut sketch = sketch.without(&["panel.border", "axis.ticks"]);
    sketch.plot.scales.iter_mut().for_each(|(_, scale)| scale.expand = Some([0.005, 0.0, 0.005, 0.0]));
    sketch.draw(options)
}

fn mosaicplot(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let Some(Sides { left, right }) = Sides::of(&mut options, "x")? else {
        let table: Vector = options.need("x")?;
        return mosaic(options, &dimensions(&table), Some(table.doubles().into()), &call.code("x"));
    };
    let is_counted = call.get::<Option<Value>>(options.cx, "data")?.is_some_and(|data| data.inherits("table"));
    let counts = options.mask.as_ref().filter(|_| is_counted).and_then(|mask| mask.frame.column("Freq").cloned());
    let title = if call.has("data") { call.code("data") } else { String::new() };
    mosaic(options, &left.into_iter().chain(right).collect::<Vec<_>>(), counts, &title)
}

/// Numbers cut into bins, with the bins' edges.
fn binned(options: &mut Options, x: &Series) -> Result<(Factor, Vec<f64>)> {
    let numbers = x.places()?.doubles();
    let edges = match options.get::<Buffer<f64>>("breaks")? {
        Some(edges) if edges.len() > 1 => sorted(&edges),
        count => round_edges(&numbers, count.and_then(|count| Some((*count.first()? as usize).min(1000)))),
    };
    let bins = edges.len().saturating_sub(1);
    let is_inside = |value: f64| bins > 0 && (edges[0]..=edges[bins]).contains(&value);
    let codes = numbers.map(|value| {
        if is_inside(value) { edges.partition_point(|edge| *edge < value).max(1) as i32 } else { NA_INTEGER }
    });
    Ok((Factor { codes, levels: Vector::range(1, 1, bins).texts(), ordered: false }, edges))
}

/// A categorical outcome's shares at each level, or in each bin, of `x`. The last level is at the bottom, so that
/// the axis reads as its probability.
pub fn spine(mut options: Options, x: &Series, y: &Series) -> Result<Value> {
    same_length(x, y)?;
    let (groups, edges) =
        if x.has_categories() { (Factor::of(&x.values), Vec::new()) } else { binned(&mut options, x)? };
    let outcome = Factor::of(&y.values);
    let (parts, gap) = (outcome.levels.len().max(1), if x.has_categories() { 0.02 } else { 0.0 });
    if parts * groups.levels.len() > MOST_TILES {
        return Err(options.invalid("x", "There are too many categories to draw a tile for each pair."));
    }
    let mut counts = vec![0.0; parts * groups.levels.len()];
    let known = groups.codes.iter().zip(outcome.codes.iter()).filter(|(group, part)| !group.is_na() && !part.is_na());
    known.for_each(|(group, part)| counts[Factor::position(*group) * parts + Factor::position(*part)] += 1.0);
    let total: f64 = counts.iter().sum();
    note_dropped(options.cx, groups.codes.len() - total as usize);
    let (mut sides, mut starts) = (<[Vec<f64>; 4]>::default(), vec![0.0]);
    for column in counts.chunks(parts) {
        let (size, left, mut top) = (column.iter().sum::<f64>(), starts[starts.len() - 1], 1.0);
        for count in column {
            sides
                .iter_mut()
                .zip([left, left + size / total, top - count / size, top])
                .for_each(|(all, own)| all.push(own));
            top -= count / size;
        }
        starts.push(left + size / total + gap);
    }
    let pen = shades(&mut options, parts)?;
    let tiles = [Aes::Xmin, Aes::Xmax, Aes::Ymin, Aes::Ymax]
        .into_iter()
        .zip(sides)
        .fold(pen.layer(Geom::Rect), |layer, (aes, side)| layer.map(aes, side));
    let sketch = shares(&mut options, vec![tiles], pen, x, y);
    let mut sketch = match x.has_categories() {
        true => {
            sketch.named(Aes::X, starts.windows(2).map(|pair| (pair[0] + pair[1] - gap) / 2.0).collect(), groups.levels)
        }
        false => {
            sketch.named(Aes::X, starts.into_iter().take(edges.len()).collect(), Texts::of(breaks::written(&edges)))
        }
    };
    sketch.plot.scale_mut(Aes::X).marks_categories = x.has_categories();
    sketch.draw(options)
}

/// A fill for each of the outcome's levels.
fn shades(options: &mut Options, levels: usize) -> Result<Pen> {
    let mut pen = Pen::of_areas(options, greys(0.9, 0.3, levels).collect())?;
    pen.fills = pen.fills.iter().copied().cycle().take(levels).collect();
    Ok(pen)
}

/// Shares of the outcome `y` from 0 to 1, with a legend of its levels.
fn shares(options: &mut Options, layers: Vec<Layer>, pen: Pen, x: &Series, y: &Series) -> Sketch {
    let mut sketch = Sketch::new(options, layers, [&x.name, "Share"]).limited(1, [0.0, 1.0]).for_bars(Aes::Y);
    let entries = entries(&Factor::of(&y.values).levels, &[(pen, Geom::Rect)]);
    sketch.plot.legends.push(Legend { title: y.name.clone(), entries, is_unboxed: true, ..Legend::default() });
    sketch
}

fn cdplot(cx: &mut Cx, call: &Call) -> Result<Value> {
    const POINTS: usize = 512;
    let mut options = Options::of(cx, call);
    let [x, y] = x_and_y(&mut options)?;
    same_length(&x, &y)?;
    let mut groups = super::boxes::split(&x, std::slice::from_ref(&y))?;
    if !y.has_categories() || groups.len() > 100 {
        let error = Diagnostic::error("wrong-type", "The outcome must be a factor with few levels.").at(y.span);
        return Err(error.help(format!("Write `factor({})`.", y.name)));
    }
    groups.iter_mut().for_each(|(_, values)| values.retain(|value| value.is_finite()));
    let all: Vec<f64> = groups.iter().flat_map(|(_, values)| values).copied().collect();
    note_dropped(options.cx, x.values.len() - all.len());
    let (range, width) =
        (extent(&all).unwrap_or([0.0, 1.0]), options.positive("bw")?.unwrap_or_else(|| bandwidth(&all)));
    let mass = |values: &[f64]| {
        density(values, None, width, range, POINTS)
            .into_iter()
            .map(|height| height * values.len() as f64)
            .collect::<Vec<_>>()
    };
    let (total, pen, mut top) = (mass(&all), shades(&mut options, groups.len().max(1))?, vec![1.0; POINTS]);
    let mut layers = Vec::new();
    for (level, (_, values)) in groups.iter().enumerate() {
        let band = pen
            .nth(level)
            .layer(Geom::Ribbon)
            .map(Aes::X, spaced(range[0], range[1], POINTS).collect::<Vector>())
            .map(Aes::Ymax, top.clone());
        top.iter_mut().zip(mass(values)).zip(&total).for_each(|((top, own), total)| *top -= own / total);
        layers.push(band.map(Aes::Ymin, top.clone()));
    }
    shares(&mut options, layers, pen, &x, &y).draw(options)
}
