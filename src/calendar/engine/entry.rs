//! What the engine orders, and what it may ask about it.

/// An event's slot, and its turn: a number that rises with each post, and so breaks ties.
///
/// A new entry has a new turn, so the turn also tells its entry from dead ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id(u64);

impl Id {
    #[inline(always)]
    pub const fn new(slot: u32, turn: u32) -> Self {
        Self((turn as u64) << 32 | slot as u64)
    }

    #[inline(always)]
    pub fn slot(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub fn turn(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Entry {
    pub time: i64,
    pub id: Id,
}

impl Entry {
    /// Before every entry of this time, and after every earlier one.
    pub const fn start_of(time: i64) -> Self {
        Self { time, id: Id(0) }
    }

    /// By time and then id, without a branch.
    #[inline(always)]
    pub fn is_below(self, other: Self) -> bool {
        let wide = |entry: Self| i128::from(entry.time) << 64 | i128::from(entry.id.0);
        wide(self) < wide(other)
    }
}

/// All that decides when an entry runs. The least runs first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    pub time: i64,
    /// Priority and id in one number, which compares without a branch.
    pub tie: i128,
}

impl Rank {
    pub const LAST: Self = Self { time: i64::MAX, tie: i128::MAX };

    #[inline(always)]
    pub fn new(entry: Entry, priority: i64) -> Self {
        Self { time: entry.time, tie: i128::from(!priority) << 64 | i128::from(entry.id.0) }
    }

    #[inline(always)]
    pub fn entry(self) -> Entry {
        Entry { time: self.time, id: Id(self.tie as u64) }
    }

    #[inline(always)]
    pub fn priority(self) -> i64 {
        !(self.tie >> 64) as i64
    }
}

/// The table that the entries stand for.
pub(crate) trait Events {
    /// How many events there are.
    fn len(&self) -> usize;
    /// The most that there have been, which memory is held in proportion to.
    fn peak(&self) -> usize;
    /// `None` if the entry is dead: its event was cancelled, or has another entry.
    fn priority(&self, id: Id) -> Option<i64>;
    /// Where a live entry should be, if its event has been postponed since it was made.
    fn postponed_to(&self, id: Id) -> Option<Entry>;
    /// Makes this the entry of its event, in place of the one before.
    fn set_entry(&mut self, entry: Entry);
    /// Whether the table is so large that most events must come from memory.
    fn is_out_of_cache(&self) -> bool;
    /// Starts loading these events, which are about to run.
    fn prefetch(&self, entries: &[Entry]);
    /// A little later, starts loading what they point to.
    fn prefetch_targets(&self, entries: &[Entry]);

    #[inline(always)]
    fn is_live(&self, id: Id) -> bool {
        self.priority(id).is_some()
    }

    #[inline(always)]
    fn rank(&self, entry: Entry) -> Option<Rank> {
        self.priority(entry.id).map(|priority| Rank::new(entry, priority))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_go_by_time_then_higher_priority_then_turn_and_lose_nothing() {
        let mut ranks = Vec::new();
        for time in [i64::MIN, -1, 0, i64::MAX] {
            for priority in [i64::MAX, 1, 0, -1, i64::MIN] {
                for (slot, turn) in [(u32::MAX, 1), (0, 2), (5, 1 << 31), (0, u32::MAX - 1)] {
                    let rank = Rank::new(Entry { time, id: Id::new(slot, turn) }, priority);
                    let id = rank.entry().id;
                    assert_eq!((rank.priority(), id.slot(), id.turn()), (priority, slot, turn));
                    ranks.push(rank);
                }
            }
        }
        ranks.push(Rank::LAST);
        assert!(ranks.is_sorted_by(|a, b| a < b));
    }
}
