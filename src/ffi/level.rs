//! The level's C API.

use super::calendar::nextev_calendar;
use super::output::put_sized;
use super::tally::nextev_summary;
use super::*;
use crate::stats::level::Level;

/// Statistics of a value over time, such as a stock.
///
/// A level takes its time from a calendar, and the two may be freed in any order. A reset of the
/// calendar restarts the statistics and keeps the value. A value that is held for no time still
/// counts for the minimum and the maximum, so between replications set the value first and then
/// reset the statistics.
pub struct nextev_level(pub(super) Level);

/// Makes a level that starts now. It returns NULL for a NULL calendar or a value that is not
/// finite, or if memory runs out.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_level_new(
    calendar: Option<&mut nextev_calendar>,
    initial: f64,
) -> *mut nextev_level {
    new_handle(calendar.and_then(|it| Level::new(&it.inner, initial).ok()).map(nextev_level))
}

/// Frees the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_level_free(level: *mut nextev_level) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle, which is not used again.
    unsafe { free_handle(level) }
}

/// Gives the level a new value.
///
/// Errors: INVALID_ARGUMENT unless it is finite.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_level_set(level: Option<&mut nextev_level>, value: f64) -> nextev_status {
    level.map_or(INVALID_ARGUMENT.0, |level| set(level, value))
}

/// The quick way ends in a jump to the long one, so that it saves no registers for a call.
#[inline(always)]
fn set(level: &mut nextev_level, value: f64) -> nextev_status {
    #[inline(never)]
    extern "C" fn slowly(level: &mut nextev_level, value: f64) -> nextev_status {
        status(level.0.set_slowly(value).map_err(Status::from))
    }
    if level.0.try_set(value).is_some() { OK.0 } else { slowly(level, value) }
}

/// Adds to the value.
///
/// Errors: INVALID_ARGUMENT unless the sum is finite.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_level_add(level: Option<&mut nextev_level>, change: f64) -> nextev_status {
    level.map_or(INVALID_ARGUMENT.0, |level| set(level, level.0.value() + change))
}

/// Returns the present value, or NaN for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_level_value(level: Option<&nextev_level>) -> f64 {
    level.map_or(f64::NAN, |level| level.0.value())
}

/// Reads the statistics up to the present time. `size` is sizeof(nextev_summary).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_level_stats(
    level: Option<&nextev_level>,
    summary: *mut nextev_summary,
    size: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    unsafe { put_sized(level.map(|level| level.0.stats().into()), summary, size) }
}

/// Starts the statistics afresh, as after a warm-up. The value stays.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_level_reset_stats(level: Option<&mut nextev_level>) -> nextev_status {
    apply(level, |level| level.0.reset_stats())
}
