//! Bundles on Apache Felix.

use std::path::PathBuf;

use crate::support::*;

const HOST: &str = r#"public class Host { public static void main(String[] jars) throws Exception {
    var felix = new org.apache.felix.framework.FrameworkFactory().newFramework(java.util.Map.of("org.osgi.framework.storage.clean", "onFirstInit"));
    felix.start();
    try {
        org.osgi.framework.Bundle last = null;
        for (String jar : jars) last = felix.getBundleContext().installBundle(new java.io.File(jar).toURI().toString());
        last.start();
    } finally { felix.stop(); felix.waitForStop(0); } } }"#;
const ACTIVATOR: &str = r#"package shop; import org.osgi.framework.*; public class Start implements BundleActivator {
    public void start(BundleContext context) { System.out.print(api.Prices.of(new api.model.Item()) + api.Taxes.rate()); }
    public void stop(BundleContext context) {} }"#;
const TIME: &str = "rule = [{ method = ['shop.Start::start', 'api.Prices::of'], time = true }]";

fn felix() -> PathBuf {
    maven_jar("org.apache.felix:org.apache.felix.framework:7.0.5")
}

/// A sandbox with `api.jar`, `hooks.jar` and `shop.jar` in `in`, and the classes that install them.
fn bundles() -> Sandbox {
    let sources = [
        ("Host.java", HOST),
        ("shop/Start.java", ACTIVATOR),
        (
            "api/Prices.java",
            "package api; public class Prices { public static int of(api.model.Item item) { return 6; } }",
        ),
        ("api/Taxes.java", "package api; public class Taxes { public static int rate() { return 1; } }"),
        ("api/model/Item.java", "package api.model; public class Item {}"),
        (
            "hooks/Audit.java",
            "package hooks; public class Audit { public static void seen() { System.out.print(\"seen \"); } }",
        ),
    ];
    let compiler = sources.iter().fold(Compiler::java(Jdk::V17), |compiler, (name, text)| compiler.source(name, text));
    let sandbox = Sandbox::new();
    let classes = entries(sandbox.copy(compiler.libraries([felix()]).compile(), "classes"));
    for (name, headers) in [
        ("api", "Export-Package: api;version=1.2;uses:=\"api.model\",api.model"),
        ("hooks", "Export-Package: hooks"),
        ("shop", "Bundle-Activator: shop.Start\nImport-Package: org.osgi.framework,api;version=\"[1,2)\",api.model"),
    ] {
        let manifest =
            format!("Manifest-Version: 1.0\nBundle-ManifestVersion: 2\nBundle-SymbolicName: {name}\n{headers}\n");
        let own = classes.clone().into_iter().filter(|(path, _)| path.starts_with(name));
        write_jar(
            sandbox.path(format!("in/{name}.jar")),
            [("META-INF/MANIFEST.MF".to_owned(), manifest.into())].into_iter().chain(own),
        );
    }
    sandbox
}

#[track_caller]
fn start(sandbox: &Sandbox, jars: &str) -> String {
    let java = sandbox.java("-Dclassweave.profile=profile.json -cp").arg(class_path([felix(), sandbox.path("host")]));
    sandbox.copy("classes/Host.class", "host/Host.class");
    java.arg("Host").words(jars).succeeds().stdout
}

#[track_caller]
fn assert_one_profile(sandbox: &Sandbox) {
    let profile = Profile::read(sandbox.path("profile.json"));
    assert_eq!((profile.method("shop.Start::start").calls, profile.method("api.Prices::of").calls), (1, 1));
    std::fs::remove_file(sandbox.path("profile.json")).unwrap();
}

#[test]
fn woven_bundles_start_and_share_one_runtime() {
    let sandbox = bundles();
    sandbox.weave("in", TIME).succeeds();
    assert_eq!(start(&sandbox, "out/api.jar out/shop.jar"), "7");
    assert_one_profile(&sandbox);

    sandbox.classweave("run out -o again").succeeds();
    assert_eq!(sandbox.read("again/shop.jar"), sandbox.read("out/shop.jar"));

    for name in ["api", "shop"] {
        sandbox.classweave(&format!("run in/{name}.jar -o {name}.jar")).succeeds();
    }
    assert_eq!(start(&sandbox, "api.jar shop.jar"), "7");
    assert_one_profile(&sandbox);

    sandbox.classweave("run in -o lean --runtime jar").succeeds();
    assert!(entries(sandbox.path("lean/shop.jar")).keys().all(|path| !path.contains("classweave")));
    assert_eq!(start(&sandbox, "lean/classweave-runtime.jar lean/api.jar lean/shop.jar"), "7");
    assert_one_profile(&sandbox);
}

#[test]
fn a_hook_is_found_in_the_bundle_that_exports_it() {
    let sandbox = bundles();
    // A directory of that name does not make it the bundle's own package.
    let mut api = entries(sandbox.path("in/api.jar"));
    api.insert("hooks/notes.txt".to_owned(), Vec::new());
    write_jar(sandbox.path("in/api.jar"), api);
    let patch = "package fix; class Patch { static int rate() { hooks.Audit.seen(); return 1; } }";
    let patch = Compiler::java(Jdk::V17).source("fix/Patch.java", patch).libraries([sandbox.path("classes")]).compile();
    for rule in ["method = 'api.Prices::of', before = 'hooks.Audit::seen'", "class = 'api.Taxes', mixin = 'fix.Patch'"]
    {
        sandbox.weave("in", &format!("rule = [{{ {rule} }}]")).arg("--classpath").arg(&patch).succeeds();
        assert_eq!(start(&sandbox, "out/hooks.jar out/api.jar out/shop.jar"), "seen 7");
    }
}

#[test]
fn a_bundle_does_not_import_what_is_shaded_into_it() {
    let sandbox = bundles();
    sandbox.rules("rule = [{ class = 'api.**', rename = 'shaded.api.**' }]");
    sandbox.classweave("run in/shop.jar in/api.jar -o all.jar").succeeds();
    assert_eq!(start(&sandbox, "all.jar"), "7");
}

#[test]
fn headers_follow_a_package_that_moves_or_is_split() {
    let sandbox = bundles();
    for rules in [
        "rule = [{ class = 'api.**', rename = 'moved.api.**' }, { class = 'shop.**', rename = 'moved.shop.**' }]",
        "rule = [{ class = 'api.Taxes', rename = 'taxes.*' }]",
    ] {
        sandbox.weave("in", rules).succeeds();
        assert_eq!(start(&sandbox, "out/api.jar out/shop.jar"), "7", "{rules}");
    }
}
