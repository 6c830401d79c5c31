//! Binomial and Poisson draws. The constants are the papers', to the digits published.

use super::Rng;
use crate::numeric::dist::{Binomial, Distribution, Tail};

impl Rng {
    /// `size` must be a count and `p` a probability. Where the result is certain, nothing is drawn.
    #[inline]
    pub fn binomial(&mut self, size: f64, p: f64) -> f64 {
        if size == 0.0 || p == 0.0 || p == 1.0 {
            return size * p;
        }
        if size >= f64::from(i32::MAX) {
            return Binomial { size, p }.quantile(self.uniform(), Tail::Upper);
        }
        let rarer = p.min(1.0 - p);
        if size == 1.0 {
            // The search's answer, without a branch on the draw.
            return f64::from((self.uniform() >= 1.0 - rarer) != (p > 0.5));
        }
        let count = if size * rarer < 30.0 { self.binomial_by_search(size, rarer) } else { self.btpe(size, rarer) };
        if p > 0.5 { size - count } else { count }
    }

    fn binomial_by_search(&mut self, size: f64, p: f64) -> f64 {
        let q = 1.0 - p;
        let (odds, none) = (p / q, q.powi(size as i32));
        loop {
            let (mut u, mut mass) = (self.uniform(), none);
            for count in 0..=111 {
                if u < mass {
                    return count.into();
                }
                u -= mass;
                mass *= odds * (size + 1.0) / f64::from(count + 1) - odds;
            }
        }
    }

    /// Kachitvichyanukul and Schmeiser's algorithm BTPE (1988): a triangle, two parallelograms and two tails.
    fn btpe(&mut self, size: f64, p: f64) -> f64 {
        let q = 1.0 - p;
        let (peak, variance) = (size * p + p, size * p * q);
        let mode = peak.floor();
        let triangle = (2.195 * variance.sqrt() - 4.6 * q).floor() + 0.5;
        let middle = mode + 0.5;
        let (left, right, height) = (middle - triangle, middle + triangle, 0.134 + 20.5 / (15.3 + mode));
        let rate = |a: f64| a * (1.0 + 0.5 * a);
        let (left_rate, right_rate) = (rate((peak - left) / (peak - left * p)), rate((right - peak) / (right * q)));
        let body = triangle * (1.0 + height + height);
        let with_left = body + height / left_rate;
        let area = with_left + height / right_rate;
        loop {
            let (u, v) = (self.uniform() * area, self.uniform());
            if u <= triangle {
                return (middle - triangle * v + u).trunc();
            }
            let (count, v) = if u <= body {
                let x = left + (u - triangle) / height;
                (x.trunc(), v * height + 1.0 - (middle - x).abs() / triangle)
            } else if u <= with_left {
                ((left + v.ln() / left_rate).trunc(), v * (u - body) * left_rate)
            } else {
                ((right - v.ln() / right_rate).trunc(), v * (u - with_left) * right_rate)
            };
            if v > 0.0 && v <= 1.0 && (0.0..=size).contains(&count) && is_under_binomial(v, count, mode, size, p) {
                return count + 0.0;
            }
        }
    }

    /// Ahrens and Dieter's algorithm PD (1982). The mean must be finite and not negative.
    pub fn poisson(&mut self, mean: f64) -> f64 {
        if mean == 0.0 {
            return 0.0;
        }
        if mean < 10.0 {
            return self.poisson_by_search(mean);
        }
        let sd = mean.sqrt();
        let count = (mean + sd * self.normal()).floor();
        if count >= 0.0 {
            if count >= (mean - 1.1484).floor() {
                return count;
            }
            let u = self.uniform();
            if 6.0 * mean * mean * u >= (mean - count).powi(3) {
                return count;
            }
            let [(px, py), (fx, fy)] = poisson_and_hat(count, mean);
            if fy - u * fy <= py * (px - fx).exp() {
                return count;
            }
        }
        loop {
            let (e, u) = (self.exponential(), 2.0 * self.uniform() - 1.0);
            let t = 1.8 + e.copysign(u);
            if t > -0.6744 {
                let count = (mean + sd * t).floor();
                let [(px, py), (fx, fy)] = poisson_and_hat(count, mean);
                if 0.1069 / mean * u.abs() <= py * (px + e).exp() - fy * (fx + e).exp() {
                    return count;
                }
            }
        }
    }

