//! Lists of entries, in fixed-size chunks from one pool.
//!
//! Invariants: a chunk is in one list or on the free stack, and only a list's last chunk may be
//! partly filled. Nothing here allocates but `reserve`: callers see to free chunks first.

use super::Entry;
use crate::error::Result;
use crate::memory::{prefetch, reserve};

pub(super) const CHUNK: usize = 16;
pub(super) type Chunk = [Entry; CHUNK];

/// A first-in, first-out list. `head` and `tail` mean nothing while it is empty.
#[derive(Clone, Copy, Default)]
pub(super) struct List {
    head: u32,
    tail: u32,
    len: u32,
}

impl List {
    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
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

    #[inline]
    pub fn push(&mut self, list: &mut List, entry: Entry) {
        let offset = list.len() % CHUNK;
        if offset == 0 {
            let chunk = self.free;
            self.free = self.next[chunk as usize];
            self.free_count -= 1;
            if list.is_empty() {
                list.head = chunk;
            } else {
                self.next[list.tail as usize] = chunk;
            }
            list.tail = chunk;
        }
        self.chunks[list.tail as usize][offset] = entry;
        list.len += 1;
    }

    /// Unlinks the first chunk of a list that is not empty, and says how many entries it holds.
    #[inline]
    pub fn pop_chunk(&mut self, list: &mut List) -> (&Chunk, usize) {
        let (chunk, count) = (list.head, list.len().min(CHUNK));
        list.head = self.next[chunk as usize];
        list.len -= count as u32;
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

    /// Keeps the entries that `keep` accepts, as it leaves them. Needs one free chunk.
    #[inline]
    pub fn retain(&mut self, list: &mut List, mut keep: impl FnMut(&mut Entry) -> bool) {
        let mut rest = std::mem::take(list);
        while !rest.is_empty() {
            let (chunk, count) = self.pop_chunk(&mut rest);
            let (mut kept, mut len) = (Chunk::default(), 0);
            for mut entry in chunk[..count].iter().copied() {
                let wanted = keep(&mut entry);
                kept[len % CHUNK] = entry;
                len += usize::from(wanted);
            }
            kept[..len].iter().for_each(|&entry| self.push(list, entry));
        }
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
