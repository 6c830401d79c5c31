//! Curves through points that assume no shape: local regression and a penalised spline.

use nalgebra::{DMatrix, DVector, Matrix3, Vector3};

use super::distribution::{between, quantile};
use super::palette::spaced;
use super::table::{extent, sorted};

/// A curve's heights and their standard errors.
pub struct Curve {
    pub heights: Vec<f64>,
    pub errors: Vec<f64>,
    /// The degrees of freedom of the errors; infinite where the normal distribution applies.
    pub freedom: f64,
}

/// The points in order of x, with ties gathered.
struct Knots {
    x: Vec<f64>,
    /// The mean y at each.
    y: Vec<f64>,
    weight: Vec<f64>,
    /// How many points lie at each or before.
    reached: Vec<usize>,
    /// The sum of squares of y about those means.
    scatter: f64,
}

impl Knots {
    fn of(x: &[f64], y: &[f64], weights: Option<&[f64]>) -> Self {
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row].max(0.0));
        let mut points: Vec<[f64; 3]> = (0..x.len()).map(|row| [x[row], y[row], weight(row)]).collect();
        points.retain(|point| point[2] > 0.0);
        points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let mut knots = Self { x: vec![], y: vec![], weight: vec![], reached: vec![], scatter: 0.0 };
        for tied in points.chunk_by(|a, b| a[0] == b[0]) {
            let weight: f64 = tied.iter().map(|point| point[2]).sum();
            let mean = tied.iter().map(|point| point[1] * point[2]).sum::<f64>() / weight;
            knots.scatter += tied.iter().map(|point| point[2] * (point[1] - mean).powi(2)).sum::<f64>();
            knots.x.push(tied[0][0]);
            knots.y.push(mean);
            knots.weight.push(weight);
            knots.reached.push(knots.count() + tied.len());
        }
        knots
    }

    fn count(&self) -> usize {
        self.reached.last().copied().unwrap_or(0)
    }

    /// The distance from `centre` within which `count` points lie.
    fn radius(&self, centre: f64, count: usize) -> f64 {
        let x = |rank: usize| self.x[self.reached.partition_point(|reached| *reached <= rank)];
        let (mut low, mut high) = (0, self.count() - count);
        while low < high {
            let middle = (low + high) / 2;
            if centre - x(middle) > x(middle + count) - centre { low = middle + 1 } else { high = middle }
        }
        (centre - x(low)).max(x(low + count - 1) - centre)
    }

    /// A polynomial fitted near `centre`: its height there, that height's variance in units of the errors', the
    /// leverage of a point there, and its slope.
    fn local_fit(&self, centre: f64, radius: f64, degree: usize) -> [f64; 4] {
        let radius = radius.max(1e-300);
        let near = self.x.partition_point(|x| *x <= centre - radius)..self.x.partition_point(|x| *x < centre + radius);
        let (mut moments, mut squared, mut response) = ([0.0; 5], [0.0; 5], [0.0; 3]);
        for at in near {
            let offset = (self.x[at] - centre) / radius;
            let kernel = (1.0 - offset.abs().powi(3)).powi(3);
            let (weight, square) = (kernel * self.weight[at], offset * offset);
            let powers = [weight, weight * offset, weight * square, weight * offset * square, weight * square * square];
            for power in 0..5 {
                moments[power] += powers[power];
                squared[power] += powers[power] * kernel;
            }
            for power in 0..3 {
                response[power] += powers[power] * self.y[at];
            }
        }
        // Where too few distinct points are near, a lower degree is all that they can support.
        let solved = (0..=degree).rev().find_map(|degree| {
            let padded = |row: usize, column: usize| match row.max(column) <= degree {
                true => moments[row + column] / moments[0],
                false => f64::from(row == column),
            };
            let matrix = Matrix3::from_fn(padded);
            matrix.try_inverse().filter(|_| matrix.determinant() > 1e-12)
        });
        let Some(inverse) = solved else { return [f64::NAN; 4] };
        let first = inverse.column(0) / moments[0];
        [
            first.dot(&Vector3::from(response)),
            first.dot(&(Matrix3::from_fn(|row, column| squared[row + column]) * first)),
            first[0],
            if degree > 0 { inverse.column(1).dot(&Vector3::from(response)) / (moments[0] * radius) } else { 0.0 },
        ]
    }

    /// As [`Knots::local_fit`], over a share `span` of the points.
    fn spanning_fit(&self, centre: f64, span: f64, degree: usize) -> [f64; 4] {
        let near = ((self.count() as f64 * span + 1e-5) as usize).clamp(2, self.count());
        self.local_fit(centre, self.radius(centre, near) * span.max(1.0).sqrt() * (1.0 + 1e-9), degree)
    }
}

