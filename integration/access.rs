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
    let source = r#"public class Later extends open.Shapes.Base {
        @Override protected String lonely() { return "later"; }
        public static void main(String[] args) {
            System.out.println(new Later().direct() + ", " + new Later().byReference());
            open.Shapes.Hidden visibleNow = null;
        }
    }"#;
    let widener = "extendable method open/Shapes$Base lonely ()Ljava/lang/String;\nextendable class open/Shapes$Hidden";
    let transformer = "protected open.Shapes$Base lonely()Ljava/lang/String;\npublic open.Shapes$Hidden";
    // Hooks and probes move calls and references into new methods.
    let hooked = "rule = [{ call = 'open.Shapes.Base::lonely', before = 'java.lang.Thread::yield' }]";
    let probed = "rule = [{ method = 'java.util.function.Supplier+::get', log = true }]";
    for (file, entries, rules) in [
        ("a.accesswidener", widener, ""),
        ("a.cfg", transformer, ""),
        ("a.cfg", transformer, hooked),
        ("a.cfg", transformer, probed),
    ] {
        let sandbox = Sandbox::new();
        sandbox.weave(shapes(), &(import(&sandbox, file, entries) + rules)).succeeds();
        let later = Compiler::java(Jdk::V17).source("Later.java", source).libraries([sandbox.path("out")]).compile();
        let output = sandbox.java("-cp").arg(class_path([sandbox.path("out"), later])).arg("Later").succeeds();
        assert_eq!(output.stdout, "base later, later\n", "{file} {rules}");
    }
}

#[test]
fn an_opened_interface_method_is_called_as_one_even_from_a_hooked_call() {
    let sandbox = Sandbox::new();
    let rules = import(&sandbox, "a.cfg", "public open.Shapes$Greeter word()Ljava/lang/String;")
        + "rule = [{ call = 'open.Shapes.Greeter::word', before = 'java.lang.Thread::yield' }]";
    sandbox.weave(shapes(), &rules).succeeds();
    assert_flags(&sandbox, &[("open.Shapes$Greeter#word", "public")]);
    let listing =
        Jdk::V17.tool("javap").words("-p -c -cp").arg(sandbox.path("out")).arg("open.Shapes$Greeter").succeeds();
    let calls = Vec::from_iter(listing.stdout.lines().filter(|line| line.contains("InterfaceMethod word:")));
    assert!(calls.len() == 2 && calls.iter().all(|call| call.contains("invokeinterface")), "{calls:?}");
}

#[test]
fn hooks_and_redirects_go_by_the_new_flags() {
    let source = r#"public class Locks {
        public static int count;
        static synchronized boolean loses() { return Thread.holdsLock(Locks.class); }
        static boolean gains() { return Thread.holdsLock(Locks.class); }
        public static int count() { return count + 1; }
        public static void main(String[] args) throws Throwable {
            System.out.print(loses() + " " + gains() + " " + Hooks.kept.proceed() + " " + Hooks.count());
        }
    }
    class Hooks {
        static dev.classweave.runtime.Call kept;
        private static Object keep(dev.classweave.runtime.Call call) throws Throwable { return (kept = call).proceed(); }
        static int count() { return Locks.count; }
    }"#;
    let rules = "rule = [
        { method = 'Locks::{loses,gains}', around = 'Hooks::keep' },
        { method = 'Locks::loses', access = '!synchronized' },
        { method = 'Locks::gains', access = 'synchronized' },
        { method = 'Hooks::keep', access = 'public' },
        { field = 'Locks::count', access = 'private' },
        { read = 'Locks::count', redirect = 'Locks' },
    ]";
    let classes = Compiler::java(Jdk::V17).source("Locks.java", source).libraries([runtime_jar()]).compile();
    assert_eq!(Sandbox::new().weave_and_run(classes, rules, "Locks").stdout, "false true true 1");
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
    let (clash, mut messages) = ("open.Shapes$Derived::secret() would", String::new());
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
        let run = sandbox.weave(shapes(), &import(&sandbox, file, entry)).arg("-q").exits_with(1);
        messages += &format!("> {entry}\n{}\n", run.stderr_has(message).stderr);
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn refuses_what_is_illegal_or_would_break_a_class_among_the_inputs() {
    let mut messages = String::new();
    for (target, selector, access, message) in [
        ("field", "open.Shapes::beat", "final", "both final and volatile"),
        ("method", "open.Shapes::<init>", "final", "a constructor cannot be final"),
        ("method", "open.Shapes.Greeter::greet", "protected", "only be `public` or `private`"),
        ("method", "open.Shapes.Base::direct", "static", "`static` cannot be added"),
        ("class", "open.Shapes", "private", "a top-level class"),
        ("class", "open.Shapes.Base", "final", "open.Shapes$Derived extends it"),
        ("class", "open.Shapes", "package", "other.Main::main(String[]) uses it"),
        ("class", "open.Shapes", "abstract", "other.Main::main(String[]) creates an instance of it"),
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
            "stop it from implementing java.lang.Runnable::run() in open.Shapes$Derived",
        ),
    ] {
        let sandbox = Sandbox::new();
        let run = sandbox.weave(shapes(), &rule(target, selector, access)).arg("-q").exits_with(1);
        messages += &format!("> {access}\n{}\n", run.stderr_has(message).stderr);
        assert!(!sandbox.path("out/open/Shapes.class").exists(), "{selector} was written");
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn contradicting_rules_are_both_named() {
    let rules = rule("field", "open.Shapes::unused", "private") + &rule("field", "open.Shapes::un*", "protected");
    insta::assert_snapshot!(Sandbox::new().weave(shapes(), &rules).arg("-q").exits_with(1).stderr);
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
