//! The rungs: unsorted buckets, finer the nearer they are to the present.
//!
//! Invariants:
//! - Rung 0, the top, has one bucket. Each later rung covers times before those of the one above.
//! - A rung holds times after its `floor`, up to the floor of the rung above. So all entries of
//!   one time share a bucket, where equals stand in posting order.
//! - Buckets before a rung's `current` are empty, and no time after its floor maps to them.

use super::Entry;
use super::pool::{CHUNK, List, Pool};
use super::run::SORT_CHUNKS;
use crate::error::{Error, Result};
use crate::memory::reserve;

/// Bounds both the search in `push` and how often an entry is moved.
const MAX_RUNGS: usize = 16;
/// The open ends of so many buckets still fit in the L2 cache.
const MAX_BUCKETS: usize = 2048;
/// Entries a bucket, when a split spreads them evenly.
const BUCKET_LOAD: usize = 16;
const MAIN_LOAD: usize = 2;

/// So many floors are compared without a branch. Few posts go deeper.
const SHALLOW: usize = 3;

struct Rung {
    start: i64,
    shift: u32,
    /// Indices in `Rungs::buckets`.
    first: usize,
    current: usize,
}

impl Rung {
    #[inline]
    fn bucket(&self, time: i64) -> usize {
        self.first + ((time - self.start).max(0) >> self.shift) as usize
    }
}

pub(super) struct Rungs {
    rungs: Vec<Rung>,
    /// Every rung's buckets, the last rung's last.
    buckets: Vec<List>,
    /// Each rung's floor plus one, and 0 beyond the last rung.
    earliest: [u64; MAX_RUNGS],
    /// The last rung's floor, or `i64::MAX` with no rungs.
    floor: i64,
}

impl Rungs {
    pub fn new() -> Self {
        Self { rungs: Vec::new(), buckets: Vec::new(), earliest: [0; MAX_RUNGS], floor: i64::MAX }
    }

    /// Later times belong here, and the others in front.
    #[inline]
    pub fn floor(&self) -> i64 {
        self.floor
    }

    pub fn is_empty(&self) -> bool {
        self.rungs.is_empty()
    }

    pub fn buckets(&self) -> &[List] {
        &self.buckets
    }

    pub fn buckets_mut(&mut self) -> &mut [List] {
        &mut self.buckets
    }

    pub fn clear(&mut self) {
        self.rungs.clear();
        self.buckets.clear();
        self.earliest = [0; MAX_RUNGS];
        self.floor = i64::MAX;
    }

    /// Makes room for another rung of `buckets` buckets.
    pub fn reserve(&mut self, buckets: usize) -> Result {
        reserve(&mut self.rungs, 1)?;
        reserve(&mut self.buckets, buckets)
    }

    /// The bucket for a time that is after the floor.
    #[inline(always)]
    pub fn bucket(&mut self, time: i64) -> &mut List {
        // Counting, unlike searching, has no branch that depends on the time.
        let above = |floors: &[u64]| floors.iter().filter(|&&it| (time as u64) < it).count();
        let mut level = above(&self.earliest[..SHALLOW]);
        if level == SHALLOW {
            level = above(&self.earliest[..self.rungs.len()]);
        }
        &mut self.buckets[self.rungs[level].bucket(time)]
    }

    /// Takes on the times after `floor`, which is below the present floor.
    pub fn lower_floor(&mut self, floor: i64) -> Result {
        if self.rungs.is_empty() {
            self.reserve(1)?;
            self.add_rung(0, i64::BITS - 1, 1);
        }
        self.set_floor(floor);
        Ok(())
    }

    fn add_rung(&mut self, start: i64, shift: u32, buckets: usize) {
        let first = self.buckets.len();
        self.buckets.resize(first + buckets, List::default());
        self.rungs.push(Rung { start, shift, first, current: first });
        self.set_floor(start - 1);
    }

    #[inline]
    fn set_floor(&mut self, floor: i64) {
        let level = self.rungs.len() - 1;
        let rung = &mut self.rungs[level];
        rung.current = rung.bucket(floor.saturating_add(1));
        self.earliest[level] = floor.wrapping_add(1) as u64;
        self.floor = floor;
    }

