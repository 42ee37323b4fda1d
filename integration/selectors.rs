//! What selectors and filters match in real compilers' output, as `explain` lists it.

use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::*;

pub static SHOP: LazyLock<PathBuf> =
    LazyLock::new(|| Compiler::java(Jdk::V17).project_sources("integration/programs/selectors/java").compile());
static BANK: LazyLock<PathBuf> =
    LazyLock::new(|| Compiler::kotlin().project_sources("integration/programs/selectors/kotlin").compile());

/// One rule's part of `explain --json`. `keys` are TOML, with `;` between them.
fn explain(classes: &PathBuf, keys: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.rules(&format!("[[rule]]\n{}", keys.replace("; ", "\n")));
    let output = sandbox.classweave("explain --json").arg(classes).output();
    serde_json::from_str::<Value>(&output.stdout).unwrap()["rules"][0].take()
}

fn listed<'a>(rule: &'a Value, key: &'a str) -> impl Iterator<Item = &'a Value> {
    rule["inputs"].as_array().unwrap().iter().flat_map(move |input| input[key].as_array().unwrap())
}

/// The matches in order of name, without the fixtures' packages.
fn matches(classes: &PathBuf, keys: &str) -> Vec<String> {
    let line = |found: &Value| match ["kind", "target", "in"].map(|key| found[key].as_str()) {
        [Some(kind), Some(target), Some(holder)] => format!("{kind} {target} in {holder}"),
        [_, target, _] => target.unwrap().to_owned(),
    };
    let short = |line: String| line.replace("shop.", "").replace("bank.", "").replace("java.lang.", "");
    let mut lines = Vec::from_iter(listed(&explain(classes, keys), "matches").map(line).map(short));
    lines.sort();
    lines
}

#[track_caller]
fn assert_methods(classes: &PathBuf, keys: &str, expected: &[&str]) {
    assert_eq!(matches(classes, &format!("log = true; {keys}")), expected, "{keys}");
}

#[track_caller]
fn assert_uses(classes: &PathBuf, keys: &str, expected: &[&str]) {
    assert_eq!(matches(classes, &format!("forbid = true; {keys}")), expected, "{keys}");
}

const RESTOCK: [&str; 2] = ["Shop::restock(String, int)", "Shop::restock(int[])"];
const TILL: [&str; 3] = ["Shop$Till::<init>()", "Shop$Till::lambda$open$0()", "Shop$Till::open()"];

#[test]
fn a_class_is_all_its_code_and_a_wildcard_name_its_methods() {
    assert_methods(&SHOP, "method = 'shop.Shop.Till'", &TILL);
    assert_methods(&SHOP, "method = '**.Till'", &TILL);
    assert_methods(&SHOP, "method = 'shop.Shop.Till::*'", &TILL[1..]);
    assert_methods(&SHOP, "method = 'shop.Shop::{<init>,<clinit>}'", &["Shop::<clinit>()", "Shop::<init>()"]);
    assert_methods(&SHOP, "method = ['**::restock', 'shop.Shop::re*(.., int)']", &RESTOCK);
}

#[test]
fn a_bridge_is_matched_only_when_singled_out() {
    assert_methods(&SHOP, "method = 'shop.Shop::compareTo'", &["Shop::compareTo(Shop)"]);
    assert_methods(&SHOP, "method = 'shop.Shop::compareTo(Object)'", &["Shop::compareTo(Object)"]);
    assert_methods(&SHOP, "method = 'bridge shop.Shop'", &["Shop::compareTo(Object)"]);
    assert_methods(&SHOP, "method = 'java.lang.Comparable+::compareTo(Object)'", &["Shop::compareTo(Shop)"]);
}

#[test]
fn annotations_and_modifiers() {
    assert_methods(&SHOP, "method = '@shop.Shop.Timed'", &[TILL[2], RESTOCK[0]]);
    assert_methods(&SHOP, "method = '!@Timed shop.Shop::restock'", &RESTOCK[1..]);
    assert_methods(&SHOP, "method = 'private !lambda **'", &["Shop::announce(String)"]);
    assert_eq!(matches(&SHOP, "access = 'public'; class = 'protected static **'"), ["Shop$Till"]);
    assert_eq!(matches(&SHOP, "access = 'public'; class = 'interface !annotation shop.*'"), ["Shop$Listener"]);
    assert_eq!(matches(&SHOP, "access = 'public'; field = ['volatile **', '@Timed']"), ["Shop::owner", "Shop::stock"]);
}

