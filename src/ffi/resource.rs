//! The resource's C API.

use super::calendar::nextev_calendar;
use super::output::{put_all, put_report, put_sized};
use super::queue_stats::nextev_queue_stats;
use super::*;
use crate::waiting::resource::{Resource, stats::ResourceStats};
use std::ffi::{c_char, c_void};

/// Identical servers and the line in front of them.
///
/// An entity either waits, or holds all the servers that it asked for. A resource calls no
/// callback, so after any change but a request, call nextev_resource_serve_next until that gives
/// NEXTEV_EMPTY. A preemption is such a change, since its victim may have had several servers.
///
/// The line's statistics have one wait, perhaps of zero, for each request that is served. A holder
/// that is sent back to the line adds to its length, but has no second wait.
///
/// A resource takes its time from a calendar, and the two may be freed in any order. A reset of the
/// calendar leaves the holders and the line in place, so call nextev_resource_reset too.
///
/// Releasing, serving, evicting and withdrawing need no memory. The costs are those of a queue
/// list, plus O(log n) once somebody has asked for the weakest holder.
pub struct nextev_resource(pub(super) Resource<*mut c_void>);

/// The statistics of a resource's servers. A real field is NaN until time has passed. Later
/// releases may add fields at the end.
#[repr(C)]
pub struct nextev_resource_stats {
    /// The number of servers on duty now.
    pub servers: u64,
    /// The number of servers that are held now.
    pub busy: u64,
    /// The number of holders that have released their servers.
    pub released: u64,
    /// The number of times that a holder was preempted or evicted.
    pub preempted: u64,
    /// The time-weighted mean of `busy`.
    pub mean_busy: f64,
    /// The busy time over the time on duty. A server that finishes its work after its shift counts
    /// as on duty.
    pub utilisation: f64,
}

impl From<ResourceStats> for nextev_resource_stats {
    fn from(stats: ResourceStats) -> Self {
        let ResourceStats { servers, busy, released, preempted, mean_busy, utilisation } = stats;
        Self { servers, busy, released, preempted, mean_busy, utilisation }
    }
}

/// Makes idle servers and an empty line. It returns NULL for a NULL calendar or an unknown
/// constant, or if memory runs out.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_new(
    calendar: Option<&mut nextev_calendar>,
    servers: usize,
    discipline: nextev_discipline,
) -> *mut nextev_resource {
    let known = calendar.zip(discipline_from(discipline));
    new_handle(known.map(|(it, order)| nextev_resource(Resource::new(&it.inner, servers, order))))
}

/// Frees the resource, whatever it holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_resource_free(resource: *mut nextev_resource) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle, which is not used again.
    unsafe { free_handle(resource) }
}

/// Sets the number of servers on duty, which may be 0. Lowering it evicts nobody, so the holders
/// finish their work.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_set_servers(
    resource: Option<&mut nextev_resource>,
    servers: usize,
) -> nextev_status {
    apply(resource, |it| it.0.set_servers(servers))
}

/// Sets how many may wait. The default is NEXTEV_UNLIMITED. With 0 nobody may, unlike the capacity
/// of a queue list, where 0 is no limit.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_set_line_limit(
    resource: Option<&mut nextev_resource>,
    limit: usize,
) -> nextev_status {
    apply(resource, |it| it.0.set_line_limit(limit))
}

/// Seeds a RANDOM line.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_set_seed(
    resource: Option<&mut nextev_resource>,
    seed: u64,
) -> nextev_status {
    apply(resource, |it| it.0.set_seed(seed))
}

/// Asks for one server, and reads whether it was granted at once. If it was not, the entity waits
/// in line.
///
/// Errors: DUPLICATE, FULL (counted as a refusal), OUT_OF_MEMORY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_request(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    priority: f64,
    granted: Option<&mut MaybeUninit<bool>>,
) -> nextev_status {
    request(resource, entity, 1, priority, granted)
}

/// The quick way ends in a jump to the long one, so that it saves no registers for a call.
#[inline(always)]
fn request(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    units: usize,
    priority: f64,
    granted: Option<&mut MaybeUninit<bool>>,
) -> nextev_status {
    #[inline(never)]
    extern "C" fn slowly(
        resource: &mut nextev_resource,
        entity: *mut c_void,
        units: usize,
        priority: f64,
        granted: Option<&mut MaybeUninit<bool>>,
    ) -> nextev_status {
        let requested = resource.0.request_slowly(entity, units, priority);
        status(requested.map(|it| put(granted, it)).map_err(Status::from))
    }
    let Some(resource) = resource else { return INVALID_ARGUMENT.0 };
    let Ok(is_granted) = resource.0.try_request(entity, units, priority) else {
        return slowly(resource, entity, units, priority, granted);
    };
    put(granted, is_granted);
    OK.0
}

