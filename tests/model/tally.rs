//! The tally beside a `Vec` of all its values.

use super::allocator::in_library;
use super::history::*;
use super::*;
use nextev::internals::*;

fn value(script: &Script, shape: u8) -> f64 {
    let random = script.random();
    let uniform = (random >> 11) as f64 / (1u64 << 53) as f64;
    match shape % 8 {
        0 => (random % 5) as f64 - 2.0,
        1 => uniform,
        2 => (uniform - 0.5) * 10f64.powi((random % 40) as i32 - 20),
        3 => 1e3 + uniform,
        4 => f64::from_bits(random),
        5 => f64::from_bits(random % 3000) * [1.0, -1.0][(random >> 63) as usize],
        6 => script.pick(&[f64::NAN, f64::INFINITY, -0.0, f64::MAX, f64::MIN, f64::MIN_POSITIVE]),
        _ => (-uniform.ln() - 1.0).max(0.0),
    }
}

fn check_ranks(tally: &nextev_tally, values: &[f64], script: &Script) {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let (tally, len) = (Some(tally), values.len());
    let share_up_to = |limit: f64| sorted.partition_point(|&it| it <= limit) as f64 / len as f64;
    assert_eq!([0.0, 1.0].map(|it| nextev_tally_quantile(tally, it)), [sorted[0], sorted[len - 1]]);
    assert_eq!(nextev_tally_share_at_most(tally, 0.0), share_up_to(0.0));
    for _ in 0..4 {
        let rank = script.random() as usize % len;
        let (exact, margin) = (sorted[rank], sorted[rank].abs() / 100.0);
        let quantile = nextev_tally_quantile(tally, (rank + 1) as f64 / len as f64);
        assert!((quantile - exact).abs() <= margin, "{quantile:e} for {exact:e}");
        let share = nextev_tally_share_at_most(tally, exact);
        assert!(
            (share_up_to((exact - margin).next_down())..=share_up_to(exact + margin))
                .contains(&share)
        );
        if sorted.iter().all(|it| *it == exact || (it - exact).abs() > 2.0 * margin.max(5e-324)) {
            assert_eq!((quantile, share), (exact, share_up_to(exact)));
        }
    }
}

fn check(tally: &nextev_tally, values: &[f64], is_merged: bool, script: &Script) {
    let stats = read(|out, size| unsafe { nextev_tally_stats(Some(tally), out, size) });
    let extremes = [f64::min, f64::max].map(|it| values.iter().copied().fold(f64::NAN, it));
    assert_eq!(stats.count, values.len() as u64);
    if values.is_empty() {
        let ranks = [
            nextev_tally_quantile,
            nextev_tally_share_at_most,
            nextev_tally_half_width,
            nextev_tally_independent_half_width,
        ];
        assert!(ranks.iter().all(|ask| ask(Some(tally), 0.5).is_nan()));
        return assert!(
            [stats.mean, stats.stddev, stats.min, stats.max].iter().all(|it| it.is_nan())
        );
    }
    assert_eq!([stats.min, stats.max], extremes);
    check_ranks(tally, values, script);

    // In units that keep the naive squares in range, and above what subnormal numbers round to.
    let unit = stats.min.abs().max(stats.max.abs()).max(1e-300);
    let scaled: Vec<_> = values.iter().map(|it| (it / unit, 1.0)).collect();
    if stats.stddev != f64::INFINITY {
        check_moments([stats.mean / unit, stats.stddev / unit], scaled.clone(), 1.0);
    }
    let correlation = nextev_tally_batch_correlation(Some(tally));
    let widths = [nextev_tally_half_width, nextev_tally_independent_half_width]
        .map(|it| it(Some(tally), 0.5));
    note_answer(&[widths[0], widths[1], correlation]);
    let t = widths[1] / stats.stddev * (values.len() as f64).sqrt();
    assert!(
        (0.674..1.001).contains(&t) || !stats.stddev.is_normal() || !widths[1].is_normal(),
        "{t}"
    );
    if is_merged {
        return assert!(widths[0].is_nan() && correlation.is_nan());
    }
    let size = values.len().div_ceil(64).next_power_of_two();
    let means: Vec<_> = scaled.chunks_exact(size).map(|batch| (mean(batch), 1.0)).collect();
    // Only the range of Student's t is known here. `studies.rs` checks it against tables.
    let error = widths[0] / unit;
    let (centre, degrees) = (mean(&means), means.len() as f64 - 1.0);
    let variance = means.iter().map(|it| (it.0 - centre).powi(2)).sum::<f64>() / degrees;
    let products: f64 = means.windows(2).map(|it| (it[0].0 - centre) * (it[1].0 - centre)).sum();
    assert!(correlation.is_nan() || (means.len() >= 32 && correlation.abs() <= 1.0));
    assert!(
        means.len() < 32
            || variance < 1e-12
            || (correlation - products / degrees / variance).abs() < 1e-6
    );
    let expected = (variance * size as f64 / values.len() as f64).sqrt();
    let t = if degrees > 30.0 { 0.678..0.683 } else { 0.682..1.001 };
    let fits = (t.start * expected - 1e-9..t.end * expected + 1e-9).contains(&error);
    let overflows = error.is_infinite() && (t.end * expected * unit).is_infinite();
    assert!(fits || overflows || (error.is_nan() && values.len() == 1), "{error} from {expected}");
}

