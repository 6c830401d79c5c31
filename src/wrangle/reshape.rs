//! Long and wide forms of a table, and tables of combinations.

use super::combine;
use crate::diagnostic::Result;
use crate::host::memory;
use crate::value::{Frame, KeyOrder, Keys, Logical, MISSING, Partition, RowNames, Type, Vector};

/// Which of several things changes from one row to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fastest {
    First,
    Last,
}

/// For each of some lists with these lengths, the position to take from it in each of their combinations.
pub fn all_combinations(lengths: &[usize], fastest: Fastest) -> Result<Vec<Vec<usize>>> {
    let product = |lengths: &[usize]| lengths.iter().fold(1_usize, |product, length| product.saturating_mul(*length));
    let rows = product(lengths);
    memory::addressable(rows)?;
    memory::room_for_bytes(rows.saturating_mul(16 * lengths.len()))?;
    let positions = |(at, length): (usize, &usize)| {
        let run = product(if fastest == Fastest::First { &lengths[..at] } else { &lengths[at + 1..] });
        let mut period = Vec::new();
        (0..*length).take(rows).for_each(|position| period.extend(std::iter::repeat_n(position, run)));
        period.repeat(rows / period.len().max(1))
    };
    Ok(lengths.iter().enumerate().map(positions).collect())
}

/// Where the cells of a wide table go in its long form.
pub struct Stacking {
    rows: usize,
    columns: usize,
    /// Of the wide table's rows and its columns.
    fastest: Fastest,
}

impl Stacking {
    /// `others` is how many columns are repeated beside the stacked ones.
    pub fn new(rows: usize, columns: usize, fastest: Fastest, others: usize) -> Result<Self> {
        memory::addressable(rows.saturating_mul(columns))?;
        memory::room_for::<f64>((rows * columns).saturating_mul(others + 3))?;
        Ok(Self { rows, columns, fastest })
    }

    pub fn repeat_rows(&self, frame: &Frame) -> Frame {
        let (each, times) = if self.fastest == Fastest::First { (1, self.columns) } else { (self.columns, 1) };
        let columns = frame.columns.iter().map(|column| column.repeat_rows(each, times)).collect();
        Frame { columns, rows: RowNames::Automatic(self.rows * self.columns), ..frame.clone() }
    }

    /// `labels` has a value for each stacked column.
    pub fn repeat_labels(&self, labels: &Vector) -> Vector {
        if self.fastest == Fastest::First { labels.repeat_rows(self.rows, 1) } else { labels.repeat_rows(1, self.rows) }
    }

    pub fn stack(&self, columns: &[Vector], subject: &str) -> Result<Vector> {
        if self.fastest == Fastest::First {
            return combine(columns, subject);
        }
        let is_bare = |column: &Vector| column.is_numeric() && column.attributes().is_none();
        if !(columns.iter().all(is_bare) && columns.iter().any(|column| column.type_of() == Type::Double)) {
            let source = |cell: usize| cell % self.columns * self.rows + cell / self.columns;
            return Ok(combine(columns, subject)?.gather(self.rows * self.columns, source));
        }
        // The usual case needs no copy of the columns end to end.
        let mut cells = vec![0.0; self.rows * self.columns];
        for (at, column) in columns.iter().enumerate() {
            for (row, value) in column.doubles().iter().enumerate() {
                cells[row * self.columns + at] = *value;
            }
        }
        Ok(cells.into())
    }
}

/// Where the rows of a long table go in its wide form.
pub struct Spread {
    pub rows: Partition,
    pub columns: Partition,
    /// For each row of the long table, its cell: the same code where two rows want one cell.
    pub cells: Keys,
}

impl Spread {
    pub fn new(ids: &Frame, row_order: KeyOrder, names: &Frame, column_order: KeyOrder) -> Result<Self> {
        let (mut rows, columns) = (Partition::new(ids, row_order), Partition::new(names, column_order));
        if ids.nrow() == 0 {
            (rows.keys.count, rows.labels.rows) = (0, RowNames::Automatic(0));
        }
        memory::room_for::<[f64; 2]>(rows.count().saturating_mul(columns.count()))?;
        let cells = rows.keys.clone().then(&columns.keys, KeyOrder::FirstSeen);
        Ok(Self { rows, columns, cells })
    }

    pub fn has_repeats(&self) -> bool {
        self.cells.count < self.cells.codes.len()
    }

    /// The wide columns, from a value for each of `cells`. An empty cell gets `fill`, or NA.
    pub fn widen(&self, values: &Vector, fill: Option<&Vector>) -> Result<Vec<Vector>> {
        let (values, empty) = match fill {
            Some(fill) => (combine(&[values.clone(), fill.clone()], "A filled column")?, values.row_count()),
            None => (values.clone(), MISSING),
        };
        let mut sources = vec![vec![empty; self.rows.count()]; self.columns.count()];
        for ((row, column), cell) in self.rows.keys.codes.iter().zip(&self.columns.keys.codes).zip(&self.cells.codes) {
            sources[*column as usize][*row as usize] = *cell as usize;
        }
        Ok(sources.iter().map(|cells| values.take_rows(cells)).collect())
    }
}

/// For each row, whether none of `columns` is missing there. A column may be a matrix or a frame.
pub fn complete_rows<'a>(columns: impl IntoIterator<Item = &'a Vector>, rows: usize) -> Vec<bool> {
    fn strike(complete: &mut [bool], column: &Vector) {
        if let Some(frame) = Frame::of(column) {
            frame.columns.iter().for_each(|inner| strike(complete, inner));
        } else if column.data.has_na() {
            for slice in column.data.na_mask().chunks(complete.len().max(1)) {
                complete.iter_mut().zip(slice).for_each(|(complete, missing)| *complete &= !missing.is_true());
            }
        }
    }
    let mut complete = vec![true; rows];
    columns.into_iter().for_each(|column| strike(&mut complete, column));
    complete
}

/// The rows where none of `columns` is missing.
pub fn complete_positions(columns: &[Vector], rows: usize) -> Vec<usize> {
    true_rows(&complete_rows(columns, rows).into_iter().map(Logical::from).collect::<Vec<_>>())
}

/// The rows where a condition is TRUE.
pub fn true_rows(verdicts: &[Logical]) -> Vec<usize> {
    // No branch on the verdict, which the processor cannot predict.
    let mut rows = vec![0; verdicts.iter().filter(|verdict| verdict.is_true()).count() + 1];
    let mut kept = 0;
    for (row, verdict) in verdicts.iter().enumerate() {
        rows[kept] = row;
        kept += usize::from(verdict.is_true());
    }
    rows.truncate(kept);
    rows
}
