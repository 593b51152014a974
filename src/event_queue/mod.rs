//! The event queue: a heap that refuses times in the past.

mod groups;
mod heap;

use crate::clock::Time;
use crate::error::{Error, Refused, Result};
use crate::memory::seldom;
use groups::Groups;
pub(crate) use groups::Offer;
use heap::{Heap, Node};
use std::fmt;
use std::marker::PhantomData;

/// No valid time has this key.
const NEVER_POPPED: i64 = i64::MIN;

type Inserted<T> = std::result::Result<(), Refused<T>>;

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

            last_popped: NEVER_POPPED,
            clock: PhantomData,
        }
    }

    /// The number of events.
    pub fn len(&self) -> usize {
        self.heap.len() + self.groups.extra()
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
        while !self.is_empty() {
            drop(self.take(Heap::pop_leaf));
        }
        self.last_popped = NEVER_POPPED;
    }

    /// Makes room for `additional` more events, so that inserting them allocates nothing.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    #[inline]
    pub fn reserve(&mut self, additional: usize) -> Result {
        // A node for every event, since groups may end before the new events come.
        let events = self.len().saturating_add(additional);
        self.heap.reserve(events - self.heap.len())?;
        self.groups.reserve_for(events);
        Ok(())
    }

    /// Adds an event. Until the first pop, any valid time will do.
    ///
    /// # Errors
    /// [`Error::InvalidTime`], [`Error::TimeInPast`] for a time before the last one popped, and
    /// [`Error::OutOfMemory`], each with the event.
    #[inline(always)]
    pub fn insert(&mut self, time: C, event: T) -> Inserted<T> {
        let time = match time.to_key() {
            Ok(time) => time,
            Err(error) => return Err(Refused { error, item: event }),
        };
        match self.offer(time, event) {
            Offer::Appended => Ok(()),
            Offer::Single(event) => self.insert_single(time, event),
            Offer::Crowded(event) => self.insert_crowded(time, event),
        }
    }

    /// The next event and its time.
    #[inline]
    pub fn peek(&self) -> Option<(C, &T)> {
        let (time, event) = match self.groups.peek() {
            Some(event) => (self.last_popped, event),
            None => match self.heap.peek()? {
                (time, Node::Event(event)) => (time, event),
                // SAFETY: it is a node of the heap.
                (time, Node::Group(group)) => (time, unsafe { self.groups.first(group) }),
            },
        };
        Some((C::from_key(time), event))
    }

    /// Removes the next event, and returns it with its time.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(C, T)> {
        self.try_pop().or_else(|| self.pop_slowly())
    }

    /// `pop`, if that is quick. It makes no call.
    #[inline(always)]
    pub(crate) fn try_pop(&mut self) -> Option<(C, T)> {
        self.groups.try_pop().map(|event| (C::from_key(self.last_popped), event))
    }

    #[inline(always)]
    pub(crate) fn pop_slowly(&mut self) -> Option<(C, T)> {
        self.take(Heap::pop).map(|event| (C::from_key(self.last_popped), event))
    }

    /// The first step of `insert`, for the key of a valid time. It makes no call.
    #[inline(always)]
    pub(crate) fn offer(&mut self, time: i64, event: T) -> Offer<T> {
        self.groups.offer(time, event)
    }

    #[inline(always)]
    pub(crate) fn insert_single(&mut self, time: i64, event: T) -> Inserted<T> {
        if let Err(error) = self.admit(time) {
            return Err(Refused { error, item: event });
        }
        self.heap.push(time, Node::Event(event));
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn insert_crowded(&mut self, time: i64, event: T) -> Inserted<T> {
        if let Err(error) = self.admit(time) {
            return Err(Refused { error, item: event });
        }
        let node = match self.groups.add_chunk(time, event, self.len()) {
            Ok(None) => return Ok(()),
            Ok(Some(group)) => Node::Group(group),
            Err(event) => Node::Event(event),
        };
        self.heap.push(time, node);
        Ok(())
    }

    /// Checks the time, and makes room for a node.
    #[inline(always)]
    fn admit(&mut self, time: i64) -> Result {
        if seldom(time < self.last_popped) {
            return Err(Error::TimeInPast);
        }
        if self.heap.has_room() { Ok(()) } else { self.grow() }
    }

    #[cold]
    fn grow(&mut self) -> Result {
        self.heap.reserve(1).map(|()| self.groups.note_growth(self.heap.len()))
    }

    /// Takes an event of the group that is being popped, or else of the node that `choose` takes.
    #[inline(always)]
    fn take(&mut self, choose: impl FnOnce(&mut Heap<T>) -> Option<(i64, Node<T>)>) -> Option<T> {
        if !self.groups.is_popping() {
            let node;
            (self.last_popped, node) = choose(&mut self.heap)?;
            match node {
                Node::Event(event) => return Some(event),
                // SAFETY: it has just left the heap.
                Node::Group(group) => unsafe { self.groups.start(group) },
            }
        }
        Some(self.groups.pop(self.last_popped))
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
