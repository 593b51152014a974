//! Lanes: lists whose entries are in running order, and so need no sorting. They stand beside the
//! ladder, and hand their first entries to the bottom when those run next.
//!
//! The first `DELAY_LANES` each take the posts of one delay, which come in order by themselves.
//! They pay only where many entries leave in a row, so one opens on a sign of that, and closes when
//! it fails to hold. The rest are overflow lanes, for buckets that the ladder cannot split.
//!
//! Invariants:
//! - A lane's times never fall, among its dead entries too.
//! - `occupied` has a bit for each lane that is not empty.
//! - Each overflow lane was, when it was made, at most half as long as the one before. So there
//!   are O(log n) of them, and an entry is merged O(log n) times.

use super::pool::{CHUNK, List, Pool};
use super::{Entry, Events, Id, Rank};
use crate::calendar::rare::Rare;
use crate::error::Result;
use crate::memory::reserve_by;

pub(super) const DELAY_LANES: usize = 8;
/// Overflow lanes shorter than this are merged as if they were this long.
const SHORT: usize = 8 * CHUNK;
const TABLE_BITS: u32 = 6;
/// In the table. Greater values count the requests that are still to be refused.
const NO_LANE: u8 = 128;

/// As `Lanes::second`, it says that no lane is known to lead.
const NO_LEAD: Rank = Rank { time: i64::MIN, tie: 0 };

/// A lane gains a point for each entry that it hands on, and loses this many each time that it does.
const VISIT_COST: i32 = 5;
const BEST_SCORE: i32 = 100;
const FIRST_SCORE: u8 = 50;

/// Stands for a post's delay: equal delays give equal values. It affects only speed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Delay(pub u32);

