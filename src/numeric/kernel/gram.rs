//! The sums of products of a design's columns and its response: the fast way to least squares.

use nalgebra::{DMatrix, DVector};
use pulp::{Arch, Simd, WithSimd};

use super::vector::{CACHE_LINE, add_multiple, prefetch};
use super::{BLOCK, Block, Columns, Triangle, vectorised};

/// Three columns by three keep nine sums in registers, which every instruction set has room for.
pub(super) const TILE: usize = 3;
/// Tiles that stay in the first-level cache while the others stream past.
const RESIDENT_TILES: usize = 3;
/// Dense columns that an indicator is multiplied with in one step.
const RUN: usize = 8;
/// The share of a column's sum of squares that earlier columns must leave unexplained. Below it, Cholesky's
/// method would keep fewer than ten digits.
const SAFE_PIVOT: f64 = 1e-6;

pub struct Gram {
    /// The columns, the response, and a place for what belongs to no column.
    size: usize,
    /// A product goes to either side of the diagonal, and the two are added when read. With no indicators, it is empty
    /// until [`Gram::finish`].
    sums: Vec<f64>,
    /// The products of dense columns, in the order of [`tile_pairs`].
    tiled: Vec<[[f64; TILE]; TILE]>,
    /// The products of indicators with dense columns: for each run of those, a run of sums for each column.
    mixed: Vec<[f64; RUN]>,
}

impl Gram {
    pub fn new(columns: &Columns) -> Self {
        let (size, runs) =
            (columns.width + 2, if columns.sparse.is_empty() { 0 } else { (columns.dense.len() + 1).div_ceil(RUN) });
        let (tiles, sums) = (tile_count(columns), if runs == 0 { Vec::new() } else { vec![0.0; size * size] });
        Self {
            size,
            sums,
            tiled: vec![[[0.0; TILE]; TILE]; tiles * (tiles + 1) / 2],
            mixed: vec![[0.0; RUN]; runs * size],
        }
    }

    /// Roughly the operations that one row takes.
    pub fn work(columns: &Columns) -> usize {
        let (dense, sparse) = (columns.dense.len() + 1, columns.sparse.len());
        dense * dense / 2 + 8 * sparse * (dense + sparse)
    }

    /// A value near the middle of each dense column, where a column of ones lets us take it away. Centring keeps
    /// the digits of a variable such as a calendar year.
    pub fn centres(columns: &Columns) -> Vec<f64> {
        let mut centres = vec![0.0; columns.width];
        if columns.starts_with_ones() {
            let (mut block, count) = (Block::new(columns), columns.rows.clamp(1, 32));
            block.load(0..count.min(columns.rows));
            for (index, (position, _)) in columns.dense.iter().enumerate().skip(1) {
                centres[*position] = block.column(index)[..count].iter().sum::<f64>() / count as f64;
            }
        }
        centres
    }

    /// Adds a block that has been weighed.
    pub fn add(&mut self, block: &Block) {
        Arch::new().dispatch(DenseProducts { gram: self, block });
        vectorised(
            #[inline(always)]
            || {
                for (mixed, run) in self.mixed.chunks_mut(self.size).zip(block.dense().chunks(RUN)) {
                    let mut by_row = [[0.0; RUN]; BLOCK];
                    for (lane, column) in run.iter().enumerate() {
                        by_row.iter_mut().zip(column).for_each(|(row, value)| row[lane] = *value);
                    }
                    for (positions, values) in &block.touched {
                        for row in 0..BLOCK {
                            let (mut sums, value, across) = (mixed[positions[row] as usize], values[row], by_row[row]);
                            for lane in 0..RUN {
                                sums[lane] += value * across[lane];
                            }
                            mixed[positions[row] as usize] = sums;
                        }
                    }
                }
            },
        );
        for (index, (positions, values)) in block.touched.iter().enumerate() {
            for (other_positions, other_values) in &block.touched[index..] {
                for row in 0..BLOCK {
                    self.sums[positions[row] as usize * self.size + other_positions[row] as usize] +=
                        values[row] * other_values[row];
                }
            }
        }
    }

