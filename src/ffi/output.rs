//! Writing arrays, text and structs that may grow to the caller's memory.

use super::*;
use std::ffi::{CStr, c_char};
use std::fmt::{self, Display, Write};

/// Copies as many items as fit, and counts them.
///
/// # Safety
/// `out` is NULL or has room for `capacity`.
pub(super) unsafe fn put_all<T>(
    items: impl Iterator<Item = T>,
    out: *mut T,
    capacity: usize,
) -> usize {
    let fitting = items.take(if out.is_null() { 0 } else { capacity }).enumerate();
    // SAFETY: as the caller promises.
    fitting.map(|(index, item)| unsafe { out.add(index).write(item) }).count()
}

/// Writes `size` bytes: the struct, cut short or followed by zeros. `None` is for a NULL handle.
///
/// # Safety
/// `out` is NULL or has `size` bytes, and `T` has no padding.
pub(super) unsafe fn put_sized<T>(value: Option<T>, out: *mut T, size: usize) -> nextev_status {
    apply(value, |value| {
        if !out.is_null() {
            let (out, known) = (out.cast::<u8>(), size.min(size_of::<T>()));
            // SAFETY: as the caller promises.
            unsafe {
                out.copy_from_nonoverlapping((&raw const value).cast(), known);
                out.add(known).write_bytes(0, size - known);
            }
        }
    })
}

/// The user's bytes as text. Unlike `to_string_lossy`, this cannot run out of memory.
pub(super) struct Title<'a>(&'a [u8]);

impl Display for Title<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.utf8_chunks().try_for_each(|chunk| {
            write!(
                f,
                "{}{}",
                chunk.valid(),
                if chunk.invalid().is_empty() { "" } else { "\u{FFFD}" }
            )
        })
    }
}

/// Writes the report, if there is one, as `snprintf` would.
///
/// # Safety
/// `title` is NULL or a C string, and `buffer` is NULL or has `size` bytes.
pub(super) unsafe fn put_report<'a, R: Display>(
    title: *const c_char,
    report: impl FnOnce(Title<'a>) -> Option<R>,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    let size = if buffer.is_null() { 0 } else { size };
    let mut text = Truncating { start: buffer.cast(), room: size.saturating_sub(1), len: 0 };
    // SAFETY: as the caller promises.
    let title = (!title.is_null()).then(|| unsafe { CStr::from_ptr(title) });
    if let Some(report) = report(Title(title.unwrap_or_default().to_bytes())) {
        write!(text, "{report}").expect("truncating never fails");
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
