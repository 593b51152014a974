//! Counts of values, in 64 bins for each factor of two.
//!
//! A bin is named by the leading bits of its magnitudes, so no logarithm is needed. It includes its
//! upper end, so that a round threshold such as 20 is met exactly.

use crate::error::Result;
use crate::memory::reserve;

const DROPPED_BITS: u32 = 52 - 6;
/// Subnormal numbers are scaled by 2⁶⁴ to have leading bits like the others.
const SUBNORMAL_SCALE: f64 = (1u128 << 64) as f64;
const SUBNORMAL_OFFSET: i64 = 64 << 52;
const LEAST_NORMAL: i64 = f64::MIN_POSITIVE.to_bits() as i64;

/// Of a magnitude that is finite and not 0.
fn bin(magnitude: f64) -> i64 {
    let bits = match magnitude.to_bits() as i64 {
        ..LEAST_NORMAL => (magnitude * SUBNORMAL_SCALE).to_bits() as i64 - SUBNORMAL_OFFSET,
        bits => bits,
    };
    (bits - 1) >> DROPPED_BITS
}

/// Within 0.8% of all that the bin holds. Just above its middle, so as to round into it.
fn middle(bin: i64) -> f64 {
    match (bin << DROPPED_BITS) + (65 << (DROPPED_BITS - 7)) {
        bits @ ..LEAST_NORMAL => f64::from_bits((bits + SUBNORMAL_OFFSET) as u64) / SUBNORMAL_SCALE,
        bits => f64::from_bits(bits as u64),
    }
}

/// The bins of one sign, from `first` on.
#[derive(Default)]
struct Side {
    first: i64,
    counts: Vec<u64>,
}

impl Side {
    fn add(&mut self, bin: i64) -> Result {
        if self.counts.is_empty() {
            self.first = bin;
        }
        // A whole factor of two at a time, so that falling values do not move the table each time.
        let below = if bin < self.first { (self.first - (bin & !63)) as usize } else { 0 };
        let above =
            usize::try_from(bin - self.first + 1).unwrap_or(0).saturating_sub(self.counts.len());
        reserve(&mut self.counts, below + above)?;
        self.counts.resize(self.counts.len() + below + above, 0);
        self.counts.rotate_right(below);
        self.first -= below as i64;
        self.counts[(bin - self.first) as usize] += 1;
        Ok(())
    }

    fn bins(&self) -> impl DoubleEndedIterator<Item = (f64, u64)> {
        let used = self.counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        used.map(|(index, &count)| (middle(self.first + index as i64), count))
    }
}

#[derive(Default)]
pub(super) struct Histogram {
    /// The positive values, then the negative.
    sides: [Side; 2],
    zeros: u64,
}

impl Histogram {
    pub fn clear(&mut self) {
        self.sides.iter_mut().for_each(|side| side.counts.clear());
        self.zeros = 0;
    }

    /// Counts a normal number whose bin is there, or a zero.
    #[inline(always)]
    pub fn try_add(&mut self, value: f64) -> bool {
        let bits = value.abs().to_bits() as i64;
        let side = &mut self.sides[usize::from(value.is_sign_negative())];
        let index =
            usize::try_from(((bits - 1) >> DROPPED_BITS) - side.first).unwrap_or(usize::MAX);
        let is_normal = (LEAST_NORMAL..f64::INFINITY.to_bits() as i64).contains(&bits);
        // Without a branch, since waits of zero come at random among the others.
        let (zeros, count) =
            (Some(&mut self.zeros), side.counts.get_mut(index).filter(|_| is_normal));
        std::hint::select_unpredictable(bits == 0, zeros, count).map(|count| *count += 1).is_some()
    }

    /// Counts a finite value that `try_add` would not.
    #[cold]
    pub fn add(&mut self, value: f64) -> Result {
        self.sides[usize::from(value < 0.0)].add(bin(value.abs()))
    }

    /// The value and the count of each bin in use, ascending.
    pub fn bins(&self) -> impl Iterator<Item = (f64, u64)> {
        let [positive, negative] = &self.sides;
        let negative = negative.bins().rev().map(|(magnitude, count)| (-magnitude, count));
        negative.chain([(0.0, self.zeros)]).chain(positive.bins())
    }
}
