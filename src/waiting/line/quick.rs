//! A line's quick ways, which are those of its nodes where no index needs to be kept up.

use super::{ASIDE, Line, NONE, Newcomer, Node, Order, Priority};
use crate::memory::seldom;

impl<E> Line<E> {
    /// Adds an entity last in a line whose priority it has, if `go_ahead` agrees.
    #[inline(always)]
    pub fn try_add_last(
        &mut self,
        it: Newcomer<E>,
        go_ahead: impl FnOnce() -> Option<()>,
    ) -> Result<(), E> {
        if seldom(self.priority_without_index() != Some(it.priority)) {
            return Err(it.entity);
        }
        self.nodes.try_add(NONE, it, go_ahead)?;
        self.len += 1;
        Ok(())
    }

    /// Adds an entity last among those who are set aside, if `go_ahead` agrees.
    #[inline(always)]
    pub fn try_add_aside(
        &mut self,
        it: Newcomer<E>,
        go_ahead: impl FnOnce() -> Option<()>,
    ) -> Result<(), E> {
        self.nodes.try_add(ASIDE, it, go_ahead)?;
        self.len_aside += 1;
        Ok(())
    }

    /// Removes the entity of this hash. `accept` must check that it is the one, and is set aside.
    #[inline(always)]
    pub fn try_remove_aside(
        &mut self,
        hash: u32,
        accept: impl FnOnce(&E) -> Option<()>,
    ) -> Option<E> {
        let entity = self.nodes.try_remove(hash, accept)?;
        self.len_aside -= 1;
        Some(entity)
    }

    /// Sets the first in line aside, if `accept` makes something of it and its time of arrival.
    #[inline(always)]
    pub fn try_set_first_aside<R>(
        &mut self,
        accept: impl FnOnce(&mut E, i64) -> Option<R>,
    ) -> Option<(Node, R)> {
        self.priority_without_index()?;
        let answer = self.nodes.try_set_first_aside(accept)?;
        self.len -= 1;
        self.len_aside += 1;
        Some(answer)
    }

    /// The priority that everyone in line has, if the line has no index.
    #[inline(always)]
    fn priority_without_index(&mut self) -> Option<Priority> {
        let Order::Uniform(all) = self.order else { return None };
        if seldom(!self.ranks.get_mut().is_empty()) { None } else { Some(all) }
    }
}
