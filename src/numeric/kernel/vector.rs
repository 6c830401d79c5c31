//! Loops that compile to the processor's widest instructions, chosen at run time.

use pulp::{Arch, Simd, WithSimd};

/// Runs `work` compiled for this processor. Mark the closure, and all that it calls, `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

pub(super) const CACHE_LINE: usize = 64;

const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
/// Adding this leaves a small integer in a double's lowest bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// `exp(x)` for `|x| < 700`, without a branch, so that a loop over it vectorises. Good to about one unit in the
/// last place.
#[inline(always)]
pub fn bounded_exp(x: f64) -> f64 {
    let shifted = x * std::f64::consts::LOG2_E + ROUNDER;
    let twos = shifted - ROUNDER;
    let r = x - twos * LN_2_HIGH - twos * LN_2_LOW;
    let (r2, r4) = (r * r, (r * r) * (r * r));
    // Taylor's series, in groups that the processor can work on side by side.
    let low = (1.0 / 2.0 + r * (1.0 / 6.0)) + r2 * (1.0 / 24.0 + r * (1.0 / 120.0));
    let middle = (1.0 / 720.0 + r * (1.0 / 5_040.0)) + r2 * (1.0 / 40_320.0 + r * (1.0 / 362_880.0));
    let high =
        (1.0 / 3_628_800.0 + r * (1.0 / 39_916_800.0)) + r2 * (1.0 / 479_001_600.0 + r * (1.0 / 6_227_020_800.0));
    let series = 1.0 + (r + r2 * (low + r4 * (middle + r4 * high)));
    series * f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52)
}

/// `ln(x)` for a positive, finite and normal `x`, without a branch.
#[inline(always)]
pub fn positive_ln(x: f64) -> f64 {
    const ROOT_HALF: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    let bits = x.to_bits().wrapping_add(1.0_f64.to_bits() - ROOT_HALF);
    let twos = f64::from_bits(ROUNDER.to_bits() | bits >> 52) - (ROUNDER + 1023.0);
    let mantissa = f64::from_bits((bits & ((1 << 52) - 1)) + ROOT_HALF);
    // ln(m) is twice the inverse hyperbolic tangent of s.
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let z = s * s;
    let (z2, z4) = (z * z, (z * z) * (z * z));
    let low = (2.0 / 3.0 + z * (2.0 / 5.0)) + z2 * (2.0 / 7.0 + z * (2.0 / 9.0));
    let middle = (2.0 / 11.0 + z * (2.0 / 13.0)) + z2 * (2.0 / 15.0 + z * (2.0 / 17.0));
    let series = low + z4 * (middle + z4 * (2.0 / 19.0 + z * (2.0 / 21.0)));
    twos * LN_2_HIGH + (2.0 * s + (s * z * series + twos * LN_2_LOW))
}

/// The sum of the products of two slices of one length.
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    struct Dot<'a>(&'a [f64], &'a [f64]);
    impl WithSimd for Dot<'_> {
        type Output = f64;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f64 {
            let ((left, left_rest), (right, right_rest)) = (S::as_simd_f64s(self.0), S::as_simd_f64s(self.1));
            let ((left, left_odd), (right, right_odd)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
            let mut sums = [simd.splat_f64s(0.0); 4];
            for (a, b) in left.iter().zip(right) {
                for lane in 0..4 {
                    sums[lane] = simd.mul_add_e_f64s(a[lane], b[lane], sums[lane]);
                }
            }
            let mut sum = simd.add_f64s(simd.add_f64s(sums[0], sums[1]), simd.add_f64s(sums[2], sums[3]));
            for (a, b) in left_odd.iter().zip(right_odd) {
                sum = simd.mul_add_e_f64s(*a, *b, sum);
            }
            left_rest.iter().zip(right_rest).fold(simd.reduce_sum_f64s(sum), |sum, (a, b)| sum + a * b)
        }
    }
    Arch::new().dispatch(Dot(left, right))
}

/// Starts to bring values into the cache. A block reads a short run of many columns, which the processor does not
/// foresee by itself.
#[inline(always)]
pub(super) fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        for line in values.chunks(CACHE_LINE / size_of::<T>()) {
            sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(line.as_ptr().cast());
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}

/// `target += factor * values`.
#[inline(always)]
pub(super) fn add_multiple(target: &mut [f64], factor: f64, values: &[f64]) {
    for at in 0..target.len().min(values.len()) {
        target[at] += factor * values[at];
    }
}

/// The least and greatest of some numbers, and whether any is missing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub least: f64,
    pub greatest: f64,
    pub has_missing: bool,
}

impl Extent {
    pub fn of(numbers: &[f64]) -> Self {
        const LANES: usize = 8;
        vectorised(
            #[inline(always)]
            || {
                let (mut least, mut greatest) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
                let mut missing = [0_u64; LANES];
                let (whole, rest) = numbers.as_chunks::<LANES>();
                let mut last = [numbers.first().copied().unwrap_or(0.0); LANES];
                last[..rest.len()].copy_from_slice(rest);
                for chunks in [whole, &[last]] {
                    for chunk in chunks {
                        for lane in 0..LANES {
                            let number = chunk[lane];
                            least[lane] = if number < least[lane] { number } else { least[lane] };
                            greatest[lane] = if number > greatest[lane] { number } else { greatest[lane] };
                            missing[lane] |= u64::from(number.is_nan());
                        }
                    }
                }
                Self {
                    least: least.into_iter().fold(f64::INFINITY, f64::min),
                    greatest: greatest.into_iter().fold(f64::NEG_INFINITY, f64::max),
                    has_missing: missing != [0; LANES],
                }
            },
        )
    }

    /// Of integers, where the lowest possible one is missing. It then counts as the least.
    pub fn of_integers(numbers: &[i32]) -> Self {
        let (least, greatest) = vectorised(
            #[inline(always)]
            || numbers.iter().fold((i32::MAX, i32::MIN), |(least, most), next| (least.min(*next), most.max(*next))),
        );
        Self { least: least.into(), greatest: greatest.into(), has_missing: least == i32::MIN }
    }

    pub fn largest_size(self) -> f64 {
        self.least.abs().max(self.greatest.abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_and_ln_agree_with_the_standard_library() {
        for step in -6_000..6_000 {
            let x = f64::from(step) * 0.011_3;
            assert!((bounded_exp(x) / x.exp() - 1.0).abs() <= 2.0 * f64::EPSILON, "exp({x})");
            assert!((positive_ln(x.exp()) - x.exp().ln()).abs() <= 2.0 * f64::EPSILON * x.abs(), "ln(exp({x}))");
        }
    }
}
