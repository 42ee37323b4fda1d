//! The judges themselves: the cases print what is expected when left alone, and LinkCheck sees a broken class.

use crate::support::{Case, Sandbox, entries, link_check, write_jar};

#[test]
fn unwoven_cases_print_their_expected_output() {
    for case in Case::ALL {
        assert_eq!(case.check(case.classes()).stderr, "", "{case:?}");
    }
}

#[test]
fn link_check_tells_a_damaged_class_from_a_sound_one() {
    let sandbox = Sandbox::new();
    let mut classes = entries(sandbox.jar("before/cases.jar", Case::Java.classes(), None));
    write_jar(sandbox.path("after/cases.jar"), &classes);
    let check = || link_check(sandbox.path("before"), sandbox.path("after"), &[]);
    assert_eq!(check(), classes.keys().filter(|name| name.ends_with(".class")).count());

    classes.get_mut("cases/Flow.class").unwrap().pop();
    write_jar(sandbox.path("after/cases.jar"), &classes);
    assert!(std::panic::catch_unwind(check).is_err());
}
