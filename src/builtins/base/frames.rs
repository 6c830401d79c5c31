//! Making data frames, and seeing their columns as variables.

use super::attributes::row_names;
use crate::diagnostic::count;
use crate::eval::prelude::*;
use crate::syntax::{ExprKind, Name};
use crate::value::{Binding, Env, Mask, RowNames};
use crate::wrangle::{Fastest, all_combinations};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("data.frame(..., row.names, check.names = TRUE, stringsAsFactors = FALSE)", data_frame)
        .doc("Make a table from columns. A single value is repeated down the rows.")
        .example("data.frame(sex = \"Male\", age = c(20, 65))"),
    Builtin::new("as.data.frame(x, row.names, stringsAsFactors, col.names)", as_data_frame)
        .generic()
        .doc("Turn a matrix, list, tibble or table of counts into a data frame.")
        .example("as.data.frame(table(mtcars$cyl))"),
    Builtin::new("as.data.frame.table(x, row.names, responseName = \"Freq\", stringsAsFactors)", |cx, call| {
        let table = call.builtin(cx, "as.table", &[call.required("x")?.promise.clone().into()])?;
        let mut frame =
            long_form(&call.convert(cx, &Arg::positional(table))?, &call.get::<String>(cx, "responseName")?)?;
        if call.get::<Option<bool>>(cx, "stringsAsFactors")? == Some(false) {
            frame.columns = frame.columns.iter().map(Vector::without_levels).collect();
        }
        finished(cx, call, frame)
    })
    .doc("A row for each cell of a table or matrix.")
    .example("as.data.frame.table(tapply(mtcars$mpg, mtcars[c(\"am\", \"vs\")], mean))"),
    Builtin::new("as.data.frame.matrix(x, row.names, stringsAsFactors)", |cx, call| {
        let x: Vector = call.get(cx, "x")?;
        let frame = as_frame(&x.with_kind(Kind::Plain).into(), "x")?;
        finished(cx, call, frame)
    })
    .doc("Turn a two-way table into a data frame with the same rows and columns.")
    .example("as.data.frame.matrix(table(mtcars$cyl, mtcars$am))"),
    Builtin::new("with(data, expr)", with)
        .masked("expr", "data")
        .own_visibility()
        .doc("Work out code with a table's columns as variables.")
        .example("with(mtcars, table(cyl, am))"),
    Builtin::new("attach(what, warn.conflicts = TRUE)", attach)
        .invisible()
        .doc("Let later statements use a table's columns as variables. They are copies: later changes to the table are not seen.")
        .example("attach(mtcars)\nmean(mpg)"),
    Builtin::new("detach(name, unload)", detach)
        .quoting("name")
        .invisible()
        .doc("Undo `attach()`.")
        .example("attach(mtcars)\ndetach(mtcars)"),
];

/// A matrix's columns, under its column names or `V1`, `V2`.
pub fn matrix_columns(matrix: &Vector) -> Frame {
    let (rows, labels) = matrix.axes().first().map_or((0, None), |rows| (rows.length, rows.labels.as_ref()));
    let width = matrix.axes().get(1).cloned().unwrap_or_default();
    let column = |at: usize| {
        let name = width.labels.as_ref().map(|labels| labels.str(at)).filter(|name| !name.is_empty());
        let cells = matrix.take_unnamed(&(at * rows..(at + 1) * rows).collect::<Vec<_>>());
        (name.map_or_else(|| format!("V{}", at + 1), String::from), cells)
    };
    let rows = labels.map_or(RowNames::Automatic(rows), |labels| RowNames::Labels(labels.make_unique(".")));
    Frame { rows, ..Frame::new((0..width.length).map(column), Flavor::Base) }
}

