//! Notes: what only some events need, kept beside the slots so that the others pay nothing for it.
//!
//! An event has a note while it is postponed, passive or a series. To postpone an event is only to
//! write its new time and turn in its note. Its entry stays where it is, too early, and the engine
//! puts it back when it comes up. So any number of postponements cost one entry's work at most.
//!
//! Invariants: a slot is `NOTED` exactly when its note is in use, and the note then has the event's
//! time and turn, which are never before the entry's. A note that is not in use has no role.

use super::{LAST_GENERATION, Mark, NOTED, Plain, Slot, Slots, Token};
use crate::calendar::Event;
use crate::calendar::engine::{Entry, Id};
use crate::error::Result;
use crate::memory::{reserve_by, seldom};

#[derive(Clone, Copy, Default)]
pub(in crate::calendar) struct Note {
    time: i64,
    turn: u32,
    pub(super) role: Role,
}

/// Whether an event is passive, and which series it is, if any.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::calendar) struct Role(u32);

impl Role {
    pub const NONE: Self = Self(0);

    pub fn new(is_passive: bool, series: Option<usize>) -> Self {
        Self(series.map_or(0, |index| index as u32 + 1) << 1 | u32::from(is_passive))
    }

    #[inline(always)]
    pub fn is_passive(self) -> bool {
        self.0 % 2 == 1
    }

    #[inline(always)]
    pub fn series(self) -> Option<usize> {
        (self.0 as usize >> 1).checked_sub(1)
    }
}

#[derive(Clone, Copy)]
pub(in crate::calendar) struct Series {
    pub slot: u32,
    pub first: i64,
    pub period: i64,
    /// Of the pending occurrence, from 0.
    pub number: u64,
}

impl<T> Slot<T> {
    #[inline(always)]
    pub(super) fn place(&mut self, note: &mut Note, entry: Entry) {
        (self.time, self.mark) = (entry.time, Mark::of_turn(entry.id.turn()));
        (note.time, note.turn) = (entry.time, entry.id.turn());
        self.generation = self.generation() | if note.role == Role::NONE { 0 } else { NOTED };
    }
}

/// A pending event that has room for a note, and no role.
pub(in crate::calendar) struct Movable<'a, T> {
    pub index: u32,
    pub slot: &'a mut Slot<T>,
    note: &'a mut Note,
    /// The slot's. Setting only the one bit there would store a byte, and stall the next load.
    generation: u32,
}

impl<T> Movable<'_, T> {
    /// As `Slots::postpone`.
    #[inline(always)]
    pub fn postpone(self, time: i64, turn: u32) {
        debug_assert!(time >= self.slot.time, "an entry must not come up after its event is due");
        (self.note.time, self.note.turn) = (time, turn);
        self.slot.generation = self.generation | NOTED;
    }

    /// As `Slots::place`.
    #[inline(always)]
    pub fn place(self, entry: Entry) {
        (self.slot.time, self.slot.mark) = (entry.time, Mark::of_turn(entry.id.turn()));
        self.slot.generation = self.generation;
    }
}

impl<T> Slots<T> {
    #[inline(always)]
    fn note(&self, index: u32) -> Option<&Note> {
        (self.get(index).generation >= NOTED).then(|| &self.notes[index as usize])
    }

    /// Whether any event has a note. O(peak).
    pub fn has_notes(&self) -> bool {
        self.slots.iter().any(|slot| slot.generation >= NOTED)
    }

    /// Sees that this slot can have a note.
    #[inline]
    pub fn reserve_note(&mut self, index: u32) -> Result {
        if let missing @ 1.. = (index as usize + 1).saturating_sub(self.notes.len()) {
            reserve_by(&mut self.notes, missing, 4)?;
            self.notes.resize(self.notes.capacity(), Note::default());
        }
        Ok(())
    }

    /// The entry that a pending event should have.
    #[inline(always)]
    pub fn due(&self, index: u32) -> Entry {
        let slot = self.get(index);
        let (time, turn) =
            self.note(index).map_or((slot.time, slot.mark.turn()), |it| (it.time, it.turn));
        Entry { time, id: Id::new(index, turn) }
    }

    #[inline(always)]
    pub fn role(&self, index: u32) -> Role {
        self.note(index).map_or(Role::NONE, |note| note.role)
    }

    /// Needs `reserve_note`.
    pub fn set_role(&mut self, index: u32, role: Role) {
        let due = self.due(index);
        self.notes[index as usize].role = role;
        self.postpone(due);
    }

    /// Moves an event to a place that is not before its entry's. Needs `reserve_note`.
    #[inline(always)]
    pub fn postpone(&mut self, to: Entry) {
        let index = to.id.slot();
        let (slot, note) = (&mut self.slots[index as usize], &mut self.notes[index as usize]);
        Movable { index, generation: slot.generation(), slot, note }
            .postpone(to.time, to.id.turn());
    }

    /// Leaves the event's time in its slot, which is about to be vacated.
    pub(super) fn drop_note(&mut self, index: u32) {
        self.slots[index as usize].time = self.due(index).time;
        self.notes.get_mut(index as usize).into_iter().for_each(|note| note.role = Role::NONE);
    }

    /// The event, if moving it is quick.
    #[inline(always)]
    pub fn movable(&mut self, token: Token) -> Option<Movable<'_, T>> {
        let (index, generation) = token.parts();
        let (slot, note) =
            (self.slots.get_mut(index as usize)?, self.notes.get_mut(index as usize)?);
        if seldom(slot.generation() != generation)
            || seldom(generation % 2 == 0)
            || seldom(note.role != Role::NONE)
        {
            return None;
        }
        Some(Movable { index, slot, note, generation })
    }

    /// Takes a pending event, if that is quick. The time is its entry's.
    #[inline(always)]
    pub fn try_remove(
        &mut self,
        token: Token,
        accept: impl FnOnce(&T) -> bool,
    ) -> Option<Event<T>> {
        let (index, generation) = token.parts();
        let slot = self.slots.get_mut(index as usize)?;
        if seldom(slot.generation() != generation)
            || seldom(generation % 2 == 0)
            || seldom(generation >= LAST_GENERATION)
            || seldom(self.notes.get(index as usize).is_some_and(|note| note.role != Role::NONE))
        {
            return None;
        }
        // SAFETY: its generation is odd, so it is pending.
        if seldom(!accept(unsafe { slot.payload.assume_init_ref() })) {
            return None;
        }
        slot.generation = generation;
        Some(Plain { index, slot, table: &mut self.occupancy }.remove())
    }
}
