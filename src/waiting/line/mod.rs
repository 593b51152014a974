//! The order of a waiting line: a doubly linked list with its indexes.
//!
//! Many lines have one priority, which needs no index. Most others have a few and are never asked
//! for a position, so that `classes` places everyone in O(1). `ranks` is built when first needed,
//! which the insertions before have paid for, and is kept up until the line is next empty.
//!
//! A second list holds those who have been set aside, as a resource's holders are. They can be found
//! like the others, but are no part of the line.
//!
//! Invariants: the lists are rings through the nodes `NONE` and `ASIDE`. `order` covers the line.
//! `ranks` is empty or covers it, and has room to.

mod classes;
mod nodes;
mod quick;
mod ranks;

use crate::clock::mirror_negative;
use crate::error::{Error, Result};
use crate::memory::MAX_ITEMS;
use classes::Classes;
use foldhash::fast::FixedState;
use nodes::Nodes;
pub(crate) use nodes::{Newcomer, Occupant, Waiter};
use ranks::Ranks;
use std::cell::{Ref, RefCell};
use std::hash::{BuildHasher, Hash};

pub(crate) type Node = u32;
pub(crate) const NONE: Node = 0;
const ASIDE: Node = 1;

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

    /// `new`, for a number from 0.0 on, which is its own bits.
    #[inline(always)]
    pub fn try_new(priority: f64) -> Option<Self> {
        let bits = priority.to_bits();
        (bits <= f64::INFINITY.to_bits()).then_some(Self(bits as i64))
    }

    pub fn get(self) -> f64 {
        f64::from_bits(mirror_negative(self.0) as u64)
    }
}

#[inline]
pub(crate) fn hash(entity: &impl Hash) -> u32 {
    FixedState::default().hash_one(entity) as u32
}

/// How a line that is ordered by priority finds an arrival's place.
#[repr(u8)]
enum Order {
    /// Everyone has this priority.
    Uniform(Priority),
    Classes(Classes),
    Ranks,
}

pub(crate) struct Line<E> {
    nodes: Nodes<E>,
    len: usize,
    len_aside: usize,
    order: Order,
    ranks: RefCell<Ranks>,
}

impl<E> Line<E> {
    pub fn new() -> Self {
        let order = Order::Uniform(Priority::default());
        Self { nodes: Nodes::new(), len: 0, len_aside: 0, order, ranks: RefCell::new(Ranks::new()) }
    }

    /// Of a node that is in use.
    #[inline(always)]
    pub fn at(&self, node: Node) -> &Waiter<E> {
        &self.nodes[node]
    }

    #[inline(always)]
    pub fn at_mut(&mut self, node: Node) -> &mut Occupant<E> {
        self.nodes.occupant_mut(node)
    }

    #[inline(always)]
    pub fn first(&self) -> Node {
        self.nodes.first(NONE)
    }

    #[inline(always)]
    pub fn last(&self) -> Node {
        self.nodes.last(NONE)
    }

    /// `None` for `NONE`.
    #[inline]
    pub fn entity(&self, node: Node) -> Option<&E> {
        self.nodes.entity(node)
    }

