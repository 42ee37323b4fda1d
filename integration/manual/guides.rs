//! Each guide does what its page says. Those for patching and the cookbook are tested beside their features.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use super::guide::{Guide, Step, assert_same_but_for_times};
use crate::support::{Compiler, Jdk, read_json};

#[test]
fn profiling() {
    Guide::open("profiling.md", "profiling").follow();
}

#[test]
fn banning() {
    Guide::open("banning.md", "banning").follow();
}

#[test]
fn shading() {
    Guide::open("shading.md", "shading").follow();
}

#[test]
fn sending_timings() {
    Guide::open("sending-timings.md", "timings").follow();
}

/// Stops the server even if the test fails.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// The server gets a free port in place of 8080, and each pause lasts until the profile has the last request.
#[test]
fn slow_request() {
    let mut guide = Guide::open("slow-request.md", "slow-request");
    let mut steps = guide.steps().into_iter();
    let start = loop {
        let step = steps.next().unwrap();
        if step.command.ends_with("shop.Server 8080") {
            break step;
        }
        guide.take(&step);
    };
    let mut java = guide.shell(&start.command.replace("8080", "0")).into_command();
    let mut server = Server(java.stdout(Stdio::piped()).spawn().unwrap());
    let mut greeting = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
    let port = greeting.trim_end().rsplit(':').next().unwrap();
    assert_eq!(greeting, start.output.replace("8080", port));

    let mut requests = 0;
    for step in steps {
        if step.command.starts_with("sleep ") {
            requests += 1;
            wait_for_profile(&guide, requests);
        } else {
            guide.take(&Step { command: step.command.replace("8080", port), ..step });
        }
    }
}

fn wait_for_profile(guide: &Guide, requests: u64) {
    let path = guide.checkout.path("examples/slow-request/build/profile.json");
    for _ in 0..600 {
        if path.exists() && ended_requests(&read_json(&path)) == requests {
            return;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    panic!("the profile never had {requests} requests");
}

/// `calls` also counts a call that is still running, but the buckets of `durations` do not.
fn ended_requests(profile: &serde_json::Value) -> u64 {
    let mut methods = profile["methods"].as_array().unwrap().iter();
    let handler = methods.find(|method| method["method"].as_str().unwrap().starts_with("shop.Server::handle"));
    let buckets = handler.and_then(|handler| handler["durations"].as_array());
    buckets.into_iter().flatten().skip(1).map(|count| count.as_u64().unwrap()).sum()
}

/// The plugins' own tests build these examples. Here the rules are applied directly, to check the page's output.
fn check_build_guide(name: &str, example: &str) {
    let guide = Guide::open(name, example);
    let classes = Compiler::java(Jdk::V17).project_sources(&format!("examples/{example}/src")).compile();
    guide.checkout.classweave(&format!("run -r examples/{example}/classweave.toml -o woven")).arg(classes).succeeds();
    let printed = guide.shell("java -cp woven shop.Shop").succeeds().stdout;
    assert_same_but_for_times(&printed, &guide.page.blocks(&["text"]).concat());
}

#[test]
fn gradle() {
    check_build_guide("gradle.md", "gradle");
}

#[test]
fn maven() {
    check_build_guide("maven.md", "maven");
}

#[test]
fn android_shows_the_example_that_the_plugin_s_tests_build() {
    let guide = Guide::open("android.md", "android");
    assert!(!guide.page.blocks(&["kotlin", "toml"]).is_empty());
}
