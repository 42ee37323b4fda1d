//! What a log line shows, and what it hides.

use super::{compiler, count_lines, rule, woven};
use crate::support::*;

/// The lines of `app.Shop`, without the thread and with identity hashes blanked.
fn shop_lines(sandbox: &Sandbox) -> String {
    let blank = |line: &str| match line.split_once('@') {
        Some((before, after)) => format!("{before}@{}", after.trim_start_matches(|c: char| c.is_ascii_hexdigit())),
        None => line.to_owned(),
    };
    let printed = sandbox.java("-cp out app.Shop").succeeds().stderr;
    printed.lines().map(|line| blank(line.strip_prefix("[main] ").unwrap_or(line)) + "\n").collect()
}

#[test]
fn values_are_typed_bounded_escaped_and_free_of_secrets() {
    let lines = shop_lines(&woven("app.Shop", "log = { args = true, result = true }"));
    let expected = format!(
        r#"--> app.Shop::main(args=[])
--> app.Shop::<init>(shelves=4)
<-- app.Shop::<init>
--> app.Shop::checkout(user="ann", items=3)
<-- app.Shop::checkout = 6
--> app.Shop::primitives(z=true, b=-1, c='\n', s=2, j=1099511627776, f=0.1, d=0.25)
<-- app.Shop::primitives = '\n'
--> app.Shop::login(user="ann", passWord=<hidden>, API_KEY=<hidden>, digits=1234)
<-- app.Shop::login = true
--> app.Shop::issueToken(user=<hidden>)
<-- app.Shop::issueToken = <hidden>
--> app.Shop::fail(price=1.5)
<-- app.Shop::fail threw java.lang.IllegalStateException
--> app.Shop::take(value="a\"b\\c\n\u001b[2J\u202e\ud800 😀")
--> app.Shop::take(value="{}"... (5000 chars))
--> app.Shop::take(value=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ... 90 more])
--> app.Shop::take(value=[[[[... 1 more]]]])
--> app.Shop::take(value=[SMALL, java.lang.String.class, 1.50, {{"db.password"=<hidden>}}])
--> app.Shop::take(value=notes.txt)
--> app.Shop::take(value=app.Shop$Item@)
<-- app.Shop::main
"#,
        "x".repeat(200)
    );
    assert_eq!(lines.replace("<-- app.Shop::take\n", ""), expected);
}

#[test]
fn options_change_what_is_shown() {
    let rules = [
        rule("app.Shop::checkout", "log = { args = true, result = true, redact = ['USER', 'result'] }"),
        rule("app.Shop::login", "log = { args = true, redact = 'arg3' }"),
        rule("app.Shop::issueToken", "log = { args = true, result = true, redact = false }"),
        rule("app.Shop::{take,describe}", "log = { args = true, to-string = true }"),
        rule("app.Shop::fail", "log = { message = \"100% {} sure\\n\" }"),
        rule("app.Shop::primitives", "log = true"),
        rule("app.Shop::prim*", "log = true"),
    ];
    let sandbox = Sandbox::new();
    sandbox.weave(compiler().compile(), &rules.concat()).succeeds();
    let lines = shop_lines(&sandbox);
    for expected in [
        "--> app.Shop::checkout(user=<hidden>, items=3)",
        "<-- app.Shop::checkout = <hidden>",
        "--> app.Shop::login(user=\"ann\", passWord=<hidden>, API_KEY=<hidden>, digits=<hidden>)",
        "<-- app.Shop::issueToken = \"s3cret\"",
        "--> app.Shop::take(value=item pen)",
        "100% {} sure\\n",
        "--> app.Shop::primitives",
    ] {
        assert_eq!(lines.lines().filter(|line| *line == expected).count(), 1, "{expected}\n{lines}");
    }
    assert_eq!(count_lines(&lines, "describe"), 0, "toString ran a probe:\n{lines}");
}

#[test]
fn a_result_does_not_give_away_a_secret_field() {
    let source = r#"public class Main {
        record Login(String user, String password) {}
        record Password(String value) {}
        static class Client {
            String host = "shop", apiKey = "s3cret";
            int digits = 1234;
            String host() { return host; }
            String header() { return "Bearer " + apiKey; }
            boolean isSet() { return apiKey != null; }
            int component3() { return digits; }
        }
        public static void main(String[] args) {
            new Login("ann", "s3cret").toString();
            new Password("s3cret").value();
            Client client = new Client();
            client.host(); client.header(); client.isSet(); client.component3();
        }
    }"#;
    let results = |redact: &str| {
        let rules = rule("**", &format!("log = {{ result = true, redact = {redact} }}"));
        let log = Sandbox::new().weave_and_run(java(&[("Main.java", source)]), &rules, "Main").stderr;
        Vec::from_iter(log.lines().filter_map(|line| line.split_once(" = ")).map(|(_, value)| value)).join(" ")
    };
    assert_eq!(results("'digits'"), r#"<hidden> <hidden> "shop" <hidden> true <hidden>"#);
    assert_eq!(results("false"), r#""Login[user=ann, password=s3cret]" "s3cret" "shop" "Bearer s3cret" true 1234"#);
}

#[test]
fn text_without_a_name_is_hidden_and_the_run_says_so() {
    let rules = rule("app.Shop", "log = { args = true }");
    let sandbox = Sandbox::new();
    sandbox.weave(compiler().options("-g:none").compile(), &rules).succeeds().stderr_has("no parameter names");
    let lines = shop_lines(&sandbox);
    assert!(lines.contains("--> app.Shop::login(arg0=<hidden>, arg1=<hidden>, arg2=<hidden>, arg3=1234)"), "{lines}");
    assert!(!lines.contains("s3cret"), "{lines}");

    sandbox.weave(compiler().options("-g:none -parameters").compile(), &rules).arg("--strict").succeeds();
    assert!(shop_lines(&sandbox).contains("--> app.Shop::checkout(user=\"ann\", items=3)"));
}

#[test]
fn a_probe_that_is_off_prints_and_allocates_nothing() {
    let sandbox = woven("app.Work", "log = { args = true, result = true }\ntime = true");
    let output = sandbox.java("-Dclassweave.enabled=false -cp out harness.Main allocation").succeeds();
    assert_eq!((output.stdout.as_str(), output.stderr.as_str()), ("0 bytes a call\n", ""));
}

#[test]
fn a_first_probe_on_a_full_stack_does_not_break_later_ones() {
    let sandbox = woven("app.Work", "log = { args = true }\ntime = true");
    for scenario in ["overflowFirst", "overflowSecond"] {
        let output = sandbox.java(&format!("-cp out harness.Main {scenario}")).succeeds();
        output.stderr_has("[main] --> app.Work::dive(depth=0)\n").stderr_has("  app.Work::dive(int)\n");
    }
}

#[test]
fn lines_from_threads_stay_whole() {
    let output = woven("app.Work::fibonacci", "log = true").java("-cp out harness.Main threads").succeeds();
    let is_whole = |line: &&str| line.starts_with("[worker \"") && line.ends_with("\"] --> app.Work::fibonacci");
    assert_eq!(output.stderr.lines().filter(is_whole).count(), 200 * 177);
}
