//! The distributions of a random stream, and the ranges of their parameters.
//!
//! `rand_distr` draws each in a standard form, which is scaled here, since its own scaling can
//! overflow or round a value that should be exact.

use super::RandomStream;
use crate::error::{Error, Result};
use crate::memory::seldom;
use rand_distr::{Beta, Distribution, Exp1, Gamma, LogNormal, Poisson, StandardNormal};
use rand_distr::{StandardUniform, Triangular, Uniform, Weibull};

/// Standard values stay below 1e158, so the product of one with this is finite.
const LARGEST: f64 = 1e150;
/// Beyond this, rounding spoils the tests by which a gamma or a beta rejects a value.
const LARGEST_SHAPE: f64 = 1e12;
/// Below this, a standard Weibull value could pass 1e158.
const LEAST_WEIBULL_SHAPE: f64 = 0.01;
/// Below this, the beta's method can overflow, which biases it.
const LEAST_BETA_SHAPE: f64 = 0.06;
/// An `f64` counts one by one well past this.
const LARGEST_POISSON_MEAN: f64 = 1e15;

const IN_RANGE: &str = "parameters that were checked";

/// It refuses NaN too.
#[inline(always)]
fn check_range(least: f64, value: f64, greatest: f64) -> Result {
    if seldom(!(least..=greatest).contains(&value)) { Err(Error::InvalidArgument) } else { Ok(()) }
}

impl RandomStream {
    /// A value from `low` up to, but never, `high`. It is `low` if they are equal.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless −10¹⁵⁰ ≤ `low` ≤ `high` ≤ 10¹⁵⁰.
    #[inline]
    pub fn uniform(&mut self, low: f64, high: f64) -> Result<f64> {
        check_range(-LARGEST, low, LARGEST)?;
        check_range(low, high, LARGEST)?;
        let value = low + (high - low) * self.draw::<f64>(StandardUniform);
        Ok(if value < high { value } else { high.next_down().max(low) })
    }

    /// An exponential value. It takes the mean, and not the rate.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless the mean is from 0 to 10¹⁵⁰.
    #[inline]
    pub fn exponential(&mut self, mean: f64) -> Result<f64> {
        const ABOVE_ALL_FINITE: f64 = 45.0;
        check_range(0.0, mean, LARGEST)?;
        let standard: f64 = self.draw(Exp1);
        // It is infinite once in 10¹⁹ draws.
        Ok(mean * if standard < ABOVE_ALL_FINITE { standard } else { ABOVE_ALL_FINITE })
    }

    /// A normal value, which may be negative.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless the mean is within ±10¹⁵⁰, and the deviation from 0 to 10¹⁵⁰.
    #[inline]
    pub fn normal(&mut self, mean: f64, deviation: f64) -> Result<f64> {
        check_range(-LARGEST, mean, LARGEST)?;
        check_range(0.0, deviation, LARGEST)?;
        Ok(mean + deviation * self.draw::<f64>(StandardNormal))
    }

    /// A lognormal value. The mean and the deviation are those of the values, and not of their
    /// logarithms.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless both are from 0 to 10¹⁵⁰, and the deviation is at most 10¹⁵⁰
    /// times the mean.
    pub fn lognormal(&mut self, mean: f64, deviation: f64) -> Result<f64> {
        check_range(0.0, mean, LARGEST)?;
        check_range(0.0, deviation, LARGEST * mean.min(1.0))?;
        let ratio = deviation / if mean > 0.0 { mean } else { 1.0 };
        let variance = libm::log1p(ratio * ratio);
        let with_mean_one = LogNormal::new(-0.5 * variance, variance.sqrt()).expect(IN_RANGE);
        Ok(mean * self.draw(with_mean_one))
    }

