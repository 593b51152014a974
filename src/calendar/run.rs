//! Run control: when a run ends, and where that leaves the clock.

use super::{Action, Calendar, Event};
use crate::clock::Time;
use crate::clock::shared::SharedClock;
use crate::error::{Error, Result};
use crate::memory::seldom;
use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It reached its limit, or no event was left.
    Done,
    /// By [`Calendar::stop`] or an [`Interrupter`]. The clock is at the last event run.
    Stopped,
}

/// Ends a calendar's run from another thread or a signal handler. It may outlive the calendar.
#[derive(Clone)]
pub struct Interrupter(SharedClock);

impl Interrupter {
    /// Makes the present run, or else the next, give [`Outcome::Stopped`] without taking another
    /// event or moving the clock. Only that run uses it up: a reset, step and pop leave it.
    pub fn interrupt(&self) {
        self.0.set_interrupted(true);
    }
}

impl fmt::Debug for Interrupter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interrupter").finish_non_exhaustive()
    }
}

/// What ends a calendar's runs early.
pub(super) struct Control {
    same_time_limit: u64,
    /// With this many events at one time, a run takes a closer look: the limit, or 0 after `stop`.
    look_at: u64,
    /// Runs in progress. Only Rust can nest them.
    depth: usize,
}

impl Control {
    pub fn new() -> Self {
        Self { same_time_limit: u64::MAX, look_at: u64::MAX, depth: 0 }
    }

    /// As `set_same_time_limit` takes it.
    pub fn same_time_limit(&self) -> u64 {
        if self.same_time_limit == u64::MAX { 0 } else { self.same_time_limit }
    }
}

/// The limits of one run.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    /// The latest key that runs.
    last: i64,
    /// The clock is at least here when the run is done.
    end: i64,
    /// How many more events may run.
    budget: u64,
    needs_active: bool,
}

impl Run {
    pub fn at_most(budget: u64) -> Self {
        Self { last: i64::MAX, end: i64::MIN, budget, needs_active: false }
    }

    /// The budget would last for centuries.
    pub fn all() -> Self {
        Self { needs_active: true, ..Self::at_most(u64::MAX) }
    }

    pub fn until(end: i64) -> Self {
        Self { last: end, end, ..Self::at_most(u64::MAX) }
    }

    pub fn before(end: i64) -> Self {
        Self { last: end - 1, ..Self::until(end) }
    }
}

/// A run in progress, which ends even if an event panics.
struct Running<'a, T, C: Time>(&'a mut Calendar<T, C>);

impl<T, C: Time> Drop for Running<'_, T, C> {
    fn drop(&mut self) {
        // An event may have put another calendar in its place.
        self.0.control.depth = self.0.control.depth.saturating_sub(1);
    }
}

impl<T, C: Time> Calendar<T, C> {
    /// Hands each event in turn to `handle`, which may post more, until none is left that is not
    /// [passive](Self::set_passive).
    ///
    /// # Errors
    /// [`Error::Livelock`], under a [limit](Self::set_same_time_limit).
    pub fn run(&mut self, handle: impl FnMut(&mut Self, Event<T, C>)) -> Result<Outcome> {
        self.drive(Run::all(), handle)
    }

    /// Runs the events up to and at `time`, and leaves the clock there.
    ///
    /// ```
    /// let mut calendar = nextev::Calendar::new()?;
    /// calendar.post(10, 0, 'a')?;
    /// calendar.post(12, 0, 'b')?;
    /// calendar.run_until(11, |_, event| assert_eq!(event.payload, 'a'))?;
    /// assert_eq!((calendar.now(), calendar.len()), (11, 1));
    /// # Ok::<(), nextev::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidTime`], [`Error::TimeInPast`], [`Error::Livelock`].
    pub fn run_until(
        &mut self,
        time: C,
        handle: impl FnMut(&mut Self, Event<T, C>),
    ) -> Result<Outcome> {
        self.drive(Run::until(self.upcoming(time)?), handle)
    }

