//! Sorting a bucket that cannot be split, in linear time and without allocating.

use super::pool::{List, Pool};
use super::{Entry, Events};

const DIGIT_BITS: u32 = 4;
const DIGITS: usize = 1 << DIGIT_BITS;

/// The free chunks that sorting needs: one for each list being read or written.
pub(super) const SORT_CHUNKS: usize = 2 * DIGITS + 1;

/// Stably sorts live entries by time, then by the leading `bits` in which priorities differ.
pub(super) fn sort(pool: &mut Pool, list: &mut List, bits: u32, events: &impl Events) {
    // Entries have no room for a priority, so it takes the time's place for one pass.
    sort_by_key(pool, list, bits, |entry| !events.priority(entry.id));
    sort_by_key(pool, list, u64::BITS, |entry| events.time(entry.id));
}

/// The last entry's priority, if the entries are all live and already in running order.
pub(super) fn last_priority_if_sorted(
    pool: &Pool,
    list: List,
    events: &impl Events,
) -> Option<i64> {
    let (mut sorted, mut last) = (true, (i64::MIN, i64::MIN));
    pool.for_each(list, |entry| {
        let key = (entry.time, !events.priority(entry.id));
        sorted &= events.is_live(entry.id) & (last <= key);
        last = key;
    });
    sorted.then_some(!last.1)
}

/// A radix sort, least digit first, which leaves each entry's key in its `time`.
fn sort_by_key(pool: &mut Pool, list: &mut List, most_bits: u32, key: impl Fn(Entry) -> i64) {
    pool.retain(list, |entry| {
        entry.time = key(*entry);
        true
    });
    let (min, max) = pool.bounds(*list);
    if min >= max {
        return;
    }
    let mut lists = [List::default(); DIGITS];
    lists[0] = std::mem::take(list);
    let bits = u64::BITS - max.abs_diff(min).leading_zeros();
    for shift in (bits.saturating_sub(most_bits)..bits).step_by(DIGIT_BITS as usize) {
        for source in std::mem::take(&mut lists) {
            pool.drain(source, |pool, entry| {
                let digit = (entry.time.abs_diff(min) >> shift) as usize % DIGITS;
                pool.push(&mut lists[digit], entry);
            });
        }
    }
    for source in lists {
        pool.drain(source, |pool, entry| pool.push(list, entry));
    }
}
