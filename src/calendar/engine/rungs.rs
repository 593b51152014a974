//! The rungs: unsorted buckets, finer the nearer they are to the present.
//!
//! Invariants:
//! - A rung holds the times after its `floor`, up to the floor of the rung before it. So all entries
//!   of one time share a bucket, where they keep the order in which they came.
//! - A rung's first and last buckets also take the times beyond them. The last bucket of the first
//!   rung is the top.
//! - Buckets before a rung's `current` are empty, and no time after its floor maps to them.

use super::bottom::FEW;
use super::pool::{CHUNK, List, Pool};
use super::sort::{BATCH, Batch};
use super::work;
use crate::error::{Error, Result};
use crate::memory::reserve_by;

/// Bounds both the search for a bucket and how often an entry is moved.
const MAX_RUNGS: usize = 16;

/// A rung to be: `buckets` buckets from `start` on, each `1 << shift` wide.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub start: i64,
    pub shift: u32,
    pub buckets: usize,
}

impl Layout {
    /// From two to `most` buckets that cover these times, which differ.
    pub fn covering(min: i64, max: i64, most: usize) -> Self {
        let range = max.abs_diff(min);
        let shift = (range / most.max(2) as u64).checked_ilog2().map_or(0, |bits| bits + 1);
        Self { start: min, shift, buckets: (range >> shift) as usize + 1 }
    }
}

#[derive(Clone, Copy)]
struct Rung {
    floor: i64,
    start: i64,
    shift: u32,
    /// Indices in `Rungs::buckets`.
    first: usize,
    last: usize,
    current: usize,
}

impl Rung {
    /// A rung that accepts no entry.
    const NONE: Self = Self { floor: i64::MAX, start: 0, shift: 0, first: 0, last: 0, current: 0 };

    #[inline(always)]
    fn bucket(&self, time: i64) -> usize {
        self.first + self.offset(time.max(self.start), self.last - self.first)
    }

    /// For a time that is not before `start`.
    #[inline(always)]
    fn offset(&self, time: i64, most: usize) -> usize {
        (time.wrapping_sub(self.start) as u64).wrapping_shr(self.shift).min(most as u64) as usize
    }
}

pub(super) struct Rungs {
    rungs: Vec<Rung>,
    /// Every rung's buckets, the last rung's last.
    buckets: Vec<List>,
    /// The first rung, at hand for most posts, with a floor that is at least `start - 1`.
    main: Rung,
    /// The last rung's floor, or `i64::MAX` with no rungs.
    floor: i64,
}

impl Rungs {
    pub fn new() -> Self {
        Self { rungs: Vec::new(), buckets: Vec::new(), main: Rung::NONE, floor: i64::MAX }
    }

    /// Later times belong here, and the others in the bottom.
    #[inline(always)]
    pub fn floor(&self) -> i64 {
        self.floor
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rungs.len()
    }

    #[inline]
    pub fn bucket_count(&self) -> usize {
        self.buckets.len()
    }

    /// The buckets that may have entries, earliest first.
    pub fn buckets(&self) -> impl Iterator<Item = List> {
        self.rungs.iter().rev().flat_map(|rung| &self.buckets[rung.current..=rung.last]).copied()
    }

    pub fn buckets_mut(&mut self) -> &mut [List] {
        &mut self.buckets
    }

    pub fn clear(&mut self) {
        self.rungs.clear();
        self.buckets.clear();
        self.note_change();
    }

    /// The width of the first rung's buckets, as a power of two.
    pub fn main_shift(&self) -> u32 {
        self.main.shift
    }

    /// The bucket for a time, if it is one of the first rung's.
    #[inline(always)]
    pub fn main_bucket(&mut self, time: i64) -> Option<&mut List> {
        let main = &self.main;
        (time > main.floor).then(|| self.buckets.get_mut(main.offset(time, main.last)))?
    }

    /// The bucket for a time that is after the floor.
    #[inline]
    pub fn bucket(&mut self, time: i64) -> &mut List {
        let rung = self.rungs.iter().find(|rung| time > rung.floor).expect("a rung");
        &mut self.buckets[rung.bucket(time)]
    }

    /// How many buckets the times from `time` up to the floor would go to, were it lowered.
    pub fn buckets_from(&self, time: i64) -> usize {
        self.rungs.last().map_or(1, |rung| rung.bucket(self.floor) - rung.bucket(time) + 1)
    }

    /// Makes room for another rung.
    pub fn reserve(&mut self, buckets: usize) -> Result {
        if self.len() == MAX_RUNGS {
            return Err(Error::Full);
        }
        reserve_by(&mut self.rungs, 1, 2)?;
        reserve_by(&mut self.buckets, buckets, 4)
    }

    /// Takes on the times after `floor`, which is below the present floor.
    pub fn lower_floor(&mut self, floor: i64) -> Result {
        if self.rungs.is_empty() {
            self.reserve(1)?;
            self.add_rung(Layout { start: floor + 1, shift: u64::BITS - 1, buckets: 1 });
        }
        if let [rung] = &mut self.rungs[..]
            && rung.first == rung.last
        {
            // Only times from its start on find it quickly.
            rung.start = floor + 1;
        }
        self.set_floor(floor);
        Ok(())
    }

    fn add_rung(&mut self, Layout { start, shift, buckets }: Layout) {
        work::count(buckets);
        let first = self.buckets.len();
        self.buckets.resize(first + buckets, List::default());
        let last = first + buckets - 1;
        self.rungs.push(Rung { floor: start - 1, start, shift, first, last, current: first });
        self.note_change();
    }

