//! The hold model on two Rust priority queues, inlined, for the benchmark to call in its turns.
//! Neither has callbacks, priorities or cancellation, and neither keeps ties in order.

use quickheap::{Avx2, KvSimdQuickHeap, SimdQuickHeap};
use radix_heap::RadixHeapMap;
use std::cmp::Reverse;

trait Queue: Default {
    fn put(&mut self, time: i64, id: i64);
    fn take(&mut self) -> Option<(i64, i64)>;
}

impl Queue for SimdQuickHeap<i64, Avx2> {
    fn put(&mut self, time: i64, _: i64) {
        self.push(time);
    }

    fn take(&mut self) -> Option<(i64, i64)> {
        self.pop().map(|time| (time, 0))
    }
}

impl Queue for KvSimdQuickHeap<i64, Avx2> {
    fn put(&mut self, time: i64, id: i64) {
        self.push(time, id);
    }

    fn take(&mut self) -> Option<(i64, i64)> {
        self.pop()
    }
}

impl Queue for RadixHeapMap<Reverse<i64>, i64> {
    fn put(&mut self, time: i64, id: i64) {
        self.push(Reverse(time), id);
    }

    fn take(&mut self) -> Option<(i64, i64)> {
        self.pop().map(|(time, id)| (time.0, id))
    }
}

/// Runs so many events, and returns something that depends on them all.
pub struct Hold(Box<dyn FnMut(u64) -> i64>);

fn hold<Q: Queue + 'static>(pending: usize, delays: &'static [i64]) -> Hold {
    let mut queue = Q::default();
    let mask = delays.len() - 1;
    (0..pending).for_each(|id| queue.put(delays[id & mask], id as i64));
    let mut drawn = pending;
    Hold(Box::new(move |events| {
        let mut digest = 0i64;
        for _ in 0..events {
            let (time, id) = queue.take().expect("a hold never empties the queue");
            digest = digest.wrapping_mul(31).wrapping_add(id ^ time);
            queue.put(time + delays[drawn & mask], id);
            drawn += 1;
        }
        digest
    }))
}

/// # Safety
/// `delays` points to `count` values, a power of two, that outlive the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn peer_new(
    kind: u32,
    pending: usize,
    delays: *const i64,
    count: usize,
) -> Box<Hold> {
    // SAFETY: as the caller promises.
    let delays = unsafe { std::slice::from_raw_parts(delays, count) };
    Box::new(match kind {
        0 => hold::<SimdQuickHeap<i64, Avx2>>(pending, delays),
        1 => hold::<KvSimdQuickHeap<i64, Avx2>>(pending, delays),
        _ => hold::<RadixHeapMap<Reverse<i64>, i64>>(pending, delays),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn peer_run(hold: &mut Hold, events: u64) -> i64 {
    (hold.0)(events)
}

#[unsafe(no_mangle)]
pub extern "C" fn peer_free(_: Box<Hold>) {}
