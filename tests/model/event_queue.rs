//! The event queue beside a `BTreeSet`.

use super::allocator::in_library;
use super::clock::{Clock, Ordered};
use super::*;
use nextev::internals::*;
use std::collections::BTreeSet;
use std::mem::MaybeUninit;

struct Model<'a, C> {
    queue: &'a mut nextev_event_queue,
    events: BTreeSet<(Ordered<C>, usize)>,
    last: Option<C>,
    calls: usize,
}

impl<C: Clock> Model<'_, C> {
    fn insert(&mut self, time: C) {
        self.calls += 1;
        let expected = time.verdict(self.last.unwrap_or(time));
        if attempt(expected, || C::INSERT(Some(self.queue), time, self.calls as _)) {
            self.events.insert((Ordered(time), self.calls));
        }
    }

    fn pop(&mut self) {
        self.calls += 1;
        let next = self.events.pop_first().map(|(time, event)| (time.0, event as _));
        let (expected, mut event) = (unless(next.is_some(), EMPTY), MaybeUninit::uninit());
        let time = ask(expected, |out| C::PEEK(Some(self.queue), out, Some(&mut event)));
        assert_eq!(time.map(|time| (time, unsafe { event.assume_init() })), next);
        let mut event = MaybeUninit::uninit();
        let time = ask(expected, |out| C::POP(Some(self.queue), out, Some(&mut event)));
        assert_eq!(time.map(|time| (time, unsafe { event.assume_init() })), next);
        self.last = time.or(self.last);
    }
}

pub fn play<C: Clock>(script: &Script) -> Summary {
    let handle = in_library(|| nextev_event_queue_new(C::ID));
    let Some(queue) = (unsafe { handle.as_mut() }) else { return Summary::default() };
    let mut model = Model { queue, events: BTreeSet::new(), last: None::<C>, calls: 0 };
    while !script.is_over() {
        let now = model.last.unwrap_or(C::units(-500));
        match script.byte() % 32 {
            0..12 => model.insert(C::choose(script, now)),
            12..24 => model.pop(),
            24..27 => {
                let shape = script.byte();
                for index in 0..script.count() {
                    model.insert(now.plus(C::units(script.delay(shape, index) as i64)));
                }
            }
            27..29 => (0..script.count()).for_each(|_| model.pop()),
            29 => {
                let room = script.byte().into();
                if attempt(OK, || nextev_event_queue_reserve(Some(model.queue), room)) {
                    let attempts = allocator::attempts();
                    (0..room).for_each(|_| model.insert(now));
                    assert_eq!(allocator::attempts(), attempts);
                }
            }
            30 => assert_eq!(C::Other::POP(Some(model.queue), None, None), WRONG_CLOCK),
            _ if script.byte() < 32 => {
                assert_eq!(nextev_event_queue_clear(Some(model.queue)), OK);
                (model.events, model.last) = Default::default();
            }
            _ => {}
        }
        assert_eq!(nextev_event_queue_len(Some(model.queue)), model.events.len());
        let expected = unless(model.last.is_some(), EMPTY);
        assert_eq!(ask(expected, |out| C::LAST_TIME(Some(model.queue), out)), model.last);
    }
    (0..=model.events.len()).for_each(|_| model.pop());
    let operations = model.calls as u64;
    assert_eq!(in_library(|| unsafe { nextev_event_queue_free(handle) }), OK);
    Summary { operations, ..Summary::default() }
}
