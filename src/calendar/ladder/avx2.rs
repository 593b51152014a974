//! The bottom's two hot operations with AVX2. They give exactly what the portable ones give.
//!
//! Invariant: an `Avx2` exists only on a CPU that has AVX2.

use super::Entry;
use super::bottom::{Batch, Bottom, CAPACITY};
use std::arch::x86_64::*;

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    #[inline]
    pub fn insert(self, bottom: &mut Bottom, entry: Entry) -> bool {
        // SAFETY: `self` shows that the CPU has AVX2.
        unsafe { insert(bottom, entry) }
    }

    #[inline]
    pub fn sort(self, bottom: &mut Bottom, batch: &Batch, min: i64, max: i64) -> bool {
        // SAFETY: `self` shows that the CPU has AVX2.
        unsafe { sort(bottom, batch, min, max) }
    }
}

#[target_feature(enable = "avx2")]
fn sort(bottom: &mut Bottom, batch: &Batch, min: i64, max: i64) -> bool {
    bottom.sort_roughly(batch, min, max)
}

/// Rewrites every entry, four at a time, as itself, its neighbour or the new one. That costs less
/// than the mispredicted branch that would end a search.
#[target_feature(enable = "avx2")]
fn insert(bottom: &mut Bottom, entry: Entry) -> bool {
    const ROTATE: i32 = 0b10_01_00_11;
    const FIRST_LANE: i32 = 0b11;
    assert!(bottom.len < CAPACITY);
    let time = _mm256_set1_epi64x(entry.time);
    let id = _mm256_set1_epi64x(entry.id.0 as i64);
    let len = _mm256_set1_epi64x(bottom.len as i64);
    let mut indices = _mm256_setr_epi64x(0, 1, 2, 3);
    let mut ties = _mm256_setzero_si256();
    // What shifts into index 0 is the new entry itself.
    let (mut carried_times, mut carried_ids) = (time, id);
    let blocks =
        bottom.times.as_chunks_mut::<4>().0.iter_mut().zip(bottom.ids.as_chunks_mut::<4>().0);
    for (times, ids) in blocks.take(bottom.len / 4 + 1) {
        let (times_at, ids_at) = (times.as_mut_ptr().cast(), ids.as_mut_ptr().cast());
        // SAFETY: each points to four 8-byte integers.
        let (times, ids) = unsafe { (_mm256_loadu_si256(times_at), _mm256_loadu_si256(ids_at)) };

        let rotated_times = _mm256_permute4x64_epi64::<ROTATE>(times);
        let rotated_ids = _mm256_permute4x64_epi64::<ROTATE>(ids);
        let shifted_times = _mm256_blend_epi32::<FIRST_LANE>(rotated_times, carried_times);
        let shifted_ids = _mm256_blend_epi32::<FIRST_LANE>(rotated_ids, carried_ids);
        (carried_times, carried_ids) = (rotated_times, rotated_ids);

        let in_use = _mm256_cmpgt_epi64(len, indices);
        indices = _mm256_add_epi64(indices, _mm256_set1_epi64x(4));
        let tied = _mm256_and_si256(_mm256_cmpeq_epi64(times, time), in_use);
        ties = _mm256_or_si256(ties, tied);
        let stays = _mm256_and_si256(_mm256_cmpgt_epi64(times, time), in_use);
        let neighbour_stays = _mm256_cmpgt_epi64(shifted_times, time);
        let choose = |own, shifted, new| {
            let incoming = _mm256_blendv_epi8(shifted, new, neighbour_stays);
            _mm256_blendv_epi8(incoming, own, stays)
        };
        // SAFETY: as for the loads.
        unsafe {
            _mm256_storeu_si256(times_at, choose(times, shifted_times, time));
            _mm256_storeu_si256(ids_at, choose(ids, shifted_ids, id));
        }
    }
    bottom.len += 1;
    _mm256_testz_si256(ties, ties) == 0
}