#[test]
fn a_repeated_annotation_is_found_in_its_container() {
    let source = "@java.lang.annotation.Repeatable(Roles.class) @interface Role { int value(); }
        @interface Roles { Role[] value(); }
        class Some { @Role(1) void once() {} @Role(1) @Role(2) void twice() {} void never() {} }
        @Role(1) @Role(2) class All { void any() {} }";
    let classes = java(&[("Some.java", source)]);
    assert_methods(&classes, "method = '@Role'", &["All::any()", "Some::once()", "Some::twice()"]);
    assert_methods(&classes, "method = '!@Role Some::*'", &["Some::never()"]);
}

#[test]
fn subtypes_include_lambdas_and_method_references() {
    let lambda = "lambda Shop$Listener::on(Object) in Shop::listeners()";
    for selector in ["on", "on(Object)", "on(String)"] {
        let keys = format!("method = 'shop.Shop.Listener+::{selector}'");
        assert_methods(&SHOP, &keys, &["Shop$1::on(String)", lambda, lambda]);
    }
    assert_eq!(matches(&SHOP, "access = 'public'; class = 'java.lang.Runnable+'"), ["Shop$Worker"]);
}

#[test]
fn an_implementation_inherited_from_outside_the_type_is_reported() {
    let rule = explain(&SHOP, "log = true; method = 'java.io.Closeable+::close'");
    assert_eq!(Vec::from_iter(listed(&rule, "notes").map(|note| &note["target"])), ["shop.Shop$Gate::close()"]);
    let rule = explain(&SHOP, "log = true; method = ['java.io.Closeable+::close', 'shop.Shop$Door::close()']");
    assert_eq!((rule["matches"].as_u64(), listed(&rule, "notes").count()), (Some(1), 0));
}

#[test]
fn a_missing_supertype_is_reported_unless_it_cannot_matter() {
    let sandbox = Sandbox::new();
    let classes = sandbox.copy(&*SHOP, "classes");
    std::fs::remove_file(classes.join("shop/Shop$Listener.class")).unwrap();
    let missing = |selector: &str| {
        let rule = explain(&classes, &format!("log = true; method = '{selector}'"));
        let notes = rule["notes"].as_array().unwrap().iter();
        notes.filter(|note| note["target"] == "shop.Shop$Listener").count()
    };
    assert_eq!(missing("java.util.EventListener+::*"), 1);
    // No interface extends a class.
    assert_eq!(missing("java.lang.Thread+::*"), 0);
}

#[test]
fn except_names_a_region_of_source() {
    let printing = "method = '**'; calls = 'java.io.PrintStream::println'";
    let all = ["Shop$1::on(String)", "Shop::announce(String)", "Shop::lambda$listeners$0(String)"];
    assert_methods(&SHOP, printing, &all);
    assert_methods(&SHOP, &format!("{printing}; except = 'shop.Shop::listeners'"), &all[1..2]);
    assert_methods(&SHOP, &format!("{printing}; except = 'private'"), &[all[0], all[2]]);
    assert_methods(&SHOP, &format!("{printing}; except = 'shop.Shop'"), &[]);
    assert_methods(&SHOP, "method = ['shop.Shop.Till', '**::restock']; except = '@Timed'", &RESTOCK[1..]);
}

#[test]
fn filters_on_code_and_input() {
    assert_methods(&SHOP, "method = '**'; has = 'loop'", &RESTOCK[1..]);
    assert_methods(&SHOP, "method = '**'; has = ['lock', 'loop']", &RESTOCK);
    assert_methods(&SHOP, "method = 'shop.Shop::{<init>,getStock,restock}'; trivial = false", &RESTOCK);
    let sandbox = Sandbox::new();
    let jar = sandbox.path("shop-1.0.jar");
    write_jar(&jar, entries(&*SHOP).into_iter().map(|(name, bytes)| (format!("BOOT-INF/classes/{name}"), bytes)));
    assert_methods(&jar, "method = 'shop.Shop::restock'; from = 'shop-*.jar'", &RESTOCK);
    assert_methods(&jar, "method = 'shop.Shop::restock'; from = 'bank-*.jar'", &[]);
}

