//! A global allocator that counts, and on request fails, the library's allocations on this thread.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static IN_LIBRARY: Cell<bool> = const { Cell::new(false) };
    static FAILING: Cell<(u64, u64)> = const { Cell::new((0, 0)) };
    static ATTEMPTS: Cell<u64> = const { Cell::new(0) };
    static FAILURES: Cell<u64> = const { Cell::new(0) };
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Notes a request that changes the bytes held, and says whether to grant it.
fn grant(change: isize) -> bool {
    if IN_LIBRARY.get() {
        let (from, to) = FAILING.get();
        if (from..to).contains(&ATTEMPTS.replace(ATTEMPTS.get() + 1)) {
            FAILURES.set(FAILURES.get() + 1);
            return false;
        }
        HELD.set(HELD.get() + change);
        PEAK.set(PEAK.get().max(HELD.get()));
    }
    true
}

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match grant(layout.size() as isize) {
            true => unsafe { System.alloc(layout) },
            false => std::ptr::null_mut(),
        }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match grant(size as isize - layout.size() as isize) {
            true => unsafe { System.realloc(old, layout, size) },
            false => std::ptr::null_mut(),
        }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        if IN_LIBRARY.get() {
            HELD.set(HELD.get() - layout.size() as isize);
        }
        unsafe { System.dealloc(old, layout) }
    }
}

fn on_side<R>(library: bool, call: impl FnOnce() -> R) -> R {
    let before = IN_LIBRARY.replace(library);
    let result = call();
    IN_LIBRARY.set(before);
    result
}

pub fn in_library<R>(call: impl FnOnce() -> R) -> R {
    on_side(true, call)
}

pub fn in_test<R>(call: impl FnOnce() -> R) -> R {
    on_side(false, call)
}

/// Counting from now, fails the allocations in this range.
pub fn fail(range: std::ops::Range<u64>) {
    ATTEMPTS.set(0);
    FAILING.set((range.start, range.end));
}

pub fn attempts() -> u64 {
    ATTEMPTS.get()
}

pub fn failures() -> u64 {
    FAILURES.get()
}

/// The bytes that the library holds.
pub fn held() -> isize {
    HELD.get()
}

/// The most bytes that the library has held.
pub fn peak() -> isize {
    PEAK.get()
}
