//! A resource's statistics.

use super::Resource;
use crate::stats::divide;
use crate::stats::time_weighted::TimeWeighted;
use crate::waiting::recorder::QueueStats;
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
    /// The present number of holders.
    pub busy: u64,
    /// Servers given up by their holders.
    pub released: u64,
    /// Servers taken from their holders.
    pub preempted: u64,
    /// The time-weighted mean number of holders.
    pub mean_busy: f64,
    /// Busy time over the time of the servers on duty, those finishing included.
    pub utilisation: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub busy: TimeWeighted,
    /// The servers, or the holders while they are more.
    pub on_duty: TimeWeighted,
    pub released: u64,
    pub preempted: u64,
}

impl Usage {
    pub fn new(now: i64, servers: usize, busy: usize) -> Self {
        let [busy, on_duty] = [busy, busy.max(servers)].map(|it| TimeWeighted::new(now, it as f64));
        Self { busy, on_duty, released: 0, preempted: 0 }
    }
}

impl<E: Hash + Eq> Resource<E> {
    /// The servers' statistics up to the present time.
    pub fn server_stats(&self) -> ResourceStats {
        let missed = self.list.missed_reset().map(|at| Usage::new(at, self.servers, self.busy()));
        let Usage { busy, on_duty, released, preempted } = missed.unwrap_or(self.usage);
        let [mean_busy, on_duty] =
            [busy, on_duty].map(|it| it.until(self.list.clock, self.list.now()).mean());
        let has_worked = !on_duty.is_nan() && on_duty != 0.0;
        let utilisation = if has_worked { divide(mean_busy, on_duty).min(1.0) } else { f64::NAN };
        let (servers, busy) = (self.servers as u64, self.busy() as u64);
        ResourceStats { servers, busy, released, preempted, mean_busy, utilisation }
    }

    /// The line's statistics. They count one wait, perhaps of zero, for each request that reaches a
    /// server. A victim of preemption adds to the length, but has no second wait.
    pub fn line_stats(&self) -> QueueStats {
        self.list.stats()
    }

    /// Starts the statistics afresh, as after a warm-up. Everyone keeps their times.
    pub fn reset_stats(&mut self) {
        self.usage = Usage::new(self.catch_up(), self.servers, self.busy());
        self.list.reset_stats();
    }

    /// As [`QueueList::report`](crate::QueueList::report), with the withdrawals and the servers'
    /// figures too.
    pub fn report<D: Display>(&self, title: D) -> impl Display + use<D, E> {
        Report { servers: Some(self.server_stats()), ..self.list.new_report(title) }
    }
}
