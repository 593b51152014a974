//! A binary min-heap that tells where each item goes, so that any item can be removed.
//!
//! Each change takes a `moved` function, which hears of every item that gets a new position.

use crate::error::Result;
use crate::memory::reserve;

pub(crate) trait Keyed {
    fn key(&self) -> impl Ord;
}

pub(crate) struct IndexedHeap<T>(Vec<T>);

impl<T: Keyed> IndexedHeap<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// By position, the least first.
    #[inline(always)]
    pub fn items(&self) -> &[T] {
        &self.0
    }

    /// Sees that `push` needs no memory up to this length.
    #[inline]
    pub fn reserve_for(&mut self, len: usize) -> Result {
        let additional = len.saturating_sub(self.0.len());
        reserve(&mut self.0, additional)
    }

    pub fn push(&mut self, item: T, moved: impl FnMut(&T, usize)) {
        self.0.push(item);
        self.restore(self.0.len() - 1, moved);
    }

    pub fn remove(&mut self, position: usize, moved: impl FnMut(&T, usize)) -> T {
        let item = self.0.swap_remove(position);
        if position < self.0.len() {
            self.restore(position, moved);
        }
        item
    }

    /// Visits the item at `position`, and those below it for as long as `visit` asks for them.
    pub fn descend(&self, position: usize, visit: &mut impl FnMut(&T) -> bool) {
        if self.0.get(position).is_some_and(&mut *visit) {
            self.descend(2 * position + 1, visit);
            self.descend(2 * position + 2, visit);
        }
    }

    /// Moves an item to its place.
    fn restore(&mut self, mut at: usize, mut moved: impl FnMut(&T, usize)) {
        let items = &mut self.0[..];
        loop {
            let (parent, left) = (at.saturating_sub(1) / 2, 2 * at + 1);
            let child = (left..items.len().min(left + 2)).min_by_key(|&child| items[child].key());
            let other = match child {
                _ if items[at].key() < items[parent].key() => parent,
                Some(child) if items[child].key() < items[at].key() => child,
                _ => return moved(&items[at], at),
            };
            items.swap(at, other);
            moved(&items[at], at);
            at = other;
        }
    }
}
