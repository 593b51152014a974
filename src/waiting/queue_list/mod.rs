//! The queue list: a waiting line, an index of its entities, and its statistics.

mod timing;

use crate::clock::{Clock, Time};
use crate::error::{Error, Refused, Result};
use crate::memory::MAX_ITEMS;
use crate::waiting::line::{Line, NONE, Node, Priority, hash};
use crate::waiting::recorder::Recorder;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::ffi::CStr;
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use timing::Source;

/// Where a [`QueueList`] puts an arrival.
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

/// A waiting line in order of higher priority, then its [`Discipline`], with statistics.
///
/// An entity is in a list at most once. Priorities may be infinite, but not NaN. Operations cost
/// O(1) while there are at most eight priorities and nobody asks for a position, and expected,
/// amortised O(log n) otherwise. Only insertions allocate. A list holds up to 2³⁰ entities.
///
/// ```
/// use nextev::{Discipline, QueueList};
///
/// let mut line = QueueList::new(Discipline::Fifo);
/// line.insert("regular", 0.0)?;
/// line.insert("urgent", 1.0)?;
/// line.set_time(4)?;
/// assert_eq!(line.pop_first(), Some("urgent"));
/// assert_eq!(line.stats().mean_wait, 4.0);
/// # Ok::<(), nextev::Error>(())
/// ```
pub struct QueueList<E, C: Time = i64> {
    pub(crate) line: Line<E>,
    discipline: Discipline,
    pub(crate) limit: Option<usize>,
    random: SplitMix64,
    source: Source,
    pub(crate) recorder: Recorder,
    /// `C::CLOCK`, except in the C API, which passes either clock's keys as ticks.
    pub(crate) clock: Clock,
    time: PhantomData<C>,
}

#[derive(Clone, Copy)]
pub(crate) enum Position {
    Arrival,
    PutBack,
    After(Node),
}

type Inserted<E> = std::result::Result<(), Refused<E>>;

impl<E: Hash + Eq, C: Time> QueueList<E, C> {
    /// An empty list at time 0, with no limit on its length. Allocates nothing.
    pub fn new(discipline: Discipline) -> Self {
        Self {
            line: Line::new(),
            discipline,
            limit: None,
            random: SplitMix64::seed_from_u64(0),
            source: Source::Own(0),
            recorder: Recorder::new(0, 0),
            clock: C::CLOCK,
            time: PhantomData,
        }
    }

    /// The list's discipline.
    pub fn discipline(&self) -> Discipline {
        self.discipline
    }

    /// Limits the length, 0 being no limit. Lowering it evicts nobody.
    pub fn set_capacity(&mut self, capacity: usize) {
        self.limit = (capacity != 0).then_some(capacity);
    }

    /// The limit on the length, or 0 for none.
    pub fn capacity(&self) -> usize {
        self.limit.unwrap_or(0)
    }

    /// Seeds [`Discipline::Random`]. The default is 0; a seed gives one sequence in every release.
    pub fn set_seed(&mut self, seed: u64) {
        self.random = SplitMix64::seed_from_u64(seed);
    }

    /// Adds an arrival.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a NaN priority, [`Error::Duplicate`], [`Error::Full`], which
    /// counts as a refusal in the statistics, and [`Error::OutOfMemory`], each with the entity.
    #[inline]
    pub fn insert(&mut self, entity: E, priority: f64) -> Inserted<E> {
        self.add(entity, priority, Ok(Position::Arrival))
    }

    /// Adds a preempted entity at the head of its priority class, even if the list is full.
    /// Under [`Discipline::Random`] it goes first. Its wait starts again.
    ///
    /// # Errors
    /// Those of [`insert`](Self::insert).
    pub fn put_back(&mut self, entity: E, priority: f64) -> Inserted<E> {
        self.add(entity, priority, Ok(Position::PutBack))
    }

