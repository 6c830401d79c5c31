//! Sequences, repeats, blank vectors, and the ends of things.

use crate::eval::ops::{self, Operand};
use crate::eval::prelude::*;
use crate::host::memory::addressable;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("seq(from, to, by, length.out, along.with)", seq)
        .also(&["seq.int"])
        .generic()
        .doc("Evenly spaced numbers, given the step or how many.")
        .example("seq(0, 1, by = 0.25)"),
    Builtin::new("seq_len(length.out)", |cx, call| counting(call.get(cx, "length.out")?))
        .doc("1 to n, and nothing if n is 0.")
        .example("seq_len(3)"),
    Builtin::new("seq_along(along.with)", |cx, call| counting(call.get::<Value>(cx, "along.with")?.length()))
        .doc("The positions of a vector's elements.")
        .example("seq_along(c(\"a\", \"b\"))"),
    Builtin::new("rep(x, times = 1, length.out, each = 1)", rep)
        .also(&["rep.int"])
        .doc("Repeat a vector, or each of its elements.")
        .example("rep(c(\"no\", \"yes\"), times = c(3, 2))"),
    Builtin::new("rep_len(x, length.out)", rep).doc("Repeat a vector up to a length.").example("rep_len(1:3, 7)"),
    Builtin::new("numeric(length = 0)", |cx, call| blank(cx, call, Type::Double))
        .also(&["double"])
        .doc("A vector of zeros, to fill in later.")
        .example("numeric(3)"),
    Builtin::new("integer(length = 0)", |cx, call| blank(cx, call, Type::Integer))
        .doc("A vector of whole zeros.")
        .example("integer(3)"),
    Builtin::new("logical(length = 0)", |cx, call| blank(cx, call, Type::Logical))
        .doc("A vector of FALSE.")
        .example("logical(3)"),
    Builtin::new("character(length = 0)", |cx, call| blank(cx, call, Type::Text))
        .doc("A vector of empty texts.")
        .example("character(3)"),
    Builtin::new("vector(mode = \"logical\", length = 0)", |cx, call| {
        let of = call.choice(cx, "mode", MODES)?;
        blank(cx, call, of)
    })
    .doc("A blank vector or list, to fill in later.")
    .example("vector(\"list\", 2)"),
    Builtin::new("head(x, n = 6)", |cx, call| end(cx, call, Side::First))
        .generic()
        .doc("The first rows or elements. A negative `n` gives all but the last.")
        .example("head(mtcars, 3)"),
    Builtin::new("tail(x, n = 6)", |cx, call| end(cx, call, Side::Last))
        .generic()
        .doc("The last rows or elements. A negative `n` gives all but the first.")
        .example("tail(mtcars, 3)"),
    Builtin::new("rev(x)", |cx, call| {
        let x: Vector = call.get(cx, "x")?;
        room_for::<[usize; 2]>(x.len())?;
        let backwards: Vec<usize> = (0..x.len()).rev().collect();
        Ok(Frame::of(&x).map_or_else(|| pick(&x, &backwards), |frame| frame.select(&backwards).into()).into())
    })
    .doc("The elements in reverse order.")
    .example("rev(1:3)"),
    Builtin::new("combn(x, m, FUN, simplify = TRUE, ...)", combn)
        .doc("All ways to pick `m` elements, one in each column.")
        .example("combn(c(\"a\", \"b\", \"c\"), 2)"),
];

pub const MODES: &[(&str, Type)] = &[
    ("logical", Type::Logical),
    ("integer", Type::Integer),
    ("numeric", Type::Double),
    ("double", Type::Double),
    ("character", Type::Text),
    ("list", Type::List),
];

/// As `x[positions]`, which keeps a one-way table a table.
pub fn pick(vector: &Vector, positions: &[usize]) -> Vector {
    let picked = vector.take(positions);
    let ([axis], 2..) = (vector.axes(), positions.len()) else { return picked };
    let axis = Axis { length: positions.len(), labels: picked.names().cloned(), title: axis.title.clone() };
    picked.with_axes(vec![axis]).with_kind(vector.kind().clone())
}

fn counting(length: usize) -> Result<Value> {
    addressable(length)?;
    Ok(Vector::range(1, 1, length).into())
}

