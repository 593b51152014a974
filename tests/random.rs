//! Random streams against the exact distribution functions, one another, and the promised values.

use nextev::{Error, RandomStream};
use special::{Beta, Error as _, Gamma};

const COUNT: usize = 200_000;

/// Kolmogorov and Smirnov's test, which a right distribution fails once in 30,000 times. It allows
/// for values that were rounded to an `f64`, since an extreme distribution has many of those.
#[track_caller]
fn assert_follows(
    mut draw: impl FnMut(&mut RandomStream) -> f64,
    share_up_to: impl Fn(f64) -> f64,
) {
    let line = std::panic::Location::caller().line();
    let mut stream = RandomStream::new(0, 0, line.into());
    let mut values: Vec<f64> = (0..COUNT).map(|_| draw(&mut stream)).collect();
    assert!(values.iter().all(|it| it.is_finite()));
    values.sort_by(f64::total_cmp);
    for (rank, &value) in values.iter().enumerate().step_by(199) {
        let share = rank as f64 / COUNT as f64;
        let least = share_up_to(value.next_down().next_down());
        let greatest = share_up_to(value.next_up().next_up());
        let tolerance = 2.35 / (COUNT as f64).sqrt();
        assert!(
            least - tolerance < share && share < greatest + tolerance,
            "{share} of the values are up to {value:e}, and not {least} to {greatest}"
        );
    }
}

fn standard_normal(z: f64) -> f64 {
    0.5 * (-z / 2f64.sqrt()).compl_error()
}

fn standard_gamma(shape: f64, x: f64) -> f64 {
    match x {
        ..=0.0 => 0.0,
        // Wilson and Hilferty's form is exact to seven digits from there on.
        _ if shape >= 1e6 => {
            standard_normal(((x / shape).cbrt() - 1.0 + 1.0 / (9.0 * shape)) * 3.0 * shape.sqrt())
        }
        _ => x.inc_gamma(shape),
    }
}

#[test]
fn uniform() {
    for (low, high) in [(0.0, 1.0), (-1e150, 1e150), (1.0, 1.0 + 1e-12), (0.0, 1e-310)] {
        assert_follows(|it| it.uniform(low, high).unwrap(), |x| (x - low) / (high - low));
    }
    let mut stream = RandomStream::new(0, 0, 0);
    assert!((0..100).all(|_| stream.uniform(1.0, 1f64.next_up()) == Ok(1.0)));
}

#[test]
fn exponential() {
    for mean in [1.25, 1e-300, 1e150] {
        assert_follows(|it| it.exponential(mean).unwrap(), |x| -(-x / mean).exp_m1());
    }
}

#[test]
fn normal() {
    for (mean, deviation) in [(3.0, 0.7), (-1e150, 1e150), (0.0, 1e-300), (1e9, 1e-3)] {
        let exact = |x: f64| standard_normal((x - mean) / deviation);
        assert_follows(|it| it.normal(mean, deviation).unwrap(), exact);
    }
}

/// They are drawn in another way, and are too rare for the tests above.
#[test]
fn the_far_tails_of_the_exponential_and_the_normal() {
    let mut stream = RandomStream::new(0, 0, 0);
    let draws = 20_000_000;
    let assert_share = |count: usize, share: f64| {
        let expected = draws as f64 * share;
        assert!((count as f64 - expected).abs() < 4.0 * expected.sqrt(), "{count}, {expected}");
    };
    assert_share(
        (0..draws).filter(|_| stream.exponential(1.0).unwrap() > 9.0).count(),
        (-9f64).exp(),
    );
    assert_share(
        (0..draws).filter(|_| stream.normal(0.0, 1.0).unwrap() < -3.9).count(),
        standard_normal(-3.9),
    );
}

#[test]
fn lognormal() {
    for (mean, ratio) in [(3.0, 0.5), (1.0, 1e-10), (1e-200, 10.0), (1e150, 1.0), (1.0, 1e150f64)] {
        let variance = (ratio * ratio).ln_1p();
        let exact = |x: f64| standard_normal(((x / mean).ln() + variance / 2.0) / variance.sqrt());
        assert_follows(|it| it.lognormal(mean, mean * ratio).unwrap(), exact);
    }
}

