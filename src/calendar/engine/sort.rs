//! Sorting a batch for the bottom, with no branch that depends on the times.
//!
//! The loops have fixed lengths and 32-bit keys, so they compile to vector compares: SSE2, NEON, or
//! AVX2 where the CPU has it. All give the same result.

use super::Entry;
use super::pool::CHUNK;

/// The most entries sorted at once.
pub(super) const BATCH: usize = 48;

/// A power of two, so that a mask shows that a place is in range.
pub(super) const PLACES: usize = BATCH.next_power_of_two();

/// Entries on their way to the bottom, with room to copy a whole chunk past the end.
pub(super) type Batch = [Entry; BATCH + CHUNK];

pub(super) struct Unsorted<'a> {
    pub batch: &'a Batch,
    /// At most `BATCH`.
    pub len: usize,
    /// Bounds on the entries' times.
    pub times: (i64, i64),
    /// Whether entries of one time may be out of order.
    pub has_unsorted_ties: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Sorter {
    /// True only on a CPU that has AVX2.
    #[cfg(target_arch = "x86_64")]
    avx2: bool,
}

impl Sorter {
    #[cfg(feature = "_internals")]
    pub const PORTABLE: Self = Self {
        #[cfg(target_arch = "x86_64")]
        avx2: false,
    };

    pub fn detect() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            avx2: !cfg!(feature = "_portable") && is_x86_feature_detected!("avx2"),
        }
    }

    /// Stably sorts the entries, latest first, by the leading bits in which their times may differ.
    /// Says whether that is sure to be their running order.
    #[inline]
    pub fn sort_roughly(self, unsorted: &Unsorted, sorted: &mut [Entry; PLACES]) -> bool {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: the CPU has AVX2.
            return unsafe { sort_avx2(unsorted, sorted) };
        }
        sort_portable(unsorted, sorted)
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn sort_avx2(unsorted: &Unsorted, sorted: &mut [Entry; PLACES]) -> bool {
    sort(unsorted, sorted)
}

#[inline(never)]
fn sort_portable(unsorted: &Unsorted, sorted: &mut [Entry; PLACES]) -> bool {
    sort(unsorted, sorted)
}

#[inline(always)]
fn sort(unsorted: &Unsorted, sorted: &mut [Entry; PLACES]) -> bool {
    match unsorted.len {
        0..=16 => count_places::<16>(unsorted, sorted),
        17..=32 => count_places::<32>(unsorted, sorted),
        _ => count_places::<BATCH>(unsorted, sorted),
    }
}

/// An entry's place is the number of entries that run after it.
#[inline(always)]
fn count_places<const N: usize>(unsorted: &Unsorted, sorted: &mut [Entry; PLACES]) -> bool {
    const INDEX_BITS: u32 = PLACES.ilog2();
    const TIME_BITS: u32 = i32::BITS - 1 - INDEX_BITS;
    let &Unsorted { batch, len, times: (min, max), has_unsorted_ties } = unsorted;
    let shift = (u64::BITS - max.abs_diff(min).leading_zeros()).saturating_sub(TIME_BITS);
    // The index in the low bits makes keys distinct and the sort stable. Padding gets negative
    // keys, and so the places past the end.
    let keys: [i32; N] = std::array::from_fn(|index| {
        let time = (batch[index].time.wrapping_sub(min) as u64 >> shift) as i32;
        // With an `if`, the compiler would go one by one to spare itself the loads.
        let padding = (len as i32 - 1 - index as i32) & i32::MIN;
        time << INDEX_BITS | padding | index as i32
    });
    let mut places = [0u32; N];
    for others in keys.as_chunks::<4>().0.iter().take(len.div_ceil(4)) {
        for (place, &key) in places.iter_mut().zip(&keys) {
            *place += others.iter().map(|&other| u32::from(other > key)).sum::<u32>();
        }
    }
    for (places, entries) in
        places.as_chunks::<8>().0.iter().zip(batch.as_chunks::<8>().0).take(len.div_ceil(8))
    {
        for (&place, &entry) in places.iter().zip(entries) {
            sorted[place as usize % PLACES] = entry;
        }
    }
    if shift == 0 && !has_unsorted_ties {
        return true;
    }
    let mut doubtful = false;
    for index in 0..N {
        let gap = sorted[index].time.wrapping_sub(sorted[index + 1].time);
        doubtful |= (gap < i64::from(has_unsorted_ties)) & (index + 1 < len);
    }
    !doubtful
}
