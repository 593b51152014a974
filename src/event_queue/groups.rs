//! Groups: the events of one time in a list of chunks, for which the heap needs only one node.
//!
//! A small cache remembers the times last inserted. Once a time has come a few times, it gets a
//! group, and later events of that time are appended to it. Losing a time from the cache is
//! harmless: its next event becomes a new node, which the heap puts behind the earlier ones.
//!
//! Invariants:
//! - A line's `chunk`, if any, is the last of the newest node of that line's time.
//! - A chunk's first `len` events are initialised, but for those before `taken` in `present`.
//! - `present`, if any, has an event left. A free chunk has `len` 0.

use crate::error::Result;
use crate::memory::{reserve, seldom};
use std::mem::MaybeUninit;

/// With pointers as events, a chunk is then 256 bytes.
const CHUNK: usize = 31;
const LINE_BITS: u32 = 8;
/// A time gets a group after so many events, since a short group costs more than it saves.
const SINGLES: u32 = 3;
/// A heap of fewer events is fast enough without groups.
const FEW: usize = 32;
const NONE: u32 = u32::MAX;

#[repr(C)]
struct Chunk<T> {
    len: u32,
    next: u32,
    events: [MaybeUninit<T>; CHUNK],
}

#[derive(Clone, Copy)]
struct Line {
    time: i64,
    chunk: u32,
    singles: u32,
}

impl Line {
    const EMPTY: Self = Self { time: i64::MIN, chunk: NONE, singles: 0 };
}

/// What became of an event that was offered to the groups.
pub(super) enum Offer<T> {
    Appended,
    /// It starts this group, which needs a node.
    Opened(u32),
    Declined(T),
}

pub(super) struct Groups<T> {
    /// Empty until the queue has grown.
    lines: Vec<Line>,
    chunks: Vec<Chunk<T>>,
    free: u32,
    /// The first chunk of the group that is being popped, which has left the heap.
    present: u32,
    taken: u32,
    /// Up to so many events, inserting must not allocate.
    reserved: usize,
}

#[inline(always)]
fn line_of(time: i64) -> usize {
    ((time as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - LINE_BITS)) as usize
}

impl<T> Groups<T> {
    pub const fn new() -> Self {
        Self {
            lines: Vec::new(),
            chunks: Vec::new(),
            free: NONE,
            present: NONE,
            taken: 0,
            reserved: 0,
        }
    }

    /// Prepares for a queue of so many events, until which nothing more is allocated.
    pub fn reserve_for(&mut self, events: usize) {
        if events > self.reserved {
            self.reserved = events;
            // Groups are a saving, so going without is no failure.
            if events >= FEW && self.add_lines().is_ok() {
                let missing = Self::most_chunks(events).saturating_sub(self.chunks.len());
                _ = reserve(&mut self.chunks, missing);
            }
        }
    }

    /// Holds memory in proportion to the events, however short the groups are.
    fn most_chunks(events: usize) -> usize {
        (events / (CHUNK / 2) + 4).min(NONE as usize)
    }

    #[cold]
    fn add_lines(&mut self) -> Result {
        let missing = (1 << LINE_BITS) - self.lines.len();
        reserve(&mut self.lines, missing)?;
        self.lines.resize(1 << LINE_BITS, Line::EMPTY);
        Ok(())
    }

    /// Appends to the group of this time, if that is quick. Otherwise it gives the event back.
    #[inline(always)]
    pub fn try_append(&mut self, time: i64, event: T) -> std::result::Result<(), T> {
        if let Some(line) = self.lines.get(line_of(time))
            && line.time == time
            && let Some(chunk) = self.chunks.get_mut(line.chunk as usize)
            && let Some(place) = chunk.events.get_mut(chunk.len as usize)
        {
            place.write(event);
            chunk.len += 1;
            return Ok(());
        }
        Err(event)
    }