/// Merges a tally of other values, or the tally itself. Says whether that ends its batches.
fn merge(tally: *mut nextev_tally, values: &mut Vec<f64>, script: &Script) -> bool {
    let (other, shape) = (in_library(|| nextev_tally_new()), script.byte());
    let is_added = |&it: &f64| in_library(|| nextev_tally_add(unsafe { other.as_mut() }, it)) == OK;
    let more: Vec<_> = (1..script.count()).map(|_| value(script, shape)).filter(is_added).collect();
    let is_itself = other.is_null() || (shape > 200 && values.len() < 1000);
    let (source, more) = if is_itself { (tally, values.clone()) } else { (other, more) };
    let ends_batches = !values.is_empty() && !more.is_empty();
    let is_merged =
        values.len() < 100_000 && attempt(OK, || unsafe { nextev_tally_merge(tally, source) });
    values.extend(more.into_iter().filter(|_| is_merged));
    assert_eq!(in_library(|| unsafe { nextev_tally_free(other) }), OK);
    is_merged && ends_batches
}

pub fn play(script: &Script) -> Summary {
    let handle = in_library(|| nextev_tally_new());
    let (mut summary, mut values, usual) = (Summary::default(), Vec::new(), script.byte());
    let mut is_merged = false;
    while let Some(tally) = unsafe { handle.as_mut() }.filter(|_| !script.is_over()) {
        match script.byte() % 32 {
            0 | 1 => {
                assert_eq!(in_library(|| nextev_tally_reset(Some(tally))), OK);
                (values, is_merged) = (Vec::new(), false);
            }
            2..=7 => check(tally, &values, is_merged, script),
            11 if script.byte() < 50 => is_merged |= merge(tally, &mut values, script),
            // Seldom, since values of every magnitude make a state of megabytes.
            10 if script.byte() < 24 => script.reload(
                tally,
                nextev_tally_save,
                || nextev_tally_new(),
                |it, bytes, size| unsafe { nextev_tally_load(it, bytes, size) },
                nextev_tally_free,
            ),
            kind => {
                let shape = if kind == 8 { script.byte() } else { usual };
                for _ in 0..if kind > 27 { script.count() } else { 1 } {
                    let value = value(script, shape);
                    let expected = unless(value.is_finite(), INVALID_ARGUMENT);
                    values.extend(
                        attempt(expected, || nextev_tally_add(Some(tally), value)).then_some(value),
                    );
                    summary.operations += 1;
                }
            }
        }
    }
    assert_eq!(in_library(|| unsafe { nextev_tally_free(handle) }), OK);
    summary
}
