//! Sorting the next few entries ahead of their time, so that they can be listed.

use super::pool::List;
use super::{Engine, Entry, Events};
use crate::error::Result;

impl Engine {
    /// Shows `visit` the entries of the next `count` events, in running order. It takes them as a
    /// run would, which gets dead and postponed entries out of the way, and keeps them as a lane.
    pub fn line_up(
        &mut self,
        count: usize,
        events: &mut impl Events,
        mut visit: impl FnMut(Entry),
    ) -> Result {
        let mut taken = List::default();
        // Each step ends with a `remove`, even before one that is refused. So the bottom has room
        // when the new lane's first entry is stacked on it.
        let outcome = (0..count).try_for_each(|_| {
            self.reserve_chunks(1)?;
            let entry = self.next(events).expect("at most as many as are pending");
            self.remove();
            self.pool.push(&mut taken, entry);
            visit(entry);
            Ok(())
        });
        if let Some(&first) = self.pool.front(&taken).first() {
            self.close_gate_before(first);
            self.dead -= self.lanes.add_overflow(&mut self.pool, taken, events);
        }
        outcome
    }
}