#[test]
fn gamma() {
    let usual = [(0.3, 2.0), (1.0, 1e-300), (1.0001, 1.0), (4.0, 1e150), (900.0, 0.1)];
    for (shape, scale) in usual.into_iter().chain([(1e-12, 1.0), (1e-3, 1.0), (1e12, 1e150)]) {
        assert_follows(|it| it.gamma(shape, scale).unwrap(), |x| standard_gamma(shape, x / scale));
    }
}

#[test]
fn weibull() {
    for (shape, scale) in [(1.7, 3.0), (0.5, 1e-200), (0.01, 1.0), (0.02, 1e150), (1e12, 1.0)] {
        let exact = |x: f64| -(-(x.max(0.0) / scale).powf(shape)).exp_m1();
        assert_follows(|it| it.weibull(shape, scale).unwrap(), exact);
    }
}

#[test]
fn beta() {
    let shapes = [0.06, 0.4, 1.0, 1.0001, 3.0, 500.0];
    for (a, b) in shapes.into_iter().flat_map(|a| shapes.map(|b| (a, b))) {
        let exact = |x: f64| x.clamp(0.0, 1.0).inc_beta(a, b, a.ln_beta(b));
        assert_follows(|it| it.beta(a, b).unwrap(), exact);
    }
    // Beside a huge parameter it is a gamma, and with two it is a normal.
    for a in [0.06, 1.0, 3.0] {
        assert_follows(|it| it.beta(a, 1e12).unwrap(), |x| standard_gamma(a, x * 1e12));
        assert_follows(
            |it| it.beta(1e12, a).unwrap(),
            |x| 1.0 - standard_gamma(a, (1.0 - x) * 1e12),
        );
    }
    assert_follows(
        |it| it.beta(1e12, 1e12).unwrap(),
        |x| standard_normal((x - 0.5) * 8e12f64.sqrt()),
    );
}

#[test]
fn triangular() {
    for (low, high) in [(1.0, 7.0), (-1e150, 1e150), (0.0, 1e-300f64)] {
        for peak in [0.0, 0.25, 1.0] {
            let exact = |x: f64| match ((x - low) / (high - low)).clamp(0.0, 1.0) {
                x if x < peak => x * x / peak,
                1.0 => 1.0,
                x => 1.0 - (1.0 - x) * (1.0 - x) / (1.0 - peak),
            };
            assert_follows(
                |it| it.triangular(low, low + peak * (high - low), high).unwrap(),
                exact,
            );
        }
    }
}

/// Spreads each whole number evenly up to the next, so that the same test suits it.
#[track_caller]
fn assert_whole_follows(draw: impl Fn(&mut RandomStream) -> u64, share_below: impl Fn(f64) -> f64) {
    let exact = |x: f64| {
        let (lower, upper) = (share_below(x.floor()), share_below(x.floor() + 1.0));
        lower + x.fract() * (upper - lower)
    };
    assert_follows(|it| draw(it) as f64 + it.uniform(0.0, 1.0).unwrap(), exact);
}

#[test]
fn poisson() {
    for mean in [1e-300, 0.01, 3.5, 11.999, 12.0, 30.0, 5000.0, 1e9, 1e15] {
        let exact = |count: f64| if count < 1.0 { 0.0 } else { 1.0 - standard_gamma(count, mean) };
        assert_whole_follows(|it| it.poisson(mean).unwrap(), exact);
    }
}

#[test]
fn below() {
    // A remainder would favour the lower third of the last.
    for count in [1, 2, 6, 1 << 32, 3 << 62] {
        assert_whole_follows(|it| it.below(count).unwrap(), |x| x / count as f64);
    }
}

#[test]
fn choice() {
    for unit in [0.1, 5e-324, 1e149] {
        let weights = [0.0, 1.0, 0.0, 5.0, 2.0, 0.0];
        let exact = |index: f64| weights.iter().take(index as usize).sum::<f64>() / 8.0;
        assert_whole_follows(|it| it.choice(&weights.map(|it| it * unit)).unwrap() as u64, exact);
    }
}

/// Pearson's test of pairs of values in 16 by 16 cells, at either end of the words.
#[track_caller]
fn assert_unrelated(pairs: impl Iterator<Item = (u64, u64)>) {
    let pairs: Vec<_> = pairs.take(20_000).collect();
    for shift in [0, 60] {
        let mut cells = [0.0; 256];
        for (one, other) in &pairs {
            cells[((one >> shift & 15) << 4 | other >> shift & 15) as usize] += 1.0;
        }
        let expected = pairs.len() as f64 / 256.0;
        let statistic: f64 = cells.iter().map(|it| (it - expected).powi(2) / expected).sum();
        // Five deviations either way.
        assert!((142.0..368.0).contains(&statistic), "{statistic}");
    }
}

