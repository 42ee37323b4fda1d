//! Several inputs in one output.

use super::names;
use crate::support::greeter::*;
use crate::support::*;

const SERVICE: &str = "META-INF/services/java.lang.Runnable";

#[test]
fn service_files_are_joined() {
    let sandbox = Sandbox::new();
    let provider = |name: &str| {
        format!(
            "package app; public class {name} implements Runnable {{ public void run() {{ System.out.println(\"{name}\"); }} }}"
        )
    };
    let main = "package app; public class Main {
        public static void main(String[] args) { java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run); } }";
    sandbox
        .copy(java(&[("Main.java", main), ("One.java", &provider("One")), ("Two.java", &provider("Two"))]), "classes");
    sandbox.write(format!("classes/{SERVICE}"), "app.One # with no line end");
    sandbox.write(format!("resources/{SERVICE}"), "app.Two\r\n");
    write_jar(sandbox.path("more.jar"), [(SERVICE, "app.Two\n"), ("META-INF/MANIFEST.MF", MAIN_MANIFEST)]);

    sandbox.rules(LOG_ALL).classweave("run classes more.jar -o all.jar").succeeds();
    assert_eq!(sandbox.java("-jar all.jar").succeeds().stderr_has("--> app.Two::run").stdout, "One\nTwo\n");
    assert_eq!(names(&sandbox.read("all.jar"))[..2], ["META-INF/", "META-INF/MANIFEST.MF"]);
    sandbox.classweave("run classes resources -o tree").succeeds();
    assert_eq!(sandbox.java("-cp tree app.Main").succeeds().stdout, "One\nTwo\n");
}

#[test]
fn a_clash_names_both_sources() {
    let sandbox = Sandbox::new();
    sandbox.rules(LOG_ALL).copy(classes("hello"), "one");
    sandbox.copy(classes("howdy"), "two");
    write_jar(sandbox.path("a/x.jar"), entries(classes("hello")));
    write_jar(sandbox.path("b/x.jar"), entries(classes("howdy")));
    sandbox.write("file/lib", "a file where another input has a directory");
    let clash = |line: &str, one: &str, other: &str| {
        let output = sandbox.classweave(line).exits_with(1).stderr_has("would be written twice");
        let stderr = output.stderr.replace('\\', "/");
        assert!(stderr.contains(one) && stderr.contains(other), "{stderr}");
    };
    clash("run one two -o out", "one/lib/Greeter.class", "two/lib/Greeter.class");
    clash("run one file -o out", "file/lib", "one/lib/Greeter.class");
    clash("run a/x.jar b/x.jar -o out", "a/x.jar", "b/x.jar");
    clash("run a/x.jar two -o all.jar", "a/x.jar!lib/Greeter.class", "two/lib/Greeter.class");
    assert!(!sandbox.path("out").exists() && !sandbox.path("all.jar").exists());

    sandbox.classweave("run one a/x.jar -o same.jar --strict").succeeds();
    assert_probed(&sandbox.java("-cp same.jar app.Main").succeeds(), "hello");
}

