//! Several ggplots in one picture, as gridExtra, patchwork and cowplot write it.

use super::{Ggplot, Options, draw, not_a_plot, remember};
use crate::eval::prelude::*;
use crate::plot::Grid;
use crate::syntax::with_stack;

macro_rules! two {
    ($code:literal) => {
        concat!(
            "a <- ggplot(mtcars, aes(wt, am)) + geom_point()\nb <- ggplot(mtcars, aes(wt)) + geom_density()\n",
            $code
        )
    };
}

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("grid.arrange(..., grobs, nrow, ncol, widths, heights, top)", |cx, call| {
        let all = arranged(cx, call)?;
        draw(cx, all)
    })
    .invisible()
    .doc("Draw several ggplots in rows and columns. `widths` and `heights` share out the room, and `top` is a title.")
    .example(two!("grid.arrange(a, b, ncol = 2)")),
    Builtin::new("wrap_plots(..., plotlist, nrow, ncol, widths, heights)", arranged)
        .also(&["plot_grid", "ggarrange", "arrangeGrob"])
        .doc("Several ggplots as one, to print or to save.")
        .example(two!("wrap_plots(a, b, ncol = 1)")),
    Builtin::new("|.gg(e1, e2)", |cx, call| join(cx, call, Shape { rows: Some(1), ..Shape::default() }))
        .doc("Put plots side by side.")
        .example(two!("a | b")),
    Builtin::new("/.gg(e1, e2)", |cx, call| join(cx, call, Shape { columns: Some(1), ..Shape::default() }))
        .doc("Put one plot above another.")
        .example(two!("a / b")),
    Builtin::new("&.gg(e1, e2)", |cx, call| add_to_all(&call.get(cx, "e1")?, &call.get(cx, "e2")?))
        .doc("Add a part to each of several plots.")
        .example(two!("(a | b) & theme_bw()")),
    Builtin::new("plot_layout(ncol, nrow, ..., widths, heights)", layout)
        .doc("How plots that were joined with `+` are laid out.")
        .example(two!("a + b + plot_layout(widths = c(2, 1))")),
    Builtin::new("plot_annotation(title, subtitle, ...)", layout)
        .doc("A title over several plots.")
        .example(two!("a + b + plot_annotation(\"Weight\")")),
];

const MOST_PLOTS: usize = 400;

#[derive(Clone, Default)]
struct Shape {
    rows: Option<usize>,
    columns: Option<usize>,
    widths: Option<Vec<f64>>,
    heights: Option<Vec<f64>>,
    title: Option<String>,
}

copied_object!(Shape, ["plot_layout", "gg"], "a layout of plots");

#[derive(Clone)]
pub struct Patchwork {
    /// Each is a ggplot or a patchwork. NULL leaves a gap.
    plots: Vec<Value>,
    shape: Shape,
    /// How many ggplots it holds, however deep.
    size: usize,
}

copied_object!(Patchwork, ["patchwork", "ggplot", "gg"], "several plots");

impl Shape {
    fn of(options: &mut Options) -> Result<Self> {
        let mut sizes = |names: &[&'static str]| -> Result<Option<Vec<f64>>> {
            let name = options.spelling(names);
            match options.get::<Buffer<f64>>(name)? {
                Some(sizes) if sizes.is_empty() || !sizes.iter().all(|size| *size > 0.0 && size.is_finite()) => {
                    Err(options.invalid(name, format!("`{name}` must be numbers above 0.")))
                }
                sizes => Ok(sizes.map(|sizes| sizes.to_vec())),
            }
        };
        let (widths, heights) = (sizes(&["widths", "rel_widths"])?, sizes(&["heights", "rel_heights"])?);
        let lines = [options.title(options.spelling(&["title", "top"]))?, options.title("subtitle")?];
        let title = lines.into_iter().flatten().reduce(|above, below| format!("{above}\n{below}"));
        options.skip(&[
            "labels",
            "label_size",
            "legend",
            "bottom",
            "left",
            "right",
            "caption",
            "theme",
            "axes",
            "axis_titles",
        ]);
        Ok(Self {
            rows: options.count("nrow", MOST_PLOTS)?,
            columns: options.count("ncol", MOST_PLOTS)?,
            widths,
            heights,
            title,
        })
    }

    fn or(self, old: Self) -> Self {
        let (rows, columns) =
            if self.rows.or(self.columns).is_some() { (self.rows, self.columns) } else { (old.rows, old.columns) };
        Self {
            rows,
            columns,
            widths: self.widths.or(old.widths),
            heights: self.heights.or(old.heights),
            title: self.title.or(old.title),
        }
    }
}

