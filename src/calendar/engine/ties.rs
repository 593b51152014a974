//! Knowing where entries of one time run in the order in which they came, as most do. Those need no
//! look at their events to be sorted.

use super::{Engine, Entry, Events};
use crate::memory::seldom;

#[derive(Clone, Copy)]
pub(super) struct Ties {
    /// Every event before this time has priority 0.
    priorities_from: i64,
    /// Chances to pass up before the next search for the first priority.
    pause: u32,
    /// An entry has come that may run before an equal that was here.
    pub has_old_turns: bool,
}

impl Ties {
    pub const NONE: Self = Self { priorities_from: i64::MAX, pause: 0, has_old_turns: false };

    #[inline(always)]
    pub fn may_have_priorities(self, time: i64) -> bool {
        time >= self.priorities_from
    }

    /// Whether a bucket's entries of this time, or of an earlier one, may be out of running order.
    #[inline(always)]
    pub fn may_be_unsorted(self, time: i64) -> bool {
        self.may_have_priorities(time) || self.has_old_turns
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

    /// Must precede a push that runs before an equal that is here.
    pub fn expect_old_turns(&mut self) {
        self.ties.has_old_turns = true;
        if self.ties.may_have_priorities(self.gate.time()) {
            self.gate.admit_no_ties();
        }
    }

    /// Stops paying for priorities that have gone. It is called every few hundred posts, and
    /// searches so seldom that there are many posts for each entry that it looks at.
    pub fn review_priorities(&mut self, now: i64, events: &impl Events) {
        self.ties.pause = self.ties.pause.saturating_sub(1);
        if self.ties.pause > 0 || !self.ties.may_have_priorities(now) {
            return;
        }
        let time_if_any = |it: Entry| events.priority(it.id).filter(|&it| it != 0).map(|_| it.time);
        let sorted = self.sorted_parts().filter_map(|mut part| part.find_map(time_if_any));
        let in_buckets = self.buckets().find_map(|bucket| bucket.filter_map(time_if_any).min());
        self.ties.priorities_from = sorted.chain(in_buckets).min().unwrap_or(i64::MAX);
        self.ties.pause = ((events.len() + self.most_dead(events.len())) / 32) as u32;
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
}
