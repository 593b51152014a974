//! Fallible allocation, and hints to the compiler and the memory system.

use crate::error::{Error, Result};
use std::alloc::{Layout, alloc};
#[cfg(target_arch = "aarch64")]
use std::arch::asm;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};

/// The most events in a calendar, or entities in a list. Indices then fit in 32 bits.
pub(crate) const MAX_ITEMS: usize = 1 << 30;

/// `Box::new`, but without the abort.
pub(crate) fn try_box<T>(value: T) -> Result<Box<T>> {
    const { assert!(size_of::<T>() > 0) };
    // SAFETY: the layout's size is not zero.
    let memory = unsafe { alloc(Layout::new::<T>()) }.cast::<T>();
    if memory.is_null() {
        return Err(Error::OutOfMemory);
    }
    // SAFETY: `memory` is fresh from the global allocator, with the layout that a Box<T> has.
    unsafe {
        memory.write(value);
        Ok(Box::from_raw(memory))
    }
}

/// Makes room for `additional` more items, doubling the capacity if it must grow.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, additional: usize) -> Result {
    reserve_by(items, additional, 1)
}

/// As `reserve`, growing by one part in `parts`: more copying, but less memory left unused.
#[inline]
pub(crate) fn reserve_by<T>(items: &mut Vec<T>, additional: usize, parts: usize) -> Result {
    if items.capacity() - items.len() >= additional {
        return Ok(());
    }
    grow(items, additional, parts)
}

#[cold]
fn grow<T>(items: &mut Vec<T>, additional: usize, parts: usize) -> Result {
    const LARGE: usize = 2 << 20;
    let needed = items.len().saturating_add(additional);
    let capacity = needed.max(items.capacity() + items.capacity() / parts);
    if capacity.saturating_mul(size_of::<T>()) < LARGE {
        return items.try_reserve_exact(capacity - items.len()).map_err(|_| Error::OutOfMemory);
    }
    // A copy, as `realloc` would keep the small pages that the table already has.
    let mut larger = Vec::<T>::new();
    larger.try_reserve_exact(capacity).map_err(|_| Error::OutOfMemory)?;
    #[cfg(all(target_os = "linux", not(miri)))]
    ask_for_huge_pages(larger.as_mut_ptr().cast(), capacity * size_of::<T>());
    larger.append(items);
    *items = larger;
    Ok(())
}

/// Large tables are read at random, where small pages cost a TLB miss on each access.
#[cfg(all(target_os = "linux", not(miri)))]
fn ask_for_huge_pages(start: *mut u8, bytes: usize) {
    // SAFETY: neither call reads or changes any memory's contents. Refused advice is harmless.
    unsafe {
        let offset = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(start.wrapping_sub(offset).cast(), offset + bytes, libc::MADV_HUGEPAGE);
    }
}

/// Passes on a condition that is seldom true, so that it gets a branch of its own, out of the way.
#[inline(always)]
pub(crate) fn seldom(condition: bool) -> bool {
    #[cold]
    fn cold() {}
    if condition {
        cold();
    }
    condition
}

/// A value whose user is likely to read the memory that it points to.
pub(crate) trait Pointing {
    /// May be anything, as it is only prefetched.
    fn target(&self) -> *const u8;
}

/// Starts loading the cache line at `address`, which may be anything, for use at once.
#[inline(always)]
pub(crate) fn prefetch_near<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 has SSE.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults.
    unsafe {
        asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// As `prefetch_near`, but only into L2. In bursts that is twice as fast on Zen 4.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 has SSE.
    unsafe {
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    prefetch_near(address);
}
