//! From what stands between brackets to positions.

use smallvec::{SmallVec, smallvec};

use crate::diagnostic::{At, Diagnostic, Result, Span, did_you_mean, list_some, thousands};
use crate::eval::FromValue;
use crate::host::memory::room_for;
use crate::syntax::Name;
use crate::value::{Axis, Data, Flavor, Kind, Logical, MISSING, Texts, Value, Vector, match_positions};

#[derive(Clone)]
pub struct Subscript {
    /// `None` for a gap, which picks everything.
    pub value: Option<Value>,
    pub span: Span,
}

#[derive(Clone, Default)]
pub struct Subscripts {
    pub items: SmallVec<[Subscript; 2]>,
    pub drop: Option<bool>,
}

/// One element of a list.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Position(usize),
    Name(&'a str),
}

pub type Positions = SmallVec<[usize; 1]>;

impl Subscripts {
    #[inline]
    pub fn push(&mut self, name: Option<Name>, value: Option<Value>, span: Span) -> Result<()> {
        value.iter().try_for_each(Value::require_room).at(span)?;
        match name {
            None => self.items.push(Subscript { value, span }),
            Some(name) if name == "drop" => self.drop = value.as_ref().and_then(bool::from_value),
            Some(name) => {
                return Err(Diagnostic::error(
                    "equals-for-comparison",
                    format!("Inside square brackets, `{name} =` does not compare."),
                )
                .at(span)
                .help(format!("Write `==`, and name the table: `table[table${name} == ..., ]`.")));
            }
        }
        Ok(())
    }

    /// The one element that they name, if they do so plainly.
    #[inline]
    pub fn key(&self) -> Option<Key<'_>> {
        let [only] = &self.items[..] else { return None };
        only.key()
    }

    /// The column that `table[, column]` gives as a vector.
    pub fn whole_column(&self, table: &Value) -> Option<Key<'_>> {
        let is_base = matches!(table.as_vector()?.kind(), Kind::Frame { flavor: Flavor::Base, .. });
        let [Subscript { value: None, .. }, column] = &self.items[..] else { return None };
        column.key().filter(|_| is_base && self.drop.is_none())
    }
}

#[inline]
fn one_position(index: &Vector) -> Option<usize> {
    match &index.data {
        Data::Integer(items) => usize::try_from(items.only()?).ok()?.checked_sub(1),
        Data::Double(items) => (items.only()? as usize).checked_sub(1),
        _ => None,
    }
}

/// The positions that an index picks among `length` elements. NA and unknown names give [`MISSING`]; other
/// positions may lie past the end.
pub fn positions(index: &Vector, length: usize, names: Option<&Texts>) -> Result<Positions> {
    if let Some(only) = one_position(index) {
        return Ok(smallvec![only]);
    }
    room_for::<usize>(index.len())?;
    Ok(SmallVec::from_vec(match &index.data {
        Data::Logical(keep) => room_for::<usize>(length).map(|()| by_condition(keep, length))?,
        Data::Integer(items) if items.iter().all(|item| *item > 0) => {
            items.iter().map(|item| *item as usize - 1).collect()
        }
        Data::Integer(_) | Data::Double(_) => by_number(&index.doubles(), length)?,
        Data::Text(wanted) => match (names, wanted.len()) {
            (Some(names), 1) => vec![wanted.get(0).and_then(|name| names.position(name)).unwrap_or(MISSING)],
            (Some(names), _) => match_positions(index, &names.clone().into()),
            (None, count) => vec![MISSING; count],
        },
        Data::List(_) => {
            return Err(Diagnostic::error(
                "wrong-type",
                format!("Square brackets need positions, names or a condition, but this is {}.", index.describe()),
            )
            .help("Use one column of it, as in `table$column`, or flatten a list with `unlist()`."));
        }
    }))
}

fn by_condition(keep: &[Logical], length: usize) -> Vec<usize> {
    if keep.len() < length && !keep.is_empty() {
        return by_condition(&keep.iter().copied().cycle().take(length).collect::<Vec<_>>(), length);
    }
    // Writing every position and only moving on past the kept ones has no branch to mispredict.
    let mut kept = vec![0; keep.iter().filter(|verdict| **verdict != Logical::False).count() + 1];
    let mut next = 0;
    for (at, verdict) in keep.iter().enumerate() {
        kept[next] = if *verdict == Logical::Na { MISSING } else { at };
        next += usize::from(*verdict != Logical::False);
    }
    kept.truncate(next);
    kept
}

fn by_number(numbers: &[f64], length: usize) -> Result<Vec<usize>> {
    if !numbers.iter().any(|number| *number <= -1.0) {
        let position =
            |number: &f64| if number.is_finite() { (*number as usize).checked_sub(1) } else { Some(MISSING) };
        return Ok(numbers.iter().filter_map(position).collect());
    }
    if numbers.iter().any(|number| number.is_nan() || *number >= 1.0) {
        return Err(Diagnostic::error(
            "out-of-range",
            "Negative positions leave elements out, so they cannot be mixed with positive ones or NA.",
        )
        .help("To leave out a range, put it in brackets: `-(1:3)`."));
    }
    room_for::<usize>(length)?;
    let mut keep = vec![Logical::True; length];
    numbers
        .iter()
        .filter_map(|number| (-number as usize).checked_sub(1))
        .filter(|at| *at < length)
        .for_each(|at| keep[at] = Logical::False);
    Ok(by_condition(&keep, length))
}