    /// How many are in line.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn len_aside(&self) -> usize {
        self.len_aside
    }

    /// How many nodes there are, in use or not.
    pub fn capacity(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, is_it: impl Fn(&E) -> bool) -> Option<Node> {
        self.nodes.find(hash, is_it)
    }

    /// Those who are set aside too, in no order.
    pub fn for_each_mut(&mut self, mut change: impl FnMut(&mut Occupant<E>)) {
        for ring in [NONE, ASIDE] {
            let mut node = self.nodes.first(ring);
            while node != ring {
                change(self.at_mut(node));
                node = self.at(node).next();
            }
        }
    }

    /// Front to back.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + Clone {
        self.ring(NONE)
    }

    /// In the order in which they were set aside.
    pub fn nodes_aside(&self) -> impl Iterator<Item = Node> + Clone {
        self.ring(ASIDE)
    }

    fn ring(&self, start: Node) -> impl Iterator<Item = Node> + Clone {
        let all = std::iter::successors(Some(self.nodes.first(start)), move |&node| {
            (node != start).then(|| self.at(node).next())
        });
        all.take_while(move |&node| node != start)
    }

    /// Whether `add` needs no `grow`.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.nodes.has_free()
    }

    /// Makes room for one more.
    #[cold]
    pub fn grow(&mut self) -> Result {
        let nodes = self.nodes.len().max(ASIDE as usize + 1) + 1;
        if nodes > MAX_ITEMS + ASIDE as usize + 1 {
            return Err(Error::Full);
        }
        self.ranks.get_mut().reserve(nodes)?;
        self.nodes.grow()
    }

    /// A node for the entity, not yet linked.
    #[inline(always)]
    pub fn add(&mut self, entity: E, hash: u32, priority: Priority, since: i64) -> Node {
        self.nodes.add(entity, hash, priority, since)
    }

    /// Frees a node that is not linked.
    #[inline(always)]
    pub fn free(&mut self, node: Node) -> E {
        self.nodes.remove(node)
    }

    /// Unlinks and frees a node of the line.
    #[inline(always)]
    pub fn remove(&mut self, node: Node) -> E {
        self.unlink(node);
        self.free(node)
    }

    /// Links `node` after `previous`, or first if that is `NONE`.
    pub fn link_after(&mut self, node: Node, previous: Node) {
        if let Order::Classes(classes) = &mut self.order {
            classes.linked(node, previous, self.nodes[node].priority);
        }
        self.splice(node, previous);
    }

    /// In a line ordered by priority, links `node` first or last in its class.
    #[inline(always)]
    pub fn link_in_class(&mut self, node: Node, priority: Priority, last: bool) {
        let placed = match &mut self.order {
            Order::Uniform(all) if *all == priority => {
                Some(if last { self.nodes.last(NONE) } else { NONE })
            }
            Order::Classes(classes) => classes.place(node, priority, last),
            _ => None,
        };
        let previous = placed.unwrap_or_else(|| self.search(node, priority, last));
        self.splice(node, previous);
    }

    /// Finds a place that the present `order` could not, and moves on to one that can.
    #[inline(never)]
    fn search(&mut self, node: Node, priority: Priority, last: bool) -> Node {
        match self.order {
            Order::Uniform(_) if self.len == 0 => {
                self.order = Order::Uniform(priority);
                NONE
            }
            Order::Uniform(all) => {
                let mut classes = Classes::new();
                classes.place(self.last(), all, true);
                let previous = classes.place(node, priority, last).expect("room for two classes");
                self.order = Order::Classes(classes);
                previous
            }
            _ => {
                self.order = Order::Ranks;
                self.ranks(false).last_from(self.first(), Priority(priority.0 + i64::from(!last)))
            }
        }
    }

    #[inline(always)]
    fn splice(&mut self, node: Node, previous: Node) {
        let next = self.nodes.join_ring(node, previous);
        self.len += 1;
        let ranks = self.ranks.get_mut();
        if !ranks.is_empty() {
            ranks.insert(node, self.nodes[node].priority, previous, next);
        }
    }

    /// Takes a node out of the line.
    #[inline(always)]
    pub fn unlink(&mut self, node: Node) {
        let previous = self.nodes.leave_ring(node);
        self.len -= 1;
        match &mut self.order {
            Order::Classes(classes) => classes.unlinked(node, previous),
            Order::Ranks if self.len == 0 => self.order = Order::Classes(Classes::new()),
            _ => {}
        }
        let ranks = self.ranks.get_mut();
        if !ranks.is_empty() {
            ranks.remove(node);
        }
    }

    /// Links a node last among those who are set aside.
    #[inline(always)]
    pub fn set_aside(&mut self, node: Node) {
        self.nodes.join_ring(node, self.nodes.last(ASIDE));
        self.len_aside += 1;
    }

    /// Unlinks a node that was set aside.
    #[inline(always)]
    pub fn unlink_aside(&mut self, node: Node) {
        self.nodes.leave_ring(node);
        self.len_aside -= 1;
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
            ranks.insert(node, self.at(node).priority, self.at(node).previous(), NONE);
        }
    }
}
