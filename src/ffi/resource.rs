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
pub struct nextev_resource(Resource<*mut c_void>);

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
    with(resource, |it| {
        let served = it.0.serve_next().ok_or(EMPTY)?;
        put(entity, *served.entity);
        put(waited, served.waited);
        put(resumed, served.resumed);
        Ok(())
    })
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
    resource.busy() + resource.waiting()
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
