//! `--overlay`: classes and resources that take the place of the inputs' own.

use crate::support::*;

const MAIN: &str = r#"package app; public class Main { public static void main(String[] x) throws Exception {
    System.out.print(lib.Client.timeout() + " " + new String(Main.class.getResourceAsStream("/lib/url.txt").readAllBytes())); } }"#;
const CLIENT: &str = "package lib; public class Client { public static int timeout() { return 30; } }";

/// The program is in `in` and in `app.jar`, and a patch that needs a new class is in `patch`.
fn program() -> Sandbox {
    let sandbox = Sandbox::with_java(&[MAIN, CLIENT]);
    sandbox.write("in/lib/url.txt", "old");
    sandbox.jar("app.jar", "in", Some("app.Main"));
    let patch = [
        (
            "lib/Client.java",
            "package lib; public class Client { public static int timeout() { return Limits.seconds(); } }",
        ),
        ("lib/Limits.java", "package lib; class Limits { static int seconds() { return 5; } }"),
    ];
    sandbox.copy(java(&patch), "patch");
    sandbox.write("patch/lib/url.txt", "new");
    sandbox
}

#[test]
fn it_replaces_and_adds_in_every_kind_of_input_and_rules_see_the_result() {
    let sandbox = program();
    sandbox.jar("patch.jar", "patch", None);
    sandbox.write("extra/note.txt", "");
    sandbox.rules("rule = [{ method = 'lib.Limits::seconds', returns = 7 }]");
    for (words, launch) in [
        ("app.jar --overlay patch -o one.jar", "-jar one.jar"),
        ("app.jar --overlay patch.jar -o two.jar", "-jar two.jar"),
        ("app.jar extra --overlay patch -o merged.jar", "-jar merged.jar"),
        ("in --overlay patch -o tree", "-cp tree app.Main"),
    ] {
        sandbox.classweave("run --strict").words(words).succeeds();
        assert_eq!(sandbox.java(launch).succeeds().stdout, "7 new", "{words}");
    }
    assert_eq!(sandbox.text("in/lib/url.txt"), "old");
    sandbox.classweave("run in --overlay patch.jar -o tree").exits_with(1).stderr_has("unpack the overlay");
    sandbox.classweave("run in --overlay patch -o patch").exits_with(2).stderr_has("would overwrite an input");
}

#[test]
fn a_listing_is_edited_and_put_back_with_no_rule_file_and_a_warm_run_follows_it() {
    let sandbox = program();
    let listing = sandbox.classweave("dump in/lib/Client.class").succeeds().stdout;
    for seconds in [12, 13] {
        sandbox.write("Client.cw", listing.replace("30", &seconds.to_string()));
        sandbox.classweave("assemble Client.cw -o edited").succeeds();
        sandbox.classweave("run app.jar --overlay edited/lib/Client.class -o out.jar").succeeds();
        assert_eq!(sandbox.java("-jar out.jar").succeeds().stdout, format!("{seconds} old"));
    }
    sandbox.rules(NO_RULES).classweave("run app.jar -o out.jar").succeeds();
    assert_eq!(sandbox.read("out.jar"), sandbox.read("app.jar"));
}

#[test]
fn each_file_goes_to_its_place_in_a_boot_jar_or_a_war() {
    let sandbox = program();
    sandbox.write("patch/application.properties", "");
    sandbox.copy("in/lib", "library/lib");
    for folder in ["BOOT-INF", "WEB-INF"] {
        sandbox.copy("in/app", format!("{folder}.d/{folder}/classes/app"));
        sandbox.jar(&format!("{folder}.d/{folder}/lib/client.jar"), "library", None);
        sandbox.jar("whole.war", format!("{folder}.d"), None);
        sandbox.rules(NO_RULES).classweave("run whole.war --overlay patch -o out.war").succeeds();
        let whole = entries(sandbox.path("out.war"));
        assert!(whole.contains_key(&format!("{folder}/classes/application.properties")) && whole.len() == 4);
        sandbox.write("client.jar", &whole[&format!("{folder}/lib/client.jar")]);
        let java = sandbox.java("-cp").arg(class_path(["client.jar", &format!("{folder}.d/{folder}/classes")]));
        assert_eq!(java.arg("app.Main").succeeds().stdout, "5 new");
    }
}

