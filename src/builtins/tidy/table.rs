//! The table that a verb works on: its groups, and code evaluated once for each of them.

use std::rc::Rc;

use super::across::Plan;
use super::quoting::Term;
use super::selection;
use crate::diagnostic::count;
use crate::eval::prelude::*;
use crate::syntax::{Expr, Name};
use crate::value::{Division, Grouping, KeyOrder, Mask, Part, Partition, RowNames};
use crate::wrangle::repair_names;

/// The data frame that a verb takes first.
pub fn frame_argument(cx: &mut Cx, call: &Call) -> Result<Frame> {
    let parameter = call.signature.parameters[0].name.as_str();
    let takes_table = |table: &str| {
        format!("`{0}()` takes the table first: `{0}({table}, ...)`, or `{table} %>% {0}(...)`.", call.name)
    };
    if !call.has(parameter) {
        let error = Diagnostic::error("missing-argument", format!("`{}()` was given no table.", call.name));
        return Err(error.help(takes_table("table") + " Is the `%>%` missing from the end of the line before?"));
    }
    let value: Value = call.get(cx, parameter).map_err(|error| {
        let names = call.expr(parameter).map(Expr::variables).unwrap_or_default();
        let missing = names.into_iter().find(|(_, span)| error.code == "unknown-name" && *span == error.span());
        let holds = |(_, frame): &(Name, Frame)| missing.is_some_and(|(name, _)| frame.names.contains(&name));
        let holder = cx.frames_in(call.env).into_iter().rev().find(holds);
        error.maybe_help(holder.map(|(table, _)| takes_table(&table)))
    })?;
    value.as_frame().ok_or_else(|| {
        let error = call.wrong_type(parameter, "a data frame", &value);
        error.maybe_help(match value.as_vector() {
            Some(table) if table.axes().len() > 1 || *table.kind() == Kind::Table => {
                Some("Convert it first with `as.data.frame()`.".into())
            }
            Some(column) if !column.is_list() && value.as_str().is_none() => {
                Some(takes_table("table") + " Its columns then need no `table$`.")
            }
            _ if value.inherits("lm") => Some("For a model's coefficients as a table, use `tidy(model)`.".into()),
            _ => None,
        })
    })
}

/// These rows as dplyr gives them: row names that are text survive, and numbers start again.
pub fn take_rows(frame: &Frame, rows: &[usize]) -> Frame {
    let names = match &frame.rows {
        RowNames::Labels(labels) if !frame.is_tibble() => RowNames::Labels(repair_names(&labels.take(rows))),
        _ => RowNames::Automatic(rows.len()),
    };
    Frame { columns: frame.take_columns(rows), rows: names, ..frame.clone() }
}

/// The same columns as a tibble with no groups.
pub fn plain_tibble(frame: Frame) -> Frame {
    Frame { rows: RowNames::Automatic(frame.nrow()), flavor: Flavor::Tibble, class: &[], other: Vec::new(), ..frame }
}

/// A tibble grouped by `columns`, or a plain one if there are none.
pub fn grouped_by(columns: Vec<String>, keeps_empty: bool) -> Flavor {
    match columns.is_empty() {
        true => Flavor::Tibble,
        false => Flavor::Grouped(Rc::new(Grouping { columns, keeps_empty, rowwise: false })),
    }
}

/// `frame` in the flavour of `model`, grouped by those of its grouping columns that are left.
pub fn flavoured_like(model: &Frame, mut frame: Frame) -> Frame {
    frame.flavor = match model.grouping() {
        Some(grouping) if !grouping.rowwise => {
            let left = grouping.columns.iter().filter(|name| frame.names.contains(name));
            grouped_by(left.cloned().collect(), grouping.keeps_empty)
        }
        _ => model.flavor.clone(),
    };
    frame
}

#[derive(Clone)]
pub struct Table {
    pub frame: Rc<Frame>,
    /// Where the user named it.
    pub span: Span,
    /// `None` if it is not grouped.
    pub groups: Option<Rc<Division>>,
}

/// What `n()`, `across()` and their like ask about: the group that is being evaluated.
#[derive(Clone)]
pub struct Current {
    pub table: Table,
    pub group: usize,
    /// `across()` is a verb's whole argument, so it should give its [`Plan`] and not its result.
    pub wants_plan: bool,
}