    /// Adds an entity just before `anchor`, with the anchor's priority.
    ///
    /// # Errors
    /// [`Error::NotFound`], and those of [`insert`](Self::insert).
    pub fn insert_before(&mut self, entity: E, anchor: &E) -> Inserted<E> {
        let position = self.find(anchor).map(|node| Position::After(self.line.at(node).previous));
        self.add(entity, self.priority(anchor).unwrap_or(0.0), position)
    }

    /// Adds an entity just after `anchor`, with the anchor's priority.
    ///
    /// # Errors
    /// [`Error::NotFound`], and those of [`insert`](Self::insert).
    pub fn insert_after(&mut self, entity: E, anchor: &E) -> Inserted<E> {
        let position = self.find(anchor).map(Position::After);
        self.add(entity, self.priority(anchor).unwrap_or(0.0), position)
    }

    /// Moves the entity as if it had just arrived; under [`Discipline::Random`] it stays.
    /// Its wait runs on, and no statistic changes.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a NaN priority, [`Error::NotFound`].
    pub fn set_priority(&mut self, entity: &E, priority: f64) -> Result {
        let priority = Priority::new(priority)?;
        let node = self.find(entity)?;
        self.line.at_mut(node).priority = priority;
        if self.discipline != Discipline::Random {
            self.line.unlink(node);
            self.link(node, priority, Position::Arrival);
        }
        Ok(())
    }

    /// Removes the first entity. Like every removal but a withdrawal, it records a wait.
    #[inline(always)]
    pub fn pop_first(&mut self) -> Option<E> {
        (!self.is_empty()).then(|| self.serve(self.line.first()))
    }

    /// Removes the last entity.
    pub fn pop_last(&mut self) -> Option<E> {
        (!self.is_empty()).then(|| self.serve(self.line.last()))
    }

    /// Removes an entity.
    pub fn remove(&mut self, entity: &E) -> Option<E> {
        self.find(entity).ok().map(|node| self.serve(node))
    }

    /// Removes the entity at a position, 0 being the front.
    pub fn remove_at(&mut self, index: usize) -> Option<E> {
        (index < self.len()).then(|| self.serve(self.line.get(index)))
    }

    /// Removes an entity that gives up. It counts as withdrawn, and its wait is not recorded.
    pub fn withdraw(&mut self, entity: &E) -> Option<E> {
        let node = self.find(entity).ok()?;
        let now = self.catch_up();
        self.recorder.withdrawn += 1;
        Some(self.leave(node, now))
    }

    /// Removes every entity, front to back, and records their waits.
    pub fn clear(&mut self) {
        while self.pop_first().is_some() {}
    }

    /// The number of entities.
    #[inline]
    pub fn len(&self) -> usize {
        self.line.len()
    }

    /// Whether nobody waits.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the entity is in the list.
    pub fn contains(&self, entity: &E) -> bool {
        self.find(entity).is_ok()
    }

    /// The entity at the front.
    pub fn first(&self) -> Option<&E> {
        self.line.entity(self.line.first())
    }

    /// The entity at the back.
    pub fn last(&self) -> Option<&E> {
        self.line.entity(self.line.last())
    }

    /// The entity at a position.
    pub fn get(&self, index: usize) -> Option<&E> {
        self.line.entity((index < self.len()).then(|| self.line.get(index))?)
    }

    /// An entity's position.
    pub fn index_of(&self, entity: &E) -> Option<usize> {
        self.find(entity).ok().map(|node| self.line.index_of(node))
    }

    /// An entity's priority.
    pub fn priority(&self, entity: &E) -> Option<f64> {
        self.find(entity).ok().map(|node| self.line.at(node).priority.get())
    }

    /// The entity behind this one, if any, in O(1). It allows a walk that removes as it goes:
    ///
    /// ```
    /// # let mut line: nextev::QueueList<u32> = nextev::QueueList::new(nextev::Discipline::Fifo);
    /// # (1..=4).try_for_each(|entity| line.insert(entity, 0.0))?;
    /// let mut next = line.first().copied();
    /// while let Some(entity) = next {
    ///     next = line.succ(&entity)?.copied();
    ///     if entity % 2 == 0 {
    ///         line.withdraw(&entity);
    ///     }
    /// }
    /// assert!(line.iter().eq(&[1, 3]));
    /// # Ok::<(), nextev::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotFound`].
    pub fn succ(&self, entity: &E) -> Result<Option<&E>> {
        Ok(self.line.entity(self.line.at(self.find(entity)?).next))
    }

