//! The bottom: the next few entries, sorted.
//!
//! Invariants: `times[..len]` never rise, and live entries stand in reverse running order, so
//! that the next one is last. Dead entries may stand anywhere among those of their time.

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::pool::CHUNK;
use super::{Entry, Events, Id};

/// The most entries sorted at once.
pub(super) const BATCH: usize = 64;
/// A batch, and room for some posts among it.
pub(super) const CAPACITY: usize = 76;

/// Entries on their way to the bottom, with room to copy a whole chunk past the end.
pub(super) type Batch = [Entry; BATCH + CHUNK];

#[repr(C, align(32))]
pub(super) struct Bottom {
    pub times: [i64; CAPACITY],
    pub ids: [Id; CAPACITY],
    pub len: usize,
    #[cfg(target_arch = "x86_64")]
    pub avx2: Option<Avx2>,
}

impl Bottom {
    pub fn new() -> Self {
        Self {
            times: [0; CAPACITY],
            ids: [Id::default(); CAPACITY],
            len: 0,
            #[cfg(target_arch = "x86_64")]
            avx2: Avx2::detect(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Entry {
        Entry { time: self.times[index], id: self.ids[index] }
    }

    #[inline]
    fn set(&mut self, index: usize, entry: Entry) {
        self.times[index] = entry.time;
        self.ids[index] = entry.id;
    }

    #[inline]
    pub fn next(&self) -> Option<Entry> {
        let last = self.len.wrapping_sub(1);
        (last < CAPACITY).then(|| self.get(last))
    }

    /// In running order.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..self.len).rev().map(|index| self.get(index))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&mut Entry) -> bool) {
        for index in 0..std::mem::take(&mut self.len) {
            let mut entry = self.get(index);
            let wanted = keep(&mut entry);
            self.set(self.len, entry);
            self.len += usize::from(wanted);
        }
    }

    /// Puts an entry behind all others of its time, and says whether there are any. Needs room.
    #[inline]
    pub fn insert(&mut self, entry: Entry) -> bool {
        // The smallest models live here, and for them vectors only add latency.
        if self.len < 2 {
            let other = self.get(0);
            let (alone, first) = (self.len == 0, entry.time < other.time);
            self.set(1, other);
            self.set(usize::from(!alone & first), entry);
            self.len += 1;
            return !alone & (entry.time == other.time);
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2.insert(self, entry);
        }
        let mut index = self.len;
        while index > 0 && self.times[index - 1] <= entry.time {
            self.set(index, self.get(index - 1));
            index -= 1;
        }
        self.set(index, entry);
        self.len += 1;
        index + 1 < self.len && self.times[index + 1] == entry.time
    }

    /// Moves the entry just inserted ahead of those of its time with a lower priority.
    pub fn promote(&mut self, time: i64, priority: i64, events: &impl Events) {
        let index = self.times[..self.len].iter().filter(|&&other| other > time).count();
        self.advance(index, |other| other.time == time && yields(other, priority, events));
    }

    /// Moves an entry toward the front for as long as it `passes` the one there.
    #[inline]
    fn advance(&mut self, mut index: usize, passes: impl Fn(Entry) -> bool) {
        let entry = self.get(index);
        while index + 1 < self.len && passes(self.get(index + 1)) {
            self.set(index, self.get(index + 1));
            index += 1;
        }
        self.set(index, entry);
    }

    /// Replaces the contents with entries that are in running order.
    #[inline]
    pub fn fill_sorted(&mut self, entries: &[Entry], events: &impl Events) {
        self.len = entries.len();
        for (index, &entry) in (0..entries.len()).rev().zip(entries) {
            events.prefetch(entry.id);
            self.set(index, entry);
        }
    }

    /// Replaces the contents with the first `len` of `batch`, stably sorted by time and, if
    /// `prioritised`, priority.
    #[inline]
    pub fn fill(&mut self, batch: &Batch, len: usize, prioritised: bool, events: &impl Events) {
        let (mut min, mut max) = (i64::MAX, 0);
        for entry in &batch[..len] {
            events.prefetch(entry.id);
            min = min.min(entry.time);
            max = max.max(entry.time);
        }
        self.len = len;
        if self.sort(batch, min, max) | prioritised {
            self.repair(prioritised, events);
        }
    }

    #[inline]
    fn sort(&mut self, batch: &Batch, min: i64, max: i64) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2.sort(self, batch, min, max);
        }
        self.sort_roughly(batch, min, max)
    }

    /// Sorts by the leading bits of each time, without a branch that depends on them. Says
    /// whether two times that share those bits came out in the wrong order.
    #[inline(always)]
    pub fn sort_roughly(&mut self, batch: &Batch, min: i64, max: i64) -> bool {
        match self.len {
            0..=16 => self.rank::<16>(batch, min, max),
            17..=32 => self.rank::<32>(batch, min, max),
            33..=48 => self.rank::<48>(batch, min, max),
            _ => self.rank::<BATCH>(batch, min, max),
        }
    }

    /// An entry's place is the number of entries that run after it. Fixed-length loops over
    /// 32-bit keys compile to vector compares.
    #[inline(always)]
    fn rank<const N: usize>(&mut self, batch: &Batch, min: i64, max: i64) -> bool {
        const INDEX_BITS: u32 = BATCH.ilog2();
        let bits = i64::BITS - (max - min).leading_zeros();
        let shift = bits.saturating_sub(i32::BITS - 1 - INDEX_BITS);
        let len = self.len as i32;
        // The index in the low bits makes keys distinct and the sort stable. Padding gets
        // negative keys, and so the places past the end.
        let mut keys = [0; N];
        for (index, (key, entry)) in (0..).zip(keys.iter_mut().zip(batch)) {
            let time = (entry.time.wrapping_sub(min) as u64 >> shift) as i32;
            *key = if index < len { time << INDEX_BITS } else { i32::MIN } | index;
        }
        let mut places = [0u32; N];
        for &other in &keys {
            for (place, &key) in places.iter_mut().zip(&keys) {
                *place += u32::from(other > key);
            }
        }
        for (&place, &entry) in places.iter().zip(batch) {
            self.set(place as usize % BATCH, entry);
        }
        let mut misplaced = false;
        for index in 0..N {
            misplaced |= (self.times[index] < self.times[index + 1]) & (index + 1 < len as usize);
        }
        misplaced
    }

    /// An insertion sort, for what is nearly sorted.
    fn repair(&mut self, prioritised: bool, events: &impl Events) {
        for index in (1..self.len).rev() {
            let entry = self.get(index - 1);
            if entry.time <= self.times[index] {
                self.advance(index - 1, |other| {
                    entry.time < other.time
                        || (prioritised
                            && entry.time == other.time
                            && yields(other, events.priority(entry.id), events))
                });
            }
        }
    }
}

/// Whether an entry lets a later one of its time go first. A dead one has no priority to defend.
#[inline]
fn yields(entry: Entry, priority: i64, events: &impl Events) -> bool {
    !events.is_live(entry.id) || events.priority(entry.id) < priority
}
