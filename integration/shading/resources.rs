//! Resources, bundles and directories, and the constants that name them.

use super::shade;
use crate::support::*;

const READER: &str = r#"package lib.text; import java.io.*; import java.util.*; public class Reader {
    static String read(InputStream in) throws IOException { return new String(in.readAllBytes()).trim(); }
    static String absolute(String path) throws IOException { return read(Reader.class.getResourceAsStream(path)); }
    static String bundle(String name) { return ResourceBundle.getBundle(name, Locale.GERMAN).getString("word"); }
    static String zipped(String name) throws IOException {
        var zip = new java.util.zip.ZipInputStream(Reader.class.getResourceAsStream("all.zip"));
        while (!zip.getNextEntry().getName().equals(name)) {}
        return read(zip); }
    public static void main(String[] x) throws IOException {
        String name = "deep".toLowerCase();
        System.out.print(String.join(" ", read(Reader.class.getResourceAsStream("near.txt")),
            read(Reader.class.getResourceAsStream("data/deep.txt")), absolute("/lib/text/near.txt"),
            absolute("/lib/text/data/" + name + ".txt"), absolute(String.format("/lib/text/data/%s.txt", name)),
            bundle("lib.text.Words"), bundle(Reader.class.getName()), zipped("lib/packed/inner.txt"))); } }"#;
const ALL_READ: &str = "near deep near deep deep Wort own inner";

fn library() -> Sandbox {
    let sandbox = Sandbox::with_java(&[READER, "package lib.text; public class Other {}"]);
    for (path, text) in [
        ("near.txt", "near"),
        ("data/deep.txt", "deep"),
        ("Words_de.properties", "word=Wort"),
        ("Reader.properties", "word=own"),
    ] {
        sandbox.write(format!("in/lib/text/{path}"), text);
    }
    write_jar(sandbox.path("in/lib/text/all.zip"), [("lib/packed/inner.txt", "inner")]);
    sandbox.write("in/library.txt", "stays");
    sandbox
}

fn names_in(sandbox: &Sandbox, jar: &str) -> Vec<String> {
    Jdk::V17.tool("jar").arg("tf").arg(sandbox.path(jar)).succeeds().stdout.lines().map(String::from).collect()
}

#[test]
fn a_whole_package_takes_its_resources_along() {
    let sandbox = library();
    sandbox.jar("lib.jar", "in", None);
    sandbox.rules(&shade(""));
    for (input, output) in [("in", "out"), ("in", "merged.jar"), ("lib.jar", "rewritten.jar")] {
        sandbox.classweave(&format!("run {input} -o {output} --strict")).succeeds();
        assert_eq!(sandbox.java(&format!("-cp {output} shaded.lib.text.Reader")).succeeds().stdout, ALL_READ);
        let files = entries(sandbox.path(output));
        assert!(files.contains_key("library.txt") && files.keys().all(|path| !path.starts_with("lib/")), "{output}");
    }
    let directories =
        Vec::from_iter(names_in(&sandbox, "rewritten.jar").into_iter().filter(|name| name.ends_with('/')));
    assert_eq!(directories, ["META-INF/", "shaded/", "shaded/lib/", "shaded/lib/text/", "shaded/lib/text/data/"]);
}

#[test]
fn a_resource_is_kept_at_both_paths_if_strings_or_some_classes_stay() {
    for (rules, main) in [
        (shade("rename-strings = false"), "shaded.lib.text.Reader"),
        (shade("except = 'lib.text.Other'"), "shaded.lib.text.Reader"),
        ("rule = [{ class = 'lib.text.Reader', rename = 'other.Loader' }]".to_owned(), "other.Loader"),
        ("rule = [{ class = 'lib.text.Reader', rename = 'lib.text.Loader' }]".to_owned(), "lib.text.Loader"),
    ] {
        let sandbox = library();
        sandbox.jar("lib.jar", "in", None);
        for (input, output) in [("in", "out"), ("lib.jar", "out.jar")] {
            sandbox.rules(&rules).classweave(&format!("run {input} -o {output}")).succeeds();
            assert_eq!(sandbox.java(&format!("-cp {output} {main}")).succeeds().stdout, ALL_READ, "{rules}");
            assert!(entries(sandbox.path(output)).contains_key("lib/text/near.txt"), "{rules}");
        }
    }
}

#[test]
fn a_resource_that_would_meet_another_is_refused_only_if_its_class_reads_it() {
    let sandbox = library();
    sandbox.write("in/other/near.txt", "another");
    let moving = |class| format!("rule = [{{ class = 'lib.text.{class}', rename = 'other.*' }}]");
    sandbox.weave("in", &moving("Reader")).exits_with(1).stderr_has("lib/text/near.txt cannot move with it");
    sandbox.weave("in", &moving("Other")).succeeds();
    assert_eq!(sandbox.text("out/other/near.txt"), "another");
}

#[test]
fn a_warm_run_follows_a_resource_that_comes_or_goes() {
    let source =
        r#"package lib; public class Main { public static void main(String[] x) { System.out.print("lib/a.txt"); } }"#;
    let sandbox = Sandbox::with_java(&[source]);
    let printed = || sandbox.weave_and_run("in", &shade(""), "shaded.lib.Main").stdout;
    assert_eq!(printed(), "lib/a.txt");
    let resource = sandbox.write("in/lib/a.txt", "");
    assert_eq!(printed(), "shaded/lib/a.txt");
    std::fs::remove_file(resource).unwrap();
    assert_eq!(printed(), "lib/a.txt");
    assert!(!sandbox.path("out/shaded/lib/a.txt").exists());
}

#[test]
fn folders_that_are_no_packages_stay() {
    let sandbox = Sandbox::with_java(&["package lib; public class Main {}"]);
    sandbox.copy("in", "site/WEB-INF/classes");
    for path in ["site/lib/page.js", "site/WEB-INF/classes/lib/own.txt", "dist/lib/README"] {
        sandbox.write(path, "");
    }
    sandbox.jar("dist/lib/site.war", "site", None);
    sandbox.jar("dist/lib/main.jar", "in", None);
    sandbox.weave("dist", &shade("")).succeeds();
    assert!(sandbox.path("out/lib/README").exists());
    let war = entries(sandbox.path("out/lib/site.war"));
    assert!(
        war.contains_key("lib/page.js") && war.contains_key("WEB-INF/classes/shaded/lib/own.txt"),
        "{:?}",
        war.keys()
    );
}
