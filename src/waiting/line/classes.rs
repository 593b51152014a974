//! Where each priority class ends, for the usual line that has only a few.
//!
//! Invariants: `priorities` descend, padded with `NONE`, and include all that are in the line.
//! `ends[i]` is the last node whose priority is at least `priorities[i]`, so a class may be empty.
//! The loops have a fixed length, and compile to vector code without branches.

use super::{NONE, Node, Priority};

const MOST: usize = 8;

pub(super) struct Classes {
    priorities: [Priority; MOST],
    ends: [Node; MOST],
}

impl Classes {
    pub const fn new() -> Self {
        Self { priorities: [Priority::NONE; MOST], ends: [NONE; MOST] }
    }

    /// Puts `node` first or last in its class, and returns the node that it goes after.
    /// `None` if its class would be one too many.
    #[inline(always)]
    pub fn place(&mut self, node: Node, priority: Priority, last: bool) -> Option<Node> {
        let mut class = self.higher_than(priority);
        if self.priorities[class] != priority {
            class = self.add(priority)?;
        }
        let previous = if last { self.ends[class] } else { self.end_before(class) };
        self.extend(class, previous, node);
        Some(previous)
    }

    /// How many classes are higher, leaving the last out of account.
    #[inline(always)]
    fn higher_than(&self, priority: Priority) -> usize {
        self.priorities[..MOST - 1].iter().map(|&other| usize::from(other > priority)).sum()
    }

    #[inline]
    fn end_before(&self, class: usize) -> Node {
        *self.ends.get(class.wrapping_sub(1)).unwrap_or(&NONE)
    }

    #[cold]
    fn add(&mut self, priority: Priority) -> Option<usize> {
        if self.priorities[MOST - 1] != Priority::NONE {
            let empty = (0..MOST).find(|&class| self.ends[class] == self.end_before(class))?;
            self.priorities[empty..].rotate_left(1);
            self.ends[empty..].rotate_left(1);
            self.priorities[MOST - 1] = Priority::NONE;
        }
        let class = self.higher_than(priority);
        self.priorities[class..].rotate_right(1);
        self.ends[class..].rotate_right(1);
        self.priorities[class] = priority;
        self.ends[class] = self.end_before(class);
        Some(class)
    }

    pub fn linked(&mut self, node: Node, previous: Node, priority: Priority) {
        self.extend(self.higher_than(priority), previous, node);
    }

    /// From `class` on, classes that ended with `previous` now end with `node`.
    #[inline(always)]
    fn extend(&mut self, class: usize, previous: Node, node: Node) {
        const AFFECTED: [[u32; MOST]; 2] = [[0; MOST], [u32::MAX; MOST]];
        let affected = &AFFECTED.as_flattened()[MOST - class..][..MOST];
        for (end, mask) in self.ends.iter_mut().zip(affected) {
            *end ^= if *end == previous { previous ^ node } else { 0 } & mask;
        }
    }

    #[inline]
    pub fn unlinked(&mut self, node: Node, previous: Node) {
        self.ends = self.ends.map(|end| if end == node { previous } else { end });
    }
}
