//! The values that base graphics are given: vectors, tables of two columns, or a formula.

use std::rc::Rc;

use crate::builtins::models::variables;
use crate::builtins::plots::gg::mapping;
use crate::builtins::plots::options::Options;
use crate::diagnostic::count;
use crate::eval::prelude::*;
use crate::model::terms::Terms;
use crate::value::{Formula, Mask, Part, Promise};

#[derive(Clone)]
pub struct Series {
    pub values: Vector,
    /// What titles its axis.
    pub name: String,
    pub span: Span,
}

/// The variables of a formula.
pub struct Sides {
    pub left: Option<Series>,
    pub right: Vec<Series>,
}

impl Series {
    pub fn new(name: &str, values: impl Into<Vector>) -> Self {
        Self { values: values.into(), name: name.into(), span: Span::NONE }
    }

    pub fn of(options: &mut Options, parameter: &'static str) -> Result<Self> {
        let values = options.need(parameter).map_err(|error| {
            match options.call.arg(parameter).and_then(|arg| arg.promise.value()) {
                Some(Value::Null) => options.wrong_type(parameter, "numbers", &Value::Null),
                None if let ("unknown-name", Some(data)) = (error.code, options.arg("data")) => error.help(format!(
                    "`data` only goes with a formula. Write `{}${}`.",
                    mapping::code(data),
                    options.call.code(parameter)
                )),
                _ => error,
            }
        })?;
        Ok(Self { values, name: options.call.code(parameter), span: options.span_of(parameter) })
    }

    pub fn columns(frame: &Frame) -> Vec<Self> {
        frame.iter().map(|(name, values)| Self::new(name, values.clone())).collect()
    }

    pub fn has_categories(&self) -> bool {
        self.values.is_factor() || self.values.type_of() == Type::Text
    }

    /// As places on an axis: a factor gives its codes, and dates stay dates.
    pub fn places(&self) -> Result<Vector> {
        if self.values.is_list() || self.values.type_of() == Type::Text {
            let message = format!("A plot needs numbers here, but `{}` is {}.", self.name, self.values.describe());
            let help = match self.values.is_list() {
                true => "Pick one column, as in `table$column`.".into(),
                false => format!("For categories, write `factor({})`.", self.name),
            };
            return Err(Diagnostic::error("wrong-type", message).at(self.span).help(help));
        }
        let is_dates = *self.values.kind() == Kind::Date;
        let mut places = Vector::from(self.values.doubles()).with_kind(if is_dates { Kind::Date } else { Kind::Plain });
        places.attributes_mut().prediction = self.values.attributes().and_then(|known| known.prediction);
        Ok(places)
    }

    /// The finite numbers, with a note if there are others.
    pub fn finite(&self, cx: &mut Cx) -> Result<Vec<f64>> {
        if self.has_categories() {
            let message = format!("This needs numbers, but `{}` holds categories.", self.name);
            return Err(Diagnostic::error("wrong-type", message)
                .at(self.span)
                .help(format!("To count them, use `barplot(table({}))`.", self.name)));
        }
        let known: Vec<f64> = self.places()?.doubles().iter().copied().filter(|value| value.is_finite()).collect();
        note_dropped(cx, self.values.len() - known.len());
        Ok(known)
    }
}

pub fn note_dropped(cx: &mut Cx, rows: usize) {
    if rows > 0 {
        cx.advise(Diagnostic::note(
            "missing-values",
            format!("The plot leaves out {} with a value that is missing or infinite.", count(rows, "row")),
        ));
    }
}

pub fn same_length(x: &Series, y: &Series) -> Result<()> {
    if x.values.len() == y.values.len() {
        return Ok(());
    }
    Err(Diagnostic::error(
        "wrong-length",
        format!("`{}` and `{}` need the same length to be plotted together.", x.name, y.name),
    )
    .label(y.span, count(y.values.len(), "value"))
    .context(x.span, count(x.values.len(), "value"))
    .help("Check that both come from the same rows. A fit leaves out rows with missing values."))
}

