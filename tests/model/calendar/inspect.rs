//! The calendar model's ways of looking at events.

use super::*;

extern "C-unwind" fn on_visit<C: Clock>(
    calendar: Calendar,
    event: *const nextev_event,
    rest: *mut c_void,
) -> bool {
    let rest = unsafe { &mut *rest.cast::<VecDeque<Event<C>>>() };
    called(calendar, |_: &Model<C>| assert_eq!(rest.pop_front(), Some(seen(unsafe { &*event }))));
    !rest.is_empty()
}

impl<C: Clock> Model<'_, C> {
    pub(super) fn visit(&self, most: usize) {
        let mut rest: VecDeque<_> =
            self.state.borrow().pending.values().copied().take(most).collect();
        let context = (&raw mut rest).cast();
        let done = attempt(OK, || unsafe {
            nextev_calendar_visit(self.calendar, Some(on_visit::<C>), context)
        });
        assert!(!done || rest.is_empty());
    }

    pub(super) fn look(&self) {
        let _call = self.calling(Call::Peek);
        let (token, state) = (self.token(), self.state.borrow());
        let (wanted, first) = (state.get(token), state.first());
        let calendar = self.handle().map(|it| &*it);
        assert_eq!(nextev_calendar_is_pending(calendar, token), wanted.is_some());
        let got = ask(unless(wanted.is_some(), NOT_FOUND), |out| {
            nextev_calendar_get(calendar, token, out)
        });
        assert_eq!(got.as_ref().map(seen), wanted);
        let mut hints = [std::ptr::null_mut(); 8];
        let count = unsafe { nextev_calendar_upcoming_data(calendar, hints.as_mut_ptr(), 8) };
        let mut in_order = state.pending.values();
        assert!(hints[..count].iter().all(|hint| in_order.any(|it| it.data == hint.addr())));
        let next =
            ask(unless(first.is_some(), EMPTY), |out| nextev_calendar_peek(self.handle(), out));
        assert_eq!(next.as_ref().map(seen), first);
    }

    pub(super) fn check_first_tokens(&self, most: usize) {
        let _call = self.calling(Call::FirstTokens);
        let first: Vec<_> =
            self.state.borrow().pending.values().take(most).map(|it| it.token).collect();
        let mut tokens = vec![0; most];
        let (start, mut count) = (tokens.as_mut_ptr(), MaybeUninit::uninit());
        if attempt(OK, || unsafe {
            nextev_calendar_first_tokens(self.handle(), start, tokens.len(), Some(&mut count))
        }) {
            assert_eq!(tokens[..unsafe { count.assume_init() }], first);
        }
    }

    pub(super) fn check_tokens(&self) {
        self.check_first_tokens(self.script.pick(&[0, 1, 2, 30, 300]));
        let mut some: Vec<_> =
            self.state.borrow().pending.values().step_by(7).take(50).map(|it| it.token).collect();
        let mut mixed = some.clone();
        mixed.sort_unstable();
        let sort = |it: &mut [u64]| {
            in_library(|| unsafe {
                nextev_calendar_sort_tokens(self.handle().as_deref(), it.as_mut_ptr(), it.len())
            })
        };
        assert_eq!((sort(&mut mixed), &mixed), (OK, &some));
        some.push(0);
        assert_eq!(sort(&mut some), NOT_FOUND);
    }

    pub(super) fn find(&self) {
        let data = self.data();
        let wanted = self.state.borrow().pending.values().find(|it| it.data == data).copied();
        let found = ask(unless(wanted.is_some(), NOT_FOUND), |out| {
            nextev_calendar_find(self.handle(), data as _, out)
        });
        assert_eq!(found.as_ref().map(seen), wanted);
    }

    /// Whatever happens between its steps, a scan reads once each event that stays pending.
    pub(super) fn scan(&self) {
        let before: Vec<_> = self.state.borrow().by_token.keys().copied().collect();
        let (mut cursor, mut read, mut event) = (0, Vec::new(), std::mem::MaybeUninit::uninit());
        while in_library(|| {
            nextev_calendar_scan(self.handle().as_deref(), Some(&mut cursor), Some(&mut event))
        }) == OK
        {
            let event = seen::<C>(unsafe { event.assume_init_ref() });
            assert_eq!(self.state.borrow().get(event.token), Some(event));
            read.push(event.token);
            match self.script.random() % 32 {
                0 => self.post(0, self.now()),
                1 => self.reschedule(self.token(), Some(self.now().plus(C::units(9)))),
                2 => self.reschedule(self.token(), None),
                _ => {}
            }
        }
        read.sort_unstable();
        assert!(read.is_sorted_by(|a, b| a < b));
        assert!(before.iter().all(|token| read.binary_search(token).is_ok()));
    }
}
