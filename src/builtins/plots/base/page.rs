//! The picture that base graphics are drawing, and `par`.

use crate::builtins::plots::options::{Options, cosmetic_note, is_cosmetic};
use crate::builtins::plots::{device, mistakes};
use crate::eval::prelude::*;
use crate::host::Stage;
use crate::plot::{Aes, Figure, Grid, Layer, Plot};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("par(..., mfrow, mfcol, no.readonly)", par)
        .own_visibility()
        .doc(
            "`mfrow = c(rows, columns)` puts the next plots side by side in one picture. lgr works out margins itself.",
        )
        .example("par(mfrow = c(1, 2))\nhist(mtcars$wt)\nplot(am ~ wt, data = mtcars)"),
    Builtin::new("layout(mat)", layout)
        .invisible()
        .doc("As `par(mfrow)` or `par(mfcol)`, from a matrix that numbers the plots by row or by column.")
        .example("layout(matrix(1:2, nrow = 1))\nhist(mtcars$wt)\nhist(mtcars$hp)"),
];

const MOST_PLOTS: usize = 400;

#[derive(Clone, Copy)]
struct Shape {
    rows: usize,
    columns: usize,
    by_column: bool,
}

impl Default for Shape {
    fn default() -> Self {
        Self { rows: 1, columns: 1, by_column: false }
    }
}

#[derive(Default)]
struct Page {
    shape: Shape,
    plots: Vec<Plot>,
    title: String,
    is_shown: bool,
    has_changes: bool,
}

/// The size of text, which is smaller where plots share a picture.
pub fn text_size(cx: &mut Cx) -> f64 {
    let Shape { rows, columns, .. } = cx.state::<Page>().shape;
    [12.0, 12.0, 10.0, 8.0, 7.0][rows.max(columns).min(4)]
}

pub fn start(cx: &mut Cx, plot: Plot) -> Result<()> {
    plot.layers.iter().filter_map(mistakes::tangled_curve).for_each(|doubt| cx.advise(doubt));
    let page = cx.state::<Page>();
    if page.plots.len() >= page.shape.rows * page.shape.columns {
        leave(cx)?;
    }
    let page = cx.state::<Page>();
    page.plots.push(plot);
    page.has_changes = true;
    Ok(())
}

/// The plot that additions go to.
pub fn current<'a>(cx: &'a mut Cx, call: &Call) -> Result<&'a mut Plot> {
    let page = cx.state::<Page>();
    page.has_changes |= !page.plots.is_empty();
    page.plots.last_mut().ok_or_else(|| {
        Diagnostic::error("no-plot", format!("`{}()` adds to a plot here, but none has been started.", call.name)).help(
            "Call `plot()` first, in the same chunk. To add to a ggplot, use `+` and a layer such as `geom_abline()`.",
        )
    })
}

/// Adds layers to the last plot.
pub fn extend(cx: &mut Cx, call: &Call, layers: Vec<Layer>) -> Result<()> {
    let plot = current(cx, call)?;
    let doubts =
        [mistakes::log_odds_over_outcomes(&plot.layers, &layers), layers.iter().find_map(mistakes::tangled_curve)];
    plot.layers.extend(layers);
    doubts.into_iter().flatten().for_each(|doubt| cx.advise(doubt));
    Ok(())
}

/// A title over all the plots of the picture.
pub fn entitle(cx: &mut Cx, title: String) {
    cx.state::<Page>().title = title;
}

/// The ends of an axis as it is drawn, with its margins, in the data's units.
pub fn reach(plot: &Plot, axis: usize, has_margins: bool) -> [f64; 2] {
    let scale = plot.scale([Aes::X, Aes::Y][axis]);
    let [start, end] = plot.coordinates.zoom[axis].map(|end| scale.transform.apply(end));
    let margin = if has_margins { scale.expand.map_or(0.0, |expand| expand[2]) * (end - start) } else { 0.0 };
    [start - margin, end + margin].map(|end| scale.transform.undo(end))
}

pub fn show_changes(cx: &mut Cx) -> Result<()> {
    let page = cx.state::<Page>();
    if !std::mem::take(&mut page.has_changes) {
        return Ok(());
    }
    let (Shape { rows, columns, by_column }, plots) = (page.shape, std::mem::take(&mut page.plots));
    let (title, stage) = (page.title.clone(), if page.is_shown { Stage::Changed } else { Stage::Started });
    let cell = |at: usize| plots.get(if by_column { at % columns * rows + at / columns } else { at });
    let grid = Grid { title, ..Grid::new((0..rows * columns).map(cell).collect(), columns, rows) };
    // A plot that cannot be built is dropped, or every later statement would fail with it.
    let figure = Figure::Grid(grid.try_map(|plot| Ok(plot.build(cx)?.into()))?);
    let page = cx.state::<Page>();
    (page.plots, page.is_shown) = (plots, true);
    device::show(cx, figure, stage)
}

