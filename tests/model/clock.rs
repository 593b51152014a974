//! What the models need to know about each kind of time, and its half of the twin functions.

use super::*;
use nextev::internals::*;
use std::cmp::Ordering;
use std::ffi::c_void;
use std::fmt::Debug;
use std::mem::MaybeUninit;

type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;
pub type Calendar = *mut nextev_calendar;
type Post<C> = unsafe extern "C-unwind" fn(
    Calendar,
    C,
    i64,
    nextev_callback,
    nextev_callback,
    *mut c_void,
    *mut u64,
) -> i32;
type PostEvery<C> = unsafe extern "C-unwind" fn(
    Calendar,
    C,
    C,
    i64,
    nextev_callback,
    nextev_callback,
    *mut c_void,
    *mut u64,
) -> i32;
type RunTo<C> = unsafe extern "C-unwind" fn(Calendar, C) -> i32;

pub trait Clock: Copy + PartialOrd + Debug + Default + 'static {
    type Other: Clock;
    const ID: u32;
    const EXTREMES: &[Self];
    const POST: Post<Self>;
    const POST_IN: Post<Self>;
    const POST_AHEAD: Post<Self>;
    const POST_EVERY: PostEvery<Self>;
    const RESET_TO: extern "C" fn(Option<&mut nextev_calendar>, Self) -> i32;
    const RESCHEDULE: unsafe extern "C-unwind" fn(Calendar, u64, Self) -> i32;
    const POP_UNTIL: unsafe extern "C-unwind" fn(Calendar, Self, *mut nextev_event) -> i32;
    const RUN_UNTIL: RunTo<Self>;
    const RUN_BEFORE: RunTo<Self>;
    const ADVANCE_TO: extern "C" fn(Option<&mut nextev_calendar>, Self) -> i32;
    const INSERT: extern "C" fn(Option<&mut nextev_event_queue>, Self, *mut c_void) -> i32;
    const PEEK: extern "C" fn(Option<&nextev_event_queue>, Out<Self>, Out<*mut c_void>) -> i32;
    const POP: extern "C" fn(Option<&mut nextev_event_queue>, Out<Self>, Out<*mut c_void>) -> i32;
    const LAST_TIME: extern "C" fn(Option<&nextev_event_queue>, Out<Self>) -> i32;
    const SET_TIME: extern "C" fn(Option<&mut nextev_queue_list>, Self) -> i32;

    fn units(count: i64) -> Self;
    /// Invalid if the sum overflows.
    fn plus(self, delay: Self) -> Self;
    fn minus(self, earlier: Self) -> f64;
    /// `self + count * period`; invalid if that overflows.
    fn occurrence(self, period: Self, count: u64) -> Self;
    fn is_valid(self) -> bool;
    fn bits(self) -> u64;
    fn of(event: &nextev_event) -> Self;
    fn now(calendar: &nextev_calendar) -> Self;

    /// What a structure whose clock is at `now` should say to this time.
    fn verdict(self, now: Self) -> i32 {
        first_of([unless(self.is_valid(), INVALID_TIME), unless(self >= now, TIME_IN_PAST)])
    }

    /// Mostly a little after `now`; sometimes before it, or absurd.
    fn choose(script: &Script, now: Self) -> Self {
        match script.byte() {
            252.. => script.pick(Self::EXTREMES),
            248.. => now.plus(Self::units(-1)),
            shape => now.plus(Self::units(script.delay(shape, script.byte().into()) as i64)),
        }
    }
}

impl Clock for i64 {
    type Other = f64;
    const ID: u32 = 0;
    const EXTREMES: &[Self] = &[i64::MIN, i64::MIN + 1, -1, 0, 1 << 32, i64::MAX - 1, i64::MAX];
    const POST: Post<Self> = nextev_calendar_post;
    const POST_IN: Post<Self> = nextev_calendar_post_in;
    const POST_AHEAD: Post<Self> = nextev_calendar_post_ahead;
    const POST_EVERY: PostEvery<Self> = nextev_calendar_post_every;
    const RESET_TO: extern "C" fn(Option<&mut nextev_calendar>, Self) -> i32 =
        nextev_calendar_reset_to;
    const RESCHEDULE: unsafe extern "C-unwind" fn(Calendar, u64, Self) -> i32 =
        nextev_calendar_reschedule;
    const POP_UNTIL: unsafe extern "C-unwind" fn(Calendar, Self, *mut nextev_event) -> i32 =
        nextev_calendar_pop_until;
    const RUN_UNTIL: RunTo<Self> = nextev_calendar_run_until;
    const RUN_BEFORE: RunTo<Self> = nextev_calendar_run_before;
    const ADVANCE_TO: extern "C" fn(Option<&mut nextev_calendar>, Self) -> i32 =
        nextev_calendar_advance_to;
    const INSERT: extern "C" fn(Option<&mut nextev_event_queue>, Self, *mut c_void) -> i32 =
        nextev_event_queue_insert;
    const PEEK: extern "C" fn(Option<&nextev_event_queue>, Out<Self>, Out<*mut c_void>) -> i32 =
        nextev_event_queue_peek;
    const POP: extern "C" fn(Option<&mut nextev_event_queue>, Out<Self>, Out<*mut c_void>) -> i32 =
        nextev_event_queue_pop;
    const LAST_TIME: extern "C" fn(Option<&nextev_event_queue>, Out<Self>) -> i32 =
        nextev_event_queue_last_time;
    const SET_TIME: extern "C" fn(Option<&mut nextev_queue_list>, Self) -> i32 =
        nextev_queue_list_set_time;

