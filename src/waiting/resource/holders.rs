//! Those who hold a resource's servers, in the order in which they started.
//!
//! Invariant: once there has been a preemption, `victims` has every holder, and room for as many as
//! the line has nodes. Until then a resource pays nothing for it.

use super::indexed_heap::{IndexedHeap, Keyed};
use crate::error::Result;
use crate::waiting::line::{Line, Node, Priority};
use std::cmp::Reverse;

pub(super) struct Holder<E> {
    pub entity: E,
    /// In `victims`.
    position: usize,
}

struct Victim {
    priority: Priority,
    /// Rises with each start.
    number: u64,
    node: Node,
}

impl Keyed for Victim {
    fn key(&self) -> impl Ord {
        (self.priority, Reverse(self.number))
    }
}

pub(super) struct Holders<E> {
    /// A holder's `since` is the time of its request.
    pub line: Line<Holder<E>>,
    victims: Option<IndexedHeap<Victim>>,
    starts: u64,
}

fn note_position<E>(line: &mut Line<Holder<E>>) -> impl FnMut(&Victim, usize) {
    |victim, position| line.at_mut(victim.node).entity_mut().position = position
}

impl<E: Eq> Holders<E> {
    pub fn new() -> Self {
        Self { line: Line::unordered(), victims: None, starts: 0 }
    }

    #[inline(always)]
    pub fn find(&self, entity: &E, hash: u32) -> Option<Node> {
        self.line.find(hash, |holder| holder.entity == *entity)
    }

    /// Sees that so many can hold a server at once.
    #[inline(always)]
    pub fn reserve_for(&mut self, count: usize) -> Result {
        self.line.reserve_for(count)?;
        self.victims.as_mut().map_or(Ok(()), |victims| victims.reserve_for(count))
    }

    #[inline(always)]
    pub fn add(&mut self, entity: E, hash: u32, priority: Priority, requested: i64) -> Node {
        let node = self.line.add(Holder { entity, position: 0 }, hash, priority, requested);
        self.line.link_last(node);
        if self.victims.is_some() {
            self.add_victim(node);
        }
        node
    }

    #[inline(never)]
    fn add_victim(&mut self, node: Node) {
        self.starts += 1;
        let victim = Victim { priority: self.line.at(node).priority, number: self.starts, node };
        self.victims.as_mut().expect("a heap").push(victim, note_position(&mut self.line));
    }

    #[inline(always)]
    pub fn remove(&mut self, node: Node) -> E {
        if let Some(victims) = &mut self.victims {
            victims.remove(self.line.at(node).entity().position, note_position(&mut self.line));
        }
        self.line.remove(node).entity
    }

    /// Builds the heap that `weakest` uses, with room for so many.
    pub fn prepare_victims(&mut self, room: usize) -> Result {
        if self.victims.is_none() {
            let mut victims = IndexedHeap::new();
            victims.reserve_for(room)?;
            self.victims = Some(victims);
            let mut node = self.line.first();
            for _ in 0..self.line.len() {
                self.add_victim(node);
                node = self.line.at(node).next;
            }
        }
        Ok(())
    }

    /// The holder of the lowest priority, the latest to start among equals.
    pub fn weakest(&self) -> Option<Node> {
        match &self.victims {
            Some(victims) => victims.items().first().map(|victim| victim.node),
            None => self.line.nodes().max_by_key(|&node| Reverse(self.line.at(node).priority)),
        }
    }
}
