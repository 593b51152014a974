//! The resource: identical servers, and a line in front of them.
//!
//! Everyone has one node of the line's table from request to release. A holder's is set aside, so
//! serving somebody only relinks it, and needs no memory.

mod indexed_heap;
mod quick;
mod saving;
pub(crate) mod stats;
mod victims;

use super::line::{Line, Node, Priority, hash};
use super::recorder::Recorder;
use super::rules::{Discipline, Position, Rules};
use crate::calendar::Calendar;
use crate::clock::follower::Follower;
use crate::clock::{Clock, Time};
use crate::error::{Error, Refused, Result};
use crate::memory::seldom;
use stats::Usage;
use std::fmt;
use std::hash::Hash;
use victims::Victims;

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

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    /// It waits again, after it was preempted.
    Resuming,
    Holding,
}

struct Request<E> {
    entity: E,
    units: usize,
    /// When it was made.
    at: i64,
    /// A holder's, among the victims.
    position: u32,
    state: State,
}

impl<E> Request<E> {
    #[inline(always)]
    fn new(entity: E, units: usize, at: i64) -> Self {
        Self { entity, units, at, position: 0, state: State::Waiting }
    }
}

/// Identical servers and the line in front of them. An entity either waits, or holds all the
/// servers that it asked for.
///
/// It takes its time from its calendar, and calls nothing: after any change but a request, call
/// [`serve_next`](Self::serve_next) until it gives `None`. A preemption is such a change, since its
/// victim may have had several servers.
///
/// A calendar's reset keeps the holders and the line, and restarts their times and the statistics.
/// Only requests and preemptions need memory. Costs are those of a
/// [`QueueList`](crate::QueueList), plus O(log holders) once there has been a preemption.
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
    line: Line<Request<E>>,
    rules: Rules,
    follower: Follower,
    clock: Clock,
    servers: usize,
    /// The servers that are held, which may be more than `servers` after those were lowered.
    busy: usize,
    victims: Option<Victims>,
    recorder: Recorder,
    usage: Usage,
}

type Requested<E> = std::result::Result<bool, Refused<E>>;

impl<E: Hash + Eq> Resource<E> {
    /// Idle servers, and an empty line with no limit. Allocates nothing.
    pub fn new<T, C: Time>(
        calendar: &Calendar<T, C>,
        servers: usize,
        discipline: Discipline,
    ) -> Self {
        let follower = Follower::new(calendar.shared_clock());
        Self {
            line: Line::new(),
            rules: Rules::new(discipline),
            clock: calendar.clock,
            servers,
            busy: 0,
            victims: None,
            recorder: Recorder::new(follower.now(), 0),
            usage: Usage::new(follower.now(), servers, 0),
            follower,
        }
    }

    /// For shifts and breakdowns; 0 is allowed. Lowering it evicts nobody.
    pub fn set_servers(&mut self, servers: usize) {
        let now = self.catch_up();
        self.servers = servers;
        self.note_on_duty(now);
    }

    /// How many may wait. 0 lets nobody, which makes a loss system; the default is `usize::MAX`.
    pub fn set_line_limit(&mut self, limit: usize) {
        self.rules.limit = (limit != usize::MAX).then_some(limit);
    }

    /// Seeds a line of [`Discipline::Random`].
    pub fn set_seed(&mut self, seed: u64) {
        self.rules.random = seed;
    }

    /// Asks for one server, as [`request_units`](Self::request_units) does. Says whether the entity
    /// got it; if not, it waits.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a NaN priority, [`Error::Duplicate`], [`Error::Full`], which
    /// counts as a refusal, and [`Error::OutOfMemory`], each with the entity.
    #[inline(always)]
    pub fn request(&mut self, entity: E, priority: f64) -> Requested<E> {
        self.request_units(entity, 1, priority)
    }

    /// Asks for servers that are given, and released, all together. Says whether the entity got
    /// them; if not, it waits.
    ///
    /// The line is strict: nobody is served while the first in it does not fit. So a request is
    /// granted at once if it fits and either nobody waits, or it would be first in line and the
    /// present first does not fit. It may ask for more servers than there are, and then waits for
    /// [`set_servers`](Self::set_servers).
    ///
    /// A request that fits while nobody waits draws no number from a random line. For any other, a
    /// draw decides whether it would be first. A random line that is full makes no draw and refuses
    /// it, though another full line lets a request pass that is granted at once.
    ///
    /// # Errors
    /// Those of [`request`](Self::request), and [`Error::InvalidArgument`] for 0 units.
    #[inline(always)]
    pub fn request_units(&mut self, entity: E, units: usize, priority: f64) -> Requested<E> {
        self.try_request(entity, units, priority)
            .or_else(|entity| self.request_slowly(entity, units, priority))
    }

