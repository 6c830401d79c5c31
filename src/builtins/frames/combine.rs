//! Joining, stacking and crossing tables, as base R spells it.

use super::sides::Sides;
use crate::builtins::base::frames::{Part, as_frame};
use crate::builtins::base::types::as_list;
use crate::builtins::tidy::table::without_columns;
use crate::builtins::tidy::tibble::with_first;
use crate::builtins::tidy::{mistakes, selection};
use crate::eval::prelude::*;
use crate::value::{Collation, Direction, KeyOrder, Keys, RowNames, concatenate, order};
use crate::wrangle::{Fastest, Keep, SharedKeys, all_combinations};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("merge(x, y, by, by.x, by.y, all = FALSE, all.x, all.y, sort = TRUE, suffixes = c(\".x\", \".y\"))", merge)
        .doc("Join two tables on the columns that they share, or on `by`. `all.x = TRUE` keeps the rows of `x` that have no partner.")
        .example("merge(data.frame(id = 1:3, age = c(31, 8, 54)), data.frame(id = 2:4, ill = TRUE))"),
    Builtin::new("expand.grid(..., KEEP.OUT.ATTRS = TRUE, stringsAsFactors = TRUE)", expand_grid)
        .doc("A table with a row for each combination of values. The first column changes fastest.")
        .example("expand.grid(age = c(20, 65), sex = c(\"Female\", \"Male\"))"),
    Builtin::new("stack(x, select)", stack)
        .masked("select", "x")
        .doc("Put columns one under another, as `values`, beside a factor `ind` that says which each came from.")
        .example("stack(list(before = c(3, 5), after = c(4, 8)))"),
    Builtin::new("unstack(x, form)", unstack)
        .quoting("form")
        .doc("Undo `stack()`: a column of values for each group.")
        .example("head(unstack(iris, Sepal.Length ~ Species))"),
];

/// A table with its key columns taken out.
struct Side {
    keys: Frame,
    rest: Frame,
}

impl Side {
    fn of(cx: &mut Cx, call: &Call, frame: &Frame, [table, own]: [&str; 2], shared: &Texts) -> Result<Self> {
        let parameter = if call.has(own) { own } else { "by" };
        let by = match call.has(parameter) {
            true => call
                .get::<Vector>(cx, parameter)
                .map_err(|error| mistakes::key_needs_quotes(error, call.expr(parameter), frame))?,
            false => shared.clone().into(),
        };
        let mut frame = frame.clone();
        let mut position = |name: &str| {
            if name == "row.names" || name == "0" && by.is_numeric() {
                frame.set("Row.names", frame.rows.texts().into());
                return frame.find("Row.names");
            }
            let number = name.parse::<usize>().ok().filter(|at| by.is_numeric() && (1..=frame.ncol()).contains(at));
            number.map_or_else(|| frame.find(name), |at| Ok(at - 1))
        };
        let positions = by.texts().strs().map(&mut position).collect::<Result<Vec<_>>>();
        let positions = positions.map_err(|error| {
            error.at(call.span_of(parameter)).context(call.span_of(table), "I looked in this data frame")
        })?;
        Ok(Self { keys: frame.select(&positions), rest: without_columns(&frame, &positions) })
    }
}

fn merge(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut table = |parameter| as_frame(&call.get(cx, parameter)?, parameter).at(call.span_of(parameter));
    let (x, y) = (table("x")?, table("y")?);
    let shared = Texts::of(x.names.strs().filter(|name| y.names.contains(name)));
    let (left, right) =
        (Side::of(cx, call, &x, ["x", "by.x"], &shared)?, Side::of(cx, call, &y, ["y", "by.y"], &shared)?);
    call.same_length(("by.x", left.keys.ncol()), ("by.y", right.keys.ncol()))?;
    if left.keys.ncol() == 0 && !call.has("by") && x.nrow().min(y.nrow()) > 1 {
        let message = "These tables share no column name, so every row is paired with every row.";
        let help = "Name the keys with `by.x =` and `by.y =`. To put tables side by side, use `cbind()`; for all pairs, write `by = NULL`.";
        cx.advise(Diagnostic::warning("join-keys", message).help(help));
    }
    let all: bool = call.get(cx, "all")?;
    let mut keeps = |parameter| call.get::<Option<bool>>(cx, parameter).map(|own| own.unwrap_or(all));
    let keep = Keep { left: keeps("all.x")?, right: keeps("all.y")? };
    let keys =
        SharedKeys::new(&left.keys.columns.iter().zip(&right.keys.columns).collect::<Vec<_>>(), x.nrow(), y.nrow())?;
    if !(keep.left && keep.right) {
        mistakes::check_some_match(cx, &keys, &left.keys.names);
    }
    let mut pairs = keys.pairs_by_key(keep)?;
    if call.get(cx, "sort")? {
        let rows = pairs.key_rows(x.nrow());
        // Unless it keeps rows without partners, R sorts by the keys as text, or by one key that is a number.
        let as_sorted =
            |column: &Vector| match keep.left || keep.right || keys.columns.len() == 1 && !column.is_factor() {
                true => column.take(&rows),
                false => Vector::from(column.texts()).take(&rows),
            };
        let columns: Vec<Vector> = keys.columns.iter().map(as_sorted).collect();
        let columns: Vec<_> = columns.iter().map(|column| (column, Direction::Ascending)).collect();
        pairs = pairs.take(&order(&columns, rows.len(), Collation::Dictionary));
    }
    let (rows, suffixes): (_, Texts) = (pairs.key_rows(x.nrow()), call.get(cx, "suffixes")?);
    let mut columns: Vec<(String, Vector)> =
        left.keys.names.strs().zip(&keys.columns).map(|(name, column)| (name.into(), column.take(&rows))).collect();
    for (at, own, other, rows) in
        [(0, &left.rest, &right.rest.names, &pairs.left), (1, &right.rest, &x.names, &pairs.right)]
    {
        let is_taken = |name: &str| {
            other.contains(name) && (at == 0 || left.rest.names.contains(name) || left.keys.names.contains(name))
        };
        let name = |name: &str| format!("{name}{}", if is_taken(name) { suffixes.str(at) } else { "" });
        columns.extend(own.iter().map(|(own, column)| (name(own), column.take_rows(rows))));
    }
    Ok(Frame::new(columns, Flavor::Base).into())
}

