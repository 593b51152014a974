//! The ordering engine: a ladder queue, and beside it lanes for entries that come in order.
//! `docs/architecture.md` follows an event through it.
//!
//! Invariants:
//! - The bottom holds the ladder's times up to the rungs' floor, and the rungs the later ones.
//! - Unless there are priorities or old turns, entries of one time stand in running order in their
//!   bucket.
//! - `spare` chunks are free after each push, so that taking needs no memory.
//! - `dead` counts the entries whose events were cancelled, or have another entry.

mod bottom;
#[cfg(feature = "_internals")]
mod check;
mod entry;
mod lanes;
mod pool;
mod put_back;
mod refill;
mod rungs;
mod sort;

#[cfg(feature = "_internals")]
pub use check::Shape;
pub(crate) use entry::{Entry, Events, Id, Rank};
pub(crate) use lanes::Delay;

use crate::error::Result;
use crate::memory::seldom;
use bottom::Bottom;
use lanes::Lanes;
use pool::{CHUNK, List, Pool};
use refill::Pace;
use rungs::Rungs;
use sort::Sorter;

pub(crate) struct Engine {
    bottom: Bottom,
    rungs: Rungs,
    lanes: Lanes,
    pool: Pool,
    /// `spare_chunks` for the pool's size.
    spare: usize,
    /// The gate when no lane is in the way: before every time, or after them all.
    open_gate: i64,
    /// The bottom's next entry is ready if it is below this, and so runs before those in the lanes.
    gate: Entry,
    /// Not 0 once there has been a priority, so that ties need a closer look.
    priorities: i64,
    /// An entry has come that may run before an equal that was here.
    has_old_turns: bool,
    /// `spare` allows for entries that are put back.
    puts_back: bool,
    dead: usize,
    /// The bottom has spilled since the last search.
    is_filling: bool,
    pace: Pace,
    sorter: Sorter,
}

impl Engine {
    pub fn new() -> Self {
        Self {
            bottom: Bottom::new(),
            rungs: Rungs::new(),
            lanes: Lanes::new(),
            pool: Pool::default(),
            spare: 2 * lanes::most_overflow_lanes(0),
            open_gate: i64::MAX,
            gate: Entry::start_of(i64::MAX),
            priorities: 0,
            has_old_turns: false,
            puts_back: false,
            dead: 0,
            is_filling: false,
            pace: Pace::default(),
            sorter: Sorter::detect(),
        }
    }

    /// An empty engine with the same settings.
    pub fn empty_copy(&self) -> Self {
        let (sorter, open_gate) = (self.sorter, self.open_gate);
        Self { sorter, open_gate, gate: Entry::start_of(open_gate), ..Self::new() }
    }

    /// Keeps the memory.
    pub fn clear(&mut self) {
        self.bottom = Bottom::new();
        self.rungs.clear();
        self.lanes.clear();
        self.pool.clear();
        (self.gate, self.priorities, self.dead) = (Entry::start_of(self.open_gate), 0, 0);
        (self.has_old_turns, self.is_filling, self.pace) = (false, false, Pace::default());
    }

    pub fn reserve(&mut self, additional: usize) -> Result {
        if self.rungs.len() == 0 {
            self.rungs.reserve(1)?;
        }
        self.reserve_chunks((additional + bottom::CAPACITY) / CHUNK + 2 * lanes::DELAY_LANES)
    }

    /// Enough to sort the whole pool into overflow lanes, each with a partly used chunk at both ends.
    /// What is put back may have come from the bottom, and so brings no chunk with it.
    fn spare_chunks(&self, chunks: usize) -> usize {
        let bottom = if self.puts_back { bottom::ROOM.div_ceil(CHUNK) + 2 } else { 0 };
        2 * lanes::most_overflow_lanes(chunks) + bottom
    }

    /// Sees that `count` chunks are free, and the spare ones besides.
    #[inline]
    fn reserve_chunks(&mut self, count: usize) -> Result {
        #[cold]
        fn grow(engine: &mut Engine, count: usize) -> Result {
            let used = engine.pool.chunks() - engine.pool.free_chunks() + count;
            let mut chunks = engine.pool.chunks();
            while chunks < used + engine.spare_chunks(chunks) {
                chunks = used + engine.spare_chunks(chunks);
            }
            engine.lanes.reserve(chunks)?;
            engine.pool.add_chunks(chunks - engine.pool.chunks())?;
            engine.spare = engine.spare_chunks(chunks);
            Ok(())
        }
        if self.pool.free_chunks() >= count + self.spare { Ok(()) } else { grow(self, count) }
    }

