//! Numbers to and from decimal text.

use std::fmt::Write;

/// The size of a finite number once it is rounded to some significant digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digits {
    /// The power of ten of the first digit.
    pub exponent: i32,
    /// The digits that are left when trailing zeros are dropped; at least 1.
    pub significant: usize,
}

impl Digits {
    pub fn of(number: f64, most: usize) -> Self {
        let mut text = String::with_capacity(most + 8);
        let _ = write!(text, "{:.*e}", most.max(1) - 1, number.abs());
        let (mantissa, exponent) = text.split_once('e').unwrap_or(("0", "0"));
        let significant = mantissa.trim_end_matches('0').bytes().filter(u8::is_ascii_digit).count().max(1);
        Self { exponent: exponent.parse().unwrap_or(0), significant }
    }

    /// Digits after the point in fixed notation.
    pub fn decimals(self) -> usize {
        usize::try_from(self.significant as i32 - self.exponent - 1).unwrap_or(0)
    }

    /// Digits before the point in fixed notation.
    pub fn whole(self) -> usize {
        usize::try_from(self.exponent).map_or(1, |exponent| exponent + 1)
    }
}

/// A finite number as `1.50e+03`.
pub fn scientific(number: f64, decimals: usize) -> String {
    let text = format!("{:.decimals$e}", number + 0.0);
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
}

/// The narrower of fixed and scientific notation, with up to `digits` significant digits.
pub fn shortest(number: f64, digits: usize) -> String {
    shortest_with_penalty(number, digits, 0)
}

/// As [`shortest`], where fixed notation may be `penalty` characters wider: R's `scipen`.
pub fn shortest_with_penalty(number: f64, digits: usize, penalty: i32) -> String {
    if !number.is_finite() {
        return if number.is_nan() {
            "NaN"
        } else if number > 0.0 {
            "Inf"
        } else {
            "-Inf"
        }
        .into();
    }
    if penalty >= 0 && number.abs() < 1e5 && number.fract() == 0.0 && digits >= 5 {
        return itoa::Buffer::new().format(number as i32).into();
    }
    let size = Digits::of(number, digits);
    let with_point = |decimals: usize| decimals + usize::from(decimals > 0);
    let fixed_width = size.whole() + with_point(size.decimals());
    let scientific_width = with_point(size.significant - 1) + if size.exponent.abs() >= 100 { 6 } else { 5 };
    if fixed_width as i64 <= scientific_width as i64 + i64::from(penalty) {
        format!("{:.*}", size.decimals(), number + 0.0)
    } else {
        scientific(number, size.significant - 1)
    }
}

/// Reads a number as R does: decimal, hexadecimal, `Inf` or `NaN`, with space around it.
pub fn parse(text: &str) -> Option<f64> {
    let text = text.trim();
    fast_float2::parse(text).ok().or_else(|| {
        let (sign, unsigned) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
        let hexadecimal = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X"))?;
        Some(sign * u128::from_str_radix(hexadecimal, 16).ok()? as f64)
    })
}

/// Hands over the fewest digits that read back as the same finite number. From 1e-5 to 1e15 they have no exponent.
#[inline]
pub fn with_exact<T>(number: f64, take: impl FnOnce(&str) -> T) -> T {
    let mut buffer = zmij::Buffer::new();
    let digits = buffer.format(number);
    take(digits.strip_suffix(".0").unwrap_or(digits))
}
