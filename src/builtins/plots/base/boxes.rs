//! `boxplot` and `stripchart`.

use super::pen::Pen;
use super::series::{Series, Sides, note_dropped};
use super::sketch::{Sketch, turned};
use crate::builtins::plots::gg::mapping;
use crate::builtins::plots::options::Options;
use crate::builtins::plots::words::Words;
use crate::eval::prelude::*;
use crate::plot::distribution::{BoxEnds, BoxSummary};
use crate::plot::{Aes, Colour, Geom, Layer, Position, Stat};
use crate::value::{KeyOrder, Keys};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("boxplot(x, ..., data, formula, names, col, border, horizontal = FALSE, range = 1.5, outline = TRUE, plot = TRUE, main, xlab, ylab)", |cx, call| {
        let mut options = Options::of(cx, call);
        let (groups, [across, up]) = groups(&mut options)?;
        draw(options, groups, [&across, &up])
    })
    .own_visibility()
    .doc("A box for each group, from a formula such as `y ~ group`, or from vectors. It gives the numbers that it draws.")
    .example("boxplot(mpg ~ am, data = mtcars, names = c(\"automatic\", \"manual\"))"),
    Builtin::new("boxplot.stats(x, coef = 1.5)", |cx, call| {
        let mut options = Options::of(cx, call);
        let summary = BoxSummary::of(&options.need::<Buffer<f64>>("x")?, BoxEnds::Hinges, reach(&mut options, "coef")?);
        let notch = summary.notch().to_vec();
        Ok(Vector::record([
            ("stats", summary.five.to_vec().into()),
            ("n", summary.count.into()),
            ("conf", notch.into()),
            ("out", summary.outliers.into()),
        ])
        .into())
    })
    .doc("The whiskers, hinges and median of a boxplot, and its outliers.")
    .example("boxplot.stats(mtcars$hp)$out"),
    Builtin::new("stripchart(x, ..., data, method = \"overplot\", jitter = 0.1, vertical = FALSE, group.names, col, pch)", stripchart)
        .invisible()
        .doc("Each group's values as points along a line. `method = \"jitter\"` spreads them out, and \"stack\" piles up ties.")
        .example("stripchart(mpg ~ am, data = mtcars, method = \"jitter\")"),
];

const MOST_GROUPS: usize = 10_000;

type Groups = Vec<(String, Vec<f64>)>;

/// The values at each combination of some variables' levels, with the first varying fastest.
pub fn split(values: &Series, by: &[Series]) -> Result<Groups> {
    let factors: Vec<Factor> = by.iter().map(|variable| Factor::of(&variable.values)).collect();
    if factors.iter().map(|factor| factor.levels.len() as f64).product::<f64>() > MOST_GROUPS as f64 {
        let error = Diagnostic::error("out-of-range", "This would make more than 10,000 boxes.").at(by[0].span);
        return Err(error.help("The numbers go before `~` and the groups after it, as in `age ~ outcome`."));
    }
    let mut groups = vec![(String::new(), Vec::new())];
    for factor in &factors {
        let joined = |old: &str, level: &str| if old.is_empty() { level.into() } else { format!("{old}.{level}") };
        groups = factor
            .levels
            .strs()
            .flat_map(|level| groups.iter().map(move |(old, _)| (joined(old, level), Vec::new())))
            .collect();
    }
    if values.has_categories() {
        let message = format!("A box needs numbers, but `{}` holds categories.", values.name);
        let help = format!("The numbers go before `~`: `{} ~ {}`.", by[0].name, values.name);
        return Err(Diagnostic::error("wrong-type", message).at(values.span).help(help));
    }
    for (row, value) in values.places()?.doubles().iter().enumerate() {
        let place = |later: usize, factor: &Factor| {
            Some(later * factor.levels.len() + Some(Factor::position(factor.codes[row])).filter(|at| *at != MISSING)?)
        };
        factors.iter().rev().try_fold(0, place).into_iter().for_each(|at| groups[at].1.push(*value));
    }
    Ok(groups)
}

