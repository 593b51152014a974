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
use crate::memory::Pointing;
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
    /// So many events at one time interrupt a run: the limit, or 0 after `stop`.
    interrupt_at: u64,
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
            interrupt_at: u64::MAX,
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
        self.post_and_report(self.upcoming(time), priority, Place::Behind, payload)
    }

    /// Posts an event `delay` from now.
    #[inline]
    pub fn post_in(&mut self, delay: C, priority: i64, payload: T) -> Posted<T> {
        self.post_and_report(C::key_after(self.now, delay), priority, Place::Behind, payload)
    }

    /// Posts an event ahead of those of the same time and priority. O(log n).
    pub fn post_ahead(&mut self, time: C, priority: i64, payload: T) -> Posted<T> {
        self.post_and_report(self.upcoming(time), priority, Place::Ahead, payload)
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
    #[inline]
    pub fn cancel(&mut self, token: Token) -> Result<Event<T, C>> {
        let event = self.remove(token)?;
        Ok(self.report(Action::Cancel, event))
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
    #[inline]
    pub fn pop(&mut self) -> Option<Event<T, C>> {
        self.take_until(i64::MAX).map(|event| self.report(Action::Run, event))
    }

    /// Takes the next event if it is due at or before `time`. If not, the clock stays.
    #[inline]
    pub fn pop_until(&mut self, time: C) -> Result<Option<Event<T, C>>> {
        let event = self.take_until(self.upcoming(time)?);
        Ok(event.map(|event| self.report(Action::Run, event)))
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

    #[inline(always)]
    fn post_and_report(
        &mut self,
        time: Result<i64>,
        priority: i64,
        place: Place,
        payload: T,
    ) -> Posted<T> {
        let token = self.insert(time, priority, place, payload)?;
        self.report_pending(Action::Post, token);
        Ok(token)
    }
}

/// The work itself, in keys and untraced, which the C API shares.
impl<T, C: Time> Calendar<T, C> {
    /// Has a large calendar prefetch what each payload points to, shortly before it is taken.
    pub(crate) fn prefetching_targets(mut self) -> Self
    where
        T: Pointing,
    {
        self.slots.prefetch_targets();
        self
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
    pub(crate) fn insert(
        &mut self,
        time: Result<i64>,
        priority: i64,
        place: Place,
        payload: T,
    ) -> Posted<T> {
        let time = match time.and_then(|time| self.slots.make_room().map(|()| time)) {
            Ok(time) => time,
            Err(error) => return Err(Refused { error, item: payload }),
        };
        // The slot comes first, though it may have to be undone, as that frees the most registers.
        let (id, token) = self.slots.insert(time, priority, payload);
        match self.ladder.push(Entry { time, id }, priority, place, &self.slots) {
            Ok(()) => Ok(token),
            Err(error) => Err(Refused { error, item: self.slots.remove(id.index()).payload }),
        }
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, token: Token) -> Result<Event<T>> {
        let index = self.find(token)?;
        let id = self.next_id(index);
        self.slots.restamp(id);
        let event = self.slots.remove(index);
        self.ladder.bury(&self.slots);
        Ok(event)
    }

    #[inline(always)]
    pub(crate) fn take_until(&mut self, last: i64) -> Option<Event<T>> {
        let next = self.next().filter(|next| next.entry.time <= last)?;
        Some(self.take(next))
    }

    fn repost(&mut self, index: u32, time: i64, priority: i64) -> Result {
        let id = self.next_id(index);
        self.ladder.push(Entry { time, id }, priority, Place::Behind, &self.slots)?;
        let slot = self.slots.restamp(id);
        (slot.time, slot.priority) = (time, priority);
        self.ladder.bury(&self.slots);
        self.report_pending(Action::Reschedule, self.slots.token(index));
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
    fn take(&mut self, next: Next) -> Event<T> {
        let time = next.entry.time;
        let event = Event { time, ..self.slots.remove(next.entry.id.index()) };
        self.ladder.remove(next);
        self.tally.record(self.now, time, event.priority);
        self.now = time;
        self.shared_time.set(time);
        event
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
