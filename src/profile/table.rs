//! The methods of a profile as a table for the terminal.

use std::cmp::Reverse;
use std::fmt::Write;

use super::{Profile, ProfiledMethod};

/// What a table can be sorted by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Column {
    /// Time spent in the method itself, and in code that it calls that is not timed
    #[cfg_attr(feature = "cli", value(name = "self"))]
    Own,
    /// Time from entry to exit, including everything that the method calls
    Total,
    /// Number of calls
    Calls,
    /// The mean time of a call
    Mean,
    /// The time within which half of the calls ended
    Median,
    /// The time within which 99 of 100 calls ended
    P99,
    /// The longest single call
    #[cfg_attr(feature = "cli", value(alias = "max"))]
    Longest,
    /// The method's name, from A to Z
    #[cfg_attr(feature = "cli", value(alias = "name"))]
    Method,
}

/// Which rows a table shows.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub sort: Column,
    /// Text that a method's name must contain, in any letter case.
    pub filter: &'a str,
    pub top: usize,
}

impl Profile {
    /// The table, followed by a line on anything that it or the runtime left out.
    pub fn table(&self, view: View<'_>) -> String {
        let rows = self.rows(view);
        let shown = &rows[..rows.len().min(view.top)];
        let mut lines = match (self.methods.len(), rows.len()) {
            (0, _) => vec!["No timed method was called.".to_owned()],
            (all, 0) => vec![format!("None of the {all} methods has {:?} in its name.", view.filter)],
            _ => self.lines(shown),
        };
        if rows.len() > shown.len() {
            lines.push(format!("... and {} more (--top 0 shows all)", rows.len() - shown.len()));
        }
        lines.extend(self.omissions());
        lines.join("\n") + "\n"
    }

    fn rows(&self, view: View<'_>) -> Vec<&ProfiledMethod> {
        let filter = view.filter.to_lowercase();
        let mut rows: Vec<_> = self.methods.iter().filter(|row| row.name.to_lowercase().contains(&filter)).collect();
        rows.sort_by_key(|row| {
            let figure = match view.sort {
                Column::Own => row.self_ns,
                Column::Total => row.total_ns,
                Column::Calls => row.calls,
                Column::Mean => row.mean_ns().unwrap_or_default(),
                Column::Median => row.percentile_ns(50).unwrap_or_default(),
                Column::P99 => row.percentile_ns(99).unwrap_or_default(),
                Column::Longest => row.max_ns,
                Column::Method => 0,
            };
            (Reverse(figure), &row.name)
        });
        rows
    }

    fn lines(&self, rows: &[&ProfiledMethod]) -> Vec<String> {
        let all: f64 = self.methods.iter().map(|method| method.self_ns as f64).sum();
        let suspends = rows.iter().any(|row| row.running_ns.is_some());
        let has_durations = rows.iter().any(|row| row.mean_ns().is_some());
        let line = |[calls, total, running, own, share, mean, median, p99, longest, name]: [&str; 10]| {
            let mut line = format!("{calls:>11} {total:>10}");
            if suspends {
                let _ = write!(line, " {running:>10}");
            }
            let _ = write!(line, " {own:>10} {share:>6}");
            if has_durations {
                let _ = write!(line, " {mean:>10} {median:>10} {p99:>10}");
            }
            format!("{line} {longest:>10}  {name}")
        };
        let rows = rows.iter().map(|row| {
            line([
                &format!("{}{}", if row.muted { ">=" } else { "" }, row.calls),
                &duration(row.total_ns),
                &row.running_ns.map(duration).unwrap_or_default(),
                &duration(row.self_ns),
                &format!("{:.1}%", 100.0 * row.self_ns as f64 / all.max(1.0)),
                &row.mean_ns().map(duration).unwrap_or_default(),
                &row.percentile_ns(50).map(duration).unwrap_or_default(),
                &row.percentile_ns(99).map(duration).unwrap_or_default(),
                &duration(row.max_ns),
                &row.name,
            ])
        });
        [line(["calls", "total", "running", "self", "share", "mean", "median", "p99", "longest", "method"])]
            .into_iter()
            .chain(rows)
            .collect()
    }
}

/// As the runtime prints it.
pub(super) fn duration(nanos: u64) -> String {
    match nanos {
        0..1_000 => format!("{nanos} ns"),
        1_000..1_000_000 => format!("{}.{} us", nanos / 1_000, nanos / 100 % 10),
        1_000_000..1_000_000_000 => format!("{}.{} ms", nanos / 1_000_000, nanos / 100_000 % 10),
        _ => format!("{}.{:02} s", nanos / 1_000_000_000, nanos / 10_000_000 % 100),
    }
}
