//! Drives the C API beside naive models. A string of bytes chooses the operations, so the same
//! code serves the property tests, the allocation-failure tests, the soak and the fuzzer.

// Every unsafe block here calls the C API with a live handle.
#![allow(dead_code, clippy::undocumented_unsafe_blocks)]

pub mod allocator;
pub mod calendar;
mod clock;
mod event_queue;
mod history;
mod level;
pub mod loading;
mod queue_list;
mod random;
mod resource;
mod tally;

use calendar::rare::RareCounts;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::mem::MaybeUninit;

pub const OK: i32 = 0;
pub const EMPTY: i32 = 1;
pub const NOT_FOUND: i32 = 2;
pub const TIME_IN_PAST: i32 = 3;
pub const INVALID_TIME: i32 = 4;
pub const WRONG_CLOCK: i32 = 5;
pub const INVALID_ARGUMENT: i32 = 6;
pub const DUPLICATE: i32 = 7;
pub const FULL: i32 = 8;
pub const BUSY: i32 = 9;
pub const OUT_OF_MEMORY: i32 = 10;
pub const STOPPED: i32 = 11;
pub const EVENT_SKIPPED: i32 = 12;
pub const LIVELOCK: i32 = 13;
pub const DAMAGED: i32 = 14;
pub const NEWER_FORMAT: i32 = 15;

/// The first byte of a script: a structure, and flags.
pub const CALENDAR: u8 = 0;
pub const EVENT_QUEUE: u8 = 2;
pub const QUEUE_LIST: u8 = 3;
pub const RESOURCE: u8 = 32;
pub const RANDOM_STREAM: u8 = 33;
pub const TALLY: u8 = 34;
pub const LEVEL: u8 = 35;
pub const F64: u8 = 4;
pub const PORTABLE: u8 = 8;
pub const AGED: u8 = 16;
/// Leaves out the steps that replace an object by a saved and loaded copy.
pub const UNBROKEN: u8 = 64;
/// Has a calendar renumber, retire slots, sweep, spill and merge lanes all the time.
pub const RARE: u8 = 128;

thread_local!(static ANSWERS: Cell<u32> = const { Cell::new(0) });

#[derive(Default)]
pub struct Summary {
    pub operations: u64,
    /// The most rungs, delay lanes and overflow lanes.
    pub reached: [usize; 3],
    pub rare_counts: RareCounts,
    /// A hash of the tokens issued.
    pub tokens: u64,
    /// A hash of the statistics and the entities that were read.
    pub answers: u32,
}

/// Plays a script, and panics if the library and the model disagree or memory leaks.
/// One operation makes at most `burst` calls.
pub fn play(bytes: &[u8], burst: u64) -> Summary {
    let script = Script {
        bytes,
        at: Cell::new(0),
        burst,
        random: RefCell::new(Xoshiro256PlusPlus::seed_from_u64(0)),
    };
    let (flags, held) = (script.byte(), allocator::held());
    ANSWERS.set(0);
    let summary = match (flags & (RESOURCE | 3), flags & F64 != 0) {
        (RANDOM_STREAM, _) => random::play(&script),
        (TALLY, _) => tally::play(&script),
        (LEVEL, false) => level::play::<i64>(&script),
        (LEVEL, true) => level::play::<f64>(&script),
        (RESOURCE, false) => resource::play::<i64>(&script),
        (RESOURCE, true) => resource::play::<f64>(&script),
        (EVENT_QUEUE, false) => event_queue::play::<i64>(&script),
        (EVENT_QUEUE, true) => event_queue::play::<f64>(&script),
        (QUEUE_LIST, false) => queue_list::play::<i64>(&script),
        (QUEUE_LIST, true) => queue_list::play::<f64>(&script),
        (_, false) => calendar::play::<i64>(&script, flags),
        (_, true) => calendar::play::<f64>(&script, flags),
    };
    assert_eq!(allocator::held(), held, "leak");
    Summary { answers: ANSWERS.get(), ..summary }
}

pub fn random_script(flags: u8, seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![flags; len];
    Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(&mut bytes[1..]);
    bytes
}

pub struct Script<'a> {
    bytes: &'a [u8],
    at: Cell<usize>,
    burst: u64,
    random: RefCell<Xoshiro256PlusPlus>,
}

