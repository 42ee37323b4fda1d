//! Calls that a compiler has moved into another method.

use crate::support::*;

const REDIRECT: &str = "rule = [{ call = 'app.Base::close', redirect = 'app.Hook::close' }]";
const BASE: &str = "package app; public class Base { public void close() { System.out.print(1); } }";
const HOOK: &str = "package app; class Hook { static void close(Base base) { System.out.print(0); base.close(); } }";

#[test]
fn a_super_call_is_left_alone_anywhere_inside_its_override() {
    let main = |other: &str| {
        format!(
            "package app; public class Main extends Base {{
                @Override public void close() {{
                    Runnable lambda = () -> super.close(), reference = super::close;
                    lambda.run();
                    reference.run();
                    new Runnable() {{ public void run() {{ Main.super.close(); }} }}.run();
                }}
                Runnable other() {{ return {other}; }}
                public static void main(String[] x) {{ Base base = new Main(); base.close(); }} }}"
        )
    };
    let sandbox = Sandbox::with_java(&[BASE, HOOK, &main("null")]);
    assert_eq!(sandbox.weave_and_run("in", REDIRECT, "app.Main").stdout, "0111");
    for other in ["super::close", "new Runnable() { public void run() { Main.super.close(); } }"] {
        let sandbox = Sandbox::with_java(&[BASE, HOOK, &main(other)]);
        sandbox.weave("in", REDIRECT).exits_with(1).stderr_has("it is a `super` call");
    }
}

#[test]
fn a_super_call_is_found_deep_in_nested_classes_and_in_overloads() {
    let deep = "new Runnable() { public void run() {
        new Runnable() { public void run() { Main.super.close(); } }.run(); } }.run();";
    let weave = |in_override: &str, other: &str| {
        let main =
            format!("package app; class Main extends Base {{ public void close() {{ {in_override} }} {other} }}");
        let compiler = Compiler::java(Jdk::V17).options("--release 8").source("app/Main.java", &main);
        let sandbox = Sandbox::new();
        sandbox.copy(compiler.source("app/Base.java", BASE).source("app/Hook.java", HOOK).compile(), "in");
        (sandbox.weave("in", REDIRECT), sandbox)
    };
    let (run, _sandbox) = weave(deep, "void use(Base base) { base.close(); }");
    run.succeeds();
    for other in [&format!("void other() {{ {deep} }}"), "void close(int code) { super.close(); }"] {
        let (run, _sandbox) = weave("", other);
        run.exits_with(1).stderr_has("it is a `super` call");
    }
}

#[test]
fn an_override_may_have_narrower_types() {
    let base = "package app; public class Base<T> { public Object close(T it) { return it; } }";
    let hook = "package app; class Hook { static Object close(Base<Object> b, Object it) { return b.close(it); } }";
    let main = "package app; class Main extends Base<String> {
        public String close(String it) { return (String) super.close(it); }
        static Object use(Base<String> base) { return base.close(null); } }";
    Sandbox::with_java(&[base, hook, main]).weave("in", REDIRECT).succeeds();
    let overloaded = main.replace("static", "Object close(int code) { return super.close(null); } static");
    let sandbox = Sandbox::with_java(&[base, hook, &overloaded]);
    sandbox.weave("in", REDIRECT).exits_with(1).stderr_has("it is a `super` call");
}

fn with_kotlin() -> Sandbox {
    let source = "package app
        open class Base { open suspend fun load() = 1; open fun close() {} }
        open class Sub : Base() {
            override suspend fun load() = super.load() + 1
            override fun close() { later { super.close() } } }
        fun later(work: () -> Unit) = work()
        object Hook { @JvmStatic suspend fun load(it: Base) = it.load(); @JvmStatic fun close(it: Base) = it.close() }
        suspend fun use(base: Base) { base.load(); base.close() }
        object Log { @JvmStatic fun d(text: String, level: Int = 0) = println(text + level) }
        object Quiet { @JvmStatic fun d(text: String, level: Int) {} }
        class App { fun go() { Log.d(\"a\"); Log.d(\"b\", 1) } }";
    let sandbox = Sandbox::new();
    sandbox.copy(Compiler::kotlin().source("App.kt", source).compile(), "in");
    sandbox
}

#[test]
fn kotlin_may_move_a_super_call_out_of_its_override() {
    let rules = "rule = [{ call = ['app.Base::load', 'app.Base::close'], redirect = 'app.Hook' }]";
    with_kotlin().weave("in", rules).succeeds();
}

#[test]
fn shared_rules_do_not_show_that_a_library_with_default_arguments_is_woven() {
    let sandbox = with_kotlin();
    sandbox.write("own/app/App.class", sandbox.read("in/app/App.class"));
    sandbox.rules("rule = [{ call = 'app.Log::d', redirect = 'app.Quiet' }]");
    let run = || sandbox.classweave("run own -o out --classpath in");
    run().exits_with(1).stderr_has("leaves out default arguments").stderr_has("(..., int, Object)");
    run().arg("--shared-rules").succeeds().stderr_has("leaves out default arguments");
    run().words("--shared-rules --partial counts.json --strict").succeeds();
}