fn blank(cx: &mut Cx, call: &Call, of: Type) -> Result<Value> {
    let length: usize = call.get(cx, "length")?;
    if of == Type::List { room_for::<Value>(length) } else { room_for::<f64>(length) }?;
    Ok(match of {
        Type::Text => Texts::repeat(Some(""), length).into(),
        Type::List => Vector::from(Data::missing(of, length)).into(),
        _ => Vector::from(Data::Logical(vec![Logical::False; length].into()).cast(of)).into(),
    })
}

fn seq(cx: &mut Cx, call: &Call) -> Result<Value> {
    if call.args.len() == 1 && call.has("from") {
        let from: Value = call.get(cx, "from")?;
        return match from.as_f64() {
            Some(_) => {
                ops::colon(cx, Operand::unwritten(&1.0.into()), Operand { value: &from, expr: call.expr("from") })
            }
            None => counting(from.length()),
        };
    }
    let mut number = |parameter: &str| match call.get::<Option<f64>>(cx, parameter)? {
        Some(number) if !number.is_finite() => {
            let error = call.invalid(parameter, format!("`seq()` needs a finite number for `{parameter}`."));
            Err(error.help("If it comes from `min()` or `max()` of values with NA, add `na.rm = TRUE` there."))
        }
        number => Ok(number),
    };
    let (from, to, by) = (number("from")?, number("to")?, number("by")?);
    let length = match call.get::<Option<Value>>(cx, "along.with")? {
        Some(along) => Some(along.length()),
        None => call
            .get::<Option<usize>>(cx, "length.out")?
            .and(call.get::<Option<f64>>(cx, "length.out")?)
            .map(|n| n.ceil() as usize),
    };
    let (start, step, length) = match (from, to, by, length) {
        (_, _, None, None) => {
            let [from, to] = [from, to].map(|end| Value::from(end.unwrap_or(1.0)));
            return ops::colon(cx, Operand::unwritten(&from), Operand::unwritten(&to));
        }
        (_, _, Some(by), None) => {
            let (from, to) = (from.unwrap_or(1.0), to.unwrap_or(1.0));
            let steps = if from == to { 0.0 } else { (to - from) / by };
            if !(steps >= 0.0 && steps.is_finite()) {
                let error = call.invalid("by", format!("Steps of {by} never lead from {from} to {to}."));
                return Err(error.help("The order is `seq(from, to, by)`, and a step downwards is negative."));
            }
            (from, by, ((steps + 1e-10) as usize).saturating_add(1))
        }
        (Some(_), Some(_), Some(_), Some(_)) => {
            return Err(call
                .invalid("by", "`seq()` takes `by` or `length.out` with both ends, not both.")
                .help("Take one of them out."));
        }
        (Some(from), Some(to), None, Some(length)) => (from, (to - from) / (length.max(2) - 1) as f64, length),
        (None, Some(to), _, Some(length)) => {
            (to - (length as f64 - 1.0) * by.unwrap_or(1.0), by.unwrap_or(1.0), length)
        }
        (_, None, _, Some(length)) => (from.unwrap_or(1.0), by.unwrap_or(1.0), length),
    };
    room_for::<f64>(length)?;
    let mut numbers: Vec<f64> = (0..length).map(|at| start + at as f64 * step).collect();
    if let (Some(to), [_, .., last]) = (to, &mut numbers[..]) {
        *last = if by.is_none() {
            to
        } else if step > 0.0 {
            last.min(to)
        } else {
            last.max(to)
        };
    }
    let has_whole_step = by.is_none() || call.get::<Vector>(cx, "by")?.type_of() == Type::Integer;
    let is_integer = has_whole_step && numbers.iter().all(|x| x.to_integer().to_double() == *x);
    Ok(Vector::from(Data::Double(numbers.into()).cast(if is_integer { Type::Integer } else { Type::Double })).into())
}

