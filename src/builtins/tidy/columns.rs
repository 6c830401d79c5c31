//! Choosing, renaming and moving columns.

use super::across::as_function;
use super::quoting::{Term, term, terms};
use super::selection::{self, Pick, choose, complement};
use super::table::{Table, flavoured_like};
use crate::eval::prelude::*;
use crate::syntax::{Expr, ExprKind, backtick};
use crate::value::Grouping;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("select(.data, ...)", |cx, call| {
        let (table, terms) = (Table::whole(cx, call)?, terms(cx, call, "...")?);
        let picks = choose(cx, &terms, &table)?;
        Ok(select(cx, &table.frame, picks)?.into())
    })
    .masked("...", ".data")
    .doc("Keep the chosen columns: by name, position, range (`a:c`) or a helper such as `starts_with()`. A minus sign leaves one out.")
    .example("head(select(mtcars, mpg, cyl:hp, -disp))"),
    Builtin::new("rename(.data, ...)", rename)
        .masked("...", ".data")
        .doc("Give columns new names, each as `new = old`.")
        .example("names(rename(mtcars, weight = wt))"),
    Builtin::new("rename_with(.data, .fn, .cols, ...)", |cx, call| {
        let table = Table::whole(cx, call)?;
        let (function, columns) =
            (as_function(cx, call, call.required(".fn")?)?, selection::positions_or_all(cx, call, ".cols", &table)?);
        let picks = named_by(cx, call, &function, &table.frame, &columns)?;
        Ok(renamed(&table.frame, picks)?.into())
    })
    .masked(".cols", ".data")
    .quoting(".fn")
    .doc("Rename columns with a function of their names.")
    .example("names(rename_with(iris, tolower))"),
    Builtin::new("relocate(.data, ..., .before = NULL, .after = NULL)", |cx, call| {
        let (table, terms) = (Table::whole(cx, call)?, terms(cx, call, "...")?);
        let picks = choose(cx, &terms, &table)?;
        let moved: Vec<usize> = picks.iter().map(|pick| pick.at).collect();
        Ok(renamed(&table.frame, picks)?.select(&relocated(cx, call, &table, &moved)?).into())
    })
    .masked("... .before .after", ".data")
    .doc("Move columns to the front, or before or after another.")
    .example("names(relocate(iris, Species))"),
    Builtin::new("pull(.data, var = -1, name = NULL)", pull)
        .masked("var name", ".data")
        .doc("Take one column out as a vector: the last, unless another is named.")
        .example("pull(head(mtcars), mpg)"),
];

/// The picked columns under their new names, and the grouping columns too.
pub fn select(cx: &mut Cx, frame: &Frame, mut picks: Vec<Pick>) -> Result<Frame> {
    let keys = frame.group_columns().iter().filter_map(|name| frame.names.position(name));
    let lost: Vec<usize> = keys.filter(|key| picks.iter().all(|pick| pick.at != *key)).collect();
    if !lost.is_empty() {
        let names: Vec<String> = lost.iter().map(|at| format!("`{}`", frame.names.str(*at))).collect();
        cx.message(&format!("Adding missing grouping variables: {}\n", names.join(", ")))?;
        picks.splice(0..0, lost.into_iter().map(|at| Pick { at, name: None }));
    }
    picked(frame, &picks)
}

pub fn picked(frame: &Frame, picks: &[Pick]) -> Result<Frame> {
    let name = |pick: &Pick| pick.name.clone().unwrap_or_else(|| frame.names.str(pick.at).into());
    let mut result = frame.select(&picks.iter().map(|pick| pick.at).collect::<Vec<_>>());
    result.names = Texts::of(picks.iter().map(name));
    if picks.iter().any(|pick| pick.name.is_some()) {
        refuse_repeated_names(&result.names)?;
    }
    if let Some(grouping) = frame.grouping() {
        let new_name = |old: &String| picks.iter().find(|pick| frame.names.str(pick.at) == old).map(name);
        let columns = grouping.columns.iter().filter_map(new_name).collect();
        result.flavor = Flavor::Grouped(Grouping { columns, ..grouping.clone() }.into());
    }
    Ok(flavoured_like(&result.clone(), without_reader_class(result)))
}

