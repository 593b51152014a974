//! Turns: the numbers that order events of one time and priority.
//!
//! Posts count up from the middle of the range, and posts ahead count down. When either end is
//! reached, the pending events are numbered afresh, which is at most once in about 2³⁰ posts.

use super::Calendar;
use super::rare::Rare;
use crate::clock::Time;
use crate::error::Result;
use crate::memory::MAX_ITEMS;

/// Lower numbers are indices, which a vacant slot keeps in place of a turn.
pub(super) const FIRST: u32 = MAX_ITEMS as u32 + 1;
const MIDDLE: u32 = 1 << 31;
/// One post in this many takes the long way, and looks for a delay that deserves a lane. A prime, so
/// that it meets every delay of a cycle.
const STRIDE: u32 = 251;

pub(super) struct Turns {
    /// The next post's.
    pub next: u32,
    /// That of the next post to take the long way.
    checkpoint: u32,
    /// The last post ahead's.
    ahead: u32,
}

impl Turns {
    pub fn starting_after(taken: u32) -> Self {
        Self { next: MIDDLE + taken, checkpoint: MIDDLE + taken + STRIDE, ahead: MIDDLE }
    }

    /// Widens the turns that have been given to include this one, which is below `u32::MAX`.
    #[inline]
    pub fn include(&mut self, turn: u32) {
        (self.ahead, self.next) = (self.ahead.min(turn), self.next.max(turn + 1));
        self.checkpoint = self.next.saturating_add(STRIDE);
    }

    #[inline(always)]
    pub fn is_at_checkpoint(&self) -> bool {
        self.next == self.checkpoint
    }

    /// It must not be called at a checkpoint.
    #[inline(always)]
    pub fn take(&mut self) -> u32 {
        self.next += 1;
        self.next - 1
    }

    /// Skips all but this many of the turns that are left, at both ends.
    #[cfg(feature = "_internals")]
    pub fn age(&mut self, left: u32) {
        let until_checkpoint = self.checkpoint - self.next;
        self.next = self.next.max(u32::MAX - left);
        self.checkpoint = self.next.saturating_add(until_checkpoint);
        self.ahead = self.ahead.min(FIRST + left);
    }
}

impl<T, C: Time> Calendar<T, C> {
    /// Sees to the memory that `pass_checkpoint` may need. A series has done so when it was posted.
    #[inline]
    pub(super) fn reserve_for_turns(&mut self) -> Result {
        if self.turns.next == u32::MAX { self.engine.reserve_put_backs() } else { Ok(()) }
    }

    /// Sets the next checkpoint, so that `Turns::take` has a turn to give.
    #[inline(never)]
    pub(super) fn pass_checkpoint(&mut self) {
        self.slots.tidy(STRIDE);
        self.engine.review_ties(self.present.now(), &self.slots);
        if self.turns.next == u32::MAX {
            self.renumber();
        } else {
            self.turns.checkpoint = self.turns.next.saturating_add(STRIDE);
        }
    }

    /// A turn before all others, for an event at this time.
    pub(super) fn take_turn_ahead(&mut self, time: i64) -> Result<u32> {
        if self.turns.ahead == FIRST {
            self.engine.reserve_put_backs()?;
            self.renumber();
        }
        self.turns.ahead -= 1;
        self.engine.expect_old_turn(time, self.turns.ahead);
        Ok(self.turns.ahead)
    }

    #[cold]
    fn renumber(&mut self) {
        Rare::Renumber.count();
        self.engine.renumber(MIDDLE, &mut self.slots);
        self.turns = Turns::starting_after(self.len() as u32);
    }
}
