//! The grammar, on names and descriptors alone. Real classes are in the integration tests.

use proptest::prelude::*;

use super::{Selector, modifier};
use crate::classfile::mutf8;
use crate::source::{describe_field, describe_method};

fn selector(text: &str) -> Selector {
    Selector::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[track_caller]
fn assert_classes(text: &str, matched: &[&str], passed_over: &[&str]) {
    let selector = selector(text);
    let all = [matched, passed_over].concat();
    let found = Vec::from_iter(all.into_iter().filter(|name| selector.matches_class_name(&mutf8::encode(name))));
    assert_eq!(found, matched, "{text}");
}

/// Members are written as a name, a space and a descriptor.
#[track_caller]
fn assert_members(text: &str, matched: &[&str], passed_over: &[&str]) {
    let selector = selector(text);
    assert!(selector.matches_class_name(b"a/B"), "{text}");
    let matches = |member: &&str| {
        let (name, descriptor) = member.rsplit_once(' ').unwrap();
        selector.matches_member(name.as_bytes(), descriptor.as_bytes())
    };
    assert_eq!(Vec::from_iter([matched, passed_over].concat().into_iter().filter(matches)), matched, "{text}");
}

#[test]
fn class_patterns() {
    assert_classes("app.*", &["app/A", "app/A$1"], &["app/x/A", "apple/A", "A"]);
    assert_classes("app.**", &["app/A", "app/x/y/A$B"], &["apple/A", "x/app/A"]);
    assert_classes("app.**.Repo", &["app/Repo", "app/x/y/Repo", "app/A$Repo"], &["app/MyRepo", "app/Repo$1"]);
    assert_classes("**.*Test", &["Test", "a/b/ATest"], &["a/Test/B"]);
    assert_classes("app.Repo", &["app/Repo"], &["app/Repo$1", "app/Repository"]);
    assert_classes("{app, lib.{x,y}}.A{,Impl}", &["app/A", "lib/x/A", "lib/y/AImpl"], &["lib/A"]);
    assert_classes("app.Ünï𝒳", &["app/Ünï𝒳"], &["app/Uni"]);
    assert_classes("@app.Timed public", &["A", "a/B"], &[]);
    assert_classes("annotation.Scanner", &["annotation/Scanner"], &["Scanner"]);
    for spelling in ["a.Outer.Inner", "a.Outer$Inner", "a/Outer$Inner", "La/Outer$Inner;", " a.Outer.Inner+ "] {
        assert_classes(spelling, &["a/Outer$Inner"], &["a/Outer", "a/OuterInner"]);
    }
}

#[test]
fn member_names() {
    assert_members("a.B", &["f ()V", "<init> ()V", "<clinit> ()V"], &[]);
    assert_members("a.B::*", &["f ()V", "x I"], &["<init> ()V", "<clinit> ()V"]);
    assert_members("a.B::{<init>,find*}", &["<init> ()V", "findAll ()V"], &["<clinit> ()V", "load ()V"]);
    assert_members("a.B(int)", &["<init> (I)V"], &["<init> ()V", "f (I)V"]);
    assert_members("a.B :: name with spaces ( )", &["name with spaces ()V"], &["name ()V"]);
    assert_members("a.B::`is (a*b)`", &["is (a*b) ()V"], &["is (axb) ()V"]);
    assert_members("a.B::f", &["f-impl ()V", "f-a-c_12Z ()V"], &["f-g ()V"]);
}

#[test]
fn signatures() {
    let string = "f (Ljava/lang/String;)V";
    assert_members("a.B::f(String)", &[string, "f (LString;)V"], &["f (La/MyString;)V", "f ([Ljava/lang/String;)V"]);
    assert_members("a.B::f(java.lang.String?)", &[string], &["f (Lx/java/lang/String;)V"]);
    assert_members("a.B::f(Map.Entry<K, List<V>>...)", &["f ([Ljava/util/Map$Entry;)V"], &["f ([La/Entry;)V"]);
    assert_members("a.B::f(.., int[], ..)", &["f ([I)V", "f (J[IZ)V"], &["f (I)V", "f ([[I)V"]);
    assert_members("a.B::f(*)", &["f (I)V", string], &["f ()V", "f (II)V", "f I"]);
    assert_members("a.B::*:int", &["f ()I", "x I"], &["f (I)V", "x [I"]);
    assert_members("a.B::x:I", &["x I", "x La/I;"], &["x J"]);
    assert_members("a.B::x:[Ljava/lang/String;", &["x [Ljava/lang/String;"], &["x Ljava/lang/String;"]);
    for pasted in ["a/B.f(I[J)V", "a/B.f:(I[J)V", "La/B;->f(I[J)V", "a.B::f(I[J)V", "a.B::f (I[J)V"] {
        assert_members(pasted, &["f (I[J)V"], &["f (I[J)I", "f (I)V", "g (I[J)V"]);
    }
    assert_members("a/B.\"<init>\":()V", &["<init> ()V"], &["f ()V"]);
}

#[test]
fn a_continuation_is_no_parameter() {
    let suspend = "f (ILkotlin/coroutines/Continuation;)Ljava/lang/Object;";
    assert_members("a.B::f(int)", &[suspend, "f (I)V"], &[]);
    assert_members("a.B::f(int, Continuation)", &[suspend], &[]);
    assert_members("a.B::f(*, *)", &["f (II)V"], &[suspend]);
    let body = b"(La/B;ILkotlin/coroutines/Continuation;)Ljava/lang/Object;";
    assert_eq!(describe_method(b"a/B", b"f$suspendImpl", body), "a.B::f(int)");
}

#[test]
fn braces_cannot_multiply_a_selector_without_end() {
    let most = "{a,b}".repeat(12);
    assert!(
        selector(&format!("{most}{}", "c".repeat(200)))
            .matches_class_name(("ab".repeat(6) + &"c".repeat(200)).as_bytes())
    );
    for (text, message) in [
        (format!("{most}{}", "c".repeat(300_000)), "more than 1 MiB"),
        (format!("{}{}", "**.".repeat(12), "c".repeat(300_000)), "more than 1 MiB"),
        (format!("{{{}", format!("{most},").repeat(6_000)), "more than 4096 alternatives"),
    ] {
        assert!(Selector::parse(&text).unwrap_err().message.contains(message), "{message}");
    }
}

#[test]
fn descriptions_are_short_and_on_one_line() {
    assert_eq!(
        describe_method(b"a/B$C", b"f", b"([[Ljava/lang/String;Ljava/util/Date;J)V"),
        "a.B$C::f(String[][], java.util.Date, long)"
    );
    assert_eq!(describe_field(b"enum", b"a\nb\xed\xa0\x80"), "`enum`::`a\\u000ab\\ud800`");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_description_selects_what_it_describes(names in prop::collection::vec(r"[aLI$ *{},():`\\+@!\x22\n\x00é𝒳-]{1,4}", 4)) {
        let [package, class, name, parameter] = &names[..] else { unreachable!() };
        let (owner, descriptor) = (format!("{package}/{class}"), format!("(L{parameter};[L{package}/{parameter};)V"));
        let [owner, name, descriptor] = [&owner, name, &descriptor].map(|text| mutf8::encode(text));
        let selector = selector(&describe_method(&owner, &name, &descriptor));
        prop_assert!(selector.matches_class_name(&owner) && selector.matches_member(&name, &descriptor), "{selector}");
    }

    #[test]
    fn any_text_parses_or_is_pointed_at(text in r"(a|L|é|public|int|::|\.\.|\\u|[ ./*{},()\[\]:;<>`+@!#\x22]){0,10}") {
        if let Err(error) = Selector::parse(&text) {
            prop_assert!(text.get(error.span).is_some());
        }
    }
}

#[test]
fn display_names_quote_every_modifier() {
    assert_eq!(Vec::from_iter(modifier::Modifier::words()), crate::source::MODIFIER_WORDS);
}
