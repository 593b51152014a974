//! Moving the earliest buckets on: small ones to the bottom, and large ones to a finer rung or, if
//! they cannot be split, to a lane.

use super::pool::{self, CHUNK, List};
use super::rungs::Layout;
use super::sort::{BATCH, Batch, Unsorted};
use super::{Engine, Entry, Events, Rank};

/// The open ends of this many buckets still fit in the L2 cache.
const MAX_BUCKETS: usize = 2048;
/// A bucket of the first rung has from half this many entries to this many when its time comes.
const MAIN_LOAD: usize = 32;
/// The first rung has a bucket for this many entries. Each bucket may cost a chunk.
const ENTRIES_A_BUCKET: usize = 8;
/// A finer rung's buckets get from this many entries to twice as many.
const SPLIT_LOAD: usize = 12;

/// How fast entries have left the rungs since the first was laid out.
#[derive(Default)]
pub(super) struct Pace {
    since: i64,
    served: usize,
}

impl Pace {
    /// A first rung from `start` on for this many entries, if enough have left to tell the pace.
    ///
    /// By Little's law, a rung that lasts for three times as many events as are pending reaches
    /// three mean delays ahead. So most posts go straight to their bucket, whatever the outliers.
    fn layout(&self, start: i64, entries: usize, events: &impl Events) -> Option<Layout> {
        let buckets = main_buckets(entries, events);
        let load = MAIN_LOAD.max(entries / buckets * MAIN_LOAD / ENTRIES_A_BUCKET);
        let width =
            u128::from(start.abs_diff(self.since)) * load as u128 / self.served.max(1) as u128;
        let shift = width.checked_ilog2().unwrap_or(0).min(u64::BITS - 1);
        let known = 2 * self.served >= entries && start > self.since;
        known.then_some(Layout { start, shift, buckets: buckets + 1 })
    }
}

fn main_buckets(entries: usize, events: &impl Events) -> usize {
    (entries.min(events.peak()) / ENTRIES_A_BUCKET).clamp(4, MAX_BUCKETS)
}

impl Engine {
    /// Takes one step towards filling the empty bottom from the rungs.
    #[inline]
    pub(super) fn refill(&mut self, events: &mut impl Events) {
        // The more of all events the bottom holds, the more posts must be sorted into it.
        // And the fewer of a lane's entries fit on top of it.
        let enough =
            if self.lanes.is_empty() { (events.len() / 8).clamp(CHUNK, BATCH - 8) } else { 1 };
        let mut batch: Batch = [Entry::default(); BATCH + CHUNK];
        let after = self.rungs.floor();
        let (mut len, more) = self.rungs.take_small(&mut self.pool, &mut batch, enough);
        self.pace.served = self.pace.served.saturating_add(len);
        if len == 0 && more {
            self.split(events);
        }
        self.bottom.set_alone(self.rungs.len() == 0);
        if self.rungs.len() == 0 {
            // The pace of a calendar that has run dry says little about the next crowd.
            self.pace = Pace::default();
        }
        // Cheaper than sorting the dead and then mispredicting on each.
        if 16 * self.dead > events.len() {
            let live = pool::retain(&mut batch[..len], |id| events.is_live(id));
            self.dead -= len - live;
            len = live;
        }
        if len > 0 {
            events.prefetch(&batch[..len]);
            let times =
                if more { (after + 1, self.rungs.floor()) } else { pool::bounds(&batch[..len]) };
            if self.puts_back && self.ties.may_have_old_turns(times.1) {
                batch[..len].iter_mut().for_each(|entry| Self::update_turn(entry, events));
            }
            self.bottom.fill(
                self.sorter,
                Unsorted {
                    batch: &batch,
                    len,
                    times,
                    has_unsorted_ties: self.ties.may_be_unsorted(times.1),
                },
                events,
            );
            if events.is_out_of_cache() {
                events.prefetch_targets(self.bottom.entries());
                self.prefetch_next_batch(events);
            }
        }
    }

    /// Its events then load while those in the bottom run.
    #[inline(never)]
    fn prefetch_next_batch(&self, events: &impl Events) {
        let mut count = 0;
        for list in self.rungs.buckets().take(4) {
            count += list.len();
            if count > BATCH {
                break;
            }
            self.pool.slices(list).for_each(|entries| events.prefetch(entries));
        }
    }

