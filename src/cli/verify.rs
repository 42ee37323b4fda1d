//! `classweave verify`: checks classes as the JVM would, with no JVM.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Status;
use super::console::{Console, Verbosity};
use super::escape::printable;
use super::options::ClassPathArgs;
use crate::classfile::Version;
use crate::jvm::{ClassPath, Hierarchy, Lookup};
use crate::store::{ClassFile, class_files};
use crate::verify::{Finding, Unchecked, Verdict, verify_and_link};
use crate::weave::describe_target;
use crate::{Error, ErrorKind, Result};

/// More missing classes or links are only counted, unless `--verbose`.
const MISSING_SHOWN: usize = 5;

/// How many classes in a row one thread takes.
const NEIGHBOURS: usize = 128;

#[derive(clap::Args)]
pub struct Args {
    /// Archives (jar, war, aar, zip), class files and directories
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    /// Also fail if a check cannot be made because a class is missing
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    class_path: ClassPathArgs,
}

pub fn execute(args: Args, console: &Console) -> Result<Status> {
    let class_path = ClassPath::from(args.class_path);
    // Freeing the members of every class would take a twentieth of the time, just before the process ends.
    let hierarchy = ManuallyDrop::new(class_path.hierarchy(&args.inputs).reading_members_early());
    let files = class_files(&args.inputs)?;
    let verdicts: Vec<_> = files.par_chunks(NEIGHBOURS).flat_map_iter(|files| verify_all(files, &hierarchy)).collect();
    let verdicts = verdicts.into_iter().collect::<Result<Vec<_>>>()?;
    if verdicts.is_empty() {
        return Err(Error::new(ErrorKind::Io, "the inputs contain no class file"));
    }
    let (mut unchecked, mut findings, mut rejected) = (Unchecked::default(), 0, 0);
    let mut doubts = Vec::new();
    for Verified { lines, to_others, verdict } in &verdicts {
        doubts.extend(to_others);
        lines.iter().try_for_each(|line| console.print(format_args!("{line}\n")))?;
        unchecked.merge(&verdict.unchecked);
        findings += lines.len();
        rejected += usize::from(!lines.is_empty());
    }
    let newer = verdicts.iter().filter(|it| it.verdict.is_newer_than_known).count();
    if newer > 0 {
        let (classes, newest) = (counted(newer, "class", "es"), Version::NEWEST_MAJOR);
        console.warning(format_args!(
            "{classes} had a class file version newer than {newest}, the newest that classweave knows, so the rules of \
             that version were used"
        ));
    }
    if !doubts.is_empty() {
        console.warning(describe_doubts(&doubts, console));
    }
    let is_incomplete = unchecked.total() > 0;
    match (is_incomplete, args.strict) {
        (true, true) => console.error(describe_unchecked(&unchecked, console)),
        (true, false) => console.warning(describe_unchecked(&unchecked, console)),
        (false, _) => {}
    }
    let result = match findings {
        0 => "no findings".to_owned(),
        _ => format!("{} in {}", counted(findings, "finding", "s"), counted(rejected, "class", "es")),
    };
    console.status(format_args!("Verified {}: {result}", counted(verdicts.len(), "class", "es")));
    Ok(if findings > 0 || is_incomplete && args.strict { Status::Failed } else { Status::Done })
}

/// One class's verdict, with its findings and its doubtful links to other inputs as lines of text.
struct Verified {
    lines: Vec<String>,
    to_others: Vec<String>,
    verdict: Verdict,
}

/// Neighbours use much the same classes, so they share a lookup.
fn verify_all(files: &[ClassFile], hierarchy: &Hierarchy<'_>) -> Vec<Result<Verified>> {
    let mut lookup = hierarchy.lookup();
    let verify = |file: &ClassFile| {
        lookup.move_to(&file.entry());
        verify_one(file, &file.read()?, &lookup).map_err(|error| error.in_file(file))
    };
    files.iter().map(verify).collect()
}

fn verify_one(file: &ClassFile, bytes: &[u8], lookup: &Lookup<'_>) -> Result<Verified> {
    let (mut verdict, links) = verify_and_link(bytes, lookup)?;
    verdict.findings.extend(links.within_input);
    let to_others = lines(file, &verdict.class, &links.to_others);
    Ok(Verified { lines: lines(file, &verdict.class, &verdict.findings), to_others, verdict })
}

/// One line for each finding.
fn lines(file: &ClassFile, class: &[u8], findings: &[Finding]) -> Vec<String> {
    let line = |finding| match class {
        [] => format!("{file}: {finding}"),
        class => format!("{file}: {}: {finding}", describe_target(class, finding)),
    };
    findings.iter().map(|finding| printable(&line(finding)).replace('\n', "\\n")).collect()
}

/// Libraries often hold code for other versions of other libraries, which they run only where it links.
fn describe_doubts(lines: &[&String], console: &Console) -> String {
    let mut text = format!(
        "{} of other inputs, the class path or the JDK would fail to link if that code ran",
        counted(lines.len(), "use", "s")
    );
    let shown = if console.verbosity() == Verbosity::Verbose { usize::MAX } else { MISSING_SHOWN };
    text.extend(lines.iter().take(shown).map(|line| format!("\n  {line}")));
    if lines.len() > shown {
        text += &format!("\n  and {} more; -v lists them all", lines.len() - shown);
    }
    text
}

/// The checks that were not made, with the missing classes that prevented most.
pub fn describe_unchecked(unchecked: &Unchecked, console: &Console) -> String {
    let mut missing = Vec::from_iter(&unchecked.0);
    missing.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let (checks, classes) =
        (counted(unchecked.total() as usize, "check", "s"), counted(missing.len(), "missing class", "es"));
    let mut text =
        format!("{checks} could not be made because of {classes}; use --classpath or --jdk to say where to look");
    let shown = if console.verbosity() == Verbosity::Verbose { usize::MAX } else { MISSING_SHOWN };
    text.extend(missing.iter().take(shown).map(|(class, count)| format!("\n  {class} ({count})")));
    if missing.len() > shown {
        text += &format!("\n  and {} more; -v lists them all", missing.len() - shown);
    }
    text
}

fn counted(count: usize, noun: &str, plural_ending: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { plural_ending })
}
