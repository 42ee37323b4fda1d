//! The cases in each frames mode: they print what they did, and only what is at a hard limit is skipped.

use classweave::ClassView;

use crate::support::*;

const PROBES: &str = "[[rule]]\nmethod = '**'\nlog = { args = true, result = true }\ntime = { trace = true }\n";

fn skipped(sandbox: &Sandbox) -> Vec<[String; 2]> {
    let report = sandbox.report();
    let rows = report["skipped"].as_array().unwrap().iter();
    rows.map(|row| ["target", "reason"].map(|key| row[key].as_str().unwrap().to_owned())).collect()
}

#[test]
fn awkward_classes_run_with_every_probe_in_each_mode() {
    for mode in ["patch", "changed-methods", "changed-classes", "all"] {
        let sandbox = Sandbox::new();
        sandbox.weave(Case::Awkward.classes(), PROBES).words("--verify --frames").arg(mode).succeeds();
        let [[class, no_room], [method, too_long]] = &skipped(&sandbox)[..] else { panic!("{}", sandbox.report()) };
        assert_eq!([class, no_room], ["awkward.FullPool", "the constant pool is full"]);
        assert_eq!(method, "awkward.Huge::count(int)");
        assert!(too_long.ends_with("the JVM allows at most 65,535"), "{too_long}");
        assert_eq!(sandbox.report()["methods"]["changed"], 66, "{mode}");

        let files = ["profile", "trace"].map(|name| format!("-Dclassweave.{name}={}", sandbox.path(name).display()));
        let log = Case::Awkward.check_with(sandbox.path("out"), &[&files[0], &files[1]]).stderr;
        let profile = Profile::read(sandbox.path("profile"));
        assert_eq!(profile.methods.len(), 66, "{mode}");
        let calls: u64 = profile.methods.iter().map(|method| method.calls).sum();
        assert_eq!([" --> ", " <-- "].map(|arrow| log.matches(arrow).count() as u64), [calls; 2], "{mode}");
    }
}

#[test]
fn compiled_classes_run_with_every_probe_and_computed_frames() {
    for case in [Case::Java, Case::Java25, Case::Kotlin] {
        let sandbox = Sandbox::new();
        let weave = sandbox.weave(case.classes(), PROBES).words("--verify --frames all --jdk").arg(case.jdk().home());
        weave.arg("--classpath").arg(class_path(case.libraries())).succeeds();
        let trace = format!("-Dclassweave.trace={}", sandbox.path("trace").display());
        case.check_with(sandbox.path("out"), &[&trace]).stderr_has("::main");
    }
}

/// `Dead52::next` shows whether its frames were computed, since that blanks its unreachable `fload`.
#[test]
fn each_mode_computes_the_frames_of_its_own_share() {
    let sandbox = Sandbox::new();
    let dead = sandbox.classweave("dump").arg(Case::Awkward.classes()).arg("awkward.Dead52").succeeds().stdout;
    let spare = "    static method spare() {\n return\n }\n}\n";
    sandbox.write("dead.cw", format!("{}{spare}", dead.trim_end().strip_suffix('}').unwrap()));
    sandbox.write("other.cw", format!("class Other {{\n{spare}"));
    sandbox.classweave("assemble dead.cw other.cw -o in").succeeds();
    let is_computed = |mode, method| {
        sandbox
            .weave("in", &format!("[[rule]]\nmethod = '{method}'\ntime = true"))
            .arg("--frames")
            .arg(mode)
            .succeeds();
        !sandbox.classweave("dump out awkward.Dead52::next").succeeds().stdout.contains("fload")
    };
    for (mode, expected) in [
        ("patch", [false, false, false]),
        ("changed-methods", [true, false, false]),
        ("changed-classes", [true, true, false]),
        ("all", [true, true, true]),
    ] {
        let probed = ["awkward.Dead52::next", "awkward.Dead52::spare", "Other::spare"];
        assert_eq!(probed.map(|method| is_computed(mode, method)), expected, "{mode}");
    }
}

/// Probes take the slots above `max_locals`, so that must be mended before they go in.
#[test]
fn probes_go_into_classes_whose_sizes_are_wrong() {
    let sandbox = Sandbox::new();
    for (path, mut bytes) in entries(Case::Java.classes()) {
        let class = ClassView::parse(&bytes).unwrap();
        let bodies = class.methods.iter().filter_map(|method| method.attributes.named(&class.pool, "Code"));
        for at in Vec::from_iter(bodies.map(|code| code.as_ptr().addr() - bytes.as_ptr().addr())) {
            bytes[at..at + 4].fill(0);
        }
        sandbox.write(format!("in/{path}"), bytes);
    }
    sandbox.classweave("verify in").exits_with(1);
    sandbox.weave("in", "[[rule]]\nmethod = '**'\ntime = true").words("--frames all --strict").succeeds();
    Case::Java.check(sandbox.path("out")).stderr_has("cases.Main::main");
}
