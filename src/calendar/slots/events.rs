//! What the engine asks of the slot table, and prefetching.

use super::{AT_HAND, Mark, Slots};
use crate::calendar::engine::{Entry, Events, Id, work};
use crate::memory::{Pointing, prefetch, prefetch_near};

/// Up to this many slots fit in an L2 cache of 1 MB.
const IN_CACHE: usize = 1 << 14;

/// A value's first and last byte, which may be in two cache lines.
#[inline(always)]
fn ends<T>(at: *const T) -> [*const u8; 2] {
    [at.cast(), at.wrapping_add(1).cast::<u8>().wrapping_sub(1)]
}

impl<T: Pointing> Slots<T> {
    pub fn enable_prefetching_targets(&mut self) {
        self.prefetch_targets = |slots, entries| {
            for slot in entries.iter().rev().filter_map(|it| slots.slots.get(it.id.slot() as usize))
            {
                // Again, since a CPU may drop prefetches that come in a burst.
                ends(slot).into_iter().for_each(prefetch_near);
                slot.payload().inspect(|payload| prefetch(payload.target()));
            }
        };
    }
}

impl<T> Events for Slots<T> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.occupancy.len
    }

    #[inline(always)]
    fn peak(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    fn priority(&self, id: Id) -> Option<i64> {
        work::count(1);
        let slot = self.slots.get(id.slot() as usize)?;
        (slot.mark == Mark(id.turn())).then_some(slot.priority)
    }

    #[inline(always)]
    fn postponed_to(&self, id: Id) -> Option<Entry> {
        Some(self.due(id.slot())).filter(|due| due.id != id)
    }

    #[inline(always)]
    fn set_entry(&mut self, entry: Entry) {
        self.place(entry, self.get(entry.id.slot()).priority);
    }

    #[inline(always)]
    fn is_out_of_cache(&self) -> bool {
        self.slots.len() > IN_CACHE
    }

    #[inline]
    fn prefetch(&self, entries: &[Entry]) {
        let slot = |entry: &Entry| self.slots.as_ptr().wrapping_add(entry.id.slot() as usize);
        let bytes = entries.iter().rev().map(slot).flat_map(ends);
        if self.is_out_of_cache() {
            bytes.for_each(prefetch);
            if !self.notes.is_empty() {
                let note =
                    |entry: &Entry| self.notes.as_ptr().wrapping_add(entry.id.slot() as usize);
                entries.iter().rev().map(note).for_each(prefetch);
            }
        } else if self.slots.len() > AT_HAND {
            bytes.for_each(prefetch_near);
        }
    }

    #[inline]
    fn prefetch_targets(&self, entries: &[Entry]) {
        (self.prefetch_targets)(self, entries);
        if !self.series.is_empty() {
            let notes = entries.iter().rev().filter_map(|it| self.notes.get(it.id.slot() as usize));
            for index in notes.filter_map(|note| note.role.series()) {
                ends(self.series.as_ptr().wrapping_add(index)).into_iter().for_each(prefetch);
            }
        }
    }
}
