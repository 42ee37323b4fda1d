//! What the binary offers build tools. The Gradle and Maven plugins have their own tests.

use crate::support::{Jdk, NO_RULES, Sandbox, class_path, entries, java, write_jar};

const RULES: &str = r#"
[[rule]]
method = "*::name"
log = true

[[rule]]
field = "*::count"
access = "public"
expect = 2
"#;

/// `Left.jar` and `Right.jar`, each with one class that both rules match.
fn two_jars() -> Sandbox {
    let sandbox = Sandbox::new();
    let source = "class Left { private int count; static void name() {} }
        class Right { private int count; static void name() {} public static void main(String[] a) { name(); } }";
    for (name, bytes) in entries(java(&[("Parts.java", source)])) {
        write_jar(sandbox.path(name.replace(".class", ".jar")), [(name, bytes)]);
    }
    sandbox.rules(RULES);
    sandbox
}

#[test]
fn matches_are_judged_over_all_parts() {
    let sandbox = two_jars();
    sandbox.classweave("run Left.jar -o left").exits_with(1).stderr_has("`expect` is 2");
    sandbox.classweave("run Left.jar -o left --partial left.json").succeeds();
    sandbox.classweave("run Right.jar -o right --count-with left.json --report report.json").succeeds();
    assert_eq!(sandbox.report()["rules"][1]["matches"], 2);

    sandbox.rules(&RULES.replace("*::name", "**"));
    sandbox.classweave("run Right.jar -o right --count-with left.json").exits_with(2).stderr_has("left.json");
}

#[test]
fn access_only_places_no_probe() {
    let sandbox = two_jars();
    sandbox.classweave("run Right.jar -o opened.jar --access-only").succeeds();
    assert_eq!(sandbox.java("-cp opened.jar Right").succeeds().stderr, "");
    let javap = Jdk::V17.tool("javap").arg("-cp").arg(sandbox.path("opened.jar"));
    javap.arg("Right").succeeds().stdout_has("public int count");
}

#[test]
fn classes_only_keeps_what_a_dexer_takes() {
    let sandbox = two_jars();
    let class = entries(sandbox.path("Left.jar")).remove("Left.class").unwrap();
    let names = ["Left.class", "META-INF/versions/9/Left.class", "module-info.class", "notes.txt"];
    write_jar(sandbox.path("mixed.jar"), names.map(|name| (name, &class)));
    sandbox.rules(NO_RULES).classweave("run mixed.jar -o out.jar").succeeds();
    sandbox.classweave("run mixed.jar -o out.jar --classes-only").succeeds();
    assert_eq!(Vec::from_iter(entries(sandbox.path("out.jar")).into_keys()), ["Left.class", "META-INF/MANIFEST.MF"]);
}

#[test]
fn arguments_come_from_a_file_and_the_runtime_from_a_command() {
    let sandbox = two_jars();
    sandbox.write("arguments", "\u{feff}run\r\nLeft.jar\r\nRight.jar\r\n\r\n--runtime=none\r\n-o\r\nmy app.jar\r\n");
    sandbox.classweave("@arguments").succeeds();
    sandbox.classweave("runtime").succeeds();
    let both = class_path(["my app.jar", "classweave-runtime.jar"]);
    sandbox.java("-cp").arg(both).arg("Right").succeeds().stderr_has("--> Right::name");
    sandbox.java("-cp").arg("my app.jar").arg("Right").exits_with(1);
    sandbox.classweave("@absent").exits_with(2).stderr_has("absent");
}

#[test]
fn describe_lists_imports_and_the_actions_in_force() {
    let sandbox = Sandbox::new();
    sandbox.rules("import = ['more.toml']").write("more.toml", RULES);
    let files = "file classweave.toml\nfile more.toml\n";
    let described = sandbox.classweave("describe").succeeds().stdout;
    assert_eq!(described, format!("action access\naction log\n{files}needs runtime\n"));
    assert_eq!(sandbox.classweave("describe --production").succeeds().stdout, format!("action access\n{files}"));
}
