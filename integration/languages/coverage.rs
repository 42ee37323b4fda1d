use std::path::Path;

use super::{PROGRAMS, Program};
use crate::support::{Compiler, Jdk, maven_jar};

/// JaCoCo's missed and covered branches and lines for each class, after a run of these classes.
fn coverage(program: &Program, classes: &Path, main_class: &str) -> Vec<String> {
    let agent = maven_jar("org.jacoco:org.jacoco.agent:0.8.12:runtime");
    let agent = format!("-javaagent:{}=destfile=run.exec,append=false,includes=shop.*:app.*", agent.display());
    program.java(&[classes.into()]).arg(agent).arg(main_class).succeeds();
    let report = program.sandbox.java("-jar").arg(maven_jar("org.jacoco:org.jacoco.cli:0.8.12:nodeps"));
    report.words("report run.exec --csv run.csv --quiet --classfiles").arg(classes).succeeds();
    let figures = |row: &str| {
        let cells = Vec::from_iter(row.split(','));
        format!("{}: {}", cells[2], cells[5..9].join(" "))
    };
    let mut rows = Vec::from_iter(program.sandbox.text("run.csv").lines().skip(1).map(figures));
    rows.sort();
    rows
}

#[track_caller]
fn assert_same_coverage(program: &Program, main_class: &str, weavings: &[&[&str]]) {
    let plain = coverage(program, &program.classes, main_class);
    assert!(plain.iter().any(|row| !row.contains(": 0 ")), "some branch should be missed: {plain:?}");
    for rules in weavings {
        program.weave(rules).succeeds();
        assert_eq!(coverage(program, &program.sandbox.path("out"), main_class), plain, "{rules:?}");
    }
}

#[test]
fn jacoco_reports_the_same_lines_and_branches_of_java() {
    let classes = Compiler::java(Jdk::V17).project_sources(&format!("{PROGRAMS}/coverage")).compile();
    let weavings: [&[&str]; _] = [
        &["method = 'shop.**::*', around = 'hook.H::pass'"],
        &["method = 'shop.**::*', around = 'hook.H::pass'", "method = 'shop.**::*', around = 'hook.H::again'"],
        &["call = 'shop.**::*', around = 'hook.H::pass'"],
        &["method = 'shop.Shop::*', time = true, log = { result = true }, finally = 'hook.H::nothing'"],
        &["method = 'shop.Shop::*', guard = { catch = 'java.io.IOException' }, returns = { zero = true }"],
    ];
    assert_same_coverage(&Program::new(classes, Vec::new()), "shop.Shop", &weavings);
}

#[test]
fn jacoco_reports_the_same_lines_and_branches_of_kotlin() {
    assert_same_coverage(&Program::kotlin(), "app.Values", &[&["method = 'app.**::*', around = 'hook.H::pass'"]]);
}
