//! Iteratively reweighted least squares, with R's starting values and stopping rule.

use std::ops::Range;

use super::family::{Distribution, Family, Link};
use crate::diagnostic::{Diagnostic, Result};
use crate::host::Monitor;
use crate::host::memory::room_for_bytes;
use crate::numeric::kernel::{
    BLOCK, Block, Columns, Gram, Householder, Triangle, fold_chunks, positive_ln, vectorised,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Control {
    /// The relative change in deviance at which a fit has converged.
    pub epsilon: f64,
    pub most_iterations: usize,
    /// The share of its length below which a column counts as determined by earlier ones.
    pub rank_tolerance: f64,
}

/// Adds a block of rows, with two numbers for each, to a sum.
type Gather<'a, T> = dyn Fn(&mut T, &mut Block, &[f64], &[f64]) + Sync + 'a;

impl Control {
    pub const GLM: Self = Self { epsilon: 1e-8, most_iterations: 25, rank_tolerance: 1e-11 };
    /// The second iteration only removes the first one's rounding error.
    pub const LM: Self = Self { epsilon: 0.0, most_iterations: 2, rank_tolerance: 1e-7 };

    pub fn new(epsilon: f64, most_iterations: usize) -> Self {
        Self { epsilon, most_iterations, rank_tolerance: (epsilon / 1000.0).min(1e-7) }
    }
}

/// All that a fit depends on.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub columns: &'a Columns<'a>,
    pub family: Family,
    pub y: &'a [f64],
    /// Whether every outcome is 0 or 1.
    pub is_binary: bool,
    pub weights: Option<&'a [f64]>,
    /// Where the outcome is given as counts, these and not the weights set the starting means.
    pub trials: Option<&'a [f64]>,
    pub offset: Option<&'a [f64]>,
    pub control: Control,
}

#[derive(Clone)]
pub struct Estimate {
    /// Zero for a column that earlier ones determine.
    pub coefficients: Vec<f64>,
    /// Where the last iteration began, which set its weights. `None` for the starting means.
    pub previous: Option<Vec<f64>>,
    /// Under the last iteration's weights.
    pub triangle: Triangle,
    pub deviance: f64,
    pub iterations: usize,
    pub converged: bool,
    /// Whether a step had to be cut short to keep the means possible.
    pub hit_boundary: bool,
    /// As in [`Misfit`].
    pub is_extreme: bool,
}

/// How well some coefficients do.
#[derive(Clone, Copy, Default)]
pub struct Misfit {
    pub deviance: f64,
    /// Whether some mean is within rounding error of an end of its range.
    pub is_extreme: bool,
}

/// A block's part in one iteration.
struct Working {
    /// Of all blocks so far.
    misfit: Misfit,
    /// Square roots of the working weights.
    scales: [f64; BLOCK],
    /// What is left to explain of the working response, times the scales.
    response: [f64; BLOCK],
}

const ONES: [f64; BLOCK] = [1.0; BLOCK];
/// Roughly the operations that a row's mean, weight and deviance take.
const FAMILY_WORK: usize = 100;