/// With the titles of the axes.
fn groups(options: &mut Options) -> Result<(Groups, [String; 2])> {
    if let Some(Sides { left, right }) = Sides::of(options, options.spelling(&["x", "formula"]))? {
        let values = left.ok_or_else(|| options.invalid("x", "The numbers go before `~`, as in `age ~ outcome`."))?;
        let names: Vec<&str> = right.iter().map(|variable| variable.name.as_str()).collect();
        return Ok((split(&values, &right)?, [names.join(" : "), values.name]));
    }
    let first = Series::of(options, "x")?;
    if let (true, Some(numbers)) = (first.has_categories(), options.unnamed().first()) {
        let message = format!("`boxplot()` draws a box of each argument, but `{}` holds categories.", first.name);
        let help = format!("For a box in each category, write `boxplot({} ~ {})`.", mapping::code(numbers), first.name);
        return Err(Diagnostic::error("wrong-type", message).at(first.span).help(help));
    }
    let mut columns = match first.values.is_list() || first.values.as_matrix().is_some() {
        true => {
            let list = if first.values.is_list() {
                first.values.into()
            } else {
                options.call.builtin(options.cx, "as.data.frame", &[Arg::positional(first.values)])?
            };
            let list = Vector::from_value(&list).unwrap_or_else(|| Vector::list(Vec::new()));
            let name = |at: usize| list.names().map_or_else(|| (at + 1).to_string(), |names| names.str(at).into());
            list.elements()
                .enumerate()
                .filter_map(|(at, item)| Some(Series::new(&name(at), item.as_vector()?.clone())))
                .collect()
        }
        false => vec![Series { name: if options.unnamed().is_empty() { "" } else { "1" }.into(), ..first }],
    };
    for arg in options.unnamed() {
        columns.push(Series {
            span: arg.span(),
            ..Series::new(&(columns.len() + 1).to_string(), options.call.convert::<Vector>(options.cx, arg)?)
        });
    }
    let groups = columns.into_iter().map(|column| Ok((column.name.clone(), column.places()?.doubles().to_vec())));
    Ok((groups.collect::<Result<_>>()?, Default::default()))
}

/// How far whiskers may reach, where 0 means without limit.
fn reach(options: &mut Options, name: &'static str) -> Result<f64> {
    Ok(options.finite(name)?.map_or(1.5, |times| if times > 0.0 { times } else { 1e300 }))
}

/// The groups end to end, each at its number and in its own style.
fn laid_out(pen: &Pen, geom: Geom, groups: &Groups) -> Layer {
    let each = |codes: &[f64]| -> Vec<f64> {
        groups.iter().zip(codes.iter().cycle()).flat_map(|((_, values), code)| vec![*code; values.len()]).collect()
    };
    let numbers = each(&(1..=groups.len()).map(|number| number as f64).collect::<Vec<_>>());
    let mut layer = pen
        .at(geom, numbers.clone(), groups.iter().flat_map(|(_, values)| values).copied().collect::<Vector>())
        .map(Aes::Group, numbers);
    layer
        .fixed
        .iter_mut()
        .filter(|(_, codes)| codes.len() > 1 && groups.iter().any(|(_, values)| !values.is_empty()))
        .for_each(|(_, codes)| *codes = each(codes));
    layer
}

fn sketch(options: &mut Options, layer: Layer, names: Texts, mut titles: [&str; 2], is_horizontal: bool) -> Sketch {
    if is_horizontal {
        titles.reverse();
    }
    let (axis, count) = (usize::from(is_horizontal), names.len());
    let sketch =
        Sketch::new(options, vec![turned(layer, is_horizontal)], titles).limited(axis, [0.5, count as f64 + 0.5]);
    sketch.named([Aes::X, Aes::Y][axis], (1..=count).map(|number| number as f64).collect(), names)
}

fn names(options: &mut Options, parameter: &'static str, groups: &Groups) -> Result<Texts> {
    match options.get::<Words>(parameter)? {
        Some(Words(names)) if names.len() != groups.len() => {
            Err(options.invalid(parameter, format!("There are {} names for {} groups.", names.len(), groups.len())))
        }
        given => Ok(given.map_or_else(|| Texts::of(groups.iter().map(|(name, _)| name)), |words| words.0)),
    }
}

