//! The plain-text report: a line of headings and a line of values.

use super::recorder::QueueStats;
use super::resource::stats::ResourceStats;
use super::rules::Rules;
use std::fmt::{self, Display, Write};

pub(super) struct Report<D> {
    pub title: D,
    pub rules: Rules,
    pub stats: QueueStats,
    pub servers: Option<ResourceStats>,
}

type Column<'a> = (&'a str, &'a dyn Display);

impl<D: Display> Display for Report<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stats = &self.stats;
        let line: [Column; 12] = [
            ("Title", &OneLine(&self.title)),
            ("Qorder", &self.rules.discipline.abbreviation()),
            ("(Re)set", &Decimal(stats.reset_at)),
            ("Obs", &stats.observations),
            ("QLimit", self.rules.limit.as_ref().map_or(&"none", |limit| limit)),
            ("Qmax", &stats.max_length),
            ("Qnow", &stats.length),
            ("Qavg.", &Decimal(stats.mean_length)),
            ("Zeros", &stats.zero_waits),
            ("max.Wait", &Decimal(stats.max_wait)),
            ("avg.Wait", &Decimal(stats.mean_wait)),
            ("refus.", &stats.refused),
        ];
        let Some(servers) = &self.servers else { return write_table(f, line.iter()) };
        let more: [Column; 7] = [
            ("withdr.", &stats.withdrawn),
            ("Servers", &servers.servers),
            ("Busy", &servers.busy),
            ("avg.Busy", &Decimal(servers.mean_busy)),
            ("Util.", &Decimal(servers.utilisation)),
            ("Released", &servers.released),
            ("Preempted", &servers.preempted),
        ];
        write_table(f, line.iter().chain(&more))
    }
}

fn write_table<'a>(
    f: &mut fmt::Formatter<'_>,
    columns: impl Iterator<Item = &'a Column<'a>> + Clone,
) -> fmt::Result {
    for headings in [true, false] {
        let mut gap = 0;
        for (heading, value) in columns.clone() {
            // Not `{:gap$}`, which panics on the width that a very long title would need.
            (0..gap).try_for_each(|_| f.write_char(' '))?;
            write!(f, "{}", if headings { heading } else { *value })?;
            let widths = [heading.len(), width(value)?];
            gap = widths[0].max(widths[1]) - widths[usize::from(!headings)] + 2;
        }
        f.write_char('\n')?;
    }
    Ok(())
}

/// Passes each character that is written to a function.
struct EachChar<F>(F);

impl<F: FnMut(char) -> fmt::Result> Write for EachChar<F> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(&mut self.0)
    }
}

/// Shows a space for whatever would break a line or a column.
struct OneLine<D>(D);

impl<D: Display> Display for OneLine<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let breaks = |it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}');
        write!(EachChar(|it| f.write_char(if breaks(it) { ' ' } else { it })), "{}", self.0)
    }
}

struct Decimal(f64);

impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            value if value.is_nan() => f.write_char('-'),
            // Four decimals would hide waits of microseconds on a clock of seconds.
            value if value != 0.0 && value.abs() < 0.01 => write!(f, "{value:.3e}"),
            value => write!(f, "{value:.4}"),
        }
    }
}

/// Counts characters without allocating.
fn width(value: &dyn Display) -> Result<usize, fmt::Error> {
    let mut width = 0;
    let count = |_| {
        width += 1;
        Ok(())
    };
    write!(EachChar(count), "{value}").map(|()| width)
}
