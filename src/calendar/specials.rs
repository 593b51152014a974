//! Series and passive events. They wait in a heap of their own instead of the engine, so that a
//! series can move on without memory, and so that other events pay nothing for either.
//!
//! Invariant: a special event's slot has its position in the heap for a turn.

use super::slots::Slots;
use super::{Action, Calendar, Event, Posted, Token, turns};
use crate::calendar::engine::{Entry, Id, Rank};
use crate::clock::{Clock, Time};
use crate::error::{Error, Refused, Result};
use crate::waiting::resource::indexed_heap::{IndexedHeap, Keyed};

struct Series<T> {
    clock: Clock,
    first: i64,
    period: i64,
    /// Of the pending occurrence, from 0.
    number: u64,
    copy: fn(&T) -> T,
}

struct Special<T> {
    time: i64,
    priority: i64,
    slot: u32,
    /// It runs before any ordinary event of this turn. Sharing the next post's turn uses none up.
    turn: u32,
    /// Orders specials that share a turn. `u64::MAX` if the turn is its own from when it was ordinary.
    move_number: u64,
    series: Option<Series<T>>,
    is_passive: bool,
}

impl<T> Special<T> {
    /// The slot is left out, so that this is at most the rank of an ordinary event of its turn.
    fn rank(&self) -> Rank {
        Rank::new(Entry { time: self.time, id: Id::new(0, self.turn) }, self.priority)
    }
}

impl<T> Keyed for Special<T> {
    fn key(&self) -> impl Ord {
        (self.rank(), self.move_number)
    }
}

pub(super) struct Specials<T> {
    heap: IndexedHeap<Special<T>>,
    passive: usize,
    moves: u64,
}

fn note_position<T>(slots: &mut Slots<T>) -> impl FnMut(&Special<T>, usize) {
    |special, position| _ = slots.set_turn(special.slot, position as u32)
}

impl<T> Specials<T> {
    pub fn new() -> Self {
        Self { heap: IndexedHeap::new(), passive: 0, moves: 0 }
    }

    pub fn clear(&mut self) {
        self.heap.clear();
        self.passive = 0;
    }

    /// The first one's slot, and a rank that is at most that of the ordinary events behind it.
    #[inline(always)]
    pub fn first(&self) -> Option<(u32, Rank)> {
        self.heap.items().first().map(|special| (special.slot, special.rank()))
    }

    pub fn len(&self) -> usize {
        self.heap.items().len()
    }

    fn make_room(&mut self) -> Result {
        self.heap.reserve_for(self.len() + 1)
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.heap.items().iter().map(|special| special.slot)
    }

    pub fn turns_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.heap.items_mut().iter_mut().map(|special| &mut special.turn)
    }

    /// Room for a copy, which `move_into` then makes.
    pub fn empty_copy(&self) -> Result<Self> {
        let mut heap = IndexedHeap::new();
        heap.reserve_for(self.len())?;
        Ok(Self { heap, ..*self })
    }

    /// Every position stays.
    pub fn move_into(&mut self, mut copy: Self, new_slot: &dyn Fn(u32) -> u32) {
        for special in std::mem::replace(&mut self.heap, IndexedHeap::new()).into_items() {
            copy.heap.push(Special { slot: new_slot(special.slot), ..special }, |_, _| ());
        }
        *self = copy;
    }
}

impl<T, C: Time> Calendar<T, C> {
    /// Posts a series: an event at `first + k * period` for k = 0, 1, 2 and so on, each time
    /// computed so and never by repeated addition.
    ///
    /// It stays pending, as one event with one token. Taking it first moves it behind its equals at
    /// the next time, and gives a clone of the payload. After a reschedule it counts from the new
    /// time. Its last occurrence before an overflow is an ordinary event. O(log n) an occurrence.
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
    /// its place, and stays passive when moved or repeated. O(log n).
    ///
    /// # Errors
    /// [`Error::NotFound`], [`Error::OutOfMemory`].
    pub fn set_passive(&mut self, token: Token, passive: bool) -> Result {
        let slot = self.slot_of(token)?;
        if passive && self.position(slot).is_none() {
            self.specials.make_room()?;
            self.add_special(slot, self.slots.get(slot).turn, u64::MAX, None);
            self.engine.note_dead(&self.slots);
        }
        if let Some(position) = self.position(slot) {
            let special = &mut self.specials.heap.items_mut()[position];
            let was_passive = std::mem::replace(&mut special.is_passive, passive);
            self.specials.passive += usize::from(passive);
            self.specials.passive -= usize::from(was_passive);
        }
        Ok(())
    }

