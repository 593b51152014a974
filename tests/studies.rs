//! Queueing studies, against formulas and published figures.

use nextev::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

fn exponential(seed: u64) -> impl FnMut(f64) -> f64 {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    move |mean| -mean * (((random.next_u64() >> 11) as f64 + 0.5) / 2f64.powi(53)).ln()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual / expected - 1.0).abs() <= tolerance, "{actual:e} is not {expected:e}");
}

fn tally_of(values: impl IntoIterator<Item = f64>) -> Tally {
    let mut tally = Tally::new();
    values.into_iter().for_each(|value| tally.add(value).unwrap());
    tally
}

#[derive(Clone, Copy)]
enum Happening {
    Arrival { class: usize },
    Departure { customer: usize },
}

/// Servers with a mean service of 1, and Poisson arrivals of each class; a higher class preempts.
/// Gives the resource after a million arrivals, and each class's stays.
fn simulate(servers: usize, limit: usize, rates: &[f64]) -> (Resource<usize>, Vec<Tally>) {
    let (mut calendar, mut draw) = (Calendar::<_, f64>::new().unwrap(), exponential(1));
    let mut resource = Resource::new(&calendar, servers, Discipline::Fifo);
    resource.set_line_limit(limit);
    let (mut stays, mut customers) = (Vec::new(), Vec::new());
    for class in 0..rates.len() {
        calendar.post(0.0, 0, Happening::Arrival { class }).unwrap();
        stays.push(Tally::new());
    }
    while customers.len() < 1_000_000 {
        let starting = match calendar.pop().unwrap().payload {
            arrival @ Happening::Arrival { class } => {
                calendar.post_in(draw(1.0 / rates[class]), 0, arrival).unwrap();
                let customer = customers.len();
                customers.push((class, None));
                match resource.preempt(customer, class as f64) {
                    // Service has no memory, so the victim's may be drawn again.
                    Ok(&victim) => {
                        calendar.cancel(customers[victim].1.unwrap()).map(|_| customer).ok()
                    }
                    Err(_) => resource
                        .request(customer, class as f64)
                        .is_ok_and(|it| it)
                        .then_some(customer),
                }
            }
            Happening::Departure { customer } => {
                stays[customers[customer].0].add(resource.release(&customer).unwrap().1).unwrap();
                resource.serve_next().map(|served| *served.entity)
            }
        };
        if let Some(customer) = starting {
            customers[customer].1 =
                calendar.post_in(draw(1.0), 0, Happening::Departure { customer }).ok();
        }
    }
    (resource, stays)
}

/// The chance of each number of customers in M/M/c/K.
fn distribution(servers: usize, most: usize, load: f64) -> Vec<f64> {
    let next = |weight: &mut f64, n: usize| {
        Some(std::mem::replace(weight, *weight * load / n.min(servers) as f64))
    };
    let weights: Vec<_> = (1..=most + 1).scan(1.0, next).collect();
    weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect()
}

#[test]
fn a_loss_system_follows_erlang_b() {
    let (resource, _) = simulate(5, 0, &[4.0]);
    let blocking = (1..=5).fold(1.0, |b, n| 4.0 * b / (f64::from(n) + 4.0 * b));
    assert_near(resource.line_stats().refused as f64 / 1e6, blocking, 0.01);
    assert_near(resource.server_stats().mean_busy, 4.0 * (1.0 - blocking), 0.01);
}

#[test]
fn a_line_without_limit_follows_erlang_c() {
    let (resource, _) = simulate(5, usize::MAX, &[4.0]);
    let (line, delayed) =
        (resource.line_stats(), distribution(5, 500, 4.0)[5..].iter().sum::<f64>());
    assert_near(1.0 - line.zero_waits as f64 / line.observations as f64, delayed, 0.02);
    assert_near(line.mean_wait, delayed / (5.0 - 4.0), 0.04);
    assert_near(resource.server_stats().utilisation, 0.8, 0.01);
}

#[test]
fn a_limited_line_follows_m_m_c_k() {
    let ((resource, _), chances) = (simulate(3, 4, &[3.3]), distribution(3, 7, 3.3));
    let length = (0..).zip(&chances[3..]).map(|(n, chance)| f64::from(n) * chance).sum();
    assert_near(resource.line_stats().refused as f64 / 1e6, chances[7], 0.02);
    assert_near(resource.line_stats().mean_length, length, 0.01);
}

#[test]
fn two_classes_under_preemption_stay_as_long_as_they_should() {
    let (resource, stays) = simulate(1, usize::MAX, &[0.4, 0.3]);
    assert_near(stays[1].stats().mean, 1.0 / (1.0 - 0.3), 0.02);
    assert_near(stays[0].stats().mean, 1.0 / (1.0 - 0.3) / (1.0 - 0.7), 0.03);
    // An urgent arrival preempts whenever an ordinary customer is in service.
    assert_near(resource.server_stats().preempted as f64 / 1e6, 0.3 / 0.7 * 0.4, 0.02);
}

