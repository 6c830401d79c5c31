//! Long and wide forms of a table.

use super::across::function_of;
use super::columns::refuse_repeated_names;
use super::quoting::{terms, written_name};
use super::selection;
use super::separate::{Splitter, converted};
use super::table::{Table, flavoured_like, frame_argument, plain_tibble, without_columns};
use crate::eval::prelude::*;
use crate::value::{Collation, Dialect, KeyOrder, Partition, Pattern, RowNames, concatenate};
use crate::wrangle::{Fastest, Spread, Stacking, combine, contents};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("pivot_longer(data, cols, ..., cols_vary = \"fastest\", names_to = \"name\", names_prefix = NULL, names_sep = NULL, \
         names_pattern = NULL, names_transform = NULL, values_to = \"value\", values_drop_na = FALSE, values_transform = NULL)", pivot_longer)
        .masked("cols ...", "data")
        .unnamed_dots()
        .doc("Turn columns into rows: one new column holds their names, and another their values.")
        .example("pivot_longer(head(iris, 2), -Species, names_to = \"measure\", values_to = \"cm\")"),
    Builtin::new("pivot_wider(data, id_cols = NULL, names_from = \"name\", names_prefix = \"\", names_sep = \"_\", names_glue = NULL, \
         names_sort = FALSE, names_vary = \"fastest\", values_from = \"value\", values_fill = NULL, values_fn = NULL)", pivot_wider)
        .masked("id_cols names_from values_from", "data")
        .doc("Turn rows into columns: one column gives their names, and another their values.")
        .example("pivot_wider(count(mtcars, cyl, am), names_from = am, values_from = n)"),
    Builtin::new("gather(data, key = \"key\", value = \"value\", ..., na.rm = FALSE, convert = FALSE, factor_key = FALSE)", gather)
        .masked("...", "data")
        .quoting("key value")
        .doc("An older form of `pivot_longer()`, which goes column by column.")
        .example("gather(head(iris, 2), measure, cm, -Species)"),
    Builtin::new("spread(data, key, value, fill = NA, sep = NULL)", spread)
        .masked("key value", "data")
        .doc("An older form of `pivot_wider()`, which sorts its rows and columns.")
        .example("spread(count(mtcars, cyl, am), am, n)"),
    Builtin::new("melt(data, id.vars, measure.vars, variable.name = \"variable\", value.name = \"value\", na.rm = FALSE)", melt)
        .doc("reshape2's form of `pivot_longer()`. A matrix gives a row for each cell.")
        .example("melt(cor(mtcars[1:2]))"),
];

/// What a `_transform` or `_fn` argument has for a column: its one function, or that of a list with the name.
fn function_for(cx: &mut Cx, call: &Call, parameter: &str, name: &str) -> Result<Option<Function>> {
    let chosen = match call.get(cx, parameter)? {
        Value::Vector(list) if list.is_list() => list.field(name).unwrap_or_default(),
        one => one,
    };
    let function = || function_of(&chosen).ok_or_else(|| call.wrong_type(parameter, "a function", &chosen));
    (!chosen.is_null()).then(function).transpose()
}

fn transformed(cx: &mut Cx, call: &Call, parameter: &str, name: &str, column: &Vector) -> Result<Vector> {
    let Some(function) = function_for(cx, call, parameter, name)? else { return Ok(column.clone()) };
    let result = call.apply(cx, &function, &[Arg::positional(column.clone())])?;
    crate::eval::index::as_column(&result, name, column.row_count()).at(call.span_of(parameter))
}

/// For each chosen column, the parts of its name, under `names_to`.
fn name_parts(cx: &mut Cx, call: &Call, names: &Texts) -> Result<Frame> {
    let mut names = names.clone();
    if let Some(prefix) = call.get::<Option<String>>(cx, "names_prefix")? {
        let pattern = Pattern::new(&format!("^(?:{prefix})"), Dialect::Perl, false).at(call.span_of("names_prefix"))?;
        names =
            names.map(|name| Some(name[pattern.find(name, 1).ok()?.first().map_or(0, |found| found.end)..].to_owned()));
    }
    let into = call.get::<Option<Texts>>(cx, "names_to")?.unwrap_or_default();
    let parts = match (call.has("names_pattern"), call.has("names_sep")) {
        (true, _) => Splitter::groups(cx, call, "names_pattern", into.len())?.columns(cx, &names, into.len())?,
        (_, true) => Splitter::separator(cx, call, "names_sep")?.columns(cx, &names, into.len())?,
        _ if into.len() > 1 => {
            let error = call.invalid("names_to", "With several names here, each column's name must be cut into parts.");
            return Err(error.help("Add `names_sep = \"_\"`, or a `names_pattern`."));
        }
        _ => vec![names.clone()],
    };
    let columns = into.iter().zip(parts).filter_map(|(name, part)| Some((name?, Vector::from(part))));
    Ok(Frame { rows: RowNames::Automatic(names.len()), ..Frame::new(columns, Flavor::Tibble) })
}

