//! Posting, moving and cancelling events.

use super::{Action, Calendar, Event, Posted, Token};
use crate::calendar::engine::{Append, Delay, Entry, Events, Id, Rank};
use crate::clock::{Time, upcoming};
use crate::error::{Refused, Result};
use crate::memory::seldom;

/// When an event is to run, and its place among its equals.
#[derive(Clone, Copy)]
pub(crate) enum When<K> {
    At(K),
    In(K),
    AheadAt(K),
}

/// A valid time, and what stands for the delay until then; no delay for a post ahead.
#[derive(Clone, Copy)]
struct Due {
    time: i64,
    delay: Option<Delay>,
}

/// An event that has its slot.
#[derive(Clone, Copy)]
pub(crate) struct Post {
    pub entry: Entry,
    pub delay: Delay,
    pub token: Token,
    pub appended: Append,
}

impl<K: Time> When<K> {
    #[inline(always)]
    fn due(self, now: i64) -> Result<Due> {
        let (time, delay) = match self {
            Self::At(time) => (upcoming(now, time)?, Some(time.since(K::from_key(now)))),
            Self::In(delay) => (K::key_after(now, delay)?, Some(delay)),
            Self::AheadAt(time) => (upcoming(now, time)?, None),
        };
        Ok(Due { time, delay: delay.map(|delay| Delay(delay.delay_bits())) })
    }
}

impl<T, C: Time> Calendar<T, C> {
    /// Posts an event behind those of the same time and priority.
    ///
    /// # Errors
    /// [`InvalidTime`](crate::Error::InvalidTime), [`TimeInPast`](crate::Error::TimeInPast),
    /// [`Full`](crate::Error::Full) and [`OutOfMemory`](crate::Error::OutOfMemory), each with the
    /// payload.
    #[inline]
    pub fn post(&mut self, time: C, priority: i64, payload: T) -> Posted<T> {
        self.post_and_report(When::At(time), priority, payload)
    }

    /// Posts an event `delay` from now.
    ///
    /// # Errors
    /// Those of [`post`](Self::post). A negative delay is in the past, and an overflow is invalid.
    #[inline]
    pub fn post_in(&mut self, delay: C, priority: i64, payload: T) -> Posted<T> {
        self.post_and_report(When::In(delay), priority, payload)
    }

    /// Posts an event ahead of those of the same time and priority.
    ///
    /// # Errors
    /// Those of [`post`](Self::post).
    pub fn post_ahead(&mut self, time: C, priority: i64, payload: T) -> Posted<T> {
        self.post_and_report(When::AheadAt(time), priority, payload)
    }

    /// Moves a pending event to `time`, behind its equals there. It keeps its token.
    ///
    /// # Errors
    /// [`InvalidTime`](crate::Error::InvalidTime), [`TimeInPast`](crate::Error::TimeInPast),
    /// [`NotFound`](crate::Error::NotFound), [`OutOfMemory`](crate::Error::OutOfMemory).
    #[inline]
    pub fn reschedule(&mut self, token: Token, time: C) -> Result {
        if self.try_move(token, time).is_none() {
            self.move_to(token, time)?;
        }
        self.report_pending(Action::Reschedule, token);
        Ok(())
    }

    /// Changes a pending event's priority, and puts it behind its equals. It keeps its token.
    ///
    /// # Errors
    /// [`NotFound`](crate::Error::NotFound), [`OutOfMemory`](crate::Error::OutOfMemory).
    pub fn set_priority(&mut self, token: Token, priority: i64) -> Result {
        let slot = self.slot_of(token)?;
        let due = Due { time: self.slots.due(slot).time, delay: Some(Delay(u32::MAX)) };
        let entry = Entry { time: due.time, id: Id::new(slot, self.take_turn(due)?) };
        self.replace_entry(entry, due.delay, priority)?;
        self.report_pending(Action::Reschedule, token);
        Ok(())
    }

