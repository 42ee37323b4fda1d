//! Suspend functions under real kotlinx.coroutines: one call is one entry, one exit and one timed call.

use std::path::PathBuf;

use super::{MS, count_lines, rule, runtime_classes};
use crate::support::*;

const BOTH: &str = "log = { args = true, result = true }\ntime = { trace = true }";

/// What `programs/coroutines` prints. The lines that name a thread show that resumptions are dispatched as before.
const PRINTED: &str = "tail2\n2\npool then main\nboom\n2\n20000\n5\ntrue\n1 on main\n3\nbase7!open39\n4\n6\n42\n[2, 3]\n\
                       5\n1 on outside\ntrue\n";

/// Each function's signature, its arguments and how its exit line ends. All of them wait at least 40 ms.
const WAITING: [(&str, &str, &str); 15] = [
    ("Main::tailCall(String)", "name=\"tail\"", " = \"tail2\""),
    ("Main::tailDelay(long)", "millis=40", ""),
    ("Main::hopsThreads(kotlinx.coroutines.CoroutineDispatcher)", "to=", " = \"pool\""),
    ("Main::failsLater(String)", "why=\"boom\"", " threw java.lang.IllegalStateException"),
    ("Main::failsInTail(String)", "why=\"boom\"", " threw java.lang.IllegalStateException"),
    ("Main::cancelled(int)", "id=1", " threw kotlinx.coroutines.JobCancellationException"),
    ("Main::cancelledInTail(int)", "id=2", " threw kotlinx.coroutines.JobCancellationException"),
    ("Main::withDefault(int)", "n=5", " = 5"),
    ("Main::mangled(int)", "length=3", " = 3"),
    ("Base::load(int)", "id=7", " = \"base7\""),
    ("Base::openTail(int)", "id=3", " = \"open3\""),
    ("Source::fetch(int)", "id=4", " = 4"),
    ("Holder$Companion::inCompanion(int)", "id=5", " = 5"),
    ("Single::inObject(int)", "id=6", " = 6"),
    ("Lambda$body$1::invokeSuspend(Object)", ")", " = 42"),
];

fn libraries() -> [PathBuf; 2] {
    ["kotlin-stdlib", "kotlinx-coroutines-core-jvm"].map(kotlin_library)
}

fn program() -> PathBuf {
    Compiler::kotlin().project_sources("integration/programs/coroutines").libraries(&libraries()[1..]).compile()
}

/// Runs the program, checks what it prints, and returns its stderr.
#[track_caller]
fn run(sandbox: &Sandbox, path: impl IntoIterator<Item = PathBuf>) -> String {
    let output = sandbox.java("-Dclassweave.profile=profile.json -cp").arg(class_path(path)).arg("co.Main").succeeds();
    assert_eq!(output.stdout, PRINTED);
    output.stderr
}

fn with_libraries(classes: PathBuf) -> impl Iterator<Item = PathBuf> {
    libraries().into_iter().chain([classes])
}

#[test]
fn each_kind_has_one_entry_one_exit_and_its_whole_duration() {
    let sandbox = Sandbox::new();
    sandbox.weave(program(), &rule("co.**", BOTH)).succeeds();
    let log = run(&sandbox, with_libraries(sandbox.path("out")));
    let profile = Profile::read(sandbox.path("profile.json"));
    for (signature, arguments, ending) in WAITING {
        let name = format!("co.{}", signature.split('(').next().unwrap());
        let is_about = |line: &&str| line.split(['(', ' ']).any(|word| word == name);
        let lines: Vec<_> = log.lines().filter(is_about).collect();
        let (entry, exit) = (format!("--> {name}({arguments}"), format!("<-- {name}{ending}"));
        assert!(
            matches!(lines[..], [first, last] if first.contains(&entry) && last.ends_with(&exit)),
            "{name}: {lines:?}"
        );
        let timed = profile.method(&format!("co.{signature}"));
        assert!(timed.calls == 1 && timed.total_ns >= 40 * MS && timed.max_ns == timed.total_ns, "{timed:?}");
    }
    for (part, times) in [
        ("::inCompanion", 2),
        ("--> co.Main::stateMachine(name=", 2),
        ("<-- co.Main::neverSuspends = 2", 1),
        ("--> co.Main::login(user=\"ann\", password=<hidden>)", 1),
        ("<-- co.Main::recurses", 20_001),
        ("--> co.Main::echo(continuation=", 1),
        ("$completion", 0),
        ("COROUTINE_SUSPENDED", 0),
    ] {
        assert_eq!(count_lines(&log, part), times, "{part}");
    }
    assert_eq!(profile.method("co.Main::recurses").calls, 20_001);
    assert!(profile.method("co.Main::recurses").total_ns <= profile.method("co.Main::main()").total_ns);
    running_time_leaves_out_waiting_and_includes_callees(&sandbox);
}