    fn units(count: i64) -> Self {
        count
    }
    fn plus(self, delay: Self) -> Self {
        self.checked_add(delay).unwrap_or(i64::MIN)
    }
    fn minus(self, earlier: Self) -> f64 {
        (i128::from(self) - i128::from(earlier)) as f64
    }
    fn occurrence(self, period: Self, count: u64) -> Self {
        (i128::from(self) + i128::from(period) * i128::from(count)).try_into().unwrap_or(i64::MIN)
    }
    fn is_valid(self) -> bool {
        self != i64::MIN
    }
    fn bits(self) -> u64 {
        self as u64
    }
    fn of(event: &nextev_event) -> Self {
        assert_eq!(event.time_f64, event.time as f64);
        event.time
    }
    fn now(calendar: &nextev_calendar) -> Self {
        nextev_calendar_now(Some(calendar))
    }
}

impl Clock for f64 {
    type Other = i64;
    const ID: u32 = 1;
    const EXTREMES: &[Self] =
        &[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 5e-324, -5e-324, f64::MIN, f64::MAX];
    const POST: Post<Self> = nextev_calendar_post_f64;
    const POST_IN: Post<Self> = nextev_calendar_post_in_f64;
    const POST_AHEAD: Post<Self> = nextev_calendar_post_ahead_f64;
    const POST_EVERY: PostEvery<Self> = nextev_calendar_post_every_f64;
    const RESET_TO: extern "C" fn(Option<&mut nextev_calendar>, Self) -> i32 =
        nextev_calendar_reset_to_f64;
    const RESCHEDULE: unsafe extern "C-unwind" fn(Calendar, u64, Self) -> i32 =
        nextev_calendar_reschedule_f64;
    const POP_UNTIL: unsafe extern "C-unwind" fn(Calendar, Self, *mut nextev_event) -> i32 =
        nextev_calendar_pop_until_f64;
    const RUN_UNTIL: RunTo<Self> = nextev_calendar_run_until_f64;
    const RUN_BEFORE: RunTo<Self> = nextev_calendar_run_before_f64;
    const ADVANCE_TO: extern "C" fn(Option<&mut nextev_calendar>, Self) -> i32 =
        nextev_calendar_advance_to_f64;
    const INSERT: extern "C" fn(Option<&mut nextev_event_queue>, Self, *mut c_void) -> i32 =
        nextev_event_queue_insert_f64;
    const PEEK: extern "C" fn(Option<&nextev_event_queue>, Out<Self>, Out<*mut c_void>) -> i32 =
        nextev_event_queue_peek_f64;
    const POP: extern "C" fn(Option<&mut nextev_event_queue>, Out<Self>, Out<*mut c_void>) -> i32 =
        nextev_event_queue_pop_f64;
    const LAST_TIME: extern "C" fn(Option<&nextev_event_queue>, Out<Self>) -> i32 =
        nextev_event_queue_last_time_f64;
    const SET_TIME: extern "C" fn(Option<&mut nextev_queue_list>, Self) -> i32 =
        nextev_queue_list_set_time_f64;

    fn units(count: i64) -> Self {
        count as f64 * 0.1
    }
    fn plus(self, delay: Self) -> Self {
        self + delay
    }
    fn minus(self, earlier: Self) -> f64 {
        self - earlier
    }
    fn occurrence(self, period: Self, count: u64) -> Self {
        self + count as f64 * period
    }
    fn is_valid(self) -> bool {
        self.is_finite()
    }
    fn bits(self) -> u64 {
        (self + 0.0).to_bits()
    }
    fn of(event: &nextev_event) -> Self {
        assert_eq!(event.time, i64::MIN);
        event.time_f64
    }
    fn now(calendar: &nextev_calendar) -> Self {
        nextev_calendar_now_f64(Some(calendar))
    }
}

/// A valid time as a map's key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ordered<C>(pub C);

impl<C: Clock> Eq for Ordered<C> {}

impl<C: Clock> PartialOrd for Ordered<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Clock> Ord for Ordered<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.partial_cmp(&other.0).unwrap()
    }
}
