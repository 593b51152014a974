//! Looking at a calendar without changing what it will do.

use super::{Calendar, Event, SameTimeStats, Token};
use crate::calendar::engine::Events;
use crate::clock::Time;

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

    /// The pending events in no promised order, but the same for the same calls. It neither sorts
    /// nor allocates. O(peak pending events) in all.
    pub fn iter(&self) -> impl Iterator<Item = Event<&T, C>> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.scan(&mut cursor))
    }

    /// One step of [`iter`](Self::iter), for a caller that changes the calendar as it goes. Start
    /// `cursor` at 0. An event that stays pending is read exactly once, unless
    /// [`shrink_to_fit`](Self::shrink_to_fit) is called.
    #[inline]
    pub fn scan(&self, cursor: &mut u64) -> Option<Event<&T, C>> {
        let start = usize::try_from(*cursor).ok()?;
        let skipped =
            self.slots.all().get(start..)?.iter().position(|it| it.payload().is_some())?;
        *cursor += skipped as u64 + 1;
        Some(self.slots.event((start + skipped) as u32))
    }

    /// The payloads of some events that are likely to run soon, in running order, for prefetching.
    /// Which events, if any, is not promised.
    #[inline]
    pub fn upcoming_data(&self) -> impl Iterator<Item = &T> {
        let is_due = |&id: &_| self.slots.is_live(id) && self.slots.postponed_to(id).is_none();
        let live = self.engine.upcoming().filter(is_due);
        live.filter_map(|id| self.slots.get(id.slot()).payload())
    }

    /// The number of events taken so far at the present time.
    #[inline]
    pub fn concurrent_events(&self) -> u64 {
        self.present.concurrent
    }

    /// How many events shared their time.
    pub fn same_time_stats(&self) -> SameTimeStats {
        self.present.stats()
    }

    /// Switches the fingerprint on, starting it from 0, or off.
    pub fn set_fingerprint(&mut self, on: bool) {
        self.fingerprint = on.then_some(0);
        self.engine.set_always_search(on);
    }

    /// A hash of the times and priorities of the events taken, in order; 0 while switched off.
    /// It is the same on every CPU and in every release, so it tells whether two runs agree.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint.unwrap_or(0)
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
