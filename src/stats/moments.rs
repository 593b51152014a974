//! A weighted mean and deviation.
//!
//! The sums are taken around a centre, which moves to the mean whenever the weight has doubled. So
//! a small spread stays accurate beside a large mean, and adding a value needs no division.

use super::divide;
use crate::error::Result;
use crate::memory::seldom;
use crate::saving::{check, finite, records};

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// A power of two, which is exact to multiply by, that keeps squares from leaving `f64`'s range.
#[derive(Clone, Copy)]
struct Scale {
    factor: f64,
    /// The largest magnitude that it suits.
    bound: f64,
}

impl Scale {
    const FINEST: Self = Self { factor: power_of_two(600), bound: power_of_two(-300) };
    const STEP: f64 = power_of_two(-400);

    /// How often it has been coarsened.
    fn steps(self) -> u8 {
        ((Self::FINEST.factor.to_bits() - self.factor.to_bits()) / (400 << 52)) as u8
    }

    fn after(steps: u8) -> Result<Self> {
        let mut scale = Self::FINEST;
        check(steps <= 4).map(|()| (0..steps).for_each(|_| scale.coarsen())).map(|()| scale)
    }

    fn coarsen(&mut self) {
        self.factor *= Self::STEP;
        self.bound =
            if self.bound > power_of_two(600) { f64::MAX } else { self.bound / Self::STEP };
    }
}

/// All but the scales are in scaled units.
#[derive(Clone, Copy)]
pub(crate) struct Moments {
    values: Scale,
    weights: Scale,
    weight: f64,
    /// The weight at which the centre moves next.
    limit: f64,
    centre: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub const EMPTY: Self = Self {
        values: Scale::FINEST,
        weights: Scale::FINEST,
        weight: 0.0,
        limit: 0.0,
        centre: 0.0,
        sum: 0.0,
        squares: 0.0,
    };

    /// The value is finite, and the weight finite and above 0.
    #[inline(always)]
    pub fn add(&mut self, value: f64, weight: f64) {
        self.prepare_for(value, weight);
        self.add_prepared(value, weight);
    }

    /// Adds the one value `value + rest`, which may have more digits than an `f64`.
    #[inline(always)]
    pub fn add_sum(&mut self, value: f64, rest: f64, weight: f64) {
        self.prepare_for(value, weight);
        let (gap, weight) = self.weigh(value, weight);
        let gap = gap + rest * self.values.factor;
        self.sum += weight * gap;
        self.squares += weight * gap * gap;
    }

    /// `None` unless the scales and the centre suit this value as they are.
    #[inline(always)]
    pub fn check_is_prepared_for(&self, value: f64, weight: f64) -> Option<()> {
        let is_too_large = seldom(value.abs() > self.values.bound);
        if is_too_large || seldom(self.weight + weight * self.weights.factor >= self.limit) {
            return None;
        }
        Some(())
    }

    #[inline(always)]
    pub fn prepare_for(&mut self, value: f64, weight: f64) {
        if self.check_is_prepared_for(value, weight).is_none() {
            self.recentre(value, weight);
        }
    }

    /// `add`, for a value that it has been prepared for. It makes no call.
    #[inline(always)]
    pub fn add_prepared(&mut self, value: f64, weight: f64) {
        let (gap, weight) = self.weigh(value, weight);
        self.sum += weight * gap;
        self.squares += weight * gap * gap;
    }

    /// As `add_prepared`, for one who will never ask for the deviation.
    #[inline(always)]
    pub fn add_prepared_to_mean(&mut self, value: f64, weight: f64) {
        let (gap, weight) = self.weigh(value, weight);
        self.sum += weight * gap;
    }

    /// Adds the weight. Returns the value's distance from the centre, and the weight, both scaled.
    #[inline(always)]
    fn weigh(&mut self, value: f64, weight: f64) -> (f64, f64) {
        let weight = weight * self.weights.factor;
        self.weight += weight;
        (value * self.values.factor - self.centre, weight)
    }

