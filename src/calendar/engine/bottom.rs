//! The bottom: the ladder's next few entries, sorted.
//!
//! Invariants: `entries` starts with a block of stoppers, and `len` more are in use. Their times
//! never rise, and live entries stand in reverse running order, so that the next is last.
//! Dead entries may stand anywhere among those of their time.

use super::gate::Gate;
use super::pool::CHUNK;
use super::sort::{self, Sorter, Unsorted};
use super::{Entry, Events, Id, Rank, pool};
use crate::calendar::rare::Rare;
use crate::memory::seldom;
use std::hint::select_unpredictable;

/// Up to this many entries, sorting every post into the bottom is cheaper than having rungs.
pub(super) const FEW: usize = 40;
/// A batch, and room for some posts among it.
pub(super) const CAPACITY: usize = sort::BATCH + 16;
/// Room above that, which only a lane's entries take.
const EXTRA: usize = 7;
pub(super) const ROOM: usize = CAPACITY + EXTRA;
/// An insertion moves this many entries at a time.
const BLOCK: usize = 4;
const SHORT: usize = 4 * BLOCK;

/// Later than any time that `try_insert` accepts, so that its search needs no other end.
const STOPPER: Entry = Entry { time: i64::MAX, id: Id::new(u32::MAX, u32::MAX) };

/// An entry in one vector register. A load has to wait if it spans two recent stores.
#[cfg(target_arch = "x86_64")]
type Packed = std::arch::x86_64::__m128i;
#[cfg(target_arch = "aarch64")]
type Packed = std::arch::aarch64::uint64x2_t;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
type Packed = [u64; 2];

#[repr(C, align(16))]
pub(super) struct Bottom {
    entries: [Entry; BLOCK + ROOM],
    len: usize,
    /// `try_insert` fills it only so far. At most `CAPACITY`.
    limit: u32,
    /// Up to this many entries, rewriting them all costs less than a mispredicted end of a search.
    short: u32,
}

impl Bottom {
    pub fn new() -> Self {
        let limit = Rare::limit(FEW) as u32;
        Self { entries: [STOPPER; BLOCK + ROOM], len: 0, limit, short: SHORT as u32 }
    }

    /// Alone, it takes every post, at any place. Otherwise most that it takes stay near the top.
    pub fn set_alone(&mut self, is_alone: bool) {
        let (limit, short) = if is_alone { (FEW, SHORT) } else { (CAPACITY, 0) };
        (self.limit, self.short) = (Rare::limit(limit) as u32, short as u32);
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len >= self.limit as usize
    }

    /// Whether `try_insert` would rewrite it whole.
    #[inline(always)]
    pub fn is_short(&self) -> bool {
        self.len <= self.short as usize
    }

    /// The next entry last.
    #[inline(always)]
    pub fn entries(&self) -> &[Entry] {
        &self.entries[BLOCK..][..self.len]
    }

    #[inline(always)]
    pub fn entries_mut(&mut self) -> &mut [Entry] {
        &mut self.entries[BLOCK..][..self.len]
    }

    /// The next entry; or if there is none, one at `i64::MAX` that names no event.
    #[inline(always)]
    pub fn next_or_stopper(&self) -> Entry {
        // SAFETY: `len` entries follow the stoppers.
        unsafe { *self.entries.get_unchecked(BLOCK - 1 + self.len) }
    }

    /// The entry half way down, or a stopper if there is none.
    #[inline(always)]
    pub fn middle(&self) -> Entry {
        self.entries[(BLOCK + self.len / 2).min(BLOCK - 1 + self.len)]
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.len = self.len.saturating_sub(1);
    }

    /// Removes the next entry if it is below `gate`, and `accept` makes something of it.
    #[inline(always)]
    pub fn pop_below<R>(
        &mut self,
        gate: Gate,
        accept: impl FnOnce(Entry) -> Option<R>,
    ) -> Option<R> {
        let (len, entry) = (self.len, self.next_or_stopper());
        if seldom(!gate.admits(entry)) {
            return None;
        }
        // A stopper is below no gate, so there is an entry.
        accept(entry).inspect(|_| self.len = len - 1)
    }

    /// Puts on top the entries that `take` leaves at the end of some room, which it counts.
    #[inline]
    pub fn stack(&mut self, take: impl FnOnce(&mut [Entry]) -> usize) {
        // Whole chunks, and short of the capacity if that allows, so that the next post need not spill.
        let chunks = (CAPACITY - 8).saturating_sub(self.len) / CHUNK;
        let end = (self.len + CHUNK * chunks.max(1)).min(ROOM);
        let room = &mut self.entries[BLOCK..][self.len..end];
        let count = take(room);
        if count < room.len() {
            room.copy_within(room.len() - count.., 0);
        }
        self.len += count.min(room.len());
    }

    pub fn retain(&mut self, keep: impl Fn(Id) -> bool) {
        self.len = pool::retain(self.entries_mut(), keep);
    }

    /// Removes the `count` entries that run last.
    pub fn drop_latest(&mut self, count: usize) {
        self.entries_mut().copy_within(count.., 0);
        self.len -= count;
    }

