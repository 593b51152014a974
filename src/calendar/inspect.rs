//! Looking at a calendar without changing what it will do.

use super::ladder::InOrder;
use super::{Calendar, Event, SameTimeStats, Token};
use crate::error::Result;
use crate::time::Time;

/// What a trace hook is told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// The event was posted.
    Post,
    /// The event has a new time or priority, as shown.
    Reschedule,
    /// The event is cancelled.
    Cancel,
    /// The event is taken, by a run or a pop.
    Run,
}

/// See [`Calendar::set_trace`].
pub type TraceHook<T, C = i64> = Box<dyn FnMut(Action, Event<&T, C>) + Send>;

impl<T, C: Time> Calendar<T, C> {
    /// Whether the event has neither been taken nor cancelled.
    #[inline]
    pub fn is_pending(&self, token: Token) -> bool {
        self.slots.find(token).is_some()
    }

    /// A pending event.
    #[inline]
    pub fn get(&self, token: Token) -> Option<Event<&T, C>> {
        self.slots.find(token).map(|index| self.slots.event(index))
    }

    /// The pending events in running order. O(n) time and memory, and then O(log n) each.
    ///
    /// ```
    /// let mut calendar = nextev::Calendar::new()?;
    /// for time in [5, 15, 8, 25, 20] {
    ///     calendar.post(time, 0, ())?;
    /// }
    /// let next: Vec<i64> = calendar.events()?.take(3).map(|event| event.time).collect();
    /// assert_eq!(next, [5, 8, 15]);
    /// # Ok::<(), nextev::Error>(())
    /// ```
    pub fn events(&self) -> Result<impl Iterator<Item = Event<&T, C>>> {
        let ids = self.ladder.in_order(&self.slots, |id| id)?;
        Ok(ids.map(|id| self.slots.event(id.index())))
    }

    /// The tokens now pending, in running order, for a caller that changes the calendar as it goes.
    pub(crate) fn tokens(&self) -> Result<InOrder<Token>> {
        self.ladder.in_order(&self.slots, |id| self.slots.token(id.index()))
    }

    /// The payloads of some events that run soon, as far as that is known without a search.
    #[inline]
    pub(crate) fn soon(&self) -> impl Iterator<Item = &T> {
        self.ladder.sorted(&self.slots).map(|id| self.slots.event::<C>(id.index()).payload)
    }

    /// The number of events taken so far at the present time.
    #[inline]
    pub fn concurrent_events(&self) -> u64 {
        self.tally.concurrent
    }

    /// How many events shared their time.
    pub fn same_time_stats(&self) -> SameTimeStats {
        self.tally.stats
    }

    /// Switches the fingerprint on, starting it from 0, or off.
    pub fn set_fingerprint(&mut self, on: bool) {
        self.tally.fingerprint = on.then_some(0);
    }

    /// A hash of the times and priorities of the events taken, in order; 0 while switched off.
    /// It is the same on every CPU and in every release, so it tells whether two runs agree.
    pub fn fingerprint(&self) -> u64 {
        self.tally.fingerprint.unwrap_or(0)
    }

    /// Sets or removes a hook that is told of each post, reschedule, cancellation and event taken.
    pub fn set_trace(&mut self, hook: Option<TraceHook<T, C>>) {
        self.trace = hook;
    }

    /// Tells the hook of an event that is no longer pending, and gives it its type of time.
    #[inline(always)]
    pub(super) fn report(&mut self, action: Action, event: Event<T>) -> Event<T, C> {
        let Event { time, priority, token, payload } = event;
        let time = C::from_key(time);
        if let Some(hook) = &mut self.trace {
            hook(action, Event { time, priority, token, payload: &payload });
        }
        Event { time, priority, token, payload }
    }

    #[inline(always)]
    pub(super) fn report_pending(&mut self, action: Action, token: Token) {
        if let Some(hook) = &mut self.trace
            && let Some(index) = self.slots.find(token)
        {
            hook(action, self.slots.event(index));
        }
    }
}
