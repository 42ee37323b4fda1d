//! `classweave runtime`: write the jar that woven code calls.

use std::path::PathBuf;

use super::{Console, Status};
use crate::Result;
use crate::pipeline::runtime_jar;
use crate::store::write_atomically;

#[derive(clap::Args)]
pub struct Args {
    /// The jar to write
    #[arg(short, long, value_name = "FILE", default_value = "classweave-runtime.jar")]
    output: PathBuf,
}

pub fn execute(args: Args, console: &Console) -> Result<Status> {
    write_atomically(&args.output, &runtime_jar()?)?;
    console.status(format_args!("Wrote {}", args.output.display()));
    Ok(Status::Done)
}
