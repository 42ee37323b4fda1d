//! How much a second run does.

use std::fs;

use super::{assert_same, modified, overwrite_unnoticed, transformed};
use crate::support::greeter::*;
use crate::support::*;

#[test]
fn one_changed_class_is_the_only_one_transformed() {
    let sandbox = Sandbox::new();
    let save = |greeting| {
        let classes = entries(classes(greeting));
        write_jar(sandbox.path("jar/app.jar"), &classes);
        write_jar(sandbox.path("nested/app.war"), [("WEB-INF/lib/app.jar", sandbox.read("jar/app.jar"))]);
        classes.iter().for_each(|(name, bytes)| drop(sandbox.write(format!("tree/{name}"), bytes)));
    };
    let run = |expected| {
        for line in ["jar -o out1", "nested -o out2", "tree -o out3", "tree -o out4.jar"] {
            sandbox.rules(LOG_ALL).classweave("run --report report.json").words(line).succeeds();
            assert_eq!(
                (transformed(&sandbox), &sandbox.report()["classes"]["changed"]),
                (expected, &3.into()),
                "{line}"
            );
        }
    };
    save("hello");
    run(3);
    run(0);
    save("hello");
    run(0);
    save("howdy");
    run(1);
    for path in ["out1/app.jar", "out3", "out4.jar"] {
        assert_probed(&sandbox.java(&format!("-cp {path} app.Main")).succeeds(), "howdy");
    }
}

#[test]
fn new_content_with_the_old_size_and_time_is_seen() {
    let sandbox = Sandbox::new();
    let big = ("padding".to_owned(), vec![0; 1 << 20]);
    let jar = |greeting| entries(classes(greeting)).into_iter().chain([big.clone()]);
    write_jar(sandbox.path("app.jar"), jar("hello"));
    for greeting in ["hello", "howdy", "hello"] {
        overwrite_unnoticed(&sandbox.path("app.jar"), |path| write_jar(path, jar(greeting)));
        sandbox.weave("app.jar", LOG_ALL).succeeds();
        let class = &entries(sandbox.path("out/app.jar"))["lib/Greeter.class"];
        assert!(class.windows(5).any(|text| text == greeting.as_bytes()));
    }
}

#[test]
fn a_changed_supertype_transforms_only_the_classes_that_asked_about_it() {
    let sandbox = Sandbox::new();
    let program = |marker: &str| {
        let base = format!("public class Base implements {marker} {{}}");
        let others = "interface Marked {} class Child extends Base { void work() {} } class Other { void work() {} }";
        entries(java(&[("Base.java", &base), ("Others.java", others)]))
    };
    write_jar(sandbox.path("app.jar"), program("Marked").into_iter().filter(|(name, _)| name != "Base.class"));
    for (marker, expected, changed) in [("Cloneable", 3, 0), ("Marked", 1, 1), ("Marked", 0, 1), ("Cloneable", 1, 0)] {
        write_jar(sandbox.path("base.jar"), [("Base.class", &program(marker)["Base.class"])]);
        sandbox
            .weave("app.jar", "[[rule]]\nmethod = 'Marked+::work'\nlog = true")
            .words("--classpath base.jar")
            .succeeds();
        assert!(transformed(&sandbox) <= expected, "{}", sandbox.report());
        assert_eq!(sandbox.report()["classes"]["changed"], changed);
    }
}

#[test]
fn unchanged_outputs_keep_their_modification_time() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello"), "in");
    write_jar(sandbox.path("in/lib.jar"), part("lib/"));
    sandbox.weave("in", LOG_ALL).succeeds();
    let times =
        || entries(sandbox.path("out")).into_keys().map(|name| (modified(sandbox.path("out").join(&name)), name));
    let before: Vec<_> = times().collect();
    sandbox.copy(classes("howdy"), "in");
    for options in ["", "--no-cache"] {
        sandbox.weave("in", &format!("# a comment\n{LOG_ALL}")).words(options).succeeds();
        let touched: Vec<_> = times().filter(|now| !before.contains(now)).map(|(_, name)| name).collect();
        assert_eq!(touched, ["lib/Greeter.class"]);
    }
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("app.jar"), entries(classes("howdy")));
    sandbox
        .classweave("run app.jar -o clean --no-cache")
        .arg("-r")
        .arg(sandbox.write("rules.toml", LOG_ALL))
        .succeeds();
    assert!(!sandbox.path(".classweave").exists());
    let damages: [fn(&mut Vec<u8>); 3] =
        [Vec::clear, |bytes| bytes.truncate(20), |bytes| bytes.last_mut().into_iter().for_each(|last| *last ^= 1)];
    for (damage, spares_index) in damages.into_iter().flat_map(|damage| [(damage, false), (damage, true)]) {
        write_jar(sandbox.path("app.jar"), part(""));
        sandbox.weave("app.jar", LOG_ALL).succeeds();
        for (name, mut bytes) in entries(sandbox.path(".classweave")) {
            if !(name.ends_with(".gitignore") || spares_index && name.ends_with("index")) {
                damage(&mut bytes);
                sandbox.write(format!(".classweave/{name}"), bytes);
            }
        }
        write_jar(sandbox.path("app.jar"), entries(classes("howdy")));
        for expected in [3, 0] {
            sandbox.weave("app.jar", LOG_ALL).succeeds();
            assert_eq!(transformed(&sandbox), expected);
            assert_same(&entries(sandbox.path("out")), &entries(sandbox.path("clean")));
        }
    }
}

#[test]
fn the_cache_is_bounded_and_hidden_from_git() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("app.jar"), part(""));
    for round in 0..5 {
        sandbox.weave("app.jar", &format!("[[rule]]\nmethod = 'app.**'\nlog = {{ message = '{round}' }}")).succeeds();
    }
    let files = entries(sandbox.path(".classweave"));
    assert_eq!(
        files.keys().filter(|name| !name.ends_with(".gitignore")).count(),
        3,
        "an index, its boot and one table"
    );
    assert_eq!(files[".gitignore"], b"*\n");

    sandbox.write(".classweave/mine/notes.txt", "not the cache's");
    (0..300).for_each(|number| drop(sandbox.write(format!(".classweave/{number:032x}/index"), "an old output's")));
    sandbox.classweave("run app.jar -o another").succeeds();
    assert_eq!(fs::read_dir(sandbox.path(".classweave")).unwrap().count(), 256 + 2);
    assert!(sandbox.path(".classweave/mine/notes.txt").exists());
}

#[test]
fn a_cache_that_cannot_be_written_fails_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(".classweave", "a file in the way");
    sandbox.weave(classes("hello"), LOG_ALL).arg("--strict").succeeds().stderr_has("The cache was not saved");
}
