//! Missing values, and missing combinations of values.

use super::conditional::first_known;
use super::pivot::{fitted, tibble_like};
use super::quoting::{term, terms};
use super::table::{Table, as_piece, flavoured_like, plain_tibble, take_rows, without_columns};
use super::{mistakes, selection};
use crate::eval::prelude::*;
use crate::value::{Collation, KeyOrder, Mask, Partition};
use crate::wrangle::{Fastest, Keep, Partners, SharedKeys, all_combinations, bind_rows, complete_positions};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("drop_na(data, ...)", drop_na)
        .masked("...", "data")
        .unnamed_dots()
        .doc("Leave out the rows that have a missing value: in any column, or in those named.")
        .example("nrow(drop_na(penguins, sex))"),
    Builtin::new("replace_na(data, replace)", |cx, call| {
        let (data, with): (Vector, Vector) = (call.get(cx, "data")?, call.get(cx, "replace")?);
        Ok(match Frame::of(&data) {
            Some(frame) => replaced_in(call, "replace", frame, &with)?.into(),
            None => replaced(call, "replace", &data, with)?.into(),
        })
    })
    .doc("Put a value in place of NA. For a table, give a list with a value for each column to change.")
    .example("replace_na(c(3, NA), 0)"),
    Builtin::new("fill(data, ..., .by = NULL, .direction = \"down\")", fill)
        .masked("... .by", "data")
        .doc("Put the value before it, or after it, in place of each NA.")
        .example("fill(tibble(year = c(2020, NA, 2021, NA)), year)"),
    Builtin::new("expand_grid(...)", |cx, call| {
        let parts = parts(cx, call, None)?;
        Ok(crossed(&if call.name == "crossing" { parts.iter().map(all_values).collect() } else { parts })?.into())
    })
    .also(&["crossing"])
    .doc("A tibble with a row for each combination of values, the last changing fastest. `crossing()` sorts them and drops repeats.")
    .example("expand_grid(age = c(20, 65), sex = c(\"Female\", \"Male\"))"),
    Builtin::new("nesting(...)", |cx, call| {
        let frame = super::tibble::tibble(cx, call)?;
        Ok(Partition::new(&frame, KeyOrder::Sorted(Collation::Bytes)).labels.into())
    })
    .doc("For `expand()` and `complete()`: only the combinations that occur.")
    .example("expand(mtcars, nesting(cyl, vs), am)"),
    Builtin::new("expand(data, ...)", |cx, call| each_group(cx, call, |_, _, grid| Ok(grid)))
        .also(&["data_grid"])
        .masked("...", "data")
        .doc("A row for each combination of the columns' values, whether it occurs or not.")
        .example("expand(mtcars, cyl, am)"),
    Builtin::new("complete(data, ..., fill = NULL)", |cx, call| {
        each_group(cx, call, |cx, frame, grid| complete(cx, call, frame, grid))
    })
    .masked("...", "data")
    .doc("Add a row for each combination of values that has none. `fill` lists what the other columns get in place of NA.")
    .example("complete(count(mtcars, cyl, vs), cyl, vs, fill = list(n = 0))"),
    Builtin::new("seq_range(x, n)", |cx, call| {
        let (x, length) = (Arg::positional(call.get::<Value>(cx, "x")?), call.get::<usize>(cx, "n")?);
        let ends =
            Vector::from_value(&call.builtin(cx, "range", &[x, Arg::named("na.rm", true)])?).unwrap_or(NA_REAL.into());
        call.builtin(
            cx,
            "seq",
            &[Arg::positional(ends.element(0)), Arg::positional(ends.element(1)), Arg::named("length.out", length)],
        )
    })
    .doc("`n` evenly spaced numbers from the lowest value to the highest.")
    .example("seq_range(mtcars$wt, 3)"),
    Builtin::new("uncount(data, weights, .remove = TRUE, .id = NULL)", uncount)
        .masked("weights", "data")
        .doc("Repeat each row as often as a column says: from counts to one row for each case.")
        .example("nrow(uncount(as.data.frame(Titanic), Freq))"),
];

