//! The results, as Markdown.

use std::fmt;

#[derive(Default)]
pub struct Table(Vec<String>);

impl Table {
    /// `figure` is the row's result, in `unit`.
    pub fn add(&mut self, job: &str, measured: String, figure: f64, unit: &str) {
        let decimals = [10.0, 20.0].iter().filter(|&&bound| figure < bound).count();
        let row = format!("| {job} | {measured} | {figure:.decimals$}{unit} |");
        eprintln!("{row}");
        self.0.push(row);
    }

    /// A row that compares classweave's seconds with a peer's.
    pub fn add_race(&mut self, job: &str, ours: f64, peer: &str, theirs: f64) {
        self.add(job, format!("{ours:.3} s; {peer} {theirs:.3} s"), theirs / ours, "× as fast");
    }

    /// A row that compares a job's processor time with that of timing every method.
    pub fn add_cpu(&mut self, job: &str, seconds: f64, timing: f64) {
        let measured = format!("{seconds:.2} s of CPU; timing every method {timing:.2} s");
        self.add(job, measured, seconds / timing, "× the CPU");
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| Job | Measured | Result |\n|---|---|---|")?;
        self.0.iter().try_for_each(|row| writeln!(f, "{row}"))
    }
}
