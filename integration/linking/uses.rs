//! Uses in code that a change of shape would break. The random programs cover far more, but read no message.

use crate::support::*;

const BASE: &str = "package a; public class Base { protected Base() {} protected int size; static void help() {} }";

#[track_caller]
fn refusal(sandbox: &Sandbox, rule: &str) -> String {
    let said =
        sandbox.weave("in", &format!("rule = [{{ name = 'mine', {rule} }}]")).exits_with(1).stderr_has("\"mine\"");
    assert!(!sandbox.path("out").exists());
    said.stderr
}

#[test]
fn a_subclass_that_needs_its_package_cannot_leave_it() {
    let bodies = ["new Base();", "int n = new Base() { }.size;", "Base.help();", "Runnable r = Base::new;"];
    for body in bodies {
        let sub = format!("package a; public class Sub extends Base {{ static void go() {{ {body} }} }}");
        let said = refusal(&Sandbox::with_java(&[BASE, &sub]), "class = 'a.Sub', rename = 'b.*'");
        assert!(said.contains("a.Sub::") && said.contains("a.Base"), "{body}: {said}");
    }
}

#[test]
fn a_subclass_that_needs_only_to_inherit_can_leave_its_package() {
    let sub = "package a; public class Sub extends Base {
        public static void main(String[] x) { System.out.print(Sub.class.getName() + new Sub().size); } }";
    let rules = "rule = [{ class = 'a.Sub', rename = 'b.*' }]";
    assert_eq!(Sandbox::with_java(&[BASE, sub]).weave_and_run("in", rules, "b.Sub").stdout, "b.Sub0");
}

#[test]
fn one_rule_may_mend_what_another_breaks() {
    let sub = "package a; public class Sub { public static void main(String[] x) { Base.help(); } }";
    let (moved, opened) = ("{ class = 'a.Sub', rename = 'b.*' }", "{ method = 'a.Base::help', access = 'public' }");
    for rules in [format!("rule = [{moved}, {opened}]"), format!("rule = [{opened}, {moved}]")] {
        Sandbox::with_java(&[BASE, sub]).weave_and_run("in", &rules, "b.Sub");
    }
}

#[test]
fn every_call_of_a_signature_polymorphic_method_is_of_that_method() {
    let sandbox = Sandbox::with_java(&["package a; import java.lang.invoke.*; public class M {
        static int call(MethodHandle handle) throws Throwable { return (int) handle.invokeExact(1L); }
        static void set(VarHandle handle) { handle.set(2); } }"]);
    let cases = [("MethodHandle::invokeExact(Object[])", "a.M::call"), ("VarHandle::set(Object...)", "a.M::set")];
    for (member, user) in cases {
        let said = refusal(&sandbox, &format!("call = 'java.lang.invoke.{member}', forbid = true"));
        assert!(said.contains(user), "{said}");
    }
}

#[test]
fn the_text_of_a_removed_call_leaves_the_class() {
    let sandbox = Sandbox::with_java(&[r#"package a; public class M {
        static void debug(String text) {}
        public static void main(String[] x) {
            final String constant = "SECRET 1"; debug(constant);
            String variable = "SECRET 2"; debug(variable);
            String shared = "kept"; debug(shared); System.out.print(shared); } }"#]);
    assert_eq!(sandbox.weave_and_run("in", "rule = [{ call = 'a.M::debug', remove = true }]", "a.M").stdout, "kept");
    assert!(!String::from_utf8_lossy(&sandbox.read("out/a/M.class")).contains("SECRET"));
}
