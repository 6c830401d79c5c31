//! A design matrix, described by the variables that its columns come from.

use std::ops::Range;

use nalgebra::DMatrix;

use super::chunks::fill_chunks;
use super::vector::{add_multiple, prefetch};
use super::{BLOCK, Block, vectorised};

/// Marks a combination of levels that has no column, such as a reference level.
pub const NO_COLUMN: u32 = u32::MAX;

/// Each row's level, from 1. The lowest `i32` is missing.
#[derive(Clone, Copy)]
pub enum Codes<'a> {
    Levels(&'a [i32]),
    /// Positions in a table of levels, so that text is read where it lies. One past its end is missing.
    Indirect(&'a [u32], &'a [i32]),
}

impl<'a> Codes<'a> {
    #[inline(always)]
    pub(super) fn read<'b>(self, rows: Range<usize>, scratch: &'b mut [i32; BLOCK]) -> &'b [i32]
    where
        'a: 'b,
    {
        match self {
            Self::Levels(codes) => block_of(codes, rows),
            Self::Indirect(positions, levels) => {
                for (code, position) in scratch.iter_mut().zip(block_of(positions, rows.clone())) {
                    *code = levels.get(*position as usize).copied().unwrap_or(i32::MIN);
                }
                &scratch[..rows.len()]
            }
        }
    }
}

/// Some rows of a column. The next block's are on their way by the time that these are done with.
#[inline(always)]
fn block_of<T>(column: &[T], rows: Range<usize>) -> &[T] {
    prefetch(column.get(rows.end..rows.end + BLOCK).unwrap_or_default());
    &column[rows]
}

/// One number for each row. The lowest `i32` is missing, and gives NaN.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Doubles(&'a [f64]),
    Integers(&'a [i32]),
    /// The levels, and the number for each.
    Coded(Codes<'a>, &'a [f64]),
}

impl<'a> Source<'a> {
    /// A whole block of the product from row `start`, where the table already holds it.
    #[inline(always)]
    pub(super) fn in_place(sources: &[Self], start: usize) -> Option<&'a [f64; BLOCK]> {
        let [Self::Doubles(values)] = sources else { return None };
        values.get(start..)?.first_chunk()
    }

    #[inline(always)]
    fn apply(self, rows: Range<usize>, out: &mut [f64], merge: impl Fn(&mut f64, f64)) {
        match self {
            Self::Doubles(values) => {
                out.iter_mut().zip(block_of(values, rows)).for_each(|(out, value)| merge(out, *value))
            }
            Self::Integers(values) => {
                for (out, value) in out.iter_mut().zip(block_of(values, rows)) {
                    merge(out, if *value == i32::MIN { f64::NAN } else { f64::from(*value) });
                }
            }
            Self::Coded(codes, &[first, second]) => {
                for (out, code) in out.iter_mut().zip(codes.read(rows, &mut [0; BLOCK])) {
                    let known = if *code == 1 { first } else { second };
                    merge(out, if *code == i32::MIN { f64::NAN } else { known });
                }
            }
            Self::Coded(codes, table) => {
                for (out, code) in out.iter_mut().zip(codes.read(rows, &mut [0; BLOCK])) {
                    merge(out, table.get(code.wrapping_sub(1) as usize).copied().unwrap_or(f64::NAN));
                }
            }
        }
    }

    /// The product of some sources, which is 1 if there are none.
    #[inline(always)]
    pub(super) fn product(sources: &[Self], rows: Range<usize>, out: &mut [f64]) {
        let Some((first, rest)) = sources.split_first() else { return out.fill(1.0) };
        first.apply(rows.clone(), out, |out, value| *out = value);
        for source in rest {
            source.apply(rows.clone(), out, |out, value| *out *= value);
        }
    }
}

/// Columns of which each row touches one at most, so that a row's cost does not grow with the number of levels.
#[derive(Clone)]
pub struct Indicators<'a> {
    /// Each factor, and how many levels it has.
    pub factors: Vec<(Codes<'a>, usize)>,
    /// The column of each combination of levels, the first factor varying fastest.
    pub columns: Vec<u32>,
    /// Their product is the value in that column.
    pub sources: Vec<Source<'a>>,
}

#[derive(Clone)]
pub struct Columns<'a> {
    pub rows: usize,
    pub width: usize,
    /// A column's position, and the sources whose product it is.
    pub dense: Vec<(usize, Vec<Source<'a>>)>,
    pub sparse: Vec<Indicators<'a>>,
    pub threads: usize,
}

impl Columns<'_> {
    /// Only the columns at these increasing positions.
    pub fn select(&self, kept: &[usize]) -> Self {
        let moved = |old: usize| kept.binary_search(&old).ok();
        let dense = self.dense.iter().filter_map(|(old, sources)| Some((moved(*old)?, sources.clone()))).collect();
        let mut sparse = self.sparse.clone();
        for column in sparse.iter_mut().flat_map(|group| &mut group.columns) {
            *column = moved(*column as usize).map_or(NO_COLUMN, |new| new as u32);
        }
        sparse.retain(|group| group.columns.iter().any(|column| *column != NO_COLUMN));
        Self { rows: self.rows, width: kept.len(), dense, sparse, threads: self.threads }
    }

    pub fn starts_with_ones(&self) -> bool {
        self.dense.first().is_some_and(|(position, sources)| *position == 0 && sources.is_empty())
    }

    /// Roughly the operations that reading one row takes.
    pub fn reading_work(&self) -> usize {
        8 * self.dense.len() + 24 * self.sparse.len() + 8
    }

    /// A number for each row, worked out a block at a time.
    pub fn map_rows(&self, extra_work: usize, work: &(dyn Fn(&mut Block, &mut [f64]) + Sync)) -> Vec<f64> {
        fill_chunks(self.rows, self.reading_work() + extra_work, self.threads, &|first, results| {
            let mut block = Block::new(self);
            for (index, results) in results.chunks_mut(BLOCK).enumerate() {
                let start = first + index * BLOCK;
                block.load(start..start + results.len());
                // A fresh page that is read before it is written faults twice, and stalls the other threads.
                results.fill(0.0);
                work(&mut block, results);
            }
        })
    }

    /// The matrix times a vector.
    pub fn times(&self, coefficients: &[f64]) -> Vec<f64> {
        self.map_rows(0, &|block, results| block.add_times(coefficients, results))
    }

    pub fn column(&self, position: usize) -> Vec<f64> {
        self.select(&[position]).times(&[1.0])
    }

    /// For each row `x`, the squared length of `x' * upper`.
    pub fn squared_lengths(&self, upper: &DMatrix<f64>) -> Vec<f64> {
        self.map_rows(self.width * self.width, &|block, results| {
            let expanded = block.expand();
            vectorised(
                #[inline(always)]
                || {
                    for (last, factors) in upper.column_iter().enumerate() {
                        let mut sums = [0.0; BLOCK];
                        for (column, factor) in expanded.chunks_exact(BLOCK).zip(&factors).take(last + 1) {
                            add_multiple(&mut sums, *factor, column);
                        }
                        results.iter_mut().zip(sums).for_each(|(result, sum)| *result += sum * sum);
                    }
                },
            );
        })
    }
}
