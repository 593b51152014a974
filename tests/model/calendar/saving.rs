//! The calendar model's saving, and rolling back to what it saved.

use super::*;

pub struct Saved<C> {
    bytes: Vec<u8>,
    events: Vec<nextev_event>,
    state: State<C>,
}

impl<C: Clock> Model<'_, C> {
    pub(super) fn save_or_load(&self) {
        let choice = self.script.byte() % 8;
        if choice < 5 {
            self.save();
        }
        if choice > 0 {
            self.load();
        }
    }

    fn save(&self) {
        let (calendar, mut cursor) = (&*self.handle().unwrap(), 0);
        let next = |_| {
            ask(OK, |out| nextev_calendar_scan(Some(calendar), Some(&mut cursor), out)).unwrap()
        };
        let mut events: Vec<_> = (0..nextev_calendar_len(Some(calendar))).map(next).collect();
        events.reverse();
        let state = self.state.borrow().clone();
        self.saved.replace(Some(Saved {
            bytes: saved(calendar, nextev_calendar_save),
            events,
            state,
        }));
    }

    fn load(&self) {
        let _call = self.calling(Call::Load);
        let Some(Saved { bytes, events, state }) = &*self.saved.borrow() else { return };
        // Now and then with one event twice, and so without another.
        let (mut events, is_wrong) = (events.clone(), events.len() > 1 && self.script.byte() < 16);
        if is_wrong {
            events[0] = events[1];
        }
        let load = || unsafe {
            nextev_calendar_load(
                self.handle(),
                bytes.as_ptr().cast(),
                bytes.len(),
                events.as_ptr(),
                events.len(),
            )
        };
        if self.depth.get() > 0 {
            assert_eq!(in_library(load), BUSY);
        } else if is_wrong {
            let failures = allocator::failures();
            let status = in_library(load);
            assert_eq!(
                status,
                if allocator::failures() > failures { OUT_OF_MEMORY } else { NOT_FOUND }
            );
        } else if attempt(OK, load) {
            let State { interrupted, trace, calls, .. } = self.state.take();
            self.state.replace(State { interrupted, trace, calls, ..state.clone() });
            assert!(saved(&*self.handle().unwrap(), nextev_calendar_save) == *bytes);
        }
    }
}
