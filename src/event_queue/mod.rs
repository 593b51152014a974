//! The event queue: a heap that refuses times in the past.

mod groups;
mod heap;

use crate::clock::{Time, upcoming};
use crate::error::{Refused, Result};
use groups::{Groups, Offer};
use heap::{Heap, Node};
use std::fmt;
use std::marker::PhantomData;

/// No valid time has this key.
const NEVER_POPPED: i64 = i64::MIN;

/// A heap of timed events. Equal times leave in insertion order.
///
/// Insert and pop take O(log n) in the worst case, growth aside, and peek takes O(1). Events
/// that share their time with many others mostly take O(1), which makes this the fastest structure
/// for such a model. For priorities and cancellation, see [`Calendar`](crate::Calendar).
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
    groups: Groups<T>,
    len: usize,
    /// Also the time of the group that is being popped, if any.
    last_popped: i64,
    clock: PhantomData<C>,
}

impl<T, C: Time> EventQueue<T, C> {
    /// An empty queue. Allocates nothing.
    pub const fn new() -> Self {
        Self {
            heap: Heap::new(),
            groups: Groups::new(),
            len: 0,
            last_popped: NEVER_POPPED,
            clock: PhantomData,
        }
    }

    /// The number of events.
    pub fn len(&self) -> usize {
        self.len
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
        // One by one, so that none is dropped twice should a drop panic.
        while self.len > 0 {
            drop(self.take(Heap::pop_leaf));
        }
        self.last_popped = NEVER_POPPED;
    }

    /// Makes room for `additional` more events, so that inserting them allocates nothing.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory).
    #[inline]
    pub fn reserve(&mut self, additional: usize) -> Result {
        // A node for every event, since groups may end before the new events come.
        let events = self.len.saturating_add(additional);
        self.heap.reserve(events - self.heap.len())?;
        self.groups.reserve_for(events);
        Ok(())
    }

    /// Adds an event. Until the first pop, any valid time will do.
    ///
    /// # Errors
    /// [`InvalidTime`](crate::Error::InvalidTime), [`TimeInPast`](crate::Error::TimeInPast) for a
    /// time before the last one popped, and [`OutOfMemory`](crate::Error::OutOfMemory), each with
    /// the event.
    #[inline(always)]
    pub fn insert(&mut self, time: C, event: T) -> std::result::Result<(), Refused<T>> {
        self.try_insert(time, event).or_else(|event| self.insert_slowly(time, event))
    }

    /// The next event and its time.
    #[inline]
    pub fn peek(&self) -> Option<(C, &T)> {
        let (time, event) = match self.groups.peek() {
            Some(event) => (self.last_popped, event),
            None => match self.heap.peek()? {
                (time, Node::Event(event)) => (time, event),
                (time, Node::Group(group)) => (time, self.groups.first(group)),
            },
        };
        Some((C::from_key(time), event))
    }

    /// Removes the next event, and returns it with its time.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(C, T)> {
        self.take(Heap::pop).map(|event| (C::from_key(self.last_popped), event))
    }

    /// `pop`, if that is quick. It makes no call.
    #[inline(always)]
    pub(crate) fn try_pop(&mut self) -> Option<(C, T)> {
        let event = self.groups.try_pop()?;
        self.len -= 1;
        Some((C::from_key(self.last_popped), event))
    }

    /// `insert`, if that is quick. It makes no call. A time that has a group cannot be in the past.
    #[inline(always)]
    pub(crate) fn try_insert(&mut self, time: C, event: T) -> std::result::Result<(), T> {
        let Ok(time) = time.to_key() else { return Err(event) };
        self.groups.try_append(time, event).map(|()| self.len += 1)
    }

    /// `insert`, for an event that `try_insert` gave back.
    #[inline(always)]
    pub(crate) fn insert_slowly(
        &mut self,
        time: C,
        event: T,
    ) -> std::result::Result<(), Refused<T>> {
        let admit = |time| self.heap.reserve(1).map(|()| time);
        let time = match upcoming(self.last_popped, time).and_then(admit) {
            Ok(time) => time,
            Err(error) => return Err(Refused { error, item: event }),
        };
        let node = match self.groups.offer(time, event, self.len) {
            Offer::Declined(event) => Some(Node::Event(event)),
            Offer::Opened(group) => Some(Node::Group(group)),
            Offer::Appended => None,
        };
        if let Some(node) = node {
            self.heap.push(time, node);
        }
        self.len += 1;
        Ok(())
    }

    /// Takes an event of the present group, or else of the node that `choose` takes from the heap.
    #[inline(always)]
    fn take(&mut self, choose: impl FnOnce(&mut Heap<T>) -> Option<(i64, Node<T>)>) -> Option<T> {
        if self.groups.peek().is_none() {
            let node;
            (self.last_popped, node) = choose(&mut self.heap)?;
            match node {
                Node::Event(event) => {
                    self.len -= 1;
                    return Some(event);
                }
                Node::Group(group) => self.groups.start(group),
            }
        }
        self.len -= 1;
        self.groups.pop(self.last_popped)
    }
}

impl<T, C: Time> Drop for EventQueue<T, C> {
    fn drop(&mut self) {
        if std::mem::needs_drop::<T>() {
            self.clear();
        }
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
