//! The statistics of a value over time.

use super::moments::Moments;
use crate::clock::Clock;
use crate::error::Result;
use crate::memory::seldom;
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
        if seldom(value < self.min.value) {
            self.min = self.present;
        }
        if seldom(value > self.max.value) {
            self.max = self.present;
        }
    }

    /// `set`, if that is quick. It makes no call, and takes no new minimum or maximum.
    #[inline(always)]
    pub fn try_set(&mut self, clock: Clock, now: i64, value: f64) -> Option<()> {
        if seldom(!(self.min.value..=self.max.value).contains(&value)) {
            return None;
        }
        self.try_change(clock, now, value)
    }

    /// `try_set`, for a value that is greater by one.
    #[inline(always)]
    pub fn try_increment(&mut self, clock: Clock, now: i64) -> Option<()> {
        let value = self.present.value + 1.0;
        if seldom(value > self.max.value) { None } else { self.try_change(clock, now, value) }
    }

    /// `try_set`, for a value that is less by one.
    #[inline(always)]
    pub fn try_decrement(&mut self, clock: Clock, now: i64) -> Option<()> {
        let value = self.present.value - 1.0;
        if seldom(value < self.min.value) { None } else { self.try_change(clock, now, value) }
    }

    #[inline(always)]
    fn try_change(&mut self, clock: Clock, now: i64, value: f64) -> Option<()> {
        let before = self.present;
        if !seldom(now <= before.at) {
            let span = clock.try_span(before.at, now)?;
            self.past.check_is_prepared_for(before.value, span)?;
            self.past.add_prepared(before.value, span);
        }
        self.present = Reached { value, at: now };
        Some(())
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
            let span = clock.span(before.at, now);
            self.past.prepare_for(before.value, span);
            self.past.add_prepared_to_mean(before.value, span);
        }
    }

    pub fn value(&self) -> f64 {
        self.present.value
    }

    /// `set` for a value that differs by `change`, if that is quick. It makes no call.
    #[inline(always)]
    pub fn try_add(&mut self, clock: Clock, now: i64, change: f64) -> Option<()> {
        let before = self.present;
        if !seldom(now <= before.at) {
            let span = clock.try_span(before.at, now)?;
            self.past.check_is_prepared_for(before.value, span)?;
            self.past.add_prepared_to_mean(before.value, span);
        }
        self.present = Reached { value: before.value + change, at: now };
        Some(())
    }

    /// The present value, if it was set at this very time. Changing it is then all that `set` does.
    #[inline(always)]
    pub fn value_set_at(&mut self, now: i64) -> Option<&mut f64> {
        (self.present.at == now).then_some(&mut self.present.value)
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
