//! `plot`, and its kin that draw points and curves.

use super::pen::{Pen, Trace};
use super::series::{self, Series, Sides, note_dropped, same_length};
use super::sketch::Sketch;
use super::{bars, boxes, page, tables};
use crate::builtins::plots::options::Options;
use crate::eval::prelude::*;
use crate::plot::palette::spaced;
use crate::plot::table::extent;
use crate::plot::{Aes, Arrangement, Colour, Dash, Facets, Geom, StripText, Transform};
use crate::syntax::Name;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("plot(x, y, type, ..., data, main, xlab, ylab, xlim, ylim, col, pch, lty, lwd, cex, log)", plot)
        .generic()
        .also(&["plot.default"])
        .masked("...", "data")
        .quoting("col pch cex")
        .invisible()
        .doc("Draw points, or with `type = \"l\"` a line, from two vectors or a formula. A factor gives bars or boxes, a table a mosaic, and a data \
             frame every pair of columns. It also draws a model's residuals, and what `confusion()`, `thresholds()`, `roc()` and `odds_ratios()` give.")
        .example("plot(am ~ wt, data = mtcars, pch = 19, main = \"Lighter cars are manual\")"),
    Builtin::new("curve(expr, from, to, n = 101, add = FALSE, type, xname = \"x\", ..., xlab, ylab, xlim, ylim, col, lty, lwd)", curve)
        .also(&["plot.function"])
        .quoting("expr")
        .invisible()
        .doc("Draw a function, or code in `x`, between `from` and `to`. With `add = TRUE` it goes over the last plot.")
        .example("curve(exp(x) / (1 + exp(x)), from = -5, to = 5)"),
    Builtin::new("pairs(x, data, ..., labels, main, col, pch, cex)", |cx, call| {
        let mut options = Options::of(cx, call);
        let columns = match Sides::of(&mut options, "x")? {
            Some(sides) => sides.left.into_iter().chain(sides.right).collect(),
            None => {
                let given = options.need::<Value>("x")?;
                let table = call.builtin(options.cx, "as.data.frame", &[Arg::positional(given)])?;
                table.as_frame().as_ref().map(Series::columns).unwrap_or_default()
            }
        };
        pairs(options, columns)
    })
    .quoting("col pch")
    .invisible()
    .doc("A scatterplot for each pair of a table's columns.")
    .example("pairs(iris[1:3], col = iris$Species)"),
    Builtin::new("matplot(x, y, type, ..., col, lty, pch, add)", matplot)
        .also(&["matlines"])
        .invisible()
        .doc("Draw each column of `y` against `x`. `matlines()` adds them to the last plot.")
        .example("matplot(1:5, cbind(1:5, (1:5)^2), type = \"l\")"),
    Builtin::new("scatter.smooth(x, y, span = 2 / 3, ...)", |cx, call| {
        let mut options = Options::of(cx, call);
        let ([x, y], span) = (series::x_and_y(&mut options)?, options.positive("span")?.unwrap_or(0.5));
        let mut sketch = points(&mut options, &x, &y)?;
        let (x, y) = crate::plot::smooth::lowess(&x.values.doubles(), &y.values.doubles(), span, 3);
        sketch.plot.layers.push(Pen::plain(&mut options).at(Geom::Path, x, y));
        sketch.draw(options)
    })
    .invisible()
    .doc("Points with the curve of `lowess()` through them.")
    .example("scatter.smooth(mtcars$wt, mtcars$mpg)"),
];

fn plot(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    if let Some(Sides { left, right }) = Sides::of(&mut options, "x")? {
        let Some(y) = left else {
            return match &right[..] {
                [x, y] => against(options, x, y),
                _ => pairs(options, right),
            };
        };
        for x in &right {
            let own = options.again();
            if y.has_categories() { tables::spine(own, x, &y) } else { against(own, x, &y) }?;
        }
        return Ok(Value::Null);
    }
    match options.value("x")? {
        _ if call.has("y") => {}
        Some(Value::Null) => {
            options.arg("x");
            return points(&mut options, &Series::new("", Vec::<f64>::new()), &Series::new("", Vec::<f64>::new()))?
                .draw(options);
        }
        Some(given) if let Some(frame) = given.as_frame() => {
            return match &Series::columns(&frame)[..] {
                [x, y] => against(options, x, y),
                [y] => against(options, &Series::new("Index", Vector::range(1, 1, frame.nrow())), y),
                columns => pairs(options, columns.to_vec()),
            };
        }
        Some(Value::Vector(table)) if *table.kind() == Kind::Table => return tables::plot(options, &table),
        Some(Value::Vector(factor)) if factor.is_factor() => {
            let counts: Vector = Factor::of(&factor).counts().into_iter().map(|count| count as f64).collect();
            return bars::draw(options, counts.with_names(factor.levels().cloned()));
        }
        _ => {}
    }
    let [x, y] = series::x_and_y(&mut options)?;
    against(options, &x, &y)
}

