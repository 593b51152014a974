//! Posting events.

use super::dispatch::{Handle, enter};
use super::*;
use crate::calendar::engine::{Append, Delay, Entry, Id};
use crate::calendar::{Action, Post, When};
use crate::error::Refused;
use crate::memory::seldom;

/// Most posts make no call here. The others end in a jump, so that these save no registers for it.
///
/// # Safety
/// `calendar` is NULL or live, and `token` is NULL or writable.
#[inline(always)]
unsafe fn post<C: Time, const WHEN: u8>(
    calendar: *mut nextev_calendar,
    time: C,
    priority: i64,
    callbacks: Callbacks,
    token: *mut nextev_token,
) -> nextev_status {
    // SAFETY: as the caller promises. No foreign code runs while the reference lives.
    unsafe {
        let Some(it) = calendar.as_mut() else { return INVALID_ARGUMENT.0 };
        it.token_out = token;
        let started = if seldom(it.mode % CALLBACK != C::CLOCK as u32) {
            Err(callbacks)
        } else {
            it.inner.start_insert(when::<C, WHEN>(time), priority, callbacks)
        };
        match started {
            Ok(Post { entry: Entry { time, id }, delay, token, appended }) => match appended {
                Append::Done => it.deliver(token),
                Append::Declined => finish_post(it, Some(delay), time, id, token),
                Append::Near => finish_near_post::<false>(it, time, id, token),
                Append::NearByTime => finish_near_post::<true>(it, time, id, token),
            },
            Err(Callbacks { process, cancel, data }) => {
                post_slowly::<C, WHEN>(calendar, time, priority, process, cancel, data)
            }
        }
    }
}

impl nextev_calendar {
    /// # Safety
    /// `token_out` is NULL or writable.
    #[inline(always)]
    unsafe fn deliver(&mut self, token: Token) -> nextev_status {
        // SAFETY: as the caller promises.
        unsafe { put_raw(self.token_out, token.0.get()) };
        OK.0
    }
}

/// # Safety
/// As for `deliver`.
#[inline(never)]
unsafe fn finish_near_post<const BY_TIME: bool>(
    calendar: &mut nextev_calendar,
    time: i64,
    id: Id,
    token: Token,
) -> nextev_status {
    let (inner, entry) = (&mut calendar.inner, Entry { time, id });
    let is_done = if BY_TIME {
        inner.try_finish_insert_by_time(entry)
    } else {
        inner.try_finish_insert(entry)
    };
    // SAFETY: as the caller promises.
    unsafe {
        if is_done {
            return calendar.deliver(token);
        }
        finish_post(calendar, None, time, id, token)
    }
}

/// `extern "C"`, since a caller that would have to catch its panic could not jump to it.
///
/// # Safety
/// As for `deliver`.
#[inline(never)]
#[allow(improper_ctypes_definitions)]
unsafe extern "C" fn finish_post(
    calendar: &mut nextev_calendar,
    delay: Option<Delay>,
    time: i64,
    id: Id,
    token: Token,
) -> nextev_status {
    let posted = calendar.inner.finish_insert(Entry { time, id }, delay);
    let posted = calendar.note(posted.map_err(Status::from));
    // SAFETY: as the caller promises.
    posted.map_or_else(|refusal| refusal.0, |_| unsafe { calendar.deliver(token) })
}

const AT: u8 = 0;
const IN: u8 = 1;
const AHEAD_AT: u8 = 2;

#[inline(always)]
fn when<C, const WHEN: u8>(time: C) -> When<C> {
    [When::At, When::In, When::AheadAt][usize::from(WHEN)](time)
}

/// It has the C functions' parameters that are in registers, so that they can jump to it.
///
/// # Safety
/// `calendar` is live, and its `token_out` is NULL or writable.
#[inline(never)]
unsafe extern "C-unwind" fn post_slowly<C: Time, const WHEN: u8>(
    calendar: *mut nextev_calendar,
    time: C,
    priority: i64,
    process: nextev_callback,
    cancel: nextev_callback,
    data: *mut c_void,
) -> nextev_status {
    let insert = |inner: &mut Calendar<_>| {
        inner.insert(when::<C, WHEN>(time), priority, Callbacks { process, cancel, data })
    };
    // SAFETY: as the caller promises.
    unsafe { post_with::<C>(calendar, (*calendar).token_out, insert) }
}

