//! Annotations that are made of other annotations.

use crate::support::*;

fn handlers() -> Sandbox {
    Sandbox::with_java(&[
        "package a; public @interface Role { String value(); }",
        r#"package a; @Admin @Role("admin") public @interface Admin {}"#,
        "package a; @Admin public @interface Root {}",
        r#"package a; @Role("reader") public @interface Get { String value(); }"#,
        r#"package a; public class Shadowed { @Get("/x") static void get() {} }"#,
        r#"package a; public class Hooks { public static void check(String role) { System.out.print(role + " "); } }"#,
        r#"package a; public class Main {
            @Role("guest") static void direct() {}
            @Admin static void composed() {}
            @Root static void twice() {}
            public static void main(String[] x) { direct(); composed(); twice(); } }"#,
    ])
}

fn rule(selector: &str) -> String {
    format!("rule = [{{ method = '{selector}', before = 'a.Hooks::check(annotation.value)' }}]")
}

#[test]
fn a_plus_follows_them_to_the_value() {
    let output = handlers().weave_and_run("in", &rule("@a.Role+ a.Main"), "a.Main");
    assert_eq!(output.stdout, "guest admin admin ");
}

#[test]
fn a_plain_annotation_warns_of_those_that_it_passes_over() {
    let sandbox = handlers();
    sandbox.weave("in", &rule("@a.Role a.Main")).succeeds().stderr_has("a.Admin").stderr_has("a.Root");
    assert_eq!(sandbox.java("-cp out a.Main").succeeds().stdout, "guest ");
    sandbox.weave("in", "rule = [{ method = '@a.Role a.Main', time = true }]").arg("--strict").succeeds();
}

#[test]
fn an_element_that_both_annotations_have_is_refused() {
    handlers().weave("in", &rule("@a.Role+ a.Shadowed")).exits_with(1).stderr_has("could mean either");
}
