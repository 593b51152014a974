//! Counting the engine's steps in tests, to check that no input takes more than O(log n) an
//! operation. A step is an entry written, looked up or read in a list, or a bucket passed.

#[cfg(test)]
thread_local!(static STEPS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });

#[inline(always)]
pub(crate) fn count(_steps: usize) {
    #[cfg(test)]
    STEPS.set(STEPS.get() + _steps);
}

#[cfg(test)]
mod tests {
    use super::STEPS;
    use crate::calendar::Calendar;

    type Pattern = fn(&mut Calendar<()>, i64);

    fn scatter(index: i64) -> i64 {
        index.wrapping_mul(0x2545_F491_4F6C_DD1D) >> 40 & 0xFF_FFFF
    }

    fn distinct_priorities_at_one_time(it: &mut Calendar<()>, n: i64) {
        for index in 0..n {
            it.post(1, scatter(index), ()).unwrap();
            it.peek();
        }
    }

    fn descending_posts_between_peeks(it: &mut Calendar<()>, n: i64) {
        for time in (0..n).rev() {
            let token = it.post(time, 0, ()).unwrap();
            if time % 200 < 100 {
                it.cancel(token).unwrap();
            }
            if time % 200 == 0 {
                it.peek();
            }
        }
    }

    fn clusters_at_every_scale(it: &mut Calendar<()>, n: i64) {
        for index in 0..n {
            let time = (0..20).map(|bit| (scatter(index) >> bit & 1) << (3 * bit)).sum();
            it.post(time, 0, ()).unwrap();
        }
    }

    fn each_posts_two_with_a_higher_priority(it: &mut Calendar<()>, n: i64) {
        it.post(0, 0, ()).unwrap();
        for _ in 0..n {
            let priority = it.pop().unwrap().priority + 1;
            (0..2).for_each(|_| _ = it.post(0, priority, ()).unwrap());
        }
    }

    fn the_next_is_always_postponed(it: &mut Calendar<()>, n: i64) {
        (0..n).for_each(|time| _ = it.post(time, 0, ()).unwrap());
        for index in 0..n {
            let next = it.peek().unwrap();
            let (token, time) = (next.token, next.time + scatter(index) % 3 * n / 2);
            it.reschedule(token, time).unwrap();
        }
    }

    fn priorities_come_and_go_before_a_crowd(it: &mut Calendar<()>, n: i64) {
        (0..n).for_each(|time| _ = it.post(n + time, 0, ()).unwrap());
        for time in 0..n {
            it.post(time, 1, ()).unwrap();
            it.pop();
        }
    }

    fn list_the_next_few(it: &mut Calendar<()>, n: i64) {
        for _ in 0..n {
            it.post_in(1, 0, ()).unwrap();
            assert_eq!(it.first_tokens(3).unwrap().count(), 3);
            it.pop();
        }
    }

    fn listing_before_the_postponed(it: &mut Calendar<()>, n: i64) {
        it.post(n + 1, 0, ()).unwrap();
        for time in 2 * n..3 * n {
            let token = it.post(time, 0, ()).unwrap();
            it.reschedule(token, time + n).unwrap();
        }
        list_the_next_few(it, n);
    }

    fn listing_before_the_cancelled(it: &mut Calendar<()>, n: i64) {
        it.post(n + 1, 0, ()).unwrap();
        for time in 2 * n..3 * n {
            let token = it.post(time, 0, ()).unwrap();
            it.post(time + n, 0, ()).unwrap();
            it.cancel(token).unwrap();
        }
        list_the_next_few(it, n);
    }

    fn listing_before_an_unsorted_crowd(it: &mut Calendar<()>, n: i64) {
        it.post(n + 1, 0, ()).unwrap();
        (0..n).for_each(|index| _ = it.post(2 * n + scatter(index), 0, ()).unwrap());
        list_the_next_few(it, n);
    }

    #[test]
    fn hostile_input_takes_logarithmic_work() {
        let patterns: [Pattern; 9] = [
            distinct_priorities_at_one_time,
            descending_posts_between_peeks,
            clusters_at_every_scale,
            each_posts_two_with_a_higher_priority,
            the_next_is_always_postponed,
            priorities_come_and_go_before_a_crowd,
            listing_before_the_postponed,
            listing_before_the_cancelled,
            listing_before_an_unsorted_crowd,
        ];
        for (index, pattern) in patterns.into_iter().enumerate() {
            for bits in [10, 14, 18] {
                let mut calendar = Calendar::new().unwrap();
                STEPS.set(0);
                pattern(&mut calendar, 1 << bits);
                while calendar.pop().is_some() {}
                let each = STEPS.get() >> bits;
                assert!((1..=8 * bits).contains(&each), "pattern {index}, 2^{bits}: {each}");
            }
        }
    }
}
