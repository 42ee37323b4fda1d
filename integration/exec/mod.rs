//! `classweave exec`: a `java` command behaves as it did, with its classes woven.

mod command_lines;
#[cfg(unix)]
mod mirror;
#[cfg(unix)]
mod process;
mod programs;
#[cfg(unix)]
mod saved;

use crate::support::greeter::*;
use crate::support::*;

/// With these options, the program of [`crate::support::greeter`] passes [`assert_probed`].
const LOG: &str = "-q --log {app,lib}.**::*";

/// `classweave exec OPTIONS -- java ARGUMENTS`, with the cache in the sandbox.
fn exec(sandbox: &Sandbox, options: &str, arguments: &str) -> Process {
    exec_on(Jdk::V17, sandbox, options, arguments)
}

fn exec_on(jdk: Jdk, sandbox: &Sandbox, options: &str, arguments: &str) -> Process {
    let exec = sandbox.classweave("exec --cache-dir").arg(sandbox.path("the cache")).words(options).arg("--");
    exec.arg(jdk.home().join("bin/java")).words("-XX:TieredStopAtLevel=1 -XX:+UseSerialGC").words(arguments)
}

/// `dist/app.jar`, whose manifest has this `Class-Path`, and `dist/lib/greeter.jar`.
fn distribution(class_path: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write_main_jar(&sandbox, class_path);
    write_jar(sandbox.path("dist/lib/greeter.jar"), part("lib/"));
    sandbox
}

fn write_main_jar(sandbox: &Sandbox, class_path: &str) {
    let manifest = format!("Manifest-Version: 1.0\r\nMain-Class: app.Main\r\nClass-Path: {class_path}\r\n\r\n");
    write_jar(sandbox.path("dist/app.jar"), with_manifest(&manifest, part("app/")));
}
