//! Data frames and tibbles.

use std::rc::Rc;

use super::buffer::pick;
use super::{
    Attributes, Axis, Buffer, Data, Kind, Logical, MISSING, NA_CODE, NA_INTEGER, NA_REAL, Texts, Value, Vector,
};
use crate::diagnostic::{Diagnostic, Result, did_you_mean, list_some};

#[derive(Clone, Debug, PartialEq)]
pub enum Flavor {
    Base,
    Tibble,
    Grouped(Rc<Grouping>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grouping {
    pub columns: Vec<String>,
    /// dplyr's `.drop = FALSE`: a level with no rows is a group too.
    pub keeps_empty: bool,
    /// Each row is a group of its own, and `columns` only identify it.
    pub rowwise: bool,
}

/// Row names are only spelt out when something reads them.
#[derive(Clone)]
pub enum RowNames {
    /// 1 to n.
    Automatic(usize),
    /// The numbers that the rows had before some were picked. Repeats are spelt `2`, `2.1`, `2.2`.
    Numbers(Buffer<i32>),
    Labels(Texts),
}

impl RowNames {
    pub fn len(&self) -> usize {
        match self {
            Self::Automatic(count) => *count,
            Self::Numbers(numbers) => numbers.len(),
            Self::Labels(labels) => labels.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The names as text. Nothing is spelt out until it is read.
    pub fn texts(&self) -> Texts {
        match self.clone() {
            Self::Automatic(count) => Texts::deferred(count, move || Vector::range(1, 1, count).texts()),
            Self::Numbers(numbers) => {
                Texts::deferred(numbers.len(), move || Data::Integer(numbers.clone()).texts().make_unique("."))
            }
            Self::Labels(labels) => labels,
        }
    }

    pub fn take(&self, rows: &[usize]) -> Self {
        match self {
            Self::Automatic(count) => {
                Self::Numbers(rows.iter().map(|row| if row < count { *row as i32 + 1 } else { NA_INTEGER }).collect())
            }
            Self::Numbers(numbers) => Self::Numbers(numbers.take(rows, NA_INTEGER)),
            Self::Labels(labels) => Self::Labels(labels.take(rows).make_unique(".")),
        }
    }
}

impl PartialEq for RowNames {
    fn eq(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Automatic(a), Self::Automatic(b)) if a == b) || self.texts() == other.texts()
    }
}

/// A data frame taken apart. `Value::from` puts it together again; both cost one step for each column.
#[derive(Clone)]
pub struct Frame {
    pub names: Texts,
    /// Each has `rows.len()` rows. A column may be a matrix, as `scale` gives.
    pub columns: Vec<Vector>,
    pub rows: RowNames,
    pub flavor: Flavor,
    /// As in [`Attributes`].
    pub class: &'static [&'static str],
    pub other: Vec<(Rc<str>, Value)>,
}

impl Frame {
    /// From columns of one length.
    pub fn new<S: AsRef<str>>(columns: impl IntoIterator<Item = (S, Vector)>, flavor: Flavor) -> Self {
        let (names, columns): (Vec<S>, Vec<Vector>) = columns.into_iter().unzip();
        let rows = RowNames::Automatic(columns.first().map_or(0, Vector::row_count));
        Self { names: Texts::of(names), columns, rows, flavor, class: &[], other: Vec::new() }
    }

    pub fn of(vector: &Vector) -> Option<Self> {
        let (Data::List(items), Some(attributes)) = (&vector.data, vector.attributes()) else { return None };
        let Kind::Frame { rows, flavor } = attributes.kind.clone() else { return None };
        let columns: Vec<Vector> = items.iter().map(|item| item.as_vector().cloned()).collect::<Option<_>>()?;
        let names = attributes.names.clone().unwrap_or_else(|| Texts::repeat(Some(""), columns.len()));
        Some(Self { names, columns, rows, flavor, class: attributes.class, other: attributes.other.clone() })
    }

    pub fn nrow(&self) -> usize {
        self.rows.len()
    }

    pub fn ncol(&self) -> usize {
        self.columns.len()
    }

    pub fn is_tibble(&self) -> bool {
        self.flavor != Flavor::Base
    }

    /// The names of the grouping columns.
    pub fn group_columns(&self) -> &[String] {
        if let Flavor::Grouped(grouping) = &self.flavor { &grouping.columns } else { &[] }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Vector)> + Clone {
        self.names.strs().zip(&self.columns)
    }

    pub fn column(&self, name: &str) -> Option<&Vector> {
        self.columns.get(self.names.position(name)?)
    }

    /// The position of a column, or an error that suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.names.position(name).ok_or_else(|| unknown_column(name, &self.names))
    }

    /// Replaces the column of that name, or adds it at the end. It must have the frame's number of rows.
    pub fn set(&mut self, name: &str, column: Vector) {
        match self.names.position(name) {
            Some(at) => self.columns[at] = column,
            None => {
                self.names.push(name);
                self.columns.push(column);
            }
        }
    }

    /// The columns at these positions, which must exist.
    pub fn select(&self, columns: &[usize]) -> Self {
        let picked = columns.iter().map(|at| self.columns[*at].clone()).collect();
        Self { names: self.names.take(columns), columns: picked, ..self.clone() }
    }

