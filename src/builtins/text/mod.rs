//! Text and dates.

pub mod abbreviate;
pub mod dates;
pub mod format;
pub mod glue;
pub mod matching;
pub mod numbers;
pub mod paste;
pub mod patterns;
pub mod sprintf;
pub mod stringr;
pub mod strings;

use crate::eval::prelude::*;
use crate::syntax::Expr;

/// Any value as `as.character` gives it.
pub fn as_texts(cx: &Cx, value: &Value) -> Option<Texts> {
    let parts = |expr: &Expr| match expr.as_call() {
        Some((name, arguments)) => {
            let arguments = arguments.iter().map(|argument| argument.value.as_ref().map(Expr::to_string));
            Texts::of(std::iter::once(name.to_string()).chain(arguments.map(Option::unwrap_or_default)))
        }
        None => Texts::of([expr.to_string()]),
    };
    match value {
        Value::Null => Some(Texts::default()),
        Value::Vector(vector) => Some(vector.texts_with_penalty(cx.options.scipen)),
        Value::Formula(formula) => {
            let sides = formula.left.iter().chain([&formula.right]).map(Expr::to_string);
            Some(Texts::of(std::iter::once("~".into()).chain(sides)))
        }
        Value::Language(expr) => Some(parts(expr)),
        Value::Function(_) | Value::Object(_) => None,
    }
}

/// One of the arguments in `...` as text.
fn texts_of(cx: &mut Cx, call: &Call, arg: &Arg) -> Result<Texts> {
    let value = cx.force(&arg.promise)?;
    as_texts(cx, &value).map_or_else(|| call.convert(cx, arg), Ok)
}

/// A number of characters, which memory must be able to hold for each of `count` strings.
fn checked_width(width: usize, count: usize) -> Result<usize> {
    crate::host::memory::room_for_bytes(width.saturating_mul(count.max(1)).saturating_mul(3))?;
    crate::host::memory::addressable(width).map(|()| width)
}

/// An argument as text.
fn strings(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Texts> {
    let value: Value = call.get(cx, parameter)?;
    as_texts(cx, &value)
        .filter(|_| value.as_frame().is_none())
        .ok_or_else(|| call.wrong_type(parameter, "text", &value))
}

/// Changes each distinct text of an argument once, and keeps its names and shape.
fn each_text(cx: &mut Cx, call: &Call, parameter: &str, mut change: impl FnMut(&str) -> String) -> Result<Value> {
    let changed = Vector::from(strings(cx, call, parameter)?.map(|text| Some(change(text))));
    Ok(changed.with_shape_of(&call.get(cx, parameter)?).into())
}

/// The longest of the lengths, or 0 if any is 0.
fn recycled_length<const N: usize>(lengths: [usize; N]) -> usize {
    if lengths.contains(&0) { 0 } else { lengths.into_iter().max().unwrap_or(0) }
}
