//! Making vectors and lists out of others.

use crate::eval::prelude::*;
use crate::syntax::with_stack;
use crate::value::{concatenate, concatenate_data};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("c(..., use.names = TRUE)", c)
        .doc("Combine values into one vector. Mixed types become the widest: logical, number, text.")
        .example("c(low = 1, high = 10)"),
    Builtin::new("list(...)", |cx, call| {
        let (items, names) = call.dots(cx)?;
        Ok(Vector::list(items).with_names(names).into())
    })
    .doc("Make a list, whose elements can be of any kind and length.")
    .example("list(name = \"Ann\", scores = c(7, 9))"),
    Builtin::new("unlist(x, recursive = TRUE, use.names = TRUE)", unlist)
        .also(&["flatten_dbl", "flatten_chr", "list_c"])
        .doc("Flatten a list into one vector.")
        .example("unlist(list(a = 1, b = 2:3))"),
    Builtin::new("modifyList(x, val)", |cx, call| {
        let (mut list, changes): (Vector, Vector) = (call.get(cx, "x")?, call.get(cx, "val")?);
        for (name, value) in changes.names().into_iter().flat_map(Texts::strs).zip(changes.elements()) {
            let is_list = |value: &Value| value.as_vector().is_some_and(Vector::is_list);
            let value = match list.field(name).filter(|old| is_list(old) && is_list(&value)) {
                Some(old) => call.builtin(cx, "modifyList", &[old, value].map(Arg::positional))?,
                None => value,
            };
            let changed = call.builtin(cx, "[[<-", &[list.into(), name.into(), value].map(Arg::positional))?;
            list = call.convert(cx, &Arg::positional(changed))?;
        }
        Ok(list.into())
    })
    .doc("A list with some named elements replaced or added. NULL removes one.")
    .example("modifyList(list(cutoff = 0.5, folds = 10), list(folds = 5))"),
    Builtin::new("append(x, values, after)", append)
        .doc("Add values to a vector, at the end or after a position.")
        .example("append(c(1, 2, 4), 3, after = 2)"),
];

fn c(cx: &mut Cx, call: &Call) -> Result<Value> {
    if call.args.iter().any(|arg| arg.promise.is_empty()) {
        return Err(Diagnostic::error("missing-argument", "`c()` has an empty place between or after its commas.")
            .help("Take out the extra comma."));
    }
    let (values, names) = call.dots(cx)?;
    let names_kept = !call.has("use.names") || call.get(cx, "use.names")?;
    combine(&values, names.as_ref(), names_kept)
}

/// R's `c()`.
pub fn combine(values: &[Value], labels: Option<&Texts>, names_kept: bool) -> Result<Value> {
    fn bare(value: &Value) -> Option<&Data> {
        value.as_vector().filter(|part| part.attributes().is_none() && !part.is_list()).map(|part| &part.data)
    }
    if labels.is_none() && !values.is_empty() && values.iter().all(|value| bare(value).is_some()) {
        return concatenate_data(values.iter().filter_map(bare)).map(Value::from);
    }
    let as_part = |value: &Value| match value {
        Value::Null => None,
        Value::Vector(vector) => Some(vector.clone()),
        other => Some(Vector::list(vec![other.clone()])),
    };
    let parts: Vec<Vector> = values.iter().filter_map(as_part).collect();
    let Some(first) = parts.first() else { return Ok(Value::Null) };
    let whole = if parts.iter().any(Vector::is_list) {
        Vector::list(parts.iter().flat_map(Vector::elements).collect())
    } else if parts.iter().all(Vector::is_factor) || !first.is_factor() && !parts.iter().any(|part| part.is_factor()) {
        concatenate(&parts)?
    } else {
        concatenate_data(parts.iter().map(|part| &part.data))?.into()
    };
    if !names_kept || labels.is_none() && parts.iter().all(|part| part.names().is_none()) {
        return Ok(whole.into());
    }
    let mut names = Texts::default();
    for (at, part) in values.iter().enumerate().filter_map(|(at, value)| Some((at, as_part(value)?))) {
        names.extend(&element_names(labels.map_or("", |labels| labels.str(at)), &part));
    }
    Ok(whole.with_names(names).into())
}

/// `b = c(x = 2, 3)` gives `b.x` and `b2`.
fn element_names(label: &str, part: &Vector) -> Texts {
    if label.is_empty() {
        return part.names().cloned().unwrap_or_else(|| Texts::repeat(Some(""), part.len()));
    }
    Texts::of((0..part.len()).map(|at| match part.names().map_or("", |names| names.str(at)) {
        "" if part.len() == 1 => label.into(),
        "" => format!("{label}{}", at + 1),
        own => format!("{label}.{own}"),
    }))
}

/// R's `unlist()`.
pub fn flatten(value: &Value, names_kept: bool) -> Result<Value> {
    let Some((list, Data::List(items))) = value.as_vector().map(|list| (list, &list.data)) else {
        return Ok(value.clone());
    };
    let flat = items.iter().map(|item| with_stack(|| flatten(item, names_kept))).collect::<Result<Vec<_>>>()?;
    combine(&flat, list.names(), names_kept)
}

fn unlist(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (value, names_kept): (Value, bool) = (call.get(cx, "x")?, call.get(cx, "use.names")?);
    match value.as_vector().filter(|list| list.is_list()) {
        Some(list) if !call.get::<bool>(cx, "recursive")? => combine(&list.data.values(), list.names(), names_kept),
        _ => flatten(&value, names_kept),
    }
}

fn append(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (whole, values): (Value, Value) = (call.get(cx, "x")?, call.get(cx, "values")?);
    match (whole.as_vector(), call.get::<Option<usize>>(cx, "after")?) {
        (Some(vector), Some(after)) if after < vector.len() => {
            let part = |range: std::ops::Range<usize>| vector.take(&range.collect::<Vec<_>>()).into();
            combine(&[part(0..after), values, part(after..vector.len())], None, true)
        }
        _ => combine(&[whole, values], None, true),
    }
}
