//! Sums, means, spreads and quantiles of plain numbers.
//!
//! R adds in extended precision. Carrying each rounding error along gives the same doubles.

/// A running sum and what rounding has dropped from it.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    rounded: f64,
    dropped: f64,
}

impl Sum {
    /// Knuth's two-sum.
    #[inline]
    pub fn add(&mut self, term: f64) {
        let total = self.rounded + term;
        let taken = total - self.rounded;
        self.dropped += (self.rounded - (total - taken)) + (term - taken);
        self.rounded = total;
    }

    #[inline]
    pub fn value(self) -> f64 {
        if self.rounded.is_finite() { self.rounded + self.dropped } else { self.rounded }
    }

    /// The sum of `term` over pairs of elements. Several running sums let the processor overlap them.
    #[inline]
    fn of(left: &[f64], right: &[f64], term: impl Fn(f64, f64) -> f64) -> Self {
        const LANES: usize = 8;
        let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
        let mut total = Self::default();
        if !left.is_empty() {
            let (mut rounded, mut dropped) = ([0.0; LANES], [0.0; LANES]);
            for (a, b) in left.iter().zip(right) {
                for lane in 0..LANES {
                    let mut sum = Self { rounded: rounded[lane], dropped: dropped[lane] };
                    sum.add(term(a[lane], b[lane]));
                    (rounded[lane], dropped[lane]) = (sum.rounded, sum.dropped);
                }
            }
            rounded.into_iter().for_each(|part| total.add(part));
            total.dropped += dropped.iter().sum::<f64>();
        }
        left_rest.iter().zip(right_rest).for_each(|(a, b)| total.add(term(*a, *b)));
        total
    }

    fn over(self, count: f64) -> f64 {
        let quotient = self.rounded / count;
        if quotient.is_finite() {
            quotient + ((-quotient).mul_add(count, self.rounded) + self.dropped) / count
        } else {
            quotient
        }
    }
}

pub fn sum(numbers: &[f64]) -> f64 {
    Sum::of(numbers, numbers, |number, _| number).value()
}

/// NaN for no numbers.
pub fn mean(numbers: &[f64]) -> f64 {
    Sum::of(numbers, numbers, |number, _| number).over(numbers.len() as f64)
}

/// The sample covariance of two slices of one length, with the means given.
pub fn covariance_about(x: &[f64], x_mean: f64, y: &[f64], y_mean: f64) -> f64 {
    Sum::of(x, y, |x, y| (x - x_mean) * (y - y_mean)).over(x.len() as f64 - 1.0)
}

/// The sample variance.
pub fn variance(numbers: &[f64]) -> f64 {
    let mean = mean(numbers);
    covariance_about(numbers, mean, numbers, mean)
}

/// Where Hyndman and Fan's sample quantile lies among `count` sorted numbers, by their `definition` from 1 to 9: a
/// position from 0, and the share of the way to the next.
fn quantile_place(count: usize, p: f64, definition: usize) -> (usize, f64) {
    const FUZZ: f64 = 4.0 * f64::EPSILON;
    let shift = match definition {
        3 => -0.5,
        5 => 0.5,
        6 => p,
        8 => (p + 1.0) / 3.0,
        9 => p / 4.0 + 0.375,
        _ => 0.0,
    };
    let place = if definition == 7 { 1.0 + (count - 1) as f64 * p } else { count as f64 * p + shift };
    let below = if definition == 7 { place.floor() } else { (place + FUZZ * place.abs()).floor() };
    let is_exact = place - below < FUZZ * place.abs();
    let weight = match definition {
        _ if below < 1.0 || below >= count as f64 => 0.0,
        1 if is_exact => 0.0,
        2 if is_exact => 0.5,
        3 if is_exact && below % 2.0 == 0.0 => 0.0,
        1..=3 => 1.0,
        _ => (place - below).max(0.0),
    };
    ((below as usize).clamp(1, count) - 1, weight)
}

fn blend(low: f64, weight: f64, high: impl FnOnce() -> f64) -> f64 {
    if weight == 0.0 {
        return low;
    }
    let high = high();
    if high == low || weight == 1.0 { high } else { (1.0 - weight) * low + weight * high }
}

/// Sample quantiles by a `definition` from 1 to 9. R's default is 7. It reorders `numbers`, which must hold some and
/// no NaN.
pub fn quantiles(numbers: &mut [f64], probabilities: &[f64], definition: usize) -> Vec<f64> {
    let is_sorted = probabilities.len() > 8;
    if is_sorted {
        numbers.sort_unstable_by(f64::total_cmp);
    }
    let quantile = |&p: &f64| {
        let (at, weight) = quantile_place(numbers.len(), p, definition);
        if is_sorted {
            return blend(numbers[at], weight, || numbers[at + 1]);
        }
        let (_, low, above) = numbers.select_nth_unstable_by(at, f64::total_cmp);
        blend(*low, weight, || above.iter().copied().fold(f64::INFINITY, f64::min))
    };
    probabilities.iter().map(quantile).collect()
}

/// As [`quantiles`].
pub fn median(numbers: &mut [f64]) -> f64 {
    quantiles(numbers, &[0.5], 7)[0]
}

/// R's default quantile of sorted values. NaN if there are none.
pub fn sorted_quantile(sorted: &[f64], share: f64) -> f64 {
    if sorted.is_empty() {
        return f64::NAN;
    }
    let (at, weight) = quantile_place(sorted.len(), share, 7);
    blend(sorted[at], weight, || sorted[at + 1])
}