pub fn draw(mut options: Options, groups: Groups, titles: [&str; 2]) -> Result<Value> {
    let (names, reach, is_horizontal) =
        (names(&mut options, "names", &groups)?, reach(&mut options, "range")?, options.or("horizontal", false)?);
    let summaries: Vec<BoxSummary> =
        groups.iter().map(|(_, values)| BoxSummary::of(values, BoxEnds::Hinges, reach)).collect();
    let (pen, shows_outliers) =
        (Pen::of_areas(&mut options, vec![Colour::rgb(0xD3_D3D3)])?, options.or("outline", true)?);
    let geom =
        Geom::Boxplot { outliers: Vec::from_iter((!shows_outliers).then_some((Aes::Shape, f64::NAN))), stapled: true };
    let width = options.positive("boxwex")?.unwrap_or(if groups.len() > 1 { 0.8 } else { 0.4 });
    let layer = Layer {
        width: Some(width),
        flipped: Some(is_horizontal),
        stat: Stat::Boxplot { ends: BoxEnds::Hinges, reach },
        ..laid_out(&pen, geom, &groups)
    };
    let mut sketch = sketch(&mut options, layer, names.clone(), titles, is_horizontal);
    if let Some(ends) =
        crate::plot::table::extent(&summaries.iter().flat_map(|summary| summary.five).collect::<Vec<_>>())
            .filter(|_| !shows_outliers)
    {
        sketch = sketch.limited(usize::from(!is_horizontal), ends);
    }
    let is_drawn = options.or("plot", true)?;
    if is_drawn {
        note_dropped(
            options.cx,
            groups.iter().flat_map(|(_, values)| values).filter(|value| !value.is_finite()).count(),
        );
        sketch.draw(options.again())?;
    }
    options.cx.visible = !is_drawn;
    let columns = |rows, cells: Vec<f64>| {
        Vector::from(cells).with_axes(vec![Axis::new(rows, None), Axis::new(groups.len(), None)]).into()
    };
    let all = |part: &dyn Fn(usize, &BoxSummary) -> Vec<f64>| {
        summaries.iter().enumerate().flat_map(|(at, summary)| part(at, summary)).collect::<Vec<f64>>()
    };
    Ok(Vector::record([
        ("stats", columns(5, all(&|_, summary| summary.five.into()))),
        ("n", all(&|_, summary| vec![summary.count as f64]).into()),
        ("conf", columns(2, all(&|_, summary| summary.notch().into()))),
        ("out", all(&|_, summary| summary.outliers.clone()).into()),
        ("group", all(&|at, summary| vec![at as f64 + 1.0; summary.outliers.len()]).into()),
        ("names", names.into()),
    ])
    .into())
}

#[derive(Clone, PartialEq)]
enum Ties {
    Overlaid,
    Spread,
    Piled,
}

/// Each value's group number, raised a step for each equal value before it.
fn piled(groups: &Groups) -> Vec<f64> {
    let mut ranks = Vec::new();
    for ((_, values), number) in groups.iter().zip(1..) {
        let keys = Keys::of(&values.clone().into(), KeyOrder::FirstSeen);
        let mut seen = vec![0.0; keys.count];
        for code in &keys.codes {
            ranks.push((f64::from(number), seen[*code as usize]));
            seen[*code as usize] += 1.0;
        }
    }
    let step = (0.45 / ranks.iter().map(|(_, rank)| *rank).fold(1.0, f64::max)).min(0.03 * groups.len() as f64);
    ranks.into_iter().map(|(number, rank)| number + rank * step).collect()
}

fn stripchart(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let (groups, [across, up]) = groups(&mut options)?;
    let (names, is_horizontal) = (names(&mut options, "group.names", &groups)?, !options.need::<bool>("vertical")?);
    let methods = [("overplot", Ties::Overlaid), ("jitter", Ties::Spread), ("stack", Ties::Piled)];
    let (ties, jitter) = (options.choice("method", &methods)?, options.need::<f64>("jitter")?);
    let spread = if ties == Some(Ties::Spread) { jitter } else { 0.0 };
    let amounts = if is_horizontal { [0.0, spread] } else { [spread, 0.0] }.map(Some);
    let mut layer = Layer {
        position: Position::Jitter { amounts, seed: Some(1), dodge: None },
        ..laid_out(&Pen::of(&mut options)?, Geom::Point, &groups)
    };
    if ties == Some(Ties::Piled) {
        layer = layer.map(Aes::X, piled(&groups));
    }
    sketch(&mut options, layer, names, [&across, &up], is_horizontal).draw(options)
}