#[test]
fn use_sites_include_inherited_members_and_references() {
    let sleeps = [
        "call Shop$Worker::sleep(long) in Shop$Worker::rest()",
        "call Thread::sleep(long) in Shop::restock(String, int)",
    ];
    assert_uses(&SHOP, "call = 'java.lang.Thread::sleep'", &sleeps);
    assert_uses(&SHOP, "call = 'static java.lang.Thread::*'; in = '@Timed'", &sleeps[1..]);
    assert_uses(&SHOP, "call = 'shop.Shop::*'", &["reference Shop::announce(String) in Shop::listeners()"]);
    assert_uses(&SHOP, "call = 'java.util.Collection::clear'", &[]);
    assert_uses(
        &SHOP,
        "call = 'java.util.Collection+::clear'; in = '**::open'",
        &["call java.util.List::clear() in Shop$Till::lambda$open$0()"],
    );
    assert_uses(&SHOP, "write = 'shop.Shop::stock'", &["write Shop::stock in Shop::restock(int[])"]);
    assert_uses(&SHOP, "read = '@Timed'", &["read Shop::owner in Shop::lambda$listeners$0(String)"]);
    let threads = [
        "new Thread::<init>() in Shop$Worker::<init>()",
        "reference Thread::<init>() in Shop$Worker::rest()",
        "super Thread::<init>(Runnable) in Shop$Worker::<init>()",
    ];
    assert_uses(&SHOP, "new = 'java.lang.Thread'", &threads);
    assert_uses(&SHOP, "new = 'java.lang.Thread(Runnable)'", &threads[2..]);
}

#[test]
fn each_kotlin_function_counts_once() {
    let expected = [
        "Audited::audit()",
        "Bank$Companion::open()",
        "Bank$later$1::invokeSuspend(Object)",
        "Bank::`is it (really) open`()",
        "Bank::deposit-5CMIetg(long)",
        "Bank::greet(String)",
        "Bank::is_it__really__open$lambda$0()",
        "Bank::later()",
        "Bank::load(int)",
        "Bank::locked(int)",
        "Bank::reset$main()",
        "BankKt::pause()",
        "BankKt::visit()",
    ];
    assert_methods(&BANK, "method = '**::*'; except = 'bank.Cents'", &expected);
    let rule = explain(&BANK, "log = true; method = '**::{locked,task,run,retryOnce,pausing}'");
    let inline = [
        "bank.Bank::locked(kotlin.jvm.functions.Function0)",
        "bank.BankKt$task$1::run()",
        "bank.BankKt::task(kotlin.jvm.functions.Function0)",
        "bank.BankKt::retryOnce(kotlin.jvm.functions.Function0)",
        "bank.BankKt::pausing(kotlin.jvm.functions.Function0)",
    ];
    assert_eq!(Vec::from_iter(listed(&rule, "notes").map(|note| &note["target"])), inline);
}

#[test]
fn kotlin_is_selected_by_its_source_names() {
    assert_methods(
        &BANK,
        "method = 'bank.Bank::{deposit,reset}'",
        &["Bank::deposit-5CMIetg(long)", "Bank::reset$main()"],
    );
    assert_methods(&BANK, "method = 'bank.Cents::toString'", &["Cents::toString-impl(long)"]);
    assert_methods(&BANK, "method = 'bank.Bank::open'", &["Bank$Companion::open()"]);
    assert_methods(&BANK, "method = '**.Bank::open*'", &["Bank$Companion::open()"]);
    assert_uses(&BANK, "call = 'bank.Bank::open'", &["call Bank$Companion::open() in BankKt::visit()"]);
    // Resuming a function is no call of it.
    assert_uses(&BANK, "call = 'bank.BankKt::visit'", &[]);
    assert_methods(&BANK, "method = 'suspend **'", &["Bank::load(int)", "BankKt::pause()", "BankKt::visit()"]);
    assert_methods(&BANK, "method = 'bank.Bank::load(int)'; calls = 'bank.BankKt::pause()'", &["Bank::load(int)"]);
    assert_uses(
        &BANK,
        "call = 'bank.BankKt::pause'; in = 'bank.Bank::load'",
        &["call BankKt::pause() in Bank::load(int)"],
    );
    let stub = "call Bank::greet$default(Bank, String, int, Object) in Bank$Companion::open()";
    assert_uses(&BANK, "call = 'bank.Bank::greet(String)'; in = 'bank.Bank::open'", &[stub]);
}

#[test]
fn every_listed_method_of_a_real_jar_pastes_back() {
    let jar = kotlin_library("kotlinx-coroutines-core-jvm");
    let targets = |keys: &str| {
        Vec::from_iter(
            listed(&explain(&jar, &format!("log = true; {keys}")), "matches").map(|found| found["target"].clone()),
        )
    };
    let all = targets("method = 'kotlinx.coroutines.channels.**'");
    assert!(all.len() > 400, "{}", all.len());
    assert_eq!(targets(&format!("method = {}", Value::from(all.clone()))), all);
}
