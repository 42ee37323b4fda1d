use super::{Program, after};

#[test]
fn calls_are_logged_as_the_source_has_them() {
    let program = Program::kotlin();
    let rule = "method = 'app.**::*', log = { args = true, result = true, sink = 'stdout' }";
    let printed = program.run_woven(&[rule], "app.MainKt");
    let entries = [
        "MainKt::main()",
        "MainKt::size(bytes=4000000000)",
        "MainKt::widths($this$widths_u2duun2ZHM=18446744073709551615, small=200, middle=60000, maybe=4000000000, \
         all=[4000000000], plain=-1)",
        "MainKt::total(parts=[4000000000])",
        "Cents::doubled(arg0=1)",
        "Age::constructor(years=3)",
        "Cents::equals-impl0(p1=1, p2=2)",
    ];
    assert_eq!(after("--> app.", &printed), entries);
    assert_eq!(after("<-- app.MainKt::", &printed)[..2], ["size = 4000000000", "widths = 18446744073709551615"]);

    let printed = program.java(&["out".into()]).arg("app.WaitingKt").succeeds().stdout;
    assert_eq!(after("--> app.", &printed), ["WaitingKt::main()", "MainKt::mask()", "MainKt::pause()"]);
    assert_eq!(after("<-- app.MainKt::mask = ", &printed), ["4000000002"]);

    let rule = "call = ['app.MainKt::size', 'app.Cents::*'], log = { args = true, result = true, sink = 'stdout' }";
    let printed = program.run_woven(&[rule], "app.MainKt");
    assert_eq!(printed.matches("4000000000").count(), 2, "{printed}");
    assert!(!printed.contains("box"), "{printed}");
}

#[test]
fn a_selector_that_only_the_launcher_fits_still_reaches_main() {
    let printed =
        Program::kotlin().run_woven(&["method = '**::main(String[])', log = { sink = 'stdout' }"], "app.MainKt");
    assert_eq!(after("--> ", &printed), ["app.MainKt::main"]);
}

#[test]
fn a_stand_in_has_the_declared_type_in_every_action() {
    let program = Program::kotlin();
    for (target, action) in [
        ("call", "remove = true,"),
        ("call", "skip-if = 'hook.H::yes',"),
        ("method", "skip-if = 'hook.H::yes',"),
        ("call", ""),
        ("method", ""),
    ] {
        let rules = [
            ("'app.MainKt::{count,pause,maybeCount,maybePrice}'", "{ zero = true }"),
            ("['app.MainKt::{price,plainPrice,outcome}', 'app.Till::next']", "3"),
            ("['app.MainKt::{owner,plainOwner}', 'app.Names::take']", "'eve'"),
            ("'app.MainKt::{mask,plainMask}'", "4000000003"),
        ];
        let rules = rules.map(|(selector, value)| format!("{target} = {selector}, {action} returns = {value}"));
        let printed = program.run_woven(&rules.each_ref().map(String::as_str), "app.Values");
        let through_interface = if target == "method" { "eve" } else { "cy" };
        let expected =
            format!("1 null 3 eve 4000000003\n3 null eve 4000000003 3\nSuccess(3) eve {through_interface}\n");
        assert_eq!(printed, expected, "{target} {action}");

        for (function, value) in [
            ("count", "'many'"),
            ("count", "'null'"),
            ("price", "'many'"),
            ("owner", "1"),
            ("plainOwner", "'null'"),
            ("plainMask", "-1"),
            ("outcome", "'many'"),
        ] {
            let rule = format!("{target} = 'app.MainKt::{function}', {action} returns = {value}");
            program.refuses(&rule, "is not a value of type");
        }
    }
}

#[test]
fn a_value_class_comes_back_right_after_a_suspension() {
    let program = Program::kotlin();
    for target in ["method", "call"] {
        let rules = [
            format!("{target} = 'app.MainKt::slowName', guard = true, returns = 'eve', map-result = 'hook.H::loud'"),
            format!("{target} = 'app.MainKt::fetch', guard = true, returns = {{ zero = true }}"),
        ];
        assert_eq!(program.run_woven(&rules.each_ref().map(String::as_str), "app.Late"), "bob! eve Success(0)\n");
    }
}

#[test]
fn a_call_in_an_inline_function_is_hooked_in_its_copies() {
    let program = Program::kotlin();
    let printed = program.run_woven(&["call = 'app.MainKt::note', before = 'hook.H::one(arg0)'"], "app.Copies");
    assert_eq!(printed, "hook inline\ninline\n1\n");
    assert!(program.sandbox.report()["skipped"].to_string().contains("app.MainKt::noted"));
}