    fn floor_of(&self, level: usize) -> i64 {
        self.earliest.get(level).map_or(i64::MAX, |it| it.wrapping_sub(1) as i64)
    }

    /// Moves the last rung's earliest buckets to `batch`, until it has `enough` entries or the
    /// next would take it past `most`. Returns how many it moved, and whether a bucket was left.
    #[inline]
    pub fn take_small(
        &mut self,
        pool: &mut Pool,
        batch: &mut [Entry],
        enough: usize,
        most: usize,
    ) -> (usize, bool) {
        let rung = self.rungs.last_mut().expect("a rung");
        let mut count = 0;
        for (bucket, index) in self.buckets[rung.current..].iter_mut().zip(rung.current..) {
            if count >= enough || count + bucket.len() > most {
                if index > rung.current {
                    let start = rung.start + (((index - rung.first) as i64) << rung.shift);
                    self.set_floor(start - 1);
                }
                return (count, true);
            }
            while !bucket.is_empty() {
                // Copying the whole chunk is faster than finding out how much to copy.
                let (chunk, len) = pool.pop_chunk(bucket);
                batch[count..count + CHUNK].copy_from_slice(chunk);
                count += len;
            }
        }
        self.buckets.truncate(rung.first);
        self.rungs.pop();
        self.earliest[self.rungs.len()] = 0;
        self.floor = self.floor_of(self.rungs.len().wrapping_sub(1));
        (count, false)
    }

    /// Spreads the earliest bucket over a new rung. If its entries have one time, or there is no
    /// room for a rung, returns them and their first time instead. Either way the floor of its
    /// rung rises to their last time.
    pub fn split(&mut self, pool: &mut Pool, pending: usize) -> Option<(List, i64)> {
        let current = self.rungs.last().expect("a rung").current;
        let list = std::mem::take(&mut self.buckets[current]);
        let (min, max) = pool.bounds(list);
        self.set_floor(max);

        // A bucket with most of the events in it will also get most of the posts to come.
        let load = if 2 * list.len() > pending { MAIN_LOAD } else { BUCKET_LOAD };
        // Fewer buckets than the most keep a middling model in L2, slots and all.
        let most = (list.len() / 64).clamp(MAX_BUCKETS / 4, MAX_BUCKETS);
        let wanted = (list.len() / load).next_power_of_two().min(most);
        let bits = i64::BITS - (max - min).leading_zeros();
        let shift = bits.saturating_sub(wanted.ilog2());
        let buckets = ((max - min) >> shift) as usize + 1;
        if min == max || self.make_room(pool, buckets).is_err() {
            return Some((list, min));
        }

        let first = self.buckets.len();
        self.add_rung(min, shift, buckets);
        let buckets = &mut self.buckets[first..];
        pool.drain(list, |pool, entry| {
            pool.push(&mut buckets[((entry.time - min) >> shift) as usize], entry);
        });
        None
    }

    fn make_room(&mut self, pool: &mut Pool, buckets: usize) -> Result {
        if self.rungs.len() == MAX_RUNGS {
            return Err(Error::Full);
        }
        self.reserve(buckets)?;
        pool.reserve(buckets + SORT_CHUNKS)
    }

    /// Panics unless the invariants hold. Returns the number of rungs.
    #[cfg(feature = "_internals")]
    pub fn check(&self, pool: &Pool) -> usize {
        let mut ceiling = i64::MAX;
        for (level, rung) in self.rungs.iter().enumerate() {
            let floor = self.floor_of(level);
            let below = self.rungs.get(level + 1);
            let end = below.map_or(self.buckets.len(), |rung| rung.first);
            assert!(floor <= ceiling && rung.bucket(ceiling) < end);
            assert!(floor == ceiling || rung.current <= rung.bucket(floor + 1));
            for index in rung.first..end {
                pool.for_each(self.buckets[index], |entry| {
                    assert!(floor < entry.time && entry.time <= ceiling);
                    assert!(index >= rung.current && index == rung.bucket(entry.time));
                });
            }
            ceiling = floor;
        }
        assert_eq!(self.floor, ceiling);
        self.rungs.len()
    }
}
