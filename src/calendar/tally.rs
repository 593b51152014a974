//! What a calendar remembers of the events it has taken.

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

#[derive(Default)]
pub(super) struct Tally {
    /// Events taken at the present time.
    pub concurrent: u64,
    pub stats: SameTimeStats,
    pub fingerprint: Option<u64>,
}

impl Tally {
    #[inline]
    pub fn record(&mut self, now: i64, time: i64, priority: i64) {
        let earlier = std::hint::select_unpredictable(time == now, self.concurrent, 0);
        self.concurrent = earlier.wrapping_add(1);
        self.stats.instants = self.stats.instants.wrapping_add(u64::from(earlier == 0));
        self.stats.events = self.stats.events.wrapping_add(1);
        if self.concurrent > self.stats.most {
            self.stats.most = self.concurrent;
        }
        if let Some(fingerprint) = &mut self.fingerprint {
            *fingerprint = absorb(absorb(*fingerprint, time), priority);
        }
    }
}

/// Users keep fingerprints, so this never changes. `docs/guarantees.md` defines it.
#[inline]
fn absorb(state: u64, word: i64) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let product = (state ^ word as u64).wrapping_add(1).wrapping_mul(ODD);
    product ^ (product >> 32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_pass_32_bits_and_wrap_at_64() {
        for limit in [u64::from(u32::MAX), u64::MAX] {
            let mut tally = Tally::default();
            (tally.stats.instants, tally.stats.events) = (limit, limit);
            tally.record(0, 1, 0);
            let next = limit.wrapping_add(1);
            assert_eq!((tally.stats.instants, tally.stats.events), (next, next));
            assert_eq!((tally.concurrent, tally.stats.most), (1, 1));
        }
    }
}
