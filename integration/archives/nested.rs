//! Archives within archives: Spring Boot, war, aar and distributions.

use super::{holds_runtime, jar_bytes};
use crate::support::greeter::*;
use crate::support::*;

#[test]
fn a_spring_boot_application_starts_with_probes_in_its_libraries() {
    let sandbox = Sandbox::new();
    let rules = "[[rule]]\nmethod = ['shop.**', 'org.springframework.boot.loader.launch.**']\ntime = true\n\
                 [[rule]]\nmethod = 'org.springframework.context.support.**'\nfrom = 'spring-context-*.jar'\ntime = true";
    sandbox.weave(shop_jar(), rules).succeeds();
    assert!(sandbox.read("out/shop.jar").starts_with(b"#!/bin/bash"));
    sandbox.java("-Dclassweave.profile=profile.json -jar out/shop.jar").succeeds().stdout_has("the shop is open");
    let profile = Profile::read(sandbox.path("profile.json"));
    for method in [
        "shop.Shop$Till::run",
        "org.springframework.context.support.AbstractApplicationContext::refresh",
        "org.springframework.boot.loader.launch.JarLauncher::main",
    ] {
        assert_eq!(profile.method(method).calls, 1);
    }
    let (before, after) = (entries(shop_jar()), entries(sandbox.path("out/shop.jar")));
    let changed = before.iter().filter(|(name, bytes)| name.ends_with(".jar") && after[*name] != **bytes);
    assert_eq!(changed.map(|(name, _)| name).collect::<Vec<_>>(), ["BOOT-INF/lib/spring-context-6.1.14.jar"]);

    sandbox
        .weave(shop_jar(), "[[rule]]\nmethod = 'org.springframework.boot.SpringApplication::run'\nlog = true")
        .succeeds();
    sandbox.java("-jar out/shop.jar").succeeds().stderr_has("--> org.springframework.boot.SpringApplication::run");
}

/// Weaves an archive of these entries, and unpacks the result into `unpacked`.
fn weave_and_unpack(name: &str, content: impl IntoIterator<Item = (impl ToString, Vec<u8>)>, rules: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    content.into_iter().for_each(|(path, bytes)| drop(sandbox.write(format!("content/{}", path.to_string()), bytes)));
    sandbox.jar(name, "content", None);
    sandbox.weave(name, rules).succeeds();
    for (path, bytes) in entries(sandbox.path("out").join(name)) {
        sandbox.write(format!("unpacked/{path}"), bytes);
    }
    sandbox
}

#[test]
fn a_war_carries_the_runtime_where_a_container_looks() {
    let classes = part("app/").into_iter().map(|(name, bytes)| (format!("WEB-INF/classes/{name}"), bytes));
    let sandbox =
        weave_and_unpack("app.war", classes.chain([("WEB-INF/lib/lib.jar".into(), jar_bytes(part("lib/")))]), LOG_ALL);
    let path = class_path(["unpacked/WEB-INF/classes", "unpacked/WEB-INF/lib/*"]);
    assert_probed(&sandbox.java("-cp").arg(path).arg("app.Main").succeeds(), "hello");
    assert!(!holds_runtime(&entries(sandbox.path("unpacked")), ""));
}

#[test]
fn an_android_library_holds_the_runtime_exactly_once() {
    for (rules, holder) in
        [(LOG_ALL, "classes.jar"), ("[[rule]]\nmethod = 'lib.**'\nlog = true", "libs/classweave-runtime.jar")]
    {
        let content = [("classes.jar", jar_bytes(part("app/"))), ("libs/lib.jar", jar_bytes(part("lib/")))];
        let sandbox = weave_and_unpack("ui.aar", content, rules);
        let mut jars: Vec<String> = entries(sandbox.path("unpacked")).into_keys().collect();
        jars.retain(|name| name.ends_with(".jar") && holds_runtime(&entries(sandbox.path("unpacked").join(name)), ""));
        assert_eq!(jars, [holder]);
    }
}

#[test]
fn a_zipped_distribution_runs_once_it_is_unpacked() {
    let content = [("app-1/lib/app.jar", jar_bytes(part("app/"))), ("app-1/lib/lib.jar", jar_bytes(part("lib/")))];
    let sandbox = weave_and_unpack("app-1.zip", content, LOG_ALL);
    let path = class_path(["unpacked/app-1/lib/app.jar", "unpacked/app-1/lib/lib.jar"]);
    assert_probed(&sandbox.java("-cp").arg(path).arg("app.Main").succeeds(), "hello");
}
