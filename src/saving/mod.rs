//! What saving and loading have in common: the envelope around the bytes, and checked reading.
//!
//! Each structure has its own `saving` module. Loading first checks all the bytes, then builds a
//! new state, and only then replaces the old one.

pub(crate) mod records;
pub(crate) mod stream;

use crate::clock::{Clock, Key};
use crate::error::{Error, Result};
use crate::memory::MAX_ITEMS;
use records::{F64, Header};
use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

const MAGIC: [u8; 6] = *b"nextev";
const VERSION: u32 = 1;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Calendar = 1,
    QueueList = 2,
    Resource = 3,
    Level = 4,
    Tally = 5,
    Random = 6,
}

/// By their numbers in the header.
const CLOCKS: [Option<Clock>; 3] = [None, Some(Clock::Ticks), Some(Clock::F64)];

pub(crate) trait Save {
    fn kind(&self) -> (Kind, Option<Clock>);

    /// Writes what stands between the header and the checksum.
    fn write(&self, out: &mut Writer);

    fn saved_size(&self) -> usize {
        let mut counter = Writer { bytes: None, len: size_of::<Header>() + size_of::<U32>() };
        self.write(&mut counter);
        counter.len
    }

    /// Fills as many bytes as `saved_size` gave.
    fn save_to(&self, bytes: &mut [u8]) {
        let ((kind, clock), length) = (self.kind(), bytes.len());
        let (checked, checksum) = bytes.split_at_mut(length - size_of::<U32>());
        let mut out = Writer { bytes: Some(checked), len: 0 };
        out.one(&Header {
            magic: MAGIC,
            kind: kind as u8,
            clock: clock.map_or(0, |clock| clock as u8 + 1),
            version: VERSION.into(),
            length: (length as u64).into(),
        });
        self.write(&mut out);
        checksum.copy_from_slice(&crc32fast::hash(checked).to_le_bytes());
    }
}

/// Without bytes, it only counts.
pub(crate) struct Writer<'a> {
    bytes: Option<&'a mut [u8]>,
    len: usize,
}

impl Writer<'_> {
    pub fn one<R: IntoBytes + Immutable + Copy>(&mut self, record: &R) {
        self.many(1, [*record].into_iter());
    }

    /// Writes the first `count` records.
    #[inline]
    pub fn many<R: IntoBytes + Immutable>(
        &mut self,
        count: usize,
        records: impl Iterator<Item = R>,
    ) {
        let size = count * size_of::<R>();
        if let Some(bytes) = &mut self.bytes {
            for (place, record) in
                bytes[self.len..][..size].chunks_exact_mut(size_of::<R>()).zip(records)
            {
                place.copy_from_slice(record.as_bytes());
            }
        }
        self.len += size;
    }
}

/// Whatever does not fit, or cannot be, is `Error::Damaged`.
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    clock: Option<Clock>,
}

impl<'a> Reader<'a> {
    /// Checks the envelope, which is the same in every version.
    pub fn open(bytes: &'a [u8], kind: Kind) -> Result<Self> {
        let (checked, checksum) = U32::ref_from_suffix(bytes).or(Err(Error::Damaged))?;
        let mut reader = Self { rest: checked, clock: None };
        let header: &Header = reader.one()?;
        check(header.magic == MAGIC && header.length == bytes.len() as u64)?;
        check(header.kind == kind as u8 && *checksum == crc32fast::hash(checked))?;
        if header.version > VERSION {
            return Err(Error::NewerFormat);
        }
        reader.clock = *CLOCKS.get(usize::from(header.clock)).ok_or(Error::Damaged)?;
        let has_clock = !matches!(kind, Kind::Tally | Kind::Random);
        check(header.version == VERSION && reader.clock.is_some() == has_clock)?;
        Ok(reader)
    }

    pub fn one<R: FromBytes + Immutable + KnownLayout>(&mut self) -> Result<&'a R> {
        Ok(&self.many(1.into())?[0])
    }

    pub fn many<R: FromBytes + Immutable + KnownLayout>(&mut self, count: U32) -> Result<&'a [R]> {
        check(count.get() as usize <= MAX_ITEMS)?;
        let split = <[R]>::ref_from_prefix_with_elems(self.rest, count.get() as usize);
        let (records, rest) = split.or(Err(Error::Damaged))?;
        self.rest = rest;
        Ok(records)
    }

    /// The clock that the bytes were saved with.
    #[inline(always)]
    pub fn clock(&self) -> Clock {
        self.clock.unwrap_or(Clock::Ticks)
    }

    /// The key of a valid time.
    #[inline(always)]
    pub fn time(&self, bits: records::Time) -> Result<i64> {
        let key = match self.clock() {
            Clock::Ticks => bits.get().to_key(),
            Clock::F64 => f64::from_bits(bits.get() as u64).to_key(),
        };
        key.or(Err(Error::Damaged))
    }

    /// The key of a valid time that is no later than the key `latest`.
    pub fn time_until(&self, bits: records::Time, latest: i64) -> Result<i64> {
        self.time(bits).and_then(|key| check(key <= latest).map(|()| key))
    }

    /// The last check: that nothing is left over, and then that the clock is this one.
    pub fn finish(&self, clock: Option<Clock>) -> Result {
        check(self.rest.is_empty())?;
        if self.clock == clock { Ok(()) } else { Err(Error::WrongClock) }
    }
}

#[inline(always)]
pub(crate) fn check(is_possible: bool) -> Result {
    if is_possible { Ok(()) } else { Err(Error::Damaged) }
}

pub(crate) fn flag(byte: u8) -> Result<bool> {
    check(byte <= 1).map(|()| byte == 1)
}

pub(crate) fn finite(number: F64) -> Result<f64> {
    check(number.get().is_finite()).map(|()| number.get())
}

/// Of things that have happened, which no run lives long enough to take to 2⁶³.
pub(crate) fn count(number: U64) -> Result<u64> {
    check(number.get() < 1 << 63).map(|()| number.get())
}

/// A limit or a number of servers, which on a 32-bit machine may be more than can be counted.
pub(crate) fn size(number: U64) -> usize {
    number.get().try_into().unwrap_or(usize::MAX)
}