/// A row for each cell of a table, with a factor for each of its dimensions.
pub fn long_form(table: &Vector, response: &str) -> Result<Frame> {
    let places = all_combinations(&table.axes().iter().map(|axis| axis.length).collect::<Vec<_>>(), Fastest::First)?;
    let column = |(at, (axis, places)): (usize, (&Axis, Vec<usize>))| {
        let name = axis.title.clone().filter(|title| !title.is_empty()).unwrap_or_else(|| format!("Var{}", at + 1));
        let labels = axis.labels.clone().unwrap_or_else(|| super::tables::letter_labels(axis.length));
        let factor =
            Factor { codes: places.into_iter().map(Factor::code).collect(), levels: labels.clone(), ordered: false };
        (name, Vector::from(factor.relabelled(&labels)))
    };
    let factors = table.axes().iter().zip(places).enumerate().map(column);
    Ok(Frame::new(factors.chain([(response.into(), table.data.clone().into())]), Flavor::Base))
}

/// As `as.data.frame`. A vector becomes a column called `name`.
pub fn as_frame(value: &Value, name: &str) -> Result<Frame> {
    let vector = match value {
        Value::Null => return Ok(Frame::new::<&str>([], Flavor::Base)),
        Value::Vector(vector) => vector,
        other => {
            let error =
                Diagnostic::error("wrong-type", format!("A data frame cannot be made from {}.", other.describe()));
            return Err(
                error.help("For a model's coefficients as a table, use `tidy(model)`. For a column, give a vector.")
            );
        }
    };
    if let Some(frame) = Frame::of(vector) {
        return Ok(Frame { flavor: Flavor::Base, class: &[], ..frame });
    }
    match (&vector.data, vector.axes().len()) {
        (_, 1..) if *vector.kind() == Kind::Table => long_form(vector, "Freq"),
        (_, 2) => Ok(matrix_columns(vector)),
        (_, 3..) => {
            Err(Diagnostic::error("wrong-type", "An array of three or more dimensions cannot be a data frame.")
                .help("Use `as.table()` on it first."))
        }
        (Data::List(items), _) => {
            let part = |(at, item): (usize, &Value)| Part {
                name: vector.names().map(|names| names.str(at).to_string()).filter(|name| !name.is_empty()),
                code: format!("V{}", at + 1),
                value: item.clone(),
                span: Span::NONE,
            };
            crate::syntax::with_stack(|| side_by_side(&items.iter().enumerate().map(part).collect::<Vec<_>>()))
        }
        _ => {
            let labels = vector.names().filter(|names| names.make_unique(".") == **names && !names.contains(""));
            let rows = labels.map_or(RowNames::Automatic(vector.len()), |labels| RowNames::Labels(labels.clone()));
            Ok(Frame { rows, ..Frame::new([(name, vector.recycled(vector.len()))], Flavor::Base) })
        }
    }
}

/// An argument of `data.frame`, `cbind` or `rbind`.
pub struct Part {
    pub name: Option<String>,
    /// What names its column when it has no name.
    pub code: String,
    pub value: Value,
    pub span: Span,
}

impl Part {
    pub fn all(cx: &mut Cx, call: &Call) -> Result<Vec<Self>> {
        let part = |(at, arg): (usize, &Arg)| {
            let value = cx.force(&arg.promise)?;
            let written = arg.promise.expr().map(|expr| {
                expr.as_call()
                    .filter(|(name, _)| *name == "I")
                    .and_then(|(_, inner)| inner.first()?.value.as_ref())
                    .unwrap_or(expr)
            });
            let code = written.map_or_else(
                || format!("V{}", at + 1),
                |expr| expr.as_name().map_or_else(|| expr.to_string(), |name| name.to_string()),
            );
            Ok(Self {
                name: arg.name.map(|name| name.to_string()).filter(|name| !name.is_empty()),
                code,
                value,
                span: arg.span(),
            })
        };
        call.quoted("...").enumerate().map(part).collect()
    }

