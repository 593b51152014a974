//! The resource's C API.

use super::calendar::nextev_calendar;
use super::output::{put_all, put_report, put_sized};
use super::queue_stats::nextev_queue_stats;
use super::*;
use crate::waiting::resource::{Resource, stats::ResourceStats};
use std::ffi::{c_char, c_void};

/// Identical servers and the line in front of them. It follows its calendar as a list does, and
/// calls no callback: after a release, or adding servers, call serve_next until it gives
/// NEXTEV_EMPTY. An entity waits or holds one server. The line's statistics count one wait, perhaps
/// of zero, for each request that reaches a server; a victim of preemption adds to the length but
/// has no second wait. A calendar's reset keeps holders and line, and restarts their times and the
/// statistics. Releasing, serving and withdrawing need no memory.
/// Costs are a list's, plus O(log servers) once there has been a preemption.
pub struct nextev_resource(pub(super) Resource<*mut c_void>);

/// A real field is NaN until time has passed. May grow at its end, as nextev_queue_stats may.
#[repr(C)]
pub struct nextev_resource_stats {
    pub servers: u64,
    pub busy: u64,
    pub released: u64,
    pub preempted: u64,
    /// Time-weighted.
    pub mean_busy: f64,
    /// Busy time over the time of the servers on duty, those finishing included.
    pub utilisation: f64,
}

impl From<ResourceStats> for nextev_resource_stats {
    fn from(stats: ResourceStats) -> Self {
        let ResourceStats { servers, busy, released, preempted, mean_busy, utilisation } = stats;
        Self { servers, busy, released, preempted, mean_busy, utilisation }
    }
}

/// Idle servers and an empty line. NULL for a NULL calendar or an unknown constant, or if memory
/// runs out.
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

/// For shifts and breakdowns; 0 is allowed. Lowering it evicts nobody.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_set_servers(
    resource: Option<&mut nextev_resource>,
    servers: usize,
) -> nextev_status {
    apply(resource, |it| it.0.set_servers(servers))
}

/// How many may wait. 0 lets nobody, which makes a loss system; the default is NEXTEV_UNLIMITED.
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

/// Gives the entity a server if one is free and nobody waits, and otherwise puts it in line.
/// Errors: DUPLICATE, FULL (counted as a refusal), OUT_OF_MEMORY.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_request(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    priority: f64,
    granted: Option<&mut MaybeUninit<bool>>,
) -> nextev_status {
    with(resource, |it| {
        put(granted, it.0.request(entity, priority)?);
        Ok(())
    })
}

/// As nextev_resource_request, for `units` servers that are given, and released, all together.
///
/// The line is strict: nobody is served while the first in it does not fit. So any request is
/// granted at once if it fits and either nobody waits, or it would be first in line and the present
/// first does not fit. In a RANDOM line it is granted only if nobody waits, and a grant draws no
/// number. A request may ask for more servers than there are, and then waits for set_servers.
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
    with(resource, |it| {
        put(granted, it.0.request_units(entity, units, priority)?);
        Ok(())
    })
}

/// A request that takes the server of the holder of the lowest priority, the latest to start among
/// equals. The victim joins the line as by nextev_queue_list_put_back. Errors: NOT_FOUND if a server
/// is free or no holder's priority is lower (make a plain request then), DUPLICATE, OUT_OF_MEMORY.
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

/// Reads the holder of the lowest priority, the latest to start among equals. Errors: EMPTY.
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
/// otherwise it leaves. Errors: NOT_FOUND, also for an entity that waits.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_evict(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    requeue: bool,
) -> nextev_status {
    with(resource, |it| Ok(it.0.evict(&entity, requeue).map(drop)?))
}

/// Gives an entity a new priority. One that waits moves as by nextev_queue_list_set_priority, and
/// its wait runs on. A holder keeps its servers and its start. Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_set_priority(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    priority: f64,
) -> nextev_status {
    with(resource, |it| Ok(it.0.set_priority(&entity, priority)?))
}

/// Frees the entity's server, and reads the time since its request. Errors: NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_release(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
    stayed: Option<&mut MaybeUninit<f64>>,
) -> nextev_status {
    answer(resource, stayed, NOT_FOUND, |it| it.0.release(&entity).map(|(_, time)| time))
}

/// Gives a free server to the first in line, and reads how long it has just waited and whether it
/// had been preempted. Errors: EMPTY if nobody waits or no server is free.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_serve_next(
    resource: Option<&mut nextev_resource>,
    entity: Option<&mut MaybeUninit<*mut c_void>>,
    waited: Option<&mut MaybeUninit<f64>>,
    resumed: Option<&mut MaybeUninit<bool>>,
) -> nextev_status {
    /// Half of all calls serve nobody, and should save no registers for this.
    #[inline(never)]
    extern "C" fn serve(
        resource: &mut nextev_resource,
        entity: Option<&mut MaybeUninit<*mut c_void>>,
        waited: Option<&mut MaybeUninit<f64>>,
        resumed: Option<&mut MaybeUninit<bool>>,
    ) -> nextev_status {
        let served = resource.0.serve_first();
        put(entity, *served.entity);
        put(waited, served.waited);
        put(resumed, served.resumed);
        OK.0
    }
    match resource {
        Some(resource) if resource.0.can_serve() => serve(resource, entity, waited, resumed),
        Some(_) => EMPTY.0,
        None => INVALID_ARGUMENT.0,
    }
}

/// Removes a waiting entity that gives up. Errors: NOT_FOUND, for a holder too.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_withdraw(
    resource: Option<&mut nextev_resource>,
    entity: *mut c_void,
) -> nextev_status {
    answer(resource, None, NOT_FOUND, |it| it.0.withdraw(&entity))
}

/// The number of holders.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_busy(resource: Option<&nextev_resource>) -> usize {
    resource.map_or(0, |it| it.0.busy())
}

/// The length of the line.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_waiting(resource: Option<&nextev_resource>) -> usize {
    resource.map_or(0, |it| it.0.waiting())
}

/// As nextev_queue_list_entities: the holders in the order in which they started, then the line.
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

/// As nextev_queue_list_reset, for the holders too.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_resource_reset(resource: Option<&mut nextev_resource>) -> nextev_status {
    apply(resource, |it| it.0.reset())
}

/// As nextev_queue_list_report, with the withdrawals and the servers' figures too.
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
