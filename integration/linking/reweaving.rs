//! An output that is woven again under the same rules.

use crate::support::*;

const HOOKS: &str = r#"package a; public class Hooks {
    public static void seen() { System.out.print("seen "); }
    public static Object around(dev.classweave.runtime.Call call) throws Throwable { seen(); return call.proceed(); } }"#;
const MAIN: &str = r#"package a; public class Main {
    private static int one() { return 1; }
    public static void main(String[] x) { new Main(); System.out.print(one()); } }"#;

#[test]
fn it_stays_as_it_is_even_where_the_rules_used_up_their_matches() {
    for rules in [
        "{ method = 'private a.Main::*', access = 'public', expect = 1 }",
        "{ method = 'a.Main::one', before = 'a.Hooks::seen' }, { class = 'a.**', rename = 'z.**' }",
        "{ class = 'a.Main', subclass = 'a.One' }, { class = 'a.Main', subclass = 'a.Two' },
         { new = 'a.Main', redirect = 'a.Two' }",
        "{ call = 'java.io.PrintStream::print(int)', remove = true }",
    ] {
        let sandbox = Sandbox::with_java(&[HOOKS, MAIN]);
        sandbox.weave("in", &format!("rule = [{rules}]")).succeeds();
        sandbox.classweave("run out -o again").succeeds();
        sandbox.classweave("diff in out").exits_with(1);
        sandbox.classweave("diff out again").succeeds();
    }
}

#[test]
fn a_class_that_was_compiled_again_is_woven_again() {
    let sandbox = Sandbox::with_java(&[HOOKS, MAIN]);
    sandbox.weave("in", "rule = [{ method = 'a.Main::one', around = 'a.Hooks::around' }]").succeeds();
    sandbox.copy("in/a/Main.class", "out/a/Main.class");
    sandbox.classweave("run out -o again").succeeds();
    assert_eq!(sandbox.java("-cp again a.Main").succeeds().stdout, "seen 1");
}
