//! Memory bounds, and counters and tables at their limits.

#[allow(dead_code, clippy::undocumented_unsafe_blocks)]
#[path = "model/allocator.rs"]
mod allocator;

use allocator::{attempts, held, in_library, peak};
use nextev::internals::*;
use nextev::{Calendar, Discipline, Error, EventQueue, QueueList};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::ptr::null_mut;

/// As large as the C API's two callbacks and pointer.
type Payload = [usize; 3];

fn exponential() -> impl FnMut() -> f64 {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    move || -((f64::from(random.next_u32()) + 0.5) / 2f64.powi(32)).ln()
}

fn hold(calendar: &mut Calendar<Payload, f64>, pending: usize, events: u64) {
    let mut delay = exponential();
    while calendar.len() < pending {
        calendar.post_in(delay(), 0, [0; 3]).unwrap();
    }
    let again = |it: &mut Calendar<_, _>, _| assert!(it.post_in(delay(), 0, [0; 3]).is_ok());
    calendar.run_at_most(events, again).unwrap();
}

#[test]
fn an_empty_calendar_takes_under_2_kib() {
    let calendar = in_library(|| nextev_calendar_new(0));
    assert!((1..2048).contains(&held()), "{}", held());
    // SAFETY: the handle is live.
    unsafe { nextev_calendar_free(calendar) };
}

#[test]
fn a_calendar_takes_at_most_4_kib_and_128_bytes_an_event() {
    type Shape = fn(f64) -> f64;
    let shapes: [Shape; 5] = [
        |it| it,
        |_| 1.0,
        |it| (4.0 * it).ceil(),
        |it| (8.0 * it).exp(),
        |it| it.floor() * 1e3 + it,
    ];
    let sizes = (1..300).chain((0..36).map(|step| (300.0 * 1.15f64.powi(step)) as usize));
    for (pending, shape) in sizes.flat_map(|size| (0..shapes.len()).map(move |it| (size, it))) {
        in_library(|| {
            let (calendar, mut delay) = (nextev_calendar_new(1), exponential());
            // SAFETY: the handle is live.
            unsafe {
                for index in 0..8 * pending + 2000 {
                    assert!(index < pending || nextev_calendar_pop(calendar, null_mut()) == 0);
                    let delay = shapes[shape](delay());
                    assert_eq!(
                        nextev_calendar_post_in_f64(
                            calendar,
                            delay,
                            0,
                            None,
                            None,
                            null_mut(),
                            null_mut()
                        ),
                        0
                    );
                }
                assert!(
                    held() as usize <= 4096 + 128 * pending,
                    "shape {shape}, {pending}: {}",
                    held()
                );
                nextev_calendar_free(calendar);
            }
        });
    }
}

#[test]
fn a_growing_table_and_its_copy_take_at_most_168_bytes_an_event() {
    let (calendar, mut delay) = (in_library(|| nextev_calendar_new(1)), exponential());
    for pending in 1..(1 << 19) + 2 {
        let (delay, null) = (delay(), null_mut());
        // SAFETY: the handle is live.
        let post = || unsafe {
            nextev_calendar_post_in_f64(calendar, delay, 0, None, None, null, null.cast())
        };
        assert_eq!(in_library(post), 0);
        assert!(held() <= 4096 + 128 * pending && peak() <= 4096 + 168 * pending, "{pending}");
    }
    // SAFETY: the handle is live.
    unsafe { nextev_calendar_free(calendar) };
}

#[test]
fn shrinking_gives_back_its_own_tables() {
    in_library(|| {
        let mut calendar = Calendar::new().unwrap();
        hold(&mut calendar, 200_000, 0);
        for _ in 0..2 {
            calendar.run_at_most(100_000, |_, _| ()).unwrap();
            calendar.shrink_to_fit().unwrap();
        }
        assert!(calendar.is_empty() && held() < 1024, "{}", held());
    });
}

/// With no memory to be had, the spare chunks must do for a sort into as many lanes as there can be.
#[test]
fn the_spare_chunks_last_through_the_worst_sort() {
    let mut most_lanes = 0;
    for size in (0..70).map(|step| (100.0 * 1.1f64.powi(step)) as i64) {
        let mut calendar = Calendar::new().unwrap();
        let priority = |index: i64| index.wrapping_mul(0x1E37_79B9_7F4A_7C15);
        (0..size).for_each(|index| _ = calendar.post(1, priority(index), ()).unwrap());
        allocator::fail(0..u64::MAX);
        while in_library(|| calendar.post(1, priority(calendar.len() as i64), ())).is_ok() {}
        let (len, spare) = (calendar.len(), calendar.check().free_chunks);
        let mut last = in_library(|| calendar.pop()).unwrap().priority;
        let shape = calendar.check();
        assert!(2 * shape.overflow_lanes <= spare, "{shape:?} from {spare}");
        most_lanes = most_lanes.max(shape.overflow_lanes);
        for _ in 1..len {
            let next = in_library(|| calendar.pop()).unwrap().priority;
            assert!(next < std::mem::replace(&mut last, next));
        }
        allocator::fail(0..0);
    }
    assert!(most_lanes >= 6, "{most_lanes}");
}