    /// With `true` no entry is ever ready, so that all are left to `next`.
    pub fn set_always_search(&mut self, on: bool) {
        self.open_gate = if on { i64::MIN } else { i64::MAX };
        self.gate = Entry::start_of(i64::MIN);
    }

    /// Makes sure that nothing is ready that runs after this entry of a lane.
    #[inline(always)]
    fn close_gate_before(&mut self, entry: Entry) {
        // Without priorities, turns alone order the entries of one time.
        let gate = if self.priorities == 0 { entry } else { Entry::start_of(entry.time) };
        if gate.is_below(self.gate) {
            self.gate = gate;
        }
    }

    /// `push` for the newest turn, if the entry goes to a list that has room. It makes no call.
    /// `None` if the entry may belong in the bottom.
    #[inline(always)]
    pub fn try_append(&mut self, entry: Entry, priority: i64, delay: Delay) -> Option<bool> {
        self.priorities |= priority;
        if let Some(pushed) = self.lanes.try_push(&mut self.pool, entry, priority, delay) {
            return Some(pushed);
        }
        Some(self.pool.try_push(self.rungs.main_bucket(entry.time)?, entry))
    }

    /// Likewise, if `try_append` gave `None` and the entry goes to a bottom that has room.
    #[inline(always)]
    pub fn try_insert(
        &mut self,
        entry: Entry,
        priority: impl FnOnce() -> i64,
        events: &impl Events,
    ) -> bool {
        if seldom(entry.time > self.rungs.floor()) {
            return false;
        }
        if self.priorities == 0 {
            return self.bottom.try_insert(entry).is_some();
        }
        let priority = priority();
        let passes = |id| events.priority(id).is_none_or(|other| other < priority);
        self.bottom.try_insert_among_equals(entry, passes)
    }

    /// `note_dead` for one of so many events, if that takes no sweep and `kill` then succeeds.
    #[inline(always)]
    pub fn try_kill(&mut self, events: usize, kill: impl FnOnce() -> bool) -> bool {
        if seldom(self.dead + 1 >= self.most_dead(events)) || seldom(!kill()) {
            return false;
        }
        self.dead += 1;
        true
    }

    /// `try_append` and `note_dead` together, for one of so many events, if neither takes more.
    #[inline(always)]
    pub fn try_replace(
        &mut self,
        entry: Entry,
        priority: i64,
        delay: Delay,
        events: usize,
    ) -> bool {
        if seldom(self.dead >= self.most_dead(events))
            || seldom(self.try_append(entry, priority, delay) != Some(true))
        {
            return false;
        }
        self.dead += 1;
        true
    }

    /// Adds an entry, which `events` need not know yet. On failure the order is as before.
    /// With a `delay` it has the newest turn.
    #[inline(always)]
    pub fn push(&mut self, rank: Rank, delay: Option<Delay>, events: &impl Events) -> Result {
        self.priorities |= rank.priority();
        match delay.and_then(|delay| self.lanes.find(rank, delay)) {
            Some(lane) => {
                self.reserve_chunks(1)?;
                if seldom(!self.lanes.is_occupied(lane)) {
                    self.occupy(lane, rank.entry())?;
                }
                self.lanes.push(&mut self.pool, lane, rank);
            }
            None if rank.time <= self.rungs.floor() => self.push_near(rank, events)?,
            None => self.push_to_bucket(rank.entry())?,
        }
        Ok(())
    }

    /// Prepares for an empty lane to get this entry.
    #[inline(never)]
    fn occupy(&mut self, lane: usize, entry: Entry) -> Result {
        // It may run before all that the bottom holds, and will then need a place there.
        if self.bottom.entries().len() > bottom::CAPACITY {
            self.spill()?;
            self.reserve_chunks(1)?;
        }
        self.close_gate_before(entry);
        self.lanes.occupy(lane);
        Ok(())
    }

    #[inline(never)]
    fn push_near(&mut self, rank: Rank, events: &impl Events) -> Result {
        if self.bottom.is_full() {
            // A crowd at the present time would come straight back from the rungs, unsorted.
            let is_crowd = self.bottom.middle().time == self.bottom.next_or_stopper().time;
            if is_crowd && self.has_unsorted_ties() && !self.is_filling {
                self.shelve(events)?;
            } else {
                self.spill()?;
            }
        }
        if rank.time > self.rungs.floor() {
            return self.push_to_bucket(rank.entry());
        }
        self.bottom.insert(rank, events);
        Ok(())
    }

    #[inline(always)]
    fn push_to_bucket(&mut self, entry: Entry) -> Result {
        self.reserve_chunks(1)?;
        self.pool.push(self.rungs.bucket(entry.time), entry);
        Ok(())
    }