    /// Removes a pending event and returns it. The clock does not move.
    ///
    /// # Errors
    /// [`NotFound`](crate::Error::NotFound).
    #[inline]
    pub fn cancel(&mut self, token: Token) -> Result<Event<T, C>> {
        let event = self.remove(token)?;
        Ok(self.report(Action::Cancel, event))
    }

    /// Cancels and drops, in running order, every event that `matches`. O(n log n).
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory), before any is cancelled.
    pub fn cancel_if(&mut self, mut matches: impl FnMut(Event<&T, C>) -> bool) -> Result {
        for token in self.tokens(|_| true)? {
            if self.get(token).is_some_and(&mut matches) {
                self.cancel(token)?;
            }
        }
        Ok(())
    }

    /// Cancels and drops, in running order, the k events with this payload, and returns k.
    /// O(n + k log k).
    ///
    /// # Errors
    /// Those of [`cancel_if`](Self::cancel_if).
    pub fn cancel_data(&mut self, payload: &T) -> Result<usize>
    where
        T: PartialEq,
    {
        let tokens = self.tokens(|other| other == payload)?;
        Ok(tokens.filter(|&token| self.cancel(token).is_ok()).count())
    }

    /// Cancels and drops every event, in running order. O(n log n).
    ///
    /// # Errors
    /// Those of [`cancel_if`](Self::cancel_if).
    pub fn cancel_all(&mut self) -> Result {
        self.cancel_if(|_| true)
    }

    #[inline(always)]
    fn post_and_report(&mut self, when: When<C>, priority: i64, payload: T) -> Posted<T> {
        let token = match self.start_insert(when, priority, payload) {
            Ok(Post { entry, delay, token, appended }) => {
                if !appended.is_done_or(|| self.try_finish_insert(entry)) {
                    self.finish_insert(entry, Some(delay))?;
                }
                token
            }
            Err(payload) => self.insert(when, priority, payload)?,
        };
        self.report_pending(Action::Post, token);
        Ok(token)
    }
}

/// The work itself, untraced and for either clock's times, which the C API shares.
impl<T, C: Time> Calendar<T, C> {
    /// The quick way to post, which makes no call: it gives the event a slot, and then an entry if
    /// that is a matter of appending it. It gives the payload back if the caller must use `insert`.
    #[inline(always)]
    pub(crate) fn start_insert(
        &mut self,
        when: When<impl Time>,
        priority: i64,
        payload: T,
    ) -> std::result::Result<Post, T> {
        // The payload goes first, though it may have to come back, as that frees the most registers.
        let vacancy = self.slots.vacancy(payload)?;
        let Ok(Due { time, delay: Some(delay) }) = when.due(self.present.now()) else {
            return Err(vacancy.into_payload());
        };
        if seldom(self.turns.is_at_checkpoint()) {
            return Err(vacancy.into_payload());
        }
        let (id, token) = vacancy.fill(time, priority, self.turns.take());
        let entry = Entry { time, id };
        Ok(Post { entry, delay, token, appended: self.engine.try_append(entry, priority, delay) })
    }

    /// Finishes a post that `appended` says is near, if that is quick.
    #[inline(always)]
    pub(crate) fn try_finish_insert(&mut self, entry: Entry) -> bool {
        let priority = || self.slots.priority(entry.id).unwrap_or_default();
        self.engine.try_insert(entry, priority, &self.slots)
    }

    /// Likewise after `NearByTime`.
    #[inline(always)]
    pub(crate) fn try_finish_insert_by_time(&mut self, entry: Entry) -> bool {
        self.engine.try_insert_by_time(entry, self.present.now())
    }

    /// Gives a new event its entry, or else takes the event back.
    #[inline(always)]
    pub(crate) fn finish_insert(
        &mut self,
        entry: Entry,
        delay: Option<Delay>,
    ) -> std::result::Result<(), Refused<T>> {
        let priority = self.slots.get(entry.id.slot()).priority;
        match self.engine.push(Rank::new(entry, priority), delay, &self.slots) {
            Ok(()) => Ok(()),
            Err(error) => Err(Refused { error, item: self.slots.remove(entry.id.slot()).payload }),
        }
    }

