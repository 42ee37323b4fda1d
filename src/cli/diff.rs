//! `classweave diff`: how the classes of two inputs differ.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::slice;

use rayon::prelude::*;

use super::options::ClassPathArgs;
use super::picked::{BATCH, ClassFile, Picker, class_files};
use super::{Console, Status, colour};
use crate::jvm::ClassPath;
use crate::select::Selector;
use crate::store::Kind;
use crate::text::{Style, compare};
use crate::{Error, ErrorKind, Result};

#[derive(clap::Args)]
pub struct Args {
    /// An archive, a class file or a directory
    before: PathBuf,

    /// What to compare it with, which need not be of the same kind
    after: PathBuf,

    /// Compare only these classes or members, such as 'app.Repo' or 'app.**::save*'
    selector: Option<Selector>,

    #[command(flatten)]
    class_path: ClassPathArgs,
}

/// One class on each side that has it.
type Pair<'f> = [Option<&'f ClassFile>; 2];

pub fn execute(args: Args, console: &Console) -> Result<Status> {
    let (selector, class_path) = (args.selector.as_ref(), ClassPath::from(args.class_path));
    let inputs = [counterpart(&args.before, &args.after), counterpart(&args.after, &args.before)];
    let [before, after] = inputs.each_ref().map(|input| class_files(input, selector));
    let (before, after) = (before?, after?);
    let pickers = inputs.each_ref().map(|input| Picker {
        selector,
        hierarchy: class_path.hierarchy(slice::from_ref(input)),
        style: Style::Compared,
    });
    if let Some(selector) = selector
        && !picks_any(&before, &pickers[0])
        && !picks_any(&after, &pickers[1])
    {
        return Err(Error::new(ErrorKind::Usage, format!("nothing on either side matches `{selector}`")));
    }
    let is_lone =
        inputs.each_ref().map(|it| it.is_file() && Kind::of(it.as_os_str().as_encoded_bytes()) == Kind::Class);
    let mut pairs = if is_lone == [true; 2] { vec![[before.first(), after.first()]] } else { paired(&before, &after) };
    // One class file is compared with its like, not with all that lies beside that.
    pairs.retain(|pair| (0..2).all(|side| !is_lone[side] || pair[side].is_some() || is_lone[1 - side]));
    pairs.retain(|[before, after]| before.map(|file| &file.bytes) != after.map(|file| &file.bytes));

    let mut status = Status::Done;
    for batch in pairs.chunks(BATCH).take_while(|_| !console.is_closed()) {
        for compared in batch.par_iter().map(|&pair| difference(pair, &pickers)).collect::<Vec<_>>() {
            match compared {
                Ok(text) if text.is_empty() => continue,
                Ok(text) => console.print(text)?,
                Err(error) => console.error(error),
            }
            status = Status::Failed;
        }
    }
    Ok(status)
}

/// As with diff(1), a directory that is compared with a file stands for its own file of that name, if it has one.
fn counterpart(input: &Path, other: &Path) -> PathBuf {
    let inside = other.file_name().filter(|_| other.is_file()).map(|name| input.join(name));
    inside.filter(|inside| inside.is_file()).unwrap_or_else(|| input.into())
}

fn picks_any(files: &[ClassFile], picker: &Picker<'_>) -> bool {
    files.par_iter().any(|file| file.parse().is_ok_and(|class| matches!(picker.listing(&class), Ok(Some(_)))))
}

fn paired<'f>(before: &'f [ClassFile], after: &'f [ClassFile]) -> Vec<Pair<'f>> {
    let mut pairs = BTreeMap::<_, Pair<'f>>::new();
    for (side, files) in [before, after].into_iter().enumerate() {
        let place = |file: &'f ClassFile| match file.parse() {
            Ok(class) => (file.folder(&class), class.name),
            Err(_) => (file.origin.within_input().to_owned(), &[][..]),
        };
        for (file, place) in files.iter().zip(files.par_iter().map(place).collect::<Vec<_>>()) {
            // A misplaced copy of a class pairs with the other side's copy.
            let copy = (0..).find(|&copy| pairs.get(&(place.clone(), copy)).is_none_or(|pair| pair[side].is_none()));
            pairs.entry((place, copy.unwrap_or(0))).or_default()[side] = Some(file);
        }
    }
    pairs.into_values().collect()
}

fn difference(pair: Pair<'_>, pickers: &[Picker<'_>; 2]) -> Result<String> {
    let [before, after] = pair.map(|file| file.map(ClassFile::parse).transpose());
    let classes = [before?, after?];
    let [before, after] = [0, 1].map(|side| classes[side].as_ref().map_or(Ok(None), |it| pickers[side].listing(it)));
    let hunks = compare(before?.as_ref(), after?.as_ref());
    Ok(with_names(pair.map(|file| file.map(|file| file.origin.to_string())), &hunks))
}

/// Puts the names of the two files above `hunks`, if there are any.
pub(super) fn with_names(names: [Option<String>; 2], hunks: &str) -> String {
    if hunks.is_empty() {
        return String::new();
    }
    let [before, after] = names.map(|name| name.map_or("(none)".into(), |it| it.replace(char::is_control, "\u{fffd}")));
    colour::diff(format!("--- {before}\n+++ {after}\n{hunks}"))
}
