//! Loads any bytes, with their length and checksum made good. They must be refused and change
//! nothing, or give an object that works. Offsets are from `docs/format.md`.

use super::allocator::{held, in_library};
use super::*;
use nextev::internals::*;

const HEADER: usize = 20;

fn number<const N: usize>(bytes: &[u8], at: usize) -> Option<u64> {
    Some(bytes.get(at..at + N)?.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte)))
}

/// Says whether they were loaded.
pub fn play(given: &[u8]) -> bool {
    if given.len() < HEADER + 4 {
        return false;
    }
    let (mut bytes, end) = (given.to_vec(), given.len() - 4);
    bytes[12..HEADER].copy_from_slice(&(given.len() as u64).to_le_bytes());
    let checksum = unsafe { nextev_checksum(bytes.as_ptr().cast(), end) };
    bytes[end..].copy_from_slice(&checksum.to_le_bytes());

    let (before, clock) = (held(), u32::from(bytes[7] == 2));
    let calendar = in_library(|| nextev_calendar_new(clock));
    // No follower was saved later than this.
    nextev_calendar_reset_to(unsafe { calendar.as_mut() }, 1 << 40);
    nextev_calendar_reset_to_f64(unsafe { calendar.as_mut() }, 1e12);
    let is_loaded = match (bytes[6], unsafe { &mut *calendar }) {
        (1, calendar) => load_calendar(calendar, &bytes),
        (2, _) => load_list(clock, &bytes),
        (3, calendar) => load_resource(calendar, &bytes),
        (4, calendar) => load_level(calendar, &bytes),
        (6, _) => load_random(&bytes),
        _ => load_tally(&bytes),
    };
    assert_eq!((in_library(|| unsafe { nextev_calendar_free(calendar) }), held()), (OK, before));
    is_loaded
}

fn try_load<H>(
    object: &mut H,
    save: Save<H>,
    bytes: &[u8],
    load: impl Fn(Option<&mut H>, *const c_void, usize) -> i32,
) -> bool {
    let (before, memory) = (saved(object, save), held());
    let status = in_library(|| load(Some(object), bytes.as_ptr().cast(), bytes.len()));
    assert!(held() - memory <= 8192 + 40 * bytes.len() as isize);
    let after = saved(object, save);
    if status == OK {
        assert_eq!(in_library(|| load(Some(object), after.as_ptr().cast(), after.len())), OK);
    } else {
        assert!(
            [DAMAGED, NEWER_FORMAT, TIME_IN_PAST].contains(&status) && after == before,
            "{status}"
        );
    }
    status == OK
}

fn tokens(bytes: &[u8]) -> Option<Vec<u64>> {
    const PLACES: usize = HEADER + 78;
    let [places, displaced] = [16, 8].map(|back| number::<4>(bytes, PLACES - back));
    let mut tokens = Vec::new();
    for index in 0..places? {
        let generation = number::<4>(bytes, PLACES + 4 * index as usize)?;
        tokens.extend((generation % 2 == 1).then_some(generation << 32 | index));
    }
    for index in 0..displaced? {
        tokens.push(number::<8>(bytes, PLACES + (4 * places? + 8 * index) as usize)?);
    }
    Some(tokens)
}

fn load_calendar(calendar: &mut nextev_calendar, bytes: &[u8]) -> bool {
    let tokens = tokens(bytes).unwrap_or_default();
    let event =
        |&token: &u64| nextev_event { token, data: token as _, ..unsafe { std::mem::zeroed() } };
    let events: Vec<_> = tokens.iter().map(event).collect();
    let load = |it: Option<&mut _>, bytes, size| unsafe {
        nextev_calendar_load(it, bytes, size, events.as_ptr(), events.len())
    };
    if !try_load(calendar, nextev_calendar_save, bytes, load) {
        return false;
    }
    assert!(tokens.iter().all(|&token| nextev_calendar_is_pending(Some(calendar), token)));
    let (mut last, mut seen) = (nextev_calendar_now_f64(Some(calendar)), tokens.clone());
    for step in 0..tokens.len() {
        calendar.probe().check();
        let event =
            ask(OK, |out| unsafe { nextev_calendar_pop(calendar, out.unwrap().as_mut_ptr()) })
                .unwrap();
        assert!(std::mem::replace(&mut last, event.time_f64) <= event.time_f64);
        assert!(event.data.is_null() || event.data as u64 == event.token);
        let (mut token, none) = (0, std::ptr::null_mut());
        in_library(|| unsafe {
            _ = nextev_calendar_post_in(calendar, 1, 0, None, None, none, &mut token);
            _ = nextev_calendar_post_in_f64(calendar, 1.0, 0, None, None, none, &mut token);
            assert!(step != 3 || nextev_calendar_shrink_to_fit(Some(calendar)) == OK);
        });
        assert!(token == 0 || !seen.contains(&token));
        seen.push(token);
    }
    true
}

