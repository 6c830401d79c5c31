//! The least value of a function of several numbers, by the methods of Nash's Compact Numerical Methods (1990).

use crate::diagnostic::Result;

pub type Objective<'a> = dyn FnMut(&[f64]) -> Result<f64> + 'a;

/// A function and its gradient.
pub trait Surface {
    fn height(&mut self, at: &[f64]) -> Result<f64>;

    fn slopes(&mut self, at: &[f64]) -> Result<Vec<f64>>;
}

#[derive(Clone, Copy)]
pub struct Stopping {
    /// A step that gains less than this share of the value is the last.
    pub tolerance: f64,
    pub most_steps: usize,
}

impl Stopping {
    fn least_gain(self, value: f64) -> f64 {
        self.tolerance * (value.abs() + self.tolerance)
    }
}

pub struct Optimum {
    pub at: Vec<f64>,
    pub value: f64,
    pub evaluations: usize,
    pub gradients: Option<usize>,
    pub has_converged: bool,
}

/// The step of a central difference.
const STEP: f64 = 1e-3;

/// `measure` a step up and a step down from `at`, for each of its numbers, over the distance between the two.
pub fn differences<T>(
    at: &[f64],
    measure: &mut dyn FnMut(&[f64]) -> Result<T>,
    slope: impl Fn(T, T, f64) -> T,
) -> Result<Vec<T>> {
    let mut moved = at.to_vec();
    let along = |axis: usize| {
        moved[axis] = at[axis] + STEP;
        let above = measure(&moved)?;
        moved[axis] = at[axis] - STEP;
        let below = measure(&moved)?;
        moved[axis] = at[axis];
        Ok(slope(above, below, 2.0 * STEP))
    };
    (0..at.len()).map(along).collect()
}

/// The second derivatives, column after column.
pub fn hessian(surface: &mut dyn Surface, at: &[f64]) -> Result<Vec<f64>> {
    let slope =
        |above: Vec<f64>, below: Vec<f64>, width| above.iter().zip(below).map(|(a, b)| (a - b) / width).collect();
    let (columns, size) = (differences(at, &mut |at| surface.slopes(at), slope)?, at.len());
    Ok((0..size * size)
        .map(|cell| (columns[cell / size][cell % size] + columns[cell % size][cell / size]) / 2.0)
        .collect())
}

