//! The calendar: a clock, a table of pending events, and the engine that orders them.

pub(crate) mod engine;
mod inspect;
mod post;
mod present;
pub(crate) mod rare;
mod run;
mod saving;
mod search;
mod series;
mod slots;
mod take;
mod turns;

pub use inspect::{Action, TraceHook};
pub(crate) use post::{Post, When};
pub use present::SameTimeStats;
pub(crate) use run::Run;
pub use run::{Interrupter, Outcome};
pub(crate) use saving::Saving;
pub use slots::Token;

use crate::calendar::engine::{Engine, Events, Rank};
use crate::clock::shared::SharedClock;
use crate::clock::{Clock, Time, upcoming};
use crate::error::{Error, Refused, Result};
use crate::memory::{Pointing, reserve};
use present::Present;
use run::Control;
use slots::Slots;
use std::fmt;
use turns::Turns;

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
    engine: Engine,
    slots: Slots<T>,
    /// Set by the first series, so that nothing else needs payloads that can be cloned.
    copy: Option<fn(&T) -> T>,
    /// How many pending events are passive.
    passive: u32,
    turns: Turns,
    present: Present,
    /// `C::CLOCK`, except in the C API, which passes either clock's keys as ticks.
    pub(crate) clock: Clock,
    fingerprint: Option<u64>,
    control: Control,
    trace: Option<TraceHook<T, C>>,
}

type Posted<T> = std::result::Result<Token, Refused<T>>;

impl<T, C: Time> Calendar<T, C> {
    /// An empty calendar at time 0.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn new() -> Result<Self> {
        Ok(Self {
            engine: Engine::new(),
            slots: Slots::new(),
            copy: None,
            passive: 0,
            turns: Turns::starting_after(0),
            present: Present::new(SharedClock::new()?),
            clock: C::CLOCK,
            fingerprint: None,
            control: Control::new(),
            trace: None,
        })
    }

    /// The present time.
    #[inline]
    pub fn now(&self) -> C {
        C::from_key(self.present.now())
    }

    /// The number of pending events.
    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether no event is pending.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Starts afresh: drops every event, and zeroes the clock, the statistics and
    /// the fingerprint. Memory and settings stay, and old tokens name nothing.
    ///
    /// What follows this calendar keeps its contents. Its times and statistics start again.
    pub fn reset(&mut self) {
        self.restart(0);
    }

    /// As [`reset`](Self::reset), but the clock starts at `time`, which may be negative.
    ///
    /// # Errors
    /// [`Error::InvalidTime`].
    pub fn reset_to(&mut self, time: C) -> Result {
        time.to_key().map(|start| self.restart(start))
    }

    /// Makes room for `additional` more events, so that the large tables need not grow.
    ///
    /// # Errors
    /// [`Error::Full`], [`Error::OutOfMemory`].
    pub fn reserve(&mut self, additional: usize) -> Result {
        self.slots.reserve(additional)?;
        self.engine.reserve(additional)
    }

    /// Gives back the memory that the pending events do not need. Tokens stay valid. O(n log n)
    /// plus O(peak).
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], as it copies what is pending.
    pub fn shrink_to_fit(&mut self) -> Result {
        let mut ranks: Vec<Rank> = Vec::new();
        reserve(&mut ranks, self.len())?;
        ranks.extend(self.engine.entries().filter_map(|entry| self.slots.rank(entry)));
        ranks.sort_unstable();
        let mut engine = self.engine.empty_copy();
        ranks.iter().try_for_each(|&rank| engine.push(rank, None, &self.slots))?;
        if self.slots.has_notes() {
            engine.reserve_put_backs()?;
        }
        self.slots.shrink(|new_slot| engine.rename(new_slot))?;
        self.engine = engine;
        Ok(())
    }

    fn restart(&mut self, start: i64) {
        // Removing one by one leaves the calendar whole should a payload's drop panic.
        if std::mem::needs_drop::<T>() {
            for slot in 0..self.slots.all().len() as u32 {
                if self.slots.get(slot).payload().is_some() {
                    self.remove_slot(slot);
                }
            }
        }
        self.engine.clear();
        self.passive = 0;
        self.slots.clear();
        self.turns = Turns::starting_after(0);
        self.present.restart(start);
        self.fingerprint = self.fingerprint.and(Some(0));
    }

    pub(crate) fn shared_clock(&self) -> SharedClock {
        self.present.shared.clone()
    }

    /// Has a large calendar prefetch what each payload points to, shortly before it is taken.
    pub(crate) fn prefetching_targets(mut self) -> Self
    where
        T: Pointing,
    {
        self.slots.enable_prefetching_targets();
        self
    }

    /// The key of a time that is valid and not in the past.
    #[inline(always)]
    pub(crate) fn upcoming(&self, time: impl Time) -> Result<i64> {
        upcoming(self.present.now(), time)
    }

    #[inline(always)]
    fn slot_of(&self, token: Token) -> Result<u32> {
        self.slots.find(token).ok_or(Error::NotFound)
    }
}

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
        self.engine.use_portable_path();
    }

    /// Panics unless the engine's invariants hold.
    pub fn check(&self) -> crate::calendar::engine::Shape {
        self.engine.check(self.len(), &self.slots)
    }

    /// Brings an empty calendar's counters to within `steps` of their ends, and limits its slots.
    pub fn age(&mut self, steps: u32, max_slots: usize) {
        self.engine.clear();
        self.slots.age(steps, max_slots);
        self.turns.age(40 * steps);
    }

    /// Skips all but this many of the turns that are left, at both ends.
    pub fn age_turns(&mut self, left: u32) {
        self.turns.age(left);
    }

    /// Has the next post's slot retire when that event leaves it.
    pub fn age_next_slot(&mut self) {
        self.slots.age_next();
    }
}
