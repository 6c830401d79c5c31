//! Distributions of counts.

use super::special::{ln_beta_tail, ln_binomial, ln_complement, ln_gamma_tail, ln_poisson};
use super::{Distribution, Tail, invert};

/// Counts that come from arithmetic may be this far from whole.
const SLACK: f64 = 1e-7;

fn is_count(x: f64) -> bool {
    // Most are exactly whole, and a cast costs less than rounding.
    f64::from(x as u32) == x || x >= 0.0 && (x - x.round()).abs() <= SLACK * x.max(1.0)
}

/// `log_mass` at a count up to `highest`; anything else is impossible.
fn at_count(x: f64, highest: f64, log_mass: impl FnOnce(f64) -> f64) -> f64 {
    if is_count(x) && x.round() <= highest { log_mass(x.round()) } else { f64::NEG_INFINITY + 0.0 * x.signum() }
}

/// `log_tail` at the last count that is not above `x`, unless the answer is all or nothing.
fn up_to(x: f64, highest: f64, tail: Tail, log_tail: impl FnOnce(f64) -> f64) -> f64 {
    match (x + SLACK).floor() {
        count if count < 0.0 => tail.share(0.0).ln(),
        count if count >= highest => tail.share(1.0).ln(),
        count => log_tail(count),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Binomial {
    pub size: f64,
    pub p: f64,
}

impl Distribution for Binomial {
    fn is_valid(&self) -> bool {
        is_count(self.size) && (0.0..=1.0).contains(&self.p)
    }

    fn log_density(&self, x: f64) -> f64 {
        let size = self.size.round();
        at_count(x, size, |count| ln_binomial(count, size - count, self.p, 1.0 - self.p))
    }

    fn log_probability(&self, x: f64, tail: Tail) -> f64 {
        let size = self.size.round();
        up_to(x, size, tail, |count| ln_beta_tail(count + 1.0, size - count, self.p, 1.0 - self.p, tail.opposite()))
    }

    fn quantile(&self, p: f64, tail: Tail) -> f64 {
        invert::whole(self, p, tail, 0.0, self.size.round())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Poisson {
    pub mean: f64,
}

impl Distribution for Poisson {
    fn is_valid(&self) -> bool {
        self.mean >= 0.0 && self.mean.is_finite()
    }

    fn log_density(&self, x: f64) -> f64 {
        at_count(x, f64::INFINITY, |count| ln_poisson(count, self.mean))
    }

    fn log_probability(&self, x: f64, tail: Tail) -> f64 {
        up_to(x, f64::INFINITY, tail, |count| ln_gamma_tail(count + 1.0, self.mean, tail.opposite()))
    }

    fn quantile(&self, p: f64, tail: Tail) -> f64 {
        invert::whole(self, p, tail, 0.0, f64::INFINITY)
    }
}

/// Failures before `size` successes.
#[derive(Clone, Copy, Debug)]
pub struct NegativeBinomial {
    pub size: f64,
    pub p: f64,
}

impl Distribution for NegativeBinomial {
    fn is_valid(&self) -> bool {
        self.size > 0.0 && self.size.is_finite() && self.p > 0.0 && self.p <= 1.0
    }

    fn log_density(&self, x: f64) -> f64 {
        let Self { size, p } = *self;
        at_count(x, f64::INFINITY, |count| ln_binomial(size, count, p, 1.0 - p) + (size / (size + count)).ln())
    }

    fn log_probability(&self, x: f64, tail: Tail) -> f64 {
        up_to(x, f64::INFINITY, tail, |count| ln_beta_tail(self.size, count + 1.0, self.p, 1.0 - self.p, tail))
    }

    fn quantile(&self, p: f64, tail: Tail) -> f64 {
        invert::whole(self, p, tail, 0.0, f64::INFINITY)
    }
}

/// White balls among those drawn from an urn without replacement.
#[derive(Clone, Copy, Debug)]
pub struct Hypergeometric {
    pub white: f64,
    pub black: f64,
    pub drawn: f64,
}

impl Hypergeometric {
    /// The least and the greatest count that can occur.
    pub fn support(&self) -> (f64, f64) {
        ((self.drawn - self.black).max(0.0), self.drawn.min(self.white))
    }

    /// Sums the masses down from `count`, which must not be above the mean.
    fn log_sum_down(&self, count: f64) -> f64 {
        let (mut sum, mut term, mut x) = (1.0, 1.0, count);
        while x > self.support().0 && term > sum * f64::EPSILON && x < 1e15 {
            term *= x * (self.black - self.drawn + x) / ((self.drawn + 1.0 - x) * (self.white + 1.0 - x));
            sum += term;
            x -= 1.0;
        }
        self.log_density(count) + sum.ln()
    }
}

impl Distribution for Hypergeometric {
    fn is_valid(&self) -> bool {
        [self.white, self.black, self.drawn].into_iter().all(is_count) && self.drawn <= self.white + self.black
    }

    fn log_density(&self, x: f64) -> f64 {
        let Self { white, black, drawn } = *self;
        let (p, q) = (drawn / (white + black), (white + black - drawn) / (white + black));
        let part = |taken: f64, of: f64| ln_binomial(taken, of - taken, p, q);
        at_count(x, self.support().1, |count| {
            if count < self.support().0 {
                return f64::NEG_INFINITY;
            }
            part(count, white) + part(drawn - count, black) - part(drawn, white + black)
        })
    }

    fn log_probability(&self, x: f64, tail: Tail) -> f64 {
        let Self { white, black, drawn } = *self;
        up_to(x, self.support().1, tail, |count| {
            let (log, known) = if count * (white + black) <= drawn * white {
                (self.log_sum_down(count), Tail::Lower)
            } else {
                (Self { white: black, black: white, drawn }.log_sum_down(drawn - count - 1.0), Tail::Upper)
            };
            if known == tail { log } else { ln_complement(log) }
        })
    }

    fn quantile(&self, p: f64, tail: Tail) -> f64 {
        let (lowest, highest) = self.support();
        invert::whole(self, p, tail, lowest, highest)
    }
}