fn drop_na(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table = Table::whole(cx, call)?;
    let tested = table.frame.select(&selection::positions_or_all(cx, call, "...", &table)?);
    let rows = complete_positions(&tested.columns, tested.nrow());
    if rows.is_empty() && tested.nrow() > 0 {
        mistakes::warn_of_no_complete_row(cx, &tested);
    }
    Ok(take_rows(&table.frame, &rows).into())
}

fn replaced(call: &Call, parameter: &str, column: &Vector, with: Vector) -> Result<Vector> {
    if with.len() != 1 || with.is_list() {
        return Err(call.wrong_type(parameter, "one value", &with.into()));
    }
    if !column.data.has_na() {
        return Ok(column.clone());
    }
    let with = fitted(with, column);
    if column.is_factor() && !with.is_factor() {
        let code = with.element(0).to_expr();
        let error = Diagnostic::error("value-not-found", format!("This factor has no level {code}."));
        return Err(error
            .at(call.span_of(parameter))
            .help(format!("To make NA a new level, use `fct_na_value_to_level(x, {code})`.")));
    }
    let parts = [(column.clone(), call.span_of("data")), (with, call.span_of(parameter))];
    Ok(first_known(&parts)?.with_names(column.names().cloned()))
}

fn replaced_in(call: &Call, parameter: &str, mut frame: Frame, list: &Vector) -> Result<Frame> {
    let names = list.names().filter(|_| list.is_list()).ok_or_else(|| {
        let error = call.wrong_type(parameter, "a list with a value for each column", &list.clone().into());
        error
            .help("Write `list(column = 0)`. For all columns, use `mutate(across(everything(), ~ replace_na(.x, 0)))`.")
    })?;
    for (name, with) in names.strs().zip(list.elements()) {
        let at = frame.find(name).at(call.span_of(parameter))?;
        let with = Vector::from_value(&with).ok_or_else(|| call.wrong_type(parameter, "one value", &with))?;
        frame.columns[at] = replaced(call, parameter, &frame.columns[at], with)?;
    }
    Ok(frame)
}

fn fill(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table = Table::of(cx, call)?;
    let choices: [(&str, &[bool]); 4] =
        [("down", &[true]), ("up", &[false]), ("downup", &[true, false]), ("updown", &[false, true])];
    let (passes, mut frame) = (call.choice(cx, ".direction", &choices)?, table.to_frame());
    for at in selection::positions(cx, call, "...", &table)? {
        let (missing, mut sources): (_, Vec<usize>) = (frame.columns[at].data.na_mask(), (0..frame.nrow()).collect());
        for (goes_down, group) in
            passes.iter().flat_map(|pass| (0..table.group_count()).map(move |group| (pass, group)))
        {
            let mut rows = table.rows(group).map_or_else(|| (0..frame.nrow()).collect(), |rows| rows.to_vec());
            if !goes_down {
                rows.reverse();
            }
            for pair in rows.windows(2) {
                if missing.at(sources[pair[1]]) == Some(Logical::True) {
                    sources[pair[1]] = sources[pair[0]];
                }
            }
        }
        frame.columns[at] = frame.columns[at].take_rows(&sources);
    }
    Ok(frame.into())
}

/// Each argument as a table.
fn parts(cx: &mut Cx, call: &Call, mask: Option<&Mask>) -> Result<Vec<Frame>> {
    let mut parts = Vec::new();
    for term in terms(cx, call, "...")? {
        let value = match mask {
            Some(mask) => cx.eval_masked(&term.arg, mask.clone())?,
            None => cx.force(&term.arg.promise)?,
        };
        let column = as_piece(&value, &term)?;
        let inner = Frame::of(&column).filter(|_| term.name.is_none());
        parts.extend(
            (!value.is_null()).then(|| inner.unwrap_or_else(|| Frame::new([(term.label(), column)], Flavor::Tibble))),
        );
    }
    Ok(parts)
}

