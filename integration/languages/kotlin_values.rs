//! What kotlinc's output hides: non-null types, unsigned numbers, the ends of ranges and default arguments.

use super::{Program, after};
use crate::support::{Compiler, kotlin_library};

const SOURCE: &str = r#"package app
    @JvmInline value class Id(val bits: UInt)
    @JvmInline value class Key(val id: Id)
    @JvmInline value class Name(val text: String)
    class Till
    object Values {
        fun text(): String = "a"
        fun list(): MutableList<Int> = mutableListOf(1)
        fun map(): Map<Int, Int> = mapOf(1 to 1)
        fun bytes(): ByteArray = ByteArray(1)
        fun name(): Name = Name("a")
        suspend fun later(): Set<Int> = setOf(1)
        fun maybe(): String? = "a"
    }
    fun till(): Till = Till()
    fun find(key: Key): Id = key.id
    object Ranges {
        fun has(x: Int) = x in 1..300
        fun hasLong(x: Long) = x in 2L..300L
        fun count(): Int { var n = 0; for (i in 400 downTo 300) n++; return n }
        fun below(x: Int) = x < 301 && x != 300
    }
    object Log { fun say(text: String, times: Int = 1) = print(text.repeat(times)) }
    suspend fun main() {
        with(Values) { println("${text().length} ${list().add(2)} ${map()} ${bytes().size} ${name().text.length} ${later()} ${maybe()}") }
        with(Ranges) { println("${has(200)} ${hasLong(200)} ${count()} ${below(200)}") }
        find(Key(Id(4000000000u)))
        Log.say("end")
    }"#;
const MAIN: &str = "app.MainKt";

fn program() -> Program {
    Program::new(Compiler::kotlin().source("Main.kt", SOURCE).compile(), vec![kotlin_library("kotlin-stdlib")])
}

#[test]
fn zero_is_an_empty_value_where_null_is_not_allowed() {
    let program = program();
    let printed = program.run_woven(&["method = 'app.Values::*', returns = { zero = true }"], MAIN);
    assert_eq!(printed.lines().next(), Some("0 true {} 0 0 [] null"));
    program.refuses("method = 'app.MainKt::till', returns = { zero = true }", "has no zero or empty value");
    program.weave(&["method = 'app.MainKt::till', returns = { zero = true, allow-null = true }"]).succeeds();
}

#[test]
fn an_unsigned_number_inside_value_classes_is_logged_as_unsigned() {
    let rule = "method = 'app.MainKt::find', log = { args = true, result = true, sink = 'stdout' }";
    let printed = program().run_woven(&[rule], MAIN);
    assert_eq!(after("app.MainKt::", &printed), ["find(key=4000000000)", "find = 4000000000"]);
}

#[test]
fn the_end_of_a_range_changes_only_as_the_rule_says() {
    let program = program();
    let rule = |methods, more| format!("method = 'app.Ranges::{methods}', constant = {{ from = 300, to = 100{more} }}");
    let ranges = |rules: &[&str]| program.run_woven(rules, MAIN).lines().nth(1).unwrap().to_owned();
    let said = program.refuses(&rule("*", ""), "`ranges = true`").stderr;
    assert!(["has(", "hasLong(", "count(", "below("].iter().all(|method| said.contains(method)), "{said}");
    let rules = [rule("{has,hasLong,count}", ", ranges = true"), rule("below", ", ranges = false")];
    assert_eq!(ranges(&[&rules[0], &rules[1]]), "false false 301 true");
    let next = "method = 'app.Ranges::below', constant = { from = 301, to = 101 }";
    assert_eq!(ranges(&[&rule("below", ""), next]), "true true 101 false");
}

#[test]
fn a_call_that_leaves_out_an_argument_does_not_escape_a_hook() {
    let program = program();
    let rule = |targets| format!("call = {targets}, before = 'hook.H::one(1)', in = 'app.MainKt'");
    program.refuses(&rule("'app.Log::say'"), "goes through `app.Log::say$default`");
    let everywhere = "call = 'app.Log::say', before = 'hook.H::one(1)'";
    for rule in [&rule("'app.Log::{say,say$default}'"), everywhere] {
        assert_eq!(after("hook ", &program.run_woven(&[rule], MAIN)), ["1"]);
    }
}
