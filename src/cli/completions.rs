//! `classweave completions`: a script that teaches a shell the commands and options.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Console, Status};
use crate::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write the script for
    shell: Shell,
}

pub fn execute(args: Args, console: &Console) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "classweave", &mut script);
    console.print(String::from_utf8_lossy(&script))?;
    Ok(Status::Done)
}