    /// Runs the events before `time`, and leaves the clock there.
    ///
    /// # Errors
    /// Those of [`run_until`](Self::run_until).
    pub fn run_before(
        &mut self,
        time: C,
        handle: impl FnMut(&mut Self, Event<T, C>),
    ) -> Result<Outcome> {
        self.drive(Run::before(self.upcoming(time)?), handle)
    }

    /// Runs at most `count` events.
    ///
    /// # Errors
    /// Those of [`run`](Self::run).
    pub fn run_at_most(
        &mut self,
        count: u64,
        handle: impl FnMut(&mut Self, Event<T, C>),
    ) -> Result<Outcome> {
        self.drive(Run::at_most(count), handle)
    }

    /// Hands the next event to `handle`, and returns its answer. `None` if there is no event.
    /// It is no run, so neither a stop nor a limit holds it back.
    pub fn step<R>(&mut self, handle: impl FnOnce(&mut Self, Event<T, C>) -> R) -> Option<R> {
        self.pop().map(|event| handle(self, event))
    }

    /// Ends the run after the present event, and any runs nested in it or around it. Has no effect
    /// outside a run.
    pub fn stop(&mut self) {
        self.control.look_at = 0;
    }

    /// What another thread needs to end this calendar's runs.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.shared_clock())
    }

    /// Makes a run end with [`Error::Livelock`] rather than take more than `limit` events at one
    /// time. The next event stays pending, and [`pop`](Self::pop) still takes it. 0 is no limit.
    pub fn set_same_time_limit(&mut self, limit: u64) {
        self.control.same_time_limit = if limit == 0 { u64::MAX } else { limit };
        if self.control.look_at != 0 {
            self.control.look_at = self.control.same_time_limit;
        }
    }

    fn drive(
        &mut self,
        mut run: Run,
        mut handle: impl FnMut(&mut Self, Event<T, C>),
    ) -> Result<Outcome> {
        self.start_run();
        self.control.depth += 1;
        let running = Running(self);
        loop {
            let event = match running.0.continue_ready(&mut run) {
                Some(event) => event,
                None => match running.0.continue_run(&mut run) {
                    Continue(event) => event,
                    Break(outcome) => return outcome,
                },
            };
            let event = running.0.report(Action::Run, event);
            handle(running.0, event);
        }
    }

    /// Forgets a stop, unless that belongs to a run in progress.
    pub(crate) fn start_run(&mut self) {
        if self.control.depth == 0 {
            self.control.look_at = self.control.same_time_limit;
        }
    }

    /// A short cut for `continue_run`, for when nothing is in the way of the next event.
    #[inline(always)]
    pub(crate) fn continue_ready(&mut self, run: &mut Run) -> Option<Event<T>> {
        if seldom(self.present.concurrent >= self.control.look_at)
            || seldom(run.budget == 0)
            || seldom(self.present.shared.is_interrupted())
        {
            return None;
        }
        self.take_ready(run.last).inspect(|_| run.budget -= 1)
    }

    /// Takes the run's next event, or ends the run.
    #[inline]
    pub(crate) fn continue_run(&mut self, run: &mut Run) -> ControlFlow<Result<Outcome>, Event<T>> {
        if self.present.shared.is_interrupted() {
            self.present.shared.set_interrupted(false);
            self.stop();
        }
        if self.control.look_at == 0 {
            return Break(Ok(Outcome::Stopped));
        }
        if run.budget == 0 || (run.needs_active && self.active_len() == 0) {
            return Break(Ok(Outcome::Done));
        }
        let Some(next) = self.next().filter(|next| next.time <= run.last) else {
            self.present.idle_until(run.end);
            return Break(Ok(Outcome::Done));
        };
        if self.present.concurrent >= self.control.look_at && next.time == self.present.now() {
            return Break(Err(Error::Livelock));
        }
        run.budget -= 1;
        Continue(self.take(next))
    }
}
