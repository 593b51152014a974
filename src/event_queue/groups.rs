//! Groups: the events of one time in a list of chunks, for which the heap needs only one node.
//!
//! A small cache remembers the times last inserted. Once a time has come a few times, it gets a
//! group, and later events of that time are appended to it. Losing a time from the cache is
//! harmless: its next event becomes a new node, which the heap puts behind the earlier ones.
//!
//! Positions count events from the start of `events`. Invariants:
//! - A line's `end`, unless it is 0, is that of the newest node of that line's time.
//! - A chunk's events are initialised up to its `end`, but for those before `at`.
//! - `at` is `NONE`, or the position of the next event of the group that is being popped.
//! - `last` is at most the position of the last event in that chunk, or 0.

use crate::error::Result;
use crate::memory::{prefetch_near, reserve, seldom};
use std::mem::MaybeUninit;

const CHUNK: usize = 64;
const LINES: usize = 256;
/// A time gets a group after this many events, since a short group costs more than it saves.
const SINGLES: u32 = 5;
/// A heap of fewer events is fast enough without groups.
const FEW: usize = 64;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Chunk {
    end: u32,
    /// The position of the next chunk of its group, or of the next free one.
    next: u32,
}

#[derive(Clone, Copy)]
struct Line {
    time: i64,
    end: u32,
    singles: u32,
}

impl Line {
    const EMPTY: Self = Self { time: i64::MIN, end: 0, singles: 0 };
}

/// What became of an event that was offered to the groups.
pub(crate) enum Offer<T> {
    Appended,
    /// It needs a node of its own.
    Single(T),
    /// It takes `add_chunk`.
    Crowded(T),
}

pub(super) struct Groups<T> {
    /// Empty until the queue has grown.
    lines: Vec<Line>,
    events: Vec<MaybeUninit<T>>,
    chunks: Vec<Chunk>,
    free: u32,
    at: u32,
    last: u32,
    /// The events here, less the groups that are nodes of the heap.
    extra: usize,
    /// Up to this many events, inserting must not allocate.
    reserved: usize,
}

#[inline(always)]
fn line_of(time: i64) -> usize {
    ((time as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - LINES.ilog2())) as usize
}

impl<T> Groups<T> {
    pub const fn new() -> Self {
        Self {
            lines: Vec::new(),
            events: Vec::new(),
            chunks: Vec::new(),
            free: NONE,
            at: NONE,
            last: 0,
            extra: 0,
            reserved: 0,
        }
    }

    /// How many more events the queue has than the heap has nodes.
    #[inline(always)]
    pub fn extra(&self) -> usize {
        self.extra
    }

    /// Prepares for a queue of this many events, up to which nothing more is allocated.
    pub fn reserve_for(&mut self, events: usize) {
        if events > self.reserved {
            self.reserved = events;
            self.note_growth(events);
            // Groups are a saving, so going without is no failure.
            if !self.lines.is_empty() {
                _ = self
                    .reserve_chunks(Self::most_chunks(events).saturating_sub(self.chunks.len()));
            }
        }
    }

    /// Starts to form groups, once the queue has room for enough events.
    pub fn note_growth(&mut self, events: usize) {
        if events >= FEW && self.lines.is_empty() && reserve(&mut self.lines, LINES).is_ok() {
            self.lines.resize(LINES, Line::EMPTY);
        }
    }

    /// Holds memory in proportion to the events, however short the groups are.
    fn most_chunks(events: usize) -> usize {
        (events / (CHUNK / 4) + 8).min(NONE as usize / CHUNK - 1)
    }

    fn reserve_chunks(&mut self, count: usize) -> Result {
        reserve(&mut self.events, count * CHUNK)?;
        reserve(&mut self.chunks, count)
    }

    /// It makes no call, and may be given a time that is in the past, as that has no group.
    #[inline(always)]
    pub fn offer(&mut self, time: i64, event: T) -> Offer<T> {
        let Some(line) = self.lines.get_mut(line_of(time)) else { return Offer::Single(event) };
        let end = line.end as usize;
        if line.time != time {
            *line = Line { time, end: 0, singles: 1 };
            return Offer::Single(event);
        }
        if seldom(end.is_multiple_of(CHUNK)) {
            line.singles = line.singles.saturating_add(1);
            return if line.singles > SINGLES {
                Offer::Crowded(event)
            } else {
                Offer::Single(event)
            };
        }
        line.end += 1;
        // SAFETY: it is the end of a chunk that is not full.
        unsafe {
            self.events.get_unchecked_mut(end).write(event);
            self.chunks.get_unchecked_mut(end / CHUNK).end = end as u32 + 1;
        }
        self.extra += 1;
        Offer::Appended
    }

