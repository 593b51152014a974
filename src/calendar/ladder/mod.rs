//! The ordering engine: a ladder queue. `docs/architecture.md` has the picture.
//!
//! Entries run in the order bottom, run, rungs, merged with the side heap. Invariants:
//! - Times are not negative. The bottom and the run hold those up to the rungs' floor.
//! - Every move is stable, so posting order needs no number.
//! - No post up to the `fence` enters the bottom. So an entry that went to the side heap behind
//!   its equals has no younger equal in the ladder.
//! - While any list has entries, `SORT_CHUNKS` chunks are free, so that taking needs no memory.
//! - `dead` counts the entries that `Events::is_live` denies.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bottom;
#[cfg(feature = "_internals")]
mod check;
mod pool;
mod ranked;
mod run;
mod rungs;
mod side;

use crate::error::Result;
use crate::memory::reserve;
use bottom::{BATCH, Batch, Bottom, CAPACITY};
use pool::{CHUNK, List, Pool};
pub(super) use ranked::InOrder;
use ranked::Ranked;
use run::SORT_CHUNKS;
use rungs::Rungs;
use side::Side;

/// An event's slot, and a stamp that tells its present entry from dead ones.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(super) struct Id(u64);

impl Id {
    #[inline]
    pub fn new(index: u32, stamp: u32) -> Self {
        Self(u64::from(stamp) << 32 | u64::from(index))
    }

    #[inline]
    pub fn index(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub fn stamp(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The same slot with the next stamp.
    #[inline]
    pub fn successor(self) -> Self {
        Self(self.0.wrapping_add(1 << 32))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub time: i64,
    pub id: Id,
}

/// What the ladder asks about its entries. A dead entry's time and priority may be anything.
pub(super) trait Events {
    /// The number of live entries.
    fn count(&self) -> usize;
    fn is_live(&self, id: Id) -> bool;
    fn time(&self, id: Id) -> i64;
    fn priority(&self, id: Id) -> i64;
    fn prefetch(&self, id: Id);
    /// Is told which entries run next, last first, a little after they were prefetched.
    fn announce(&self, ids: &[Id]);
}

/// Where a post goes among events of its time and priority.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Behind,
    Ahead,
}

/// The next live entry, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Next {
    pub entry: Entry,
    in_side: bool,
}

const NO_FENCE: i64 = -1;
/// Up to so many events, sorting every post into the bottom is cheaper than having rungs.
const FEW: usize = 32;

pub(super) struct Ladder {
    bottom: Bottom,
    /// A bucket too large for the bottom that could not be split, in running order.
    run: List,
    /// The time and priority that the run ends with.
    fence: i64,
    fence_priority: i64,
    /// Posts that the fence has sent to the side heap though they were earlier than it.
    fenced_posts: usize,
    rungs: Rungs,
    side: Side,
    pool: Pool,
    dead: usize,
    /// Every priority posted, or-ed. While it is 0, ties need no look at the events.
    priorities: i64,
}

impl Ladder {
    pub fn new() -> Self {
        Self {
            bottom: Bottom::new(),
            run: List::default(),
            fence: NO_FENCE,
            fence_priority: 0,
            fenced_posts: 0,
            rungs: Rungs::new(),
            side: Side::new(),
            pool: Pool::default(),
            dead: 0,
            priorities: 0,
        }
    }

    /// Empties the ladder and keeps its memory.
    pub fn clear(&mut self) {
        self.bottom.len = 0;
        self.run = List::default();
        self.fence = NO_FENCE;
        self.fenced_posts = 0;
        self.rungs.clear();
        self.side.retain(|_| false);
        self.pool.clear();
        self.dead = 0;
        self.priorities = 0;
    }

    pub fn reserve(&mut self, additional: usize) -> Result {
        self.rungs.reserve(1)?;
        self.pool.reserve(additional / CHUNK + 2 * CAPACITY / CHUNK + SORT_CHUNKS)
    }

    /// Adds an entry, which `events` need not know yet. On failure the order is as before.
    #[inline(always)]
    pub fn push(
        &mut self,
        entry: Entry,
        priority: i64,
        place: Place,
        events: &impl Events,
    ) -> Result {
        self.priorities |= priority;
        if place == Place::Ahead {
            self.side.push(entry, priority, place)
        } else if entry.time > self.rungs.floor() {
            self.pool.try_push(self.rungs.bucket(entry.time), entry, SORT_CHUNKS)
        } else if entry.time > self.fence && self.bottom.len < self.bottom_limit() {
            if self.bottom.insert(entry) & (self.priorities != 0) {
                self.bottom.promote(entry.time, priority, events);
            }
            Ok(())
        } else {
            self.push_crowded(entry, priority, events)
        }
    }

