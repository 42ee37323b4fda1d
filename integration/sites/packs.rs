//! The built-in packs, with no code of the user's.

use super::{NONE, holding};
use crate::support::*;

const EXPECTED: &str = "\
lib.Sdk/Thread-N lib.Sdk/Thread-N own
lib.Sdk$Worker/Thread-N own
lib.Sdk/Timer false
lib.Sdk/Timer true
lib.Sdk/pool-N-thread-N
lib.Sdk/pool-N-thread-N
lib.Sdk/pool-N-thread-N
lib.Sdk/pool-N-thread-N
lib.Sdk/pool-N-thread-N
lib.Sdk/pool-N-thread-N
lib.Sdk/pool-N-thread-N
lib.Sdk/pool-N-thread-N
own
sdk stays
";

const PACKS: &str = "import = ['classweave:thread-names', 'classweave:strip-android-log', 'classweave:privacy-audit']";

#[test]
fn packs_name_threads_strip_logs_and_report_private_data() {
    let (sandbox, compiler) = (Sandbox::new(), Compiler::java(Jdk::V8));
    let classes = compiler.project_sources("integration/programs/sites/packs").compile();
    // As in an Android build, the platform's class is not among the inputs.
    sandbox.copy(classes.join("lib"), "in/lib");
    sandbox.weave("in", PACKS).words("--strict --verify --production").succeeds();
    assert_eq!(holding(&entries(sandbox.path("out")), "gone"), NONE);
    for jdk in [Jdk::V8, Jdk::V25] {
        let path = class_path([&sandbox.path("out"), &classes]);
        let output = sandbox.java_on(jdk, "-cp").arg(path).arg("lib.Sdk").succeeds();
        assert_eq!(output.stdout, EXPECTED);
        output.stderr_has(
            "privacy: lib.Sdk::main(String[]) uses java.net.NetworkInterface::getHardwareAddress() (network identity)",
        );
    }
}

#[test]
fn a_program_that_no_pack_touches_comes_out_as_it_was() {
    let (sandbox, classes) = (Sandbox::new(), java(&[("Plain.java", "class Plain {}")]));
    sandbox.weave(&classes, PACKS).arg("--strict").succeeds();
    assert_eq!(sandbox.report()["classes"]["changed"], 0);
    assert_eq!(holding(&entries(sandbox.path("out")), "dev/classweave"), NONE);
}
