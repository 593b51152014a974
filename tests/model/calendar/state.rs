//! What a calendar should hold, kept the naive way.

use crate::model::clock::{Clock, Ordered};
use crate::model::{NOT_FOUND, OK};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

pub const POST: u32 = 0;
pub const RESCHEDULE: u32 = 1;
pub const CANCEL: u32 = 2;
pub const RUN: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event<C> {
    pub time: C,
    pub priority: i64,
    pub token: u64,
    pub data: usize,
}

type Order<C> = (Ordered<C>, Reverse<i64>, i64);

#[derive(Clone, Default)]
pub struct State<C> {
    pub now: C,
    pub pending: BTreeMap<Order<C>, Event<C>>,
    pub by_token: HashMap<u64, Order<C>>,
    /// Every token ever issued, stale ones too.
    pub issued: Vec<u64>,
    /// Each series' first time, period and present occurrence.
    pub series: BTreeMap<u64, (C, C, u64)>,
    pub passive: HashSet<u64>,
    pub first_refusal: i32,
    pub interrupted: bool,
    pub calls: i64,
    pub concurrent: u64,
    /// Instants, events, most.
    pub same_time: [u64; 3],
    pub limit: u64,
    pub fingerprint: Option<u64>,
    /// While tracing, what the hook should have been told.
    pub trace: Option<Vec<(u32, Event<C>)>>,
}

impl<C: Clock> State<C> {
    pub fn first(&self) -> Option<Event<C>> {
        self.pending.values().next().copied()
    }

    pub fn get(&self, token: u64) -> Option<Event<C>> {
        self.by_token.get(&token).map(|order| self.pending[order])
    }

    pub fn put(&mut self, action: u32, event: Event<C>, ahead: bool) {
        self.calls += 1;
        let turn = if ahead { -self.calls } else { self.calls };
        let order = (Ordered(event.time), Reverse(event.priority), turn);
        let old = self.by_token.insert(event.token, order);
        assert_eq!(old.and_then(|old| self.pending.remove(&old)).is_some(), action == RESCHEDULE);
        self.pending.insert(order, event);
        self.trace.iter_mut().for_each(|trace| trace.push((action, event)));
    }

    pub fn remove(&mut self, action: u32, token: u64) -> Event<C> {
        self.calls += 1;
        self.series.remove(&token);
        self.passive.remove(&token);
        let event = self.pending.remove(&self.by_token.remove(&token).unwrap()).unwrap();
        self.trace.iter_mut().for_each(|trace| trace.push((action, event)));
        event
    }

    pub fn take(&mut self) -> Event<C> {
        let token = self.first().unwrap().token;
        let (series, is_passive) =
            (self.series.get(&token).copied(), self.passive.contains(&token));
        let event = self.remove(RUN, token);
        if let Some((first, period, number)) = series
            && let time = first.occurrence(period, number + 1)
            && time.is_valid()
        {
            let trace = self.trace.take();
            self.put(POST, Event { time, ..event }, false);
            self.series.insert(token, (first, period, number + 1));
            self.passive.extend(is_passive.then_some(token));
            self.trace = trace;
        }
        self.advance(event.time);
        self.concurrent += 1;
        let [instants, events, most] = self.same_time;
        let fresh = u64::from(self.concurrent == 1);
        self.same_time = [instants + fresh, events + 1, most.max(self.concurrent)];
        // As docs/guarantees.md defines it.
        if let Some(hash) = &mut self.fingerprint {
            for word in [event.time.bits(), event.priority as u64] {
                *hash = (*hash ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                *hash ^= *hash >> 32;
            }
        }
        event
    }

    pub fn advance(&mut self, time: C) {
        if time > self.now {
            (self.now, self.concurrent) = (time, 0);
        }
    }

    pub fn is_livelocked(&self) -> bool {
        (1..=self.concurrent).contains(&self.limit)
            && self.first().is_some_and(|it| it.time == self.now)
    }

    pub fn note(&mut self, status: i32) {
        if self.first_refusal == OK && status != NOT_FOUND {
            self.first_refusal = status;
        }
    }

    pub fn reset(&mut self, start: C) {
        self.series.clear();
        self.passive.clear();
        self.pending.clear();
        self.by_token.clear();
        (self.first_refusal, self.concurrent, self.same_time) = Default::default();
        self.now = start;
        self.fingerprint = self.fingerprint.and(Some(0));
    }
}
