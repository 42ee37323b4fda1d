//! `classweave init`: a rule file to start from.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::{Console, Status};
use crate::classfile::ClassView;
use crate::store::visit_classes;
use crate::{Error, Result, rules};

const FILE_NAME: &str = "classweave.toml";

#[derive(clap::Args)]
pub struct Args {
    /// Jars or class directories to write the rules for
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
}

pub fn execute(args: Args, console: &Console) -> Result<Status> {
    // Archives inside an input are its libraries, and say nothing about its own package.
    let names = visit_classes(
        &args.inputs,
        |file| !file.within_input().contains('!'),
        |_, bytes| Ok(ClassView::parse(bytes).ok().map(|class| class.name.to_vec())),
    )?;
    let text = rules::starter(&args.inputs, &Vec::from_iter(names.into_iter().flatten()));
    File::create_new(FILE_NAME).and_then(|mut file| file.write_all(text.as_bytes())).map_err(|cause| {
        match cause.kind() {
            ErrorKind::AlreadyExists => Error::refused(format!(
                "{FILE_NAME} already exists and was not changed; edit it, or delete it to start again"
            )),
            _ => Error::io(FILE_NAME, cause),
        }
    })?;
    let arguments = if args.inputs.is_empty() { " app.jar -o woven" } else { "" };
    console.status(format_args!("Wrote {FILE_NAME}. Edit its rules, then: classweave run{arguments}"));
    Ok(Status::Done)
}
