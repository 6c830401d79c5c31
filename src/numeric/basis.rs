//! B-splines, and the natural splines that are made of them.

use nalgebra::DVector;

use super::eigen::reflector;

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
    fn derivatives(&self, x: f64, times: usize) -> Vec<f64> {
        let (knots, count) = (&self.knots, self.knots.len() - self.degree - 1);
        let piece = knots.partition_point(|knot| *knot <= x).clamp(self.degree + 1, count) - 1;
        let mut values: Vec<f64> = (0..knots.len() - 1).map(|at| f64::from(at == piece)).collect();
        for degree in 1..=self.degree {
            let share = |at: usize| if values[at] == 0.0 { 0.0 } else { values[at] / (knots[at + degree] - knots[at]) };
            let raised = |at: usize| match degree + times > self.degree {
                true => degree as f64 * (share(at) - share(at + 1)),
                false => (x - knots[at]) * share(at) + (knots[at + degree + 1] - x) * share(at + 1),
            };
            values = (0..values.len() - 1).map(raised).collect();
        }
        values.split_off(1)
    }

    pub fn width(&self) -> usize {
        self.knots.len() - self.degree - if self.straightening.is_some() { 4 } else { 2 }
    }

    /// A value for each column.
    pub fn at(&self, x: f64) -> Vec<f64> {
        let Some(mirrors) = &self.straightening else { return self.derivatives(x, 0) };
        let inside = x.clamp(self.knots[0], self.knots[self.knots.len() - 1]);
        let mut values = self.derivatives(inside, 0);
        if x != inside {
            values
                .iter_mut()
                .zip(self.derivatives(inside, 1))
                .for_each(|(value, slope)| *value += (x - inside) * slope);
        }
        reflected(values, mirrors).split_off(2)
    }
}

fn reflected(values: Vec<f64>, mirrors: &[DVector<f64>]) -> Vec<f64> {
    mirrors.iter().fold(DVector::from(values), |values, mirror| &values - mirror * mirror.dot(&values)).data.into()
}
