//! The side heap, for posts that have no cheap place in the ladder.
//!
//! Among equals, an entry here is either ahead of all those in the ladder or behind them all.

use super::ranked::Ranked;
use super::{Entry, Id, Place};
use crate::error::{Error, Result};
use std::collections::BinaryHeap;

pub(super) struct Side {
    heap: BinaryHeap<Ranked<Id>>,
    /// Posts since the heap was last empty.
    posts: i64,
    /// The first entry's time, or `i64::MAX`, kept at hand for the hot path.
    first_time: i64,
}

impl Side {
    /// Leaves room to number the ladder's entries between the two kinds here.
    const MAX_POSTS: i64 = 1 << 62;

    pub fn new() -> Self {
        Self { heap: BinaryHeap::new(), posts: 0, first_time: i64::MAX }
    }

    #[inline]
    pub fn first_time(&self) -> i64 {
        self.first_time
    }

    /// Whether any entry is at or before `time`.
    pub fn reaches(&self, time: i64) -> bool {
        self.first().is_some_and(|first| first.time <= time)
    }

    pub fn first(&self) -> Option<&Ranked<Id>> {
        self.heap.peek()
    }

    pub fn entries(&self) -> &[Ranked<Id>] {
        self.heap.as_slice()
    }

    pub fn push(&mut self, entry: Entry, priority: i64, place: Place) -> Result {
        if self.heap.is_empty() {
            self.posts = 0;
        } else if self.posts == Self::MAX_POSTS {
            return Err(Error::Full);
        }
        self.heap.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
        self.posts += 1;
        let turn = match place {
            Place::Ahead => -self.posts,
            Place::Behind => self.posts,
        };
        self.heap.push(Ranked { time: entry.time, priority, turn, item: entry.id });
        self.note_first();
        Ok(())
    }

    pub fn pop(&mut self) {
        self.heap.pop();
        self.note_first();
    }

    pub fn retain(&mut self, keep: impl Fn(Id) -> bool) {
        self.heap.retain(|ranked| keep(ranked.item));
        self.note_first();
    }

    fn note_first(&mut self) {
        self.first_time = self.first().map_or(i64::MAX, |first| first.time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_rather_than_let_its_counter_wrap() {
        let mut side = Side::new();
        let push = |side: &mut Side| side.push(Entry::default(), 0, Place::Ahead);
        push(&mut side).unwrap();
        side.posts = Side::MAX_POSTS - 1;
        push(&mut side).unwrap();
        assert_eq!(push(&mut side), Err(Error::Full));
        assert_eq!(side.first().unwrap().turn, -Side::MAX_POSTS);
        side.retain(|_| false);
        assert_eq!(push(&mut side), Ok(()));
    }
}
