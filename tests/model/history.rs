//! A full record of what happened, and the statistics that follow from it.

use super::clock::Clock;
use super::*;
use nextev::internals::*;

#[derive(Default)]
pub struct History<C> {
    pub lengths: Vec<(C, u64)>,
    pub waits: Vec<(C, f64)>,
    pub refused: u64,
    pub withdrawn: u64,
}

impl<C: Clock> History<C> {
    pub fn new(now: C, length: usize) -> Self {
        Self { lengths: vec![(now, length as u64)], ..Self::default() }
    }

    pub fn check(&self, stats: nextev_queue_stats, now: C) {
        let History { lengths, waits, refused, withdrawn } = self;
        let at = |time: C| time.minus(C::default());
        assert_eq!((stats.refused, stats.withdrawn), (*refused, *withdrawn));
        assert_eq!(
            (stats.length, stats.reset_at),
            (lengths[lengths.len() - 1].1, at(lengths[0].0))
        );
        let min = lengths.iter().min_by_key(|it| it.1).unwrap();
        let max = lengths.iter().rev().max_by_key(|it| it.1).unwrap();
        assert_eq!((stats.min_length, stats.min_length_at), (min.1, at(min.0)));
        assert_eq!((stats.max_length, stats.max_length_at), (max.1, at(max.0)));
        let longest =
            waits.iter().fold((lengths[0].0, 0.0), |max, &it| if it.1 > max.1 { it } else { max });
        assert_eq!((stats.max_wait, stats.max_wait_at), (longest.1, at(longest.0)));
        assert_eq!(stats.observations, waits.len() as u64);
        assert_eq!(stats.zero_waits, waits.iter().filter(|it| it.1 == 0.0).count() as u64);

        check_moments(
            [stats.mean_length, stats.stddev_length],
            held(lengths, now, |it| it as f64),
            0.0,
        );
        let observed = waits.iter().map(|it| (it.1, 1.0));
        check_moments([stats.mean_wait, stats.stddev_wait], observed.collect(), 1.0);
    }
}

/// Each of the changes' values, and how long it was held.
pub fn held<C: Clock, T: Copy>(
    changes: &[(C, T)],
    now: C,
    value: impl Fn(T) -> f64,
) -> Vec<(f64, f64)> {
    let ends = changes.iter().skip(1).map(|it| it.0).chain([now]);
    changes.iter().zip(ends).map(|(it, end)| (value(it.1), end.minus(it.0))).collect()
}

pub fn mean(weighted: &[(f64, f64)]) -> f64 {
    weighted.iter().map(|it| it.0 * it.1).sum::<f64>() / weighted.iter().map(|it| it.1).sum::<f64>()
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    let close = (actual - expected).abs() <= 1e-9 * (1.0 + expected.abs());
    assert!(close || (actual.is_nan() && expected.is_nan()), "{actual} is not {expected}");
}

pub fn check_moments(actual: [f64; 2], weighted: Vec<(f64, f64)>, degrees_lost: f64) {
    let (total, mean) = (weighted.iter().map(|it| it.1).sum::<f64>(), mean(&weighted));
    let squares: f64 = weighted.iter().map(|it| (it.0 - mean).powi(2) * it.1).sum();
    assert_close(actual[0], mean);
    assert_close(actual[1], (squares / (total - degrees_lost).max(0.0)).sqrt());
}

/// Resets a calendar to 0, or to another time, which it returns.
pub fn reset<C: Clock>(calendar: &mut nextev_calendar, script: &Script) -> C {
    let start = C::units(script.pick(&[0, -40, 7]));
    let status = match start == C::default() {
        true => nextev_calendar_reset(Some(calendar)),
        false => C::RESET_TO(Some(calendar), start),
    };
    assert_eq!(status, OK);
    start
}
