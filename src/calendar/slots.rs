//! The slot table: where pending events live, and what tokens name.
//!
//! Invariants:
//! - A slot's payload is initialised exactly when `is_pending`.
//! - `remove` is given only pending slots: the ladder's live entries, and what `find` returns.
//! - A generation is odd while its event is pending, and only ever rises, so no token is issued
//!   twice. A slot that runs out of generations retires.
//! - A slot's stamp changes whenever the ladder's entry for it goes dead.
//! - `vacant` has room for every slot. It is a stack, so that the next post finds a warm slot.

use super::Event;
use super::ladder::{Events, Id};
use crate::error::{Error, Result};
use crate::memory::{MAX_ITEMS, Pointing, prefetch, prefetch_near, reserve};
use crate::time::Time;
use foldhash::fast::FixedState;
use hashbrown::HashMap;
use std::mem::MaybeUninit;
use std::num::NonZeroU64;

/// Names one pending event, and never a later one of its calendar.
///
/// On another calendar it may name an unrelated event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token(pub(crate) NonZeroU64);

impl Token {
    #[inline]
    fn new(index: u32, generation: u32) -> Self {
        // Generations in tokens are odd, so the constant changes nothing but the type.
        const ODD: NonZeroU64 = NonZeroU64::new(1 << 32).unwrap();
        Self(ODD | (u64::from(generation) << 32 | u64::from(index)))
    }
}

const LAST_GENERATION: u32 = u32::MAX - 4;
const RETIRED: u32 = LAST_GENERATION + 1;
/// In place of a generation: `shrink` moved an event here, whose token names another slot.
const GUEST: u32 = RETIRED + 2;
/// `shrink` keeps slots older than this, so that new ones have most of their life ahead.
const OLD: u32 = 1 << 31;

pub(super) struct Slot<T> {
    pub time: i64,
    pub priority: i64,
    generation: u32,
    stamp: u32,
    payload: MaybeUninit<T>,
}

