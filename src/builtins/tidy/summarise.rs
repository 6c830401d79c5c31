//! A row for each group: summaries and counts.

use std::rc::Rc;

use super::across::as_function;
use super::grouping::group_by;
use super::mistakes;
use super::quoting::{Term, term, terms};
use super::table::{Made, Table, add_column, common_length, flavoured_like, grouped_by, plain_tibble, repeated};
use crate::diagnostic::count;
use crate::eval::prelude::*;
use crate::syntax::{Argument, Expr, ExprKind, Literal, Name};
use crate::value::{Collation, Direction, Grouping, order};
use crate::wrangle::{bind_rows, combine};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("summarise(.data, ..., .by = NULL, .groups = NULL)", |cx, call| {
        let (table, terms) = (Table::of(cx, call)?, terms(cx, call, "...")?);
        summarise(cx, call, &table, &terms)
    })
    .also(&["summarize"])
    .masked("... .by", ".data")
    .doc("Reduce each group to one row of summaries, each as `name = code`. The result has one level of grouping less.")
    .example("mtcars %>% group_by(cyl) %>% summarise(cars = n(), manual = mean(am))"),
    Builtin::new("reframe(.data, ..., .by = NULL)", |cx, call| {
        let (table, terms) = (Table::of(cx, call)?, terms(cx, call, "...")?);
        let flavor = if table.frame.is_tibble() { Flavor::Tibble } else { Flavor::Base };
        Ok(Frame { flavor, ..summaries(cx, &table, &terms)?.0 }.into())
    })
    .masked("... .by", ".data")
    .doc("As `summarise()`, but each group may give any number of rows. The result is not grouped.")
    .example("reframe(mtcars, range = range(mpg), .by = am)"),
    Builtin::new("count(x, ..., wt = NULL, sort = FALSE, name = NULL, .drop = NULL)", |cx, call| {
        let (original, table) = counted_groups(cx, call)?;
        Ok(flavoured_like(&original, tally(cx, call, &table)?).into())
    })
    .masked("... wt", "x")
    .doc("Count the rows with each combination of values. With `wt`, add up that column in place of counting.")
    .example("count(mtcars, cyl, am)"),
    Builtin::new("tally(x, wt = NULL, sort = FALSE, name = NULL)", |cx, call| {
        let table = Table::of(cx, call)?;
        Ok(Frame { flavor: regrouped(&table.frame, Regroup::DropLast), ..tally(cx, call, &table)? }.into())
    })
    .generic()
    .masked("wt", "x")
    .doc("Count the rows of each group. Given a formula and `data`, it makes mosaic's table of counts.")
    .example("mtcars %>% group_by(cyl) %>% tally()"),
    Builtin::new("add_count(x, ..., wt = NULL, sort = FALSE, name = NULL)", |cx, call| {
        let (original, table) = counted_groups(cx, call)?;
        let (mut frame, counts) = (table.to_frame(), counts(cx, call, &table)?);
        let groups =
            table.groups.as_ref().map(|groups| groups.partition.keys.codes.iter().map(|code| *code as usize).collect());
        let counts = counts.take(&groups.unwrap_or_else(|| vec![0; frame.nrow()]));
        frame = with_counts(cx, call, frame, counts)?;
        Ok(flavoured_like(&original, frame).into())
    })
    .also(&["add_tally"])
    .masked("... wt", "x")
    .doc("Add a column with the number of rows that share each row's values.")
    .example("head(add_count(mtcars, cyl))"),
    Builtin::new("do(.data, ...)", do_)
        .masked("...", ".data")
        .doc("Run code on each group, which it sees as `.`. Unnamed code must give a data frame; named code makes a list column.")
        .example("mtcars %>% group_by(am) %>% do(data.frame(r = cor(.$mpg, .$wt)))"),
    Builtin::new("group_modify(.data, .f, ...)", |cx, call| {
        let table = Table::of(cx, call)?;
        let results = map_groups(cx, call, &table)?;
        Ok(stacked(call, &table, &results)?.into())
    })
    .quoting(".f")
    .doc("Apply a function to each group's rows, and stack the data frames that it gives.")
    .example("mtcars %>% group_by(am) %>% group_modify(~ head(.x, 1))"),
    Builtin::new("group_map(.data, .f, ...)", |cx, call| {
        let table = Table::of(cx, call)?;
        Ok(Vector::list(map_groups(cx, call, &table)?).into())
    })
    .quoting(".f")
    .doc("Apply a function to each group's rows, and give the results as a list.")
    .example("mtcars %>% group_by(am) %>% group_map(~ nrow(.x))"),
];