#[test]
fn two_resources_that_differ_are_refused_until_the_user_chooses() {
    let sandbox = Sandbox::with_java(&[r#"package app; public class Main {
        public static void main(String[] x) throws Exception {
            for (var url : java.util.Collections.list(ClassLoader.getSystemResources("app.properties")))
                url.openStream().transferTo(System.out); } }"#]);
    let joined = ["META-INF/LICENSE", "META-INF/DEPENDENCIES", "META-INF/io.netty.versions.properties"];
    for text in ["a", "b"] {
        let paths = joined.iter().chain(&["app.properties", "META-INF/versions/9/OSGI-INF/MANIFEST.MF"]);
        write_jar(sandbox.path(format!("{text}.jar")), paths.map(|path| (path, text)));
    }
    let merge = || sandbox.classweave("run in a.jar b.jar -o all.jar --strict");
    sandbox.rules(NO_RULES);
    merge().exits_with(1).stderr_has("b.jar!app.properties: this file differs from a.jar!app.properties");
    for (options, expected) in [("--keep-first *.properties", "a"), ("--join app.properties", "a\nb")] {
        merge().words(options).succeeds();
        assert_eq!(sandbox.java("-cp all.jar app.Main").succeeds().stdout, expected);
    }
    sandbox.rules("rule = []\n[run]\nkeep-first = '**'");
    merge().succeeds();
    let merged = entries(sandbox.path("all.jar"));
    assert!(merged["app.properties"] == b"a" && merged["META-INF/LICENSE"] == b"a");
    assert_eq!(merged["META-INF/io.netty.versions.properties"], b"a\nb");
}

#[test]
fn texts_are_joined_descriptions_are_dropped_and_data_is_refused() {
    let sandbox = Sandbox::new();
    let merge = |paths: &[&str]| {
        for text in ["a", "b"] {
            write_jar(sandbox.path(format!("{text}.jar")), paths.iter().map(|path| (path, text)));
        }
        sandbox.rules(NO_RULES).classweave("run a.jar b.jar -o all.jar --no-cache")
    };
    let texts = ["LICENSE-2.0", "META-INF/NOTICE.md", "readme.txt", "META-INF/services/app.Service"];
    let descriptions = [
        "META-INF/spring-configuration-metadata.json",
        "META-INF/additional-spring-configuration-metadata.json",
        "META-INF/groovy-release-info.properties",
        "overview.html",
    ];
    let licences = ["LICENSE.APACHE2", "META-INF/LICENSE.MIT", "COPYING.LESSER", "README.adoc"];
    for (paths, expected) in [(texts, "a\nb"), (licences, "a\nb"), (descriptions, "a")] {
        merge(&paths).succeeds();
        let merged = entries(sandbox.path("all.jar"));
        paths.iter().for_each(|path| assert_eq!(merged[*path], expected.as_bytes(), "{path}"));
    }
    merge(&texts).words("--keep-first **").succeeds();
    assert_eq!(entries(sandbox.path("all.jar"))["META-INF/services/app.Service"], b"a\nb");
    for path in ["dependencies.yml", "copyright.png", "META-INF/web-fragment.xml", "app.json"] {
        let refusal = merge(&[path]).exits_with(1).stderr_has(&format!("--keep-first {path}"));
        assert!(!refusal.stderr.contains("--join") || !path.ends_with(".xml") && !path.ends_with(".json"));
    }
}

#[test]
fn rules_still_know_which_input_a_class_is_from() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("lib/app.jar"), part("app/"));
    write_jar(sandbox.path("lib/greeter.jar"), part("lib/"));
    sandbox.rules(&format!("{LOG_ALL}from = 'greeter.jar'")).classweave("run lib -o all.jar").succeeds();
    assert_eq!(sandbox.java("-cp all.jar app.Main").succeeds().stderr, "[main] --> lib.Greeter::greet\n");
}

#[test]
fn a_folder_of_jars_gives_those_of_its_subfolders_too_and_a_folder_of_resources_keeps_its_jar() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("dist/app.jar"), with_manifest(MAIN_MANIFEST, part("app/")));
    write_jar(sandbox.path("dist/lib/greeter.jar"), part("lib/"));
    write_jar(sandbox.path("resources/plugins/one.jar"), [("plugin.txt", "one")]);
    sandbox.rules(LOG_ALL).classweave("run dist resources -o all.jar").succeeds();
    assert_probed(&sandbox.java("-jar all.jar").succeeds(), "hello");
    assert_eq!(entries(sandbox.path("all.jar"))["plugins/one.jar"], sandbox.read("resources/plugins/one.jar"));
}

#[test]
fn lone_class_files_land_where_a_class_loader_looks() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello").join("app/Main.class"), "Main.class");
    sandbox.copy(classes("hello").join("lib/Greeter.class"), "Greeter.class");
    for output in ["out", "out.jar"] {
        sandbox.rules(LOG_ALL).classweave("run Main.class Greeter.class -o").arg(output).succeeds();
        assert_probed(&sandbox.java(&format!("-cp {output} app.Main")).succeeds(), "hello");
    }
}

#[test]
fn a_renamed_class_takes_no_other_class_s_path() {
    let sandbox = Sandbox::new();
    let misplaced = ("lib/Other.class".to_owned(), part("app/").into_values().next().unwrap());
    write_jar(sandbox.path("app.jar"), part("lib/").into_iter().chain([misplaced]));
    let rules = "[[rule]]\nclass = 'lib.Spare'\nrename = 'lib.Other'";
    sandbox.weave("app.jar", rules).exits_with(1).stderr_has("lib/Other.class would be written twice");
}
