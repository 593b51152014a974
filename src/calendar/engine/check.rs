//! Checks of the engine's invariants, for tests and fuzzing.

use super::pool::CHUNK;
use super::sort::Sorter;
use super::{Engine, Entry, Events};

/// What a test may want to know that it has reached.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub rungs: usize,
    pub delay_lanes: usize,
    pub overflow_lanes: usize,
    pub free_chunks: usize,
}

impl Engine {
    pub fn use_portable_path(&mut self) {
        self.sorter = Sorter::PORTABLE;
    }

    /// Panics unless the invariants hold, with this many live entries.
    pub fn check(&self, live: usize, events: &impl Events) -> Shape {
        assert!(self.bottom.entries().iter().rev().is_sorted_by_key(|entry| entry.time));
        assert!(self.bottom.entries().iter().all(|entry| entry.time <= self.rungs.floor()));
        for part in self.sorted_parts() {
            assert!(part.filter_map(|entry| events.rank(entry)).is_sorted());
        }
        let in_lanes = self.sorted_parts().skip(1).flatten();
        assert!(in_lanes.filter(|it| events.is_live(it.id)).all(|it| it.time >= self.gate.time()));
        let is_plain = |it: &Entry| events.priority(it.id).is_none_or(|priority| priority == 0);
        assert!(self.entries().all(|it| is_plain(&it) || self.ties.may_have_priorities(it.time)));
        assert_eq!(self.entries().filter(|entry| events.is_live(entry.id)).count(), live);
        self.rungs.check(&self.pool);
        for bucket in self.buckets() {
            let mut live = bucket.filter(|it| events.is_live(it.id)).peekable();
            while let (Some(entry), Some(next)) = (live.next(), live.peek()) {
                let is_trusted = next.time == entry.time && !self.ties.may_be_unsorted(entry.time);
                assert!(!is_trusted || entry.is_below(*next));
            }
        }
        assert_eq!(self.entries().count(), live + self.dead);

        let lists = self.lanes.lists().chain(self.rungs.buckets());
        let used: usize = lists.map(|list| self.pool.slices(list).count()).sum();
        assert_eq!(used + self.pool.free_chunks(), self.pool.chunks());
        assert!(self.dead <= events.peak() * 2 + 2 * CHUNK);

        let in_use = || self.lanes.lists().map(|list| usize::from(!list.is_empty()));
        Shape {
            rungs: self.rungs.len(),
            delay_lanes: in_use().take(super::lanes::DELAY_LANES).sum(),
            overflow_lanes: in_use().skip(super::lanes::DELAY_LANES).sum(),
            free_chunks: self.pool.free_chunks(),
        }
    }
}
