//! The ordering engine: a ladder queue, and beside it lanes for entries that come in order.
//! `docs/architecture.md` follows an event through it.
//!
//! Invariants:
//! - The bottom holds the ladder's times up to the rungs' floor, and the rungs the later ones.
//! - Entries of one time stand in running order in their bucket, unless `ties` says otherwise.
//! - `spare` chunks are free after each push, so that taking needs no memory.
//! - `dead` counts the entries whose events were cancelled, or have another entry.

mod bottom;
#[cfg(feature = "_internals")]
mod check;
mod entry;
mod gate;
mod lanes;
mod line_up;
mod listing;
mod pool;
mod put_back;
mod refill;
mod rungs;
mod sort;
mod ties;
pub(super) mod work;

#[cfg(feature = "_internals")]
pub use check::Shape;
pub(crate) use entry::{Entry, Events, Id, Rank};
pub(crate) use lanes::Delay;

use super::rare::Rare;
use crate::error::Result;
use crate::memory::seldom;
use bottom::Bottom;
use gate::Gate;
use lanes::Lanes;
use pool::{CHUNK, List, Pool};
use refill::Pace;
use rungs::Rungs;
use sort::Sorter;
use ties::Ties;

/// What came of the quick way to add an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Append {
    Done,
    /// Its list cannot take it at once, so it needs `push`.
    Declined,
    /// It may belong in the bottom, so `try_insert` is worth a try.
    Near,
    /// Likewise, and no priority can matter at its time, so `try_insert_by_time` will do.
    NearByTime,
}

impl Append {
    #[inline(always)]
    pub fn is_done_or(self, try_insert: impl FnOnce() -> bool) -> bool {
        self == Self::Done || (self != Self::Declined && try_insert())
    }
}