    /// The number of pending events that are not [passive](Self::set_passive).
    #[inline]
    pub fn active_len(&self) -> usize {
        self.len() - self.specials.passive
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
            self.slots.make_room()?;
            self.specials.make_room()?;
            Ok(Series { clock: K::CLOCK, first, period, number: 0, copy: T::clone })
        };
        let series = match admit() {
            Ok(series) => series,
            Err(error) => return Err(Refused { error, item: payload }),
        };
        let (id, token) = self.slots.insert(series.first, priority, 0, payload);
        self.specials.moves += 1;
        self.add_special(id.slot(), self.turns.next, self.specials.moves, Some(series));
        Ok(token)
    }

    fn add_special(&mut self, slot: u32, turn: u32, move_number: u64, series: Option<Series<T>>) {
        let (time, priority) = (self.slots.get(slot).time, self.slots.get(slot).priority);
        let special =
            Special { time, priority, slot, turn, move_number, series, is_passive: false };
        self.specials.heap.push(special, note_position(&mut self.slots));
        self.update_ready_limit();
    }

    /// Where a pending event is in the heap, if it is special.
    #[inline(always)]
    pub(super) fn position(&self, slot: u32) -> Option<usize> {
        Some(self.slots.get(slot).turn).filter(|&turn| turn < turns::FIRST).map(|it| it as usize)
    }

    /// What orders a pending event among all others, special or not.
    #[inline]
    pub(super) fn order(&self, slot: u32) -> (Rank, u64) {
        let own = self.slots.get(slot);
        match self.position(slot).map(|position| &self.specials.heap.items()[position]) {
            Some(special) => (special.rank(), special.move_number),
            None => (
                Rank::new(Entry { time: own.time, id: Id::new(0, own.turn) }, own.priority),
                u64::MAX,
            ),
        }
    }

    /// Puts a special event behind its equals. With `restart`, a series counts from the new time.
    pub(super) fn move_special(
        &mut self,
        position: usize,
        time: i64,
        priority: i64,
        restart: bool,
    ) {
        self.specials.moves += 1;
        let special = &mut self.specials.heap.items_mut()[position];
        (special.time, special.priority) = (time, priority);
        (special.turn, special.move_number) = (self.turns.next, self.specials.moves);
        if restart && let Some(series) = &mut special.series {
            (series.first, series.number) = (time, 0);
        }
        let slot = self.slots.set_turn(special.slot, position as u32);
        (slot.time, slot.priority) = (time, priority);
        self.specials.heap.restore(position, note_position(&mut self.slots));
        self.update_ready_limit();
    }

    #[inline(never)]
    pub(super) fn remove_special(&mut self, position: usize) -> Event<T> {
        let special = self.specials.heap.remove(position, note_position(&mut self.slots));
        self.specials.passive -= usize::from(special.is_passive);
        self.update_ready_limit();
        self.slots.remove(special.slot)
    }

    /// Takes the first special event, or its present occurrence.
    #[inline(never)]
    pub(super) fn take_special(&mut self) -> Event<T> {
        let special = &mut self.specials.heap.items_mut()[0];
        let Some(series) = &mut special.series else { return self.remove_special(0) };
        let Some(next) = series.clock.occurrence(series.first, series.period, series.number + 1)
        else {
            return self.remove_special(0);
        };
        let Event { time, priority, token, payload } = self.slots.event(special.slot);
        let payload = (series.copy)(payload);
        series.number += 1;
        self.move_special(0, next, priority, false);
        Event { time, priority, token, payload }
    }
}
