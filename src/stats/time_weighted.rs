//! The statistics of a value over time.

use super::moments::Moments;
use crate::clock::Clock;
use crate::error::Result;
use crate::saving::{Reader, check, finite, records};

/// A value, and the key of the time at which it was first reached.
#[derive(Clone, Copy)]
pub(crate) struct Reached<T = f64> {
    pub value: T,
    pub at: i64,
}

/// A value held for no time counts for the minimum and maximum.
#[derive(Clone, Copy)]
pub(crate) struct TimeWeighted {
    pub present: Reached,
    pub min: Reached,
    pub max: Reached,
    /// Of the values before the present one.
    past: Moments,
}

impl TimeWeighted {
    pub fn new(now: i64, value: f64) -> Self {
        let present = Reached { value, at: now };
        Self { present, min: present, max: present, past: Moments::EMPTY }
    }

    #[inline(always)]
    pub fn set(&mut self, clock: Clock, now: i64, value: f64) {
        let before = std::mem::replace(&mut self.present, Reached { value, at: now });
        if now > before.at {
            self.past.add(before.value, clock.span(before.at, now));
        }
        if value < self.min.value {
            self.min = self.present;
        }
        if value > self.max.value {
            self.max = self.present;
        }
    }

    pub fn until(mut self, clock: Clock, now: i64) -> Moments {
        self.set(clock, now, self.present.value);
        self.past
    }

    pub fn save(&self, clock: Clock) -> records::History {
        let reached =
            |it: Reached| records::Reached { value: it.value.into(), at: clock.bits(it.at).into() };
        let [present, min, max] = [self.present, self.min, self.max].map(reached);
        records::History { present, min, max, past: self.past.save() }
    }

    /// At the time `now`.
    pub fn load(saved: &records::History, reader: &Reader, now: i64) -> Result<Self> {
        let reached = |it: &records::Reached, latest| -> Result<Reached> {
            Ok(Reached { value: finite(it.value)?, at: reader.time_until(it.at, latest)? })
        };
        let present = reached(&saved.present, now)?;
        let (min, max) = (reached(&saved.min, present.at)?, reached(&saved.max, present.at)?);
        check(min.value <= present.value && present.value <= max.value)?;
        Ok(Self { present, min, max, past: Moments::load(&saved.past)? })
    }
}

/// The mean alone, which costs less.
#[derive(Clone, Copy)]
pub(crate) struct TimeMean {
    present: Reached,
    past: Moments,
}

impl TimeMean {
    pub fn new(now: i64, value: f64) -> Self {
        Self { present: Reached { value, at: now }, past: Moments::EMPTY }
    }

    #[inline(always)]
    pub fn set(&mut self, clock: Clock, now: i64, value: f64) {
        let before = std::mem::replace(&mut self.present, Reached { value, at: now });
        if now > before.at {
            self.past.add_to_mean(before.value, clock.span(before.at, now));
        }
    }

    pub fn mean(mut self, clock: Clock, now: i64) -> f64 {
        self.set(clock, now, self.present.value);
        self.past.mean()
    }

    pub fn save(&self, clock: Clock) -> records::Usage {
        records::Usage { since: clock.bits(self.present.at).into(), past: self.past.save().mean }
    }

    /// With this value at the time `now`.
    pub fn load(saved: &records::Usage, value: f64, reader: &Reader, now: i64) -> Result<Self> {
        let past = Moments::load(&records::Moments { mean: saved.past, squares: 0.0.into() })?;
        Ok(Self { present: Reached { value, at: reader.time_until(saved.since, now)? }, past })
    }
}