/// The figures are from Law, "Simulation Modeling and Analysis", chapter 1.
#[test]
fn a_resource_gives_laws_figures() {
    let mut seed: i64 = 1_973_272_912;
    let mut draw = |mean: f64| {
        seed = seed * 630_360_016 % 2_147_483_647;
        -mean * ((seed >> 7 | 1) as f64 / 16_777_216.0).ln()
    };
    let mut calendar = Calendar::<_, f64>::new().unwrap();
    let mut server = Resource::new(&calendar, 1, Discipline::Fifo);
    calendar.post(draw(1.0), 0, (0, true)).unwrap();
    while server.line_stats().observations < 1000 {
        let (customer, arrives) = calendar.pop().unwrap().payload;
        let starting = if arrives {
            calendar.post_in(draw(1.0), 0, (customer + 1, true)).unwrap();
            server.request(customer, 0.0).unwrap().then_some(customer)
        } else {
            server.release(&customer).unwrap();
            server.serve_next().map(|served| *served.entity)
        };
        starting.inspect(|&it| _ = calendar.post_in(draw(0.5), 0, (it, false)).unwrap());
    }
    let line = server.line_stats();
    let figures =
        [line.mean_wait, line.mean_length, server.server_stats().utilisation, calendar.now()];
    assert_eq!(format!("{figures:.3?}"), "[0.430, 0.418, 0.460, 1027.915]");
}

#[test]
fn one_long_runs_interval_covers_the_true_mean() {
    let covers = |&seed: &u64| {
        let mut draw = exponential(seed);
        // Lindley's recursion gives the waits of M/M/1, whose mean at this load is 3.2.
        let waits = std::iter::successors(Some(0.0), |wait: &f64| {
            Some((wait + draw(0.8) - draw(1.0)).max(0.0))
        });
        let tally = tally_of(waits.take(150_000));
        (tally.stats().mean - 3.2).abs() <= tally.half_width(0.95)
    };
    let covered = (0..200).filter(covers).count();
    assert!((176..=198).contains(&covered), "{covered} of 200");
}

#[test]
fn intervals_use_students_t_at_any_level() {
    let t = |degrees: u32, level| {
        let tally = tally_of((0..=degrees).map(f64::from));
        tally.half_width(level) / tally.stats().stddev * f64::from(degrees + 1).sqrt()
    };
    for (degrees, level, expected) in [
        (1, 0.95, 12.706_204_736),
        (1, 0.999, 636.619_248_77),
        (1, 1.0 - 2f64.powi(-40), 2f64.powi(41) / std::f64::consts::PI),
        (2, 0.5, 0.816_496_581),
        (9, 0.95, 2.262_157_163),
        (30, 0.99, 2.749_995_654),
        (60, 0.9, 1.670_648_865),
    ] {
        assert_near(t(degrees, level), expected, 1e-7);
    }
    let small = (1..=15).rev().map(|digits| 10f64.powi(-digits));
    let levels = [5e-324].into_iter().chain(small.clone()).chain(small.rev().map(|it| 1.0 - it));
    for degrees in 1..64 {
        let all: Vec<_> =
            levels.clone().chain([1f64.next_down()]).map(|it| t(degrees, it)).collect();
        assert!(all.iter().all(|it| it.is_finite()) && all.is_sorted(), "{degrees}: {all:?}");
    }
    assert!([0.0, 1.0, 95.0, -0.5, f64::NAN].iter().all(|&level| t(9, level).is_nan()));
}

#[test]
fn statistics_stay_accurate_at_the_extremes() {
    let mut list: QueueList<i64> = QueueList::new(Discipline::Fifo);
    (0..1000).for_each(|entity| list.insert(entity, 0.0).unwrap());
    for entity in 0..1000 {
        list.set_time((1 << 60) + entity / 2).unwrap();
        list.pop_first();
    }
    assert_near(
        list.stats().stddev_wait,
        tally_of((0..1000).map(|it| f64::from(it / 2))).stats().stddev,
        1e-12,
    );

    list.reset();
    (0..3).for_each(|entity| list.insert(entity, 0.0).unwrap());
    list.set_time(1).unwrap();
    list.clear();
    list.set_time(10i64.pow(15)).unwrap();
    assert_near(list.stats().mean_length, 3e-15, 1e-12);

    for unit in [1e-300, 1.0, 1e300] {
        let stats = tally_of([1.0, 2.0, 3.0].map(|it| it * unit)).stats();
        assert_near(stats.mean, 2.0 * unit, 1e-15);
        assert_near(stats.stddev, unit, 1e-15);
    }
    assert_eq!(tally_of((0..1000).map(|_| 0.1)).stats().mean, 0.1);
    assert_near(
        tally_of((0..999).map(|it| 1e15 + f64::from(it % 3))).stats().stddev,
        (666.0f64 / 998.0).sqrt(),
        1e-12,
    );
}

#[test]
fn independent_intervals_use_students_t_for_any_number_of_values() {
    // Quantiles of t at 0.975 and 0.9995, from tables, and then the normal distribution's.
    for (count, level, t) in [
        (2, 0.95, 12.706_205),
        (101, 0.95, 1.983_972),
        (1001, 0.999, 3.300_283),
        (10_001, 0.95, 1.960_201),
    ] {
        let tally = tally_of((0..count).map(f64::from));
        let error = tally.stats().stddev / f64::from(count).sqrt();
        assert_near(tally.independent_half_width(level) / error, t, 1e-6);
    }
    let mut tally = tally_of([0.0, 2.0]);
    for _ in 0..50 {
        let mut copy = Tally::new();
        copy.merge(&tally).and_then(|()| tally.merge(&copy)).unwrap();
    }
    assert_near(tally.independent_half_width(0.95) * 2f64.powf(25.5), 1.959_964, 1e-6);
}

#[test]
fn the_correlation_tells_when_batches_are_too_short() {
    let correlation = |customers| {
        let each = (0..20).map(|seed| {
            let (mut draw, mut wait) = (exponential(seed), 0.0);
            let waits = (0..customers).map(|_| {
                wait = f64::max(0.0, wait + draw(0.9) - draw(1.0));
                wait
            });
            tally_of(waits).batch_correlation()
        });
        each.sum::<f64>() / 20.0
    };
    assert!(correlation(1000) > 0.6 && correlation(300_000).abs() < 0.1);
}
