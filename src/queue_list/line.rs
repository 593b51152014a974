//! The order of a waiting line: a doubly linked list with two indexes.
//!
//! Most lines have a few priorities and are never asked for a position, so that `classes` places
//! everyone in O(1). `ranks` is built when first needed, which the insertions before have paid
//! for, and is kept up until the line is next empty.
//!
//! Invariants: `classes`, if any, covers the line. `ranks` is empty or covers it, and has room to.

use super::classes::Classes;
use super::ranks::Ranks;
use crate::error::Result;
use crate::memory::reserve;
use std::cell::{Ref, RefCell};

pub(super) type Node = u32;
pub(super) const NONE: Node = Node::MAX;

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
    pub first: Node,
    pub last: Node,
    classes: Option<Classes>,
    ranks: RefCell<Ranks>,
}

impl<E> Line<E> {
    pub const fn new() -> Self {
        Self {
            nodes: Vec::new(),
            free: NONE,
            first: NONE,
            last: NONE,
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

    /// `None` for `NONE`.
    #[inline]
    pub fn entity(&self, node: Node) -> Option<&E> {
        self.nodes.get(node as usize)?.entity.as_ref()
    }

    /// Front to back.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        let some = |node| (node != NONE).then_some(node);
        std::iter::successors(some(self.first), move |&node| some(self.at(node).next))
    }

    /// Sees that `add` has a free node.
    #[inline]
    pub fn reserve(&mut self) -> Result {
        if self.free == NONE {
            reserve(&mut self.nodes, 1)?;
            self.ranks.get_mut().reserve(self.nodes.len() + 1)?;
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
    pub fn add(&mut self, entity: E, priority: f64, since: i64) -> Node {
        let node = self.free;
        let waiter = &mut self.nodes[node as usize];
        self.free = waiter.next;
        (waiter.entity, waiter.priority, waiter.since) = (Some(entity), priority, since);
        node
    }

    /// Unlinks and frees a node.
    #[inline]
    pub fn remove(&mut self, node: Node) -> E {
        self.unlink(node);
        let waiter = &mut self.nodes[node as usize];
        waiter.next = std::mem::replace(&mut self.free, node);
        waiter.entity.take().expect("a node in use")
    }

    /// Links `node` after `previous`, or first if that is `NONE`.
    #[inline]
    pub fn link(&mut self, node: Node, previous: Node) {
        let next = std::mem::replace(self.link_after(previous), node);
        *self.link_before(next) = node;
        let waiter = &mut self.nodes[node as usize];
        (waiter.previous, waiter.next) = (previous, next);
        if let Some(classes) = &mut self.classes {
            classes.linked(node, previous, waiter.priority);
        }
        let ranks = self.ranks.get_mut();
        if !ranks.is_empty() {
            ranks.insert(node, previous, next);
        }
    }

    #[inline]
    pub fn unlink(&mut self, node: Node) {
        let Waiter { previous, next, .. } = *self.at(node);
        *self.link_after(previous) = next;
        *self.link_before(next) = previous;
        match &mut self.classes {
            Some(classes) => classes.unlinked(node, previous),
            None if self.first == NONE => self.classes = Some(Classes::new()),
            None => {}
        }
        let ranks = self.ranks.get_mut();
        if !ranks.is_empty() {
            ranks.remove(node);
        }
    }

    #[inline]
    fn link_after(&mut self, node: Node) -> &mut Node {
        let waiter = self.nodes.get_mut(node as usize);
        waiter.map_or(&mut self.first, |waiter| &mut waiter.next)
    }

    #[inline]
    fn link_before(&mut self, node: Node) -> &mut Node {
        let waiter = self.nodes.get_mut(node as usize);
        waiter.map_or(&mut self.last, |waiter| &mut waiter.previous)
    }

    /// In a line ordered by priority, the node to link after so as to be first or last in a class.
    #[inline]
    pub fn edge_of_class(&mut self, priority: f64, last: bool) -> Node {
        match self.classes.as_mut().and_then(|it| it.bounds(priority)) {
            Some((before, end)) => {
                if last {
                    end
                } else {
                    before
                }
            }
            None => self.search(priority, last),
        }
    }

    #[inline(never)]
    fn search(&mut self, priority: f64, last: bool) -> Node {
        self.classes = None;
        self.ranks().last_where(|node| {
            let other = self.at(node).priority;
            (other > priority) | (last & (other == priority))
        })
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