fn mixed(share: f64, one: &[f64], other: &[f64]) -> Vec<f64> {
    one.iter().zip(other).map(|(one, other)| share * one + (1.0 - share) * other).collect()
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// Algorithm 19, after Nelder and Mead: a simplex that reflects, stretches and shrinks. A step is one evaluation.
pub fn simplex(height: &mut Objective, start: &[f64], stopping: Stopping) -> Result<Optimum> {
    let evaluations = std::cell::Cell::new(0);
    let mut corner = |at: Vec<f64>| {
        evaluations.set(evaluations.get() + 1);
        height(&at).map(|value| (at, if value.is_finite() { value } else { 1e35 }))
    };
    let mut corners = vec![corner(start.to_vec())?];
    let largest = start.iter().fold(0.0, |largest, x| x.abs().max(largest));
    for axis in 0..start.len() {
        let mut at = start.to_vec();
        at[axis] += if largest > 0.0 { 0.1 * largest } else { 0.1 };
        corners.push(corner(at)?);
    }
    let (least_gain, mut best) = (stopping.least_gain(corners[0].1), 0);
    let has_converged = loop {
        let mut worst = best;
        for at in 0..corners.len() {
            best = if corners[at].1 < corners[best].1 { at } else { best };
            worst = if corners[at].1 > corners[worst].1 { at } else { worst };
        }
        let (low, high) = (corners[best].1, corners[worst].1);
        if high <= low + least_gain || evaluations.get() > stopping.most_steps {
            break high <= low + least_gain;
        }
        let mean = |axis: usize| corners.iter().fold(-corners[worst].0[axis], |sum, own| sum + own.0[axis]);
        let centre: Vec<f64> = (0..start.len()).map(|axis| mean(axis) / start.len() as f64).collect();
        let reflected = corner(mixed(2.0, &centre, &corners[worst].0))?;
        if reflected.1 < low {
            let stretched = corner(mixed(2.0, &reflected.0, &centre))?;
            corners[worst] = if stretched.1 < reflected.1 { stretched } else { reflected };
            continue;
        }
        let is_better = reflected.1 < high;
        if is_better {
            corners[worst] = reflected;
        }
        let halfway = corner(mixed(0.5, &corners[worst].0, &centre))?;
        if halfway.1 < corners[worst].1 {
            corners[worst] = halfway;
        } else if !is_better {
            for at in (0..corners.len()).filter(|at| *at != best) {
                corners[at] = corner(mixed(0.5, &corners[at].0, &corners[best].0))?;
            }
        }
    };
    let (at, value) = corners.swap_remove(best);
    Ok(Optimum { at, value, evaluations: evaluations.get(), gradients: None, has_converged })
}

/// Shortens a step until it falls enough. `None` if it becomes too short to move the point.
fn descend(surface: &mut dyn Surface, found: &mut Optimum, way: &[f64], fall: f64) -> Result<Option<(f64, f64)>> {
    let (from, mut length) = (found.at.clone(), 1.0);
    while length > 0.0 {
        found.at = from.iter().zip(way).map(|(x, step)| x + length * step).collect();
        if from.iter().zip(&found.at).all(|(old, new)| 10.0 + old == 10.0 + new) {
            break;
        }
        let value = surface.height(&found.at)?;
        found.evaluations += 1;
        if value.is_finite() && value <= found.value + fall * length * 1e-4 {
            return Ok(Some((length, value)));
        }
        length *= 0.2;
    }
    Ok(None)
}

/// Algorithm 21: a variable metric, with the update of Broyden, Fletcher, Goldfarb and Shanno.
pub fn variable_metric(surface: &mut dyn Surface, start: &[f64], stopping: Stopping) -> Result<Optimum> {
    let (size, value, mut slopes) = (start.len(), surface.height(start)?, surface.slopes(start)?);
    let mut found = Optimum { at: start.to_vec(), value, evaluations: 1, gradients: None, has_converged: false };
    // `metric` stands for the inverse Hessian, and `age` counts its updates.
    let (mut metric, mut age, mut steps) = (Vec::new(), 0, 1);
    while steps < stopping.most_steps && !found.has_converged {
        if age == 0 {
            metric = (0..size * size).map(|cell| f64::from(cell % (size + 1) == 0)).collect();
        }
        let way: Vec<f64> = metric.chunks(size).map(|row| -dot(row, &slopes)).collect();
        let (fall, before) = (dot(&way, &slopes), found.value);
        let taken = if fall < 0.0 { descend(surface, &mut found, &way, fall)? } else { None };
        found.value = taken.map_or(before, |(_, value)| value);
        let Some((length, _)) = taken.filter(|_| before - found.value > stopping.least_gain(before)) else {
            // Only a step straight downhill can show that there is no more to gain.
            (found.has_converged, age) = (age == 0, 0);
            continue;
        };
        let old = std::mem::replace(&mut slopes, surface.slopes(&found.at)?);
        let step: Vec<f64> = way.iter().map(|way| length * way).collect();
        let change: Vec<f64> = slopes.iter().zip(old).map(|(new, old)| new - old).collect();
        let bent: Vec<f64> = metric.chunks(size).map(|row| dot(row, &change)).collect();
        let curvature = dot(&step, &change);
        let weight = 1.0 + dot(&bent, &change) / curvature;
        for (cell, own) in metric.iter_mut().enumerate() {
            let (i, j) = ((cell / size).max(cell % size), (cell / size).min(cell % size));
            *own += (weight * step[i] * step[j] - step[j] * bent[i] - bent[j] * step[i]) / curvature;
        }
        (steps, age) = (steps + 1, if curvature > 0.0 && age < 2 * size { age + 1 } else { 0 });
    }
    Ok(Optimum { gradients: Some(steps), ..found })
}
