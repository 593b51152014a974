//! The C API of random streams.

use super::saving::array;
use super::*;
use crate::error::Result;
use crate::random::RandomStream;

/// A stream of random numbers, which is fixed by a seed, a replication and a purpose.
///
/// Streams that differ in any of the three are independent. The same calls give the same values, to
/// the last bit, on every platform, in every language and in every later release.
///
/// A parameter that is out of range or NaN gives NaN, or -1 for a whole number, and leaves the
/// stream as it was. A NULL stream gives the same. A calendar refuses NaN, so the mistake does not
/// go unseen. Every value that is drawn is finite. The range of a parameter includes its ends, and a
/// distribution with no spread, such as one with a deviation of 0, gives its one value exactly.
pub struct nextev_random(pub(super) RandomStream);

#[inline(always)]
fn real(
    random: Option<&mut nextev_random>,
    draw: impl FnOnce(&mut RandomStream) -> Result<f64>,
) -> f64 {
    random.and_then(|it| draw(&mut it.0).ok()).unwrap_or(f64::NAN)
}

/// For values below 2⁶³.
#[inline(always)]
fn whole(
    random: Option<&mut nextev_random>,
    draw: impl FnOnce(&mut RandomStream) -> Option<u64>,
) -> i64 {
    random.and_then(|it| draw(&mut it.0)).map_or(-1, |value| value as i64)
}

/// Makes a stream. It returns NULL if memory runs out.
///
/// Give each source of chance in a model its own `purpose`. Two scenarios then meet the same
/// customers, which makes their difference far more precise. For a name, use the nextev_checksum of
/// its UTF-8, as C++, Java and Rust do.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_new(
    seed: u64,
    replication: u64,
    purpose: u64,
) -> *mut nextev_random {
    new_handle(Some(nextev_random(RandomStream::new(seed, replication, purpose))))
}

/// Frees the stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_random_free(random: *mut nextev_random) -> nextev_status {
    // SAFETY: the header allows only NULL or a live handle, which is not used again.
    unsafe { free_handle(random) }
}

/// Returns 64 random bits, or 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_bits(random: Option<&mut nextev_random>) -> u64 {
    random.map_or(0, |it| it.0.bits())
}

/// Returns a value from `low` up to, but never, `high`. It is `low` if they are equal. The range is
/// -1e150 <= low <= high <= 1e150.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_uniform(
    random: Option<&mut nextev_random>,
    low: f64,
    high: f64,
) -> f64 {
    real(random, |it| it.uniform(low, high))
}

/// Returns an exponential value. It takes the mean, from 0 to 1e150, and not the rate.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_exponential(random: Option<&mut nextev_random>, mean: f64) -> f64 {
    real(random, |it| it.exponential(mean))
}

/// Returns a normal value, which may be negative. The mean is from -1e150 to 1e150, and the
/// deviation from 0 to 1e150.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_normal(
    random: Option<&mut nextev_random>,
    mean: f64,
    deviation: f64,
) -> f64 {
    real(random, |it| it.normal(mean, deviation))
}

/// Returns a lognormal value. The mean and the deviation are those of the values, and not of their
/// logarithms. Both are from 0 to 1e150, and the deviation is at most 1e150 times the mean.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_lognormal(
    random: Option<&mut nextev_random>,
    mean: f64,
    deviation: f64,
) -> f64 {
    real(random, |it| it.lognormal(mean, deviation))
}

/// Returns a gamma value, whose mean is `shape * scale`. A whole shape makes it Erlang's. The shape
/// is from 1e-12 to 1e12, and the scale from 0 to 1e150.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_gamma(
    random: Option<&mut nextev_random>,
    shape: f64,
    scale: f64,
) -> f64 {
    real(random, |it| it.gamma(shape, scale))
}

/// Returns a Weibull value. The shape is from 0.01 to 1e12, and the scale from 0 to 1e150.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_weibull(
    random: Option<&mut nextev_random>,
    shape: f64,
    scale: f64,
) -> f64 {
    real(random, |it| it.weibull(shape, scale))
}

/// Returns a beta value, from 0 to 1, whose mean is `alpha / (alpha + beta)`. Both are from 0.06 to
/// 1e12.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_beta(
    random: Option<&mut nextev_random>,
    alpha: f64,
    beta: f64,
) -> f64 {
    real(random, |it| it.beta(alpha, beta))
}

/// Returns a value from `low` to `high`, of which `mode` is the likeliest. The range is
/// -1e150 <= low <= mode <= high <= 1e150.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_triangular(
    random: Option<&mut nextev_random>,
    low: f64,
    mode: f64,
    high: f64,
) -> f64 {
    real(random, |it| it.triangular(low, mode, high))
}

/// Returns a Poisson count. The mean is from 0 to 1e15.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_poisson(random: Option<&mut nextev_random>, mean: f64) -> i64 {
    whole(random, |it| it.poisson(mean).ok())
}

/// Returns one of 0 to `count - 1`, all equally likely. The count is at least 1.
#[unsafe(no_mangle)]
pub extern "C" fn nextev_random_below(random: Option<&mut nextev_random>, count: i64) -> i64 {
    whole(random, |it| it.below(count.try_into().ok()?).ok())
}

/// Returns an index, which is as likely as its weight. Every weight is from 0 to 1e150, and one at
/// least is above 0. The cost is O(count).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nextev_random_choice(
    random: Option<&mut nextev_random>,
    weights: *const f64,
    count: usize,
) -> i64 {
    // SAFETY: the header allows only NULL or this many readable items.
    let weights = unsafe { array(weights, count) };
    whole(random, |it| Some(it.choice(weights.ok()?).ok()? as u64))
}
