//! A calendar's clock, and what it remembers of the events that moved it.

use crate::clock::shared::SharedClock;
use crate::memory::seldom;

/// How many events shared their time. The present time counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SameTimeStats {
    /// Distinct times at which events were taken.
    pub instants: u64,
    /// All events taken.
    pub events: u64,
    /// The most events taken at one time.
    pub most: u64,
}

pub(super) struct Present {
    now: i64,
    /// Has a copy of `now`.
    pub shared: SharedClock,
    /// Events taken at the present time.
    pub concurrent: u64,
    /// These leave out the present time, so that a tie changes only `concurrent`.
    before: SameTimeStats,
    /// `before` also leaves out these: instants with one event, which then cost only a count.
    singles: u64,
}

impl Present {
    pub fn new(shared: SharedClock) -> Self {
        Self { now: 0, shared, concurrent: 0, before: SameTimeStats::default(), singles: 0 }
    }

    #[inline(always)]
    pub fn now(&self) -> i64 {
        self.now
    }

    pub fn restart(&mut self, start: i64) {
        (self.now, self.concurrent, self.before) = (start, 0, SameTimeStats::default());
        self.singles = 0;
        self.shared.reset(start);
    }

    /// As `restart`, with these statistics, of which `concurrent` events were at the start.
    pub fn resume(&mut self, start: i64, concurrent: u64, stats: SameTimeStats) {
        self.restart(start);
        self.concurrent = concurrent;
        let instants = stats.instants - u64::from(concurrent > 0);
        self.before = SameTimeStats { instants, events: stats.events - concurrent, ..stats };
    }

    /// Counts an event at this time.
    #[inline(always)]
    pub fn arrive_at(&mut self, time: i64) {
        if time == self.now {
            self.concurrent = self.concurrent.wrapping_add(1);
        } else {
            if seldom(self.concurrent != 1) {
                self.end_instant(1);
            } else {
                self.singles = self.singles.wrapping_add(1);
            }
            self.set(time);
        }
    }

    /// Moves the clock without an event, unless it is there already.
    pub fn idle_until(&mut self, time: i64) {
        if time > self.now {
            self.end_instant(0);
            self.set(time);
        }
    }

    #[inline(always)]
    fn end_instant(&mut self, concurrent: u64) {
        self.before.add(std::mem::replace(&mut self.concurrent, concurrent));
    }

    #[inline(always)]
    fn set(&mut self, time: i64) {
        self.now = time;
        self.shared.set(time);
    }

    pub fn stats(&self) -> SameTimeStats {
        let mut stats = self.before;
        stats.add(self.concurrent);
        SameTimeStats {
            instants: stats.instants.wrapping_add(self.singles),
            events: stats.events.wrapping_add(self.singles),
            most: stats.most.max(self.singles.min(1)),
        }
    }
}

impl SameTimeStats {
    #[inline(always)]
    fn add(&mut self, events: u64) {
        self.instants = self.instants.wrapping_add(u64::from(events != 0));
        self.events = self.events.wrapping_add(events);
        if events > self.most {
            self.most = events;
        }
    }
}

/// Users keep fingerprints, so this never changes. `docs/guarantees.md` defines it.
#[inline]
pub(super) fn absorb(fingerprint: u64, word: u64) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let product = (fingerprint ^ word).wrapping_add(1).wrapping_mul(ODD);
    product ^ (product >> 32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_pass_32_bits_and_wrap_at_64() {
        for limit in [u64::from(u32::MAX), u64::MAX] {
            let mut present = Present::new(SharedClock::new().unwrap());
            (present.before.instants, present.before.events) = (limit, limit);
            present.arrive_at(1);
            let (stats, next) = (present.stats(), limit.wrapping_add(1));
            assert_eq!((stats.instants, stats.events), (next, next));
            assert_eq!((present.concurrent, stats.most), (1, 1));
        }
    }
}
