//! The calendar beside a `BTreeMap`, with operations from inside its callbacks too.

mod inspect;
pub mod rare;
mod run;
mod saving;
mod state;

use super::allocator::{in_library, in_test};
use super::clock::{Calendar, Clock};
use super::*;
use nextev::internals::*;
use rare::{Call, RarePaths};
use state::*;
use std::collections::VecDeque;
use std::ffi::c_void;

/// Few enough that aged scripts run out of them.
const AGED_SLOTS: usize = 600;

struct Model<'a, C> {
    script: &'a Script<'a>,
    calendar: Calendar,
    aged: bool,
    rare_paths: RarePaths,
    state: RefCell<State<C>>,
    traced: RefCell<Vec<(u32, Event<C>)>>,
    /// For each cancelling call in progress, the tokens whose callbacks are still to come.
    cancelling: RefCell<Vec<VecDeque<u64>>>,
    /// Which priorities are in use. Only zeros take another path than a mix.
    priorities: Cell<u8>,
    depth: Cell<u32>,
    run: Cell<Option<run::Run<C>>>,
    saved: RefCell<Option<saving::Saved<C>>>,
}

/// Such events have no cancel callback, which lets a cancel take the quick way.
fn is_silent(data: usize) -> bool {
    data % 3 == 1
}

fn seen<C: Clock>(event: &nextev_event) -> Event<C> {
    Event {
        time: C::of(event),
        priority: event.priority,
        token: event.token,
        data: event.data as _,
    }
}

/// Runs the test's side of a callback.
fn called<C: Clock, R>(calendar: Calendar, body: impl FnOnce(&Model<C>) -> R) -> R {
    let model = unsafe { &*nextev_calendar_user_data(calendar.as_ref()).cast::<Model<C>>() };
    model.depth.set(model.depth.get() + 1);
    let result = in_test(|| body(model));
    model.depth.set(model.depth.get() - 1);
    result
}

extern "C-unwind" fn on_cancel<C: Clock>(calendar: Calendar, data: *mut c_void) {
    called(calendar, |model: &Model<C>| {
        let token = model.next_victim().expect("no cancel callback is due");
        assert_eq!(model.state.borrow_mut().remove(CANCEL, token).data, data as usize);
        model.meddle();
    });
}

extern "C-unwind" fn on_trace<C: Clock>(
    calendar: Calendar,
    action: u32,
    event: *const nextev_event,
    _: *mut c_void,
) {
    called(calendar, |model: &Model<C>| {
        model.traced.borrow_mut().push((action, seen(unsafe { &*event })))
    });
}

extern "C-unwind" fn is_multiple(_: Calendar, event: *const nextev_event, of: *mut c_void) -> bool {
    unsafe { (*event).data as usize }.is_multiple_of(of as usize)
}

