//! `classweave assemble`: text to class files.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::options::ClassPathArgs;
use super::{Console, Status};
use crate::jvm::ClassPath;
use crate::store::{FileKind, Output};
use crate::text::{Assembler, Completion, SourceFile};
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Text files in the format of `classweave dump`, each with any number of classes; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The directory to write the class files to, in a subdirectory for each package
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// Compute every method's stack map frames, ignoring the `frame` lines in the text
    #[arg(long)]
    recompute_frames: bool,

    /// Skip verification, and write the classes even if the JVM would reject them
    #[arg(long)]
    no_verify: bool,

    #[command(flatten)]
    class_path: ClassPathArgs,
}

pub fn execute(args: Args, console: &Console) -> Result<Status> {
    let directory = args.output.display();
    if matches!(FileKind::of(args.output.as_os_str().as_encoded_bytes()), FileKind::Archive | FileKind::Class) {
        return Err(Error::usage(
            "`assemble` writes a directory of class files, so -o must name a directory; to put the classes into a jar, \
             pass that directory to `classweave run --overlay`",
        )
        .in_file(directory));
    }
    let texts: Vec<_> = args.files.iter().map(|path| read(path)).collect::<Result<_>>()?;
    let files = Vec::from_iter(texts.iter().map(|(name, text)| SourceFile { name, text }));
    let class_path = &ClassPath::from(args.class_path);
    let completion = Completion { recomputes_frames: args.recompute_frames, verifies: !args.no_verify };
    let classes = Assembler { class_path, completion }.assemble(&files)?;
    if classes.is_empty() {
        return Err(Error::malformed("the text contains no class").in_file(files[0].name));
    }
    let on_wait = || console.status(format_args!("Waiting for another run that writes {directory}"));
    let output = Output::directory(&args.output, &on_wait)?;
    let staged = classes.par_iter().map(|class| output.stage_bytes(class.path.clone(), &class.bytes, None));
    output.add(&staged.collect::<Result<Vec<_>>>()?)?;
    classes.iter().for_each(|class| console.detail(output.path(&class.path).display()));
    console.status(format_args!(
        "Wrote {} class{} to {directory}",
        classes.len(),
        if classes.len() == 1 { "" } else { "es" }
    ));
    Ok(Status::Done)
}

/// The file's name and its text.
fn read(path: &Path) -> Result<(String, String)> {
    let (name, bytes) = if path == "-" {
        let mut bytes = Vec::new();
        ("standard input".into(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.display().to_string(), std::fs::read(path))
    };
    let text = String::from_utf8(bytes.map_err(|cause| Error::io(&name, cause))?).map_err(|error| {
        let line = 1 + memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count();
        Error::malformed(format!("line {line} is not UTF-8 text; give a listing that is saved as UTF-8")).in_file(&name)
    })?;
    Ok((name, text))
}
