use super::{PROGRAMS, Program, after};
use crate::support::{Compiler, corpus_jar};

const MAIN: &str = "shop.Main";

/// The same source with `invokedynamic`, and with the call sites of Groovy 3.
fn shops() -> [Program; 2] {
    ["", "-Dgroovy.target.indy=false"].map(|option| {
        let classes = Compiler::groovy().options(option).project_sources(&format!("{PROGRAMS}/groovy")).compile();
        Program::new(classes, vec![corpus_jar("groovy")])
    })
}

#[test]
fn one_call_counts_once_and_a_trait_s_method_is_reached() {
    for shop in shops() {
        let rules = [
            "method = 'shop.**::*', log = { sink = 'stdout' }",
            "method = 'shop.Greets::greet()', before = 'hook.H::type(this)', after = 'hook.H::see(\"greet\", args)'",
        ];
        let printed = shop.run_woven(&rules, MAIN);
        let expected = "Main::main Greets$Trait$Helper::greet Till::pay Till::audit Till::getSpare Till::viaClosure \
                        Till$_viaClosure_closure1::doCall Till::secret Clock::now Main::helper";
        assert_eq!(after("--> shop.", &printed).join(" "), expected);
        assert_eq!(after("hook ", &printed), ["shop.Till", "greet []"]);
    }
}

#[test]
fn forbid_sees_uses_by_name() {
    for shop in shops() {
        for (target, holders) in [
            ("call = 'java.lang.System::currentTimeMillis'", &["now", "typed"][..]),
            ("call = 'java.lang.System'", &["now", "pointer", "typed"]),
            ("call = 'java.lang.Runtime::halt'", &["untyped"]),
            ("call = 'shop.Till::audit'", &["safe", "main"]),
            ("call = 'shop.Till::getSpare'", &["main"]),
            ("call = 'shop.Till::secret'", &["doCall"]),
            ("new = 'java.util.Random'", &["fresh"]),
            ("read = 'java.io.File::separator'", &["separator"]),
        ] {
            let said = shop.refuses(&format!("{target}, forbid = true"), "forbidden").stderr;
            assert_eq!(said.matches("is forbidden").count(), holders.len(), "{said}");
            assert!(holders.iter().all(|holder| said.contains(&format!("::{holder}("))), "{said}");
        }
        for allowed in [
            "call = 'java.lang.System::gc'",
            "call = 'java.lang.System::currentTimeMillis', except = 'shop.Clock'",
            "new = 'java.util.Random(long)'",
        ] {
            shop.weave(&[&format!("{allowed}, forbid = true")]).succeeds();
        }
    }
}

#[test]
fn a_member_that_is_used_by_name_cannot_be_removed() {
    for shop in shops() {
        for selector in ["shop.Main::helper", "shop.Till::audit", "shop.Till::getSpare", "shop.Till::secret", "**::pay"]
        {
            shop.refuses(&format!("method = '{selector}', remove = true"), "it cannot be removed");
        }
        let unused = "method = ['shop.Till::unused', 'shop.Clock::{gc,other}'], remove = true";
        assert_eq!(shop.run_woven(&[unused], MAIN), shop.run_plain(MAIN));
    }
}

#[test]
fn a_dynamic_call_that_a_rule_would_change_is_refused() {
    for shop in shops() {
        for action in ["remove = true, returns = 0", "before = 'hook.H::nothing'"] {
            let rule = format!("call = 'java.lang.System::currentTimeMillis', {action}");
            shop.refuses(&rule, "java.lang.System::currentTimeMillis() at line 26 is dynamic");
        }
    }
}

#[test]
fn a_member_that_groovy_calls_without_naming_it_cannot_be_removed() {
    let source = "package shop
        class Person { Person() {}; void setAge(int age) {}; def one(x) {}; boolean asBoolean() { false }; def unused() {}
            def close() {}; def close(String why) {} }
        class Pool { Pool() { [1, 2].size() }; Pool(String name) {} }
        class Point { Point(int x, int y) {}; Point() {} }
        class Loud { static String shout(String text) { text } }
        class Main { static void main(String[] x) {
            def person = new Person(age: 3); person.one(); person.close(); new Pool(); print(person ? 'yes' : 'no')
            Point point = [1, 2]
            use(Loud) { print 'a'.shout() } } }";
    let shop = Program::new(Compiler::groovy().source("Main.groovy", source).compile(), vec![corpus_jar("groovy")]);
    for member in [
        "Person::<init>()",
        "Person::setAge",
        "Person::one",
        "Person::asBoolean",
        "Point::<init>(int, int)",
        "Loud::shout",
    ] {
        shop.refuses(&format!("method = 'shop.{member}', remove = true"), "it cannot be removed");
    }
    let unused =
        "method = ['shop.Person::unused', 'shop.Person::close(String)', 'shop.Pool::<init>(String)'], remove = true";
    assert_eq!(shop.run_woven(&[unused], MAIN), "noa");
}

#[test]
fn the_ban_on_the_console_finds_groovy_s_println() {
    let source = "package shop
        class Loud { def plain() { println 'a' }; static fixed() { printf '%s', 'a' }; def inner() { [1].each { print it } }
            @groovy.transform.CompileStatic def typed() { println 'a' } }
        class Quiet { def println(text) {}; def own() { println 'a'; [1].each { println it } }
            def write(PrintWriter out) { out.println 'a' } }
        println 'script'";
    for option in ["", "-Dgroovy.target.indy=false"] {
        let classes = Compiler::groovy().options(option).source("Main.groovy", source).compile();
        let sandbox = crate::support::Sandbox::new();
        let check = sandbox.weave(classes, "import = ['classweave:forbid-system-out']");
        let said = check.arg("--classpath").arg(corpus_jar("groovy")).exits_with(1).stderr;
        for holder in ["Loud::plain", "Loud::fixed", "Loud$_inner_closure1::doCall", "Loud::typed", "Main::run"] {
            assert!(said.contains(&format!("shop.{holder}(")), "{holder}\n{said}");
        }
        assert!(!said.contains("Quiet"), "{said}");
    }
}
