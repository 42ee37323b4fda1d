//! The manual's way to find a slow query in a Spring Boot server that keeps running.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use crate::support::*;

const SLOW: &str = "shop.Orders::findByCustomer(String)";

/// Waits until the file has this many calls of the slow query, and keeps a copy of it.
fn keep_profile(sandbox: &Sandbox, calls: u64, copy: &str) {
    for _ in 0..600 {
        if sandbox.path("profile.json").exists() {
            let profile = Profile::read(sandbox.copy("profile.json", copy));
            let has_ended = |it: &ProfiledMethod| it.method.ends_with("Shop::done()") && it.calls == calls;
            if profile.methods.iter().any(has_ended) {
                return;
            }
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    panic!("the profile was not kept fresh");
}

#[test]
fn one_import_line_finds_the_slow_query() {
    let libraries = maven_jars(&[
        "org.springframework.boot:spring-boot-starter-web:3.5.16",
        "org.springframework.boot:spring-boot-starter-data-jdbc:3.5.16",
        "com.h2database:h2:2.3.232",
    ]);
    let sandbox = Sandbox::new();
    sandbox.copy(boot_jar("integration/programs/boot/database", &libraries), "shop.jar");
    sandbox.rules("import = [\"classweave:spring-web\"]");
    let said = sandbox.classweave("run shop.jar -o timed.jar").succeeds().stderr;
    assert!(!said.contains("warning"), "{said}");

    let java = sandbox.java("-Dclassweave.profile=profile.json -Dclassweave.profile.every=200ms -jar timed.jar");
    let mut server = java.into_command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut orders, mut answers) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    for (round, copy) in [(1, "before.json"), (2, "after.json")] {
        writeln!(orders, "/orders/ann\n/orders/ann\n/count\n/done").unwrap();
        assert_eq!(answers.by_ref().map(Result::unwrap).filter(|line| line.starts_with("200 ")).take(4).count(), 4);
        keep_profile(&sandbox, round, copy);
    }
    drop(orders);
    assert!(server.wait().unwrap().success());

    let table =
        sandbox.classweave("report after.json --since before.json --sort total --folded stacks.txt").succeeds().stdout;
    let row = |name: &str| table.lines().find(|line| line.ends_with(name)).unwrap_or_else(|| panic!("{name}: {table}"));
    assert!(
        row(SLOW).trim_start().starts_with("2 ") && row("::executeQuery()").trim_start().starts_with("2 "),
        "{table}"
    );
    let stacks = sandbox.text("stacks.txt");
    let widest = stacks.lines().max_by_key(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).unwrap();
    let expected = format!("shop.Shop::orders(String);{SLOW};java.sql.PreparedStatement::executeQuery() ");
    assert!(widest.starts_with(&expected), "{stacks}");
}