    /// Must precede a push that runs before an equal that is here.
    pub fn expect_old_turns(&mut self) {
        self.has_old_turns = true;
        if self.priorities != 0 {
            self.gate = Entry::start_of(self.gate.time);
        }
    }

    #[inline(always)]
    fn has_unsorted_ties(&self) -> bool {
        self.priorities != 0 || self.has_old_turns
    }

    /// Opens a lane for this delay if the latest posts seem to have used it. Asked now and then.
    pub fn consider_lane(&mut self, time: i64, delay: Delay, turn: u32) {
        const CROWD: usize = 3;
        let is_recent = |entry: &Entry, within| turn.wrapping_sub(entry.id.turn()) <= within;
        let is_promising = if time > self.rungs.floor() {
            let latest = self.pool.back(self.rungs.bucket(time)).iter();
            latest.filter(|entry| entry.time == time && is_recent(entry, 64)).count() >= CROWD
        } else {
            // It has far to go in the bottom, and follows the latest posts there.
            let entries = self.bottom.entries();
            let sooner = &entries[entries.partition_point(|entry| entry.time > time)..];
            sooner.len() >= 3 * CROWD && sooner[..CROWD].iter().all(|entry| is_recent(entry, 12))
        };
        if is_promising {
            self.open_lane(delay);
        }
    }

    /// A lane is a saving, so going without is no failure.
    pub fn open_lane(&mut self, delay: Delay) {
        if self.reserve_chunks(0).is_ok() {
            self.lanes.open(delay);
        }
    }

    /// Hands the later half of the bottom back to the rungs. Entries of one time stay together.
    /// If that was not enough the last time, it hands back all, so that posts stop being sorted.
    #[inline(never)]
    fn spill(&mut self) -> Result {
        let entries = self.bottom.entries();
        let cut = entries[if self.is_filling { entries.len() - 1 } else { entries.len() / 2 }].time;
        let count = entries.iter().filter(|entry| entry.time >= cut).count();
        self.reserve_chunks(self.rungs.buckets_from(cut).min(count) + count.div_ceil(CHUNK))?;
        self.rungs.lower_floor(cut - 1)?;
        for &entry in self.bottom.entries()[..count].iter().rev() {
            self.pool.push(self.rungs.bucket(entry.time), entry);
        }
        self.bottom.drop_latest(count);
        self.is_filling = true;
        self.bottom.set_alone(false);
        Ok(())
    }

    /// Makes the later half of the bottom a lane, as it is in order.
    #[inline(never)]
    fn shelve(&mut self, events: &impl Events) -> Result {
        let count = self.bottom.entries().len() / 2;
        self.reserve_chunks(count.div_ceil(CHUNK))?;
        let mut list = List::default();
        for &entry in self.bottom.entries()[..count].iter().rev() {
            self.pool.push(&mut list, entry);
        }
        self.close_gate_before(Entry::start_of(self.bottom.entries()[count - 1].time));
        self.bottom.drop_latest(count);
        self.dead -= self.lanes.add_overflow(&mut self.pool, list, events);
        self.is_filling = true;
        Ok(())
    }

    /// The next entry, if it takes no search. It may be dead.
    #[inline(always)]
    pub fn ready(&self) -> Option<Entry> {
        Some(self.bottom.next_or_stopper()).filter(|entry| entry.is_below(self.gate))
    }

    /// Removes what `ready` would give, if `accept` makes something of it.
    #[inline(always)]
    pub fn take_ready<R>(&mut self, accept: impl FnOnce(Entry) -> Option<R>) -> Option<R> {
        self.bottom.pop_below(self.gate, accept)
    }

    /// Finds the entry of the next event, and leaves it next in the bottom.
    #[inline(always)]
    pub fn next(&mut self, events: &mut impl Events) -> Option<Entry> {
        loop {
            let rank = self.ready().and_then(|entry| events.rank(entry)).or_else(|| {
                self.search(events);
                events.rank(self.bottom.next_or_stopper())
            })?;
            match events.postponed_to(rank.entry().id) {
                Some(later) => self.put_back(Rank::new(later, rank.priority()), None, events),
                None => return Some(rank.entry()),
            }
        }
    }

    /// Removes what `ready` or `next` has just given.
    #[inline(always)]
    pub fn remove(&mut self) {
        self.bottom.pop();
    }

