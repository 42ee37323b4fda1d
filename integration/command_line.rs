//! The options, messages and exit status of `run`.

use serde_json::json;

use crate::support::greeter::*;
use crate::support::*;

#[test]
fn equal_inputs_give_equal_bytes_whatever_the_threads_and_the_path() {
    let rules = "[[rule]]\nmethod = '**'\nlog = { args = true, result = true }\ntime = true";
    let results = [1, 2, 7].map(|threads| {
        let sandbox = Sandbox::new();
        for artifact in ["commons-io", "commons-lang3", "slf4j-api"] {
            sandbox.copy(corpus_jar(artifact), format!("in/{artifact}.jar"));
        }
        sandbox.copy(Case::Java.classes(), "in/cases");
        sandbox.weave("in", rules).words(&format!("-j {threads}")).succeeds();
        sandbox.classweave(&format!("run in/slf4j-api.jar in/cases -o all.jar -j {threads}")).succeeds();
        assert!(sandbox.report()["classes"]["changed"].as_u64().unwrap() > 600);
        (entries(sandbox.path("out")), sandbox.read("all.jar"), sandbox.report())
    });
    assert!(results[0] == results[1] && results[0] == results[2]);
}

#[test]
fn with_no_rules_every_file_comes_out_as_it_went_in() {
    let sandbox = Sandbox::new();
    sandbox.copy(corpus_jar("slf4j-api"), "in/lib/slf4j.jar");
    sandbox.copy(classes("hello"), "in/classes");
    sandbox.weave("in", NO_RULES).succeeds();
    let mut output = entries(sandbox.path("out"));
    output.remove(".classweave-files").unwrap();
    assert!(output == entries(sandbox.path("in")));
}

#[test]
fn the_report_and_the_summary_count_what_was_done() {
    let sandbox = Sandbox::new();
    let rules = "[[rule]]\nname = 'greeting'\nmethod = 'lib.Greeter::greet'\nlog = true";
    let output = sandbox.weave(classes("hello"), rules).succeeds();
    assert_eq!((output.stdout.as_str(), output.stderr.lines().count()), ("", 1));
    output.stderr_has("Wrote out: changed 1 of 3 classes and 1 method (1 transformed, ");
    let expected = json!({
        "succeeded": true,
        "classes": { "seen": 3, "changed": 1, "transformed": 1 },
        "methods": { "changed": 1 },
        "rules": [{ "name": "greeting", "matches": 1 }],
        "skipped": [], "warnings": [], "errors": [], "unchecked": {},
    });
    assert_eq!(sandbox.report(), expected);
    assert_eq!(sandbox.weave(classes("hello"), rules).arg("-q").succeeds().stderr, "");
}

#[test]
fn a_warning_fails_a_strict_run_before_anything_is_written() {
    let sandbox = Sandbox::new();
    let rules = "[[rule]]\nmethod = 'lib.Greeter::gret'\nlog = true";
    let output = sandbox.weave(classes("hello"), rules).words("--strict -q").exits_with(1);
    output.stderr_has("classweave.toml:1").stderr_has("matches nothing").stderr_has("lib.Greeter::greet");
    assert!(!sandbox.path("out").exists());
    assert_eq!(sandbox.report()["succeeded"], false);
    sandbox.weave(classes("hello"), rules).succeeds().stderr_has("matches nothing");
}

#[test]
fn the_run_table_stands_in_for_the_command_line_which_wins() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello"), "project/classes");
    let table =
        "[run]\ninputs = ['classes']\noutput = 'woven.jar'\ncache-dir = 'cache'\nquiet = true\nruntime = 'jar'\n";
    sandbox.write("project/rules.toml", format!("{table}{LOG_ALL}"));
    assert_eq!(sandbox.classweave("run -r project/rules.toml").succeeds().stderr, "");
    assert!(sandbox.path("project/cache").is_dir() && sandbox.path("project/classweave-runtime.jar").is_file());
    assert_probed(&sandbox.java("-cp project/woven.jar app.Main").succeeds(), "hello");

    sandbox.classweave("run -r project/rules.toml -o out --runtime embed -v").succeeds().stderr_has("Wrote out");
    assert!(sandbox.path("out/dev").is_dir());
}

#[test]
fn time_and_log_stand_in_for_a_rule_file_or_add_to_a_named_one() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello"), "in");
    let rule = |method, action| format!("[[rule]]\nmethod = '{method}'\n{action} = true\n");
    sandbox.write("log.toml", rule("app.Main::main", "log") + &rule("lib.Greeter::greet", "log"));
    sandbox.rules(&format!("import = ['log.toml']\n{}", rule("lib.**", "time")));
    sandbox.classweave("run in -o by-file").succeeds();
    sandbox.rules("this is not read");
    for options in ["--log app.Main::main --time lib.** --log lib.Greeter::greet", "--time lib.** -r log.toml"] {
        sandbox.classweave("run in -o out").words(options).succeeds();
        assert!(entries(sandbox.path("out")) == entries(sandbox.path("by-file")));
    }
    let slip = sandbox.classweave("run in -o out --time app.** --time lib.`Gr\"'eter`").succeeds();
    slip.stderr_has("(--time:2): it matches nothing");
    sandbox.classweave("run in -o out --time app.** --production").exits_with(2);
}

#[test]
fn mistakes_have_their_exit_status() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello"), "in");
    sandbox.classweave("run in -o out").exits_with(2).stderr_has("classweave.toml");
    sandbox.rules(NO_RULES).classweave("run -o out").exits_with(2).stderr_has("no input");
    sandbox.classweave("run in -o out --compression 10").exits_with(2).stderr_has("--compression");
    sandbox.classweave("run in -o classweave.toml").exits_with(2).stderr_has("the output is an existing file");
    sandbox.classweave("run absent.jar -o out").exits_with(1).stderr_has("error: absent.jar: ");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn the_report_and_the_cache_replace_no_file_of_an_input_or_the_output() {
    let sandbox = Sandbox::new();
    sandbox.rules(LOG_ALL).copy(classes("hello"), "in");
    sandbox.write("in/settings.json", "{}");
    let before = entries(sandbox.path("in"));
    for report in ["classweave.toml", "in/app/Main.class", "in/settings.json", "out/app/Main.class", "out"] {
        sandbox.classweave("run in -o out --report").arg(report).exits_with(2).stderr_has("would overwrite");
    }
    sandbox.classweave("run in -o out --cache-dir in").exits_with(2).stderr_has("a directory of its own");
    assert!(entries(sandbox.path("in")) == before && !sandbox.path("out").exists());
    for _ in 0..2 {
        sandbox.classweave("run in -o out --report in/report.json").succeeds();
    }
}

#[test]
fn a_name_from_an_input_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("app.jar"), [("a\u{1b}[2J\r\nerror: b.class", "no class")]);
    let output = sandbox.weave("app.jar", "[[rule]]\nmethod = '**'\nlog = true\noptional = true").succeeds();
    output.stderr_has(r"app.jar!a\u{1b}[2J\r\nerror: b.class");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Sandbox::new().classweave("schema").into_command().current_dir(".").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
