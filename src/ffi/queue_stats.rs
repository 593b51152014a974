//! The C API of a queue list's statistics and report.

use super::queue_list::nextev_queue_list;
use super::*;
use bstr::BStr;
use std::ffi::{CStr, c_char};
use std::fmt::{self, Write};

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

/// Reads the statistics. `size` is sizeof(nextev_queue_stats) as the caller was compiled, so that
/// fields can be added: `size` bytes are written, and any beyond the library's struct are zeroed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_queue_list_stats(
    list: Option<&nextev_queue_list>,
    stats: *mut nextev_queue_stats,
    size: usize,
) -> nextev_status {
    with(list, |list| {
        let from = list.inner.stats();
        let all = nextev_queue_stats {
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
        };
        if !stats.is_null() {
            let (out, known) = (stats.cast::<u8>(), size.min(size_of_val(&all)));
            // SAFETY: the caller has `size` bytes there, and `all` has no padding.
            unsafe {
                out.copy_from_nonoverlapping((&raw const all).cast(), known);
                out.add(known).write_bytes(0, size - known);
            }
        }
        Ok(())
    })
}

/// Starts the statistics afresh, as after a warm-up. Those who wait keep their arrival times.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_reset_stats(
    list: Option<&mut nextev_queue_list>,
) -> nextev_status {
    with(list, |list| {
        list.inner.reset_stats();
        Ok(())
    })
}

/// Records a customer who never had to queue: a wait of zero, and no change in length.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_record_zero_wait(
    list: Option<&mut nextev_queue_list>,
) -> nextev_status {
    with(list, |list| {
        list.inner.record_zero_wait();
        Ok(())
    })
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
/// refused. `title` is UTF-8 or NULL, and lies outside `buffer`.
/// Like snprintf, it writes at most `size` bytes, the NUL included, and returns the length of the
/// whole text without the NUL. A NULL list has an empty report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_queue_list_report(
    list: Option<&nextev_queue_list>,
    title: *const c_char,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    let size = if buffer.is_null() { 0 } else { size };
    let mut text = Truncating { start: buffer.cast(), room: size.saturating_sub(1), len: 0 };
    if let Some(list) = list {
        // SAFETY: a title that is not NULL is a C string.
        let title = (!title.is_null()).then(|| unsafe { CStr::from_ptr(title) });
        let title = BStr::new(title.unwrap_or_default().to_bytes());
        write!(text, "{}", list.inner.report(title)).expect("truncating never fails");
    }
    if size > 0 {
        // SAFETY: `room` is less than the buffer's size.
        unsafe { buffer.add(text.len.min(text.room)).write(0) };
    }
    text.len
}

/// Writes what fits, and counts it all. `start` has `room` bytes.
struct Truncating {
    start: *mut u8,
    room: usize,
    len: usize,
}

impl Write for Truncating {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.len < self.room {
            let count = text.len().min(self.room - self.len);
            // SAFETY: the bytes written end within `room`.
            unsafe { self.start.add(self.len).copy_from(text.as_ptr(), count) };
        }
        self.len += text.len();
        Ok(())
    }
}