    /// The long way to make a request, which handles every case.
    #[inline]
    pub(crate) fn request_slowly(
        &mut self,
        entity: E,
        units: usize,
        priority: f64,
    ) -> Requested<E> {
        let (now, hash) = (self.catch_up(), hash(&entity));
        let (priority, granted) = match self.admit(&entity, hash, units, priority) {
            Ok(admitted) => admitted,
            Err(error) => return Err(Refused { error, item: entity }),
        };
        let node = self.line.add(Request::new(entity, units, now), hash, priority, now);
        if granted {
            if seldom(self.waiting() > 0) {
                self.rules.pass_line();
            }
            self.recorder.zero_wait();
            self.start_holding(node);
            self.note_busy(now);
        } else {
            self.rules.link(&mut self.line, node, Position::Arrival);
            self.recorder.length(self.clock, now, self.line.len());
        }
        Ok(granted)
    }

    /// Frees a holder's servers. Returns the entity and the time since its request.
    #[inline(always)]
    pub fn release(&mut self, entity: &E) -> Option<(E, f64)> {
        self.try_release(entity).or_else(|| self.release_slowly(entity))
    }

    #[inline]
    pub(crate) fn release_slowly(&mut self, entity: &E) -> Option<(E, f64)> {
        let (now, busy) = (self.catch_up(), self.busy);
        let node = self.find_holder(entity)?;
        self.stop_holding(node);
        let request = self.line.free(node);
        self.usage.released += 1;
        self.note_fewer_busy(busy, now);
        Some((request.entity, self.clock.span(request.at, now)))
    }

    /// Gives the first in line its servers. `None` if nobody waits, or too few are free.
    #[inline(always)]
    pub fn serve_next(&mut self) -> Option<Served<&E>> {
        if !self.may_serve() {
            return None;
        }
        let served = self.try_serve().or_else(|| self.serve_slowly())?;
        Some(self.with_entity(served))
    }

    /// Removes a waiting entity that gives up. `None` for a holder too.
    pub fn withdraw(&mut self, entity: &E) -> Option<E> {
        let node = self.find(entity, hash(entity)).filter(|&node| !self.holds(node))?;
        let now = self.catch_up();
        let request = self.line.remove(node);
        self.recorder.withdrawn += 1;
        self.recorder.length(self.clock, now, self.line.len());
        Some(request.entity)
    }

    /// Gives an entity a new priority. One who waits moves as by
    /// [`QueueList::set_priority`](crate::QueueList::set_priority), and its wait runs on. A holder
    /// keeps its servers and its start.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a NaN priority, [`Error::NotFound`].
    pub fn set_priority(&mut self, entity: &E, priority: f64) -> Result {
        let priority = Priority::new(priority)?;
        let node = self.find(entity, hash(entity)).ok_or(Error::NotFound)?;
        if self.holds(node) {
            self.line.at_mut(node).priority = priority;
            self.victims.iter_mut().for_each(|victims| victims.update(&mut self.line, node));
        } else {
            self.rules.set_priority(&mut self.line, node, priority);
        }
        Ok(())
    }

    /// Starts afresh: removes everyone, records nothing, and restarts the statistics.
    pub fn reset(&mut self) {
        while let Some(node) = { self.line.nodes_aside().next() } {
            self.stop_holding(node);
            self.line.free(node);
        }
        while self.waiting() > 0 {
            self.line.remove(self.line.first());
        }
        self.reset_stats();
    }

    /// The number of servers that are held.
    #[inline]
    pub fn busy(&self) -> usize {
        self.busy
    }

    /// The length of the line.
    #[inline]
    pub fn waiting(&self) -> usize {
        self.line.len()
    }

    /// The holders in the order in which they started, then the line.
    pub fn iter(&self) -> impl Iterator<Item = &E> {
        let nodes = self.line.nodes_aside().chain(self.line.nodes());
        nodes.map(|node| &self.line.at(node).entity().entity)
    }

    /// Holders and those who wait.
    pub(crate) fn len(&self) -> usize {
        self.line.len_aside() + self.line.len()
    }