impl<C: Clock> Model<'_, C> {
    #[allow(clippy::mut_from_ref)]
    fn handle(&self) -> Option<&mut nextev_calendar> {
        unsafe { self.calendar.as_mut() }
    }

    fn now(&self) -> C {
        self.state.borrow().now
    }

    fn priority(&self) -> i64 {
        let random = self.script.random();
        match self.priorities.get() % 8 {
            0..3 => 0,
            3 => (random % 3) as i64 - 1,
            4 => random as i64,
            5 => -self.state.borrow().calls,
            6 => i64::from(random.is_multiple_of(50)),
            _ => [i64::MIN, i64::MAX, 0][random as usize % 3],
        }
    }

    /// Mostly one that was issued, of late or long ago; sometimes the next event's, or a forgery.
    fn token(&self) -> u64 {
        let (state, random) = (self.state.borrow(), self.script.random());
        let recent = (random >> 8) as usize % (2 * state.pending.len() + 1);
        let issued = state.issued.iter().rev().nth(recent).copied().unwrap_or(0);
        match random % 16 {
            0 => random,
            1 => issued ^ (1 << ((random >> 4) % 64)),
            2 => (issued as u32 as u64) | (u64::from(u32::MAX) - (random >> 61)) << 32,
            3 => *state.issued.get(recent).unwrap_or(&0),
            4 | 5 => state.first().map_or(0, |event| event.token),
            _ => issued,
        }
    }

    /// Mostly that of a pending event.
    fn data(&self) -> usize {
        let event = self.state.borrow().get(self.token());
        event.map_or(self.script.random() as usize % 8, |event| event.data)
    }

    /// Posts at `time`; or with `kind` 1 after that delay, 2 ahead of its equals, or 3 a series.
    fn post(&self, kind: usize, when: C) {
        let _call = self.calling([Call::Post, Call::Post, Call::PostAhead, Call::PostEvery][kind]);
        let (now, priority) = (self.now(), self.priority());
        let time = if kind == 1 { now.plus(when) } else { when };
        let delay = if kind == 1 { when.verdict(C::default()) } else { OK };
        let period = (kind == 3).then(|| C::choose(self.script, C::default()));
        let repeats =
            unless(period.is_none_or(|it| it.is_valid() && it > C::default()), INVALID_TIME);
        let mut expected = first_of([delay, repeats, time.verdict(now)]);
        // Some events share their data.
        let calls = self.state.borrow().calls as usize;
        let (data, mut token) = (if calls.is_multiple_of(11) { calls % 8 } else { calls }, 0);
        let process = Some(run::on_process::<C> as _);
        let cancel = (!is_silent(data)).then_some(on_cancel::<C> as _);
        let failures = allocator::failures();
        let status = in_library(|| unsafe {
            let (calendar, data) = (self.calendar, data as _);
            let Some(period) = period else {
                let post = [C::POST, C::POST_IN, C::POST_AHEAD][kind];
                return post(calendar, when, priority, process, cancel, data, &mut token);
            };
            C::POST_EVERY(calendar, when, period, priority, process, cancel, data, &mut token)
        });
        let excused = (status == FULL && self.aged)
            || (status == OUT_OF_MEMORY && allocator::failures() > failures);
        if expected == OK && excused {
            expected = status;
        }
        assert_eq!((status, token != 0), (expected, expected == OK));
        let mut state = self.state.borrow_mut();
        state.note(status);
        if status == OK {
            state.series.extend(period.map(|period| (token, (time, period, 0))));
            state.put(POST, Event { time, priority, token, data }, kind == 2);
            state.issued.push(token);
        }
    }

    fn reschedule(&self, token: u64, time: Option<C>) {
        let priority = self.priority();
        let old = self.state.borrow().get(token);
        let _call = self.calling(match time {
            None => Call::SetPriority,
            Some(time) if old.is_some_and(|old| time < old.time) => Call::BringForward,
            Some(_) => Call::Postpone,
        });
        let verdict = time.map_or(OK, |time| time.verdict(self.now()));
        let expected = first_of([verdict, unless(old.is_some(), NOT_FOUND)]);
        let moved = attempt(expected, || match time {
            Some(time) => unsafe { C::RESCHEDULE(self.calendar, token, time) },
            None => unsafe { nextev_calendar_set_priority(self.calendar, token, priority) },
        });
        let mut state = self.state.borrow_mut();
        state.note(first_of([expected, unless(moved, OUT_OF_MEMORY)]));
        if moved {
            if let (Some(time), Some(series)) = (time, state.series.get_mut(&token)) {
                *series = (time, series.1, 0);
            }
            let old = old.unwrap();
            let new = time.map_or(Event { priority, ..old }, |time| Event { time, ..old });
            state.put(RESCHEDULE, new, false);
        }
    }

    fn set_passive(&self, passive: bool) {
        let token = self.token();
        let expected = unless(self.state.borrow().get(token).is_some(), NOT_FOUND);
        if attempt(expected, || nextev_calendar_set_passive(self.handle(), token, passive)) {
            let all = &mut self.state.borrow_mut().passive;
            all.remove(&token);
            all.extend(passive.then_some(token));
        }
    }

    fn next_victim(&self) -> Option<u64> {
        let mut cancelling = self.cancelling.borrow_mut();
        let (victims, mut state) = (cancelling.last_mut()?, self.state.borrow_mut());
        loop {
            match state.get(victims.pop_front()?) {
                Some(event) if is_silent(event.data) => _ = state.remove(CANCEL, event.token),
                Some(event) => return Some(event.token),
                None => {}
            }
        }
    }

    /// `call` says whether it went ahead.
    fn expect_cancels(&self, victims: VecDeque<u64>, call: impl FnOnce() -> bool) {
        self.cancelling.borrow_mut().push(victims);
        assert!(!call() || self.next_victim().is_none());
        self.cancelling.borrow_mut().pop();
    }

    fn cancel(&self, token: u64) {
        let _call = self.calling(Call::Cancel);
        let expected = unless(self.state.borrow().get(token).is_some(), NOT_FOUND);
        self.expect_cancels([token].into(), || {
            assert_eq!(
                in_library(|| unsafe { nextev_calendar_cancel(self.calendar, token) }),
                expected
            );
            true
        });
    }

    fn cancel_many(&self, every: usize) {
        let _call = self.calling(Call::CancelMany);
        let events: Vec<_> = self.state.borrow().pending.values().copied().collect();
        let victims = events.iter().filter(|it| it.data.is_multiple_of(every)).map(|it| it.token);
        self.expect_cancels(victims.collect(), || {
            attempt(OK, || match every {
                1 => unsafe { nextev_calendar_cancel_all(self.calendar) },
                _ => unsafe {
                    nextev_calendar_cancel_if(self.calendar, Some(is_multiple), every as _)
                },
            })
        });
    }

    fn cancel_data(&self) {
        let _call = self.calling(Call::CancelMany);
        let (data, mut count) = (self.data(), usize::MAX);
        let events: Vec<_> = self.state.borrow().pending.values().copied().collect();
        let victims: VecDeque<_> =
            events.iter().filter(|it| it.data == data).map(|it| it.token).collect();
        let (all, read) = (victims.len(), self.script.at.get());
        self.expect_cancels(victims, || {
            let done = attempt(OK, || unsafe {
                nextev_calendar_cancel_data(self.calendar, data as _, &mut count)
            });
            // A callback that meddles may cancel some of them first.
            assert!(!done || count == all || (count < all && self.script.at.get() > read));
            done
        });
    }

    fn seldom_used(&self) {
        match self.script.byte() % 8 {
            0 | 1 => self.post(3, C::choose(self.script, self.now())),
            2 | 3 => (0..self.script.count().min(40)).for_each(|it| self.set_passive(it % 4 < 3)),
            4 => self.scan(),
            5 => {
                assert_eq!(unsafe { nextev_calendar_interrupt(self.calendar) }, OK);
                self.state.borrow_mut().interrupted = true;
            }
            _ => self.cancel_data(),
        }
    }

    fn configure(&self) {
        let (on, mut state) = (self.script.pick(&[true, false]), self.state.borrow_mut());
        match self.script.byte() % 8 {
            0 => {
                let hook = on.then_some(on_trace::<C> as _);
                assert_eq!(
                    nextev_calendar_set_trace(self.handle(), hook, std::ptr::null_mut()),
                    OK
                );
                assert_eq!(state.trace.take().unwrap_or_default(), self.traced.take());
                state.trace = on.then(Vec::new);
            }
            1 => {
                assert_eq!(nextev_calendar_set_fingerprint(self.handle(), on), OK);
                state.fingerprint = on.then_some(0);
            }
            2 => {
                state.limit = self.script.pick(&[0, 0, 1, 40]);
                assert_eq!(nextev_calendar_set_same_time_limit(self.handle(), state.limit), OK);
            }
            3 => {
                let _call = self.calling(Call::Shrink);
                attempt(OK, || nextev_calendar_shrink_to_fit(self.handle()));
            }
            4 if !self.aged => _ = attempt(OK, || nextev_calendar_reserve(self.handle(), 300)),
            5 if on => {
                let _call = self.calling(Call::Reset);
                let start = self.script.pick(&[None, Some(C::choose(self.script, C::units(-500)))]);
                let valid = unless(start.is_none_or(C::is_valid), INVALID_TIME);
                let expected = first_of([unless(self.depth.get() == 0, BUSY), valid]);
                let reset = || {
                    start.map_or_else(
                        || nextev_calendar_reset(self.handle()),
                        |it| C::RESET_TO(self.handle(), it),
                    )
                };
                assert_eq!(in_library(reset), expected);
                if expected == OK {
                    state.reset(start.unwrap_or_default());
                }
            }
            6 if on => self.priorities.set(self.script.byte()),
            _ => {
                let status = C::Other::ADVANCE_TO(self.handle(), Default::default());
                assert_eq!(status, if self.depth.get() > 0 { BUSY } else { WRONG_CLOCK });
            }
        }
    }

    /// What a callback does, beyond being checked.
    fn meddle(&self) {
        if self.depth.get() < 3 && self.script.random().is_multiple_of(64) && !self.script.is_over()
        {
            assert_eq!(unsafe { nextev_calendar_free(self.calendar) }, BUSY);
            self.operate();
        }
    }

    fn operate(&self) {
        let _call = self.calling(Call::Other);
        let script = self.script;
        let later = |shape, index| self.now().plus(C::units(script.delay(shape, index) as i64));
        let bulk = |step: &dyn Fn(C)| {
            let shape = script.byte();
            (0..script.count()).for_each(|index| step(later(shape, index)));
        };
        match script.byte() % 64 {
            0..8 => self.post(0, C::choose(script, self.now())),
            8..11 => self.post(1, C::choose(script, C::default())),
            11..13 => self.post(2, C::choose(script, self.now())),
            13..16 => self.reschedule(self.token(), Some(C::choose(script, self.now()))),
            16..18 => self.reschedule(self.token(), None),
            18..22 => self.cancel(self.token()),
            22..25 => self.look(),
            25 => self.check_tokens(),
            26 => self.save_or_load(),
            27 | 28 => self.find(),
            29 => self.seldom_used(),
            30..37 => bulk(&|time| self.post(0, time)),
            37 => bulk(&|time| self.post(script.random() as usize % 2 * 2, time)),
            38 if script.byte() < 160 => bulk(&|time| self.reschedule(self.token(), Some(time))),
            // Behind its equals, as when a simulator works every time out again.
            38 => bulk(&|_| {
                let token = self.token();
                let time = self.state.borrow().get(token).map(|event| event.time);
                self.reschedule(token, time);
            }),
            39 => bulk(&|time| {
                self.cancel(self.token());
                self.post(0, time);
            }),
            40 => bulk(&|time| {
                self.post(0, time);
                self.look();
            }),
            41 => self.visit(script.pick(&[1, 3, usize::MAX])),
            42 if script.byte() < 128 => self.cancel_many(script.pick(&[1, 2, 7])),
            42..47 => self.configure(),
            47 => self.stop(),
            _ => self.take_some(),
        }
        self.check_counts();
    }

    fn check_counts(&self) {
        let (calendar, state) = (self.handle().map(|it| &*it), self.state.borrow());
        assert_eq!(C::now(calendar.unwrap()), state.now);
        assert_eq!(nextev_calendar_len(calendar), state.pending.len());
        assert_eq!(nextev_calendar_active_len(calendar), state.pending.len() - state.passive.len());
        assert_eq!(nextev_calendar_first_refusal(calendar), state.first_refusal);
        assert_eq!(nextev_calendar_concurrent_events(calendar), state.concurrent);
        assert_eq!(nextev_calendar_fingerprint(calendar), state.fingerprint.unwrap_or(0));
        let mut counts = [std::mem::MaybeUninit::new(u64::MAX); 3];
        let [instants, events, most] = counts.each_mut().map(Some);
        assert_eq!(nextev_calendar_same_time_stats(calendar, instants, events, most), OK);
        assert_eq!(counts.map(|count| unsafe { count.assume_init() }), state.same_time);
    }
}