    fn columns(&self) -> Result<Frame> {
        let mut frame = as_frame(&self.value, self.name.as_ref().unwrap_or(&self.code)).at(self.span)?;
        let Some(vector) =
            self.value.as_vector().filter(|x| x.is_list() || x.axes().len() > 1 || *x.kind() == Kind::Table)
        else {
            return Ok(frame);
        };
        let is_unlabelled = vector.as_matrix().is_some_and(|(_, columns)| columns.labels.is_none());
        let name = |(at, own): (usize, &str)| match (&self.name, frame.ncol(), is_unlabelled) {
            (name, 1, true) => name.as_ref().unwrap_or(&self.code).clone(),
            (Some(name), _, true) => format!("{name}.{}", at + 1),
            (None, _, true) => format!("X{}", at + 1),
            (Some(name), 2.., false) => format!("{name}.{own}"),
            _ => own.into(),
        };
        frame.names = Texts::of(frame.names.strs().enumerate().map(name));
        Ok(frame)
    }
}

/// The parts' columns in one frame, short ones repeated. The first full part with row names gives them.
pub fn side_by_side(parts: &[Part]) -> Result<Frame> {
    let frames = parts.iter().map(Part::columns).collect::<Result<Vec<_>>>()?;
    let (longest, rows) = parts
        .iter()
        .zip(&frames)
        .rev()
        .max_by_key(|(_, frame)| frame.nrow())
        .map_or((Span::NONE, 0), |(part, frame)| (part.span, frame.nrow()));
    let mut columns = Vec::new();
    for (part, frame) in parts.iter().zip(&frames).filter(|(_, frame)| frame.ncol() > 0) {
        if frame.nrow() == rows {
            columns.extend(frame.iter().map(|(name, column)| (name, column.clone())));
            continue;
        }
        if frame.nrow() == 0 || !rows.is_multiple_of(frame.nrow()) {
            let error =
                Diagnostic::error("wrong-length", "The columns of a data frame must have the same number of rows.");
            let help = "A fit leaves out rows with missing values, and `predict()` needs `newdata =` for other rows. For all combinations of values, use `expand.grid()`.";
            return Err(error
                .label(part.span, count(frame.nrow(), "row"))
                .context(longest, count(rows, "row"))
                .help(help));
        }
        room_for::<f64>(rows.saturating_mul(frame.ncol()))?;
        let repeated: Vec<usize> = (0..frame.nrow()).cycle().take(rows).collect();
        columns.extend(frame.iter().map(|(name, column)| (name, column.take_rows(&repeated).with_names(None))));
    }
    let named = frames.iter().find(|frame| frame.nrow() == rows && !matches!(frame.rows, RowNames::Automatic(_)));
    Ok(Frame {
        rows: named.map_or(RowNames::Automatic(rows), |frame| frame.rows.clone()),
        ..Frame::new(columns, Flavor::Base)
    })
}

/// Applies `row.names` and `stringsAsFactors`.
pub fn finished(cx: &mut Cx, call: &Call, mut frame: Frame) -> Result<Value> {
    if call.has("row.names") {
        let given: Value = call.get(cx, "row.names")?;
        let by_position = usize::from_value(&given).and_then(|at| at.checked_sub(1)).filter(|at| *at < frame.ncol());
        let column =
            given.as_str().and_then(|name| frame.names.position(name)).or(by_position).filter(|_| frame.nrow() != 1);
        let labels = column.map_or(given, |at| frame.columns[at].clone().into());
        frame = frame.select(&(0..frame.ncol()).filter(|at| Some(*at) != column).collect::<Vec<_>>());
        let rows = if frame.ncol() == 0 { labels.length() } else { frame.nrow() };
        frame.rows = row_names(&labels, rows).at(call.span_of("row.names"))?;
    }
    if call.get::<Option<bool>>(cx, "stringsAsFactors")? == Some(true) {
        frame
            .columns
            .iter_mut()
            .filter(|column| column.type_of() == Type::Text)
            .for_each(|column| *column = Factor::of(column).into());
    }
    Ok(frame.into())
}

fn syntactic_names(names: &Texts) -> Texts {
    Texts::of(names.strs().map(crate::table::names::syntactic)).make_unique(".")
}

