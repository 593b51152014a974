//! Knowing where entries of one time run in the order in which they came, as most do. Those need no
//! look at their events to be sorted.

use super::{Engine, Entry, Events};
use crate::memory::seldom;

#[derive(Clone, Copy)]
pub(super) struct Ties {
    /// Every event before this time has priority 0.
    priorities_from: i64,
    /// Before this time, no bucket has an entry with an old turn: one that may have come after an
    /// equal that it runs before.
    old_turns_from: i64,
    /// No old turn is higher.
    last_old_turn: u32,
    /// Chances to pass up before the next review.
    pause: u32,
}

impl Ties {
    pub const NONE: Self =
        Self { priorities_from: i64::MAX, old_turns_from: i64::MAX, last_old_turn: 0, pause: 0 };

    #[inline(always)]
    pub fn may_have_priorities(self, time: i64) -> bool {
        time >= self.priorities_from
    }

    #[inline(always)]
    pub fn may_have_old_turns(self, time: i64) -> bool {
        time >= self.old_turns_from
    }

    /// Whether a bucket's entries of this time, or of an earlier one, may be out of running order.
    #[inline(always)]
    pub fn may_be_unsorted(self, time: i64) -> bool {
        self.may_have_priorities(time) || self.may_have_old_turns(time)
    }

    /// For when the buckets are empty.
    pub fn forget_old_turns(&mut self) {
        (self.old_turns_from, self.last_old_turn) = (i64::MAX, 0);
    }
}

impl Engine {
    /// Must precede each push.
    #[inline(always)]
    pub(super) fn expect_priority(&mut self, time: i64, priority: i64) {
        // In this order, both branches are predictable whether priorities are common or rare.
        if !self.ties.may_have_priorities(time) && seldom(priority != 0) {
            self.ties.priorities_from = time;
            self.gate.admit_no_ties();
        }
    }

    /// Must precede the push of an entry that may run before an equal that is here.
    #[inline]
    pub fn expect_old_turn(&mut self, time: i64, turn: u32) {
        self.ties.old_turns_from = self.ties.old_turns_from.min(time);
        self.ties.last_old_turn = self.ties.last_old_turn.max(turn);
        if self.ties.may_have_priorities(self.gate.time()) {
            self.gate.admit_no_ties();
        }
    }

    /// Stops paying for priorities and old turns that have gone. It is called every few hundred
    /// posts, and searches so seldom that there are several posts for each entry that it looks at.
    pub fn review_ties(&mut self, now: i64, events: &impl Events) {
        const LOOKS_A_CHANCE: usize = 32;
        // A calendar that has shrunk since is cheaper to search.
        let most_looks = events.len() + self.most_dead(events.len());
        let longest = (most_looks / LOOKS_A_CHANCE) as u32;
        self.ties.pause = self.ties.pause.min(longest).saturating_sub(1);
        if self.ties.pause > 0 || !self.ties.may_be_unsorted(now) {
            return;
        }
        let mut looks = self.rungs.bucket_count();
        if self.ties.may_have_priorities(now) {
            let mut has_priority = |it: &Entry| {
                looks += 1;
                events.priority(it.id).is_some_and(|it| it != 0)
            };
            let in_buckets = self.first_time_in_buckets(&mut has_priority);
            let sorted = self.sorted_parts().filter_map(|mut part| part.find(&mut has_priority));
            self.ties.priorities_from = sorted.fold(in_buckets, |first, it| first.min(it.time));
        }
        if self.ties.may_have_old_turns(now) {
            self.ties.old_turns_from = self.first_time_in_buckets(|it| {
                looks += 1;
                it.id.turn() <= self.ties.last_old_turn
            });
        }
        self.ties.pause = (looks / LOOKS_A_CHANCE) as u32;
    }

    /// `i64::MAX` if no entry matches.
    fn first_time_in_buckets(&self, mut matches: impl FnMut(&Entry) -> bool) -> i64 {
        let first = self.buckets().find_map(|it| it.filter(&mut matches).map(|it| it.time).min());
        first.unwrap_or(i64::MAX)
    }
}

#[cfg(test)]
mod tests {
    use crate::calendar::Calendar;

    #[test]
    fn a_priority_costs_nothing_before_its_time_or_once_it_has_gone() {
        let mut calendar = Calendar::new().unwrap();
        calendar.post(5000, 1, ()).unwrap();
        let mut hold_until = |end| {
            while calendar.now() < end {
                calendar.post_in(1, 0, ()).unwrap();
                calendar.pop();
            }
            calendar.engine.ties.priorities_from
        };
        assert_eq!([hold_until(4000), hold_until(10_000)], [5000, i64::MAX]);
    }

    #[test]
    fn old_turns_cost_nothing_once_they_have_gone() {
        type Cause = fn(&mut Calendar<u8>);
        let load: Cause = |calendar| {
            let mut bytes = Vec::new();
            calendar.save(&mut bytes).unwrap();
            calendar.load(&bytes[..]).unwrap();
        };
        let post_ahead: Cause = |calendar| _ = calendar.post_ahead(50, 0, 0).unwrap();
        let postpone: Cause = |calendar| {
            let next = calendar.peek().unwrap().token;
            calendar.reschedule(next, 50).unwrap();
            calendar.peek();
        };
        for cause in [load, post_ahead, postpone] {
            for has_series in [false, true] {
                let mut calendar = Calendar::new().unwrap();
                for time in (0..20_000).map(|index| index % 100) {
                    match has_series {
                        true => calendar.post_every(time, 100, 0, 0).unwrap(),
                        false => calendar.post(time, 0, 0).unwrap(),
                    };
                }
                calendar.post(1 << 40, 0, 0).unwrap();
                cause(&mut calendar);
                assert!(calendar.engine.ties.may_be_unsorted(100));
                // Three times as many posts as there are events.
                while calendar.now() < 300 {
                    calendar.pop();
                    if !has_series {
                        calendar.post_in(100, 0, 0).unwrap();
                    }
                }
                assert!(!calendar.engine.ties.may_be_unsorted(1 << 39));
            }
        }
    }
}
