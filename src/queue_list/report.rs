//! The plain-text report: a line of headings and a line of values.

use super::{Discipline, QueueStats};
use std::fmt::{self, Display, Write};

pub(super) struct Report<D> {
    pub title: D,
    pub discipline: Discipline,
    pub capacity: usize,
    pub stats: QueueStats,
}

impl<D: Display> Display for Report<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stats = &self.stats;
        let limit: &dyn Display = if self.capacity == 0 { &"none" } else { &self.capacity };
        let columns: [(&str, &dyn Display); 12] = [
            ("Title", &self.title),
            ("Qorder", &self.discipline.abbreviation()),
            ("(Re)set", &Decimal(stats.reset_at)),
            ("Obs", &stats.observations),
            ("QLimit", limit),
            ("Qmax", &stats.max_length),
            ("Qnow", &stats.length),
            ("Qavg.", &Decimal(stats.mean_length)),
            ("Zeros", &stats.zero_waits),
            ("max.Wait", &Decimal(stats.max_wait)),
            ("avg.Wait", &Decimal(stats.mean_wait)),
            ("refus.", &stats.refused),
        ];
        for headings in [true, false] {
            let mut gap = 0;
            for (heading, value) in columns {
                let cell = if headings { &heading } else { value };
                // Not `{:gap$}`, which panics on the width that a very long title would need.
                (0..gap).try_for_each(|_| f.write_char(' '))?;
                write!(f, "{cell}")?;
                gap = heading.len().max(width(value)?) - width(cell)? + 2;
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}

struct Decimal(f64);

impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            value if value.is_nan() => f.write_char('-'),
            // Four decimals would hide waits of microseconds on a clock of seconds.
            value if value > 0.0 && value < 0.01 => write!(f, "{value:.3e}"),
            value => write!(f, "{value:.4}"),
        }
    }
}

/// Counts characters without allocating.
fn width(value: &dyn Display) -> Result<usize, fmt::Error> {
    struct Counter(usize);
    impl Write for Counter {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.chars().count();
            Ok(())
        }
    }
    let mut counter = Counter(0);
    write!(counter, "{value}")?;
    Ok(counter.0)
}