fn expand_grid(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut parts: Vec<(Option<String>, Value)> =
        Part::all(cx, call)?.into_iter().map(|part| (part.name, part.value)).collect();
    if let [(None, Value::Vector(list))] = &parts[..]
        && list.is_list()
    {
        let name = |at| list.names().map(|names| names.str(at).to_owned()).filter(|name| !name.is_empty());
        parts = list.elements().enumerate().map(|(at, value)| (name(at), value)).collect();
    }
    let makes_factors: bool = call.get(cx, "stringsAsFactors")?;
    let column = |(at, (name, value)): (usize, &(Option<String>, Value))| {
        let values = Vector::from_value(value).ok_or_else(|| call.wrong_type("...", "vectors", value))?;
        let levels = || values.take(&Keys::of(&values, KeyOrder::FirstSeen).first_rows());
        let is_factor = makes_factors && values.type_of() == Type::Text;
        let values = if is_factor { Factor::with_levels(&values, &levels()).into() } else { values.clone() };
        Ok((name.clone().unwrap_or_else(|| format!("Var{}", at + 1)), values))
    };
    let columns = parts.iter().enumerate().map(column).collect::<Result<Vec<_>>>()?;
    let places = all_combinations(&columns.iter().map(|(_, values)| values.len()).collect::<Vec<_>>(), Fastest::First)?;
    let columns = columns.iter().zip(places).map(|((name, values), places)| (name, values.take_unnamed(&places)));
    Ok(Frame::new(columns, Flavor::Base).into())
}

fn stack(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut x: Value = call.get(cx, "x")?;
    if let Some(frame) = x.as_frame() {
        let table = crate::builtins::tidy::table::Table::ungrouped(frame, call.span_of("x"));
        x = table.frame.select(&selection::positions_or_all(cx, call, "select", &table)?).into();
    }
    let list = as_list(&x)?;
    let names = list.names().ok_or_else(|| call.wrong_type("x", "a data frame or a list with names", &x))?;
    let plain =
        |(at, item): (usize, Value)| Some((at, item.as_vector().filter(|x| !x.is_list() && !x.is_factor())?.clone()));
    let (kept, parts): (Vec<usize>, Vec<Vector>) = list.elements().enumerate().filter_map(plain).unzip();
    if kept.len() < list.len() {
        let warning = Diagnostic::warning("wrong-type", "`stack()` leaves out the columns that are factors or lists.");
        cx.warn(warning.help("Choose the columns with `select =`, or use `pivot_longer()`."))?;
    }
    let codes =
        parts.iter().enumerate().flat_map(|(at, part)| std::iter::repeat_n(Factor::code(at), part.len())).collect();
    let sources = Factor { codes, levels: names.take(&kept), ordered: false }.relabelled(&names.take(&kept));
    Ok(with_first(&Frame::new([("ind", sources.into())], Flavor::Base), "values", concatenate(&parts)?)?.into())
}

fn unstack(cx: &mut Cx, call: &Call) -> Result<Value> {
    let frame: Frame = call.get(cx, "x")?;
    let columns = match call.get::<Option<std::rc::Rc<crate::value::Formula>>>(cx, "form")? {
        Some(formula) => {
            let sides = Sides::of(cx, call, &formula, Some(&frame))?;
            [sides.left.columns, sides.right.columns].concat()
        }
        None => frame.columns,
    };
    let [values, groups, ..] = &columns[..] else { return Err(call.missing("form")) };
    let parts = call.builtin(cx, "split", &[values.clone(), groups.clone()].map(Arg::positional))?;
    let sizes = Factor::of(groups).counts();
    if sizes.iter().any(|size| *size != sizes[0]) {
        return Ok(parts);
    }
    let wide = call.builtin(cx, "data.frame", &[Arg::positional(parts)])?.as_frame();
    Ok(wide.map_or(Value::Null, |wide| Frame { rows: RowNames::Automatic(wide.nrow()), ..wide }.into()))
}
