//! `classweave diff`: how the classes of two inputs differ.

use std::path::{Path, PathBuf};
use std::slice;

use super::options::ClassPathArgs;
use super::picked::{Picker, folder, parse};
use super::{Console, Status, colour};
use crate::jvm::ClassPath;
use crate::select::Selector;
use crate::store::{ClassFile, Digest, FileKind, class_files, digest, in_batches};
use crate::text::{Style, compare};
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// An archive, a class file or a directory
    before: PathBuf,

    /// The archive, class file or directory to compare it with; the two may be of different kinds
    after: PathBuf,

    /// Compare only these classes or members, such as 'app.Repo' or 'app.**::save*'
    selector: Option<Selector>,

    #[command(flatten)]
    class_path: ClassPathArgs,
}

/// What is kept of a class file until it is known to differ.
struct Seen<'f> {
    file: &'f ClassFile,
    /// Its folder and its class's name, with a zero byte between them.
    place: Box<[u8]>,
    digest: Digest,
    is_picked: bool,
}

/// One class on each side that has it.
type Pair<'s> = [Option<&'s Seen<'s>>; 2];

pub fn execute(args: Args, console: &Console) -> Result<Status> {
    let (selector, class_path) = (args.selector.as_ref(), ClassPath::from(args.class_path));
    let inputs = [counterpart(&args.before, &args.after), counterpart(&args.after, &args.before)];
    let [before, after] = inputs.each_ref().map(|input| class_files(slice::from_ref(input)));
    let files = [before?, after?];
    let pickers = inputs.each_ref().map(|input| Picker {
        selector,
        hierarchy: class_path.hierarchy(slice::from_ref(input)),
        style: Style::Compared,
    });
    let (before, after) = (look_over(&files[0], &pickers[0])?, look_over(&files[1], &pickers[1])?);
    if let Some(selector) = selector
        && !before.iter().chain(&after).any(|seen| seen.is_picked)
    {
        return Err(Error::usage(format!("nothing on either side matches `{selector}`")));
    }
    let is_lone =
        inputs.each_ref().map(|it| it.is_file() && FileKind::of(it.as_os_str().as_encoded_bytes()) == FileKind::Class);
    let mut pairs = if is_lone == [true; 2] { vec![[before.first(), after.first()]] } else { paired(&before, &after) };
    // One class file is compared with its like, not with all that lies beside that.
    pairs.retain(|pair| (0..2).all(|side| !is_lone[side] || pair[side].is_some() || is_lone[1 - side]));
    pairs.retain(|[before, after]| before.map(|seen| seen.digest) != after.map(|seen| seen.digest));

    let mut status = Status::Done;
    for compared in in_batches(&pairs, |&pair| difference(pair, &pickers)).take_while(|_| !console.is_closed()) {
        match compared {
            Ok(text) if text.is_empty() => continue,
            Ok(text) => console.print_unescaped(text)?,
            Err(error) => console.error(error),
        }
        status = Status::Failed;
    }
    Ok(status)
}

/// As with diff(1), a directory that is compared with a file stands for its own file of that name, if it has one.
fn counterpart(input: &Path, other: &Path) -> PathBuf {
    let inside = other.file_name().filter(|_| other.is_file()).map(|name| input.join(name));
    inside.filter(|inside| inside.is_file()).unwrap_or_else(|| input.into())
}

/// The files that the selector may pick, in order of place. Those that cannot be read are kept, to be reported.
fn look_over<'f>(files: &'f [ClassFile], picker: &Picker<'_>) -> Result<Vec<Seen<'f>>> {
    let look_at = |file: &'f ClassFile| {
        let bytes = file.read()?;
        let (place, is_picked) = match parse(file, &bytes) {
            Ok(class) if !picker.may_pick(class.name) => return Ok(None),
            Ok(class) => {
                let is_picked = picker.selector.is_none() || matches!(picker.listing(&class), Ok(Some(_)));
                ([folder(file, &class).as_bytes(), class.name].join(&0), is_picked)
            }
            Err(_) => (file.within_input().into_bytes(), false),
        };
        Ok(Some(Seen { file, place: place.into(), digest: digest(blake3::hash(&bytes)), is_picked }))
    };
    let mut seen = in_batches(files, look_at).filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
    seen.sort_by(|one, other| one.place.cmp(&other.place));
    Ok(seen)
}

/// A misplaced copy of a class pairs with the other side's copy.
fn paired<'s>(before: &'s [Seen<'s>], after: &'s [Seen<'s>]) -> Vec<Pair<'s>> {
    let (mut pairs, mut sides) = (Vec::new(), [before.iter().peekable(), after.iter().peekable()]);
    while let Some(place) = sides.iter_mut().filter_map(|side| side.peek().map(|&seen| &seen.place)).min() {
        pairs.push(sides.each_mut().map(|side| side.next_if(|seen| seen.place == *place)));
    }
    pairs
}

fn difference(pair: Pair<'_>, pickers: &[Picker<'_>; 2]) -> Result<String> {
    let [before, after] =
        pair.map(|side| side.map(|seen| seen.file.read().map(|bytes| (seen.file, bytes))).transpose());
    let read = [before?, after?];
    let [before, after] = read.each_ref().map(|side| side.as_ref().map(|(file, bytes)| parse(file, bytes)).transpose());
    let classes = [before?, after?];
    let [before, after] = [0, 1].map(|side| classes[side].as_ref().map_or(Ok(None), |it| pickers[side].listing(it)));
    let hunks = compare(before?.as_ref(), after?.as_ref());
    Ok(with_names(pair.map(|side| side.map(|seen| seen.file.to_string())), &hunks))
}

/// Puts the names of the two files above `hunks`, if there are any.
pub(super) fn with_names(names: [Option<String>; 2], hunks: &str) -> String {
    if hunks.is_empty() {
        return String::new();
    }
    let [before, after] = names.map(|name| name.map_or("(none)".into(), |it| it.replace(char::is_control, "\u{fffd}")));
    colour::diff(format!("--- {before}\n+++ {after}\n{hunks}"))
}