/// Cleveland's local regression, at `count` even steps over the data.
pub fn loess(x: &[f64], y: &[f64], weights: Option<&[f64]>, span: f64, degree: usize, count: usize) -> Option<Curve> {
    let knots = Knots::of(x, y, weights);
    let [low, high] = extent(&knots.x).filter(|[low, high]| low < high)?;
    let fits: Vec<_> = spaced(low, high, count).map(|centre| knots.spanning_fit(centre, span, degree)).collect();
    let [heights, variances, leverages] = [0, 1, 2].map(|part| fits.iter().map(|fit| fit[part]).collect::<Vec<_>>());
    // The fit at each point is read off the curve, which keeps the work in step with the number of points.
    let (mut squares, mut freedom) = (knots.scatter, knots.count() as f64);
    for at in 0..knots.x.len() {
        let place = (knots.x[at] - low) / (high - low) * (count - 1) as f64;
        squares += knots.weight[at] * (knots.y[at] - between(&heights, place)).powi(2);
        freedom -= knots.weight[at] * (2.0 * between(&leverages, place) - between(&variances, place));
    }
    let errors = variances.iter().map(|variance| (variance * squares / freedom).sqrt()).collect();
    Some(Curve { heights, errors, freedom })
}

/// Local regression as Cleveland and Grosse (1991) compute it: at the edges of small cells, with cubics between.
pub struct Interpolated {
    /// The place, height and slope at each edge.
    edges: Vec<[f64; 3]>,
    range: [f64; 2],
}

impl Interpolated {
    pub fn of(x: &[f64], y: &[f64], span: f64, degree: usize) -> Option<Self> {
        let range @ [low, high] = extent(x).filter(|[low, high]| low < high && x.iter().all(|x| x.is_finite()))?;
        let (knots, x, margin) = (Knots::of(x, y, None), sorted(x), 0.005 * (high - low));
        let fullest = ((x.len() as f64 * span * 0.2) as usize).max(1);
        let (mut places, mut cells) = (vec![low - margin, high + margin], vec![&x[..]]);
        while let Some(cell) = cells.pop() {
            if cell.len() <= fullest {
                continue;
            }
            // Ties stay together, so the cut moves to the nearest change of value.
            let middle = (cell.len() - 1) / 2;
            let [first, end] =
                [cell.partition_point(|x| *x < cell[middle]), cell.partition_point(|x| *x <= cell[middle])];
            let cut =
                if end < cell.len() && (first == 0 || end - 1 - middle <= middle + 1 - first) { end } else { first };
            if cut > 0 {
                places.push(cell[cut - 1]);
                cells.extend([&cell[..cut], &cell[cut..]]);
            }
        }
        let edge = |place: f64| {
            let [height, _, _, slope] = knots.spanning_fit(place, span, degree);
            (!height.is_nan()).then_some([place, height, slope])
        };
        Some(Self { edges: sorted(&places).into_iter().map(edge).collect::<Option<_>>()?, range })
    }

    /// NA outside the points.
    pub fn at(&self, x: f64) -> f64 {
        if !(self.range[0]..=self.range[1]).contains(&x) {
            return crate::value::NA_REAL;
        }
        let next = self.edges.partition_point(|edge| edge[0] <= x).clamp(1, self.edges.len() - 1);
        let (left, right) = (self.edges[next - 1], self.edges[next]);
        let width = right[0] - left[0];
        let (u, v) = ((x - left[0]) / width, (right[0] - x) / width);
        v * v * (left[1] * (1.0 + 2.0 * u) + left[2] * width * u)
            + u * u * (right[1] * (1.0 + 2.0 * v) - right[2] * width * v)
    }
}

/// Cleveland's robust local lines (1979): the sorted x, and the height at each.
pub fn lowess(x: &[f64], y: &[f64], span: f64, rounds: usize) -> (Vec<f64>, Vec<f64>) {
    let mut points: Vec<(f64, f64)> = x.iter().copied().zip(y.iter().copied()).collect();
    points.retain(|(x, y)| x.is_finite() && y.is_finite());
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
    let (all, mut heights) = (Knots::of(&x, &y, None), y.clone());
    let Some([low, high]) = extent(&x).filter(|[low, high]| low < high) else { return (x, y) };
    let near = ((x.len() as f64 * span + 1e-7) as usize).clamp(2, x.len());
    let mut trust: Option<Vec<f64>> = None;
    for round in 0..=rounds {
        let knots = trust.as_ref().map(|trust| Knots::of(&x, &y, Some(trust)));
        let knots = knots.as_ref().unwrap_or(&all);
        // Points within a hundredth of the range of the last fit are put on the line to the next.
        let (mut done, mut next) = (0, 0);
        while done < x.len() {
            let height = knots.local_fit(x[next], all.radius(x[next], near), 1)[0];
            let height = if height.is_nan() { y[next] } else { height };
            let end = x.partition_point(|other| *other <= x[next]);
            for at in done..end {
                let share = if done == 0 { 1.0 } else { (x[at] - x[done - 1]) / (x[next] - x[done - 1]) };
                heights[at] = share * height + (1.0 - share) * heights[done.saturating_sub(1)];
            }
            done = end;
            next = (x.partition_point(|other| *other <= x[next] + 0.01 * (high - low)) - 1).max(end);
        }
        if round == rounds {
            break;
        }
        let misses: Vec<f64> = y.iter().zip(&heights).map(|(y, height)| (y - height).abs()).collect();
        let limit = 6.0 * quantile(&sorted(&misses), 0.5);
        if limit <= 1e-7 * misses.iter().sum::<f64>() / x.len() as f64 {
            break;
        }
        trust = Some(misses.iter().map(|miss| (1.0 - (miss / limit).min(1.0).powi(2)).powi(2)).collect());
    }
    (x, heights)
}

