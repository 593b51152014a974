//! What a calendar shares with its followers and its interrupters.
//!
//! The atomics order nothing: they let either side be sent to, or dropped on, another thread.

use crate::error::{Error, Result};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use triomphe::Arc;

#[derive(Default)]
struct State {
    now: AtomicI64,
    resets: AtomicU64,
    /// Where the last reset put the clock.
    start: AtomicI64,
    interrupted: AtomicBool,
}

#[derive(Clone)]
pub(crate) struct SharedClock(Arc<State>);

impl SharedClock {
    pub fn new() -> Result<Self> {
        Arc::try_new(State::default()).map(Self).map_err(|_| Error::OutOfMemory)
    }

    #[inline(always)]
    pub fn now(&self) -> i64 {
        self.0.now.load(Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, now: i64) {
        self.0.now.store(now, Relaxed);
    }

    #[inline(always)]
    pub fn resets(&self) -> u64 {
        self.0.resets.load(Relaxed)
    }

    pub fn start(&self) -> i64 {
        self.0.start.load(Relaxed)
    }

    pub fn reset(&self, start: i64) {
        self.set(start);
        self.0.start.store(start, Relaxed);
        self.0.resets.fetch_add(1, Relaxed);
    }

    #[inline(always)]
    pub fn is_interrupted(&self) -> bool {
        self.0.interrupted.load(Relaxed)
    }

    pub fn set_interrupted(&self, interrupted: bool) {
        self.0.interrupted.store(interrupted, Relaxed);
    }
}
