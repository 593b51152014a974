//! The slot table: where pending events live, and what tokens name.
//!
//! Invariants:
//! - A slot's payload is initialised exactly when `is_pending`.
//! - A generation is odd while its event is pending, and only ever rises, so no token is issued
//!   twice. A slot that runs out of generations retires.
//! - The vacant slots form a stack, so that the next post finds a warm one.
//! - A pending slot's time and turn are those of its entry in the engine. They are the event's
//!   too, unless it has a note: see `notes`.

mod events;
mod notes;
mod saving;
mod shrink;

use super::Event;
use crate::calendar::engine::{Entry, Id};
use crate::calendar::rare::Rare;
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::memory::{MAX_ITEMS, reserve_by, seldom};
use notes::Note;
pub(super) use notes::{Role, Series};
pub(super) use saving::Places;
use shrink::Moved;
use std::mem::MaybeUninit;
use std::num::NonZeroU64;
use std::sync::atomic::{Ordering::SeqCst, compiler_fence};

/// Names one pending event, and never a later one of its calendar.
///
/// On another calendar it may name an unrelated event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token(pub(crate) NonZeroU64);

impl Token {
    /// The token as a number, for storing it. It is good again after its calendar is loaded.
    pub fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// The token with this number. `None` for 0, which no token has.
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }

    #[inline(always)]
    fn new(index: u32, generation: u32) -> Self {
        debug_assert!(generation % 2 == 1);
        // SAFETY: only pending events get tokens, and their generations are odd.
        Self(unsafe { NonZeroU64::new_unchecked(u64::from(generation) << 32 | u64::from(index)) })
    }

    /// Index and generation.
    #[inline(always)]
    fn parts(self) -> (u32, u32) {
        (self.0.get() as u32, (self.0.get() >> 32) as u32)
    }
}

/// Added to the generation of a slot whose event has a note, which keeps it off the quick ways.
const NOTED: u32 = 1 << 31;
const LAST_GENERATION: u32 = NOTED - 5;
const RETIRED: u32 = LAST_GENERATION + 1;
/// In place of a generation: `shrink` moved an event here, whose token names another slot.
const MOVED_IN: u32 = RETIRED + 2;
const NO_SLOT: u32 = MAX_ITEMS as u32;
/// Up to this many slots, buckets take a large share of a calendar's memory.
const SMALL: usize = 1 << 9;
/// Up to this many slots need no prefetch.
const AT_HAND: usize = 1 << 11;
/// From here on the table grows to the next power of two.
const DOUBLING: usize = 1 << 16;

#[repr(C)]
pub(super) struct Slot<T> {
    pub time: i64,
    pub priority: i64,
    generation: u32,
    mark: Mark,
    payload: MaybeUninit<T>,
}

/// A pending slot's turn, or a vacant slot's link to another slot. Turns start above every slot's
/// index, so one comparison tells whether an entry is live.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Mark(u32);

impl Mark {
    #[inline(always)]
    fn of_turn(turn: u32) -> Self {
        debug_assert!(turn > NO_SLOT);
        Self(turn)
    }

    #[inline(always)]
    fn of_link(slot: u32) -> Self {
        debug_assert!(slot <= NO_SLOT);
        Self(slot)
    }

    #[inline(always)]
    fn turn(self) -> u32 {
        debug_assert!(self.0 > NO_SLOT);
        self.0
    }

    /// The next vacant slot, or during `shrink` the slot that its event has moved to.
    #[inline(always)]
    fn link(self) -> u32 {
        debug_assert!(self.0 <= NO_SLOT);
        self.0
    }
}

impl<T> Slot<T> {
    #[inline(always)]
    fn generation(&self) -> u32 {
        self.generation & !NOTED
    }

    #[inline(always)]
    fn is_pending(&self) -> bool {
        self.generation % 2 == 1 || self.generation() == MOVED_IN
    }

    #[inline(always)]
    pub fn payload(&self) -> Option<&T> {
        // SAFETY: a pending slot's payload is initialised.
        self.is_pending().then(|| unsafe { self.payload.assume_init_ref() })
    }
}

impl<T> Drop for Slot<T> {
    fn drop(&mut self) {
        if self.is_pending() {
            // SAFETY: a pending slot's payload is initialised.
            unsafe { self.payload.assume_init_drop() }
        }
    }
}

struct Occupancy {
    /// The top of the stack of vacant slots.
    vacant: u32,
    len: usize,
}

/// A pending slot with no note, and an odd generation that is not its last. It lets a caller finish
/// its loads before the slot is written: on many virtual machines they would wait for that store.
pub(super) struct Plain<'a, T> {
    index: u32,
    slot: &'a mut Slot<T>,
    table: &'a mut Occupancy,
}

