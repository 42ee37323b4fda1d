//! Patches in Java modules.

use crate::support::*;

#[test]
fn a_module_comes_to_require_the_parts_of_the_jdk_that_its_patch_uses() {
    let main = "package app; public class Main { static Object day() { return 0; }
        public static void main(String[] x) { System.out.print(day()); } }";
    let sandbox = Sandbox::new();
    sandbox.copy(java(&[("module-info.java", "module app {}"), ("app/Main.java", main)]), "in");
    sandbox.jar("app.jar", "in", None);
    let rules = "rule = [{ class = 'app.Main', mixin = 'fix.Patch' }]";
    for (value, expected) in [("1", "1"), ("java.sql.Date.valueOf(\"2001-02-03\")", "2001-02-03")] {
        let patch = format!("package fix; class Patch {{ static Object day() {{ return {value}; }} }}");
        sandbox.copy(java(&[("fix/Patch.java", &patch)]), "patch");
        for (input, output) in [("in", "tree"), ("app.jar", "patched.jar")] {
            sandbox.rules(rules).classweave(&format!("run {input} -o {output} --classpath patch --strict")).succeeds();
            assert_eq!(sandbox.java(&format!("-p {output} -m app/app.Main")).succeeds().stdout, expected);
        }
    }
}
