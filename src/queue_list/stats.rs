//! A waiting line's statistics.

use crate::time::Clock;

/// A [`QueueList`](crate::QueueList)'s statistics, since the last reset and up to the present.
///
/// A mean or deviation with too little data is NaN. An entity that waits across a reset has its
/// whole wait recorded. A length held for no time counts for the minimum and maximum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueueStats {
    /// The present length.
    pub length: u64,
    /// The least length.
    pub min_length: u64,
    /// The greatest length.
    pub max_length: u64,
    /// Waits that ended, withdrawals aside.
    pub observations: u64,
    /// Observations of no wait at all.
    pub zero_waits: u64,
    /// Insertions refused because the list was full.
    pub refused: u64,
    /// Entities that gave up.
    pub withdrawn: u64,
    /// When the statistics were last reset.
    pub reset_at: f64,
    /// When the least length was first reached.
    pub min_length_at: f64,
    /// When the greatest length was first reached.
    pub max_length_at: f64,
    /// The time-weighted mean length.
    pub mean_length: f64,
    /// The time-weighted population deviation of the length.
    pub stddev_length: f64,
    /// The mean of the observations.
    pub mean_wait: f64,
    /// The sample deviation of the observations.
    pub stddev_wait: f64,
    /// The longest observation, or 0.
    pub max_wait: f64,
    /// When the longest observation first ended, or `reset_at`.
    pub max_wait_at: f64,
}

/// A weighted mean and spread. Updating them around the first value and the running mean keeps a
/// small spread accurate beside a large mean, as sums of squares would not.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    origin: f64,
    offset: f64,
    squares: f64,
}

impl Moments {
    #[inline]
    fn add(&mut self, value: f64, weight: f64) {
        if self.weight == 0.0 {
            self.origin = value;
        }
        let before = self.weight;
        self.weight += weight;
        let gap = (value - self.origin) - self.offset;
        let step = gap * (weight / self.weight);
        self.offset += step;
        self.squares += before * gap * step;
    }

    fn mean(&self) -> f64 {
        if self.weight > 0.0 { self.origin + self.offset } else { f64::NAN }
    }

    fn deviation(&self, degrees_lost: f64) -> f64 {
        let degrees = self.weight - degrees_lost;
        if degrees > 0.0 { (self.squares / degrees).sqrt() } else { f64::NAN }
    }
}

/// An extreme, and the time's key when it was first reached.
type Record<T> = (T, i64);

#[derive(Clone, Copy)]
pub(super) struct Recorder {
    reset_at: i64,
    length: Record<usize>,
    min_length: Record<usize>,
    max_length: Record<usize>,
    max_wait: Record<f64>,
    lengths: Moments,
    waits: Moments,
    zero_waits: u64,
    pub refused: u64,
    pub withdrawn: u64,
}

impl Recorder {
    pub fn new(now: i64, length: usize) -> Self {
        Self {
            reset_at: now,
            length: (length, now),
            min_length: (length, now),
            max_length: (length, now),
            max_wait: (0.0, now),
            lengths: Moments::default(),
            waits: Moments::default(),
            zero_waits: 0,
            refused: 0,
            withdrawn: 0,
        }
    }

    #[inline]
    pub fn length(&mut self, clock: Clock, now: i64, length: usize) {
        let (before, since) = std::mem::replace(&mut self.length, (length, now));
        if now > since {
            self.lengths.add(before as u32 as f64, clock.span(since, now));
        }
        if length < self.min_length.0 {
            self.min_length = self.length;
        }
        if length > self.max_length.0 {
            self.max_length = self.length;
        }
    }

    #[inline]
    pub fn wait(&mut self, now: i64, wait: f64) {
        self.zero_waits += u64::from(wait == 0.0);
        self.waits.add(wait, 1.0);
        if wait > self.max_wait.0 {
            self.max_wait = (wait, now);
        }
    }

    pub fn read(mut self, clock: Clock, now: i64) -> QueueStats {
        self.length(clock, now, self.length.0);
        let time = |key| clock.span(0, key);
        QueueStats {
            length: self.length.0 as u64,
            min_length: self.min_length.0 as u64,
            max_length: self.max_length.0 as u64,
            observations: self.waits.weight as u64,
            zero_waits: self.zero_waits,
            refused: self.refused,
            withdrawn: self.withdrawn,
            reset_at: time(self.reset_at),
            min_length_at: time(self.min_length.1),
            max_length_at: time(self.max_length.1),
            mean_length: self.lengths.mean(),
            stddev_length: self.lengths.deviation(0.0),
            mean_wait: self.waits.mean(),
            stddev_wait: self.waits.deviation(1.0),
            max_wait: self.max_wait.0,
            max_wait_at: time(self.max_wait.1),
        }
    }
}
