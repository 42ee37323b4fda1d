//! Valid constructors that no compiler writes, and that cannot take every hook. They are refused by name.

use crate::support::*;

const PROGRAM: &str = r#"public class Hooks {
    public static void made(Object made) {}

    public static void main(String[] args) throws Exception {
        try {
            Class.forName("Odd").getConstructor(int.class).newInstance(1);
        } catch (java.lang.reflect.InvocationTargetException thrown) {
            // Only linking matters.
        }
        System.out.println("linked");
    }
}"#;

/// Asserts that HotSpot takes the constructor as it is and when timed, and that a hook on it fails with `reason`.
#[track_caller]
fn is_refused(version: u16, code: &str, reason: &str) {
    let (sandbox, hooks) = (Sandbox::new(), java(&[("Hooks.java", PROGRAM)]));
    let code = code.replace(';', "\n");
    sandbox.write(
        "odd.cw",
        format!("public class Odd {{\n version {version}\n public method <init>(int) {{\n{code}\n}}\n}}"),
    );
    sandbox.classweave("assemble odd.cw -o in").succeeds();
    sandbox.weave("in", "[[rule]]\nmethod = 'Odd'\ntime = true").succeeds();
    for folder in ["in", "out"] {
        let path = class_path([&hooks, &sandbox.path(folder)]);
        sandbox.java("-cp").arg(path).arg("Hooks").succeeds().stdout_has("linked");
    }
    let hooked = sandbox.weave("in", "[[rule]]\nmethod = 'Odd'\nbefore = 'Hooks::made(this)'");
    hooked.arg("--classpath").arg(&hooks).exits_with(1).stderr_has("Odd::<init>(int)").stderr_has(reason);
}

const SUPER: &str = "invokespecial Object::<init>()";

#[test]
fn this_must_stay_in_its_slot_on_every_path_and_in_every_frame() {
    let rest = format!("aload_2; {SUPER}; return");
    let overwritten =
        format!("aload_0; astore_2; iload_1; ifne other; join:; {rest}; other:; iconst_0; istore_0; goto join");
    let forgotten = format!("aload_0; astore_2; goto join; join:; frame [top, top, uninitialized-this]; {rest}");
    for code in [overwritten, forgotten] {
        is_refused(52, &code, "overwrites the local variable that holds `this`");
    }
}

#[test]
fn no_code_may_run_both_before_and_after_super() {
    let by_handler = format!("a:; aload_0; {SUPER}; aconst_null; athrow; h:; athrow; try a to h handler h");
    let by_jump =
        format!("iload_1; ifeq fail; aload_0; {SUPER}; iload_1; ifne fail; return; fail:; aconst_null; athrow");
    let by_falling = format!("iload_1; ifeq fail; aload_0; {SUPER}; nop; fail:; aconst_null; athrow");
    let at_once = by_falling.replace("nop;", "");
    for code in [by_handler, by_jump, by_falling, at_once] {
        is_refused(49, &code, "both before and after super(...)");
    }
}

#[test]
fn a_subroutine_may_not_precede_super() {
    let code = format!("jsr s; aload_3; {SUPER}; return; s:; astore_2; aload_0; astore_3; ret 2");
    is_refused(49, &code, "a subroutine before super(...)");
}