    fn poisson_by_search(&mut self, mean: f64) -> f64 {
        let none = (-mean).exp();
        loop {
            let (u, mut mass, mut total) = (self.uniform(), none, none);
            for count in 0..=35 {
                if u <= total {
                    return count.into();
                }
                mass *= mean / f64::from(count + 1);
                total += mass;
            }
        }
    }
}

/// Whether `v` is below the probability of `count` relative to that of the mode.
fn is_under_binomial(v: f64, count: f64, mode: f64, size: f64, p: f64) -> bool {
    let (q, distance) = (1.0 - p, (count - mode).abs());
    let variance = size * p * q;
    if distance <= 20.0 || distance >= variance / 2.0 - 1.0 {
        let odds = p / q;
        let steps = (count.min(mode) as u32 + 1..=count.max(mode) as u32).map(f64::from);
        let ratios = steps.map(|step| odds * (size + 1.0) / step - odds);
        return v <= ratios.fold(1.0, |height, ratio| if count > mode { height * ratio } else { height / ratio });
    }
    let margin = distance / variance * ((distance * (distance / 3.0 + 0.625) + 1.0 / 6.0) / variance + 0.5);
    let (log, normal) = (v.ln(), -distance * distance / (2.0 * variance));
    if (log - normal).abs() > margin {
        return log < normal;
    }
    let stirling = |x: f64| {
        let square = x * x;
        (13860.0 - (462.0 - (132.0 - (99.0 - 140.0 / square) / square) / square) / square) / x / 166_320.0
    };
    let (x, f, z, w) = (count + 1.0, mode + 1.0, size + 1.0 - mode, size + 1.0 - count);
    let main =
        (mode + 0.5) * (f / x).ln() + (size - mode + 0.5) * (z / w).ln() + (count - mode) * (w * p / (x * q)).ln();
    log <= main + stirling(f) + stirling(z) + stirling(x) + stirling(w)
}

/// The paper's procedure F: the Poisson probability and its discrete normal stand-in, each as `y * exp(x)`.
fn poisson_and_hat(count: f64, mean: f64) -> [(f64, f64); 2] {
    const INVERSE_ROOT_TAU: f64 = 0.398_942_280_401_432_7;
    const A: [f64; 8] = [0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5];
    let gap = mean - count;
    let poisson = if count < 10.0 {
        (-mean, mean.powf(count) / (1..=count as u32).map(f64::from).product::<f64>())
    } else {
        let (delta, v) = (1.0 / (12.0 * count), gap / count);
        let series = || count * v * v * A.iter().fold(0.0, |sum, term| sum * v + term);
        let exponent = if v.abs() <= 0.25 { series() } else { count * (1.0 + v).ln() - gap };
        (exponent - (delta - 4.8 * delta.powi(3)), INVERSE_ROOT_TAU / count.sqrt())
    };
    let b1 = 1.0 / (24.0 * mean);
    let b2 = 0.3 * b1 * b1;
    let c3 = b1 * b2 / 7.0;
    let (c2, c1, c0) = (b2 - 15.0 * c3, b1 - 6.0 * b2 + 45.0 * c3, 1.0 - b1 + 3.0 * b2 - 15.0 * c3);
    let x = ((0.5 - gap) / mean.sqrt()).powi(2);
    [poisson, (-0.5 * x, INVERSE_ROOT_TAU / mean.sqrt() * (((c3 * x + c2) * x + c1) * x + c0))]
}