fn data_frame(cx: &mut Cx, call: &Call) -> Result<Value> {
    let written = call.quoted("...").filter(|arg| arg.name.is_none()).filter_map(|arg| arg.promise.expr());
    if let Some((expr, name)) = written.clone().find_map(|expr| {
        if let ExprKind::Assign { target, .. } = &expr.kind { Some((expr, target.as_name()?)) } else { None }
    }) {
        let warning = Diagnostic::warning(
            "bad-argument",
            format!("`<-` makes a variable here, so the column is not named `{name}`."),
        );
        cx.advise(warning.at(expr.span).help(format!("Write `{name} = ...`.")));
    }
    let mut frame = side_by_side(&Part::all(cx, call)?)?;
    if call.get(cx, "check.names")? {
        frame.names = syntactic_names(&frame.names);
    }
    finished(cx, call, frame)
}

fn as_data_frame(cx: &mut Cx, call: &Call) -> Result<Value> {
    let x: Value = call.get(cx, "x")?;
    let mut frame = as_frame(&x, &call.code("x")).at(call.span_of("x"))?;
    if x.as_vector().is_some_and(|x| x.is_list() && !x.is_frame()) {
        let names = call.get::<Option<Texts>>(cx, "col.names")?.filter(|names| names.len() == frame.ncol());
        frame.names = syntactic_names(&names.unwrap_or(frame.names));
    }
    finished(cx, call, frame)
}

/// A list's or an object's named elements as variables.
fn scope_of(value: &Value, parent: Option<Env>) -> Result<Env> {
    let list = super::types::as_list(value)?;
    let names = list.names().into_iter().flat_map(Texts::strs).map(Name::new);
    Ok(Env::new(parent, names.zip(list.elements().map(Binding::Value)).collect()))
}

fn holder(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Value> {
    let data: Value = call.get(cx, parameter)?;
    let has_parts = matches!(data, Value::Object(_)) || data.as_vector().is_some_and(Vector::is_list);
    if has_parts { Ok(data) } else { Err(call.wrong_type(parameter, "a data frame or list", &data)) }
}

fn with(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (data, code) = (holder(cx, call, "data")?, call.required("expr")?);
    match (data.as_frame(), code.promise.expr()) {
        // An object's parts can be dear to build, so only those that the code names are.
        (None, Some(expr)) if let Value::Object(object) = &data => {
            let named = expr
                .descendants()
                .filter_map(|part| part.as_name())
                .filter(|name| object.field_names().contains(&name.as_str()));
            let parts = named.map(|name| Ok((name, Binding::Value(object.field(&name)?)))).collect::<Result<_>>()?;
            cx.eval(expr, &Env::new(code.promise.env().cloned(), parts))
        }
        (None, Some(expr)) => cx.eval(expr, &scope_of(&data, code.promise.env().cloned())?),
        (Some(frame), _) => cx.eval_masked(code, Mask::whole(frame, call.span_of("data"))),
        _ => cx.force(&code.promise),
    }
}

fn attach(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (scope, table) = (scope_of(&holder(cx, call, "what")?, None)?, call.code("what"));
    let hidden: Vec<Name> = scope.names().into_iter().filter(|name| cx.global.get(*name).is_some()).collect();
    if let (Some(first), true) = (hidden.first(), call.get(cx, "warn.conflicts")?) {
        let message = format!(
            "Your own variables hide {} of `{table}`.",
            crate::diagnostic::list_some(hidden.iter().map(|name| name.as_str()), 5)
        );
        cx.advise(
            Diagnostic::note("hidden-column", message)
                .help(format!("Write `{table}${first}` for the column, or `rm({first})`.")),
        );
    }
    cx.attached.push((table, scope));
    Ok(Value::Null)
}

fn detach(cx: &mut Cx, call: &Call) -> Result<Value> {
    let name = call.expr("name").map(|expr| expr.as_text().map_or_else(|| expr.to_string(), String::from));
    match cx.attached.iter().rposition(|(table, _)| name.as_ref().is_none_or(|name| name == table)) {
        Some(at) => drop(cx.attached.remove(at)),
        None if name.as_ref().is_some_and(|name| name.starts_with("package:")) => {}
        None => {
            return Err(call.invalid("name", "No table of this name is attached.").help("Take this statement out."));
        }
    }
    Ok(Value::Null)
}