/// What readr remembers of a file no longer holds once the columns change.
pub fn without_reader_class(frame: Frame) -> Frame {
    if frame.class.contains(&"spec_tbl_df") { Frame { class: &[], ..frame } } else { frame }
}

pub fn refuse_repeated_names(names: &Texts) -> Result<()> {
    let mut seen = hashbrown::HashSet::new();
    names.strs().find(|name| !seen.insert(*name)).map_or(Ok(()), |name| {
        Err(Diagnostic::error("repeated-name", format!("Two columns would be named `{name}`."))
            .help("Give one of them another name, or drop it first with `select()`."))
    })
}

/// All columns, with the picked ones under their new names.
pub fn renamed(frame: &Frame, picks: Vec<Pick>) -> Result<Frame> {
    let mut all: Vec<Pick> = (0..frame.ncol()).map(|at| Pick { at, name: None }).collect();
    picks.into_iter().for_each(|pick| all[pick.at].name = pick.name);
    picked(frame, &all)
}

/// The columns, each with the name that a function makes of its own.
pub fn named_by(cx: &mut Cx, call: &Call, function: &Function, frame: &Frame, columns: &[usize]) -> Result<Vec<Pick>> {
    let args: Vec<Arg> =
        std::iter::once(Arg::positional(frame.names.take(columns))).chain(call.quoted("...").cloned()).collect();
    let names = Texts::from_value(&call.apply(cx, function, &args)?).filter(|names| names.len() == columns.len());
    let names =
        names.ok_or_else(|| Diagnostic::error("wrong-length", "The function must give one name for each column."))?;
    Ok(columns.iter().zip(names.strs()).map(|(at, name)| Pick { at: *at, name: Some(name.into()) }).collect())
}

fn rename(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (table, terms) = (Table::whole(cx, call)?, terms(cx, call, "...")?);
    let swapped = |term: &Term| {
        let old = term.name.as_ref().filter(|name| table.frame.names.contains(name))?;
        Some(format!("The new name comes first: `{} = {}`.", term.expr()?, backtick(old)))
    };
    let picks = choose(cx, &terms, &table).map_err(|error| {
        let culprit = terms.iter().find(|term| term.span() == error.span());
        error.maybe_help(culprit.and_then(swapped))
    })?;
    if let Some(pick) = picks.iter().find(|pick| pick.name.is_none()) {
        let old = backtick(table.frame.names.str(pick.at));
        return Err(call
            .invalid("...", format!("`{old}` is given no new name."))
            .help(format!("Write `new_name = {old}`.")));
    }
    Ok(renamed(&table.frame, picks)?.into())
}

/// The order of columns in which `moved` stand where `.before` or `.after` says, or else first.
pub fn relocated(cx: &mut Cx, call: &Call, table: &Table, moved: &[usize]) -> Result<Vec<usize>> {
    let before = selection::positions(cx, call, ".before", table)?.into_iter().min();
    let after = selection::positions(cx, call, ".after", table)?.into_iter().max();
    if before.is_some() && after.is_some() {
        return Err(call
            .invalid(".after", "Columns cannot go both before one column and after another.")
            .help("Keep only one of `.before` and `.after`."));
    }
    let mut order = complement(moved, table.frame.ncol());
    let place = order.partition_point(|at| *at < before.or(after.map(|at| at + 1)).unwrap_or(0));
    order.splice(place..place, moved.iter().copied());
    Ok(order)
}

fn pull(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table = Table::whole(cx, call)?;
    let is_negative = |term: &Term| term.expr().is_some_and(|expr: &Expr| matches!(expr.kind, ExprKind::Unary { .. }));
    let at = match term(cx, call, "var")?.is_none_or(|term| is_negative(&term)) {
        true => (table.frame.ncol().checked_sub(call.get::<i32>(cx, "var")?.unsigned_abs() as usize))
            .filter(|at| *at < table.frame.ncol())
            .ok_or_else(|| call.invalid("var", "The table has no such column."))?,
        false => selection::position(cx, call, "var", &table)?,
    };
    let column = table.frame.columns[at].clone();
    Ok(match term(cx, call, "name")? {
        Some(_) => column.with_names(table.frame.columns[selection::position(cx, call, "name", &table)?].texts()),
        None => column,
    }
    .into())
}
