//! The calendar's C API: the handle and its settings.

mod dispatch;

mod inspect;

mod post;

mod change;

mod run;

mod visit;

#[cfg(feature = "_internals")]
pub mod exports {
    pub use super::{change::*, inspect::*, post::*, run::*, visit::*, *};
}

use super::*;
use crate::calendar::{Calendar, Event, Interrupter, Token};
use crate::memory::Pointing;
use dispatch::prepare_unwinder;
use std::borrow::Borrow;
use std::ffi::c_void;
use std::num::NonZeroU64;

/// A clock, which starts at 0, and its pending events.
///
/// Events run by time, then by higher priority, then in the order in which they were posted. An
/// event stops being pending, and the clock moves, before its callback is called. The calendar's
/// memory is in proportion to the most events that have been pending.
pub struct nextev_calendar {
    pub(super) inner: Calendar<Callbacks>,
    /// All that the quick ways ask, in one word: `CALLBACK` for each callback or run that is open,
    /// plus `FAILING` and `TRACED` where they apply, plus the clock's number.
    mode: u32,
    pub(super) first_refusal: Status,
    /// The out-parameter of the post in progress, for which there is no register left.
    token_out: *mut nextev_token,
    user_data: *mut c_void,
    trace: nextev_trace_hook,
    trace_context: *mut c_void,
    failure: *mut c_void,
}

/// There is a hook.
const TRACED: u32 = 2;
/// The callback that is returning has failed.
const FAILING: u32 = 4;
const CALLBACK: u32 = 8;

/// What a handle points to. Another thread reads `interrupter`, so no `&mut` may cover that.
#[repr(C)]
struct Allocation {
    calendar: nextev_calendar,
    interrupter: Interrupter,
}

/// Names a pending event.
///
/// A token is never 0, and never names a later event of its calendar, unless that is loaded from an
/// earlier state. On another calendar it may name an unrelated event.
pub type nextev_token = u64;

/// What an event does when it runs or is cancelled. It may be NULL.
pub type nextev_callback =
    Option<unsafe extern "C-unwind" fn(calendar: *mut nextev_calendar, data: *mut c_void)>;

/// A function that is shown an event, and answers a question about it. The pointer to the event is
/// good only during the call.
pub type nextev_visitor = Option<
    unsafe extern "C-unwind" fn(
        calendar: *mut nextev_calendar,
        event: *const nextev_event,
        context: *mut c_void,
    ) -> bool,
>;

/// A function that is told what has just been done to an event, before any callback of that event
/// is called.
pub type nextev_trace_hook = Option<
    unsafe extern "C-unwind" fn(
        calendar: *mut nextev_calendar,
        action: nextev_action,
        event: *const nextev_event,
        context: *mut c_void,
    ),
>;

/// A copy of an event.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nextev_event {
    /// Its time, as nextev_calendar_now would give it.
    pub time: i64,
    /// Its time, as nextev_calendar_now_f64 would give it.
    pub time_f64: f64,
    /// Among events of one time, the higher runs first.
    pub priority: i64,
    /// What posting it returned.
    pub token: nextev_token,
    /// What it does when it runs.
    pub process: nextev_callback,
    /// What it does when it is cancelled.
    pub cancel: nextev_callback,
    /// What its callbacks are given.
    pub data: *mut c_void,
}

#[derive(Clone, Copy)]
pub(super) struct Callbacks {
    pub process: nextev_callback,
    pub cancel: nextev_callback,
    pub data: *mut c_void,
}

/// Most callbacks start by reading their data, which in a large model is long out of cache.
impl Pointing for Callbacks {
    fn target(&self) -> *const u8 {
        self.data.cast()
    }
}

#[inline(always)]
fn export(clock: Clock, event: Event<impl Borrow<Callbacks>>) -> nextev_event {
    let Callbacks { process, cancel, data } = *event.payload.borrow();
    nextev_event {
        time: ticks(clock, event.time),
        time_f64: clock.real(event.time),
        priority: event.priority,
        token: event.token.0.get(),
        process,
        cancel,
        data,
    }
}

#[inline(always)]
fn ticks(clock: Clock, key: i64) -> i64 {
    if clock == Clock::Ticks { key } else { NO_TIME }
}

/// 0 becomes another token that is never issued.
#[inline(always)]
fn import(token: nextev_token) -> Token {
    Token(NonZeroU64::new(token).unwrap_or(NonZeroU64::MIN))
}

impl nextev_calendar {
    #[inline(always)]
    pub(super) fn idle(&mut self) -> Result<&mut Self> {
        if self.mode >= CALLBACK { Err(BUSY) } else { Ok(self) }
    }

    /// Passes on what a post or reschedule came to, and remembers the first refusal.
    #[inline(always)]
    fn note<T>(&mut self, result: Result<T>) -> Result<T> {
        if let Err(refusal) = result
            && refusal != NOT_FOUND
            && self.first_refusal == OK
        {
            self.first_refusal = refusal;
        }
        result
    }

    fn reset_to(&mut self, start: i64) -> Result {
        self.idle()?.inner.reset_to(start)?;
        self.first_refusal = OK;
        Ok(())
    }

    fn get(&self, token: Token) -> Option<nextev_event> {
        self.inner.get(token).map(|event| export(self.inner.clock, event))
    }

    /// For this repository's tests.
    #[cfg(feature = "_internals")]
    pub fn probe(&mut self) -> &mut Calendar<impl Sized + use<>> {
        &mut self.inner
    }
}