impl Subscript {
    #[inline]
    fn key(&self) -> Option<Key<'_>> {
        let value = self.value.as_ref()?;
        value.as_vector().and_then(one_position).map(Key::Position).or_else(|| value.as_str().map(Key::Name))
    }

    /// `None` for a gap.
    pub(super) fn index(&self) -> Result<Option<Vector>> {
        let refuse = |value| {
            crate::eval::ops::Operand::unwritten(value).refuse("[", "positions, names or a condition").at(self.span)
        };
        self.value.as_ref().map(|value| Vector::from_value(value).ok_or_else(|| refuse(value))).transpose()
    }

    #[inline]
    pub(super) fn positions(&self, length: usize, names: Option<&Texts>) -> Result<Positions> {
        if let Some(only) = self.value.as_ref().and_then(Value::as_vector).and_then(one_position) {
            return Ok(smallvec![only]);
        }
        match self.index()? {
            Some(index) => positions(&index, length, names).at(self.span),
            None => room_for::<usize>(length).map(|()| (0..length).collect()),
        }
    }

    /// The names that it asks for, if it is text.
    pub(super) fn names(&self) -> Option<&Texts> {
        if let Data::Text(names) = &self.value.as_ref()?.as_vector()?.data { Some(names) } else { None }
    }

    /// Positions along one side of a matrix or table, which must exist. `what` is "row" or "column".
    pub(super) fn along(&self, axis: &Axis, what: &str) -> Result<Positions> {
        let picked = self.positions(axis.length, axis.labels.as_ref())?;
        let is_absent = |at: &usize| if *at == MISSING { self.names().is_some() } else { *at >= axis.length };
        let Some(bad) = picked.iter().position(is_absent) else { return Ok(picked) };
        let labels = || axis.labels.iter().flat_map(Texts::strs);
        let known = axis.labels.as_ref().map(|_| format!("The {what}s are {}.", list_some(labels(), 8)));
        let error = match self.names().map(|names| names.str(bad)) {
            Some(name) => Diagnostic::error("out-of-range", format!("There is no {what} named `{name}`."))
                .maybe_help(did_you_mean(name, labels()).or(known)),
            None => {
                let (wanted, most) = (thousands(picked[bad].saturating_add(1)), thousands(axis.length));
                Diagnostic::error("out-of-range", format!("There is no {what} {wanted}: there are only {most}."))
                    .maybe_help(known)
            }
        };
        Err(error.at(self.span))
    }
}

/// The positions that one subscript for each axis picks in an array, and the axes of what they pick.
pub(super) fn cells(axes: &[Axis], subscripts: &[Subscript]) -> Result<(Positions, SmallVec<[Positions; 2]>)> {
    if axes.len() != subscripts.len() {
        let error = Diagnostic::error(
            "wrong-dimensions",
            format!(
                "This has {}, but the brackets ask for {}.",
                crate::diagnostic::count(axes.len().max(1), "dimension"),
                subscripts.len()
            ),
        );
        return Err(error.help(if axes.len() < 2 {
            "Take out the comma: a vector has no rows and columns."
        } else {
            "Give one position for each, separated by commas."
        }));
    }
    let what = |at: usize| ["row", "column"].get(at).copied().unwrap_or("layer");
    let picks = axes.iter().zip(subscripts).enumerate().map(|(at, (axis, subscript))| subscript.along(axis, what(at)));
    let picks: SmallVec<[Positions; 2]> = picks.collect::<Result<_>>()?;
    room_for::<usize>(picks.iter().fold(1, |total: usize, pick| total.saturating_mul(pick.len())))?;
    let (mut cells, mut stride): (Positions, usize) = (smallvec![0], 1);
    for (axis, pick) in axes.iter().zip(&picks) {
        let shift =
            |at: usize, cell: usize| if at == MISSING || cell == MISSING { MISSING } else { cell + at * stride };
        cells = pick.iter().flat_map(|at| cells.iter().map(move |cell| shift(*at, *cell))).collect();
        stride *= axis.length;
    }
    Ok((cells, picks))
}

/// The positions for `x[i]`, where `i` may also be a matrix with a row for each cell.
pub(super) fn flat_positions(vector: &Vector, subscript: &Subscript) -> Result<Positions> {
    if let Some(index) = subscript.value.as_ref().and_then(Value::as_vector)
        && let Some((rows, columns)) = index.as_matrix()
        && index.is_numeric()
        && columns.length > 1
        && columns.length == vector.axes().len()
    {
        let one = |row: usize| {
            let part = |column: usize| Subscript {
                value: Some(index.element(column * rows.length + row)),
                span: subscript.span,
            };
            Ok(cells(vector.axes(), &(0..columns.length).map(part).collect::<Vec<_>>())?
                .0
                .first()
                .copied()
                .unwrap_or(MISSING))
        };
        return (0..rows.length).map(one).collect();
    }
    subscript.positions(vector.len(), vector.names())
}
