//! A treap over the line's nodes, which finds priorities and positions in expected O(log n).
//!
//! Invariants: an in-order walk gives the line, and no node outweighs its parent. A weight is a hash
//! of the node's index, so it has no bearing on the order. If `is_counted`, `size` counts a node's
//! subtree, and is 0 for `NONE`; only positions need that, and without it a change costs O(1).

use super::{NONE, Node, Priority};
use crate::error::Result;
use crate::memory::reserve;
use foldhash::quality::FixedState;
use std::hash::BuildHasher;

const LEFT: usize = 0;
const RIGHT: usize = 1;

#[derive(Clone, Copy, Default)]
struct Branch {
    priority: Priority,
    parent: Node,
    children: [Node; 2],
    size: u32,
    weight: u32,
}

pub(super) struct Ranks {
    branches: Vec<Branch>,
    root: Node,
    is_counted: bool,
}

impl Ranks {
    pub const fn new() -> Self {
        Self { branches: Vec::new(), root: NONE, is_counted: false }
    }

    pub fn is_empty(&self) -> bool {
        self.root == NONE
    }

    pub fn is_built(&self, counted: bool) -> bool {
        !self.is_empty() && (self.is_counted || !counted)
    }

    pub fn restart(&mut self, counted: bool) {
        (self.root, self.is_counted) = (NONE, counted);
    }

    /// Sees that inserting any node below `nodes` allocates nothing.
    pub fn reserve(&mut self, nodes: usize) -> Result {
        let additional = nodes.saturating_sub(self.branches.len());
        reserve(&mut self.branches, additional)
    }

    fn at(&mut self, node: Node) -> &mut Branch {
        &mut self.branches[node as usize]
    }

    fn size(&self, node: Node) -> u32 {
        self.branches[node as usize].size
    }

    /// Adds `node` between its neighbours in the line.
    pub fn insert(&mut self, node: Node, priority: Priority, previous: Node, next: Node) {
        if self.branches.len() <= node as usize {
            self.branches.resize(node as usize + 1, Branch::default());
        }
        // Of two neighbours, one has no child on the side that faces the other.
        let (parent, side) = if previous != NONE && self.at(previous).children[RIGHT] == NONE {
            (previous, RIGHT)
        } else {
            (next, LEFT)
        };
        let weight = FixedState::default().hash_one(node) as u32;
        *self.at(node) = Branch { priority, parent, children: [NONE; 2], size: 1, weight };
        self.adopt(parent, side, node);
        self.resize_from(parent, 1);
        while let parent @ 1.. = self.at(node).parent
            && self.at(parent).weight < weight
        {
            self.rotate_up(node);
        }
    }

    pub fn remove(&mut self, node: Node) {
        while let [left @ (1..), right @ (1..)] = self.at(node).children {
            let heavier = self.at(left).weight > self.at(right).weight;
            self.rotate_up(if heavier { left } else { right });
        }
        let Branch { parent, children, .. } = *self.at(node);
        self.adopt(parent, self.side(node), children[LEFT].max(children[RIGHT]));
        self.resize_from(parent, -1);
    }

    /// Which child of its parent a node is.
    fn side(&self, node: Node) -> usize {
        let parent = self.branches[node as usize].parent;
        usize::from(self.branches[parent as usize].children[RIGHT] == node)
    }

    fn adopt(&mut self, parent: Node, side: usize, child: Node) {
        match parent {
            NONE => self.root = child,
            _ => self.at(parent).children[side] = child,
        }
        if child != NONE {
            self.at(child).parent = parent;
        }
    }

    fn resize_from(&mut self, mut node: Node, change: i32) {
        while self.is_counted && node != NONE {
            let branch = self.at(node);
            branch.size = branch.size.wrapping_add_signed(change);
            node = branch.parent;
        }
    }

    fn rotate_up(&mut self, node: Node) {
        let (parent, side) = (self.at(node).parent, self.side(node));
        let (grandparent, inner) = (self.at(parent).parent, self.at(node).children[1 - side]);
        self.adopt(grandparent, self.side(parent), node);
        self.adopt(parent, side, inner);
        self.adopt(node, 1 - side, parent);
        if self.is_counted {
            let total = self.size(parent);
            self.at(parent).size = total - self.size(node) + self.size(inner);
            self.at(node).size = total;
        }
    }

    pub fn index_of(&self, mut node: Node) -> usize {
        let mut index = self.size(self.branches[node as usize].children[LEFT]);
        while let parent @ 1.. = self.branches[node as usize].parent {
            if self.side(node) == RIGHT {
                index += self.size(parent) - self.size(node);
            }
            node = parent;
        }
        index as usize
    }

    /// The node at `index`, which is in range.
    pub fn get(&self, index: usize) -> Node {
        let (mut node, mut index) = (self.root, index as u32);
        loop {
            let [left, right] = self.branches[node as usize].children;
            match index.checked_sub(self.size(left)) {
                None => node = left,
                Some(0) => return node,
                Some(beyond) => (node, index) = (right, beyond - 1),
            }
        }
    }

    /// In a line ordered by priority, the last node whose priority is at least `least`. It starts
    /// from the `first`, as a line that serves the highest is crowded with low ones at its back.
    pub fn last_from(&self, first: Node, least: Priority) -> Node {
        let (mut node, mut last) = (first, NONE);
        while node != NONE && self.branches[node as usize].priority >= least {
            (last, node) = (node, self.branches[node as usize].parent);
        }
        node = if last == NONE { NONE } else { self.branches[last as usize].children[RIGHT] };
        while node != NONE {
            let branch = &self.branches[node as usize];
            let holds = branch.priority >= least;
            last = std::hint::select_unpredictable(holds, node, last);
            node = branch.children[usize::from(holds)];
        }
        last
    }
}
