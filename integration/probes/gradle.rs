//! A large real program under the timer: Gradle itself, with every method of its `lib` jars timed.

use super::rule;
use crate::support::*;

#[test]
fn a_timed_gradle_builds_a_project_and_yields_a_profile() {
    let sandbox = Sandbox::new();
    let jars = corpus().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let (jars, others): (Vec<_>, Vec<_>) = jars.partition(|path| path.extension().is_some_and(|end| end == "jar"));
    sandbox
        .rules(&rule("**", "time = true"))
        .classweave("run -o gradle/lib --no-cache --compression 0")
        .args(jars)
        .succeeds();
    for other in others {
        sandbox.copy(&other, sandbox.path("gradle/lib").join(other.file_name().unwrap()));
    }
    sandbox.write("project/settings.gradle", "rootProject.name = 'hello'");
    sandbox.write("project/build.gradle", "plugins { id 'java' }");
    sandbox.write("project/src/main/java/Hello.java", "class Hello {}");

    let launcher = sandbox.path("gradle/lib/gradle-gradle-cli-main-9.3.1.jar");
    let profile = format!("-Dclassweave.profile={}", sandbox.path("profiles/{pid}.json").display());
    let daemon = format!("-Dorg.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m {profile}");
    let gradle = sandbox.java(&profile).arg("-jar").arg(launcher).arg(daemon);
    gradle.words("--no-daemon --offline -g home -p project jar").succeeds().stdout_has("BUILD SUCCESSFUL");

    assert!(entries(sandbox.path("project/build/libs/hello.jar")).contains_key("Hello.class"));
    let table = daemon_table(&sandbox);
    assert!(table.lines().count() > 10_000, "{} methods ran", table.lines().count());
}

/// The daemon writes its profile as it exits, which is after its client.
fn daemon_table(sandbox: &Sandbox) -> String {
    for _ in 0..300 {
        let table = sandbox.classweave("report profiles --top 0").succeeds().stdout;
        if table.contains("org.gradle.api.internal.tasks.execution.ExecuteActionsTaskExecuter::execute(") {
            return table;
        }
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    panic!("no profile shows a task being run");
}
