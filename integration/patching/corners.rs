//! Initialisers, nested classes and helpers of a patch, from several compilers and among other rules.

use super::{rules, sources, text};
use crate::support::{Compiler, Jdk, Output, Sandbox, entries, write_jar};

/// The library and the program in `in`, and the patches in `patches`.
fn sandbox(compiler: Compiler) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, bytes) in entries(sources(compiler, "corners").compile()) {
        sandbox.write(format!("{}/{path}", if path.starts_with("fix/") { "patches" } else { "in" }), bytes);
    }
    sandbox
}

fn run(sandbox: &Sandbox, jdk: Jdk, more_rules: &[&str]) -> Output {
    let rules = rules(more_rules) + &text("corners/classweave.toml");
    sandbox.weave("in", &rules).words("--classpath patches --verify --strict").succeeds();
    sandbox.java_on(jdk, "-ea -cp out app.Main").succeeds()
}

#[test]
fn every_compiler_s_patch_runs() {
    for jdk in [Jdk::V8, Jdk::V17, Jdk::V25] {
        assert_eq!(run(&sandbox(Compiler::java(jdk)), jdk, &[]).stdout, text("corners/expected.txt"));
    }
}

#[test]
fn a_patch_with_nests_goes_into_a_class_from_before_them() {
    let (old, new) =
        (sandbox(Compiler::java(Jdk::V8)), sandbox(Compiler::java(Jdk::V17).options("-XDstringConcat=inline")));
    std::fs::remove_dir_all(old.path("patches")).unwrap();
    old.copy(new.path("patches"), "patches");
    assert_eq!(run(&old, Jdk::V8, &[]).stdout, text("corners/expected.txt"));
}

#[test]
fn other_rules_see_the_patched_class() {
    let sandbox = sandbox(Compiler::java(Jdk::V17));
    let output = run(
        &sandbox,
        Jdk::V17,
        &[
            "method = ['lib.Outer.Client::{kind,send}', 'lib.Outer.Client.ClientPatch.Left::toString']; log = true",
            "method = 'lib.Outer.Client::unit'; constant = { from = 'days', to = 'weeks' }",
            "field = 'lib.Outer.Client::parsed'; access = 'public'",
            "class = 'lib.Outer'; rename = 'lib.Shell'; rename-strings = true",
        ],
    );
    let expected = text("corners/expected.txt").replace("days", "weeks").replace("Outer", "Shell");
    assert_eq!(output.stdout, expected);
    assert_eq!(output.stderr.matches("$Client::send").count(), 1, "{}", output.stderr);
    output.stderr_has("$Client::kind").stderr_has("$ClientPatch$Left::toString");
    (sandbox.classweave("explain in --classpath patches").succeeds()).stdout_has("    lib.Outer$Client::kind()\n");
    (sandbox.classweave("explain in --classpath patches --why lib.Outer.Client::kind").succeeds())
        .stdout_has(": matched");
}

#[test]
fn patching_again_changes_nothing_and_another_version_is_refused() {
    let (first, again) = (sandbox(Compiler::java(Jdk::V17)), sandbox(Compiler::java(Jdk::V8)));
    run(&first, Jdk::V17, &[]);
    let weave = || again.weave(first.path("out"), &text("corners/classweave.toml")).arg("--classpath");
    weave().arg(first.path("patches")).succeeds();
    assert_eq!(again.report()["classes"]["changed"], 0);
    weave().arg("patches").exits_with(1).stderr_has("was already patched with another version of fix.ClientPatch");
}

