//! The structures at the heart of a discrete-event simulator.
//!
//! - [`Calendar`]: a clock and its pending events, with priorities and cancellation. The fast one.
//! - [`EventQueue`]: a heap of timed events, for masses of ties or a bound on every operation.
//! - [`QueueList`]: a waiting line that keeps its own statistics.
//! - [`Resource`], [`Tally`] and [`Level`]: the servers and the statistics of a queueing study.
//! - [`RandomStream`]: random numbers and distributions that are the same on every machine.
//!
//! They are generic over what they hold, and [`Time`] is `i64` ticks or `f64`. The order of
//! events depends only on the calls made, never on the machine. A refused call changes nothing,
//! and running out of memory is an [`Error`] like any other. All but the event queue can be saved
//! and loaded: see [`Persist`].
//!
//! ```
//! use nextev::Calendar;
//!
//! let mut calendar: Calendar<&str> = Calendar::new()?;
//! calendar.post(5, 0, "arrive")?;
//!
//! let mut log = Vec::new();
//! calendar.run(|calendar, event| {
//!     log.push((event.time, event.payload));
//!     if event.payload == "arrive" {
//!         calendar.post_in(3, 0, "depart").unwrap();
//!     }
//! })?;
//! assert_eq!(log, [(5, "arrive"), (8, "depart")]);
//! # Ok::<(), nextev::Error>(())
//! ```

#![warn(clippy::missing_errors_doc)]

mod calendar;
mod clock;
mod error;
mod event_queue;
mod ffi;
mod memory;
mod random;
mod saving;
mod stats;
mod waiting;

pub use calendar::{
    Action, Calendar, Event, Interrupter, Outcome, SameTimeStats, Token, TraceHook,
};
pub use clock::Time;
pub use error::{Error, Refused};
pub use event_queue::EventQueue;
pub use random::RandomStream;
pub use saving::stream::Persist;
pub use stats::{Summary, level::Level, tally::Tally};
pub use waiting::queue_list::QueueList;
pub use waiting::recorder::QueueStats;
pub use waiting::resource::{Resource, Served, stats::ResourceStats};
pub use waiting::rules::Discipline;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// The C API and some probes, for this repository's tests.
#[cfg(feature = "_internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::calendar::rare::Rare;
    pub use crate::ffi::exports::*;
}
