//! The statistics of a value over time.

use super::moments::Moments;
use crate::clock::Clock;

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
}
