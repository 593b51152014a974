//! Student's t distribution.

use special::{Beta, Error};

/// From this many degrees of freedom on, the series is the more accurate.
const MANY: f64 = 2000.0;

/// The t that Student's distribution stays within, on both sides, with probability `level`.
pub(super) fn students_t(level: f64, degrees: f64) -> f64 {
    if degrees >= MANY {
        return from_normal(level, degrees);
    }
    let (p, q) = (degrees / 2.0, 0.5);
    let ln_beta = p.ln_beta(q);
    // Each side is computed where it is the smaller, and so has all its digits.
    least(|t| match t * t {
        square if level < 0.5 => (square / (degrees + square)).inc_beta(q, p, ln_beta) >= level,
        square => (degrees / (degrees + square)).inc_beta(p, q, ln_beta) <= 1.0 - level,
    })
}

/// Fisher's expansion about the normal quantile: Abramowitz and Stegun, 26.7.5.
fn from_normal(level: f64, degrees: f64) -> f64 {
    let z = least(|z| match z * std::f64::consts::FRAC_1_SQRT_2 {
        x if level < 0.5 => x.error() >= level,
        x => x.compl_error() <= 1.0 - level,
    });
    let s = z * z;
    let terms = [
        (s + 1.0) / 4.0,
        ((5.0 * s + 16.0) * s + 3.0) / 96.0,
        (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
        ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92160.0,
    ];
    z * (1.0 + terms.iter().rfold(0.0, |rest, term| (term + rest) / degrees))
}

/// By bisection, since the crate's own inverses are far off for levels near 0 and 1.
fn least(is_wide_enough: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0u64, 1e17f64.to_bits());
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if is_wide_enough(f64::from_bits(middle)) { &mut high } else { &mut low }) = middle;
    }
    f64::from_bits(high)
}
