//! The C API. Its doc comments become `include/nextev.h`; `cbindgen.toml` has the conventions.
//!
//! Pointers arrive as `Option<&T>`, `Option<&mut T>` and, for out-parameters,
//! `Option<&mut MaybeUninit<T>>`. These have a pointer's ABI, and their rules are the header's.
//! Functions that call back cannot hold a reference: see `calendar::dispatch`.
//!
//! A handle stores either clock's keys in a structure over `i64`, whose keys are its times.

#![allow(non_camel_case_types, missing_docs, clippy::missing_safety_doc)]

mod output;

// In the header's order.
mod status;

mod event_queue;

mod calendar;

mod queue_list;

mod queue_stats;

mod tally;

mod level;

mod resource;

mod random;

mod saving;

#[cfg(feature = "_internals")]
pub mod exports {
    pub use super::calendar::exports::*;
    pub use super::{event_queue::*, queue_list::*, queue_stats::*, status::*};
    pub use super::{level::*, random::*, resource::*, saving::*, tally::*};
}

use crate::clock::{Clock, Time};
use crate::memory::try_box;
use crate::waiting::rules::Discipline;
use status::*;
use std::mem::MaybeUninit;

#[inline(always)]
fn put<T>(out: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// For functions that call back: the callback may use the same memory, so no reference will do.
///
/// # Safety
/// `out` is NULL or writable.
#[inline(always)]
unsafe fn put_raw<T>(out: *mut T, value: T) {
    // SAFETY: as the caller promises.
    put(unsafe { out.cast::<MaybeUninit<T>>().as_mut() }, value);
}

/// Runs `body` on a handle that is not NULL.
#[inline(always)]
fn with<H>(handle: Option<H>, body: impl FnOnce(H) -> Result) -> nextev_status {
    status(handle.ok_or(INVALID_ARGUMENT).and_then(body))
}

/// As `with`, for what cannot be refused.
#[inline(always)]
fn apply<H>(handle: Option<H>, body: impl FnOnce(H)) -> nextev_status {
    status(handle.map(body).ok_or(INVALID_ARGUMENT))
}

/// Hands what `find` comes up with to the caller, or else gives `missing`.
#[inline(always)]
fn answer<H, T>(
    handle: Option<H>,
    out: Option<&mut MaybeUninit<T>>,
    missing: Status,
    find: impl FnOnce(H) -> Option<T>,
) -> nextev_status {
    with(handle, |handle| {
        put(out, find(handle).ok_or(missing)?);
        Ok(())
    })
}

fn discipline_from(discipline: nextev_discipline) -> Option<Discipline> {
    Discipline::ALL.get(discipline as usize).copied()
}

fn clock_from(clock: nextev_clock) -> Option<Clock> {
    [Clock::Ticks, Clock::F64].get(clock as usize).copied()
}

/// Checks that the twin for `C` suits a handle's clock.
#[inline(always)]
fn expect_clock<C: Time>(clock: Clock) -> Result {
    if clock == C::CLOCK { Ok(()) } else { Err(WRONG_CLOCK) }
}

#[inline(always)]
fn key<C: Time>(clock: Clock, time: C) -> Result<i64> {
    expect_clock::<C>(clock)?;
    Ok(time.to_key()?)
}

fn new_handle<H>(handle: Option<H>) -> *mut H {
    let boxed = handle.and_then(|handle| try_box(handle).ok());
    boxed.map_or(std::ptr::null_mut(), Box::into_raw)
}

/// # Safety
/// `handle` is NULL or from `new_handle`, and is not used again.
unsafe fn free_handle<H>(handle: *mut H) -> nextev_status {
    if !handle.is_null() {
        // SAFETY: `new_handle` made it from a Box.
        drop(unsafe { Box::from_raw(handle) });
    }
    OK.0
}
