//! Saving and loading a calendar. The bytes have the events, and nothing of the engine.

use super::engine::{Events, Rank};
use super::slots::{Places, Role, Series};
use super::turns::{self, Turns};
use super::{Calendar, SameTimeStats, Token};
use crate::clock::{Clock, Time};
use crate::error::{Error, Result};
use crate::memory::reserve;
use crate::saving::stream::{self, Persist};
use crate::saving::{Kind, Reader, Save, Writer, check, count, flag, records};
use std::io::{self, Read, Write};

const PASSIVE: u8 = 1;
const SERIES: u8 = 2;
/// The statuses that the C API may have as its first refusal.
const REFUSALS: [u8; 6] = [0, 3, 4, 5, 8, 10];

/// A calendar that is being saved, and the C API's first refusal.
pub(crate) struct Saving<'a, T, C: Time>(pub &'a Calendar<T, C>, pub u8);

/// A saved calendar that has been checked, and lacks only its payloads.
pub(crate) struct SavedCalendar<'a> {
    reader: Reader<'a>,
    head: &'a records::Calendar,
    places: Places<'a>,
    events: &'a [records::Event],
    series: &'a [records::Series],
}

impl<T, C: Time> Save for Saving<'_, T, C> {
    fn kind(&self) -> (Kind, Option<Clock>) {
        (Kind::Calendar, Some(self.0.clock))
    }

    fn write(&self, out: &mut Writer) {
        let Self(calendar @ Calendar { slots, present, clock, .. }, first_refusal) = *self;
        let stats = present.stats();
        out.one(&records::Calendar {
            now: clock.bits(present.now()).into(),
            concurrent: present.concurrent.into(),
            instants: stats.instants.into(),
            events_taken: stats.events.into(),
            most_at_once: stats.most.into(),
            has_fingerprint: calendar.fingerprint.is_some().into(),
            fingerprint: calendar.fingerprint().into(),
            same_time_limit: calendar.control.same_time_limit().into(),
            first_refusal,
            new_generation: slots.new_generation().into(),
            places: (slots.peak() as u32).into(),
            events: (slots.len() as u32).into(),
            displaced: (slots.displaced().count() as u32).into(),
            series: (slots.series.len() as u32).into(),
        });
        slots.save_places(out);
        let event = |slot| {
            let (due, role) = (slots.due(slot), slots.role(slot));
            records::Event {
                time: clock.bits(due.time).into(),
                priority: slots.get(slot).priority.into(),
                order: (due.id.turn() - turns::FIRST).into(),
                flags: (PASSIVE * u8::from(role.is_passive()))
                    | (SERIES * u8::from(role.series().is_some())),
            }
        };
        out.many(slots.len(), slots.in_saved_order().map(event));
        let series = slots.in_saved_order().filter_map(|slot| slots.role(slot).series());
        let series = series.map(|index| slots.series[index]).map(|it| records::Series {
            first: clock.bits(it.first).into(),
            period: clock.bits(it.period).into(),
            number: it.number.into(),
        });
        out.many(slots.series.len(), series);
    }
}

impl<'a> SavedCalendar<'a> {
    fn check(bytes: &'a [u8], clock: Clock) -> Result<Self> {
        let mut reader = Reader::open(bytes, Kind::Calendar)?;
        let head: &records::Calendar = reader.one()?;
        let (generations, displaced) = (reader.many(head.places)?, reader.many(head.displaced)?);
        let places = Places { generations, new_generation: head.new_generation.get(), displaced };
        let (events, series) = (reader.many(head.events)?, reader.many(head.series)?);
        let it = Self { reader, head, places, events, series };

        let (taken, most) = (count(head.events_taken)?, head.most_at_once.get());
        check(head.concurrent <= most && most <= taken && head.instants <= taken)?;
        check((head.instants == 0) == (taken == 0) && (most == 0) == (taken == 0))?;
        check(flag(head.has_fingerprint)? || head.fingerprint == 0)?;
        check(REFUSALS.contains(&head.first_refusal))?;
        places.check(events.len())?;
        let (now, mut series) = (it.reader.time(head.now)?, series.iter());
        for event in events {
            let time = it.reader.time(event.time)?;
            check(time >= now && event.order < u32::MAX - turns::FIRST)?;
            check(event.flags & !(PASSIVE | SERIES) == 0)?;
            if event.flags & SERIES != 0 {
                let Series { first, period, number, .. } = it.series(series.next(), 0)?;
                check(
                    period > 0 && it.reader.clock().occurrence(first, period, number) == Some(time),
                )?;
            }
        }
        check(series.next().is_none())?;
        it.reader.finish(Some(clock)).map(|()| it)
    }

    fn series(&self, saved: Option<&records::Series>, slot: u32) -> Result<Series> {
        let saved = saved.ok_or(Error::Damaged)?;
        let (first, period) = (self.reader.time(saved.first)?, self.reader.time(saved.period)?);
        Ok(Series { slot, first, period, number: count(saved.number)? })
    }

    /// No two events may have one order. Most are among the latest posts, where a bit for each order
    /// tells, so that only a few need sorting.
    fn check_orders(&self) -> Result {
        let orders = self.events.iter().map(|event| event.order.get());
        let (least, most) = orders.clone().fold((u32::MAX, 0), |(a, b), it| (a.min(it), b.max(it)));
        let words = self.events.len().min(most.saturating_sub(least) as usize / 64 + 1);
        let (mut latest, mut older) = (Vec::new(), Vec::new());
        reserve(&mut latest, words)?;
        latest.resize(words, 0u64);
        for age in orders.map(|order| most - order) {
            if let Some(word) = latest.get_mut(age as usize / 64) {
                check(*word >> (age % 64) & 1 == 0)?;
                *word |= 1 << (age % 64);
            } else {
                reserve(&mut older, 1)?;
                older.push(age);
            }
        }
        older.sort_unstable();
        check(older.is_sorted_by(|a, b| a < b))
    }

