//! ggplot2: a plot is a value that grows by `+`, and whose mappings are evaluated when it is drawn.

pub mod arrange;
pub mod labels;
pub mod layers;
pub mod mapping;
pub mod panels;
pub mod positions;
pub mod quick;
mod resolve;
pub mod scales;
pub mod statistics;
pub mod themes;

use std::rc::Rc;

use self::arrange::Patchwork;
use self::layers::Recipe;
use self::mapping::Mapping;
use super::device;
use super::options::Options;
use crate::eval::prelude::*;
use crate::host::Stage;
use crate::plot::theme::Theme;
use crate::plot::{Aes, Figure, Plot};
use crate::value::Mask;

const POINTS: &str = "ggplot(mtcars, aes(x = wt, y = am)) + geom_point()";

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("ggplot(data, mapping, ...)", ggplot)
        .masked("...", "data")
        .doc("Start a plot of a table. `aes()` says which columns go where, and `+` adds layers, scales, labels and themes.")
        .example(POINTS),
    Builtin::new("+.gg(e1, e2)", plus)
        .doc("Add a layer, scale, label or theme to a plot. Adding a plot puts the two side by side.")
        .example(POINTS),
    Builtin::new("print.gg(x)", |cx, call| {
        let plot = call.get(cx, "x")?;
        draw(cx, plot)
    })
    .also(&["plot.gg", "grid.draw"])
    .invisible()
    .doc("Draw a ggplot. Inside a loop or a function it is only drawn by `print()`.")
    .example("print(ggplot(mtcars, aes(wt)) + geom_density())"),
    Builtin::new("last_plot()", |cx, _| Ok(last(cx).unwrap_or_default()))
        .doc("The ggplot that was last made or drawn.")
        .example("ggplot(mtcars, aes(wt, am)) + geom_point()\nlast_plot() + theme_bw()"),
    Builtin::new("layer_data(plot, i = 1)", layer_data)
        .also(&["get_layer_data"])
        .doc("The numbers that a plot's layer draws, as a data frame.")
        .example("layer_data(ggplot(mtcars, aes(factor(cyl))) + geom_bar())$count"),
];

#[derive(Clone, Default)]
pub struct Ggplot {
    data: Option<Mask>,
    mapping: Mapping,
    recipes: Vec<Recipe>,
    /// The code of each of the facets' variables.
    facets: Vec<Arg>,
    guides: Vec<(Aes, scales::Guide)>,
    /// All that needs no evaluating. Its layers go under the others.
    plot: Plot,
}

copied_object!(Ggplot, ["ggplot", "gg"], "a plot");

impl From<Plot> for Ggplot {
    fn from(plot: Plot) -> Self {
        Self { plot, ..Self::default() }
    }
}

/// Something that changes the plot that it is added to.
#[derive(Clone)]
struct Part(Rc<dyn Fn(&mut Ggplot)>);

copied_object!(Part, ["gg"], "a part of a plot");

/// What a script keeps from one ggplot to the next.
#[derive(Default)]
struct Memory {
    last: Option<Value>,
    theme: Theme,
}

impl<'a> Options<'a> {
    /// For a function whose result is added to a plot.
    fn of_part(cx: &'a mut Cx, call: &'a Call<'a>) -> Result<Self> {
        let first = call.args.first().filter(|arg| arg.name.is_none());
        if let Some(arg) = first
            .filter(|arg| cx.force(&arg.promise).is_ok_and(|value| value.inherits("gg") && !value.inherits("uneval")))
        {
            return Err(Diagnostic::error(
                "pipe-for-plus",
                format!("A pipe (`%>%` or `|>`) does not add `{}()` to a plot.", call.name),
            )
            .label(call.span, "this should be added")
            .context(if call.span.contains(arg.span()) { Span::NONE } else { arg.span() }, "this is piped")
            .help("After `ggplot()`, join the parts with `+` in place of the pipe."));
        }
        Ok(Self::of(cx, call))
    }

    fn into_part(self, change: impl Fn(&mut Ggplot) + 'static) -> Result<Value> {
        self.finish()?;
        Ok(Value::object(Part(Rc::new(change))))
    }
}

pub fn last(cx: &mut Cx) -> Option<Value> {
    cx.state::<Memory>().last.clone()
}

pub fn remember(cx: &mut Cx, plot: Value) -> Value {
    cx.state::<Memory>().last.insert(plot).clone()
}

pub fn figure(cx: &mut Cx, value: &Value) -> Result<Figure> {
    if let Some(patchwork) = value.downcast::<Patchwork>() {
        return crate::syntax::with_stack(|| patchwork.grid().try_map(|plot| figure(cx, plot)).map(Figure::Grid));
    }
    let plot = value.downcast::<Ggplot>().ok_or_else(|| not_a_plot(value))?;
    Ok(plot.resolve(cx)?.build(cx)?.into())
}

