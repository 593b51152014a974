//! The quick ways of a resource and a level give what the long ways give, to the last bit.

use nextev::{Calendar, Discipline, Level, Resource, Time};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Two resources that are told the same, and a level that follows the length of their lines.
struct Twins<C: Time> {
    calendar: Calendar<(), C>,
    usual: Resource<u64>,
    /// It has been asked for its weakest holder, and so always takes the long way.
    slow: Resource<u64>,
    length: Level,
}

impl<C: Time> Twins<C> {
    fn new(start: C, servers: usize, discipline: Discipline) -> Self {
        let mut calendar = Calendar::new().unwrap();
        calendar.reset_to(start).unwrap();
        let usual = Resource::new(&calendar, servers, discipline);
        let mut slow = Resource::new(&calendar, servers, discipline);
        assert_eq!(slow.next_victim(), None);
        let length = Level::new(&calendar, 0.0).unwrap();
        Self { calendar, usual, slow, length }
    }

    fn both<R: std::fmt::Debug>(&mut self, call: impl Fn(&mut Resource<u64>) -> R) {
        let before = self.slow.waiting();
        assert_eq!(format!("{:?}", call(&mut self.usual)), format!("{:?}", call(&mut self.slow)));
        if self.slow.waiting() != before {
            self.length.set(self.slow.waiting() as f64).unwrap();
        }
    }

    fn serve(&mut self) {
        for _ in 0..3 {
            self.both(|it| it.serve_next().map(|it| (*it.entity, it.waited, it.resumed)));
        }
    }

    fn compare(&mut self) {
        self.both(|it| {
            (it.line_stats(), it.server_stats(), it.iter().copied().collect::<Vec<_>>())
        });
        let (level, line) = (self.length.stats(), self.slow.line_stats());
        assert_eq!(
            format!("{:?}", (level.mean, level.stddev, level.max)),
            format!("{:?}", (line.mean_length, line.stddev_length, line.max_length as f64))
        );
    }
}

/// `after` gives a time that is a random length later.
fn play<C: Time>(seed: u64, start: C, after: impl Fn(C, u64) -> C) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut below = move |limit: u64| random.next_u64() % limit;
    // Half of the scripts ask for nothing unusual.
    let odds = [u64::MAX, 40][below(2) as usize];
    let servers = [1, 2, 5, 40][below(4) as usize];
    let discipline = if below(8) == 0 { Discipline::Lifo } else { Discipline::Fifo };
    let mut twins = Twins::new(start, servers, discipline);
    for customer in 0..1500 {
        let later = after(twins.calendar.now(), below(4) * below(1000));
        twins.calendar.advance_to(later).unwrap();
        let known: Vec<u64> = twins.slow.iter().copied().collect();
        let somebody = known.get(below(servers as u64 + 1) as usize).copied().unwrap_or(customer);
        match below(odds) {
            0 => twins.both(|it| it.request_units(customer, 2, 0.0).ok()),
            1 if seed.is_multiple_of(2) => twins.both(|it| it.request(customer, -1.0).ok()),
            2 => twins.both(|it| it.request(somebody, 0.0).ok()),
            3 => twins.both(|it| it.withdraw(&somebody)),
            4 => twins.both(|it| it.set_servers(customer as usize % 3 + servers - 1)),
            5 => twins.both(|it| it.set_line_limit(customer as usize % 20)),
            6 if below(4) == 0 => twins.calendar.reset_to(start).unwrap(),
            _ if below(5) < 2 => twins.both(|it| it.request(customer, 0.0).ok()),
            _ => twins.both(|it| it.release(&somebody)),
        }
        if below(odds) > 0 {
            twins.serve();
        }
        twins.compare();
    }
}

#[test]
fn with_ticks() {
    for seed in 0..24 {
        play(seed, 0, |now, length| now + length as i64);
        play(seed, -200_000, |now, length| now + length as i64);
        // Waits of more digits than an f64 has.
        play(seed, 1, |now: i64, length| now.saturating_add(length as i64 * ((1 << 42) + 1)));
    }
}

#[test]
fn with_real_times() {
    for seed in 0..24 {
        play(seed, 0.0, |now, length| now + length as f64 / 7.0);
        play(seed, -30_000.0, |now, length| now + length as f64 / 7.0);
        play(seed, 1e-200, |now, length| now * (1.0 + length as f64 / 2000.0));
    }
}

#[test]
fn with_more_servers_busy_than_an_f64_can_count() {
    let mut twins = Twins::new(0, usize::MAX, Discipline::Fifo);
    twins.both(|it| it.request_units(0, usize::MAX >> 10, 0.0).ok());
    for customer in 1..100 {
        twins.calendar.advance_to(customer as i64).unwrap();
        twins.both(|it| it.request(customer, 0.0).ok());
        twins.compare();
    }
}
