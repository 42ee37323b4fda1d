//! The many ways in which a `java` command names its classes.

use local_encoding_ng::{Encoder, Encoding};

use super::*;

#[test]
fn each_way_to_give_a_class_path_is_followed() {
    let sandbox = distribution("");
    let paths = class_path(["absent.jar", "dist/app.jar", "dist/lib/*"]).into_string().unwrap();
    sandbox.write("options", format!("# The class path\r\n-cp '{paths}'\r\n"));
    sandbox.write("whole", "-jar\n-Dunused=1 dist/whole.jar");
    write_jar(sandbox.path("dist/whole.jar"), with_manifest(MAIN_MANIFEST, part("")));
    for arguments in [
        &format!("-cp elsewhere -classpath {paths} app.Main"),
        &format!("--add-opens java.base/java.lang=ALL-UNNAMED --class-path={paths} app.Main -cp @absent"),
        "@options app.Main",
        "-cp elsewhere @whole",
    ] {
        assert_probed(&exec(&sandbox, LOG, arguments).env("CLASSPATH", "elsewhere").succeeds(), "hello");
    }
    assert_probed(&exec_on(Jdk::V25, &sandbox, LOG, "app.Main").env("CLASSPATH", &paths).succeeds(), "hello");
    exec(&sandbox, LOG, "app.Main").env("JDK_JAVA_OPTIONS", "@options").succeeds().stderr_has("--> lib.Greeter::greet");
    assert_probed(&exec(&sandbox, LOG, "app.Main").current_dir(classes("hello")).succeeds(), "hello");
}

#[test]
fn java_8_is_started_with_a_rule_file() {
    let sandbox = Sandbox::new();
    let source = "class Old { public static void main(String[] args) {} }";
    sandbox.rules("[[rule]]\nmethod = 'Old::main'\nlog = true\n[run]\noutput = 'unused'\nreport = 'unused.json'");
    sandbox.copy(Compiler::java(Jdk::V8).source("Old.java", source).compile(), "in");
    let java = Jdk::V8.home().join("bin/java");
    sandbox.classweave("exec --no-cache --").arg(java).words("-cp in Old").succeeds().stderr_has("--> Old::main");
    assert_eq!(sandbox.root().read_dir().unwrap().count(), 2);
}

#[test]
fn a_manifest_is_followed_wherever_it_points() {
    let sandbox = distribution("");
    sandbox.copy("dist/lib/greeter.jar", "far away/greeter.jar");
    sandbox.copy(classes("hello").join("lib"), "dist/classes/lib");
    let absolute = format!("file:{}", sandbox.path("far%20away/greeter.jar").display());
    for class_path in ["absent.jar app.jar ../far%20away/greeter.jar", &absolute, "classes/", ". lib/greeter.jar"] {
        write_main_jar(&sandbox, class_path);
        assert_probed(&exec(&sandbox, LOG, "-jar dist/app.jar").succeeds(), "hello");
    }
}

#[test]
fn of_two_jars_under_a_wildcard_the_same_one_wins() {
    let sandbox = Sandbox::new();
    for (number, greeting) in ["hello", "howdy"].iter().cycle().take(8).enumerate() {
        write_jar(sandbox.path(format!("lib/{number}.jar")), entries(classes(greeting)));
    }
    sandbox.write("lib/empty.jar", "");
    let plain = sandbox.java("-cp lib/* app.Main").succeeds().stdout;
    let woven = exec(&sandbox, "--log app.**", "-cp lib/* app.Main").succeeds().stderr_has("empty.jar");
    assert_eq!(woven.stdout, plain);
}

