//! `classweave verify`: checks classes as the JVM would, with no JVM.

use std::path::PathBuf;

use super::Status;
use super::console::{Console, Verbosity};
use super::escape::printable;
use super::options::ClassPathArgs;
use crate::classfile::Version;
use crate::jvm::ClassPath;
use crate::store::{ClassFile, visit_classes};
use crate::verify::{BrokenLinks, Finding, Unchecked, broken_links, verify_class};
use crate::weave::describe_target;
use crate::{Error, ErrorKind, Result};

/// More missing classes or links are only counted, unless `--verbose`.
const MISSING_SHOWN: usize = 5;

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
    let hierarchy = class_path.hierarchy(&args.inputs).reading_members_early();
    let verify = |file: &ClassFile, bytes: &[u8]| {
        let lookup = hierarchy.lookup_from(&file.entry());
        let mut verdict = verify_class(bytes, &lookup)?;
        let links = if verdict.findings.is_empty() { broken_links(bytes, &lookup)? } else { BrokenLinks::default() };
        verdict.findings.extend(links.within_input);
        Ok((lines(file, &verdict.class, &verdict.findings), lines(file, &verdict.class, &links.to_others), verdict))
    };
    let verdicts = visit_classes(&args.inputs, |_| true, verify)?;
    if verdicts.is_empty() {
        return Err(Error::new(ErrorKind::Io, "the inputs contain no class file"));
    }
    let (mut unchecked, mut findings, mut rejected) = (Unchecked::default(), 0, 0);
    let mut doubts = Vec::new();
    for (lines, to_others, verdict) in &verdicts {
        doubts.extend(to_others);
        lines.iter().try_for_each(|line| console.print(format_args!("{line}\n")))?;
        unchecked.merge(&verdict.unchecked);
        findings += lines.len();
        rejected += usize::from(!lines.is_empty());
    }
    let newer = verdicts.iter().filter(|(.., verdict)| verdict.is_newer_than_known).count();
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
