//! The two kinds of time. Both map to an `i64` key that sorts as they do, with 0 for time 0, so
//! that the structures compare only integers.

use crate::error::{Error, Result};
use std::fmt::Debug;

/// A simulation time: `i64` ticks or `f64`.
///
/// Times compare exactly, and -0.0 is 0.0. NaN, the infinities and `i64::MIN` are invalid.
pub trait Time: Copy + PartialOrd + Debug + Key {}

impl Time for i64 {}
impl Time for f64 {}

/// Which [`Time`] some keys stand for, where that is known only at run time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Ticks,
    F64,
}

impl Clock {
    /// The time between two keys that are not negative. Ticks are subtracted exactly.
    #[inline]
    pub fn span(self, from: i64, to: i64) -> f64 {
        match self {
            Self::Ticks => (to - from) as f64,
            Self::F64 => f64::from_bits(to as u64) - f64::from_bits(from as u64),
        }
    }
}

/// Not exported, which seals [`Time`].
pub trait Key: Sized {
    #[doc(hidden)]
    const CLOCK: Clock;
    #[doc(hidden)]
    fn to_key(self) -> Result<i64>;
    #[doc(hidden)]
    fn from_key(key: i64) -> Self;
    /// The key of the time that is `delay` after the key `now`, which is not negative.
    #[doc(hidden)]
    fn key_after(now: i64, delay: Self) -> Result<i64>;
}

impl Key for i64 {
    const CLOCK: Clock = Clock::Ticks;

    #[inline]
    fn to_key(self) -> Result<i64> {
        if self == i64::MIN {
            return Err(Error::InvalidTime);
        }
        Ok(self)
    }

    #[inline]
    fn from_key(key: i64) -> Self {
        key
    }

    #[inline]
    fn key_after(now: i64, delay: Self) -> Result<i64> {
        if delay < 0 {
            return Err(bad_delay(delay));
        }
        now.checked_add(delay).ok_or(Error::InvalidTime)
    }
}

impl Key for f64 {
    const CLOCK: Clock = Clock::F64;

    #[inline]
    fn to_key(self) -> Result<i64> {
        if !self.is_finite() {
            return Err(Error::InvalidTime);
        }
        // Adding zero turns -0.0 into 0.0.
        Ok(mirror_negative((self + 0.0).to_bits() as i64))
    }

    #[inline]
    fn from_key(key: i64) -> Self {
        f64::from_bits(mirror_negative(key) as u64)
    }

    #[inline]
    fn key_after(now: i64, delay: Self) -> Result<i64> {
        let time = f64::from_bits(now as u64) + delay;
        if delay >= 0.0 && time < f64::INFINITY {
            return Ok(time.to_bits() as i64);
        }
        Err(bad_delay(delay))
    }
}

#[cold]
fn bad_delay(delay: impl Key) -> Error {
    match delay.to_key() {
        Ok(..0) => Error::TimeInPast,
        _ => Error::InvalidTime,
    }
}

/// The bits of negative floats sort backwards. This turns them round, and is its own inverse.
#[inline]
fn mirror_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}