    #[inline]
    fn set_floor(&mut self, floor: i64) {
        let rung = self.rungs.last_mut().expect("a rung");
        (rung.floor, rung.current) = (floor, rung.bucket(floor.saturating_add(1)));
        self.note_change();
    }

    #[inline]
    fn note_change(&mut self) {
        self.floor = self.rungs.last().unwrap_or(&Rung::NONE).floor;
        self.main = *self.rungs.first().unwrap_or(&Rung::NONE);
        self.main.floor = self.main.floor.max(self.main.start - 1);
    }

    /// Moves the last rung's earliest buckets to `batch`, until it has `enough` entries or the next
    /// would not fit. Returns how many it moved, and whether the rung has a bucket left.
    #[inline]
    pub fn take_small(
        &mut self,
        pool: &mut Pool,
        batch: &mut Batch,
        enough: usize,
    ) -> (usize, bool) {
        let top = self.main.last;
        let rung = self.rungs.last_mut().expect("a rung");
        let mut count = 0;
        for (bucket, index) in self.buckets[rung.current..].iter_mut().zip(rung.current..) {
            work::count(1);
            if bucket.is_empty() {
                continue;
            }
            // Taking the top leaves no rung, which must not make the next post spill.
            let most = if index == top { FEW - FEW / 8 } else { BATCH };
            if count >= enough || count + bucket.len() > most {
                if index > rung.current {
                    // It has entries, so its start is a time.
                    let offset = ((index - rung.first) as u64) << rung.shift;
                    (rung.floor, rung.current) =
                        (rung.start.wrapping_add_unsigned(offset) - 1, index);
                    self.note_change();
                }
                return (count, true);
            }
            while !bucket.is_empty() {
                let (chunk, len) = pool.pop_chunk(bucket);
                batch[count..count + CHUNK].copy_from_slice(chunk);
                count += len;
            }
        }
        self.buckets.truncate(rung.first);
        self.rungs.pop();
        self.note_change();
        (count, false)
    }

    /// The bucket that `take_small` stopped at, and whether it is all that the rungs hold.
    pub fn earliest(&self) -> (List, bool) {
        let rung = self.rungs.last().expect("a rung");
        (self.buckets[rung.current], rung.current == rung.last && self.len() == 1)
    }

    /// The bucket after that, in the same rung.
    pub fn following(&self) -> List {
        let rung = self.rungs.last().expect("a rung");
        self.buckets.get(rung.current + 1).copied().unwrap_or_default()
    }

    /// Takes the earliest bucket, and raises its rung's floor to `max`, its greatest time.
    pub fn take_earliest(&mut self, max: i64) -> List {
        let list = std::mem::take(&mut self.buckets[self.rungs.last().expect("a rung").current]);
        self.set_floor(max);
        list
    }

    /// Gathers every entry in one list, and leaves no rung. Needs a free chunk.
    pub fn take_all(&mut self, pool: &mut Pool) -> List {
        let mut all = std::mem::take(&mut self.buckets[self.main.last]);
        for bucket in self.buckets.drain(..) {
            pool.drain(bucket, |pool, entries| {
                entries.iter().for_each(|&it| pool.push(&mut all, it))
            });
        }
        self.clear();
        all
    }

    /// Spreads a list over a new rung. Needs `reserve`, and a free chunk for each bucket.
    #[inline]
    pub fn spread(&mut self, pool: &mut Pool, list: List, layout: Layout) {
        self.add_rung(layout);
        let rung = *self.rungs.last().expect("a rung");
        let buckets = &mut self.buckets[rung.first..];
        pool.drain(list, |pool, entries| {
            for &entry in &*entries {
                pool.push(&mut buckets[rung.offset(entry.time, layout.buckets - 1)], entry);
            }
        });
    }

    /// Panics unless the invariants hold.
    #[cfg(feature = "_internals")]
    pub fn check(&self, pool: &Pool) {
        let mut ceiling = i64::MAX;
        for rung in &self.rungs {
            assert!(rung.floor <= ceiling);
            assert!(rung.floor == ceiling || rung.current <= rung.bucket(rung.floor + 1));
            for index in rung.first..=rung.last {
                for super::Entry { time, .. } in pool.entries(self.buckets[index]) {
                    assert!(rung.floor < time && time <= ceiling);
                    assert!(index >= rung.current && index == rung.bucket(time));
                }
            }
            ceiling = rung.floor;
        }
        assert_eq!(self.floor, ceiling);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIMES: [i64; 9] = [i64::MIN + 1, -1 << 40, -7, 0, 1, 2, 1000, 1 << 62, i64::MAX];

    fn rung_for(layout: Layout) -> Rung {
        let mut rungs = Rungs::new();
        rungs.add_rung(layout);
        rungs.main
    }

    #[test]
    fn a_covering_layout_parts_its_ends_and_wastes_under_half_its_buckets() {
        for (min, max) in TIMES.iter().flat_map(|&min| TIMES.map(|max| (min, max))) {
            for most in [2, 3, 12, 2048].into_iter().filter(|_| min < max) {
                let layout = Layout::covering(min, max, most);
                assert!((2..=most).contains(&layout.buckets), "{min} {max} {most}");
                assert!(layout.shift == 0 || 2 * layout.buckets >= most);
                let rung = rung_for(layout);
                assert_eq!([rung.bucket(min), rung.bucket(max)], [0, layout.buckets - 1]);
            }
        }
    }

    #[test]
    fn the_end_buckets_take_the_times_beyond_them() {
        let rung = rung_for(Layout { start: -8, shift: 3, buckets: 4 });
        let times = [i64::MIN, -9, -8, -1, 0, 7, 8, 15, 16, 24, i64::MAX];
        assert_eq!(times.map(|time| rung.bucket(time)), [0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 3]);
    }
}
