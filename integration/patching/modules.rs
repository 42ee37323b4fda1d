//! Patches in Java modules.

use crate::support::*;

#[test]
fn a_module_comes_to_require_the_parts_of_the_jdk_that_its_patch_uses() {
    let main = "package app; public class Main { static Object day() { return 0; }
        public static void main(String[] x) { System.out.print(day()); } }";
    let sandbox = Sandbox::new();
    sandbox.copy(java(&[("module-info.java", "module app {}"), ("app/Main.java", main)]), "in");
    sandbox.jar("app.jar", "in", None);
    sandbox.copy("in/app", "classes/app");
    sandbox.copy("in/module-info.class", "descriptor/module-info.class");
    let rules = "rule = [{ class = 'app.Main', mixin = 'fix.Patch' }]";
    for (value, expected) in [("1", "1"), ("java.sql.Date.valueOf(\"2001-02-03\")", "2001-02-03")] {
        let patch = format!("package fix; class Patch {{ static Object day() {{ return {value}; }} }}");
        sandbox.copy(java(&[("fix/Patch.java", &patch)]), "patch");
        for (input, output) in [("in", "tree"), ("descriptor classes", "joined"), ("app.jar", "patched.jar")] {
            sandbox.rules(rules).classweave(&format!("run {input} -o {output} --classpath patch --strict")).succeeds();
            assert_eq!(sandbox.java(&format!("-p {output} -m app/app.Main")).succeeds().stdout, expected);
        }
    }
}

#[test]
fn an_optional_module_becomes_required_only_where_a_patch_brings_in_its_use() {
    let main = "package app; public class Main { static Object day() { return 0; }
        public static void main(String[] x) {
            System.out.print(day() + \" \" + ModuleLayer.boot().findModule(\"java.sql\").isPresent()); } }";
    let patch = "package fix; class Patch { static Object day() { return java.sql.Date.valueOf(\"2001-02-03\"); } }";
    let sandbox = Sandbox::new();
    sandbox.copy(java(&[("fix/Patch.java", patch)]), "patch");
    sandbox.copy(java(&[("lib/Other.java", "package lib; class Other { static Object day() { return 0; } }")]), "lib");
    let descriptor = ("module-info.java", "module app { requires static java.sql; }");
    sandbox.copy(java(&[descriptor, ("app/Main.java", main)]), "in");
    sandbox.jar("app.jar", "in", None);
    sandbox.jar("lib.jar", "lib", None);
    sandbox.rules("rule = [{ class = 'app.Main', mixin = 'fix.Patch' }]");
    for (input, output) in [("in", "tree"), ("app.jar", "patched.jar")] {
        sandbox.classweave(&format!("run {input} -o {output} --classpath patch")).succeeds();
        let output = sandbox.java(&format!("--limit-modules app -p {output} -m app/app.Main")).succeeds();
        assert_eq!(output.stdout, "2001-02-03 true");
    }
    sandbox.copy(java(&[("module-info.java", "module app {}"), ("app/Main.java", main)]), "plain");
    sandbox.jar("plain.jar", "plain", None);
    for (selector, app) in [("lib.Other", "app.jar"), ("lib.Oth*", "app.jar"), ("lib.Other", "plain.jar")] {
        sandbox.rules(&format!("rule = [{{ class = '{selector}', mixin = 'fix.Patch' }}]"));
        sandbox.classweave(&format!("run {app} lib.jar -o both --classpath patch")).succeeds();
        let output = sandbox.java(&format!("--limit-modules app -p both/{app} -m app/app.Main")).succeeds();
        assert_eq!(output.stdout, "0 false");
    }
}
