//! Putting an entry back for later, when its event was postponed or is a series.
//!
//! This happens while taking, so it must work with no memory. Then the entry becomes an overflow
//! lane of its own, for which the spare chunks suffice.

use super::pool::List;
use super::{Delay, Engine, Entry, Events, Id, Rank, bottom};
use crate::error::Result;

impl Engine {
    /// Whether an event may be postponed now, with no call of `reserve_put_backs`.
    #[inline(always)]
    pub fn can_put_back(&self) -> bool {
        self.puts_back && self.pool.free_chunks() >= self.spare as usize
    }

    /// Must precede each postponement, and each new series.
    #[inline]
    pub fn reserve_put_backs(&mut self) -> Result {
        if !self.puts_back {
            self.puts_back = true;
            self.spare = self.spare_chunks(self.pool.chunks()) as u32;
        }
        self.reserve_chunks(0)
    }

    /// Replaces the entry that `next` has just given. With a `delay` the new one has the newest turn.
    #[inline(never)]
    pub fn put_back(&mut self, rank: Rank, delay: Option<Delay>, events: &mut impl Events) {
        self.remove();
        events.set_entry(rank.entry());
        if delay.is_none() {
            self.expect_old_turn(rank.time, rank.entry().id.turn());
        }
        if self.push(rank, delay, events).is_err() {
            let mut list = List::default();
            self.pool.push(&mut list, rank.entry());
            self.close_gate_before(rank.entry());
            self.dead -= self.lanes.add_overflow(&mut self.pool, list, events);
        }
    }

    /// Gives an entry its event's turn, if that was moved only behind its equals. Doing so before a
    /// sort spares putting back a whole crowd one by one.
    #[inline(always)]
    pub(super) fn update_turn(entry: &mut Entry, events: &mut impl Events) {
        if events.is_live(entry.id)
            && let Some(later) = events.postponed_to(entry.id)
            && later.time == entry.time
        {
            *entry = later;
            events.set_entry(later);
        }
    }

    /// Gives the events turns from `first` on, in running order. Needs `reserve_put_backs`.
    pub fn renumber(&mut self, first: u32, events: &mut impl Events) {
        // A dead entry might otherwise have its slot's new turn.
        self.sweep(events);
        // The bottom gets as many as it has now, so that the pool needs no more room.
        let (mut soonest, count) = ([Rank::LAST; bottom::ROOM], self.bottom.entries().len());
        let (mut rest, mut turn) = (List::default(), first);
        while let Some(Entry { time, id }) = self.next(events) {
            let priority = events.priority(id).expect("a live entry");
            let entry = Entry { time, id: Id::new(id.slot(), turn) };
            self.remove();
            events.set_entry(entry);
            match soonest[..count].get_mut((turn - first) as usize) {
                Some(rank) => *rank = Rank::new(entry, priority),
                None => self.pool.push(&mut rest, entry),
            }
            turn += 1;
        }
        self.rungs.clear();
        self.ties.forget_old_turns();
        soonest[..count].iter().rev().for_each(|&rank| self.bottom.insert(rank, events));
        self.lanes.add_overflow(&mut self.pool, rest, events);
        self.gate.shut();
    }
}
