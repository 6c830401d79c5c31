//! Lengths, names, dimensions and other attributes, and setting them.

use super::types::as_list;
use crate::diagnostic::{count, list_some};
use crate::eval::prelude::*;
use crate::syntax::{BinaryOp, ExprKind};
use crate::value::{Attributes, RowNames};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("length(x)", |cx, call| {
        let length = call.get::<Value>(cx, "x")?.length();
        if let Some(test) =
            call.expr("x").filter(|x| matches!(x.kind, ExprKind::Binary { op: BinaryOp::Comparison(_), .. }))
        {
            let warning =
                Diagnostic::warning("whole-column", "This counts all the values, whether the comparison holds or not.");
            cx.advise(warning.help(format!("To count where it holds, write `sum({test})`.")));
        }
        Ok(length.into())
    })
    .reads_little()
    .doc("The number of elements. For a data frame that is its columns: `nrow()` counts rows.")
    .short_cut(ShortCut::Length)
    .example("length(mtcars$mpg)"),
    Builtin::new("length<-(x, value)", |cx, call| {
        let (x, length): (Vector, usize) = (call.get(cx, "x")?, call.get(cx, "value")?);
        room_for::<Value>(length)?;
        Ok(x.take(&(0..length).collect::<Vec<_>>()).into())
    })
    .doc("Cut a vector short, or pad it with NA.")
    .example("x <- 1:2\nlength(x) <- 3"),
    Builtin::new("lengths(x)", |cx, call| {
        let list = as_list(&call.get(cx, "x")?)?;
        Ok(list
            .elements()
            .map(|item| item.length() as i32)
            .collect::<Vector>()
            .with_names(list.names().cloned())
            .into())
    })
    .doc("The length of each element of a list.")
    .example("lengths(list(a = 1:3, b = 2))"),
    Builtin::new("nrow(x)", |cx, call| Ok(extent(cx, call, 0)?.map_or(Value::Null, Value::from)))
        .doc("The number of rows.")
        .example("nrow(mtcars)"),
    Builtin::new("ncol(x)", |cx, call| Ok(extent(cx, call, 1)?.map_or(Value::Null, Value::from)))
        .doc("The number of columns.")
        .example("ncol(mtcars)"),
    Builtin::new("NROW(x)", |cx, call| Ok(call.get::<Vector>(cx, "x")?.row_count().into()))
        .doc("The number of rows, or a vector's length.")
        .example("NROW(1:3)"),
    Builtin::new("NCOL(x)", |cx, call| Ok(axes_of(&call.get(cx, "x")?).get(1).map_or(1, |axis| axis.length).into()))
        .doc("The number of columns, or 1 for a vector.")
        .example("NCOL(1:3)"),
    Builtin::new("dim(x)", |cx, call| read(cx, call, "dim"))
        .doc("The numbers of rows and columns.")
        .example("dim(mtcars)"),
    Builtin::new("dim<-(x, value)", |cx, call| write(cx, call, "dim"))
        .doc("Give a vector rows and columns.")
        .example("x <- 1:6\ndim(x) <- c(2, 3)"),
    Builtin::new("names(x)", |cx, call| read(cx, call, "names"))
        .doc("The names of the columns or elements.")
        .example("names(mtcars)"),
    Builtin::new("names<-(x, value)", |cx, call| check_enough_names(cx, call).and_then(|()| write(cx, call, "names")))
        .also(&["setNames", "set_names"])
        .doc("Name the columns or elements.")
        .example("setNames(1:2, c(\"a\", \"b\"))\nnames(iris)[5] <- \"kind\""),
    Builtin::new("unname(obj)", |cx, call| {
        let Value::Vector(x) = call.get(cx, "obj")? else { return call.get(cx, "obj") };
        let axes = x.axes().iter().map(|axis| Axis::new(axis.length, None)).collect::<Vec<_>>();
        Ok(if axes.is_empty() { x.with_names(None) } else { x.with_axes(axes) }.into())
    })
    .doc("The values without their names.")
    .example("unname(c(a = 1))"),
    Builtin::new("rownames(x)", |cx, call| labels(cx, call, 0))
        .also(&["row.names"])
        .doc("The names of the rows.")
        .example("head(rownames(mtcars))"),
    Builtin::new("colnames(x)", |cx, call| labels(cx, call, 1))
        .doc("The names of the columns.")
        .example("colnames(mtcars)"),
    Builtin::new("rownames<-(x, value)", |cx, call| set_labels(cx, call, 0))
        .also(&["row.names<-"])
        .doc("Name the rows. NULL numbers a data frame's rows afresh.")
        .example("rownames(mtcars) <- NULL"),
    Builtin::new("colnames<-(x, value)", |cx, call| {
        check_enough_names(cx, call).and_then(|()| set_labels(cx, call, 1))
    })
    .doc("Name the columns.")
    .example("colnames(iris)[5] <- \"kind\""),
    Builtin::new("dimnames(x)", |cx, call| read(cx, call, "dimnames"))
        .doc("The row and column names, as a list.")
        .example("dimnames(Titanic)"),
    Builtin::new("dimnames<-(x, value)", |cx, call| write(cx, call, "dimnames"))
        .doc("Name the rows and columns from a list.")
        .example("m <- diag(2)\ndimnames(m) <- list(exposed = c(\"no\", \"yes\"), ill = c(\"no\", \"yes\"))"),
    Builtin::new("attributes(x)", |cx, call| {
        let all = match call.get(cx, "x")? {
            Value::Vector(vector) => listed(&vector),
            value @ Value::Object(_) => ["names", "class"].map(|name| (name.into(), attribute(&value, name))).into(),
            _ => Vec::new(),
        };
        Ok(if all.is_empty() { Value::Null } else { Vector::record(all).into() })
    })
    .doc("Everything that a value carries besides its elements.")
    .example("attributes(iris$Species)"),
    Builtin::new("attr(x, which)", |cx, call| {
        let name: String = call.get(cx, "which")?;
        read(cx, call, &name)
    })
    .generic()
    .doc("One attribute, or NULL.")
    .example("attr(scale(1:3), \"scaled:center\")"),
    Builtin::new("attr<-(x, which, value)", |cx, call| {
        let name: String = call.get(cx, "which")?;
        write(cx, call, &name)
    })
    .doc("Set one attribute.")
    .example("x <- 1\nattr(x, \"unit\") <- \"kg\""),
    Builtin::new("class<-(x, value)", |cx, call| write(cx, call, "class"))
        .doc("Turn a value into one of the built-in classes.")
        .example("x <- \"1\"\nclass(x) <- \"numeric\""),
    Builtin::new("structure(.Data, ...)", |cx, call| {
        let (values, names) = call.dots::<Value>(cx)?;
        let mut given: Vec<(&str, &Value)> = names.iter().flat_map(Texts::strs).zip(&values).collect();
        given.sort_by_key(|(name, _)| {
            ["dimnames", ".Dimnames", "class", "row.names"].iter().position(|late| late == name)
        });
        given
            .into_iter()
            .try_fold(call.get(cx, ".Data")?, |x, (name, value)| with_attribute(x, name, value))
            .map(Value::Vector)
    })
    .doc("A value with attributes, as `dput()` writes it.")
    .example("structure(1:4, dim = c(2, 2))"),
    Builtin::new("unclass(x)", |cx, call| {
        Ok(match call.get(cx, "x")? {
            Value::Vector(x) => with_attribute(x, "class", &Value::Null)?.into(),
            object @ Value::Object(_) => as_list(&object)?.into(),
            other => other,
        })
    })
    .doc("A value without its class: a factor's codes, or a table's matrix.")
    .example("unclass(table(mtcars$am, mtcars$vs))"),
];

