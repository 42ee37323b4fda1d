//! `verify` finds the uses that would not link, as the link check of a run does.

use crate::support::*;

const USER: &str = "package a; public class User { public static void main(String[] x) { b.Used.call(); } }";

/// `User` in `in`, and another version of the class that it was compiled against in `to`.
fn with_changed(body: &str, to: &str) -> Sandbox {
    let sandbox = Sandbox::with_java(&[USER, "package b; public class Used { public static void call() {} }"]);
    std::fs::remove_dir_all(sandbox.path("in/b")).unwrap();
    let changed = java(&[("b/Used.java", &format!("package b; {body}"))]);
    sandbox.copy(changed.join("b"), format!("{to}/b"));
    sandbox
}

#[test]
fn each_finding_is_a_linkage_error_on_the_jvm() {
    for (body, finding, thrown) in [
        ("public class Used {}", "does not exist", "NoSuchMethodError"),
        ("public class Used { static void call() {} }", "cannot be used here", "IllegalAccessError"),
        ("class Used { public static void call() {} }", "neither public nor", "IllegalAccessError"),
        ("public class Used { public void call() {} }", "static", "IncompatibleClassChangeError"),
        ("public interface Used { static void call() {} }", "interface", "IncompatibleClassChangeError"),
    ] {
        let sandbox = with_changed(body, "in");
        sandbox.classweave("verify in").exits_with(1).stdout_has("a.User::main").stdout_has(finding);
        sandbox.java("-cp in a.User").exits_with(1).stderr_has(thrown);
    }
}

#[test]
fn a_use_of_the_class_path_only_warns_since_another_version_may_be_there_later() {
    let sandbox = with_changed("public class Used {}", "library");
    sandbox.classweave("verify in --classpath library").succeeds().stderr_has("would fail to link");
}

/// Each sound use comes first, since a use that repeats an earlier one is not looked at again.
#[test]
fn a_broken_use_is_found_after_a_sound_use_of_the_same_constant() {
    let assign = "iconst_1\n putstatic A::LAST: int\n return";
    for (members, finding) in [
        (format!("static method <clinit>() {{\n {assign}\n }}\n static method late() {{\n {assign}\n }}"), "is final"),
        (
            "static method late() {\n getstatic A::LAST: int\n aconst_null\n getfield A::LAST: int\n return\n }".into(),
            "static",
        ),
        ("static method late() {\n getstatic A::LAST: int\n new A\n return\n }".into(), "is abstract"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "a.cw",
            format!("abstract class A {{\n version 55\n static final field LAST: int\n {members}\n }}\n"),
        );
        sandbox.classweave("assemble a.cw -o in").succeeds();
        sandbox.classweave("verify in").exits_with(1).stdout_has("A::late").stdout_has(finding);
    }
}
