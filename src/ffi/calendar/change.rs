//! Changing, moving and cancelling pending events.

use super::dispatch::{Handle, enter};
use super::*;
use crate::calendar::Action;

/// # Safety
/// `calendar` is NULL or live.
#[inline(always)]
unsafe fn reschedule<C: Time>(
    calendar: *mut nextev_calendar,
    token: nextev_token,
    time: C,
) -> nextev_status {
    // SAFETY: as the caller promises. No foreign code runs while the reference lives.
    unsafe {
        if let Some(it) = calendar.as_mut()
            && it.mode % CALLBACK == C::CLOCK as u32
            && let Some(token) = Token::from_bits(token)
            && it.inner.try_move(token, time).is_some()
        {
            return OK.0;
        }
        reschedule_slowly(calendar, token, time)
    }
}

/// # Safety
/// `calendar` is NULL or live.
#[inline(never)]
unsafe extern "C-unwind" fn reschedule_slowly<C: Time>(
    calendar: *mut nextev_calendar,
    token: nextev_token,
    time: C,
) -> nextev_status {
    let body = |handle: &mut Handle| {
        let it = handle.get();
        let moved = expect_clock::<C>(it.inner.clock)
            .and_then(|()| Ok(it.inner.move_to(import(token), time)?));
        it.note(moved)?;
        handle.trace_pending(Action::Reschedule, import(token))
    };
    // SAFETY: as the caller promises.
    unsafe { enter(calendar, body) }
}

#[inline(always)]
pub(super) fn cancel(handle: &mut Handle, token: Token) -> Result {
    let event = handle.get().inner.remove(token)?;
    handle.trace(Action::Cancel, event)?;
    handle.call(event.payload.cancel, event.payload.data)
}

/// Makes an event passive, or active again.
///
/// A passive event, such as a monitor, does not keep a model alive: nextev_calendar_run ends once
/// only passive ones are pending. To every other function it is an ordinary event. It keeps its
/// place, and stays passive when it is moved or repeats.
///
/// Errors: NOT_FOUND, OUT_OF_MEMORY. The cost is amortised.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_set_passive(
    calendar: Option<&mut nextev_calendar>,
    token: nextev_token,
    passive: bool,
) -> nextev_status {
    with(calendar, |calendar| Ok(calendar.inner.set_passive(import(token), passive)?))
}

/// Moves a pending event to `time`, behind the others of that time and priority, even if that is
/// its time already. It keeps its token, and neither of its callbacks is called.
///
/// Errors: TIME_IN_PAST, NOT_FOUND, OUT_OF_MEMORY. The cost is amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_reschedule(
    calendar: *mut nextev_calendar,
    token: nextev_token,
    time: i64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { reschedule(calendar, token, time) }
}

/// Does as nextev_calendar_reschedule, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_reschedule_f64(
    calendar: *mut nextev_calendar,
    token: nextev_token,
    time: f64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { reschedule(calendar, token, time) }
}

/// Gives a pending event a new priority, and puts it behind the others of its time and that
/// priority.
///
/// Errors: NOT_FOUND, OUT_OF_MEMORY. The cost is amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_set_priority(
    calendar: *mut nextev_calendar,
    token: nextev_token,
    priority: i64,
) -> nextev_status {
    let change = |handle: &mut Handle| {
        let changed = handle.get().inner.set_priority(import(token), priority);
        handle.get().note(changed.map_err(Status::from))?;
        handle.trace_pending(Action::Reschedule, import(token))
    };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, change) }
}

/// Removes a pending event and calls its cancel callback, once, before returning. A cancelled event
/// never moves the clock.
///
/// Errors: NOT_FOUND. The cost is amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_cancel(
    calendar: *mut nextev_calendar,
    token: nextev_token,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle. No foreign code runs while the
    // reference lives.
    unsafe {
        if let Some(it) = calendar.as_mut()
            && it.mode & TRACED == 0
            && let Some(token) = Token::from_bits(token)
            && it.inner.try_discard(token, |callbacks| callbacks.cancel.is_none())
        {
            return OK.0;
        }
        cancel_slowly(calendar, token)
    }
}

#[inline(never)]
unsafe extern "C-unwind" fn cancel_slowly(
    calendar: *mut nextev_calendar,
    token: nextev_token,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| cancel(it, import(token))) }
}
