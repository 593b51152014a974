//! The calendar: a clock, a table of pending events, and the ladder that orders them.

mod inspect;
mod ladder;
mod run;
mod slots;
mod tally;

pub use inspect::{Action, TraceHook};
pub(crate) use ladder::Place;
pub use run::Outcome;
pub(crate) use run::Run;
pub use slots::Token;
pub use tally::SameTimeStats;

use crate::error::{Error, Refused, Result};
use crate::shared_time::SharedTime;
use crate::time::Time;
use ladder::{Entry, Events, Id, Ladder, Next};
use slots::Slots;
use std::fmt;
use tally::Tally;

/// An event that is, or was, pending in a [`Calendar`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<T, C = i64> {
    /// When it runs.
    pub time: C,
    /// Among events of one time, the higher runs first.
    pub priority: i64,
    /// What posting it returned.
    pub token: Token,
    /// What was posted.
    pub payload: T,
}

/// A clock and its pending events, which run by time, then higher priority, then posting order.
///
/// The clock starts at 0. Posting, cancelling and taking cost amortised O(1) on most inputs and
/// O(log n) on any, though a single call can take O(n). Peeking, taking and cancelling never fail
/// for lack of memory. A calendar holds up to 2³⁰ events.
///
/// ```
/// use nextev::Calendar;
///
/// let mut calendar: Calendar<&str, f64> = Calendar::new()?;
/// let timeout = calendar.post(9.0, 0, "timeout")?;
/// calendar.post(2.5, 0, "reply")?;
/// calendar.post(2.5, 1, "urgent")?;
///
/// assert_eq!(calendar.pop().unwrap().payload, "urgent");
/// assert_eq!(calendar.pop().unwrap().payload, "reply");
/// calendar.cancel(timeout)?;
/// assert!(calendar.is_empty());
/// assert_eq!(calendar.now(), 2.5);
/// # Ok::<(), nextev::Error>(())
/// ```
pub struct Calendar<T, C: Time = i64> {
    ladder: Ladder,
    slots: Slots<T>,
    now: i64,
    /// A copy of `now` for the lists that follow.
    pub(crate) shared_time: SharedTime,
    tally: Tally,
    same_time_limit: u64,
    stopping: bool,
    trace: Option<TraceHook<T, C>>,
}

impl<T, C: Time> Calendar<T, C> {
    /// An empty calendar at time 0.
    pub fn new() -> Result<Self> {
        Ok(Self {
            ladder: Ladder::new(),
            slots: Slots::new(),
            now: 0,
            shared_time: SharedTime::new()?,
            tally: Tally::default(),
            same_time_limit: u64::MAX,
            stopping: false,
            trace: None,
        })
    }

    /// The present time.
    #[inline]
    pub fn now(&self) -> C {
        C::from_key(self.now)
    }

    /// The number of pending events.
    #[inline]
    pub fn len(&self) -> usize {
        self.slots.count()
    }

    /// Whether no event is pending.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Posts an event behind those of the same time and priority.
    #[inline]
    pub fn post(&mut self, time: C, priority: i64, payload: T) -> Posted<T> {
        self.post_key(self.upcoming(time), priority, Place::Behind, payload)
    }

    /// Posts an event `delay` from now.
    #[inline]
    pub fn post_in(&mut self, delay: C, priority: i64, payload: T) -> Posted<T> {
        self.post_key(C::key_after(self.now, delay), priority, Place::Behind, payload)
    }

    /// Posts an event ahead of those of the same time and priority. O(log n).
    pub fn post_ahead(&mut self, time: C, priority: i64, payload: T) -> Posted<T> {
        self.post_key(self.upcoming(time), priority, Place::Ahead, payload)
    }

    /// Moves a pending event to `time`, behind its equals there. It keeps its token.
    pub fn reschedule(&mut self, token: Token, time: C) -> Result {
        let time = self.upcoming(time)?;
        let index = self.find(token)?;
        self.repost(index, time, self.slots.get(index).priority)
    }

    /// Changes a pending event's priority, and puts it behind its equals. It keeps its token.
    pub fn set_priority(&mut self, token: Token, priority: i64) -> Result {
        let index = self.find(token)?;
        self.repost(index, self.slots.get(index).time, priority)
    }

    /// Removes a pending event and returns it. The clock does not move.
    #[inline(always)]
    pub fn cancel(&mut self, token: Token) -> Result<Event<T, C>> {
        let index = self.find(token)?;
        self.report(Action::Cancel, index);
        let id = self.next_id(index);
        let slot = self.slots.restamp(id);
        let (time, priority) = (C::from_key(slot.time), slot.priority);
        let (_, payload) = self.slots.remove(index);
        self.ladder.bury(&self.slots);
        Ok(Event { time, priority, token, payload })
    }

    /// Cancels and drops, in running order, every event that `matches`. O(n log n).
    pub fn cancel_if(&mut self, mut matches: impl FnMut(Event<&T, C>) -> bool) -> Result {
        for token in self.tokens()? {
            if self.get(token).is_some_and(&mut matches) {
                self.cancel(token)?;
            }
        }
        Ok(())
    }

    /// Cancels and drops every event, in running order. O(n log n).
    pub fn cancel_all(&mut self) -> Result {
        self.cancel_if(|_| true)
    }

    /// The next event. An earlier one may still be posted.
    #[inline]
    pub fn peek(&mut self) -> Option<Event<&T, C>> {
        let next = self.next()?;
        Some(self.slots.event(next.entry.id.index()))
    }

