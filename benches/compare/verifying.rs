//! The verifier: by itself beside ASM's checker, and as a part of a run.

use crate::lab::{Lab, RUNS, TIME_EVERYTHING};

pub fn all(lab: &mut Lab) {
    let asm = lab.warm_asm_check();
    let (passed, rejected) = (asm.count("classes"), asm.count("rejected"));
    // ASM leaves a class at its first complaint, so many complaints would mean that it skipped much of the work.
    assert!(rejected < passed / 100, "ASM rejected {rejected} classes");
    lab.race("Verify every class", "warm ASM's `CheckClassAdapter`", asm.seconds, |lab| {
        let cost = lab.best_of(RUNS, &[], || lab.command("verify corpus"));
        let summary = lab.sandbox.text("stderr.txt");
        assert!(summary.contains(&format!("Verified {} classes", passed + rejected)), "{summary}");
        cost
    });

    let timing = lab.cold(TIME_EVERYTHING, "corpus --compression 0").cpu_seconds;
    let verified = lab.cold(TIME_EVERYTHING, "corpus --compression 0 --verify").cpu_seconds;
    lab.table.add_cpu("Time every method with `--verify`, stored jars", verified, timing);
}
