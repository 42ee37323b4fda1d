//! Input that nests deeply meets the limits of docs/contributing/fuzzing.md, and never the end of the stack.

use crate::support::*;

const DEEP: usize = 20_000;

/// Assembles `text` into `in`, checks that its exact listing gives the same bytes, and that it can be verified.
fn assembled(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("deep.cw", text);
    sandbox.classweave("assemble deep.cw -o in").succeeds();
    sandbox.write("exact.cw", sandbox.classweave("dump in --exact").succeeds().stdout);
    sandbox.classweave("assemble exact.cw -o again").succeeds();
    assert!(entries(sandbox.path("in")) == entries(sandbox.path("again")));
    sandbox.classweave("verify in").succeeds();
    sandbox
}

/// `@a.Tag(value = [[...[]...]])` on `a.A`.
fn annotated(depth: usize) -> Sandbox {
    let arrays = format!("{} 5b0000", "5b0001 ".repeat(depth - 1));
    assembled(&format!(
        "class a.A {{
            attribute \"RuntimeInvisibleAnnotations\" {{ 0001 0001 0001 0002 {arrays} }}
            static method m() {{ code {{ max stack 0 locals 0 \n return }} }}
            pool {{ #1 = utf8 \"La/Tag;\" \n #2 = utf8 \"value\" }}
        }}"
    ))
}

#[test]
fn annotation_values_are_read_to_a_depth_of_64() {
    let by_annotation = "[[rule]]\nclass = '@a.Tag'\naccess = 'public'";
    let sandbox = annotated(64);
    sandbox.weave("in", by_annotation).succeeds();
    sandbox.classweave("dump in").succeeds().stdout_has(&"[".repeat(64));
    for depth in [65, DEEP] {
        let sandbox = annotated(depth);
        sandbox.weave("in", by_annotation).exits_with(1).stderr_has("annotation values nest more than 64 deep");
        sandbox.classweave("dump in").succeeds().stdout_has("attribute \"RuntimeInvisibleAnnotations\"");
        sandbox.weave("in", "[[rule]]\nmethod = 'a.A'\nlog = true").succeeds();
        assert_eq!(sandbox.report()["methods"]["changed"], 1);
    }
}

#[test]
fn a_signature_is_renamed_at_any_depth() {
    let signature = |class: &str| format!("{}I{}", format!("L{class}<[").repeat(7_000), ">;".repeat(7_000));
    let sandbox = assembled(&format!("class a.A {{ field f: a.A {{ signature \"{}\" }} }}", signature("a/A")));
    sandbox.weave("in", "[[rule]]\nclass = 'a.A'\nrename = 'b.B'").succeeds();
    assert!(sandbox.classweave("dump out").succeeds().stdout.contains(&signature("b/B")));

    let too_long = sandbox.weave("in", "[[rule]]\nclass = 'a.A'\nrename = 'much.longer.Name'");
    too_long.exits_with(1).stderr_has("65,535");
}

#[test]
fn dynamic_constants_are_searched_at_any_depth_and_in_cycles() {
    let head = "#1 = utf8 \"I\" \n #2 = name-and-type #1 #1 \n #3 = utf8 \"a/B\" \n #4 = class #3 \n #5 = utf8 \"()V\"
        #6 = name-and-type #1 #5 \n #7 = method #4 #6 \n #8 = handle 6 #7";
    let constants = String::from_iter((0..DEEP).map(|level| format!("#{} = dynamic {level} #2\n", level + 9)));
    let rows = String::from_iter((1..DEEP).map(|level| format!("bootstrap #8 [#{}]\n", level + 9)));
    let sandbox = assembled(&format!(
        "class a.A {{
            version 61
            static method m(): int {{ code {{ max stack 1 locals 0 \n ldc #9 \n ireturn }} }}
            pool {{ {head} \n {constants} {rows} bootstrap #8 [#9, #8] }}
        }}"
    ));
    let listing = sandbox.classweave("dump in").succeeds().stdout;
    assert_eq!(listing.matches("dynamic I: int {").count(), 64);
    sandbox.weave("in", "[[rule]]\ncall = 'a.B::I'\nforbid = true").exits_with(1).stderr_has("a.A::m()");
    sandbox.weave("in", "[[rule]]\nclass = 'a.A'\nrename = 'b.C'\nstrip-debug = true").succeeds();
}

#[test]
fn text_that_nests_too_deeply_is_refused() {
    let sandbox = Sandbox::new();
    let deep = |opening: &str| opening.repeat(DEEP);
    let dynamic = deep("dynamic a: int {\n invokestatic B::m()\n");
    for (text, message) in [
        (format!("class A {{ @B(c = {} }}", deep("[")), "at most 64 deep"),
        (format!("class A {{ {} }}", deep("@B(c = ")), "at most 64 deep"),
        (format!("class A {{ method m() {{ ldc {dynamic}{} }} }}", deep("}\n")), "at most 64 deep"),
        (format!("class A {{ {}{} }}", deep("record { component a: int {\n"), deep("} }\n")), "record"),
    ] {
        sandbox.write("deep.cw", text);
        sandbox.classweave("assemble deep.cw -o out").exits_with(1).stderr_has(message);
    }
}

#[test]
fn rules_that_nest_too_deeply_are_refused() {
    let sandbox = Sandbox::new();
    for (value, message) in
        [("[".repeat(DEEP), "recurs"), (format!("'{}'", "{".repeat(DEEP)), "braces nest more than 8 deep")]
    {
        sandbox.weave(".", &format!("[[rule]]\nlog = true\nmethod = {value}")).exits_with(2).stderr_has(message);
    }
}

#[test]
fn a_profile_s_stacks_may_be_4096_deep_and_its_unknown_keys_deeper() {
    let sandbox = Sandbox::new();
    let report = |depth: usize| {
        let stacks = String::from_iter((1..depth).map(|index| format!(", [{}, 0, 1, 0]", index - 1)));
        let method = r#"{"method": "a.A::m()", "calls": 1, "total_ns": 1, "self_ns": 1, "max_ns": 1}"#;
        let unknown = "[".repeat(DEEP) + &"]".repeat(DEEP);
        let keys = format!(r#""methods": [{method}], "stacks": [[null, 0, 1, 1]{stacks}], "unknown": {unknown}"#);
        sandbox.write("profile.json", format!(r#"{{"version": 1, {keys}}}"#));
        sandbox.classweave("report profile.json --html page.html")
    };
    report(4096).succeeds().stdout_has("a.A::m()");
    report(4097).exits_with(1).stderr_has("more than 4096 deep");
}
