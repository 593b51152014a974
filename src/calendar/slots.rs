//! The slot table: where pending events live, and what tokens name.
//!
//! Invariants:
//! - A slot's payload is initialised exactly when `is_pending`.
//! - A generation is odd while its event is pending, and only ever rises, so no token is issued
//!   twice. A slot that runs out of generations retires.
//! - A slot's stamp changes whenever the ladder's entry for it goes dead.
//! - Vacant slots form a LIFO list through their `time`, so that the next post finds a warm one.

use super::Event;
use super::ladder::{Events, Id};
use crate::error::{Error, Result};
use crate::memory::{MAX_ITEMS, prefetch, reserve};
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

const NONE: u32 = u32::MAX;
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
    len: usize,
    free: u32,
    /// Where a new slot starts: past every token of the slots that `shrink` gave back.
    first_generation: u32,
    max_slots: usize,
    /// By slot, each guest's token and the generation that the slot had.
    guests: HashMap<u32, (Token, u32), FixedState>,
    guest_slots: HashMap<Token, u32, FixedState>,
}

impl<T> Slots<T> {
    pub fn new() -> Self {
        Self {
            slots: Vec::new(),
            len: 0,
            free: NONE,
            first_generation: 0,
            max_slots: MAX_ITEMS,
            guests: HashMap::default(),
            guest_slots: HashMap::default(),
        }
    }

    pub fn reserve(&mut self, additional: usize) -> Result {
        if additional > self.max_slots - self.len {
            return Err(Error::Full);
        }
        let vacant = self.slots.len() - self.len;
        reserve(&mut self.slots, additional.saturating_sub(vacant))
    }

    /// The slot that the next event should `fill`.
    #[inline]
    pub fn vacancy(&mut self) -> Result<Id> {
        if self.free as usize >= self.slots.len() {
            self.add_slot()?;
        }
        Ok(self.id(self.free))
    }

    #[cold]
    fn add_slot(&mut self) -> Result {
        if self.slots.len() >= self.max_slots {
            return Err(Error::Full);
        }
        reserve(&mut self.slots, 1)?;
        self.free = self.slots.len() as u32;
        self.slots.push(Slot {
            time: NONE.into(),
            priority: 0,
            generation: self.first_generation,
            stamp: 0,
            payload: MaybeUninit::uninit(),
        });
        Ok(())
    }

    #[inline]
    pub fn fill(&mut self, vacancy: Id, time: i64, priority: i64, payload: T) -> Token {
        let slot = &mut self.slots[vacancy.index() as usize];
        self.free = slot.time as u32;
        self.len += 1;
        slot.time = time;
        slot.priority = priority;
        slot.payload.write(payload);
        slot.generation += 1;
        Token::new(vacancy.index(), slot.generation)
    }

    /// Takes a pending event's token and payload, and vacates its slot.
    #[inline]
    pub fn remove(&mut self, index: u32) -> (Token, T) {
        let slot = &mut self.slots[index as usize];
        let generation = slot.generation;
        if generation.is_multiple_of(2) || generation == LAST_GENERATION {
            return self.remove_unusual(index);
        }
        slot.generation = generation + 1;
        slot.time = self.free.into();
        self.free = index;
        self.len -= 1;
        // SAFETY: the slot was pending and no longer is, so its payload is read once.
        let payload = unsafe { slot.payload.assume_init_read() };
        (Token::new(index, generation), payload)
    }

    #[cold]
    fn remove_unusual(&mut self, index: u32) -> (Token, T) {
        let token = self.token(index);
        let slot = &mut self.slots[index as usize];
        assert!(slot.is_pending());
        slot.generation = RETIRED;
        if let Some((_, generation)) = self.guests.remove(&index) {
            self.guest_slots.remove(&token);
            slot.generation = generation;
            slot.time = self.free.into();
            self.free = index;
        }
        self.len -= 1;
        // SAFETY: the slot was pending and no longer is, so its payload is read once.
        (token, unsafe { slot.payload.assume_init_read() })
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
        self.link_vacant();
    }

    /// Lists the vacant slots afresh, lowest first.
    fn link_vacant(&mut self) {
        self.free = NONE;
        for (index, slot) in self.slots.iter_mut().enumerate().rev() {
            if !slot.is_pending() && slot.generation != RETIRED {
                slot.time = self.free.into();
                self.free = index as u32;
            }
        }
    }

    /// Moves events to the start of the table and gives back the rest. `rename` is handed the
    /// map from old ids to new. Tokens stay valid.
    pub fn shrink(&mut self, rename: impl FnOnce(&dyn Fn(Id) -> Id)) -> Result {
        let is_old = |&index: &usize| self.own_generation(index as u32) > OLD;
        let retired = self.slots.iter().filter(|slot| slot.generation == RETIRED);
        let oldest = (0..self.slots.len()).rfind(is_old);
        let keep = (self.len + retired.count()).max(oldest.map_or(0, |index| index + 1));
        let leaving = self.slots[keep..].iter().filter(|slot| slot.is_pending());
        let leaving = leaving.count();

        let mut kept = Vec::new();
        reserve(&mut kept, keep)?;
        self.guests
            .try_reserve(leaving)
            .and_then(|()| self.guest_slots.try_reserve(leaving))
            .map_err(|_| Error::OutOfMemory)?;

        self.link_vacant();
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
        self.slots = kept;
        self.link_vacant();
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
        let (token, to) = (self.token(from), self.free);
        let slots = self.slots.get_disjoint_mut([from as usize, to as usize]);
        let [old, new] = slots.expect("a vacant slot");
        self.free = new.time as u32;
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
        assert_eq!(self.len, 0);
        self.max_slots = max_slots;
        for slot in &mut self.slots {
            slot.generation = slot.generation.max(RETIRED - 2 * steps);
            slot.stamp = steps.wrapping_neg();
        }
    }
}

impl<T> Events for Slots<T> {
    #[inline]
    fn count(&self) -> usize {
        self.len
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
}
