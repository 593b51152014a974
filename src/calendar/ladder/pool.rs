//! Lists of entries, in fixed-size chunks from one pool.
//!
//! Invariants: a chunk is in one list or on the free stack, and only a list's last chunk may be
//! partly filled. Nothing here allocates but `reserve`: callers see to free chunks first.

use super::Entry;
use crate::error::Result;
use crate::memory::{prefetch, reserve};
use std::hint::select_unpredictable;

pub(super) const CHUNK: usize = 16;
pub(super) type Chunk = [Entry; CHUNK];

/// A first-in, first-out list. `head` means nothing while it is empty.
#[derive(Clone, Copy, Default)]
pub(super) struct List {
    head: u32,
    /// Where the next entry goes, counted in entries. At the start of a chunk, it needs a new one.
    end: u32,
    /// Entries in the list, less `end`, wrapping: so a push need only move `end`.
    bias: u32,
}

impl List {
    #[inline]
    pub fn len(&self) -> usize {
        self.end.wrapping_add(self.bias) as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    fn needs_chunk(&self) -> bool {
        (self.end as usize).is_multiple_of(CHUNK)
    }
}

#[derive(Default)]
pub(super) struct Pool {
    chunks: Vec<Chunk>,
    /// Each chunk's successor. Apart from the chunks, so that a walk can run ahead of them.
    next: Vec<u32>,
    free: u32,
    free_count: usize,
}

impl Pool {
    /// Sees that at least `count` chunks are free.
    #[inline]
    pub fn reserve(&mut self, count: usize) -> Result {
        if self.free_count >= count {
            return Ok(());
        }
        self.add_chunks(count - self.free_count)
    }

    #[cold]
    fn add_chunks(&mut self, count: usize) -> Result {
        reserve(&mut self.chunks, count)?;
        reserve(&mut self.next, count)?;
        for _ in 0..count {
            self.chunks.push(Chunk::default());
            self.next.push(0);
            self.release(self.chunks.len() as u32 - 1);
        }
        Ok(())
    }

    /// Frees every chunk. The caller forgets its lists.
    pub fn clear(&mut self) {
        self.free_count = 0;
        for chunk in (0..self.chunks.len() as u32).rev() {
            self.release(chunk);
        }
    }

    #[inline]
    fn release(&mut self, chunk: u32) {
        self.next[chunk as usize] = self.free;
        self.free = chunk;
        self.free_count += 1;
    }

    /// Adds an entry, and leaves at least `spare` chunks free.
    #[inline(always)]
    pub fn try_push(&mut self, list: &mut List, entry: Entry, spare: usize) -> Result {
        if list.needs_chunk() {
            self.reserve(1 + spare)?;
        }
        self.push(list, entry);
        Ok(())
    }

    /// Adds an entry. Needs one free chunk.
    #[inline(always)]
    pub fn push(&mut self, list: &mut List, entry: Entry) {
        if list.needs_chunk() {
            self.extend(list);
        }
        let end = list.end;
        list.end = end + 1;
        self.chunks.as_flattened_mut()[end as usize] = entry;
    }

    #[inline(always)]
    fn extend(&mut self, list: &mut List) {
        let (chunk, len) = (self.free, list.len() as u32);
        self.free = self.next[chunk as usize];
        self.free_count -= 1;
        // Without a branch: an empty list links the new chunk to itself, which is harmless.
        let last = select_unpredictable(len == 0, chunk, list.end.wrapping_sub(1) / CHUNK as u32);
        self.next[last as usize] = chunk;
        list.head = select_unpredictable(len == 0, chunk, list.head);
        list.end = chunk * CHUNK as u32;
        list.bias = len.wrapping_sub(list.end);
    }

    /// Unlinks the first chunk of a list that is not empty, and says how many entries it holds.
    #[inline]
    pub fn pop_chunk(&mut self, list: &mut List) -> (&Chunk, usize) {
        let (chunk, len) = (list.head, list.len());
        let count = len.min(CHUNK);
        list.head = self.next[chunk as usize];
        list.end = select_unpredictable(len == count, 0, list.end);
        list.bias = ((len - count) as u32).wrapping_sub(list.end);
        self.release(chunk);
        (&self.chunks[chunk as usize], count)
    }

    /// Empties `list` into `sink`, which may push to other lists.
    #[inline]
    pub fn drain(&mut self, mut list: List, mut sink: impl FnMut(&mut Self, Entry)) {
        while !list.is_empty() {
            let (&chunk, count) = self.pop_chunk(&mut list);
            chunk[..count].iter().for_each(|&entry| sink(self, entry));
        }
    }

    /// Keeps the entries that `keep` accepts, as it leaves them, without a branch on its answer.
    #[inline]
    pub fn retain(&mut self, list: &mut List, mut keep: impl FnMut(&mut Entry) -> bool) {
        let (mut source, mut left) = (list.head as usize, list.len());
        let (mut target, mut last, mut kept) = (source, source, 0);
        for _ in 0..left.div_ceil(CHUNK) {
            for offset in 0..left.min(CHUNK) {
                let mut entry = self.chunks[source][offset];
                let wanted = keep(&mut entry);
                self.chunks[target][kept % CHUNK] = entry;
                last = select_unpredictable(wanted, target, last);
                kept += usize::from(wanted);
                let filled = wanted & kept.is_multiple_of(CHUNK);
                if filled {
                    target = self.next[target] as usize;
                }
            }
            source = self.next[source] as usize;
            left = left.saturating_sub(CHUNK);
        }
        let spare = list.len().div_ceil(CHUNK) - kept.div_ceil(CHUNK);
        let mut chunk = if kept == 0 { list.head } else { self.next[last] };
        for _ in 0..spare {
            let next = self.next[chunk as usize];
            self.release(chunk);
            chunk = next;
        }
        list.end = (last * CHUNK + kept % CHUNK) as u32;
        if kept > 0 && kept.is_multiple_of(CHUNK) {
            list.end += CHUNK as u32;
        }
        list.bias = (kept as u32).wrapping_sub(list.end);
    }

    #[inline]
    pub fn for_each(&self, list: List, mut visit: impl FnMut(Entry)) {
        const LOOKAHEAD: usize = 4;
        let (mut chunk, mut left) = (list.head as usize, list.len());
        let (mut ahead, mut lead) = (chunk, 0);
        while left > 0 {
            while lead < LOOKAHEAD && (lead + 1) * CHUNK < left {
                ahead = self.next[ahead] as usize;
                lead += 1;
                self.chunks[ahead].iter().step_by(4).for_each(|line| prefetch(line));
            }
            let count = left.min(CHUNK);
            self.chunks[chunk][..count].iter().copied().for_each(&mut visit);
            chunk = self.next[chunk] as usize;
            left -= count;
            lead = lead.saturating_sub(1);
        }
    }

    /// The least and greatest time in a list that is not empty.
    pub fn bounds(&self, list: List) -> (i64, i64) {
        let (mut min, mut max) = (i64::MAX, i64::MIN);
        self.for_each(list, |entry| {
            min = min.min(entry.time);
            max = max.max(entry.time);
        });
        (min, max)
    }

    /// Panics unless the free chunks and those of `lists` are all that there are.
    #[cfg(feature = "_internals")]
    pub fn check(&self, lists: impl Iterator<Item = List>) {
        let used: usize = lists.map(|list| list.len().div_ceil(CHUNK)).sum();
        assert_eq!(used + self.free_count, self.chunks.len());
    }
}