impl Patchwork {
    fn value(plots: Vec<Value>, shape: Shape) -> Result<Value> {
        if let Some(odd) = plots.iter().find(|plot| !plot.is_null() && !plot.inherits("ggplot")) {
            return Err(not_a_plot(odd));
        }
        let size = plots.iter().map(|plot| plot.downcast::<Self>().map_or(1, |inner| inner.size + 1)).sum();
        if size > MOST_PLOTS {
            return Err(Diagnostic::error("out-of-range", format!("A picture holds at most {MOST_PLOTS} plots.")));
        }
        Ok(Value::object(Self { plots, shape, size }))
    }

    pub fn grid(&self) -> Grid<Value> {
        let (shape, count) = (&self.shape, self.plots.len().max(1));
        let rows = shape.rows.or(shape.heights.as_ref().filter(|_| shape.widths.is_none()).map(Vec::len));
        let usual = if count <= 3 { count } else { (count as f64).sqrt().ceil() as usize };
        let columns = shape
            .columns
            .or(rows.map(|rows| count.div_ceil(rows)))
            .or(shape.widths.as_ref().map(Vec::len))
            .unwrap_or(usual);
        let rows = count.div_ceil(columns).max(shape.rows.unwrap_or(1));
        let sizes = |given: &Option<Vec<f64>>, count| {
            given.as_deref().unwrap_or(&[1.0]).iter().copied().cycle().take(count).collect()
        };
        Grid {
            cells: self.plots.iter().map(|plot| Some(plot.clone()).filter(|plot| !plot.is_null())).collect(),
            widths: sizes(&shape.widths, columns),
            heights: sizes(&shape.heights, rows),
            title: shape.title.clone().unwrap_or_default(),
        }
    }
}

/// `plots + more`. A part goes to the last of several plots.
pub fn add(plots: &Value, more: &Value) -> Result<Value> {
    let several = Patchwork::from_value(plots);
    let is_open = |several: &Patchwork| several.shape.rows.or(several.shape.columns).is_none();
    match (several, Shape::from_value(more)) {
        (Some(several), Some(shape)) => Patchwork::value(several.plots, shape.or(several.shape)),
        (None, Some(shape)) => Patchwork::value(vec![plots.clone()], shape),
        (Some(several), _) if more.inherits("ggplot") && is_open(&several) => {
            Patchwork::value([several.plots, vec![more.clone()]].concat(), several.shape)
        }
        _ if more.inherits("ggplot") => Patchwork::value(vec![plots.clone(), more.clone()], Shape::default()),
        (Some(mut several), _) => {
            let last = several.plots.pop().unwrap_or_default();
            several.plots.push(with_stack(|| add(&last, more))?);
            Ok(Value::object(several))
        }
        (None, _) => {
            let mut plot = Ggplot::from_value(plots).ok_or_else(|| not_a_plot(plots))?;
            plot.add(more)?;
            Ok(Value::object(plot))
        }
    }
}

fn add_to_all(plots: &Value, more: &Value) -> Result<Value> {
    let Some(several) = Patchwork::from_value(plots) else {
        return if plots.is_null() { Ok(Value::Null) } else { add(plots, more) };
    };
    Patchwork::value(
        several.plots.iter().map(|plot| with_stack(|| add_to_all(plot, more))).collect::<Result<_>>()?,
        several.shape,
    )
}

fn join(cx: &mut Cx, call: &Call, shape: Shape) -> Result<Value> {
    let left: Value = call.get(cx, "e1")?;
    let same_way = Patchwork::from_value(&left)
        .filter(|several| (several.shape.rows, several.shape.columns) == (shape.rows, shape.columns));
    let (mut plots, shape) = same_way.map_or((vec![left], shape), |several| (several.plots, several.shape));
    plots.push(call.get(cx, "e2")?);
    Ok(remember(cx, Patchwork::value(plots, shape)?))
}

fn arranged(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let mut shape = Shape::of(&mut options)?;
    let mut plots: Vec<Value> =
        options.get::<Vector>(options.spelling(&["plotlist", "grobs"]))?.iter().flat_map(Vector::elements).collect();
    for (name, arg) in options.unused() {
        match options.cx.force(&arg.promise)? {
            Value::Vector(list) if name.is_empty() && list.is_list() && !list.is_frame() => {
                plots.extend(list.elements())
            }
            plot if plot.inherits("ggplot") || name.is_empty() && plot.is_null() => plots.push(plot),
            other if name.is_empty() => return Err(not_a_plot(&other).at(arg.span())),
            _ => continue,
        }
        options.arg(name);
    }
    // gridExtra fills a column first.
    if ["grid.arrange", "arrangeGrob"].contains(&call.name.as_str())
        && shape.rows.or(shape.columns).is_none()
        && shape.widths.is_none()
    {
        shape.rows =
            Some(if plots.len() <= 3 { plots.len().max(1) } else { (plots.len() as f64).sqrt().ceil() as usize });
    }
    Ok(remember(options.finish()?, Patchwork::value(plots, shape)?))
}

fn layout(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let shape = Shape::of(&mut options)?;
    options.finish()?;
    Ok(Value::object(shape))
}
