//! A waiting line's statistics.

use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::memory::seldom;
use crate::saving::{Reader, check, count, finite, records};
use crate::stats::moments::Moments;
use crate::stats::time_weighted::{Reached, TimeWeighted};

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

/// A wait in two parts, since ticks may have more digits than an `f64`.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Wait {
    leading: f64,
    rest: f64,
}

impl Wait {
    #[inline(always)]
    fn between(clock: Clock, since: i64, now: i64) -> Self {
        const REST: u64 = (1 << (u64::BITS - f64::MANTISSA_DIGITS)) - 1;
        if clock == Clock::F64 {
            return Self { leading: clock.span(since, now), rest: 0.0 };
        }
        match now.abs_diff(since) {
            ticks if ticks >> f64::MANTISSA_DIGITS != 0 => {
                Self { leading: (ticks & !REST) as f64, rest: (ticks & REST) as f64 }
            }
            ticks => Self { leading: ticks as i64 as f64, rest: 0.0 },
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Recorder {
    reset_at: i64,
    length: TimeWeighted,
    max_wait: Reached<Wait>,
    waits: Moments,
    observations: u64,
    zero_waits: u64,
    /// Those who never queued, whom `read` adds to the three above all at once.
    unqueued: u64,
    refused: u64,
    pub withdrawn: u64,
}

impl Recorder {
    pub fn new(now: i64, length: usize) -> Self {
        Self {
            reset_at: now,
            length: TimeWeighted::new(now, length as f64),
            max_wait: Reached { value: Wait::default(), at: now },
            waits: Moments::EMPTY,
            observations: 0,
            zero_waits: 0,
            unqueued: 0,
            refused: 0,
            withdrawn: 0,
        }
    }

    #[inline(always)]
    pub fn length(&mut self, clock: Clock, now: i64, length: usize) {
        self.length.set(clock, now, f64::from(length as i32));
    }

    #[inline(always)]
    pub fn wait(&mut self, clock: Clock, since: i64, now: i64) {
        let wait = Wait::between(clock, since, now);
        self.waits.add_sum(wait.leading, wait.rest, 1.0);
        self.count_wait(wait, since, now);
    }

    /// `length` for a line that has grown by one, if that is quick. It makes no call.
    #[inline(always)]
    pub fn try_arrival(&mut self, clock: Clock, now: i64) -> Option<()> {
        self.length.try_increment(clock, now)
    }

    /// Likewise `wait` and `length` together, for one who is served. Returns its wait.
    #[inline(always)]
    pub fn try_service(&mut self, clock: Clock, since: i64, now: i64) -> Option<f64> {
        const ALL_DIGITS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let wait = clock.try_span(since, now)?;
        if clock == Clock::Ticks && seldom(wait >= ALL_DIGITS) {
            return None;
        }
        self.waits.check_is_prepared_for(wait, 1.0)?;
        self.length.try_decrement(clock, now)?;
        self.waits.add_prepared(wait, 1.0);
        self.count_wait(Wait { leading: wait, rest: 0.0 }, since, now);
        Some(wait)
    }

    #[inline(always)]
    fn count_wait(&mut self, wait: Wait, since: i64, now: i64) {
        self.observations += 1;
        self.zero_waits += u64::from(since == now);
        if seldom(wait.leading >= self.max_wait.value.leading) && wait > self.max_wait.value {
            self.max_wait = Reached { value: wait, at: now };
        }
    }

    #[inline(always)]
    pub fn zero_wait(&mut self) {
        self.unqueued += 1;
    }

    /// Passes on whether there was room, and counts it if the line was full.
    #[inline(always)]
    pub fn count_refusal(&mut self, room: Result) -> Result {
        room.inspect_err(|&error| self.refused += u64::from(error == Error::Full))
    }

    pub fn save(&self, clock: Clock) -> records::LineStats {
        records::LineStats {
            reset_at: clock.bits(self.reset_at).into(),
            length: self.length.save(clock),
            max_wait: [self.max_wait.value.leading.into(), self.max_wait.value.rest.into()],
            max_wait_at: clock.bits(self.max_wait.at).into(),
            waits: self.waits.save(),
            observations: self.observations.into(),
            zero_waits: self.zero_waits.into(),
            unqueued: self.unqueued.into(),
            refused: self.refused.into(),
            withdrawn: self.withdrawn.into(),
        }
    }

    /// For a line of this length at the time `now`.
    pub fn load(saved: &records::LineStats, len: usize, reader: &Reader, now: i64) -> Result<Self> {
        let [leading, rest] = saved.max_wait.map(finite);
        let it = Self {
            reset_at: reader.time_until(saved.reset_at, now)?,
            length: TimeWeighted::load(&saved.length, reader, now)?,
            max_wait: Reached {
                value: Wait { leading: leading?, rest: rest? },
                at: reader.time_until(saved.max_wait_at, now)?,
            },
            waits: Moments::load(&saved.waits)?,
            observations: count(saved.observations)?,
            zero_waits: count(saved.zero_waits)?,
            unqueued: count(saved.unqueued)?,
            refused: count(saved.refused)?,
            withdrawn: count(saved.withdrawn)?,
        };
        let TimeWeighted { present, min, max, .. } = it.length;
        check(present.value == len as f64 && min.value >= 0.0 && it.zero_waits <= it.observations)?;
        check(it.reset_at <= min.at.min(max.at).min(it.max_wait.at))?;
        check(it.max_wait.value.leading >= 0.0 && it.max_wait.value.rest >= 0.0).map(|()| it)
    }

    pub fn read(mut self, clock: Clock, now: i64) -> QueueStats {
        if self.unqueued > 0 {
            self.waits.add(0.0, self.unqueued as f64);
        }
        let TimeWeighted { present, min, max, .. } = self.length;
        let lengths = self.length.until(clock, now);
        QueueStats {
            length: present.value as u64,
            min_length: min.value as u64,
            max_length: max.value as u64,
            observations: self.observations + self.unqueued,
            zero_waits: self.zero_waits + self.unqueued,
            refused: self.refused,
            withdrawn: self.withdrawn,
            reset_at: clock.real(self.reset_at),
            min_length_at: clock.real(min.at),
            max_length_at: clock.real(max.at),
            mean_length: lengths.mean(),
            stddev_length: lengths.deviation(0.0),
            mean_wait: self.waits.mean(),
            stddev_wait: self.waits.deviation(1.0),
            max_wait: self.max_wait.value.leading + self.max_wait.value.rest,
            max_wait_at: clock.real(self.max_wait.at),
        }
    }
}
