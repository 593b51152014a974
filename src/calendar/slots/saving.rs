//! Saving and loading the slot table, so that every token goes on meaning what it meant.
//!
//! Saved bytes have each slot's generation, which is odd if its own event is pending. The events
//! that a shrink displaced have their tokens saved instead, and get any vacant slot when loaded.

use super::shrink::Move;
use super::{LAST_GENERATION, MOVED_IN, Mark, NO_SLOT, RETIRED, Slot, Slots, Token};
use crate::error::{Error, Result};
use crate::memory::reserve;
use crate::saving::{Writer, check};
use std::mem::MaybeUninit;
use zerocopy::little_endian::{U32, U64};

/// A saved table.
#[derive(Clone, Copy)]
pub(in crate::calendar) struct Places<'a> {
    pub generations: &'a [U32],
    /// Where a new slot starts.
    pub new_generation: u32,
    pub displaced: &'a [U64],
}

impl Places<'_> {
    /// Checks that it has room for just this many events, and can never issue a token twice.
    pub fn check(&self, events: usize) -> Result {
        let (mut own, mut vacant) = (0, 0);
        for generation in self.generations.iter().map(|it| it.get()) {
            check(generation <= RETIRED)?;
            own += generation as usize % 2;
            vacant += usize::from(generation % 2 == 0 && generation != RETIRED);
        }
        check(self.new_generation.is_multiple_of(2) && self.new_generation < LAST_GENERATION)?;
        check(own + self.displaced.len() == events && self.displaced.len() <= vacant)?;
        check(self.displaced.is_sorted_by(|a, b| a.get() < b.get()))?;
        self.displaced.iter().try_for_each(|token| {
            let (index, generation) = Token::from_bits(token.get()).ok_or(Error::Damaged)?.parts();
            let later =
                self.generations.get(index as usize).map_or(self.new_generation, |it| it.get());
            check(index < NO_SLOT && generation % 2 == 1 && generation < later)
        })
    }
}

impl<T> Slots<T> {
    pub fn new_generation(&self) -> u32 {
        self.first_generation
    }

    /// The slots of the displaced events, in order of token.
    pub fn displaced(&self) -> impl Iterator<Item = u32> {
        let slots = self.moved.by_token.iter().map(|&it| self.moved.by_slot[it as usize].slot);
        slots.filter(|&slot| self.get(slot).generation() == MOVED_IN)
    }

    /// The slots of all pending events, in the order in which they are saved.
    pub fn in_saved_order(&self) -> impl Iterator<Item = u32> {
        let own = (0..).zip(&self.slots).filter(|(_, slot)| slot.generation % 2 == 1);
        own.map(|(index, _)| index).chain(self.displaced())
    }

    pub fn save_places(&self, out: &mut Writer) {
        let generations = (0..self.slots.len() as u32).map(|it| U32::new(self.own_generation(it)));
        out.many(self.slots.len(), generations);
        let tokens = self.displaced().map(|slot| U64::new(self.token(slot).to_bits()));
        out.many(self.displaced().count(), tokens);
    }

    /// A table with this one's settings and the saved slots. For each event in the saved order,
    /// `describe` is told its slot and gives its time, priority and turn. `events` must then have
    /// each one's token and payload, once.
    pub fn load(
        &self,
        places: Places,
        mut describe: impl FnMut(u32) -> Result<(i64, i64, u32)>,
        events: impl ExactSizeIterator<Item = (Option<Token>, T)>,
    ) -> Result<Self> {
        let mut describe = |slot| {
            describe(slot).map(|(time, priority, turn)| (time, priority, Mark::of_turn(turn)))
        };
        let mut new = Self {
            first_generation: places.new_generation,
            max_slots: self.max_slots.max(places.generations.len() as u32),
            prefetch_targets: self.prefetch_targets,
            ..Self::new()
        };
        reserve(&mut new.slots, places.generations.len())?;
        reserve(&mut new.moved.by_slot, places.displaced.len())?;
        reserve(&mut new.moved.by_token, places.displaced.len())?;
        // Until its payload comes, an event's slot is vacant, with the generation before.
        let mut displaced = places.displaced.iter().filter_map(|it| Token::from_bits(it.get()));
        for (index, generation) in (0..).zip(places.generations.iter().map(|it| it.get())) {
            let (time, priority, mark) =
                if generation % 2 == 1 { describe(index)? } else { (0, 0, Mark::of_link(0)) };
            if generation == RETIRED {
                new.retired += 1;
            } else if generation % 2 == 0
                && let Some(token) = displaced.next()
            {
                new.moved.by_token.push(new.moved.by_slot.len() as u32);
                new.moved.by_slot.push(Move { token, slot: index, generation });
            }
            let (generation, payload) = (generation & !1, MaybeUninit::uninit());
            new.slots.push(Slot { time, priority, generation, mark, payload });
        }
        for moved in &new.moved.by_slot {
            let slot = &mut new.slots[moved.slot as usize];
            (slot.time, slot.priority, slot.mark) = describe(moved.slot)?;
        }
        for (token, payload) in events {
            let (index, generation) =
                token.and_then(|it| new.awaited(places, it)).ok_or(Error::NotFound)?;
            let slot = &mut new.slots[index as usize];
            slot.payload.write(payload);
            slot.generation = generation;
            new.occupancy.len += 1;
        }
        new.relist();
        Ok(new)
    }

    /// The slot and generation for a saved token whose payload has not come yet.
    fn awaited(&self, places: Places, token: Token) -> Option<(u32, u32)> {
        let (index, generation) = token.parts();
        let is_own = places.generations.get(index as usize).is_some_and(|it| *it == generation);
        let found = if is_own && generation % 2 == 1 {
            (index, generation)
        } else {
            let at = places.displaced.binary_search_by_key(&token.to_bits(), |it| it.get()).ok()?;
            (self.moved.by_slot[at].slot, MOVED_IN)
        };
        Some(found).filter(|&(index, _)| !self.get(index).is_pending())
    }
}
