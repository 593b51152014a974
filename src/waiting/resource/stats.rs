//! A resource's statistics.

use super::Resource;
use crate::stats::divide;
use crate::stats::time_weighted::TimeMean;
use crate::waiting::recorder::{QueueStats, Recorder};
use crate::waiting::report::Report;
use std::fmt::Display;
use std::hash::Hash;

/// The statistics of a [`Resource`]'s servers, since the last reset and up to the present. A real
/// field is NaN until time has passed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ResourceStats {
    /// The present number of servers.
    pub servers: u64,
    /// The present number of servers that are held.
    pub busy: u64,
    /// Holders who gave up their servers.
    pub released: u64,
    /// Holders whose servers were taken away.
    pub preempted: u64,
    /// The time-weighted mean number of servers that were held.
    pub mean_busy: f64,
    /// Busy time over the time of the servers on duty, those finishing included.
    pub utilisation: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub busy: TimeMean,
    /// The servers, or those that are held while they are more.
    pub on_duty: TimeMean,
    pub released: u64,
    pub preempted: u64,
}

impl Usage {
    pub fn new(now: i64, servers: usize, busy: usize) -> Self {
        let [busy, on_duty] = [busy, busy.max(servers)].map(|it| TimeMean::new(now, it as f64));
        Self { busy, on_duty, released: 0, preempted: 0 }
    }
}

impl<E: Hash + Eq> Resource<E> {
    /// The servers' statistics up to the present time.
    pub fn server_stats(&self) -> ResourceStats {
        let (_, Usage { busy, on_duty, released, preempted }) = self.present_stats();
        let [mean_busy, on_duty] =
            [busy, on_duty].map(|it| it.mean(self.clock, self.follower.now()));
        let has_worked = !on_duty.is_nan() && on_duty != 0.0;
        let utilisation = if has_worked { divide(mean_busy, on_duty).min(1.0) } else { f64::NAN };
        let (servers, busy) = (self.servers as u64, self.busy() as u64);
        ResourceStats { servers, busy, released, preempted, mean_busy, utilisation }
    }

    /// The line's statistics. They count one wait, perhaps of zero, for each request that reaches a
    /// server. A victim of preemption adds to the length, but has no second wait.
    pub fn line_stats(&self) -> QueueStats {
        self.present_stats().0.read(self.clock, self.follower.now())
    }

    /// Starts the statistics afresh, as after a warm-up. Everyone keeps their times.
    pub fn reset_stats(&mut self) {
        let now = self.catch_up();
        (self.recorder, self.usage) = self.fresh_stats(now);
    }

    /// As [`QueueList::report`](crate::QueueList::report), with the withdrawals and the servers'
    /// figures too.
    pub fn report<D: Display>(&self, title: D) -> impl Display + use<D, E> {
        let (stats, servers) = (self.line_stats(), Some(self.server_stats()));
        Report { title, rules: self.rules, stats, servers }
    }

    pub(super) fn fresh_stats(&self, now: i64) -> (Recorder, Usage) {
        (Recorder::new(now, self.waiting()), Usage::new(now, self.servers, self.busy))
    }

    /// As they would be after `catch_up`.
    pub(super) fn present_stats(&self) -> (Recorder, Usage) {
        self.follower.missed_reset().map_or((self.recorder, self.usage), |at| self.fresh_stats(at))
    }

    #[inline(always)]
    pub(super) fn note_busy(&mut self, now: i64) {
        self.usage.busy.set(self.clock, now, self.busy as f64);
    }

    /// A server that was finishing its last job goes off duty when that ends.
    #[inline(always)]
    pub(super) fn note_fewer_busy(&mut self, before: usize, now: i64) {
        self.note_busy(now);
        if before > self.servers {
            self.note_on_duty(now);
        }
    }

    #[inline(never)]
    pub(super) fn note_on_duty(&mut self, now: i64) {
        self.usage.on_duty.set(self.clock, now, self.servers.max(self.busy) as f64);
    }
}
