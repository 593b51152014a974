//! Saving and loading a list.

use super::{QueueList, Source};
use crate::clock::{Clock, Time};
use crate::error::{Error, Result};
use crate::saving::stream::{self, Persist};
use crate::saving::{Kind, Reader, Save, Writer, check, records};
use crate::waiting::line::{Line, hash};
use crate::waiting::recorder::Recorder;
use crate::waiting::rules::{Rules, load_waiter};
use std::hash::Hash;
use std::io::{self, Read, Write};

/// A saved list that has been checked, and lacks only its entities.
pub(crate) struct SavedList<'a> {
    reader: Reader<'a>,
    now: i64,
    rules: Rules,
    recorder: Recorder,
    waiters: &'a [records::Waiter],
}

impl<E: Hash + Eq, C: Time> Save for QueueList<E, C> {
    fn kind(&self) -> (Kind, Option<Clock>) {
        (Kind::QueueList, Some(self.clock))
    }

    fn write(&self, out: &mut Writer) {
        let clock = self.clock;
        out.one(&records::List {
            now: clock.bits(self.now()).into(),
            rules: self.rules.save(),
            stats: self.recorder().save(clock),
            waiting: (self.len() as u32).into(),
        });
        let missed_reset = self.missed_reset();
        let waiters = self.line.nodes().map(|node| self.line.at(node)).map(|it| records::Waiter {
            priority: it.priority.get().into(),
            since: clock.bits(missed_reset.unwrap_or(it.since)).into(),
        });
        out.many(self.len(), waiters);
    }
}

impl<E: Hash + Eq, C: Time> QueueList<E, C> {
    /// Writes the line with its priorities and arrival times, the discipline, the capacity, the
    /// random sequence and the statistics.
    ///
    /// # Errors
    /// Those of the stream, and [`io::ErrorKind::OutOfMemory`].
    pub fn save(&self, out: impl Write) -> io::Result<()>
    where
        E: Persist,
    {
        self.save_with(out, E::write_to)
    }

    /// As [`save`](Self::save), with a function that writes an entity.
    ///
    /// # Errors
    /// Those of [`save`](Self::save) and of `write`.
    pub fn save_with(
        &self,
        out: impl Write,
        write: impl FnMut(&E, &mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        stream::write_with_items(self, self.iter(), out, write)
    }

    /// Replaces the state with one that was saved. A list that follows a calendar goes on doing so,
    /// and must be loaded after it. Any other takes the saved time.
    ///
    /// # Errors
    /// Those of the stream; or, inside an [`io::Error`], [`Error::Damaged`],
    /// [`Error::NewerFormat`], [`Error::WrongClock`], [`Error::TimeInPast`] if the calendar's time is
    /// before the saved one, and [`Error::Duplicate`]. The list is then as it was.
    pub fn load(&mut self, input: impl Read) -> io::Result<()>
    where
        E: Persist,
    {
        self.load_with(input, E::read_from)
    }

    /// As [`load`](Self::load), with a function that reads an entity.
    ///
    /// # Errors
    /// Those of [`load`](Self::load) and of `read`.
    pub fn load_with(
        &mut self,
        mut input: impl Read,
        read: impl FnMut(&mut dyn Read) -> io::Result<E>,
    ) -> io::Result<()> {
        let bytes = stream::read_state(&mut input)?;
        let saved = self.check_saved(&bytes)?;
        let entities = stream::read_items(input, saved.waiters.len(), read)?;
        Ok(self.restore(saved, entities.into_iter())?)
    }

    pub(crate) fn check_saved<'a>(&self, bytes: &'a [u8]) -> Result<SavedList<'a>> {
        let mut reader = Reader::open(bytes, Kind::QueueList)?;
        let head: &records::List = reader.one()?;
        let waiters: &[records::Waiter] = reader.many(head.waiting)?;
        let (now, rules) = (reader.time(head.now)?, Rules::load(&head.rules)?);
        check(rules.limit != Some(0))?;
        rules.check_line(waiters.iter(), &reader, now)?;
        let recorder = Recorder::load(&head.stats, waiters.len(), &reader, now)?;
        reader.finish(Some(self.clock))?;
        if let Source::Calendar(follower) = &self.source {
            follower.check_has_reached(now)?;
        }
        Ok(SavedList { reader, now, rules, recorder, waiters })
    }

    pub(crate) fn restore(
        &mut self,
        saved: SavedList,
        entities: impl ExactSizeIterator<Item = E>,
    ) -> Result {
        if entities.len() != saved.waiters.len() {
            return Err(Error::NotFound);
        }
        let mut line = Line::new();
        for (waiter, entity) in saved.waiters.iter().zip(entities) {
            let ((priority, since), hash) =
                (load_waiter(waiter, &saved.reader, saved.now)?, hash(&entity));
            if line.find(hash, |other| *other == entity).is_some() {
                return Err(Error::Duplicate);
            }
            line.grow()?;
            let node = line.add(entity, hash, priority, since);
            saved.rules.link_loaded(&mut line, node);
        }
        match &mut self.source {
            Source::Own(now) => *now = saved.now,
            Source::Calendar(follower) => follower.catch_up(),
        }
        (self.rules, self.recorder) = (saved.rules, saved.recorder);
        self.line = line;
        Ok(())
    }
}