/// Ends the picture, so that the next plot starts another.
pub fn leave(cx: &mut Cx) -> Result<()> {
    let shown = show_changes(cx);
    let page = cx.state::<Page>();
    *page = Page { shape: page.shape, ..Page::default() };
    shown
}

pub fn reset(cx: &mut Cx) {
    *cx.state::<Page>() = Page::default();
}

/// Draws a plot that takes a whole picture, whatever `par()` has set.
pub fn show_alone(cx: &mut Cx, plot: &Plot) -> Result<()> {
    let figure = plot.build(cx)?.into();
    leave(cx)?;
    device::show(cx, figure, Stage::Finished)
}

/// Draws plots side by side, in a picture of their own.
pub fn show_together(cx: &mut Cx, plots: &[Plot], columns: usize) -> Result<()> {
    let grid = Grid::new(plots.iter().map(Some).collect(), columns, plots.len().div_ceil(columns));
    let figure = Figure::Grid(grid.try_map(|plot| Ok(plot.build(cx)?.into()))?);
    leave(cx)?;
    device::show(cx, figure, Stage::Finished)
}

fn reshape(cx: &mut Cx, sizes: &[f64], by_column: bool) -> Result<()> {
    match *sizes {
        [rows, columns] if rows.min(columns) >= 1.0 && rows * columns <= MOST_PLOTS as f64 => {
            leave(cx)?;
            cx.state::<Page>().shape = Shape { rows: rows as usize, columns: columns as usize, by_column };
            Ok(())
        }
        _ => Err(Diagnostic::error(
            "bad-argument",
            format!("This needs a number of rows and of columns, for at most {MOST_PLOTS} plots."),
        )
        .help("For two plots side by side, write `par(mfrow = c(1, 2))`.")),
    }
}

fn par(cx: &mut Cx, call: &Call) -> Result<Value> {
    let Shape { rows, columns, .. } = cx.state::<Page>().shape;
    let old = Value::from(vec![rows as i32, columns as i32]);
    let mut options = Options::of(cx, call);
    options.arg("no.readonly");
    let mut settings = Vec::new();
    for arg in options.unnamed() {
        let given: Vector = call.convert(options.cx, arg)?;
        match (given.is_list(), given.texts().get(0)) {
            (true, _) => settings.extend(given.field("mfrow").map(|sizes| (sizes, false, arg.span()))),
            (_, Some("mfrow" | "mfcol")) => return Ok(old),
            (_, Some("usr")) => {
                let plot = cx.state::<Page>().plots.last();
                return Ok([0, 1].map(|axis| plot.map_or([0.0, 1.0], |plot| reach(plot, axis, true))).concat().into());
            }
            _ => {
                return Err(Diagnostic::error("bad-argument", "lgr's `par()` can only tell \"mfrow\" and \"usr\".")
                    .at(arg.span()));
            }
        }
    }
    for name in ["mfrow", "mfcol"] {
        settings.extend(options.get::<Value>(name)?.map(|sizes| (sizes, name == "mfcol", options.span_of(name))));
    }
    if options.or("new", false)? {
        return Err(options
            .invalid("new", "lgr does not draw one plot over another, since their axes would differ.")
            .help("Add to the first with `lines()`, `points()` or `add = TRUE`."));
    }
    // One note is enough for a call that sets several margins.
    let cosmetic: Vec<_> = options.unused().into_iter().filter(|(name, _)| is_cosmetic(name)).collect();
    cosmetic.iter().for_each(|(name, _)| _ = options.arg(name));
    let names: Vec<&str> = cosmetic.iter().map(|(name, _)| *name).collect();
    cosmetic.first().into_iter().for_each(|(_, arg)| options.cx.advise(cosmetic_note(&names.join("` or `"), arg)));
    let cx = options.finish()?;
    for (sizes, by_column, span) in settings {
        reshape(cx, &Buffer::<f64>::from_value(&sizes).map(|sizes| sizes.to_vec()).unwrap_or_default(), by_column)
            .at(span)?;
    }
    cx.visible = call.args.is_empty() || call.has("no.readonly");
    Ok(Vector::record([("mfrow", old)]).into())
}

fn layout(cx: &mut Cx, call: &Call) -> Result<Value> {
    let numbers: Vector = call.get(cx, "mat")?;
    let (rows, cells) = (numbers.row_count().max(1), numbers.doubles());
    let columns = cells.len() / rows;
    let is_numbered =
        |number: &dyn Fn(usize) -> usize| cells.iter().enumerate().all(|(at, cell)| *cell == (number(at) + 1) as f64);
    let by_column = is_numbered(&|at| at);
    if !by_column && !is_numbered(&|at| at % rows * columns + at / rows) {
        return Err(call
            .invalid("mat", "lgr lays out plots of one size, numbered by row or by column.")
            .help("Use `par(mfrow = c(rows, columns))`."));
    }
    reshape(cx, &[rows as f64, columns as f64], by_column).map(|()| cells.len().into())
}
