//! The queue list: a waiting line, an index of its entities, and its statistics.

mod saving;
mod timing;

use super::line::{Line, Node, Priority, hash};
use super::recorder::Recorder;
use super::rules::{Discipline, Position, Rules};
use crate::clock::{Clock, Time};
use crate::error::{Error, Refused, Result};
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use timing::Source;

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
    line: Line<E>,
    rules: Rules,
    source: Source,
    recorder: Recorder,
    /// `C::CLOCK`, except in the C API, which passes either clock's keys as ticks.
    pub(crate) clock: Clock,
    time: PhantomData<C>,
}

type Inserted<E> = std::result::Result<(), Refused<E>>;

impl<E: Hash + Eq, C: Time> QueueList<E, C> {
    /// An empty list at time 0, with no limit on its length. Allocates nothing.
    pub fn new(discipline: Discipline) -> Self {
        Self {
            line: Line::new(),
            rules: Rules::new(discipline),
            source: Source::Own(0),
            recorder: Recorder::new(0, 0),
            clock: C::CLOCK,
            time: PhantomData,
        }
    }

    /// The list's discipline.
    pub fn discipline(&self) -> Discipline {
        self.rules.discipline
    }

    /// Limits the length, 0 being no limit. Lowering it evicts nobody.
    pub fn set_capacity(&mut self, capacity: usize) {
        self.rules.limit = (capacity != 0).then_some(capacity);
    }

    /// The limit on the length, or 0 for none.
    pub fn capacity(&self) -> usize {
        self.rules.limit.unwrap_or(0)
    }

    /// Seeds [`Discipline::Random`]. The default is 0; a seed gives one sequence in every release.
    pub fn set_seed(&mut self, seed: u64) {
        self.rules.random = seed;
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
        let position = self.find(anchor).map(|node| Position::After(self.line.at(node).previous()));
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
        self.rules.set_priority(&mut self.line, node, priority);
        Ok(())
    }

    /// Removes the first entity. Like every removal but a withdrawal, it records a wait.
    #[inline(always)]
    pub fn pop_first(&mut self) -> Option<E> {
        if self.is_empty() { None } else { Some(self.serve(self.line.first())) }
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
        Ok(self.line.entity(self.line.at(self.find(entity)?).next()))
    }

    /// The entity ahead of this one, if any.
    ///
    /// # Errors
    /// [`Error::NotFound`].
    pub fn pred(&self, entity: &E) -> Result<Option<&E>> {
        Ok(self.line.entity(self.line.at(self.find(entity)?).previous()))
    }

    /// The entities, front to back.
    pub fn iter(&self) -> impl Iterator<Item = &E> {
        self.line.nodes().map(|node| self.line.at(node).entity())
    }

    #[inline]
    fn find(&self, entity: &E) -> Result<Node> {
        self.line.find(hash(entity), |other| other == entity).ok_or(Error::NotFound)
    }

    #[inline(always)]
    fn add(&mut self, entity: E, priority: f64, position: Result<Position>) -> Inserted<E> {
        let (now, hash) = (self.catch_up(), hash(&entity));
        match self.admit(&entity, hash, priority, position) {
            Ok((priority, position)) => {
                let node = self.line.add(entity, hash, priority, now);
                self.rules.link(&mut self.line, node, position);
                self.recorder.length(self.clock, now, self.len());
            }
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
        let is_full = !matches!(position, Position::PutBack) && self.rules.is_full(self.len());
        let room = match self.line.has_room() {
            _ if is_full => Err(Error::Full),
            true => Ok(()),
            false => self.line.grow(),
        };
        self.recorder.count_refusal(room).map(|()| (priority, position))
    }

    #[inline(always)]
    fn serve(&mut self, node: Node) -> E {
        let now = self.catch_up();
        self.recorder.wait(self.clock, self.line.at(node).since, now);
        self.leave(node, now)
    }

    #[inline(always)]
    fn leave(&mut self, node: Node, now: i64) -> E {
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
