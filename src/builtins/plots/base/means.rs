//! `interaction.plot` and `dotchart`: one mark for each group's number.

use super::legend::entries;
use super::pen::{Pen, Trace};
use super::series::{Series, same_length};
use super::sketch::Sketch;
use crate::builtins::plots::options::Options;
use crate::builtins::plots::words::Words;
use crate::eval::prelude::*;
use crate::plot::{Aes, Colour, Corner, Dash, Geom, Legend};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("interaction.plot(x.factor, trace.factor, response, fun = mean, type = \"l\", legend = TRUE, trace.label, ..., col, lty, pch)", interaction)
        .invisible()
        .doc("The mean of `response` at each level of one factor, with a line for each level of another.")
        .example("interaction.plot(mtcars$cyl, mtcars$am, mtcars$vs)"),
    Builtin::new("dotchart(x, labels, ..., col, pch, xlim)", dots)
        .invisible()
        .doc("Each number as a point on its own labelled line.")
        .example("dotchart(tapply(mtcars$am, mtcars$cyl, mean))"),
];

fn places(count: usize) -> Vec<f64> {
    (1..=count).map(|place| place as f64).collect()
}

fn interaction(cx: &mut Cx, call: &Call) -> Result<Value> {
    const MOST_CELLS: usize = 10_000;
    let mut options = Options::of(cx, call);
    let (across, traces) = (Series::of(&mut options, "x.factor")?, Series::of(&mut options, "trace.factor")?);
    let response = Series::of(&mut options, "response")?;
    same_length(&across, &traces).and(same_length(&across, &response))?;
    let factors = [&across, &traces].map(|series| Factor::of(&series.values));
    let [count, lines] = factors.each_ref().map(|factor| factor.levels.len());
    if !(1..=MOST_CELLS).contains(&count.saturating_mul(lines)) {
        return Err(options.invalid("x.factor", "The two factors need from 1 to 10,000 combinations."));
    }
    let groups = Vector::list(factors.iter().map(|factor| Vector::from(factor.clone()).into()).collect());
    let args = [response.places()?.into(), groups.into(), options.need::<Value>("fun")?].map(Arg::positional);
    let means = call.builtin(options.cx, "tapply", &args)?;
    let means =
        Buffer::<f64>::from_value(&means).ok_or_else(|| options.invalid("fun", "`fun` must give one number."))?;
    let (mut pen, trace) = (Pen::of(&mut options)?, Trace::of(&mut options, Trace::Line)?);
    if !options.has("lty") {
        pen.dashes = Dash::NAMED[1..].iter().take(lines).rev().map(|(_, dash)| dash.code()).collect();
    }
    let line = |(at, means): (usize, &[f64])| pen.nth(at).trace(trace, &places(count).into(), &means.to_vec().into());
    let layers = means.chunks(count).enumerate().flat_map(line).collect();
    let title = format!("{} of {}", if call.has("fun") { call.code("fun") } else { "mean".into() }, response.name);
    let mut sketch = Sketch::new(&mut options, layers, [&across.name, &title]);
    let heading = options.title("trace.label")?.unwrap_or(traces.name);
    if options.need("legend")? {
        sketch = sketch.limited(0, [1.0, count as f64 + 0.3 * (count as f64 - 1.0).max(1.0)]);
        sketch.plot.legends.push(Legend {
            title: heading,
            entries: entries(&factors[1].levels, &[(pen, Geom::Path)]),
            bar: None,
            corner: Some(Corner::Share([1.0, 1.0])),
            is_horizontal: false,
            is_unboxed: true,
            magnified: None,
        });
    }
    sketch.named(Aes::X, places(count), factors[0].levels.clone()).draw(options)
}

fn dots(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let x = Series::of(&mut options, "x")?;
    if x.values.axes().len() > 1 {
        return Err(options.invalid("x", "`dotchart()` takes one number for each label.").help("Pick one column."));
    }
    let own = x.values.names().cloned().or_else(|| x.values.axes().first()?.labels.clone());
    let count = x.values.len();
    let labels = options.get::<Words>("labels")?.map(|words| words.0).or(own);
    let labels = labels.unwrap_or_else(|| Texts::repeat(Some(""), count));
    call.same_length(("x", count), ("labels", labels.len()))?;
    let mut guide = Pen::plain(&mut options).coloured(Colour::grey(75));
    guide.dashes = vec![Dash::NAMED[3].1.code()];
    let guides = guide.layer(Geom::Hline).map(Aes::Yintercept, places(count));
    let layers = vec![guides, Pen::of(&mut options)?.at(Geom::Point, x.places()?, places(count))];
    let sketch = Sketch::new(&mut options, layers, ["", ""]).limited(1, [0.5, count as f64 + 0.5]);
    sketch.named(Aes::Y, places(count), labels).draw(options)
}