#[test]
fn other_classes_follow_an_edit_of_the_patch() {
    let library = ["package lib; public class A { }", "package lib; public class B extends A { public void run() {} }"];
    let with_patch = |patch| Sandbox::with_java(&[library[0], library[1], patch]);
    let (sandbox, edited) = (
        with_patch("package fix; public class P { public String toString() { return new Object() {}.toString(); } }"),
        with_patch("package fix; public class P implements Runnable { public void run() {} }"),
    );
    let rules = rules(&[
        "class = 'lib.A'; mixin = 'fix.P'",
        "method = 'java.lang.Runnable+::run'; except = 'fix.P'; log = true",
    ]);
    sandbox.weave("in", &rules).succeeds();
    assert!(sandbox.path("out/lib/A$P$1.class").exists());
    sandbox.copy(edited.path("in/fix/P.class"), "in/fix/P.class");
    sandbox.weave("in", &rules).exits_with(1).stderr_has("lib.B::run() would override it unintentionally");
    let marker = with_patch("package fix; public class P implements Cloneable { }");
    sandbox.copy(marker.path("in/fix/P.class"), "in/fix/P.class");
    let rules = rules.replace("java.lang.Runnable", "java.lang.Cloneable");
    sandbox.weave("in", &rules).succeeds();
    assert_eq!(sandbox.report()["rules"][1]["matches"], 1);
    assert!(!sandbox.path("out/lib/A$P$1.class").exists());
    sandbox.copy(with_patch("package fix; public class P { }").path("in/fix/P.class"), "in/fix/P.class");
    sandbox.weave("in", &rules).succeeds();
    assert_eq!(sandbox.report()["rules"][1]["matches"], 0);
}

#[test]
fn a_serialisable_target_keeps_its_id() {
    let sandbox = Sandbox::with_java(&[
        r#"package lib; public class A implements java.io.Serializable { public static void main(String[] args) {
            System.out.print(java.io.ObjectStreamClass.lookup(A.class).getSerialVersionUID()); } }"#,
        "package fix; public class P { static final long serialVersionUID = 5; static long start = System.nanoTime(); }",
    ]);
    let before = sandbox.java("-cp in lib.A").succeeds().stdout;
    assert_eq!(sandbox.weave_and_run("in", &rules(&["class = 'lib.A'; mixin = 'fix.P'"]), "lib.A").stdout, before);
    assert_eq!(sandbox.report()["classes"]["changed"], 1);
}

#[test]
fn each_version_of_a_class_in_a_multi_release_jar_is_patched() {
    let main = |version: &str| {
        format!(
            r#"package lib; public class A {{ private static String version() {{ return "{version}"; }}
                public static void main(String[] args) {{ System.out.print(version()); }} }}"#
        )
    };
    let patch = r#"package fix; public class P { static native String original$version();
        static String version() { return new Object() { public String toString() { return original$version().concat("!"); } }.toString(); } }"#;
    let (sandbox, newer) = (Sandbox::with_java(&[&main("base"), patch]), Sandbox::with_java(&[&main("newer")]));
    let mut jar = entries(sandbox.path("in"));
    jar.insert("META-INF/MANIFEST.MF".into(), b"Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n".into());
    jar.insert("META-INF/versions/17/lib/A.class".into(), newer.read("in/lib/A.class"));
    write_jar(sandbox.path("lib.jar"), &jar);
    sandbox.rules(&rules(&["class = 'lib.A'; mixin = 'fix.P'", "class = 'fix.P'; remove = true"]));
    sandbox.classweave("run lib.jar -o out.jar --verify --strict").succeeds();
    assert!(entries(sandbox.path("out.jar")).keys().all(|name| !name.starts_with("fix/P")));
    assert_eq!(sandbox.java("-cp out.jar lib.A").succeeds().stdout, "newer!");
    assert_eq!(sandbox.java("-Djdk.util.jar.enableMultiRelease=false -cp out.jar lib.A").succeeds().stdout, "base!");
}

#[test]
fn a_patch_with_a_damaged_descriptor_is_refused() {
    let sandbox = sandbox(Compiler::java(Jdk::V17));
    let mut nested = sandbox.read("patches/fix/ClientPatch$1.class");
    let descriptor = memchr::memmem::find(&nested, b"(Lfix/ClientPatch;)V").unwrap();
    nested[descriptor] = b'x';
    sandbox.write("patches/fix/ClientPatch$1.class", nested);
    let run = sandbox.weave("in", &text("corners/classweave.toml")).words("--classpath patches");
    run.exits_with(1).stderr_has("fix.ClientPatch$1, a part of the patch, is damaged");
}
