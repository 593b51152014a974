//! Batch means, and the confidence interval that they give.

use super::student::students_t;
use crate::error::Result;
use crate::saving::{Reader, Writer, finite, flag, records};
use crate::stats::divide;
use crate::stats::moments::Moments;

const MOST: usize = 64;

/// The batches keep half of each value's distance from the first, which cannot overflow, and keeps
/// a small spread accurate beside a large mean.
#[derive(Clone, Copy)]
pub(super) struct Batches {
    half_origin: f64,
    means: [f64; MOST],
    full: usize,
    /// A power of two; or 0 after a merge, when there are no batches.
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

    /// One batch that never fills.
    pub const NONE: Self = Self { size: 0, share: 0.0, missing: u64::MAX, ..Self::EMPTY };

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
        if self.size == 0 {
            return f64::NAN;
        }
        let mut moments = Moments::EMPTY;
        self.means[..self.full].iter().for_each(|&mean| moments.add(mean, 1.0));
        let error = moments.deviation(1.0) * (self.size as f64 / count as f64).sqrt();
        2.0 * (students_t(level, (self.full - 1) as f64) * error)
    }

    /// The lag-1 correlation of the means.
    pub fn correlation(&self) -> f64 {
        let means = &self.means[..self.full];
        if means.len() < MOST / 2 || means.iter().all(|&mean| mean == means[0]) {
            return f64::NAN;
        }
        // In units that keep the squares in range.
        let unit = means.iter().fold(0.0, |most: f64, mean| most.max(mean.abs()));
        let scaled = means.iter().map(|&mean| divide(mean, unit));
        let centre = scaled.clone().sum::<f64>() / means.len() as f64;
        let gaps = scaled.map(|mean| mean - centre);
        let products: f64 = gaps.clone().zip(gaps.clone().skip(1)).map(|(a, b)| a * b).sum();
        divide(products, gaps.map(|gap| gap * gap).sum())
    }

    pub fn save(&self, out: &mut Writer) {
        let is_kept = self.size != 0;
        let [half_origin, open] =
            [self.half_origin, self.open].map(|it| if is_kept { it } else { 0.0 }.into());
        out.one(&records::Batches { is_kept: is_kept.into(), half_origin, open });
        out.many(self.full, self.means.iter().map(|&mean| records::F64::new(mean)));
    }

    /// For `count` values, which settles how many batches there are, and how long.
    pub fn load(reader: &mut Reader, count: u64) -> Result<Self> {
        let saved: &records::Batches = reader.one()?;
        if !flag(saved.is_kept)? {
            return Ok(Self::NONE);
        }
        let size = count.div_ceil(MOST as u64).next_power_of_two();
        let mut it = Self {
            half_origin: finite(saved.half_origin)?,
            full: (count / size) as usize,
            size,
            share: 1.0 / size as f64,
            open: finite(saved.open)?,
            missing: count.next_multiple_of(size) - count,
            ..Self::EMPTY
        };
        for (mean, &saved) in it.means.iter_mut().zip(reader.many((it.full as u32).into())?) {
            *mean = finite(saved)?;
        }
        Ok(it)
    }
}