/// The distinct rows in order, or all levels of a factor.
fn all_values(part: &Frame) -> Frame {
    let mut distinct = Partition::new(part, KeyOrder::Sorted(Collation::Bytes)).labels;
    if let [column] = &distinct.columns[..]
        && let Some(levels) = column.levels()
    {
        let codes = (0..levels.len()).map(Factor::code).chain(column.data.has_na().then_some(NA_INTEGER)).collect();
        distinct = Frame::new([(part.names.str(0), Factor { codes, ..Factor::of(column) }.into())], Flavor::Tibble);
    }
    distinct
}

fn crossed(parts: &[Frame]) -> Result<Frame> {
    let places = all_combinations(&parts.iter().map(Frame::nrow).collect::<Vec<_>>(), Fastest::Last)?;
    let columns = parts
        .iter()
        .zip(&places)
        .flat_map(|(part, rows)| part.iter().map(|(name, column)| (name, column.take_rows(rows))));
    let grid = Frame::new(columns, Flavor::Tibble);
    super::columns::refuse_repeated_names(&grid.names).map(|()| grid)
}

/// What `work` makes of each group's rows and their grid of combinations, stacked.
fn each_group(cx: &mut Cx, call: &Call, work: impl Fn(&mut Cx, &Frame, Frame) -> Result<Frame>) -> Result<Value> {
    let (table, mut results) = (Table::of(cx, call)?, Vec::new());
    let labels = table.labels();
    for group in 0..table.group_count() {
        let frame = plain_tibble(table.part(group));
        let parts = parts(cx, call, Some(&Mask::whole(frame.clone(), table.span)))?;
        let grid =
            crossed(&[labels.take(&[group])].into_iter().chain(parts.iter().map(all_values)).collect::<Vec<_>>())?;
        results.push(work(cx, &frame, grid)?);
    }
    Ok(tibble_like(&table.frame, bind_rows(&results)?).into())
}

fn complete(cx: &mut Cx, call: &Call, frame: &Frame, grid: Frame) -> Result<Frame> {
    let positions = grid.names.strs().map(|name| frame.find(name)).collect::<Result<Vec<_>>>()?;
    let columns: Vec<_> = grid.columns.iter().zip(positions.iter().map(|at| &frame.columns[*at])).collect();
    let keys = SharedKeys::new(&columns, grid.nrow(), frame.nrow())?;
    let pairs = keys.pairs(Keep { left: true, right: true }, Partners::All)?;
    let (rest, key_rows) = (without_columns(frame, &positions).take(&pairs.right), pairs.key_rows(grid.nrow()));
    let keys = grid.names.strs().zip(keys.columns.iter().map(|column| column.take(&key_rows)));
    let whole = Frame::new(keys.chain(rest.iter().map(|(name, column)| (name, column.clone()))), Flavor::Tibble);
    match call.get::<Option<Vector>>(cx, "fill")?.filter(|list| !list.is_empty()) {
        Some(list) => replaced_in(call, "fill", whole, &list),
        None => Ok(whole),
    }
}

fn uncount(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table = Table::whole(cx, call)?;
    let term = term(cx, call, "weights")?.ok_or_else(|| call.missing("weights"))?;
    let weights = table.values(cx, &term)?;
    let counts = weights.doubles();
    if !weights.is_number_like() || !counts.iter().all(|count| *count >= 0.0 && count.fract() == 0.0) {
        return Err(call.invalid("weights", "`uncount()` needs counts: whole numbers of 0 or more, with none missing."));
    }
    room_for::<f64>((counts.iter().sum::<f64>() as usize).saturating_mul(table.frame.ncol() + 1))?;
    let rows: Vec<usize> =
        counts.iter().enumerate().flat_map(|(row, count)| std::iter::repeat_n(row, *count as usize)).collect();
    let source = table.frame.names.position(&term.label());
    let kept = without_columns(&table.frame, source.filter(|_| call.get(cx, ".remove") != Ok(false)).as_slice());
    let mut long = take_rows(&Frame { rows: crate::value::RowNames::Automatic(kept.nrow()), ..kept }, &rows);
    if let Some(name) = call.get::<Option<String>>(cx, ".id")? {
        long.set(&name, counts.iter().flat_map(|count| 1..=*count as i32).collect());
    }
    Ok(flavoured_like(&table.frame, long).into())
}
