//! A line's nodes, the rings that they form, and a hash table chained through them that finds an
//! entity's.
//!
//! A line adds and removes an entity for every customer. A general table spends a quarter of the
//! list's instructions on that, while one that knows the node and keeps its hash needs few.
//!
//! A `Node` from outside is checked like any index. A `Link` is not.
//!
//! Invariants: `heads` is at least `SPARSENESS` times as long as the table, so that most chains are
//! empty. `free` is `NONE` or in the table.

mod quick;

pub(crate) use quick::Newcomer;

use super::{ASIDE, NONE, Node, Priority};
use crate::error::Result;
use crate::memory::reserve;
use std::ops::{Deref, Index};

const SPARSENESS: usize = 3;
/// Up to this many nodes a sparser table is still small, and spares mispredicted branches.
const FEW: Node = 256;

/// A node that is in the table, which never shrinks. Other files can neither make one, nor move one
/// to another table, since they may change only a node's `Occupant`.
#[derive(Clone, Copy, PartialEq)]
struct Link(Node);

pub(crate) struct Occupant<E> {
    /// `None` in a free node, and in those that the rings start from.
    entity: Option<E>,
    pub priority: Priority,
    pub since: i64,
}

impl<E> Occupant<E> {
    #[inline(always)]
    pub fn entity(&self) -> &E {
        self.entity.as_ref().expect("a node in use")
    }

    #[inline(always)]
    pub fn entity_mut(&mut self) -> &mut E {
        self.entity.as_mut().expect("a node in use")
    }
}

pub(crate) struct Waiter<E> {
    occupant: Occupant<E>,
    previous: Link,
    next: Link,
    hash: u32,
    /// The next node of its chain, or the next free one.
    chained: Link,
}

impl<E> Waiter<E> {
    #[inline(always)]
    pub fn previous(&self) -> Node {
        self.previous.0
    }

    #[inline(always)]
    pub fn next(&self) -> Node {
        self.next.0
    }
}

impl<E> Deref for Waiter<E> {
    type Target = Occupant<E>;

    #[inline(always)]
    fn deref(&self) -> &Occupant<E> {
        &self.occupant
    }
}

pub(super) struct Nodes<E> {
    all: Vec<Waiter<E>>,
    heads: Vec<Link>,
    free: Node,
}

impl<E> Index<Node> for Nodes<E> {
    type Output = Waiter<E>;

    #[inline(always)]
    fn index(&self, node: Node) -> &Waiter<E> {
        &self.all[node as usize]
    }
}

impl<E> Nodes<E> {
    pub const fn new() -> Self {
        Self { all: Vec::new(), heads: Vec::new(), free: NONE }
    }

    /// Nodes, in use or not.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// For `NONE` and `ASIDE`, which are there only once the table has grown.
    #[inline(always)]
    fn get(&self, node: Node) -> Option<&Waiter<E>> {
        self.all.get(node as usize)
    }

    /// The first node of the ring that starts from `NONE` or `ASIDE`, or that itself if there is none.
    #[inline(always)]
    pub fn first(&self, ring: Node) -> Node {
        self.get(ring).map_or(ring, |start| self.node_of(start.next))
    }

    #[inline(always)]
    pub fn last(&self, ring: Node) -> Node {
        self.get(ring).map_or(ring, |start| self.node_of(start.previous))
    }

    #[inline(always)]
    pub fn entity(&self, node: Node) -> Option<&E> {
        self.get(node)?.entity.as_ref()
    }

    #[inline(always)]
    pub fn occupant_mut(&mut self, node: Node) -> &mut Occupant<E> {
        &mut self.all[node as usize].occupant
    }

    #[inline(always)]
    pub fn has_free(&self) -> bool {
        self.free != NONE
    }

    #[inline(always)]
    fn link_to(&self, node: Node) -> Link {
        assert!((node as usize) < self.all.len());
        Link(node)
    }

    #[inline(always)]
    fn follow(&self, link: Link) -> &Waiter<E> {
        debug_assert!((link.0 as usize) < self.all.len());
        // SAFETY: a link's node is in the table.
        unsafe { self.all.get_unchecked(link.0 as usize) }
    }

