//! `log` and `time` on the places that call a method.

use crate::support::*;

fn program() -> Sandbox {
    Sandbox::with_java(&[r#"package a; public class Main {
        interface Repo { int find(int id); }
        static int down(int depth, String password) { return depth == 0 ? 0 : down(depth - 1, password); }
        public static void main(String[] x) {
            Repo repo = (Repo) java.lang.reflect.Proxy.newProxyInstance(
                    Main.class.getClassLoader(), new Class<?>[] {Repo.class}, (proxy, method, arguments) -> 7);
            repo.find(1);
            java.util.function.IntUnaryOperator reference = repo::find;
            reference.applyAsInt(2);
            down(2, "hunter2"); } }"#])
}

#[test]
fn an_interface_with_no_class_is_logged_and_timed_once_however_often_it_is_woven() {
    let sandbox = program();
    let rules = "rule = [{ call = 'a.Main.Repo::*', time = true, log = { args = true, result = true } }]";
    sandbox.weave("in", rules).succeeds();
    sandbox.classweave("run out -o again").succeeds();
    let lines = sandbox.java("-Dclassweave.profile=profile.json -cp again a.Main").succeeds().stderr;
    let call = |id| format!("[main] --> a.Main$Repo::find(arg0={id})\n[main] <-- a.Main$Repo::find = 7\n");
    assert_eq!(lines, call(1) + &call(2));
    assert_eq!(Profile::read(sandbox.path("profile.json")).method("a.Main$Repo::find(int)").calls, 2);
}

#[test]
fn the_names_of_the_callee_s_parameters_are_used() {
    let output = program().weave_and_run("in", "rule = [{ call = 'a.Main::down', log = { args = true } }]", "a.Main");
    assert_eq!(output.stderr.lines().next(), Some("[main] --> a.Main::down(depth=2, password=<hidden>)"));
}

#[test]
fn a_call_counts_once_where_its_method_is_timed_too() {
    for targets in ["call = 'a.Main::down'", "call = 'a.Main::down', method = 'a.**'"] {
        let sandbox = program();
        sandbox.weave("in", &format!("rule = [{{ {targets}, time = true }}]")).succeeds();
        sandbox.java("-Dclassweave.profile=profile.json -cp out a.Main").succeeds();
        assert_eq!(Profile::read(sandbox.path("profile.json")).method("a.Main::down").calls, 3, "{targets}");
    }
}

#[test]
fn a_serialisable_method_reference_gets_no_probe() {
    let sandbox = Sandbox::with_java(&["package a; public class Main { static void work() {}
        public static void main(String[] x) { ((Runnable & java.io.Serializable) Main::work).run(); work(); } }"]);
    let output = sandbox.weave("in", "rule = [{ call = 'a.Main::work', log = true }]").succeeds();
    output.stderr_has("the reference is serialisable, and its serialised form would change");
    assert_eq!(sandbox.java("-cp out a.Main").succeeds().stderr, "[main] --> a.Main::work\n");
}
