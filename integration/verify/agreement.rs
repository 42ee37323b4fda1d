//! On mutants of real classes, the verifier must say what HotSpot says, and computed frames must satisfy HotSpot.

use std::collections::BTreeMap;
use std::path::PathBuf;

use classweave::answers::Finding;
use classweave::{ClassEdit, ClassPath, ClassView, Hierarchy, Verdict, op, verify_class};

use super::hotspot::link_errors;
use super::mutation::{Dice, Mutant, mutate};
use crate::support::*;

/// By javac for versions 48 to 52, and by kotlinc. Guava needs `failureaccess`.
const LIBRARIES: [&str; 9] =
    ["qdox", "asm", "jcifs", "httpcore", "antlr4-runtime", "commons-lang3", "guava", "failureaccess", "kotlin-stdlib"];

const NEED_OTHER_JARS: [&str; 3] = ["qdox/ant/", "qdox/junit/", "jcifs/http/"];

/// Larger classes only take longer.
const MAX_CLASS_SIZE: usize = 12_000;

fn mutants(jars: &[PathBuf], seed: &str, count: usize) -> Vec<Mutant> {
    let is_fit = |(path, bytes): &(String, Vec<u8>)| {
        let is_whole = !NEED_OTHER_JARS.iter().any(|package| path.contains(package));
        path.ends_with(".class") && !path.contains('-') && is_whole && bytes.len() <= MAX_CLASS_SIZE
    };
    let classes = jars.iter().map(|jar| Vec::from_iter(entries(jar).into_iter().filter(is_fit)));
    let (classes, mut dice) = (Vec::from_iter(classes.filter(|classes| classes.len() > 10)), Dice::new(seed));
    let attempts = std::iter::repeat_with(|| {
        let of_jar = dice.pick(&classes)?;
        let (path, bytes) = dice.pick(of_jar)?;
        mutate(path, bytes, &mut dice)
    });
    attempts.flatten().take(count).collect()
}

/// How the two opinions relate; `None` if they differ in a way that `docs/reference/verify.md` does not explain.
fn outcome(verdict: &Verdict, version: u8, error: Option<&str>) -> Option<&'static str> {
    let of_jvm = Vec::from_iter(verdict.findings.iter().filter(|finding| !finding.message.contains("Android")));
    let is_missing = |error: &str| error.starts_with("java.lang.NoClassDefFoundError");
    Some(match (&of_jvm[..], error) {
        ([], None) if verdict.findings.is_empty() => "both accept",
        ([], None) => "only Android rejects",
        ([_, ..], Some(_)) => "both reject",
        ([], Some(error)) if error.contains("(wrong name: ") => "the class is not in the file of its name",
        ([], Some(error)) if is_missing(error) && verdict.unchecked.total() > 0 => "a class is missing",
        ([], Some(_)) if verdict.is_newer_than_known => "the version is unknown",
        ([finding], None) if version == 50 && finding.message.starts_with("in the StackMapTable") => {
            "HotSpot gives up on the frames before it meets their damage"
        }
        ([finding], None) if version <= 50 && is_tolerated_in_old_classes(finding)? => "HotSpot's old verifier is lax",
        _ => return None,
    })
}

fn is_tolerated_in_old_classes(finding: &Finding) -> Option<bool> {
    let (expected, found) = finding.message.split_once(", found ")?;
    let stores_this = finding.opcode == Some(op::PUTFIELD) && found == "the uninitialised this";
    Some(stores_this || found.ends_with("[]") && !expected.ends_with("[]"))
}

fn with_computed_frames(bytes: &[u8], hierarchy: &Hierarchy<'_>) -> classweave::Result<Vec<u8>> {
    let class = ClassView::parse(bytes)?;
    let (mut edit, lookup) = (ClassEdit::of(&class), hierarchy.lookup());
    (0..class.methods.len()).try_for_each(|method| edit.compute_frames(method, &lookup))?;
    edit.write()
}

fn compare(jdk: Jdk, seed: &str, count: usize) {
    let jars = LIBRARIES.map(corpus_jar);
    let class_path = ClassPath { jdk: Some(jdk.home()), ..ClassPath::default() };
    let (hierarchy, mutants) = (class_path.hierarchy(&jars), mutants(&jars, seed, count));
    let errors = link_errors(jdk, &Vec::from_iter(mutants.iter().map(|it| (&*it.path, &*it.bytes))), &jars);

    let (mut counts, mut faults, mut reframed) = (BTreeMap::<_, usize>::new(), Vec::new(), Vec::new());
    for (mutant @ Mutant { path, change, .. }, error) in mutants.iter().zip(&errors) {
        let verdict = verify_class(&mutant.bytes, &hierarchy.lookup()).unwrap();
        match outcome(&verdict, mutant.bytes[7], error.as_deref()) {
            Some(outcome) => *counts.entry(outcome).or_default() += 1,
            None => faults.push(format!(
                "{path}, {change}\n  HotSpot: {error:?}\n  verify: {:?}",
                verdict.findings.first().map(ToString::to_string)
            )),
        }
        if error.is_none() || mutant.is_repairable {
            match with_computed_frames(&mutant.bytes, &hierarchy) {
                Ok(bytes) if bytes == mutant.bytes && error.is_none() => {}
                Ok(bytes) => reframed.push((mutant, bytes)),
                Err(cause) => faults.push(format!("{path}, {change}\n  no frames: {cause}")),
            }
        }
    }
    let errors = link_errors(jdk, &Vec::from_iter(reframed.iter().map(|(it, bytes)| (&*it.path, &**bytes))), &jars);
    for ((Mutant { path, change, .. }, _), error) in reframed.iter().zip(errors) {
        faults.extend(error.map(|error| format!("{path}, {change}\n  with computed frames: {error}")));
    }
    println!("{count} mutants on {jdk:?}: {counts:#?}; {} linked again with computed frames", reframed.len());
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(counts["both accept"] > count / 10 && counts["both reject"] > count / 2 && reframed.len() > count / 10);
    assert!(counts["both accept"] + counts["both reject"] > count * 98 / 100);
}

#[test]
fn a_few_mutants() {
    compare(Jdk::V25, "few", 2_000);
}

#[test]
#[ignore = "takes a minute"]
fn many_mutants_on_jdk_25() {
    compare(Jdk::V25, "many", 50_000);
}

#[test]
#[ignore = "takes a minute"]
fn many_mutants_on_jdk_17() {
    compare(Jdk::V17, "more", 50_000);
}
