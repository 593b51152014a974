//! The tally and the level, and the arithmetic that they share with lists and resources.
//!
//! Nothing here raises the floating-point exceptions "invalid" or "divide by zero", which some
//! simulators trap.

pub(crate) mod level;
pub(crate) mod moments;
pub(crate) mod tally;
pub(crate) mod time_weighted;

/// The statistics of a [`Tally`](crate::Tally) or a [`Level`](crate::Level). With too little data a
/// real field is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// Values added to a tally, or changes made to a level.
    pub count: u64,
    /// A level's is time-weighted.
    pub mean: f64,
    /// A tally's is the sample deviation; a level's is time-weighted.
    pub stddev: f64,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
}

/// A call keeps the compiler from dividing before the check that guards it.
#[inline(never)]
pub(crate) fn divide(dividend: f64, divisor: f64) -> f64 {
    dividend / divisor
}
