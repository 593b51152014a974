//! The resource: identical servers, and a queue list in front of them.
//!
//! Invariant: the holders have room for every entity here, so that serving needs no memory.

mod holders;
mod indexed_heap;
pub(crate) mod stats;

use crate::calendar::Calendar;
use crate::clock::Time;
use crate::error::{Error, Refused, Result};
use crate::memory::MAX_ITEMS;
use crate::waiting::line::{Node, Priority, hash};
use crate::waiting::queue_list::{Discipline, Position, QueueList};
use holders::Holders;
use stats::Usage;
use std::fmt;
use std::hash::{Hash, Hasher};

/// An entity that [`Resource::serve_next`] has given a server.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Served<E> {
    /// The new holder.
    pub entity: E,
    /// How long it has just waited.
    pub waited: f64,
    /// Whether it had been preempted.
    pub resumed: bool,
}

struct Request<E> {
    entity: E,
    /// For a victim of preemption, the time of its request.
    resumes: Option<i64>,
}

impl<E: PartialEq> PartialEq for Request<E> {
    fn eq(&self, other: &Self) -> bool {
        self.entity == other.entity
    }
}

impl<E: Eq> Eq for Request<E> {}

impl<E: Hash> Hash for Request<E> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.entity.hash(state);
    }
}

/// Identical servers and the line in front of them. An entity waits, or holds one server.
///
/// It follows its calendar as a [`QueueList`] does, and calls nothing: after a release, or adding
/// servers, call [`serve_next`](Self::serve_next) until it gives `None`. A calendar's reset keeps
/// holders and line, and restarts their times and the statistics. Releasing, serving and
/// withdrawing need no memory. Costs are a list's, plus O(log servers) once there is preemption.
///
/// ```
/// use nextev::{Calendar, Discipline, Resource};
///
/// let mut calendar: Calendar<()> = Calendar::new()?;
/// let mut tills = Resource::new(&calendar, 1, Discipline::Fifo);
/// assert!(tills.request('a', 0.0)?);
/// assert!(!tills.request('b', 0.0)?);
/// calendar.advance_to(5)?;
/// assert_eq!(tills.release(&'a'), Some(('a', 5.0)));
/// assert_eq!(tills.serve_next().map(|served| served.waited), Some(5.0));
/// # Ok::<(), nextev::Error>(())
/// ```
pub struct Resource<E> {
    /// It keeps the time for the whole resource, as keys of either clock.
    list: QueueList<Request<E>>,
    holders: Holders<E>,
    servers: usize,
    usage: Usage,
}

impl<E: Hash + Eq> Resource<E> {
    /// Idle servers, and an empty line with no limit. Allocates nothing.
    pub fn new<T, C: Time>(
        calendar: &Calendar<T, C>,
        servers: usize,
        discipline: Discipline,
    ) -> Self {
        let mut list = QueueList::new(discipline);
        list.clock = calendar.clock;
        list.start_following(calendar.shared_clock());
        let usage = Usage::new(list.now(), servers, 0);
        Self { list, holders: Holders::new(), servers, usage }
    }

    /// For shifts and breakdowns; 0 is allowed. Lowering it evicts nobody.
    pub fn set_servers(&mut self, servers: usize) {
        let now = self.catch_up();
        self.servers = servers;
        self.note_on_duty(now);
    }

    /// How many may wait. 0 lets nobody, which makes a loss system; the default is `usize::MAX`.
    pub fn set_line_limit(&mut self, limit: usize) {
        self.list.limit = (limit != usize::MAX).then_some(limit);
    }

    /// Seeds a line of [`Discipline::Random`].
    pub fn set_seed(&mut self, seed: u64) {
        self.list.set_seed(seed);
    }

    /// Gives the entity a server if one is free and nobody waits, and otherwise puts it in line.
    /// Says whether it got a server.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a NaN priority, [`Error::Duplicate`], [`Error::Full`], which
    /// counts as a refusal, and [`Error::OutOfMemory`], each with the entity.
    #[inline]
    pub fn request(&mut self, entity: E, priority: f64) -> std::result::Result<bool, Refused<E>> {
        let (now, hash) = (self.catch_up(), hash(&entity));
        let granted = self.busy() < self.servers && self.list.is_empty();
        match self.admit(&entity, hash, priority, granted) {
            Err(error) => return Err(Refused { error, item: entity }),
            Ok(priority) if granted => {
                self.list.recorder.zero_wait();
                self.holders.add(entity, hash, priority, now);
                self.note_busy(now);
            }
            Ok(priority) => {
                let request = Request { entity, resumes: None };
                self.list.enter(request, hash, priority, Position::Arrival, now);
            }
        }
        Ok(granted)
    }

    /// A request that takes the server of the holder of the lowest priority, the latest to start
    /// among equals. Returns that victim, who joins the line as by [`QueueList::put_back`].
    ///
    /// # Errors
    /// [`Error::NotFound`] if a server is free or no holder's priority is lower: make a plain
    /// request then. Also [`Error::InvalidArgument`] for a NaN priority, [`Error::Duplicate`] and
    /// [`Error::OutOfMemory`], each with the entity.
    pub fn preempt(&mut self, entity: E, priority: f64) -> std::result::Result<&E, Refused<E>> {
        let (now, own_hash) = (self.catch_up(), hash(&entity));
        let mut admit = || {
            let priority = Priority::new(priority)?;
            let prepared = self.holders.prepare_victims(self.busy() + self.waiting());
            let is_weaker = |&node: &Node| self.holders.line.at(node).priority < priority;
            let victim = self.holders.weakest().filter(is_weaker);
            let victim = victim.filter(|_| self.busy() >= self.servers).ok_or(Error::NotFound)?;
            self.check_is_new(&entity, own_hash).and(prepared)?;
            self.list.make_room(Position::PutBack)?;
            self.make_room().map(|()| (priority, victim))
        };
        let (priority, victim) = match admit() {
            Ok(admitted) => admitted,
            Err(error) => return Err(Refused { error, item: entity }),
        };
        let held = self.holders.line.at(victim);
        let (old_priority, resumes) = (held.priority, Some(held.since));
        let hash = self.holders.line.hash_of(victim);
        let request = Request { entity: self.holders.remove(victim), resumes };
        self.holders.add(entity, own_hash, priority, now);
        self.list.recorder.zero_wait();
        self.usage.preempted += 1;
        let node = self.list.enter(request, hash, old_priority, Position::PutBack, now);
        Ok(&self.list.line.at(node).entity().entity)
    }