#[derive(Default)]
struct Context(Vec<Current>);

impl Current {
    pub fn find(cx: &mut Cx) -> Option<&mut Self> {
        cx.state::<Context>().0.last_mut()
    }

    pub fn get(cx: &mut Cx, call: &Call) -> Result<Self> {
        Self::find(cx).cloned().ok_or_else(|| {
            Diagnostic::error("outside-verb", format!("`{}()` only works inside a dplyr verb.", call.name)).help(
                match call.name.as_str() {
                    "n" => {
                        "Use it in `summarise()`, `mutate()` or `filter()`. Elsewhere, count rows with `nrow(table)`."
                    }
                    _ => "Use it in `summarise()`, `mutate()` or `filter()`.",
                },
            )
        })
    }

    pub fn size(&self) -> usize {
        self.table.size(self.group)
    }
}

/// A summary that later ones can use: its value in each group.
pub type Made = (String, Vec<Vector>);

impl Table {
    pub fn ungrouped(frame: Frame, span: Span) -> Self {
        Self { frame: Rc::new(frame), span, groups: None }
    }

    /// With the groups that `group_by` asked for.
    pub fn new(frame: Frame, span: Span) -> Result<Self> {
        let partition = frame.grouping().map(|_| frame.partition()).transpose()?;
        Ok(Self::ungrouped(frame, span).divided(partition))
    }

    pub fn divided(self, partition: Option<Partition>) -> Self {
        Self { groups: partition.map(|partition| Rc::new(Division::new(partition))), ..self }
    }

    /// A verb's first argument, with its groups left aside.
    pub fn whole(cx: &mut Cx, call: &Call) -> Result<Self> {
        Ok(Self::ungrouped(frame_argument(cx, call)?, call.span_of(&call.signature.parameters[0].name)))
    }

    /// A verb's first argument, in its own groups or in those of `.by`.
    pub fn of(cx: &mut Cx, call: &Call) -> Result<Self> {
        let table = Self::whole(cx, call)?;
        let parameter = if call.has("by") { "by" } else { ".by" };
        let by = selection::positions(cx, call, parameter, &table)?;
        if by.is_empty() {
            return Self::new(table.to_frame(), table.span);
        }
        if table.frame.grouping().is_some() {
            return Err(call.invalid(parameter, "This table is grouped already.").help("Use `ungroup()` first."));
        }
        let partition = Partition::new(&table.frame.select(&by), KeyOrder::FirstSeen);
        Ok(table.divided(Some(partition)))
    }

    pub fn to_frame(&self) -> Frame {
        Frame::clone(&self.frame)
    }

    pub fn is_rowwise(&self) -> bool {
        self.groups.is_some() && self.frame.grouping().is_some_and(|grouping| grouping.rowwise)
    }

    pub fn is_key(&self, name: &str) -> bool {
        self.groups.as_ref().is_some_and(|groups| groups.partition.labels.names.contains(name))
    }

    /// The columns that are not grouped by, for a selection.
    pub fn without_keys(&self) -> Self {
        let kept: Vec<usize> = (0..self.frame.ncol()).filter(|at| !self.is_key(self.frame.names.str(*at))).collect();
        Self::ungrouped(self.frame.select(&kept), self.span)
    }

    /// A row for each group.
    pub fn labels(&self) -> Frame {
        let none = || Frame { rows: RowNames::Automatic(1), ..Frame::new::<&str>([], Flavor::Tibble) };
        self.groups.as_ref().map_or_else(none, |groups| groups.partition.labels.clone())
    }

    pub fn group_count(&self) -> usize {
        self.groups.as_ref().map_or(1, |groups| groups.partition.count())
    }

    fn group(&self, group: usize) -> Option<Part> {
        self.groups.clone().map(|groups| Part::Group(groups, group))
    }

    /// `None` for all of them.
    pub fn rows(&self, group: usize) -> Option<Rc<[usize]>> {
        self.group(group).map(|part| part.rows())
    }

    pub fn size(&self, group: usize) -> usize {
        self.groups.as_ref().map_or(self.frame.nrow(), |groups| groups.size(group))
    }

    pub fn part(&self, group: usize) -> Frame {
        self.rows(group).map_or_else(|| self.to_frame(), |rows| take_rows(&self.frame, &rows))
    }

