//! Finds an entity's node: a hash table chained through node numbers.
//!
//! A line adds and removes an entry for every customer. A general table spends a quarter of the
//! list's instructions on that, while one that knows the node and keeps its hash needs few.
//!
//! Invariants: `heads` is at least `SPARSENESS` times as long as there are
//! entries, so that most chains are empty. `links` covers every node in the table.

use super::{NONE, Node};
use crate::error::Result;
use crate::memory::reserve;

const SPARSENESS: usize = 3;

#[derive(Clone, Copy, Default)]
struct Link {
    hash: u32,
    next: Node,
}

#[derive(Default)]
pub(super) struct Index {
    heads: Vec<Node>,
    links: Vec<Link>,
}

impl Index {
    /// Makes room for every node below `nodes`.
    pub fn reserve(&mut self, nodes: usize) -> Result {
        let missing = nodes.saturating_sub(self.links.len());
        reserve(&mut self.links, missing)?;
        self.links.extend((0..missing).map(|_| Link::default()));
        if nodes > self.heads.len() / SPARSENESS {
            let size = nodes.saturating_mul(2 * SPARSENESS).min(u32::MAX as usize);
            let mut heads = Vec::new();
            reserve(&mut heads, size)?;
            heads.resize(size, NONE);
            for mut node in std::mem::replace(&mut self.heads, heads) {
                while node != NONE {
                    let Link { hash, next } = self.links[node as usize];
                    self.insert(node, hash);
                    node = next;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn chain(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.heads.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, is_it: impl Fn(Node) -> bool) -> Option<Node> {
        let mut node = *self.heads.get(self.chain(hash))?;
        while node != NONE {
            let link = self.links[node as usize];
            if link.hash == hash && is_it(node) {
                return Some(node);
            }
            node = link.next;
        }
        None
    }

    #[inline(always)]
    pub fn hash_of(&self, node: Node) -> u32 {
        self.links[node as usize].hash
    }

    #[inline(always)]
    pub fn insert(&mut self, node: Node, hash: u32) {
        let chain = self.chain(hash);
        let next = std::mem::replace(&mut self.heads[chain], node);
        self.links[node as usize] = Link { hash, next };
    }

    #[inline(always)]
    pub fn remove(&mut self, node: Node) {
        let Link { hash, next } = self.links[node as usize];
        let chain = self.chain(hash);
        let mut before = &mut self.heads[chain];
        while *before != node {
            let skipped = *before as usize;
            before = &mut self.links[skipped].next;
        }
        *before = next;
    }
}
