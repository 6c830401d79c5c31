//! A few rows of a design matrix, held in the cache while a pass does all its work on them.

use std::ops::Range;

use super::gram::{TILE, tile_count};
use super::vector::{CACHE_LINE, add_multiple};
use super::{Columns, Source, dot, vectorised};

/// Rows in a block: a multiple of every vector's width, and no power of two, whose columns would collide in the
/// cache.
pub const BLOCK: usize = 208;

pub struct Block<'c> {
    pub(super) columns: &'c Columns<'c>,
    rows: Range<usize>,
    /// The dense columns, one for the response, and padding up to whole tiles; from `aligned` on.
    storage: Vec<f64>,
    aligned: usize,
    /// For each dense column, its values where the table has them, until they must be changed.
    borrowed: Vec<Option<&'c [f64; BLOCK]>>,
    /// For each group of indicators and each row, the column that it touches and the value there.
    pub(super) touched: Vec<([u32; BLOCK], [f64; BLOCK])>,
    expanded: Vec<f64>,
}

impl<'c> Block<'c> {
    pub fn new(columns: &'c Columns<'c>) -> Self {
        let storage = vec![0.0; tile_count(columns) * TILE * BLOCK + CACHE_LINE / 8 - 1];
        let aligned = storage.as_ptr().addr().wrapping_neg() % CACHE_LINE / 8;
        let touched = vec![([0; BLOCK], [0.0; BLOCK]); columns.sparse.len()];
        Self {
            columns,
            rows: 0..0,
            storage,
            aligned,
            borrowed: vec![None; columns.dense.len()],
            touched,
            expanded: Vec::new(),
        }
    }

    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// The dense columns and the response, once they are weighed.
    #[inline(always)]
    pub(super) fn dense(&self) -> &[[f64; BLOCK]] {
        self.storage[self.aligned..].as_chunks().0
    }

    #[inline(always)]
    pub(super) fn column(&self, index: usize) -> &[f64; BLOCK] {
        self.borrowed.get(index).copied().flatten().unwrap_or(&self.dense()[index])
    }

    /// What the next block will borrow.
    #[inline(always)]
    pub(super) fn upcoming(&self) -> impl Iterator<Item = &'c [f64; BLOCK]> + use<'c> {
        let start = self.rows.end;
        self.columns.dense.iter().filter_map(move |(_, sources)| Source::in_place(sources, start))
    }

    /// Stands for "no column": the position after the response's.
    fn nowhere(&self) -> usize {
        self.columns.width + 1
    }

    /// Reads at most [`BLOCK`] rows.
    pub fn load(&mut self, rows: Range<usize>) {
        let (count, nowhere) = (rows.len(), self.nowhere() as u32);
        self.rows = rows.clone();
        vectorised(
            #[inline(always)]
            || {
                let dense = self.storage[self.aligned..].as_chunks_mut::<BLOCK>().0;
                for (index, (_, sources)) in self.columns.dense.iter().enumerate() {
                    self.borrowed[index] = Source::in_place(sources, rows.start);
                    if self.borrowed[index].is_none() {
                        Source::product(sources, rows.clone(), &mut dense[index][..count]);
                    }
                }
                for (group, (positions, values)) in self.columns.sparse.iter().zip(&mut self.touched) {
                    Source::product(&group.sources, rows.clone(), &mut values[..count]);
                    positions.fill(0);
                    for (codes, levels) in group.factors.iter().rev() {
                        for ((cell, value), code) in
                            positions.iter_mut().zip(&mut *values).zip(codes.read(rows.clone(), &mut [0; BLOCK]))
                        {
                            *value = if *code == i32::MIN { f64::NAN } else { *value };
                            *cell = *cell * *levels as u32 + ((*code).max(1) - 1) as u32;
                        }
                    }
                    for cell in positions {
                        *cell = group.columns.get(*cell as usize).copied().unwrap_or(nowhere).min(nowhere);
                    }
                }
            },
        );
    }

