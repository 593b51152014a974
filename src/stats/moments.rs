//! A weighted mean and deviation.
//!
//! The sums are taken around a centre, which moves to the mean whenever the weight has doubled. So
//! a small spread stays accurate beside a large mean, and adding a value needs no division.

use super::divide;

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
        self.add_sum(value, -0.0, weight);
    }

    /// Adds the one value `value + rest`, which may have more digits than an `f64`.
    #[inline(always)]
    pub fn add_sum(&mut self, value: f64, rest: f64, weight: f64) {
        if value.abs() > self.values.bound
            || self.weight + weight * self.weights.factor >= self.limit
        {
            self.recentre(value, weight);
        }
        let (factor, weight) = (self.values.factor, weight * self.weights.factor);
        let gap = value * factor - self.centre + rest * factor;
        self.weight += weight;
        self.sum += weight * gap;
        self.squares += weight * gap * gap;
    }

    /// Moves the centre to what the mean will be once this value is in.
    #[cold]
    fn recentre(&mut self, value: f64, weight: f64) {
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
        let new = (value * self.values.factor, weight * self.weights.factor);
        let old = (if self.weight > 0.0 { self.scaled_mean() } else { new.0 }, self.weight);
        // Going from the heavier of the two loses no digits.
        let (heavy, light) = if new.1 > old.1 { (new, old) } else { (old, new) };
        let total = new.1 + old.1;
        let centre = heavy.0 + (light.0 - heavy.0) * (light.1 / total);
        let shift = centre - std::mem::replace(&mut self.centre, centre);
        self.squares += shift * (shift * self.weight - 2.0 * self.sum);
        self.sum -= shift * self.weight;
        self.limit = 2.0 * total;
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
