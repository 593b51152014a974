//! Run control: when a run ends, and where that leaves the clock.

use super::{Action, Calendar, Event};
use crate::error::{Error, Result};
use crate::time::Time;
use std::ops::ControlFlow::{self, Break, Continue};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It reached its limit, or no event was left.
    Done,
    /// An event called [`Calendar::stop`]. The clock is at that event.
    Stopped,
}

/// The limits of one run.
pub(crate) struct Run {
    /// The latest key that runs.
    last: i64,
    /// The clock is at least here when the run is done.
    end: i64,
    /// How many more events may run.
    budget: u64,
}

impl Run {
    pub fn at_most(budget: u64) -> Self {
        Self { last: i64::MAX, end: 0, budget }
    }

    /// The budget would last for centuries.
    pub fn all() -> Self {
        Self::at_most(u64::MAX)
    }

    pub fn until(end: i64) -> Self {
        Self { last: end, end, ..Self::all() }
    }

    pub fn before(end: i64) -> Self {
        Self { last: end - 1, end, ..Self::all() }
    }
}

impl<T, C: Time> Calendar<T, C> {
    /// Hands each event in turn to `handle`, which may post more, until none is left.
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
    pub fn run_until(
        &mut self,
        time: C,
        handle: impl FnMut(&mut Self, Event<T, C>),
    ) -> Result<Outcome> {
        self.drive(Run::until(self.upcoming(time)?), handle)
    }

    /// Runs the events before `time`, and leaves the clock there.
    pub fn run_before(
        &mut self,
        time: C,
        handle: impl FnMut(&mut Self, Event<T, C>),
    ) -> Result<Outcome> {
        self.drive(Run::before(self.upcoming(time)?), handle)
    }

    /// Runs at most `count` events.
    pub fn run_at_most(
        &mut self,
        count: u64,
        handle: impl FnMut(&mut Self, Event<T, C>),
    ) -> Result<Outcome> {
        self.drive(Run::at_most(count), handle)
    }

    /// Ends the run after the present event. Has no effect outside a run.
    pub fn stop(&mut self) {
        self.interrupt_at = 0;
    }

    /// Makes a run end with [`Error::Livelock`] rather than take more than `limit` events at one
    /// time. The next event stays pending, and [`pop`](Self::pop) still takes it. 0 is no limit.
    pub fn set_same_time_limit(&mut self, limit: u64) {
        self.same_time_limit = if limit == 0 { u64::MAX } else { limit };
        if self.interrupt_at != 0 {
            self.interrupt_at = self.same_time_limit;
        }
    }

    fn drive(
        &mut self,
        mut run: Run,
        mut handle: impl FnMut(&mut Self, Event<T, C>),
    ) -> Result<Outcome> {
        self.start_run();
        loop {
            match self.continue_run(&mut run) {
                Continue(event) => {
                    let event = self.report(Action::Run, event);
                    handle(self, event);
                }
                Break(outcome) => return outcome,
            }
        }
    }

    pub(crate) fn start_run(&mut self) {
        self.interrupt_at = self.same_time_limit;
    }

    /// A short cut for `continue_run`, for when nothing is in the way of the next event.
    #[inline(always)]
    pub(crate) fn take_ready(&mut self, run: &mut Run) -> Option<Event<T>> {
        if self.tally.concurrent >= self.interrupt_at || run.budget == 0 {
            return None;
        }
        let next = self.ladder.ready(&self.slots).filter(|next| next.entry.time <= run.last)?;
        run.budget -= 1;
        Some(self.take(next))
    }

    /// Takes the run's next event, or ends the run.
    #[inline(always)]
    pub(crate) fn continue_run(&mut self, run: &mut Run) -> ControlFlow<Result<Outcome>, Event<T>> {
        let interrupted = self.tally.concurrent >= self.interrupt_at;
        if interrupted && self.interrupt_at == 0 {
            return Break(Ok(Outcome::Stopped));
        }
        if run.budget == 0 {
            return Break(Ok(Outcome::Done));
        }
        let Some(next) = self.next().filter(|next| next.entry.time <= run.last) else {
            self.idle_until(run.end);
            return Break(Ok(Outcome::Done));
        };
        if interrupted && next.entry.time == self.now {
            return Break(Err(Error::Livelock));
        }
        run.budget -= 1;
        Continue(self.take(next))
    }
}
