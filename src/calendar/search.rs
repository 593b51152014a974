//! Finding pending events, and listing them in running order.

use super::{Calendar, Event, Token};
use crate::calendar::engine::{Events, Rank};
use crate::clock::Time;
use crate::error::Result;
use crate::memory::reserve;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Reading the slots in a row is about this many times as fast as reading them through the
/// engine's entries.
const SCAN_SPEED: usize = 16;

impl<T, C: Time> Calendar<T, C> {
    /// The pending events in running order. O(n) time and memory, and then O(log n) each.
    ///
    /// ```
    /// let mut calendar = nextev::Calendar::new()?;
    /// for time in [5, 15, 8, 25, 20] {
    ///     calendar.post(time, 0, ())?;
    /// }
    /// let next: Vec<i64> = calendar.events()?.take(3).map(|event| event.time).collect();
    /// assert_eq!(next, [5, 8, 15]);
    /// # Ok::<(), nextev::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn events(&self) -> Result<impl Iterator<Item = Event<&T, C>>> {
        Ok(self.tokens(|_| true)?.filter_map(|token| self.get(token)))
    }

    /// Of the pending events whose payload `matches`, the one that will run first. It may ask about
    /// a payload twice. O(n), with no sort and no allocation, and sooner for an event that is near.
    pub fn find(&self, mut matches: impl FnMut(&T) -> bool) -> Option<Event<&T, C>> {
        let mut is_match = |slot: u32| self.slots.get(slot).payload().is_some_and(&mut matches);
        let best = self.find_near(&mut is_match).unwrap_or_else(|| {
            let mut best = None;
            self.for_each_match(matches, |slot| self.keep_sooner(&mut best, slot));
            best
        });
        best.map(|slot| self.slots.event(slot))
    }

    /// Looks at the soonest events first, and gives up when a scan of them all would be faster.
    fn find_near(&self, is_match: &mut impl FnMut(u32) -> bool) -> Option<Option<u32>> {
        let (mut best, mut budget) = (None, self.slots.peak() / SCAN_SPEED + 64);
        let time_of = |best: Option<u32>| best.map_or(i64::MAX, |slot| self.slots.due(slot).time);
        // A match soon in one lane cuts short the walk of the others, so try all their starts first.
        let mut is_done = false;
        for reach in [SCAN_SPEED, usize::MAX] {
            for part in self.engine.sorted_parts() {
                for entry in part.take(reach).filter(|entry| self.slots.is_live(entry.id)) {
                    budget = budget.checked_sub(usize::from(reach > SCAN_SPEED))?;
                    if entry.time > time_of(best) {
                        break;
                    } else if is_match(entry.id.slot()) {
                        self.keep_sooner(&mut best, entry.id.slot());
                        if self.slots.postponed_to(entry.id).is_none() {
                            break;
                        }
                    }
                }
            }
        }
        if self.engine.precedes_buckets(time_of(best)) {
            return Some(best);
        }
        for bucket in self.engine.buckets() {
            for entry in bucket {
                budget = budget.checked_sub(1)?;
                if entry.time > time_of(best) {
                    is_done = true;
                } else if self.slots.is_live(entry.id) && is_match(entry.id.slot()) {
                    self.keep_sooner(&mut best, entry.id.slot());
                }
            }
            if is_done {
                break;
            }
        }
        Some(best)
    }

    /// The tokens of the first `most` events in running order. Unlike `tokens`, it has the engine
    /// sort them, so that the work is not done again by the next call, or when they are taken.
    pub(crate) fn first_tokens(&mut self, most: usize) -> Result<impl Iterator<Item = Token>> {
        let (count, mut first) = (most.min(self.len()), Vec::new());
        reserve(&mut first, count)?;
        self.engine.line_up(count, &mut self.slots, |entry| first.push(entry.id.slot()))?;
        Ok(first.into_iter().map(|slot| self.slots.token(slot)))
    }

    /// What orders an event among the others, if it is pending.
    pub(crate) fn order_of(&self, token: Token) -> Option<impl Ord + use<T, C>> {
        self.slots.find(token).map(|slot| self.order(slot))
    }

    /// What orders a pending event among the others.
    #[inline]
    fn order(&self, slot: u32) -> Rank {
        Rank::new(self.slots.due(slot), self.slots.get(slot).priority)
    }

    fn keep_sooner(&self, best: &mut Option<u32>, slot: u32) {
        if best.is_none_or(|best| self.order(slot) < self.order(best)) {
            *best = Some(slot);
        }
    }

    /// In no order. O(n), however many slots there are.
    #[inline]
    fn for_each_match(&self, mut matches: impl FnMut(&T) -> bool, mut visit: impl FnMut(u32)) {
        if self.slots.peak() / SCAN_SPEED <= self.len() {
            for (slot, index) in self.slots.all().iter().zip(0..) {
                if slot.payload().is_some_and(&mut matches) {
                    visit(index);
                }
            }
        } else {
            let live = self.engine.entries().filter(|entry| self.slots.is_live(entry.id));
            let all = live.map(|entry| entry.id.slot());
            all.filter(|&it| self.slots.get(it).payload().is_some_and(&mut matches))
                .for_each(visit);
        }
    }

    /// The tokens now pending whose payloads match, in running order, sorted only as far as they
    /// are read. The caller may change the calendar as it goes.
    pub(crate) fn tokens<F: FnMut(&T) -> bool>(
        &self,
        matches: F,
    ) -> Result<impl Iterator<Item = Token> + use<T, C, F>> {
        let (mut all, mut room) = (Vec::<Reverse<(Rank, _)>>::new(), Ok(()));
        self.for_each_match(matches, |slot| {
            room = room.and_then(|()| reserve(&mut all, 1));
            all.extend(room.ok().map(|()| Reverse((self.order(slot), self.slots.token(slot).0))));
        });
        let mut heap = room.map(|()| BinaryHeap::from(all))?;
        Ok(std::iter::from_fn(move || heap.pop().map(|Reverse((_, token))| Token(token))))
    }
}