    /// Takes the next event and moves the clock to it.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Event<T, C>> {
        let next = self.next()?;
        Some(self.take(next))
    }

    /// Takes the next event if it is due at or before `time`. If not, the clock stays.
    #[inline(always)]
    pub fn pop_until(&mut self, time: C) -> Result<Option<Event<T, C>>> {
        let time = self.upcoming(time)?;
        let due = self.next().filter(|next| next.entry.time <= time);
        Ok(due.map(|next| self.take(next)))
    }

    /// Moves the clock, which may reach a pending event's time but not pass it.
    pub fn advance_to(&mut self, time: C) -> Result {
        let time = self.upcoming(time)?;
        if self.next().is_some_and(|next| next.entry.time < time) {
            return Err(Error::EventSkipped);
        }
        self.idle_until(time);
        Ok(())
    }

    /// Starts the next replication: drops every event, and zeroes the clock, the statistics and
    /// the fingerprint. Memory and settings stay, and old tokens name nothing.
    ///
    /// A list that follows this calendar keeps its entities. Their waits and its statistics start
    /// again at time 0.
    pub fn reset(&mut self) {
        // Removing one by one leaves the calendar whole should a payload's drop panic.
        if std::mem::needs_drop::<T>() {
            while let Some(next) = self.next() {
                self.ladder.remove(next);
                self.slots.remove(next.entry.id.index());
            }
        }
        self.ladder.clear();
        self.slots.clear();
        self.now = 0;
        self.shared_time.reset();
        self.tally = Tally { fingerprint: self.tally.fingerprint.and(Some(0)), ..Tally::default() };
    }

    /// Makes room for `additional` more events, so that the large tables need not grow.
    pub fn reserve(&mut self, additional: usize) -> Result {
        self.slots.reserve(additional)?;
        self.ladder.reserve(additional)
    }

    /// Gives back the memory that the pending events do not need. Tokens stay valid. O(n log n)
    /// plus O(peak), and it needs memory for a copy of what is pending.
    pub fn shrink_to_fit(&mut self) -> Result {
        let mut ladder = self.ladder.compacted(&self.slots)?;
        self.slots.shrink(|new_id| ladder.rename(new_id))?;
        self.ladder = ladder;
        Ok(())
    }

    /// The key of a time that is valid and not in the past.
    #[inline]
    pub(crate) fn upcoming(&self, time: impl Time) -> Result<i64> {
        match time.to_key()? {
            key if key < self.now => Err(Error::TimeInPast),
            key => Ok(key),
        }
    }

    /// Posts at a key that is not in the past.
    #[inline(always)]
    pub(crate) fn post_key(
        &mut self,
        time: Result<i64>,
        priority: i64,
        place: Place,
        payload: T,
    ) -> Posted<T> {
        let entry = match self.enter(time, priority, place) {
            Ok(entry) => entry,
            Err(error) => return Err(Refused { error, item: payload }),
        };
        let token = self.slots.fill(entry.id, entry.time, priority, payload);
        self.report(Action::Post, entry.id.index());
        Ok(token)
    }

    #[inline(always)]
    fn enter(&mut self, time: Result<i64>, priority: i64, place: Place) -> Result<Entry> {
        let entry = Entry { time: time?, id: self.slots.vacancy()? };
        self.ladder.push(entry, priority, place, &self.slots)?;
        Ok(entry)
    }

    fn repost(&mut self, index: u32, time: i64, priority: i64) -> Result {
        let id = self.next_id(index);
        self.ladder.push(Entry { time, id }, priority, Place::Behind, &self.slots)?;
        let slot = self.slots.restamp(id);
        (slot.time, slot.priority) = (time, priority);
        self.ladder.bury(&self.slots);
        self.report(Action::Reschedule, index);
        Ok(())
    }

    /// The id that will make a slot's present entry dead.
    #[inline]
    fn next_id(&mut self, index: u32) -> Id {
        let id = self.slots.id(index).successor();
        // No dead entry may live to see its stamp come round again: two sweeps a lap catch them all.
        if id.stamp().is_multiple_of(1 << 31) {
            self.ladder.sweep(&self.slots);
        }
        id
    }

    #[inline]
    fn find(&self, token: Token) -> Result<u32> {
        self.slots.find(token).ok_or(Error::NotFound)
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Next> {
        self.ladder.next(&self.slots)
    }

    #[inline(always)]
    fn take(&mut self, next: Next) -> Event<T, C> {
        let (time, index) = (next.entry.time, next.entry.id.index());
        self.report(Action::Run, index);
        self.ladder.remove(next);
        let priority = self.slots.get(index).priority;
        let (token, payload) = self.slots.remove(index);
        self.tally.record(self.now, time, priority);
        self.now = time;
        self.shared_time.set(time);
        Event { time: C::from_key(time), priority, token, payload }
    }

    fn idle_until(&mut self, time: i64) {
        if time > self.now {
            self.tally.concurrent = 0;
            self.now = time;
            self.shared_time.set(time);
        }
    }
}

type Posted<T> = std::result::Result<Token, Refused<T>>;

impl<T, C: Time> fmt::Debug for Calendar<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Calendar")
            .field("now", &self.now())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

/// Probes for this repository's tests.
#[cfg(feature = "_internals")]
#[doc(hidden)]
impl<T, C: Time> Calendar<T, C> {
    pub fn use_portable_path(&mut self) {
        self.ladder.use_portable_path();
    }

    /// Panics unless the engine's invariants hold. Returns the number of rungs.
    pub fn check(&self) -> usize {
        self.ladder.check(&self.slots)
    }

    /// Brings an empty calendar's slots to within `steps` of wrapping, and limits their number.
    pub fn age(&mut self, steps: u32, max_slots: usize) {
        self.ladder.clear();
        self.slots.age(steps, max_slots);
    }
}
