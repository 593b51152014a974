//! Going through the pending events.
//!
//! Callbacks may change the calendar on the way, so each walk is over a copy of the tokens.

use super::change::cancel;
use super::dispatch::{Handle, enter};
use super::*;
use crate::ffi::output::put_all;
use crate::ffi::saving::array;

fn cancel_where(
    handle: &mut Handle,
    matches: impl Fn(&mut Handle, Token) -> Result<bool>,
) -> Result {
    for token in handle.get().inner.tokens(|_| true)? {
        if matches(handle, token)? && handle.get().inner.is_pending(token) {
            cancel(handle, token)?;
        }
    }
    Ok(())
}

/// Shows `visitor` the pending events in running order, until it returns false. If it changes the
/// calendar, it sees the events that were pending at the start and still are, in the order that
/// they had then.
///
/// Errors: INVALID_ARGUMENT for a NULL visitor, OUT_OF_MEMORY. The cost is O(n), and O(log n) for
/// each event shown.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_visit(
    calendar: *mut nextev_calendar,
    visitor: nextev_visitor,
    context: *mut c_void,
) -> nextev_status {
    let visit = |handle: &mut Handle| {
        visitor.ok_or(INVALID_ARGUMENT)?;
        for token in handle.get().inner.tokens(|_| true)? {
            if handle.ask(visitor, token, context)? == Some(false) {
                break;
            }
        }
        Ok(())
    };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, visit) }
}

/// Reads one pending event with each call, with no sort and no allocation.
///
/// Start with `*cursor` at 0. The order is not promised, but is the same after the same calls. The
/// calendar may change between calls, and an event that stays pending is still read exactly once,
/// unless the calendar is shrunk or loaded.
///
/// Errors: EMPTY at the end, INVALID_ARGUMENT for a NULL cursor. The cost is O(peak pending events)
/// in all.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_scan(
    calendar: Option<&nextev_calendar>,
    cursor: Option<&mut u64>,
    event: Option<&mut MaybeUninit<nextev_event>>,
) -> nextev_status {
    with(calendar.zip(cursor), |(calendar, cursor)| {
        put(event, export(calendar.inner.clock, calendar.inner.scan(cursor).ok_or(EMPTY)?));
        Ok(())
    })
}

/// Reads the pending event with this `data` that will run first.
///
/// Errors: NOT_FOUND. The cost is O(n), with no sort and no allocation, and sooner for an event
/// that is near.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_find(
    calendar: Option<&mut nextev_calendar>,
    data: *mut c_void,
    event: Option<&mut MaybeUninit<nextev_event>>,
) -> nextev_status {
    answer(calendar, event, NOT_FOUND, |it| {
        it.inner.find(|callbacks| callbacks.data == data).map(|found| export(it.inner.clock, found))
    })
}

/// Stores the tokens of the first `capacity` pending events in running order, and reads into
/// `count` how many it stored. Unlike visit, it is quick for a few, however many are pending.
///
/// Errors: INVALID_ARGUMENT if `tokens` is NULL and `capacity` is not 0, OUT_OF_MEMORY. The cost is
/// that of taking this many events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_calendar_first_tokens(
    calendar: Option<&mut nextev_calendar>,
    tokens: *mut nextev_token,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> nextev_status {
    with(calendar.filter(|_| capacity == 0 || !tokens.is_null()), |it| {
        let first = it.inner.first_tokens(capacity)?.map(Token::to_bits);
        // SAFETY: the header allows only room for `capacity`.
        put(count, unsafe { put_all(first, tokens, capacity) });
        Ok(())
    })
}

/// Sorts `count` tokens into the order in which their events will run. With scan, this finds events
/// by any test of your own.
///
/// Errors: INVALID_ARGUMENT if `tokens` is NULL and `count` is not 0, NOT_FOUND if one is not
/// pending. The cost is O(count log count), with no allocation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_calendar_sort_tokens(
    calendar: Option<&nextev_calendar>,
    tokens: *mut nextev_token,
    count: usize,
) -> nextev_status {
    with(calendar, |it| {
        let order = |&token: &nextev_token| it.inner.order_of(import(token));
        // SAFETY: the header allows only NULL or `count` tokens, which may be read and written.
        unsafe {
            array(tokens, count)?
                .iter()
                .try_for_each(|token| order(token).map(drop).ok_or(NOT_FOUND))?;
            if count > 0 {
                std::slice::from_raw_parts_mut(tokens, count).sort_unstable_by_key(order);
            }
        }
        Ok(())
    })
}

/// Gives a hint for prefetching. It stores the `data` of up to `capacity` pending events that are
/// likely to run soon, in running order, and returns how many it stored. That is 0 if `data` is
/// NULL. Which events it names, if any, is not promised. If it named k events, ask again after you
/// have taken k + 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_calendar_upcoming_data(
    calendar: Option<&nextev_calendar>,
    data: *mut *mut c_void,
    capacity: usize,
) -> usize {
    let Some(calendar) = calendar else { return 0 };
    // SAFETY: the header allows only NULL or room for `capacity`.
    unsafe { put_all(calendar.inner.upcoming_data().map(|it| it.data), data, capacity) }
}

/// Cancels each event that is pending now, in running order. What their callbacks post stays. If a
/// callback fails, the events that have not been reached stay too.
///
/// Errors: OUT_OF_MEMORY. The cost is O(n log n).
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_cancel_all(
    calendar: *mut nextev_calendar,
) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, |it| cancel_where(it, |_, _| Ok(true))) }
}

/// Does as nextev_calendar_cancel_all, for the events that `matches` returns true for. It calls
/// that for each event just before it would cancel it.
///
/// Errors: INVALID_ARGUMENT if `matches` is NULL, OUT_OF_MEMORY. The cost is O(n log n).
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_cancel_if(
    calendar: *mut nextev_calendar,
    matches: nextev_visitor,
    context: *mut c_void,
) -> nextev_status {
    let cancel_if = |handle: &mut Handle| {
        matches.ok_or(INVALID_ARGUMENT)?;
        cancel_where(handle, |it, token| Ok(it.ask(matches, token, context)? == Some(true)))
    };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, cancel_if) }
}

/// Does as nextev_calendar_cancel_all, for the k events with this `data`, and reads how many it
/// cancelled.
///
/// Errors: OUT_OF_MEMORY. The cost is O(n + k log k).
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn nextev_calendar_cancel_data(
    calendar: *mut nextev_calendar,
    data: *mut c_void,
    cancelled: *mut usize,
) -> nextev_status {
    let cancel_data = |handle: &mut Handle| {
        let tokens = handle.get().inner.tokens(|callbacks| callbacks.data == data)?;
        let mut count = 0;
        for token in tokens {
            if handle.get().inner.is_pending(token) {
                cancel(handle, token)?;
                count += 1;
            }
        }
        // SAFETY: an out-parameter is NULL or writable.
        unsafe { put_raw(cancelled, count) };
        Ok(())
    };
    // SAFETY: the header allows only NULL or a live handle.
    unsafe { enter(calendar, cancel_data) }
}
