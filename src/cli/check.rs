//! `classweave check`: all of a run's checks, with nothing written.

use std::num::NonZeroUsize;
use std::time::Instant;

use super::Status;
use super::console::Console;
use super::run::{self, Purpose, Settings};
use crate::Result;

#[derive(clap::Args)]
#[command(
    mut_arg("output", |arg| arg.help("Also check that the result could be written to this archive or directory")),
    mut_arg("cache_dir", |arg| arg.help("Cache results here, to make the next check faster [default: no cache]"))
)]
pub struct Args {
    /// Ignore the rule file's `output`, and check each input without asking whether they fit into one output
    #[arg(long, conflicts_with = "output")]
    no_output: bool,

    #[command(flatten)]
    run: run::Args,
}

pub fn execute(args: Args, jobs: Option<NonZeroUsize>, console: &Console) -> Result<Status> {
    let started = Instant::now();
    let mut set = args.run.load_rules()?;
    if args.no_output {
        set.run.output = None;
    }
    let settings = Settings::new(args.run, set, Purpose::Check, jobs, console)?;
    let report = settings.run()?;
    settings.tell(&report, started)
}
