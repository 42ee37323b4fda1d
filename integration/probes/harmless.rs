//! The runtime keeps nothing alive, holds nothing up and throws nothing.

use std::process::Stdio;

use crate::support::*;

const TIME: &str = "rule = [{ method = 'app.**', time = true }]";
const JOB: &str = "package app; public class Job implements Runnable {
    static byte[] state = new byte[1 << 20];
    void tiny() {}
    public void run() { for (int i = 0; i < 5_000; i++) tiny(); } }";

/// A host that runs `app.Job` from `out/app.jar` in this many loaders, closes each, and then does `last`.
fn deployments(rules: &str, count: usize, last: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.jar("app.jar", Compiler::java(Jdk::V8).source("app/Job.java", JOB).compile(), None);
    sandbox.weave("app.jar", rules).succeeds();
    let host = format!(
        "import java.lang.ref.*; import java.net.*; import java.util.*;
        public class Host {{
            static List<Reference<Object>> loaders = new ArrayList<>();
            static Object kept;
            static ReferenceQueue<Object> unloaded = new ReferenceQueue<>();
            static void deploy() throws Exception {{
                try (URLClassLoader loader = new URLClassLoader(new URL[] {{new java.io.File(\"out/app.jar\").toURI().toURL()}}, null)) {{
                    Thread.currentThread().setContextClassLoader(loader);
                    ((Runnable) loader.loadClass(\"app.Job\").getConstructor().newInstance()).run();
                    Thread.currentThread().setContextClassLoader(null);
                    loaders.add(new PhantomReference<>(kept = loader, unloaded));
                }}
            }}
            static void awaitCollection() throws Exception {{
                kept = null;
                for (int i = 0; i < 300 && !loaders.isEmpty(); i++) {{
                    System.gc(); Thread.sleep(50); loaders.removeIf(Reference::isEnqueued);
                }}
                System.out.print(loaders.size() + \" left\");
            }}
            public static void main(String[] x) throws Exception {{ for (int i = 0; i < {count}; i++) deploy(); {last} }} }}"
    );
    sandbox.copy(Compiler::java(Jdk::V8).source("Host.java", &host).compile(), "host");
    sandbox
}

#[test]
fn a_class_loader_can_be_collected() {
    for rules in [TIME, "rule = [{ method = 'app.Job::run', log = true }]"] {
        let sandbox = deployments(rules, 3, "awaitCollection();");
        assert_eq!(sandbox.java("-cp host Host").succeeds().stdout, "0 left", "{rules}");
        assert_eq!(sandbox.java_on(Jdk::V25, "-cp host Host").succeeds().stdout, "0 left", "{rules}");
    }
}

#[test]
fn each_collected_loader_leaves_its_profile() {
    let sandbox = deployments(TIME, 1, "awaitCollection(); deploy(); awaitCollection();");
    let output = sandbox.java("-Dclassweave.profile=p.json -Dclassweave.profile.every=50ms -cp host Host").succeeds();
    assert_eq!((output.stdout.as_str(), output.stderr.as_str()), ("0 left0 left", ""));
    sandbox.java("-Dclassweave.profile=q.json -cp host Host").succeeds();
    for file in ["p.json", "p-2.json", "q.json", "q-2.json"] {
        assert_eq!(Profile::read(sandbox.path(file)).method("app.Job::run").calls, 1, "{file}");
    }
}

#[test]
fn a_collected_loader_leaves_its_table_and_its_timeline_once() {
    // In the second, the JVM exits while the report is still being made.
    for last in ["awaitCollection();", "kept = null; Thread.sleep(500); System.gc();"] {
        let sandbox = deployments("rule = [{ method = 'app.Job::run', time = { trace = true } }]", 1, last);
        for jdk in [Jdk::V8, Jdk::V25] {
            let table = sandbox.java_on(jdk, "-cp host Host").succeeds().stderr;
            assert_eq!(table.matches("app.Job::run").count(), 1, "{table}");
            assert!(sandbox.text("classweave-trace.json").contains("app.Job::run"));
            std::fs::remove_file(sandbox.path("classweave-trace.json")).unwrap();
        }
    }
}

#[test]
fn a_closed_loader_still_reports_at_exit() {
    let sandbox = deployments("rule = [{ method = 'app.**', time = { trace = true } }]", 1, "");
    sandbox.java("-cp host Host").succeeds().stderr_has("app.Job::run").stderr_has("the timeline is in");
    assert_eq!(
        sandbox.java("-Dclassweave.profile=p-{pid}.json -Dclassweave.trace=t.json -cp host Host").succeeds().stderr,
        ""
    );
    assert!(entries(sandbox.root()).keys().any(|name| name.starts_with("p-")));
}

fn timed(members: &str) -> Sandbox {
    let sandbox =
        Sandbox::with_java(&[&format!("package app; public class Main {{ static void work() {{}} {members} }}")]);
    sandbox.weave("in", "rule = [{ method = 'app.Main::{work,flush}', time = true }]").succeeds();
    sandbox
}

#[test]
fn the_program_s_own_shutdown_hooks_are_counted_or_apologised_for() {
    for first in ["work();", ""] {
        let sandbox = timed(&format!(
            "static void flush() {{ try {{ Thread.sleep(100); }} catch (Exception e) {{}} work(); }}
             public static void main(String[] x) {{ {first} Runtime.getRuntime().addShutdownHook(new Thread(Main::flush)); }}"
        ));
        let said = sandbox.java("-Dclassweave.profile=p.json -cp out app.Main").succeeds().stderr;
        if !said.contains("too late to be reported") {
            assert_eq!(Profile::read(sandbox.path("p.json")).method("app.Main::work").calls, 2);
        }
    }
}

#[test]
fn work_that_a_shutdown_hook_hands_to_an_older_thread_is_apologised_for() {
    let sandbox = timed(
        "public static void main(String[] x) throws Exception {
            var pool = java.util.concurrent.Executors.newSingleThreadScheduledExecutor();
            pool.submit(Main::work).get();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                try {
                    while (!new java.io.File(\"p.json\").exists()) Thread.sleep(10);
                    pool.schedule(Main::work, 500, java.util.concurrent.TimeUnit.MILLISECONDS).get();
                } catch (Exception e) { throw new AssertionError(e); } }));
            System.exit(0); }",
    );
    sandbox.java("-Dclassweave.profile=p.json -cp out app.Main").succeeds().stderr_has("too late to be reported");
}

#[test]
fn a_standard_error_that_nobody_reads_does_not_stop_the_exit() {
    let sandbox = timed(
        r#"public static void main(String[] x) throws Exception {
            Thread chatter = new Thread(() -> { while (true) System.err.println("chatter"); });
            chatter.setDaemon(true); chatter.start(); work(); Thread.sleep(500);
            Thread judge = new Thread(() -> { try { Thread.sleep(60_000); } catch (Exception e) {} Runtime.getRuntime().halt(9); });
            judge.setDaemon(true); judge.start(); }"#,
    );
    let mut program = sandbox.java("-cp out app.Main").into_command().stderr(Stdio::piped()).spawn().unwrap();
    assert_eq!(program.wait().unwrap().code(), Some(0));
}

#[test]
fn ended_threads_are_let_go_though_no_new_one_comes() {
    let sandbox = timed(
        r#"static long used() { System.gc(); return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory(); }
        static void burst(int count) throws Exception {
            var all = new java.util.concurrent.CountDownLatch(count);
            var threads = new java.util.ArrayList<Thread>();
            var start = Thread.class.getMethod("startVirtualThread", Runnable.class);
            Runnable task = () -> { work(); all.countDown(); try { all.await(); } catch (Exception e) {} };
            for (int i = 0; i < count; i++) threads.add((Thread) start.invoke(null, task));
            for (Thread thread : threads) thread.join(); }
        public static void main(String[] x) throws Exception {
            burst(50_000);
            for (int i = 0; i < 300 && used() > 12 << 20; i++) Thread.sleep(50);
            System.out.print(used() >> 20 <= 12); }"#,
    );
    let output = sandbox.java_on(Jdk::V25, "-XX:+UseSerialGC -Dclassweave.profile=p.json -cp out app.Main").succeeds();
    assert_eq!(output.stdout, "true");
    assert_eq!(Profile::read(sandbox.path("p.json")).method("app.Main::work").calls, 50_000);
}

#[test]
fn a_full_heap_costs_a_count_and_no_more() {
    let sandbox = Sandbox::with_java(&[r#"package app; public class Main {
        static Object[] cache;
        static void warm() {}
        static void dropCache(String why) { cache = null; }
        static void afterwards() {}
        public static void main(String[] x) {
            String why = "full";
            warm();
            for (int size = 1 << 16; size > 0; size /= 2) {
                try { while (true) { Object[] more = new Object[size]; more[0] = cache; cache = more; } }
                catch (OutOfMemoryError full) {}
            }
            dropCache(why); afterwards(); System.out.print("recovered"); } }"#]);
    for keys in [
        "method = 'app.*', time = true",
        "method = 'app.*', time = { exact = true }",
        "method = 'app.*', log = { args = true }",
    ] {
        sandbox.weave("in", &format!("rule = [{{ {keys} }}]")).succeeds();
        let output = sandbox.java("-Xmx32m -XX:+UseSerialGC -cp out app.Main").succeeds().stderr_has("afterwards");
        assert_eq!(output.stdout, "recovered", "{keys}");
    }
}

#[test]
fn a_probe_does_not_make_a_method_too_long_to_compile() {
    // Each increment takes three bytes.
    let sandbox = Sandbox::with_java(&[&format!(
        "package app; public class Main {{ static int add(int n) {{ {} return n; }}
            public static void main(String[] x) {{ for (int i = 0; i < 20_000; i++) add(i); }} }}",
        "n++;".repeat(2_665)
    )]);
    sandbox.weave("in", TIME).succeeds().stderr_has("longer than 8,000 bytes");
    let output = sandbox.java("-Xbatch -XX:+PrintCompilation -cp out app.Main").succeeds();
    output.stdout_has("app.Main::add (7997 bytes)").stderr_has("app.Main::main");

    let named = "rule = [{ method = 'app.Main::add', time = true }]";
    sandbox.weave("in", named).succeeds().stderr_has("has grown past 8,000 bytes");
    sandbox.java("-cp out app.Main").succeeds().stderr_has("app.Main::add");
}
