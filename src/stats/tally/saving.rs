//! Saving and loading a tally.

use super::Tally;
use super::batches::Batches;
use super::histogram::{Histogram, SavedSide};
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::saving::{Kind, Reader, Save, Writer, check, count, finite, records, stream};
use crate::stats::moments::Moments;
use std::io::{self, Read, Write};

impl Save for Tally {
    fn kind(&self) -> (Kind, Option<Clock>) {
        (Kind::Tally, None)
    }

    fn write(&self, out: &mut Writer) {
        let (min, max) = if self.count > 0 { (self.min, self.max) } else { (0.0, 0.0) };
        out.one(&records::Tally {
            count: self.count.into(),
            zeros: self.histogram.zeros().into(),
            min: min.into(),
            max: max.into(),
            moments: self.moments.save(),
        });
        self.batches.save(out);
        self.histogram.save(out);
    }
}

impl Tally {
    /// Writes all that the tally knows, for another process or machine to load and merge.
    ///
    /// # Errors
    /// Those of the stream, and [`io::ErrorKind::OutOfMemory`].
    pub fn save(&self, out: impl Write) -> io::Result<()> {
        stream::write_state(self, out)
    }

    /// Replaces the values with those that were saved.
    ///
    /// # Errors
    /// Those of the stream; or, inside an [`io::Error`], [`Error::Damaged`] and
    /// [`Error::NewerFormat`]. The tally is then as it was.
    pub fn load(&mut self, input: impl Read) -> io::Result<()> {
        Ok(self.restore(&stream::read_state(input)?)?)
    }

    pub(crate) fn restore(&mut self, bytes: &[u8]) -> Result {
        let mut reader = Reader::open(bytes, Kind::Tally)?;
        let head: &records::Tally = reader.one()?;
        let (count, zeros) = (count(head.count)?, head.zeros.get());
        let (min, max, moments) =
            (finite(head.min)?, finite(head.max)?, Moments::load(&head.moments)?);
        let batches = Batches::load(&mut reader, count)?;
        let mut left = count.checked_sub(zeros).ok_or(Error::Damaged)?;
        let positive = SavedSide::read(&mut reader, &mut left)?;
        let negative = SavedSide::read(&mut reader, &mut left)?;
        check(left == 0 && min <= max && moments.has_count(count))?;
        check(Histogram::is_greatest(max, [positive, negative], zeros))?;
        check(Histogram::is_greatest(-min, [negative, positive], zeros))?;
        reader.finish(None)?;
        let histogram = Histogram::load([positive, negative], zeros)?;
        *self = if count == 0 {
            Self::new()
        } else {
            Self { count, min, max, moments, histogram, batches }
        };
        Ok(())
    }
}
