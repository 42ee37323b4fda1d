//! Round trips of every part of the format, and of classes that are damaged at random.

use proptest::prelude::*;
use proptest::sample::Index;

use super::*;

const EVERYTHING: &str = include_str!("everything.cw");

fn try_classes(text: &str) -> Result<Vec<Vec<u8>>> {
    let assembler = Assembler {
        class_path: &ClassPath::default(),
        completion: Completion { recomputes_frames: false, verifies: false },
    };
    Ok(assembler.assemble(&[SourceFile { name: "test.cw", text }])?.into_iter().map(|class| class.bytes).collect())
}

#[track_caller]
fn classes(text: &str) -> Vec<Vec<u8>> {
    try_classes(text).unwrap_or_else(|error| panic!("{error}"))
}

fn listed(bytes: &[u8], form: Form) -> String {
    dump(&ClassView::parse(bytes).unwrap(), form)
}

fn method(code: &str) -> String {
    format!("class A {{\n static method m(int) {{\n{code}\n}}\n}}")
}

#[test]
fn a_readable_listing_is_printed_as_it_was_written() {
    let listings = Vec::from_iter(classes(EVERYTHING).iter().map(|class| listed(class, Form::Readable)));
    assert_eq!(listings.join("\n"), EVERYTHING.replace("\r\n", "\n"));
}

#[test]
fn line_ends_a_byte_order_mark_and_spacing_change_nothing() {
    let typed = EVERYTHING.replace("    ", "\t").replace(" {\n", "\n{ // opens\n").replace(", ", " ,");
    for line_end in ["\r\n", "\r"] {
        assert_eq!(classes(&format!("\u{feff}{}", typed.replace('\n', line_end))), classes(EVERYTHING));
    }
}

#[test]
fn short_forms_stand_for_the_full_ones() {
    let short = "ILOAD 300\n iinc 0 200\n ldc 1L\n tableswitch { 3: a\n 1: a\n default: b }\n a: nop\n b: return";
    let listing = listed(&classes(&method(short).replacen('{', "{ version 49\n", 1))[0], Form::Readable);
    for expected in ["max stack 3 locals 301", "wide iload 300", "wide iinc 0 200", "ldc2_w 1L", "2: L1"] {
        assert!(listing.contains(expected), "{expected} in {listing}");
    }
}

#[test]
fn operands_of_ldc_get_the_low_indexes() {
    let calls: String = (0..300).map(|number| format!("invokestatic A::m{number}()\n")).collect();
    let loads: String = (0..256).map(|number| format!("ldc \"{number}\"\n")).collect();
    let listing = listed(&classes(&method(&format!("{calls}{loads}return")))[0], Form::Readable);
    assert_eq!((listing.matches("ldc \"").count(), listing.matches("ldc_w \"255\"").count()), (255, 1));
}

#[test]
fn a_repeated_constant_keeps_its_index_and_shows_its_value() {
    let text = method("max stack 1 locals 1\n ldc #1\n ldc #2\n return\n}\n pool {\n #1 = int 7\n #2 = int 7");
    let [bytes] = &classes(&text)[..] else { panic!() };
    assert!(listed(bytes, Form::Exact).contains("ldc 7\n            ldc #2  // 7\n"));
    assert!(listed(bytes, Form::Readable).contains("ldc 7\n        ldc 7\n"));
}

#[test]
fn an_unknown_attribute_keeps_the_pool_that_it_may_refer_to() {
    let original = classes("class A {\n attribute \"Odd\" { 0001 }\n pool { #1 = utf8 \"only the attribute's\" }\n}");
    assert_eq!(classes(&listed(&original[0], Form::Readable)), original);
}

#[test]
fn dynamic_constants_that_double_at_each_level_without_end_are_listed() {
    let pool = "#1 = utf8 \"I\"\n #2 = name-and-type #1 #1\n #3 = dynamic 0 #2\n bootstrap #0 [#3, #3]";
    let original = classes(&method(&format!("max stack 1 locals 1\n ldc #3\n return\n}}\n pool {{\n{pool}")));
    assert_eq!(classes(&listed(&original[0], Form::Exact)), original);
}

