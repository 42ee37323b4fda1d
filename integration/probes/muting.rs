//! Timers that mute themselves, and those that never do. The program makes calls that are slow by sleeping.

use super::MS;
use crate::support::*;

const CALLS: u64 = 3_000_000;

fn profile(rules: &str, main: &str) -> (Sandbox, Profile) {
    let source = format!(
        "package a; public class Main {{
            @interface Watched {{}}
            static int sink;
            Main() {{ sink++; }}
            static void tiny() {{ sink++; }}
            @Watched static void watched() {{ sink++; }}
            static void rare() {{ sink++; }}
            static void step(int millis) throws Exception {{ if (millis > 0) Thread.sleep(millis); }}
            static void cached(boolean misses) {{ for (long end = misses ? System.nanoTime() + 300_000 : 0; misses && System.nanoTime() < end; ) {{}} }}
            static void walk(int depth) {{ if (depth > 0) walk(depth - 1); }}
            static void loop() throws Exception {{
                for (int i = 0; i < {CALLS}; i++) {{ tiny(); watched(); new Main(); step(0); Math.abs(i); }} }}
            public static void main(String[] x) throws Exception {{ {main} }} }}"
    );
    let sandbox = Sandbox::with_java(&[&source]);
    sandbox.weave("in", &format!("rule = [{rules}]")).succeeds();
    sandbox.java("-Dclassweave.profile=profile.json -cp out a.Main").succeeds();
    let profile = Profile::read(sandbox.path("profile.json"));
    (sandbox, profile)
}

#[track_caller]
fn assert_exact(profile: &Profile, name: &str, calls: u64) {
    assert_eq!((profile.method(name).calls, profile.method(name).muted), (calls, false), "{name}");
}

#[track_caller]
fn assert_muted(profile: &Profile, name: &str) {
    let method = profile.method(name);
    assert!(method.muted && (1_000..CALLS).contains(&method.calls), "{method:?}");
}

#[test]
fn what_only_a_wildcard_reaches_is_muted_once_it_is_frequent_and_short() {
    let rules = "{ method = 'a.**', time = true }, { call = 'java.lang.Math::*', time = true }";
    let (sandbox, profile) = profile(rules, "loop(); for (int i = 0; i < 999; i++) rare();");
    for name in ["a.Main::tiny", "a.Main::<init>", "java.lang.Math::abs"] {
        assert_muted(&profile, name);
    }
    assert_exact(&profile, "a.Main::rare", 999);
    assert_exact(&profile, "a.Main::loop", 1);
    sandbox.classweave("report profile.json").succeeds().stdout_has(">=").stdout_has("at least");
    sandbox.java("-cp out a.Main").succeeds().stderr_has(">=").stderr_has("at least");
}

#[test]
fn what_a_rule_singles_out_stays_exact() {
    for rules in [
        "{ method = ['a.**', 'a.Main::watched'], time = true }",
        "{ method = 'a.**', time = true }, { method = 'java.lang.Object+::watched', time = true }",
        "{ method = '@Watched', time = true }, { method = 'a.**', time = true }",
        "{ method = 'a.Main::{watched,t*}', time = true }",
        "{ method = 'a.**', time = true }, { method = 'a.Main::w*', time = { exact = true } }",
        "{ method = 'a.**', time = true }, { method = 'a.Main::w*', time = { slower-than = '1min' } }",
    ] {
        let (_, profile) = profile(rules, "loop();");
        assert_exact(&profile, "a.Main::watched", CALLS);
        assert_muted(&profile, "a.Main::tiny");
    }
}

#[test]
fn a_method_that_turns_slow_does_not_vanish() {
    for (slow, least) in [("for (int i = 0; i < 10; i++) step(60);", 400), ("step(600);", 400)] {
        let (_, profile) = profile("{ method = 'a.**', time = true }", &format!("loop(); {slow}"));
        let step = profile.method("a.Main::step");
        assert!(step.muted && step.self_ns > least * MS, "{slow}: {step:?}");
    }
}

#[test]
fn a_method_that_is_slow_now_and_then_stays_in_the_profile() {
    let main =
        "for (int i = 0; i < 100_000; i++) cached(false); for (int i = 0; i < 400_000; i++) cached(i % 200 == 0);";
    let (_, profile) = profile("{ method = 'a.**', time = true }", main);
    assert!(profile.method("a.Main::cached").self_ns > 300 * MS, "{profile:?}");
}

#[test]
fn a_timer_on_the_first_call_leaves_a_recursion_s_count_right() {
    let rules = "{ method = 'a.Main::walk', time = true }, { call = 'a.Main::*', in = 'a.Main::main', time = true }";
    assert_exact(&profile(rules, "walk(9); walk(4);").1, "a.Main::walk", 15);
}

#[test]
fn a_timeline_has_every_call() {
    let (_, profile) =
        profile("{ method = 'a.**', time = { trace = true } }", "for (int i = 0; i < 5000; i++) tiny();");
    assert_exact(&profile, "a.Main::tiny", 5000);
}

#[test]
fn switching_on_and_resetting_start_afresh() {
    let main =
        "dev.classweave.runtime.Probes.setEnabled(false); loop(); dev.classweave.runtime.Probes.setEnabled(true);
                loop(); dev.classweave.runtime.Probes.reset(); tiny();";
    assert_exact(&profile("{ method = 'a.**', time = true }", main).1, "a.Main::tiny", 1);
}

#[test]
fn percentiles_tell_the_usual_call_from_the_rare_one() {
    let main = "for (int i = 0; i < 100; i++) step(i % 20 == 0 ? 40 : 0);";
    let (_, profile) = profile("{ method = 'a.Main::step', time = true }", main);
    let step = profile.method("a.Main::step");
    assert!(step.median_ns < Some(10 * MS) && step.p99_ns > Some(35 * MS), "{step:?}");
}

#[test]
fn the_slow_paths_are_too_large_to_be_inlined() {
    let (_, bytes) =
        classweave::runtime::CLASSES.iter().find(|(path, _)| path.ends_with("/MutableTiming.class")).unwrap();
    let class = classweave::ClassView::parse(bytes).unwrap();
    let slow = class.methods.iter().filter(|method| method.name.ends_with(b"Slowly"));
    let sizes = Vec::from_iter(slow.map(|method| class.code(method).unwrap().unwrap().bytes.len()));
    assert!(sizes.len() == 2 && sizes.iter().all(|&size| size > 325), "{sizes:?}");
}