    /// Whether somebody waits, and a server is free.
    #[inline(always)]
    pub(crate) fn may_serve(&self) -> bool {
        self.busy < self.servers && self.waiting() > 0
    }

    #[inline(always)]
    fn can_serve(&self) -> bool {
        self.waiting() > 0 && self.fits(self.line.at(self.line.first()).entity().units)
    }

    #[inline]
    pub(crate) fn serve_slowly(&mut self) -> Option<Served<Node>> {
        if !self.can_serve() {
            return None;
        }
        let (now, node) = (self.catch_up(), self.line.first());
        let waiter = self.line.at(node);
        let (since, resumed) = (waiter.since, waiter.entity().state == State::Resuming);
        self.line.unlink(node);
        self.start_holding(node);
        self.recorder.length(self.clock, now, self.line.len());
        if !resumed {
            self.recorder.wait(self.clock, since, now);
        }
        self.note_busy(now);
        Some(Served { entity: node, waited: self.clock.span(since, now), resumed })
    }

    #[inline(always)]
    pub(crate) fn with_entity(
        &self,
        Served { entity, waited, resumed }: Served<Node>,
    ) -> Served<&E> {
        Served { entity: &self.line.at(entity).entity().entity, waited, resumed }
    }

    #[inline(always)]
    fn fits(&self, units: usize) -> bool {
        units <= self.servers.saturating_sub(self.busy)
    }

    /// A request's priority, and whether it is granted at once.
    #[inline(always)]
    fn admit(
        &mut self,
        entity: &E,
        hash: u32,
        units: usize,
        priority: f64,
    ) -> Result<(Priority, bool)> {
        let priority = Priority::new(priority)?;
        if units == 0 {
            return Err(Error::InvalidArgument);
        }
        self.check_is_new(entity, hash)?;
        let granted = self.fits(units) && (self.waiting() == 0 || self.goes_first(priority));
        if seldom(!granted && self.rules.is_full(self.waiting())) {
            self.recorder.count_refusal(Err(Error::Full))?;
        }
        self.make_room().map(|()| (priority, granted))
    }

    #[cold]
    fn goes_first(&self, priority: Priority) -> bool {
        !self.can_serve() && self.rules.goes_first(&self.line, priority)
    }

    #[inline(always)]
    fn find(&self, entity: &E, hash: u32) -> Option<Node> {
        self.line.find(hash, |request| request.entity == *entity)
    }

    #[inline(always)]
    fn find_holder(&self, entity: &E) -> Option<Node> {
        self.find(entity, hash(entity)).filter(|&node| self.holds(node))
    }

    #[inline(always)]
    fn holds(&self, node: Node) -> bool {
        self.line.at(node).entity().state == State::Holding
    }

    #[inline(always)]
    fn check_is_new(&self, entity: &E, hash: u32) -> Result {
        self.find(entity, hash).map_or(Ok(()), |_| Err(Error::Duplicate))
    }

    #[inline(always)]
    fn make_room(&mut self) -> Result {
        if self.line.has_room() { Ok(()) } else { self.grow() }
    }

    #[cold]
    fn grow(&mut self) -> Result {
        if let Some(victims) = &mut self.victims {
            victims.heap.reserve_for(self.line.capacity() + 1)?;
        }
        self.recorder.count_refusal(self.line.grow())
    }

    /// For a node that is not linked.
    #[inline(always)]
    fn start_holding(&mut self, node: Node) {
        let request = self.line.at_mut(node).entity_mut();
        request.state = State::Holding;
        self.busy += request.units;
        self.line.set_aside(node);
        if let Some(victims) = &mut self.victims {
            victims.add(&mut self.line, node);
        }
    }

    /// Leaves the node unlinked.
    #[inline(always)]
    fn stop_holding(&mut self, node: Node) {
        self.busy -= self.line.at(node).entity().units;
        self.line.unlink_aside(node);
        if let Some(victims) = &mut self.victims {
            victims.remove(&mut self.line, node);
        }
    }

    /// The present time. Whatever changes the resource calls this first.
    #[inline(always)]
    fn catch_up(&mut self) -> i64 {
        if let Some(start) = self.follower.missed_reset() {
            self.restart(start);
        }
        self.follower.now()
    }

    #[cold]
    fn restart(&mut self, start: i64) {
        self.follower.catch_up();
        self.line.for_each_mut(|it| (it.since, it.entity_mut().at) = (start, start));
        (self.recorder, self.usage) = self.fresh_stats(start);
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