#[test]
fn neighbouring_streams_are_unrelated() {
    let stream =
        |[seed, replication, purpose]: [u64; 3]| RandomStream::new(seed, replication, purpose);
    let near = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 2], [0, 2, 1], [1 << 63, 0, 0]];
    for (index, &one) in near.iter().enumerate() {
        for &other in &near[..index] {
            let (mut one, mut other) = (stream(one), stream(other));
            assert_unrelated(std::iter::repeat_with(|| (one.bits(), other.bits())));
        }
    }
    // A short replication sees only a stream's first values.
    for place in 0..3 {
        let first = |number: u64| {
            stream(std::array::from_fn(|it| if it == place { number } else { 0 })).bits()
        };
        assert_unrelated((0..).map(|number| (first(2 * number), first(2 * number + 1))));
    }
}

#[test]
fn the_values_are_those_that_were_promised() {
    let lines: Vec<_> = include_str!("c/random.txt").lines().collect();
    assert!(lines.len() >= 18);
    for line in lines {
        let words: Vec<_> = line.split(' ').collect();
        let [a, b, c] = [1, 2, 3].map(|index| words[index].parse::<f64>().unwrap());
        let mut it = RandomStream::named(1, 2, "gaps");
        let draw = || match words[0] {
            "bits" => Ok(it.bits()),
            "uniform" => it.uniform(a, b).map(f64::to_bits),
            "exponential" => it.exponential(a).map(f64::to_bits),
            "normal" => it.normal(a, b).map(f64::to_bits),
            "lognormal" => it.lognormal(a, b).map(f64::to_bits),
            "gamma" => it.gamma(a, b).map(f64::to_bits),
            "weibull" => it.weibull(a, b).map(f64::to_bits),
            "beta" => it.beta(a, b).map(f64::to_bits),
            "triangular" => it.triangular(a, b, c).map(f64::to_bits),
            "poisson" => it.poisson(a),
            "below" => it.below(a as u64),
            _ => it.choice(&[a, b, c]).map(|index| index as u64),
        };
        let values: Vec<u64> = std::iter::repeat_with(draw).take(100_000).flatten().collect();
        let hash = values.iter().fold(0u64, |hash, &it| hash.rotate_left(5).wrapping_add(it));
        assert_eq!(
            [values[0], values[1], values[2], hash].map(|it| format!("{it:016x}")),
            words[4..]
        );
    }
}

fn with_state(words: [u64; 4]) -> std::io::Result<RandomStream> {
    let mut stream = RandomStream::new(0, 0, 0);
    let mut bytes = Vec::new();
    stream.save(&mut bytes)?;
    bytes.truncate(20);
    bytes.extend(words.map(u64::to_le_bytes).as_flattened());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    stream.load(&bytes[..]).map(|()| stream)
}

#[test]
fn a_state_of_zeros_is_refused() {
    let refusal = with_state([0; 4]).unwrap_err();
    assert_eq!(refusal.downcast::<Error>().unwrap(), Error::Damaged);
}

#[test]
fn the_draw_that_would_make_an_exponential_infinite_does_not() {
    // Its first word leads to the tail, and its second is 0.
    let first = u64::MAX << 8;
    let mixed = first.rotate_right(23);
    let mut stream = with_state([0, mixed, 0, mixed]).unwrap();
    let mut copy = stream.clone();
    assert_eq!([copy.bits(), copy.bits()], [first, 0]);
    assert_eq!(stream.clone().exponential(0.0), Ok(0.0));
    assert_eq!(stream.exponential(2.0), Ok(90.0));
}

#[test]
fn a_stored_stream_goes_on_as_it_did() {
    let stored = std::fs::read("tests/data/saved/random-1.nextev").unwrap();
    let (mut stream, mut saved) = (RandomStream::new(0, 0, 0), Vec::new());
    RandomStream::named(1, 2, "gaps").save(&mut saved).unwrap();
    assert_eq!(saved, stored);
    stream.load(&stored[..]).unwrap();
    assert_eq!(stream.bits(), RandomStream::named(1, 2, "gaps").bits());
}
