//! The classical tests that come before a regression. Callers check the data; nothing here is missing.

mod counts;
mod distances;
mod exact;
mod means;
mod ranks;

pub use counts::{Contingency, chi_squared_fit, mantel_haenszel, mcnemar, proportions, trend};
pub use distances::{one_distribution, two_distributions};
pub use exact::{binomial, fisher, fisher_many};
pub use means::{Sample, Spread, one_mean, pearson, shapiro_wilk, two_means, variances};
pub use ranks::{Method, kendall, kruskal_wallis, rank_sum, signed_rank, spearman};

use crate::numeric::dist::{ChiSquared, Distribution, Tail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alternative {
    TwoSided,
    Less,
    Greater,
}

impl Alternative {
    /// From the chance of a result at least as far out in each tail.
    pub fn p_value(self, tail: impl Fn(Tail) -> f64) -> f64 {
        match self {
            Self::Less => tail(Tail::Lower),
            Self::Greater => tail(Tail::Upper),
            Self::TwoSided => (2.0 * tail(Tail::Lower).min(tail(Tail::Upper))).clamp(0.0, 1.0),
        }
    }
}

/// What is asked of a test.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub alternative: Alternative,
    /// The confidence level.
    pub level: f64,
}

impl Question {
    /// `limit` gives the end on one side that leaves a probability outside. A one-sided interval has only one, and
    /// runs to the end of the `range` on the other side.
    pub fn interval(self, range: [f64; 2], limit: impl Fn(f64, Tail) -> f64) -> Interval {
        let outside = 1.0 - self.level;
        let ends = match self.alternative {
            Alternative::Less => [range[0], limit(outside, Tail::Upper)],
            Alternative::Greater => [limit(outside, Tail::Lower), range[1]],
            Alternative::TwoSided => [Tail::Lower, Tail::Upper].map(|side| limit(outside / 2.0, side)),
        };
        Interval { ends: ends.map(|end| end.clamp(range[0], range[1])), level: self.level }
    }
}

pub const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub ends: [f64; 2],
    pub level: f64,
}

/// Why a p-value is only approximate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caveat {
    /// The least expected count, which is under 5.
    SmallCounts(f64),
    Ties,
}

/// The result of a test, under the names that R prints.
#[derive(Clone, Debug, Default)]
pub struct Test {
    pub method: String,
    pub statistic: Option<(&'static str, f64)>,
    pub parameters: Vec<(&'static str, f64)>,
    pub p_value: f64,
    pub interval: Option<Interval>,
    pub estimates: Vec<(String, f64)>,
    pub null_values: Vec<(String, f64)>,
    pub standard_error: Option<f64>,
    pub alternative: Option<Alternative>,
    pub caveat: Option<Caveat>,
}

impl Test {
    pub fn chi_squared(method: impl Into<String>, name: &'static str, statistic: f64, df: f64) -> Self {
        Self {
            method: method.into(),
            statistic: Some((name, statistic)),
            parameters: vec![("df", df)],
            p_value: ChiSquared { df }.probability(statistic, Tail::Upper),
            ..Self::default()
        }
    }
}

fn one(name: &str, value: f64) -> Vec<(String, f64)> {
    vec![(name.into(), value)]
}
