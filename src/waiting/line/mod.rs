//! The order of a waiting line: a doubly linked list with its indexes.
//!
//! Most lines have a few priorities and are never asked for a position, so that `classes` places
//! everyone in O(1). `ranks` is built when first needed, which the insertions before have paid
//! for, and is kept up until the line is next empty.
//!
//! Invariants: the list is a ring through node `NONE`, which the first `reserve_for` adds.
//! `classes`, if any, covers the line. `ranks` is empty or covers it, and has room to.

mod classes;
mod index;
mod ranks;

use crate::clock::mirror_negative;
use crate::error::{Error, Result};
use crate::memory::reserve;
use classes::Classes;
use foldhash::fast::FixedState;
use index::Index;
use ranks::Ranks;
use std::cell::{Ref, RefCell};
use std::hash::{BuildHasher, Hash};

pub(crate) type Node = u32;
pub(crate) const NONE: Node = 0;

/// A priority as an integer that sorts as it does, so that comparing raises no exception.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Priority(i64);

impl Priority {
    /// Below every priority.
    const NONE: Self = Self(i64::MIN);

    #[inline(always)]
    pub fn new(priority: f64) -> Result<Self> {
        if priority.is_nan() {
            return Err(Error::InvalidArgument);
        }
        // Adding zero turns -0.0 into 0.0.
        Ok(Self(mirror_negative((priority + 0.0).to_bits() as i64)))
    }

    pub fn get(self) -> f64 {
        f64::from_bits(mirror_negative(self.0) as u64)
    }
}

#[inline]
pub(crate) fn hash(entity: &impl Hash) -> u32 {
    (FixedState::default().hash_one(entity) >> 32) as u32
}

pub(crate) struct Waiter<E> {
    /// `None` in a free node.
    entity: Option<E>,
    pub priority: Priority,
    pub since: i64,
    pub previous: Node,
    pub next: Node,
}

impl<E> Waiter<E> {
    #[inline(always)]
    pub fn entity(&self) -> &E {
        self.entity.as_ref().expect("a node in use")
    }

    pub fn entity_mut(&mut self) -> &mut E {
        self.entity.as_mut().expect("a node in use")
    }
}

pub(crate) struct Line<E> {
    nodes: Vec<Waiter<E>>,
    free: Node,
    len: usize,
    index: Index,
    classes: Option<Classes>,
    ranks: RefCell<Ranks>,
    /// If not, it has neither `classes` nor `ranks`, and is only ever added to at its end.
    is_ordered: bool,
}

impl<E> Line<E> {
    pub fn new() -> Self {
        Self {
            nodes: Vec::new(),
            free: NONE,
            len: 0,
            index: Index::default(),
            classes: Some(Classes::new()),
            ranks: RefCell::new(Ranks::new()),
            is_ordered: true,
        }
    }

    pub fn unordered() -> Self {
        Self { classes: None, is_ordered: false, ..Self::new() }
    }

    #[inline]
    pub fn at(&self, node: Node) -> &Waiter<E> {
        &self.nodes[node as usize]
    }

    #[inline]
    pub fn at_mut(&mut self, node: Node) -> &mut Waiter<E> {
        &mut self.nodes[node as usize]
    }

    #[inline]
    pub fn first(&self) -> Node {
        self.nodes.first().map_or(NONE, |ring| ring.next)
    }

    #[inline]
    pub fn last(&self) -> Node {
        self.nodes.first().map_or(NONE, |ring| ring.previous)
    }

    /// `None` for `NONE`.
    #[inline]
    pub fn entity(&self, node: Node) -> Option<&E> {
        self.nodes.get(node as usize)?.entity.as_ref()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, is_it: impl Fn(&E) -> bool) -> Option<Node> {
        self.index.find(hash, |node| self.entity(node).is_some_and(&is_it))
    }

    #[inline(always)]
    pub fn hash_of(&self, node: Node) -> u32 {
        self.index.hash_of(node)
    }

    pub fn for_each_mut(&mut self, mut change: impl FnMut(&mut Waiter<E>)) {
        let mut node = self.first();
        while node != NONE {
            change(self.at_mut(node));
            node = self.at(node).next;
        }
    }

    /// Front to back.
    pub fn entities(&self) -> impl Iterator<Item = &E> {
        self.nodes().map(|node| self.at(node).entity())
    }

