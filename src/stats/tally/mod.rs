//! The tally: statistics of observations.

mod batches;
mod histogram;
mod saving;
mod student;

use crate::error::{Error, Result};
use crate::memory::seldom;
use crate::stats::moments::Moments;
use crate::stats::{Summary, divide};
use batches::Batches;
use histogram::Histogram;
use std::fmt;
use student::students_t;

/// Merging may not pass this many values, which adding alone would take centuries to reach.
const MOST_MERGED: u64 = 1 << 62;

/// Statistics of observations, such as waits or the means of replications.
///
/// It needs no clock. Memory follows the range of the values, not their number: 1 KiB for each
/// factor of two. The answers are the same on every CPU.
///
/// ```
/// let mut waits = nextev::Tally::new();
/// for wait in [0.0, 2.0, 4.0, 10.0] {
///     waits.add(wait)?;
/// }
/// assert_eq!(waits.stats().mean, 4.0);
/// assert_eq!(waits.share_at_most(5.0), 0.75);
/// # Ok::<(), nextev::Error>(())
/// ```
pub struct Tally {
    count: u64,
    min: f64,
    max: f64,
    moments: Moments,
    histogram: Histogram,
    batches: Batches,
}

impl Tally {
    /// An empty tally. Allocates nothing.
    pub fn new() -> Self {
        Self {
            count: 0,
            min: f64::INFINITY,
            max: f64::NEG_INFINITY,
            moments: Moments::EMPTY,
            histogram: Histogram::default(),
            batches: Batches::EMPTY,
        }
    }

    /// Forgets every value, and keeps the memory.
    pub fn reset(&mut self) {
        self.histogram.clear();
        *self = Self { histogram: std::mem::take(&mut self.histogram), ..Self::new() };
    }

    /// Adds an observation.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless the value is finite, [`Error::OutOfMemory`].
    #[inline(always)]
    pub fn add(&mut self, value: f64) -> Result {
        let is_prepared = self.moments.check_is_prepared_for(value, 1.0).is_some();
        if seldom(!is_prepared || !self.histogram.try_add(value)) {
            return self.add_slowly(value);
        }
        self.add_counted(value);
        Ok(())
    }

    #[inline(never)]
    fn add_slowly(&mut self, value: f64) -> Result {
        if !self.histogram.try_add(value) {
            self.histogram.add(Error::check_finite(value)?)?;
        }
        self.moments.prepare_for(value, 1.0);
        self.add_counted(value);
        Ok(())
    }

    /// For a value that the histogram has, and that the moments are prepared for.
    #[inline(always)]
    fn add_counted(&mut self, value: f64) {
        self.count += 1;
        self.extend_range(value, value);
        self.moments.add_prepared(value, 1.0);
        self.batches.add(value);
    }

    /// Adds the values of another tally.
    ///
    /// The count, extremes, quantiles and shares are then exactly those of one tally of them all,
    /// and the mean and deviation are to rounding. Batches cannot be joined, so
    /// [`half_width`](Self::half_width) and [`batch_correlation`](Self::batch_correlation) are NaN
    /// until a reset. But if one of the two was empty, the other's batches stay.
    ///
    /// # Errors
    /// [`Error::Full`] beyond 2⁶² values, [`Error::OutOfMemory`].
    pub fn merge(&mut self, other: &Self) -> Result {
        if other.count == 0 {
            return Ok(());
        }
        let count = self
            .count
            .checked_add(other.count)
            .filter(|&it| it <= MOST_MERGED)
            .ok_or(Error::Full)?;
        self.histogram.merge(&other.histogram)?;
        if self.count == 0 {
            (self.moments, self.batches) = (other.moments, other.batches);
        } else {
            self.moments.merge(other.moments);
            self.batches = Batches::NONE;
        }
        self.count = count;
        self.extend_range(other.min, other.max);
        Ok(())
    }

