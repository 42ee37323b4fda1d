//! Real programs, profiled by one command.

use super::*;

#[test]
fn a_jar_is_profiled_and_its_files_stay_as_they_were() {
    let sandbox = distribution("lib/greeter.jar");
    let before = entries(sandbox.path("dist"));
    let options = "--time app.** --time lib.** --html pages/profile.html";
    let output = exec(&sandbox, options, "-jar dist/app.jar").succeeds().stderr_has("Changed 3 of 3 classes");
    assert_eq!(output.stdout, "hello\n");
    let page = sandbox.text("pages/profile.html");
    assert!(page.contains("app.Main::main") && page.contains("lib.Greeter::greet"));
    assert!(entries(sandbox.path("dist")) == before);

    exec(&sandbox, "--time app.** --time lib.**", "-jar dist/app.jar")
        .succeeds()
        .stderr_has("(0 transformed")
        .stderr_has("lib.Greeter::greet()");
    write_jar(sandbox.path("dist/lib/greeter.jar"), entries(classes("howdy")));
    exec(&sandbox, options, "-Dclassweave.profile=own-{pid}.json -jar dist/app.jar")
        .succeeds()
        .stdout_has("howdy")
        .stderr_has("Wrote pages/profile.html");
}

#[test]
fn a_page_is_never_drawn_from_an_earlier_profile() {
    let sandbox = distribution("lib/greeter.jar");
    let arguments = "-Dclassweave.profile=profile.json -jar dist/app.jar";
    exec(&sandbox, "--time app.**", arguments).succeeds();
    exec(&sandbox, "--time lib.Spare --html page.html", arguments).succeeds().stderr_has("no timed method was called");
    assert!(sandbox.path("profile.json").exists() && !sandbox.path("page.html").exists());
}

#[test]
fn a_spring_boot_jar_is_profiled() {
    let sandbox = Sandbox::new();
    let artifact = |name| format!("org.springframework.boot:{name}:3.3.5");
    let libraries = maven_jars(&[&artifact("spring-boot"), &artifact("spring-boot-autoconfigure")]);
    sandbox.copy(boot_jar("integration/programs/boot/app", &libraries), "shop.jar");
    let options = "--time shop.** --time org.springframework.boot.SpringApplication --html profile.html";
    exec(&sandbox, options, "-jar shop.jar").succeeds().stdout_has("the shop is open");
    let page = sandbox.text("profile.html");
    assert!(page.contains("shop.Shop::main") && page.contains("org.springframework.boot.SpringApplication::run"));
}

#[test]
fn a_modular_program_is_woven_however_its_modules_are_named() {
    let sandbox = Sandbox::new();
    let module = |name: &str, declaration: &str, source: &str, libraries: &[std::path::PathBuf]| {
        let compiler = Compiler::java(Jdk::V17).source("module-info.java", declaration).source(name, source);
        let path = libraries.iter().map(|path| format!("-p {}", path.display())).collect::<String>();
        compiler.options(&path).compile()
    };
    let greeter = "package lib; public class Greeter { public static String greet() { return \"hello\"; } }";
    let lib = module("Greeter.java", "module lib { exports lib; }", greeter, &[]);
    let main = "package app; public class Main { public static void main(String[] args) {
        if (Main.class.getModule().isNamed()) System.out.println(lib.Greeter.greet()); } }";
    let app = module("Main.java", "module app { requires lib; }", main, std::slice::from_ref(&lib));
    sandbox.jar("mods/lib.jar", &lib, None);
    sandbox.copy(app, "mods/app");
    sandbox.write("mods/notes.txt", "no module");
    write_jar(sandbox.path("automatic/lib-1.0.jar"), part("lib/"));
    // The program needs neither of these, which share a package.
    for unused in ["mods/one.jar", "mods/two.jar"] {
        sandbox.jar(unused, java(&[("Unused.java", "package unused; class Unused {}")]), None);
    }

    assert_probed(&exec(&sandbox, LOG, "-p mods -m app/app.Main").succeeds(), "hello");
    let listed = format!("--module-path={}", class_path(["mods/app", "automatic/lib-1.0.jar"]).display());
    assert_probed(&exec(&sandbox, LOG, &listed).arg("--module=app/app.Main").succeeds(), "hello");
    write_jar(sandbox.path("main.jar"), with_manifest(MAIN_MANIFEST, part("app/")));
    assert_probed(&exec(&sandbox, LOG, "-p mods/lib.jar --add-modules lib -jar main.jar").succeeds(), "hello");
    exec(&sandbox, "--time lib.** --html profile.html", "-p mods --module app/app.Main").succeeds();
    assert!(sandbox.text("profile.html").contains("lib.Greeter::greet"));

    sandbox.classweave("run --log lib.** mods/lib.jar -o woven/lib.jar").succeeds();
    let woven = format!("-p {} -m app/app.Main", class_path(["mods/app", "woven"]).display());
    exec(&sandbox, LOG, &woven).exits_with(1).stderr_has("lib.jar: this module is already woven");
}

/// It finds its standard library by the path of its own jar.
#[test]
fn the_kotlin_compiler_is_profiled() {
    let sandbox = Sandbox::new();
    sandbox.write("Hello.kt", "fun main() = println(listOf(1, 2).sum())");
    let compiler = exec(&sandbox, "--time org.jetbrains.kotlin.cli.** --html profile.html", "-jar");
    compiler.arg(kotlin_library("kotlin-compiler")).words("Hello.kt -d out").succeeds();
    assert!(sandbox.text("profile.html").contains("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler::doExecute"));
    let paths = class_path([sandbox.path("out"), kotlin_library("kotlin-stdlib")]);
    sandbox.java("-cp").arg(paths).arg("HelloKt").succeeds().stdout_has("3");
}
