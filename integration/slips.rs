//! A name in a rule that is one letter off never passes in silence.

use crate::support::*;

fn shop() -> Sandbox {
    let sandbox = Sandbox::with_java(&[
        "package shop; public @interface Private {}",
        "package shop; public class Hooks { public static void seen() {} }",
        "package shop; public class Vault { void setCombinationLock() {} @Private void unlock(String password) { System.nanoTime(); } }",
        "package shop; public class Basket { int count; void empty() { count = 0; } }",
    ]);
    sandbox.jar("shop.jar", "in", None);
    sandbox
}

fn run(sandbox: &Sandbox, keys: &str) -> Process {
    sandbox.weave("shop.jar", &format!("rule = [{{ {keys} }}]"))
}

/// The word with a letter added, dropped, changed and swapped.
fn slips(word: &str) -> [String; 4] {
    let (start, end) = word.split_at(1);
    let (first, second, rest) = (&end[..1], &end[1..2], &end[2..]);
    [format!("q{end}"), format!("{second}{rest}"), format!("q{second}{rest}"), format!("{second}{first}{rest}")]
        .map(|end| format!("{start}{end}"))
}

#[test]
fn every_slip_in_every_key_fails_and_shows_the_real_name() {
    let sandbox = shop();
    for (keys, word) in [
        ("class = ['shop.Basket', 'shop.%'], access = 'final'", "Vault"),
        ("class = 'shop.{Basket,%}', access = 'final'", "Vault"),
        ("class = ['shop.Basket', '%.V*'], access = 'final'", "shop"),
        ("method = ['shop.Basket::empty', '**::%'], before = 'shop.Hooks::seen'", "unlock"),
        ("method = ['shop.Basket::empty', '@shop.%'], before = 'shop.Hooks::seen'", "Private"),
        ("method = 'shop.*', calls = ['java.lang.System::nanoTime', 'shop.Basket::%'], access = 'public'", "empty"),
        ("call = 'java.lang.System::%', forbid = true", "exit"),
        ("call = 'java.lang.System::exit', in = 'shop.%', forbid = true", "Vault"),
        ("call = 'java.lang.System::exit', from = '%.jar', forbid = true", "shop"),
        ("method = 'shop.*', except = 'shop.%', log = true", "Vault"),
        ("method = 'shop.*', except = '**.*%', log = true", "Basket"),
        ("method = 'shop.*', except = '**::*%*', log = true", "Combination"),
        ("call = '**::%', in = 'shop.Basket', forbid = true", "nanoTime"),
        ("call = 'java.io.Reader+::%', forbid = true", "readLine"),
        ("method = 'shop.*', except = '@shop.%', log = true", "Private"),
        ("method = 'shop.*', except = 'shop.%', log = true, optional = true", "Vault"),
        ("method = 'shop.*', log = { redact = '%' }", "password"),
    ] {
        run(&sandbox, &keys.replace('%', word)).arg("--strict").succeeds();
        for slip in slips(word) {
            let said = run(&sandbox, &keys.replace('%', &slip)).exits_with(1).stderr;
            let help = said.split("did you mean").nth(1).unwrap_or_default();
            assert!(help.contains(word) || word == "readLine", "{keys} with {slip}: {said}");
        }
    }
}

#[test]
fn a_rule_that_only_observes_warns_and_an_optional_one_says_nothing() {
    let (sandbox, methods) = (shop(), "method = ['shop.Basket', 'shop.Valt']");
    run(&sandbox, &format!("{methods}, time = true")).succeeds().stderr_has("warning").stderr_has("`shop.Vault`");
    run(&sandbox, &format!("{methods}, access = 'public', optional = true")).arg("--strict").succeeds();
}

#[test]
fn an_except_that_is_no_slip_warns_unless_it_is_a_pattern() {
    let sandbox = shop();
    run(&sandbox, "method = 'shop.*', except = 'shop.Warehouse', log = true").succeeds().stderr_has("shop.Warehouse");
    run(&sandbox, "method = 'shop.*', except = ['**.*Test', '@org.junit.Test'], log = true").arg("--strict").succeeds();
}

#[test]
fn short_words_are_no_slips() {
    let sandbox = Sandbox::with_java(&["package a; public class H { class PlainText {} class Text {} }"]);
    sandbox
        .weave("in", "rule = [{ method = 'a.*', except = ['**.R', '**.*Test'], log = true }]")
        .arg("--strict")
        .succeeds();
}