    /// Adds the rows times `coefficients` to `sums`, which has a place for each row.
    pub fn add_times(&self, coefficients: &[f64], sums: &mut [f64]) {
        // A last coefficient of zero serves the rows that touch no column, without a branch to mispredict.
        let padded = if self.touched.is_empty() { Vec::new() } else { [coefficients, &[0.0]].concat() };
        vectorised(
            #[inline(always)]
            || {
                let (described, count) = (&self.columns.dense, sums.len().min(BLOCK));
                for first in (0..described.len() / 4).map(|four| 4 * four) {
                    let at = |index: usize| coefficients[described[first + index].0];
                    let by = [at(0), at(1), at(2), at(3)];
                    let (a, b) = (self.column(first), self.column(first + 1));
                    let (c, d) = (self.column(first + 2), self.column(first + 3));
                    for row in 0..count {
                        sums[row] += (by[0] * a[row] + by[1] * b[row]) + (by[2] * c[row] + by[3] * d[row]);
                    }
                }
                for index in described.len() / 4 * 4..described.len() {
                    add_multiple(sums, coefficients[described[index].0], self.column(index));
                }
                let Some(last) = padded.len().checked_sub(1) else { return };
                for (positions, values) in &self.touched {
                    for ((sum, position), value) in sums.iter_mut().zip(positions).zip(values) {
                        *sum += value * padded[(*position as usize).min(last)];
                    }
                }
            },
        );
    }

    /// Adds to each column's total the sum of its values times `factors`, of which there is one for each row.
    pub fn add_column_sums(&self, factors: &[f64], totals: &mut [f64]) {
        for (index, (position, _)) in self.columns.dense.iter().enumerate() {
            totals[*position] += dot(&self.column(index)[..factors.len()], factors);
        }
        for (positions, values) in &self.touched {
            for ((factor, position), value) in factors.iter().zip(positions).zip(values) {
                totals.get_mut(*position as usize).into_iter().for_each(|total| *total += factor * value);
            }
        }
    }

    /// Takes `centres` from the dense columns, multiplies each row by its scale, and sets the response beside
    /// them as it is.
    pub fn weigh(&mut self, centres: &[f64], scales: &[f64], response: &[f64]) {
        #[inline(always)]
        fn scale(column: &mut [f64; BLOCK], source: Option<&[f64; BLOCK]>, centre: f64, scales: &[f64]) {
            let count = scales.len().min(BLOCK);
            if let Some(source) = source {
                for row in 0..count {
                    column[row] = (source[row] - centre) * scales[row];
                }
            } else {
                for row in 0..count {
                    column[row] = (column[row] - centre) * scales[row];
                }
            }
            if count < BLOCK {
                column[count..].fill(0.0);
            }
        }
        vectorised(
            #[inline(always)]
            || {
                let dense = self.storage[self.aligned..].as_chunks_mut::<BLOCK>().0;
                for (index, (position, _)) in self.columns.dense.iter().enumerate() {
                    let centre = centres.get(*position).copied().unwrap_or(0.0);
                    scale(&mut dense[index], self.borrowed[index].take(), centre, scales);
                }
                let (used, unused) = dense[self.columns.dense.len()].split_at_mut(response.len());
                used.copy_from_slice(response);
                unused.fill(0.0);
                for (_, values) in &mut self.touched {
                    scale(values, None, 0.0, scales);
                }
            },
        );
    }

    /// Every column in order and then the response, each [`BLOCK`] long.
    pub(super) fn expand(&mut self) -> &mut [f64] {
        let (width, mut expanded) = (self.columns.width, std::mem::take(&mut self.expanded));
        expanded.clear();
        expanded.resize((width + 2) * BLOCK, 0.0);
        let positions = self.columns.dense.iter().map(|(position, _)| *position).chain([width]);
        for (index, position) in positions.enumerate() {
            expanded[position * BLOCK..][..BLOCK].copy_from_slice(self.column(index));
        }
        for (positions, values) in &self.touched {
            for (row, (position, value)) in positions.iter().zip(values).enumerate() {
                expanded[*position as usize * BLOCK + row] = *value;
            }
        }
        self.expanded = expanded;
        &mut self.expanded[..(width + 1) * BLOCK]
    }
}
