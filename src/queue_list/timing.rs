//! A list's clock, and reading its statistics.

use super::report::Report;
use super::stats::Recorder;
use super::{QueueList, QueueStats};
use crate::calendar::Calendar;
use crate::error::{Error, Result};
use crate::shared_clock::SharedClock;
use crate::time::Time;
use std::fmt::Display;
use std::hash::Hash;

pub(super) enum Source {
    Own(i64),
    /// With the number of the calendar's resets that the list has taken into account.
    Calendar(SharedClock, u64),
}

impl<E: Hash + Eq, C: Time> QueueList<E, C> {
    /// Moves the list's own clock, which starts at 0. Refused while it follows a calendar.
    #[inline]
    pub fn set_time(&mut self, time: C) -> Result {
        match (&mut self.source, time.to_key()?) {
            (Source::Calendar(..), _) => Err(Error::InvalidArgument),
            (Source::Own(now), time) if time < *now => Err(Error::TimeInPast),
            (Source::Own(now), time) => {
                *now = time;
                Ok(())
            }
        }
    }

    /// Makes an empty list take its time from `calendar`, and resets the statistics.
    ///
    /// Either may be dropped first; a dropped calendar's time stands still. See also
    /// [`Calendar::reset`].
    pub fn follow<T>(&mut self, calendar: &Calendar<T, C>) -> Result {
        if !self.is_empty() {
            return Err(Error::InvalidArgument);
        }
        let time = calendar.shared_clock();
        self.source = Source::Calendar(time.clone(), time.resets());
        self.reset_stats();
        Ok(())
    }

    /// Stops following a calendar. The list keeps its time and statistics.
    pub fn detach(&mut self) {
        self.source = Source::Own(self.catch_up());
    }

    /// How long the entity has waited so far.
    pub fn waited(&self, entity: &E) -> Option<f64> {
        let since = self.line.at(self.find(entity).ok()?).since;
        let since = if self.missed_reset() { 0 } else { since };
        Some(self.clock.span(since, self.now()))
    }

    /// Records a customer who never had to queue: a wait of zero, and no change in length.
    pub fn record_zero_wait(&mut self) {
        let now = self.catch_up();
        self.recorder.wait(now, 0.0);
    }

    /// The statistics up to the present time.
    pub fn stats(&self) -> QueueStats {
        let missed = self.missed_reset().then(|| Recorder::new(0, self.len()));
        missed.unwrap_or(self.recorder).read(self.clock, self.now())
    }

    /// Starts the statistics afresh, as after a warm-up. Those who wait keep their arrival times.
    pub fn reset_stats(&mut self) {
        self.recorder = Recorder::new(self.catch_up(), self.len());
    }

    /// Two lines of text with DESMO-J's columns: headings, then values.
    ///
    /// ```
    /// let list: nextev::QueueList<u32> = nextev::QueueList::new(nextev::Discipline::Lifo);
    /// let report = list.report("Stack").to_string();
    /// assert!(report.lines().nth(1).unwrap().starts_with("Stack  LIFO"));
    /// ```
    pub fn report<D: Display>(&self, title: D) -> impl Display + use<D, E, C> {
        Report { title, discipline: self.discipline, capacity: self.capacity, stats: self.stats() }
    }

    #[inline]
    fn now(&self) -> i64 {
        match &self.source {
            Source::Own(now) => *now,
            Source::Calendar(time, _) => time.now(),
        }
    }

    /// A calendar does not know its followers, so each finds out about a reset for itself.
    #[inline]
    fn missed_reset(&self) -> bool {
        matches!(&self.source, Source::Calendar(time, seen) if time.resets() != *seen)
    }

    /// The present time. Whatever changes the statistics calls this first.
    #[inline]
    pub(super) fn catch_up(&mut self) -> i64 {
        if self.missed_reset() {
            self.restart();
        }
        self.now()
    }

    #[cold]
    fn restart(&mut self) {
        if let Source::Calendar(time, seen) = &mut self.source {
            *seen = time.resets();
        }
        self.line.restart_waits();
        self.recorder = Recorder::new(0, self.len());
    }
}
