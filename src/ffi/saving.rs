//! The C API of saving and loading. `cbindgen.toml` has the rules that all these functions share.

use super::calendar::{Callbacks, nextev_calendar, nextev_event};
use super::level::nextev_level;
use super::queue_list::nextev_queue_list;
use super::random::nextev_random;
use super::resource::nextev_resource;
use super::tally::nextev_tally;
use super::*;
use crate::calendar::{Saving, Token};
use crate::saving::Save;
use std::ffi::c_void;

/// # Safety
/// `bytes` is NULL or has `size` writable bytes.
unsafe fn save(
    state: &impl Save,
    bytes: *mut c_void,
    size: usize,
    needed: Option<&mut MaybeUninit<usize>>,
) -> Result {
    if bytes.is_null() && size > 0 {
        return Err(INVALID_ARGUMENT);
    }
    let length = state.saved_size();
    put(needed, length);
    if length > size {
        return Err(FULL);
    }
    // SAFETY: as the caller promises, and they are initialised before they are borrowed.
    state.save_to(unsafe {
        bytes.write_bytes(0, length);
        std::slice::from_raw_parts_mut(bytes.cast(), length)
    });
    Ok(())
}

/// # Safety
/// `start` is NULL or has `count` readable items.
pub(super) unsafe fn array<'a, T>(start: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if start.is_null() => Err(INVALID_ARGUMENT),
        // SAFETY: as the caller promises.
        _ => Ok(unsafe { std::slice::from_raw_parts(start, count) }),
    }
}

/// # Safety
/// As for `array`.
unsafe fn saved_bytes<'a>(bytes: *const c_void, size: usize) -> Result<&'a [u8]> {
    // SAFETY: as the caller promises.
    unsafe { array(bytes.cast(), size) }
}

/// Saves the time, the pending events with their order, tokens, series and passive marks, the
/// fingerprint, the counts and the settings. It leaves out the user data, the trace hook and an
/// interrupt. A callback may call it, and its own event has gone by then unless it is a series.
///
/// Errors: FULL. The cost is O(peak pending events).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_calendar_save(
    calendar: Option<&nextev_calendar>,
    bytes: *mut c_void,
    size: usize,
    needed: Option<&mut MaybeUninit<usize>>,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    with(calendar, |it| unsafe {
        save(&Saving(&it.inner, it.first_refusal.0 as u8), bytes, size, needed)
    })
}

/// Replaces the calendar's state with a saved one. The events that were pending go, and none of
/// their callbacks is called.
///
/// `events` has one entry for each saved event, in any order, as nextev_calendar_scan gives them.
/// Only its `token`, `process`, `cancel` and `data` are read.
///
/// A token from before the save means what it meant then. Any other is now like a token of another
/// calendar, and may name an unrelated event, so roll your tokens back with the rest of your model.
///
/// Errors: BUSY, those of every load, and NOT_FOUND unless `events` has exactly the saved tokens,
/// each once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_calendar_load(
    calendar: Option<&mut nextev_calendar>,
    bytes: *const c_void,
    size: usize,
    events: *const nextev_event,
    count: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or this many readable items. Only the four fields need have
    // been initialised.
    with(calendar, |it| unsafe {
        let saved = it.idle()?.inner.check_saved(saved_bytes(bytes, size)?)?;
        let events =
            array(events.cast::<MaybeUninit<nextev_event>>(), count)?.iter().map(|event| {
                let event = event.as_ptr();
                let (process, cancel, data) = ((*event).process, (*event).cancel, (*event).data);
                (Token::from_bits((*event).token), Callbacks { process, cancel, data })
            });
        it.inner.restore(&saved, events)?;
        it.first_refusal = Status(saved.first_refusal().into());
        Ok(())
    })
}

/// Saves the line with its priorities and arrival times, the discipline, the capacity, the random
/// sequence and the statistics.
///
/// Errors: FULL. The cost is O(n).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_queue_list_save(
    list: Option<&nextev_queue_list>,
    bytes: *mut c_void,
    size: usize,
    needed: Option<&mut MaybeUninit<usize>>,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    with(list, |it| unsafe { save(&it.inner, bytes, size, needed) })
}