    /// The count, mean, sample deviation and extremes.
    pub fn stats(&self) -> Summary {
        let (min, max) = if self.count > 0 { (self.min, self.max) } else { (f64::NAN, f64::NAN) };
        let (mean, stddev) = (self.moments.mean(), self.moments.deviation(1.0));
        Summary { count: self.count, mean, stddev, min, max }
    }

    /// The least value that at least `share` of the values do not exceed, to within 1% of itself.
    ///
    /// That 1% is of the value, and not of the spread of the values. The answer is exact if no other
    /// value lies within 2% of it, and for the minimum (share 0) and the maximum (share 1). NaN if
    /// the tally is empty, or the share is outside 0 to 1.
    pub fn quantile(&self, share: f64) -> f64 {
        match share {
            _ if self.count == 0 || !(0.0..=1.0).contains(&share) => f64::NAN,
            0.0 => self.min,
            1.0 => self.max,
            _ => {
                let reached = self.shares().find(|&(_, so_far)| so_far >= share);
                reached.map_or(self.max, |(value, _)| value.clamp(self.min, self.max))
            }
        }
    }

    /// The share of the values that are at most `value`, such as a service level.
    ///
    /// Values within 1% of it may count either way. The answer is exact if no other value lies
    /// within 2% of it. NaN if the tally is empty.
    pub fn share_at_most(&self, value: f64) -> f64 {
        match value {
            _ if self.count == 0 || value.is_nan() => f64::NAN,
            _ if value >= self.max => 1.0,
            _ if value < self.min => 0.0,
            _ => self.shares().take_while(|bin| bin.0 <= value).last().map_or(0.0, |bin| bin.1),
        }
    }

    /// Half the width of the confidence interval of the mean, at a level such as 0.95.
    ///
    /// Up to 64 values give Student's t interval. More are grouped, in order, into b = 32 to 64 full
    /// batches of m, whose means have the deviation s; for n values it is then
    /// t(b − 1) · s · √(m / n). That suits one long run's correlated values, provided that a batch
    /// far outlasts the correlation and warm-up is left out. For independent values, use
    /// [`independent_half_width`](Self::independent_half_width). NaN below two values, after a
    /// merge, or for a level that is not between 0 and 1.
    pub fn half_width(&self, level: f64) -> f64 {
        if self.has_interval(level) { self.batches.half_width(level, self.count) } else { f64::NAN }
    }

    /// Half the width of Student's t interval, t(n − 1) · s / √n, for any number of independent
    /// values, such as the means of replications. It works after a merge. NaN below two values, or
    /// for a level that is not between 0 and 1.
    pub fn independent_half_width(&self, level: f64) -> f64 {
        if !self.has_interval(level) {
            return f64::NAN;
        }
        let error = divide(self.moments.deviation(1.0), (self.count as f64).sqrt());
        students_t(level, (self.count - 1) as f64) * error
    }

    /// The lag-1 correlation of the means of [`half_width`](Self::half_width)'s full batches.
    ///
    /// Well above 0, the batches are too short, and so is the interval. NaN with fewer than 32 of
    /// them, or if they are all equal.
    pub fn batch_correlation(&self) -> f64 {
        self.batches.correlation()
    }

    fn has_interval(&self, level: f64) -> bool {
        self.count >= 2 && level > 0.0 && level < 1.0
    }

    #[inline(always)]
    fn extend_range(&mut self, min: f64, max: f64) {
        if seldom(min < self.min) {
            self.min = min;
        }
        if seldom(max > self.max) {
            self.max = max;
        }
    }

    /// Each bin's value, ascending, and the share of the values that are in it or below.
    fn shares(&self) -> impl Iterator<Item = (f64, f64)> {
        self.histogram.bins().scan(0, |so_far, (value, count)| {
            *so_far += count;
            Some((value, divide(*so_far as f64, self.count as f64)))
        })
    }
}

impl Default for Tally {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tally").field(&self.stats()).finish()
    }
}