/// A natural cubic spline on up to ten knots, whose bending is penalised by the amount that maximises the
/// restricted likelihood (Wood 2017, sections 5.3.1 and 6.2).
pub fn spline(x: &[f64], y: &[f64], weights: Option<&[f64]>, grid: &[f64]) -> Option<Curve> {
    let data = Knots::of(x, y, weights);
    let size = data.x.len().min(10);
    let [low, high] = extent(&data.x).filter(|_| size >= 3)?;
    let unit = |x: f64| (x - low) / (high - low);
    let knots: Vec<f64> = spaced(0.0, 1.0, size).map(|share| unit(quantile(&data.x, share))).collect();
    let gap = |at: usize| knots[at + 1] - knots[at];
    let differences = DMatrix::from_fn(size - 2, size, |row, column| match column.wrapping_sub(row) {
        0 => 1.0 / gap(row),
        1 => -1.0 / gap(row) - 1.0 / gap(row + 1),
        2 => 1.0 / gap(row + 1),
        _ => 0.0,
    });
    let band = DMatrix::from_fn(size - 2, size - 2, |row, column| match row.abs_diff(column) {
        0 => (gap(row) + gap(row + 1)) / 3.0,
        1 => gap(row.max(column)) / 6.0,
        _ => 0.0,
    });
    // The coefficients are the heights at the knots; this gives the second derivatives there.
    let inner = band.cholesky()?.solve(&differences);
    let penalty = differences.transpose() * &inner;
    let bends = inner.insert_row(0, 0.0).insert_row(size - 1, 0.0);
    let basis = |x: f64| {
        let inside = unit(x).clamp(0.0, 1.0);
        let at = knots[1..size - 1].partition_point(|knot| *knot <= inside);
        let (width, beyond) = (gap(at), unit(x) - inside);
        let (right, left) = (knots[at + 1] - inside, inside - knots[at]);
        let cubic = |side: f64, sign: f64| {
            (side.powi(3) / width - width * side + sign * beyond * (3.0 * side * side / width - width)) / 6.0
        };
        let mut row = (bends.row(at) * cubic(right, -1.0) + bends.row(at + 1) * cubic(left, 1.0)).transpose();
        row[at] += (right - beyond) / width;
        row[at + 1] += (left + beyond) / width;
        row
    };
    let mean = data.y.iter().sum::<f64>() / data.y.len() as f64;
    let (mut cross, mut response, mut total) = (DMatrix::zeros(size, size), DVector::zeros(size), data.scatter);
    for at in 0..data.x.len() {
        let (row, y) = (basis(data.x[at]), data.y[at] - mean);
        cross.ger(data.weight[at], &row, &row, 1.0);
        response.axpy(data.weight[at] * y, &row, 1.0);
        total += data.weight[at] * y * y;
    }
    let count = data.count() as f64;
    let fits = spaced(-18.0, 14.0, 161).filter_map(|power| {
        let strength = power.exp() * cross.trace() / penalty.trace();
        let factor = (&cross + &penalty * strength).cholesky()?;
        let coefficients = factor.solve(&response);
        let squares = (total - coefficients.dot(&response)).max(1e-13 * total).max(1e-300);
        let score = (count - 2.0) * squares.ln() + factor.ln_determinant() - (size - 2) as f64 * strength.ln();
        Some((score, squares / (count - 2.0), factor, coefficients))
    });
    let (_, variance, factor, coefficients) = fits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let at = |row: DVector<f64>| (mean + row.dot(&coefficients), (variance * row.dot(&factor.solve(&row))).sqrt());
    let (heights, errors) = grid.iter().map(|x| at(basis(*x))).unzip();
    Some(Curve { heights, errors, freedom: f64::INFINITY })
}
