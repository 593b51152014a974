//! A stable 4-ary heap in two arrays.
//!
//! Invariants: `times` and `items` have one length, and no node runs before its parent. The
//! children of node `i` are `4i + 1` to `4i + 4`. Times have an array of their own, so that
//! choosing a child reads 32 bytes; sequence numbers are read only on ties.
//!
//! A pop leaves the root vacant, its node moved out. An insert usually follows and fills it,
//! which saves moving the last leaf there and back. Every other item's content is initialised.
//! The heap drops no event: its owner pops them all.

use crate::error::Result;
use crate::memory::{prefetch_near, reserve};
use std::hint::select_unpredictable;
use std::mem::ManuallyDrop;

/// Beyond this many nodes, the heap is unlikely to be in the nearer caches.
const LARGE: usize = 1 << 13;

/// One event, or a group of them: see `groups`.
pub(super) enum Node<T> {
    Event(T),
    Group(u32),
}

/// A node, and its place among equals, in no more room than an event and a number.
struct Item<T> {
    /// Odd for a group.
    sequence: u64,
    content: Content<T>,
}

union Content<T> {
    event: ManuallyDrop<T>,
    group: u32,
    vacant: (),
}

impl<T> Item<T> {
    /// # Safety
    /// It is not vacant.
    #[inline(always)]
    unsafe fn node(&self) -> Node<&T> {
        // SAFETY: the sequence says which field was written.
        unsafe {
            match self.sequence % 2 {
                0 => Node::Event(&*self.content.event),
                _ => Node::Group(self.content.group),
            }
        }
    }

    /// # Safety
    /// It is not vacant, and counts as vacant from now on.
    #[inline(always)]
    unsafe fn read(&self) -> Node<T> {
        // SAFETY: as the caller promises.
        unsafe {
            match self.node() {
                Node::Event(event) => Node::Event(std::ptr::read(event)),
                Node::Group(group) => Node::Group(group),
            }
        }
    }
}

pub(super) struct Heap<T> {
    times: Vec<i64>,
    items: Vec<Item<T>>,
    sequence: u64,
    vacant_root: bool,
}

impl<T> Heap<T> {
    pub const fn new() -> Self {
        Self { times: Vec::new(), items: Vec::new(), sequence: 0, vacant_root: false }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.times.len() - usize::from(self.vacant_root)
    }

    /// Removes any node that leaves the rest a heap.
    pub fn pop_leaf(&mut self) -> Option<(i64, Node<T>)> {
        let last = self.times.len().checked_sub(1).filter(|_| self.len() > 0)?;
        // SAFETY: it is not a vacant root, and leaves the heap at once.
        let node = unsafe { self.items[last].read() };
        self.items.pop();
        self.times.pop().map(|time| (time, node))
    }

