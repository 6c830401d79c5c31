//! Kolmogorov and Smirnov's tests, on the largest gap between two distribution functions.

use nalgebra::DMatrix;

use super::{Alternative, Caveat, Test};

fn gap(alternative: Alternative, first: f64, second: f64) -> f64 {
    match alternative {
        Alternative::TwoSided => (first - second).abs(),
        Alternative::Greater => first - second,
        Alternative::Less => second - first,
    }
}

/// The limit, for many values, of the chance of a gap as large as `scaled` over the root of their number.
fn large_sample_p(alternative: Alternative, scaled: f64) -> f64 {
    let term = |k: i32| (-2.0 * (f64::from(k) * scaled).powi(2)).exp();
    match alternative {
        Alternative::TwoSided if scaled < 0.1 => 1.0,
        Alternative::TwoSided => (1..200).map(|k| if k % 2 == 1 { 2.0 } else { -2.0 } * term(k)).sum(),
        _ => term(1),
    }
}

/// Marsaglia, Tsang and Wang (2003) for two sides, and Birnbaum and Tingey (1951) for one.
fn exact_p(alternative: Alternative, distance: f64, count: usize) -> f64 {
    let (n, log_factorial) = (count as f64, |k: f64| libm::lgamma(k + 1.0));
    if alternative != Alternative::TwoSided {
        let term = |j: f64| {
            let ways = log_factorial(n) - log_factorial(j) - log_factorial(n - j);
            (ways + (n - j) * (1.0 - distance - j / n).max(0.0).ln() + (j - 1.0) * (distance + j / n).ln()).exp()
        };
        return if distance > 0.0 {
            distance * (0..=(n * (1.0 - distance)) as u32).map(|j| term(j.into())).sum::<f64>()
        } else {
            1.0
        };
    }
    let middle = (n * distance) as usize;
    let (size, h) = (2 * middle + 1, (middle + 1) as f64 - n * distance);
    let cell = |row: usize, column: usize| {
        let Some(reach) = (row + 1).checked_sub(column) else { return 0.0 };
        let edges = f64::from(column == 0) + f64::from(row == size - 1);
        let corner = if edges == 2.0 { (2.0 * h - 1.0).max(0.0).powi(size as i32) } else { 0.0 };
        (1.0 - edges * h.powi(reach as i32) + corner) / log_factorial(reach as f64).exp()
    };
    let (step, start) =
        (DMatrix::from_fn(size, size, cell), DMatrix::from_fn(size, 1, |row, _| f64::from(row == middle)));
    1.0 - (1..=count).fold(start, |chances, done| &step * chances * (done as f64 / n))[middle]
}

fn test(alternative: Alternative, distance: f64, p_value: f64, is_exact: bool, samples: &str) -> Test {
    let name = match alternative {
        Alternative::TwoSided => "D",
        Alternative::Greater => "D^+",
        Alternative::Less => "D^-",
    };
    Test {
        method: format!("{} {samples} Kolmogorov-Smirnov test", if is_exact { "Exact" } else { "Asymptotic" }),
        statistic: Some((name, distance)),
        p_value: p_value.clamp(0.0, 1.0),
        ..Test::default()
    }
}

/// `chances` are the supposed distribution function at each value, in order.
pub fn one_distribution(chances: &[f64], has_ties: bool, alternative: Alternative) -> Test {
    let n = chances.len() as f64;
    let around = |(at, chance): (usize, &f64)| [at, at + 1].map(|below| gap(alternative, below as f64 / n, *chance));
    let (distance, is_exact) =
        (chances.iter().enumerate().flat_map(around).fold(0.0, f64::max), n < 100.0 && !has_ties);
    let p = if is_exact {
        exact_p(alternative, distance, chances.len())
    } else {
        large_sample_p(alternative, distance * n.sqrt())
    };
    Test { caveat: has_ties.then_some(Caveat::Ties), ..test(alternative, distance, p, is_exact, "one-sample") }
}

pub fn two_distributions(x: &[f64], y: &[f64], alternative: Alternative) -> Test {
    let mut pooled: Vec<(f64, bool)> = x.iter().map(|x| (*x, true)).chain(y.iter().map(|y| (*y, false))).collect();
    pooled.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (m, n) = (x.len() as f64, y.len() as f64);
    // The gap once `seen` values have been passed, of which some are from `x`. It only counts between distinct values.
    let gap_after = |seen: usize, from_x: usize| match pooled.get(seen) {
        Some(next) if next.0 != pooled[seen - 1].0 => gap(alternative, from_x as f64 / m, (seen - from_x) as f64 / n),
        _ => 0.0,
    };
    let mut from_x = 0;
    let distance = (1..pooled.len()).fold(0.0, |most, seen| {
        from_x += usize::from(pooled[seen - 1].1);
        gap_after(seen, from_x).max(most)
    });
    if m * n >= 10_000.0 {
        return test(
            alternative,
            distance,
            large_sample_p(alternative, distance * (m * n / (m + n)).sqrt()),
            false,
            "two-sample",
        );
    }
    // The share of the orderings that reach as large a gap, by how many values of `x` they have passed.
    let (mut chances, mut p) = (vec![1.0], 0.0);
    for seen in 1..=pooled.len() {
        let left = (pooled.len() + 1 - seen) as f64;
        let from = |taken: usize| chances.get(taken).map_or((0.0, 0.0), |chance| (*chance, (m - taken as f64) / left));
        let next = |taken: usize| {
            let ((same, share), (fewer, fewer_share)) = (from(taken), from(taken.wrapping_sub(1)));
            let chance = same * (1.0 - share) + fewer * fewer_share;
            let is_far = gap_after(seen, taken) >= distance - 1e-10;
            p += if is_far { chance } else { 0.0 };
            if is_far { 0.0 } else { chance }
        };
        chances = (0..=seen.min(x.len())).map(next).collect();
    }
    test(alternative, distance, p, true, "two-sample")
}
