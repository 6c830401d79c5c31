//! Arithmetic, `:` and the mathematical functions of one number.

use super::{Operand, Scalar, mistakes, zip};
use crate::diagnostic::{At, Diagnostic, Result, Span};
use crate::eval::{Cx, FromValue};
use crate::host::memory;
use crate::syntax::{Arithmetic, BinaryOp, Name};
use crate::value::{Attributes, Buffer, Data, Element, Kind, Type, Value, Vector, runs};

#[inline]
pub fn keeps_integers(op: Arithmetic) -> bool {
    !matches!(op, Arithmetic::Divide | Arithmetic::Power)
}

#[inline]
fn modulo(a: f64, b: f64) -> f64 {
    // Whole numbers are the usual case, and dividing integers is far cheaper than `fmod`.
    let rest = if b != 0.0 && f64::from(a as i32) == a && f64::from(b as i32) == b {
        (a as i64 % b as i64) as f64
    } else {
        a % b
    };
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}

#[inline(always)]
pub fn calculate(op: Arithmetic, a: f64, b: f64) -> f64 {
    match op {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide => a / b,
        Arithmetic::Power if b == 2.0 => a * a,
        Arithmetic::Power if a.is_nan() && b != 0.0 => a,
        Arithmetic::Power => a.powf(b),
        Arithmetic::Modulo if a.is_nan() || b.is_nan() => a + b,
        Arithmetic::Modulo => modulo(a, b),
        Arithmetic::IntegerDivide if b == 0.0 || !(a + b).is_finite() => (a / b).floor(),
        Arithmetic::IntegerDivide => ((a - modulo(a, b)) / b).round(),
    }
}

fn doubles(op: Arithmetic, a: &[f64], b: &[f64]) -> Buffer<f64> {
    // One loop for each of the common operators, so that it vectorises.
    match op {
        Arithmetic::Add => zip(a, b, |a, b| a + b),
        Arithmetic::Subtract => zip(a, b, |a, b| a - b),
        Arithmetic::Multiply => zip(a, b, |a, b| a * b),
        Arithmetic::Divide => zip(a, b, |a, b| a / b),
        _ => zip(a, b, |a, b| calculate(op, a, b)),
    }
}

/// As [`doubles`], without storing the columns of a subset that nothing else has read.
fn columns(op: Arithmetic, a: &Buffer<f64>, b: &Buffer<f64>) -> Buffer<f64> {
    if !(a.is_unpicked() || b.is_unpicked()) || a.len() != b.len() {
        return doubles(op, a, b);
    }
    let (mut results, mut left, mut right) = (Vec::with_capacity(a.len()), a.pass(), b.pass());
    for run in runs(a.len()) {
        results.extend_from_slice(&doubles(op, left.read(run.clone()), right.read(run)));
    }
    results.into()
}

/// What kind of thing the result is, or `None` where the operator makes no sense for these kinds.
fn result_kind(op: Arithmetic, a: &Kind, b: &Kind) -> Option<Kind> {
    Some(match (op, a, b) {
        (Arithmetic::Subtract, Kind::Date, Kind::Date) => Kind::Days,
        (_, Kind::Date, Kind::Date) => return None,
        (Arithmetic::Add | Arithmetic::Subtract, Kind::Date, _) | (Arithmetic::Add, _, Kind::Date) => Kind::Date,
        (_, Kind::Date, _) | (_, _, Kind::Date) => return None,
        (Arithmetic::Divide, Kind::Days, Kind::Days) => Kind::Plain,
        (_, Kind::Days, _) | (_, _, Kind::Days) => Kind::Days,
        (_, Kind::Table, _) | (_, _, Kind::Table) => Kind::Table,
        _ => Kind::Plain,
    })
}

pub(super) fn apply(
    cx: &mut Cx,
    op: Arithmetic,
    (left, a): (Operand, &Vector),
    (right, b): (Operand, &Vector),
    shape: Option<Attributes>,
) -> Result<Vector> {
    let symbol = BinaryOp::Arithmetic(op).symbol();
    if let Some((side, vector)) =
        [(left, a), (right, b)].into_iter().find(|(_, x)| x.type_of() > Type::Double || x.is_factor())
    {
        let joins_text = op == Arithmetic::Add && vector.type_of() == Type::Text && a.type_of() == b.type_of();
        return Err(side
            .refuse(symbol, "numbers")
            .maybe_help(joins_text.then(|| "To join text, use `paste0(a, b)`.".into())));
    }
    let kind = result_kind(op, a.kind(), b.kind()).ok_or_else(|| {
        Diagnostic::error("wrong-type", format!("`{symbol}` makes no sense for dates."))
            .help("For days as numbers, use `as.numeric()`.")
    })?;
    let exact = columns(op, &a.doubles(), &b.doubles());
    let mut result = Vector::from(exact.clone());
    if keeps_integers(op) && a.type_of().max(b.type_of()) <= Type::Integer {
        result = exact.map(Element::to_integer).into();
        if exact.iter().any(|number| number.is_finite() && number.abs() > f64::from(i32::MAX)) {
            let warning = Diagnostic::warning("out-of-range", "A result is too large for an integer, so it is NA.");
            cx.warn(warning.at(left.span().to(right.span())).help(format!("Use `as.numeric({})`.", left.code())))?;
        }
    }
    let mut result = result.with_attributes(shape);
    if kind != Kind::Table || !result.axes().is_empty() {
        result = result.with_kind(kind);
    }
    // A log-likelihood stays one through arithmetic, as in R.
    let extras = [a, b].into_iter().filter(|side| side.len() == result.len()).filter_map(Vector::attributes);
    if let Some(known) = extras.into_iter().find(|known| !known.class.is_empty() || !known.other.is_empty()) {
        let attributes = result.attributes_mut();
        (attributes.class, attributes.other) = (known.class, known.other.clone());
    }
    Ok(result)
}

