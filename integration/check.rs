//! `classweave check`: it ends as the run would, and writes nothing.

use crate::support::greeter::*;
use crate::support::*;

const FORBID_GREETING: &str = "[[rule]]\ncall = 'lib.Greeter::greet'\nforbid = true\n";

/// All that a command printed before its summary.
fn messages(output: &Output) -> Vec<&str> {
    output.stderr.lines().filter(|line| line.starts_with("error") || line.starts_with("warning")).collect()
}

#[test]
fn it_ends_as_the_run_does_and_writes_nothing() {
    let unmatched = "[[rule]]\nmethod = 'app.Nothing::*'\nlog = true\n";
    let rename = "[[rule]]\nclass = 'lib.Spare'\nrename = 'lib.Greeter'\n";
    let with_table = format!("[run]\nreport = 'report.json'\ncache-dir = 'cache'\n{LOG_ALL}");
    for (rules, line, status) in [
        (LOG_ALL, "app.jar -o out.jar", 0),
        (LOG_ALL, "tree -o out", 0),
        (LOG_ALL, "tree app.jar -o out.jar", 0),
        (&with_table, "app.jar -o out", 0),
        (unmatched, "app.jar -o out", 0),
        (unmatched, "app.jar -o out --strict", 1),
        (FORBID_GREETING, "app.jar -o out.jar", 1),
        (rename, "app.jar -o out.jar", 1),
        (rename, "tree -o out", 1),
        (LOG_ALL, "tree other -o out", 1),
        (LOG_ALL, "app.jar other -o out.jar", 1),
        (LOG_ALL, "app.jar -o taken", 1),
        (LOG_ALL, "damaged.jar -o out", 1),
        (LOG_ALL, "app.jar -o app.jar", 2),
        ("[[rule]]\nmetod = 'a'", "app.jar -o out", 2),
    ] {
        let sandbox = Sandbox::new();
        write_jar(sandbox.path("app.jar"), part(""));
        sandbox.copy(classes("hello"), "tree");
        sandbox.copy(classes("howdy"), "other");
        sandbox.write("taken/app.jar", "mine");
        sandbox.write("damaged.jar", &sandbox.read("app.jar")[..300]);
        sandbox.rules(rules);
        let state = || (entries(sandbox.root()), sandbox.root().read_dir().unwrap().count());
        let before = state();
        let checked = sandbox.classweave("check").words(line).exits_with(status);
        assert!(state() == before, "{line} wrote something");
        let run = sandbox.classweave("run").words(line).exits_with(status);
        assert_eq!(messages(&checked), messages(&run), "{line}");
    }
}

#[test]
fn with_no_output_each_input_is_judged_where_it_lies() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("a/classes.jar"), part("app/"));
    let versioned = ("META-INF/versions/9/lib/Spare.class".to_owned(), part("lib/")["lib/Spare.class"].clone());
    write_jar(sandbox.path("b/classes.jar"), part("lib/").into_iter().chain([versioned]));
    let check = || sandbox.classweave("check a/classes.jar b/classes.jar");
    sandbox.rules(LOG_ALL);
    check().succeeds().stderr_has("would succeed, and change 4 of 4 classes");
    check().arg("--classes-only").succeeds().stderr_has("3 of 3 classes");
    sandbox.rules(&format!("[run]\noutput = 'out'\n{LOG_ALL}"));
    check().exits_with(1).stderr_has("classes.jar would be written twice");
    check().arg("--no-output").succeeds();
    sandbox.rules(FORBID_GREETING);
    check().exits_with(1).stderr_has("app.Main::main").stderr_has("A run would fail");
}

#[test]
fn with_a_cache_it_looks_only_at_what_changed_even_after_a_failure() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("app.jar"), part("app/"));
    let rules = format!("{LOG_ALL}[[rule]]\ncall = 'java.lang.System::exit'\nforbid = true\n");
    let exits = "package lib; public class Greeter { public static String greet() { System.exit(1); return null; } }";
    let exiting = entries(java(&[("Greeter.java", exits)]));
    let howdy = entries(classes("howdy"));
    for (greeter, status, transformed) in
        [(&howdy, 0, 3), (&howdy, 0, 0), (&exiting, 1, 1), (&exiting, 1, 1), (&howdy, 0, 1)]
    {
        let mut library = part("lib/");
        library.insert("lib/Greeter.class".into(), greeter["lib/Greeter.class"].clone());
        write_jar(sandbox.path("lib.jar"), library);
        sandbox
            .rules(&rules)
            .classweave("check app.jar lib.jar --cache-dir cache --report report.json")
            .exits_with(status);
        assert_eq!(sandbox.report()["classes"]["transformed"], transformed);
    }
}
