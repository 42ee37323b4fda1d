//! The strings that name classes and packages, from each compiler's way of writing them.

use super::shade;
use crate::support::*;

const HELPER: &str = "package lib.plug; public class Aa {}";

/// What `body` prints after the package has moved, compiled with and without `invokedynamic` for concatenation.
#[track_caller]
fn assert_prints(body: &str, rules: &str, expected: &str) {
    let annotation = if body.contains("Named") { "@Main.Named(\"lib.plug.Aa\")" } else { "" };
    let main = format!(
        "package lib; import java.lang.invoke.*; {annotation} public class Main {{
            @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface Named {{ String value(); }}
            static void show(Object value) {{ System.out.print(value + \" \"); }}
            public static void main(String[] x) throws Exception {{ ClassLoader loader = Main.class.getClassLoader(); {body} }} }}"
    );
    for options in ["", "-XDstringConcat=inline"] {
        let compiler = Compiler::java(Jdk::V17).source("lib/Main.java", &main).source("lib/plug/Aa.java", HELPER);
        let output = Sandbox::new().weave_and_run(compiler.options(options).compile(), rules, "shaded.lib.Main");
        assert_eq!(output.stdout.trim_end(), expected, "{options}");
    }
}

#[test]
fn every_way_to_look_a_class_up_follows_whatever_the_rule_says_of_strings() {
    let body = r#"String simple = "Aa".trim();
        for (Class<?> found : new Class<?>[] {
            Class.forName("lib.plug.Aa", x.length == 0, x.length > 0 ? null : Main.class.getClassLoader()),
            Class.forName(Main.class.getModule(), "lib.plug.Aa"), Class.forName(x.length == 0 ? "lib.plug.Aa" : "none"),
            Class.forName("[[Llib.plug.Aa;").getComponentType().getComponentType(), Class.forName("lib.plug." + simple),
            loader.loadClass("lib.plug.".concat(simple)), MethodHandles.lookup().findClass("lib.plug.Aa"),
            MethodType.fromMethodDescriptorString("(IJLlib/plug/Aa;)V", loader).parameterType(2)})
            if (found != lib.plug.Aa.class) throw new AssertionError(found);
        show(loader.getResource("lib/plug/Aa.class") != null);
        show(loader.getResource("lib/plug/") != null);"#;
    for more in ["", "rename-strings = false", "rename-strings = true"] {
        assert_prints(body, &shade(more), "true true");
    }
}

#[test]
fn names_within_strings_follow_only_when_asked() {
    let texts = "[Llib.Main; (Llib/Main;Llib/None;)Llib/plug/Aa; Ljava/util/List<Llib/Main;>; lib/Main.class lib.plug /lib/plug";
    let body = String::from_iter(texts.split(' ').map(|text| format!("show(\"{text}\");")));
    let body = body + "show(Main.class.getAnnotation(Named.class).value());";
    assert_prints(&body, &shade("rename-strings = false"), &format!("{texts} lib.plug.Aa"));
    let renamed = "[Lshaded.lib.Main; (Lshaded/lib/Main;Llib/None;)Lshaded/lib/plug/Aa; Ljava/util/List<Lshaded/lib/Main;>; \
                   shaded/lib/Main.class shaded.lib.plug /shaded/lib/plug shaded.lib.plug.Aa";
    assert_prints(&body, &shade("rename-strings = true"), renamed);
}

#[test]
fn a_property_key_that_begins_like_a_package_stays() {
    let body = r#"show("lib.timeout"); show("lib.plug.size"); show("lib"); show("lib.Main.debug");
        System.getProperties().put("LIB.PLUG.A".toLowerCase(), "found");
        show(System.getProperty("lib.plug." + "A".toLowerCase()));"#;
    assert_prints(body, &shade("rename-strings = true"), "lib.timeout lib.plug.size lib lib.Main.debug found");
}

#[test]
fn a_switch_finds_its_new_labels_and_those_that_shared_their_hash() {
    let body = r#"for (String name : new String[] {lib.plug.Aa.class.getName(), "lib.plug.BB", Main.class.getName(), "a"})
        switch (name) { case "lib.plug.Aa": show(1); break; case "lib.plug.BB": show(2); break;
            case "lib.Main": show(3); break; case "a": show(4); break; default: show(0); }"#;
    assert_prints(body, &shade("rename-strings = true"), "1 2 3 4");

    let clashing = r#"package lib; public class Main {
        int of(String name) { switch (name) { case "lib.Main": return 1; case "shaded.lib.Main": return 2; } return 0; } }"#;
    let sandbox = Sandbox::with_java(&[clashing]);
    sandbox.weave("in", &shade("rename-strings = true")).exits_with(1).stderr_has("the hash code of another label");
}

#[test]
fn probes_keep_the_names_from_before_though_the_class_spells_them_too() {
    let source =
        r#"package lib; public class Main { public static void main(String[] x) { System.out.print("lib/Main"); } }"#;
    let rules = shade("rename-strings = true\n[[rule]]\nmethod = 'lib.Main::main'\nlog = true");
    let output = Sandbox::with_java(&[source]).weave_and_run("in", &rules, "shaded.lib.Main");
    assert_eq!((&*output.stdout, &*output.stderr), ("shaded/lib/Main", "[main] --> lib.Main::main\n"));
}