    #[inline(always)]
    fn bottom_limit(&self) -> usize {
        if self.rungs.floor() == i64::MAX { FEW } else { CAPACITY }
    }

    #[inline(never)]
    fn push_crowded(&mut self, entry: Entry, priority: i64, events: &impl Events) -> Result {
        if entry.time > self.fence {
            self.spill()?;
            return self.push(entry, priority, Place::Behind, events);
        }
        let extends_run = entry.time == self.rungs.floor()
            && priority <= self.fence_priority
            && !self.side.reaches(self.fence);
        if extends_run {
            self.pool.try_push(&mut self.run, entry, SORT_CHUNKS)?;
            self.fence_priority = priority;
            return Ok(());
        }
        // A peek can put the fence far ahead. Rather than be a heap until then, start afresh once
        // the posts before it have paid for that.
        self.fenced_posts += usize::from(entry.time < self.fence);
        if self.fenced_posts > 2 * events.count() + self.dead + CAPACITY {
            self.load(self.in_order(events, |id| id)?, events)?;
            return self.push(entry, priority, Place::Behind, events);
        }
        self.side.push(entry, priority, Place::Behind)
    }

    /// Hands the later half of the bottom back to the rungs. Entries of one time stay together.
    fn spill(&mut self) -> Result {
        let cut = self.bottom.times[self.bottom.len / 2];
        let buckets = self.rungs.buckets().len().clamp(1, CAPACITY);
        self.pool.reserve(buckets + CAPACITY / CHUNK + SORT_CHUNKS)?;
        self.rungs.lower_floor(cut - 1)?;
        for entry in self.bottom.entries().filter(|entry| entry.time >= cut) {
            self.pool.push(self.rungs.bucket(entry.time), entry);
        }
        self.bottom.retain(|entry| entry.time < cut);
        Ok(())
    }

    /// Finds the next live entry.
    #[inline(always)]
    pub fn next(&mut self, events: &impl Events) -> Option<Next> {
        self.ready(events).or_else(|| self.search(events))
    }

    /// The next live entry, if it takes no search.
    #[inline(always)]
    pub fn ready(&self, events: &impl Events) -> Option<Next> {
        let entry = self.bottom.next()?;
        (entry.time < self.side.first_time() && events.is_live(entry.id))
            .then_some(Next { entry, in_side: false })
    }

    /// The live entries that are sorted already, in running order.
    #[inline]
    pub fn sorted(&self, events: &impl Events) -> impl Iterator<Item = Id> {
        self.bottom.entries().map(|entry| entry.id).filter(|&id| events.is_live(id))
    }

    /// Removes what `next` has just found.
    #[inline(always)]
    pub fn remove(&mut self, next: Next) {
        if next.in_side {
            self.side.pop();
        } else {
            self.bottom.len -= 1;
        }
    }

    #[inline(never)]
    fn search(&mut self, events: &impl Events) -> Option<Next> {
        loop {
            if self.bottom.len == 0 {
                self.refill(events);
                events.announce(&self.bottom.ids[..self.bottom.len]);
            }
            let own = self.bottom.next();
            if own.is_some_and(|entry| !events.is_live(entry.id)) {
                self.bottom.len -= 1;
                self.dead -= 1;
                continue;
            }
            let wins = |rival: &&Ranked<Id>| {
                own.is_none_or(|entry| **rival > ranked(entry, 0, entry.id, events))
            };
            let Some(&Ranked { time, item: id, .. }) = self.side.first().filter(wins) else {
                let in_side = false;
                return own.map(|entry| Next { entry, in_side });
            };
            if events.is_live(id) {
                let (entry, in_side) = (Entry { time, id }, true);
                return Some(Next { entry, in_side });
            }
            self.side.pop();
            self.dead -= 1;
        }
    }

    /// Fills the empty bottom, unless the run and the rungs are empty too.
    #[inline]
    fn refill(&mut self, events: &impl Events) {
        let live = events.count();
        let mut batch: Batch = [Entry::default(); BATCH + CHUNK];
        while self.run.is_empty() {
            if !self.side.reaches(self.fence) {
                self.fence = NO_FENCE;
            }
            if self.rungs.is_empty() {
                return;
            }
            // The more of all events the bottom holds, the more posts must be sorted into it.
            let enough = (live / 8).clamp(FEW - CHUNK / 2, BATCH - CHUNK);
            let most = (live / 4).clamp(FEW, BATCH);
            let (mut len, more) = self.rungs.take_small(&mut self.pool, &mut batch, enough, most);
            if len == 0 && more {
                if let Some((list, first_time)) = self.rungs.split(&mut self.pool, live) {
                    self.start_run(list, first_time, events);
                }
                continue;
            }
            if 16 * self.dead > live {
                len = self.drop_dead(&mut batch[..len], events);
            }
            if len > 0 {
                return self.bottom.fill(&batch, len, self.priorities != 0, events);
            }
        }
        let mut len = 0;
        while len < BATCH && !self.run.is_empty() {
            let (chunk, count) = self.pool.pop_chunk(&mut self.run);
            batch[len..len + CHUNK].copy_from_slice(chunk);
            len += count;
        }
        self.bottom.fill_sorted(&batch[..len], events);
    }

