use super::{PROGRAMS, Program, after};
use crate::support::{Compiler, scala_jars};

const MAIN: &str = "bank.Main";

/// The same source from Scala 2 and from Scala 3.
fn banks() -> [Program; 2] {
    [false, true].map(|is_scala_3| {
        let classes = Compiler::scala(is_scala_3).project_sources(&format!("{PROGRAMS}/scala")).compile();
        let mut libraries = scala_jars(is_scala_3);
        libraries.retain(|jar| jar.file_name().unwrap().to_string_lossy().contains("-library"));
        Program::new(classes, libraries)
    })
}

#[test]
fn one_call_counts_once() {
    for bank in banks() {
        let printed = bank.run_woven(&["method = '!lambda bank.**::*', log = { sink = 'stdout' }"], MAIN);
        let expected = "Main$::main Greets::greet Polite::greet Greets::greet Bank$::pay Bank$::audit \
                        Bank$Vault$::open Account$::find Account::create Account$::create Account::close Meters$::twice";
        let mut entries = after("--> bank.", &printed);
        entries.retain(|entry| !entry.ends_with("$init$"));
        assert_eq!(entries.join(" "), expected);
    }
}

#[test]
fn a_rule_on_an_object_reaches_the_code_that_runs() {
    for bank in banks() {
        for target in ["method", "call"] {
            let selectors = "['bank.Bank::pay', 'bank.Bank.Vault::open', '**.Account::find', 'bank.Meters::twice']";
            let printed = bank.run_woven(&[&format!("{target} = {selectors}, after = 'hook.H::type(result)'")], MAIN);
            let types = ["java.lang.Integer", "java.lang.String", "bank.Account", "java.lang.Integer"];
            assert_eq!(after("hook ", &printed), types, "{target}");
        }
        let printed = bank.run_woven(&["method = 'public static **::main(String[])', log = { sink = 'stdout' }"], MAIN);
        assert_eq!(after("--> ", &printed), ["bank.Main::main"]);
    }
}

#[test]
fn forbid_and_remove_see_the_calls_that_were_written_and_no_others() {
    for bank in banks() {
        for (method, uses) in [("Bank::pay", 1), ("Greets::greet", 2)] {
            let refusal = bank.refuses(&format!("call = 'bank.{method}', forbid = true"), "bank.Main$::main");
            assert_eq!(refusal.stderr.matches("is forbidden").count(), uses, "{}", refusal.stderr);
        }
        bank.weave(&["call = 'bank.Bank::unused', forbid = true"]).succeeds();
        bank.refuses("method = 'bank.Bank::audit', remove = true", "bank.Main$::main(String[]) uses it");
        let rules = ["method = 'bank.Bank::{audit,unused}', remove = true", "call = 'bank.Bank::audit', remove = true"];
        assert_eq!(bank.run_woven(&rules, MAIN), bank.run_plain(MAIN).replace("audit\n", ""));
    }
}

#[test]
fn specialised_and_private_methods_go_by_their_names_in_the_source() {
    let source = "package bank
        object Safe { private def secret(): Int = 4; class Door { def open = secret() } }
        class Same[@specialized(Int) T] { def id(x: T): T = x }
        class Next extends (Int => Int) { def apply(x: Int) = x + 1 }
        class Debugger; class Service { def debug(tool: Debugger) = 1 }
        object Main { def main(x: Array[String]): Unit =
            println(List(new Safe.Door().open, new Same[Int].id(1), new Next().apply(2), List(1).map(new Next).head)) }";
    let [bank, _] = banks();
    let bank = Program { classes: Compiler::scala(false).source("Bank.scala", source).compile(), ..bank };
    let rule = "method = 'bank.{Safe,Same,Next}::{secret,id,apply}', log = { sink = 'stdout' }";
    assert_eq!(
        after("--> bank.", &bank.run_woven(&[rule], MAIN)),
        ["Safe$::secret", "Same$mcI$sp::id", "Next::apply", "Next::apply"]
    );
    bank.weave(&["class = 'bank.Debugger', method = 'bank.Service::debug', remove = true"]).succeeds();
    for method in ["Safe::secret", "Same::id", "Next::apply"] {
        let refusal = bank.refuses(&format!("call = 'bank.{method}', forbid = true"), "forbidden");
        assert_eq!(refusal.stderr.matches("is forbidden").count(), 1, "{}", refusal.stderr);
    }
}
