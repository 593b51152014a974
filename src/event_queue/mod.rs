//! The event queue: a heap that refuses times in the past.

mod heap;

use crate::clock::Time;
use crate::error::{Error, Refused, Result};
use heap::Heap;
use std::fmt;
use std::marker::PhantomData;

/// No valid time has this key.
const NEVER_POPPED: i64 = i64::MIN;

/// A heap of timed events. Equal times leave in insertion order.
///
/// Insert and pop take O(log n) in the worst case, growth aside, and peek takes O(1). For
/// priorities, cancellation and a better average, see [`Calendar`](crate::Calendar).
///
/// ```
/// use nextev::{Error, EventQueue};
///
/// let mut queue = EventQueue::new();
/// queue.insert(2.5, "late")?;
/// queue.insert(1.0, "early")?;
/// assert_eq!(queue.pop(), Some((1.0, "early")));
/// assert_eq!(queue.insert(0.5, "missed").unwrap_err().error, Error::TimeInPast);
/// # Ok::<(), Error>(())
/// ```
pub struct EventQueue<T, C: Time = i64> {
    heap: Heap<T>,
    last_popped: i64,
    clock: PhantomData<C>,
}

impl<T, C: Time> EventQueue<T, C> {
    /// An empty queue. Allocates nothing.
    pub const fn new() -> Self {
        Self { heap: Heap::new(), last_popped: NEVER_POPPED, clock: PhantomData }
    }

    /// The number of events.
    pub fn len(&self) -> usize {
        self.heap.len()
    }

    /// Whether there are no events.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The time last popped, which is the earliest that [`insert`](Self::insert) accepts.
    pub fn last_time(&self) -> Option<C> {
        (self.last_popped != NEVER_POPPED).then(|| C::from_key(self.last_popped))
    }

    /// Drops every event and forgets the time last popped. Keeps the memory.
    pub fn clear(&mut self) {
        self.last_popped = NEVER_POPPED;
        self.heap.clear();
    }

    /// Makes room for `additional` more events, so that inserting them allocates nothing.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    #[inline]
    pub fn reserve(&mut self, additional: usize) -> Result {
        self.heap.reserve(additional)
    }

    /// Adds an event. Until the first pop, any valid time will do.
    ///
    /// # Errors
    /// [`Error::InvalidTime`], [`Error::TimeInPast`] for a time before the last one popped, and
    /// [`Error::OutOfMemory`], each with the event.
    #[inline(always)]
    pub fn insert(&mut self, time: C, event: T) -> std::result::Result<(), Refused<T>> {
        let time = match self.admit(time) {
            Ok(time) => time,
            Err(error) => return Err(Refused { error, item: event }),
        };
        self.heap.push(time, event);
        Ok(())
    }

    /// The next event and its time.
    #[inline]
    pub fn peek(&self) -> Option<(C, &T)> {
        self.heap.peek().map(|(time, event)| (C::from_key(time), event))
    }

    /// Removes the next event, and returns it with its time.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(C, T)> {
        let (time, event) = self.heap.pop()?;
        self.last_popped = time;
        Some((C::from_key(time), event))
    }

    #[inline]
    fn admit(&mut self, time: C) -> Result<i64> {
        let time = time.to_key()?;
        if time < self.last_popped {
            return Err(Error::TimeInPast);
        }
        self.reserve(1)?;
        Ok(time)
    }
}

impl<T, C: Time> Default for EventQueue<T, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, C: Time> fmt::Debug for EventQueue<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventQueue")
            .field("len", &self.len())
            .field("last_time", &self.last_time())
            .finish_non_exhaustive()
    }
}
