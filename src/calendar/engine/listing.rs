//! Looking at the entries without changing them.

use super::{Engine, Entry, Id};

impl Engine {
    /// Some entries that run soon, in running order. They may be dead.
    #[inline]
    pub fn upcoming(&self) -> impl Iterator<Item = Id> {
        self.bottom.entries().iter().rev().map(|entry| entry.id)
    }

    /// The entries of the bottom and of each lane, which are each in running order. Some are dead.
    pub fn sorted_parts(&self) -> impl Iterator<Item = impl Iterator<Item = Entry>> {
        let lanes = self.lanes.lists().map(|list| (&[][..], list));
        let parts = [(self.bottom.entries(), Default::default())].into_iter().chain(lanes);
        parts.map(|(own, list)| own.iter().rev().copied().chain(self.pool.entries(list)))
    }

    /// The other entries, by bucket. Each is later than the bottom and the buckets before it.
    pub fn buckets(&self) -> impl Iterator<Item = impl Iterator<Item = Entry>> {
        self.rungs.buckets().map(|list| self.pool.entries(list))
    }

    /// Whether every entry in the buckets is later than this.
    pub fn precedes_buckets(&self, time: i64) -> bool {
        time <= self.rungs.floor()
    }

    /// Every entry, dead or not.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.sorted_parts().flatten().chain(self.buckets().flatten())
    }
}