    /// Frees a holder's server. Returns the entity and the time since its request.
    #[inline]
    pub fn release(&mut self, entity: &E) -> Option<(E, f64)> {
        let node = self.holders.find(entity, hash(entity))?;
        let now = self.catch_up();
        let stayed = self.list.clock.span(self.holders.line.at(node).since, now);
        let entity = self.holders.remove(node);
        self.usage.released += 1;
        self.note_busy(now);
        if self.busy() >= self.servers {
            self.note_on_duty(now);
        }
        Some((entity, stayed))
    }

    /// Gives a free server to the first in line. `None` if nobody waits or no server is free.
    #[inline]
    pub fn serve_next(&mut self) -> Option<Served<&E>> {
        (self.busy() < self.servers && !self.list.is_empty()).then(|| self.serve_first())
    }

    #[inline(never)]
    fn serve_first(&mut self) -> Served<&E> {
        let (now, first) = (self.catch_up(), self.list.line.first());
        let (waiter, hash) = (self.list.line.at(first), self.list.line.hash_of(first));
        let (priority, since) = (waiter.priority, waiter.since);
        let Request { entity, resumes } = self.list.leave(first, now);
        if resumes.is_none() {
            self.list.recorder.wait(self.list.clock, since, now);
        }
        let node = self.holders.add(entity, hash, priority, resumes.unwrap_or(since));
        self.note_busy(now);
        let entity = &self.holders.line.at(node).entity().entity;
        Served { entity, waited: self.list.clock.span(since, now), resumed: resumes.is_some() }
    }

    /// Removes a waiting entity that gives up. `None` for a holder too.
    pub fn withdraw(&mut self, entity: &E) -> Option<E> {
        let node = self.find_waiting(entity, hash(entity))?;
        let now = self.catch_up();
        self.list.recorder.withdrawn += 1;
        Some(self.list.leave(node, now).entity)
    }

    /// Starts the next replication: removes everyone, records nothing, and restarts the statistics.
    pub fn reset(&mut self) {
        while self.busy() > 0 {
            self.holders.remove(self.holders.line.first());
        }
        self.list.reset();
        self.reset_stats();
    }

    /// The number of holders.
    #[inline]
    pub fn busy(&self) -> usize {
        self.holders.line.len()
    }

    /// The length of the line.
    #[inline]
    pub fn waiting(&self) -> usize {
        self.list.len()
    }

    /// The holders in the order in which they started, then the line.
    pub fn iter(&self) -> impl Iterator<Item = &E> {
        let holders = self.holders.line.entities().map(|holder| &holder.entity);
        holders.chain(self.list.iter().map(|request| &request.entity))
    }

    #[inline(always)]
    fn admit(&mut self, entity: &E, hash: u32, priority: f64, granted: bool) -> Result<Priority> {
        let priority = Priority::new(priority)?;
        self.check_is_new(entity, hash)?;
        if !granted {
            self.list.make_room(Position::Arrival)?;
        }
        self.make_room().map(|()| priority)
    }

    #[inline(always)]
    fn find_waiting(&self, entity: &E, hash: u32) -> Option<Node> {
        self.list.line.find(hash, |request| request.entity == *entity)
    }

    #[inline(always)]
    fn check_is_new(&self, entity: &E, hash: u32) -> Result {
        let waits = !self.list.is_empty() && self.find_waiting(entity, hash).is_some();
        if waits || self.holders.find(entity, hash).is_some() {
            Err(Error::Duplicate)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn make_room(&mut self) -> Result {
        match self.busy() + self.waiting() {
            MAX_ITEMS.. => Err(Error::Full),
            here => self.holders.reserve_for(here + 1),
        }
    }

    #[inline(always)]
    fn note_busy(&mut self, now: i64) {
        self.usage.busy.set(self.list.clock, now, f64::from(self.busy() as u32));
    }

    #[inline(never)]
    fn note_on_duty(&mut self, now: i64) {
        self.usage.on_duty.set(self.list.clock, now, self.servers.max(self.busy()) as f64);
    }

    /// The present time. Whatever changes the resource calls this first.
    #[inline(always)]
    fn catch_up(&mut self) -> i64 {
        if let Some(start) = self.list.missed_reset() {
            self.restart(start);
        }
        self.list.now()
    }

    #[cold]
    fn restart(&mut self, start: i64) {
        self.list.catch_up();
        self.list.line.for_each_mut(|waiter| {
            waiter.entity_mut().resumes.iter_mut().for_each(|requested| *requested = start);
        });
        self.holders.line.for_each_mut(|holder| holder.since = start);
        self.usage = Usage::new(start, self.servers, self.busy());
    }
}

impl<E: Hash + Eq> fmt::Debug for Resource<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resource")
            .field("servers", &self.servers)
            .field("busy", &self.busy())
            .field("waiting", &self.waiting())
            .finish_non_exhaustive()
    }
}
