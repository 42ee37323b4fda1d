use crate::support::{Compiler, Jdk, Sandbox};

#[test]
fn startup_trace_times_each_form_of_main() {
    let classes = Compiler::java(Jdk::V25)
        .source("Bare.java", "void main() {}")
        .source("Given.java", "class Given { protected void main(String[] args) {} }")
        .source("Plain.java", "class Plain { static void main() {} }")
        .source("No.java", "class No { private void main() {} int main(String[] args) { return 0; } }")
        .compile();
    let sandbox = Sandbox::new();
    sandbox.weave(&classes, "import = ['classweave:startup-trace']").succeeds();
    assert_eq!(sandbox.report()["rules"][0]["matches"], 3);
    for class in ["Bare", "Given", "Plain"] {
        sandbox.java_on(Jdk::V25, "-cp out").arg(class).succeeds().stderr_has(&format!("{class}::main("));
    }
}

#[test]
fn the_class_files_of_java_26_are_known() {
    let sandbox = Sandbox::with_java(&["package app; public class A { void run() {} }"]);
    for (major, is_known) in [(70, true), (71, false)] {
        let mut class = sandbox.read("in/app/A.class");
        class[7] = major;
        sandbox.write("in/app/A.class", class);
        let said = sandbox.weave("in", "[[rule]]\nmethod = 'app.A::run'\ntime = true").succeeds().stderr;
        assert_eq!(!said.contains("newer than this classweave knows"), is_known, "{said}");
    }
}