/// # Safety
/// As for `post`.
#[inline(always)]
unsafe fn post_with<C: Time>(
    calendar: *mut nextev_calendar,
    token: *mut nextev_token,
    insert: impl FnOnce(&mut Calendar<Callbacks>) -> std::result::Result<Token, Refused<Callbacks>>,
) -> nextev_status {
    let body = |handle: &mut Handle| {
        let it = handle.get();
        let posted = expect_clock::<C>(it.inner.clock).and_then(|()| Ok(insert(&mut it.inner)?));
        let posted = it.note(posted)?;
        // SAFETY: as the caller promises.
        unsafe { put_raw(token, posted.0.get()) };
        handle.trace_pending(Action::Post, posted)
    };
    // SAFETY: as the caller promises.
    unsafe { enter(calendar, body) }
}

/// Posts an event behind those of the same time and priority.
///
/// Errors: TIME_IN_PAST, FULL, OUT_OF_MEMORY. The cost is amortised.
#[must_use]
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
    unsafe { post::<_, AT>(calendar, time, priority, callbacks, token) }
}

/// Does as nextev_calendar_post, on an f64 clock.
#[must_use]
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
    unsafe { post::<_, AT>(calendar, time, priority, callbacks, token) }
}

/// Posts an event `delay` from now.
///
/// Errors: those of nextev_calendar_post, and INVALID_TIME if the sum overflows.
#[must_use]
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
    unsafe { post::<_, IN>(calendar, delay, priority, callbacks, token) }
}

/// Does as nextev_calendar_post_in, on an f64 clock.
#[must_use]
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
    unsafe { post::<_, IN>(calendar, delay, priority, callbacks, token) }
}

/// Posts an event ahead of those of the same time and priority.
///
/// Errors: those of nextev_calendar_post. The cost is amortised.
#[must_use]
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
    unsafe { post::<_, AHEAD_AT>(calendar, time, priority, callbacks, token) }
}

/// Does as nextev_calendar_post_ahead, on an f64 clock.
#[must_use]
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
    unsafe { post::<_, AHEAD_AT>(calendar, time, priority, callbacks, token) }
}

/// Posts a series, which is an event that runs at `first + k * period` for k = 0, 1, 2 and so on.
///
/// Each time is computed by that formula, and never by repeated addition. It is exact for ticks,
/// and otherwise the product and the sum are each rounded.
///
/// A series stays pending, as one event with one token, until it is cancelled. Taking it, even by a
/// pop, first moves it to its next time, behind the others of that time and priority. That move
/// needs no memory and is not traced. Each occurrence counts as an event taken, and the last one
/// before the time would overflow is an ordinary event.
///
/// Cancelling a series during an occurrence calls `cancel` at once, and skips `process` if that has
/// not begun. After a reschedule, the series counts from the new time.
///
/// Errors: those of nextev_calendar_post, and INVALID_TIME unless the period is above 0. The cost
/// is amortised.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_post_every(
    calendar: *mut nextev_calendar,
    first: i64,
    period: i64,
    priority: i64,
    process: nextev_callback,
    cancel: nextev_callback,
    data: *mut c_void,
    token: *mut nextev_token,
) -> nextev_status {
    let callbacks = Callbacks { process, cancel, data };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe {
        post_with::<i64>(calendar, token, |it| it.insert_series(first, period, priority, callbacks))
    }
}

/// Does as nextev_calendar_post_every, on an f64 clock.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_post_every_f64(
    calendar: *mut nextev_calendar,
    first: f64,
    period: f64,
    priority: i64,
    process: nextev_callback,
    cancel: nextev_callback,
    data: *mut c_void,
    token: *mut nextev_token,
) -> nextev_status {
    let callbacks = Callbacks { process, cancel, data };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe {
        post_with::<f64>(calendar, token, |it| it.insert_series(first, period, priority, callbacks))
    }
}