#[test]
fn an_argument_file_gives_the_program_what_java_would() {
    let sandbox = Sandbox::with_java(&["package a; public class Echo { public static void main(String[] args) {
        System.out.println(System.getProperty(\"p\"));
        for (String arg : args) System.out.println(\"<\" + arg + \">\"); } }"]);
    let text = "-Dp=\"a b\"'\"c' -cp \"i\\\r\n    n\" # -cp wrong\na.Echo \"\" C:\\dir \"t\\tb\\\\\\q\" @no '#'\x0c\"open\nlast";
    sandbox.write("arguments", text);
    let plain = sandbox.java("@arguments @@x -jar").succeeds().stdout_has("<last>");
    let woven = exec(&sandbox, "--log a.**", "@arguments @@x -jar").succeeds().stderr_has("--> a.Echo::main");
    assert_eq!(woven.stdout, plain.stdout);
}

#[test]
fn a_class_path_may_grow_past_the_length_of_an_argument() {
    let sandbox = distribution("");
    for number in 0..500 {
        write_jar(sandbox.path(format!("dist/lib/{number:0>150}.jar")), [("notes.txt", "")]);
    }
    let paths = class_path(["dist/app.jar", "dist/lib/*"]);
    assert_probed(&exec(&sandbox, LOG, "-cp").arg(paths).arg("app.Main").succeeds(), "hello");
}

/// Outside Windows the JVM takes the encoding of its arguments from the locale.
fn with_cache(sandbox: &Sandbox, cache: &str, arguments: &str) -> Process {
    let exec = sandbox.classweave("exec --cache-dir").arg(cache).words(LOG).arg("--");
    exec.arg(Jdk::V17.home().join("bin/java")).words(arguments).env("LC_ALL", "C.UTF-8")
}

/// On Windows this needs a code page that has `é`, as those of western Europe and America do.
#[test]
fn an_argument_file_is_read_and_written_in_the_encoding_of_java() {
    let sandbox = distribution("lib/greeter.jar");
    sandbox.copy("dist", "données");
    sandbox.write("options", Encoding::ANSI.to_bytes("-jar données/app.jar").unwrap());
    assert_probed(&with_cache(&sandbox, "café", "@options").succeeds(), "hello");
}

#[test]
fn a_path_that_java_cannot_be_given_is_refused() {
    let sandbox = distribution("lib/greeter.jar");
    sandbox.write("options", "-jar dist/app.jar");
    // No code page but UTF-8 has either letter, and Windows would put a `g` in place of the first.
    for (cache, arguments) in [("\u{261}", "@options"), ("\u{915}", "-jar dist/app.jar")] {
        let exec = with_cache(&sandbox, cache, arguments);
        if Encoding::ANSI.to_string(cache.as_bytes()).is_ok_and(|read| read == cache) {
            assert_probed(&exec.succeeds(), "hello");
        } else {
            exec.exits_with(1).stderr_has("the system's code page lacks").stderr_has(cache);
        }
    }
}

#[test]
fn what_is_not_understood_is_not_run() {
    let sandbox = distribution("lib/greeter.jar");
    sandbox.write("Main.java", "");
    sandbox.write("marked", "\u{feff}-jar dist/app.jar");
    sandbox.write("touching", "-jar\ndist/app.jar#comment\n");
    let refuses = |process: Process, status, message: &str| {
        assert_eq!(process.exits_with(status).stderr_has(message).stdout, "");
    };
    for (arguments, message) in [
        ("", "names no main class"),
        ("-cp", "`-cp` has no value"),
        ("-cp -jar dist/app.jar", "`-cp` has no value"),
        ("-version", "java runs no program"),
        ("Main.java", "compile it with javac first"),
        ("--source 17 Main.java", "compile it with javac first"),
        ("dist/app.jar", "put `-jar` before it"),
        ("--patch-module m=dist -jar dist/app.jar", "does not support `--patch-module`"),
        ("@absent", "absent: cannot read this argument file"),
        ("@marked", "marked: this argument file begins with a byte-order mark"),
        ("@touching", "touching: line 2"),
        ("-cp absent app.Main", "no classes to instrument"),
    ] {
        refuses(exec(&sandbox, LOG, arguments), 2, message);
    }
    let jar = "-jar dist/app.jar";
    refuses(exec(&sandbox, LOG, jar).env("JAVA_TOOL_OPTIONS", "--module-path=mods"), 2, "JAVA_TOOL_OPTIONS: ");
    refuses(
        sandbox.classweave("exec --time app.** -- ./start.sh"),
        2,
        "cannot tell which classes `./start.sh` would load",
    );
    refuses(exec(&sandbox, "", jar), 2, "add --time or --log");
    refuses(exec(&sandbox, "--time app.Main::(", jar), 2, "--time");
    refuses(exec(&sandbox, "--log app.** --html page.html", jar), 2, "add --time");
    refuses(exec(&sandbox, "--time app.** --html dist/app.jar", jar), 2, "a file of its own");
    refuses(exec(&sandbox, "--time app.** --html Main.java/page.html", jar), 1, "page.html");
    refuses(exec(&sandbox, LOG, "-jar absent.jar"), 1, "absent.jar: ");
    refuses(exec(&sandbox, LOG, "-jar Main.java"), 1, "not a zip archive");
    refuses(exec(&sandbox, "--strict --time app.Mian", jar), 1, "The program was not started");
}

#[test]
fn the_two_dashes_may_be_left_out_and_a_package_alone_gets_a_hint() {
    let sandbox = Sandbox::with_java(&["package a.b; public class M { public static void main(String[] x) {} }"]);
    let run = |selector| {
        let exec = sandbox.classweave("exec --no-cache --log").arg(selector);
        exec.arg(Jdk::V17.home().join("bin/java")).words("-cp in a.b.M --help").succeeds()
    };
    run("a.b.**").stderr_has("--> a.b.M::main");
    run("a.b").stderr_has("did you mean `a.b.**`?");
}
