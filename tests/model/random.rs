//! A random stream beside the generator and the seeding that the manual states, written out here.

use super::allocator::in_library;
use super::*;
use nextev::internals::*;

struct Generator([u64; 4]);

impl Generator {
    fn new(seed: u64, replication: u64, purpose: u64) -> Self {
        let mix = |word: u64| {
            let mut z = word.wrapping_add(0x9E37_79B9_7F4A_7C15);
            z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
            z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
            z ^ z >> 31
        };
        let [mut a, mut b, mut c, mut d] = [seed, replication, purpose, 0];
        for _ in 0..3 {
            a ^= mix(d);
            b ^= mix(a);
            c ^= mix(b);
            d ^= mix(c);
        }
        Self([a, b, c, d])
    }

    fn next(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ b << 17, (b ^ d).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    fn is_at(&self, stream: &nextev_random) -> bool {
        saved(stream, nextev_random_save)[20..52] == *self.0.map(u64::to_le_bytes).as_flattened()
    }
}

const LARGEST: f64 = 1e150;

fn parameter(script: &Script) -> f64 {
    let edges = [0.0, 5e-324, 1e-300, 1e-12, 0.01, 0.06, 1.0, 12.0, 1e12, 1e15, LARGEST, f64::MAX];
    let edge: f64 = script.pick(&edges);
    match script.byte() % 16 {
        0 => script.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY]),
        1 => edge.next_up(),
        2 => edge.next_down(),
        3 | 4 => -edge,
        5..10 => edge,
        _ => f64::from(script.byte()) / 20.0,
    }
}

fn rises<const N: usize>(numbers: [f64; N]) -> bool {
    numbers.is_sorted()
}

/// A value, with NaN for a refusal; whether it should have been given; and its bounds.
fn draw(script: &Script, stream: &mut nextev_random) -> (f64, bool, [f64; 2]) {
    let [a, b, c] = [(); 3].map(|()| parameter(script));
    let it = Some(stream);
    let whole = |value: i64| if value == -1 { f64::NAN } else { value as f64 };
    let is_size = |size: f64| rises([0.0, size, LARGEST]);
    let positive = |size: f64| [0.0, if size == 0.0 { 0.0 } else { f64::MAX }];
    let around = |mean: f64, least| if b == 0.0 { [mean; 2] } else { [least, f64::MAX] };
    match script.byte() % 11 {
        0 => (
            nextev_random_uniform(it, a, b),
            rises([-LARGEST, a, b, LARGEST]),
            [a, if a == b { a } else { b.next_down() }],
        ),
        1 => (nextev_random_exponential(it, a), is_size(a), positive(a)),
        2 => (nextev_random_normal(it, a, b), is_size(a.abs()) && is_size(b), around(a, f64::MIN)),
        3 => (
            nextev_random_lognormal(it, a, b),
            is_size(a) && is_size(b) && b <= LARGEST * a,
            around(a, 0.0),
        ),
        4 => (nextev_random_gamma(it, a, b), rises([1e-12, a, 1e12]) && is_size(b), positive(b)),
        5 => (nextev_random_weibull(it, a, b), rises([0.01, a, 1e12]) && is_size(b), positive(b)),
        6 => (
            nextev_random_beta(it, a, b),
            rises([0.06, a, 1e12]) && rises([0.06, b, 1e12]),
            [0.0, 1.0],
        ),
        7 => (nextev_random_triangular(it, a, b, c), rises([-LARGEST, a, b, c, LARGEST]), [a, c]),
        8 => (whole(nextev_random_poisson(it, a)), rises([0.0, a, 1e15]), positive(a)),
        9 => (whole(nextev_random_below(it, a as i64)), a >= 1.0, [0.0, a - 1.0]),
        _ => {
            let weights = &[a, b, c][..usize::from(script.byte() % 4)];
            let index = unsafe { nextev_random_choice(it, weights.as_ptr(), weights.len()) };
            assert!(index == -1 || weights[index as usize] > 0.0);
            let is_valid =
                weights.iter().all(|&it| is_size(it)) && weights.iter().any(|&it| it > 0.0);
            (whole(index), is_valid, [0.0, 2.0])
        }
    }
}

pub fn play(script: &Script) -> Summary {
    let [seed, replication, purpose] = [(); 3].map(|()| script.pick(&[0, 1, 2, 1 << 63, u64::MAX]));
    let stream = in_library(|| nextev_random_new(seed, replication, purpose));
    let mut model = Generator::new(seed, replication, purpose);
    let mut summary = Summary::default();
    while let Some(stream) = unsafe { stream.as_mut() }.filter(|_| !script.is_over()) {
        match script.byte() % 16 {
            0 => script.reload(
                stream,
                nextev_random_save,
                || nextev_random_new(9, 9, 9),
                |it, bytes, size| unsafe { nextev_random_load(it, bytes, size) },
                nextev_random_free,
            ),
            1 | 2 => assert_eq!(nextev_random_bits(Some(stream)), model.next()),
            _ => {
                let (value, is_valid, [least, greatest]) = in_library(|| draw(script, stream));
                assert!(if is_valid { rises([least, value, greatest]) } else { value.is_nan() });
                note_answer(&[value]);
                // A value takes a few of the generator's words, and a refusal none.
                for _ in 0..if is_valid { 200 } else { 0 } {
                    if model.is_at(stream) {
                        break;
                    }
                    model.next();
                }
            }
        }
        assert!(model.is_at(stream));
        summary.operations += 1;
    }
    assert_eq!(in_library(|| unsafe { nextev_random_free(stream) }), OK);
    summary
}