fn pivot_longer(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table = Table::whole(cx, call)?;
    if let (Some(first), Some(stray)) = (call.expr("cols"), terms(cx, call, "...")?.first()) {
        let error = Diagnostic::error("bad-argument", "`pivot_longer()` takes its columns as one argument.");
        return Err(error.at(stray.span()).help(format!("Put them in `c()`: `c({first}, {})`.", stray.label())));
    }
    let chosen = call.required("cols").and_then(|_| selection::positions(cx, call, "cols", &table))?;
    if chosen.is_empty() {
        return Err(call.invalid("cols", "This chooses no column.").help("See the columns with `names()`."));
    }
    let wide = table.frame.select(&chosen);
    let mut parts = name_parts(cx, call, &wide.names)?;
    let has_targets = parts.names.contains(".value");
    let targets = match parts.column(".value") {
        Some(targets) => targets.texts(),
        None => Texts::repeat(Some(&call.get::<String>(cx, "values_to")?), chosen.len()),
    };
    parts = without_columns(&parts, parts.names.position(".value").as_slice());
    let slots = match has_targets {
        true => Partition::new(&parts, KeyOrder::FirstSeen),
        false => Partition {
            keys: crate::value::Keys { codes: (0..chosen.len() as u32).collect(), count: chosen.len() },
            labels: parts,
        },
    };
    let fastest = call.choice(cx, "cols_vary", &[("fastest", Fastest::Last), ("slowest", Fastest::First)])?;
    let grid = Stacking::new(wide.nrow(), slots.count(), fastest, table.frame.ncol() - chosen.len())?;
    let mut long = grid.repeat_rows(&plain_tibble(without_columns(&table.frame, &chosen)));
    for (name, part) in slots.labels.iter() {
        long.names.push(name);
        long.columns.push(transformed(cx, call, "names_transform", name, part).map(|part| grid.repeat_labels(&part))?);
    }
    let (first_value, distinct) = (long.ncol(), Texts::of(targets.strs()));
    for target in distinct.pool().iter() {
        let mut columns = vec![Vector::from(vec![Logical::Na; wide.nrow()]); slots.count()];
        for at in (0..chosen.len()).filter(|at| targets.str(*at) == target) {
            columns[slots.keys.codes[at] as usize] =
                transformed(cx, call, "values_transform", target, &wide.columns[at])?;
        }
        long.names.push(target);
        long.columns.push(
            grid.stack(&columns, &format!("`{target}`"))
                .map_err(|error| mixed_columns(error, &wide).at(call.span_of("cols")))?,
        );
    }
    refuse_repeated_names(&long.names)?;
    if call.get(cx, "values_drop_na")? {
        long = without_empty_rows(&long, first_value);
    }
    Ok(tibble_like(&table.frame, long).into())
}

fn mixed_columns(error: Diagnostic, wide: &Frame) -> Diagnostic {
    let Some(crate::wrangle::Clash(a, b)) = crate::wrangle::Clash::find(&wide.columns) else { return error };
    let [first, second] = [a, b].map(|at| format!("`{}` holds {}", wide.names.str(at), contents(&wide.columns[at])));
    error.help(format!("{first} and {second}. Leave one of them out, or add `values_transform = as.character`."))
}

/// Without the rows that are NA in all columns from `first_value` on.
fn without_empty_rows(long: &Frame, first_value: usize) -> Frame {
    let has_value = |row: &usize| long.columns[first_value..].iter().any(|column| !column.data.is_na(*row));
    long.take(&(0..long.nrow()).filter(has_value).collect::<Vec<_>>())
}

/// As a tibble, in those of `model`'s groups that are left.
pub fn tibble_like(model: &Frame, frame: Frame) -> Frame {
    if model.grouping().is_some_and(|by| !by.rowwise) { flavoured_like(model, frame) } else { plain_tibble(frame) }
}

fn chosen_or_default(cx: &mut Cx, call: &Call, parameter: &str, table: &Table) -> Result<Vec<usize>> {
    if call.has(parameter) {
        return selection::positions(cx, call, parameter, table);
    }
    let usual = table.frame.names.position(&call.get::<String>(cx, parameter)?);
    usual.map(|at| vec![at]).ok_or_else(|| call.missing(parameter))
}

