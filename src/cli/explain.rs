//! `classweave explain`: what the rules match and skip, with nothing written.

use std::fmt::Display;
use std::path::PathBuf;

use super::options::{ClassPathArgs, RuleArgs};
use super::{Console, Status};
use crate::explain::Trial;
use crate::select::Selector;
use crate::{Error, ErrorKind, Result, rules};

#[derive(clap::Args)]
pub struct Args {
    /// Archives, class files and directories [default: `inputs` in the rule file's [run] table]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Say why each rule does or does not match this class or member
    #[arg(long, value_name = "SELECTOR")]
    why: Option<Selector>,

    /// Show how the rules would change each class, as `diff` does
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

pub fn execute(args: Args, console: &Console) -> Result<Status> {
    let rules::RuleSet { rules, run, .. } = rules::load(&args.rules.rules)?;
    let inputs = run.inputs_or(args.inputs);
    if inputs.is_empty() {
        return Err(Error::new(ErrorKind::Usage, "name an input, or list `inputs` in the rule file's [run] table"));
    }
    let options = args.rules.weave_options(&run);
    let class_path = run.class_path_or(args.class_path.into());
    let hierarchy = class_path.hierarchy(&inputs);
    let trial = Trial::new(rules, &options, &inputs, &hierarchy);
    match &args.why {
        Some(selector) => print(&trial.why(selector)?, args.json, console)?,
        None if args.diff => print_changes(&trial, console)?,
        None => print(&trial.listing()?, args.json, console)?,
    }
    Ok(Status::Done)
}

fn print_changes(trial: &Trial<'_>, console: &Console) -> Result<()> {
    let (differences, remarks) = trial.changes()?;
    for it in differences.iter().take_while(|_| !console.is_closed()) {
        let names =
            [(!it.is_new).then(|| it.origin.clone()), (!it.is_removed).then(|| format!("{} (woven)", it.origin))];
        console.print(super::diff::with_names(names, &it.hunks))?;
    }
    remarks.iter().for_each(|remark| console.warning(remark));
    if differences.is_empty() {
        console.status("No class would change");
    }
    Ok(())
}

fn print(result: &(impl Display + serde::Serialize), as_json: bool, console: &Console) -> Result<()> {
    if as_json {
        console.print(serde_json::to_string_pretty(result).expect("the result has only text keys") + "\n")
    } else {
        console.print(result)
    }
}
