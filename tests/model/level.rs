//! The level beside a record of all its values.

use super::allocator::in_library;
use super::clock::Clock;
use super::history::*;
use super::*;
use nextev::internals::*;

pub fn play<C: Clock>(script: &Script) -> Summary {
    let calendar = in_library(|| nextev_calendar_new(C::ID));
    let level = in_library(|| nextev_level_new(unsafe { calendar.as_mut() }, 2.5));
    let mut summary = Summary::default();
    let (mut now, mut value) = (C::default(), 2.5);
    let mut changes = vec![(now, value)];
    while let Some(level) = unsafe { level.as_mut() }.filter(|_| !script.is_over()) {
        let calendar = unsafe { &mut *calendar };
        let number = match script.byte() {
            250.. => script.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0]),
            byte => (f64::from(byte) - 125.0) * 0.3,
        };
        match script.byte() % 32 {
            kind @ 0..16 => {
                let (call, new) = [
                    (nextev_level_set as extern "C" fn(Option<&mut _>, _) -> _, number),
                    (nextev_level_add, value + number),
                ][usize::from(kind % 2)];
                assert_eq!(
                    in_library(|| call(Some(level), number)),
                    unless(new.is_finite(), INVALID_ARGUMENT)
                );
                if new.is_finite() {
                    value = new;
                    changes.push((now, value));
                }
            }
            16 => {
                assert_eq!(nextev_level_reset_stats(Some(level)), OK);
                changes = vec![(now, value)];
            }
            18 => script.reload(
                level,
                nextev_level_save,
                || nextev_level_new(Some(calendar), -1.0),
                |it, bytes, size| unsafe { nextev_level_load(it, bytes, size) },
                nextev_level_free,
            ),
            17 => {
                now = reset(calendar, script);
                changes = vec![(now, value)];
            }
            _ => {
                now = now.plus(C::units(script.byte().into()));
                assert_eq!(C::ADVANCE_TO(Some(calendar), now), OK);
            }
        }
        let stats = read(|out, size| unsafe { nextev_level_stats(Some(level), out, size) });
        let values = || changes.iter().map(|it| it.1);
        assert_eq!(
            (nextev_level_value(Some(level)), stats.count),
            (value, changes.len() as u64 - 1)
        );
        assert_eq!([stats.min, stats.max], [f64::min, f64::max].map(|it| values().fold(value, it)));
        check_moments([stats.mean, stats.stddev], held(&changes, now, |it| it), 0.0);
        summary.operations += 1;
    }
    assert_eq!(
        in_library(|| unsafe { [nextev_calendar_free(calendar), nextev_level_free(level)] }),
        [OK; 2]
    );
    summary
}
