//! Finding and taking the next event, and moving the clock.

use super::present::absorb;
use super::slots::Plain;
use super::{Action, Calendar, Event};
use crate::calendar::engine::Entry;
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::memory::seldom;

impl<T, C: Time> Calendar<T, C> {
    /// The next event. An earlier one may still be posted.
    #[inline]
    pub fn peek(&mut self) -> Option<Event<&T, C>> {
        let slot = self.next()?.id.slot();
        Some(self.slots.event(slot))
    }

    /// Takes the next event and moves the clock to it.
    #[inline]
    pub fn pop(&mut self) -> Option<Event<T, C>> {
        let event = self.take_ready(i64::MAX).or_else(|| self.take_until(i64::MAX))?;
        Some(self.report(Action::Run, event))
    }

    /// Takes the next event if it is due at or before `time`. If not, the clock stays.
    ///
    /// # Errors
    /// [`Error::InvalidTime`], [`Error::TimeInPast`].
    #[inline]
    pub fn pop_until(&mut self, time: C) -> Result<Option<Event<T, C>>> {
        let last = self.upcoming(time)?;
        let event = self.take_ready(last).or_else(|| self.take_until(last));
        Ok(event.map(|event| self.report(Action::Run, event)))
    }

    /// Moves the clock, which may reach a pending event's time but not pass it.
    ///
    /// # Errors
    /// [`Error::InvalidTime`], [`Error::TimeInPast`], [`Error::EventSkipped`].
    pub fn advance_to(&mut self, time: C) -> Result {
        let time = self.upcoming(time)?;
        if self.next().is_some_and(|next| next.time < time) {
            return Err(Error::EventSkipped);
        }
        self.present.idle_until(time);
        Ok(())
    }

    /// `peek`, if that is quick. It makes no call.
    #[inline(always)]
    pub(crate) fn peek_ready(&mut self) -> Option<Event<&T>> {
        self.slots.plain(self.engine.ready()?.id).map(Plain::event)
    }

    /// `take_until`, if that is quick. It makes no call.
    #[inline(always)]
    pub(crate) fn take_ready(&mut self, last: i64) -> Option<Event<T>> {
        let (time, slot) = self.engine.take_ready(|Entry { time, id }| {
            if seldom(time > last) { None } else { Some((time, self.slots.plain(id)?)) }
        })?;
        self.present.arrive_at(time);
        Some(Event { time, ..slot.remove() })
    }

    /// Takes the next event, untraced, unless it is later than the key `last`.
    #[inline]
    pub(crate) fn take_until(&mut self, last: i64) -> Option<Event<T>> {
        let next = self.next().filter(|next| next.time <= last)?;
        Some(self.take(next))
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<Entry> {
        self.engine.next(&mut self.slots)
    }

    /// Takes what `next` has just given.
    #[inline(always)]
    pub(super) fn take(&mut self, next: Entry) -> Event<T> {
        let slot = next.id.slot();
        let event = self.slots.role(slot).series().and_then(|series| self.repeat(series));
        let event = event.unwrap_or_else(|| {
            self.engine.remove();
            self.vacate(slot)
        });
        self.present.arrive_at(event.time);
        if let Some(fingerprint) = &mut self.fingerprint {
            let time = self.clock.bits(event.time) as u64;
            *fingerprint = absorb(absorb(*fingerprint, time), event.priority as u64);
        }
        event
    }
}
