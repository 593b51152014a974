//! Random streams: how they are seeded and saved.
//!
//! The values are a promise to users, so nothing that decides them may change.

mod distributions;

use crate::clock::Clock;
use crate::error::Result;
use crate::saving::{Kind, Reader, Save, Writer, check, records, stream};
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use std::fmt;
use std::io::{self, Read, Write};

/// A stream of random numbers, which is fixed by a seed, a replication and a purpose.
///
/// Streams that differ in any of the three are independent. Give each source of chance in a model
/// its own purpose, so that two scenarios meet the same customers. A parameter that is out of range
/// is refused, and leaves the stream as it was. Every value is finite.
///
/// The same calls give the same values on every platform, in every language and in every later
/// release. In Rust, your own build can change their last digits. That happens if it turns on the
/// feature `std` of `rand`, `rand_distr` or `num-traits`, as a plain dependency on `rand` does, since
/// logarithms and powers then come from the platform. It may also happen if your lock file has other
/// versions of `rand`, `rand_distr` or `libm` than nextev's.
///
/// ```
/// use nextev::RandomStream;
///
/// let mut gaps = RandomStream::named(7, 0, "gaps");
/// assert!(gaps.exponential(1.25)? >= 0.0);
/// assert_eq!(gaps.normal(3.0, 0.0)?, 3.0);
/// assert!(gaps.normal(3.0, -1.0).is_err());
/// # Ok::<(), nextev::Error>(())
/// ```
#[derive(Clone)]
pub struct RandomStream(Xoshiro256PlusPlus);

impl RandomStream {
    /// The stream of these three numbers.
    pub fn new(seed: u64, replication: u64, purpose: u64) -> Self {
        const ROUNDS: usize = 3;
        // Each step can be undone, so no two streams start alike.
        let mut words = [seed, replication, purpose, 0];
        for step in 0..4 * ROUNDS {
            let before = words[(step + 3) % 4];
            words[step % 4] ^= SplitMix64::seed_from_u64(before).next_u64();
        }
        Self(Xoshiro256PlusPlus::from_seed(zerocopy::transmute!(words.map(u64::to_le_bytes))))
    }

    /// The stream whose purpose is the CRC-32 of this name, as in C++ and Java.
    pub fn named(seed: u64, replication: u64, name: &str) -> Self {
        Self::new(seed, replication, crc32fast::hash(name.as_bytes()).into())
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Writes where the stream stands.
    ///
    /// # Errors
    /// Those of `out`, and `OutOfMemory`.
    pub fn save(&self, out: impl Write) -> io::Result<()> {
        stream::write_state(self, out)
    }

    /// Goes on from where a saved stream stood.
    ///
    /// # Errors
    /// Those of [`Tally::load`](crate::Tally::load).
    pub fn load(&mut self, input: impl Read) -> io::Result<()> {
        Ok(self.restore(&stream::read_state(input)?)?)
    }

    pub(crate) fn restore(&mut self, bytes: &[u8]) -> Result {
        let mut reader = Reader::open(bytes, Kind::Random)?;
        let saved: &records::Random = reader.one()?;
        // The generator never reaches this state.
        check(saved.state != [0; 32])?;
        reader.finish(None)?;
        self.0 = Xoshiro256PlusPlus::from_seed(saved.state);
        Ok(())
    }
}

impl Save for RandomStream {
    fn kind(&self) -> (Kind, Option<Clock>) {
        (Kind::Random, None)
    }

    fn write(&self, out: &mut Writer) {
        out.one(&records::Random { state: self.0.state() });
    }
}

impl fmt::Debug for RandomStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RandomStream").finish_non_exhaustive()
    }
}
