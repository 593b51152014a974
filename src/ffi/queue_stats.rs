//! The C API of a queue list's statistics and report.

use super::output::{put_report, put_sized};
use super::queue_list::nextev_queue_list;
use super::*;
use crate::waiting::recorder::QueueStats;
use std::ffi::c_char;

/// The statistics of a line, from their last reset up to the present time.
///
/// A mean or a deviation with too little data is NaN. An entity that waits across a reset of the
/// statistics has its whole wait recorded. A length that is held for no time still counts for the
/// minimum and the maximum. Waits in ticks are subtracted as integers, and the deviations stay
/// accurate when they are tiny beside the mean. Later releases may add fields at the end.
#[repr(C)]
pub struct nextev_queue_stats {
    /// The present length.
    pub length: u64,
    /// The least length.
    pub min_length: u64,
    /// The greatest length.
    pub max_length: u64,
    /// The number of waits that ended, apart from withdrawals.
    pub observations: u64,
    /// How many of those waits took no time.
    pub zero_waits: u64,
    /// The number of insertions that gave NEXTEV_FULL.
    pub refused: u64,
    /// When the statistics were last reset.
    pub reset_at: f64,
    /// When the least length was first reached.
    pub min_length_at: f64,
    /// When the greatest length was first reached.
    pub max_length_at: f64,
    /// The time-weighted mean of the length.
    pub mean_length: f64,
    /// The time-weighted population deviation of the length.
    pub stddev_length: f64,
    /// The mean of the waits that were observed.
    pub mean_wait: f64,
    /// The sample deviation of those waits.
    pub stddev_wait: f64,
    /// The longest wait, or 0 if there was none.
    pub max_wait: f64,
    /// When the longest wait first ended, or else `reset_at`.
    pub max_wait_at: f64,
    /// The number of entities that gave up.
    pub withdrawn: u64,
}

impl From<QueueStats> for nextev_queue_stats {
    fn from(from: QueueStats) -> Self {
        Self {
            length: from.length,
            min_length: from.min_length,
            max_length: from.max_length,
            observations: from.observations,
            zero_waits: from.zero_waits,
            refused: from.refused,
            reset_at: from.reset_at,
            min_length_at: from.min_length_at,
            max_length_at: from.max_length_at,
            mean_length: from.mean_length,
            stddev_length: from.stddev_length,
            mean_wait: from.mean_wait,
            stddev_wait: from.stddev_wait,
            max_wait: from.max_wait,
            max_wait_at: from.max_wait_at,
            withdrawn: from.withdrawn,
        }
    }
}

/// Reads the statistics. Pass sizeof(nextev_queue_stats) as `size`, so that later releases can add
/// fields. Exactly `size` bytes are written, and any beyond the library's own struct are set to 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_queue_list_stats(
    list: Option<&nextev_queue_list>,
    stats: *mut nextev_queue_stats,
    size: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    unsafe { put_sized(list.map(|it| nextev_queue_stats::from(it.inner.stats())), stats, size) }
}

/// Starts the statistics afresh, as after a warm-up. Those who wait keep their arrival times.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_reset_stats(
    list: Option<&mut nextev_queue_list>,
) -> nextev_status {
    apply(list, |list| list.inner.reset_stats())
}

/// Records a customer who never had to queue: a wait of zero, and no change in length.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_record_zero_wait(
    list: Option<&mut nextev_queue_list>,
) -> nextev_status {
    apply(list, |list| list.inner.record_zero_wait())
}

/// Returns "FIFO", "LIFO" or "RANDOM" as static text, or "" for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_abbreviation(
    list: Option<&nextev_queue_list>,
) -> *const c_char {
    list.map_or(c"", |list| list.inner.discipline().c_abbreviation()).as_ptr()
}

/// Writes the statistics as two lines of text: headings, then values.
///
/// The columns are those of DESMO-J: title, order, reset time, observations, limit, maximum,
/// present and mean length, zero waits, maximum and mean wait, and refused. `title` is UTF-8 or
/// NULL, and must lie outside `buffer`. A line break or another control character in it shows as a
/// space.
///
/// Like snprintf, it writes at most `size` bytes with the NUL, and returns the length of the whole
/// text without the NUL. A NULL list has an empty report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_queue_list_report(
    list: Option<&nextev_queue_list>,
    title: *const c_char,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the header allows only NULL or a C string, and NULL or `size` writable bytes.
    unsafe { put_report(title, |title| list.map(|it| it.inner.report(title)), buffer, size) }
}
