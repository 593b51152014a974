//! The queue list's C API.

use super::calendar::nextev_calendar;
use super::output::put_all;
use super::*;
use crate::waiting::queue_list::QueueList;
use std::ffi::c_void;

/// A waiting line with statistics.
///
/// The line is in order of higher priority, and the discipline orders those of one priority. The
/// exception is NEXTEV_RANDOM, which puts an arrival anywhere, whatever its priority. An entity is
/// any pointer or number of yours, and is in a list at most once. A priority may be infinite, but
/// NaN gives NEXTEV_INVALID_ARGUMENT.
///
/// Insertions and removals are O(1) while a FIFO or LIFO list has at most eight priorities and is
/// not asked for a position. Otherwise they, and positions, take expected amortised O(log n) time.
pub struct nextev_queue_list {
    pub(super) inner: QueueList<*mut c_void>,
}

/// Makes an empty list with no limit. It returns NULL for an unknown constant, or if memory runs
/// out.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_new(
    discipline: nextev_discipline,
    clock: nextev_clock,
) -> *mut nextev_queue_list {
    let known = discipline_from(discipline).zip(clock_from(clock));
    new_handle(known.map(|(discipline, clock)| {
        let mut inner = QueueList::new(discipline);
        inner.clock = clock;
        nextev_queue_list { inner }
    }))
}

/// Frees the list, whatever it holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_queue_list_free(list: *mut nextev_queue_list) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle, which is not used again.
    unsafe { free_handle(list) }
}

/// Moves the list's own clock, which starts at 0.
///
/// Errors: INVALID_ARGUMENT while it follows a calendar, TIME_IN_PAST.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_set_time(
    list: Option<&mut nextev_queue_list>,
    time: i64,
) -> nextev_status {
    with(list, |list| Ok(list.inner.set_time(key(list.inner.clock, time)?)?))
}

/// Does as nextev_queue_list_set_time, on an f64 clock.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_set_time_f64(
    list: Option<&mut nextev_queue_list>,
    time: f64,
) -> nextev_status {
    with(list, |list| Ok(list.inner.set_time(key(list.inner.clock, time)?)?))
}

/// Makes an empty list follow a calendar, which means that it takes its time from there.
///
/// The list adopts the calendar's time, even an earlier one, and resets its statistics. With a NULL
/// calendar, any list goes back to a clock of its own, and keeps its time and its statistics.
///
/// A calendar and whatever follows it are used by one thread at a time. They may be freed in any
/// order, from any thread. A freed calendar's time stands still until the list stops following it.
///
/// Errors: WRONG_CLOCK if the clocks differ in kind, INVALID_ARGUMENT if the list is not empty.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_follow(
    list: Option<&mut nextev_queue_list>,
    calendar: Option<&mut nextev_calendar>,
) -> nextev_status {
    with(list, |list| match calendar {
        Some(calendar) if calendar.inner.clock != list.inner.clock => Err(WRONG_CLOCK),
        Some(calendar) => Ok(list.inner.follow(&calendar.inner)?),
        None => {
            list.inner.detach();
            Ok(())
        }
    })
}

/// Limits the length. With 0 there is no limit, unlike the line limit of a resource, where 0 lets
/// nobody wait. Lowering it evicts nobody.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_set_capacity(
    list: Option<&mut nextev_queue_list>,
    capacity: usize,
) -> nextev_status {
    apply(list, |list| list.inner.set_capacity(capacity))
}

/// Returns the limit on the length, or 0 for none.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_capacity(list: Option<&nextev_queue_list>) -> usize {
    list.map_or(0, |list| list.inner.capacity())
}

/// Seeds a RANDOM list. The default is 0, and a seed's sequence is the same in every release.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_set_seed(
    list: Option<&mut nextev_queue_list>,
    seed: u64,
) -> nextev_status {
    apply(list, |list| list.inner.set_seed(seed))
}

/// Adds an arrival.
///
/// Errors: DUPLICATE, FULL (counted as a refusal), OUT_OF_MEMORY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_insert(
    list: Option<&mut nextev_queue_list>,
    entity: *mut c_void,
    priority: f64,
) -> nextev_status {
    with(list, |list| Ok(list.inner.insert(entity, priority)?))
}

/// Adds an entity just before `anchor`, with that one's priority.
///
/// Errors: NOT_FOUND, and those of nextev_queue_list_insert.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_insert_before(
    list: Option<&mut nextev_queue_list>,
    entity: *mut c_void,
    anchor: *mut c_void,
) -> nextev_status {
    with(list, |list| Ok(list.inner.insert_before(entity, &anchor)?))
}

/// Adds an entity just after `anchor`, with that one's priority.
///
/// Errors: NOT_FOUND, and those of nextev_queue_list_insert.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_insert_after(
    list: Option<&mut nextev_queue_list>,
    entity: *mut c_void,
    anchor: *mut c_void,
) -> nextev_status {
    with(list, |list| Ok(list.inner.insert_after(entity, &anchor)?))
}

/// Adds a preempted entity ahead of the others of its priority, even beyond the capacity. In a
/// RANDOM list it goes to the very front. Its wait starts again.
///
/// Errors: DUPLICATE, OUT_OF_MEMORY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_put_back(
    list: Option<&mut nextev_queue_list>,
    entity: *mut c_void,
    priority: f64,
) -> nextev_status {
    with(list, |list| Ok(list.inner.put_back(entity, priority)?))
}