fn against(mut options: Options, x: &Series, y: &Series) -> Result<Value> {
    same_length(x, y)?;
    match (x.has_categories(), y.has_categories()) {
        (true, true) => tables::spine(options, x, y),
        (true, false) => boxes::draw(options, boxes::split(y, std::slice::from_ref(x))?, [&x.name, &y.name]),
        _ => points(&mut options, x, y)?.draw(options),
    }
}

pub fn points(options: &mut Options, x: &Series, y: &Series) -> Result<Sketch> {
    same_length(x, y)?;
    let (trace, across, up) = (Trace::of(options, Trace::Points)?, x.places()?, y.places()?);
    if trace == Trace::Points && across.len() > 1 {
        note_dropped(
            options.cx,
            across.doubles().iter().zip(up.doubles().iter()).filter(|(x, y)| !x.is_finite() || !y.is_finite()).count(),
        );
    }
    let layers = Pen::of(options)?.trace(trace, &across, &up);
    Ok(Sketch::new(options, layers, [&x.name, &y.name]))
}

fn curve(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let (code, variable) =
        (options.arg("expr").ok_or_else(|| call.missing("expr"))?, Name::new(&options.need::<String>("xname")?));
    let mut transform =
        if options.or("log", String::new())?.contains('x') { Transform::Log(10.0) } else { Transform::None };
    let usual = match options.need("add")? {
        true => {
            let plot = page::current(options.cx, call)?;
            transform = plot.scale(Aes::X).transform;
            page::reach(plot, 0, false)
        }
        false => [0.0, 1.0],
    };
    let usual = options.pair("xlim")?.unwrap_or(usual);
    let [from, to] = [options.finite("from")?.unwrap_or(usual[0]), options.finite("to")?.unwrap_or(usual[1])]
        .map(|end| transform.apply(end));
    let x: Vector =
        spaced(from, to, options.count("n", 1_000_000)?.unwrap_or(101)).map(|at| transform.undo(at)).collect();
    let (y, title) = match code.promise.expr().zip(code.promise.env()) {
        Some((expr, env))
            if expr.variables().iter().any(|(name, _)| *name == variable) && code.promise.value().is_none() =>
        {
            let scope = env.child();
            scope.set(variable, x.clone().into());
            (options.cx.eval(expr, &scope)?, expr.to_string())
        }
        _ => {
            let function = options.need::<Function>("expr").map_err(|error| {
                error.help(format!("Write the curve in terms of `{variable}`, as in `plogis(2 * {variable})`."))
            })?;
            (
                call.apply(options.cx, &function, &[Arg::positional(x.clone())])?,
                if call.name == "plot" { call.code("expr") } else { format!("{}({variable})", call.code("expr")) },
            )
        }
    };
    let y = Vector::from_value(&y).ok_or_else(|| options.wrong_type("expr", "numbers", &y))?;
    let (x, y) = (Series::new(&variable, x), Series { span: code.span(), ..Series::new(&title, y) });
    same_length(&x, &y).map_err(|error| {
        error.help(format!(
            "It must give one value for each `{variable}`. Give `predict()` `newdata` that holds `{variable}`."
        ))
    })?;
    let layers = Pen::of(&mut options)?.trace(Trace::of(&mut options, Trace::Line)?, &x.values, &y.places()?);
    Sketch::new(&mut options, layers, [&x.name, &y.name]).draw(options)?;
    Ok(Vector::record([("x", x.values.into()), ("y", y.values.into())]).into())
}

