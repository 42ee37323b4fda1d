//! What compilers generate in a patch or in its target, which no one wrote and which must not be disturbed.

use super::rules;
use crate::support::*;

const LIBRARY: &str = r#"package lib;
    public class Library {
        public enum Color { RED, GREEN; String label() { return "old"; } }
        public enum Size { BIG; Size() { note(); } void note() {} }
        public static class Box implements java.util.function.Supplier<String> { public String get() { return "old"; } }
        public static class Task implements java.io.Serializable {
            private String name = "task";
            java.util.function.Supplier<String> work() { return () -> System.getenv("PATH"); }
            int count() { return 0; } }
        public static void main(String[] x) throws Exception {
            System.out.print(Color.valueOf("RED").label());
            Size.BIG.note();
            var bytes = new java.io.ByteArrayOutputStream();
            new java.io.ObjectOutputStream(bytes).writeObject(new Task().work());
            var read = new java.io.ObjectInputStream(new java.io.ByteArrayInputStream(bytes.toByteArray())).readObject();
            System.out.print(" " + ((java.util.function.Supplier<?>) read).get()); } }"#;
const PATCHES: &str = r#"package fix; import java.util.function.Supplier;
    enum AsEnum { ; String label() { return "new"; } }
    record AsRecord() {}
    class Counted { static final int COUNT = lib.Library.Color.values().length; String label() { return "of " + COUNT; } }
    class Noting { static final StringBuilder NOTES = fresh();
        private static StringBuilder fresh() { return new StringBuilder(); } void note() { NOTES.append(1); } }
    class Circular { static final int COUNT = lib.Library.Size.values().length; void note() { System.out.print(COUNT); } }
    class Wider { public Object get() { return "new"; } }
    class Stored { private String name;
        Supplier<String> work() { return (Supplier<String> & java.io.Serializable) () -> name; } }
    class Crossing { int count() { return ((Counted) (Object) this).label().length(); } }
    class Early { String tag; Early() { tag = "set"; super(); } }
    class Twice { String tag; Twice() { tag = "a"; } Twice(int other) { tag = "b"; } }
    class Quiet { Supplier<String> work() { return null; } }"#;

fn java_sandbox() -> Sandbox {
    let (sandbox, compiler) = (Sandbox::new(), Compiler::java(Jdk::V25).options("-Xlint:none"));
    sandbox.copy(compiler.source("lib/Library.java", LIBRARY).source("fix/Patches.java", PATCHES).compile(), "in");
    sandbox
}

fn patch(target: &str, patch: &str) -> String {
    format!("class = 'lib.{target}'; mixin = 'fix.{patch}'")
}

#[test]
fn an_enum_s_constants_are_there_for_an_initialiser_and_a_lambda_can_be_read_back() {
    let sandbox = java_sandbox();
    sandbox
        .weave(
            "in",
            &rules(&[
                &patch("Library.Color", "Counted"),
                &patch("Library.Size", "Noting"),
                &patch("Library.Task", "Stored"),
            ]),
        )
        .succeeds();
    assert_eq!(sandbox.java_on(Jdk::V25, "-cp out lib.Library").succeeds().stdout, "of 2 task");
}

#[test]
fn what_would_be_lost_or_replaced_in_silence_is_refused() {
    let sandbox = java_sandbox();
    for (target, name, message) in [
        ("Color", "AsEnum", "fix.AsEnum is an enum, whose generated methods would replace"),
        ("Size", "Circular", "creating them reads the patch's field COUNT"),
        ("Task", "AsRecord", "fix.AsRecord is a record"),
        ("Box", "Wider", "only a compiler-generated bridge to lib.Library$Box::get(), which returns java.lang.String"),
        ("Task", "Crossing", "the patch uses fix.Counted, which is another patch"),
        ("Task", "Early", "assigns a new field before `super(...)`"),
        ("Task", "Twice", "must all run the same code"),
    ] {
        let rules = rules(&[&patch(&format!("Library.{target}"), name), &patch("Library.Color", "Counted")]);
        sandbox.weave("in", &rules).exits_with(1).stderr_has(message);
    }
}