fn running_time_leaves_out_waiting_and_includes_callees(sandbox: &Sandbox) {
    let profile = read_json(sandbox.path("profile.json"));
    for name in ["co.Main::works()", "co.Main::waitsForWork()"] {
        let method = profile["methods"].as_array().unwrap().iter().find(|method| method["method"] == name).unwrap();
        let [running, total] = ["running_ns", "total_ns"].map(|key| method[key].as_u64().unwrap());
        assert!(running >= 40 * MS && running < total, "{method}");
    }
    sandbox.classweave("report profile.json --folded stacks.txt").succeeds().stdout_has("running");
    for line in sandbox.text("stacks.txt").lines().filter(|line| line.contains("::works()")) {
        assert!(line.contains("co.Main::waitsForWork();co.Main::works()"), "{line}");
    }
}

#[test]
fn kotlins_own_libraries_can_be_timed_as_well() {
    let sandbox = Sandbox::new();
    sandbox.weave(program(), &rule("**", "time = true")).args(libraries()).succeeds();
    run(&sandbox, [sandbox.path("out"), sandbox.path("out/*")]);
    let profile = Profile::read(sandbox.path("profile.json"));
    assert!(profile.method("kotlinx.coroutines.DelayKt::delay(long)").max_ns >= 40 * MS);
    assert_eq!(profile.method("co.Main::stateMachine").calls, 2);
}

#[test]
fn a_second_weaving_follows_the_same_calls() {
    let sandbox = Sandbox::new();
    sandbox.weave(program(), &rule("co.**", "time = true")).succeeds();
    sandbox.rules(&rule("co.**", "time = true\nlog = { result = true }")).classweave("run out -o again").succeeds();
    let log = run(&sandbox, with_libraries(sandbox.path("again")));
    let profile = Profile::read(sandbox.path("profile.json"));
    for name in ["co.Main::tailCall", "co.Base::load", "co.Lambda$body$1::invokeSuspend"] {
        assert_eq!((count_lines(&log, name), profile.method(name).calls), (2, 1), "{name}");
    }
}

#[test]
fn hooks_run_once_around_each_whole_call() {
    let hooks = r#"public class Hooks {
        public static long begin(String site) { return System.nanoTime(); }
        public static void end(String site, long start) {
            System.err.println(site + " " + (System.nanoTime() - start));
        }
    }"#;
    let hooks = java(&[("Hooks.java", hooks)]);
    let rules = "[[rule]]\nmethod = ['suspend co.**::*', 'co.Lambda$body$1::invokeSuspend']\n\
                 before = 'Hooks::begin(site)'\nfinally = 'Hooks::end(site, token)'\ntime = true";
    let sandbox = Sandbox::new();
    sandbox.weave(program(), rules).arg("--classpath").arg(class_path(with_libraries(hooks.clone()))).succeeds();
    let printed = run(&sandbox, with_libraries(sandbox.path("out")).chain([hooks]));
    for (signature, ..) in WAITING {
        let prefix = format!("co.{signature} ");
        let nanos: Vec<u64> = printed.lines().filter_map(|line| line.strip_prefix(&prefix)?.parse().ok()).collect();
        assert!(matches!(nanos[..], [only] if only >= 40 * MS), "{signature}: {nanos:?}");
    }
}

#[test]
fn a_runtime_that_cannot_link_to_kotlin_says_so_and_the_program_runs() {
    let sandbox = Sandbox::new();
    sandbox.weave(program(), &rule("co.**", "time = true")).words("--runtime none").succeeds();
    let classes = classweave::runtime::CLASSES.iter().copied();
    write_jar(sandbox.path("runtime.jar"), classes.filter(|(path, _)| !path.contains("Continuations")));
    let java = sandbox.java("-Xbootclasspath/a:runtime.jar");
    let output = java.arg("-cp").arg(class_path(with_libraries(sandbox.path("out")))).arg("co.Main").succeeds();
    assert_eq!(output.stdout, PRINTED);
    assert_eq!(count_lines(&output.stderr, "followed only until they suspend"), 1);
}

#[test]
fn calls_are_followed_when_kotlin_is_in_class_loaders_below_the_runtime() {
    let host = r#"import java.net.*;
        public class Host {
            public static void main(String[] paths) throws Exception {
                URL[] urls = new URL[paths.length];
                for (int i = 0; i < urls.length; i++) urls[i] = new java.io.File(paths[i]).toURI().toURL();
                for (int plugin = 0; plugin < 2; plugin++) {
                    Class<?> main = new URLClassLoader(urls).loadClass("co.Main");
                    main.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
                }
            }
            public static void end(String site) { System.err.println("ended " + site); }
        }"#;
    let (host, sandbox) = (java(&[("Host.java", host)]), Sandbox::new());
    let rules = rule("co.Main::{tailCall,stateMachine}", "log = { result = true }\nfinally = 'Host::end(site)'");
    let weaving = sandbox.weave(program(), &rules).words("--runtime none --classpath");
    weaving.arg(class_path(with_libraries(host.clone()))).succeeds();
    let java = sandbox.java("-cp").arg(class_path([host, runtime_classes()])).arg("Host");
    let output = java.args(with_libraries(sandbox.path("out"))).succeeds();
    assert_eq!(output.stdout, PRINTED.repeat(2));
    for (part, times) in [("<-- co.Main::tailCall = \"tail2\"", 2), ("ended co.Main::stateMachine", 4)] {
        assert_eq!(count_lines(&output.stderr, part), times, "{}", output.stderr);
    }
}