/// Does as nextev_resource_request, for `units` servers that are given, and released, all together.
///
/// The line is strict: nobody is served while the first in it does not fit. So any request is
/// granted at once if it fits and either nobody waits, or it would be first in line and the present
/// first does not fit. A request may ask for more servers than there are, and then waits for
/// set_servers.
///
/// A request that fits while nobody waits draws no number from a RANDOM line. For any other, a draw
/// decides whether it would be first. A RANDOM line that is full makes no draw and refuses it, though
/// a full FIFO or LIFO line lets a request pass that is granted at once.
///
/// Errors: those of request, and INVALID_ARGUMENT for 0 units.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_request_units(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    units: usize,
    priority: f64,
    granted: Option<&mut MaybeUninit<bool>>,
) -> nextev_status {
    request(resource, entity, units, priority, granted)
}

/// Asks for one server, and takes it from the weakest holder, whom it reads into `victim`.
///
/// The weakest is the holder of the lowest priority, and the latest to start among equals. It loses
/// all its servers, and joins the line ahead of the others of its priority.
///
/// The result is NOT_FOUND if a server is free, or if the holders whose priority is at least this
/// one have as many servers as are on duty. Make a plain request then.
///
/// Errors: NOT_FOUND, DUPLICATE, OUT_OF_MEMORY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_preempt(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    priority: f64,
    victim: Option<&mut MaybeUninit<*mut c_void>>,
) -> nextev_status {
    with(resource, |it| {
        put(victim, *it.0.preempt(entity, priority)?);
        Ok(())
    })
}

/// Grants a request for `units` servers that does not fit, at the cost of holders of lower priority.
///
/// More servers are then busy than are on duty. For as long as that is so, call next_victim and
/// evict, and then call serve_next. Unlike preempt, it takes several servers, lets you choose for
/// each victim whether it waits again, and passes nobody in line who would be served before it.
///
/// The result is NOT_FOUND if the request fits, if the holders of lower priority have too few
/// servers to make it fit, or if it would not be first in line. Make a plain request then. In a
/// RANDOM line it is first only if nobody waits. The line's limit does not matter.
///
/// Errors: NOT_FOUND, DUPLICATE, INVALID_ARGUMENT for 0 units, OUT_OF_MEMORY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_overbook(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    units: usize,
    priority: f64,
) -> nextev_status {
    with(resource, |it| Ok(it.0.overbook(entity, units, priority)?))
}

/// Reads the holder of the lowest priority, the latest to start among equals.
///
/// Errors: EMPTY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_next_victim(
    resource: Option<&mut nextev_resource>,
    entity: Option<&mut MaybeUninit<*mut c_void>>,
    priority: Option<&mut MaybeUninit<f64>>,
) -> nextev_status {
    with(resource, |it| {
        let (&victim, lowest) = it.0.next_victim().ok_or(EMPTY)?;
        put(entity, victim);
        put(priority, lowest);
        Ok(())
    })
}

/// Takes a holder's servers away, as a breakdown does. It counts as preempted, and neither as
/// released nor as withdrawn. With `requeue` it joins the line as the victim of preempt does, and
/// otherwise it leaves.
///
/// Errors: NOT_FOUND, also for an entity that waits.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_evict(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    requeue: bool,
) -> nextev_status {
    with(resource, |it| Ok(it.0.evict(&entity, requeue).map(drop)?))
}

/// Gives an entity a new priority. One that waits moves as by nextev_queue_list_set_priority, and
/// its wait runs on. A holder keeps its servers and its start.
///
/// Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_set_priority(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    priority: f64,
) -> nextev_status {
    with(resource, |it| Ok(it.0.set_priority(&entity, priority)?))
}

/// Frees the entity's servers, and reads the time since its request.
///
/// Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_release(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    stayed: Option<&mut MaybeUninit<f64>>,
) -> nextev_status {
    #[inline(never)]
    extern "C" fn slowly(
        resource: &mut nextev_resource,
        entity: *mut c_void,
        stayed: Option<&mut MaybeUninit<f64>>,
    ) -> nextev_status {
        let released = resource.0.release_slowly(&entity).ok_or(NOT_FOUND);
        status(released.map(|(_, time)| put(stayed, time)))
    }
    let Some(resource) = resource else { return INVALID_ARGUMENT.0 };
    let Some((_, time)) = resource.0.try_release(&entity) else {
        return slowly(resource, entity, stayed);
    };
    put(stayed, time);
    OK.0
}

