//! Each of `examples/*.rs`, with the JVM judging what it writes.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use crate::support::*;

/// The example, run in a sandbox. `cargo test` builds the examples beside the binary, unless it is given a target.
fn example(sandbox: &Sandbox, name: &str, words: &str) -> Process {
    let program = Path::new(env!("CARGO_BIN_EXE_classweave")).with_file_name(format!("examples/{name}{EXE_SUFFIX}"));
    assert!(program.exists(), "{} is not built; run `cargo build --examples`", program.display());
    Process::new(program).current_dir(sandbox.root()).env("JAVA_HOME", Jdk::V17.home()).words(words)
}

const IN_PLACE: &str = "classes/example/Person.class classes/example/Person.class";

#[test]
fn view_class() {
    let viewed = example(&Sandbox::with_person(), "view_class", "classes/example/Person.class").succeeds();
    let method =
        "method java.lang.String getName()\n  stack 1, locals 1\n     0: aload 0\n     1: getfield example.Person.name";
    viewed
        .stdout_has("field int age")
        .stdout_has(method)
        .stdout_has("line 14 starts at 0")
        .stdout_has("slot 1 is gift");
}

#[test]
fn insert_println() {
    let sandbox = Sandbox::with_person();
    example(&sandbox, "insert_println", IN_PLACE).succeeds();
    let printed = sandbox.java("-cp classes example.Main").succeeds().stdout;
    assert_eq!(printed, "entering getName\ngetName returns\nAnn is 30\nPerson.age is private\n");
}

#[test]
fn drop_method() {
    let sandbox = Sandbox::with_person();
    example(&sandbox, "drop_method", IN_PLACE).arg("getName").succeeds();
    sandbox
        .java("-cp classes example.Main")
        .exits_with(1)
        .stderr_has("NoSuchMethodError")
        .stderr_has("Person.getName()");
}

#[test]
fn make_private_both_ways() {
    let sandbox = Sandbox::with_person();
    example(&sandbox, "make_private_tree", "classes/example/Person.class tree.class").succeeds();
    example(&sandbox, "make_private_streaming", IN_PLACE).succeeds();
    assert_eq!(sandbox.read("tree.class"), sandbox.read("classes/example/Person.class"));
    sandbox.java("-cp classes example.Main").exits_with(1).stderr_has("tried to access private method");
}

#[test]
fn generate_interface() {
    let sandbox = Sandbox::new();
    example(&sandbox, "generate_interface", "").succeeds();
    let user = r#"class User {
        public static void main(String[] args) throws Exception {
            Ranked top = () -> Ranked.HIGHEST + Ranked.LOWEST;
            java.io.Serializable storable = top;
            System.out.println(top.rank() + " " + Ranked.class.getField("UNIT").get(null));
        }
    }"#;
    sandbox.write("User.java", user);
    assert_eq!(sandbox.java("-cp . User.java").succeeds().stdout, "1099511627775 points\n");
}

#[test]
fn hello_world() {
    let sandbox = Sandbox::new();
    example(&sandbox, "hello_world", "").succeeds();
    assert_eq!(sandbox.java("-cp . Hello Ann Bo").succeeds().stdout, "Hello, world\nHello, Ann\nHello, Bo\n");
}

#[test]
fn read_annotations() {
    let source = r#"import java.lang.annotation.*;
        @Target({ElementType.TYPE, ElementType.FIELD}) @interface Tag { String value(); Retention[] more() default {}; }
        @Tag("a box") class Box<T extends Number> {
            @Tag(value = "held", more = @Retention(RetentionPolicy.CLASS)) java.util.List<T> items;
            @Deprecated(forRemoval = true) int size() { return 0; }
        }"#;
    let class = java(&[("Box.java", source)]).join("Box.class");
    let expected = [
        "Box: <T:Ljava/lang/Number;>Ljava/lang/Object;",
        "Box: @Tag(value = \"a box\")",
        "items: Ljava/util/List<TT;>;",
        "items: @Tag(value = \"held\", more = {@java.lang.annotation.Retention(value = CLASS)})",
        "size: @java.lang.Deprecated(forRemoval = true)",
    ];
    let printed = example(&Sandbox::new(), "read_annotations", "").arg(class).succeeds().stdout;
    assert_eq!(Vec::from_iter(printed.lines()), expected);
}

#[test]
fn custom_transform() {
    let sandbox = Sandbox::with_person();
    let run = |word: &str| example(&sandbox, "custom_transform", "classes out example.Person::*").arg(word).succeeds();
    run("now").stdout_has("1 changed, 1 worked on");
    run("now").stdout_has("1 changed, 0 worked on");
    run("in").stdout_has("1 changed, 1 worked on");
    sandbox.java("-cp out example.Main").succeeds().stdout_has("in birthday\nin getName\nAnn is 30\n");
}

#[test]
#[ignore = "it compiles the library once more"]
fn a_crate_elsewhere_builds_and_runs_a_transform() {
    let sandbox = Sandbox::with_person();
    let dependency = format!("classweave = {{ path = {:?}, default-features = false }}", project_path(""));
    sandbox.write("Cargo.toml", format!("[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{dependency}"));
    sandbox.copy(project_path("Cargo.lock"), "Cargo.lock");
    sandbox.copy(project_path("examples/custom_transform.rs"), "src/main.rs");
    let cargo = Process::new(env!("CARGO")).current_dir(sandbox.root()).env("JAVA_HOME", Jdk::V17.home());
    let cargo = cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("user"));
    let cargo = cargo.env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo.words("run --offline -- classes out.jar example.Person::getName in").succeeds().stdout_has("1 changed");
    sandbox.java("-cp out.jar example.Main").succeeds().stdout_has("in getName\nAnn is 30\n");
}