    /// Adds an entry if it is sooner than all others, and there is room.
    #[inline(always)]
    pub fn try_put_on_top(&mut self, entry: Entry) -> bool {
        if seldom(self.is_full()) || entry.time >= self.next_or_stopper().time {
            return false;
        }
        // SAFETY: there is room for one more. The struct's alignment suits `Packed`.
        unsafe {
            let top = self.entries.as_mut_ptr().cast::<Packed>().add(BLOCK + self.len);
            top.write_volatile(std::mem::transmute::<Entry, Packed>(entry));
        }
        self.len += 1;
        true
    }

    /// Puts an entry behind all others of its time, and returns its place.
    /// `None` if the bottom is full, or the time is `i64::MAX`.
    #[inline(always)]
    pub fn try_insert(&mut self, entry: Entry) -> Option<usize> {
        if seldom(self.is_full()) || seldom(entry.time == i64::MAX) {
            return None;
        }
        let len = self.len;
        self.len += 1;
        // SAFETY: there is room for one more, and the stoppers end both loops within `entries`.
        // They never move, since they are later. The struct's alignment suits `Packed`.
        unsafe {
            let start = self.entries.as_mut_ptr().cast::<Packed>();
            let moves = |at: *mut Packed| (*at.cast::<Entry>()).time <= entry.time;
            let read = |block: *mut Packed| -> [_; BLOCK] {
                std::array::from_fn(|index| block.add(index).read_volatile())
            };
            let (mut block, mut last_block) = (start.add(len), start.add(BLOCK));
            if len > self.short as usize {
                while moves(block) {
                    block.add(1).cast::<[Packed; BLOCK]>().write(read(block));
                    block = block.sub(BLOCK);
                }
                last_block = block;
            }
            // The hole sinks to the entry's place, and from then on takes copies that do not matter.
            let mut hole = block.add(BLOCK);
            loop {
                let moving: [_; BLOCK] = std::array::from_fn(|index| moves(block.add(index)));
                for (index, packed) in read(block).into_iter().enumerate().rev() {
                    hole.write(packed);
                    hole = select_unpredictable(moving[index], block.add(index), hole);
                }
                if block <= last_block {
                    break;
                }
                block = block.sub(BLOCK);
            }
            hole.write_volatile(std::mem::transmute::<Entry, Packed>(entry));
            Some(hole.offset_from_unsigned(start))
        }
    }

    /// As `try_insert`, and then moves it ahead of those of its time that it `passes`. It also
    /// declines if that would be most of the bottom, where `insert` has the shorter way.
    #[inline(always)]
    pub fn try_insert_among_equals(&mut self, entry: Entry, passes: impl Fn(Id) -> bool) -> bool {
        if self.len > SHORT && self.middle().time == entry.time && passes(self.middle().id) {
            return false;
        }
        let Some(mut at) = self.try_insert(entry) else { return false };
        let Some(entries) = self.entries.get_mut(..BLOCK + self.len) else { return true };
        while let Some([own, next, ..]) = entries.get_mut(at..)
            && next.time == entry.time
            && passes(next.id)
        {
            std::mem::swap(own, next);
            at += 1;
        }
        true
    }

    /// Puts any entry in its place. Needs room.
    pub fn insert(&mut self, rank: Rank, events: &impl Events) {
        self.entries[BLOCK + self.len] = rank.entry();
        self.len += 1;
        sink(self.entries_mut(), rank, events);
    }

    /// Replaces the contents with these entries, sorted.
    #[inline]
    pub fn fill(&mut self, sorter: Sorter, unsorted: Unsorted, events: &impl Events) {
        let sorted = self.entries[BLOCK..].first_chunk_mut().expect("room for a batch");
        let in_order = sorter.sort_roughly(&unsorted, sorted);
        self.len = unsorted.len.min(CAPACITY);
        if !in_order {
            repair(self.entries_mut(), events);
        }
    }
}

/// An insertion sort, for what is nearly sorted.
#[inline(never)]
fn repair(entries: &mut [Entry], events: &impl Events) {
    for index in 1..entries.len() {
        let entry = entries[index];
        if entries[index - 1].time <= entry.time {
            let priority = events.priority(entry.id).unwrap_or(i64::MAX);
            sink(&mut entries[..=index], Rank::new(entry, priority), events);
        }
    }
}

/// Moves the last entry, which has this rank, behind those before it that run sooner.
#[inline]
fn sink(entries: &mut [Entry], rank: Rank, events: &impl Events) {
    let mut index = entries.len() - 1;
    while index > 0 && runs_before(entries[index - 1], rank, events) {
        entries[index] = entries[index - 1];
        index -= 1;
    }
    entries[index] = rank.entry();
}

/// A dead entry has no priority, and must not hide the live ones behind it.
#[inline]
fn runs_before(entry: Entry, rank: Rank, events: &impl Events) -> bool {
    entry.time < rank.time
        || (entry.time == rank.time && events.rank(entry).is_none_or(|own| own.tie < rank.tie))
}
