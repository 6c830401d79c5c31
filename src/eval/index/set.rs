//! `x[...] <- value` and `x[[...]] <- value`. Everything is checked before anything changes.

use super::get::one_position;
use super::subscript::{Positions, cells, flat_positions};
use super::{Key, Subscript, Subscripts, field, frame};
use crate::diagnostic::{Diagnostic, Result, count, list_some, thousands};
use crate::eval::ops::Operand;
use crate::eval::{Cx, FromValue};
use crate::host::memory::room_for;
use crate::syntax::{Brackets, Expr, quote};
use crate::value::{Data, Factor, Kind, MISSING, NA_REAL, Texts, Type, Value, Vector, date};

/// Whether a vector may get longer. A column of a data frame may not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    Allowed,
    Forbidden,
}

pub fn set(
    cx: &mut Cx,
    whole: &mut Value,
    code: &Expr,
    subscripts: &Subscripts,
    brackets: Brackets,
    value: &Value,
    growth: Growth,
) -> Result<()> {
    let vector = match whole {
        Value::Vector(vector) => vector,
        Value::Null if value.is_null() => return Ok(()),
        Value::Null => {
            let is_atomic = value.as_vector().is_some_and(|value| !value.is_list()) && brackets == Brackets::Single;
            let mut fresh = Data::missing(if is_atomic { Type::Logical } else { Type::List }, 0).into();
            set(cx, &mut fresh, code, subscripts, brackets, value, growth)?;
            *whole = fresh;
            return Ok(());
        }
        _ => return Err(field::has_no_parts(Operand::written(whole, code), "[")),
    };
    // Loops fill lists one element at a time.
    if let (Brackets::Double, None, false) = (brackets, vector.attributes(), value.is_null())
        && let Some(Key::Position(at)) = subscripts.key()
        && (at < vector.len() || at == vector.len() && growth == Growth::Allowed)
        && let Data::List(items) = &mut vector.data
    {
        items.edit(|items| if at < items.len() { items[at] = value.clone() } else { items.push(value.clone()) });
        return Ok(());
    }
    if vector.is_frame() {
        return frame::set(cx, vector, subscripts, brackets, value);
    }
    let everything = Subscript { value: None, span: code.span };
    let (mut picked, names) = match (&subscripts.items[..], brackets) {
        ([], _) => (flat_positions(vector, &everything)?, None),
        ([only], Brackets::Single) => (flat_positions(vector, only)?, only.names()),
        ([only], Brackets::Double) => (Positions::from_buf([one_position(vector, only)?]), only.names()),
        (several, _) => (cells(vector.axes(), several)?.0, None),
    };
    if value.is_null() && vector.is_list() {
        remove(vector, &picked);
        return Ok(());
    }
    let added = names.map(|names| place_new_names(&mut picked, names, vector.len()));
    let wrapped;
    let values = match value {
        Value::Vector(values) if !(brackets == Brackets::Double && vector.is_list()) => values,
        _ => {
            wrapped = Vector::from_value(value)
                .filter(|_| value.is_null())
                .unwrap_or_else(|| Vector::list(vec![value.clone()]));
            &wrapped
        }
    };
    let end = picked.iter().filter(|at| **at != MISSING).max().map_or(0, |last| last + 1);
    if end > vector.len() {
        room_for::<f64>(end - vector.len())?;
        crate::host::memory::addressable(end)?;
        if growth == Growth::Forbidden {
            let message = format!(
                "This reaches row {}, but the data frame has only {}.",
                thousands(end),
                count(vector.len(), "row")
            );
            return Err(Diagnostic::error("out-of-range", message).help("Add whole rows with `rbind()`."));
        }
    }
    check_count(cx, &picked, values.len())?;
    let data = fitted_to(cx, vector, values)?;
    write(vector, &picked, &data, added);
    if let Some(made) = values.attributes().and_then(|attributes| attributes.prediction) {
        vector.attributes_mut().prediction.get_or_insert(made);
    }
    Ok(())
}

/// Gives each name that is not there yet a position past the end. Returns those names.
pub(super) fn place_new_names(picked: &mut [usize], names: &Texts, length: usize) -> Texts {
    let mut added = crate::value::Pool::default();
    for (at, name) in picked.iter_mut().zip(names.strs()).filter(|(at, _)| **at == MISSING) {
        *at = length + added.intern(name) as usize;
    }
    Texts::of(added.iter())
}