/// Replaces the list's state with a saved one. `entities` are in the order that
/// nextev_queue_list_entities had when it was saved. A list that follows no calendar takes the
/// saved time.
///
/// Errors: those of every load, NOT_FOUND for another count than was saved, and DUPLICATE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_queue_list_load(
    list: Option<&mut nextev_queue_list>,
    bytes: *const c_void,
    size: usize,
    entities: *const *mut c_void,
    count: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or this many readable items.
    with(list, |it| unsafe {
        let saved = it.inner.check_saved(saved_bytes(bytes, size)?)?;
        Ok(it.inner.restore(saved, array(entities, count)?.iter().copied())?)
    })
}

/// Does as nextev_queue_list_save, with the servers and their holders too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_resource_save(
    resource: Option<&nextev_resource>,
    bytes: *mut c_void,
    size: usize,
    needed: Option<&mut MaybeUninit<usize>>,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    with(resource, |it| unsafe { save(&it.0, bytes, size, needed) })
}

/// Does as nextev_queue_list_load. `entities` are in the order of nextev_resource_entities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_resource_load(
    resource: Option<&mut nextev_resource>,
    bytes: *const c_void,
    size: usize,
    entities: *const *mut c_void,
    count: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or this many readable items.
    with(resource, |it| unsafe {
        let saved = it.0.check_saved(saved_bytes(bytes, size)?)?;
        Ok(it.0.restore(saved, array(entities, count)?.iter().copied())?)
    })
}

/// Saves the value and the statistics.
///
/// Errors: FULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_level_save(
    level: Option<&nextev_level>,
    bytes: *mut c_void,
    size: usize,
    needed: Option<&mut MaybeUninit<usize>>,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    with(level, |it| unsafe { save(&it.0, bytes, size, needed) })
}

/// Replaces the level's value and statistics with saved ones.
///
/// Errors: those of every load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_level_load(
    level: Option<&mut nextev_level>,
    bytes: *const c_void,
    size: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` readable bytes.
    with(level, |it| Ok(it.0.restore(unsafe { saved_bytes(bytes, size) }?)?))
}

/// Saves all that the tally knows, which another machine can load and merge.
///
/// Errors: FULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_tally_save(
    tally: Option<&nextev_tally>,
    bytes: *mut c_void,
    size: usize,
    needed: Option<&mut MaybeUninit<usize>>,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    with(tally, |it| unsafe { save(&it.0, bytes, size, needed) })
}

/// Replaces the tally's values with saved ones.
///
/// Errors: those of every load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_tally_load(
    tally: Option<&mut nextev_tally>,
    bytes: *const c_void,
    size: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` readable bytes.
    with(tally, |it| Ok(it.0.restore(unsafe { saved_bytes(bytes, size) }?)?))
}

/// Saves where the stream stands.
///
/// Errors: FULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_random_save(
    random: Option<&nextev_random>,
    bytes: *mut c_void,
    size: usize,
    needed: Option<&mut MaybeUninit<usize>>,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    with(random, |it| unsafe { save(&it.0, bytes, size, needed) })
}

/// Makes the stream go on from where a saved one stood.
///
/// Errors: those of every load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_random_load(
    random: Option<&mut nextev_random>,
    bytes: *const c_void,
    size: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` readable bytes.
    with(random, |it| Ok(it.0.restore(unsafe { saved_bytes(bytes, size) }?)?))
}

/// Returns the CRC-32 of `size` bytes, which is the checksum that saved bytes end in. Use it to
/// guard what you store beside them, such as your events' own data. It is 0 if `bytes` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_checksum(bytes: *const c_void, size: usize) -> u32 {
    // SAFETY: the header allows only NULL or `size` readable bytes.
    crc32fast::hash(unsafe { saved_bytes(bytes, size) }.unwrap_or_default())
}
