//! Files and paths as people have them.

use std::fs;

use crate::support::greeter::{LOG_ALL, MAIN_MANIFEST, assert_probed, classes, part, with_manifest};
use crate::support::*;

/// On Windows, `java` takes only arguments that fit the system's code page.
const FOLDER: &str = if cfg!(windows) { "Zoë's Büro/100% travail #1" } else { "Zoë's Büro/100% 仕事 #1" };

/// It fails unless `lib.Greeter` is found.
const HOOK: &str = "[[rule]]\nmethod = 'app.Main::main'\nbefore = 'lib.Greeter::greet'\n";

fn manifest_with(class_path: &str) -> String {
    MAIN_MANIFEST.replace("Main-Class", &format!("Class-Path: {class_path}\r\nMain-Class"))
}

/// Java reads paths in the locale's encoding.
fn java(sandbox: &Sandbox) -> Process {
    sandbox.java("").env("LC_ALL", "C.UTF-8")
}

#[test]
fn every_path_may_have_spaces_and_any_letters() {
    let sandbox = Sandbox::new();
    let path = |name: &str| format!("{FOLDER}/{name}");
    write_jar(
        sandbox.path(path("in/my äpp.jar")),
        with_manifest(&manifest_with("lib%20%C3%A9/a%20b.jar"), part("app")),
    );
    write_jar(sandbox.path(path("in/lib é/a b.jar")), part("lib"));
    sandbox.write(path("règles 2.toml"), format!("{LOG_ALL}time = true"));
    let run = "[run]\ninputs = 'in'\noutput = 'aus gäbe'\ncache-dir = 'mé moire'\nreport = 'résu mé.json'";
    sandbox.write(path("règles.toml"), format!("import = 'règles 2.toml'\n{run}"));
    for transformed in [3, 0] {
        sandbox.classweave("run --strict -r").arg(path("règles.toml")).succeeds();
        assert_eq!(read_json(sandbox.path(path("résu mé.json")))["classes"]["transformed"], transformed);
    }

    let profile = path("pro fïl.json");
    let program = java(&sandbox).arg(format!("-Dclassweave.profile={profile}"));
    let output = program.arg("-jar").arg(path("aus gäbe/my äpp.jar")).succeeds();
    output.stdout_has("hello").stderr_has("--> lib.Greeter::greet");
    sandbox.classweave("report").arg(profile).succeeds().stdout_has("lib.Greeter::greet()");
}

#[test]
fn a_class_may_have_any_letters_in_its_name() {
    let sandbox = Sandbox::new();
    let main = "public static method main(String[]) { return }";
    sandbox.write("größe.cw", format!("public class \"café/Größe\" {{ {main} }}"));
    sandbox.classweave("assemble größe.cw -o classes").succeeds();
    for output in ["out", "out.jar"] {
        sandbox
            .rules("[[rule]]\nmethod = 'café.Größe::*'\nlog = true")
            .classweave("run classes -o")
            .arg(output)
            .succeeds();
        java(&sandbox).args(["-cp", output, "café.Größe"]).succeeds().stderr_has("--> café.Größe::main");
    }
}

#[test]
fn a_manifest_names_its_class_path_by_relative_or_file_urls() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello").join("app"), "in/app");
    write_jar(sandbox.path("lib é/a b.jar"), part("lib"));
    let root = sandbox.root().display().to_string().replace('\\', "/").replace(' ', "%20");
    let root = root.trim_start_matches('/');
    for folder in ["..".to_owned(), format!("file:/{root}"), format!("file:///{root}"), format!("FILE:/{root}")] {
        let manifest = format!("Class-Path: {folder}/lib%20%C3%A9/a%20b.jar\r\n\r\n");
        write_jar(sandbox.path("meta/paths.jar"), with_manifest(&manifest, Entries::new()));
        sandbox.weave("in", HOOK).words("--classpath meta/paths.jar --no-cache").succeeds();
        let class_path = class_path(["out", "meta/paths.jar"]);
        java(&sandbox).arg("-cp").arg(class_path).arg("app.Main").succeeds().stdout_has("hello");
    }
    sandbox.weave("in", HOOK).exits_with(1).stderr_has("lib.Greeter");
}

#[test]
fn an_archive_s_extension_may_be_in_capitals() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("in/APP.JAR"), with_manifest(MAIN_MANIFEST, part("app")));
    write_jar(sandbox.path("in/LIB.JAR"), part("lib"));
    sandbox.weave("in", LOG_ALL).succeeds();
    assert_probed(&sandbox.java("-cp out/* app.Main").succeeds(), "hello");
    sandbox.classweave("run in/APP.JAR in/LIB.JAR -o ALL.JAR").succeeds();
    assert_probed(&sandbox.java("-jar ALL.JAR").succeeds(), "hello");
    sandbox.rules(HOOK).classweave("run in/APP.JAR --classpath in/* -o HOOKED.JAR").succeeds();
}

#[test]
fn rules_and_listings_may_be_saved_by_a_windows_editor() {
    let sandbox = Sandbox::new();
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    sandbox.write("LISTING.CW", saved(&sandbox.classweave("dump").arg(classes("hello")).succeeds().stdout));
    sandbox.classweave("assemble LISTING.CW -o in").succeeds();
    sandbox.write("AT.CFG", saved("public lib.Spare rest()V\n"));
    sandbox.weave("in", &saved(&format!("import = 'AT.CFG'\n{LOG_ALL}"))).succeeds();
    assert_probed(&sandbox.java("-cp out app.Main").succeeds(), "hello");
    sandbox.classweave("dump out lib.Spare").succeeds().stdout_has("public method rest()");
}

