//! The event queue: a 4-ary heap in two arrays.
//!
//! Invariants: `times` and `items` have one length, and no node runs before its parent. The
//! children of node `i` are `4i + 1` to `4i + 4`. Times have an array of their own, so that
//! choosing a child reads 32 bytes; sequence numbers are read only on ties.

use crate::error::{Error, Refused, Result};
use crate::memory::{prefetch, reserve};
use crate::time::Time;
use std::fmt;
use std::hint::select_unpredictable;
use std::marker::PhantomData;

/// No valid time has this key.
const NEVER_POPPED: i64 = i64::MIN;

struct Item<T> {
    sequence: u64,
    event: T,
}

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
    times: Vec<i64>,
    items: Vec<Item<T>>,
    sequence: u64,
    last_popped: i64,
    clock: PhantomData<C>,
}

impl<T, C: Time> EventQueue<T, C> {
    /// An empty queue. Allocates nothing.
    pub const fn new() -> Self {
        Self {
            times: Vec::new(),
            items: Vec::new(),
            sequence: 0,
            last_popped: NEVER_POPPED,
            clock: PhantomData,
        }
    }

    /// The number of events.
    pub fn len(&self) -> usize {
        self.times.len()
    }

    /// Whether there are no events.
    pub fn is_empty(&self) -> bool {
        self.times.is_empty()
    }

    /// The time last popped, which is the earliest that [`insert`](Self::insert) accepts.
    pub fn last_time(&self) -> Option<C> {
        (self.last_popped != NEVER_POPPED).then(|| C::from_key(self.last_popped))
    }

    /// Drops every event and forgets the time last popped. Keeps the memory.
    pub fn clear(&mut self) {
        self.last_popped = NEVER_POPPED;
        self.times.clear();
        self.items.clear();
    }

    /// Makes room for `additional` more events, so that inserting them allocates nothing.
    #[inline]
    pub fn reserve(&mut self, additional: usize) -> Result {
        reserve(&mut self.times, additional)?;
        reserve(&mut self.items, additional)
    }

    /// Adds an event. Refuses a time before the last one popped; until the first pop, any will do.
    #[inline]
    pub fn insert(&mut self, time: C, event: T) -> std::result::Result<(), Refused<T>> {
        let time = match self.admit(time) {
            Ok(time) => time,
            Err(error) => return Err(Refused { error, item: event }),
        };
        let sequence = self.sequence;
        self.sequence = sequence.wrapping_add(1);
        let mut node = self.times.len();
        self.times.push(time);
        self.items.push(Item { sequence, event });
        // The newest event is behind its equals, so times alone decide.
        while node > 0 && time < self.times[parent(node)] {
            self.swap(node, parent(node));
            node = parent(node);
        }
        Ok(())
    }

    /// The next event and its time.
    #[inline]
    pub fn peek(&self) -> Option<(C, &T)> {
        Some((C::from_key(*self.times.first()?), &self.items[0].event))
    }

    /// Removes the next event, and returns it with its time.
    #[inline]
    pub fn pop(&mut self) -> Option<(C, T)> {
        self.last_popped = *self.times.first()?;
        self.times.swap_remove(0);
        let item = self.items.swap_remove(0);
        self.sink_root();
        Some((C::from_key(self.last_popped), item.event))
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

    /// The root came from a leaf and most likely belongs in one, so take it all the way down
    /// without looking at it, and then back up as far as need be.
    #[inline]
    fn sink_root(&mut self) {
        let mut node = 0;
        while let Some(&[a, b, c, d]) = self.times.get(4 * node + 1..4 * node + 5) {
            let first = 4 * node + 1;
            for line in 0..3 {
                prefetch(self.times.as_ptr().wrapping_add(4 * first + 1 + 7 * line));
            }
            let (left, right) = (a.min(b), c.min(d));
            let mut child = first
                + select_unpredictable(right < left, 2 + usize::from(d < c), usize::from(b < a));
            if (a == b) | (c == d) | (left == right) {
                child = self.earliest(first, first + 4);
            }
            self.swap(node, child);
            node = child;
        }
        if 4 * node + 1 < self.len() {
            let child = self.earliest(4 * node + 1, self.len());
            self.swap(node, child);
            node = child;
        }
        while node > 0 && self.precedes(node, parent(node)) {
            self.swap(node, parent(node));
            node = parent(node);
        }
    }

    #[inline]
    fn earliest(&self, from: usize, to: usize) -> usize {
        (from + 1..to)
            .fold(from, |best, node| select_unpredictable(self.precedes(node, best), node, best))
    }

    #[inline]
    fn precedes(&self, a: usize, b: usize) -> bool {
        // By difference, so that the order survives the counter's wrapping.
        let older = (self.items[a].sequence.wrapping_sub(self.items[b].sequence) as i64) < 0;
        (self.times[a] < self.times[b]) | ((self.times[a] == self.times[b]) & older)
    }

    #[inline]
    fn swap(&mut self, a: usize, b: usize) {
        self.times.swap(a, b);
        self.items.swap(a, b);
    }
}

#[inline]
fn parent(node: usize) -> usize {
    (node - 1) / 4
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_keep_their_order_where_the_sequence_number_wraps() {
        for start in [u64::from(u32::MAX), u64::MAX / 2, u64::MAX] {
            let mut queue = EventQueue::new();
            queue.sequence = start - 50;
            (0..100).for_each(|event| queue.insert(7, event).unwrap());
            (0..100).for_each(|event| assert_eq!(queue.pop(), Some((7, event))));
        }
    }
}
