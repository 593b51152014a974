//! The queue list beside a `Vec` and a full record of what happened.

use super::allocator::in_library;
use super::clock::Clock;
use super::history::{History, reset};
use super::*;
use nextev::internals::*;
use std::ffi::c_void;

type Entity = *mut c_void;
const LIFO: u32 = 1;
const RANDOM: u32 = 2;

#[derive(Clone, Copy)]
struct Waiter<C> {
    entity: Entity,
    priority: f64,
    since: C,
}

struct Model<'a, C> {
    script: &'a Script<'a>,
    list: &'a mut nextev_queue_list,
    calendar: &'a mut nextev_calendar,
    following: bool,
    discipline: u32,
    /// How many priorities are in use: few take another path than many.
    priorities: u64,
    capacity: usize,
    now: C,
    line: Vec<Waiter<C>>,
    history: History<C>,
    calls: u64,
}

impl<C: Clock> Model<'_, C> {
    fn find(&self, entity: Entity) -> Option<usize> {
        self.line.iter().position(|waiter| waiter.entity == entity)
    }

    /// Half the time, one that is in the line.
    fn entity(&self) -> Entity {
        match self.line.get(self.script.random() as usize % (2 * self.line.len() + 1)) {
            Some(waiter) => waiter.entity,
            None => (self.script.random() % 5000) as _,
        }
    }

    fn priority(&self) -> f64 {
        match self.script.random() % 100 {
            0 if self.priorities > 3 => self.script.pick(&[f64::INFINITY, f64::NEG_INFINITY, -0.0]),
            1 => f64::NAN,
            _ => (self.script.random() % self.priorities) as f64,
        }
    }

    fn edge(&self, priority: f64, first: bool) -> usize {
        let ahead = |it: &&Waiter<C>| it.priority > priority || (!first && it.priority == priority);
        self.line.iter().take_while(ahead).count()
    }

    fn add(&mut self, kind: u8) {
        let (entity, anchor, mut priority) = (self.entity(), self.entity(), self.priority());
        let (put_back, beside) = (kind == 1, self.find(anchor).filter(|_| kind > 1));
        let full = !put_back && (1..=self.line.len()).contains(&self.capacity);
        let expected = first_of([
            unless(kind > 1 || !priority.is_nan(), INVALID_ARGUMENT),
            unless(kind <= 1 || beside.is_some(), NOT_FOUND),
            unless(self.find(entity).is_none(), DUPLICATE),
            unless(!full, FULL),
        ]);
        self.calls += 1;
        self.history.refused += u64::from(expected == FULL);
        let list = Some(&mut *self.list);
        if !attempt(expected, || match kind {
            0 => nextev_queue_list_insert(list, entity, priority),
            1 => nextev_queue_list_put_back(list, entity, priority),
            2 => nextev_queue_list_insert_before(list, entity, anchor),
            _ => nextev_queue_list_insert_after(list, entity, anchor),
        }) {
            return;
        }
        let index = match (beside, self.discipline) {
            (Some(index), _) => {
                priority = self.line[index].priority;
                index + usize::from(kind == 3)
            }
            (None, RANDOM) if put_back => 0,
            (None, RANDOM) => {
                ask(OK, |out| nextev_queue_list_index_of(Some(self.list), entity, out)).unwrap()
            }
            (None, discipline) => self.edge(priority, put_back || discipline == LIFO),
        };
        self.line.insert(index, Waiter { entity, priority, since: self.now });
        self.history.lengths.push((self.now, self.line.len() as u64));
    }

    fn left(&mut self, index: usize, served: bool) -> Entity {
        let waiter = self.line.remove(index);
        self.history.lengths.push((self.now, self.line.len() as u64));
        match served {
            true => self.history.waits.push((self.now, self.now.minus(waiter.since))),
            false => self.history.withdrawn += 1,
        }
        waiter.entity
    }

    fn remove(&mut self, kind: u8) {
        let (entity, len) = (self.entity(), self.line.len());
        let position = self.script.random() as usize % (len + 1);
        let (index, missing) = match kind {
            0 => ((len > 0).then_some(0), EMPTY),
            1 => (len.checked_sub(1), EMPTY),
            2 | 3 => (self.find(entity), NOT_FOUND),
            _ => ((position < len).then_some(position), NOT_FOUND),
        };
        self.calls += 1;
        let list = Some(&mut *self.list);
        let taken = ask(unless(index.is_some(), missing), |out| match kind {
            0 => nextev_queue_list_pop_first(list, out),
            1 => nextev_queue_list_pop_last(list, out),
            2 => nextev_queue_list_remove(list, *out.unwrap().write(entity)),
            3 => nextev_queue_list_withdraw(list, *out.unwrap().write(entity)),
            _ => nextev_queue_list_remove_at(list, position, out),
        });
        assert_eq!(taken, index.map(|index| self.left(index, kind != 3)));
    }

    fn set_priority(&mut self) {
        let (entity, priority) = (self.entity(), self.priority());
        let index = self.find(entity);
        let valid = unless(!priority.is_nan(), INVALID_ARGUMENT);
        let expected = first_of([valid, unless(index.is_some(), NOT_FOUND)]);
        if attempt(expected, || nextev_queue_list_set_priority(Some(self.list), entity, priority)) {
            let waiter = Waiter { priority, ..self.line.remove(index.unwrap()) };
            let arrival = self.edge(priority, self.discipline == LIFO);
            self.line
                .insert(if self.discipline == RANDOM { index.unwrap() } else { arrival }, waiter);
        }
    }

    fn pass_time(&mut self) {
        let time = self.now.plus(C::units(i64::from(self.script.byte() % 16) - 2));
        let verdict = time.verdict(self.now);
        let own = first_of([unless(!self.following, INVALID_ARGUMENT), verdict]);
        assert_eq!(C::SET_TIME(Some(self.list), time), own);
        if self.following {
            assert_eq!(C::ADVANCE_TO(Some(self.calendar), time), verdict);
        }
        self.now = if verdict == OK { time } else { self.now };
    }

    fn forget(&mut self) {
        self.history = History::new(self.now, self.line.len());
    }

    fn reload(&mut self) {
        let entities: Vec<_> = self.line.iter().map(|it| it.entity).collect();
        let new = || {
            let list = nextev_queue_list_new((self.discipline + 1) % 3, C::ID);
            nextev_queue_list_follow(
                unsafe { list.as_mut() },
                self.following.then_some(self.calendar),
            );
            list
        };
        let load = |it: Option<&mut _>, bytes, size| unsafe {
            nextev_queue_list_load(it, bytes, size, entities.as_ptr(), entities.len())
        };
        self.script.reload(self.list, nextev_queue_list_save, new, load, nextev_queue_list_free);
    }

    fn rare(&mut self) {
        let list = Some(&mut *self.list);
        match self.script.byte() % 11 {
            0 => {
                assert_eq!(in_library(|| nextev_queue_list_clear(list)), OK);
                (0..self.line.len()).for_each(|_| _ = self.left(0, true));
            }
            1 => {
                assert_eq!(nextev_queue_list_reset_stats(list), OK);
                self.forget();
            }
            2 => {
                self.capacity = self.script.pick(&[0, 0, 0, 1, 20]);
                assert_eq!(nextev_queue_list_set_capacity(list, self.capacity), OK);
            }
            3 | 4 => {
                let expected = unless(self.line.is_empty(), INVALID_ARGUMENT);
                assert_eq!(
                    in_library(|| nextev_queue_list_follow(list, Some(self.calendar))),
                    expected
                );
                if expected == OK {
                    (self.following, self.now) = (true, C::now(self.calendar));
                    self.forget();
                }
            }
            5 => {
                assert_eq!(in_library(|| nextev_queue_list_follow(list, None)), OK);
                self.following = false;
            }
            6 => {
                let start = reset(self.calendar, self.script);
                if self.following {
                    self.now = start;
                    self.line.iter_mut().for_each(|waiter| waiter.since = start);
                    self.forget();
                }
            }
            8 => {
                assert_eq!(in_library(|| nextev_queue_list_reset(list)), OK);
                self.line.clear();
                self.now = if self.following { self.now } else { C::default() };
                self.forget();
            }
            7 => self.priorities = self.script.pick(&[1, 3, 8, 10, 1000]),
            _ => {
                assert_eq!(nextev_queue_list_record_zero_wait(list), OK);
                self.history.waits.push((self.now, 0.0));
            }
        }
    }

    fn check_positions(&self) {
        let (list, entity) = (Some(&*self.list), self.entity());
        let index = self.find(entity);
        let found = unless(index.is_some(), NOT_FOUND);
        assert_eq!(nextev_queue_list_contains(list, entity), index.is_some());
        assert_eq!(ask(found, |out| nextev_queue_list_index_of(list, entity, out)), index);
        let got =
            ask(found, |out| nextev_queue_list_get(list, index.unwrap_or(self.line.len()), out));
        assert_eq!(got, index.and(Some(entity)));
    }

    fn check_order(&self) {
        let list = Some(&*self.list);
        let at = |index: usize| self.line.get(index).map(|waiter| waiter.entity);
        let expect = |index: usize, call: &dyn Fn(Option<&mut _>) -> i32| {
            assert_eq!(ask(unless(at(index).is_some(), EMPTY), call), at(index));
        };
        let all = read_all(|out, room| unsafe { nextev_queue_list_entities(list, out, room) });
        assert!(all.into_iter().eq(self.line.iter().map(|waiter| waiter.entity)));
        assert_eq!(nextev_queue_list_capacity(list), self.capacity);
        expect(0, &|out| nextev_queue_list_first(list, out));
        expect(self.line.len().wrapping_sub(1), &|out| nextev_queue_list_last(list, out));
        for (index, &Waiter { entity, priority, since }) in self.line.iter().enumerate() {
            expect(index + 1, &|out| nextev_queue_list_succ(list, entity, out));
            expect(index.wrapping_sub(1), &|out| nextev_queue_list_pred(list, entity, out));
            assert_eq!(
                ask(OK, |out| nextev_queue_list_priority(list, entity, out)),
                Some(priority)
            );
            let waited = ask(OK, |out| nextev_queue_list_waited(list, entity, out));
            assert_eq!(waited, Some(self.now.minus(since)));
        }
    }

    fn check_stats(&self) {
        let stats =
            read(|out, size| unsafe { nextev_queue_list_stats(Some(self.list), out, size) });
        assert_eq!(stats.length, self.line.len() as u64);
        self.history.check(stats, self.now);
    }
}

