//! Running order written out in full, for the places where position does not imply it.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

/// An item with all that decides its turn. The greatest runs first, as `BinaryHeap` needs.
#[derive(Clone, Copy)]
pub(super) struct Ranked<T> {
    pub time: i64,
    pub priority: i64,
    /// Among equals the lowest runs first.
    pub turn: i64,
    pub item: T,
}

impl<T> Ord for Ranked<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |it: &Self| (Reverse(it.time), it.priority, Reverse(it.turn));
        key(self).cmp(&key(other))
    }
}

impl<T> PartialOrd for Ranked<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Ranked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Ranked<T> {}

/// Yields items in running order, sorting only as far as it is read.
pub(crate) struct InOrder<T>(pub(super) BinaryHeap<Ranked<T>>);

impl<T> Iterator for InOrder<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.pop().map(|ranked| ranked.item)
    }
}