    /// A gamma value, whose mean is `shape * scale`. A whole shape makes it Erlang's.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless the shape is from 10⁻¹² to 10¹², and the scale from 0 to 10¹⁵⁰.
    pub fn gamma(&mut self, shape: f64, scale: f64) -> Result<f64> {
        check_range(1e-12, shape, LARGEST_SHAPE)?;
        check_range(0.0, scale, LARGEST)?;
        if shape == 1.0 {
            return self.exponential(scale);
        }
        Ok(scale * self.draw(Gamma::new(shape, 1.0).expect(IN_RANGE)))
    }

    /// A Weibull value. With a shape of 1 it is exponential, and the scale is its mean.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless the shape is from 0.01 to 10¹², and the scale from 0 to 10¹⁵⁰.
    pub fn weibull(&mut self, shape: f64, scale: f64) -> Result<f64> {
        check_range(LEAST_WEIBULL_SHAPE, shape, LARGEST_SHAPE)?;
        check_range(0.0, scale, LARGEST)?;
        Ok(scale * self.draw(Weibull::new(1.0, shape).expect(IN_RANGE)))
    }

    /// A beta value, from 0 to 1, whose mean is `alpha / (alpha + beta)`.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless both are from 0.06 to 10¹².
    pub fn beta(&mut self, alpha: f64, beta: f64) -> Result<f64> {
        check_range(LEAST_BETA_SHAPE, alpha, LARGEST_SHAPE)?;
        check_range(LEAST_BETA_SHAPE, beta, LARGEST_SHAPE)?;
        Ok(self.draw(Beta::new(alpha, beta).expect(IN_RANGE)))
    }

    /// A value from `low` to `high`, of which `mode` is the likeliest.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless −10¹⁵⁰ ≤ `low` ≤ `mode` ≤ `high` ≤ 10¹⁵⁰.
    pub fn triangular(&mut self, low: f64, mode: f64, high: f64) -> Result<f64> {
        check_range(-LARGEST, low, LARGEST)?;
        check_range(low, high, LARGEST)?;
        check_range(low, mode, high)?;
        let width = high - low;
        let peak = (mode - low) / if width > 0.0 { width } else { 1.0 };
        let share = self.draw(Triangular::new(0.0, 1.0, peak).expect(IN_RANGE));
        Ok((low + width * share).clamp(low, high))
    }

    /// A Poisson count.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless the mean is from 0 to 10¹⁵.
    pub fn poisson(&mut self, mean: f64) -> Result<u64> {
        check_range(0.0, mean, LARGEST_POISSON_MEAN)?;
        if mean == 0.0 {
            return Ok(0);
        }
        Ok(self.draw(Poisson::new(mean).expect(IN_RANGE)) as u64)
    }

    /// One of 0 to `count - 1`, all equally likely.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a count of 0.
    #[inline]
    pub fn below(&mut self, count: u64) -> Result<u64> {
        Ok(self.draw(Uniform::new(0, count).or(Err(Error::InvalidArgument))?))
    }

    /// An index, which is as likely as its weight. O(weights).
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless every weight is from 0 to 10¹⁵⁰, and one at least is above 0.
    pub fn choice(&mut self, weights: &[f64]) -> Result<usize> {
        /// 2⁶⁴, so that a share of a subnormal sum has all its digits.
        const SCALE: f64 = (1u128 << 64) as f64;
        weights.iter().try_for_each(|&weight| check_range(0.0, weight, LARGEST))?;
        let mut sums = weights.iter().scan(0.0, |sum, weight| {
            *sum += weight * SCALE;
            Some(*sum)
        });
        let total = sums.clone().last().filter(|&it| it > 0.0).ok_or(Error::InvalidArgument)?;
        let point = total * self.draw::<f64>(StandardUniform);
        Ok(sums.position(|sum| point < sum).expect("a share below 1 never rounds to the whole"))
    }

    #[inline(always)]
    fn draw<T>(&mut self, distribution: impl Distribution<T>) -> T {
        distribution.sample(&mut self.0)
    }
}
