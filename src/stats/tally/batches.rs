//! Batch means, and the confidence interval that they give.

use crate::stats::moments::Moments;
use special::Beta;

const MOST: usize = 64;

/// The batches keep half of each value's distance from the first, which cannot overflow, and keeps
/// a small spread accurate beside a large mean.
pub(super) struct Batches {
    half_origin: f64,
    means: [f64; MOST],
    full: usize,
    /// A power of two.
    size: u64,
    /// `1 / size`.
    share: f64,
    /// The batch that is being filled, and how many values it lacks; 0 until it has been begun.
    open: f64,
    missing: u64,
}

impl Batches {
    pub const EMPTY: Self = Self {
        half_origin: 0.0,
        means: [0.0; MOST],
        full: 0,
        size: 1,
        share: 1.0,
        open: 0.0,
        missing: 0,
    };

    #[inline(always)]
    pub fn add(&mut self, value: f64) {
        if self.missing > 1 {
            self.add_to_open(value);
        } else {
            self.add_at_edge(value);
        }
    }

    #[inline(always)]
    fn add_to_open(&mut self, value: f64) {
        self.open += (value * 0.5 - self.half_origin) * self.share;
        self.missing -= 1;
    }

    /// Begins a batch or ends one, or both.
    #[cold]
    fn add_at_edge(&mut self, value: f64) {
        if self.full == 0 {
            self.half_origin = value * 0.5;
        } else if self.full == MOST {
            for index in 0..MOST / 2 {
                self.means[index] = self.means[2 * index].midpoint(self.means[2 * index + 1]);
            }
            (self.full, self.size, self.share) = (MOST / 2, 2 * self.size, self.share / 2.0);
        }
        if self.missing == 0 {
            (self.open, self.missing) = (0.0, self.size);
        }
        self.add_to_open(value);
        if self.missing == 0 {
            self.means[self.full] = self.open;
            self.full += 1;
        }
    }

    /// For `count` values, at least two.
    #[inline(never)]
    pub fn half_width(&self, level: f64, count: u64) -> f64 {
        let mut moments = Moments::EMPTY;
        self.means[..self.full].iter().for_each(|&mean| moments.add(mean, 1.0));
        let error = moments.deviation(1.0) * (self.size as f64 / count as f64).sqrt();
        2.0 * (students_t(level, (self.full - 1) as f64) * error)
    }
}

/// The t that Student's distribution stays within, on both sides, with probability `level`.
fn students_t(level: f64, degrees: f64) -> f64 {
    let (p, q) = (degrees / 2.0, 0.5);
    let ln_beta = p.ln_beta(q);
    // Each side is computed where it is the smaller, and so has all its digits.
    let is_wide_enough = |t: f64| match t * t {
        square if level < 0.5 => (square / (degrees + square)).inc_beta(q, p, ln_beta) >= level,
        square => (degrees / (degrees + square)).inc_beta(p, q, ln_beta) <= 1.0 - level,
    };
    // Bisection, since the crate's own inverse is far off for levels near 0 and 1.
    let (mut low, mut high) = (0u64, 1e17f64.to_bits());
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if is_wide_enough(f64::from_bits(middle)) { &mut high } else { &mut low }) = middle;
    }
    f64::from_bits(high)
}
