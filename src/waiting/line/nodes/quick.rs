//! Changes to the nodes that are each one step, and make no call. Each does all of its work or none.
//!
//! They leave it to the long way if an entity shares its chain, which few do. The caller's function
//! is asked last, so what that does need never be undone.

use super::{ASIDE, Link, NONE, Node, Nodes, Occupant, Priority, Waiter};
use crate::memory::seldom;

/// An entity that is to have a node.
pub(crate) struct Newcomer<E> {
    pub entity: E,
    pub hash: u32,
    pub priority: Priority,
    pub since: i64,
}

/// The nodes of a table that has grown. A slice stays in a register, where the compiler would
/// read the vector's address again after each store.
struct Grown<'a, E>(&'a mut [Waiter<E>]);

impl<E> Grown<'_, E> {
    #[inline(always)]
    fn follow(&mut self, link: Link) -> &mut Waiter<E> {
        debug_assert!((link.0 as usize) < self.0.len());
        // SAFETY: a link's node is in the table, and so are `NONE` and `ASIDE` once it has grown.
        unsafe { self.0.get_unchecked_mut(link.0 as usize) }
    }

    #[inline(always)]
    fn join_last(&mut self, link: Link, ring: Node) {
        assert!(ring == NONE || ring == ASIDE);
        let previous = std::mem::replace(&mut self.follow(Link(ring)).previous, link);
        self.follow(previous).next = link;
        self.follow(link).previous = previous;
        self.follow(link).next = Link(ring);
    }

    #[inline(always)]
    fn join_up(&mut self, previous: Link, next: Link) {
        self.follow(previous).next = next;
        self.follow(next).previous = previous;
    }
}

impl<E> Nodes<E> {
    /// Adds a new entity last in a ring, if `go_ahead` agrees. Otherwise it gives the entity back.
    #[inline(always)]
    pub fn try_add(
        &mut self,
        ring: Node,
        Newcomer { entity, hash, priority, since }: Newcomer<E>,
        go_ahead: impl FnOnce() -> Option<()>,
    ) -> Result<(), E> {
        let head = self.head_of(hash);
        let Some(head) = self.heads.get_mut(head) else { return Err(entity) };
        // An empty chain also shows that the entity is new.
        if seldom(self.free == NONE) || seldom(head.0 != NONE) || go_ahead().is_none() {
            return Err(entity);
        }
        let link = Link(self.free);
        *head = link;
        let mut all = Grown(&mut self.all);
        let waiter = all.follow(link);
        self.free = std::mem::replace(&mut waiter.chained, Link(NONE)).0;
        waiter.occupant = Occupant { entity: Some(entity), priority, since };
        waiter.hash = hash;
        all.join_last(link, ring);
        Ok(())
    }

    /// Unlinks and frees the first node of this hash's chain, if its entity is accepted.
    #[inline(always)]
    pub fn try_remove(&mut self, hash: u32, accept: impl FnOnce(&E) -> Option<()>) -> Option<E> {
        let head = self.head_of(hash);
        let head = self.heads.get_mut(head)?;
        let link = *head;
        let mut all = Grown(&mut self.all);
        let waiter = all.follow(link);
        accept(waiter.entity.as_ref()?)?;
        let entity = waiter.occupant.entity.take();
        *head = std::mem::replace(&mut waiter.chained, Link(self.free));
        self.free = link.0;
        let Waiter { previous, next, .. } = *waiter;
        all.join_up(previous, next);
        entity
    }

    /// Sets the first in line aside, if `accept` makes something of it and its time of arrival.
    #[inline(always)]
    pub fn try_set_first_aside<R>(
        &mut self,
        accept: impl FnOnce(&mut E, i64) -> Option<R>,
    ) -> Option<(Node, R)> {
        let link = self.all.first()?.next;
        let mut all = Grown(&mut self.all);
        let Waiter { occupant: Occupant { entity, since, .. }, next, .. } = all.follow(link);
        let answer = accept(entity.as_mut()?, *since)?;
        let next = *next;
        all.join_up(Link(NONE), next);
        all.join_last(link, ASIDE);
        Some((self.node_of(link), answer))
    }
}