/// The dimensions of an array or a data frame.
pub fn axes_of(value: &Value) -> Vec<Axis> {
    let Some(vector) = value.as_vector() else { return Vec::new() };
    match vector.kind() {
        Kind::Frame { rows, .. } => {
            vec![Axis::labelled(rows.texts()), Axis::new(vector.len(), vector.names().cloned())]
        }
        _ => vector.axes().to_vec(),
    }
}

fn extent(cx: &mut Cx, call: &Call, axis: usize) -> Result<Option<usize>> {
    let x: Value = call.get(cx, "x")?;
    if matches!(x, Value::Function(_)) {
        return Err(call.wrong_type("x", "a data frame or matrix", &x));
    }
    let axes = axes_of(&x);
    if axes.is_empty() && x.as_vector().is_some() && call.expr("x").is_some_and(|x| x.as_name().is_none()) {
        let note = Diagnostic::note(
            "wrong-type",
            format!("This is {}, which has no rows or columns, so the result is NULL.", x.describe()),
        );
        cx.advise(note.at(call.span_of("x")).help(format!("Count its elements with `length({})`.", call.code("x"))));
    }
    Ok(axes.get(axis).map(|axis| axis.length))
}

fn or_null(texts: Option<Texts>) -> Value {
    texts.map_or(Value::Null, Value::from)
}

