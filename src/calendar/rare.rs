//! The rare paths, which tests make common and count. None of this is in the library that ships.

#[cfg(feature = "_internals")]
use std::cell::Cell;

/// Work that a calendar seldom does, in the middle of whichever call needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rare {
    /// The turns ran out, and the events were numbered afresh.
    Renumber,
    /// A slot ran out of generations.
    Retire,
    /// All dead entries were dropped.
    Sweep,
    /// The bottom handed entries back to the rungs.
    Spill,
    /// Two overflow lanes became one.
    Merge,
}

#[cfg(feature = "_internals")]
thread_local! {
    static COUNTS: Cell<[u64; Rare::ALL.len()]> = const { Cell::new([0; Rare::ALL.len()]) };
    static DIVISOR: Cell<usize> = const { Cell::new(1) };
}

impl Rare {
    /// Notes that this path is being taken.
    #[inline(always)]
    pub(crate) fn count(self) {
        #[cfg(feature = "_internals")]
        COUNTS.with(|counts| {
            let mut all = counts.get();
            all[self as usize] += 1;
            counts.set(all);
        });
    }

    /// A limit beyond which a rare path is taken.
    #[inline(always)]
    pub(crate) fn limit(usual: usize) -> usize {
        #[cfg(feature = "_internals")]
        let usual = usual / DIVISOR.get();
        usual
    }
}

#[cfg(feature = "_internals")]
impl Rare {
    /// In the order of `take_counts`.
    pub const ALL: [Self; 5] =
        [Self::Renumber, Self::Retire, Self::Sweep, Self::Spill, Self::Merge];

    /// How often this thread has taken each path since it last asked.
    pub fn take_counts() -> [u64; Self::ALL.len()] {
        COUNTS.take()
    }

    /// Divides this thread's limits for sweeping and spilling.
    pub fn divide_limits(divisor: usize) {
        assert!((1..=16).contains(&divisor), "the bottom must hold two entries");
        DIVISOR.set(divisor);
    }
}
