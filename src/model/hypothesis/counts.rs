//! Chi-squared tests on counts.

use super::{Alternative, Caveat, Question, Test, UNBOUNDED, one};
use crate::numeric::dist::{Distribution, Normal, Tail};

/// Counts with any number of dimensions, the first running fastest.
#[derive(Clone, Copy, Debug)]
pub struct Contingency<'a> {
    pub counts: &'a [f64],
    pub shape: &'a [usize],
}

impl Contingency<'_> {
    fn position(&self, cell: usize, axis: usize) -> usize {
        cell / self.shape[..axis].iter().product::<usize>() % self.shape[axis]
    }

    pub fn margin(&self, axis: usize) -> Vec<f64> {
        let mut totals = vec![0.0; self.shape[axis]];
        self.counts.iter().enumerate().for_each(|(cell, count)| totals[self.position(cell, axis)] += count);
        totals
    }

    /// For each cell, `start` times what `weight` makes of each of its margins' share of the total.
    fn over_margins(&self, start: Vec<f64>, weight: impl Fn(f64) -> f64) -> Vec<f64> {
        let total: f64 = self.counts.iter().sum();
        (0..self.shape.len()).fold(start, |mut cells, axis| {
            let margin = self.margin(axis);
            (0..cells.len())
                .for_each(|cell| cells[cell] = cells[cell] * weight(margin[self.position(cell, axis)]) / total);
            cells
        })
    }

    /// The counts that independence would give.
    pub fn expected(&self) -> Vec<f64> {
        self.over_margins(vec![self.counts.iter().sum(); self.counts.len()], |margin| margin)
    }

    /// The variance of each count of a two-way table about its expected value.
    pub fn variances(&self) -> Vec<f64> {
        let total: f64 = self.counts.iter().sum();
        self.over_margins(self.expected(), |margin| total - margin)
    }

    /// Pearson's test of independence. Yates's correction applies only to a two-by-two table.
    pub fn independence(&self, correct: bool) -> Test {
        let expected = self.expected();
        let is_corrected = correct && self.shape == [2, 2] && self.counts[0] != expected[0];
        let correction = if is_corrected { (self.counts[0] - expected[0]).abs().min(0.5) } else { 0.0 };
        let df = self.counts.len() + self.shape.len() - 1 - self.shape.iter().sum::<usize>();
        let suffix = if is_corrected { " with Yates' continuity correction" } else { "" };
        pearson(format!("Pearson's Chi-squared test{suffix}"), self.counts, &expected, correction, df)
    }
}

fn pearson(method: String, observed: &[f64], expected: &[f64], correction: f64, df: usize) -> Test {
    let terms = observed.iter().zip(expected).map(|(seen, due)| ((seen - due).abs() - correction).powi(2) / due);
    let least = expected.iter().copied().fold(f64::INFINITY, f64::min);
    let caveat = (least < 5.0).then_some(Caveat::SmallCounts(least));
    Test { caveat, ..Test::chi_squared(method, "X-squared", terms.sum(), df as f64) }
}

/// Pearson's test of goodness of fit.
pub fn chi_squared_fit(observed: &[f64], expected: &[f64]) -> Test {
    pearson("Chi-squared test for given probabilities".into(), observed, expected, 0.0, observed.len() - 1)
}

/// Whether the proportions are `given`, or else all equal.
pub fn proportions(
    successes: &[f64],
    trials: &[f64],
    given: Option<&[f64]>,
    question: Question,
    correct: bool,
) -> Test {
    let groups = successes.len();
    let shares: Vec<f64> = successes.iter().zip(trials).map(|(x, n)| x / n).collect();
    let pooled = vec![successes.iter().sum::<f64>() / trials.iter().sum::<f64>(); groups];
    let null = given.unwrap_or(&pooled);
    let mut correction: f64 = if correct && groups <= 2 { 0.5 } else { 0.0 };
    let z = |outside: f64, side: Tail| Normal::STANDARD.quantile(outside, side);
    let (difference, interval) = match (&shares[..], given) {
        (&[share], _) => {
            let n = trials[0];
            correction = correction.min((successes[0] - n * null[0]).abs());
            // Wilson's score interval.
            let limit = |outside, side| {
                let p = share + if side == Tail::Upper { correction } else { -correction } / n;
                let (z, pull) = (z(outside, side), z(outside, side).powi(2) / (2.0 * n));
                if p <= 0.0 && side == Tail::Lower || p >= 1.0 && side == Tail::Upper {
                    return p;
                }
                (p + pull + z * (p * (1.0 - p) / n + pull / (2.0 * n)).sqrt()) / (1.0 + 2.0 * pull)
            };
            (Some(share - null[0]), Some(question.interval([0.0, 1.0], limit)))
        }
        (&[first, second], None) => {
            let reciprocals = 1.0 / trials[0] + 1.0 / trials[1];
            correction = correction.min((first - second).abs() / reciprocals);
            let error = (first * (1.0 - first) / trials[0] + second * (1.0 - second) / trials[1]).sqrt();
            let limit = |outside, side| {
                let widening = if side == Tail::Upper { correction } else { -correction } * reciprocals;
                first - second + z(outside, side) * error + widening
            };
            (Some(first - second), Some(question.interval([-1.0, 1.0], limit)))
        }
        _ => (None, None),
    };
    let subject = match (groups, given) {
        (1, _) => "proportions test",
        (_, None) => "test for equality of proportions",
        _ => "test for given proportions",
    };
    let method =
        format!("{groups}-sample {subject} with{} continuity correction", if correction > 0.0 { "" } else { "out" });
    let observed: Vec<f64> = successes.iter().zip(trials).flat_map(|(x, n)| [*x, n - x]).collect();
    let expected: Vec<f64> = null.iter().zip(trials).flat_map(|(p, n)| [n * p, n * (1.0 - p)]).collect();
    let mut test = pearson(method, &observed, &expected, correction, groups - usize::from(given.is_none()));
    test.alternative = Some(Alternative::TwoSided);
    if let (Some(difference), Some((_, statistic))) = (difference, test.statistic) {
        test.set_signed(statistic.sqrt().copysign(difference), question.alternative);
    }
    let named = |values: &[f64]| match values {
        [only] => one("p", *only),
        _ => values.iter().zip(1..).map(|(value, at)| (format!("prop {at}"), *value)).collect(),
    };
    Test { interval, estimates: named(&shares), null_values: given.map(named).unwrap_or_default(), ..test }
}