    /// Call it once, after the last block.
    pub fn finish(&mut self, columns: &Columns) {
        self.sums.resize(self.size * self.size, 0.0);
        let dense: Vec<usize> = columns.dense.iter().map(|(position, _)| *position).chain([columns.width]).collect();
        let mut tiled = self.tiled.iter();
        tile_pairs(tile_count(columns), |left, right| {
            for (row, sums) in dense[left * TILE..].iter().zip(tiled.next().into_iter().flatten()) {
                for (column, sum) in dense[right * TILE..].iter().zip(sums) {
                    self.sums[row * self.size + column] += sum;
                }
            }
        });
        for (index, position) in dense.into_iter().enumerate() {
            for (column, sums) in self.mixed.iter().skip(index / RUN * self.size).take(self.size).enumerate() {
                self.sums[column * self.size + position] += sums[index % RUN];
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        add_multiple(&mut self.sums, 1.0, &other.sums);
        add_multiple(self.tiled.as_flattened_mut().as_flattened_mut(), 1.0, other.tiled.as_flattened().as_flattened());
        add_multiple(self.mixed.as_flattened_mut(), 1.0, other.mixed.as_flattened());
    }

    fn at(&self, row: usize, column: usize) -> f64 {
        let one_side = self.sums[row * self.size + column];
        if row == column { one_side } else { one_side + self.sums[column * self.size + row] }
    }

    /// Factors the `candidates` that are not all zero. `None` if that would lose too many digits, or if a column
    /// comes within `tolerance` of earlier ones: [`Householder`](super::Householder) then decides.
    pub fn factor(&self, candidates: &[usize], centres: &[f64], tolerance: f64) -> Option<Triangle> {
        let kept: Vec<usize> = candidates.iter().copied().filter(|column| self.at(*column, *column) != 0.0).collect();
        let rank = kept.len();
        let lower = DMatrix::from_fn(rank, rank, |row, column| self.at(kept[row], kept[column])).cholesky()?.unpack();
        let mut effects = DVector::from_fn(rank, |row, _| self.at(kept[row], self.size - 2));
        lower.solve_lower_triangular_mut(&mut effects);
        let mut upper = lower.transpose();
        for (index, column) in kept.iter().enumerate() {
            upper[(0, index)] += lower[(0, 0)] * centres[*column];
            let pivot = upper[(index, index)];
            let is_safe = pivot * pivot > SAFE_PIVOT * self.at(*column, *column);
            if !is_safe || pivot < tolerance * upper.column(index).norm() {
                return None;
            }
        }
        Some(Triangle { kept, upper, effects })
    }
}

struct DenseProducts<'a> {
    gram: &'a mut Gram,
    block: &'a Block<'a>,
}

impl WithSimd for DenseProducts<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { gram, block } = self;
        let (tiles, mut upcoming, mut next) = (block.dense().as_chunks::<TILE>().0, block.upcoming(), 0);
        tile_pairs(
            tiles.len(),
            #[inline(always)]
            |left, right| {
                let (ahead, totals) = (upcoming.next().unwrap_or(&tiles[left][0]), &mut gram.tiled[next]);
                if left == right {
                    add_products::<S, true>(simd, &tiles[left], &tiles[left], ahead, totals);
                } else {
                    add_products::<S, false>(simd, &tiles[left], &tiles[right], ahead, totals);
                }
                next += 1;
            },
        );
    }
}

/// With the response.
pub(super) fn tile_count(columns: &Columns) -> usize {
    (columns.dense.len() + 1).div_ceil(TILE)
}

/// Visits each tile with itself and with each later one.
#[inline(always)]
fn tile_pairs(tiles: usize, mut visit: impl FnMut(usize, usize)) {
    for first in (0..tiles).step_by(RESIDENT_TILES) {
        for right in first..tiles {
            for left in first..(first + RESIDENT_TILES).min(right + 1) {
                visit(left, right);
            }
        }
    }
}

/// On the diagonal, the products below it are left out. `ahead` is fetched a line at a time meanwhile: asked for
/// all at once, it would stall the processor.
#[inline(always)]
fn add_products<S: Simd, const ON_DIAGONAL: bool>(
    simd: S,
    left: &[[f64; BLOCK]; TILE],
    right: &[[f64; BLOCK]; TILE],
    ahead: &[f64; BLOCK],
    totals: &mut [[f64; TILE]; TILE],
) {
    let (a0, a1, a2) = (S::as_simd_f64s(&left[0]).0, S::as_simd_f64s(&left[1]).0, S::as_simd_f64s(&left[2]).0);
    let (b0, b1, b2) = (S::as_simd_f64s(&right[0]).0, S::as_simd_f64s(&right[1]).0, S::as_simd_f64s(&right[2]).0);
    let mut sums = [[simd.splat_f64s(0.0); TILE]; TILE];
    const LINE: usize = CACHE_LINE / size_of::<f64>();
    for line in 0..BLOCK / LINE {
        prefetch(&ahead[line * LINE..][..1]);
        for within in 0..LINE / S::F64_LANES {
            let step = line * (LINE / S::F64_LANES) + within;
            let (a, b) = ([a0[step], a1[step], a2[step]], [b0[step], b1[step], b2[step]]);
            for i in 0..TILE {
                for j in if ON_DIAGONAL { i } else { 0 }..TILE {
                    sums[i][j] = simd.mul_add_e_f64s(a[i], b[j], sums[i][j]);
                }
            }
        }
    }
    for i in 0..TILE {
        for j in if ON_DIAGONAL { i } else { 0 }..TILE {
            totals[i][j] += simd.reduce_sum_f64s(sums[i][j]);
        }
    }
}
