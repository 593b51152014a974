//! The time that a calendar shares with the lists that follow it.
//!
//! The atomics order nothing: they let either side be sent to, or dropped on, another thread.

use crate::error::{Error, Result};
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use triomphe::Arc;

#[derive(Default)]
struct Reading {
    now: AtomicI64,
    resets: AtomicU64,
}

#[derive(Clone)]
pub(crate) struct SharedTime(Arc<Reading>);

impl SharedTime {
    pub fn new() -> Result<Self> {
        Arc::try_new(Reading::default()).map(Self).map_err(|_| Error::OutOfMemory)
    }

    #[inline]
    pub fn now(&self) -> i64 {
        self.0.now.load(Relaxed)
    }

    #[inline]
    pub fn set(&self, now: i64) {
        self.0.now.store(now, Relaxed);
    }

    /// Changes whenever the clock goes back to 0.
    #[inline]
    pub fn resets(&self) -> u64 {
        self.0.resets.load(Relaxed)
    }

    pub fn reset(&self) {
        self.set(0);
        self.0.resets.fetch_add(1, Relaxed);
    }
}
