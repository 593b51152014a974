//! The two kinds of time. Both map to an `i64` key that sorts as they do, with 0 for time 0, so
//! that the structures compare only integers.

pub(crate) mod follower;
pub(crate) mod shared;

use crate::error::{Error, Result};
use crate::memory::seldom;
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
    /// A key's time.
    #[inline(always)]
    pub fn real(self, key: i64) -> f64 {
        match self {
            Self::Ticks => key as f64,
            Self::F64 => f64::from_key(key),
        }
    }

    /// A key's time as 64 bits: ticks, or those of IEEE 754. It also turns such bits into a key.
    #[inline(always)]
    pub fn bits(self, key: i64) -> i64 {
        if self == Self::F64 { mirror_negative(key) } else { key }
    }

    /// The time from one key to a later one. Ticks are subtracted exactly.
    #[inline(always)]
    pub fn span(self, from: i64, to: i64) -> f64 {
        match self {
            // Converting a signed number is much the faster.
            Self::Ticks => {
                to.checked_sub(from).map_or_else(|| to.abs_diff(from) as f64, |it| it as f64)
            }
            // From 0 on a key is the time's bits, and the difference cannot overflow.
            Self::F64 if !seldom(from < 0) => {
                f64::from_bits(to as u64) - f64::from_bits(from as u64)
            }
            Self::F64 => match f64::from_key(to) - f64::from_key(from) {
                span if span < f64::MAX => span,
                _ => f64::MAX,
            },
        }
    }

    /// `span`, unless the first key is negative.
    #[inline(always)]
    pub fn try_span(self, from: i64, to: i64) -> Option<f64> {
        if seldom(from < 0) {
            return None;
        }
        Some(match self {
            Self::Ticks => (to - from) as f64,
            Self::F64 => f64::from_bits(to as u64) - f64::from_bits(from as u64),
        })
    }

    /// Has a copy of `body` compiled for each clock, so that it branches on that only once.
    #[inline(always)]
    pub fn specialise<R>(self, body: impl FnOnce(Self) -> R) -> R {
        match self {
            Self::Ticks => body(Self::Ticks),
            Self::F64 => body(Self::F64),
        }
    }

    /// The key of `first + count * period`, all as keys, unless that is out of range.
    pub fn occurrence(self, first: i64, period: i64, count: u64) -> Option<i64> {
        match self {
            Self::Ticks => {
                (i128::from(first) + i128::from(period) * i128::from(count)).try_into().ok()
            }
            Self::F64 => (self.real(first) + count as f64 * self.real(period)).to_key().ok(),
        }
    }
}

/// Not exported, which seals [`Time`].
#[allow(clippy::missing_errors_doc)]
pub trait Key: Sized {
    #[doc(hidden)]
    const CLOCK: Clock;
    #[doc(hidden)]
    fn to_key(self) -> Result<i64>;
    /// An invalid time gives `i64::MIN`, which is before every key.
    #[doc(hidden)]
    fn to_key_or_lowest(self) -> i64 {
        self.to_key().unwrap_or(i64::MIN)
    }
    #[doc(hidden)]
    fn from_key(key: i64) -> Self;
    /// The key of the time that is `delay` after the key `now`.
    #[doc(hidden)]
    fn key_after(now: i64, delay: Self) -> Result<i64>;
    /// The delay from an earlier time. It may wrap or round.
    #[doc(hidden)]
    fn since(self, earlier: Self) -> Self;
    /// 32 bits that are the same for equal delays, and mostly differ for others.
    #[doc(hidden)]
    fn delay_bits(self) -> u32;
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

    #[inline]
    fn since(self, earlier: Self) -> Self {
        self.wrapping_sub(earlier)
    }

    #[inline]
    fn delay_bits(self) -> u32 {
        self as u32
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
        // From 0 on a key is the time's bits. A sum is -0.0 only if both terms are, which `now`
        // never is.
        let key = if seldom(now < 0) {
            mirror_negative((Self::from_key(now) + delay).to_bits() as i64)
        } else {
            (Self::from_bits(now as u64) + delay).to_bits() as i64
        };
        if delay >= 0.0 && key < Self::INFINITY.to_bits() as i64 {
            return Ok(key);
        }
        Err(bad_delay(delay))
    }

    #[inline]
    fn since(self, earlier: Self) -> Self {
        self - earlier
    }

    #[inline]
    fn delay_bits(self) -> u32 {
        // Rounded to 23 bits, which mostly hides the rounding in `since`.
        (self.to_bits().wrapping_add(1 << 28) >> 29) as u32
    }
}

/// The key of a time that is valid and not before the key `now`.
#[inline(always)]
pub(crate) fn upcoming(now: i64, time: impl Time) -> Result<i64> {
    let key = time.to_key_or_lowest();
    if seldom(key < now) {
        return Err(if key == i64::MIN { Error::InvalidTime } else { Error::TimeInPast });
    }
    Ok(key)
}

#[inline(always)]
fn bad_delay(delay: impl Key) -> Error {
    match delay.to_key() {
        Ok(..0) => Error::TimeInPast,
        _ => Error::InvalidTime,
    }
}

/// The bits of negative floats sort backwards. This turns them round, and is its own inverse.
#[inline]
pub(crate) fn mirror_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}