    pub fn first_refusal(&self) -> u8 {
        self.head.first_refusal
    }
}

impl<T, C: Time> Calendar<T, C> {
    /// Writes the time, the pending events with their order, tokens, series and passive marks, the
    /// fingerprint, the counts and the settings. It leaves out the trace hook and an interrupt.
    /// [`Persist`] has an example.
    ///
    /// # Errors
    /// Those of the stream, and [`io::ErrorKind::OutOfMemory`].
    pub fn save(&self, out: impl Write) -> io::Result<()>
    where
        T: Persist,
    {
        self.save_with(out, T::write_to)
    }

    /// As [`save`](Self::save), with a function that writes a payload.
    ///
    /// # Errors
    /// Those of [`save`](Self::save) and of `write`.
    pub fn save_with(
        &self,
        out: impl Write,
        mut write: impl FnMut(&T, &mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        stream::write_with_items(&Saving(self, 0), self.iter(), out, |event, out| {
            event.token.write_to(out).and_then(|()| write(event.payload, out))
        })
    }

    /// Replaces the state with one that was saved, and drops the events that were pending. From
    /// then on the calendar answers as the saved one would have. Payloads must be `Clone` because
    /// the bytes may hold a series.
    ///
    /// A token from before the save means what it meant then. Any other may now name an unrelated
    /// event. To what follows this calendar, a load is a [`reset_to`](Self::reset_to) the saved time.
    ///
    /// # Errors
    /// Those of the stream; or, inside an [`io::Error`], [`Error::Damaged`], [`Error::NewerFormat`]
    /// and [`Error::WrongClock`]. The calendar is then as it was.
    pub fn load(&mut self, input: impl Read) -> io::Result<()>
    where
        T: Persist + Clone,
    {
        self.load_with(input, T::read_from)
    }

    /// As [`load`](Self::load), with a function that reads a payload.
    ///
    /// # Errors
    /// Those of [`load`](Self::load) and of `read`.
    pub fn load_with(
        &mut self,
        mut input: impl Read,
        mut read: impl FnMut(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<()>
    where
        T: Clone,
    {
        let bytes = stream::read_state(&mut input)?;
        let saved = self.check_saved(&bytes)?;
        let events = stream::read_items(input, saved.events.len(), |input| {
            Ok((Token::from_bits(u64::read_from(input)?), read(input)?))
        })?;
        let restored = self.restore(&saved, events.into_iter());
        // Here the tokens came from the bytes too.
        Ok(restored
            .map_err(|error| if error == Error::NotFound { Error::Damaged } else { error })?)
    }

    pub(crate) fn check_saved<'a>(&self, bytes: &'a [u8]) -> Result<SavedCalendar<'a>> {
        SavedCalendar::check(bytes, self.clock)
    }

    pub(crate) fn restore(
        &mut self,
        saved: &SavedCalendar,
        events: impl ExactSizeIterator<Item = (Option<Token>, T)>,
    ) -> Result
    where
        T: Clone,
    {
        saved.check_orders()?;
        if events.len() != saved.events.len() {
            return Err(Error::NotFound);
        }
        let (mut records, mut turns) = (saved.events.iter(), Turns::starting_after(0));
        let mut roles = Vec::new();
        let describe = |slot| {
            let event = records.next().ok_or(Error::Damaged)?;
            if event.flags != 0 {
                reserve(&mut roles, 1)?;
                roles.push((slot, event.flags));
            }
            let turn = event.order.get() + turns::FIRST;
            turns.include(turn);
            Ok((saved.reader.time(event.time)?, event.priority.get(), turn))
        };
        let mut slots = self.slots.load(saved.places, describe, events)?;

        let (mut engine, mut passive) = (self.engine.empty_copy(), 0);
        reserve(&mut slots.series, saved.series.len())?;
        for (slot, flags) in roles {
            let index = (flags & SERIES != 0).then_some(slots.series.len());
            if let Some(index) = index {
                slots.series.push(saved.series(saved.series.get(index), slot)?);
                engine.reserve_put_backs()?;
            }
            slots.reserve_note(slot)?;
            slots.set_role(slot, Role::new(flags & PASSIVE != 0, index));
            passive += u32::from(flags & PASSIVE);
        }
        // They come by slot and not by turn.
        engine.expect_old_turn(saved.reader.time(saved.head.now)?, turns.next - 1);
        for slot in slots.in_saved_order() {
            engine.push(Rank::new(slots.due(slot), slots.get(slot).priority), None, &slots)?;
        }

        let head = saved.head;
        let stats = SameTimeStats {
            instants: head.instants.get(),
            events: head.events_taken.get(),
            most: head.most_at_once.get(),
        };
        self.present.resume(saved.reader.time(head.now)?, head.concurrent.get(), stats);
        (self.engine, self.turns, self.passive) = (engine, turns, passive);
        self.copy = Some(T::clone);
        self.set_fingerprint(head.has_fingerprint != 0);
        self.fingerprint = self.fingerprint.and(Some(head.fingerprint.get()));
        self.set_same_time_limit(head.same_time_limit.get());
        // Last, since dropping a payload may panic.
        self.slots = slots;
        Ok(())
    }
}
