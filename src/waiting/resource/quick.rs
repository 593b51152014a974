//! The quick ways to request, release and serve, which make no call.
//!
//! They are for the usual resource, whose line is first come, first served, whose requests are for
//! one server, and which preempts nobody. Each does all that the long way would, or nothing.

use super::{Request, Resource, Served, State};
use crate::memory::seldom;
use crate::waiting::line::{Newcomer, Node, Priority, hash};
use crate::waiting::rules::Discipline;
use std::hash::Hash;

impl<E: Hash + Eq> Resource<E> {
    /// Gives the entity back if the request takes the long way.
    #[inline(always)]
    pub(crate) fn try_request(
        &mut self,
        entity: E,
        units: usize,
        priority: f64,
    ) -> Result<bool, E> {
        let hash = hash(&entity);
        let Some(now) = self.usual_now() else { return Err(entity) };
        let Some(priority) = Priority::try_new(priority) else { return Err(entity) };
        if seldom(units != 1) {
            return Err(entity);
        }
        let request = Request::new(entity, 1, now);
        let newcomer = Newcomer { entity: request, hash, priority, since: now };
        let is_granted = self.waiting() == 0 && self.busy < self.servers;
        let added = if is_granted { self.try_grant(newcomer) } else { self.try_queue(newcomer) };
        added.map(|()| is_granted).map_err(|request| request.entity)
    }

    #[inline(always)]
    fn try_grant(&mut self, mut it: Newcomer<Request<E>>) -> Result<(), Request<E>> {
        it.entity.state = State::Holding;
        let now = it.since;
        self.line.try_add_aside(it, || self.usage.busy.try_add(self.clock, now, 1.0))?;
        self.busy += 1;
        self.recorder.zero_wait();
        Ok(())
    }

    /// It passes nobody, since all in line have its priority.
    #[inline(always)]
    fn try_queue(&mut self, it: Newcomer<Request<E>>) -> Result<(), Request<E>> {
        let is_fifo = self.rules.discipline == Discipline::Fifo;
        if seldom(!is_fifo) || seldom(self.rules.is_full(self.waiting())) {
            return Err(it.entity);
        }
        let now = it.since;
        self.line.try_add_last(it, || self.recorder.try_arrival(self.clock, now))
    }

    /// `None` if the release takes the long way.
    #[inline(always)]
    pub(crate) fn try_release(&mut self, entity: &E) -> Option<(E, f64)> {
        let hash = hash(entity);
        let now = self.usual_now()?;
        if seldom(self.busy > self.servers) {
            return None;
        }
        let mut stayed = 0.0;
        let request = self.line.try_remove_aside(hash, |request| {
            if !request.is_for_one(State::Holding) || seldom(request.entity != *entity) {
                return None;
            }
            self.clock.specialise(
                #[inline(always)]
                |clock| {
                    stayed = clock.try_span(request.at, now)?;
                    self.usage.busy.try_add(clock, now, -1.0)
                },
            )
        })?;
        self.busy -= 1;
        self.usage.released += 1;
        Some((request.entity, stayed))
    }

    /// `None` if serving takes the long way. Needs `may_serve`.
    #[inline(always)]
    pub(crate) fn try_serve(&mut self) -> Option<Served<Node>> {
        debug_assert!(self.may_serve());
        let now = self.usual_now()?;
        // Mostly a server has just been released.
        let recorded_busy = self.usage.busy.value_set_at(now)?;
        let (node, waited) = self.line.try_set_first_aside(|request, since| {
            if !request.is_for_one(State::Waiting) {
                return None;
            }
            let waited = self.clock.specialise(
                #[inline(always)]
                |clock| self.recorder.try_service(clock, since, now),
            )?;
            request.state = State::Holding;
            Some(waited)
        })?;
        *recorded_busy += 1.0;
        self.busy += 1;
        Some(Served { entity: node, waited, resumed: false })
    }

    /// The present time, unless the calendar has been reset, the holders are kept in order, or so
    /// many servers are busy that an `f64` could not count them one by one.
    #[inline(always)]
    fn usual_now(&self) -> Option<i64> {
        if seldom(self.follower.missed_reset().is_some())
            || seldom(self.victims.is_some())
            || seldom(self.busy > i32::MAX as usize)
        {
            return None;
        }
        debug_assert!(self.usage.busy.value() == self.busy as f64);
        Some(self.follower.now())
    }
}

impl<E> Request<E> {
    #[inline(always)]
    fn is_for_one(&self, state: State) -> bool {
        !seldom(self.state != state) && !seldom(self.units != 1)
    }
}
