//! The results, as Markdown.

use std::fmt;

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

#[derive(Default)]
pub struct Table(Vec<String>);

impl Table {
    /// `figure` is what the target is about, in `unit`.
    pub fn add(&mut self, job: &str, measured: String, figure: f64, unit: &str, target: Target) {
        let verdict = |is_met| if is_met { "met" } else { "**missed**" };
        let target = match target {
            Target::AtLeast(bound) => format!("at least {bound}: {}", verdict(figure >= bound)),
            Target::AtMost(bound) => format!("at most {bound}: {}", verdict(figure <= bound)),
            Target::None => String::new(),
        };
        let decimals = [10.0, 20.0].iter().filter(|&&bound| figure < bound).count();
        let row = format!("| {job} | {measured} | {figure:.decimals$}{unit} | {target} |");
        eprintln!("{row}");
        self.0.push(row);
    }

    /// A row that compares classweave's seconds with a peer's.
    pub fn add_race(&mut self, job: &str, ours: f64, peer: &str, theirs: f64, target: Target) {
        self.add(job, format!("{ours:.3} s; {peer} {theirs:.3} s"), theirs / ours, "× as fast", target);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| Job | Measured | Result | Target |\n|---|---|---|---|")?;
        self.0.iter().try_for_each(|row| writeln!(f, "{row}"))
    }
}