pub(crate) struct Engine {
    bottom: Bottom,
    rungs: Rungs,
    lanes: Lanes,
    pool: Pool,
    /// `spare_chunks` for the pool's size.
    spare: u32,
    gate: Gate,
    ties: Ties,
    /// `spare` allows for entries that are put back.
    puts_back: bool,
    dead: usize,
    /// The bottom has spilled since the last search. Without this, a crowd at one time with distinct
    /// priorities takes four times as long.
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
            spare: 2 * lanes::most_overflow_lanes(0) as u32,
            gate: Gate::OPEN,
            ties: Ties::NONE,
            puts_back: false,
            dead: 0,
            is_filling: false,
            pace: Pace::default(),
            sorter: Sorter::detect(),
        }
    }

    /// An empty engine with the same settings.
    pub fn empty_copy(&self) -> Self {
        let mut gate = self.gate;
        gate.open_until(i64::MAX);
        Self { sorter: self.sorter, gate, ..Self::new() }
    }

    /// Keeps the memory.
    pub fn clear(&mut self) {
        self.bottom = Bottom::new();
        self.rungs.clear();
        self.lanes.clear();
        self.pool.clear();
        self.gate.open_until(i64::MAX);
        (self.ties, self.dead, self.is_filling, self.pace) =
            (Ties::NONE, 0, false, Pace::default());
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
            engine.spare = engine.spare_chunks(chunks) as u32;
            Ok(())
        }
        if self.pool.free_chunks() >= count + self.spare as usize {
            Ok(())
        } else {
            grow(self, count)
        }
    }

    /// With `true` no entry is ever ready, so that all are left to `next`.
    pub fn set_always_search(&mut self, on: bool) {
        self.gate = if on { Gate::LOCKED } else { Gate::OPEN };
        self.gate.shut();
    }

    /// Makes sure that nothing is ready that runs after this entry of a lane.
    #[inline(always)]
    fn close_gate_before(&mut self, entry: Entry) {
        // Without priorities, turns alone order the entries of one time.
        let by_time = self.ties.may_have_priorities(entry.time);
        self.gate.close_before(if by_time { Entry::start_of(entry.time) } else { entry });
    }

    /// `push` for the newest turn, if the entry goes to a list that has room. It makes no call.
    #[inline(always)]
    pub fn try_append(&mut self, entry: Entry, priority: i64, delay: Delay) -> Append {
        self.expect_priority(entry.time, priority);
        let is_added = if let Some(lane) = self.lanes.of(delay) {
            lane.try_push(&mut self.pool, entry, priority)
        } else if let Some(bucket) = self.rungs.main_bucket(entry.time) {
            self.pool.try_push(bucket, entry)
        } else if self.ties.may_have_priorities(entry.time) {
            return Append::Near;
        } else {
            return Append::NearByTime;
        };
        if is_added { Append::Done } else { Append::Declined }
    }

    /// Likewise, if `try_append` found it near and the entry goes to a bottom that has room.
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
        if !self.ties.may_have_priorities(entry.time) {
            return self.bottom.try_insert(entry).is_some();
        }
        let priority = priority();
        let passes = |id| events.priority(id).is_none_or(|other| other < priority);
        self.bottom.try_insert_among_equals(entry, passes)
    }

    /// `try_insert` after `NearByTime`. It needs fewer registers.
    #[inline(always)]
    pub fn try_insert_by_time(&mut self, entry: Entry, now: i64) -> bool {
        debug_assert!(!self.ties.may_have_priorities(entry.time));
        if seldom(entry.time > self.rungs.floor()) {
            return false;
        }
        // What is posted for the present time, as when a process is woken, mostly runs next. A long
        // bottom is searched from the top anyway.
        let may_be_next = self.bottom.is_short() && entry.time == now;
        (may_be_next && self.bottom.try_put_on_top(entry))
            || self.bottom.try_insert(entry).is_some()
    }

    /// Removes an event by calling `kill`, and counts its entry as dead if that works. It declines
    /// first if, with `events` pending, one more dead entry would call for a sweep.
    #[inline(always)]
    pub fn try_kill(&mut self, events: usize, kill: impl FnOnce() -> bool) -> bool {
        if seldom(self.dead + 1 >= self.most_dead(events)) || seldom(!kill()) {
            return false;
        }
        self.dead += 1;
        true
    }

    /// Appends an event's new entry, and counts its old one as dead. It declines if `try_append`
    /// does, or if, with `events` pending, one more dead entry would call for a sweep.
    #[inline(always)]
    pub fn try_replace(
        &mut self,
        entry: Entry,
        priority: i64,
        delay: Delay,
        events: usize,
    ) -> bool {
        if seldom(self.dead >= self.most_dead(events))
            || seldom(self.try_append(entry, priority, delay) != Append::Done)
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
        self.expect_priority(rank.time, rank.priority());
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
            let time = self.bottom.next_or_stopper().time;
            if self.bottom.middle().time == time
                && self.ties.may_be_unsorted(time)
                && !self.is_filling
            {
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
        Rare::Spill.count();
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
        Some(self.bottom.next_or_stopper()).filter(|&entry| self.gate.admits(entry))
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
            self.gate.open_until(i64::MAX);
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
        self.gate.open_until(others.min(next));
        // New entries at the gate's time may pass too, if their turns set them apart from the old.
        if new[0].time == self.gate.time() {
            let tied = old.iter().rev().take_while(|entry| entry.time == new[0].time);
            let newest = Id::new(u32::MAX, new[0].id.turn());
            self.gate.admit_ties_below(|| tied.map(|entry| entry.id).fold(newest, Id::min));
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
        Rare::limit(events + self.rungs.bucket_count() + CHUNK)
    }

    /// Drops the dead entries.
    #[inline(never)]
    pub fn sweep(&mut self, events: &impl Events) {
        Rare::Sweep.count();
        let is_live = |id| events.is_live(id);
        self.gate.admit_no_ties();
        work::count(self.rungs.bucket_count());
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
}
