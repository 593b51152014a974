//! What the engine asks of the slot table, and prefetching.

use super::{AT_HAND, Slot, Slots};
use crate::calendar::engine::{Entry, Events, Id};
use crate::memory::{Pointing, prefetch, prefetch_near};

/// Up to so many slots fit in an L2 cache of 1 MB.
const IN_CACHE: usize = 1 << 14;

/// A slot's first and last byte, which may be in two cache lines.
#[inline(always)]
fn ends<T>(slot: *const Slot<T>) -> [*const u8; 2] {
    [slot.cast(), slot.wrapping_add(1).cast::<u8>().wrapping_sub(1)]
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
        let slot = self.slots.get(id.slot() as usize)?;
        (slot.turn == id.turn()).then_some(slot.priority)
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
        } else if self.slots.len() > AT_HAND {
            bytes.for_each(prefetch_near);
        }
    }

    #[inline]
    fn prefetch_targets(&self, entries: &[Entry]) {
        (self.prefetch_targets)(self, entries);
    }
}