impl<'a, T> Plain<'a, T> {
    #[inline(always)]
    pub fn event(self) -> Event<&'a T> {
        let Slot { time, priority, generation, ref payload, .. } = *self.slot;
        // SAFETY: the slot is pending.
        let payload = unsafe { payload.assume_init_ref() };
        Event { time, priority, token: Token::new(self.index, generation), payload }
    }

    #[inline(always)]
    pub fn remove(self) -> Event<T> {
        let Self { index, slot, table } = self;
        let (time, priority, generation) = (slot.time, slot.priority, slot.generation);
        // SAFETY: the slot is pending, and stops being so below, so its payload is read once.
        let payload = unsafe { slot.payload.assume_init_read() };
        table.len -= 1;
        (slot.mark, slot.generation) =
            (Mark::of_link(std::mem::replace(&mut table.vacant, index)), generation + 1);
        Event { time, priority, token: Token::new(index, generation), payload }
    }
}

/// A vacant slot that has been handed a payload, which leaks unless one of these is called.
pub(super) struct Vacancy<'a, T> {
    index: u32,
    slot: &'a mut Slot<T>,
    table: &'a mut Occupancy,
}

impl<T> Vacancy<'_, T> {
    #[inline(always)]
    pub fn fill(self, time: i64, priority: i64, turn: u32) -> (Id, Token) {
        let Self { index, slot, table } = self;
        let (next, generation) = (slot.mark.link(), slot.generation + 1);
        (slot.time, slot.priority, slot.generation) = (time, priority, generation);
        slot.mark = Mark::of_turn(turn);
        (table.vacant, table.len) = (next, table.len + 1);
        (Id::new(index, turn), Token::new(index, generation))
    }

    #[inline(always)]
    pub fn into_payload(self) -> T {
        // Or the compiler would keep a copy in registers for this.
        compiler_fence(SeqCst);
        // SAFETY: `vacancy` wrote it, and the slot stays vacant.
        unsafe { self.slot.payload.assume_init_read() }
    }
}

pub(super) struct Slots<T> {
    slots: Vec<Slot<T>>,
    /// By slot, and only as many as have been needed.
    notes: Vec<Note>,
    /// Named by the roles in the notes.
    pub series: Vec<Series>,
    occupancy: Occupancy,
    retired: u32,
    /// For `tidy`: the length at its last call, and the posts since it last did anything.
    growth: (u32, u32),
    /// Where a new slot starts: past every token of the slots that `shrink` gave back.
    first_generation: u32,
    max_slots: u32,
    moved: Moved,
    /// Prefetches what payloads point to, if their type is known to.
    prefetch_targets: fn(&Self, &[Entry]),
}

impl<T> Slots<T> {
    pub fn new() -> Self {
        Self {
            slots: Vec::new(),
            notes: Vec::new(),
            series: Vec::new(),
            occupancy: Occupancy { vacant: NO_SLOT, len: 0 },
            retired: 0,
            growth: (0, 0),
            first_generation: 0,
            max_slots: MAX_ITEMS as u32,
            moved: Moved::default(),
            prefetch_targets: |_, _| (),
        }
    }

    pub fn reserve(&mut self, additional: usize) -> Result {
        let missing = additional
            .saturating_sub(self.slots.len() - self.occupancy.len - self.retired as usize);
        if missing > self.max_slots as usize - self.slots.len() {
            return Err(Error::Full);
        }
        // Buckets take a share of a small calendar's memory, and next to none of a large one's.
        let len = self.slots.len();
        let (parts, round) = match len {
            ..SMALL => (8, 0),
            SMALL..DOUBLING => (3, 0),
            _ => (usize::MAX, (len + 1).next_power_of_two() - len),
        };
        let must_grow = missing > self.slots.capacity() - len;
        reserve_by(&mut self.slots, missing.max(if must_grow { round } else { 0 }), parts)
    }

    #[inline(always)]
    pub fn has_vacancy(&self) -> bool {
        (self.occupancy.vacant as usize) < self.slots.len()
    }

    /// Sees that `insert` has a slot.
    #[inline]
    pub fn make_room(&mut self) -> Result {
        if self.has_vacancy() { Ok(()) } else { self.add_slots() }
    }

    #[cold]
    fn add_slots(&mut self) -> Result {
        const AT_ONCE: usize = 64;
        self.reserve(1)?;
        let (first, generation) = (self.slots.len(), self.first_generation);
        let end = self.slots.capacity().min(self.max_slots as usize).min(first + AT_ONCE);
        self.slots.extend((first + 1..=end).map(|next| {
            let mark = Mark::of_link(if next < end { next as u32 } else { NO_SLOT });
            Slot { time: 0, priority: 0, generation, mark, payload: MaybeUninit::uninit() }
        }));
        self.occupancy.vacant = first as u32;
        Ok(())
    }

