//! The rules by which a list or a resource lets an entity into its line.

use super::line::{Line, NONE, Node, Priority};
use crate::error::{Error, Result};
use crate::saving::{Reader, check, flag, records, size};
use std::ffi::CStr;

/// What SplitMix64 adds to its state with each draw.
const RANDOM_STEP: u64 = 0x9E37_79B9_7F4A_7C15;

/// Where a [`QueueList`](crate::QueueList) puts an arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Discipline {
    /// Last among those of its priority.
    Fifo,
    /// First among those of its priority.
    Lifo,
    /// At a uniformly random position, whatever its priority.
    Random,
}

impl Discipline {
    /// By their numbers in the C API and in saved bytes.
    pub(crate) const ALL: [Self; 3] = [Self::Fifo, Self::Lifo, Self::Random];

    /// "FIFO", "LIFO" or "RANDOM".
    pub fn abbreviation(self) -> &'static str {
        self.c_abbreviation().to_str().expect("ASCII")
    }

    pub(crate) fn c_abbreviation(self) -> &'static CStr {
        match self {
            Self::Fifo => c"FIFO",
            Self::Lifo => c"LIFO",
            Self::Random => c"RANDOM",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Position {
    Arrival,
    PutBack,
    After(Node),
}

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub discipline: Discipline,
    /// The most that may wait.
    pub limit: Option<usize>,
    /// The state of SplitMix64, which starts as the seed.
    pub random: u64,
}

impl Rules {
    pub fn new(discipline: Discipline) -> Self {
        Self { discipline, limit: None, random: 0 }
    }

    /// Whether an arrival would be turned away from a line of this length.
    #[inline(always)]
    pub fn is_full(&self, len: usize) -> bool {
        self.limit.is_some_and(|limit| len >= limit)
    }

    /// Whether the next arrival would be first in a line that is not empty. A full random line makes
    /// no draw, so nobody passes it.
    pub fn goes_first<E>(&self, line: &Line<E>, priority: Priority) -> bool {
        let first = line.at(line.first()).priority;
        match self.discipline {
            Discipline::Fifo => priority > first,
            Discipline::Lifo => priority >= first,
            Discipline::Random => !self.is_full(line.len()) && self.next_position(line.len()) == 0,
        }
    }

    /// For an arrival that `goes_first` and is served at once. It has used up its draw.
    pub fn pass_line(&mut self) {
        if self.discipline == Discipline::Random {
            self.use_up_draw();
        }
    }

    #[inline(always)]
    pub fn link<E>(&mut self, line: &mut Line<E>, node: Node, position: Position) {
        let priority = line.at(node).priority;
        match (position, self.discipline) {
            (Position::After(previous), _) => line.link_after(node, previous),
            (Position::PutBack, Discipline::Random) => line.link_after(node, NONE),
            (Position::Arrival, Discipline::Random) => self.link_at_random(line, node),
            (position, discipline) => {
                let last = matches!((position, discipline), (Position::Arrival, Discipline::Fifo));
                line.link_in_class(node, priority, last);
            }
        }
    }

    #[inline(never)]
    fn link_at_random<E>(&mut self, line: &mut Line<E>, node: Node) {
        let position = self.next_position(line.len());
        self.use_up_draw();
        line.link_after(node, position.checked_sub(1).map_or(NONE, |index| line.get(index)));
    }

    /// Where the next draw puts an arrival in a line of this length. A seed's positions are promised
    /// for every release, and its state is saved, so neither the generator nor the scaling is left
    /// to a library.
    fn next_position(&self, len: usize) -> usize {
        let state = self.random.wrapping_add(RANDOM_STEP);
        let mut mixed = (state ^ state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        let gaps = len as u128 + 1;
        ((u128::from(mixed ^ mixed >> 31) * gaps) >> 64) as usize
    }

    fn use_up_draw(&mut self) {
        self.random = self.random.wrapping_add(RANDOM_STEP);
    }

    /// Moves one who waits as if it had just arrived; in a random line it stays.
    pub fn set_priority<E>(&mut self, line: &mut Line<E>, node: Node, priority: Priority) {
        line.at_mut(node).priority = priority;
        if self.discipline != Discipline::Random {
            line.unlink(node);
            self.link(line, node, Position::Arrival);
        }
    }

    /// Links a node of a saved line, which come front to back.
    pub fn link_loaded<E>(&self, line: &mut Line<E>, node: Node) {
        match self.discipline {
            Discipline::Random => line.link_after(node, line.last()),
            _ => line.link_in_class(node, line.at(node).priority, true),
        }
    }

    pub fn save(&self) -> records::Rules {
        records::Rules {
            discipline: self.discipline as u8,
            has_limit: self.limit.is_some().into(),
            limit: (self.limit.unwrap_or(0) as u64).into(),
            random: self.random.into(),
        }
    }

    pub fn load(saved: &records::Rules) -> Result<Self> {
        let discipline =
            *Discipline::ALL.get(usize::from(saved.discipline)).ok_or(Error::Damaged)?;
        let limit = flag(saved.has_limit)?.then(|| size(saved.limit));
        check(limit.is_some() || saved.limit == 0)?;
        Ok(Self { discipline, limit, random: saved.random.get() })
    }

    /// Checks that these, front to back, can be a line under these rules at the time `now`.
    pub fn check_line<'a>(
        &self,
        line: impl Iterator<Item = &'a records::Waiter>,
        reader: &Reader,
        now: i64,
    ) -> Result {
        let mut before = None;
        for waiter in line {
            let (priority, _) = load_waiter(waiter, reader, now)?;
            check(self.discipline == Discipline::Random || before.is_none_or(|it| it >= priority))?;
            before = Some(priority);
        }
        Ok(())
    }
}

/// A saved entity's priority and time of arrival.
pub(super) fn load_waiter(
    saved: &records::Waiter,
    reader: &Reader,
    now: i64,
) -> Result<(Priority, i64)> {
    let priority = Priority::new(saved.priority.get()).or(Err(Error::Damaged))?;
    Ok((priority, reader.time_until(saved.since, now)?))
}
