//! Tables one under another, and side by side.

use super::table::{common_length, repeated};
use super::tibble::{matrix_frame, with_first};
use crate::eval::prelude::*;
use crate::value::RowNames;
use crate::wrangle::{bind_rows, repair_names};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("bind_rows(..., .id = NULL)", |cx, call| stacked(cx, call, "...", ".id"))
        .also(&["union_all"])
        .doc("Put tables one under another, matching columns by name. `.id` names a column that says where each row came from.")
        .example("bind_rows(train = head(iris, 2), test = tail(iris, 1), .id = \"set\")"),
    Builtin::new("list_rbind(x, names_to = NULL)", |cx, call| stacked(cx, call, "x", "names_to"))
        .doc("Put a list of tables one under another.")
        .example("list_rbind(map(1:2, ~ tibble(degree = .x)))"),
    Builtin::new("bind_cols(...)", bind_cols)
        .also(&["list_cbind"])
        .doc("Put tables or named vectors side by side, row for row.")
        .example("bind_cols(head(iris, 2), p = c(0.1, 0.7))"),
];

struct Piece {
    name: Option<String>,
    value: Vector,
    span: Span,
}

/// The arguments, with the elements of each list for which `holds_pieces` is true in its place.
fn pieces(cx: &mut Cx, call: &Call, parameter: &str, holds_pieces: fn(&Vector) -> bool) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    for term in super::quoting::terms(cx, call, parameter)? {
        let Some(value) = call.convert::<Option<Vector>>(cx, &term.arg)? else { continue };
        let span = term.span();
        if !value.is_list() || value.is_frame() || !holds_pieces(&value) {
            pieces.push(Piece { name: term.name.filter(|_| parameter == "..."), value, span });
            continue;
        }
        for (at, item) in value.elements().enumerate().filter(|(_, item)| !item.is_null()) {
            let name = value.names().map(|names| names.str(at).to_owned()).filter(|name| !name.is_empty());
            pieces.push(Piece { name, value: call.convert(cx, &Arg::positional(item)).at(span)?, span });
        }
    }
    Ok(pieces)
}

fn stacked(cx: &mut Cx, call: &Call, parameter: &str, id: &str) -> Result<Value> {
    let holds_rows = |list: &Vector| {
        let is_row = |item: Value| item.as_vector().is_none_or(|x| x.is_list() || x.len() > 1 && x.names().is_some());
        list.names().is_none() || list.elements().all(is_row)
    };
    let (pieces, mut frames) = (pieces(cx, call, parameter, holds_rows)?, Vec::new());
    for Piece { value, span, .. } in &pieces {
        let frame = match (Frame::of(value), value.names()) {
            (Some(frame), _) => Some(frame),
            (None, Some(names)) => {
                let cells: Vec<Arg> =
                    names.strs().zip(value.elements()).map(|(name, cell)| Arg::named(name, cell)).collect();
                call.builtin(cx, "tibble", &cells)?.as_frame()
            }
            (None, None) => None,
        };
        frames.push(frame.ok_or_else(|| {
            let message =
                format!("`{}()` needs tables or values with names, but this is {}.", call.name, value.describe());
            Diagnostic::error("wrong-type", message)
                .at(*span)
                .help("Make a table of it with `tibble()` or `as.data.frame()`, or use `rbind()`.")
        })?);
    }
    let whole = bind_rows(&frames)?;
    let Some(name) = call.get::<Option<String>>(cx, id)? else { return Ok(whole.into()) };
    let labels: Vector = match pieces.iter().map(|piece| piece.name.as_deref()).collect::<Option<Vec<_>>>() {
        Some(names) => Texts::of(names).into(),
        None if parameter == "x" => Vector::range(1, 1, pieces.len()),
        None => Vector::range(1, 1, pieces.len()).texts().into(),
    };
    let sources: Vec<usize> =
        frames.iter().enumerate().flat_map(|(at, frame)| std::iter::repeat_n(at, frame.nrow())).collect();
    Ok(Frame { rows: whole.rows.clone(), ..with_first(&whole, &name, labels.take(&sources))? }.into())
}

fn bind_cols(cx: &mut Cx, call: &Call) -> Result<Value> {
    let pieces = pieces(cx, call, "...", |_| true)?;
    let rows = common_length(pieces.iter().map(|piece| (&piece.value, piece.span)))
        .map_err(|error| error.help("They need the same rows. A fit leaves out rows with missing values, and `predict()` needs `newdata =` for other rows."))?;
    let mut columns = Vec::new();
    for Piece { name, value, .. } in &pieces {
        match Frame::of(value).or_else(|| matrix_frame(value)) {
            Some(frame) => columns.extend(frame.iter().map(|(name, column)| (name.to_owned(), repeated(column, rows)))),
            None => columns.push((name.clone().unwrap_or_default(), repeated(value, rows))),
        }
    }
    let first = pieces.first().and_then(|piece| Frame::of(&piece.value));
    let mut whole = Frame::new(columns, first.as_ref().map_or(Flavor::Tibble, |first| first.flavor.clone()));
    let mut labelled = pieces.iter().filter_map(|piece| Frame::of(&piece.value)).map(|frame| frame.rows);
    if let Some(labels) =
        labelled.find(|own| matches!(own, RowNames::Labels(_)) && own.len() == rows).filter(|_| !whole.is_tibble())
    {
        whole.rows = labels;
    }
    whole.names = repaired_aloud(cx, &whole.names)?;
    Ok(whole.into())
}

/// Blank and repeated names with their positions added, and a message that says so.
pub fn repaired_aloud(cx: &mut Cx, old: &Texts) -> Result<Texts> {
    let new = repair_names(old);
    let changes =
        old.strs().zip(new.strs()).filter(|(old, new)| old != new).map(|(old, new)| format!("• `{old}` -> `{new}`\n"));
    let changes: String = changes.collect();
    if !changes.is_empty() {
        cx.message(&format!("New names:\n{changes}"))?;
    }
    Ok(new)
}