/// The summaries beside their groups' labels, and a term that gave other than one row, with how many.
fn summaries(cx: &mut Cx, table: &Table, terms: &[Term]) -> Result<(Frame, Option<(Span, usize)>)> {
    mistakes::check_ignored_groups(cx, table, terms);
    let (mut made, mut spans): (Vec<Made>, Vec<Span>) = Default::default();
    // What `across()` chooses from: the table, with the summaries so far.
    let mut choosable = table.clone();
    for term in terms {
        mistakes::check_new_column(cx, table, term);
        mistakes::check_summary_of_summary(cx, table, term, &made);
        let batch = choosable.expand(cx, term)?;
        let pieces = batch.iter().map(|term| table.pieces(cx, term, &made)).collect::<Result<Vec<_>>>()?;
        for (term, pieces) in batch.iter().zip(pieces).filter_map(|(term, pieces)| Some((term, pieces?))) {
            for name in add_column(Rc::make_mut(&mut choosable.frame), term, pieces[0].clone()) {
                let part = |piece: &Vector| match piece.field(&name).filter(|_| piece.is_frame() && term.name.is_none())
                {
                    Some(Value::Vector(column)) => column,
                    _ => piece.clone(),
                };
                made.push((name.clone(), pieces.iter().map(part).collect()));
                spans.push(term.span());
            }
        }
    }
    let (mut sources, mut odd) = (Vec::with_capacity(table.group_count()), None);
    for group in 0..table.group_count() {
        let rows = common_length(made.iter().zip(&spans).map(|((_, parts), span)| (&parts[group], *span)))?;
        sources.extend(std::iter::repeat_n(group, rows));
        for ((_, parts), span) in made.iter_mut().zip(&spans).filter(|_| rows != 1) {
            odd = odd.or((parts[group].row_count() == rows).then_some((*span, rows)));
            parts[group] = repeated(&parts[group], rows);
        }
    }
    let mut result = table.labels().take(&sources);
    for ((name, parts), span) in made.iter().zip(spans) {
        let column = combine(parts, &format!("`{name}`")).at(span)?;
        result.set(name, if sources.is_empty() { column.take_rows(&[]) } else { column });
    }
    Ok((result, odd))
}

#[derive(Clone, Copy, PartialEq)]
enum Regroup {
    DropLast,
    Drop,
    Keep,
    Rowwise,
}

fn regrouped(frame: &Frame, how: Regroup) -> Flavor {
    let Some(grouping) = frame.grouping() else { return frame.flavor.clone() };
    let kept = match how {
        Regroup::Rowwise => return Flavor::Grouped(Grouping { rowwise: true, ..grouping.clone() }.into()),
        Regroup::Drop => 0,
        Regroup::DropLast if !grouping.rowwise => grouping.columns.len().saturating_sub(1),
        _ => grouping.columns.len(),
    };
    grouped_by(grouping.columns[..kept].to_vec(), grouping.keeps_empty)
}

pub fn summarise(cx: &mut Cx, call: &Call, table: &Table, terms: &[Term]) -> Result<Value> {
    let (mut result, odd) = summaries(cx, table, terms)?;
    if let Some((span, rows)) = odd {
        let message = format!("A summary must be one value, but this gives {}.", count(rows, "value"));
        let help = "Reduce it with a function such as `mean()`. For a value in each row use `mutate()`, and for several rows in each group, `reframe()`.";
        return Err(Diagnostic::error("wrong-length", message).at(span).help(help));
    }
    let choices = [
        ("drop_last", Regroup::DropLast),
        ("drop", Regroup::Drop),
        ("keep", Regroup::Keep),
        ("rowwise", Regroup::Rowwise),
    ];
    let asked = call.get::<Option<Value>>(cx, ".groups")?.map(|_| call.choice(cx, ".groups", &choices)).transpose()?;
    result.flavor = regrouped(&table.frame, asked.unwrap_or(Regroup::DropLast));
    if asked.is_none() && !result.group_columns().is_empty() && call.signature.builtin.name() == "summarise" {
        let names = result.group_columns().join("', '");
        cx.message(&format!(
            "`summarise()` has grouped output by '{names}'. You can override using the `.groups` argument.\n"
        ))?;
    }
    Ok(result.into())
}

/// The table as it came, and in the groups to count.
fn counted_groups(cx: &mut Cx, call: &Call) -> Result<(Frame, Table)> {
    let (table, terms) = (Table::whole(cx, call)?, terms(cx, call, "...")?);
    let drops = call.get(cx, ".drop")?;
    Ok((table.to_frame(), Table::new(group_by(cx, table.clone(), &terms, true, drops)?, table.span)?))
}

