//! A `quarkus-app` folder, built by Quarkus's own Maven plugin.

use std::path::PathBuf;

use crate::support::*;

const RULES: &str = "rule = [
    { method = ['shop.Shop::run', 'io.quarkus.arc.Arc::initialize'], time = true },
    { method = 'shop.Orders::order', log = { result = true }, after = 'shop.Till::done(result)' },
]";

/// Quarkus loads Kotlin's library with a class loader that the runtime's cannot see.
const ORDERS: &str = r#"@file:JvmName("Orders") package shop
    import kotlin.coroutines.*
    private lateinit var waiting: Continuation<String>
    suspend fun order(): String = suspendCoroutine { waiting = it }
    object Till { @JvmStatic fun done(result: Any?) = println("ordered $result") }
    fun take() {
        ::order.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
        waiting.resume("tea")
    }"#;

fn application() -> PathBuf {
    let sources = project_path("integration/programs/quarkus");
    let orders = Compiler::kotlin().source("Orders.kt", ORDERS).compile();
    cached(format!("{:?} {orders:?}", entries(&sources)), |folder| {
        let sandbox = Sandbox::new();
        sandbox.copy(&orders, "project/target/classes");
        let maven =
            Process::new("mvn").current_dir(sandbox.copy(&sources, "project")).env("JAVA_HOME", Jdk::V17.home());
        maven.words("--batch-mode --quiet package").succeeds();
        sandbox.copy("project/target/quarkus-app", folder);
    })
}

#[test]
#[ignore = "it fetches Quarkus and builds an application, which takes minutes"]
fn a_woven_application_starts_and_gives_its_profile() {
    let sandbox = Sandbox::new();
    sandbox.weave(sandbox.copy(application(), "quarkus-app"), RULES).succeeds();
    sandbox
        .java("-Dclassweave.profile=profile.json -jar out/quarkus-run.jar")
        .succeeds()
        .stdout_has("the shop is open\nordered tea")
        .stderr_has("<-- shop.Orders::order = \"tea\"");
    let profile = Profile::read(sandbox.path("profile.json"));
    assert_eq!(profile.method("shop.Shop::run").calls, 1);
    assert!(profile.methods.iter().any(|row| row.method.starts_with("io.quarkus.arc.Arc::initialize")));
}

#[test]
fn the_launcher_names_the_runtime_exactly_when_a_jar_needs_it() {
    let sandbox = Sandbox::with_java(&["package shop; public class Shop { void run() {} }"]);
    sandbox.jar("app/app/shop.jar", "in", None);
    sandbox.write("app/quarkus/quarkus-application.dat", "");
    write_jar(sandbox.path("app/quarkus-run.jar"), [("META-INF/MANIFEST.MF", "Class-Path: lib/boot/a.jar\n")]);
    sandbox.jar("app.zip", "app", None);
    let manifest = |jar| String::from_utf8(entries(sandbox.path(jar)).remove("META-INF/MANIFEST.MF").unwrap()).unwrap();
    sandbox.weave("app", "rule = [{ method = 'shop.**', time = true }]").succeeds();
    assert!(manifest("out/quarkus-run.jar").contains("Class-Path: lib/boot/a.jar classweave-runtime.jar"));
    sandbox.classweave("run app.zip -o out.zip").succeeds();
    assert_eq!(entries(sandbox.path("out.zip"))["quarkus-run.jar"], sandbox.read("out/quarkus-run.jar"));

    sandbox.weave("app", NO_RULES).succeeds();
    assert_eq!(sandbox.read("out/quarkus-run.jar"), sandbox.read("app/quarkus-run.jar"));
    let rename = "rule = [{ class = 'shop.**', rename = 'moved.**' }]";
    sandbox.weave("app", rename).exits_with(1).stderr_has("Quarkus has indexed this application's classes");
}
