//! What `mixin` refuses or warns of. All the patches are compiled at once, each as `fix.P` and its number.

use super::libraries::kotlin_classes;
use super::rules;
use crate::support::{Compiler, Jdk, Sandbox, class_path, java, kotlin_library};

const LIBRARY: &str = r#"package lib;
    public class Client extends Base {
        static final int LIMIT = 5;
        private final int timeout = Integer.getInteger("timeout", 0);
        private java.util.List<String> names;
        private Client(int secret) {}
        public Client() {}
        public String send(String text) { return text; }
        int size() { return 0; }
        public native void poke();
    }
    class Base { protected void close() {} public final void fixed() {} }
    interface Named { default String name() { return ""; } }
    class Sub extends Client implements Named { public void flush() {} }
"#;

/// What follows the patch's name, the rule's further lines, and a part of the message.
const REFUSED: &[(&str, &str, &str)] = &[
    (
        "{ native int sise(); }",
        "",
        "sise(): a native or abstract method in a patch must refer to a method of the target, but \
             lib.Client has no such method; did you mean `size`?",
    ),
    ("{ native String original$send(String text); }", "", "the patch does not replace lib.Client::send(String)"),
    ("{ native void original$close(); void close() {} }", "", "but the target declares no lib.Client::close()"),
    ("{ native void original$poke(); void poke() {} }", "", "lib.Client::poke() has no code"),
    ("{ int timeuot; }", "", "lib.Client has no such field, and the patch never assigns it; did you mean `timeout`?"),
    ("{ final Object gone = null; }", "", "lib.Client has no such field, and the patch never assigns it"),
    ("{ long timeout = 7; }", "", "lib.Client has a field of this name, but its type is int"),
    ("{ final int timeout = 0; }", "", "it is a compile-time constant, so the compiler has copied"),
    ("{ static int timeout; }", "", "it is static in the patch, but in lib.Client it is not"),
    ("{ static int size() { return 1; } }", "", "it is static in the patch, but in lib.Client it is not"),
    (
        "{ String send(Object text) { return null; } }",
        "",
        "no such method to replace or override; it has `send(String):java.lang.String`",
    ),
    ("{ void reset() {} }", "", r#"write `adds = ["reset"]`"#),
    ("{ }", "adds = 'reset'", "`reset` is listed in `adds`, but the patch has no such member"),
    ("{ int size() { return 1; } }", "adds = 'size()'", "`size()` is listed in `adds`, but lib.Client has it already"),
    (
        "{ int size() { return 1; } }",
        "[[rule]]; class = 'lib.Client'; mixin = 'fix.Other'",
        "also replaces this method of lib.Client",
    ),
    (
        "{ String send(String text) { return text + text.length(); } }",
        "",
        "string concatenation by `invokedynamic`, which needs Java 9, but lib.Client is compiled for Java 8",
    ),
    ("{ record Pair(int a) {} }", "", "the patch has a record, which needs Java 16"),
    ("extends Thread { }", "", "a patch may extend only its target's superclass, lib.Base"),
    ("extends lib.Client { }", "", "a patch may extend only its target's superclass, lib.Base"),
    (
        "{ private void close() {} }",
        "",
        "inherits lib.Base::close(), so the patch's method that overrides it must be protected too",
    ),
    ("{ int extra; PATCH(int value) { extra = value; } }", "", "constructor cannot use its parameters"),
    ("{ int extra; PATCH() { extra = 2; } PATCH(int other) { } }", "", "must all run the same code"),
    ("{ int extra; PATCH() { } PATCH(int other) { this(); extra = 2; } }", "", "must all run the same code"),
    ("{ int extra = 2; PATCH() { throw new AssertionError(); } }", "", "initialiser never returns"),
    // The rest are found by the link check.
    ("{ public void fixed() {} }", "", "lib.Client::fixed(): with the patch it fails verification"),
    (
        "{ int size() { return Hidden.helper(); } }",
        "",
        "the patch uses fix.Hidden, which needs a class that is neither public",
    ),
    (
        "{ int size() { return Open.helper(); } }",
        "",
        "the patch uses fix.Open::helper(), which is package-private, so the target class cannot access it",
    ),
    ("{ int timeout; int size() { return timeout++; } }", "", "the patch uses lib.Client::timeout, which is final"),
    (
        "{ int size() { return new PATCH(\"\").hashCode(); } PATCH(String text) {} }",
        "",
        "lib.Client::<init>(String), which does not exist",
    ),
    (
        "{ int size() { return Open.gone(); } }",
        "[[rule]]; method = 'fix.Open::gone'; remove = true",
        "it cannot be removed: lib.Client::size() uses it",
    ),
    ("implements Runnable { }", "", "lib.Client: it cannot implement java.lang.Runnable::run(): it has no such method"),
    ("implements Open.Sized { public native int size(); }", "", "own method is not public"),
    (
        "implements Open.Titled { }",
        "",
        "lib.Sub: it cannot implement fix.Open$Titled::name(): it would inherit two default methods",
    ),
    (
        "{ public void flush() {} }",
        "adds = 'flush'",
        "the patch adds this member, and lib.Sub::flush() would override it unintentionally",
    ),
    (
        "{ public String name() { return null; } }",
        "adds = 'name'",
        "in lib.Sub it would be used instead of the inherited lib.Named::name()",
    ),
    (
        "{ private int sise() { return 1; } }",
        "",
        "this method replaces nothing in lib.Client, and the patch never calls it",
    ),
    ("{ int timeout; int twice = timeout * 2; }", "", "runs before the target has given the field its value"),
];

const WARNED: &[(&str, &str, &str)] = &[(
    "{ Object extra = new Object(); java.util.List<String> names = new java.util.ArrayList<>(); }",
    "",
    "the value that the patch gives it is ignored",
)];

/// With the library, which is compiled for Java 8, and the patches in `in`.
fn sandbox() -> Sandbox {
    let library = Compiler::java(Jdk::V17).options("--release 8").source("lib/Client.java", LIBRARY).compile();
    let helpers = r#"package fix; public class Open { static int helper() { return 1; } public static int gone() { return 1; }
        public interface Sized { int size(); } public interface Titled { default String name() { return ""; } } }
        class Other { int size() { return 2; } }
        class Hidden { static int helper() { return 1; } }"#;
    let mut patches = "package fix;\n".to_owned();
    for (number, (body, ..)) in REFUSED.iter().chain(WARNED).enumerate() {
        let modifier = if body.ends_with("Runnable { }") { "abstract" } else { "" };
        patches += &format!("{modifier} class PATCH {body}\n").replace("PATCH", &format!("P{number}"));
    }
    let compiler = Compiler::java(Jdk::V17).libraries([&library]).source("fix/Open.java", helpers);
    let sandbox = Sandbox::new();
    sandbox.copy(compiler.source("fix/Patches.java", &patches).compile(), "in");
    sandbox.copy(library, "in");
    sandbox
}