fn not_a_plot(value: &Value) -> Diagnostic {
    match value.inherits("gg") {
        true => Diagnostic::error("no-plot", "This is only a part of a plot, so there is nothing to draw.")
            .help("Add it to `ggplot(...)` with `+`. If the plot is on the line before, end that line with `+`."),
        false => Diagnostic::error("wrong-type", format!("A ggplot is needed here, but this is {}.", value.describe()))
            .help("Base graphics such as `plot()` and `hist()` are not values. To put them side by side, use `par(mfrow = c(1, 2))`."),
    }
}

pub fn draw(cx: &mut Cx, plot: Value) -> Result<Value> {
    let figure = figure(cx, &plot)?;
    super::base::page::leave(cx)?;
    device::show(cx, figure, Stage::Finished)?;
    Ok(remember(cx, plot))
}

fn ggplot(cx: &mut Cx, call: &Call) -> Result<Value> {
    let is_column = |arg: &&Arg| call.has("...") && arg.promise.expr().is_some_and(|expr| expr.as_name().is_some());
    let stray: Vec<&Arg> = call.quoted("mapping").filter(is_column).chain(call.quoted("...")).collect();
    if let Some(first) = stray.first() {
        let written =
            stray.iter().map(|arg| arg.name.map_or(String::new(), |name| format!("{name} = ")) + &mapping::code(arg));
        return Err(Diagnostic::error("missing-aesthetic", "`ggplot()` only looks for columns inside `aes()`.")
            .label(first.name_span.or(first.span()), "outside `aes()`")
            .help(format!("Write `aes({})`.", written.collect::<Vec<_>>().join(", "))));
    }
    let mut options = Options::of(cx, call);
    // The mapping may come first, where the table is named or left to the layers.
    let plot = match options.value("data")?.as_ref().and_then(Mapping::from_value) {
        Some(mapping) => Ggplot { data: mapping::table(&mut options, "mapping")?, mapping, ..Ggplot::default() },
        None => Ggplot {
            data: mapping::table(&mut options, "data")?,
            mapping: Mapping::of(&mut options)?,
            ..Ggplot::default()
        },
    };
    Ok(remember(cx, Value::object(plot)))
}

impl Ggplot {
    fn add(&mut self, more: &Value) -> Result<()> {
        match more {
            Value::Null => {}
            _ if let Some(part) = more.downcast::<Part>() => (part.0)(self),
            _ if let Some(mapping) = more.downcast::<Mapping>() => self.mapping.add(&mapping),
            _ if let Some(theme) = more.downcast::<Theme>() => self.plot.theme.add(&theme),
            Value::Vector(list) if list.is_list() && !list.is_frame() => {
                list.elements().try_for_each(|part| crate::syntax::with_stack(|| self.add(&part)))?;
            }
            _ => {
                let help = match more {
                    Value::Function(Function::Builtin(name)) => format!("Call it, with brackets: `{name}()`."),
                    _ => "Add a layer such as `geom_point()`. If the plot has ended, take out the `+` after its last part.".into(),
                };
                return Err(
                    Diagnostic::error("wrong-type", format!("I can't add {} to a plot.", more.describe())).help(help)
                );
            }
        }
        Ok(())
    }
}

fn plus(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (left, right): (Value, Value) = (call.get(cx, "e1")?, call.get(cx, "e2")?);
    if let (Some(mut theme), Some(more)) = (Theme::from_value(&left), right.downcast::<Theme>()) {
        theme.add(&more);
        return Ok(Value::object(theme));
    }
    if !left.inherits("ggplot") {
        let help = match left.as_frame() {
            Some(_) => format!("Start with `ggplot({}, aes(...))`.", call.code("e1")),
            None if left.inherits("uneval") => "Close the bracket of `ggplot(...)` before the `+`.".into(),
            None => "Start with `ggplot(table, aes(...))`, and end each line but the last with `+`.".into(),
        };
        let message = format!("Parts are added to a ggplot, but this is {}.", left.describe());
        return Err(Diagnostic::error("no-plot", message).at(call.span_of("e1")).help(help));
    }
    let sum = arrange::add(&left, &right).at(call.span_of("e2"))?;
    Ok(remember(cx, sum))
}

fn layer_data(cx: &mut Cx, call: &Call) -> Result<Value> {
    let given = if call.has("plot") { call.get(cx, "plot")? } else { last(cx).unwrap_or_default() };
    let plot = given.downcast::<Ggplot>().ok_or_else(|| not_a_plot(&given).at(call.span_of("plot")))?;
    let (chart, number) = (plot.resolve(cx)?.build(cx)?, call.get::<usize>(cx, "i")?);
    let layer = chart.layers.get(number.wrapping_sub(1));
    let lacking =
        || call.invalid("i", format!("This plot has {}.", crate::diagnostic::count(chart.layers.len(), "layer")));
    Ok(layer.ok_or_else(lacking)?.frame().into())
}