fn labels(cx: &mut Cx, call: &Call, axis: usize) -> Result<Value> {
    Ok(or_null(axes_of(&call.get(cx, "x")?).get(axis).and_then(|axis| axis.labels.clone())))
}

fn attribute(value: &Value, name: &str) -> Value {
    let axes = || Some(axes_of(value)).filter(|axes| !axes.is_empty());
    let found: Option<Value> = match (value, name) {
        (_, "class") => Some(Texts::of(value.class()).into()),
        (_, "dim") => axes().map(|axes| axes.iter().map(|axis| axis.length as i32).collect::<Vector>().into()),
        (_, "dimnames") => axes().filter(|axes| axes.iter().any(|axis| axis.labels.is_some())).map(|axes| {
            let has_titles = axes.iter().any(|axis| axis.title.is_some());
            let titles =
                has_titles.then(|| Texts::of(axes.iter().map(|axis| axis.title.as_deref().unwrap_or_default())));
            Vector::list(axes.into_iter().map(|axis| or_null(axis.labels)).collect()).with_names(titles).into()
        }),
        (Value::Object(object), "names") => Some(Texts::of(object.field_names()).into()),
        (Value::Object(object), _) if object.field_names().contains(&name) => object.field(name).ok(),
        (Value::Vector(vector), "names") => vector.names().cloned().map(Value::from),
        (Value::Vector(vector), _) => match (vector.kind(), name) {
            (Kind::Factor { levels, .. }, "levels") => Some(levels.clone().into()),
            (Kind::Frame { rows, .. }, "row.names") => Some(match rows {
                RowNames::Automatic(count) => Vector::range(1, 1, *count).into(),
                RowNames::Numbers(numbers) => numbers.clone().into(),
                RowNames::Labels(labels) => labels.clone().into(),
            }),
            _ => vector.attribute(name).cloned(),
        },
        _ => None,
    };
    found.unwrap_or_default()
}

/// What `attributes()` shows, in its order.
pub fn listed(vector: &Vector) -> Vec<(String, Value)> {
    let Some(known) = vector.attributes() else { return Vec::new() };
    let has_class = known.kind != Kind::Plain || !known.class.is_empty();
    let shape: &[&str] = if known.axes.is_empty() { &["names", "levels"] } else { &["dim", "dimnames", "levels"] };
    let names = shape.iter().copied().chain(has_class.then_some("class")).chain(["row.names"]);
    let names = names.chain(known.other.iter().map(|(name, _)| &**name).filter(|name| *name != "levels"));
    let value = Value::from(vector.clone());
    names.map(|name| (name.to_string(), attribute(&value, name))).filter(|(_, value)| !value.is_null()).collect()
}

