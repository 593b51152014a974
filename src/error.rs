//! Why a call is refused.

use std::{fmt, io};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The token is not pending, or the entity is not in the list.
    #[error("no such pending event, entity or position")]
    NotFound,
    /// The time is earlier than the clock, or the delay is negative.
    #[error("the time is in the past")]
    TimeInPast,
    /// The time is NaN, infinite or `i64::MIN`, or now plus the delay overflows.
    #[error("the time is NaN, infinite or out of range")]
    InvalidTime,
    /// A priority is NaN, a value is not finite, or the call does not suit the list's state.
    #[error("an argument is invalid")]
    InvalidArgument,
    /// The entity is already in the list.
    #[error("the entity is already in the list")]
    Duplicate,
    /// The list is at its capacity, or the structure holds the most that it can.
    #[error("there is no room for another item")]
    Full,
    /// An allocation failed.
    #[error("out of memory")]
    OutOfMemory,
    /// Advancing the clock would pass a pending event.
    #[error("advancing the clock would pass a pending event")]
    EventSkipped,
    /// A run reached the limit on events at one time.
    #[error("too many events at one time")]
    Livelock,
    /// The bytes are not all that this type's `save` wrote, unaltered.
    #[error("the saved bytes are empty, cut short, altered, or of another type")]
    Damaged,
    /// The bytes were saved by a later release, in a format that this one lacks.
    #[error("the bytes were saved by a newer release of nextev")]
    NewerFormat,
    /// The bytes were saved with the other kind of [`Time`](crate::Time).
    #[error("the bytes were saved with the other kind of clock")]
    WrongClock,
}

impl Error {
    #[inline]
    pub(crate) fn check_finite(value: f64) -> Result<f64> {
        if value.is_finite() { Ok(value) } else { Err(Self::InvalidArgument) }
    }
}

/// The error stays inside, for [`io::Error::downcast`], unless memory has run out.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::OutOfMemory => io::ErrorKind::OutOfMemory.into(),
            _ => Self::new(io::ErrorKind::InvalidData, error),
        }
    }
}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

/// A refused insertion, which hands back what was to be inserted. `?` turns it into an [`Error`].
#[derive(thiserror::Error)]
#[error("{error}")]
pub struct Refused<T> {
    /// Why it was refused.
    pub error: Error,
    /// The payload or entity.
    pub item: T,
}

// By hand, so that `unwrap` does not need `T: Debug`.
impl<T> fmt::Debug for Refused<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Refused").field("error", &self.error).finish_non_exhaustive()
    }
}

impl<T> From<Refused<T>> for Error {
    fn from(refused: Refused<T>) -> Self {
        refused.error
    }
}