    /// Front to back.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        let some = |node| (node != NONE).then_some(node);
        std::iter::successors(some(self.first()), move |&node| some(self.at(node).next))
    }

    /// Sees that `add` has free nodes up to this length.
    #[inline(always)]
    pub fn reserve_for(&mut self, len: usize) -> Result {
        if len < self.nodes.len() { Ok(()) } else { self.grow(len) }
    }

    #[cold]
    fn grow(&mut self, len: usize) -> Result {
        while self.nodes.len() <= len {
            let node = self.nodes.len();
            reserve(&mut self.nodes, 1)?;
            self.ranks.get_mut().reserve(if self.is_ordered { node + 1 } else { 0 })?;
            self.index.reserve(node + 1)?;
            let next = std::mem::replace(&mut self.free, node as Node);
            self.nodes.push(Waiter {
                entity: None,
                priority: Priority::NONE,
                since: 0,
                previous: NONE,
                next,
            });
        }
        Ok(())
    }

    /// A node for the entity, not yet linked.
    #[inline]
    pub fn add(&mut self, entity: E, hash: u32, priority: Priority, since: i64) -> Node {
        let node = self.free;
        self.index.insert(node, hash);
        self.len += 1;
        let waiter = &mut self.nodes[node as usize];
        self.free = waiter.next;
        (waiter.entity, waiter.priority, waiter.since) = (Some(entity), priority, since);
        node
    }

    /// Unlinks and frees a node.
    #[inline(always)]
    pub fn remove(&mut self, node: Node) -> E {
        self.unlink(node);
        self.index.remove(node);
        self.len -= 1;
        let waiter = &mut self.nodes[node as usize];
        waiter.next = std::mem::replace(&mut self.free, node);
        waiter.entity.take().expect("a node in use")
    }

    /// Links `node` after `previous`, or first if that is `NONE`.
    pub fn link_after(&mut self, node: Node, previous: Node) {
        if let Some(classes) = &mut self.classes {
            classes.linked(node, previous, self.nodes[node as usize].priority);
        }
        self.splice(node, previous);
    }

    /// In an unordered line, links `node` last.
    #[inline(always)]
    pub fn link_last(&mut self, node: Node) {
        self.splice(node, self.last());
    }

    /// In a line ordered by priority, links `node` first or last in its class.
    #[inline(always)]
    pub fn link_in_class(&mut self, node: Node, priority: Priority, last: bool) {
        let placed = self.classes.as_mut().and_then(|it| it.place(node, priority, last));
        let previous = placed.unwrap_or_else(|| self.search(priority, last));
        self.splice(node, previous);
    }

    #[inline(never)]
    fn search(&mut self, priority: Priority, last: bool) -> Node {
        self.classes = None;
        self.ranks(false).last_from(self.first(), Priority(priority.0 + i64::from(!last)))
    }

    #[inline(always)]
    fn splice(&mut self, node: Node, previous: Node) {
        let nodes = self.nodes.as_mut_slice();
        let next = std::mem::replace(&mut nodes[previous as usize].next, node);
        nodes[next as usize].previous = node;
        (nodes[node as usize].previous, nodes[node as usize].next) = (previous, next);
        let ranks = self.ranks.get_mut();
        if !ranks.is_empty() {
            ranks.insert(node, nodes[node as usize].priority, previous, next);
        }
    }

    #[inline(always)]
    pub fn unlink(&mut self, node: Node) {
        let nodes = self.nodes.as_mut_slice();
        let Waiter { previous, next, .. } = nodes[node as usize];
        nodes[previous as usize].next = next;
        nodes[next as usize].previous = previous;
        match &mut self.classes {
            Some(classes) => classes.unlinked(node, previous),
            None if previous == next && self.is_ordered => self.classes = Some(Classes::new()),
            None => {}
        }
        let ranks = self.ranks.get_mut();
        if !ranks.is_empty() {
            ranks.remove(node);
        }
    }

    /// The node at `index`, which is in range.
    pub fn get(&self, index: usize) -> Node {
        self.ranks(true).get(index)
    }

    pub fn index_of(&self, node: Node) -> usize {
        self.ranks(true).index_of(node)
    }

    #[inline]
    fn ranks(&self, counted: bool) -> Ref<'_, Ranks> {
        if !self.ranks.borrow().is_built(counted) {
            self.build_ranks(counted);
        }
        self.ranks.borrow()
    }

    #[cold]
    fn build_ranks(&self, counted: bool) {
        let mut ranks = self.ranks.borrow_mut();
        ranks.restart(counted);
        for node in self.nodes() {
            ranks.insert(node, self.at(node).priority, self.at(node).previous, NONE);
        }
    }
}