fn pivot_wider(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table = Table::whole(cx, call)?;
    let (names, values) =
        (chosen_or_default(cx, call, "names_from", &table)?, chosen_or_default(cx, call, "values_from", &table)?);
    let rest = Table::ungrouped(without_columns(&table.frame, &[&names[..], &values].concat()), table.span);
    let ids = rest.frame.select(&selection::positions_or_all(cx, call, "id_cols", &rest)?);
    let column_order =
        if call.get(cx, "names_sort")? { KeyOrder::Sorted(Collation::Bytes) } else { KeyOrder::FirstSeen };
    let spread = Spread::new(&ids, KeyOrder::FirstSeen, &table.frame.select(&names), column_order)?;
    let mut added = Vec::new();
    for (name, column) in table.frame.select(&values).iter() {
        let fill = match call.get::<Option<Vector>>(cx, "values_fill")? {
            Some(list) if list.is_list() => list.field(name).and_then(|fill| fill.as_vector().cloned()),
            fill => fill,
        };
        let cells = cell_values(cx, call, &spread, name, column)?;
        let columns =
            spread.widen(&cells, fill.map(|fill| fitted(fill, &cells)).as_ref()).at(call.span_of("values_fill"))?;
        let titles = wide_names(cx, call, &spread.columns.labels, name, values.len() > 1)?;
        added.extend(titles.into_iter().zip(columns).enumerate());
    }
    if call.choice(cx, "names_vary", &[("fastest", false), ("slowest", true)])? {
        added.sort_by_key(|(at, _)| *at);
    }
    let wide = beside(spread.rows.labels, added.into_iter().map(|(_, column)| column))?;
    Ok(tibble_like(&table.frame, wide).into())
}

/// A whole number as an integer where the column holds those, so that filling does not change its type.
pub fn fitted(value: Vector, column: &Vector) -> Vector {
    let is_whole =
        value.is_numeric() && value.doubles().iter().all(|number| number.fract() == 0.0 && number.abs() < 2e9);
    match column.levels() {
        Some(levels) if value.type_of() == Type::Text && value.texts().strs().all(|label| levels.contains(label)) => {
            Vector::from(Factor::with_levels(&value, &levels.clone().into()).codes).with_kind(column.kind().clone())
        }
        None if is_whole && column.type_of() == Type::Integer => value.integers().into(),
        _ => value,
    }
}

fn beside(mut frame: Frame, columns: impl IntoIterator<Item = (String, Vector)>) -> Result<Frame> {
    for (name, column) in columns {
        frame.names.push(&name);
        frame.columns.push(column);
    }
    refuse_repeated_names(&frame.names).map(|()| frame)
}

/// A value for each cell that has rows.
fn cell_values(cx: &mut Cx, call: &Call, spread: &Spread, name: &str, column: &Vector) -> Result<Vector> {
    let function = function_for(cx, call, "values_fn", name)?;
    if function.is_none() && !spread.has_repeats() {
        return Ok(column.clone());
    }
    let cells = spread.cells.groups();
    let cells = cells.iter().map(|rows| Value::from(column.take_rows(rows)));
    let Some(function) = function else {
        let message = format!("Some cells would get several values of `{name}`, so the new columns hold lists.");
        let help = "Summarise them with `values_fn = mean` or `sum`, or keep a column that tells the rows apart.";
        return cx
            .warn(Diagnostic::warning("repeated-cells", message).help(help))
            .map(|()| Vector::list(cells.collect()));
    };
    let summary = |cell: Value| {
        let result = call.apply(cx, &function, &[Arg::positional(cell)])?;
        let single = result.as_vector().filter(|result| result.row_count() == 1).cloned();
        single.ok_or_else(|| call.wrong_type("values_fn", "a function that gives one value", &result))
    };
    combine(&cells.map(summary).collect::<Result<Vec<_>>>()?, &format!("`{name}`"))
}

fn wide_names(cx: &mut Cx, call: &Call, labels: &Frame, value: &str, is_one_of_several: bool) -> Result<Vec<String>> {
    let (prefix, separator): (String, String) = (call.get(cx, "names_prefix")?, call.get(cx, "names_sep")?);
    let (glue, parts): (Option<String>, Vec<Texts>) =
        (call.get(cx, "names_glue")?, labels.columns.iter().map(Vector::texts).collect());
    let name = |row: usize| {
        if let Some(glue) = &glue {
            let places = labels.names.strs().zip(parts.iter().map(|part| part.str(row))).chain([(".value", value)]);
            return places.fold(glue.clone(), |name, (place, text)| name.replace(&format!("{{{place}}}"), text));
        }
        let name = prefix.clone() + &parts.iter().map(|part| part.str(row)).collect::<Vec<_>>().join(&separator);
        if is_one_of_several { format!("{value}{separator}{name}") } else { name }
    };
    Ok((0..labels.nrow()).map(name).collect())
}