fn read(cx: &mut Cx, call: &Call, name: &str) -> Result<Value> {
    match call.get(cx, "x")? {
        function @ Value::Function(_) => Err(call.wrong_type("x", "a vector or a data frame", &function)),
        value => Ok(attribute(&value, name)),
    }
}

fn write(cx: &mut Cx, call: &Call, name: &str) -> Result<Value> {
    let x = call.get(cx, "x")?;
    let value = call.get(cx, if call.name == "set_names" && !call.has("value") { "x" } else { "value" })?;
    with_attribute(x, name, &value).at(call.span_of("value")).map(Value::Vector)
}

fn set_labels(cx: &mut Cx, call: &Call, axis: usize) -> Result<Value> {
    let mut x: Vector = call.get(cx, "x")?;
    if x.is_frame() {
        return write(cx, call, ["row.names", "names"][axis]);
    }
    let Some(length) = x.axes().get(axis).map(|axis| axis.length) else {
        return Err(call
            .wrong_type("x", "a data frame or matrix", &x.into())
            .help("Name a vector's elements with `names(x) <- ...`."));
    };
    let labels = fitting(&call.get(cx, "value")?, length, ["row", "column"][axis]).at(call.span_of("value"))?;
    x.attributes_mut().axes[axis].labels = labels;
    Ok(x.into())
}

fn wrong_count(given: usize, length: usize, noun: &str) -> Diagnostic {
    Diagnostic::error("wrong-length", format!("This gives {} for {}.", count(given, "name"), count(length, noun)))
        .help(format!("Give one name for each {noun}."))
}

fn as_labels(value: &Value) -> Result<Option<Texts>> {
    let refuse = || Diagnostic::error("wrong-type", format!("Names must be text, but this is {}.", value.describe()));
    Option::<Texts>::from_value(value).ok_or_else(refuse)
}

fn fitting(value: &Value, length: usize, noun: &str) -> Result<Option<Texts>> {
    match as_labels(value)? {
        Some(labels) if labels.len() != length => Err(wrong_count(labels.len(), length, noun)),
        labels => Ok(labels),
    }
}

pub fn row_names(value: &Value, rows: usize) -> Result<RowNames> {
    let is_automatic = |x: &Vector| {
        x.is_numeric()
            && (x.len() == 2 && x.data.is_na(0) || x.len() == rows && x.integers().iter().copied().eq(1..=rows as i32))
    };
    if value.as_vector().is_some_and(is_automatic) {
        return Ok(RowNames::Automatic(rows));
    }
    match fitting(value, rows, "row")? {
        Some(labels) if labels.make_unique(".") != labels => {
            Err(Diagnostic::error("bad-argument", "Row names must all differ, and none may be NA.")
                .help("Keep them as a column, or use `make.unique()`."))
        }
        labels => Ok(labels.map_or(RowNames::Automatic(rows), RowNames::Labels)),
    }
}