impl Problem<'_> {
    /// `at` holds coefficients, or is `None` for the starting means.
    fn work_out(&self, block: &Block, at: Option<&[f64]>, working: &mut Working) {
        let (rows, Family { distribution, link, .. }) = (block.rows(), self.family);
        let count = rows.len();
        let (y, weights) = (&self.y[rows.clone()], self.weights.map_or(&ONES[..count], |all| &all[rows.clone()]));
        let (mut etas, mut means, mut slopes) = ([0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]);
        let (etas, means, slopes) = (&mut etas[..count], &mut means[..count], &mut slopes[..count]);
        let offset = self.offset.map(|all| &all[rows.clone()]);
        match at {
            Some(coefficients) => {
                offset.inspect(|offset| etas.copy_from_slice(offset));
                block.add_times(coefficients, etas);
            }
            None => self.first_etas(y, self.trials.map_or(weights, |all| &all[rows]), etas),
        }
        link.invert_all(etas, means, slopes);
        working.misfit.deviance += self.family.block_deviance(y, means, weights, self.is_binary);
        let (scales, response) = (&mut working.scales[..count], &mut working.response[..count]);
        vectorised(
            #[inline(always)]
            || {
                let mut is_extreme = false;
                for row in 0..count {
                    scales[row] = distribution.variance(means[row]);
                    is_extreme |= scales[row] < 10.0 * f64::EPSILON;
                }
                working.misfit.is_extreme |= is_extreme;
                for row in 0..count {
                    let precision = (weights[row] / scales[row]).sqrt();
                    (scales[row], response[row]) = (slopes[row] * precision, (y[row] - means[row]) * precision);
                }
                if at.is_none() {
                    for row in 0..count {
                        response[row] += scales[row] * (etas[row] - offset.map_or(0.0, |offset| offset[row]));
                    }
                }
            },
        );
    }

    fn first_etas(&self, y: &[f64], weights: &[f64], etas: &mut [f64]) {
        let Family { distribution, link, .. } = self.family;
        let rows = etas.iter_mut().zip(y).zip(weights);
        if link == Link::Logit {
            vectorised(
                #[inline(always)]
                || {
                    for ((eta, y), weight) in rows {
                        let mean = Distribution::Binomial.first_mean(*y, *weight);
                        *eta = positive_ln(mean / (1.0 - mean));
                    }
                },
            );
        } else {
            rows.for_each(|((eta, y), weight)| *eta = link.apply(distribution.first_mean(*y, *weight)));
        }
    }

    /// One pass over the rows, which gives the deviance and whatever `add` gathers from each block.
    fn pass<T: Send>(
        &self,
        at: Option<&[f64]>,
        work_per_row: usize,
        monitor: &mut dyn Monitor,
        new: &(dyn Fn() -> T + Sync),
        add: &Gather<'_, T>,
        merge: fn(&mut T, T),
    ) -> Result<(Misfit, T)> {
        let work = |rows: Range<usize>| {
            let (mut block, mut gathered) = (Block::new(self.columns), new());
            let mut working = Working { misfit: Misfit::default(), scales: [0.0; BLOCK], response: [0.0; BLOCK] };
            for start in rows.clone().step_by(BLOCK) {
                let count = BLOCK.min(rows.end - start);
                block.load(start..start + count);
                self.work_out(&block, at, &mut working);
                add(&mut gathered, &mut block, &working.scales[..count], &working.response[..count]);
            }
            (working.misfit, gathered)
        };
        let work_per_row = work_per_row + self.columns.reading_work() + FAMILY_WORK;
        fold_chunks(self.columns.rows, work_per_row, self.square_bytes(), monitor, &work, |total, (misfit, part)| {
            total.0 = Misfit {
                deviance: total.0.deviance + misfit.deviance,
                is_extreme: total.0.is_extreme || misfit.is_extreme,
            };
            merge(&mut total.1, part);
        })
    }

    fn square_bytes(&self) -> usize {
        size_of::<f64>() * self.columns.width * self.columns.width
    }

    fn misfit(&self, coefficients: &[f64], monitor: &mut dyn Monitor) -> Result<Misfit> {
        Ok(self.pass(Some(coefficients), 0, monitor, &|| (), &|_, _, _, _| (), |_, _| ())?.0)
    }

    /// The square root of each row's working weight.
    pub fn scales(&self, at: Option<&[f64]>) -> Vec<f64> {
        self.columns.map_rows(FAMILY_WORK, &|block, results| {
            let mut working = Working { misfit: Misfit::default(), scales: [0.0; BLOCK], response: [0.0; BLOCK] };
            self.work_out(block, at, &mut working);
            results.copy_from_slice(&working.scales[..results.len()]);
        })
    }

    /// Fits from `start`, or from R's starting means.
    pub fn fit(&self, start: Option<&[f64]>, monitor: &mut dyn Monitor) -> Result<Estimate> {
        room_for_bytes(self.square_bytes() * (4 + monitor.threads()))?;
        let Control { epsilon, most_iterations, .. } = self.control;
        let is_settled = |change: f64, deviance: f64| change.abs() / (deviance.abs() + 0.1) < epsilon;
        let (mut solver, mut previous) = (Solver::new(*self), start.map(<[f64]>::to_vec));
        let (Misfit { deviance: mut old_deviance, .. }, mut gram) = solver.gather(start, monitor)?;
        if !old_deviance.is_finite() {
            return Err(no_valid_start(self.family));
        }
        let (mut iterations, mut hit_boundary) = (0, false);
        loop {
            monitor.poll()?;
            iterations += 1;
            let Step { triangle, mut coefficients, gain } = solver.step(&gram, previous.as_deref(), monitor)?;
            // Most of a pass goes on the next step's sums, so leave them out when no next step is expected.
            let is_last = iterations >= most_iterations;
            let (mut misfit, mut next) = if is_last || is_settled(gain, old_deviance) {
                (self.misfit(&coefficients, monitor)?, None)
            } else {
                solver.gather(Some(&coefficients), monitor).map(|(misfit, gram)| (misfit, Some(gram)))?
            };
            for halvings in 0.. {
                if misfit.deviance.is_finite() {
                    break;
                }
                let safe = previous.as_ref().filter(|_| halvings < most_iterations.max(25));
                let safe = safe.ok_or_else(|| no_valid_start(self.family))?;
                coefficients.iter_mut().zip(safe).for_each(|(new, old)| *new = (*new + old) / 2.0);
                (misfit, next, hit_boundary) = (self.misfit(&coefficients, monitor)?, None, true);
            }
            let Misfit { deviance, is_extreme } = misfit;
            let converged = is_settled(deviance - old_deviance, deviance);
            if converged || is_last {
                return Ok(Estimate {
                    coefficients,
                    previous,
                    triangle,
                    deviance,
                    iterations,
                    converged,
                    hit_boundary,
                    is_extreme,
                });
            }
            gram = match next {
                Some(gram) => gram,
                None => solver.gather(Some(&coefficients), monitor)?.1,
            };
            (previous, old_deviance) = (Some(coefficients), deviance);
        }
    }
}

