//! First-in, first-out lists of entries, in fixed-size chunks from one pool.
//!
//! Invariants: a chunk is in one list or on the free stack, and only a list's first and last
//! chunks may be partly used. Only `reserve` allocates: callers see to free chunks first.

use super::{Entry, Id, work};
use crate::error::Result;
use crate::memory::{prefetch, prefetch_near, reserve_by};
use std::hint::select_unpredictable;

pub(super) const CHUNK: usize = 16;

/// Positions count entries from the start of the pool.
#[derive(Clone, Copy, Default)]
pub(super) struct List {
    head: u32,
    /// Where the next entry goes. At the start of a chunk, it needs a new one.
    end: u32,
    /// The length less `end - head`, wrapping: so a push moves only `end`, and a pop only `head`.
    bias: u32,
}

impl List {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.end.wrapping_sub(self.head).wrapping_add(self.bias) as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn needs_chunk(&self) -> bool {
        (self.end as usize).is_multiple_of(CHUNK)
    }

    /// Drops entries from the front, which must leave some in the first chunk.
    #[inline(always)]
    pub fn skip(&mut self, count: usize) {
        self.head += count as u32;
    }

    #[inline(always)]
    fn len_in_first_chunk(&self) -> usize {
        self.len().min(CHUNK - self.head as usize % CHUNK)
    }
}

#[derive(Default)]
pub(super) struct Pool {
    entries: Vec<Entry>,
    /// Each chunk's successor. Apart from the entries, so that a walk can run ahead of them.
    next: Vec<u32>,
    free: u32,
    free_count: usize,
}

impl Pool {
    /// All chunks, free or not.
    #[inline]
    pub fn chunks(&self) -> usize {
        self.next.len()
    }

    #[inline]
    pub fn free_chunks(&self) -> usize {
        self.free_count
    }

    pub fn add_chunks(&mut self, count: usize) -> Result {
        let parts = if self.chunks() < 256 { 16 } else { 4 };
        reserve_by(&mut self.entries, count.saturating_mul(CHUNK), parts)?;
        reserve_by(&mut self.next, count, parts)?;
        let old = self.chunks();
        self.entries.resize((old + count) * CHUNK, Entry::default());
        self.next.resize(old + count, 0);
        (old..old + count).rev().for_each(|chunk| self.release(chunk));
        Ok(())
    }

    /// Frees every chunk. The caller forgets its lists.
    pub fn clear(&mut self) {
        self.free_count = 0;
        (0..self.chunks()).rev().for_each(|chunk| self.release(chunk));
    }

    #[inline(always)]
    fn release(&mut self, chunk: usize) {
        self.next[chunk] = std::mem::replace(&mut self.free, chunk as u32);
        self.free_count += 1;
    }

    /// Adds an entry if the list's last chunk has room.
    #[inline(always)]
    pub fn try_push(&mut self, list: &mut List, entry: Entry) -> bool {
        work::count(1);
        let end = list.end;
        if list.needs_chunk() {
            return false;
        }
        // An index out of bounds is as good as none, and this way there is no call to a panic.
        let Some(place) = self.entries.get_mut(end as usize) else { return false };
        (*place, list.end) = (entry, end + 1);
        // A store that misses the cache holds up all that follow.
        prefetch_near(std::ptr::from_ref(place).wrapping_add(2));
        true
    }

    /// Adds an entry. May need a free chunk.
    #[inline(always)]
    pub fn push(&mut self, list: &mut List, entry: Entry) {
        work::count(1);
        if list.needs_chunk() {
            self.extend(list);
        }
        self.entries[list.end as usize] = entry;
        list.end += 1;
    }

    #[inline(always)]
    fn extend(&mut self, list: &mut List) {
        assert!(self.free_count > 0, "a chunk was reserved");
        let (chunk, len) = (self.free, list.len() as u32);
        self.free = self.next[chunk as usize];
        self.free_count -= 1;
        // Without a branch: an empty list links the new chunk to itself, which is harmless.
        let last = select_unpredictable(len == 0, chunk, list.end.wrapping_sub(1) / CHUNK as u32);
        self.next[last as usize] = chunk;
        list.end = chunk * CHUNK as u32;
        list.head = select_unpredictable(len == 0, list.end, list.head);
        list.bias = len.wrapping_sub(list.end.wrapping_sub(list.head));
    }

