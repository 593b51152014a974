//! Taking events, one at a time or in runs.

use super::dispatch::{Handle, Open, enter};
use super::*;
use crate::calendar::{Action, Outcome, Run};
use std::ops::ControlFlow::{Break, Continue};

#[inline(always)]
fn execute(handle: &mut Handle, event: Event<Callbacks>) -> Result {
    if handle.get().trace.is_some() {
        let is_series = handle.get().inner.is_pending(event.token);
        handle.trace(Action::Run, event)?;
        // The hook has cancelled it, and its cancel callback may have freed its data.
        if is_series && !handle.get().inner.is_pending(event.token) {
            return Ok(());
        }
    }
    handle.call(event.payload.process, event.payload.data)
}

/// Most pops make no call here. The others end in a jump, so that these save no registers for it.
///
/// # Safety
/// `calendar` is NULL or live, and `out` is NULL or writable.
#[inline(always)]
unsafe fn pop<C: Time>(
    calendar: *mut nextev_calendar,
    limit: Option<C>,
    out: *mut nextev_event,
) -> nextev_status {
    // SAFETY: as the caller promises. No foreign code runs while the reference lives.
    unsafe {
        if let Some(it) = calendar.as_mut()
            && it.mode < TRACED
            && let Ok(last) = limit.map_or(Ok(i64::MAX), |time| key(it.inner.clock, time))
            && let Some(event) = it.inner.take_ready(last)
        {
            put_raw(out, export(it.inner.clock, event));
            return OK.0;
        }
        match limit {
            Some(time) => pop_until_slowly(calendar, time, out),
            None => pop_slowly(calendar, out),
        }
    }
}

#[inline(never)]
unsafe extern "C-unwind" fn pop_slowly(
    calendar: *mut nextev_calendar,
    out: *mut nextev_event,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| take_into(it, i64::MAX, out)) }
}

#[inline(never)]
unsafe extern "C-unwind" fn pop_until_slowly<C: Time>(
    calendar: *mut nextev_calendar,
    time: C,
    out: *mut nextev_event,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| horizon(it, time).and_then(|last| take_into(it, last, out))) }
}

#[inline(always)]
fn take_into(handle: &mut Handle, last: i64, out: *mut nextev_event) -> Result {
    let inner = &mut handle.get().idle()?.inner;
    let event = inner.take_until(last).ok_or(EMPTY)?;
    // SAFETY: an out-parameter is NULL or writable.
    unsafe { put_raw(out, export(inner.clock, event)) };
    handle.trace(Action::Run, event)
}

/// The key of a time that the clock may be taken to.
#[inline(always)]
fn horizon(handle: &mut Handle, time: impl Time) -> Result<i64> {
    let inner = &handle.get().idle()?.inner;
    Ok(inner.upcoming(key(inner.clock, time)?)?)
}

fn run_to(handle: &mut Handle, time: impl Time, limits: fn(i64) -> Run) -> Result {
    let end = horizon(handle, time)?;
    run(handle.reborrow(), limits(end))
}

#[inline(never)]
fn run(mut handle: Handle, mut limits: Run) -> Result {
    handle.get().idle()?.inner.start_run();
    // The user's code runs only inside callbacks, so one count can stand for them all.
    let mut open = handle.open();
    loop {
        run_ready(&mut open, &mut limits);
        open.0.check_failure()?;
        match open.0.get().inner.continue_run(&mut limits) {
            Continue(event) => execute(&mut open.0, event)?,
            Break(Ok(Outcome::Done)) => return Ok(()),
            Break(Ok(Outcome::Stopped)) => return Err(STOPPED),
            Break(Err(error)) => return Err(error.into()),
        }
    }
}

/// Runs events for as long as nothing is in their way. A function of its own, so that all that it
/// needs stays in registers.
#[inline(never)]
fn run_ready(open: &mut Open, limits: &mut Run) {
    let mut left = *limits;
    // Without a hook, most of an event need not be read.
    while open.0.get().mode & (TRACED | FAILING) == 0
        && let Some(event) = open.0.get().inner.continue_ready(&mut left)
    {
        open.call(event.payload.process, event.payload.data);
    }
    *limits = left;
}

/// Runs the next event.
///
/// Errors: BUSY, EMPTY. The cost is amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_step(
    calendar: *mut nextev_calendar,
) -> nextev_status {
    let step = |handle: &mut Handle| {
        let inner = &mut handle.get().idle()?.inner;
        let event =
            inner.take_ready(i64::MAX).or_else(|| inner.take_until(i64::MAX)).ok_or(EMPTY)?;
        execute(handle, event)
    };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, step) }
}