#[test]
fn each_has_its_message() {
    let sandbox = sandbox();
    for (number, (_, more, message)) in REFUSED.iter().chain(WARNED).enumerate() {
        let rule = format!("class = 'lib.Client'; mixin = 'fix.P{number}'; {more}");
        sandbox.weave("in", &rules(&[&rule])).exits_with(i32::from(number < REFUSED.len())).stderr_has(message);
    }
    let missing = sandbox.weave("in", &rules(&["class = 'lib.Client'; mixin = 'fix.Gone'"])).exits_with(1);
    missing.stderr_has("the patch, fix.Gone, is not among the inputs or on the class path");
}

#[test]
fn a_lambda_is_too_new_for_java_7_and_the_rest_is_not() {
    let main = "package lib; public class A { static int f() { return 0; } public static void main(String[] a) { System.out.print(f()); } }";
    let sandbox = Sandbox::with_java(&[
        "package fix; public class New { static int f() { java.util.function.IntSupplier s = () -> 1; return s.getAsInt(); } }",
        "package fix; public class Plain { static int[] all = {4, 5}; static int f() { int n = 0; for (int one : all) n += one; return n; } }",
    ]);
    for release in ["1.4", "7"] {
        let library =
            Compiler::java(Jdk::V8).options(&format!("-source {release} -target {release}")).source("lib/A.java", main);
        sandbox.copy(library.compile(), "in");
        let refused = sandbox.weave("in", &rules(&["class = 'lib.A'; mixin = 'fix.New'"])).exits_with(1);
        refused.stderr_has(&format!(
            "fix.New::f(): the patch has a lambda, which needs Java 8, but lib.A is compiled for Java {release}"
        ));
        assert_eq!(sandbox.weave_and_run("in", &rules(&["class = 'lib.A'; mixin = 'fix.Plain'"]), "lib.A").stdout, "9");
    }
}

#[test]
fn the_old_code_of_a_kotlin_function_may_live_on() {
    let patches = "package fix; class Inline { static void shout(String text) {} }
        class Resumed { static native Object original$awaitCancellation(kotlin.coroutines.Continuation<?> next);
            static Object awaitCancellation(kotlin.coroutines.Continuation<?> next) { return original$awaitCancellation(next); } }";
    let (sandbox, stdlib) = (Sandbox::new(), kotlin_library("kotlin-stdlib"));
    let patches = Compiler::java(Jdk::V8).libraries([&stdlib]).source("fix/Patches.java", patches).compile();
    let weave =
        |input, rule| sandbox.weave(input, &rules(&[rule])).arg("--classpath").arg(class_path([&patches, &stdlib]));
    let inline = weave(kotlin_classes(), "class = 'app.Main'; mixin = 'fix.Inline'").exits_with(1);
    inline.stderr_has("this method replaces a Kotlin inline function");
    let coroutines = kotlin_library("kotlinx-coroutines-core-jvm");
    let resumed = weave(coroutines, "class = 'kotlinx.coroutines.DelayKt'; mixin = 'fix.Resumed'").exits_with(1);
    resumed.stderr_has("its original code would resume in the patch");
}

#[test]
fn a_patch_whose_member_has_the_other_kind_of_descriptor_is_refused() {
    let sandbox = Sandbox::with_java(&["package app; public class Main {}"]);
    let patch =
        "package fix; class Patch { int[][] a; void f(long x) {} static class Part { int[][] a; void f(long x) {} } }";
    let classes = java(&[("fix/Patch.java", patch)]);
    for class in ["Patch", "Patch$Part"] {
        for (old, new) in [(&b"(J)V"[..], &b"[[[J"[..]), (b"[[I", b"()I")] {
            sandbox.copy(&classes, "patch");
            let path = format!("patch/fix/{class}.class");
            let mut bytes = sandbox.read(&path);
            let at = bytes.windows(old.len()).position(|it| it == old).unwrap();
            bytes[at..at + old.len()].copy_from_slice(new);
            sandbox.write(&path, bytes);
            sandbox.rules("rule = [{ class = 'app.Main', mixin = 'fix.Patch' }]");
            let refusal = sandbox.classweave("run in -o out --classpath patch --no-cache").exits_with(1);
            refusal.stderr_has(&format!("fix.{class}, a part of the patch, is damaged"));
        }
    }
}
