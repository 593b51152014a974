//! A list's clock, and reading its statistics.

use super::QueueList;
use crate::calendar::Calendar;
use crate::clock::Time;
use crate::clock::follower::Follower;
use crate::error::{Error, Result};
use crate::waiting::recorder::{QueueStats, Recorder};
use crate::waiting::report::Report;
use std::fmt::Display;
use std::hash::Hash;

pub(super) enum Source {
    Own(i64),
    Calendar(Follower),
}

impl<E: Hash + Eq, C: Time> QueueList<E, C> {
    /// Moves the list's own clock, which starts at 0.
    ///
    /// # Errors
    /// [`Error::InvalidTime`], [`Error::InvalidArgument`] while it follows a calendar,
    /// [`Error::TimeInPast`].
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
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the list is not empty.
    pub fn follow<T>(&mut self, calendar: &Calendar<T, C>) -> Result {
        if !self.is_empty() {
            return Err(Error::InvalidArgument);
        }
        self.source = Source::Calendar(Follower::new(calendar.shared_clock()));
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
        Some(self.clock.span(self.missed_reset().unwrap_or(since), self.now()))
    }

    /// Records a customer who never had to queue: a wait of zero, and no change in length.
    pub fn record_zero_wait(&mut self) {
        self.catch_up();
        self.recorder.zero_wait();
    }

    /// The statistics up to the present time.
    pub fn stats(&self) -> QueueStats {
        self.recorder().read(self.clock, self.now())
    }

    /// Starts the statistics afresh, as after a warm-up. Those who wait keep their arrival times.
    pub fn reset_stats(&mut self) {
        self.recorder = Recorder::new(self.catch_up(), self.len());
    }

    /// Starts afresh: drops every entity, records nothing, and restarts the
    /// statistics. A list's own clock goes back to 0, and a random list's sequence goes on.
    pub fn reset(&mut self) {
        while !self.is_empty() {
            self.line.remove(self.line.first());
        }
        if let Source::Own(now) = &mut self.source {
            *now = 0;
        }
        self.reset_stats();
    }

    /// Two lines of text with DESMO-J's columns: headings, then values. A line break or other
    /// control character in the title shows as a space.
    ///
    /// ```
    /// let list: nextev::QueueList<u32> = nextev::QueueList::new(nextev::Discipline::Lifo);
    /// let report = list.report("Stack").to_string();
    /// assert!(report.lines().nth(1).unwrap().starts_with("Stack  LIFO"));
    /// ```
    pub fn report<D: Display>(&self, title: D) -> impl Display + use<D, E, C> {
        Report { title, rules: self.rules, stats: self.stats(), servers: None }
    }

    /// As it would be after `catch_up`.
    pub(super) fn recorder(&self) -> Recorder {
        self.missed_reset().map_or(self.recorder, |start| Recorder::new(start, self.len()))
    }

    #[inline(always)]
    pub(super) fn now(&self) -> i64 {
        match &self.source {
            Source::Own(now) => *now,
            Source::Calendar(follower) => follower.now(),
        }
    }

    #[inline(always)]
    pub(super) fn missed_reset(&self) -> Option<i64> {
        match &self.source {
            Source::Own(_) => None,
            Source::Calendar(follower) => follower.missed_reset(),
        }
    }

    /// The present time. Whatever changes the statistics calls this first.
    #[inline(always)]
    pub(super) fn catch_up(&mut self) -> i64 {
        if let Some(start) = self.missed_reset() {
            self.restart(start);
        }
        self.now()
    }

    #[cold]
    fn restart(&mut self, start: i64) {
        if let Source::Calendar(follower) = &mut self.source {
            follower.catch_up();
        }
        self.line.for_each_mut(|waiter| waiter.since = start);
        self.recorder = Recorder::new(start, self.len());
    }
}
