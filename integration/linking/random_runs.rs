//! Weaves random programs with random rules. In each run that is accepted, all that worked on HotSpot must still work.

use std::collections::BTreeMap;

use classweave::ClassPath;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rayon::prelude::*;

use super::random_program::Program;
use super::random_rules::{Rule, random_rules};
use crate::support::{Compiler, Jdk, Sandbox};

#[test]
fn accepted_runs_link_and_behave_as_before() {
    check_cases(400, &[Jdk::V17]);
}

#[test]
#[ignore = "takes minutes"]
fn thousands_of_accepted_runs_link_and_behave_as_before() {
    check_cases(14_000, &[Jdk::V17, Jdk::V25]);
}

struct Case {
    number: u64,
    rules: Vec<Rule>,
    is_accepted: bool,
    messages: String,
}

fn check_cases(count: u64, jdks: &[Jdk]) {
    let sandbox = Sandbox::new();
    let cases: Vec<Case> = (0..count).into_par_iter().map(|number| weave(&sandbox, number)).collect();
    let accepted = Vec::from_iter(cases.iter().filter(|case| case.is_accepted));
    report(&cases);
    assert!(accepted.len() * 5 > cases.len() * 2, "only {} of {count} runs were accepted", accepted.len());

    let driver = Compiler::java(Jdk::V17).project_sources("integration/programs/linking").compile();
    for &jdk in jdks {
        let (faults, worked): (Vec<_>, Vec<_>) = accepted
            .par_chunks(500)
            .flat_map_iter(|cases| {
                let folders = cases.iter().flat_map(|it| ["in", "out"].map(|side| format!("{}/{side}", it.number)));
                let java = sandbox.java_on(jdk, "-XX:TieredStopAtLevel=1 -cp").arg(&driver).arg("Probes").args(folders);
                let output = java.succeeds().stdout;
                let sides = Vec::from_iter(output.split("done\n").map(results));
                Vec::from_iter(
                    cases.iter().zip(sides.chunks(2)).map(|(case, sides)| compare(case, &sides[0], &sides[1])),
                )
            })
            .unzip();
        let (faults, worked) = (faults.concat(), worked.iter().sum::<usize>());
        eprintln!("{jdk:?}: {worked} probes worked before, and {} do not after", faults.len());
        assert!(faults.is_empty(), "{}", faults[..faults.len().min(40)].join("\n"));
        assert!(worked > 10 * accepted.len(), "too few probes work for the comparison to mean much");
    }
    let errors = cases.iter().flat_map(|case| case.messages.lines().map(|line| (case.number, line)));
    let unblamed = errors.filter(|(_, line)| line.starts_with("error") && !line.starts_with("error: rule "));
    assert_eq!(Vec::from_iter(unblamed), [], "each refusal names the rule that is its cause");
}

fn weave(sandbox: &Sandbox, number: u64) -> Case {
    let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, blake3::hash(&number.to_le_bytes()).as_bytes());
    let program = Program::random(random);
    let (text, rules) = (program.text(random), random_rules(&program, random));
    sandbox.write(format!("{number}/program.txt"), &text);
    let classes = classweave::text::assemble(&text, &ClassPath::default());
    for (class, of_type) in classes.unwrap_or_else(|error| panic!("case {number}: {error}")).iter().zip(&program.types)
    {
        sandbox.write(format!("{number}/in/{}.class", of_type.name.replace('.', "/")), &class.bytes);
    }
    let tables = String::from_iter(rules.iter().map(|rule| format!("{{ {} }},\n", rule.keys)));
    sandbox.write(format!("{number}/rules.toml"), format!("rule = [\n{tables}]\n"));
    let run = format!("run {number}/in -o {number}/out -r {number}/rules.toml --no-cache --jobs 1 -q");
    let output = sandbox.classweave(&run).output();
    assert!(matches!(output.status, Some(0 | 1)), "case {number}: {}", output.stderr);
    Case { number, rules, is_accepted: output.status == Some(0), messages: output.stderr }
}

/// Each line that the driver printed is a key, a tab, and a number or the name of what was thrown.
fn results(output: &str) -> BTreeMap<&str, &str> {
    output.lines().filter_map(|line| line.split_once('\t')).collect()
}

/// What no longer works or gives another result, and how many probes worked before.
fn compare(case: &Case, before: &BTreeMap<&str, &str>, after: &BTreeMap<&str, &str>) -> (Vec<String>, usize) {
    let works = |result: &str| result.parse::<i32>().is_ok();
    let may_differ = case.rules.iter().any(Rule::may_change_results);
    let may_be_gone = case.rules.iter().any(|rule| rule.kind == "remove a class" || rule.keys.contains("abstract"));
    let worked = Vec::from_iter(before.iter().filter(|(_, result)| works(result)));
    let faults = worked.iter().filter_map(|&(key, old)| match after.get(key) {
        None if may_be_gone => None,
        Some(new) if new == old || works(new) && may_differ => None,
        new => Some(format!("case {}: {key} gave {old}, and gives {new:?}", case.number)),
    });
    (faults.collect(), worked.len())
}

/// Refusing everything would pass the comparison, so each kind of rule must often be accepted.
fn report(cases: &[Case]) {
    let mut counts = BTreeMap::<_, (usize, usize)>::new();
    for case in cases {
        for kind in case.rules.iter().map(|rule| rule.kind).chain(["all runs"]) {
            let (accepted, refused) = counts.entry(kind).or_default();
            *if case.is_accepted { accepted } else { refused } += 1;
        }
    }
    for (kind, (accepted, refused)) in counts {
        eprintln!("{kind}: {accepted} accepted, {refused} refused");
        assert!(accepted * 10 > refused, "too few runs with a rule of this kind were accepted");
    }
}
