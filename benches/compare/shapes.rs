//! Rules that touch little of the corpus, against the processor time of timing all of it.

use crate::lab::{Lab, RUNS, TIME_EVERYTHING};
use crate::support::java;

/// Each job's name and rule.
const JOBS: [(&str, &str); 3] = [
    (
        "Rename one class",
        "class = 'com.google.common.collect.ImmutableList', rename = 'com.google.common.collect.Fixed', rename-strings = true",
    ),
    ("Make one field public", "field = 'com.google.common.base.Joiner::separator', access = 'public'"),
    ("Hook every call of `StringBuilder`", "call = 'java.lang.StringBuilder::*', before = 'Hooks::seen'"),
];

pub fn all(lab: &mut Lab) {
    lab.sandbox.copy(java(&[("Hooks.java", "public class Hooks { public static void seen() {} }")]), "seen");
    let arguments = "corpus --classpath seen";
    let timing = lab.cold(TIME_EVERYTHING, arguments).cpu_seconds;
    for (name, rule) in JOBS {
        let first = lab.cold(&format!("rule = [{{ {rule} }}]"), arguments);
        let again = lab.best_of(RUNS, &[], || lab.classweave(arguments));
        assert_eq!(lab.reported("classes", "transformed"), 0);
        lab.table.add_cpu(name, first.cpu_seconds, timing);
        lab.table.add_cpu("… again, with nothing changed", again.cpu_seconds, timing);
        lab.table.add("… peak memory", "of either run".into(), first.megabytes.max(again.megabytes), " MB");
    }
}
