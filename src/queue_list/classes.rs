//! Where each priority class ends, for the usual line that has only a few.
//!
//! Invariants: `priorities` descend, padded with NaN, and include all that are in the line.
//! `ends[i]` is the last node whose priority is at least `priorities[i]`, so a class may be empty.
//! The loops have a fixed length, and compile to vector code without branches.

use super::line::{NONE, Node};

const MOST: usize = 8;

pub(super) struct Classes {
    priorities: [f64; MOST],
    ends: [Node; MOST],
}

impl Classes {
    pub const fn new() -> Self {
        Self { priorities: [f64::NAN; MOST], ends: [NONE; MOST] }
    }

    /// The last node before the class of `priority`, and the last before the classes after it.
    /// `None` if that class would be one too many.
    #[inline]
    pub fn bounds(&mut self, priority: f64) -> Option<(Node, Node)> {
        let mut class = self.higher_than(priority);
        if self.priorities.get(class) != Some(&priority) {
            class = self.add(priority)?;
        }
        Some((self.end_before(class), self.ends[class]))
    }

    #[inline]
    fn higher_than(&self, priority: f64) -> usize {
        self.priorities.iter().filter(|&&it| it > priority).count()
    }

    #[inline]
    fn end_before(&self, class: usize) -> Node {
        *self.ends.get(class.wrapping_sub(1)).unwrap_or(&NONE)
    }

    #[cold]
    fn add(&mut self, priority: f64) -> Option<usize> {
        if !self.priorities[MOST - 1].is_nan() {
            let empty = (0..MOST).find(|&class| self.ends[class] == self.end_before(class))?;
            self.priorities[empty..].rotate_left(1);
            self.ends[empty..].rotate_left(1);
            self.priorities[MOST - 1] = f64::NAN;
        }
        let class = self.higher_than(priority);
        self.priorities[class..].rotate_right(1);
        self.ends[class..].rotate_right(1);
        self.priorities[class] = priority;
        self.ends[class] = self.end_before(class);
        Some(class)
    }

    #[inline]
    pub fn linked(&mut self, node: Node, previous: Node, priority: f64) {
        for (end, &class) in self.ends.iter_mut().zip(&self.priorities) {
            *end = if (*end == previous) & (priority >= class) { node } else { *end };
        }
    }

    #[inline]
    pub fn unlinked(&mut self, node: Node, previous: Node) {
        self.ends = self.ends.map(|end| if end == node { previous } else { end });
    }
}
