//! Sorting, ranking, and distinct values.

use super::sequences::pick;
use super::summaries::without_na;
use crate::eval::prelude::*;
use crate::value::{Collation, Direction, KeyOrder, Keys, order};
use crate::wrangle::{Ranking, ranks};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("sort(x, decreasing = FALSE, na.last = NA)", sort)
        .doc("Put values in order, leaving out NA. Text sorts as in a dictionary.")
        .example("sort(table(mtcars$cyl), decreasing = TRUE)"),
    Builtin::new("order(..., decreasing = FALSE, na.last = TRUE)", |cx, call| {
        let (columns, _) = call.dots::<Vector>(cx)?;
        let columns: Vec<Vector> =
            columns.into_iter().flat_map(|x| Frame::of(&x).map_or(vec![x], |frame| frame.columns)).collect();
        Ok(sorted_rows(cx, call, &columns)?.into_iter().map(Factor::code).collect::<Vector>().into())
    })
    .unnamed_dots()
    .doc("The positions that would sort the values. Later vectors break ties.")
    .example("head(mtcars[order(-mtcars$mpg), ])"),
    Builtin::new("rank(x, na.last = TRUE, ties.method = \"average\")", rank)
        .doc("The place of each value in sorted order.")
        .example("rank(c(20, 10, 20))"),
    Builtin::new("is.unsorted(x)", |cx, call| {
        let keys = Keys::of(&call.get(cx, "x")?, KeyOrder::Sorted(Collation::Dictionary));
        Ok((!keys.codes.is_sorted()).into())
    })
    .doc("Whether the values are out of order.")
    .example("is.unsorted(c(1, 3, 2))"),
    Builtin::new("unique(x, fromLast = FALSE)", |cx, call| {
        let Some(x) = call.required("x").and(call.get::<Option<Vector>>(cx, "x"))? else { return Ok(Value::Null) };
        let kept: Vec<usize> =
            repeats(cx, call)?.iter().enumerate().filter(|(_, repeat)| !**repeat).map(|(row, _)| row).collect();
        Ok(if x.is_frame() || x.as_matrix().is_some() { x.take_rows(&kept) } else { x.take_unnamed(&kept) }.into())
    })
    .doc("The distinct values or rows, in order of first appearance.")
    .example("unique(mtcars$cyl)"),
    Builtin::new("duplicated(x, fromLast = FALSE)", |cx, call| {
        Ok(repeats(cx, call)?.into_iter().map(Logical::from).collect::<Vector>().into())
    })
    .doc("For each value or row, whether it has come before.")
    .example("sum(duplicated(iris))"),
    Builtin::new("anyDuplicated(x)", |cx, call| {
        Ok(repeats(cx, call)?.iter().position(|repeat| *repeat).map_or(0, |row| row + 1).into())
    })
    .doc("The position of the first repeat, or 0.")
    .example("anyDuplicated(c(1, 2, 1))"),
    Builtin::new("rle(x)", |cx, call| {
        let x: Vector = call.get(cx, "x")?;
        let keys = Keys::of(&x, KeyOrder::FirstSeen);
        let lengths: Vec<usize> = keys.codes.chunk_by(|a, b| a == b).map(<[u32]>::len).collect();
        let starts: Vec<usize> =
            lengths.iter().scan(0, |next, length| Some(std::mem::replace(next, *next + length))).collect();
        let lengths: Vector = lengths.into_iter().map(|length| length as i32).collect();
        Ok(Vector::record([("lengths", lengths.into()), ("values", x.take_unnamed(&starts).into())]).into())
    })
    .doc("The runs of equal values, as a list of their lengths and values.")
    .example("rle(c(1, 1, 0, 1))$lengths"),
];

fn sorted_rows(cx: &mut Cx, call: &Call, columns: &[Vector]) -> Result<Vec<usize>> {
    let rows = columns.first().map_or(0, Vector::len);
    room_for::<[usize; 3]>(rows)?;
    if columns.iter().any(|column| column.len() != rows || column.is_list()) {
        let error = Diagnostic::error("wrong-type", format!("`{}()` needs plain vectors of one length.", call.name));
        return Err(error.help(
            "Flatten a list with `unlist()`. Sort a data frame with `arrange()` or `table[order(table$column), ]`.",
        ));
    }
    let decreasing: Buffer<Logical> = call.get(cx, "decreasing")?;
    let directions =
        decreasing.iter().cycle().map(|down| if down.is_true() { Direction::Descending } else { Direction::Ascending });
    let mut sorted = order(&columns.iter().zip(directions).collect::<Vec<_>>(), rows, Collation::Dictionary);
    let is_missing = |row: &usize| columns.iter().any(|column| column.data.is_na(*row));
    if columns.iter().any(|column| column.data.has_na()) {
        match call.get::<Buffer<Logical>>(cx, "na.last")?.only() {
            Some(Logical::True) => {}
            Some(Logical::False) => sorted.sort_by_key(|row| !columns[0].data.is_na(*row)),
            _ => sorted.retain(|row| !is_missing(row)),
        }
    }
    Ok(sorted)
}

