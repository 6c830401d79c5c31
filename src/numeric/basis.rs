//! B-splines, and the natural splines that are made of them.

use nalgebra::DVector;
use smallvec::{SmallVec, smallvec};

use super::eigen::reflector;

type Values = SmallVec<[f64; 12]>;

pub struct Splines {
    /// With each boundary as often as the order.
    knots: Vec<f64>,
    degree: usize,
    /// For natural splines: the reflections that set apart the two columns which bend at the boundaries.
    straightening: Option<Vec<DVector<f64>>>,
}

impl Splines {
    /// `inner` are in order, and between the `boundaries`.
    pub fn new(inner: &[f64], [low, high]: [f64; 2], degree: usize) -> Self {
        Self { knots: [&vec![low; degree + 1], inner, &vec![high; degree + 1]].concat(), degree, straightening: None }
    }

    /// Cubic, and straight beyond the boundaries.
    pub fn natural(inner: &[f64], boundaries: [f64; 2]) -> Self {
        let (splines, mut mirrors) = (Self::new(inner, boundaries, 3), Vec::new());
        for (done, boundary) in boundaries.into_iter().enumerate() {
            let bends = reflected(splines.derivatives(boundary, 2), &mirrors);
            mirrors.extend(reflector(bends[done..].to_vec().into()).map(|mirror| mirror.insert_rows(0, done, 0.0)));
        }
        Self { straightening: Some(mirrors), ..splines }
    }

    /// Each spline but the first, which the intercept stands for, by de Boor's recursion. Beyond a boundary the nearest
    /// piece goes on.
    fn derivatives(&self, x: f64, times: usize) -> Values {
        let (knots, count) = (&self.knots, self.knots.len() - self.degree - 1);
        let piece = knots.partition_point(|knot| *knot <= x).clamp(self.degree + 1, count) - 1;
        let mut values: Values = smallvec![0.0; count + 1];
        values[piece] = 1.0;
        for degree in 1..=self.degree {
            for at in piece - degree..=piece {
                let share =
                    |at: usize| if values[at] == 0.0 { 0.0 } else { values[at] / (knots[at + degree] - knots[at]) };
                values[at] = match degree + times > self.degree {
                    true => degree as f64 * (share(at) - share(at + 1)),
                    false => (x - knots[at]) * share(at) + (knots[at + degree + 1] - x) * share(at + 1),
                };
            }
        }
        Values::from_slice(&values[1..count])
    }

    pub fn width(&self) -> usize {
        self.knots.len() - self.degree - if self.straightening.is_some() { 4 } else { 2 }
    }

    /// A value for each column.
    pub fn at(&self, x: f64) -> Values {
        let Some(mirrors) = &self.straightening else { return self.derivatives(x, 0) };
        let inside = x.clamp(self.knots[0], self.knots[self.knots.len() - 1]);
        let mut values = self.derivatives(inside, 0);
        if x != inside {
            values
                .iter_mut()
                .zip(self.derivatives(inside, 1))
                .for_each(|(value, slope)| *value += (x - inside) * slope);
        }
        Values::from_slice(&reflected(values, mirrors)[2..])
    }
}

fn reflected(mut values: Values, mirrors: &[DVector<f64>]) -> Values {
    for mirror in mirrors.iter().map(DVector::as_slice) {
        let along: f64 = values.iter().zip(mirror).map(|(value, part)| value * part).sum();
        values.iter_mut().zip(mirror).for_each(|(value, part)| *value -= along * part);
    }
    values
}