#[test]
fn mistakes_are_shown_at_their_place() {
    let far = format!("ifeq end\n{}end: return", "nop\n".repeat(33_000));
    let nested = format!("class A {{ @B(c = {}", "[".repeat(100_000));
    for (text, place, message) in [
        (method("  iload_0\n  isotre 1"), "4:3", "did you mean `istore`?"),
        (method("goto ned\nend: return"), "3:6", "there is no label `ned`"),
        (method("a: nop\na: return"), "4:1", "a label of this name already"),
        (method("bipush 128"), "3:8", "a number from -128 to 127"),
        (method("ldc 3000000000"), "3:5", "a long is written 12L"),
        (method("ldc \"open"), "3:5", "no closing quote"),
        (method("ldc #1"), "3:5", "needs a `pool` block"),
        (method("new Ljava/lang/Error;"), "3:5", "a descriptor goes in quotes"),
        (method("return 1"), "3:8", "expected the end of the line"),
        (method("return\nthrows E"), "4:1", "go before its code"),
        (method("return\nline 3"), "4:1", "an instruction must follow"),
        (method("tableswitch { 1: a }\na: return"), "3:13", "needs a `default:`"),
        (method(&far), "3:6", "only `goto_w` reaches"),
        (method(&"nop\n".repeat(70_000)), "65538:1", "limit of 65,535 bytes"),
        (method("iload_0\nifeq a\niconst_0\na: return"), "test.cw:", "stack"),
        (nested, "1:82", "at most 64 deep"),
        ("pubic class A {}".into(), "1:1", "did you mean `public`?"),
        ("class A {\r\n version 17\r\n}".into(), "2:10", "61 (Java 17)"),
        ("class A {\n volatile method m()\n}".into(), "2:2", "a method cannot have"),
        ("class A {\n source \"a\"\n source \"b\"\n}".into(), "3:2", "only one `source`"),
        ("class A {\n field a: int\n".into(), "1:9", "never closed"),
        ("class A {}\nfinal class A {}".into(), "2:13", "on line 1 of test.cw"),
        ("class \"../A\" {}".into(), "1:7", "outside the output"),
        ("folder \"/etc\"".into(), "1:8", "outside the output"),
    ] {
        let shown = try_classes(&text).expect_err(message).to_string();
        assert!(shown.contains(place) && shown.contains(message), "{place} and {message} in\n{shown}");
    }
}

#[test]
fn a_diff_ignores_the_pool_the_order_of_members_and_the_numbers_of_labels() {
    let branches = "iload_0\n ifeq a\n ldc \"x\"\n pop\n a: iload_0\n ifne b\n nop\n b: return";
    let class = |members: [&str; 2], code: &str| {
        classes(&format!("class A {{\n version 49\n {}\n static method m(int) {{\n{code}\n}}\n}}", members.join("\n")))
    };
    let compared = |before: &[Vec<u8>], after: &[Vec<u8>]| {
        diff(&ClassView::parse(&before[0]).unwrap(), &ClassView::parse(&after[0]).unwrap())
    };
    let before = class(["field a: int", "field b: int"], branches);
    assert_eq!(compared(&before, &class(["field b: int", "field a: int"], &branches.replace("ldc", "ldc_w"))), "");

    let after = class(["field b: int", "field c: long"], &format!("goto new\n new: nop\n{branches}"));
    let expected = [
        "@@ removed A::a @@",
        "-    field a: int",
        "@@ added A::c @@",
        "+    field c: long",
        "@@ changed A::m(int) @@",
        "     static method m(int): void {",
        "         max stack 1 locals 1",
        "+        goto L2",
        "+      L2:",
        "+        nop",
        "         iload_0",
        "         ifeq L0",
        "         ldc \"x\"",
    ];
    assert_eq!(Vec::from_iter(compared(&before, &after).lines()), expected);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn whatever_can_be_read_is_listed_exactly(which in 0..2usize, damage in prop::collection::vec(any::<(Index, u8, bool)>(), 1..4)) {
        static ORIGINALS: std::sync::LazyLock<Vec<Vec<u8>>> = std::sync::LazyLock::new(|| classes(EVERYTHING));
        let mut bytes = ORIGINALS[which].clone();
        for (position, value, is_slight) in damage {
            let byte = position.get_mut(&mut bytes);
            *byte = if is_slight { byte.wrapping_add(value % 4).wrapping_sub(2) } else { value };
        }
        if let Ok(class) = ClassView::parse(&bytes) {
            let text = dump(&class, Form::Exact);
            let outlines = parse::outlines(&text).unwrap();
            prop_assert_eq!(&outlines[0].parse(&text).unwrap().bytes, &bytes);
            prop_assert_eq!(diff(&class, &class), "");
            let text = dump(&class, Form::Readable);
            let parsed = parse::outlines(&text).unwrap()[0].parse(&text);
            prop_assert!(parsed.is_ok() || class.version.major < 45, "{:?}", parsed.err());
        }
    }

    #[test]
    fn damaged_text_is_assembled_or_refused_with_its_line(from: Index, length in 0..12usize, typed in "[ -~\né\u{feff}]{0,2}") {
        let from = EVERYTHING.floor_char_boundary(from.index(EVERYTHING.len()));
        let rest = &EVERYTHING[EVERYTHING.ceil_char_boundary(from + length)..];
        if let Err(error) = try_classes(&format!("{}{typed}{rest}", &EVERYTHING[..from])) {
            prop_assert!(error.message().contains("--> test.cw:"), "{}", error);
        }
    }
}