impl<T> Slot<T> {
    fn is_pending(&self) -> bool {
        self.generation % 2 == 1 || self.generation == GUEST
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

pub(super) struct Slots<T> {
    slots: Vec<Slot<T>>,
    vacant: Vec<u32>,
    retired: usize,
    /// Where a new slot starts: past every token of the slots that `shrink` gave back.
    first_generation: u32,
    max_slots: usize,
    /// By slot, each guest's token and the generation that the slot had.
    guests: HashMap<u32, (Token, u32), FixedState>,
    guest_slots: HashMap<Token, u32, FixedState>,
    /// Prefetches what payloads point to, if their type is known to.
    follow: fn(&Self, &[Id]),
}

impl<T> Slots<T> {
    pub fn new() -> Self {
        Self {
            slots: Vec::new(),
            vacant: Vec::new(),
            retired: 0,
            first_generation: 0,
            max_slots: MAX_ITEMS,
            guests: HashMap::default(),
            guest_slots: HashMap::default(),
            follow: |_, _| (),
        }
    }

    pub fn reserve(&mut self, additional: usize) -> Result {
        let missing = additional.saturating_sub(self.vacant.len());
        if missing > self.max_slots - self.slots.len() {
            return Err(Error::Full);
        }
        let unlisted = self.slots.len() + missing - self.vacant.len();
        reserve(&mut self.vacant, unlisted)?;
        reserve(&mut self.slots, missing)
    }

    /// Sees that `insert` has a slot.
    #[inline(always)]
    pub fn make_room(&mut self) -> Result {
        if self.vacant.is_empty() { self.add_slot() } else { Ok(()) }
    }

    #[cold]
    fn add_slot(&mut self) -> Result {
        self.reserve(1)?;
        self.vacant.push(self.slots.len() as u32);
        self.slots.push(Slot {
            time: 0,
            priority: 0,
            generation: self.first_generation,
            stamp: 0,
            payload: MaybeUninit::uninit(),
        });
        Ok(())
    }

    #[inline(always)]
    pub fn insert(&mut self, time: i64, priority: i64, payload: T) -> (Id, Token) {
        let index = self.vacant.pop().expect("room was made");
        let slot = &mut self.slots[index as usize];
        slot.time = time;
        slot.priority = priority;
        slot.payload.write(payload);
        slot.generation += 1;
        (Id::new(index, slot.stamp), Token::new(index, slot.generation))
    }

    /// Takes a pending event, and vacates its slot.
    #[inline(always)]
    pub fn remove(&mut self, index: u32) -> Event<T> {
        let slot = &mut self.slots[index as usize];
        let (time, priority, generation) = (slot.time, slot.priority, slot.generation);
        let mut token = Token::new(index, generation);
        debug_assert!(slot.is_pending());
        // SAFETY: the slot is pending, and stops being so below, so its payload is read once.
        let payload = unsafe { slot.payload.assume_init_read() };
        if generation < LAST_GENERATION {
            slot.generation = generation + 1;
            self.list_vacant(index);
        } else {
            token = self.vacate_unusual(index);
        }
        Event { time, priority, token, payload }
    }

    #[inline(always)]
    fn list_vacant(&mut self, index: u32) {
        // SAFETY: there is room for every slot, and this one is not listed yet.
        unsafe { std::hint::assert_unchecked(self.vacant.len() != self.vacant.capacity()) };
        self.vacant.push(index);
    }

    #[cold]
    fn vacate_unusual(&mut self, index: u32) -> Token {
        let token = self.token(index);
        if let Some((_, generation)) = self.guests.remove(&index) {
            self.guest_slots.remove(&token);
            self.slots[index as usize].generation = generation;
            self.list_vacant(index);
        } else {
            self.slots[index as usize].generation = RETIRED;
            self.retired += 1;
        }
        token
    }

    /// The slot of a pending event.
    #[inline]
    pub fn find(&self, token: Token) -> Option<u32> {
        let (index, generation) = (token.0.get() as u32, (token.0.get() >> 32) as u32);
        match self.slots.get(index as usize) {
            Some(slot) if slot.generation == generation && generation % 2 == 1 => Some(index),
            _ => self.guest_slots.get(&token).copied(),
        }
    }

    #[inline]
    pub fn token(&self, index: u32) -> Token {
        match self.slots[index as usize].generation {
            GUEST => self.guests[&index].0,
            generation => Token::new(index, generation),
        }
    }

    #[inline]
    pub fn id(&self, index: u32) -> Id {
        Id::new(index, self.slots[index as usize].stamp)
    }

    #[inline]
    pub fn get(&self, index: u32) -> &Slot<T> {
        &self.slots[index as usize]
    }

    #[inline]
    pub fn event<C: Time>(&self, index: u32) -> Event<&T, C> {
        let slot = self.get(index);
        assert!(slot.is_pending());
        Event {
            time: C::from_key(slot.time),
            priority: slot.priority,
            token: self.token(index),
            // SAFETY: a pending slot's payload is initialised.
            payload: unsafe { slot.payload.assume_init_ref() },
        }
    }

    /// Makes `id` the slot's live entry, and so kills the one before.
    #[inline]
    pub fn restamp(&mut self, id: Id) -> &mut Slot<T> {
        let slot = &mut self.slots[id.index() as usize];
        slot.stamp = id.stamp();
        slot
    }

    pub fn clear(&mut self) {
        for index in 0..self.slots.len() as u32 {
            if self.get(index).is_pending() {
                self.remove(index);
            }
        }
        self.relist();
    }

    /// Lists the vacant slots afresh, lowest first.
    fn relist(&mut self) {
        let is_vacant = |&index: &u32| {
            let slot = &self.slots[index as usize];
            !slot.is_pending() && slot.generation != RETIRED
        };
        self.vacant.clear();
        self.vacant.extend((0..self.slots.len() as u32).rev().filter(is_vacant));
    }

    /// Moves events to the start of the table and gives back the rest. `rename` is handed the
    /// map from old ids to new. Tokens stay valid.
    pub fn shrink(&mut self, rename: impl FnOnce(&dyn Fn(Id) -> Id)) -> Result {
        let is_old = |&index: &usize| self.own_generation(index as u32) > OLD;
        let oldest = (0..self.slots.len()).rfind(is_old);
        let keep = (self.count() + self.retired).max(oldest.map_or(0, |index| index + 1));
        let leaving = self.slots[keep..].iter().filter(|slot| slot.is_pending());
        let leaving = leaving.count();

        let (mut kept, mut vacant) = (Vec::new(), Vec::new());
        reserve(&mut kept, keep)?;
        reserve(&mut vacant, keep)?;
        self.guests
            .try_reserve(leaving)
            .and_then(|()| self.guest_slots.try_reserve(leaving))
            .map_err(|_| Error::OutOfMemory)?;

        self.relist();
        for index in keep as u32..self.slots.len() as u32 {
            let spent = self.own_generation(index).next_multiple_of(2);
            self.first_generation = self.first_generation.max(spent);
            if self.get(index).is_pending() {
                self.move_to_vacancy(index);
            }
        }
        rename(&|id| match id.index() {
            index if (index as usize) < keep => id,
            index => self.id(self.get(index).time as u32),
        });
        kept.extend(self.slots.drain(..keep));
        (self.slots, self.vacant) = (kept, vacant);
        self.relist();
        Ok(())
    }

    fn own_generation(&self, index: u32) -> u32 {
        match self.get(index).generation {
            GUEST => self.guests[&index].1,
            generation => generation,
        }
    }

    /// Leaves the new index in the old slot's `time`.
    fn move_to_vacancy(&mut self, from: u32) {
        let (token, to) = (self.token(from), self.vacant.pop().expect("a vacant slot"));
        let slots = self.slots.get_disjoint_mut([from as usize, to as usize]);
        let [old, new] = slots.expect("two slots");
        self.guests.remove(&from);
        self.guests.insert(to, (token, new.generation));
        self.guest_slots.insert(token, to);
        std::mem::swap(old, new);
        new.generation = GUEST;
        old.time = to.into();
    }

    /// Brings every counter to within `steps` of its limit.
    #[cfg(feature = "_internals")]
    pub fn age(&mut self, steps: u32, max_slots: usize) {
        assert_eq!(self.count(), 0);
        self.max_slots = max_slots;
        for slot in &mut self.slots {
            slot.generation = slot.generation.max(RETIRED - 2 * steps);
            slot.stamp = steps.wrapping_neg();
        }
    }
}

impl<T: Pointing> Slots<T> {
    pub fn prefetch_targets(&mut self) {
        self.follow = |slots, ids| {
            for slot in ids.iter().rev().map(|id| slots.get(id.index())) {
                // Again, since a CPU may drop prefetches that come in a burst.
                prefetch_near(slot);
                if slot.is_pending() {
                    // SAFETY: a pending slot's payload is initialised.
                    prefetch(unsafe { slot.payload.assume_init_ref() }.target());
                }
            }
        };
    }
}

impl<T> Events for Slots<T> {
    #[inline]
    fn count(&self) -> usize {
        self.slots.len() - self.vacant.len() - self.retired
    }

    #[inline]
    fn is_live(&self, id: Id) -> bool {
        self.get(id.index()).stamp == id.stamp()
    }

    #[inline]
    fn time(&self, id: Id) -> i64 {
        self.get(id.index()).time
    }

    #[inline]
    fn priority(&self, id: Id) -> i64 {
        self.get(id.index()).priority
    }

    #[inline]
    fn prefetch(&self, id: Id) {
        // A slot may straddle two cache lines.
        let slot = self.slots.as_ptr().wrapping_add(id.index() as usize);
        prefetch(slot);
        prefetch(slot.wrapping_add(1).wrapping_byte_sub(1));
    }

    #[inline]
    fn announce(&self, ids: &[Id]) {
        const FITS_IN_CACHE: usize = 1 << 12;
        if self.slots.len() > FITS_IN_CACHE {
            (self.follow)(self, ids);
        }
    }
}