    /// Deals with an earliest bucket that is too large for the bottom.
    #[inline(never)]
    fn split(&mut self, events: &mut impl Events) {
        let (mut list, is_top) = self.rungs.earliest();
        let (min, mut max) = self.pool.bounds(list);
        // Each may cost a chunk, so this is what holds memory in proportion to the events.
        let most_buckets = events.peak() / 6 + 6;
        let is_first = is_top || (min < max && self.first_rung_is_too_coarse(min, events));
        let layout = if is_first {
            list = self.rungs.take_all(&mut self.pool);
            max = if is_top { max } else { self.pool.bounds(list).1 };
            let paced = self.pace.layout(min, list.len(), events);
            self.pace = Pace { since: min, served: 0 };
            paced.unwrap_or(Layout::covering(min, max, main_buckets(list.len(), events)))
        } else {
            self.pool.prefetch(self.rungs.following());
            self.rungs.take_earliest(max);
            let affordable = most_buckets.saturating_sub(self.rungs.bucket_count());
            Layout::covering(min, max, (list.len() / SPLIT_LOAD).min(affordable).min(MAX_BUCKETS))
        };
        if min < max
            && self.rungs.bucket_count() + layout.buckets <= most_buckets
            && self.rungs.reserve(layout.buckets).is_ok()
            && self.reserve_chunks(layout.buckets).is_ok()
        {
            return self.rungs.spread(&mut self.pool, list, layout);
        }
        self.pace.served = self.pace.served.saturating_add(list.len());
        if self.puts_back && self.ties.may_have_old_turns(max) {
            self.pool.for_each_mut(list, |entry| Self::update_turn(entry, events));
        }
        if (min == max && !self.ties.may_be_unsorted(max)) || self.is_in_order(list, max, events) {
            self.dead -= self.lanes.add_overflow(&mut self.pool, list, events);
        } else {
            self.sort_into_lanes(list, events);
        }
    }

    /// Whether to start afresh, which the entries served since the last time have paid for.
    fn first_rung_is_too_coarse(&self, now: i64, events: &impl Events) -> bool {
        let entries = events.len() + self.dead;
        let is_finer = |fresh: Layout| fresh.shift + 2 <= self.rungs.main_shift();
        self.pace.served >= entries && self.pace.layout(now, entries, events).is_some_and(is_finer)
    }

    /// `max` is the list's greatest time.
    fn is_in_order(&self, list: List, max: i64, events: &impl Events) -> bool {
        if !self.ties.may_have_priorities(max) {
            return self.pool.entries(list).is_sorted_by(|a, b| a.is_below(*b));
        }
        self.pool.entries(list).filter_map(|entry| events.rank(entry)).is_sorted()
            && self.pool.entries(list).is_sorted_by_key(|entry| entry.time)
    }

    /// Sorts all at once if there is memory for that, or else piece by piece.
    #[inline(never)]
    fn sort_into_lanes(&mut self, mut list: List, events: &impl Events) {
        let (mut large, mut small) = (Vec::new(), [Rank::default(); 2 * CHUNK]);
        if large.try_reserve_exact(list.len() + CHUNK).is_ok() {
            large.resize(list.len() + CHUNK, Rank::default());
        }
        let ranks = if large.is_empty() { &mut small[..] } else { &mut large };
        while !list.is_empty() {
            let mut len = 0;
            while !list.is_empty() && len + CHUNK <= ranks.len() {
                let (chunk, count) = self.pool.pop_chunk(&mut list);
                for &entry in &chunk[..count] {
                    match events.rank(entry) {
                        Some(rank) => (ranks[len], len) = (rank, len + 1),
                        None => self.dead -= 1,
                    }
                }
            }
            let piece = &mut ranks[..len];
            if piece.iter().all(|rank| rank.time == piece[0].time) {
                piece.sort_unstable_by_key(|rank| rank.tie);
            } else {
                piece.sort_unstable();
            }
            let mut sorted = List::default();
            piece.iter().for_each(|rank| self.pool.push(&mut sorted, rank.entry()));
            self.dead -= self.lanes.add_overflow(&mut self.pool, sorted, events);
        }
    }
}