/// One step of Fisher scoring.
pub struct Step {
    pub triangle: Triangle,
    pub coefficients: Vec<f64>,
    /// The fall in deviance that the step would bring if the deviance were quadratic.
    pub gain: f64,
}

/// Takes steps by Cholesky's method, and by QR when that would lose digits.
pub struct Solver<'a> {
    problem: Problem<'a>,
    centres: Vec<f64>,
    /// The columns that the last step kept.
    kept: Vec<usize>,
}

impl<'a> Solver<'a> {
    pub fn new(problem: Problem<'a>) -> Self {
        Self { problem, centres: Gram::centres(problem.columns), kept: (0..problem.columns.width).collect() }
    }

    /// The deviance at some coefficients, and the sums for a step from there.
    fn gather(&self, at: Option<&[f64]>, monitor: &mut dyn Monitor) -> Result<(Misfit, Gram)> {
        let columns = self.problem.columns;
        let add = |gram: &mut Gram, block: &mut Block, scales: &[f64], response: &[f64]| {
            block.weigh(&self.centres, scales, response);
            gram.add(block);
        };
        let (misfit, mut gram) =
            self.problem.pass(at, Gram::work(columns), monitor, &|| Gram::new(columns), &add, Gram::merge)?;
        gram.finish(columns);
        Ok((misfit, gram))
    }

    fn step(&mut self, gram: &Gram, at: Option<&[f64]>, monitor: &mut dyn Monitor) -> Result<Step> {
        let (width, tolerance) = (self.problem.columns.width, self.problem.control.rank_tolerance);
        let start = at.unwrap_or_default();
        let accounts_for_start = |triangle: &Triangle| {
            start
                .iter()
                .enumerate()
                .all(|(column, value)| *value == 0.0 || triangle.kept.binary_search(&column).is_ok())
        };
        let triangle = match gram.factor(&self.kept, &self.centres, tolerance).filter(accounts_for_start) {
            Some(mut triangle) => {
                at.inspect(|at| triangle.add_to_response(at));
                triangle
            }
            None => {
                let add = |qr: &mut Householder, block: &mut Block, scales: &[f64], response: &[f64]| {
                    block.weigh(&[], scales, response);
                    qr.add(block);
                };
                let new = || Householder::new(width);
                self.problem
                    .pass(at, 4 * width * width, monitor, &new, &add, Householder::merge)?
                    .1
                    .factor(start, tolerance)
            }
        };
        self.kept.clone_from(&triangle.kept);
        let coefficients = triangle.solve(width);
        if !coefficients.iter().all(|coefficient| coefficient.is_finite()) {
            return Err(Diagnostic::error("cannot-fit", "The numbers in this model are too large to fit it.")
                .help("Divide the largest predictors by a power of ten, or use `scale()` on them."));
        }
        let gain = at.map_or(f64::INFINITY, |at| (&triangle.effects - triangle.times(at)).norm_squared());
        Ok(Step { triangle, coefficients, gain })
    }

    /// One step from `at`, and the deviance there.
    pub fn step_from(&mut self, at: &[f64], monitor: &mut dyn Monitor) -> Result<(f64, Step)> {
        let (Misfit { deviance, .. }, gram) = self.gather(Some(at), monitor)?;
        if !deviance.is_finite() {
            return Err(no_valid_start(self.problem.family));
        }
        Ok((deviance, self.step(&gram, Some(at), monitor)?))
    }
}

fn no_valid_start(family: Family) -> Diagnostic {
    let (name, link) = (family.name(), family.link.name());
    let help = if family.link == family.distribution.links()[0] {
        "Check the outcome and the offset for extreme values.".to_string()
    } else {
        format!(
            "Use the usual link with `family = {name}`, or give a first guess at each coefficient in `start = c(...)`."
        )
    };
    let message = format!("With the {link} link, the fit reached means that a {name} outcome cannot have.");
    Diagnostic::error("cannot-fit", message).help(help)
}
