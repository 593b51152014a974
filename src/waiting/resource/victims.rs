//! Taking servers away from their holders, and finding who is weakest.
//!
//! Invariant: once somebody has asked for the weakest, `victims` has every holder, and room for as
//! many as the line has nodes. Until then a resource pays nothing for it.

use super::indexed_heap::{IndexedHeap, Keyed};
use super::{Request, Resource, State};
use crate::error::{Error, Refused, Result};
use crate::waiting::line::{Line, Node, Priority, hash};
use crate::waiting::rules::{Discipline, Position};
use std::cmp::Reverse;
use std::hash::Hash;

pub(super) struct Victim {
    priority: Priority,
    /// Rises with each start.
    number: u64,
    node: Node,
}

impl Keyed for Victim {
    fn key(&self) -> impl Ord {
        (self.priority, Reverse(self.number))
    }
}

pub(super) struct Victims {
    pub heap: IndexedHeap<Victim>,
    starts: u64,
}

fn note_position<E>(line: &mut Line<Request<E>>) -> impl FnMut(&Victim, usize) {
    |victim, position| line.at_mut(victim.node).entity_mut().position = position as u32
}

impl Victims {
    #[inline(never)]
    pub fn add<E>(&mut self, line: &mut Line<Request<E>>, node: Node) {
        self.starts += 1;
        let victim = Victim { priority: line.at(node).priority, number: self.starts, node };
        self.heap.push(victim, note_position(line));
    }

    #[inline(never)]
    pub fn remove<E>(&mut self, line: &mut Line<Request<E>>, node: Node) -> u64 {
        self.heap.remove(line.at(node).entity().position as usize, note_position(line)).number
    }

    /// After a holder's priority has changed.
    pub fn update<E>(&mut self, line: &mut Line<Request<E>>, node: Node) {
        let victim =
            Victim { number: self.remove(line, node), priority: line.at(node).priority, node };
        self.heap.push(victim, note_position(line));
    }
}

impl<E: Hash + Eq> Resource<E> {
    /// A request for one server that takes it from the [weakest](Self::next_victim) holder. Returns
    /// that victim, who loses all its servers, and waits for them at the head of its priority class.
    ///
    /// # Errors
    /// [`Error::NotFound`] if a server is free, or if those whose priority is at least this one
    /// hold as many servers as are on duty: make a plain request then. Also
    /// [`Error::InvalidArgument`] for a NaN priority, [`Error::Duplicate`] and
    /// [`Error::OutOfMemory`], each with the entity.
    pub fn preempt(&mut self, entity: E, priority: f64) -> std::result::Result<&E, Refused<E>> {
        let (now, hash) = (self.catch_up(), hash(&entity));
        let mut admit = || {
            let (priority, prepared) = (Priority::new(priority)?, self.prepare_victims());
            let surplus = self.busy.checked_sub(self.servers).ok_or(Error::NotFound)?;
            let victim = self.weakest().filter(|_| self.held_below(priority, surplus) > surplus);
            let victim = victim.ok_or(Error::NotFound)?;
            self.check_is_new(&entity, hash).and(prepared)?;
            self.make_room().map(|()| (priority, victim))
        };
        let (priority, victim) = match admit() {
            Ok(admitted) => admitted,
            Err(error) => return Err(Refused { error, item: entity }),
        };
        let busy = self.busy;
        self.take_servers(victim, true, now);
        let node = self.line.add(Request::new(entity, 1, now), hash, priority, now);
        self.start_holding(node);
        self.recorder.zero_wait();
        if self.busy != busy {
            self.note_fewer_busy(busy, now);
        }
        Ok(&self.line.at(victim).entity().entity)
    }

