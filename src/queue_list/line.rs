//! The order of a waiting line: a doubly linked list with its indexes.
//!
//! Most lines have a few priorities and are never asked for a position, so that `classes` places
//! everyone in O(1). `ranks` is built when first needed, which the insertions before have paid
//! for, and is kept up until the line is next empty.
//!
//! Invariants: the list is a ring through node `NONE`, which the first `reserve` adds.
//! `classes`, if any, covers the line. `ranks` is empty or covers it, and has room to.

use super::classes::Classes;
use super::index::Index;
use super::ranks::Ranks;
use crate::error::Result;
use crate::memory::reserve;
use std::cell::{Ref, RefCell};

pub(super) type Node = u32;
pub(super) const NONE: Node = 0;

pub(super) struct Waiter<E> {
    /// `None` in a free node.
    entity: Option<E>,
    pub priority: f64,
    pub since: i64,
    pub previous: Node,
    pub next: Node,
}

pub(super) struct Line<E> {
    nodes: Vec<Waiter<E>>,
    free: Node,
    len: usize,
    index: Index,
    classes: Option<Classes>,
    ranks: RefCell<Ranks>,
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
        }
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
    pub fn find(&self, entity: &E, hash: u32) -> Option<Node>
    where
        E: Eq,
    {
        self.index.find(hash, |node| self.entity(node) == Some(entity))
    }

    pub fn restart_waits(&mut self) {
        self.nodes.iter_mut().for_each(|waiter| waiter.since = 0);
    }

    /// Front to back.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        let some = |node| (node != NONE).then_some(node);
        std::iter::successors(some(self.first()), move |&node| some(self.at(node).next))
    }

    /// Sees that `add` has a free node.
    #[inline]
    pub fn reserve(&mut self) -> Result {
        if self.free == NONE { self.grow() } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self) -> Result {
        while self.free == NONE {
            reserve(&mut self.nodes, 1)?;
            self.ranks.get_mut().reserve(self.nodes.len() + 1)?;
            self.index.reserve(self.nodes.len() + 1)?;
            self.free = self.nodes.len() as Node;
            self.nodes.push(Waiter {
                entity: None,
                priority: 0.0,
                since: 0,
                previous: NONE,
                next: NONE,
            });
        }
        Ok(())
    }

    /// A node for the entity, not yet linked.
    #[inline]
    pub fn add(&mut self, entity: E, hash: u32, priority: f64, since: i64) -> Node {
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

    /// In a line ordered by priority, links `node` first or last in its class.
    #[inline(always)]
    pub fn link_in_class(&mut self, node: Node, priority: f64, last: bool) {
        let placed = self.classes.as_mut().and_then(|it| it.place(node, priority, last));
        let previous = placed.unwrap_or_else(|| self.search(priority, last));
        self.splice(node, previous);
    }

    #[inline(never)]
    fn search(&mut self, priority: f64, last: bool) -> Node {
        self.classes = None;
        self.ranks().last_where(|node| {
            let other = self.at(node).priority;
            (other > priority) | (last & (other == priority))
        })
    }

    #[inline(always)]
    fn splice(&mut self, node: Node, previous: Node) {
        let nodes = self.nodes.as_mut_slice();
        let next = std::mem::replace(&mut nodes[previous as usize].next, node);
        nodes[next as usize].previous = node;
        (nodes[node as usize].previous, nodes[node as usize].next) = (previous, next);
        let ranks = self.ranks.get_mut();
        if !ranks.is_empty() {
            ranks.insert(node, previous, next);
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
            None if previous == next => self.classes = Some(Classes::new()),
            None => {}
        }
        let ranks = self.ranks.get_mut();
        if !ranks.is_empty() {
            ranks.remove(node);
        }
    }

    /// The node at `index`, which is in range.
    pub fn get(&self, index: usize) -> Node {
        self.ranks().get(index)
    }

    pub fn index_of(&self, node: Node) -> usize {
        self.ranks().index_of(node)
    }

    fn ranks(&self) -> Ref<'_, Ranks> {
        if self.ranks.borrow().is_empty() {
            let mut ranks = self.ranks.borrow_mut();
            self.nodes().for_each(|node| ranks.insert(node, self.at(node).previous, NONE));
        }
        self.ranks.borrow()
    }
}
