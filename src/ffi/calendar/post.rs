//! Posting, moving and cancelling events.

use super::dispatch::{Handle, enter};
use super::*;
use crate::Action;
use crate::calendar::Place;

#[derive(Clone, Copy)]
enum When<C> {
    At(C),
    In(C),
    AheadAt(C),
}

#[inline(always)]
fn post<C: Time>(
    handle: &mut Handle,
    when: When<C>,
    priority: i64,
    callbacks: Callbacks,
    out: *mut nextev_token,
) -> Result {
    let calendar = handle.get();
    expect_clock::<C>(calendar.clock)?;
    let inner = &mut calendar.inner;
    let (time, place) = match when {
        When::At(time) => (inner.upcoming(time), Place::Behind),
        When::In(delay) => (C::key_after(inner.now(), delay), Place::Behind),
        When::AheadAt(time) => (inner.upcoming(time), Place::Ahead),
    };
    let token = inner.insert(time, priority, place, callbacks)?;
    // SAFETY: an out-parameter is NULL or writable.
    unsafe { put_raw(out, token.0.get()) };
    handle.trace_pending(Action::Post, token);
    Ok(())
}

fn reschedule(handle: &mut Handle, token: nextev_token, time: impl Time) -> Result {
    let calendar = handle.get();
    calendar.inner.reschedule(import(token), key(calendar.clock, time)?)?;
    handle.trace_pending(Action::Reschedule, import(token));
    Ok(())
}

#[inline(always)]
pub(super) fn cancel(handle: &mut Handle, token: Token) -> Result {
    let event = handle.get().inner.remove(token)?;
    handle.trace(Action::Cancel, event);
    handle.call(event.payload.cancel, event.payload.data);
    Ok(())
}

/// Posts an event behind those of the same time and priority.
/// Errors: TIME_IN_PAST, FULL, OUT_OF_MEMORY. Amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_post(
    calendar: *mut nextev_calendar,
    time: i64,
    priority: i64,
    process: nextev_callback,
    cancel: nextev_callback,
    data: *mut c_void,
    token: *mut nextev_token,
) -> nextev_status {
    let callbacks = Callbacks { process, cancel, data };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| post(it, When::At(time), priority, callbacks, token)) }
}

/// As nextev_calendar_post, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_post_f64(
    calendar: *mut nextev_calendar,
    time: f64,
    priority: i64,
    process: nextev_callback,
    cancel: nextev_callback,
    data: *mut c_void,
    token: *mut nextev_token,
) -> nextev_status {
    let callbacks = Callbacks { process, cancel, data };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| post(it, When::At(time), priority, callbacks, token)) }
}

/// Posts an event `delay` from now. Errors: post's, and INVALID_TIME if the sum overflows.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_post_in(
    calendar: *mut nextev_calendar,
    delay: i64,
    priority: i64,
    process: nextev_callback,
    cancel: nextev_callback,
    data: *mut c_void,
    token: *mut nextev_token,
) -> nextev_status {
    let callbacks = Callbacks { process, cancel, data };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| post(it, When::In(delay), priority, callbacks, token)) }
}

/// As nextev_calendar_post_in, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_post_in_f64(
    calendar: *mut nextev_calendar,
    delay: f64,
    priority: i64,
    process: nextev_callback,
    cancel: nextev_callback,
    data: *mut c_void,
    token: *mut nextev_token,
) -> nextev_status {
    let callbacks = Callbacks { process, cancel, data };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| post(it, When::In(delay), priority, callbacks, token)) }
}

/// Posts an event ahead of those of the same time and priority. Errors: post's. O(log n).
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_post_ahead(
    calendar: *mut nextev_calendar,
    time: i64,
    priority: i64,
    process: nextev_callback,
    cancel: nextev_callback,
    data: *mut c_void,
    token: *mut nextev_token,
) -> nextev_status {
    let callbacks = Callbacks { process, cancel, data };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| post(it, When::AheadAt(time), priority, callbacks, token)) }
}

/// As nextev_calendar_post_ahead, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_post_ahead_f64(
    calendar: *mut nextev_calendar,
    time: f64,
    priority: i64,
    process: nextev_callback,
    cancel: nextev_callback,
    data: *mut c_void,
    token: *mut nextev_token,
) -> nextev_status {
    let callbacks = Callbacks { process, cancel, data };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| post(it, When::AheadAt(time), priority, callbacks, token)) }
}

/// Moves a pending event behind its equals at `time`, even if that is its time already. It keeps
/// its token, and neither of its callbacks is called.
/// Errors: TIME_IN_PAST, NOT_FOUND, OUT_OF_MEMORY. Amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_reschedule(
    calendar: *mut nextev_calendar,
    token: nextev_token,
    time: i64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| reschedule(it, token, time)) }
}

/// As nextev_calendar_reschedule, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_reschedule_f64(
    calendar: *mut nextev_calendar,
    token: nextev_token,
    time: f64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| reschedule(it, token, time)) }
}

/// As reschedule, but for the priority. Errors: NOT_FOUND, OUT_OF_MEMORY. Amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_set_priority(
    calendar: *mut nextev_calendar,
    token: nextev_token,
    priority: i64,
) -> nextev_status {
    let change = |handle: &mut Handle| {
        handle.get().inner.set_priority(import(token), priority)?;
        handle.trace_pending(Action::Reschedule, import(token));
        Ok(())
    };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, change) }
}

/// Removes a pending event and calls its cancel callback, once, before returning. A cancelled event
/// never moves the clock. Errors: NOT_FOUND. Amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_cancel(
    calendar: *mut nextev_calendar,
    token: nextev_token,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| cancel(it, import(token))) }
}
