//! Counts of values, in 64 bins for each factor of two.
//!
//! A bin is named by the leading bits of its magnitudes, so no logarithm is needed. It includes its
//! upper end, so that a round threshold such as 20 is met exactly. A bin that has had only one
//! value remembers it, so that counts and fixed service times come back exactly.

use crate::error::{Error, Result};
use crate::memory::reserve;
use crate::saving::{Reader, Writer, check, records};
use std::hint::select_unpredictable;
use std::ops::Range;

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

#[derive(Clone, Copy, Default)]
struct Bin {
    count: u64,
    /// The bits of the one magnitude that it has had, or `SEVERAL`; 0 while it is empty.
    only: u64,
}

const SEVERAL: u64 = u64::MAX;

impl Bin {
    fn merge(&mut self, other: Self) {
        if other.count > 0 {
            self.only =
                if self.count == 0 || self.only == other.only { other.only } else { SEVERAL };
            self.count += other.count;
        }
    }
}

/// The bins of one sign, from `first` on.
#[derive(Default)]
struct Side {
    first: i64,
    bins: Vec<Bin>,
}

impl Side {
    /// Sees that these bins are there.
    fn cover(&mut self, Range { start, end }: Range<i64>) -> Result {
        if self.bins.is_empty() {
            self.first = start;
        }
        // A whole factor of two at a time, so that falling values do not move the table each time.
        let below = if start < self.first { (self.first - (start & !63)) as usize } else { 0 };
        let above = usize::try_from(end - self.first).unwrap_or(0).saturating_sub(self.bins.len());
        reserve(&mut self.bins, below + above)?;
        self.bins.resize(self.bins.len() + below + above, Bin::default());
        self.bins.rotate_right(below);
        self.first -= below as i64;
        Ok(())
    }

    fn at(&mut self, bin: i64) -> &mut Bin {
        &mut self.bins[(bin - self.first) as usize]
    }

    /// The bins that are in use, with their numbers.
    fn used(&self) -> impl DoubleEndedIterator<Item = (i64, Bin)> {
        let numbered = self.bins.iter().enumerate().map(|(at, &bin)| (self.first + at as i64, bin));
        numbered.filter(|(_, bin)| bin.count > 0)
    }

    /// From the first bin in use to the last.
    fn range(&self) -> Option<Range<i64>> {
        Some(self.used().next()?.0..self.used().next_back()?.0 + 1)
    }

    /// The magnitude and the count of each bin in use.
    fn values(&self) -> impl DoubleEndedIterator<Item = (f64, u64)> {
        self.used().map(|(number, Bin { count, only })| {
            (if only == SEVERAL { middle(number) } else { f64::from_bits(only) }, count)
        })
    }

    fn save(&self, out: &mut Writer) {
        let Range { start, end } = self.range().unwrap_or(0..0);
        out.one(&records::Side {
            first: (start as i32).into(),
            bins: ((end - start) as u32).into(),
        });
        let bins = (start..end).map(|number| self.bins[(number - self.first) as usize]);
        let record = |it: Bin| records::Bin { count: it.count.into(), only: it.only.into() };
        out.many((end - start) as usize, bins.map(record));
    }
}

/// A side of saved bins that has been checked.
#[derive(Clone, Copy)]
pub(super) struct SavedSide<'a>(i64, &'a [records::Bin]);

impl<'a> SavedSide<'a> {
    /// Takes its counts off `left`.
    pub fn read(reader: &mut Reader<'a>, left: &mut u64) -> Result<Self> {
        let head: &records::Side = reader.one()?;
        let (first, bins): (i64, &[records::Bin]) =
            (head.first.get().into(), reader.many(head.bins)?);
        check(bins.first().into_iter().chain(bins.last()).all(|it| it.count != 0))?;
        for (number, saved) in (first..).zip(bins) {
            let is_in_range = (bin(f64::from_bits(1))..=bin(f64::MAX)).contains(&number);
            check(match (saved.count.get(), saved.only.get()) {
                (0, only) => only == 0,
                (count, SEVERAL) => count > 1 && is_in_range,
                (_, only) => {
                    (1..=f64::MAX.to_bits()).contains(&only) && bin(f64::from_bits(only)) == number
                }
            })?;
            *left = left.checked_sub(saved.count.get()).ok_or(Error::Damaged)?;
        }
        Ok(Self(first, bins))
    }