/// Takes the next event and moves the clock to it, but calls neither of its callbacks. This is for
/// a simulator with its own loop.
///
/// Errors: BUSY, EMPTY. The cost is amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_pop(
    calendar: *mut nextev_calendar,
    event: *mut nextev_event,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { pop::<i64>(calendar, None, event) }
}

/// Pops the next event if it is due at or before `time`. If it is not, the result is NEXTEV_EMPTY
/// and the clock stays.
///
/// Errors: BUSY, TIME_IN_PAST, EMPTY. The cost is amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_pop_until(
    calendar: *mut nextev_calendar,
    time: i64,
    event: *mut nextev_event,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { pop(calendar, Some(time), event) }
}

/// Does as nextev_calendar_pop_until, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_pop_until_f64(
    calendar: *mut nextev_calendar,
    time: f64,
    event: *mut nextev_event,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { pop(calendar, Some(time), event) }
}

/// Moves the clock, which may reach a pending event's time but not pass it.
///
/// Errors: BUSY, TIME_IN_PAST, EVENT_SKIPPED. The cost is amortised.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_advance_to(
    calendar: Option<&mut nextev_calendar>,
    time: i64,
) -> nextev_status {
    with(calendar, |it| {
        let time = key(it.idle()?.inner.clock, time)?;
        Ok(it.inner.advance_to(time)?)
    })
}

/// Does as nextev_calendar_advance_to, on an f64 clock.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_advance_to_f64(
    calendar: Option<&mut nextev_calendar>,
    time: f64,
) -> nextev_status {
    with(calendar, |it| {
        let time = key(it.idle()?.inner.clock, time)?;
        Ok(it.inner.advance_to(time)?)
    })
}

/// Runs events until none is left that is not passive.
///
/// Every kind of run gives NEXTEV_OK when it is done, also on an empty calendar. It gives
/// NEXTEV_STOPPED after a stop or an interrupt, even one in the last event, and NEXTEV_LIVELOCK at
/// the limit on events of one time. After either of those, the clock is at the last event that ran.
///
/// Errors: BUSY.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run(
    calendar: *mut nextev_calendar,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run(it.reborrow(), Run::all())) }
}

/// Runs the events up to and at `time`, and leaves the clock there.
///
/// Errors: BUSY, TIME_IN_PAST.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run_until(
    calendar: *mut nextev_calendar,
    time: i64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run_to(it, time, Run::until)) }
}

/// Does as nextev_calendar_run_until, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run_until_f64(
    calendar: *mut nextev_calendar,
    time: f64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run_to(it, time, Run::until)) }
}

/// Runs the events before `time`, and leaves the clock there.
///
/// Errors: BUSY, TIME_IN_PAST.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run_before(
    calendar: *mut nextev_calendar,
    time: i64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run_to(it, time, Run::before)) }
}

/// Does as nextev_calendar_run_before, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run_before_f64(
    calendar: *mut nextev_calendar,
    time: f64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run_to(it, time, Run::before)) }
}

/// Runs at most `count` events. nextev_calendar_same_time_stats tells how many.
///
/// Errors: BUSY.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run_at_most(
    calendar: *mut nextev_calendar,
    count: u64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run(it.reborrow(), Run::at_most(count))) }
}

/// Ends the run after the present event. It has no effect outside a run.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_stop(calendar: Option<&mut nextev_calendar>) -> nextev_status {
    apply(calendar, |calendar| calendar.inner.stop())
}

/// Makes the present run, or else the next, give NEXTEV_STOPPED without taking another event or
/// moving the clock. Only that run uses it up: a reset, step and pop leave it. This alone may be
/// called from another thread or from a signal handler, for as long as the calendar is not freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_calendar_interrupt(
    calendar: *mut nextev_calendar,
) -> nextev_status {
    with((!calendar.is_null()).then_some(calendar.cast::<Allocation>()), |allocation| {
        // SAFETY: a live handle points to an `Allocation`, and nothing changes this field.
        unsafe { &(*allocation).interrupter }.interrupt();
        Ok(())
    })
}

/// Makes a run end with NEXTEV_LIVELOCK rather than take more than `limit` events at one time. The
/// next event stays pending, and step and pop still take it. With 0, the default, there is no
/// limit.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_set_same_time_limit(
    calendar: Option<&mut nextev_calendar>,
    limit: u64,
) -> nextev_status {
    apply(calendar, |calendar| calendar.inner.set_same_time_limit(limit))
}
