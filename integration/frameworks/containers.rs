//! Classes that are given beside a war or a Spring Boot jar.

use crate::support::*;

const HOOK: &str = r#"package ops; public class Audit { public static void seen() {
    System.out.println("timed " + dev.classweave.runtime.Probes.table().contains("shop.")); } }"#;

#[test]
fn a_war_on_tomcat_finds_its_probes_and_hooks() {
    let tomcat = maven_jars(&["org.apache.tomcat.embed:tomcat-embed-core:10.1.31"]);
    let server = r#"public class Server { public static void main(String[] x) throws Exception {
        var tomcat = new org.apache.catalina.startup.Tomcat();
        tomcat.setBaseDir(java.nio.file.Files.createTempDirectory(java.nio.file.Path.of("."), "tomcat").toString());
        new java.io.File(tomcat.getHost().getCatalinaBase(), "webapps").mkdirs();
        tomcat.setAddDefaultWebXmlToWebapp(false);
        tomcat.addWebapp("", new java.io.File(x[0]).getAbsolutePath());
        tomcat.start(); tomcat.stop(); tomcat.destroy(); } }"#;
    let listener = "package shop; import jakarta.servlet.*;
        public class Shop implements ServletContextListener { public void contextInitialized(ServletContextEvent event) {} }";
    let compile = |name, text| Compiler::java(Jdk::V17).libraries(&tomcat).source(name, text).compile();
    let sandbox = Sandbox::with_java(&[HOOK]);
    sandbox.copy(compile("shop/Shop.java", listener), "site/WEB-INF/classes");
    sandbox.write(
        "site/WEB-INF/web.xml",
        "<web-app><listener><listener-class>shop.Shop</listener-class></listener></web-app>",
    );
    sandbox.jar("shop.war", "site", None);
    sandbox.jar("hooks.jar", "in", None);
    sandbox.rules(
        "rule = [{ method = 'shop.Shop::contextInitialized', time = true, after = 'ops.Audit::seen' },
                 { class = 'shop.**', rename = 'moved.shop.**', rename-strings = false }]",
    );
    let server = compile("Server.java", server);
    for (words, application) in [
        ("in shop.war -o one.war", "one.war"),
        ("shop.war hooks.jar -o two.war", "two.war"),
        ("shop.war in -o folder", "folder/shop.war"),
        ("site in -o exploded", "exploded"),
    ] {
        sandbox.classweave("run").words(words).succeeds();
        let java = sandbox.java("-cp").arg(class_path(tomcat.iter().chain([&server])));
        let output = java.arg("Server").arg(application).succeeds();
        assert_eq!(output.stdout, "timed true\n", "{words}: {}", output.stderr);
        output.stderr_has("shop.Shop::contextInitialized");
    }
}

#[test]
fn a_boot_jar_takes_them_in_and_keeps_its_launch_script() {
    let sandbox = Sandbox::with_java(&[HOOK]);
    sandbox.copy(shop_jar(), "shop.jar");
    sandbox.jar("hooks.jar", "in", None);
    sandbox.rules("rule = [{ method = 'shop.Shop::main', time = true, after = 'ops.Audit::seen' }]");
    for guest in ["in", "hooks.jar"] {
        sandbox.classweave(&format!("run shop.jar {guest} -o out.jar")).succeeds();
        assert!(sandbox.read("out.jar").starts_with(b"#!/bin/bash"));
        sandbox.java("-jar out.jar").succeeds().stdout_has("the shop is open").stdout_has("timed true");
    }
    let index = String::from_utf8(entries(sandbox.path("out.jar")).remove("BOOT-INF/classpath.idx").unwrap()).unwrap();
    assert!(index.ends_with(".jar\"\n- \"BOOT-INF/lib/hooks.jar\"\n"), "{index}");
    for (path, content) in entries(sandbox.path("shop.jar")) {
        sandbox.write(format!("unpacked/{path}"), content);
    }
    sandbox.classweave("run unpacked hooks.jar -o packed.jar").succeeds();
    sandbox.java("-jar packed.jar").succeeds().stdout_has("timed true");
    assert_eq!(entries(sandbox.path("packed.jar"))["BOOT-INF/classpath.idx"], index.as_bytes());
    sandbox.copy(java(&[("shop/Shop.java", "package shop; public class Shop {}")]), "in");
    sandbox.classweave("run shop.jar in -o out.jar").exits_with(1).stderr_has("to replace it, use --overlay");
}