/// One plot, with a panel for each pair.
fn pairs(mut options: Options, columns: Vec<Series>) -> Result<Value> {
    const MOST: usize = 20;
    let count = columns.len();
    if !(2..=MOST).contains(&count) {
        return Err(options
            .invalid("x", format!("A plot of pairs needs from 2 to {MOST} columns, and this has {count}."))
            .help("Pick some, as in `table[1:5]`."));
    }
    let numbers = |column: &Series| {
        if column.has_categories() { Ok(Vector::from(Factor::of(&column.values).codes)) } else { column.places() }
    };
    let (values, mut pen) = (columns.iter().map(numbers).collect::<Result<Vec<_>>>()?, Pen::of(&mut options)?);
    let names = options.or("labels", Texts::of(columns.iter().map(|column| &column.name)))?;
    let (shrink, mut lettering) = ((4.0 / count as f64).sqrt().min(1.0), Pen::plain(&mut options));
    pen.sizes.iter_mut().for_each(|size| *size *= 0.7 * shrink);
    lettering.sizes = vec![(6.0 / count as f64).min(1.0)];
    let mut has_half =
        |name| Ok::<_, Diagnostic>(!options.has(name) || !options.value(name)?.is_some_and(|panel| panel.is_null()));
    let halves = [has_half("lower.panel")?, has_half("upper.panel")?];
    for name in ["lower.panel", "upper.panel", "panel"] {
        if options.has(name) && options.get::<Value>(name)?.is_some() {
            return Err(options.invalid(name, "lgr draws points in every panel. NULL leaves a half empty."));
        }
    }
    let mut layers = Vec::new();
    for (row, column) in (0..count * count).map(|at| (at / count, at % count)) {
        let mut layer = match extent(&values[row].doubles()).map_or(0.0, |[low, high]| (low + high) / 2.0) {
            middle if row == column => lettering.text(middle, middle, Texts::of([names.str(row)]), [0.5; 2]),
            _ if !halves[usize::from(column > row)] => {
                pen.nth(0).at(Geom::Blank, values[column].clone(), values[row].clone())
            }
            _ => pen.at(Geom::Point, values[column].clone(), values[row].clone()),
        };
        layer.facets = [row, column].map(|at| Some(Vector::from(at).recycled(layer.rows()))).into();
        layers.push(layer);
    }
    let mut plot = Sketch::new(&mut options, layers, ["", ""]).finish(&mut options)?;
    let variables = vec![(String::new(), StripText::Hidden); 2];
    plot.facets = Facets {
        arrangement: Arrangement::Grid { row_variables: 1 },
        variables,
        free: [true; 2],
        span: options.call.span,
    };
    plot.coordinates = Default::default();
    plot.theme.preset.iter_mut().for_each(|(_, size)| *size = 10.0 * shrink);
    plot.scales.iter_mut().for_each(|(_, scale)| {
        (scale.breaks, scale.expand) = (crate::plot::Breaks::Pretty(3), Some([0.08, 0.0, 0.08, 0.0]))
    });
    page::show_alone(options.finish()?, &plot).map(|()| Value::Null)
}

fn matplot(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (mut options, adds) = (Options::of(cx, call), call.name == "matlines");
    let mut columns = |name| -> Result<Vec<Series>> {
        let given = Series::of(&mut options, name)?;
        let (cells, rows) = (
            Frame::of(&given.values).map_or(Ok(given.values.clone()), |frame| frame.cells())?,
            given.values.row_count().max(1),
        );
        let column = |at: usize| Series {
            values: cells.take_unnamed(&(at * rows..(at + 1) * rows).collect::<Vec<_>>()),
            ..given.clone()
        };
        Ok((0..(cells.len() / rows).max(1)).map(column).collect())
    };
    let ys = columns(if call.has("y") { "y" } else { "x" })?;
    let xs = if call.has("y") && call.has("x") {
        columns("x")?
    } else {
        vec![Series::new("", Vector::range(1, 1, ys[0].values.len()))]
    };
    let (mut pen, trace) =
        (Pen::of(&mut options)?, Trace::of(&mut options, if adds { Trace::Line } else { Trace::Points })?);
    let usual = [
        ("col", &mut pen.colours, (1..=6).map(|number| Colour::numbered(number.into()).code()).collect::<Vec<_>>()),
        ("lty", &mut pen.dashes, Dash::NAMED[1..6].iter().map(|(_, dash)| dash.code()).collect()),
        ("pch", &mut pen.shapes, (b'1'..=b'9').map(f64::from).collect()),
    ];
    usual.into_iter().filter(|(name, ..)| !options.has(name)).for_each(|(_, codes, usual)| *codes = usual);
    let mut layers = Vec::new();
    for (at, (x, y)) in xs.iter().cycle().zip(&ys).enumerate() {
        same_length(x, y)?;
        layers.extend(pen.nth(at).trace(trace, &x.places()?, &y.places()?));
    }
    if adds {
        super::additions::add(options, layers)
    } else {
        Sketch::new(&mut options, layers, [&xs[0].name, &ys[0].name]).draw(options)
    }
}