/// Makes an empty calendar. It returns NULL for an unknown clock, or if memory runs out.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_new(clock: nextev_clock) -> *mut nextev_calendar {
    prepare_unwinder();
    let parts = clock_from(clock).zip(Calendar::new().ok());
    let allocation = parts.map(|(clock, mut inner)| {
        inner.clock = clock;
        let interrupter = inner.interrupter();
        let calendar = nextev_calendar {
            inner: inner.prefetching_targets(),
            mode: clock as u32,
            first_refusal: OK,
            token_out: std::ptr::null_mut(),
            user_data: std::ptr::null_mut(),
            trace: None,
            trace_context: std::ptr::null_mut(),
            failure: std::ptr::null_mut(),
        };
        Allocation { calendar, interrupter }
    });
    new_handle(allocation).cast()
}

/// Frees the calendar and calls no callback.
///
/// Errors: BUSY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_calendar_free(calendar: *mut nextev_calendar) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle, which is not used again.
    unsafe {
        if calendar.as_mut().is_some_and(|it| it.idle().is_err()) {
            return BUSY.0;
        }
        free_handle(calendar.cast::<Allocation>())
    }
}

/// Starts the calendar afresh, for another run of the same model.
///
/// It removes every event without calling a callback, and sets the clock, the statistics and the
/// fingerprint to 0. The memory and the settings stay, and old tokens name nothing.
///
/// The lists, resources and levels that take their time from this calendar keep their entities and
/// values. Their statistics, and their entities' arrival times, start again at time 0.
///
/// Errors: BUSY. The cost is O(peak pending events).
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_reset(calendar: Option<&mut nextev_calendar>) -> nextev_status {
    with(calendar, |calendar| calendar.reset_to(0))
}

/// Does as nextev_calendar_reset, but starts everything at `time`, which may be negative.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_reset_to(
    calendar: Option<&mut nextev_calendar>,
    time: i64,
) -> nextev_status {
    with(calendar, |it| key(it.idle()?.inner.clock, time).and_then(|start| it.reset_to(start)))
}

/// Does as nextev_calendar_reset_to, on an f64 clock.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_reset_to_f64(
    calendar: Option<&mut nextev_calendar>,
    time: f64,
) -> nextev_status {
    with(calendar, |it| key(it.idle()?.inner.clock, time).and_then(|start| it.reset_to(start)))
}

/// Makes room for `additional` more events, so that the large tables need not grow.
///
/// Errors: FULL, OUT_OF_MEMORY. The cost is O(n + additional).
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_reserve(
    calendar: Option<&mut nextev_calendar>,
    additional: usize,
) -> nextev_status {
    with(calendar, |calendar| Ok(calendar.inner.reserve(additional)?))
}

/// Gives back the memory that the pending events do not need. Tokens stay valid.
///
/// Errors: OUT_OF_MEMORY, as it copies what is pending. The cost is O(n log n + peak pending
/// events).
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_shrink_to_fit(
    calendar: Option<&mut nextev_calendar>,
) -> nextev_status {
    with(calendar, |calendar| Ok(calendar.inner.shrink_to_fit()?))
}

/// Stores a pointer, so that callbacks can reach their model.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_set_user_data(
    calendar: Option<&mut nextev_calendar>,
    data: *mut c_void,
) -> nextev_status {
    apply(calendar, |calendar| calendar.user_data = data)
}

/// Returns the pointer that was stored, which is NULL at first.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_user_data(calendar: Option<&nextev_calendar>) -> *mut c_void {
    calendar.map_or(std::ptr::null_mut(), |calendar| calendar.user_data)
}

/// Switches the fingerprint on, starting it from 0, or off.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_set_fingerprint(
    calendar: Option<&mut nextev_calendar>,
    on: bool,
) -> nextev_status {
    apply(calendar, |calendar| calendar.inner.set_fingerprint(on))
}

/// Returns a hash of the times and priorities of the events taken, in their order, or 0 while it is
/// switched off. It is the same on every CPU and in every release, so it tells whether two runs
/// agree.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_fingerprint(calendar: Option<&nextev_calendar>) -> u64 {
    calendar.map_or(0, |calendar| calendar.inner.fingerprint())
}

/// Sets the trace hook, or removes it if `hook` is NULL. The hook is also told of what it does
/// itself.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_set_trace(
    calendar: Option<&mut nextev_calendar>,
    hook: nextev_trace_hook,
    context: *mut c_void,
) -> nextev_status {
    with(calendar, |calendar| {
        (calendar.trace, calendar.trace_context) = (hook, context);
        calendar.mode = calendar.mode & !TRACED | if hook.is_some() { TRACED } else { 0 };
        Ok(())
    })
}

/// Lets a callback fail without unwinding through the library, as one that has caught an exception
/// must. Make it the callback's last call on the calendar.
///
/// When the callback returns, the function that called it returns NEXTEV_STOPPED at once, and calls
/// no other callback. What it had done stands: the event in hand is used up, or has been posted or
/// moved. `failure` is any pointer, for nextev_calendar_take_failure to hand back.
///
/// Errors: INVALID_ARGUMENT outside a callback.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_fail(
    calendar: Option<&mut nextev_calendar>,
    failure: *mut c_void,
) -> nextev_status {
    apply(calendar.filter(|it| it.mode >= CALLBACK), |it| {
        (it.mode, it.failure) = (it.mode | FAILING, failure);
    })
}

/// Returns the pointer that was last given to nextev_calendar_fail, and forgets it. It is NULL if
/// there is none, which tells a plain stop from a failure.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_calendar_take_failure(
    calendar: Option<&mut nextev_calendar>,
) -> *mut c_void {
    calendar.map_or(std::ptr::null_mut(), |it| std::mem::take(&mut it.failure))
}