    /// Whether `push` needs no `reserve`.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.vacant_root || self.times.len() < self.times.capacity().min(self.items.capacity())
    }

    #[inline]
    pub fn reserve(&mut self, additional: usize) -> Result {
        let additional = additional.saturating_sub(self.vacant_root.into());
        reserve(&mut self.times, additional)?;
        reserve(&mut self.items, additional)
    }

    #[inline]
    pub fn peek(&self) -> Option<(i64, Node<&T>)> {
        let candidates =
            if self.vacant_root { 1..self.times.len().min(5) } else { 0..self.len().min(1) };
        let age = |node: usize| self.items[node].sequence.wrapping_sub(self.sequence) as i64;
        let first = candidates.min_by_key(|&node| (self.times[node], age(node)))?;
        // SAFETY: it is not a vacant root.
        Some((self.times[first], unsafe { self.items[first].node() }))
    }

    /// Needs room.
    #[inline(always)]
    pub fn push(&mut self, time: i64, node: Node<T>) {
        let (mark, content) = match node {
            Node::Event(event) => (0, Content { event: ManuallyDrop::new(event) }),
            Node::Group(group) => (1, Content { group }),
        };
        let item = Item { sequence: self.sequence + mark, content };
        self.sequence = self.sequence.wrapping_add(2);
        // SAFETY: either the root is vacant, or a leaf is added to be the hole.
        unsafe {
            let mut hole = if std::mem::take(&mut self.vacant_root) {
                self.sink_root()
            } else {
                self.times.push(time);
                self.items.push(Item { sequence: 0, content: Content { vacant: () } });
                Hole::at(self, self.times.len() - 1)
            };
            // The newest event is behind its equals, so times alone decide.
            while hole.node > 0 && time < hole.time(parent(hole.node)) {
                hole.move_to(parent(hole.node));
            }
            hole.fill(time, item);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(i64, Node<T>)> {
        if self.vacant_root {
            self.fill_root();
        }
        let (&time, item) = self.times.first().zip(self.items.first())?;
        self.vacant_root = true;
        // SAFETY: the root was not vacant, and now is.
        Some((time, unsafe { item.read() }))
    }

    /// Fills the vacant root from the last leaf.
    #[inline(never)]
    fn fill_root(&mut self) {
        self.vacant_root = false;
        if let Some((time, item)) = self.times.pop().zip(self.items.pop())
            && !self.times.is_empty()
        {
            // SAFETY: the root exists and is vacant.
            unsafe {
                let mut hole = self.sink_root();
                while hole.node > 0 && hole.follows(parent(hole.node), time, item.sequence) {
                    hole.move_to(parent(hole.node));
                }
                hole.fill(time, item);
            }
        }
    }

    /// Moves the vacancy all the way down, since whatever fills it most likely belongs in a leaf.
    ///
    /// # Safety
    /// The root exists and is vacant.
    #[inline(always)]
    unsafe fn sink_root(&mut self) -> Hole<T> {
        let len = self.times.len();
        // SAFETY: every node named is below `len` and is not the hole.
        unsafe {
            let mut hole = Hole::at(self, 0);
            while 4 * hole.node + 4 < len {
                let children = 4 * hole.node + 1;
                if len > LARGE {
                    hole.prefetch_below(children);
                }
                hole.move_to(hole.earliest_of_four(children));
            }
            if 4 * hole.node + 1 < len {
                hole.move_to(hole.earliest(4 * hole.node + 1, len));
            }
            hole
        }
    }
}

#[inline]
fn parent(node: usize) -> usize {
    (node - 1) / 4
}

/// A node whose item has been moved out. Moving it halves the work of swapping.
///
/// # Safety
/// Each method takes nodes that exist and are not the hole. A hole must be filled before the heap
/// is used again; nothing on the way can panic.
struct Hole<T> {
    times: *mut i64,
    items: *mut Item<T>,
    node: usize,
}

#[allow(unsafe_op_in_unsafe_fn)]
impl<T> Hole<T> {
    #[inline(always)]
    fn at(heap: &mut Heap<T>, node: usize) -> Self {
        Self { times: heap.times.as_mut_ptr(), items: heap.items.as_mut_ptr(), node }
    }

    #[inline(always)]
    unsafe fn fill(&mut self, time: i64, item: Item<T>) {
        self.times.add(self.node).write(time);
        self.items.add(self.node).write(item);
    }

    #[inline(always)]
    unsafe fn move_to(&mut self, node: usize) {
        self.fill(self.time(node), self.items.add(node).read());
        self.node = node;
    }

    #[inline(always)]
    unsafe fn time(&self, node: usize) -> i64 {
        *self.times.add(node)
    }

    #[inline(always)]
    unsafe fn sequence(&self, node: usize) -> u64 {
        (*self.items.add(node)).sequence
    }

    #[inline(always)]
    unsafe fn follows(&self, node: usize, time: i64, sequence: u64) -> bool {
        // By difference, so that the order survives the counter's wrapping.
        let younger = self.sequence(node).wrapping_sub(sequence) as i64 > 0;
        (self.time(node) > time) | ((self.time(node) == time) & younger)
    }

    #[inline(always)]
    unsafe fn earliest(&self, from: usize, to: usize) -> usize {
        (from + 1..to).fold(from, |best, node| {
            let beaten = self.follows(best, self.time(node), self.sequence(node));
            select_unpredictable(beaten, node, best)
        })
    }

    #[inline(always)]
    unsafe fn earliest_of_four(&self, first: usize) -> usize {
        let [a, b, c, d] = *self.times.add(first).cast::<[i64; 4]>();
        let (left, right) = (a.min(b), c.min(d));
        if a == b || c == d || left == right {
            return self.earliest(first, first + 4);
        }
        first + select_unpredictable(right < left, 2 + usize::from(d < c), usize::from(b < a))
    }

    /// Starts loading these children's items, and the times of the level below them.
    #[inline(always)]
    fn prefetch_below(&self, children: usize) {
        for offset in [0, 8, 15] {
            prefetch_near(self.times.wrapping_add(4 * children + 1 + offset));
        }
        prefetch_near(self.items.wrapping_add(children));
        prefetch_near(self.items.wrapping_add(children + 3));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_keep_their_order_where_the_sequence_number_wraps() {
        for limit in [u64::from(u32::MAX), u64::MAX / 2, u64::MAX] {
            let mut heap = Heap::new();
            heap.sequence = limit - 51;
            (0..100).for_each(|event| heap.push(7, Node::Event(event)));
            (0..100).for_each(|event| {
                assert!(matches!(heap.pop(), Some((7, Node::Event(it))) if it == event))
            });
        }
    }
}
