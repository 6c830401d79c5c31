//! Average effects on the scale of the outcome, with errors by the delta method.

use nalgebra::DVector;

use super::design::Design;
use super::fit::Fit;
use super::schema::Encoded;
use crate::diagnostic::Result;
use crate::host::Monitor;
use crate::numeric::kernel::{BLOCK, Block, dot, fold_chunks};
use crate::value::Vector;

/// The mean prediction over some rows, and its slope in each coefficient.
pub struct Average {
    mean: f64,
    gradient: Vec<f64>,
}

impl Fit {
    /// The fitted rows, with every row at one level of a factor.
    pub fn at_level(&self, variable: usize, level: usize) -> Design {
        let mut design = self.design.clone();
        design.values[variable] = Some(Encoded::Integers(vec![level as i32 + 1; design.rows].into()));
        design
    }

    /// The fitted rows, with other values for some variables.
    pub fn with_values(&self, changes: &[(usize, Vector)]) -> Result<Design> {
        let mut design = self.design.clone();
        for (variable, values) in changes {
            let coding = self.layout().codings[*variable].as_ref();
            design.values[*variable] =
                coding.map(|coding| coding.encode(&self.terms().variables[*variable], values)).transpose()?;
        }
        Ok(design)
    }

    pub fn average(&self, design: &Design, weights: Option<&[f64]>, monitor: &mut dyn Monitor) -> Result<Average> {
        let (columns, link, coefficients) = (design.columns(), self.family().link, &self.estimate.coefficients);
        let offset = self.response.offset.as_deref();
        let total = weights.map_or(design.rows as f64, crate::numeric::describe::sum);
        let work = |rows: std::ops::Range<usize>| {
            let (mut block, mut sums) =
                (Block::new(&columns), Average { mean: 0.0, gradient: vec![0.0; columns.width] });
            for start in rows.clone().step_by(BLOCK) {
                let (mut etas, mut means, mut slopes) = ([0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]);
                let (range, mut shares) = (start..rows.end.min(start + BLOCK), [1.0 / total; BLOCK]);
                let count = range.len();
                offset.inspect(|offset| etas[..count].copy_from_slice(&offset[range.clone()]));
                weights.inspect(|weights| {
                    shares.iter_mut().zip(&weights[range.clone()]).for_each(|(share, weight)| *share *= weight)
                });
                block.load(range);
                block.add_times(coefficients, &mut etas[..count]);
                link.invert_all(&etas[..count], &mut means, &mut slopes);
                slopes.iter_mut().zip(shares).for_each(|(slope, share)| *slope *= share);
                sums.mean += dot(&means[..count], &shares[..count]);
                block.add_column_sums(&slopes[..count], &mut sums.gradient);
            }
            sums
        };
        fold_chunks(columns.rows, 2 * columns.reading_work() + 100, 8 * columns.width, monitor, &work, |sums, part| {
            sums.mean += part.mean;
            sums.gradient.iter_mut().zip(part.gradient).for_each(|(sum, more)| *sum += more);
        })
    }

    /// The average and its standard error.
    pub fn estimate_of(&self, average: &Average) -> (f64, f64) {
        (average.mean, self.error_of(&average.gradient))
    }

    /// The change in the average over a step of that size, and its standard error.
    pub fn effect(&self, from: &Average, to: &Average, step: f64) -> (f64, f64) {
        let gradient: Vec<f64> = to.gradient.iter().zip(&from.gradient).map(|(to, from)| (to - from) / step).collect();
        ((to.mean - from.mean) / step, self.error_of(&gradient))
    }

    /// The standard error of a combination of all the coefficients.
    pub fn error_of(&self, combination: &[f64]) -> f64 {
        let kept = DVector::from_iterator(self.rank(), self.kept().iter().map(|position| combination[*position]));
        self.inverse_root().tr_mul(&kept).norm() * self.dispersion().sqrt()
    }
}