    /// Gives the payload back if no slot is vacant.
    #[inline(always)]
    pub fn vacancy(&mut self, payload: T) -> std::result::Result<Vacancy<'_, T>, T> {
        let index = self.occupancy.vacant;
        if seldom(!self.has_vacancy()) {
            return Err(payload);
        }
        let slot = &mut self.slots[index as usize];
        slot.payload.write(payload);
        Ok(Vacancy { index, slot, table: &mut self.occupancy })
    }

    /// Needs `make_room`.
    #[inline(always)]
    pub fn insert(&mut self, time: i64, priority: i64, turn: u32, payload: T) -> (Id, Token) {
        self.vacancy(payload).ok().expect("a vacant slot").fill(time, priority, turn)
    }

    /// The entry's event, if it is live and removing it is quick.
    #[inline(always)]
    pub fn plain(&mut self, id: Id) -> Option<Plain<'_, T>> {
        let slot = self.slots.get_mut(id.slot() as usize)?;
        // An entry's turn is at least `FIRST`, which only a pending slot's is.
        if seldom(slot.mark != Mark(id.turn())) || seldom(slot.generation >= LAST_GENERATION) {
            return None;
        }
        Some(Plain { index: id.slot(), slot, table: &mut self.occupancy })
    }

    /// Takes a pending event, and vacates its slot.
    #[inline(always)]
    pub fn remove(&mut self, index: u32) -> Event<T> {
        let slot = &mut self.slots[index as usize];
        if slot.generation < LAST_GENERATION && slot.generation % 2 == 1 {
            return Plain { index, slot, table: &mut self.occupancy }.remove();
        }
        self.remove_unusual(index)
    }

    #[inline(never)]
    fn remove_unusual(&mut self, index: u32) -> Event<T> {
        assert!(self.get(index).is_pending());
        let (token, generation) = (self.token(index), self.own_generation(index));
        self.drop_note(index);
        // An event that was moved in has not used up a generation of this slot's.
        self.slots[index as usize].generation = 1;
        let event = self.remove(index);
        let slot = &mut self.slots[index as usize];
        slot.generation = generation.next_multiple_of(2);
        if slot.generation == RETIRED {
            Rare::Retire.count();
            self.occupancy.vacant = slot.mark.link();
            self.retired += 1;
        }
        Event { token, ..event }
    }

    /// The slot of a pending event.
    #[inline(always)]
    pub fn find(&self, token: Token) -> Option<u32> {
        let (index, generation) = token.parts();
        match self.slots.get(index as usize) {
            Some(slot) if slot.generation() == generation && generation % 2 == 1 => Some(index),
            _ => self.find_moved(token),
        }
    }

    #[inline]
    pub fn token(&self, index: u32) -> Token {
        match self.get(index).generation() {
            MOVED_IN => self.moved.token(index),
            generation => Token::new(index, generation),
        }
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> &Slot<T> {
        &self.slots[index as usize]
    }

    /// Every slot, by index, pending or not.
    #[inline(always)]
    pub fn all(&self) -> &[Slot<T>] {
        &self.slots
    }

    /// Makes this the entry of its pending event, and that the event's place. An old one is then dead.
    #[inline(always)]
    pub fn place(&mut self, entry: Entry, priority: i64) {
        let index = entry.id.slot() as usize;
        let slot = &mut self.slots[index];
        assert!(slot.is_pending());
        slot.priority = priority;
        match self.notes.get_mut(index) {
            Some(note) => slot.place(note, entry),
            None => (slot.time, slot.mark) = (entry.time, Mark::of_turn(entry.id.turn())),
        }
    }

    #[inline]
    pub fn event<C: Time>(&self, index: u32) -> Event<&T, C> {
        let slot = self.get(index);
        Event {
            time: C::from_key(self.due(index).time),
            priority: slot.priority,
            token: self.token(index),
            payload: slot.payload().expect("a pending slot"),
        }
    }

    /// Drops every event.
    pub fn clear(&mut self) {
        for index in 0..self.slots.len() as u32 {
            if self.get(index).is_pending() {
                self.remove(index);
            }
        }
        self.series.clear();
        self.relist();
    }

    /// Is called after every this many posts. While a large table refills, following its vacant slots
    /// in the order in which they were left would miss the cache at each, so this sorts them.
    pub fn tidy(&mut self, posts: u32) {
        let (len, peak) = (self.occupancy.len as u32, self.slots.len() as u32);
        let (before, paid) = (self.growth.0, self.growth.1.saturating_add(posts));
        let is_due = len > before + posts / 2 && len < peak - peak / 4 && paid >= peak / 2;
        self.growth = (len, if is_due { 0 } else { paid });
        if is_due && peak as usize > AT_HAND {
            self.relist();
        }
    }

    /// Lists the vacant slots afresh, lowest first.
    fn relist(&mut self) {
        self.occupancy.vacant = NO_SLOT;
        for (index, slot) in self.slots.iter_mut().enumerate().rev() {
            if !slot.is_pending() && slot.generation != RETIRED {
                slot.mark =
                    Mark::of_link(std::mem::replace(&mut self.occupancy.vacant, index as u32));
            }
        }
    }

    /// Brings every generation to within `steps` of its limit.
    #[cfg(feature = "_internals")]
    pub fn age(&mut self, steps: u32, max_slots: usize) {
        assert_eq!(self.occupancy.len, 0);
        self.max_slots = max_slots as u32;
        for slot in &mut self.slots {
            slot.generation = slot.generation.max(RETIRED - 2 * steps);
        }
    }

    /// Leaves the next vacant slot one generation.
    #[cfg(feature = "_internals")]
    pub fn age_next(&mut self) {
        if let Some(slot) = self.slots.get_mut(self.occupancy.vacant as usize) {
            slot.generation = LAST_GENERATION - 1;
        }
    }
}
