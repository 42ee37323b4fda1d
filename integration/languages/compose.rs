use super::{PROGRAMS, Program, after};
use crate::support::{Compiler, kotlin_library, maven_jar};

const MAIN: &str = "ui.ScreenKt";

fn screen() -> Program {
    let mut libraries = Vec::from(["kotlin-stdlib", "kotlinx-coroutines-core-jvm"].map(kotlin_library));
    libraries.push(maven_jar("org.jetbrains.compose.runtime:runtime-desktop:1.5.12"));
    let plugin = format!("-Xplugin={}", kotlin_library("compose-compiler-plugin").display());
    let compiler = Compiler::kotlin().options(&plugin).libraries(&libraries);
    Program::new(compiler.project_sources(&format!("{PROGRAMS}/compose")).compile(), libraries)
}

fn without_added_lines(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with('[') && !line.starts_with("hook")).collect()
}

#[test]
fn a_composable_is_logged_by_its_declared_parameters() {
    let screen = screen();
    let printed = screen.run_woven(&["method = 'ui.**::*', log = { args = true, sink = 'stdout' }"], MAIN);
    assert_eq!(without_added_lines(&printed), screen.run_plain(MAIN));
    let entries = after("--> ui.", &printed);
    for entry in [
        r#"ScreenKt::Banner(title="top", rows=<default>, note=<default>)"#,
        r#"ScreenKt::Banner(title="low", rows=0, note=null)"#,
        r#"ScreenKt::Counter(name="second", at=2)"#,
        "ScreenKt::Wide(a=1, b=1, c=1, d=1, e=1, f=1, g=1, h=1, i=1, j=1, k=<default>)",
        r#"Panel::Line($this$Line="left", indent=<default>, text="x")"#,
        "Panel::getHeight()",
        "Ace::Face(side=1, shade=6)",
        "ScreenKt::Stamp(id=1, at=<default>)",
    ] {
        assert!(entries.contains(&entry), "{entry}\n{printed}");
    }
    assert!(entries.iter().any(|entry| entry.ends_with("$lambda$0(at=1)")), "{printed}");
    for noise in ["getLambda", "$composer", "$changed", "$default", "Frame$lambda", "Stamp$lambda"] {
        assert!(!printed.contains(noise), "{noise}\n{printed}");
    }
}

#[test]
fn selectors_and_hooks_go_by_the_declared_parameters_and_see_fixed_defaults() {
    let screen = screen();
    let plain = screen.run_plain(MAIN);
    for target in ["method", "call"] {
        let selectors = "['ui.ScreenKt::Banner(String, int, String)', 'ui.Panel::Line(.., String)']";
        let printed = screen.run_woven(&[&format!("{target} = {selectors}, after = 'hook.H::see(site, args)'")], MAIN);
        let first_frame = [
            "ui.ScreenKt::Banner(String, int, String) [top, 2, none]",
            "ui.ScreenKt::Banner(String, int, String) [low, 0, null]",
            "ui.Panel::Line(String, int, String) [left, 4, x]",
        ];
        assert_eq!(after("hook ", &printed), first_frame.repeat(3));
        assert_eq!(without_added_lines(&printed), plain);
    }
    screen.refuses("method = 'ui.ScreenKt::Banner(.., int)', before = 'hook.H::nothing'", "match");
    screen.refuses("method = 'ui.ScreenKt::Counter', before = 'hook.H::one(arg2)'", "the last argument is `arg1`");
    screen.refuses(
        "method = 'ui.ScreenKt::Stamp', before = 'hook.H::one(arg1)'",
        "computes its default value after the hook runs",
    );
}

#[test]
fn running_a_composable_again_is_no_call_of_it() {
    let screen = screen();
    let refusal = screen.refuses("call = 'ui.ScreenKt::Frame', forbid = true", "ui.ScreenKt::Screen()");
    assert_eq!(refusal.stderr.matches("is forbidden").count(), 1, "{}", refusal.stderr);
}

#[test]
fn what_would_upset_the_composer_is_refused() {
    let screen = screen();
    let actions = [
        "guard = true, returns = { zero = true }",
        "skip-if = 'hook.H::no', returns = { zero = true }",
        "around = 'hook.H::pass'",
    ];
    for action in actions {
        for target in [
            "method = 'ui.ScreenKt::Counter'",
            "method = 'lambda ui.ComposableSingletons*::*'",
            "call = 'ui.Card::Face'",
            "call = 'kotlin.jvm.functions.Function3::invoke'",
        ] {
            screen.refuses(&format!("{target}, {action}"), "is @Composable");
        }
    }
    let advised = "method = 'ui.ScreenKt::*', except = '**::*(.., androidx.compose.runtime.Composer, ..)'";
    assert_eq!(screen.run_woven(&[&format!("{advised}, {}", actions[2])], MAIN), screen.run_plain(MAIN));
}

#[test]
fn a_composable_that_is_stubbed_or_removed_leaves_the_state_of_the_others() {
    let screen = screen();
    let expected =
        String::from_iter(screen.run_plain(MAIN).split_inclusive('\n').filter(|it| !it.starts_with("banner")));
    for rule in ["method = 'ui.ScreenKt::Banner', returns = 0", "call = 'ui.ScreenKt::Banner', remove = true"] {
        assert_eq!(screen.run_woven(&[rule], MAIN), expected);
    }
}

#[test]
fn constant_leaves_compose_s_flags_alone_and_a_reference_is_composable() {
    let source = "package ui
        import androidx.compose.runtime.*
        @Composable fun Card(title: String, rows: Int) { print(title + rows) }
        @Composable fun Pass(content: @Composable (String, Int) -> Unit) = content(\"\", 1)
        @Composable fun Screen() = Pass(::Card)";
    let screen = screen();
    let plugin = format!("-Xplugin={}", kotlin_library("compose-compiler-plugin").display());
    let classes = Compiler::kotlin().options(&plugin).libraries(&screen.libraries).source("Card.kt", source).compile();
    let card = Program { classes, ..screen };
    let rule = |from| format!("method = 'ui.CardKt::Card', constant = {{ from = {from}, to = 24 }}");
    card.refuses(&rule(16), "the value 16 does not occur in it");
    card.refuses(&rule(18), "may be a flag that the Compose compiler generated");
    card.refuses("method = 'ui.CardKt$*::invoke', guard = true", "compos");
}

#[test]
fn the_stub_for_a_value_class_s_default_is_no_second_call() {
    let source = "package ui
        import androidx.compose.runtime.*
        @JvmInline value class Name(val text: String)
        @Composable fun Card(name: Name = Name(\"\")) { print(name.text) }
        @Composable fun Screen() = Card()";
    let screen = screen();
    let plugin = format!("-Xplugin={}", kotlin_library("compose-compiler-plugin").display());
    let classes = Compiler::kotlin().options(&plugin).libraries(&screen.libraries).source("Card.kt", source).compile();
    let card = Program { classes, ..screen };
    for target in ["method", "call"] {
        card.weave(&[&format!("{target} = 'ui.CardKt::Card', time = true, expect = 1")]).succeeds();
    }
}
