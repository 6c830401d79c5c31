//! Residuals, and how much each row sways the fit.

use super::fit::Fit;
use crate::value::Vector;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResidualKind {
    Deviance,
    Pearson,
    Working,
    Response,
}

impl Fit {
    pub fn residuals(&self, kind: ResidualKind) -> Vec<f64> {
        let (family, response, means) = (self.family(), &self.response, self.fitted());
        let is_saturated = self.residual_df() == 0;
        let residual = |(row, (y, mean)): (usize, (&f64, &f64))| match kind {
            ResidualKind::Deviance if is_saturated => 0.0,
            ResidualKind::Deviance => {
                (response.weight(row) * family.distribution.deviance(*y, *mean)).max(0.0).sqrt().copysign(y - mean)
            }
            ResidualKind::Pearson => (y - mean) * (response.weight(row) / family.distribution.variance(*mean)).sqrt(),
            ResidualKind::Working => (y - mean) / family.link.invert(self.linear_predictors()[row]).1,
            ResidualKind::Response => y - mean,
        };
        response.y.iter().zip(means.iter()).enumerate().map(residual).collect()
    }

    pub fn influence(&self) -> Influence<'_> {
        const ALL_OF_IT: f64 = 1.0 - 10.0 * f64::EPSILON;
        let lengths = self.design.columns().select(self.kept()).squared_lengths(self.inverse_root());
        let hats = lengths.iter().zip(self.working_weights()).map(|(length, weight)| length * weight);
        Influence { fit: self, leverages: hats.map(|hat| if hat > ALL_OF_IT { 1.0 } else { hat }).collect() }
    }

    /// For each kept coefficient, how far it moves when each row pulls on the score by so much.
    pub(super) fn changes_by(&self, pulls: &[f64]) -> impl Iterator<Item = Vec<f64>> {
        let (columns, covariance) = (self.design.columns().select(self.kept()), self.unscaled_covariance());
        (0..self.rank()).map(move |at| {
            let mut changes = columns.times(&covariance.as_slice()[at * self.rank()..][..self.rank()]);
            changes.iter_mut().zip(pulls).for_each(|(change, pull)| *change *= pull);
            changes
        })
    }

    /// A value for each fitted row, under the rows' names.
    pub fn by_row(&self, values: impl Into<Vector>) -> Vector {
        values.into().with_names(self.frame.rows.texts())
    }

    /// As [`Fit::by_row`], with NA for the rows that `na.exclude` left out. It takes a matrix too.
    pub fn padded(&self, values: impl Into<Vector>) -> Vector {
        let (mut values, mut names) = (values.into(), self.frame.rows.texts());
        if let Some(omitted) = self.frame.omitted.as_ref().filter(|omitted| omitted.keeps_places) {
            let place = |row: usize| {
                omitted.positions.binary_search(&row).map_or_else(|before| row - before, |_| crate::value::MISSING)
            };
            values = values.take_rows(&(0..omitted.all_rows.len()).map(place).collect::<Vec<_>>());
            names = omitted.all_rows.texts();
        }
        if values.as_matrix().is_none() {
            return values.with_names(names);
        }
        values.attributes_mut().axes[0].labels = Some(names);
        values
    }
}

pub struct Influence<'a> {
    fit: &'a Fit,
    pub leverages: Vec<f64>,
}

impl Influence<'_> {
    /// From each row's residual and leverage. A row that fixes its own fitted value gives NaN.
    fn each(&self, kind: ResidualKind, measure: impl Fn(usize, f64, f64) -> f64) -> Vec<f64> {
        let rows = self.fit.residuals(kind).into_iter().zip(&self.leverages).enumerate();
        rows.map(|(row, (residual, hat))| measure(row, residual, *hat))
            .map(|value| if value.is_infinite() { f64::NAN } else { value })
            .collect()
    }

    pub fn standardised(&self, kind: ResidualKind) -> Vec<f64> {
        self.each(kind, |_, residual, hat| residual / (self.fit.dispersion() * (1.0 - hat)).sqrt())
    }

    pub fn cooks_distances(&self) -> Vec<f64> {
        let scale = self.fit.dispersion() * self.fit.rank() as f64;
        self.each(ResidualKind::Pearson, |_, residual, hat| (residual / (1.0 - hat)).powi(2) * hat / scale)
    }

    /// The residual standard deviation without each row.
    pub fn sigmas(&self) -> Vec<f64> {
        let df = self.fit.residual_df() as f64 - 1.0;
        self.each(ResidualKind::Deviance, |_, residual, hat| {
            ((self.fit.deviance() - if hat < 1.0 { residual * residual / (1.0 - hat) } else { 0.0 }) / df).sqrt()
        })
    }

    pub fn studentised(&self) -> Vec<f64> {
        let (pearson, sigmas) = (self.fit.residuals(ResidualKind::Pearson), self.sigmas());
        self.each(ResidualKind::Deviance, |row, residual, hat| {
            let size = (residual * residual + hat * pearson[row] * pearson[row] / (1.0 - hat)).sqrt();
            size.copysign(residual) / if self.fit.family().estimates_dispersion() { sigmas[row] } else { 1.0 }
        })
    }

    pub fn changes_in_fit(&self) -> Vec<f64> {
        let sigmas = self.sigmas();
        self.each(ResidualKind::Deviance, |row, residual, hat| residual * hat.sqrt() / (sigmas[row] * (1.0 - hat)))
    }

    /// For each kept coefficient, how much each row adds to it.
    pub fn changes_in_coefficients(&self) -> Vec<Vec<f64>> {
        let weights = self.fit.working_weights();
        self.fit
            .changes_by(&self.each(ResidualKind::Deviance, |row, residual, hat| {
                if hat < 1.0 { residual * weights[row].sqrt() / (1.0 - hat) } else { 0.0 }
            }))
            .collect()
    }

    /// Those changes, in standard errors.
    pub fn scaled_changes(&self) -> Vec<Vec<f64>> {
        let (mut changes, sigmas) = (self.changes_in_coefficients(), self.sigmas());
        for (column, spread) in changes.iter_mut().zip(self.fit.inverse_root().row_iter()) {
            let spread = spread.norm();
            column.iter_mut().zip(&sigmas).for_each(|(change, sigma)| *change /= sigma * spread);
        }
        changes
    }

    /// The determinant of the coefficients' covariance without each row, over that with it.
    pub fn covariance_ratios(&self) -> Vec<f64> {
        let (sigmas, df) = (self.sigmas(), self.fit.residual_df() as f64);
        self.each(ResidualKind::Deviance, |row, residual, hat| {
            let square = (residual / sigmas[row]).powi(2) / (1.0 - hat);
            (df / (df - 1.0 + square)).powi(self.fit.rank() as i32) / (1.0 - hat)
        })
    }
}
