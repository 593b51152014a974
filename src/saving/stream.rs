//! Saving to streams: an object's state, and then a block of the user's payloads or entities.

use super::records::Header;
use super::{MAGIC, Save, check};
use crate::calendar::Token;
use crate::error::Error;
use crate::memory::reserve;
use std::io::{self, Read, Write};

/// A payload or an entity that can be saved. Numbers and tokens can, as their little-endian bytes.
///
/// The bytes do not say what type an item had, so an `i32` loads as an `f32` without complaint.
/// Each item is read by itself, so two `Rc`s of one object come back as two objects, unless you
/// write the object's number and look it up, with `save_with` and `load_with`.
///
/// ```
/// use nextev::{Calendar, Persist};
/// use std::io::{Read, Result, Write};
///
/// #[derive(Clone, Debug, PartialEq)]
/// struct Packet { size: u32 }
///
/// impl Persist for Packet {
///     fn write_to(&self, out: &mut dyn Write) -> Result<()> {
///         self.size.write_to(out)
///     }
///     fn read_from(input: &mut dyn Read) -> Result<Self> {
///         Ok(Self { size: u32::read_from(input)? })
///     }
/// }
///
/// let (mut calendar, mut branch) = (Calendar::new()?, Calendar::<Packet>::new()?);
/// let token = calendar.post(5, 0, Packet { size: 1500 }).unwrap();
/// let mut bytes = Vec::new();
/// calendar.save(&mut bytes)?;
/// branch.load(&bytes[..])?;
/// assert_eq!(branch.cancel(token)?.payload, Packet { size: 1500 });
/// # Ok::<(), std::io::Error>(())
/// ```
pub trait Persist: Sized {
    /// Writes the value.
    ///
    /// # Errors
    /// Those of the stream.
    fn write_to(&self, out: &mut dyn Write) -> io::Result<()>;

    /// Reads just what [`write_to`](Self::write_to) wrote.
    ///
    /// # Errors
    /// Those of the stream, or any other that should refuse the load.
    fn read_from(input: &mut dyn Read) -> io::Result<Self>;
}

macro_rules! persist_numbers {
    ($($number:ty)*) => {$(
        impl Persist for $number {
            fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
                out.write_all(&self.to_le_bytes())
            }

            fn read_from(input: &mut dyn Read) -> io::Result<Self> {
                let mut bytes = [0; size_of::<Self>()];
                input.read_exact(&mut bytes).map(|()| Self::from_le_bytes(bytes))
            }
        }
    )*};
}
persist_numbers!(i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 f32 f64);

/// These are saved as a number that has the same size on every machine.
macro_rules! persist_as {
    ($($type:ty as $number:ty: $to:expr, $from:expr;)*) => {$(
        impl Persist for $type {
            fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
                <$number>::write_to(&$to(*self), out)
            }

            fn read_from(input: &mut dyn Read) -> io::Result<Self> {
                Ok($from(<$number>::read_from(input)?).ok_or(Error::Damaged)?)
            }
        }
    )*};
}
persist_as! {
    usize as u64: |it| it as u64, |it| usize::try_from(it).ok();
    isize as i64: |it| it as i64, |it| isize::try_from(it).ok();
    Token as u64: Token::to_bits, Token::from_bits;
}

/// Bytes in memory, which unlike a `Vec` can run out of it.
struct Buffer(Vec<u8>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        reserve(&mut self.0, bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn write_state(state: &impl Save, mut out: impl Write) -> io::Result<()> {
    let (mut bytes, size) = (Vec::new(), state.saved_size());
    reserve(&mut bytes, size)?;
    bytes.resize(size, 0);
    state.save_to(&mut bytes);
    out.write_all(&bytes)
}

pub(crate) fn write_with_items<I>(
    state: &impl Save,
    items: impl Iterator<Item = I>,
    mut out: impl Write,
    mut write: impl FnMut(I, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let (mut block, mut count) = (Buffer(Vec::new()), 0u32);
    count.write_to(&mut block)?;
    for item in items {
        write(item, &mut block)?;
        count += 1;
    }
    block.0[..size_of::<u32>()].copy_from_slice(&count.to_le_bytes());
    write_state(state, &mut out)?;
    (block.0.len() as u64).write_to(&mut out)?;
    out.write_all(&block.0)?;
    crc32fast::hash(&block.0).write_to(&mut out)
}

/// Appends this many bytes, and takes memory only for those that come.
fn read_more(input: impl Read, bytes: &mut Vec<u8>, count: u64) -> io::Result<()> {
    let (mut input, mut piece) = (input.take(count), [0; 8192]);
    while input.limit() > 0 {
        let piece = &mut piece[..input.limit().min(8192) as usize];
        input.read_exact(piece).map_err(cut_short)?;
        reserve(bytes, piece.len())?;
        bytes.extend_from_slice(piece);
    }
    Ok(())
}

fn cut_short(error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::UnexpectedEof { Error::Damaged.into() } else { error }
}

/// Reads just one object's bytes, so that another's may follow in the stream.
pub(crate) fn read_state(mut input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read_more(&mut input, &mut bytes, size_of::<Header>() as u64)?;
    let header =
        <Header as zerocopy::FromBytes>::read_from_bytes(&bytes).or(Err(Error::Damaged))?;
    check(header.magic == MAGIC)?;
    read_more(input, &mut bytes, header.length.get().saturating_sub(size_of::<Header>() as u64))?;
    Ok(bytes)
}

/// `read` sees no byte before the checksum has vouched for them all.
pub(crate) fn read_items<T>(
    mut input: impl Read,
    count: usize,
    mut read: impl FnMut(&mut dyn Read) -> io::Result<T>,
) -> io::Result<Vec<T>> {
    let (mut block, mut items) = (Vec::new(), Vec::new());
    let length = u64::read_from(&mut input).map_err(cut_short)?;
    read_more(&mut input, &mut block, length)?;
    check(u32::read_from(&mut input).map_err(cut_short)? == crc32fast::hash(&block))?;
    let mut rest = &block[..];
    check(u32::read_from(&mut rest).map_err(cut_short)? as usize == count)?;
    reserve(&mut items, count)?;
    for _ in 0..count {
        items.push(read(&mut rest).map_err(cut_short)?);
    }
    check(rest.is_empty())?;
    Ok(items)
}