    #[inline(always)]
    fn follow_mut(&mut self, link: Link) -> &mut Waiter<E> {
        debug_assert!((link.0 as usize) < self.all.len());
        // SAFETY: a link's node is in the table.
        unsafe { self.all.get_unchecked_mut(link.0 as usize) }
    }

    /// The node of a link. Using it needs no check, if the compiler can see where it came from.
    #[inline(always)]
    fn node_of(&self, link: Link) -> Node {
        // SAFETY: a link's node is in the table.
        unsafe { std::hint::assert_unchecked((link.0 as usize) < self.all.len()) };
        link.0
    }

    /// Adds a free node, and the first time also `NONE` and `ASIDE`.
    pub fn grow(&mut self) -> Result {
        let (old, new) = (self.all.len() as Node, (self.all.len() as Node).max(ASIDE + 1));
        reserve(&mut self.all, (new + 1 - old) as usize)?;
        let sparseness = if new < FEW { 4 * SPARSENESS } else { SPARSENESS };
        let mut larger = None;
        if new as usize >= self.heads.len() / sparseness {
            let size = (new as usize).saturating_mul(2 * sparseness).min(u32::MAX as usize);
            let mut heads = Vec::new();
            reserve(&mut heads, size)?;
            heads.resize(size, Link(NONE));
            larger = Some(heads);
        }
        self.all.extend((old..=new).map(|node| Waiter {
            occupant: Occupant { entity: None, priority: Priority::NONE, since: 0 },
            previous: Link(node),
            next: Link(node),
            hash: 0,
            chained: Link(self.free),
        }));
        self.free = new;
        if let Some(heads) = larger {
            self.rehash(heads);
        }
        Ok(())
    }

    fn rehash(&mut self, heads: Vec<Link>) {
        self.heads = heads;
        for node in 0..self.all.len() as Node {
            if self[node].entity.is_some() {
                self.chain(self.link_to(node), self[node].hash);
            }
        }
    }

    #[inline(always)]
    fn head_of(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.heads.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn chain(&mut self, link: Link, hash: u32) {
        let head = self.head_of(hash);
        self.follow_mut(link).chained = std::mem::replace(&mut self.heads[head], link);
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, is_it: impl Fn(&E) -> bool) -> Option<Node> {
        let mut link = *self.heads.get(self.head_of(hash))?;
        while link.0 != NONE {
            let waiter = self.follow(link);
            if waiter.hash == hash && waiter.entity.as_ref().is_some_and(&is_it) {
                return Some(self.node_of(link));
            }
            link = waiter.chained;
        }
        None
    }

    /// Needs a free node.
    #[inline(always)]
    pub fn add(&mut self, entity: E, hash: u32, priority: Priority, since: i64) -> Node {
        assert!(self.has_free());
        let link = self.link_to(self.free);
        self.free = self.follow(link).chained.0;
        self.chain(link, hash);
        let waiter = self.follow_mut(link);
        waiter.occupant = Occupant { entity: Some(entity), priority, since };
        waiter.hash = hash;
        link.0
    }

    #[inline(always)]
    pub fn remove(&mut self, node: Node) -> E {
        let link = self.link_to(node);
        let (head, after) = (self.head_of(self[node].hash), self[node].chained);
        let entity = self.occupant_mut(node).entity.take().expect("a node in use");
        let mut before = self.heads[head];
        if before == link {
            self.heads[head] = after;
        } else {
            while self.follow(before).chained != link {
                before = self.follow(before).chained;
            }
            self.follow_mut(before).chained = after;
        }
        // With a node in it, the table has `NONE` too.
        self.follow_mut(link).chained = Link(self.free);
        self.free = node;
        entity
    }

    /// Links `node` after `previous`, and returns the node that follows.
    #[inline(always)]
    pub fn join_ring(&mut self, node: Node, previous: Node) -> Node {
        let (link, previous) = (self.link_to(node), self.link_to(previous));
        let next = std::mem::replace(&mut self.follow_mut(previous).next, link);
        self.follow_mut(next).previous = link;
        let waiter = self.follow_mut(link);
        (waiter.previous, waiter.next) = (previous, next);
        next.0
    }

    /// Returns the node that was before.
    #[inline(always)]
    pub fn leave_ring(&mut self, node: Node) -> Node {
        let Waiter { previous, next, .. } = self[node];
        self.follow_mut(previous).next = next;
        self.follow_mut(next).previous = previous;
        previous.0
    }
}