    /// Gives a `Crowded` event a new chunk, in a queue of `len`. Returns the group, if that is new
    /// and so needs a node. Gives the event back if there is no chunk to be had.
    pub fn add_chunk(
        &mut self,
        time: i64,
        event: T,
        len: usize,
    ) -> std::result::Result<Option<u32>, T> {
        let old_end = std::mem::take(&mut self.lines[line_of(time)].end) as usize;
        let Some(start) = self.free_chunk(len) else { return Err(event) };
        self.events[start as usize].write(event);
        self.chunks[start as usize / CHUNK] = Chunk { end: start + 1, next: NONE };
        self.lines[line_of(time)].end = start + 1;
        if old_end == 0 {
            return Ok(Some(start));
        }
        self.chunks[old_end / CHUNK - 1].next = start;
        self.extra += 1;
        Ok(None)
    }

    fn free_chunk(&mut self, len: usize) -> Option<u32> {
        if let Some(chunk) = self.chunks.get(self.free as usize / CHUNK) {
            self.prefetch(chunk.next);
            return Some(std::mem::replace(&mut self.free, chunk.next));
        }
        let (count, start) = (self.chunks.len(), self.events.len());
        let has_room = count < self.chunks.capacity() && start + CHUNK <= self.events.capacity();
        if count >= Self::most_chunks(len.max(self.reserved))
            || !(has_room || (len >= self.reserved && self.reserve_chunks(1).is_ok()))
        {
            return None;
        }
        self.events.resize_with(start + CHUNK, MaybeUninit::uninit);
        self.chunks.push(Chunk { end: 0, next: NONE });
        Some(start as u32)
    }

    /// Starts loading a chunk, as a list of them defeats the CPU's own prefetching.
    #[inline(always)]
    fn prefetch(&self, start: u32) {
        if start != NONE {
            let first = self.events.as_ptr().wrapping_add(start as usize);
            (0..CHUNK).step_by(8).for_each(|index| prefetch_near(first.wrapping_add(index)));
        }
    }

    #[inline(always)]
    pub fn is_popping(&self) -> bool {
        self.at != NONE
    }

    /// The next event of the group that is being popped.
    pub fn peek(&self) -> Option<&T> {
        // SAFETY: it has not been taken.
        self.is_popping().then(|| unsafe { self.first(self.at) })
    }

    /// # Safety
    /// The group is a node of the heap.
    pub unsafe fn first(&self, group: u32) -> &T {
        // SAFETY: a group has an event, and none has been taken.
        unsafe { self.events[group as usize].assume_init_ref() }
    }

    /// Starts to pop a group, when no other is being popped.
    ///
    /// # Safety
    /// It has just left the heap.
    #[inline(always)]
    pub unsafe fn start(&mut self, group: u32) {
        (self.at, self.extra) = (group, self.extra + 1);
    }

    /// `pop`, if that is known not to use up a chunk. It makes no call.
    #[inline(always)]
    pub fn try_pop(&mut self) -> Option<T> {
        let at = self.at;
        if at >= self.last {
            return None;
        }
        (self.at, self.extra) = (at + 1, self.extra - 1);
        // SAFETY: it is before the end of its chunk, and had not been taken.
        Some(unsafe { self.events.get_unchecked(at as usize).assume_init_read() })
    }

    /// Takes the next event of the group that is being popped, whose time this is.
    #[inline(never)]
    pub fn pop(&mut self, time: i64) -> T {
        let (at, index) = (self.at, self.at as usize / CHUNK);
        let Chunk { end, next } = self.chunks[index];
        // SAFETY: there is such a group, or there would be no chunk, and it has an event left.
        let event = unsafe { self.events[at as usize].assume_init_read() };
        self.extra -= 1;
        if at + 1 < end {
            (self.at, self.last) = (at + 1, end - 1);
            return event;
        }
        self.chunks[index].next = std::mem::replace(&mut self.free, (index * CHUNK) as u32);
        (self.at, self.last) = (next, 0);
        if let Some(chunk) = self.chunks.get(next as usize / CHUNK) {
            self.last = chunk.end - 1;
            self.prefetch(chunk.next);
        } else if self.lines[line_of(time)].end == end {
            self.lines[line_of(time)] = Line::EMPTY;
        }
        event
    }
}