/// The chosen columns one under another, in base R's way: beside text, numbers become text.
fn gathered(
    frame: &Frame,
    ids: &[usize],
    chosen: &[usize],
    [key, value]: [String; 2],
    drops_missing: bool,
) -> Result<Frame> {
    let wide = frame.select(chosen);
    let grid = Stacking::new(wide.nrow(), wide.ncol(), Fastest::First, ids.len())?;
    let is_mixed = wide.columns.iter().any(|column| column.kind() != wide.columns[0].kind());
    let plain = |column: &Vector| if is_mixed { column.without_levels().data.into() } else { column.clone() };
    let values = concatenate(&wide.columns.iter().map(plain).collect::<Vec<_>>())?;
    if values.len() != wide.nrow() * wide.ncol() {
        return Err(Diagnostic::error("wrong-type", "A column that is a matrix cannot be stacked.")
            .help("Make it plain with `as.vector()` first."));
    }
    let keys = Factor { codes: (0..wide.ncol()).map(Factor::code).collect(), levels: wide.names, ordered: false };
    let long =
        beside(grid.repeat_rows(&frame.select(ids)), [(key, grid.repeat_labels(&keys.into())), (value, values)])?;
    Ok(flavoured_like(frame, if drops_missing { without_empty_rows(&long, long.ncol() - 1) } else { long }))
}

fn gather(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table = Table::whole(cx, call)?;
    let names = [written_name(cx, call, "key")?, written_name(cx, call, "value")?];
    let chosen = selection::positions_or_all(cx, call, "...", &table)?;
    let ids = selection::complement(&chosen, table.frame.ncol());
    let mut long = gathered(&table.frame, &ids, &chosen, names, call.get(cx, "na.rm")?)?;
    let key = &mut long.columns[ids.len()];
    match (call.get(cx, "convert")?, call.get(cx, "factor_key")?) {
        (true, _) => *key = converted(&key.texts()),
        (false, false) => *key = key.without_levels(),
        (false, true) => {}
    }
    Ok(long.into())
}

fn spread(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table = Table::whole(cx, call)?;
    let (key, value) = (selection::position(cx, call, "key", &table)?, selection::position(cx, call, "value", &table)?);
    let (frame, sorted) = (&table.frame, KeyOrder::Sorted(Collation::Dictionary));
    let spread = Spread::new(&without_columns(frame, &[key, value]), sorted, &frame.select(&[key]), sorted)?;
    if spread.has_repeats() {
        let message = format!("Some cells would get several values of `{}`.", frame.names.str(value));
        let help = "Summarise the rows first, or use `pivot_wider()` with `values_fn =`.";
        return Err(Diagnostic::error("repeated-cells", message).help(help));
    }
    let (fill, separator): (Vector, Option<String>) = (call.get(cx, "fill")?, call.get(cx, "sep")?);
    let mut values = frame.columns[value].clone();
    if !fill.data.has_na() {
        let parts = [(values, call.span_of("value")), (fill.clone(), call.span_of("fill"))];
        values = super::conditional::first_known(&parts)?;
    }
    let labels = spread.columns.labels.columns[0].texts();
    let names = labels.iter().map(|label| match &separator {
        Some(separator) => format!("{}{separator}{}", frame.names.str(key), label.unwrap_or("NA")),
        None => label.unwrap_or("<NA>").into(),
    });
    let columns = spread.widen(&values, Some(&fill))?;
    Ok(flavoured_like(frame, beside(spread.rows.labels, names.zip(columns))?).into())
}

fn melt(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (data, value): (Vector, String) = (call.get(cx, "data")?, call.get(cx, "value.name")?);
    if !data.axes().is_empty() {
        let mut long = crate::builtins::base::frames::long_form(&data, &value)?;
        for (axis, column) in data.axes().iter().zip(&mut long.columns) {
            let numbers = if axis.labels.is_some() { converted(&column.texts()) } else { column.integers().into() };
            *column = if numbers.type_of() == Type::Text { column.clone() } else { numbers };
        }
        return Ok(if call.get(cx, "na.rm")? { without_empty_rows(&long, long.ncol() - 1) } else { long }.into());
    }
    let table = Table::ungrouped(Frame { flavor: Flavor::Base, ..frame_argument(cx, call)? }, call.span_of("data"));
    let (frame, width) = (&table.frame, table.frame.ncol());
    let mut chosen =
        |parameter| call.has(parameter).then(|| selection::positions(cx, call, parameter, &table)).transpose();
    let (ids, measures) = match (chosen("id.vars")?, chosen("measure.vars")?) {
        (Some(ids), measures) => (ids.clone(), measures.unwrap_or_else(|| selection::complement(&ids, width))),
        (None, Some(measures)) => (selection::complement(&measures, width), measures),
        (None, None) => (0..width).partition(|at| !frame.columns[*at].is_numeric()),
    };
    Ok(gathered(frame, &ids, &measures, [call.get(cx, "variable.name")?, value], call.get(cx, "na.rm")?)?.into())
}
