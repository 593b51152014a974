//! Checks of the ladder's invariants, for tests and fuzzing.

use super::{Entry, Events, Ladder};
use std::cmp::Reverse;

impl Ladder {
    pub fn use_portable_path(&mut self) {
        #[cfg(target_arch = "x86_64")]
        {
            self.bottom.avx2 = None;
        }
    }

    /// Panics unless the invariants hold. Returns the number of rungs.
    pub fn check(&self, events: &impl Events) -> usize {
        let live = events.count();
        let mut front: Vec<Entry> = self.bottom.entries().collect();
        self.pool.for_each(self.run, |entry| front.push(entry));
        assert!(front.is_sorted_by_key(|entry| entry.time));
        assert!(front.iter().all(|entry| entry.time <= self.rungs.floor()));
        assert!(self.fence <= self.rungs.floor());
        front.retain(|entry| events.is_live(entry.id));
        assert!(front.is_sorted_by_key(|entry| (entry.time, Reverse(events.priority(entry.id)))));

        let side = self.side.entries().iter();
        let mut all: Vec<Entry> = side.map(|it| Entry { time: it.time, id: it.item }).collect();
        let first_time = all.iter().map(|entry| entry.time).min();
        assert_eq!(self.side.first_time(), first_time.unwrap_or(i64::MAX));
        self.for_each(|entry| all.push(entry));
        assert_eq!(all.len(), live + self.dead);
        all.retain(|entry| events.is_live(entry.id));
        assert_eq!(all.len(), live);
        assert!(all.iter().all(|entry| entry.time == events.time(entry.id)));

        let lists = self.rungs.buckets().iter().copied();
        self.pool.check(lists.chain([self.run]));
        self.rungs.check(&self.pool)
    }
}