impl Delay {
    #[inline(always)]
    fn hash(self) -> usize {
        (self.0.wrapping_mul(0x9E37_79B1) >> (u32::BITS - TABLE_BITS)) as usize
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Lane {
    list: List,
    delay: Delay,
    /// Those of the last entry that joined a delay lane.
    last_time: i64,
    last_priority: i64,
}

impl Lane {
    /// Adds the entry if it is in order at the end, and that takes no new chunk.
    #[inline(always)]
    pub fn try_push(&mut self, pool: &mut Pool, entry: Entry, priority: i64) -> bool {
        let follows = entry.time >= self.last_time && priority <= self.last_priority;
        if !follows || !pool.try_push(&mut self.list, entry) {
            return false;
        }
        (self.last_time, self.last_priority) = (entry.time, priority);
        true
    }
}

pub(super) struct Lanes {
    lanes: Vec<Lane>,
    occupied: u64,
    /// The lane that was last found to be first. It saves a tenth of the time where most events
    /// come by lanes.
    lead: usize,
    /// No entry of another lane is before this.
    second: Rank,
    scores: [u8; DELAY_LANES],
    /// The open lane, if any, for each hash of a delay.
    table: [u8; 1 << TABLE_BITS],
}

/// The most overflow lanes that a pool of this many chunks can have, with one that is being made.
pub(super) fn most_overflow_lanes(chunks: usize) -> usize {
    (chunks * CHUNK / SHORT).checked_ilog2().unwrap_or(0) as usize + 2
}

impl Lanes {
    pub fn new() -> Self {
        Self {
            lanes: Vec::new(),
            occupied: 0,
            lead: 0,
            second: NO_LEAD,
            scores: [0; DELAY_LANES],
            table: [NO_LANE; 1 << TABLE_BITS],
        }
    }

    /// The caller frees the chunks.
    pub fn clear(&mut self) {
        self.lanes.truncate(DELAY_LANES);
        self.lanes.fill(Lane::default());
        *self = Self { lanes: std::mem::take(&mut self.lanes), ..Self::new() };
    }

    /// Makes room for all the lanes that a pool of this many chunks can have.
    pub fn reserve(&mut self, chunks: usize) -> Result {
        let missing = (DELAY_LANES + most_overflow_lanes(chunks)).saturating_sub(self.lanes.len());
        reserve_by(&mut self.lanes, missing, 8)?;
        self.lanes.resize(self.lanes.len().max(DELAY_LANES), Lane::default());
        Ok(())
    }

    #[inline]
    pub fn list(&self, index: usize) -> List {
        self.lanes[index].list
    }

    pub fn lists(&self) -> impl Iterator<Item = List> {
        self.lanes.iter().map(|lane| lane.list)
    }

    #[inline]
    pub fn is_occupied(&self, index: usize) -> bool {
        self.occupied >> index & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    /// The open lane of this delay.
    #[inline(always)]
    pub fn of(&mut self, delay: Delay) -> Option<&mut Lane> {
        self.lanes.get_mut(usize::from(self.table[delay.hash()])).filter(|lane| lane.delay == delay)
    }

    /// The open lane of this delay, if the entry would be in order at its end.
    #[inline]
    pub fn find(&self, rank: Rank, delay: Delay) -> Option<usize> {
        let index = usize::from(self.table[delay.hash()]);
        let lane = self.lanes.get(index).filter(|lane| lane.delay == delay)?;
        let follows = (rank.time, lane.last_priority) >= (lane.last_time, rank.priority());
        (follows || lane.list.is_empty()).then_some(index)
    }

    /// Adds to the lane that `find` gave. Needs a free chunk.
    #[inline(always)]
    pub fn push(&mut self, pool: &mut Pool, index: usize, rank: Rank) {
        let lane = &mut self.lanes[index];
        (lane.last_time, lane.last_priority) = (rank.time, rank.priority());
        pool.push(&mut lane.list, rank.entry());
    }

    /// Must precede a push to an empty lane.
    pub fn occupy(&mut self, index: usize) {
        self.occupied |= 1 << index;
        self.second = NO_LEAD;
    }

    /// Gives the delay a lane, if one is to be had.
    pub fn open(&mut self, delay: Delay) {
        let state = &mut self.table[delay.hash()];
        if *state != NO_LANE {
            return *state -= u8::from(*state > NO_LANE);
        }
        let all = 0..self.lanes.len().min(DELAY_LANES);
        let own = all.clone().find(|&index| self.lanes[index].delay == delay);
        let unused = all.filter(|&index| !self.is_occupied(index));
        if let Some(index) = own.or(unused.min_by_key(|&index| self.scores[index])) {
            self.close(index, NO_LANE);
            self.lanes[index].delay = delay;
            (self.table[delay.hash()], self.scores[index]) = (index as u8, FIRST_SCORE);
        }
    }

    fn close(&mut self, index: usize, state: u8) {
        let entry = &mut self.table[self.lanes[index].delay.hash()];
        if usize::from(*entry) == index {
            *entry = state;
        }
    }

    /// Adds a list that is in running order. Returns how many dead entries its merging dropped.
    pub fn add_overflow(&mut self, pool: &mut Pool, mut list: List, events: &impl Events) -> usize {
        let (mut dropped, mut index) = (0, 0);
        self.lanes.retain(|lane| {
            index += 1;
            index <= DELAY_LANES || !lane.list.is_empty()
        });
        while let Some(&Lane { list: before, .. }) = self.lanes[DELAY_LANES..].last()
            && before.len() < 2 * list.len().max(SHORT)
        {
            self.lanes.pop();
            let total = before.len() + list.len();
            list = merge(pool, [before, list], events);
            dropped += total - list.len();
        }
        debug_assert!(self.lanes.len() < self.lanes.capacity());
        self.lanes.push(Lane { list, ..Lane::default() });
        self.note_change();
        dropped
    }

    pub fn retain(&mut self, pool: &mut Pool, keep: impl Fn(Id) -> bool) {
        for lane in self.lanes.iter_mut().filter(|lane| !lane.list.is_empty()) {
            pool.retain(&mut lane.list, &keep);
        }
        self.note_change();
    }

    fn note_change(&mut self) {
        self.second = NO_LEAD;
        self.occupied =
            (0..).zip(self.lists()).map(|(i, list)| u64::from(!list.is_empty()) << i).sum();
    }

    /// The lane whose first live entry runs first, that entry, and the first of the other lanes.
    /// Takes the dead entries that it drops on the way off their count.
    #[inline]
    pub fn first(
        &mut self,
        pool: &mut Pool,
        dead: &mut usize,
        events: &impl Events,
    ) -> (usize, Rank, Rank) {
        let (lane, second) = (self.lead, self.second);
        if self.is_occupied(lane)
            && let Some(first) = pool.first(&self.lanes[lane].list).and_then(|it| events.rank(it))
            && first < second
        {
            return (lane, first, second);
        }
        let (mut best, mut first, mut second) = (0, Rank::LAST, Rank::LAST);
        let mut rest = self.occupied;
        while rest != 0 {
            let index = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            let list = &mut self.lanes[index].list;
            let before = list.len();
            match first_live(pool, list, events) {
                Some(rank) if rank < first => (best, first, second) = (index, rank, first),
                Some(rank) => second = second.min(rank),
                None => self.occupied &= !(1 << index),
            }
            *dead -= before - list.len();
        }
        (self.lead, self.second) = (best, second);
        (best, first, second)
    }

    /// Moves to `out` a lane's first entry, which is live, and as many more as fit of those that run
    /// before `rival`. Fills `out` from its end. Returns how many, and the lane's next time.
    #[inline]
    pub fn take(
        &mut self,
        pool: &mut Pool,
        lane: usize,
        rival: Rank,
        out: &mut [Entry],
        events: &impl Events,
    ) -> (usize, i64) {
        let list = &mut self.lanes[lane].list;
        let is_due = |entry: &Entry| is_before(*entry, rival, events);
        let mut room = out.len();
        while !list.is_empty() {
            let front = pool.front(list);
            // They are in order, so one look mostly settles it.
            if let (Ok(chunk), Some(to)) =
                (<&[Entry; CHUNK]>::try_from(front), out[..room].last_chunk_mut::<CHUNK>())
                && is_due(&chunk[CHUNK - 1])
            {
                (0..CHUNK).for_each(|index| to[CHUNK - 1 - index] = chunk[index]);
                room -= CHUNK;
                pool.pop_chunk(list);
                continue;
            } else if room < CHUNK && room < out.len() {
                break;
            }
            let count =
                front[..front.len().min(room)].iter().rposition(is_due).map_or(0, |it| it + 1);
            out[..room].iter_mut().rev().zip(&front[..count]).for_each(|(to, from)| *to = *from);
            room -= count;
            if count < front.len() {
                list.skip(count);
                break;
            }
            pool.pop_chunk(list);
        }
        let (count, next) = (out.len() - room, pool.slices(*list).next());
        self.occupied &= !(u64::from(next.is_none()) << lane);
        let next = next.map(|entries| entries[0].time);
        if lane < DELAY_LANES {
            self.score_visit(lane, count, next.is_none());
        }
        (count, next.unwrap_or(i64::MAX))
    }

    #[inline(always)]
    fn score_visit(&mut self, lane: usize, count: usize, is_empty: bool) {
        let before = self.scores[lane];
        let score = i32::from(before) + count as i32 - VISIT_COST;
        self.scores[lane] = score.clamp(0, BEST_SCORE) as u8;
        if score <= 0 {
            self.close(lane, u8::MAX);
        } else if before == FIRST_SCORE && count == 1 && is_empty {
            // Most likely this was its first entry, and its delay has not come again. Each open lane
            // makes a post harder to predict.
            self.close(lane, NO_LANE);
        }
    }
}

/// It looks at the event only on a tie, where a dead entry counts as later.
#[inline(always)]
fn is_before(entry: Entry, rival: Rank, events: &impl Events) -> bool {
    entry.time < rival.time
        || (entry.time == rival.time && events.rank(entry).is_some_and(|it| it < rival))
}

/// Drops dead entries until one is live.
#[inline(always)]
fn first_live(pool: &mut Pool, list: &mut List, events: &impl Events) -> Option<Rank> {
    while !list.is_empty() {
        if let Some(rank) = events.rank(pool.first(list)?) {
            return Some(rank);
        }
        pool.pop(list);
    }
    None
}

/// Merges two lists that are in running order, and drops some of their dead. Needs two free chunks.
fn merge(pool: &mut Pool, mut lists: [List; 2], events: &impl Events) -> List {
    Rare::Merge.count();
    let mut merged = List::default();
    let mut firsts =
        lists.each_mut().map(|list| first_live(pool, list, events).unwrap_or(Rank::LAST));
    loop {
        let side = usize::from(firsts[1] < firsts[0]);
        if firsts[side] == Rank::LAST {
            return merged;
        }
        let list = &mut lists[side];
        if pool.front(list).last().is_some_and(|&last| is_before(last, firsts[1 - side], events)) {
            // Lists that hardly overlap go a chunk at a time.
            pool.drain_chunk(list, |pool, entries| {
                entries.iter().for_each(|&it| pool.push(&mut merged, it))
            });
        } else {
            if pool.pop(list) && !list.is_empty() {
                events.prefetch(pool.front(list));
            }
            pool.push(&mut merged, firsts[side].entry());
        }
        firsts[side] = first_live(pool, list, events).unwrap_or(Rank::LAST);
    }
}
