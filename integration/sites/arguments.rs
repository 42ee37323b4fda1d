//! A property of `remove`: whatever the arguments of a removed call, their effects stay, in order, and their text goes.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{NONE, holding};
use crate::support::*;

/// Java expressions of type `String`. In each form, `#` stands for another such expression.
fn expression() -> impl Strategy<Value = String> {
    let leaves: &[&str] = &[
        "\"gone\"",
        "text",
        "(\"gone\" + count++)",
        "(\"gone\" + wide * 2 + ratio)",
        "(\"gone\" + (wide += 3))",
        "(\"gone\" + (numbers[1] = next()))",
        "(\"gone\" + numbers[0]++)",
        "(\"gone\" + 7 / (count % 5))",
        "(\"gone\" + this + field + boxed)",
        "(\"gone\" + new Random() + new Random())",
        "String.valueOf(next())",
        "String.format(\"gone %s %s\", count, text)",
        "(text = \"t\" + next())",
    ];
    let forms: &[&str] = &[
        "(# + #)",
        "(next() % 2 == 0 ? # : #)",
        "(count > 2 && wide > 4 ? # : null)",
        "new StringBuilder().append(#).append(ratio).append(#).toString()",
        "String.valueOf(log(#, #))",
        "String.valueOf((Object) (# + next()))",
    ];
    select(leaves).prop_map(str::to_owned).prop_recursive(4, 16, 2, move |inner| {
        (select(forms), inner.clone(), inner)
            .prop_map(|(form, first, second)| form.replacen('#', &first, 1).replace('#', &second))
    })
}

fn program() -> String {
    let (mut runner, mut methods, mut calls) = (TestRunner::deterministic(), String::new(), String::new());
    for number in 0..150 {
        let [first, second] = [(); 2].map(|()| expression().new_tree(&mut runner).unwrap().current());
        let statement = format!("log({first}, {second}, wide);");
        let body = format!("try {{ {statement} }} catch (ArithmeticException zero) {{ show(-1); }}");
        let parameters = "int count, long wide, double ratio, Integer boxed, String text, int[] numbers";
        writeln!(methods, "void m{number}({parameters}) {{ {body} show(count, wide, text, numbers[0], numbers[1]); }}")
            .unwrap();
        writeln!(calls, "it.m{number}({number}, 4, 0.5, null, \"t\", new int[2]);").unwrap();
    }
    format!(
        "public class Random {{
            static int counter;
            int field = next();
            static int next() {{ show(counter); return counter++; }}
            static void show(Object... values) {{ System.out.println(java.util.Arrays.toString(values)); }}
            static long log(String tag, Object... values) {{ return 5; }}
            public String toString() {{ show(field, next()); return null; }}
            public static void main(String[] arguments) {{ Random it = new Random(); {calls} }}
            {methods}
        }}"
    )
}

#[test]
fn effects_stay_and_text_goes() {
    let source = program();
    for jdk in [Jdk::V8, Jdk::V17] {
        let (sandbox, classes) = (Sandbox::new(), Compiler::java(jdk).source("Random.java", &source).compile());
        let before = sandbox.java("-cp").arg(&classes).arg("Random").succeeds().stdout;
        let rules = "rule = [{ call = 'Random::log', remove = true, returns = 5 }]";
        assert!(sandbox.weave_and_run(&classes, rules, "Random").stdout == before, "{jdk:?}");
        assert!(before.lines().count() > 500 && before.contains("[-1]"));
        assert_eq!(holding(&entries(sandbox.path("out")), "gone"), NONE);
    }
}
