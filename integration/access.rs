//! `access`, from rules and from access files: what it changes, what it keeps working and what it refuses.

use std::path::PathBuf;

use crate::support::*;

/// Java 10 is the last target that calls private methods with `invokespecial`.
fn shapes() -> PathBuf {
    Compiler::java(Jdk::V17).project_sources("integration/programs/access").options("--release 10").compile()
}

fn rule(target: &str, selector: &str, access: &str) -> String {
    format!("[[rule]]\n{target} = '{selector}'\naccess = '{access}'\n")
}

fn import(sandbox: &Sandbox, file: &str, entries: &str) -> String {
    let header = if file.ends_with(".cfg") { "" } else { "accessWidener v2 named\n" };
    sandbox.write(file, format!("{header}{entries}\n"));
    format!("import = ['{file}']\n")
}

/// Checks that the woven program behaves as before, serial id included, and has these flags.
#[track_caller]
fn assert_flags(sandbox: &Sandbox, expected: &[(&str, &str)]) {
    let plain = sandbox.java("-cp").arg(shapes()).arg("other.Main").succeeds().stdout;
    let woven = sandbox.java("-cp out other.Main").args(expected.iter().map(|(name, _)| name)).succeeds().stdout;
    let flags: String = expected.iter().map(|(name, flags)| format!("{name}: {flags}\n")).collect();
    assert_eq!(woven, plain + &flags);
}

#[test]
fn changes_flags_and_keeps_behaviour_and_the_serial_id() {
    let sandbox = Sandbox::new();
    let rules = [
        rule("class", "open.Shapes.Hidden", "Public ! final"),
        rule("field", "open.Shapes::label", "protected !final"),
        rule("field", "open.Shapes::unused", "private static transient"),
        rule("method", "open.Shapes.Base::direct", "final synchronized"),
        rule("method", "open.Shapes.Greeter::word", "public"),
        rule("method", "open.Shapes.Stored::next", "public"),
        rule("field", "open.Shapes.Stored::*", "public"),
        rule("class", "open.Shapes.Stored", "final"),
    ];
    sandbox.weave(shapes(), &rules.concat()).succeeds();
    assert_flags(
        &sandbox,
        &[
            ("open.Shapes$Hidden", "public static"),
            ("open.Shapes#label", "protected"),
            ("open.Shapes#unused", "private static transient"),
            ("open.Shapes$Base#direct", "public final synchronized"),
            ("open.Shapes$Greeter#word", "public"),
            ("open.Shapes$Stored#next", "public"),
            ("open.Shapes$Stored", "public static final"),
        ],
    );
    let bystander = Jdk::V17.tool("javap").words("-v -cp").arg(sandbox.path("out")).arg("other.Main").succeeds();
    assert!(bystander.stdout.lines().any(|line| line.contains("public static final #") && line.contains("Stored=")));
}

#[test]
fn an_opened_method_can_be_overridden_for_calls_and_references_alike() {
    let sandbox = Sandbox::new();
    let entries = "extendable method open/Shapes$Base lonely ()Ljava/lang/String;\nextendable class open/Shapes$Hidden";
    sandbox.weave(shapes(), &import(&sandbox, "open.accesswidener", entries)).succeeds();
    let source = r#"public class Later extends open.Shapes.Base {
        @Override protected String lonely() { return "later"; }
        public static void main(String[] args) {
            System.out.println(new Later().direct() + ", " + new Later().byReference());
            open.Shapes.Hidden visibleNow = null;
        }
    }"#;
    let later = Compiler::java(Jdk::V17).source("Later.java", source).libraries([sandbox.path("out")]).compile();
    let output = sandbox.java("-cp").arg(class_path([sandbox.path("out"), later])).arg("Later").succeeds();
    assert_eq!(output.stdout, "base later, later\n");
}

#[test]
fn access_files_keep_their_own_meanings() {
    let sandbox = Sandbox::new();
    let widener = "accessible method open/Shapes$Base lonely ()Ljava/lang/String;\n\
        accessible method open/Shapes$Greeter word ()Ljava/lang/String;\n\
        mutable field open/Shapes LIMIT I";
    import(&sandbox, "open.accesswidener", widener);
    let transformer =
        "private+f open.Shapes$Stored *()\nprotected-f open.Shapes$Stored next()I\nprivate-f open.Shapes label";
    import(&sandbox, "open.cfg", transformer);
    let run = sandbox.weave(shapes(), "import = ['open.accesswidener', 'open.cfg']").succeeds();
    run.stderr_has("open.Shapes::LIMIT").stderr_has("compile-time constant");
    assert_flags(
        &sandbox,
        &[
            ("open.Shapes$Base#lonely", "public final"),
            ("open.Shapes$Greeter#word", "public"),
            ("open.Shapes#LIMIT", "public static"),
            ("open.Shapes$Stored#touch", "protected final synchronized"),
            ("open.Shapes$Stored#next", "protected"),
            ("open.Shapes#label", "private"),
        ],
    );
}

