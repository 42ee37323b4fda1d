//! `map-result`, and `returns` alone.

use super::kotlin_program;
use crate::support::{Sandbox, class_path, kotlin_library};

const MAIN: &str = r#"package app;
import java.util.function.*;
public class Main {
    static String name(int n) { if (n > 0) { n = 9; return "ada"; } return "bob"; }
    static long size() { return 2; }
    static Integer boxed() { return 3; }
    synchronized boolean licensed(String key) {
        try { return key.length() > System.nanoTime(); } finally { System.out.print("checked "); }
    }
    static void phoneHome() { System.out.print("phoned "); }
    public static void main(String[] args) {
        phoneHome();
        IntSupplier lambda = () -> 1;
        Function<String, String> trim = String::trim;
        System.out.println(name(1) + name(0) + " " + size() + " " + boxed() + " " + new Main().licensed("")
            + " " + lambda.getAsInt() + " " + trim.apply(" x ") + " " + Boolean.getBoolean("unset"));
    }
}"#;

const HOOKS: &str = r#"package fix;
public class H {
    public static String loud(String name) { return name.toUpperCase(); }
    public static Object tag(String name, int n) { return name + n; }
    public static int seven() { return 7; }
    public static void show(Object value) { System.out.print(value + " "); }
    public static Object pass(dev.classweave.runtime.Call call) throws Throwable { return call.proceed(); }
}"#;

fn rules(rules: &[&str]) -> String {
    rules.iter().map(|rule| format!("[[rule]]\n{}\n", rule.replace("; ", "\n"))).collect()
}

#[test]
fn results_are_replaced_once_however_often_the_rules_run() {
    let sandbox = Sandbox::with_java(&[MAIN, HOOKS]);
    let rules = rules(&[
        "method = 'app.Main::name'; map-result = 'fix.H::tag(result, arg0)'; after = 'fix.H::show(result)'",
        "method = 'app.Main::name'; map-result = 'fix.H::loud'",
        "method = 'app.Main::{size,boxed}'; map-result = 'fix.H::seven()'",
        "call = 'java.lang.String::trim'; map-result = 'fix.H::loud(result)'",
        "call = 'java.lang.System::nanoTime'; forbid = true",
        "method = 'app.Main::licensed'; before = 'fix.H::show(\"in\")'; around = 'fix.H::pass'",
        "method = ['app.Main::licensed', 'app.Main::phoneHome']; returns = true",
        "method = 'app.Main::licensed'; after = 'fix.H::show(result)'",
        "method = 'java.util.function.IntSupplier+::getAsInt'; returns = 5",
        "call = 'java.lang.Boolean::getBoolean'; returns = true",
    ]);
    let expected = "ADA1 BOB0 in true ADA1BOB0 7 7 true 5 X true\n";
    assert_eq!(sandbox.weave_and_run("in", &rules, "app.Main").stdout, expected);
    assert!(!sandbox.read("out/app/Main.class").windows(6).any(|text| text == b"phoned"));
    assert_eq!(Sandbox::new().weave_and_run(sandbox.path("out"), &rules, "app.Main").stdout, expected);
}

#[test]
fn a_suspend_function_s_result_is_replaced_at_its_real_end() {
    let (sandbox, stdlib) = (Sandbox::with_java(&[MAIN, HOOKS]), kotlin_library("kotlin-stdlib"));
    let rules = rules(&[
        "method = 'app.Main::{machine,tail}'; map-result = 'fix.H::tag(result, arg0)'",
        "method = 'app.Main::wrapped'; map-result = 'fix.H::seven()'",
        "method = 'app.Main::gated'; returns = 4; after = 'app.H::note(\"after\", result)'",
    ]);
    let libraries = class_path([sandbox.path("in"), stdlib.clone()]);
    sandbox.weave(kotlin_program(), &rules).arg("--classpath").arg(libraries).succeeds();
    let path = class_path([sandbox.path("out"), sandbox.path("in"), stdlib]);
    (sandbox.java("-cp").arg(path).arg("app.Main").succeeds())
        .stdout_has("state machine: [resume, resume] 111\n")
        .stdout_has("tail call: [resume] t22\n")
        .stdout_has("around: [resume, resume] 7\n")
        .stdout_has("skip: [after=4, after=4] 8\n");
}

#[test]
fn what_cannot_be_replaced_is_refused() {
    let sandbox = Sandbox::with_java(&[MAIN, HOOKS]);
    for (rule, message) in [
        ("method = 'app.Main::phoneHome'; map-result = 'fix.H::seven()'", "has no result to replace"),
        ("method = 'app.Main::name'; map-result = 'fix.H::seven()'", "returns int, where java.lang.String is needed"),
        ("method = 'app.Main::name'; map-result = 'fix.H::show'", "returns void, where java.lang.String is needed"),
        ("method = 'app.Main::size'; returns = 'text'", "is not a value of type long"),
        ("method = 'app.Main::<init>'; returns = 0", "cannot replace the code of a constructor"),
        ("method = 'app.Main::size'; returns = 1; [[rule]]; method = 'app.Main::size'; returns = 2", "conflicts"),
    ] {
        sandbox.weave("in", &rules(&[rule])).exits_with(1).stderr_has(message);
    }
}

#[test]
fn an_after_hook_that_returns_a_new_result_gets_a_warning() {
    let sandbox = Sandbox::with_java(&[MAIN, HOOKS]);
    let stderr = |hook| {
        sandbox.weave("in", &rules(&[&format!("method = 'app.Main::name'; after = '{hook}'")])).succeeds().stderr
    };
    assert!(stderr("fix.H::loud(result)").contains("to replace the result, use `map-result`"));
    assert!(!stderr("fix.H::show(result)").contains("map-result"));
    assert!(!stderr("fix.H::loud(site)").contains("map-result"));
}
