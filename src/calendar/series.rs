//! Series and passive events. Both wait in the engine like any other event, with a role in their
//! note, which sends them the long way when they are taken or cancelled.

use super::engine::{Delay, Entry, Id, Rank};
use super::post::When;
use super::slots::{Role, Series};
use super::{Action, Calendar, Event, Posted, Token};
use crate::clock::{Clock, Key, Time};
use crate::error::{Error, Refused, Result};
use crate::memory::reserve;

impl<T, C: Time> Calendar<T, C> {
    /// Posts a series: an event at `first + k * period` for k = 0, 1, 2 and so on, each time
    /// computed so and never by repeated addition.
    ///
    /// It stays pending, as one event with one token. Taking it first moves it behind its equals at
    /// the next time, and gives a clone of the payload. After a reschedule it counts from the new
    /// time. Its last occurrence before an overflow is an ordinary event.
    ///
    /// # Errors
    /// Those of [`post`](Self::post), and [`Error::InvalidTime`] unless the period is above 0.
    pub fn post_every(&mut self, first: C, period: C, priority: i64, payload: T) -> Posted<T>
    where
        T: Clone,
    {
        let token = self.insert_series(first, period, priority, payload)?;
        self.report_pending(Action::Post, token);
        Ok(token)
    }

    /// A passive event, such as a monitor, does not keep a model alive: [`run`](Self::run) ends
    /// once only passive ones are pending. To every other method it is an ordinary event. It keeps
    /// its place, and stays passive when moved or repeated.
    ///
    /// # Errors
    /// [`Error::NotFound`], [`Error::OutOfMemory`].
    pub fn set_passive(&mut self, token: Token, passive: bool) -> Result {
        let slot = self.slot_of(token)?;
        let role = self.slots.role(slot);
        if passive != role.is_passive() {
            self.slots.reserve_note(slot)?;
            self.slots.set_role(slot, Role::new(passive, role.series()));
            self.passive = if passive { self.passive + 1 } else { self.passive - 1 };
        }
        Ok(())
    }

    /// The number of pending events that are not [passive](Self::set_passive).
    #[inline]
    pub fn active_len(&self) -> usize {
        self.len() - self.passive as usize
    }

    /// `post_every`, untraced, for either clock's times.
    pub(crate) fn insert_series<K: Time>(
        &mut self,
        first: K,
        period: K,
        priority: i64,
        payload: T,
    ) -> Posted<T>
    where
        T: Clone,
    {
        let mut admit = || {
            let period = period.to_key().ok().filter(|&key| key > 0).ok_or(Error::InvalidTime)?;
            let first = self.upcoming(first)?;
            self.engine.reserve_put_backs()?;
            reserve(&mut self.slots.series, 1)?;
            Ok(Series { slot: 0, first, period, number: 0 })
        };
        let series = match admit() {
            Ok(series) => series,
            Err(error) => return Err(Refused { error, item: payload }),
        };
        let token = self.insert(When::At(first), priority, payload)?;
        self.copy = Some(T::clone);
        // Only now is its slot known.
        let slot = self.slot_of(token).expect("a pending event");
        if let Err(error) = self.slots.reserve_note(slot) {
            return Err(Refused { error, item: self.remove_slot(slot).payload });
        }
        self.slots.set_role(slot, Role::new(false, Some(self.slots.series.len())));
        self.slots.series.push(Series { slot, ..series });
        Ok(token)
    }

    /// Takes a pending event out of its slot, with whatever role it has.
    #[inline(always)]
    pub(super) fn vacate(&mut self, slot: u32) -> Event<T> {
        let role = self.slots.role(slot);
        if role != Role::NONE {
            self.end_role(role);
        }
        self.slots.remove(slot)
    }

    #[inline(never)]
    fn end_role(&mut self, role: Role) {
        self.passive -= u32::from(role.is_passive());
        if let Some(index) = role.series() {
            self.slots.series.swap_remove(index);
            if let Some(&Series { slot, .. }) = self.slots.series.get(index) {
                let is_passive = self.slots.role(slot).is_passive();
                self.slots.set_role(slot, Role::new(is_passive, Some(index)));
            }
        }
    }

    /// Takes the present occurrence of the series that runs next, unless that is its last.
    #[inline]
    pub(super) fn repeat(&mut self, index: usize) -> Option<Event<T>> {
        let series = self.slots.series[index];
        let next =
            self.clock.occurrence(series.first, series.period, series.number.checked_add(1)?)?;
        let (slot, period) = (series.slot, series.period);
        let Event { time, priority, token, payload } = self.slots.event(slot);
        let payload = self.copy?(payload);
        self.slots.series[index].number += 1;

        let delay = Delay(match self.clock {
            Clock::Ticks => period.delay_bits(),
            Clock::F64 => f64::from_key(period).delay_bits(),
        });
        if self.turns.is_at_checkpoint() {
            self.pass_checkpoint();
            self.engine.open_lane(delay);
        }
        let entry = Entry { time: next, id: Id::new(slot, self.turns.take()) };
        self.engine.put_back(Rank::new(entry, priority), Some(delay), &mut self.slots);
        Some(Event { time, priority, token, payload })
    }
}