    /// The first entry. For an empty list it is any entry, or none.
    #[inline(always)]
    pub fn first(&self, list: &List) -> Option<Entry> {
        self.entries.get(list.head as usize).copied()
    }

    /// The entries in the list's first chunk.
    #[inline]
    pub fn front(&self, list: &List) -> &[Entry] {
        &self.entries[list.head as usize..][..list.len_in_first_chunk()]
    }

    /// The entries in the list's last chunk.
    pub fn back(&self, list: &List) -> &[Entry] {
        let end = list.end as usize;
        &self.entries[end - list.len().min(end.wrapping_sub(1) % CHUNK + 1)..end]
    }

    /// Drops the first entry of a list that is not empty, and says whether that freed a chunk.
    #[inline]
    pub fn pop(&mut self, list: &mut List) -> bool {
        let is_last = list.len_in_first_chunk() == 1;
        if is_last {
            self.pop_chunk(list);
        } else {
            list.skip(1);
        }
        is_last
    }

    /// Unlinks the first chunk of a list that is not empty. Returns it whole, since copying that
    /// is faster than finding out how much to copy, and how many entries it held.
    #[inline(always)]
    pub fn pop_chunk(&mut self, list: &mut List) -> (&[Entry; CHUNK], usize) {
        let (chunk, count) = (list.head as usize / CHUNK, list.len_in_first_chunk());
        let left = (list.len() - count) as u32;
        list.head = self.next[chunk] * CHUNK as u32;
        list.end = select_unpredictable(left == 0, 0, list.end);
        list.bias = left.wrapping_sub(list.end.wrapping_sub(list.head));
        self.release(chunk);
        (&self.entries.as_chunks().0[chunk], count)
    }

    /// Empties `list` into `sink`, a chunk at a time. Each is free by then, for `sink` to push to.
    #[inline(always)]
    pub fn drain(&mut self, mut list: List, mut sink: impl FnMut(&mut Self, &mut [Entry])) {
        while !list.is_empty() {
            self.drain_chunk(
                &mut list,
                #[inline(always)]
                |pool, entries| sink(pool, entries),
            );
        }
    }

    /// As `drain`, for only the first chunk of a list that is not empty.
    #[inline(always)]
    pub fn drain_chunk(&mut self, list: &mut List, sink: impl FnOnce(&mut Self, &mut [Entry])) {
        let skipped = list.head as usize % CHUNK;
        let (&(mut chunk), count) = self.pop_chunk(list);
        if list.len() > CHUNK {
            self.prefetch_chunk(self.next[list.head as usize / CHUNK] as usize);
        }
        sink(self, &mut chunk[skipped..skipped + count]);
    }

    /// Keeps the entries that `keep` accepts. So that no branch depends on its answers or on how
    /// full a chunk is, it is also asked about whatever is left in a chunk's unused places.
    #[inline(always)]
    pub fn retain(&mut self, list: &mut List, keep: impl Fn(Id) -> bool) {
        let (mut old, mut kept, mut len) = (std::mem::take(list), [Entry::default(); 2 * CHUNK], 0);
        while !old.is_empty() {
            let skipped = old.head as usize % CHUNK;
            if old.len() > 2 * CHUNK {
                self.prefetch_chunk(
                    self.next[self.next[old.head as usize / CHUNK] as usize] as usize,
                );
            }
            let (chunk, count) = self.pop_chunk(&mut old);
            // First all the questions, so that their cache misses overlap.
            let wanted =
                chunk.iter().rev().fold(0, |all, entry| 2 * all + usize::from(keep(entry.id)));
            let wanted = wanted & ((1 << count) - 1) << skipped;
            for (index, &entry) in chunk.iter().enumerate() {
                kept[len % (2 * CHUNK)] = entry;
                len += wanted >> index & 1;
            }
            if len >= CHUNK {
                self.push_chunk(list, &kept, CHUNK);
                kept.copy_within(CHUNK.., 0);
                len -= CHUNK;
            }
        }
        if len > 0 {
            self.push_chunk(list, &kept, len);
        }
    }