    /// These rows, with their row names unless this is a tibble. A row past the end is NA throughout.
    pub fn take(&self, rows: &[usize]) -> Self {
        Self {
            columns: self.take_columns(rows),
            rows: if self.is_tibble() { RowNames::Automatic(rows.len()) } else { self.rows.take(rows) },
            ..self.clone()
        }
    }

    /// These rows of each column. Where they are many, a column is only copied when it is read: most never are.
    pub fn take_columns(&self, rows: &[usize]) -> Vec<Vector> {
        const MANY: usize = 10_000;
        // Until it is read, a column keeps its source alive, so that must not be far larger.
        const LARGEST_SOURCE: usize = 8;
        let defers = self.ncol() > 2 && rows.len() >= MANY.max(self.nrow() / LARGEST_SOURCE);
        let positions: Option<Buffer<u32>> =
            defers.then(|| rows.iter().map(|row| u32::try_from(*row).unwrap_or(u32::MAX)).collect());
        let take = |column: &Vector| {
            positions.as_ref().and_then(|at| column.take_later(at)).unwrap_or_else(|| column.take_rows(rows))
        };
        self.columns.iter().map(take).collect()
    }
}

/// The error for a name that is none of `columns`.
pub fn unknown_column(name: &str, columns: &Texts) -> Diagnostic {
    let help = did_you_mean(name, columns.strs())
        .unwrap_or_else(|| format!("The columns are {}.", list_some(columns.strs(), 12)));
    Diagnostic::error("unknown-column", format!("I can't find a column named `{name}`.")).help(help)
}

impl Vector {
    /// As [`Vector::take_rows`], for `length` rows whose positions are worked out in order and not stored.
    pub fn gather(&self, length: usize, source: impl FnMut(usize) -> usize) -> Vector {
        let sources = (0..length).map(source);
        self.with_elements(match &self.data {
            _ if !self.is_flat() => return self.take_rows(&sources.collect::<Vec<_>>()),
            Data::Logical(items) => Data::Logical(pick(items, sources, Logical::Na).into()),
            Data::Integer(items) => Data::Integer(pick(items, sources, NA_INTEGER).into()),
            Data::Text(items) => Data::Text(items.with_codes(pick(items.codes(), sources, NA_CODE).into())),
            numbers => Data::Double(pick(&numbers.doubles(), sources, NA_REAL).into()),
        })
    }

    /// Each row `each` times in a row, and all of that `times` times.
    pub fn repeat_rows(&self, each: usize, times: usize) -> Vector {
        fn repeat<T: Copy>(items: &[T], each: usize, times: usize) -> Vec<T> {
            if each == 1 {
                return items.repeat(times);
            }
            let mut once = Vec::with_capacity(items.len() * each);
            items.iter().for_each(|item| once.extend(std::iter::repeat_n(*item, each)));
            if times == 1 { once } else { once.repeat(times) }
        }
        self.with_elements(match &self.data {
            _ if !self.is_flat() => return self.take_rows(&repeat(&Vec::from_iter(0..self.row_count()), each, times)),
            Data::Logical(items) => Data::Logical(repeat(items, each, times).into()),
            Data::Integer(items) => Data::Integer(repeat(items, each, times).into()),
            Data::Text(items) => Data::Text(items.with_codes(repeat(items.codes(), each, times).into())),
            numbers => Data::Double(repeat(&numbers.doubles(), each, times).into()),
        })
    }

    /// Whether a row is one element and nothing else.
    pub fn is_flat(&self) -> bool {
        !self.is_list() && self.names().is_none() && self.axes().is_empty()
    }

    fn take_later(&self, rows: &Buffer<u32>) -> Option<Vector> {
        Some(self.with_elements(match &self.data {
            _ if !self.is_flat() => return None,
            Data::Logical(items) => Data::Logical(items.take_later(rows, Logical::Na)),
            Data::Integer(items) => Data::Integer(items.take_later(rows, NA_INTEGER)),
            Data::Text(items) => Data::Text(items.with_codes(items.codes().take_later(rows, NA_CODE))),
            numbers => Data::Double(numbers.doubles().take_later(rows, NA_REAL)),
        }))
    }

    /// Rows of a frame's column, which may be a matrix or a frame itself.
    pub fn take_rows(&self, rows: &[usize]) -> Vector {
        if let Some(frame) = Frame::of(self) {
            return frame.take(rows).into();
        }
        let Some((old, columns)) = self.as_matrix() else { return self.take(rows) };
        let cell = |column: usize, row: usize| if row < old.length { column * old.length + row } else { MISSING };
        let cells: Vec<usize> =
            (0..columns.length).flat_map(|column| rows.iter().map(move |row| cell(column, *row))).collect();
        let picked =
            Axis { length: rows.len(), labels: old.labels.as_ref().map(|labels| labels.take(rows)), ..old.clone() };
        self.take_unnamed(&cells).with_axes(vec![picked, columns.clone()])
    }
}

impl From<Frame> for Vector {
    fn from(frame: Frame) -> Self {
        Vector::list(frame.columns.into_iter().map(Value::Vector).collect()).with_attributes(Some(Attributes {
            names: Some(frame.names),
            kind: Kind::Frame { rows: frame.rows, flavor: frame.flavor },
            class: frame.class,
            other: frame.other,
            ..Attributes::default()
        }))
    }
}