    /// Cheaper than sorting them and then mispredicting on each. Returns how many are left.
    #[inline]
    fn drop_dead(&mut self, entries: &mut [Entry], events: &impl Events) -> usize {
        let mut len = 0;
        for index in 0..entries.len() {
            let entry = entries[index];
            entries[len] = entry;
            len += usize::from(events.is_live(entry.id));
        }
        self.dead -= entries.len() - len;
        len
    }

    fn start_run(&mut self, mut list: List, first_time: i64, events: &impl Events) {
        self.fence = self.rungs.floor();
        self.fence_priority = 0;
        if self.priorities != 0 || first_time < self.fence {
            // So many leading bits nearly always tell priorities apart. If not, try with all.
            let mut bits = 2 * list.len().ilog2() + 4;
            self.fence_priority = loop {
                if let Some(priority) = run::last_priority_if_sorted(&self.pool, list, events) {
                    break priority;
                }
                let before = list.len();
                self.pool.retain(&mut list, |entry| events.is_live(entry.id));
                self.dead -= before - list.len();
                run::sort(&mut self.pool, &mut list, bits, events);
                bits = u64::BITS;
            };
        }
        self.run = list;
    }

    /// Notes that an entry has gone dead, and sweeps once the dead are enough to pay for it.
    #[inline]
    pub fn bury(&mut self, events: &impl Events) {
        self.dead += 1;
        if self.dead > events.count() + self.rungs.buckets().len() {
            self.sweep(events);
        }
    }

    #[inline(never)]
    pub fn sweep(&mut self, events: &impl Events) {
        self.side.retain(|id| events.is_live(id));
        self.retain(|entry| events.is_live(entry.id));
        self.dead = 0;
    }

    fn retain(&mut self, keep: impl Fn(&mut Entry) -> bool) {
        self.bottom.retain(&keep);
        self.pool.retain(&mut self.run, &keep);
        for bucket in self.rungs.buckets_mut() {
            self.pool.retain(bucket, &keep);
        }
    }

    /// Visits all but the side heap. Equals come in running order.
    fn for_each(&self, mut visit: impl FnMut(Entry)) {
        self.bottom.entries().for_each(&mut visit);
        for &list in [self.run].iter().chain(self.rungs.buckets()) {
            self.pool.for_each(list, &mut visit);
        }
    }

    /// An `item` for each live entry, in running order.
    pub fn in_order<T>(&self, events: &impl Events, item: impl Fn(Id) -> T) -> Result<InOrder<T>> {
        let mut all = Vec::new();
        reserve(&mut all, events.count())?;
        let mut add = |entry: Entry, turn: i64| {
            if events.is_live(entry.id) {
                all.push(ranked(entry, turn, item(entry.id), events));
            }
        };
        let mut count = 0;
        self.for_each(|entry| {
            add(entry, count);
            count += 1;
        });
        for &Ranked { time, turn, item: id, .. } in self.side.entries() {
            add(Entry { time, id }, if turn > 0 { turn + count } else { turn });
        }
        Ok(InOrder(all.into()))
    }

    /// A ladder with the same order, no dead entries, and no more memory than it needs.
    pub fn compacted(&self, events: &impl Events) -> Result<Self> {
        let mut ladder = Self::new();
        #[cfg(target_arch = "x86_64")]
        {
            ladder.bottom.avx2 = self.bottom.avx2;
        }
        ladder.load(self.in_order(events, |id| id)?, events)?;
        Ok(ladder)
    }

    /// Replaces the contents with all live entries, or fails before it changes anything.
    fn load(&mut self, ids: InOrder<Id>, events: &impl Events) -> Result {
        if events.count() > FEW {
            self.reserve(events.count())?;
        }
        self.clear();
        for id in ids {
            let time = events.time(id);
            self.push(Entry { time, id }, events.priority(id), Place::Behind, events)
                .expect("room was reserved");
        }
        Ok(())
    }

    /// Changes the ids in a ladder fresh from `compacted`, whose side heap is empty.
    pub fn rename(&mut self, new_id: &dyn Fn(Id) -> Id) {
        self.retain(|entry| {
            entry.id = new_id(entry.id);
            true
        });
    }
}

fn ranked<T>(entry: Entry, turn: i64, item: T, events: &impl Events) -> Ranked<T> {
    Ranked { time: entry.time, priority: events.priority(entry.id), turn, item }
}