    /// Grants a request that does not fit, at the cost of holders of lower priority. More servers
    /// are then busy than are on duty. For as long as that is so, [`evict`](Self::evict) the
    /// [`next_victim`](Self::next_victim), and then serve the line.
    ///
    /// Unlike [`preempt`](Self::preempt), it takes several servers, lets you choose for each victim
    /// whether it waits again, and passes nobody in line who would be served before it.
    ///
    /// # Errors
    /// [`Error::NotFound`] if the request fits, if the holders of lower priority have too few
    /// servers to make it fit, or if it would not be first in line: make a plain request then. In
    /// a random line it is first only if nobody waits. Also [`Error::InvalidArgument`] for a NaN
    /// priority or 0 units, [`Error::Duplicate`] and [`Error::OutOfMemory`], each with the entity.
    pub fn overbook(
        &mut self,
        entity: E,
        units: usize,
        priority: f64,
    ) -> std::result::Result<(), Refused<E>> {
        let (now, hash) = (self.catch_up(), hash(&entity));
        let mut admit = || {
            let priority = Priority::new(priority)?;
            if units == 0 {
                return Err(Error::InvalidArgument);
            }
            let prepared = self.prepare_victims();
            if !self.may_overbook(units, priority) {
                return Err(Error::NotFound);
            }
            self.check_is_new(&entity, hash).and(prepared)?;
            self.make_room().map(|()| priority)
        };
        let priority = match admit() {
            Ok(priority) => priority,
            Err(error) => return Err(Refused { error, item: entity }),
        };
        let node = self.line.add(Request::new(entity, units, now), hash, priority, now);
        self.start_holding(node);
        self.recorder.zero_wait();
        self.note_busy(now);
        self.note_on_duty(now);
        Ok(())
    }

    fn may_overbook(&self, units: usize, priority: Priority) -> bool {
        let is_first = self.waiting() == 0
            || (self.rules.discipline != Discipline::Random
                && self.rules.goes_first(&self.line, priority));
        let booked = self.busy.checked_add(units);
        match booked.and_then(|booked| booked.checked_sub(self.servers)) {
            Some(excess @ 1..) => is_first && self.held_below(priority, excess - 1) >= excess,
            _ => false,
        }
    }

    /// The holder of the lowest priority, the latest to start among equals, and its priority.
    pub fn next_victim(&mut self) -> Option<(&E, f64)> {
        // Without the memory for a heap, a search will do.
        _ = self.prepare_victims();
        let holder = self.line.at(self.weakest()?);
        Some((&holder.entity().entity, holder.priority.get()))
    }

    /// Takes a holder's servers away, as a breakdown does. It counts as preempted, and neither as
    /// released nor as withdrawn. With `requeue` it joins the line as a victim of
    /// [`preempt`](Self::preempt) does. Otherwise it leaves, and is returned.
    ///
    /// # Errors
    /// [`Error::NotFound`], for one who waits too.
    pub fn evict(&mut self, entity: &E, requeue: bool) -> Result<Option<E>> {
        let node = self.find_holder(entity).ok_or(Error::NotFound)?;
        let (now, busy) = (self.catch_up(), self.busy);
        self.take_servers(node, requeue, now);
        self.note_fewer_busy(busy, now);
        Ok((!requeue).then(|| self.line.free(node).entity))
    }

    fn take_servers(&mut self, node: Node, requeue: bool, now: i64) {
        self.stop_holding(node);
        self.usage.preempted += 1;
        if requeue {
            let waiter = self.line.at_mut(node);
            (waiter.since, waiter.entity_mut().state) = (now, State::Resuming);
            self.rules.link(&mut self.line, node, Position::PutBack);
            self.recorder.length(self.clock, now, self.line.len());
        }
    }

    fn prepare_victims(&mut self) -> Result {
        if self.victims.is_none() {
            let mut victims = Victims { heap: IndexedHeap::new(), starts: 0 };
            victims.heap.reserve_for(self.line.capacity())?;
            let mut next = self.line.nodes_aside().next();
            while let Some(node) = next {
                victims.add(&mut self.line, node);
                next = Some(self.line.at(node).next()).filter(|&it| self.line.entity(it).is_some());
            }
            self.victims = Some(victims);
        }
        Ok(())
    }

    fn weakest(&self) -> Option<Node> {
        match &self.victims {
            Some(victims) => victims.heap.items().first().map(|victim| victim.node),
            None => self.line.nodes_aside().max_by_key(|&it| Reverse(self.line.at(it).priority)),
        }
    }

    /// The servers of the holders below this priority, counted only until they exceed `enough`.
    fn held_below(&self, priority: Priority, enough: usize) -> usize {
        let mut sum = 0;
        let mut add = |node: Node| {
            let holder = self.line.at(node);
            let counts = holder.priority < priority && sum <= enough;
            sum += if counts { holder.entity().units } else { 0 };
            counts
        };
        match &self.victims {
            Some(victims) => victims.heap.descend(0, &mut |victim| add(victim.node)),
            None => self.line.nodes_aside().for_each(|node| _ = add(node)),
        }
        sum
    }
}
