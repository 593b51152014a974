//! A line's nodes, and a hash table chained through them that finds an entity's.
//!
//! A line adds and removes an entity for every customer. A general table spends a quarter of the
//! list's instructions on that, while one that knows the node and keeps its hash needs few.
//!
//! Invariants: every `Node` that this table has given out, or that its nodes link to, is in it.
//! `heads` is at least `SPARSENESS` times as long as it, so that most chains are empty.

use super::{ASIDE, NONE, Node, Priority};
use crate::error::Result;
use crate::memory::reserve;
use std::ops::{Index, IndexMut};

const SPARSENESS: usize = 3;
/// Up to so many nodes a sparser table is still small, and spares mispredicted branches.
const FEW: Node = 256;

pub(crate) struct Waiter<E> {
    /// `None` in a free node, and in those that the rings start from.
    entity: Option<E>,
    pub priority: Priority,
    pub since: i64,
    pub previous: Node,
    pub next: Node,
    hash: u32,
    /// The next node of its chain, or the next free one.
    chained: Node,
}

impl<E> Waiter<E> {
    #[inline(always)]
    pub fn entity(&self) -> &E {
        self.entity.as_ref().expect("a node in use")
    }

    #[inline(always)]
    pub fn entity_mut(&mut self) -> &mut E {
        self.entity.as_mut().expect("a node in use")
    }
}

pub(super) struct Nodes<E> {
    all: Vec<Waiter<E>>,
    heads: Vec<Node>,
    free: Node,
}

impl<E> Index<Node> for Nodes<E> {
    type Output = Waiter<E>;

    #[inline(always)]
    fn index(&self, node: Node) -> &Waiter<E> {
        // SAFETY: nodes come from this table, which never shrinks.
        unsafe { self.all.get_unchecked(node as usize) }
    }
}

impl<E> IndexMut<Node> for Nodes<E> {
    #[inline(always)]
    fn index_mut(&mut self, node: Node) -> &mut Waiter<E> {
        // SAFETY: nodes come from this table, which never shrinks.
        unsafe { self.all.get_unchecked_mut(node as usize) }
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
    pub fn get(&self, node: Node) -> Option<&Waiter<E>> {
        self.all.get(node as usize)
    }

    #[inline(always)]
    pub fn entity(&self, node: Node) -> Option<&E> {
        self.get(node)?.entity.as_ref()
    }

    #[inline(always)]
    pub fn has_free(&self) -> bool {
        self.free != NONE
    }

    /// Adds a free node.
    pub fn grow(&mut self) -> Result {
        let (old, new) = (self.all.len() as Node, (self.all.len() as Node).max(ASIDE + 1));
        reserve(&mut self.all, (new + 1 - old) as usize)?;
        let sparseness = if new < FEW { 4 * SPARSENESS } else { SPARSENESS };
        if new as usize >= self.heads.len() / sparseness {
            self.rehash((new as usize).saturating_mul(2 * sparseness).min(u32::MAX as usize))?;
        }
        self.all.extend((old..=new).map(|node| Waiter {
            entity: None,
            priority: Priority::NONE,
            since: 0,
            previous: node,
            next: node,
            hash: 0,
            chained: self.free,
        }));
        self.free = new;
        Ok(())
    }

    fn rehash(&mut self, size: usize) -> Result {
        let mut heads = Vec::new();
        reserve(&mut heads, size)?;
        heads.resize(size, NONE);
        self.heads = heads;
        for node in 0..self.all.len() as Node {
            if self[node].entity.is_some() {
                self.chain(node, self[node].hash);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn head_of(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.heads.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn chain(&mut self, node: Node, hash: u32) {
        let head = self.head_of(hash);
        self[node].chained = std::mem::replace(&mut self.heads[head], node);
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, is_it: impl Fn(&E) -> bool) -> Option<Node> {
        let mut node = *self.heads.get(self.head_of(hash))?;
        while node != NONE {
            if self[node].hash == hash && self[node].entity.as_ref().is_some_and(&is_it) {
                return Some(node);
            }
            node = self[node].chained;
        }
        None
    }

    /// Needs a free node.
    #[inline(always)]
    pub fn add(&mut self, entity: E, hash: u32, priority: Priority, since: i64) -> Node {
        let node = self.free;
        assert!(node != NONE);
        self.free = self[node].chained;
        self.chain(node, hash);
        let waiter = &mut self[node];
        (waiter.entity, waiter.priority, waiter.since) = (Some(entity), priority, since);
        waiter.hash = hash;
        node
    }

    #[inline(always)]
    pub fn remove(&mut self, node: Node) -> E {
        let (head, after) = (self.head_of(self[node].hash), self[node].chained);
        let entity = self[node].entity.take().expect("a node in use");
        let mut before = self.heads[head];
        if before == node {
            self.heads[head] = after;
        } else {
            while self[before].chained != node {
                before = self[before].chained;
            }
            self[before].chained = after;
        }
        self[node].chained = std::mem::replace(&mut self.free, node);
        entity
    }
}
