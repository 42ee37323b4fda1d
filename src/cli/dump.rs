//! `classweave dump`: classes as text.

use std::path::PathBuf;
use std::slice;

use super::options::ClassPathArgs;
use super::picked::{Picker, folder, parse};
use super::{Console, Status, colour};
use crate::classfile::mutf8;
use crate::classfile::view::MAGIC;
use crate::jvm::ClassPath;
use crate::select::Selector;
use crate::store::{ClassFile, class_files, in_batches};
use crate::text::Style;
use crate::text::literal::quote;
use crate::{Error, ErrorKind, Result};

#[derive(clap::Args)]
pub struct Args {
    /// An archive, a class file or a directory
    input: PathBuf,

    /// Print only these classes or members, such as 'app.Repo' or 'app.**::save*'
    selector: Option<Selector>,

    /// Also print the constant pool and encoding details, so that `assemble` reproduces the same bytes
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
    let files = class_files(slice::from_ref(&args.input))?;
    let read_and_list = |file| ClassFile::read(file).map(|bytes| (is_stray(file, &bytes), list(file, &bytes, &picker)));
    for read in in_batches(&files, read_and_list).take_while(|_| !console.is_closed()) {
        match read? {
            (_, Ok(None)) => {}
            (_, Ok(Some((folder, listing)))) => {
                let gap = if std::mem::take(&mut is_first) { "" } else { "\n" };
                if folder == current_folder {
                    console.print_unescaped(format_args!("{gap}{listing}"))?;
                } else {
                    console
                        .print_unescaped(format_args!("{gap}folder {}\n\n{listing}", quote(&mutf8::encode(&folder))))?;
                    current_folder = folder;
                }
            }
            (is_stray, Err(error)) if is_stray || error.kind() == ErrorKind::MissingClass => console.warning(error),
            (_, Err(error)) => {
                console.error(error);
                status = Status::Failed;
            }
        }
    }
    if is_first && status == Status::Done {
        let message =
            selector.map_or("it contains no classes".into(), |selector| format!("nothing matches `{selector}`"));
        return Err(Error::new(ErrorKind::MissingClass, message).in_file(args.input.display()));
    }
    Ok(status)
}

/// As in `run`, a file that is only named like a class does not fail a whole input that it lies in.
fn is_stray(file: &ClassFile, bytes: &[u8]) -> bool {
    !bytes.starts_with(&MAGIC) && file.within_input() != file.input_name()
}

/// The class's folder and its text.
fn list(file: &ClassFile, bytes: &[u8], picker: &Picker<'_>) -> Result<Option<(String, String)>> {
    let class = parse(file, bytes)?;
    Ok(picker.listing(&class)?.map(|listing| (folder(file, &class), colour::listing(listing.to_string()))))
}