#[test]
fn a_tally_takes_memory_for_its_range_alone() {
    in_library(|| {
        let mut tally = nextev::Tally::new();
        (0..1_000_000).for_each(|index| tally.add(f64::from(1024 - index % 1024)).unwrap());
        assert!(held() <= 2 * 1024 * 11, "{}", held());
    });
}

#[test]
fn a_million_events_take_at_most_96_bytes_each_and_are_given_back() {
    in_library(|| {
        let mut calendar = Calendar::new().unwrap();
        hold(&mut calendar, 1_000_000, 15_000_000);
        assert!(held() <= 96_000_000, "{}", held());

        let kept = calendar.post_in(1e6, 0, [7; 3]).unwrap();
        calendar.run_at_most(999_990, |_, _| ()).unwrap();
        calendar.shrink_to_fit().unwrap();
        assert!(held() < 4096, "{}", held());
        assert_eq!(calendar.cancel(kept).unwrap().payload, [7; 3]);
    });
}

#[test]
fn endless_cancels_and_reschedules_keep_memory_flat() {
    for pending in [1, 50, 5000] {
        in_library(|| {
            let (mut calendar, mut delay) = (Calendar::new().unwrap(), exponential());
            hold(&mut calendar, pending, 100);
            let timer = calendar.post_in(1.0, 0, [0; 3]).unwrap();
            for _ in 0..1_000_000 {
                let token = calendar.post_in(1e9, 0, [0; 3]).unwrap();
                let ahead = calendar.post_ahead(1e9, 0, [0; 3]).unwrap();
                calendar.cancel(token).and(calendar.cancel(ahead)).unwrap();
                calendar.reschedule(timer, calendar.now() + delay()).unwrap();
            }
            assert_eq!(calendar.len(), pending + 1);
            assert!(held() < 100_000 + 300 * pending as isize, "{pending}: {}", held());
        });
    }
}

#[test]
fn endless_postponement_takes_no_more_memory() {
    in_library(|| {
        let mut calendar = Calendar::new().unwrap();
        let tokens: [_; 3000] = std::array::from_fn(|it| calendar.post(it as i64, 0, ()).unwrap());
        let mut postpone = |round: i64| {
            for (&token, time) in tokens.iter().zip(3000 * round..) {
                calendar.reschedule(token, time).unwrap();
                calendar.peek().unwrap();
            }
        };
        (1..20).for_each(&mut postpone);
        let before = held();
        (20..300).for_each(&mut postpone);
        assert_eq!(held(), before);
    });
}

/// Putting entries back, repeating series and renumbering the turns all happen while taking.
#[test]
fn postponed_events_and_series_run_in_order_with_no_memory() {
    for size in [1, 30, 70, 500, 5000] {
        let mut calendar = Calendar::new().unwrap();
        calendar.age(size as u32 / 10 + 3, usize::MAX >> 34);
        for index in 0..size {
            let token = calendar.post(index, 0, false).unwrap();
            calendar.reschedule(token, size + index * 7919 % size).unwrap();
            calendar.post_every(index, size + index % 3, 0, true).unwrap();
        }
        allocator::fail(0..u64::MAX);
        while in_library(|| calendar.post(3 * size, 0, false)).is_ok() {}
        let (mut single, mut now) = (calendar.len() as i64 - size, 0);
        while now < 20 * size + 500 {
            let event = in_library(|| calendar.pop()).unwrap();
            assert!(std::mem::replace(&mut now, event.time) <= event.time);
            single -= i64::from(!event.payload);
        }
        allocator::fail(0..0);
        calendar.check();
        assert_eq!((single, calendar.len() as i64), (0, size));
    }
}

#[test]
fn a_saved_calendar_takes_at_most_40_bytes_an_event_beside_its_payload() {
    let (mut calendar, mut bytes) = (Calendar::new().unwrap(), Vec::new());
    (0..100_000).for_each(|index| _ = calendar.post(index * 7919 % 1000, index, 0u8).unwrap());
    calendar.save(&mut bytes).unwrap();
    assert!(bytes.len() <= 100_000 * (40 + 1), "{}", bytes.len());
}

#[test]
fn a_reset_keeps_the_memory() {
    in_library(|| {
        let mut calendar = Calendar::new().unwrap();
        hold(&mut calendar, 10_000, 50_000);
        let before = attempts();
        calendar.reset();
        hold(&mut calendar, 10_000, 50_000);
        assert_eq!(attempts(), before);
    });
}

