//! Real libraries that name their classes in settings, in parts of strings and in native code.

use super::shade;
use crate::support::*;

/// Shades `packages`, and gives what `body` prints in a `main` method, which must be what it printed before.
fn shaded_output(libraries: &[&str], packages: &[&str], body: &str) -> String {
    let jars = maven_jars(libraries);
    let source = format!("public class Main {{ public static void main(String[] x) throws Exception {{ {body} }} }}");
    let classes = Compiler::java(Jdk::V17).options("-proc:none -Xlint:none").source("Main.java", &source);
    let (sandbox, inputs) = (Sandbox::new(), [vec![classes.libraries(&jars).compile()], jars].concat());
    let rule = |it| format!("[[rule]]\nclass = '{it}.**'\nrename = 'shaded.{it}.**'\nrename-strings = true\n");
    sandbox.rules(&String::from_iter(packages.iter().map(rule))).classweave("run -o all.jar").args(&inputs).succeeds();
    let printed = sandbox.java("-cp all.jar Main").succeeds().stdout;
    assert_eq!(printed, sandbox.java("-cp").arg(class_path(&inputs)).arg("Main").succeeds().stdout);
    printed
}

#[test]
fn velocity_finds_the_classes_that_its_settings_name() {
    let body = r##"var out = new java.io.StringWriter();
        new org.apache.velocity.app.VelocityEngine().evaluate(new org.apache.velocity.VelocityContext(), out, "", "#foreach($i in [1..3])$i#end");
        System.out.print(out);"##;
    assert_eq!(shaded_output(&["org.apache.velocity:velocity-engine-core:2.3"], &["org.apache"], body), "123");
}

#[test]
fn groovy_finds_the_methods_in_its_table() {
    let body = r#"var list = org.codehaus.groovy.runtime.InvokerHelper.invokeMethod(java.util.List.of(1, 2), "sum", null);
        System.out.print(list);"#;
    assert_eq!(shaded_output(&["org.apache.groovy:groovy:4.0.24"], &["groovy", "org.codehaus.groovy"], body), "3");
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn netty_finds_its_native_library() {
    let library = "io.netty:netty-transport-native-epoll:4.1.115.Final:linux-x86_64";
    let body = "System.out.print(io.netty.channel.epoll.Epoll.isAvailable());";
    assert_eq!(shaded_output(&[library], &["io.netty"], body), "true");
}

#[test]
fn a_class_that_native_code_or_kotlin_reflect_knows_by_name_stays() {
    let sandbox = Sandbox::new();
    sandbox.rules("rule = [{ class = 'net.jpountz.**', rename = 'shaded.**' }]");
    let refusal = sandbox.classweave("run -o all.jar").arg(maven_jar("org.lz4:lz4-java:1.8.0")).exits_with(1);
    refusal.stderr_has("net.jpountz.").stderr_has("this native library refers to the class by its old name");
    sandbox.rules("rule = [{ class = 'kotlin.**', rename = 'shaded.kotlin.**' }]");
    let kotlin = ["kotlin-stdlib", "kotlin-reflect"].map(kotlin_library);
    sandbox.classweave("check").args(kotlin).exits_with(1).stderr_has("kotlin-reflect finds Kotlin's own types");
}

#[test]
fn settings_and_the_starts_of_names_follow_as_strings_do() {
    let sandbox = Sandbox::with_java(&[
        "package lib.codec; public class FastCodec {}",
        "package lib; public class Root {}",
        r#"package app; public class Main {
            static String join(String start, String end) { return start + end; }
            public static void main(String[] x) throws Exception {
                System.out.print(join("lib.codec.Fast", "Codec ") + join("lib.codec.level", " ") + join("lib/", " ")
                    + new String(Main.class.getResourceAsStream("/app.yml").readAllBytes())); } }"#,
    ]);
    sandbox.write("in/app.yml", "codec: lib.codec.FastCodec");
    sandbox.jar("in.jar", "in", None);
    for (input, class_path) in [("in", "out"), ("in.jar", "out/in.jar")] {
        let printed = || sandbox.java("-cp").args([class_path, "app.Main"]).succeeds().stdout;
        sandbox.weave(input, &shade("")).exits_with(1).stderr_has("mentions the renamed class lib.codec.FastCodec");
        sandbox.weave(input, &shade("rename-strings = false")).succeeds();
        assert_eq!(printed(), "lib.codec.FastCodec lib.codec.level lib/ codec: lib.codec.FastCodec");
        sandbox.weave(input, &shade("rename-strings = true")).succeeds();
        assert_eq!(
            printed(),
            "shaded.lib.codec.FastCodec lib.codec.level shaded/lib/ codec: shaded.lib.codec.FastCodec"
        );
    }
}

#[test]
fn a_class_with_native_methods_moves_only_if_the_rule_says_that_it_can() {
    let sandbox = Sandbox::with_java(&["package lib; public class Main { static native int size();
        public static void main(String[] x) { System.out.print(Main.class.getName()); } }"]);
    sandbox.weave("in", &shade("")).exits_with(1).stderr_has("lib.Main: this class has native methods");
    assert_eq!(
        sandbox.weave_and_run("in", &shade("rename-native = true"), "shaded.lib.Main").stdout,
        "shaded.lib.Main"
    );
}

#[test]
fn a_resource_that_is_no_input_is_still_found_in_the_old_package() {
    for (modifier, class, more) in
        [("", "Main.class", ""), ("final", "getClass()", ""), ("", "getClass()", "rename-strings = true")]
    {
        let sandbox = Sandbox::with_java(&[&format!(
            r#"package lib; public {modifier} class Main {{
                Main() throws Exception {{ {class}.getResourceAsStream("word.txt").transferTo(System.out); }}
                public static void main(String[] x) throws Exception {{ new Main(); }} }}"#
        )]);
        sandbox.write("resources/lib/word.txt", "found");
        if !more.is_empty() {
            sandbox.weave("in", &shade("")).exits_with(1).stderr_has("lib/word.txt is not among the inputs");
        }
        sandbox.weave("in", &shade(more)).arg("--strict").succeeds();
        let java = sandbox.java("-cp").arg(class_path(["out", "resources"]));
        assert_eq!(java.arg("shaded.lib.Main").succeeds().stdout, "found");
    }
}
