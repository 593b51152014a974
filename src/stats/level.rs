//! The level: statistics of a value over time.

use super::Summary;
use super::time_weighted::TimeWeighted;
use crate::calendar::Calendar;
use crate::clock::follower::Follower;
use crate::clock::{Clock, Time};
use crate::error::{Error, Result};
use crate::memory::seldom;
use crate::saving::{Kind, Reader, Save, Writer, count, records, stream};
use std::fmt;
use std::io::{self, Read, Write};

/// Statistics of a value over time, such as a stock.
///
/// It follows its calendar as a [`QueueList`](crate::QueueList) does: either may be dropped first,
/// and a calendar's reset restarts only its statistics. A value held for no time counts for the
/// minimum and maximum, so between replications set it and then reset the statistics.
///
/// ```
/// let mut calendar: nextev::Calendar<()> = nextev::Calendar::new()?;
/// let mut stock = nextev::Level::new(&calendar, 10.0)?;
/// calendar.advance_to(3)?;
/// stock.add(-8.0)?;
/// calendar.advance_to(4)?;
/// assert_eq!(stock.stats().mean, 8.0);
/// # Ok::<(), nextev::Error>(())
/// ```
pub struct Level {
    follower: Follower,
    clock: Clock,
    history: TimeWeighted,
    changes: u64,
}

impl Level {
    /// A level that starts now. Allocates nothing.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless the value is finite.
    pub fn new<T, C: Time>(calendar: &Calendar<T, C>, initial: f64) -> Result<Self> {
        let follower = Follower::new(calendar.shared_clock());
        let history = TimeWeighted::new(follower.now(), Error::check_finite(initial)?);
        Ok(Self { follower, clock: calendar.clock, history, changes: 0 })
    }

    /// The present value.
    #[inline]
    pub fn value(&self) -> f64 {
        self.history.present.value
    }

    /// Gives it a new value.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless the new value is finite.
    #[inline(always)]
    pub fn set(&mut self, value: f64) -> Result {
        self.try_set(value).map_or_else(|| self.set_slowly(value), Ok)
    }

    /// `set`, if that is quick. It makes no call.
    #[inline(always)]
    pub(crate) fn try_set(&mut self, value: f64) -> Option<()> {
        if seldom(self.follower.missed_reset().is_some()) {
            return None;
        }
        self.history.try_set(self.clock, self.follower.now(), value)?;
        self.changes += 1;
        Some(())
    }

    #[inline]
    pub(crate) fn set_slowly(&mut self, value: f64) -> Result {
        Error::check_finite(value)?;
        if let Some(start) = self.follower.missed_reset() {
            self.restart(start);
        }
        self.history.set(self.clock, self.follower.now(), value);
        self.changes += 1;
        Ok(())
    }

    /// Adds to the value.
    ///
    /// # Errors
    /// Those of [`set`](Self::set).
    #[inline(always)]
    pub fn add(&mut self, change: f64) -> Result {
        self.set(self.value() + change)
    }

    /// The statistics up to the present time.
    pub fn stats(&self) -> Summary {
        let (history, count) = self.present_stats();
        let moments = history.until(self.clock, self.follower.now());
        let (min, max) = (history.min.value, history.max.value);
        Summary { count, mean: moments.mean(), stddev: moments.deviation(0.0), min, max }
    }

    /// Starts the statistics afresh, as after a warm-up. The value stays.
    pub fn reset_stats(&mut self) {
        self.restart(self.follower.now());
    }

    /// Writes the value and the statistics.
    ///
    /// # Errors
    /// Those of the stream, and [`io::ErrorKind::OutOfMemory`].
    pub fn save(&self, out: impl Write) -> io::Result<()> {
        stream::write_state(self, out)
    }

    /// Replaces the value and the statistics with those that were saved. Load its calendar first.
    ///
    /// # Errors
    /// Those of [`QueueList::load`](crate::QueueList::load).
    pub fn load(&mut self, input: impl Read) -> io::Result<()> {
        Ok(self.restore(&stream::read_state(input)?)?)
    }

    pub(crate) fn restore(&mut self, bytes: &[u8]) -> Result {
        let mut reader = Reader::open(bytes, Kind::Level)?;
        let saved: &records::Level = reader.one()?;
        let now = reader.time(saved.now)?;
        let stats = (TimeWeighted::load(&saved.history, &reader, now)?, count(saved.changes)?);
        reader.finish(Some(self.clock))?;
        self.follower.check_has_reached(now)?;
        self.follower.catch_up();
        (self.history, self.changes) = stats;
        Ok(())
    }

    /// With the calendar's resets taken into account.
    fn present_stats(&self) -> (TimeWeighted, u64) {
        match self.follower.missed_reset() {
            Some(start) => (TimeWeighted::new(start, self.value()), 0),
            None => (self.history, self.changes),
        }
    }

    #[cold]
    fn restart(&mut self, start: i64) {
        self.follower.catch_up();
        (self.history, self.changes) = (TimeWeighted::new(start, self.value()), 0);
    }
}

impl Save for Level {
    fn kind(&self) -> (Kind, Option<Clock>) {
        (Kind::Level, Some(self.clock))
    }

    fn write(&self, out: &mut Writer) {
        let (history, changes) = self.present_stats();
        out.one(&records::Level {
            now: self.clock.bits(self.follower.now()).into(),
            history: history.save(self.clock),
            changes: changes.into(),
        });
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level").field("value", &self.value()).finish_non_exhaustive()
    }
}