#[test]
fn the_lambdas_of_a_replaced_body_break_no_ban() {
    let (sandbox, ban) = (java_sandbox(), "call = 'java.lang.System::getenv'; forbid = true");
    sandbox.weave("in", &rules(&[ban])).exits_with(1);
    for replacing in [&patch("Library.Task", "Quiet"), "method = 'lib.Library.Task::work'; returns = 'null'"] {
        sandbox.weave("in", &rules(&[ban, replacing])).succeeds();
    }
}

const KOTLIN_LIBRARY: &str = r#"package lib
    import kotlin.coroutines.*
    object Config { fun size() = 1 }
    data class User(val name: String)
    class Factory { companion object { @JvmStatic fun make() = "old" } }
    open class Client {
        open suspend fun load() = "old"
        fun tidy() = Runnable { fun inner() = System.gc()
            inner() }
        fun send(text: String): String { fun wrap(it: String) = "<$it>"
            return wrap(text) }
    }
    class Maths { inline fun twice(value: Int) = value * 2 }
    fun fits(size: Int) = size in 1..30000
    fun main() {
        print("${Config.size()} ${Client().send("x")} ")
        suspend { print(Client().load()) }.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
    }"#;
const KOTLIN_PATCHES: &str = r#"package fix
    object ConfigPatch { private val base = compute(); private fun compute() = 7; fun size() = base }
    data class UserPatch(val name: String)
    class FactoryPatch { companion object { @JvmStatic fun make() = "new" } }
    class MathsPatch { fun twice(value: Int) = value * 3 }
    class IdlePatch { companion object { fun make() = "new" } }
    open class ClientPatch {
        private external suspend fun `original$load`(): String
        private external fun `original$send`(text: String): String
        open suspend fun load() = `original$load`() + "er"
        fun send(text: String): String { fun wrap(it: String) = "[$it]"
            return wrap(`original$send`(text)) }
    }"#;

#[test]
fn kotlin_s_objects_helpers_companions_and_ranges() {
    let classes =
        Compiler::kotlin().source("Library.kt", KOTLIN_LIBRARY).source("Patches.kt", KOTLIN_PATCHES).compile();
    let (sandbox, stdlib) = (Sandbox::new(), kotlin_library("kotlin-stdlib"));
    let weave = |all: &[&str]| sandbox.weave(&classes, &rules(all)).arg("--classpath").arg(&stdlib);
    weave(&[&patch("Config", "ConfigPatch"), &patch("Client", "ClientPatch")]).succeeds();
    let java = sandbox.java("-cp").arg(class_path([&sandbox.path("out"), &stdlib]));
    assert_eq!(java.arg("lib.LibraryKt").succeeds().stdout, "7 [<x>] older");

    let ban = "call = 'java.lang.System::gc'; forbid = true";
    weave(&[&patch("Client", "ClientPatch"), ban]).exits_with(1).stderr_has("is forbidden");
    weave(&[&patch("User", "UserPatch")]).exits_with(1).stderr_has("fix.UserPatch is a data class");
    weave(&[&patch("Factory", "FactoryPatch")])
        .exits_with(1)
        .stderr_has("only passes the call on to lib.Factory$Companion");
    weave(&[&patch("Client", "IdlePatch")]).succeeds().stderr_has("companion object do not replace anything");
    weave(&[&patch("Factory", "IdlePatch")]).exits_with(1).stderr_has("companion object do not replace anything");
    weave(&[&(patch("Maths", "MathsPatch") + "; keep-copies = true")]).arg("--strict").succeeds();
    let limit = "method = 'lib.LibraryKt::fits'; constant = { from = 30000, to = 5 }";
    weave(&[limit]).exits_with(1).stderr_has("how kotlinc compiles a range that ends at 30000");
}