impl Script<'_> {
    fn is_over(&self) -> bool {
        self.at.get() >= self.bytes.len()
    }

    fn byte(&self) -> u8 {
        self.bytes.get(self.at.replace(self.at.get() + 1)).copied().unwrap_or(0)
    }

    /// Replaces an object by a new one that has loaded its state, unless memory runs out.
    fn reload<H>(
        &self,
        object: &mut H,
        save: Save<H>,
        new: impl FnOnce() -> *mut H,
        load: impl FnOnce(Option<&mut H>, *const c_void, usize) -> i32,
        free: unsafe extern "C" fn(*mut H) -> i32,
    ) {
        if self.bytes[0] & UNBROKEN == 0 {
            let (bytes, fresh) = (saved(object, save), allocator::in_library(new));
            if let Some(fresh) = unsafe { fresh.as_mut() }
                && attempt(OK, || load(Some(fresh), bytes.as_ptr().cast(), bytes.len()))
            {
                assert!(saved(fresh, save) == bytes);
                std::mem::swap(fresh, object);
            }
            assert_eq!(allocator::in_library(|| unsafe { free(fresh) }), OK);
        }
    }

    fn pick<T: Copy>(&self, items: &[T]) -> T {
        items[usize::from(self.byte()) % items.len()]
    }

    /// How many calls a bulk operation makes. Reseeds `random`, which supplies their details.
    fn count(&self) -> u64 {
        self.random.replace(Xoshiro256PlusPlus::seed_from_u64(self.byte().into()));
        1 + self.burst * u64::from(self.byte()).pow(3) / (1 << 24)
    }

    fn random(&self) -> u64 {
        self.random.borrow_mut().next_u64()
    }

    /// The `index`th delay of one of several awkward shapes.
    fn delay(&self, shape: u8, index: u64) -> u64 {
        let random = self.random();
        match shape % 12 {
            0 => 0,
            1 => random % 4,
            2 => random % 100,
            3 => random % 1_000_000,
            4 => (1 << 30) - index,
            5 => index,
            6 => 1 << (random % 50),
            7 => (random >> 14) >> (random % 50),
            8 => random % 50 + if random.is_multiple_of(97) { 1 << 48 } else { 0 },
            9 => ((random % 5) << 40) + (random >> 61),
            10 => 1000,
            _ => (1 << 20 >> (index / 70).min(20)) + random % 3,
        }
    }
}

/// Calls something that may allocate. `true` if it succeeded; `false` if it was rightly refused.
#[track_caller]
fn attempt(expected: i32, call: impl FnOnce() -> i32) -> bool {
    let failures = allocator::failures();
    let status = allocator::in_library(call);
    if !(expected == OK && status == OUT_OF_MEMORY && allocator::failures() > failures) {
        assert_eq!(status, expected);
    }
    status == OK
}

/// Calls something that must work without memory, and returns its out-parameter if it is written.
#[track_caller]
fn ask<T>(expected: i32, call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> i32) -> Option<T> {
    let mut out = MaybeUninit::uninit();
    assert_eq!(allocator::in_library(|| call(Some(&mut out))), expected);
    (expected == OK).then(|| unsafe { out.assume_init() })
}

/// Reads statistics from a function that takes their size.
fn read<T>(call: impl FnOnce(*mut T, usize) -> i32) -> T {
    let stats = ask(OK, |out| call(out.unwrap().as_mut_ptr(), size_of::<T>())).unwrap();
    note_answer(std::slice::from_ref(&stats));
    stats
}

/// For types with no padding.
fn note_answer<T>(answer: &[T]) {
    let hash =
        unsafe { nextev::internals::nextev_checksum(answer.as_ptr().cast(), size_of_val(answer)) };
    ANSWERS.set(ANSWERS.get().rotate_left(5) ^ hash);
}

type Save<H> =
    unsafe extern "C" fn(Option<&H>, *mut c_void, usize, Option<&mut MaybeUninit<usize>>) -> i32;

fn saved<H>(object: &H, save: Save<H>) -> Vec<u8> {
    let mut needed = MaybeUninit::uninit();
    let asked = allocator::in_library(|| unsafe {
        save(Some(object), std::ptr::null_mut(), 0, Some(&mut needed))
    });
    assert_eq!(asked, FULL);
    let mut bytes = vec![0; unsafe { needed.assume_init() }];
    let (start, size) = (bytes.as_mut_ptr().cast(), bytes.len());
    assert_eq!(ask(OK, |out| unsafe { save(Some(object), start, size, out) }), Some(size));
    bytes
}

/// Reads a list from a function that copies as much of it as fits.
fn read_all(call: impl Fn(*mut *mut c_void, usize) -> usize) -> Vec<*mut c_void> {
    let mut all = vec![std::ptr::null_mut(); call(std::ptr::null_mut(), 0)];
    assert_eq!(allocator::in_library(|| call(all.as_mut_ptr(), all.len())), all.len());
    note_answer(&all);
    all
}

fn unless(ok: bool, status: i32) -> i32 {
    if ok { OK } else { status }
}

/// The first refusal, in the header's order of precedence.
fn first_of<const N: usize>(statuses: [i32; N]) -> i32 {
    statuses.into_iter().find(|&status| status != OK).unwrap_or(OK)
}

/// The fuzzer's entry: two leading bytes choose which allocations fail.
pub fn play_with_failures(bytes: &[u8]) -> Summary {
    let [from, count, script @ ..] = bytes else { return Summary::default() };
    allocator::fail(u64::from(*from)..u64::from(*from) + u64::from(*count).pow(2));
    play(script, 500)
}