    /// Adds all the values of another, neither being empty.
    pub fn merge(&mut self, mut other: Self) {
        self.coarsen_for(other.values.bound, other.weights.bound);
        other.coarsen_for(self.values.bound, self.weights.bound);
        self.centre_with((other.scaled_mean(), other.weight));
        other.move_centre(self.centre);
        self.weight += other.weight;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    /// Moves the centre to what the mean will be once this value is in.
    #[cold]
    fn recentre(&mut self, value: f64, weight: f64) {
        self.coarsen_for(value, weight);
        self.centre_with((value * self.values.factor, weight * self.weights.factor));
    }

    fn coarsen_for(&mut self, value: f64, weight: f64) {
        const STEP: f64 = Scale::STEP;
        while value.abs() > self.values.bound {
            self.values.coarsen();
            (self.centre, self.sum) = (self.centre * STEP, self.sum * STEP);
            self.squares *= STEP * STEP;
        }
        while weight > self.weights.bound {
            self.weights.coarsen();
            (self.weight, self.sum) = (self.weight * STEP, self.sum * STEP);
            self.squares *= STEP;
        }
    }

    /// For a new value and its weight, both scaled.
    fn centre_with(&mut self, new: (f64, f64)) {
        let old = (if self.weight > 0.0 { self.scaled_mean() } else { new.0 }, self.weight);
        // Going from the heavier of the two loses no digits.
        let (heavy, light) = if new.1 > old.1 { (new, old) } else { (old, new) };
        let total = new.1 + old.1;
        self.move_centre(heavy.0 + (light.0 - heavy.0) * (light.1 / total));
        self.limit = 2.0 * total;
    }

    fn move_centre(&mut self, centre: f64) {
        let shift = centre - std::mem::replace(&mut self.centre, centre);
        self.squares += shift * (shift * self.weight - 2.0 * self.sum);
        self.sum -= shift * self.weight;
    }

    /// Whether it has this many values, each of weight 1.
    pub fn has_count(&self, count: u64) -> bool {
        // Beyond 2⁵³, adding 1 no longer counts.
        let (weight, count) = (self.weight / self.weights.factor, count as f64);
        weight == count || weight.min(count) >= power_of_two(53)
    }

    pub fn save(&self) -> records::Moments {
        let mean = records::Mean {
            value_scale: self.values.steps(),
            weight_scale: self.weights.steps(),
            weight: self.weight.into(),
            limit: self.limit.into(),
            centre: self.centre.into(),
            sum: self.sum.into(),
        };
        records::Moments { mean, squares: self.squares.into() }
    }

    pub fn load(records::Moments { mean, squares }: &records::Moments) -> Result<Self> {
        let it = Self {
            values: Scale::after(mean.value_scale)?,
            weights: Scale::after(mean.weight_scale)?,
            weight: finite(mean.weight)?,
            limit: finite(mean.limit)?,
            centre: finite(mean.centre)?,
            sum: finite(mean.sum)?,
            squares: finite(*squares)?,
        };
        check(0.0 <= it.weight && it.weight <= it.limit).map(|()| it)
    }

    fn scaled_mean(&self) -> f64 {
        self.centre + divide(self.sum, self.weight)
    }

    pub fn mean(&self) -> f64 {
        if self.weight > 0.0 { self.scaled_mean() / self.values.factor } else { f64::NAN }
    }

    /// With `degrees_lost` 0 the population's deviation, and with 1 the sample's.
    pub fn deviation(&self, degrees_lost: f64) -> f64 {
        let degrees = self.weight - degrees_lost * self.weights.factor;
        if degrees <= 0.0 {
            return f64::NAN;
        }
        let squares = self.squares - self.sum * divide(self.sum, self.weight);
        divide(squares.max(0.0), degrees).sqrt() / self.values.factor
    }
}