    /// For an event that `try_append` gave back, in a queue of `len`. The caller adds a node unless
    /// it is appended.
    #[inline(always)]
    pub fn offer(&mut self, time: i64, event: T, len: usize) -> Offer<T> {
        match self.lines.get_mut(line_of(time)) {
            Some(line) if line.time != time => *line = Line { time, chunk: NONE, singles: 1 },
            Some(line) if line.singles < SINGLES => line.singles += 1,
            Some(_) => return self.add_chunk(time, event, len),
            None if seldom(len >= FEW.max(self.reserved)) => _ = self.add_lines(),
            None => {}
        }
        Offer::Declined(event)
    }

    #[inline(never)]
    fn add_chunk(&mut self, time: i64, event: T, len: usize) -> Offer<T> {
        let new = self.free_chunk(len);
        let last = std::mem::replace(&mut self.lines[line_of(time)].chunk, new);
        let Some(chunk) = self.chunks.get_mut(new as usize) else { return Offer::Declined(event) };
        (chunk.len, chunk.next) = (1, NONE);
        chunk.events[0].write(event);
        let Some(last) = self.chunks.get_mut(last as usize) else { return Offer::Opened(new) };
        last.next = new;
        Offer::Appended
    }

    /// `NONE` if there is none to be had.
    fn free_chunk(&mut self, len: usize) -> u32 {
        if let Some(chunk) = self.chunks.get(self.free as usize) {
            return std::mem::replace(&mut self.free, chunk.next);
        }
        let count = self.chunks.len();
        let may_grow = len >= self.reserved && count < Self::most_chunks(len);
        if count == self.chunks.capacity() && !(may_grow && reserve(&mut self.chunks, 1).is_ok()) {
            return NONE;
        }
        self.chunks.push(Chunk {
            len: 0,
            next: NONE,
            events: [const { MaybeUninit::uninit() }; CHUNK],
        });
        count as u32
    }

    /// The first event of a group that is in the heap.
    pub fn first(&self, group: u32) -> &T {
        let chunk = &self.chunks[group as usize];
        assert!(chunk.len > 0 && group != self.present);
        // SAFETY: none of it has been taken.
        unsafe { chunk.events[0].assume_init_ref() }
    }

    /// Makes a group the present one, as there is none.
    #[inline(always)]
    pub fn start(&mut self, group: u32) {
        (self.present, self.taken) = (group, 0);
    }

    /// The next event of the present group.
    #[inline(always)]
    pub fn peek(&self) -> Option<&T> {
        let event = self.chunks.get(self.present as usize)?.events.get(self.taken as usize)?;
        // SAFETY: the present chunk has an event left.
        Some(unsafe { event.assume_init_ref() })
    }

    /// `pop`, unless that would use up a chunk.
    #[inline(always)]
    pub fn try_pop(&mut self) -> Option<T> {
        let (chunk, at) = (self.chunks.get(self.present as usize)?, self.taken);
        if seldom(at + 1 >= chunk.len) {
            return None;
        }
        self.taken = at + 1;
        // SAFETY: it is below `len`, and had not been taken.
        Some(unsafe { chunk.events.get_unchecked(at as usize).assume_init_read() })
    }

    /// Takes the next event of the present group, whose time this is.
    #[inline(always)]
    pub fn pop(&mut self, time: i64) -> Option<T> {
        let (index, at) = (self.present, self.taken);
        let chunk = self.chunks.get_mut(index as usize)?;
        // SAFETY: the present chunk has an event left, which counts as taken below.
        let event = unsafe { chunk.events[at as usize].assume_init_read() };
        self.taken += 1;
        if self.taken == chunk.len {
            (self.present, self.taken) = (chunk.next, 0);
            (chunk.len, chunk.next) = (0, std::mem::replace(&mut self.free, index));
            let line = &mut self.lines[line_of(time)];
            if line.chunk == index {
                *line = Line::EMPTY;
            }
        }
        Some(event)
    }
}