    fn within<T>(&self, cx: &mut Cx, group: usize, wants_plan: bool, work: impl FnOnce(&mut Cx) -> T) -> T {
        cx.state::<Context>().0.push(Current { table: self.clone(), group, wants_plan });
        let result = work(cx);
        cx.state::<Context>().0.pop();
        result
    }

    fn mask(&self, rows: Option<Part>) -> Mask {
        Mask { frame: self.frame.clone(), rows, span: self.span }
    }

    /// The terms that a term stands for: several if it is a call to `across()`.
    pub fn expand(&self, cx: &mut Cx, term: &Term) -> Result<Vec<Term>> {
        let is_across = term.name.is_none() && term.expr().and_then(Expr::as_call).is_some_and(|(f, _)| f == "across");
        let value = match is_across {
            true => Some(self.within(cx, 0, true, |cx| cx.eval_masked(&term.arg, self.mask(None)))?),
            false => term.arg.promise.value().cloned(),
        };
        Ok(value.and_then(|value| value.downcast::<Plan>()).map_or_else(|| vec![term.clone()], |plan| plan.0.clone()))
    }

    /// The term's value in each group. A table with no groups is evaluated once, on no rows, to learn the type.
    pub fn evaluate(&self, cx: &mut Cx, term: &Term, made: &[Made]) -> Result<Vec<Value>> {
        let (Some(expr), Some(env)) = (term.expr(), term.arg.promise.env()) else {
            return Ok(vec![cx.force(&term.arg.promise)?; self.group_count().max(1)]);
        };
        let used: hashbrown::HashSet<Name> = expr.variables().into_iter().map(|(name, _)| name).collect();
        let earlier = |name: &Name| Some((*name, &made.iter().rev().find(|(known, _)| **known == **name)?.1));
        let earlier: Vec<_> = used.iter().filter_map(earlier).collect();
        let is_unwrapped = |column: &&Vector| self.is_rowwise() && column.is_list() && !column.is_frame();
        let lists: Vec<_> =
            used.iter().filter_map(|name| Some((*name, self.frame.column(name).filter(is_unwrapped)?))).collect();
        let split = |name: &Name| Some((*name, self.groups.as_ref()?.split(self.frame.column(name)?)?));
        let split: Vec<_> =
            used.iter().filter(|name| earlier.iter().all(|(made, _)| made != *name)).filter_map(split).collect();
        let each = (0..self.group_count().max(1)).map(|group| {
            cx.tick()?;
            let scope = env.masked(self.mask(self.group(group)));
            split.iter().for_each(|(name, parts)| scope.set(*name, parts[group].clone().into()));
            lists.iter().for_each(|(name, column)| scope.set(*name, column.element(group)));
            earlier.iter().for_each(|(name, parts)| scope.set(*name, parts[group].clone().into()));
            self.within(cx, group, false, |cx| cx.eval(expr, &scope))
                .map_err(|error| super::slips::rethink(cx, error, term, self))
        });
        each.collect()
    }

    /// The term's value in each group, as pieces of a column. `None` if it is NULL.
    pub fn pieces(&self, cx: &mut Cx, term: &Term, made: &[Made]) -> Result<Option<Vec<Vector>>> {
        let values = self.evaluate(cx, term, made)?;
        if values.iter().all(Value::is_null) {
            return Ok(None);
        }
        values.iter().map(|value| as_piece(value, term)).collect::<Result<_>>().map(Some)
    }

    /// The term as a column: a value for each row. `None` if it is NULL.
    pub fn column(&self, cx: &mut Cx, term: &Term) -> Result<Option<Vector>> {
        if let Some(column) = term.expr().and_then(Expr::as_name).and_then(|name| self.frame.column(&name)) {
            return Ok(Some(column.clone()));
        }
        let Some(pieces) = self.pieces(cx, term, &[])? else { return Ok(None) };
        for (group, piece) in pieces.iter().enumerate() {
            if piece.row_count() != 1 && piece.row_count() != self.size(group) {
                return Err(self.wrong_size(term, piece, group));
            }
        }
        let whole = crate::wrangle::combine(&pieces, &format!("`{}`", term.label())).at(term.span())?;
        let Some(groups) = &self.groups else { return Ok(Some(repeated(&whole, self.frame.nrow()))) };
        let mut end = 0;
        let place = |piece: &Vector| {
            end += piece.row_count();
            (end - piece.row_count(), usize::from(piece.row_count() != 1))
        };
        let (mut places, codes): (Vec<_>, _) = (pieces.iter().map(place).collect(), &groups.partition.keys.codes);
        let next_of_group = |row: usize| {
            let (next, step) = &mut places[codes[row] as usize];
            std::mem::replace(next, *next + *step)
        };
        Ok(Some(whole.gather(self.frame.nrow(), next_of_group)))
    }

