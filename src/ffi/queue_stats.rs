//! The C API of a queue list's statistics and report.

use super::output::{put_report, put_sized};
use super::queue_list::nextev_queue_list;
use super::*;
use crate::waiting::recorder::QueueStats;
use std::ffi::c_char;

/// Statistics since the last reset and up to the present time. A mean or deviation with too little
/// data is NaN. An entity that waits across a reset has its whole wait recorded. A length held for
/// no time counts for the minimum and maximum. Tick waits are subtracted as integers, and the
/// deviations stay accurate when they are tiny beside the mean.
#[repr(C)]
pub struct nextev_queue_stats {
    pub length: u64,
    pub min_length: u64,
    pub max_length: u64,
    /// Waits that ended, withdrawals aside.
    pub observations: u64,
    pub zero_waits: u64,
    /// Insertions that gave NEXTEV_FULL.
    pub refused: u64,
    pub reset_at: f64,
    /// When first reached.
    pub min_length_at: f64,
    /// When first reached.
    pub max_length_at: f64,
    /// Time-weighted.
    pub mean_length: f64,
    /// Time-weighted population deviation.
    pub stddev_length: f64,
    /// Of the observations.
    pub mean_wait: f64,
    /// Sample deviation.
    pub stddev_wait: f64,
    /// 0 with no wait above 0.
    pub max_wait: f64,
    /// When it first ended, or else reset_at.
    pub max_wait_at: f64,
    /// Entities that gave up.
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

/// Reads the statistics. `size` is sizeof(nextev_queue_stats) as the caller was compiled, so that
/// fields can be added: `size` bytes are written, and any beyond the library's struct are zeroed.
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

/// "FIFO", "LIFO" or "RANDOM", as static text; "" for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_abbreviation(
    list: Option<&nextev_queue_list>,
) -> *const c_char {
    list.map_or(c"", |list| list.inner.discipline().c_abbreviation()).as_ptr()
}

/// Writes two lines, headings and values, with DESMO-J's columns: title, order, reset time,
/// observations, limit, maximum, present and mean length, zero waits, maximum and mean wait, and
/// refused. `title` is UTF-8 or NULL, and lies outside `buffer`; a line break or other control
/// character in it shows as a space.
/// Like snprintf, it writes at most `size` bytes, the NUL included, and returns the length of the
/// whole text without the NUL. A NULL list has an empty report.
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
