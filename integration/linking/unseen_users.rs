//! Users that no instruction shows: service files, the manifest, and the JDK's own reflection.

use crate::support::*;

fn application() -> Sandbox {
    let sandbox = Sandbox::with_java(&[
        "package a; public class Main { public static void main(String[] x) {
            for (Runnable service : java.util.ServiceLoader.load(Runnable.class)) service.run(); }
            static void unused() {} }",
        r#"package a; public class Provider implements Runnable { public void run() { System.out.print("ran"); } }"#,
    ]);
    sandbox.write("in/META-INF/services/java.lang.Runnable", "# ours\r\n  a.Provider # the only one\r\n");
    sandbox.jar("app.jar", "in", Some("a.Main"));
    sandbox
}

#[test]
fn what_a_file_names_must_stay_usable() {
    let (sandbox, service, manifest) = (application(), "services/java.lang.Runnable", "MANIFEST.MF");
    for (rule, file) in [
        ("class = 'a.Provider', remove = true", service),
        ("class = 'a.Provider', access = 'abstract'", service),
        ("method = 'a.Provider::<init>', access = 'private'", service),
        ("method = 'a.Provider::<init>', remove = true", service),
        ("class = 'a.Main', remove = true", manifest),
        ("method = 'a.Main::main', remove = true", manifest),
        ("method = 'a.Main::main', access = 'private'", manifest),
    ] {
        sandbox.weave("app.jar", &format!("rule = [{{ {rule} }}]")).exits_with(1).stderr_has(file);
    }
    sandbox.weave("in", "rule = [{ class = 'a.Provider', remove = true }]").exits_with(1).stderr_has(service);
}

#[test]
fn other_changes_to_those_classes_are_accepted() {
    let sandbox = application();
    let rules = "rule = [{ method = 'a.Main::unused', remove = true }, { class = 'a.Provider', access = 'final' }]";
    sandbox.weave("app.jar", rules).succeeds();
    assert_eq!(sandbox.java("-jar out/app.jar").succeeds().stdout, "ran");
}

#[test]
fn members_that_the_jdk_calls_must_stay() {
    let sandbox = Sandbox::with_java(&[
        "package a; public enum Colour { RED }",
        "package a; public class Plain {}",
        "package a; import java.io.*; public class Saved extends Plain implements Serializable {
            private void writeObject(ObjectOutputStream out) {}
            private Object readResolve() { return this; }
            static Runnable lambda() { return (Runnable & Serializable) () -> {}; } }",
        "package a; public class Unsaved { private Object readResolve() { return this; } }",
    ]);
    for rule in [
        "method = 'a.Colour::values', remove = true",
        "method = 'a.Saved::writeObject', access = 'public'",
        "method = 'a.Saved::readResolve', remove = true",
        "method = 'a.Saved::$deserializeLambda$', remove = true",
    ] {
        let member = rule.split('\'').nth(1).unwrap();
        sandbox.weave("in", &format!("rule = [{{ {rule} }}]")).exits_with(1).stderr_has(&format!("{member}("));
    }
    sandbox.weave("in", "rule = [{ method = 'a.Unsaved::readResolve', remove = true }]").succeeds();
}

#[test]
fn an_inherited_method_of_serialisation_must_stay_in_reach() {
    let sandbox = Sandbox::with_java(&[
        "package a; public class Parent implements java.io.Serializable { Object readResolve() { return 1; } }",
        "package a; public class Child extends Parent {}",
    ]);
    sandbox.weave("in", "rule = [{ class = 'a.Child', rename = 'b.*' }]").exits_with(1).stderr_has("readResolve");
    sandbox.weave("in", "rule = [{ class = 'a.*', rename = 'b.*' }]").succeeds();
}

#[test]
fn the_type_of_a_public_annotation_s_element_must_stay_public() {
    let sandbox = Sandbox::with_java(&[
        "package a; public enum Level { HIGH }",
        "package a; public @interface Setting { Level[] value(); }",
    ]);
    sandbox
        .weave("in", "rule = [{ class = 'a.Level', access = 'package' }]")
        .exits_with(1)
        .stderr_has("a.Setting::value");
    sandbox.weave("in", "rule = [{ class = 'a.*', access = 'package' }]").succeeds();
}

#[test]
fn a_lambda_with_several_interfaces_must_keep_a_body_for_each_method() {
    let sandbox = Sandbox::with_java(&["package a; public class Main {
        interface Promise { void help(); }
        interface Marker extends Promise { default void help() {} }
        interface Rival { default void help() {} }
        interface Task { void run(); }
        Object lambda = (Task & Marker) () -> {}; }"]);
    for rule in ["method = 'a.Main.Marker::help', remove = true", "class = 'a.Main.Task', implements = 'a.Main.Rival'"]
    {
        let rules = format!("rule = [{{ name = 'mine', {rule} }}]");
        sandbox
            .weave("in", &rules)
            .exits_with(1)
            .stderr_has("\"mine\"")
            .stderr_has("a lambda in this method would no longer run");
    }
}

#[test]
fn a_new_class_needs_a_package_of_its_module() {
    let sandbox = Sandbox::new();
    let main = "package a; public class Main { public static void main(String[] x) {} }";
    sandbox.jar("app.jar", java(&[("a/Main.java", main), ("module-info.java", "module app {}")]), Some("a.Main"));
    let rule = |name: &str| format!("rule = [{{ class = 'a.Main', subclass = '{name}' }}]");
    sandbox.weave("app.jar", &rule("b.Sub")).exits_with(1).stderr_has("that module's packages");
    sandbox.weave("app.jar", &rule("a.Sub")).succeeds();
}