    /// The entity ahead of this one, if any.
    ///
    /// # Errors
    /// [`Error::NotFound`].
    pub fn pred(&self, entity: &E) -> Result<Option<&E>> {
        Ok(self.line.entity(self.line.at(self.find(entity)?).previous))
    }

    /// The entities, front to back.
    pub fn iter(&self) -> impl Iterator<Item = &E> {
        self.line.entities()
    }

    #[inline]
    fn find(&self, entity: &E) -> Result<Node> {
        self.line.find(hash(entity), |other| other == entity).ok_or(Error::NotFound)
    }

    #[inline(always)]
    fn add(&mut self, entity: E, priority: f64, position: Result<Position>) -> Inserted<E> {
        let (now, hash) = (self.catch_up(), hash(&entity));
        match self.admit(&entity, hash, priority, position) {
            Ok((priority, position)) => _ = self.enter(entity, hash, priority, position, now),
            Err(error) => return Err(Refused { error, item: entity }),
        }
        Ok(())
    }

    #[inline(always)]
    fn admit(
        &mut self,
        entity: &E,
        hash: u32,
        priority: f64,
        position: Result<Position>,
    ) -> Result<(Priority, Position)> {
        let (priority, position) = (Priority::new(priority)?, position?);
        if self.line.find(hash, |other| other == entity).is_some() {
            return Err(Error::Duplicate);
        }
        self.make_room(position).map(|()| (priority, position))
    }

    #[inline(always)]
    pub(crate) fn make_room(&mut self, position: Position) -> Result {
        let limit = self.limit.filter(|_| !matches!(position, Position::PutBack));
        if self.len() >= limit.unwrap_or(MAX_ITEMS).min(MAX_ITEMS) {
            self.recorder.refused += 1;
            return Err(Error::Full);
        }
        self.line.reserve_for(self.len() + 1)
    }

    /// Needs `make_room`.
    #[inline(always)]
    pub(crate) fn enter(
        &mut self,
        entity: E,
        hash: u32,
        priority: Priority,
        position: Position,
        now: i64,
    ) -> Node {
        let node = self.line.add(entity, hash, priority, now);
        self.link(node, priority, position);
        self.recorder.length(self.clock, now, self.len());
        node
    }

    #[inline(always)]
    fn link(&mut self, node: Node, priority: Priority, position: Position) {
        match (position, self.discipline) {
            (Position::After(previous), _) => self.line.link_after(node, previous),
            (Position::PutBack, Discipline::Random) => self.line.link_after(node, NONE),
            (Position::Arrival, Discipline::Random) => {
                let previous = self.random_gap();
                self.line.link_after(node, previous);
            }
            (Position::Arrival, Discipline::Fifo) => self.line.link_in_class(node, priority, true),
            _ => self.line.link_in_class(node, priority, false),
        }
    }

    /// Scaled here, not by a library, so that a seed's positions can never change.
    fn random_gap(&mut self) -> Node {
        // The arrival is counted already.
        let gaps = self.len() as u128;
        let position = ((u128::from(self.random.next_u64()) * gaps) >> 64) as usize;
        position.checked_sub(1).map_or(NONE, |index| self.line.get(index))
    }

    #[inline(always)]
    fn serve(&mut self, node: Node) -> E {
        let now = self.catch_up();
        self.recorder.wait(self.clock, self.line.at(node).since, now);
        self.leave(node, now)
    }

    #[inline(always)]
    pub(crate) fn leave(&mut self, node: Node, now: i64) -> E {
        let entity = self.line.remove(node);
        self.recorder.length(self.clock, now, self.len());
        entity
    }
}

impl<E: Hash + Eq + fmt::Debug, C: Time> fmt::Debug for QueueList<E, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