impl Sides {
    /// If the parameter was given a formula. Later arguments can then name the columns of `data`.
    pub fn of(options: &mut Options, parameter: &'static str) -> Result<Option<Self>> {
        let Some(formula) = options.value(parameter)?.as_ref().and_then(<Rc<Formula>>::from_value) else {
            return Ok(None);
        };
        // The table may follow the formula without its name.
        let mut is_table = |arg: &Arg| {
            arg.name.is_none() && options.cx.force(&arg.promise).is_ok_and(|value| value.as_frame().is_some())
        };
        let unnamed = options.call.args.iter().skip(1).take(1).find(|arg| !options.call.has("data") && is_table(arg));
        let frame = match unnamed {
            Some(table) => options.forget(table).promise.value().and_then(Value::as_frame),
            None => {
                options.arg("data").map(|_| variables::table(options.cx, options.call, "data")).transpose()?.flatten()
            }
        };
        options.mask = frame.map(|frame| Mask::whole(frame, unnamed.map_or(options.span_of("data"), Arg::span)));
        let terms = Terms::of(&formula, options.mask.as_ref().map(|mask| &mask.frame.names))?;
        let kept = options.get::<Buffer<Logical>>("subset")?;
        let kept: Option<Vec<usize>> =
            kept.map(|kept| (0..kept.len()).filter(|row| kept[*row] == Logical::True).collect());
        let mut all: Vec<Series> = Vec::new();
        for variable in &terms.variables {
            let code = Promise::new(variable.expr.clone(), formula.env.clone()).into();
            let values = mapping::column(options.cx, &code, options.mask.as_ref())?;
            let values = kept.as_ref().map_or_else(|| values.clone(), |kept| values.take(kept));
            all.push(Series { values, name: variable.name().into(), span: variable.span() });
            same_length(&all[0], &all[all.len() - 1])?;
        }
        options.mask.iter_mut().for_each(|mask| mask.rows = kept.as_deref().map(|rows| Part::Rows(rows.into())));
        let left = (terms.has_response && !all.is_empty()).then(|| all.remove(0));
        if all.is_empty() {
            return Err(Diagnostic::error("bad-formula", "This formula has nothing to plot against.")
                .at(formula.span)
                .help("Write it as `y ~ x`."));
        }
        Ok(Some(Self { left, right: all }))
    }
}

/// The arguments `x` and `y`, in any of the ways that R lets them be given.
pub fn x_and_y(options: &mut Options) -> Result<[Series; 2]> {
    if let Some(Sides { left, mut right }) = Sides::of(options, "x")? {
        return match (left, right.pop(), right.pop()) {
            (Some(y), Some(x), None) | (None, Some(y), Some(x)) => Ok([x, y]),
            _ => Err(options.invalid("x", "This needs a formula with one variable on each side, as in `y ~ x`.")),
        };
    }
    if let Some(data) = options.call.arg("data") {
        return Err(Diagnostic::error(
            "unknown-argument",
            format!("`{}()` only looks in `data` when it is given a formula.", options.call.name),
        )
        .at(data.name_span)
        .help(format!(
            "Write `{} ~ {}` in place of the two columns.",
            options.call.code("y"),
            options.call.code("x")
        )));
    }
    let x = Series::of(options, "x")?;
    if options.get::<Value>("y")?.is_some() {
        let y = Series::of(options, "y")?;
        return Ok([x, y]);
    }
    let part = |name: &str, value: Option<Value>| {
        Some(Series { span: x.span, ..Series::new(name, value?.as_vector()?.clone()) })
    };
    let named = part("x", x.values.field("x")).zip(part("y", x.values.field("y"))).filter(|_| x.values.is_list());
    Ok(match (named, Frame::of(&x.values), x.values.as_matrix()) {
        (Some((x, y)), ..) => [x, y],
        (_, Some(frame), _) if let [x, y, ..] = &Series::columns(&frame)[..] => [x.clone(), y.clone()],
        (.., Some((rows, columns))) if columns.length > 1 => [0, 1].map(|at| {
            let name = columns
                .labels
                .as_ref()
                .map_or_else(|| format!("{}[,{}]", x.name, at + 1), |labels| labels.str(at).into());
            Series::new(&name, x.values.take_unnamed(&(at * rows.length..(at + 1) * rows.length).collect::<Vec<_>>()))
        }),
        _ => [Series::new("Index", Vector::range(1, 1, x.values.len())), x],
    })
}
