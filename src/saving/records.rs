//! The records that saved bytes consist of, field by field. `docs/format.md` says what each means.
//!
//! Users keep these bytes, so nothing here may change. A new layout takes a new version, and new
//! records beside these.

use zerocopy::little_endian::{I32, I64, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

pub(crate) type F64 = zerocopy::little_endian::F64;
/// Ticks, or the bits of an IEEE 754 number.
pub(crate) type Time = I64;

macro_rules! records {
    ($($name:ident { $($field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
        #[repr(C)]
        pub(crate) struct $name { $(pub $field: $type,)* }
    )*};
}

records! {
    Header { magic: [u8; 6], kind: u8, clock: u8, version: U32, length: U64, }

    Calendar {
        now: Time, concurrent: U64, instants: U64, events_taken: U64, most_at_once: U64,
        has_fingerprint: u8, fingerprint: U64, same_time_limit: U64, first_refusal: u8,
        new_generation: U32, places: U32, events: U32, displaced: U32, series: U32,
    }
    Event { time: Time, priority: I64, order: U32, flags: u8, }
    Series { first: Time, period: Time, number: U64, }

    List { now: Time, rules: Rules, stats: LineStats, waiting: U32, }
    Rules { discipline: u8, has_limit: u8, limit: U64, random: U64, }
    LineStats {
        reset_at: Time, length: History, max_wait: [F64; 2], max_wait_at: Time, waits: Moments,
        observations: U64, zero_waits: U64, unqueued: U64, refused: U64, withdrawn: U64,
    }
    Waiter { priority: F64, since: Time, }

    Resource {
        list: List, servers: U64, busy: Usage, on_duty: Usage, released: U64, preempted: U64,
        holders: U32,
    }
    Usage { since: Time, past: Mean, }
    Request { waiter: Waiter, at: Time, units: U64, resumes: u8, }

    Level { now: Time, history: History, changes: U64, }

    Tally { count: U64, zeros: U64, min: F64, max: F64, moments: Moments, }
    Batches { is_kept: u8, half_origin: F64, open: F64, }
    Side { first: I32, bins: U32, }
    Bin { count: U64, only: U64, }

    Random { state: [u8; 32], }

    History { present: Reached, min: Reached, max: Reached, past: Moments, }
    Reached { value: F64, at: Time, }
    Moments { mean: Mean, squares: F64, }
    Mean { value_scale: u8, weight_scale: u8, weight: F64, limit: F64, centre: F64, sum: F64, }
}