    /// The long way to post, which handles every case.
    #[inline]
    pub(crate) fn insert(&mut self, when: When<impl Time>, priority: i64, payload: T) -> Posted<T> {
        let due = when.due(self.present.now());
        let admit = |due| self.slots.make_room().and_then(|()| Ok((due, self.take_turn(due)?)));
        match due.and_then(admit) {
            Ok((due, turn)) => {
                let (id, token) = self.slots.insert(due.time, priority, turn, payload);
                self.finish_insert(Entry { time: due.time, id }, due.delay).map(|()| token)
            }
            Err(error) => Err(Refused { error, item: payload }),
        }
    }

    /// It may renumber the events, which gives each a new entry at the time at which it is due. So
    /// whatever was read of an entry or of the engine before this call is out of date.
    #[inline(always)]
    fn take_turn(&mut self, due: Due) -> Result<u32> {
        let Some(delay) = due.delay else { return self.take_turn_ahead(due.time) };
        if self.turns.is_at_checkpoint() {
            self.reserve_for_turns()?;
            self.pass_checkpoint();
            self.engine.consider_lane(due.time, delay, self.turns.next);
        }
        Ok(self.turns.take())
    }

    /// `move_to`, if that is a matter of writing a note or appending an entry. It makes no call, and
    /// is so short that a CPU can start on the next move while it waits for this one's slot.
    #[inline(always)]
    pub(crate) fn try_move(&mut self, token: Token, time: impl Time) -> Option<()> {
        let Due { time, delay } = When::At(time).due(self.present.now()).ok()?;
        let len = self.len();
        let event = self.slots.movable(token)?;
        if seldom(self.turns.is_at_checkpoint()) {
            return None;
        }
        if time >= event.slot.time {
            return self.engine.can_put_back().then(|| event.postpone(time, self.turns.take()));
        }
        let entry = Entry { time, id: Id::new(event.index, self.turns.next) };
        self.engine.try_replace(entry, event.slot.priority, delay?, len).then(|| {
            self.turns.take();
            event.place(entry);
        })
    }

    #[inline(always)]
    pub(crate) fn move_to(&mut self, token: Token, time: impl Time) -> Result {
        let due = When::At(time).due(self.present.now())?;
        let slot = self.slot_of(token)?;
        self.slots.reserve_note(slot)?;
        let entry = Entry { time: due.time, id: Id::new(slot, self.take_turn(due)?) };
        self.engine.reserve_put_backs()?;
        if entry.time >= self.slots.get(slot).time {
            self.slots.postpone(entry);
        } else {
            self.replace_entry(entry, due.delay, self.slots.get(slot).priority)?;
        }
        if let Some(index) = self.slots.role(slot).series() {
            (self.slots.series[index].first, self.slots.series[index].number) = (due.time, 0);
        }
        Ok(())
    }

    /// Gives a pending event a new entry, which has the newest turn.
    #[inline(always)]
    fn replace_entry(&mut self, entry: Entry, delay: Option<Delay>, priority: i64) -> Result {
        let appended = self.engine.try_append(entry, priority, delay.unwrap_or_default());
        if !appended.is_done_or(|| self.engine.try_insert(entry, || priority, &self.slots)) {
            self.engine.push(Rank::new(entry, priority), delay, &self.slots)?;
        }
        self.slots.place(entry, priority);
        self.engine.note_dead(&self.slots);
        Ok(())
    }

    /// `remove`, if that is quick and the payload is accepted. It makes no call.
    #[inline(always)]
    pub(crate) fn try_discard(&mut self, token: Token, accept: impl FnOnce(&T) -> bool) -> bool {
        let len = self.len();
        self.engine.try_kill(len, || self.slots.try_remove(token, accept).is_some())
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, token: Token) -> Result<Event<T>> {
        self.slot_of(token).map(|slot| self.remove_slot(slot))
    }

    #[inline(always)]
    pub(super) fn remove_slot(&mut self, slot: u32) -> Event<T> {
        let event = self.vacate(slot);
        self.engine.note_dead(&self.slots);
        event
    }
}