fn counts(cx: &mut Cx, call: &Call, table: &Table) -> Result<Vector> {
    let Some(weights) = term(cx, call, "wt")? else {
        let sizes = table.groups.as_ref().map_or(vec![table.frame.nrow()], |groups| groups.partition.keys.sizes());
        return Ok(sizes.into_iter().map(|size| size as i32).collect());
    };
    let skipping =
        Argument::new(Some(Name::new("na.rm")), Expr::new(ExprKind::Literal(Literal::Logical(Some(true))), Span::NONE));
    let arguments = weights.expr().into_iter().map(|expr| Argument::new(None, expr.clone())).chain([skipping]);
    let sum = Term::new(None, Expr::call("sum", arguments.collect()), weights.arg.promise.env().unwrap_or(call.env));
    let sums = combine(&table.pieces(cx, &sum, &[])?.unwrap_or_default(), "The count")?;
    Ok(sums.recycled(table.group_count()))
}

fn with_counts(cx: &mut Cx, call: &Call, mut frame: Frame, counts: Vector) -> Result<Frame> {
    let unused = (1..).map(|length| "n".repeat(length)).find(|name| !frame.names.contains(name));
    let name = call.get::<Option<String>>(cx, "name")?.or(unused).unwrap_or_default();
    frame.set(&name, counts.clone());
    let sorts: bool = call.get(cx, "sort")?;
    Ok(if sorts {
        frame.take(&order(&[(&counts, Direction::Descending)], frame.nrow(), Collation::Bytes))
    } else {
        frame
    })
}

fn tally(cx: &mut Cx, call: &Call, table: &Table) -> Result<Frame> {
    let counts = counts(cx, call, table)?;
    with_counts(cx, call, table.labels(), counts)
}

/// Each group's data frame after that group's labels.
fn stacked(call: &Call, table: &Table, results: &[Value]) -> Result<Frame> {
    let as_frame = |value: &Value| {
        value.as_frame().ok_or_else(|| {
            let message =
                format!("`{}()` needs a data frame from each group, but got {}.", call.name, value.describe());
            Diagnostic::error("wrong-type", message).help("Wrap the result in `tibble()`, or a model in `tidy()`.")
        })
    };
    let frames = results.iter().map(|value| as_frame(value).map(plain_tibble)).collect::<Result<Vec<_>>>()?;
    let sources: Vec<usize> = frames.iter().enumerate().flat_map(|(at, frame)| vec![at; frame.nrow()]).collect();
    let (labels, body) = (table.labels().take(&sources), bind_rows(&frames)?);
    let columns = labels.iter().filter(|(name, _)| !body.names.contains(name)).chain(body.iter());
    let frame = Frame::new(columns.map(|(name, column)| (name, column.clone())), Flavor::Tibble);
    Ok(flavoured_like(&table.frame, frame))
}

fn map_groups(cx: &mut Cx, call: &Call, table: &Table) -> Result<Vec<Value>> {
    let (function, labels) = (as_function(cx, call, call.required(".f")?)?, table.labels());
    let body = Table {
        groups: table.groups.clone(),
        ..Table::ungrouped(plain_tibble(table.without_keys().to_frame()), table.span)
    };
    let each = (0..table.group_count()).map(|group| {
        let own = [body.part(group), labels.take(&[group])].map(Arg::positional);
        call.apply(cx, &function, &own.into_iter().chain(call.quoted("...").cloned()).collect::<Vec<_>>())
    });
    each.collect()
}

fn do_(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (table, terms) = (Table::of(cx, call)?, terms(cx, call, "...")?);
    let mut result = table.labels();
    for term in &terms {
        let (Some(expr), Some(env)) = (term.expr(), term.arg.promise.env()) else { continue };
        let each = (0..table.group_count()).map(|group| {
            let (scope, part) = (env.child(), table.part(group));
            let cell = |column: &Vector| column.element(0);
            let dot = match &table.groups {
                Some(_) if table.is_rowwise() => Vector::record(part.names.strs().zip(part.columns.iter().map(cell))),
                Some(_) => plain_tibble(part).into(),
                None => part.into(),
            };
            scope.set(Name::dot(), dot.into());
            cx.eval(expr, &scope)
        });
        let values = each.collect::<Result<Vec<_>>>()?;
        match &term.name {
            Some(name) => result.set(name, Vector::list(values)),
            None if terms.len() > 1 => {
                return Err(call.invalid("...", "With several pieces of code, each needs a name."));
            }
            None if table.groups.is_none() => return Ok(values[0].clone()),
            None => return Ok(stacked(call, &table, &values).at(term.span())?.into()),
        }
    }
    if table.groups.is_some() {
        result.flavor = Flavor::Grouped(Grouping { columns: Vec::new(), keeps_empty: false, rowwise: true }.into());
    }
    Ok(result.into())
}
