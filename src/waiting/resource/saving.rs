//! Saving and loading a resource.

use super::stats::Usage;
use super::{Request, Resource, State};
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::saving::stream::{self, Persist};
use crate::saving::{Kind, Reader, Save, Writer, check, count, flag, records, size};
use crate::stats::time_weighted::TimeMean;
use crate::waiting::line::{Line, Node, hash};
use crate::waiting::recorder::Recorder;
use crate::waiting::rules::{Rules, load_waiter};
use std::hash::Hash;
use std::io::{self, Read, Write};

/// A saved resource that has been checked, and lacks only its entities.
pub(crate) struct SavedResource<'a> {
    reader: Reader<'a>,
    now: i64,
    rules: Rules,
    servers: usize,
    busy: usize,
    recorder: Recorder,
    usage: Usage,
    holders: &'a [records::Request],
    waiters: &'a [records::Request],
}

impl<E: Hash + Eq> Save for Resource<E> {
    fn kind(&self) -> (Kind, Option<Clock>) {
        (Kind::Resource, Some(self.clock))
    }

    fn write(&self, out: &mut Writer) {
        let (clock, (recorder, usage)) = (self.clock, self.present_stats());
        out.one(&records::Resource {
            list: records::List {
                now: clock.bits(self.follower.now()).into(),
                rules: self.rules.save(),
                stats: recorder.save(clock),
                waiting: (self.waiting() as u32).into(),
            },
            servers: (self.servers as u64).into(),
            busy: usage.busy.save(clock),
            on_duty: usage.on_duty.save(clock),
            released: usage.released.into(),
            preempted: usage.preempted.into(),
            holders: (self.line.len_aside() as u32).into(),
        });
        let missed_reset = self.follower.missed_reset();
        let time = |key| clock.bits(missed_reset.unwrap_or(key)).into();
        let record = |node: Node| {
            let (waiter, request) = (self.line.at(node), self.line.at(node).entity());
            records::Request {
                waiter: records::Waiter {
                    priority: waiter.priority.get().into(),
                    since: time(waiter.since),
                },
                at: time(request.at),
                units: (request.units as u64).into(),
                resumes: (request.state == State::Resuming).into(),
            }
        };
        out.many(self.len(), self.line.nodes_aside().chain(self.line.nodes()).map(record));
    }
}

impl<E: Hash + Eq> Resource<E> {
    /// Writes the holders and the line with their priorities, units and times, the settings and the
    /// statistics.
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

    /// Replaces the state with one that was saved. Load its calendar first.
    ///
    /// # Errors
    /// Those of [`QueueList::load`](crate::QueueList::load).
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
        let entities = stream::read_items(input, saved.holders.len() + saved.waiters.len(), read)?;
        Ok(self.restore(saved, entities.into_iter())?)
    }

    pub(crate) fn check_saved<'a>(&self, bytes: &'a [u8]) -> Result<SavedResource<'a>> {
        let mut reader = Reader::open(bytes, Kind::Resource)?;
        let head: &records::Resource = reader.one()?;
        let holders: &[records::Request] = reader.many(head.holders)?;
        let waiters: &[records::Request] = reader.many(head.list.waiting)?;
        let (now, rules) = (reader.time(head.list.now)?, Rules::load(&head.list.rules)?);
        rules.check_line(waiters.iter().map(|it| &it.waiter), &reader, now)?;
        for request in holders.iter().chain(waiters) {
            let (_, since) = load_waiter(&request.waiter, &reader, now)?;
            reader.time_until(request.at, since)?;
            check(flag(request.resumes).is_ok() && request.units != 0)?;
        }
        let add = |sum: usize, it: &records::Request| {
            sum.checked_add(size(it.units)).filter(|_| it.resumes == 0)
        };
        let (servers, busy) =
            (size(head.servers), holders.iter().try_fold(0, add).ok_or(Error::Damaged)?);
        let recorder = Recorder::load(&head.list.stats, waiters.len(), &reader, now)?;
        let usage = Usage {
            busy: TimeMean::load(&head.busy, busy as f64, &reader, now)?,
            on_duty: TimeMean::load(&head.on_duty, busy.max(servers) as f64, &reader, now)?,
            released: count(head.released)?,
            preempted: count(head.preempted)?,
        };
        reader.finish(Some(self.clock))?;
        self.follower.check_has_reached(now)?;
        Ok(SavedResource { reader, now, rules, servers, busy, recorder, usage, holders, waiters })
    }

    pub(crate) fn restore(
        &mut self,
        saved: SavedResource,
        entities: impl ExactSizeIterator<Item = E>,
    ) -> Result {
        if entities.len() != saved.holders.len() + saved.waiters.len() {
            return Err(Error::NotFound);
        }
        let mut line = Line::<Request<E>>::new();
        for (record, entity) in saved.holders.iter().chain(saved.waiters).zip(entities) {
            let hash = hash(&entity);
            if line.find(hash, |other| other.entity == entity).is_some() {
                return Err(Error::Duplicate);
            }
            let state = match record.resumes {
                _ if line.len_aside() < saved.holders.len() => State::Holding,
                0 => State::Waiting,
                _ => State::Resuming,
            };
            let request = Request::new(entity, size(record.units), saved.reader.time(record.at)?);
            let (priority, since) = load_waiter(&record.waiter, &saved.reader, saved.now)?;
            line.grow()?;
            let node = line.add(Request { state, ..request }, hash, priority, since);
            match state {
                State::Holding => line.set_aside(node),
                _ => saved.rules.link_loaded(&mut line, node),
            }
        }
        self.follower.catch_up();
        (self.rules, self.servers, self.busy) = (saved.rules, saved.servers, saved.busy);
        (self.victims, self.recorder, self.usage) = (None, saved.recorder, saved.usage);
        self.line = line;
        Ok(())
    }
}
