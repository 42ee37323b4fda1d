//! Hooks on every method: beside ASM, and against the processor time of timing every method.

use crate::lab::{Lab, TIME_EVERYTHING};
use crate::support::{Compiler, Jdk, link_check, runtime_jar};

const ARGUMENTS: &str = "corpus --compression 0 --classpath hooks";

const HOOKS: &str = "package probe;

public class Hooks {
    public static void before(String site) {}

    public static void after(String site) {}

    public static Object around(dev.classweave.runtime.Call call) throws Throwable {
        return call.proceed();
    }
}";

const BEFORE_AND_AFTER: &str = "[[rule]]
method = '**'
before = 'probe.Hooks::before(site)'
after = 'probe.Hooks::after(site)'
";

/// `around` refuses constructors, initialisers, and methods that ask who called them, as some in these classes do.
const AROUND: &str = "[[rule]]
method = '**'
except = [
    '**::<init>',
    '**::<clinit>',
    'org.codehaus.groovy.reflection.ReflectionUtils',
    'org.jetbrains.kotlin.com.intellij.util.ReflectionUtilRt',
    'org.slf4j.helpers.Util',
]
around = 'probe.Hooks::around'
";

pub fn all(lab: &mut Lab) {
    let compiler = Compiler::java(Jdk::V17).libraries([runtime_jar()]);
    lab.sandbox.copy(compiler.source("probe/Hooks.java", HOOKS).compile(), "hooks");

    let asm = lab.warm_asm("--advice hooks --frames keep --level 0");
    let job = "A `before` and an `after` hook on every method, stored jars";
    let hooks = lab.race(job, "warm ASM", asm.seconds, |lab| lab.cold_and_linked(BEFORE_AND_AFTER, ARGUMENTS));
    let (ours, theirs) = (lab.reported("methods", "changed"), asm.count("methods"));
    assert!(ours.abs_diff(theirs) < ours / 20, "classweave hooked {ours} methods, and ASM {theirs}");

    let timing = lab.cold(TIME_EVERYTHING, ARGUMENTS).cpu_seconds;
    lab.table.add_cpu("… its processor time", hooks.cpu_seconds, timing);
    let around = lab.cold(AROUND, ARGUMENTS).cpu_seconds;
    link_check(lab.sandbox.path("corpus"), lab.sandbox.path("out"), &[runtime_jar()]);
    lab.table.add_cpu("An `around` hook on every method but constructors, stored jars", around, timing);
}