#[test]
fn what_is_reserved_needs_no_allocation() {
    in_library(|| {
        let (mut calendar, mut queue) = (Calendar::new().unwrap(), EventQueue::new());
        calendar.reserve(100_000).and(queue.reserve(100_000)).unwrap();
        let before = attempts();
        for time in 0..100_000 {
            calendar.post(time, 0, ()).and(queue.insert(time, ())).unwrap();
        }
        assert_eq!(attempts(), before);
    });
}

#[test]
fn a_burst_and_an_outlier_need_few_rungs() {
    let mut calendar: Calendar<Payload, f64> = Calendar::new().unwrap();
    calendar.post(1e9, 0, [0; 3]).unwrap();
    for index in 0..100_000 {
        calendar.post(1.0 + f64::from(index) * 1e-11, 0, [0; 3]).unwrap();
    }
    for _ in 0..20 {
        hold(&mut calendar, 0, 10_000);
        assert!((1..=6).contains(&calendar.check().rungs));
    }
}

#[test]
fn descending_posts_between_peeks_keep_their_order_at_the_deepest() {
    let (mut calendar, mut deepest) = (Calendar::new().unwrap(), 0);
    for round in (0..200).rev() {
        let posts = (0..200).rev().map(|it| calendar.post(200 * round + it, 0, ()).unwrap());
        for token in posts.collect::<Vec<_>>().split_off(100) {
            calendar.cancel(token).unwrap();
        }
        assert_eq!(calendar.peek().unwrap().time, 200 * round + 100);
        deepest = deepest.max(calendar.check().rungs);
    }
    assert!(deepest <= 16);
    let times = std::iter::from_fn(|| calendar.pop()).map(|event| event.time);
    assert!(times.eq((0..40_000).filter(|time| time % 200 >= 100)));
}

#[test]
fn a_slot_retires_rather_than_repeat_a_token_and_a_full_table_refuses() {
    let mut calendar = Calendar::new().unwrap();
    let first = calendar.post(0, 0, ()).unwrap();
    calendar.pop();
    calendar.age(3, 4);
    let mut tokens = vec![first];
    for _ in 0..10 {
        let token = calendar.post(1, 0, ()).unwrap();
        assert!(!tokens.iter().any(|&old| old == token || calendar.is_pending(old)));
        calendar.cancel(token).unwrap();
        tokens.push(token);
    }
    // One of the four slots has retired.
    for time in 0..3 {
        calendar.post(time, 0, ()).unwrap();
    }
    assert_eq!(calendar.post(0, 0, ()).unwrap_err().error, Error::Full);
    assert_eq!(std::iter::from_fn(|| calendar.pop()).count(), 3);
}

#[test]
fn a_dead_entry_stays_dead_when_the_turns_wrap() {
    let mut calendar = Calendar::new().unwrap();
    calendar.post(0, 0, ()).unwrap();
    calendar.pop();
    calendar.age(5, 10);
    let token = calendar.post(1, 0, ()).unwrap();
    for time in 2..312 {
        calendar.reschedule(token, time).unwrap();
        calendar.check();
    }
    assert_eq!(calendar.pop().map(|event| event.time), Some(311));
    assert!(calendar.pop().is_none());
}

#[test]
fn the_move_that_renumbers_may_bring_a_postponed_event_forward() {
    let mut calendar = Calendar::new().unwrap();
    let timer = calendar.post(10, 0, "timer").unwrap();
    calendar.post(50, 0, "other").unwrap();
    calendar.reschedule(timer, 100).unwrap();
    calendar.age_turns(0);
    calendar.reschedule(timer, 20).unwrap();
    let order = std::iter::from_fn(|| calendar.pop()).map(|event| (event.time, event.payload));
    assert!(order.eq([(20, "timer"), (50, "other")]));
}

#[test]
fn a_calendar_holds_two_to_the_thirty_events() {
    let mut calendar: Calendar<()> = Calendar::new().unwrap();
    allocator::fail(0..u64::MAX);
    let answers = in_library(|| [0, 1].map(|more| calendar.reserve((1 << 30) + more)));
    assert_eq!(answers, [Err(Error::OutOfMemory), Err(Error::Full)]);
}

#[test]
fn a_steady_list_allocates_nothing() {
    in_library(|| {
        let mut list: QueueList<u64> = QueueList::new(Discipline::Fifo);
        let mut before = 0;
        for entity in 0..100_000 {
            list.insert(entity, (entity % 31) as f64).unwrap();
            if entity >= 500 {
                list.remove(&(entity - 500)).unwrap();
            }
            if entity == 1000 {
                before = attempts();
            }
        }
        assert_eq!(attempts(), before);
    });
}
