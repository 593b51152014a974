//! Taking events, one at a time or in runs.

use super::dispatch::{Handle, enter};
use super::*;
use crate::calendar::Run;
use crate::{Action, Outcome};
use std::ops::ControlFlow::{Break, Continue};

#[inline(always)]
fn execute(handle: &mut Handle, event: Event<Callbacks>) {
    handle.trace(Action::Run, event);
    handle.call(event.payload.process, event.payload.data);
}

#[inline(always)]
fn pop<C: Time>(handle: &mut Handle, limit: Option<C>, out: *mut nextev_event) -> Result {
    let calendar = handle.get().idle()?;
    let last = match limit {
        Some(time) => calendar.inner.upcoming(key(calendar.clock, time)?)?,
        None => i64::MAX,
    };
    let event = calendar.inner.take_until(last).ok_or(EMPTY)?;
    // SAFETY: an out-parameter is NULL or writable.
    unsafe { put_raw(out, export(calendar.clock, event)) };
    handle.trace(Action::Run, event);
    Ok(())
}

fn run_to(handle: &mut Handle, time: impl Time, limits: fn(i64) -> Run) -> Result {
    let calendar = handle.get().idle()?;
    let end = calendar.inner.upcoming(key(calendar.clock, time)?)?;
    run(handle.reborrow(), limits(end))
}

#[inline(never)]
fn run(mut handle: Handle, mut limits: Run) -> Result {
    handle.get().idle()?.inner.start_run();
    loop {
        // Without a hook, most of an event need not be read.
        while handle.get().trace.is_none()
            && let Some(event) = handle.get().inner.take_ready(&mut limits)
        {
            handle.call(event.payload.process, event.payload.data);
        }
        match handle.get().inner.continue_run(&mut limits) {
            Continue(event) => execute(&mut handle, event),
            Break(Ok(Outcome::Done)) => return Ok(()),
            Break(Ok(Outcome::Stopped)) => return Err(STOPPED),
            Break(Err(error)) => return Err(error.into()),
        }
    }
}

/// Runs the next event. Errors: BUSY, EMPTY. Amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_step(
    calendar: *mut nextev_calendar,
) -> nextev_status {
    let step = |handle: &mut Handle| {
        let event = handle.get().idle()?.inner.take_until(i64::MAX).ok_or(EMPTY)?;
        execute(handle, event);
        Ok(())
    };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, step) }
}

/// For a simulator with its own loop: takes the next event and moves the clock, but calls neither
/// of the event's callbacks. Errors: BUSY, EMPTY. Amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_pop(
    calendar: *mut nextev_calendar,
    event: *mut nextev_event,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| pop::<i64>(it, None, event)) }
}

/// As pop, if the next event is due at or before `time`. If not, it gives NEXTEV_EMPTY and the clock
/// stays. Errors: BUSY, TIME_IN_PAST, EMPTY. Amortised.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_pop_until(
    calendar: *mut nextev_calendar,
    time: i64,
    event: *mut nextev_event,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| pop(it, Some(time), event)) }
}

/// As nextev_calendar_pop_until, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_pop_until_f64(
    calendar: *mut nextev_calendar,
    time: f64,
    event: *mut nextev_event,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| pop(it, Some(time), event)) }
}

/// Moves the clock, which may reach a pending event's time but not pass it.
/// Errors: BUSY, TIME_IN_PAST, EVENT_SKIPPED. Amortised.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_advance_to(
    calendar: Option<&mut nextev_calendar>,
    time: i64,
) -> nextev_status {
    with(calendar, |it| {
        let time = key(it.idle()?.clock, time)?;
        Ok(it.inner.advance_to(time)?)
    })
}

/// As nextev_calendar_advance_to, on an f64 clock.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_advance_to_f64(
    calendar: Option<&mut nextev_calendar>,
    time: f64,
) -> nextev_status {
    with(calendar, |it| {
        let time = key(it.idle()?.clock, time)?;
        Ok(it.inner.advance_to(time)?)
    })
}

/// Runs events until none is left. Every run gives NEXTEV_OK when done, also on an empty calendar;
/// NEXTEV_STOPPED after the event that called stop, even the last one; or NEXTEV_LIVELOCK. After
/// either of those the clock is at the last event run. Errors: BUSY.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run(
    calendar: *mut nextev_calendar,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run(it.reborrow(), Run::all())) }
}

/// Runs the events up to and at `time`, and leaves the clock there. Errors: BUSY, TIME_IN_PAST.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run_until(
    calendar: *mut nextev_calendar,
    time: i64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run_to(it, time, Run::until)) }
}

/// As nextev_calendar_run_until, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run_until_f64(
    calendar: *mut nextev_calendar,
    time: f64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run_to(it, time, Run::until)) }
}

/// Runs the events before `time`, and leaves the clock there. Errors: BUSY, TIME_IN_PAST.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run_before(
    calendar: *mut nextev_calendar,
    time: i64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run_to(it, time, Run::before)) }
}

/// As nextev_calendar_run_before, on an f64 clock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run_before_f64(
    calendar: *mut nextev_calendar,
    time: f64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run_to(it, time, Run::before)) }
}

/// Runs at most `count` events. nextev_calendar_same_time_stats tells how many. Errors: BUSY.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_run_at_most(
    calendar: *mut nextev_calendar,
    count: u64,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| run(it.reborrow(), Run::at_most(count))) }
}

/// Ends the run after the present event. Has no effect outside a run.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_stop(calendar: Option<&mut nextev_calendar>) -> nextev_status {
    with(calendar, |calendar| {
        calendar.inner.stop();
        Ok(())
    })
}

/// Makes a run end with NEXTEV_LIVELOCK rather than take more than `limit` events at one time. The
/// next event stays pending, and step and pop still take it. 0, the default, is no limit.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_set_same_time_limit(
    calendar: Option<&mut nextev_calendar>,
    limit: u64,
) -> nextev_status {
    with(calendar, |calendar| {
        calendar.inner.set_same_time_limit(limit);
        Ok(())
    })
}