#[test]
fn read_only_inputs_give_outputs_that_the_next_run_can_replace() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello"), "in");
    write_jar(sandbox.path("in/data.jar"), [("data.txt", "text")]);
    let inputs = entries(sandbox.path("in"));
    let permissions = |folder: &str, name: &str| sandbox.path(folder).join(name).metadata().unwrap().permissions();
    for name in inputs.keys() {
        let mut read_only = permissions("in", name);
        read_only.set_readonly(true);
        fs::set_permissions(sandbox.path("in").join(name), read_only).unwrap();
    }
    for rules in [NO_RULES, LOG_ALL] {
        sandbox.weave("in", rules).succeeds();
        assert!(inputs.keys().all(|name| permissions("in", name).readonly() && !permissions("out", name).readonly()));
    }
    assert_eq!(entries(sandbox.path("in")), inputs);
    assert_probed(&sandbox.java("-cp out app.Main").succeeds(), "hello");
}

#[test]
fn a_path_may_be_longer_than_260_characters_or_in_the_form_that_windows_has_for_that() {
    let sandbox = Sandbox::new();
    let deep = ["仕事 with a rather long name"; 12].join("/") + "/notes.txt";
    sandbox.rules(LOG_ALL).copy(classes("hello"), "in");
    // On Windows a canonical path begins with `\\?\`, and `/` separates nothing in it.
    for (root, notes) in [(sandbox.root().to_owned(), "plain"), (sandbox.root().canonicalize().unwrap(), "canonical")] {
        sandbox.write(format!("in/{deep}"), notes);
        for output in ["out", "out.jar"] {
            sandbox.classweave("run").arg(root.join("in")).arg("-o").arg(root.join(output)).succeeds();
            assert_eq!(entries(sandbox.path(output))[&deep], notes.as_bytes());
        }
        let same_folder = sandbox.classweave("run").arg(root.join("in")).words("-o in");
        same_folder.exits_with(2).stderr_has("overwrite an input");
    }
    assert_probed(&sandbox.java("-cp out app.Main").succeeds(), "hello");
}

#[test]
fn a_name_that_windows_forbids_is_refused_there_and_fits_into_a_jar() {
    for package in ["nul", "ab:", "a?b", r"a\b", "ab "] {
        let (sandbox, path) = (Sandbox::new(), format!("{package}/Spare.class"));
        let mut class = part("lib/Spare").remove("lib/Spare.class").unwrap();
        let name = memchr::memmem::find(&class, b"\x09lib/Spare").unwrap() + 1;
        class[name..name + package.len()].copy_from_slice(package.as_bytes());
        sandbox.rules(NO_RULES).write("Spare.class", &class);
        sandbox.write("in/first.txt", "");
        sandbox.classweave("run in Spare.class -o out.jar").succeeds();
        assert_eq!(entries(sandbox.path("out.jar"))[&path], class);
        let into_folder = sandbox.classweave("run in Spare.class -o out");
        if cfg!(windows) {
            into_folder.exits_with(1).stderr_has(&format!("Windows does not allow the name `{package}`"));
            assert!(!sandbox.path("out").exists(), "{package}");
        } else {
            into_folder.succeeds();
            assert_eq!(sandbox.read(format!("out/{path}")), class);
        }
    }
}

#[test]
fn classes_that_differ_only_in_case_never_overwrite_each_other() {
    let sandbox = Sandbox::new();
    sandbox.rules("rule = [{ class = 'lib.Spare', rename = 'lib.greeter' }]").copy(classes("hello"), "in");
    let renamed = sandbox.classweave("run in -o out");
    if sandbox.path("IN").exists() {
        renamed.exits_with(1).stderr_has("would be written twice");
    } else {
        renamed.succeeds();
        assert_ne!(sandbox.read("out/lib/greeter.class"), sandbox.read("out/lib/Greeter.class"));
    }
}

#[cfg(unix)]
#[test]
fn the_input_the_rules_and_the_output_may_be_links() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("store/app-1.0.jar"), with_manifest(MAIN_MANIFEST, part("")));
    sandbox.write("store/rules.toml", LOG_ALL);
    fs::create_dir(sandbox.path("store/woven")).unwrap();
    for (link, target) in [("app.jar", "app-1.0.jar"), ("classweave.toml", "rules.toml"), ("out", "woven")] {
        std::os::unix::fs::symlink(format!("store/{target}"), sandbox.path(link)).unwrap();
    }
    sandbox.classweave("run app.jar -o out").succeeds();
    assert_probed(&sandbox.java("-jar store/woven/app.jar").succeeds(), "hello");
    for words in ["run app.jar -o store/app-1.0.jar", "run store/app-1.0.jar -o app.jar"] {
        sandbox.classweave(words).exits_with(2).stderr_has("the output would overwrite an input");
    }
}

#[cfg(unix)]
#[test]
fn the_class_path_of_a_linked_jar_starts_where_the_jar_is() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello").join("app"), "in/app");
    write_jar(sandbox.path("store/api.jar"), with_manifest(&manifest_with("lib.jar"), Entries::new()));
    write_jar(sandbox.path("store/lib.jar"), part("lib"));
    std::os::unix::fs::symlink("store/api.jar", sandbox.path("api.jar")).unwrap();
    sandbox.weave("in", HOOK).words("--classpath api.jar").succeeds();
    sandbox.java("-cp out:api.jar app.Main").succeeds().stdout_has("hello");
}