/// As many as the counts at these offsets claim, unless that is absurd.
fn entities(bytes: &[u8], counts: &[usize]) -> Vec<*mut c_void> {
    let count: u64 = counts.iter().filter_map(|&at| number::<4>(bytes, HEADER + at)).sum();
    (1..=bytes.len().min(count as usize)).map(|it| it as _).collect()
}

const WAITING: usize = 230;

fn load_list(clock: u32, bytes: &[u8]) -> bool {
    let (handle, entities) =
        (in_library(|| nextev_queue_list_new(0, clock)), entities(bytes, &[WAITING]));
    let list = unsafe { &mut *handle };
    let load = |it: Option<&mut _>, bytes, size| unsafe {
        nextev_queue_list_load(it, bytes, size, entities.as_ptr(), entities.len())
    };
    let is_loaded = try_load(list, nextev_queue_list_save, bytes, load);
    for &entity in entities.iter().filter(|_| is_loaded) {
        assert_eq!(
            ask(OK, |out| nextev_queue_list_pop_first(Some(list), out)).map(|it| it.is_null()),
            Some(false)
        );
        in_library(|| {
            nextev_queue_list_insert(Some(list), entity.wrapping_byte_add(1 << 20), -1.0)
        });
    }
    in_library(|| unsafe {
        assert!(
            nextev_queue_list_report(Some(list), std::ptr::null(), std::ptr::null_mut(), 0) > 0
        );
        nextev_queue_list_free(handle)
    });
    is_loaded
}

fn load_resource(calendar: &mut nextev_calendar, bytes: &[u8]) -> bool {
    let handle = in_library(|| nextev_resource_new(Some(calendar), 1, 0));
    let (resource, entities) =
        (unsafe { &mut *handle }, entities(bytes, &[WAITING, WAITING + 112]));
    let load = |it: Option<&mut _>, bytes, size| unsafe {
        nextev_resource_load(it, bytes, size, entities.as_ptr(), entities.len())
    };
    let is_loaded = try_load(resource, nextev_resource_save, bytes, load);
    in_library(|| unsafe {
        for &entity in entities.iter().filter(|_| is_loaded) {
            nextev_resource_preempt(Some(resource), std::ptr::null_mut(), 2.0, None);
            let left = [
                nextev_resource_release(Some(resource), entity, None),
                nextev_resource_withdraw(Some(resource), entity),
            ];
            assert!(left == [OK, NOT_FOUND] || left == [NOT_FOUND, OK]);
            nextev_resource_serve_next(Some(resource), None, None, None);
        }
        assert!(
            nextev_resource_report(Some(resource), std::ptr::null(), std::ptr::null_mut(), 0) > 0
        );
        nextev_resource_free(handle)
    });
    is_loaded
}

fn load_level(calendar: &mut nextev_calendar, bytes: &[u8]) -> bool {
    let handle = in_library(|| nextev_level_new(Some(calendar), 1.0));
    let level = unsafe { &mut *handle };
    let is_loaded = try_load(level, nextev_level_save, bytes, |it, bytes, size| unsafe {
        nextev_level_load(it, bytes, size)
    });
    assert_eq!(nextev_level_set(Some(level), 3.0), OK);
    let stats = read(|out, size| unsafe { nextev_level_stats(Some(level), out, size) });
    assert!(stats.min <= 3.0 && 3.0 <= stats.max);
    in_library(|| unsafe { nextev_level_free(handle) });
    is_loaded
}

fn load_tally(bytes: &[u8]) -> bool {
    let handle = in_library(|| nextev_tally_new());
    let load = |it: Option<&mut _>, bytes, size| unsafe { nextev_tally_load(it, bytes, size) };
    let is_loaded = try_load(unsafe { &mut *handle }, nextev_tally_save, bytes, load);
    in_library(|| unsafe {
        (0..70).for_each(|value| assert_eq!(nextev_tally_add(handle.as_mut(), value.into()), OK));
        nextev_tally_half_width(handle.as_ref(), 0.9);
        nextev_tally_batch_correlation(handle.as_ref());
        assert!([OK, FULL].contains(&nextev_tally_merge(handle, handle)));
        assert!(
            [0.0, 0.3, 0.7, 1.0].map(|it| nextev_tally_quantile(handle.as_ref(), it)).is_sorted()
        );
        nextev_tally_free(handle)
    });
    is_loaded
}

fn load_random(bytes: &[u8]) -> bool {
    let stream = unsafe { &mut *in_library(|| nextev_random_new(0, 0, 0)) };
    let load = |it: Option<&mut _>, bytes, size| unsafe { nextev_random_load(it, bytes, size) };
    let is_loaded = try_load(stream, nextev_random_save, bytes, load);
    assert!(nextev_random_gamma(Some(stream), 2.5, 1.0).is_finite());
    assert_eq!(in_library(|| unsafe { nextev_random_free(stream) }), OK);
    is_loaded
}