pub fn colon(cx: &mut Cx, left: Operand, right: Operand) -> Result<Value> {
    let mut end = |side: Operand| {
        let numbers = match side.value.as_str() {
            Some(_) => side.value.as_vector().map(Vector::doubles),
            None => Buffer::<f64>::from_value(side.value),
        };
        let numbers = numbers.filter(|numbers| numbers.at(0).is_some_and(f64::is_finite));
        let numbers = numbers.ok_or_else(|| side.refuse(":", "one number on each side"))?;
        if numbers.len() > 1 {
            let warning = Diagnostic::warning("wrong-length", "`:` uses only the first of these numbers.");
            cx.warn(warning.at(side.span()).help(format!("Did you mean `length({})`?", side.code())))?;
        }
        Ok(numbers[0])
    };
    let (from, to) = (end(left)?, end(right)?);
    let length = ((to - from).abs() + 1e-10).floor() + 1.0;
    memory::addressable(length as usize)?;
    let step = if from <= to { 1 } else { -1 };
    if from.fract() == 0.0 && from.abs().max(to.abs()) <= f64::from(i32::MAX) {
        return Ok(Vector::range(from as i32, step, length as usize).into());
    }
    memory::room_for::<f64>(length as usize)?;
    Ok((0..length as usize).map(|at| from + at as f64 * f64::from(step)).collect::<Vector>().into())
}

/// Applies a function to each number, under the same attributes.
#[inline]
pub fn math(
    cx: &mut Cx,
    name: Name,
    function: impl Fn(f64) -> f64 + Copy,
    operand: Operand,
    span: Span,
) -> Result<Value> {
    if let Some(scalar) = Scalar::of(operand.value) {
        let result = function(scalar.number());
        if !result.is_nan() {
            return Ok(result.into());
        }
    }
    each_number(cx, name, function, operand, span).at(span)
}

fn each_number(
    cx: &mut Cx,
    name: Name,
    function: impl Fn(f64) -> f64 + Copy,
    operand: Operand,
    span: Span,
) -> Result<Value> {
    let is_numbers = |vector: &Vector| vector.is_number_like() || *vector.kind() == Kind::Days;
    let mut apply = |vector: &Vector| {
        memory::room_for::<f64>(vector.len())?;
        let numbers = vector.doubles();
        let results = numbers.map(|number| if number.is_nan() { number } else { function(number) });
        if let Some((number, _)) =
            numbers.iter().zip(results.iter()).find(|(before, after)| after.is_nan() && !before.is_nan())
        {
            let shown = crate::numeric::decimal::shortest(*number, 7);
            cx.warn(
                Diagnostic::warning("out-of-range", "NaNs produced")
                    .label(span, format!("`{name}()` has no value at {shown}"))
                    .help("NaN counts as missing. Leave out such values first, or check that they are on the scale that you expect."),
            )?;
        }
        Ok(vector.with_data(Data::Double(results)))
    };
    if let Some(mut frame) = operand.value.as_frame() {
        if let Some((column, cells)) = frame.iter().find(|(_, cells)| !is_numbers(cells)) {
            let message = format!("`{name}()` needs numbers, but the column `{column}` is {}.", cells.describe());
            return Err(Diagnostic::error("wrong-type", message)
                .at(operand.span())
                .help("Pick the numeric columns first."));
        }
        frame.columns = frame.columns.iter().map(&mut apply).collect::<Result<_>>()?;
        return Ok(frame.into());
    }
    let vector = operand.value.as_vector().filter(|vector| is_numbers(vector));
    let result = apply(vector.ok_or_else(|| operand.refuse(&format!("{name}()"), "numbers"))?)?;
    if name == "exp" {
        mistakes::check_not_probability(cx, name, operand);
    }
    Ok(result.into())
}