    #[inline(never)]
    fn search(&mut self, events: &mut impl Events) {
        self.is_filling = false;
        loop {
            let (lane, first, second) = match self.lanes.is_empty() {
                true => (0, Rank::LAST, Rank::LAST),
                false => self.lanes.first(&mut self.pool, &mut self.dead, events),
            };
            self.gate = Entry::start_of(self.open_gate);
            self.close_gate_before(first.entry());
            let own = self.first_in_bottom(events);
            let floor = self.rungs.floor();
            if own == Rank::LAST && floor < first.time {
                self.refill(events);
            } else if first < own {
                let rival = second.min(own).min(Rank { time: floor, ..Rank::LAST });
                return self.take_from_lane(lane, rival, second.time, events);
            } else {
                return;
            }
        }
    }

    /// Stacks on the bottom a lane's entries before `rival`. No other lane has one before `others`.
    #[inline(always)]
    fn take_from_lane(&mut self, lane: usize, rival: Rank, others: i64, events: &impl Events) {
        self.bottom.set_alone(events.len() < bottom::FEW / 2);
        let (old_len, mut next) = (self.bottom.entries().len(), 0);
        self.bottom.stack(|room| {
            let count;
            (count, next) = self.lanes.take(&mut self.pool, lane, rival, room, events);
            count
        });
        let (old, new) = self.bottom.entries().split_at(old_len);
        if events.is_out_of_cache() {
            events.prefetch_targets(new);
            // What follows in the lane then loads while these run.
            self.pool.slices(self.lanes.list(lane)).take(3).for_each(|it| events.prefetch(it));
        } else {
            events.prefetch(new);
        }
        self.gate = Entry::start_of(self.open_gate.min(others).min(next));
        // New entries at the gate's time may pass too, if their turns set them apart from the old.
        if new[0].time == self.gate.time && self.gate.time < self.open_gate {
            let tied = old.iter().rev().take_while(|entry| entry.time == new[0].time);
            self.gate.id =
                tied.map(|entry| entry.id).fold(Id::new(u32::MAX, new[0].id.turn()), Id::min);
        }
    }

    /// Drops dead entries until one is live.
    #[inline(always)]
    fn first_in_bottom(&mut self, events: &impl Events) -> Rank {
        while let Some(&entry) = self.bottom.entries().last() {
            if let Some(rank) = events.rank(entry) {
                return rank;
            }
            self.bottom.pop();
            self.dead -= 1;
        }
        Rank::LAST
    }

    /// Notes that an entry has gone dead, and sweeps once the dead are enough to pay for it.
    #[inline(always)]
    pub fn note_dead(&mut self, events: &impl Events) {
        self.dead += 1;
        if self.dead > self.most_dead(events.len()) {
            self.sweep(events);
        }
    }

    #[inline(always)]
    fn most_dead(&self, events: usize) -> usize {
        events + self.rungs.bucket_count() + CHUNK
    }

    /// Drops the dead entries.
    #[inline(never)]
    pub fn sweep(&mut self, events: &impl Events) {
        let is_live = |id| events.is_live(id);
        self.gate = Entry::start_of(self.gate.time);
        self.bottom.retain(is_live);
        self.lanes.retain(&mut self.pool, is_live);
        for bucket in self.rungs.buckets_mut().iter_mut().filter(|it| !it.is_empty()) {
            self.pool.retain(bucket, is_live);
        }
        self.dead = 0;
    }

    /// Changes every entry's slot, in an engine that has only been pushed to.
    pub fn rename(&mut self, new_slot: &dyn Fn(u32) -> u32) {
        let rename =
            |entry: &mut Entry| entry.id = Id::new(new_slot(entry.id.slot()), entry.id.turn());
        self.bottom.entries_mut().iter_mut().for_each(rename);
        for list in self.lanes.lists().chain(self.rungs.buckets()) {
            self.pool.for_each_mut(list, rename);
        }
    }

    /// Some entries that run soon, in running order. They may be dead.
    #[inline]
    pub fn upcoming(&self) -> impl Iterator<Item = Id> {
        self.bottom.entries().iter().rev().map(|entry| entry.id)
    }

    /// The entries of the bottom and of each lane, which are each in running order. Some are dead.
    pub fn sorted_parts(&self) -> impl Iterator<Item = impl Iterator<Item = Entry>> {
        let lanes = self.lanes.lists().map(|list| (&[][..], list));
        let parts = [(self.bottom.entries(), Default::default())].into_iter().chain(lanes);
        parts.map(|(own, list)| own.iter().rev().copied().chain(self.pool.entries(list)))
    }

    /// The other entries, by bucket. Each is later than the bottom and the buckets before it.
    pub fn buckets(&self) -> impl Iterator<Item = impl Iterator<Item = Entry>> {
        self.rungs.buckets().map(|list| self.pool.entries(list))
    }

    /// Every entry, dead or not.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.sorted_parts().flatten().chain(self.buckets().flatten())
    }
}