    /// The numbers of its first and last bins.
    fn ends(self) -> Option<(i64, i64)> {
        (!self.1.is_empty()).then(|| (self.0, self.0 + self.1.len() as i64 - 1))
    }
}

#[derive(Default)]
pub(super) struct Histogram {
    /// The positive values, then the negative.
    sides: [Side; 2],
    zeros: Bin,
}

impl Histogram {
    pub fn clear(&mut self) {
        self.sides.iter_mut().for_each(|side| side.bins.clear());
        self.zeros.count = 0;
    }

    /// Counts a zero, or a normal number that changes nothing about its bin but the count.
    #[inline(always)]
    pub fn try_add(&mut self, value: f64) -> bool {
        let bits = value.abs().to_bits();
        let side = &mut self.sides[usize::from(value.is_sign_negative())];
        let index = ((bits as i64 - 1) >> DROPPED_BITS).wrapping_sub(side.first) as u64;
        let is_normal = (LEAST_NORMAL as u64..f64::INFINITY.to_bits()).contains(&bits);
        let is_there = is_normal & (index < side.bins.len() as u64);
        // Without a branch, since waits of zero come at random among the others. Any other number
        // that has no bin gets that of the zeros, which declines it.
        let own = side.bins.as_mut_ptr().wrapping_add(index as usize);
        // SAFETY: the index is in range if it is chosen.
        let bin = unsafe { &mut *select_unpredictable(is_there, own, &raw mut self.zeros) };
        let fits = select_unpredictable(bin.only == SEVERAL, bits, bin.only) == bits;
        fits.then(|| bin.count += 1).is_some()
    }

    /// Counts a finite value that `try_add` would not.
    #[cold]
    pub fn add(&mut self, value: f64) -> Result {
        let (side, number) = (&mut self.sides[usize::from(value < 0.0)], bin(value.abs()));
        side.cover(number..number + 1)?;
        side.at(number).merge(Bin { count: 1, only: value.abs().to_bits() });
        Ok(())
    }

    /// On failure the counts are as before.
    pub fn merge(&mut self, other: &Self) -> Result {
        for (own, side) in self.sides.iter_mut().zip(&other.sides) {
            side.range().map_or(Ok(()), |range| own.cover(range))?;
        }
        for (own, side) in self.sides.iter_mut().zip(&other.sides) {
            side.used().for_each(|(number, bin)| own.at(number).merge(bin));
        }
        self.zeros.count += other.zeros.count;
        Ok(())
    }

    pub fn zeros(&self) -> u64 {
        self.zeros.count
    }

    /// The value and the count of each bin in use, ascending.
    pub fn bins(&self) -> impl Iterator<Item = (f64, u64)> {
        let [positive, negative] = &self.sides;
        let negative = negative.values().rev().map(|(magnitude, count)| (-magnitude, count));
        negative.chain([(0.0, self.zeros.count)]).chain(positive.values())
    }

    pub fn save(&self, out: &mut Writer) {
        self.sides.iter().for_each(|side| side.save(out));
    }

    /// Whether a value could be the greatest of those in these sides, the positive one first.
    pub fn is_greatest(value: f64, [own, opposite]: [SavedSide; 2], zeros: u64) -> bool {
        match (own.ends(), opposite.ends()) {
            (Some((_, last)), _) => value > 0.0 && bin(value) == last,
            (None, Some((first, _))) if zeros == 0 => value < 0.0 && bin(-value) == first,
            _ => value == 0.0,
        }
    }

    pub fn load(sides: [SavedSide; 2], zeros: u64) -> Result<Self> {
        let mut it = Self { zeros: Bin { count: zeros, only: 0 }, ..Self::default() };
        for (side, SavedSide(first, bins)) in it.sides.iter_mut().zip(sides) {
            reserve(&mut side.bins, bins.len())?;
            side.bins
                .extend(bins.iter().map(|it| Bin { count: it.count.get(), only: it.only.get() }));
            side.first = first;
        }
        Ok(it)
    }
}
