//! The gate, which lets the bottom's next entry be taken with one comparison and no search.
//!
//! Invariant: an entry of the bottom that is below the gate runs before every entry in the lanes.
//! A gate that is too low is never wrong. It only costs a search, which sets it afresh.

use super::{Entry, Id};

#[derive(Clone, Copy)]
pub(super) struct Gate {
    at: Entry,
    /// Its time when no lane is in the way: after every time, or before them all.
    widest: i64,
}

impl Gate {
    pub const OPEN: Self = Self { at: Entry::start_of(i64::MAX), widest: i64::MAX };
    /// Lets nothing pass, whatever is done to it.
    pub const LOCKED: Self = Self { at: Entry::start_of(i64::MIN), widest: i64::MIN };

    #[inline(always)]
    pub fn time(self) -> i64 {
        self.at.time
    }

    #[inline(always)]
    pub fn admits(self, entry: Entry) -> bool {
        entry.is_below(self.at)
    }

    /// For when no lane has an entry before `time`.
    #[inline(always)]
    pub fn open_until(&mut self, time: i64) {
        self.at = Entry::start_of(self.widest.min(time));
    }

    /// For when the lanes have changed beyond telling.
    pub fn shut(&mut self) {
        self.at = Entry::start_of(i64::MIN);
    }

    /// For a lane's new first entry.
    #[inline(always)]
    pub fn close_before(&mut self, entry: Entry) {
        if self.admits(entry) {
            self.at = entry;
        }
    }

    /// Lets pass the entries of its own time whose ids are below this one.
    #[inline(always)]
    pub fn admit_ties_below(&mut self, id: impl FnOnce() -> Id) {
        if self.at.time < self.widest {
            self.at.id = id();
        }
    }

    /// For when ids may no longer tell the order at its own time.
    #[inline(always)]
    pub fn admit_no_ties(&mut self) {
        self.at = Entry::start_of(self.at.time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(time: i64, turn: u32) -> Entry {
        Entry { time, id: Id::new(7, turn) }
    }

    #[test]
    fn it_admits_by_time_and_then_by_turn() {
        let mut gate = Gate::OPEN;
        assert!(gate.admits(entry(i64::MAX - 1, u32::MAX)) && !gate.admits(entry(i64::MAX, 0)));
        gate.close_before(entry(-5, 20));
        gate.close_before(entry(-5, 30));
        assert!(gate.admits(entry(-6, 99)) && gate.admits(entry(-5, 19)));
        assert!(!gate.admits(entry(-5, 20)) && !gate.admits(entry(-4, 0)));
        gate.admit_no_ties();
        assert!(gate.admits(entry(-6, 99)) && !gate.admits(entry(-5, 0)));
    }

    #[test]
    fn a_locked_gate_stays_shut() {
        let mut gate = Gate::LOCKED;
        gate.open_until(i64::MAX);
        gate.admit_ties_below(|| Id::new(u32::MAX, u32::MAX));
        assert!(!gate.admits(entry(i64::MIN, 0)));
    }
}