impl Test {
    /// Makes a chi-squared test on one degree of freedom one-sided, where that is asked.
    fn set_signed(&mut self, z: f64, alternative: Alternative) {
        self.alternative = Some(alternative);
        if alternative != Alternative::TwoSided {
            self.p_value = alternative.p_value(|tail| Normal::STANDARD.probability(z, tail));
        }
    }
}

/// McNemar's test of symmetry in a square table with `size` rows.
pub fn mcnemar(counts: &[f64], size: usize, correct: bool) -> Test {
    let correction = f64::from(correct && size == 2 && counts[1] != counts[2]);
    let pairs = (0..size)
        .flat_map(|row| (0..row).map(move |column| (counts[row + column * size], counts[column + row * size])));
    let statistic = pairs.map(|(below, above)| ((below - above).abs() - correction).powi(2) / (below + above)).sum();
    let method =
        format!("McNemar's Chi-squared test{}", if correction > 0.0 { " with continuity correction" } else { "" });
    Test::chi_squared(method, "McNemar's chi-squared", statistic, (size * (size - 1) / 2) as f64)
}

/// The Cochran-Mantel-Haenszel test on two-by-two strata, with the interval of Robins, Breslow and Greenland (1986).
pub fn mantel_haenszel(strata: &[[f64; 4]], question: Question, correct: bool) -> Test {
    let sum = |term: fn([f64; 4], f64) -> f64| strata.iter().map(|cells| term(*cells, cells.iter().sum())).sum::<f64>();
    let excess = sum(|[a, b, c, _], n| a - (a + b) * (a + c) / n);
    let variance = sum(|[a, b, c, d], n| (a + b) * (c + d) * (a + c) * (b + d) / (n * n * (n - 1.0)));
    let correction = if correct && excess.abs() >= 0.5 { 0.5 } else { 0.0 };
    let z = ((excess.abs() - correction) / variance.sqrt()).copysign(excess);
    let (agreeing, crossing) = (sum(|[a, _, _, d], n| a * d / n), sum(|[_, b, c, _], n| b * c / n));
    let log_variance = sum(|[a, _, _, d], n| (a + d) * a * d / (n * n)) / (2.0 * agreeing * agreeing)
        + sum(|[a, b, c, d], n| ((a + d) * b * c + (b + c) * a * d) / (n * n)) / (2.0 * agreeing * crossing)
        + sum(|[_, b, c, _], n| (b + c) * b * c / (n * n)) / (2.0 * crossing * crossing);
    let log_ratio = Normal { mean: (agreeing / crossing).ln(), sd: log_variance.sqrt() };
    let method = format!(
        "Mantel-Haenszel chi-squared test with{} continuity correction",
        if correction > 0.0 { "" } else { "out" }
    );
    let mut test = Test::chi_squared(method, "Mantel-Haenszel X-squared", z * z, 1.0);
    test.set_signed(z, question.alternative);
    Test {
        interval: Some(question.interval([0.0, UNBOUNDED[1]], |outside, side| log_ratio.quantile(outside, side).exp())),
        estimates: one("common odds ratio", agreeing / crossing),
        null_values: one("common odds ratio", 1.0),
        ..test
    }
}

/// Cochran and Armitage's test.
pub fn trend(successes: &[f64], trials: &[f64], scores: &[f64]) -> Test {
    let weighted = |weights: &[f64], of: &dyn Fn(f64) -> f64| -> f64 {
        weights.iter().zip(scores).map(|(weight, score)| weight * of(*score)).sum()
    };
    let total = weighted(trials, &|_| 1.0);
    let (chance, centre) = (weighted(successes, &|_| 1.0) / total, weighted(trials, &|score| score) / total);
    let spread = chance * (1.0 - chance) * weighted(trials, &|score| (score - centre).powi(2));
    let statistic = weighted(successes, &|score| score - centre).powi(2) / spread;
    Test::chi_squared("Chi-squared Test for Trend in Proportions", "X-squared", statistic, 1.0)
}
