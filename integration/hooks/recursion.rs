//! Hooks that would call themselves, or change who a caller is.

use crate::support::*;

const MAIN: &str =
    r#"package a; public class Main { public static void main(String[] x) { System.out.print("ok"); } }"#;
const HELPER: &str = "package a; public class Helper { static void count() { deeper(); } static void deeper() {} }";

fn with_hook(body: &str) -> Sandbox {
    let hooks =
        format!("package a; public class Hooks {{ static boolean busy; public static void seen() {{ {body} }} }}");
    Sandbox::with_java(&[MAIN, HELPER, &hooks])
}

#[test]
fn a_hook_that_always_reaches_hooked_code_is_refused() {
    let sandbox = with_hook("Helper.count();");
    for (target, culprit) in [
        ("method = 'a.**'", "a.Helper::count"),
        ("method = 'a.Helper::deeper'", "a.Helper::deeper"),
        ("call = 'a.Helper::deeper'", "a.Helper::"),
    ] {
        let rules = format!("rule = [{{ {target}, before = 'a.Hooks::seen' }}]");
        sandbox.weave("in", &rules).exits_with(1).stderr_has(culprit).stderr_has("endless recursion");
    }
    let rules = "rule = [{ method = 'a.**', except = 'a.Helper', before = 'a.Hooks::seen' }]";
    assert_eq!(sandbox.weave_and_run("in", rules, "a.Main").stdout, "ok");
}

#[test]
fn a_hook_that_guards_itself_is_accepted() {
    let sandbox = with_hook("if (busy) return; busy = true; Helper.count(); busy = false;");
    let rules = "rule = [{ method = 'a.**', before = 'a.Hooks::seen' }]";
    assert_eq!(sandbox.weave_and_run("in", rules, "a.Main").stdout, "ok");
}

#[test]
fn a_method_that_asks_for_its_caller_is_not_moved_behind_a_hook() {
    let sandbox = Sandbox::with_java(&[
        "package a; public class Hooks { public static void seen() {}
            public static Object around(dev.classweave.runtime.Call call) throws Throwable { return call.proceed(); } }",
        "package a; public class Who { public static String asks() {
            return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass().getName(); } }",
        "package a; public class Main { public static void main(String[] x) { System.out.print(Who.asks()); } }",
    ]);
    let around = "rule = [{ method = 'a.Who::asks', around = 'a.Hooks::around' }]";
    sandbox.weave("in", around).exits_with(1).stderr_has("getCallerClass");
    let before = "rule = [{ method = 'a.Who::asks', before = 'a.Hooks::seen' }]";
    assert_eq!(sandbox.weave_and_run("in", before, "a.Main").stdout, "a.Main");
}