fn check_count(cx: &mut Cx, picked: &[usize], given: usize) -> Result<()> {
    if given == 1 || picked.is_empty() {
        return Ok(());
    }
    if picked.contains(&MISSING) {
        return Err(Diagnostic::error(
            "missing-values",
            "The condition is NA for some elements, so it is unclear which value goes where.",
        )
        .help("Wrap the condition in `which()`, on both sides."));
    }
    let message = format!(
        "There {} to fill, but {}.",
        if picked.len() == 1 { "is 1 place".into() } else { format!("are {} places", thousands(picked.len())) },
        count(given, "value")
    );
    let help = "Give one value, or one for each place. If you pick on the left with a condition, pick on the right with it too.";
    match given {
        0 => Err(Diagnostic::error("wrong-length", message).help(help)),
        _ if picked.len().is_multiple_of(given) => Ok(()),
        _ => cx.warn(Diagnostic::warning("uneven-lengths", message).help(help)),
    }
}

/// `values` as they are stored in `target`: a factor takes labels, and dates take text.
pub(super) fn fitted_to(cx: &mut Cx, target: &Vector, values: &Vector) -> Result<Data> {
    match (target.kind(), &values.data) {
        (Kind::Factor { levels, .. }, _) => {
            let codes = Data::Integer(Factor::with_levels(values, &levels.clone().into()).codes);
            if let Some(stray) = (0..values.len()).find(|at| codes.is_na(*at) && !values.data.is_na(*at)) {
                let stray = quote(values.texts().str(stray));
                let message = format!(
                    "{stray} is not a level of this factor ({}), so it becomes NA.",
                    list_some(levels.strs(), 6)
                );
                let help = format!(
                    "Convert the factor with `as.character()` first, or add the level: `levels(x) <- c(levels(x), {stray})`."
                );
                cx.warn(Diagnostic::warning("unknown-level", message).help(help))?;
            }
            Ok(codes)
        }
        (Kind::Date, Data::Text(texts)) => {
            Ok(Data::Double(texts.map_to(NA_REAL, |text| text.parse().map_or(NA_REAL, date::to_days))))
        }
        (_, Data::List(_)) => Ok(values.data.clone()),
        _ if target.is_list() => Ok(Vector::list(values.elements().collect()).data),
        _ => Ok(values.data.clone()),
    }
}

/// Writes the elements, and keeps the attributes true of them.
pub(super) fn write(vector: &mut Vector, picked: &[usize], data: &Data, added_names: Option<Texts>) {
    let (before, old_type) = (vector.len(), vector.type_of());
    vector.data.put(picked, data);
    let (after, new_type) = (vector.len(), vector.type_of());
    if vector.attributes().is_none() && (after == before || added_names.is_none()) {
        return;
    }
    let attributes = vector.attributes_mut();
    attributes.provenance = None;
    if new_type != old_type && new_type > Type::Double && attributes.kind != Kind::Table {
        (attributes.kind, attributes.prediction) = (Kind::Plain, None);
    }
    if after == before {
        return;
    }
    if let Some(axis) = std::mem::take(&mut attributes.axes).into_iter().next() {
        (attributes.names, attributes.kind) = (axis.labels.filter(|labels| labels.len() == before), Kind::Plain);
    }
    if attributes.names.is_some() || added_names.is_some() {
        let names = attributes.names.get_or_insert_with(|| Texts::repeat(Some(""), before));
        names.extend(&added_names.unwrap_or_else(|| Texts::repeat(Some(""), after - before)));
    }
}

/// Takes elements out of a list, or columns out of a data frame.
pub(super) fn remove(list: &mut Vector, picked: &[usize]) {
    let mut stays = vec![true; list.len()];
    picked.iter().filter(|at| **at < list.len()).for_each(|at| stays[*at] = false);
    let kept: Vec<usize> = (0..list.len()).filter(|at| stays[*at]).collect();
    let names = list.names().map(|names| names.take(&kept));
    *list = list.with_data(list.data.take(&kept)).with_axes(Vec::new()).with_names(names);
}