pub fn play<C: Clock>(script: &Script, flags: u8) -> Summary {
    let mut summary = Summary::default();
    let model = Model::<C> {
        script,
        rare_paths: RarePaths::new(script, flags & RARE != 0),
        calendar: in_library(|| nextev_calendar_new(C::ID)),
        aged: flags & AGED != 0,
        state: RefCell::default(),
        traced: RefCell::default(),
        cancelling: RefCell::default(),
        priorities: Cell::new(script.byte()),
        depth: Cell::new(0),
        run: Cell::new(None),
        saved: RefCell::default(),
    };
    if model.calendar.is_null() {
        return summary;
    }
    nextev_calendar_set_user_data(model.handle(), (&raw const model).cast_mut().cast());
    if flags & PORTABLE != 0 {
        model.handle().unwrap().probe().use_portable_path();
    }
    if model.aged {
        (0..100).for_each(|_| model.post(0, C::default()));
        model.drain();
        model.handle().unwrap().probe().age(3, AGED_SLOTS);
    }
    while !script.is_over() {
        model.operate();
        if flags & RARE != 0 {
            model.mix_calls();
        }
        let shape = model.handle().unwrap().probe().check();
        let now = [shape.rungs, shape.delay_lanes, shape.overflow_lanes];
        summary.reached = std::array::from_fn(|index| summary.reached[index].max(now[index]));
    }
    model.drain();
    model.check_counts();
    assert_eq!(in_library(|| unsafe { nextev_calendar_free(model.calendar) }), OK);

    let mut state = model.state.into_inner();
    assert_eq!(state.trace.unwrap_or_default(), model.traced.into_inner());
    summary.rare_counts = model.rare_paths.finish();
    summary.operations = state.calls as u64;
    summary.tokens = state.issued.iter().fold(0, |hash: u64, token| hash.rotate_left(7) ^ token);
    state.issued.sort_unstable();
    assert!(state.issued.is_sorted_by(|a, b| a < b), "a token was issued twice");
    summary
}