pub fn with_attribute(mut x: Vector, name: &str, value: &Value) -> Result<Vector> {
    match name {
        "names" | ".Names" => {
            let names = as_labels(value)?;
            if let Some(names) = names.as_ref().filter(|names| names.len() > x.len()) {
                return Err(wrong_count(names.len(), x.len(), if x.is_frame() { "column" } else { "element" }));
            }
            let padded = |names: Texts| {
                if names.len() == x.len() { names } else { names.take(&(0..x.len()).collect::<Vec<_>>()) }
            };
            let names = names.map(padded);
            x = x.with_names(names);
        }
        "dim" | ".Dim" => {
            let lengths =
                Buffer::<f64>::from_value(value).filter(|lengths| lengths.iter().all(|length| *length >= 0.0));
            let lengths = lengths.filter(|lengths| {
                !x.is_frame()
                    && (lengths.is_empty() || lengths.iter().map(|x| x.trunc()).product::<f64>() == x.len() as f64)
            });
            let refuse = || {
                Diagnostic::error(
                    "wrong-length",
                    format!("These dimensions do not hold exactly {}.", count(x.len(), "value")),
                )
            };
            let axes: Vec<Axis> =
                lengths.ok_or_else(refuse)?.iter().map(|length| Axis::new(*length as usize, None)).collect();
            x = if axes.is_empty() && *x.kind() == Kind::Table { x.with_kind(Kind::Plain) } else { x }.with_axes(axes);
        }
        "dimnames" | ".Dimnames" => {
            let list = as_list(value)?;
            if x.is_frame() {
                return with_attribute(with_attribute(x, "row.names", &list.element(0))?, "names", &list.element(1));
            }
            if list.len() > x.axes().len() {
                return Err(wrong_count(list.len(), x.axes().len(), "dimension")
                    .help("Give a list with the row names and the column names."));
            }
            for (at, axis) in x.attributes_mut().axes.iter_mut().enumerate() {
                axis.labels = fitting(&list.element(at), axis.length, if at == 0 { "row" } else { "column" })?;
                axis.title = list.names().and_then(|titles| titles.get(at)).map(String::from);
            }
        }
        "row.names" if let Some(frame) = Frame::of(&x) => {
            x = Frame { rows: row_names(value, frame.nrow())?, ..frame }.into()
        }
        "levels" if x.is_factor() => x = super::factors::with_labels(&x, value)?,
        "class" => x = with_class(x, &as_labels(value)?.unwrap_or_default())?,
        _ => x = x.with_attribute(if name == ".Label" { "levels" } else { name }, value.clone()),
    }
    Ok(x)
}

fn with_class(x: Vector, classes: &Texts) -> Result<Vector> {
    let kind = match classes.strs().next_back() {
        None => {
            let levels = or_null(x.levels().cloned());
            let plain = x.attributes().map(|known| Attributes { kind: Kind::Plain, class: &[], ..known.clone() });
            return Ok(x.with_attributes(plain).with_attribute("levels", levels));
        }
        Some("data.frame") if x.is_list() => {
            let flavor = if classes.contains("tbl_df") { Flavor::Tibble } else { Flavor::Base };
            return Ok(Frame { flavor, ..super::frames::as_frame(&x.into(), "x")? }.into());
        }
        Some("factor")
            if let Some(levels) = x.levels().cloned().or_else(|| Texts::from_value(x.attribute("levels")?)) =>
        {
            let codes =
                x.integers().map(|code| if (1..=levels.len() as i32).contains(&code) { code } else { NA_INTEGER });
            return Ok(Factor { codes, levels, ordered: classes.contains("ordered") }.into());
        }
        Some("table") if !x.axes().is_empty() && !x.is_list() => Kind::Table,
        Some("Date") if x.type_of() == Type::Double => Kind::Date,
        Some(class) if let Some((_, to)) = super::sequences::MODES.iter().find(|(mode, _)| *mode == class) => {
            return Ok(Vector::from(x.data.cast(*to)).with_shape_of(&x));
        }
        Some(_) => {
            let message = format!("lgr cannot give {} the class {}.", x.describe(), list_some(classes.strs(), 4));
            return Err(Diagnostic::error("unsupported", message).help(
                "User-defined classes are outside lgr's scope. Use a plain list, or a function such as `factor()`.",
            ));
        }
    };
    Ok(x.with_kind(kind))
}

fn check_enough_names(cx: &mut Cx, call: &Call) -> Result<()> {
    let (x, names): (Value, Value) = (call.get(cx, "x")?, call.get(cx, "value")?);
    if x.as_vector().is_some_and(Vector::is_frame) && (1..x.length()).contains(&names.length()) {
        let message = format!(
            "This gives {} for {}, so the others lose theirs.",
            count(names.length(), "name"),
            count(x.length(), "column")
        );
        let help = "To rename one column, write `names(table)[2] <- \"name\"`, or use `rename()`.";
        cx.advise(Diagnostic::warning("wrong-length", message).at(call.span_of("value")).help(help));
    }
    Ok(())
}