/// Gives an entity a new priority, and moves it as if it had just arrived. In a RANDOM list it
/// keeps its place. Its wait runs on, and no statistic changes.
///
/// Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_set_priority(
    list: Option<&mut nextev_queue_list>,
    entity: *mut c_void,
    priority: f64,
) -> nextev_status {
    with(list, |list| Ok(list.inner.set_priority(&entity, priority)?))
}

/// Removes the first entity. Every removal but withdraw records a wait.
///
/// Errors: EMPTY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_pop_first(
    list: Option<&mut nextev_queue_list>,
    entity: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    answer(list, entity, EMPTY, |list| list.inner.pop_first())
}

/// Removes the last entity.
///
/// Errors: EMPTY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_pop_last(
    list: Option<&mut nextev_queue_list>,
    entity: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    answer(list, entity, EMPTY, |list| list.inner.pop_last())
}

/// Removes an entity.
///
/// Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_remove(
    list: Option<&mut nextev_queue_list>,
    entity: *mut c_void,
) -> nextev_status {
    answer(list, None, NOT_FOUND, |list| list.inner.remove(&entity))
}

/// Removes the entity at a position, 0 being the front.
///
/// Errors: NOT_FOUND, on an empty list too.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_remove_at(
    list: Option<&mut nextev_queue_list>,
    index: usize,
    entity: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    answer(list, entity, NOT_FOUND, |list| list.inner.remove_at(index))
}

/// Removes an entity that gives up. It counts as withdrawn, and its wait is not recorded.
///
/// Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_withdraw(
    list: Option<&mut nextev_queue_list>,
    entity: *mut c_void,
) -> nextev_status {
    answer(list, None, NOT_FOUND, |list| list.inner.withdraw(&entity))
}

/// Removes every entity, front to back, and records their waits. The cost is O(n log n).
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_clear(list: Option<&mut nextev_queue_list>) -> nextev_status {
    apply(list, |list| list.inner.clear())
}

/// Starts afresh: removes every entity, records nothing, and restarts the statistics.
/// A list's own clock goes back to 0, and a RANDOM list's sequence goes on. The cost is O(n log n).
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_reset(list: Option<&mut nextev_queue_list>) -> nextev_status {
    apply(list, |list| list.inner.reset())
}

/// Copies the first `capacity` entities, front to back, and returns how many there are in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_queue_list_entities(
    list: Option<&nextev_queue_list>,
    entities: *mut *mut c_void,
    capacity: usize,
) -> usize {
    let Some(list) = list else { return 0 };
    // SAFETY: the header allows only NULL or room for `capacity`.
    unsafe { put_all(list.inner.iter().copied(), entities, capacity) };
    list.inner.len()
}

/// Returns the number of entities.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_len(list: Option<&nextev_queue_list>) -> usize {
    list.map_or(0, |list| list.inner.len())
}

/// Returns whether nobody waits.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_is_empty(list: Option<&nextev_queue_list>) -> bool {
    list.is_none_or(|list| list.inner.is_empty())
}

/// Returns whether the entity is in the list.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_contains(
    list: Option<&nextev_queue_list>,
    entity: *mut c_void,
) -> bool {
    list.is_some_and(|list| list.inner.contains(&entity))
}

/// Reads the first entity.
///
/// Errors: EMPTY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_first(
    list: Option<&nextev_queue_list>,
    entity: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    answer(list, entity, EMPTY, |list| list.inner.first().copied())
}

/// Reads the last entity.
///
/// Errors: EMPTY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_last(
    list: Option<&nextev_queue_list>,
    entity: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    answer(list, entity, EMPTY, |list| list.inner.last().copied())
}

/// Reads the entity at a position.
///
/// Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_get(
    list: Option<&nextev_queue_list>,
    index: usize,
    entity: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    answer(list, entity, NOT_FOUND, |list| list.inner.get(index).copied())
}

/// Reads an entity's position.
///
/// Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_index_of(
    list: Option<&nextev_queue_list>,
    entity: *mut c_void,
    index: Option<&mut MaybeUninit<usize>>,
) -> nextev_status {
    answer(list, index, NOT_FOUND, |list| list.inner.index_of(&entity))
}

/// Reads the entity behind this one. With nextev_queue_list_first, it walks the line in O(n) time.
/// To remove the current entity on such a walk, read its successor first.
///
/// Errors: EMPTY at the end of the line, NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_succ(
    list: Option<&nextev_queue_list>,
    entity: *mut c_void,
    next: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    with(list, |list| {
        put(next, *list.inner.succ(&entity)?.ok_or(EMPTY)?);
        Ok(())
    })
}

/// Reads the entity ahead of this one.
///
/// Errors: EMPTY at the front of the line, NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_pred(
    list: Option<&nextev_queue_list>,
    entity: *mut c_void,
    previous: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    with(list, |list| {
        put(previous, *list.inner.pred(&entity)?.ok_or(EMPTY)?);
        Ok(())
    })
}

/// Reads an entity's priority.
///
/// Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_priority(
    list: Option<&nextev_queue_list>,
    entity: *mut c_void,
    priority: Option<&mut MaybeUninit<f64>>,
) -> nextev_status {
    answer(list, priority, NOT_FOUND, |list| list.inner.priority(&entity))
}

/// Reads how long an entity has waited so far.
///
/// Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_queue_list_waited(
    list: Option<&nextev_queue_list>,
    entity: *mut c_void,
    wait: Option<&mut MaybeUninit<f64>>,
) -> nextev_status {
    answer(list, wait, NOT_FOUND, |list| list.inner.waited(&entity))
}
