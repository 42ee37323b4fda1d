//! The shared cases under both probes at once: what they print must not change, and the probes must agree.

use std::collections::BTreeMap;

use super::{count_lines, rule};
use crate::support::*;

struct Observed {
    log: String,
    profile: Profile,
}

fn observe(case: Case, log: &str) -> Observed {
    let sandbox = Sandbox::new();
    sandbox.weave(case.classes(), &rule("**", &format!("log = {log}\ntime = true"))).succeeds();
    let profile = sandbox.path("profile.json");
    let output = case.check_with(sandbox.path("out"), &[&format!("-Dclassweave.profile={}", profile.display())]);
    let profile = Profile::read(profile);
    names_paste_into_rules(&sandbox, case, &profile);
    Observed { log: output.stderr, profile }
}

fn names_paste_into_rules(sandbox: &Sandbox, case: Case, profile: &Profile) {
    let quoted = profile.methods.iter().map(|method| serde_json::Value::from(method.method.as_str()));
    let rules: String = quoted.map(|name| format!("[[rule]]\nmethod = {name}\nlog = true\n")).collect();
    sandbox.weave(case.classes(), &rules).succeeds();
    let report = sandbox.report();
    let matches = report["rules"].as_array().unwrap().iter().map(|rule| rule["matches"].as_u64().unwrap());
    let unmatched: Vec<_> = profile.methods.iter().zip(matches).filter(|(_, matches)| *matches == 0).collect();
    assert!(unmatched.is_empty(), "{unmatched:?}");
}

const VALUES: &str = "{ args = true, result = true }";

impl Observed {
    /// Each method's entry lines are as many as its timed calls. Only a probe on a full stack may lose a line.
    #[track_caller]
    fn probes_agree(&self) -> &Self {
        let name = |text: &str| text.split('(').next().unwrap().to_owned();
        let (mut logged, mut timed) = (BTreeMap::new(), BTreeMap::new());
        for (_, call) in self.log.lines().filter_map(|line| line.split_once("] --> ")) {
            *logged.entry(name(call)).or_insert(0) += 1;
        }
        self.profile.methods.iter().for_each(|method| *timed.entry(name(&method.method)).or_insert(0) += method.calls);
        for counts in [&mut logged, &mut timed] {
            counts.remove("cases.Threads::dive");
        }
        assert_eq!(logged, timed);
        self
    }

    #[track_caller]
    fn has(&self, line: &str, times: usize) -> &Self {
        assert_eq!(count_lines(&self.log, line), times, "{line}");
        self
    }
}

#[test]
fn java() {
    let observed = observe(Case::Java, VALUES);
    observed
        .probes_agree()
        .has("] --> cases.Threads::square(n=", 4 * 200 + 3)
        .has("[worker-3] <-- cases.Threads::square = 39601", 1)
        .has("--> cases.Ctors$Failing::<init>(stage=", 4)
        .has("<-- cases.Ctors$Failing::<init> threw java.lang.UnsupportedOperationException", 1)
        .has("<-- cases.Guards::raise threw java.lang.Throwable", 1)
        .has(r#"--> cases.Args::take(any="line\nbreak %s {} \u0000 \udc00")"#, 1);
    assert_eq!(observed.profile.method("cases.Ctors$Failing::<init>(int)").calls, 4);
}

#[test]
fn java_with_to_string() {
    observe(Case::Java, "{ args = true, to-string = true }")
        .probes_agree()
        .has("--> cases.Args::take(any=reentrant)", 1)
        .has("<threw java.lang.AssertionError>", 1)
        .has("--> cases.Args::take(any=cases.Args$Ring@", 1);
}

#[test]
fn purity() {
    observe(Case::Purity, VALUES).probes_agree().has("--> cases.Purity::take(any=", 4).has("Counting::toString", 0);
}

#[test]
fn java_25() {
    let observed = observe(Case::Java25, VALUES);
    observed.probes_agree().has("<-- cases25.Main::main", 1);
    assert!(observed.profile.methods.len() > 10, "{:?}", observed.profile);
}

#[test]
fn kotlin() {
    observe(Case::Kotlin, VALUES)
        .probes_agree()
        .has("--> caseskt.Main::accumulate", 1)
        .has(r#"--> caseskt.Main::accumulate(name="sum", start=10, factor=1.5)"#, 1)
        .has(r#"<-- caseskt.Main::accumulate = "sum 24.0""#, 1)
        .has("<-- caseskt.Main::tail = ", 2)
        .has("<-- caseskt.Main::failLater threw java.lang.IllegalStateException", 2)
        .has("--> caseskt.Main::gcd", 1)
        .has("COROUTINE_SUSPENDED", 0);
}

#[test]
fn awkward() {
    let observed = observe(Case::Awkward, VALUES);
    assert!(observed.probes_agree().profile.methods.len() > 20, "{:?}", observed.profile);
}
