//! The tally's C API.

use super::output::put_sized;
use super::*;
use crate::stats::{Summary, tally::Tally};

/// The statistics of a tally or a level. With too little data a real field is NaN. Later releases
/// may add fields at the end.
#[repr(C)]
pub struct nextev_summary {
    /// The number of values added to a tally, or of changes made to a level.
    pub count: u64,
    /// The mean, which for a level is time-weighted.
    pub mean: f64,
    /// A tally's sample deviation, or a level's time-weighted one.
    pub stddev: f64,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
}

impl From<Summary> for nextev_summary {
    fn from(Summary { count, mean, stddev, min, max }: Summary) -> Self {
        Self { count, mean, stddev, min, max }
    }
}

/// Statistics of observations, such as waits or the means of replications.
///
/// A tally needs no clock. Its memory depends on the range of the values and not on their number,
/// and its answers are the same on every CPU.
pub struct nextev_tally(pub(super) Tally);

/// Makes an empty tally. It returns NULL if memory runs out.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_tally_new() -> *mut nextev_tally {
    new_handle(Some(nextev_tally(Tally::new())))
}

/// Frees the tally.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_tally_free(tally: *mut nextev_tally) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle, which is not used again.
    unsafe { free_handle(tally) }
}

/// Forgets every value.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_tally_reset(tally: Option<&mut nextev_tally>) -> nextev_status {
    apply(tally, |tally| tally.0.reset())
}

/// Adds a value.
///
/// Errors: INVALID_ARGUMENT unless the value is finite, OUT_OF_MEMORY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_tally_add(tally: Option<&mut nextev_tally>, value: f64) -> nextev_status {
    with(tally, |tally| Ok(tally.0.add(value)?))
}

/// Adds the values of `other`, which may be the tally itself. The count, extremes, quantiles and
/// shares are then exactly those of one tally of them all, and the mean and deviation are to
/// rounding. Batches cannot be joined, so half_width and batch_correlation are NaN until a reset.
/// But if one of the two was empty, the other's batches stay.
///
/// Errors: FULL beyond 2^62 values, OUT_OF_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_tally_merge(
    tally: *mut nextev_tally,
    other: *const nextev_tally,
) -> nextev_status {
    let is_itself = std::ptr::eq(tally, other);
    // SAFETY: the header allows only NULL or live handles, and one handle is borrowed only once.
    let (tally, other) =
        unsafe { (tally.as_mut(), if is_itself { None } else { Some(other.as_ref()) }) };
    with(tally, |nextev_tally(tally)| match other {
        Some(other) => Ok(tally.merge(&other.ok_or(INVALID_ARGUMENT)?.0)?),
        None => {
            let mut copy = Tally::new();
            Ok(copy.merge(tally).and_then(|()| tally.merge(&copy))?)
        }
    })
}

/// Reads the statistics. `size` is sizeof(nextev_summary), as for nextev_queue_list_stats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_tally_stats(
    tally: Option<&nextev_tally>,
    summary: *mut nextev_summary,
    size: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    unsafe { put_sized(tally.map(|tally| tally.0.stats().into()), summary, size) }
}

/// Returns the least value that at least `share` of the values do not exceed.
///
/// The answer is within 1% of that value, which is not 1% of the spread. It is exact if no other
/// value lies within 2% of it, and for zero, the minimum (share 0) and the maximum (share 1). It is
/// NaN for an empty tally, or a share outside 0 to 1. The cost is O(log of the values' range).
#[unsafe(no_mangle)]
pub extern "C" fn nextev_tally_quantile(tally: Option<&nextev_tally>, share: f64) -> f64 {
    tally.map_or(f64::NAN, |tally| tally.0.quantile(share))
}

/// Returns the share of the values that are at most `value`, such as a service level.
///
/// Values within 1% of `value` may count either way. The answer is exact for 0, and for a value
/// that has no other within 2% of it. It is NaN for an empty tally. The cost is O(log of the
/// values' range).
#[unsafe(no_mangle)]
pub extern "C" fn nextev_tally_share_at_most(tally: Option<&nextev_tally>, value: f64) -> f64 {
    tally.map_or(f64::NAN, |tally| tally.0.share_at_most(value))
}

/// Returns half the width of the confidence interval of the mean, for the correlated values of one
/// long run.
///
/// `level` is the confidence, such as 0.95. Up to 64 values give Student's t interval. More are
/// grouped, in order, into b = 32 to 64 full batches of m values. If the batches' means have the
/// deviation s, then for n values the answer is `t(b - 1) * s * sqrt(m / n)`. That holds only if a
/// batch far outlasts the correlation, and the warm-up is left out.
///
/// It is NaN below two values, after a merge, or for a level that is not between 0 and 1. For
/// replications, use nextev_tally_independent_half_width.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_tally_half_width(tally: Option<&nextev_tally>, level: f64) -> f64 {
    tally.map_or(f64::NAN, |tally| tally.0.half_width(level))
}

/// Returns half the width of Student's t interval, `t(n - 1) * s / sqrt(n)`. It is for any number
/// of independent values, such as the means of replications, and it works after a merge. It is NaN
/// below two values, or for a level that is not between 0 and 1.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_tally_independent_half_width(
    tally: Option<&nextev_tally>,
    level: f64,
) -> f64 {
    tally.map_or(f64::NAN, |tally| tally.0.independent_half_width(level))
}

/// Returns the lag-1 correlation of the means of half_width's full batches. If it is well above 0,
/// the batches are too short, and so is the interval. It is NaN with fewer than 32 batches, or if
/// their means are all equal.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_tally_batch_correlation(tally: Option<&nextev_tally>) -> f64 {
    tally.map_or(f64::NAN, |tally| tally.0.batch_correlation())
}
