//! Statuses and the version. The constants' names in C are in `cbindgen.toml`.

use crate::error::{Error, Refused};
use std::ffi::{CStr, c_char};

pub type nextev_status = i32;
pub type nextev_clock = u32;
pub type nextev_discipline = u32;
pub type nextev_action = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Status(pub nextev_status);

pub(super) type Result<T = ()> = std::result::Result<T, Status>;

pub(super) const OK: Status = Status(0);
pub(super) const EMPTY: Status = Status(1);
pub(super) const NOT_FOUND: Status = Status(2);
const TIME_IN_PAST: Status = Status(3);
const INVALID_TIME: Status = Status(4);
pub(super) const WRONG_CLOCK: Status = Status(5);
pub(super) const INVALID_ARGUMENT: Status = Status(6);
const DUPLICATE: Status = Status(7);
pub(super) const FULL: Status = Status(8);
pub(super) const BUSY: Status = Status(9);
const OUT_OF_MEMORY: Status = Status(10);
pub(super) const STOPPED: Status = Status(11);
const EVENT_SKIPPED: Status = Status(12);
const LIVELOCK: Status = Status(13);
const DAMAGED: Status = Status(14);
const NEWER_FORMAT: Status = Status(15);

pub(super) const NO_TIME: i64 = i64::MIN;

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::NotFound => NOT_FOUND,
            Error::TimeInPast => TIME_IN_PAST,
            Error::InvalidTime => INVALID_TIME,
            Error::InvalidArgument => INVALID_ARGUMENT,
            Error::Duplicate => DUPLICATE,
            Error::Full => FULL,
            Error::OutOfMemory => OUT_OF_MEMORY,
            Error::EventSkipped => EVENT_SKIPPED,
            Error::Livelock => LIVELOCK,
            Error::Damaged => DAMAGED,
            Error::NewerFormat => NEWER_FORMAT,
            Error::WrongClock => WRONG_CLOCK,
        }
    }
}

impl<T> From<Refused<T>> for Status {
    fn from(refused: Refused<T>) -> Self {
        refused.error.into()
    }
}

#[inline(always)]
pub(super) fn status(result: Result) -> nextev_status {
    result.err().unwrap_or(OK).0
}

/// Returns the library's version, as static text. NEXTEV_VERSION is the header's.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Returns what a status means, as static text. It accepts any value.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_status_message(status: nextev_status) -> *const c_char {
    let message: &CStr = match Status(status) {
        OK => c"success",
        EMPTY => c"there is nothing to look at or take",
        NOT_FOUND => c"no such pending event, entity or position",
        TIME_IN_PAST => c"the time is in the past",
        INVALID_TIME => c"the time is NaN, infinite or out of range",
        WRONG_CLOCK => c"the handle has the other kind of clock",
        INVALID_ARGUMENT => c"an argument is invalid",
        DUPLICATE => c"the entity is already in the list",
        FULL => c"there is no room for another item",
        BUSY => c"not allowed from inside a callback",
        OUT_OF_MEMORY => c"out of memory",
        STOPPED => c"the run was stopped",
        EVENT_SKIPPED => c"advancing the clock would pass a pending event",
        LIVELOCK => c"too many events at one time",
        DAMAGED => c"the saved bytes are empty, cut short, altered, or of another type",
        NEWER_FORMAT => c"the bytes were saved by a newer release of nextev",
        _ => c"unknown status",
    };
    message.as_ptr()
}