fn sort(cx: &mut Cx, call: &Call) -> Result<Value> {
    let Some(x) = call.required("x").and(call.get::<Option<Vector>>(cx, "x"))? else { return Ok(Value::Null) };
    if x.type_of() == Type::Double && x.attributes().is_none() && !call.has("na.last") {
        let mut numbers = without_na(x).doubles().into_vec();
        numbers.sort_unstable_by(f64::total_cmp);
        if call.get(cx, "decreasing")? {
            numbers.reverse();
        }
        return Ok(numbers.into());
    }
    if let (Data::Integer(items), None, false) = (&x.data, x.attributes(), call.has("na.last")) {
        let mut numbers = items.to_vec();
        numbers.retain(|number| !number.is_na());
        sort_integers(&mut numbers);
        if call.get(cx, "decreasing")? {
            numbers.reverse();
        }
        return Ok(numbers.into());
    }
    Ok(pick(&x, &sorted_rows(cx, call, std::slice::from_ref(&x))?).into())
}

/// Numbers that lie close together, as ids and counts do, are counted and not compared.
fn sort_integers(numbers: &mut [i32]) {
    let (low, high) = numbers.iter().fold((i32::MAX, i32::MIN), |(low, high), x| (low.min(*x), high.max(*x)));
    if high.abs_diff(low) as usize >= 2 * numbers.len() {
        return numbers.sort_unstable();
    }
    let mut counts = vec![0_u32; high.abs_diff(low) as usize + 1];
    numbers.iter().for_each(|number| counts[number.abs_diff(low) as usize] += 1);
    let sorted =
        counts.into_iter().zip(low..=high).flat_map(|(count, number)| std::iter::repeat_n(number, count as usize));
    numbers.iter_mut().zip(sorted).for_each(|(place, number)| *place = number);
}

/// Tied values share the mean of their places. NA stays NA.
pub fn average_ranks(values: &Vector) -> Vec<f64> {
    let keys = Keys::of(values, KeyOrder::Sorted(Collation::Dictionary));
    let middle = |before: &mut usize, size: usize| {
        Some(std::mem::replace(before, *before + size) as f64 + (size + 1) as f64 / 2.0)
    };
    let middles: Vec<f64> = keys.sizes().into_iter().scan(0, middle).collect();
    let missing = values.data.na_mask();
    keys.codes
        .iter()
        .zip(missing.iter())
        .map(|(code, na)| if na.is_true() { NA_REAL } else { middles[*code as usize] })
        .collect()
}

fn rank(cx: &mut Cx, call: &Call) -> Result<Value> {
    let x: Vector = call.get(cx, "x")?;
    room_for::<[usize; 3]>(x.len())?;
    let methods = [
        ("average", None),
        ("first", Some(Ranking::Sequential)),
        ("min", Some(Ranking::Lowest)),
        ("max", Some(Ranking::Highest)),
    ];
    let collated = if x.type_of() == Type::Text { Factor::of(&x).into() } else { x.clone() };
    let mut places = match call.choice(cx, "ties.method", &methods)? {
        Some(ranking) => Vector::from(ranks(&collated, ranking)),
        None => average_ranks(&x).into(),
    };
    let na_last: Value = call.get(cx, "na.last")?;
    if na_last.as_str() != Some("keep") {
        if bool::from_value(&na_last) != Some(true) {
            return Err(call.invalid("na.last", "In lgr, `rank()` takes `na.last = TRUE` or `na.last = \"keep\"`."));
        }
        let missing: Vec<usize> = (0..x.len()).filter(|at| x.data.is_na(*at)).collect();
        places.data.put(&missing, &Vector::range((x.len() - missing.len() + 1) as i32, 1, missing.len()).data);
    }
    Ok(places.with_names(x.names().cloned()).into())
}

fn repeats(cx: &mut Cx, call: &Call) -> Result<Vec<bool>> {
    let x: Vector = call.get(cx, "x")?;
    room_for::<[usize; 2]>(x.len())?;
    let keys = match Frame::of(&x).or_else(|| x.as_matrix().map(|_| super::frames::matrix_columns(&x))) {
        Some(frame) => Keys::of_columns(&frame.columns, frame.nrow(), KeyOrder::FirstSeen),
        None => Keys::of(&x, KeyOrder::FirstSeen),
    };
    let mut seen = vec![false; keys.count];
    let mut visit = |code: &u32| std::mem::replace(&mut seen[*code as usize], true);
    if call.get::<Option<bool>>(cx, "fromLast")? == Some(true) {
        return Ok(keys.codes.iter().rev().map(&mut visit).collect::<Vec<_>>().into_iter().rev().collect());
    }
    Ok(keys.codes.iter().map(visit).collect())
}