fn rep(cx: &mut Cx, call: &Call) -> Result<Value> {
    let Some(x) = call.required("x").and(call.get::<Option<Vector>>(cx, "x"))? else { return Ok(Value::Null) };
    let each = call.get::<Option<usize>>(cx, "each")?.unwrap_or(1);
    let times = call.get::<Option<Buffer<f64>>>(cx, "times")?.unwrap_or_else(|| Buffer::one(1.0));
    let once = x.len().saturating_mul(each);
    if !times.iter().all(|count| *count >= 0.0) || times.len() != 1 && times.len() != once {
        return Err(call.invalid("times", "`times` needs one count, or one for each element, and none below 0."));
    }
    let wanted: Option<usize> = call.get(cx, "length.out")?;
    let total = times.iter().fold(0_usize, |total, count| total.saturating_add(*count as usize));
    let length = wanted.unwrap_or(if times.len() == 1 { once.saturating_mul(total) } else { total });
    room_for::<[usize; 2]>(length)?;
    if x.is_flat() && wanted.is_none() && times.len() == 1 && length > 0 {
        return Ok(x.repeat_rows(each, total).into());
    }
    let elements = (0..x.len()).flat_map(|at| std::iter::repeat_n(at, each));
    let positions: Vec<usize> = match wanted {
        None if times.len() != 1 => {
            elements.zip(times.iter()).flat_map(|(at, count)| std::iter::repeat_n(at, *count as usize)).collect()
        }
        _ if once == 0 => vec![MISSING; length],
        _ => elements.cycle().take(length).collect(),
    };
    Ok(x.take(&positions).into())
}

#[derive(Clone, Copy)]
enum Side {
    First,
    Last,
}

fn end(cx: &mut Cx, call: &Call, side: Side) -> Result<Value> {
    let Some(x) = call.required("x").and(call.get::<Option<Vector>>(cx, "x"))? else { return Ok(Value::Null) };
    let n = Some(call.get::<f64>(cx, "n")?).filter(|n| !n.is_nan()).ok_or_else(|| call.invalid("n", "`n` is NA."))?;
    let total = x.row_count();
    let kept = if n < 0.0 { total.saturating_sub(-n as usize) } else { total.min(n as usize) };
    room_for::<[usize; 2]>(kept)?;
    let rows: Vec<usize> = match side {
        Side::First => (0..kept).collect(),
        Side::Last => (total - kept..total).collect(),
    };
    if x.as_matrix().is_none() && !x.is_frame() {
        return Ok(pick(&x, &rows).into());
    }
    let mut picked = x.take_rows(&rows);
    if let (Side::Last, Some((Axis { labels: None, .. }, _))) = (side, x.as_matrix()) {
        let width = total.to_string().len() + 3;
        picked.attributes_mut().axes[0].labels =
            Some(Texts::of(rows.iter().map(|row| format!("{:>width$}", format!("[{},]", row + 1)))));
    }
    Ok(if *x.kind() == Kind::Table { picked.with_kind(Kind::Table) } else { picked }.into())
}

fn combn(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (x, size): (Value, usize) = (call.get(cx, "x")?, call.get(cx, "m")?);
    let x = if let Some(count) = usize::from_value(&x) { counting(count)? } else { x };
    let x = Vector::from_value(&x).filter(|x| size <= x.len());
    let x = x.ok_or_else(|| call.invalid("m", "`combn()` cannot pick more elements than there are."))?;
    let ways = (0..size.min(x.len() - size)).fold(1.0, |ways, step| ways * (x.len() - step) as f64 / (step + 1) as f64);
    room_for::<Value>((ways * (size + 1) as f64) as usize)?;
    let function: Option<Function> = call.get(cx, "FUN")?;
    let (mut chosen, mut results): (Vec<usize>, Vec<Value>) = ((0..size).collect(), Vec::new());
    loop {
        let picked = Value::from(x.take_unnamed(&chosen));
        results.push(match &function {
            Some(function) => call.apply_with_dots(cx, function, [picked])?,
            None => picked,
        });
        let Some(moved) = (0..size).rev().find(|at| chosen[*at] < x.len() - size + at) else { break };
        let next = chosen[moved] + 1;
        chosen[moved..].iter_mut().zip(next..).for_each(|(slot, position)| *slot = position);
    }
    if call.get(cx, "simplify")? { super::apply::simplify(results, None) } else { Ok(Vector::list(results).into()) }
}
