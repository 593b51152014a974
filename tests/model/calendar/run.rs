//! The calendar model's ways of taking events.

use super::*;

/// The run or step in progress.
#[derive(Clone, Copy)]
pub struct Run<C> {
    until: Option<C>,
    before: Option<C>,
    budget: u64,
    is_step: bool,
    needs_active: bool,
    stopped: bool,
    /// How many more events should each post another, and the shape of their delays.
    hold: (u64, u8),
}

impl<C: Clock> Run<C> {
    /// How the run should end at this point, if it should.
    fn ending(&self, state: &State<C>) -> Option<i32> {
        let due = |event: Event<C>| {
            self.until.is_none_or(|it| event.time <= it)
                && self.before.is_none_or(|it| event.time < it)
        };
        match self.is_step {
            false if self.stopped || state.interrupted => Some(STOPPED),
            _ if self.needs_active && state.pending.len() == state.passive.len() => Some(OK),
            _ if self.budget == 0 => Some(OK),
            _ if !state.first().is_some_and(due) => Some(unless(!self.is_step, EMPTY)),
            false if state.is_livelocked() => Some(LIVELOCK),
            _ => None,
        }
    }
}

pub extern "C-unwind" fn on_process<C: Clock>(calendar: Calendar, data: *mut c_void) {
    called(calendar, |model: &Model<C>| {
        let run = model.run.get().expect("a run");
        assert_eq!(run.ending(&model.state.borrow()), None);
        let event = model.state.borrow_mut().take();
        assert_eq!((event.data, event.time), (data as usize, C::now(model.handle().unwrap())));
        let repeats = model.state.borrow().get(event.token).is_some();
        assert_eq!(nextev_calendar_is_pending(model.handle().as_deref(), event.token), repeats);
        let (left, shape) = run.hold;
        model.run.set(Some(Run {
            budget: run.budget - 1,
            hold: (left.saturating_sub(1), shape),
            ..run
        }));
        if left > 0 {
            model.post(1, C::units(model.script.delay(shape, left) as i64));
        }
        // Or a series would keep the run going for ever.
        if repeats && model.script.random().is_multiple_of(16) {
            model.stop();
        }
        model.meddle();
    });
}

impl<C: Clock> Model<'_, C> {
    pub(super) fn stop(&self) {
        assert_eq!(nextev_calendar_stop(self.handle()), OK);
        self.run.set(self.run.get().map(|run| Run { stopped: true, ..run }));
    }

    /// Why a call that moves the clock should be refused, if it should.
    fn refusal(&self, time: Option<C>) -> i32 {
        first_of([
            unless(self.depth.get() == 0, BUSY),
            time.map_or(OK, |it| it.verdict(self.now())),
        ])
    }

    pub(super) fn pop(&self, until: Option<C>) {
        let _call = self.calling(Call::Pop);
        let first = self.state.borrow().first();
        let due = first.is_some_and(|event| until.is_none_or(|time| event.time <= time));
        let popped = ask(first_of([self.refusal(until), unless(due, EMPTY)]), |out| {
            let out = out.unwrap().as_mut_ptr();
            match until {
                Some(time) => unsafe { C::POP_UNTIL(self.calendar, time, out) },
                None => unsafe { nextev_calendar_pop(self.calendar, out) },
            }
        });
        if let Some(event) = popped {
            assert_eq!(seen(&event), self.state.borrow_mut().take());
        }
    }

    pub(super) fn drain(&self) {
        while let Some(token) = { self.state.borrow().series.keys().next().copied() } {
            self.cancel(token);
        }
        let len = self.state.borrow().pending.len();
        (0..=len).for_each(|_| self.pop(None));
    }

    pub(super) fn advance_to(&self, time: C) {
        let _call = self.calling(Call::AdvanceTo);
        let skips = self.state.borrow().first().is_some_and(|event| event.time < time);
        let expected = first_of([self.refusal(Some(time)), unless(!skips, EVENT_SKIPPED)]);
        assert_eq!(in_library(|| C::ADVANCE_TO(self.handle(), time)), expected);
        if expected == OK {
            self.state.borrow_mut().advance(time);
        }
    }

    fn expect_run(&self, run: Run<C>, call: impl FnOnce() -> i32) {
        let _call = self.calling(Call::Run);
        let end = run.until.or(run.before);
        if let refusal @ 1.. = self.refusal(end) {
            return assert_eq!(in_library(call), refusal);
        }
        self.run.set(Some(run));
        let status = in_library(call);
        assert_eq!(Some(status), self.run.take().unwrap().ending(&self.state.borrow()));
        self.state.borrow_mut().interrupted &= run.is_step;
        if let (OK, Some(end)) = (status, end) {
            self.state.borrow_mut().advance(end);
        }
    }

    pub(super) fn take_some(&self) {
        let (script, calendar) = (self.script, self.calendar);
        let (kind, time, count) =
            (script.byte() % 16, C::choose(script, self.now()), script.count());
        let hold = (script.pick(&[0, count, count]), script.byte());
        let run = Run {
            until: None,
            before: None,
            budget: u64::MAX,
            is_step: false,
            needs_active: false,
            stopped: false,
            hold,
        };
        match kind {
            0 | 1 => self.pop(None),
            2 => self.pop(Some(time)),
            3 | 4 => self.advance_to(time),
            5 | 6 => self.expect_run(Run { budget: 1, is_step: true, ..run }, || unsafe {
                nextev_calendar_step(calendar)
            }),
            7 => self.expect_run(Run { until: Some(time), ..run }, || unsafe {
                C::RUN_UNTIL(calendar, time)
            }),
            8 => self.expect_run(Run { before: Some(time), ..run }, || unsafe {
                C::RUN_BEFORE(calendar, time)
            }),
            9 if count % 4 == 0 => self.expect_run(Run { needs_active: true, ..run }, || unsafe {
                nextev_calendar_run(calendar)
            }),
            _ => self.expect_run(Run { budget: count - 1, ..run }, || unsafe {
                nextev_calendar_run_at_most(calendar, count - 1)
            }),
        }
    }
}
