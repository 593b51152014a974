//! The bottom: the ladder's next few entries, sorted.
//!
//! Invariants: `top` is within `entries`, and `entries[0]` is `STOPPER`. Times never rise from
//! there to `top`, and live entries stand in reverse running order, so that the next is at `top`.
//! Dead entries may stand anywhere among those of their time.

use super::pool::CHUNK;
use super::sort::{self, Sorter, Unsorted};
use super::{Entry, Events, Id, Rank, pool};

/// A batch, and room for some posts among it.
pub(super) const CAPACITY: usize = sort::BATCH + 16;
/// Room above that, which only a lane's entries take.
const EXTRA: usize = 10;

/// Later than any time that `try_insert` accepts, so that its search needs no other end.
const STOPPER: Entry = Entry { time: i64::MAX, id: Id::new(u32::MAX, u32::MAX) };

#[repr(C, align(16))]
pub(super) struct Bottom {
    entries: [Entry; 1 + CAPACITY + EXTRA],
    top: usize,
    /// `try_insert` fills it only so far. At most `CAPACITY`.
    limit: usize,
}

impl Bottom {
    pub fn new(limit: usize) -> Self {
        Self { entries: [STOPPER; 1 + CAPACITY + EXTRA], top: 0, limit: limit.min(CAPACITY) }
    }

    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit.min(CAPACITY);
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.top >= self.limit
    }

    /// The next entry last.
    #[inline(always)]
    pub fn entries(&self) -> &[Entry] {
        &self.entries[1..=self.top]
    }

    /// The next entry; or if there is none, one at `i64::MAX` that names no event.
    #[inline(always)]
    pub fn next_or_stopper(&self) -> Entry {
        // SAFETY: `top` is within `entries`.
        unsafe { *self.entries.get_unchecked(self.top) }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top = self.top.saturating_sub(1);
    }

    /// Puts on top the entries that `take` leaves at the end of some room, which it counts.
    #[inline]
    pub fn stack(&mut self, take: impl FnOnce(&mut [Entry]) -> usize) {
        // Whole chunks, and short of the capacity if that allows, so that the next post need not spill.
        let chunks = (CAPACITY - 8).saturating_sub(self.top) / CHUNK;
        let end = (self.top + CHUNK * chunks.max(1)).min(CAPACITY + EXTRA);
        let room = &mut self.entries[self.top + 1..=end];
        let count = take(room);
        if count < room.len() {
            room.copy_within(room.len() - count.., 0);
        }
        self.top += count.min(room.len());
    }

    pub fn retain(&mut self, keep: impl Fn(&mut Entry) -> bool) {
        self.top = pool::retain(&mut self.entries[1..=self.top], keep);
    }

    /// Removes the `count` entries that run last.
    pub fn drop_latest(&mut self, count: usize) {
        self.entries.copy_within(1 + count..=self.top, 1);
        self.top -= count;
    }

    /// Puts an entry behind all others of its time, and then ahead of those that it `passes`.
    /// False if the bottom is full, or the time is `i64::MAX`.
    #[inline(always)]
    pub fn try_insert(&mut self, entry: Entry, passes: impl Fn(Id) -> bool) -> bool {
        if self.is_full() || entry.time == i64::MAX {
            return false;
        }
        // SAFETY: there is room above `top`, and the stopper ends the search at index 0.
        unsafe {
            let mut at = self.entries.as_mut_ptr().add(self.top);
            while (*at).time < entry.time {
                at.add(1).write(at.read());
                at = at.sub(1);
            }
            while (*at).time == entry.time && !passes((*at).id) {
                at.add(1).write(at.read());
                at = at.sub(1);
            }
            at.add(1).write(entry);
        }
        self.top += 1;
        true
    }

    /// Puts any entry in its place. Needs room.
    pub fn insert(&mut self, rank: Rank, events: &impl Events) {
        self.top += 1;
        self.entries[self.top] = rank.entry();
        self.sink(self.top, rank, events);
    }

    /// Moves the entry at `index` behind those below it that run sooner.
    #[inline]
    fn sink(&mut self, mut index: usize, rank: Rank, events: &impl Events) {
        while index > 1 && runs_before(self.entries[index - 1], rank, events) {
            self.entries[index] = self.entries[index - 1];
            index -= 1;
        }
        self.entries[index] = rank.entry();
    }

    /// Replaces the contents with these entries, sorted.
    #[inline]
    pub fn fill(&mut self, sorter: Sorter, unsorted: Unsorted, events: &impl Events) {
        let sorted = self.entries[1..].first_chunk_mut().expect("room for a batch");
        let in_order = sorter.sort_roughly(&unsorted, sorted);
        self.top = unsorted.len.min(CAPACITY);
        if !in_order {
            self.repair(events);
        }
    }

    /// An insertion sort, for what is nearly sorted.
    #[inline(never)]
    fn repair(&mut self, events: &impl Events) {
        for index in 2..=self.top {
            let entry = self.entries[index];
            if self.entries[index - 1].time <= entry.time {
                let priority = events.priority(entry.id).unwrap_or(i64::MAX);
                self.sink(index, Rank::new(entry, priority), events);
            }
        }
    }
}

/// A dead entry has no priority, and must not hide the live ones behind it.
#[inline]
fn runs_before(entry: Entry, rank: Rank, events: &impl Events) -> bool {
    entry.time < rank.time
        || (entry.time == rank.time && events.rank(entry).is_none_or(|own| own.tie < rank.tie))
}
