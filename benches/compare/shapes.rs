//! Rules that touch little of the corpus, against the processor time of timing all of it.

use crate::lab::{Lab, RUNS, TIME_EVERYTHING};
use crate::support::java;
use crate::table::Target;

const MOST_MEGABYTES: f64 = 130.0;

/// Each job's name and rule, and the share of the time that its first run may take, if there is a target for that.
const JOBS: [(&str, &str, Option<f64>); 3] = [
    (
        "Rename one class",
        "class = 'com.google.common.collect.ImmutableList', rename = 'com.google.common.collect.Fixed'",
        Some(0.7),
    ),
    ("Open one field", "field = 'com.google.common.base.Joiner::separator', access = 'public'", Some(0.7)),
    ("Hook `StringBuilder` calls", "call = 'java.lang.StringBuilder::*', before = 'Hooks::seen'", None),
];

pub fn all(lab: &mut Lab) {
    lab.sandbox.copy(java(&[("Hooks.java", "public class Hooks { public static void seen() {} }")]), "hooks");
    let arguments = "corpus --classpath hooks";
    let timing = lab.cold(TIME_EVERYTHING, arguments).cpu_seconds;
    for (name, rule, share) in JOBS {
        let first = lab.cold(&format!("rule = [{{ {rule} }}]"), arguments);
        let again = lab.best_of(RUNS, &[], || lab.classweave(arguments));
        assert_eq!(lab.reported("classes", "transformed"), 0);
        for (job, cost, most) in [(name.to_owned(), first, share), (format!("{name}, unchanged"), again, Some(0.03))] {
            let Some(most) = most else { continue };
            let measured = format!("{:.2} s of CPU; timing all {timing:.2} s", cost.cpu_seconds);
            lab.table.add(&job, measured, cost.cpu_seconds / timing, "× the CPU", Target::AtMost(most));
        }
        let megabytes = first.megabytes.max(again.megabytes);
        lab.table.add(&format!("{name}, memory"), "the peak".into(), megabytes, " MB", Target::AtMost(MOST_MEGABYTES));
    }
}
