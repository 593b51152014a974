//! What a calendar can be asked.

use super::*;

/// Returns the present time, or NEXTEV_NO_TIME on an f64 clock.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_now(calendar: Option<&nextev_calendar>) -> i64 {
    calendar.map_or(NO_TIME, |it| ticks(it.inner.clock, it.inner.now()))
}

/// Returns the present time, on either clock.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_now_f64(calendar: Option<&nextev_calendar>) -> f64 {
    calendar.map_or(f64::NAN, |it| it.inner.clock.real(it.inner.now()))
}

/// Returns the number of pending events.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_len(calendar: Option<&nextev_calendar>) -> usize {
    calendar.map_or(0, |calendar| calendar.inner.len())
}

/// Returns the number of pending events that are not passive.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_active_len(calendar: Option<&nextev_calendar>) -> usize {
    calendar.map_or(0, |calendar| calendar.inner.active_len())
}

/// Returns whether no event is pending.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_is_empty(calendar: Option<&nextev_calendar>) -> bool {
    calendar.is_none_or(|calendar| calendar.inner.is_empty())
}

/// Returns whether the event has neither been taken nor cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_is_pending(
    calendar: Option<&nextev_calendar>,
    token: nextev_token,
) -> bool {
    calendar.is_some_and(|calendar| calendar.inner.is_pending(import(token)))
}

/// Reads a pending event.
///
/// Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_get(
    calendar: Option<&nextev_calendar>,
    token: nextev_token,
    event: Option<&mut MaybeUninit<nextev_event>>,
) -> nextev_status {
    with(calendar, |calendar| {
        put(event, calendar.get(import(token)).ok_or(NOT_FOUND)?);
        Ok(())
    })
}

/// Reads the next event. An earlier one may still be posted.
///
/// Errors: EMPTY. The cost is amortised.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_peek(
    calendar: Option<&mut nextev_calendar>,
    event: Option<&mut MaybeUninit<nextev_event>>,
) -> nextev_status {
    #[inline(never)]
    extern "C" fn slowly(
        calendar: &mut nextev_calendar,
        event: Option<&mut MaybeUninit<nextev_event>>,
    ) -> nextev_status {
        let clock = calendar.inner.clock;
        answer(Some(calendar), event, EMPTY, |it| it.inner.peek().map(|next| export(clock, next)))
    }
    let Some(calendar) = calendar else { return INVALID_ARGUMENT.0 };
    let clock = calendar.inner.clock;
    let Some(next) = calendar.inner.peek_ready() else { return slowly(calendar, event) };
    put(event, export(clock, next));
    OK.0
}

/// Returns why the first refused post, reschedule or set_priority since the last reset was refused,
/// or NEXTEV_OK. Like ferror, it serves a model that does not check each call. NOT_FOUND does not
/// count.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_first_refusal(
    calendar: Option<&nextev_calendar>,
) -> nextev_status {
    calendar.map_or(INVALID_ARGUMENT, |calendar| calendar.first_refusal).0
}

/// Returns the number of events taken (run or popped) so far at the present time.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_concurrent_events(calendar: Option<&nextev_calendar>) -> u64 {
    calendar.map_or(0, |calendar| calendar.inner.concurrent_events())
}

/// Reads the number of distinct times at which events were taken, of all events taken, and of the
/// most taken at one time. The present time counts.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_same_time_stats(
    calendar: Option<&nextev_calendar>,
    instants: Option<&mut MaybeUninit<u64>>,
    events: Option<&mut MaybeUninit<u64>>,
    most: Option<&mut MaybeUninit<u64>>,
) -> nextev_status {
    with(calendar, |calendar| {
        let stats = calendar.inner.same_time_stats();
        put(instants, stats.instants);
        put(events, stats.events);
        put(most, stats.most);
        Ok(())
    })
}
