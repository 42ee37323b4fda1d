//! The quick tier: the tests that `integration/quick.txt` names, which may use no tool but one JDK.

use std::path::PathBuf;
use std::{env, fs, thread};

use super::project_path;

/// The JDK that `scripts/test --quick` found. It takes the place of JDK 17, and may be a later one.
pub(super) fn only_jdk() -> Option<PathBuf> {
    env::var_os("CLASSWEAVE_ONLY_JDK").map(PathBuf::from)
}

/// Fails a test of the quick tier. It does so in a full run too, where the tool is at hand, so that CI notices.
#[track_caller]
pub(super) fn check_may_use(tool: &str) {
    // The harness names each thread after its test.
    let test = thread::current().name().unwrap_or_default().to_owned();
    assert!(
        only_jdk().is_none() && !is_quick(&test),
        "{test} needs {tool}, but the quick tier has only one JDK; add the line `!{test}` to integration/quick.txt"
    );
}

fn filters() -> Vec<String> {
    let list = fs::read_to_string(project_path("integration/quick.txt")).unwrap();
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect()
}

fn is_quick(test: &str) -> bool {
    let filters = filters();
    let is_left_out = filters.iter().filter_map(|filter| filter.strip_prefix('!')).any(|part| test.contains(part));
    !is_left_out && filters.iter().any(|filter| test.contains(filter))
}

/// Windows lacks some of the tests.
#[cfg(unix)]
#[test]
fn each_line_of_the_list_names_a_test() {
    let tests = super::Process::new(env::current_exe().unwrap()).arg("--list").succeeds().stdout;
    for filter in filters() {
        assert!(tests.contains(filter.trim_start_matches('!')), "`{filter}` in integration/quick.txt names no test");
    }
}

#[test]
#[should_panic = "the quick tier has only one JDK"]
fn a_quick_test_gets_no_other_tool() {
    super::corpus();
}

#[test]
#[should_panic = "the quick tier has only one JDK"]
fn a_quick_test_starts_nothing_from_the_path() {
    drop(super::Process::new("mvn"));
}