#[test]
fn nothing_unrelated_switches_the_checks_off() {
    let sandbox = shop();
    let slip = "{ method = 'shop.*', except = 'shop.*::unlok', log = true }";
    let subclass = "{ class = 'shop.Basket', subclass = 'shop.Big' }";
    sandbox.weave("in", &format!("rule = [{subclass}, {slip}]")).exits_with(1).stderr_has("::unlock`");

    let rename = "{ class = 'shop.Basket', rename = 'shop.Cart' }";
    sandbox.weave("in", &format!("rule = [{rename}]")).succeeds();
    sandbox.rules(&format!("rule = [{rename}, {slip}]")).classweave("check out").exits_with(1).stderr_has("::unlock`");

    let sandbox =
        Sandbox::with_java(&["package a; public class Repo extends Absent { void save() {} } class Absent {}"]);
    std::fs::remove_file(sandbox.path("in/a/Absent.class")).unwrap();
    sandbox.weave("in", "rule = [{ call = 'a.Repo::svae', forbid = true }]").exits_with(1).stderr_has("::save`");
    sandbox.weave("in", "rule = [{ call = 'a.Repo::inherited', forbid = true }]").succeeds();
}

#[test]
fn a_name_may_be_in_a_later_version_of_its_class() {
    let sandbox = Sandbox::with_java(&["package a; public class V { void old() {} }"]);
    let later = Sandbox::with_java(&["package a; public class V { void old() {} void added() {} }"]);
    sandbox.copy(later.path("in"), "in/META-INF/versions/11");
    sandbox
        .weave("in", "rule = [{ method = ['a.V::added', 'a.V::old'], access = 'public' }]")
        .arg("--strict")
        .succeeds();
}

#[test]
fn variants_are_checked_against_the_rules_or_the_project() {
    let (sandbox, keys) = (shop(), "method = 'shop.*', time = true, variants = 'debug'");
    run(&sandbox, keys).words("--variant debgu").exits_with(2).stderr_has("did you mean \"debug\"");
    run(&sandbox, keys).words("--variant release").succeeds();
    run(&sandbox, keys).words("--variant debug2 --declared-variant debug2 --declared-variant debug").succeeds();
    run(&sandbox, &keys.replace("debug", "debg"))
        .words("--declared-variant debug")
        .exits_with(1)
        .stderr_has("\"debug\"");
}

#[test]
fn an_empty_rule_file_fails_unless_frames_are_asked_for() {
    let sandbox = shop();
    for text in ["", "\u{feff}\r\n  "] {
        sandbox.weave("in", text).exits_with(1).stderr_has("classweave.toml: this rule file is empty");
        sandbox.weave("in", text).words("--frames all").succeeds();
    }
}

#[test]
fn under_shared_rules_only_the_names_of_known_packages_are_judged() {
    let sandbox = shop();
    let elsewhere = "class = ['shop.Basket', 'billing.Invoice'], access = 'final'";
    run(&sandbox, elsewhere).exits_with(1).stderr_has("billing.Invoice");
    run(&sandbox, elsewhere).words("--shared-rules --strict").succeeds();
    run(&sandbox, &elsewhere.replace("billing.Invoice", "shop.Valt")).arg("--shared-rules").exits_with(1);
}

#[test]
fn a_class_with_an_absent_supertype_stops_a_rule_except_in_a_boot_jar() {
    let sandbox = Sandbox::with_java(&["package a; public class Task implements Runnable { public void run() {} }
        class Absent {} class One extends Absent { public void run() {} } class Two extends One { public void run() {} }"]);
    std::fs::remove_file(sandbox.path("in/a/Absent.class")).unwrap();
    let rules = "rule = [{ method = 'java.lang.Runnable+::run', access = 'final' }]";
    let said = sandbox.weave("in", rules).exits_with(1).stderr;
    assert_eq!(said.matches("a.Absent").count(), 1, "{said}");

    for (archive, root, launcher, status) in
        [("boot.jar", "BOOT-INF/classes", "JarLauncher", 0), ("web.war", "WEB-INF/classes", "WarLauncher", 1)]
    {
        let classes = entries(sandbox.path("in")).into_iter().map(|(name, bytes)| (format!("{root}/{name}"), bytes));
        let manifest = format!("Main-Class: org.springframework.boot.loader.launch.{launcher}\n").into_bytes();
        write_jar(sandbox.path(archive), classes.chain([("META-INF/MANIFEST.MF".to_owned(), manifest)]));
        sandbox.weave(archive, rules).exits_with(status);
    }
}
