//! Methods that return a `CompletableFuture`.

use super::MS;
use crate::support::*;

fn program() -> Sandbox {
    Sandbox::with_java(&[
        r#"package a; import java.util.concurrent.*; public class Main {
            static class Loud extends CompletableFuture<String> {
                public <U> CompletableFuture<U> newIncompleteFuture() { throw new AssertionError(); }
                public CompletableFuture<String> whenComplete(java.util.function.BiConsumer<? super String, ? super Throwable> action) {
                    throw new AssertionError(); }
                public boolean isDone() { throw new AssertionError(); }
            }
            static CompletableFuture<String> load(String key, CompletableFuture<String> answer) {
                if (key.isEmpty()) throw new IllegalArgumentException();
                return answer; }
            static void say(String text) { System.out.print(text + " "); }
            public static void main(String[] x) throws Exception {
                CompletableFuture<String> good = new Loud(), bad = new CompletableFuture<>();
                if (load("good", good) != good || load("bad", bad) != bad) throw new AssertionError();
                say("returned");
                Thread.sleep(150);
                good.complete("value");
                bad.completeExceptionally(new java.io.IOException());
                try { load("", null); } catch (IllegalArgumentException expected) { say("caught"); }
                load("none", null); } }"#,
        r#"package a; public class Hooks {
            public static long begin() { return 7; }
            public static void after(long token, String key, Object result) { Main.say(key + token + "=" + result); }
            public static void thrown(Throwable thrown) { Main.say(thrown.getClass().getSimpleName()); }
            public static void last() { Main.say("finally"); } }"#,
    ])
}

#[test]
fn a_timer_runs_until_the_future_completes_and_calls_none_of_its_methods() {
    for target in ["method", "call"] {
        let sandbox = program();
        sandbox
            .weave("in", &format!("rule = [{{ {target} = 'a.Main::load', time = {{ slower-than = '140ms' }} }}]"))
            .succeeds();
        let output = sandbox.java("-Dclassweave.profile=profile.json -cp out a.Main").succeeds();
        assert_eq!(output.stdout, "returned caught ");
        assert!(output.stderr.matches("slow call a.Main::load").count() >= 2, "{}", output.stderr);
        let profile = Profile::read(sandbox.path("profile.json"));
        let load = profile.method("a.Main::load");
        assert!(load.calls == 4 && load.total_ns - load.running_ns.unwrap() >= 300 * MS, "{load:?}");
    }
}

#[test]
fn async_hooks_run_in_their_order_when_it_completes() {
    let hooks = "before = 'a.Hooks::begin', after = 'a.Hooks::after(token, arg0, result)', \
                 thrown = 'a.Hooks::thrown(thrown)', finally = 'a.Hooks::last'";
    for target in ["method", "call"] {
        let rules = format!("rule = [{{ {target} = 'a.Main::load', async = true, {hooks} }}]");
        let output = program().weave_and_run("in", &rules, "a.Main");
        let expected = "returned good7=value finally IOException finally IllegalArgumentException finally caught none7=null finally ";
        assert_eq!((output.stdout.as_str(), output.stderr.as_str()), (expected, ""));
    }
    let only_before = "rule = [{ method = 'a.Main::load', before = 'a.Hooks::begin', async = true }]";
    program().weave("in", only_before).exits_with(2).stderr_has("`async` needs");
}

#[test]
fn a_getter_of_a_pending_future_takes_neither_memory_nor_time_for_each_call() {
    let sandbox = Sandbox::with_java(&["package a; import java.util.concurrent.*; public class Main {
        static final CompletableFuture<String> closed = new CompletableFuture<>();
        static CompletableFuture<String> closeFuture() { return closed; }
        public static void main(String[] x) throws Exception {
            for (int i = 0; i < 1000; i++) closeFuture();
            if (closed.getNumberOfDependents() > 1) throw new AssertionError(closed.getNumberOfDependents());
            closed.complete(null); } }"]);
    sandbox.weave("in", "rule = [{ method = 'a.Main::{main,closeFuture}', time = true }]").succeeds();
    sandbox.java("-Dclassweave.profile=profile.json -cp out a.Main").succeeds();
    let profile = Profile::read(sandbox.path("profile.json"));
    let getter = profile.method("a.Main::closeFuture");
    assert!(getter.calls == 1000 && getter.total_ns <= 2 * profile.method("a.Main::main").total_ns, "{profile:?}");
}

#[test]
fn a_future_is_followed_under_its_other_declared_types() {
    let sandbox = Sandbox::with_java(&[
        "package a; import java.util.concurrent.*; public class Main {
        static class MyCompletableFuture extends CompletableFuture<String> {}
        static MyCompletableFuture own(MyCompletableFuture answer) { return answer; }
        static CompletionStage<String> stage(MyCompletableFuture answer) { return answer.minimalCompletionStage(); }
        public static void main(String[] x) throws Exception {
            MyCompletableFuture answer = new MyCompletableFuture();
            own(answer); stage(answer); Thread.sleep(100); System.out.print('-'); answer.complete(\"done\"); } }",
        "package a; public class Hooks { public static void after(Object result) { System.out.print(result); } }",
    ]);
    let rules =
        "rule = [{ method = 'a.Main::{own,stage}', time = true, async = true, after = 'a.Hooks::after(result)' }]";
    sandbox.weave("in", rules).succeeds();
    assert_eq!(sandbox.java("-Dclassweave.profile=profile.json -cp out a.Main").succeeds().stdout, "-donedone");
    let profile = Profile::read(sandbox.path("profile.json"));
    assert!(["a.Main::own", "a.Main::stage"].iter().all(|it| profile.method(it).total_ns >= 100 * MS), "{profile:?}");
}
