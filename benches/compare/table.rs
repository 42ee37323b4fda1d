//! The results, as Markdown.

use std::fmt;

#[derive(Default)]
pub struct Table(Vec<String>);

impl Table {
    /// `figure` is the row's result, in `unit`.
    pub fn add(&mut self, job: &str, measured: String, figure: f64, unit: &str) {
        self.push(job, &measured, &format!("{}{unit}", rounded(figure)));
    }

    fn push(&mut self, job: &str, measured: &str, result: &str) {
        let row = format!("| {job} | {measured} | {result} |");
        eprintln!("{row}");
        self.0.push(row);
    }

    /// A row that compares classweave's seconds with a peer's.
    pub fn add_race(&mut self, job: &str, ours: f64, peer: &str, theirs: f64) {
        self.add(job, format!("{ours:.3} s; {peer} {theirs:.3} s"), theirs / ours, "× as fast");
    }

    /// The same, with the seconds of a build with profile-guided optimisation in parentheses.
    pub fn add_guided_race(&mut self, job: &str, [ours, guided]: [f64; 2], peer: &str, theirs: f64) {
        let result = format!("{}× ({}×) as fast", rounded(theirs / ours), rounded(theirs / guided));
        self.push(job, &format!("{ours:.3} s ({guided:.3} s); {peer} {theirs:.3} s"), &result);
    }

    /// A row that compares a job's processor time with that of timing every method.
    pub fn add_cpu(&mut self, job: &str, seconds: f64, timing: f64) {
        let measured = format!("{seconds:.2} s of CPU; timing every method {timing:.2} s");
        self.add(job, measured, seconds / timing, "× the CPU");
    }
}

fn rounded(figure: f64) -> String {
    let decimals = [10.0, 20.0].iter().filter(|&&bound| figure < bound).count();
    format!("{figure:.decimals$}")
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| Job | Measured | Result |\n|---|---|---|")?;
        self.0.iter().try_for_each(|row| writeln!(f, "{row}"))
    }
}