/// Gives the first in line its servers. It reads who that is, how long it has just waited, and
/// whether it had been preempted.
///
/// Errors: EMPTY if nobody waits or too few servers are free.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_serve_next(
    resource: Option<&mut nextev_resource>,
    entity: Option<&mut MaybeUninit<*mut c_void>>,
    waited: Option<&mut MaybeUninit<f64>>,
    resumed: Option<&mut MaybeUninit<bool>>,
) -> nextev_status {
    match resource {
        // Half of all calls serve nobody, and should save no registers.
        Some(resource) if resource.0.may_serve() => {
            serve::<true>(resource, entity, waited, resumed)
        }
        Some(_) => EMPTY.0,
        None => INVALID_ARGUMENT.0,
    }
}

/// The quick way, which ends in a jump to the long one if it cannot serve.
#[inline(never)]
extern "C" fn serve<const QUICKLY: bool>(
    resource: &mut nextev_resource,
    entity: Option<&mut MaybeUninit<*mut c_void>>,
    waited: Option<&mut MaybeUninit<f64>>,
    resumed: Option<&mut MaybeUninit<bool>>,
) -> nextev_status {
    let served = if QUICKLY { resource.0.try_serve() } else { resource.0.serve_slowly() };
    let Some(served) = served else {
        return if QUICKLY { serve::<false>(resource, entity, waited, resumed) } else { EMPTY.0 };
    };
    let served = resource.0.with_entity(served);
    put(entity, *served.entity);
    put(waited, served.waited);
    put(resumed, served.resumed);
    OK.0
}

/// Removes a waiting entity that gives up.
///
/// Errors: NOT_FOUND, for a holder too.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_withdraw(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
) -> nextev_status {
    answer(resource, None, NOT_FOUND, |it| it.0.withdraw(&entity))
}

/// Returns the number of servers that are held.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_busy(resource: Option<&nextev_resource>) -> usize {
    resource.map_or(0, |it| it.0.busy())
}

/// Returns the length of the line.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_waiting(resource: Option<&nextev_resource>) -> usize {
    resource.map_or(0, |it| it.0.waiting())
}

/// Copies the first `capacity` entities, and returns how many there are in all. The holders come
/// first, in the order in which they started, and then the line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_resource_entities(
    resource: Option<&nextev_resource>,
    entities: *mut *mut c_void,
    capacity: usize,
) -> usize {
    let Some(nextev_resource(resource)) = resource else { return 0 };
    // SAFETY: the header allows only NULL or room for `capacity`.
    unsafe { put_all(resource.iter().copied(), entities, capacity) };
    resource.len()
}

/// Reads the servers' statistics. `size` is sizeof(nextev_resource_stats).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_resource_server_stats(
    resource: Option<&nextev_resource>,
    stats: *mut nextev_resource_stats,
    size: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    unsafe { put_sized(resource.map(|it| it.0.server_stats().into()), stats, size) }
}

/// Reads the line's statistics. `size` is sizeof(nextev_queue_stats).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_resource_line_stats(
    resource: Option<&nextev_resource>,
    stats: *mut nextev_queue_stats,
    size: usize,
) -> nextev_status {
    // SAFETY: the header allows only NULL or `size` writable bytes.
    unsafe { put_sized(resource.map(|it| it.0.line_stats().into()), stats, size) }
}

/// Starts the statistics afresh, as after a warm-up. Everyone keeps their times.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_reset_stats(
    resource: Option<&mut nextev_resource>,
) -> nextev_status {
    apply(resource, |it| it.0.reset_stats())
}

/// Starts afresh. It removes the holders and the line, records nothing, and restarts
/// the statistics.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_reset(resource: Option<&mut nextev_resource>) -> nextev_status {
    apply(resource, |it| it.0.reset())
}

/// Does as nextev_queue_list_report, with the withdrawals and the servers' figures too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_resource_report(
    resource: Option<&nextev_resource>,
    title: *const c_char,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the header allows only NULL or a C string, and NULL or `size` writable bytes.
    unsafe { put_report(title, |title| resource.map(|it| it.0.report(title)), buffer, size) }
}
