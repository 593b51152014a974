//! The event queue's C API.

use super::*;
use crate::event_queue::{EventQueue, Offer};
use std::ffi::c_void;

/// A heap of timed events, with no priorities and no cancelling.
///
/// Events of one time leave in the order in which they came, and masses of them are cheap. Every
/// operation has a worst-case bound, apart from the growth of the heap. A time before the last one
/// popped is refused. Until the first pop any time is accepted, even a negative one, and a peek
/// restricts nothing.
pub struct nextev_event_queue {
    inner: EventQueue<*mut c_void>,
    clock: Clock,
}

/// An event that joins a group makes no call here. The others end in a jump, so that it saves no
/// registers for them.
#[inline(always)]
fn insert<C: Time>(
    queue: Option<&mut nextev_event_queue>,
    time: C,
    event: *mut c_void,
) -> nextev_status {
    #[inline(never)]
    extern "C" fn single(
        it: &mut nextev_event_queue,
        time: i64,
        event: *mut c_void,
    ) -> nextev_status {
        status(it.inner.insert_single(time, event).map_err(Status::from))
    }
    #[inline(never)]
    extern "C" fn crowded(
        it: &mut nextev_event_queue,
        time: i64,
        event: *mut c_void,
    ) -> nextev_status {
        status(it.inner.insert_crowded(time, event).map_err(Status::from))
    }
    let Some(queue) = queue else { return INVALID_ARGUMENT.0 };
    let time = match key(queue.clock, time) {
        Ok(time) => time,
        Err(refusal) => return refusal.0,
    };
    match queue.inner.offer(time, event) {
        Offer::Appended => OK.0,
        Offer::Single(event) => single(queue, time, event),
        Offer::Crowded(event) => crowded(queue, time, event),
    }
}

#[inline(always)]
fn peek<C: Time>(
    queue: Option<&nextev_event_queue>,
    time: Option<&mut MaybeUninit<C>>,
    event: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    with(queue, |queue| {
        expect_clock::<C>(queue.clock)?;
        let (key, &next) = queue.inner.peek().ok_or(EMPTY)?;
        put(time, C::from_key(key));
        put(event, next);
        Ok(())
    })
}

/// Likewise.
#[inline(always)]
fn pop<C: Time>(
    mut queue: Option<&mut nextev_event_queue>,
    time: Option<&mut MaybeUninit<C>>,
    event: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    if let Some(it) = &mut queue
        && it.clock == C::CLOCK
        && let Some((key, next)) = it.inner.try_pop()
    {
        put(time, C::from_key(key));
        put(event, next);
        return OK.0;
    }
    pop_slowly(queue, time, event)
}

#[inline(never)]
extern "C" fn pop_slowly<C: Time>(
    queue: Option<&mut nextev_event_queue>,
    time: Option<&mut MaybeUninit<C>>,
    event: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    with(queue, |queue| {
        expect_clock::<C>(queue.clock)?;
        let (key, next) = queue.inner.pop_slowly().ok_or(EMPTY)?;
        put(time, C::from_key(key));
        put(event, next);
        Ok(())
    })
}

fn last_time<C: Time>(
    queue: Option<&nextev_event_queue>,
    time: Option<&mut MaybeUninit<C>>,
) -> nextev_status {
    with(queue, |queue| {
        expect_clock::<C>(queue.clock)?;
        put(time, C::from_key(queue.inner.last_time().ok_or(EMPTY)?));
        Ok(())
    })
}

/// Makes an empty queue. It returns NULL for an unknown clock, or if memory runs out.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_new(clock: nextev_clock) -> *mut nextev_event_queue {
    new_handle(
        clock_from(clock).map(|clock| nextev_event_queue { inner: EventQueue::new(), clock }),
    )
}

/// Frees the queue, whatever it holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_event_queue_free(queue: *mut nextev_event_queue) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle, which is not used again.
    unsafe { free_handle(queue) }
}

/// Adds an event.
///
/// Errors: TIME_IN_PAST, OUT_OF_MEMORY. The cost is O(log n).
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_insert(
    queue: Option<&mut nextev_event_queue>,
    time: i64,
    event: *mut c_void,
) -> nextev_status {
    insert(queue, time, event)
}

/// Does as nextev_event_queue_insert, on an f64 clock.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_insert_f64(
    queue: Option<&mut nextev_event_queue>,
    time: f64,
    event: *mut c_void,
) -> nextev_status {
    insert(queue, time, event)
}

/// Reads the next event.
///
/// Errors: EMPTY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_peek(
    queue: Option<&nextev_event_queue>,
    time: Option<&mut MaybeUninit<i64>>,
    event: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    peek(queue, time, event)
}

/// Does as nextev_event_queue_peek, on an f64 clock.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_peek_f64(
    queue: Option<&nextev_event_queue>,
    time: Option<&mut MaybeUninit<f64>>,
    event: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    peek(queue, time, event)
}

/// Removes the next event.
///
/// Errors: EMPTY. The cost is O(log n).
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_pop(
    queue: Option<&mut nextev_event_queue>,
    time: Option<&mut MaybeUninit<i64>>,
    event: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    pop(queue, time, event)
}

/// Does as nextev_event_queue_pop, on an f64 clock.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_pop_f64(
    queue: Option<&mut nextev_event_queue>,
    time: Option<&mut MaybeUninit<f64>>,
    event: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    pop(queue, time, event)
}

/// Reads the time last popped, the earliest that insert accepts.
///
/// Errors: EMPTY before any pop.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_last_time(
    queue: Option<&nextev_event_queue>,
    time: Option<&mut MaybeUninit<i64>>,
) -> nextev_status {
    last_time(queue, time)
}

/// Does as nextev_event_queue_last_time, on an f64 clock.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_last_time_f64(
    queue: Option<&nextev_event_queue>,
    time: Option<&mut MaybeUninit<f64>>,
) -> nextev_status {
    last_time(queue, time)
}

/// Returns the number of events.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_len(queue: Option<&nextev_event_queue>) -> usize {
    queue.map_or(0, |queue| queue.inner.len())
}

/// Returns whether there are no events.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_is_empty(queue: Option<&nextev_event_queue>) -> bool {
    queue.is_none_or(|queue| queue.inner.is_empty())
}

/// Removes every event, and forgets the time last popped. The queue keeps its memory.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_clear(
    queue: Option<&mut nextev_event_queue>,
) -> nextev_status {
    apply(queue, |queue| queue.inner.clear())
}

/// Makes room for `additional` more events, so that inserting them allocates nothing.
///
/// Errors: OUT_OF_MEMORY. The cost is O(n).
#[unsafe(no_mangle)]
pub extern "C" fn nextev_event_queue_reserve(
    queue: Option<&mut nextev_event_queue>,
    additional: usize,
) -> nextev_status {
    with(queue, |queue| Ok(queue.inner.reserve(additional)?))
}