#[test]
fn access_files_are_refused_where_they_would_break_the_program() {
    let clash = "open.Shapes$Derived::secret() would";
    for (file, entry, message) in [
        ("a.accesswidener", "accessible method open/Shapes$Base secret ()Ljava/lang/String;", clash),
        ("a.cfg", "public open.Shapes$Base secret()Ljava/lang/String;", clash),
        ("a.accesswidener", "mutable field open/Shapes$Greeter GREETING Ljava/lang/String;", "must stay public"),
        ("a.cfg", "public-f open.Shapes$Greeter GREETING", "must stay public"),
        ("a.cfg", "public+f open.Shapes$Greeter", "an interface cannot be final"),
        ("a.cfg", "public open.Shapes lable", "open.Shapes::label"),
        ("a.accesswidener", "accessible field open/Shapes lable Ljava/lang/String;", "open.Shapes::label"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.weave(shapes(), &import(&sandbox, file, entry)).exits_with(1).stderr_has(message).stderr_has(file);
    }
}

#[test]
fn refuses_what_is_illegal_or_would_break_a_class_among_the_inputs() {
    for (target, selector, access, message) in [
        ("field", "open.Shapes::beat", "final", "both final and volatile"),
        ("method", "open.Shapes::<init>", "final", "a constructor cannot be final"),
        ("method", "open.Shapes.Greeter::greet", "protected", "only be `public` or `private`"),
        ("method", "open.Shapes.Base::direct", "static", "whether it is static"),
        ("class", "open.Shapes", "private", "a top-level class"),
        ("class", "open.Shapes.Base", "final", "open.Shapes$Derived extends it"),
        ("class", "open.Shapes", "package", "other.Main::main(String[]) uses it"),
        ("class", "open.Shapes", "abstract", "other.Main::main(String[]) makes one"),
        ("field", "open.Shapes::counter", "final", "other.Main::main(String[]) assigns it"),
        ("field", "open.Shapes::counter", "protected", "cannot be protected: other.Main::main"),
        ("field", "open.Shapes::counter", "static", "other.Main::main(String[]) uses it"),
        ("method", "open.Shapes.Base::direct", "package", "cannot be package-private: other.Main::main"),
        ("method", "open.Shapes.Base::shared", "final", "open.Shapes$Derived::shared() would override it"),
        ("method", "open.Shapes.Base::shared", "private", "open.Shapes$Derived::shared() would no longer override"),
        ("method", "open.Shapes.Base::toString", "private", "no longer override java.lang.Object::toString()"),
        (
            "method",
            "open.Shapes.Base::run",
            "protected",
            "in open.Shapes$Derived it implements java.lang.Runnable::run",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.weave(shapes(), &rule(target, selector, access)).exits_with(1).stderr_has(message);
        assert!(!sandbox.path("out/open/Shapes.class").exists(), "{selector} was written");
    }
}

#[test]
fn contradicting_rules_are_both_named() {
    let rules = rule("field", "open.Shapes::unused", "private") + &rule("field", "open.Shapes::un*", "protected");
    Sandbox::new()
        .weave(shapes(), &rules)
        .exits_with(1)
        .stderr_has("classweave.toml:1")
        .stderr_has("classweave.toml:4");
}

#[test]
fn wrong_words_are_mistakes_in_the_rule_file() {
    for (target, access, message) in [
        ("field", "pubic", "did you mean `public`?"),
        ("field", "public private", "both `public` and `private`"),
        ("field", "final !final", "both set and cleared"),
        ("field", "!private", "name the visibility"),
        ("field", "", "expected flags"),
        ("method", "volatile", "`volatile` is not a flag of a method"),
    ] {
        Sandbox::new().weave(shapes(), &rule(target, "open.Shapes::*", access)).exits_with(2).stderr_has(message);
    }
}

#[test]
fn a_damaged_class_that_might_match_fails_the_run() {
    let sandbox = Sandbox::new();
    sandbox.copy(shapes(), "in");
    sandbox.write("in/open/Shapes$Hidden.class", &sandbox.read("in/open/Shapes$Hidden.class")[..40]);
    sandbox.weave("in", &rule("class", "open.*", "public")).exits_with(1).stderr_has("Shapes$Hidden.class");
}

#[test]
fn a_real_library_still_links_with_every_class_and_field_opened() {
    let sandbox = Sandbox::new();
    sandbox.copy(corpus_jar("guava"), "in/guava.jar");
    sandbox.weave("in", &(rule("class", "**", "public !final") + &rule("field", "**::*", "public"))).succeeds();
    assert!(sandbox.report()["classes"]["changed"].as_u64().unwrap() > 1500);
    assert!(link_check(sandbox.path("in"), sandbox.path("out"), &[]) > 1500);
}
