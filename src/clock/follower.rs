//! The one way in which lists, levels and resources take their time from a calendar.
//!
//! A calendar does not know its followers, so each finds out about a reset for itself.

use super::shared::SharedClock;
use crate::error::{Error, Result};

pub(crate) struct Follower {
    clock: SharedClock,
    /// The calendar's resets that have been taken into account.
    resets: u64,
}

impl Follower {
    pub fn new(clock: SharedClock) -> Self {
        Self { resets: clock.resets(), clock }
    }

    #[inline(always)]
    pub fn now(&self) -> i64 {
        self.clock.now()
    }

    /// If the calendar has been reset since `catch_up`, the time at which it started again.
    #[inline(always)]
    pub fn missed_reset(&self) -> Option<i64> {
        (self.clock.resets() != self.resets).then(|| self.clock.start())
    }

    /// Whether a state that was saved at this time may be loaded.
    pub fn check_has_reached(&self, time: i64) -> Result {
        if self.now() >= time { Ok(()) } else { Err(Error::TimeInPast) }
    }

    pub fn catch_up(&mut self) {
        self.resets = self.clock.resets();
    }
}