    /// Adds the first `count` of these entries to a list that `needs_chunk`.
    #[inline(always)]
    fn push_chunk(&mut self, list: &mut List, entries: &[Entry; 2 * CHUNK], count: usize) {
        self.extend(list);
        self.entries[list.end as usize..][..CHUNK].copy_from_slice(&entries[..CHUNK]);
        list.end += count as u32;
    }

    #[inline]
    pub fn for_each_mut(&mut self, list: List, mut change: impl FnMut(&mut Entry)) {
        let (mut at, mut left) = (list.head as usize, list.len());
        while left > 0 {
            let count = left.min(CHUNK - at % CHUNK);
            self.entries[at..at + count].iter_mut().for_each(&mut change);
            (at, left) = (self.next[at / CHUNK] as usize * CHUNK, left - count);
        }
    }

    /// The list's entries, a chunk at a time.
    #[inline]
    pub fn slices(&self, list: List) -> impl Iterator<Item = &[Entry]> {
        let (mut at, mut left) = (list.head as usize, list.len());
        std::iter::from_fn(move || {
            let count = left.min(CHUNK - at % CHUNK);
            let slice = self.entries.get(at..at + count).filter(|_| count > 0)?;
            let next = self.next[at / CHUNK] as usize;
            (at, left) = (next * CHUNK, left - count);
            if left > CHUNK {
                self.prefetch_chunk(self.next[next] as usize);
            }
            Some(slice)
        })
    }

    #[inline]
    pub fn entries(&self, list: List) -> impl Iterator<Item = Entry> {
        self.slices(list).flatten().copied().inspect(|_| work::count(1))
    }

    /// Starts loading the start of a list.
    pub fn prefetch(&self, list: List) {
        let mut chunk = list.head as usize / CHUNK;
        for _ in 0..list.len().div_ceil(CHUNK).min(12) {
            self.prefetch_chunk(chunk);
            chunk = self.next[chunk] as usize;
        }
    }

    #[inline(always)]
    fn prefetch_chunk(&self, chunk: usize) {
        let start = self.entries.as_ptr().wrapping_add(chunk * CHUNK);
        (0..CHUNK).step_by(4).for_each(|line| prefetch(start.wrapping_add(line)));
    }

    /// The least and greatest time in a list that is not empty.
    pub fn bounds(&self, list: List) -> (i64, i64) {
        work::count(list.len());
        self.slices(list).flatten().fold(NO_BOUNDS, widen)
    }
}

/// Moves the entries that `keep` accepts to the front, without a branch, and counts them. There
/// are at most 128.
#[inline(always)]
pub(super) fn retain(entries: &mut [Entry], keep: impl Fn(Id) -> bool) -> usize {
    // First all the questions, so that their cache misses overlap.
    let wanted =
        entries.iter().rev().fold(0u128, |all, entry| all << 1 | u128::from(keep(entry.id)));
    let (mut kept, mut rest) = (0, wanted);
    for index in 0..entries.len() {
        entries[kept] = entries[index];
        (kept, rest) = (kept + rest as usize % 2, rest >> 1);
    }
    kept
}

/// The least and greatest time of some entries.
#[inline]
pub(super) fn bounds(entries: &[Entry]) -> (i64, i64) {
    entries.iter().fold(NO_BOUNDS, widen)
}

const NO_BOUNDS: (i64, i64) = (i64::MAX, i64::MIN);

/// With `min` and `max` the compiler would branch.
#[inline(always)]
fn widen((min, max): (i64, i64), &Entry { time, .. }: &Entry) -> (i64, i64) {
    (select_unpredictable(time < min, time, min), select_unpredictable(time > max, time, max))
}
