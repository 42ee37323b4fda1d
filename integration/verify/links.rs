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