pub fn play<C: Clock>(script: &Script) -> Summary {
    let discipline = script.pick(&[0, LIFO, RANDOM]);
    let handles =
        in_library(|| (nextev_queue_list_new(discipline, C::ID), nextev_calendar_new(C::ID)));
    let mut summary = Summary::default();
    if let (Some(list), Some(calendar)) = unsafe { (handles.0.as_mut(), handles.1.as_mut()) } {
        let mut model = Model {
            script,
            list,
            calendar,
            following: false,
            discipline,
            priorities: script.pick(&[1, 3, 8, 10, 1000]),
            capacity: 0,
            now: C::default(),
            line: Vec::new(),
            history: History::default(),
            calls: 0,
        };
        model.forget();
        // Asking for a position switches to the slower path, so some scripts never do.
        let positions = script.pick(&[0, 1]);
        while !script.is_over() {
            match script.byte() % 64 {
                0..20 => model.add(script.pick(&[0, 0, 0, 0, 1, 2, 3])),
                20..34 => model.remove(script.byte() % (4 + positions)),
                34..38 => model.set_priority(),
                38..46 => model.pass_time(),
                46 => (0..script.count() / 4).for_each(|_| model.add(0)),
                47 => (0..script.count() / 4).for_each(|_| model.remove(script.random() as u8 % 4)),
                48..52 if positions == 1 => model.check_positions(),
                48..56 => model.check_order(),
                56..59 => model.check_stats(),
                59 => model.reload(),
                _ => model.rare(),
            }
            assert_eq!(nextev_queue_list_len(Some(model.list)), model.line.len());
        }
        model.check_order();
        model.check_stats();
        summary.operations = model.calls;
    }
    let freed = in_library(|| unsafe {
        [nextev_calendar_free(handles.1), nextev_queue_list_free(handles.0)]
    });
    assert_eq!(freed, [OK; 2]);
    summary
}
