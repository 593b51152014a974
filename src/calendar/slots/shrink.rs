//! Giving back the end of the slot table. Events there move to vacant slots, and keep their tokens.

use super::{MOVED_IN, Mark, NOTED, Note, Series, Slots, Token};
use crate::error::Result;
use crate::memory::reserve;

/// Slots older than this stay, so that new ones have most of their life ahead.
const OLD: u32 = 1 << 30;

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub token: Token,
    pub slot: u32,
    /// What the slot had before, and gets back when the event goes.
    pub generation: u32,
}

/// The events that the last shrink left in other slots than their tokens name. A record is stale
/// once its slot is no longer `MOVED_IN`, and only a shrink sets that.
#[derive(Default)]
pub(super) struct Moved {
    pub by_slot: Vec<Move>,
    /// Positions in `by_slot`, in order of token.
    pub by_token: Vec<u32>,
}

impl Moved {
    fn of_slot(&self, slot: u32) -> Move {
        self.by_slot[self.by_slot.partition_point(|it| it.slot < slot)]
    }

    pub fn token(&self, slot: u32) -> Token {
        self.of_slot(slot).token
    }
}

impl<T> Slots<T> {
    #[cold]
    pub(super) fn find_moved(&self, token: Token) -> Option<u32> {
        let Moved { by_slot, by_token } = &self.moved;
        let at =
            by_token.binary_search_by_key(&token.0, |&it| by_slot[it as usize].token.0).ok()?;
        Some(by_slot[by_token[at] as usize].slot)
            .filter(|&it| self.get(it).generation() == MOVED_IN)
    }

    pub(super) fn own_generation(&self, index: u32) -> u32 {
        match self.get(index).generation() {
            MOVED_IN => self.moved.of_slot(index).generation,
            generation => generation,
        }
    }

    /// Shrinks the table, and hands `rename` the map from the old slots of events to the new.
    pub fn shrink(&mut self, rename: impl FnOnce(&dyn Fn(u32) -> u32)) -> Result {
        let all = 0..self.slots.len() as u32;
        let oldest = all.clone().rfind(|&index| self.own_generation(index) > OLD);
        let keep = (self.occupancy.len + self.retired as usize)
            .max(oldest.map_or(0, |index| index as usize + 1));
        let is_displaced = |&index: &u32| match self.get(index) {
            slot if (index as usize) < keep => slot.generation() == MOVED_IN,
            slot => slot.is_pending(),
        };
        let (mut kept, mut notes, mut moved) = (Vec::new(), Vec::new(), Moved::default());
        let displaced = all.clone().filter(is_displaced).count();
        let mut series = Vec::new();
        reserve(&mut series, self.series.len())?;
        reserve(&mut kept, keep)?;
        let is_noted = self.has_notes();
        reserve(&mut notes, if is_noted { keep } else { 0 })?;
        reserve(&mut moved.by_slot, displaced)?;
        reserve(&mut moved.by_token, displaced)?;

        self.relist();
        for from in all {
            let (generation, is_pending) = (self.own_generation(from), self.get(from).is_pending());
            if from as usize >= keep {
                self.first_generation = self.first_generation.max(generation.next_multiple_of(2));
                moved.by_slot.extend(is_pending.then(|| self.move_to_vacancy(from)));
            } else if self.get(from).generation() == MOVED_IN {
                moved.by_slot.push(self.moved.of_slot(from));
            }
        }
        let new_slot =
            |slot| if (slot as usize) < keep { slot } else { self.get(slot).mark.link() };
        rename(&new_slot);
        series.extend(self.series.iter().map(|it| Series { slot: new_slot(it.slot), ..*it }));
        if is_noted {
            notes.extend(self.notes.iter().take(keep));
            notes.resize(keep, Note::default());
        }

        moved.by_slot.sort_unstable_by_key(|it| it.slot);
        moved.by_token.extend(0..displaced as u32);
        moved.by_token.sort_unstable_by_key(|&it| moved.by_slot[it as usize].token.0);
        kept.extend(self.slots.drain(..keep));
        (self.slots, self.notes, self.series, self.moved) = (kept, notes, series, moved);
        self.relist();
        Ok(())
    }

    /// Leaves the new index in the old slot's mark.
    fn move_to_vacancy(&mut self, from: u32) -> Move {
        let (token, slot) = (self.token(from), self.occupancy.vacant);
        let [old, new] = self.slots.get_disjoint_mut([from as usize, slot as usize]).expect("two");
        std::mem::swap(old, new);
        if new.generation >= NOTED {
            self.notes.swap(from as usize, slot as usize);
        }
        new.generation = MOVED_IN | new.generation & NOTED;
        self.occupancy.vacant = std::mem::replace(&mut old.mark, Mark::of_link(slot)).link();
        Move { token, slot, generation: old.generation }
    }
}