#[test]
fn a_later_version_of_a_class_must_be_replaced_too() {
    let sandbox = program();
    let versioned = "META-INF/versions/11/lib/Client.class";
    sandbox.copy("in/lib/Client.class", format!("in/{versioned}"));
    sandbox.write("in/META-INF/MANIFEST.MF", "Multi-Release: true\n");
    write_jar(sandbox.path("multi.jar"), entries(sandbox.path("in")));
    let run = || sandbox.rules(NO_RULES).classweave("run multi.jar --overlay patch -o out.jar");
    run().exits_with(1).stderr_has("which a newer JVM loads instead");
    sandbox.copy("patch/lib/Client.class", format!("patch/{versioned}"));
    run().succeeds();
    assert_eq!(sandbox.java("-cp out.jar app.Main").succeeds().stdout, "5 new");
}

#[test]
fn an_overlay_that_would_break_a_link_is_refused() {
    let sandbox = program();
    sandbox.copy(java(&[("lib/Client.java", "package lib; public class Client {}")]), "lacking");
    let refusal = sandbox.classweave("run app.jar --overlay lacking -o out.jar").exits_with(1);
    refusal.stderr_has("app.Main::main(String[]): with the overlay it would fail").stderr_has("lib.Client::timeout");
    sandbox.write("damaged/lib/Client.class", &sandbox.read("in/lib/Client.class")[..40]);
    sandbox.classweave("run app.jar --overlay damaged -o out.jar").exits_with(1).stderr_has("Client.class");
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox.classweave("run app.jar --overlay empty -o out.jar").exits_with(1).stderr_has("contains no files");
}

#[test]
fn a_lone_resource_is_known_by_the_end_of_its_path() {
    let sandbox = program();
    sandbox.write("url.txt", "another");
    sandbox
        .classweave("run app.jar --overlay patch/lib/url.txt --overlay url.txt -o out.jar")
        .succeeds()
        .stderr_has("replaced 1 and added 1");
    assert_eq!(sandbox.java("-jar out.jar").succeeds().stdout, "30 new");
}

#[test]
fn a_module_gains_the_package_of_a_new_class() {
    let sandbox = program();
    let module = [("module-info.java", "module app {}"), ("app/Main.java", MAIN), ("lib/Client.java", CLIENT)];
    sandbox.copy(java(&module), "in");
    sandbox.jar("app.jar", "in", Some("app.Main"));
    let client = "package lib; public class Client { public static int timeout() { return fix.Limits.seconds(); } }";
    let limits = "package fix; public class Limits { public static int seconds() { return 5; } }";
    sandbox.copy(java(&[("lib/Client.java", client), ("fix/Limits.java", limits)]), "more");
    sandbox.classweave("run app.jar --overlay more -o out.jar").succeeds();
    assert_eq!(sandbox.java("-p out.jar -m app").succeeds().stdout, "5 old");
}

#[test]
fn an_overlay_is_judged_against_what_the_rules_make_of_the_program() {
    let sandbox = program();
    sandbox.copy(java(&[("lib/Client.java", &CLIENT.replace("public static", "private static"))]), "hiding");
    let run = |rule: &str| {
        sandbox.rules(&format!("rule = [{{ {rule} }}]")).classweave("run app.jar --overlay hiding -o out.jar")
    };
    run("class = 'lib.Client', access = 'final'").exits_with(1).stderr_has("lib.Client::timeout");
    run("method = 'lib.Client::timeout', access = 'public'").arg("--strict").succeeds();
    assert_eq!(sandbox.java("-jar out.jar").succeeds().stdout, "30 old");
}
