//! `classweave explain`: what the rules match and skip, with nothing written.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::Serialize;

use super::options::{ClassPathArgs, RuleArgs};
use super::run::{self, Purpose, Settings};
use super::{Console, Status};
use crate::Result;
use crate::explain::Trial;
use crate::pipeline::{self, Report};
use crate::select::Selector;

#[derive(clap::Args)]
pub struct Args {
    /// Archives, class files and directories [default: `inputs` in the rule file's [run] table]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Say why each rule does or does not match this class or member
    #[arg(long, value_name = "SELECTOR")]
    why: Option<Selector>,

    /// Show how the rules would change each class, in the format of `classweave diff`
    #[arg(long, conflicts_with_all = ["why", "json"])]
    diff: bool,

    /// Print JSON instead of text
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    class_path: ClassPathArgs,
}

pub fn execute(args: Args, jobs: Option<NonZeroUsize>, console: &Console) -> Result<Status> {
    let set = args.rules.load()?;
    let options = args.rules.weave_options(&set.run);
    let check = run::Args::new(args.inputs, args.rules.clone(), args.class_path);
    let check = Settings::new(check, set, Purpose::Check, jobs, console)?;
    let report = check.run()?;

    let pipeline::Options { inputs, class_path, .. } = &check.options;
    let hierarchy = class_path.hierarchy(inputs);
    let trial = Trial::new(args.rules.load()?.rules, &options, inputs, &hierarchy);
    match (&args.why, args.json) {
        (Some(selector), true) => print_json(&trial.why(selector)?, console)?,
        (Some(selector), false) => console.print(trial.why(selector)?)?,
        (None, _) if args.diff => print_changes(&trial, &report, console)?,
        (None, true) => print_json(&trial.listing(&report.verdicts, &report.errors)?, console)?,
        (None, false) => {
            let listing = trial.listing(&report.verdicts, &report.errors)?;
            console.stream(|stdout| listing.write_text(stdout))?;
        }
    }
    if args.why.is_some() || args.diff {
        report.errors.iter().for_each(|error| console.error(format_args!("a run would fail: {error}")));
    }
    Ok(if report.succeeded { Status::Done } else { Status::Failed })
}

fn print_changes(trial: &Trial<'_>, report: &Report, console: &Console) -> Result<()> {
    let mut is_any = false;
    trial.changes(|it| {
        let names = [(!it.is_new).then(|| it.file.clone()), (!it.is_removed).then(|| format!("{} (woven)", it.file))];
        is_any = true;
        console.print_unescaped(super::diff::with_names(names, &it.hunks)).map(|()| !console.is_closed())
    })?;
    report.warnings.iter().for_each(|warning| console.warning(warning));
    if !is_any {
        console.status("No class would change");
    }
    Ok(())
}

fn print_json(result: &impl Serialize, console: &Console) -> Result<()> {
    console.stream(|stdout| {
        serde_json::to_writer_pretty(&mut *stdout, result)?;
        writeln!(stdout)
    })
}
