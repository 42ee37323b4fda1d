//! What the verifier finds, and how it says so.

use std::collections::BTreeMap;

use super::hotspot::link_errors;
use crate::support::*;

/// The words expected of each class that has a `finding:` line, by its path.
fn expected_findings(listing: &str) -> BTreeMap<String, &str> {
    let notes = listing.split("// finding: ").skip(1).map(|rest| rest.split_once('\n').unwrap());
    notes.map(|(words, class)| (class.split(' ').nth(1).unwrap().replace('.', "/") + ".class", words)).collect()
}

#[test]
fn corners_are_judged_as_hotspot_judges_them() {
    let (sandbox, file) = (Sandbox::new(), project_path("integration/programs/verify/corners.cw"));
    sandbox.classweave("assemble --no-verify -o classes").arg(&file).succeeds();
    let (listing, mut classes) = (sandbox.text(file), entries(sandbox.path("classes")));
    classes.retain(|path, _| path.ends_with(".class"));
    write_jar(sandbox.path("all.jar"), &classes);
    let found = sandbox.classweave("verify all.jar").exits_with(1).stdout;
    let trials = Vec::from_iter(classes.iter().map(|(path, bytes)| (&**path, &**bytes)));
    let (expected, mut faults) = (expected_findings(&listing), Vec::new());
    for (path, error) in classes.keys().zip(link_errors(Jdk::V25, &trials, &[sandbox.path("all.jar")])) {
        let finding = found.lines().find(|line| line.starts_with(&format!("all.jar!{path}: ")));
        let is_right = match expected.get(path) {
            Some(words) => {
                finding.is_some_and(|it| it.contains(words)) && error.is_some() != path.starts_with("android/")
            }
            None => finding.is_none() && error.is_none(),
        };
        faults.extend((!is_right).then(|| format!("{path}\n  verify: {finding:?}\n  HotSpot: {error:?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(found.lines().count(), expected.len());
}

/// `total` passes on a `shop.Basket` as a `Number`, which is right only if it extends that.
const TILL: &str = r#"
    public class shop.Till {
        source "Till.java"
        static method total(shop.Basket): java.lang.Number {
            line 7
            aload_0
            line 8
            areturn
        }
    }"#;

fn till_with(basket: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in [("till", TILL), ("basket", basket)] {
        sandbox.write("source.cw", text);
        sandbox.classweave("assemble source.cw -o").arg(name).succeeds();
    }
    write_jar(sandbox.path("till.jar"), [("shop/Till.class", sandbox.read("till/shop/Till.class"))]);
    sandbox
}

const PLAIN_BASKET: &str = "class shop.Basket {\n}";
const NUMBER_BASKET: &str = "class shop.Basket extends java.lang.Number {\n}";

#[test]
fn a_finding_names_its_place_and_both_types() {
    let output = till_with(PLAIN_BASKET).classweave("verify till.jar --classpath basket").exits_with(1);
    assert_eq!(
        output.stdout,
        "till.jar!shop/Till.class: shop.Till::total(shop.Basket): areturn at offset 1 (Till.java:8): \
         expected java.lang.Number, found shop.Basket\n"
    );
    assert_eq!(output.stderr, "Verified 1 class: 1 finding in 1 class\n");
}

#[test]
fn checks_that_a_missing_class_prevents_are_counted() {
    let sandbox = till_with(NUMBER_BASKET);
    let counted = "1 check could not be made because of 1 missing class; use --classpath or --jdk to say \
             where to look\n  shop.Basket (1)\n";
    sandbox.classweave("verify till.jar").succeeds().stderr_has(&format!("warning: {counted}"));
    sandbox.classweave("verify till.jar --strict").exits_with(1).stderr_has(&format!("error: {counted}"));
    let complete = sandbox.classweave("verify till.jar --strict --classpath basket").succeeds();
    assert_eq!(complete.stderr, "Verified 1 class: no findings\n");
    // The second run takes the class from the cache.
    for _ in 0..2 {
        sandbox.weave("till.jar", TIME).arg("--verify").succeeds().stderr_has(counted);
    }
}

const TIME: &str = "[[rule]]\nmethod = 'shop.Till'\ntime = true";

#[test]
fn run_with_verify_writes_nothing_if_a_changed_class_fails() {
    let sandbox = till_with(PLAIN_BASKET);
    let failed = sandbox.weave("till.jar", TIME).words("--verify --classpath basket").exits_with(1);
    let failed = failed.stderr_has("shop.Till::total(shop.Basket): it fails verification: ");
    failed.stderr_has("(Till.java:8): expected java.lang.Number, found shop.Basket (in till.jar)");
    assert!(!sandbox.path("out").exists());
    sandbox.weave("till.jar", NO_RULES).words("--verify --classpath basket").succeeds();
    sandbox.weave("till.jar", TIME).words("--classpath basket").succeeds();
}

#[test]
fn a_damaged_file_is_a_finding_and_the_others_are_still_verified() {
    let sandbox = till_with(PLAIN_BASKET);
    sandbox.write("basket/Cut.class", &sandbox.read("till/shop/Till.class")[..40]);
    let output = sandbox.classweave("verify till.jar basket").exits_with(1);
    output.stdout_has("Cut.class: ").stderr_has("Verified 3 classes: 2 findings in 2 classes");
}

#[test]
fn a_version_from_the_future_is_checked_with_a_warning() {
    let sandbox = till_with("class shop.Basket {\nversion 200\n}");
    sandbox.classweave("verify basket").succeeds().stderr_has("warning: 1 class had a class file version newer than ");
}
