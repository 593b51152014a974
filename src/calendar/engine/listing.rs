//! Looking at the entries without changing their order.

use super::pool::List;
use super::{Engine, Entry, Events, Id};
use crate::error::Result;

impl Engine {
    /// Shows `visit` the entries of the next `count` events, in running order. It takes them as a
    /// run would, which gets dead and postponed entries out of the way, and keeps them as a lane.
    pub fn line_up(
        &mut self,
        count: usize,
        events: &mut impl Events,
        mut visit: impl FnMut(Entry),
    ) -> Result {
        let mut taken = List::default();
        // Memory is asked for first, so that a refusal leaves a place in the bottom for the lane.
        let outcome = (0..count).try_for_each(|_| {
            self.reserve_chunks(1)?;
            let entry = self.next(events).expect("at most as many as are pending");
            self.remove();
            self.pool.push(&mut taken, entry);
            visit(entry);
            Ok(())
        });
        if let Some(&first) = self.pool.front(&taken).first() {
            self.close_gate_before(first);
            self.dead -= self.lanes.add_overflow(&mut self.pool, taken, events);
        }
        outcome
    }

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
