//! What is read from each row's pull on the estimates and each term's columns: robust covariances and terms' errors.

use nalgebra::DMatrix;

use super::design::Design;
use super::fit::Fit;
use super::influence::ResidualKind;
use crate::diagnostic::Result;
use crate::host::memory::room_for;
use crate::value::Keys;

/// MacKinnon and White's (1985) allowances for the residuals being smaller than the errors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Allowance {
    None,
    DegreesOfFreedom,
    Leverage,
    SquaredLeverage,
}

impl Fit {
    /// The covariance of the kept coefficients where the family's variance may be wrong, or a cluster's rows alike.
    pub fn robust_covariance(&self, allowance: Allowance, clusters: Option<&Keys>) -> Result<DMatrix<f64>> {
        let (rows, rank) = (self.design.rows, self.rank());
        room_for::<f64>(rows.saturating_mul(rank))?;
        let needs_hats = matches!(allowance, Allowance::Leverage | Allowance::SquaredLeverage);
        let (weights, hats) =
            (self.working_weights(), if needs_hats { self.influence().leverages } else { Vec::new() });
        let pull = |(row, residual): (usize, f64)| {
            let kept = match allowance {
                Allowance::None => 1.0,
                Allowance::DegreesOfFreedom => self.residual_df() as f64 / self.observations() as f64,
                Allowance::Leverage => 1.0 - hats[row],
                Allowance::SquaredLeverage => (1.0 - hats[row]).powi(2),
            };
            residual * weights[row] / kept.sqrt()
        };
        let pulls: Vec<f64> = self.residuals(ResidualKind::Working).into_iter().enumerate().map(pull).collect();
        let summed = |changes: Vec<f64>| {
            let Some(clusters) = clusters else { return changes };
            let mut sums = vec![0.0; clusters.count];
            for (cluster, change) in clusters.codes.iter().zip(changes) {
                sums[*cluster as usize] += change;
            }
            sums
        };
        let count = clusters.map_or(rows, |clusters| clusters.count);
        let changes = DMatrix::from_iterator(count, rank, self.changes_by(&pulls).flat_map(summed));
        Ok(changes.tr_mul(&changes))
    }

    /// The standard error of each of [`Fit::term_shares`].
    pub fn term_errors(&self, design: &Design) -> Vec<Vec<f64>> {
        let spread = self.inverse_root() * self.dispersion().sqrt();
        let error = |term: &super::design::TermColumns| {
            let own: Vec<usize> = (0..self.rank()).filter(|at| term.positions.contains(&self.kept()[*at])).collect();
            let (positions, mut squares) =
                (Vec::from_iter(own.iter().map(|at| self.kept()[*at])), vec![0.0; design.rows]);
            for factors in spread.select_rows(&own).as_slice().chunks(own.len().max(1)) {
                let (shares, _) = self.centred_share(design, &positions, factors);
                squares.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share * share);
            }
            squares.into_iter().map(f64::sqrt).collect()
        };
        self.layout().term_columns.iter().map(error).collect()
    }

    /// The least-squares fit of other values to the same columns: the sum of squares that it accounts for.
    pub fn explains(&self, values: &[f64]) -> f64 {
        let (columns, mean) = (self.design.columns().select(self.kept()), crate::numeric::describe::mean(values));
        let centred: Vec<f64> = values.iter().map(|value| value - mean).collect();
        let along = |direction: &[f64]| crate::numeric::kernel::dot(&columns.times(direction), &centred).powi(2);
        self.inverse_root().as_slice().chunks(self.rank().max(1)).map(along).sum()
    }
}
