//! `classweave dump`: classes as text.

use std::path::PathBuf;
use std::slice;

use rayon::prelude::*;

use super::options::ClassPathArgs;
use super::picked::{BATCH, ClassFile, Picker, class_files};
use super::{Console, Status, colour};
use crate::classfile::mutf8;
use crate::classfile::view::MAGIC;
use crate::jvm::ClassPath;
use crate::select::Selector;
use crate::text::Style;
use crate::text::literal::quote;
use crate::{Error, ErrorKind, Result};

#[derive(clap::Args)]
pub struct Args {
    /// An archive, a class file or a directory
    input: PathBuf,

    /// List only these classes or members, such as 'app.Repo' or 'app.**::save*'
    selector: Option<Selector>,

    /// List the constant pool and every choice of encoding too, so that `assemble` gives the same bytes
    #[arg(long)]
    exact: bool,

    #[command(flatten)]
    class_path: ClassPathArgs,
}

pub fn execute(args: Args, console: &Console) -> Result<Status> {
    let (selector, class_path) = (args.selector.as_ref(), ClassPath::from(args.class_path));
    let style = if args.exact { Style::Exact } else { Style::Readable };
    let picker = Picker { selector, hierarchy: class_path.hierarchy(slice::from_ref(&args.input)), style };
    let (mut status, mut current_folder, mut is_first) = (Status::Done, String::new(), true);
    for batch in class_files(&args.input, selector)?.chunks(BATCH).take_while(|_| !console.is_closed()) {
        let listed: Vec<_> = batch.par_iter().map(|file| list(file, &picker)).collect();
        for (file, listed) in batch.iter().zip(listed) {
            match listed {
                Ok(None) => {}
                Ok(Some((folder, listing))) => {
                    let gap = if std::mem::take(&mut is_first) { "" } else { "\n" };
                    if folder == current_folder {
                        console.print(format_args!("{gap}{listing}"))?;
                    } else {
                        console.print(format_args!("{gap}folder {}\n\n{listing}", quote(&mutf8::encode(&folder))))?;
                        current_folder = folder;
                    }
                }
                Err(error) if error.kind() == ErrorKind::MissingClass => console.warning(error),
                // As in `run`, a stray file that is only named like a class does not fail the whole input.
                Err(error) if !file.bytes.starts_with(&MAGIC) && !is_the_input(file) => console.warning(error),
                Err(error) => {
                    console.error(error);
                    status = Status::Failed;
                }
            }
        }
    }
    if is_first && status == Status::Done {
        let message = selector.map_or("it holds no class".into(), |selector| format!("nothing matches `{selector}`"));
        return Err(Error::new(ErrorKind::MissingClass, message).in_file(args.input.display()));
    }
    Ok(status)
}

fn is_the_input(file: &ClassFile) -> bool {
    file.origin.within_input() == file.origin.input_name()
}

/// The class's folder and its text.
fn list(file: &ClassFile, picker: &Picker<'_>) -> Result<Option<(String, String)>> {
    let class = file.parse()?;
    Ok(picker.listing(&class)?.map(|listing| (file.folder(&class), colour::listing(listing.to_string()))))
}