    /// As [`Table::column`], where NULL will not do.
    pub fn values(&self, cx: &mut Cx, term: &Term) -> Result<Vector> {
        self.column(cx, term)?.ok_or_else(|| {
            Diagnostic::error("wrong-type", "This is NULL, but a value for each row is needed.").at(term.span())
        })
    }

    fn wrong_size(&self, term: &Term, piece: &Vector, group: usize) -> Diagnostic {
        let (given, wanted) = (count(piece.row_count(), "value"), count(self.size(group), "row"));
        let whole = if self.groups.is_some() { "its group" } else { "the table" };
        let error = Diagnostic::error("wrong-length", format!("This gives {given}, but {whole} has {wanted}."));
        let error = error.at(term.span());
        if self.groups.is_some() && piece.row_count() == self.frame.nrow() {
            return error
                .help("It is as long as the whole table. Name columns without `table$`, or `ungroup()` first.");
        }
        match piece.attributes().and_then(|attributes| attributes.prediction) {
            Some(made) => error.context(made.origin, "these predictions").help(
                "A fit predicts only its own rows, without those that have missing values. \
                 Use `predict(model, newdata = table, type = \"response\")`.",
            ),
            None => error.help("Give one value, or one for each row."),
        }
    }
}

/// A value as part of a column.
pub fn as_piece(value: &Value, term: &Term) -> Result<Vector> {
    match Vector::from_value(value) {
        Some(table) if table.axes().len() == 1 => Ok(table.recycled(table.len())),
        Some(vector) => Ok(vector),
        None => {
            let code = term.expr().map_or_else(String::new, Expr::to_string);
            let help = match value {
                Value::Function(_) if code == "count" => {
                    "No column has that name: `count()` names its column `n`.".into()
                }
                Value::Function(_) => format!("No column has that name. To call the function, write `{code}(...)`."),
                _ => "To keep it in a cell, wrap it in `list()`.".into(),
            };
            let message = format!("This is {}, which cannot be a column.", value.describe());
            Err(Diagnostic::error("wrong-type", message).at(term.span()).help(help))
        }
    }
}

/// A column of `rows` rows from one that has them, or has just one.
pub fn repeated(column: &Vector, rows: usize) -> Vector {
    if column.row_count() == rows { column.clone() } else { column.take_rows(&[0]).repeat_rows(1, rows) }
}

/// The length that vectors share, where one value stands for any number.
pub fn common_length<'a>(parts: impl IntoIterator<Item = (&'a Vector, Span)>) -> Result<usize> {
    let mut longer = parts.into_iter().map(|(part, span)| (part.row_count(), span)).filter(|(rows, _)| *rows != 1);
    let Some((rows, first)) = longer.next() else { return Ok(1) };
    let Some((other, span)) = longer.find(|(other, _)| *other != rows) else { return Ok(rows) };
    let message = format!("This has {}, but another part has {}.", count(other, "value"), count(rows, "value"));
    Err(Diagnostic::error("wrong-length", message)
        .at(span)
        .context(first, count(rows, "value"))
        .help("Give them all the same length, or just one value. `rep()` repeats values."))
}

/// Adds a term's value to a frame: a data frame with no name gives its own columns.
pub fn add_column(frame: &mut Frame, term: &Term, column: Vector) -> Vec<String> {
    let columns = match Frame::of(&column).filter(|_| term.name.is_none()) {
        Some(inner) => inner.iter().map(|(name, column)| (name.to_owned(), column.clone())).collect(),
        None => vec![(term.label(), column)],
    };
    columns.iter().for_each(|(name, column)| frame.set(name, column.clone()));
    columns.into_iter().map(|(name, _)| name).collect()
}

pub fn without_columns(frame: &Frame, dropped: &[usize]) -> Frame {
    frame.select(&selection::complement(dropped, frame.ncol()))
}
