//! The link check is as right after an edit as in a clean run, and looks again only at what the edit concerns.

use crate::support::*;

const LIBRARY: &str = "package a; public class Library { public static void old() {} }";
const BYSTANDER: &str = "package a; public class Bystander {}";

fn user(body: &str) -> Sandbox {
    Sandbox::with_java(&[LIBRARY, BYSTANDER, &format!("package b; public class User {{ void go() {{ {body} }} }}")])
}

#[test]
fn a_new_use_of_what_a_rule_changes_fails_a_warm_run() {
    for change in ["remove = true", "access = 'private'"] {
        let (sandbox, rules) = (user(""), format!("rule = [{{ method = 'a.Library::old', {change} }}]"));
        let transformed = || sandbox.report()["classes"]["transformed"].as_u64().unwrap();
        sandbox.weave("in", &rules).succeeds();
        sandbox.weave("in", &rules).succeeds();
        assert_eq!(transformed(), 0);

        sandbox.copy(user("a.Library.old();").path("in/b/User.class"), "in/b/User.class");
        sandbox.weave("in", &rules).exits_with(1).stderr_has("b.User::go");
        sandbox.copy(user("new a.Library();").path("in/b/User.class"), "in/b/User.class");
        sandbox.weave("in", &rules).succeeds();
        assert_eq!(transformed(), 1);
    }
}

#[test]
fn an_unchanged_user_is_checked_again_when_the_rule_comes_to_match_what_it_uses() {
    let sandbox = user("a.Library.old();");
    let rules = "rule = [{ method = '@Deprecated a.*', remove = true, optional = true }]";
    sandbox.weave("in", rules).succeeds();
    let marked = Sandbox::with_java(&[&LIBRARY.replace("public static", "@Deprecated public static")]);
    sandbox.copy(marked.path("in/a/Library.class"), "in/a/Library.class");
    sandbox.weave("in", rules).exits_with(1).stderr_has("b.User::go");
}

#[test]
fn a_name_that_an_edit_takes_away_is_missed() {
    let sandbox = user("");
    let rules = "rule = [{ class = ['a.Library', 'a.Bystander'], access = 'final' }]";
    sandbox.weave("in", rules).succeeds();
    std::fs::remove_file(sandbox.path("in/a/Bystander.class")).unwrap();
    sandbox.weave("in", rules).exits_with(1).stderr_has("`a.Bystander` in `class` was not found");
}
