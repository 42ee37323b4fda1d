//! The actions on the jars of Gradle, judged by HotSpot and by Gradle itself.

use std::path::Path;

use super::{NONE, holding};
use crate::support::*;

const THREAD_NAMES: &str = "import = ['classweave:thread-names']";
const STRIP_DEBUG: &str = "rule = [{ class = '**', strip-debug = true }]";
/// Not to be run, but it takes the argument code of a great many calls apart.
/// Groovy's own code makes calls by name, which are refused.
const REMOVE_CALLS: &str = "[[rule]]
    call = ['java.lang.StringBuilder::toString', '**::{debug,info,warn,check*,format,put,add,equals}']
    except = ['groovy.**', 'org.{apache,codehaus}.groovy.**']
    remove = true
    returns = { zero = true, allow-null = true }";
/// Gradle's check of its services knows `ImmutableList` by a string.
const SHADE_GUAVA: &str =
    "rule = [{ class = 'com.google.{common,thirdparty}.**', rename = 'shaded.**', rename-strings = true }]";

/// Returns how many classes changed.
fn weave_and_link(sandbox: &Sandbox, rules: &str) -> u64 {
    sandbox.weave("in", rules).succeeds();
    let report = sandbox.report();
    let linked = link_check(sandbox.path("in"), sandbox.path("out"), &[]);
    assert!(linked as u64 * 10 > report["classes"]["seen"].as_u64().unwrap() * 9, "only {linked} classes link");
    println!("{linked} classes link as before; {}", report["classes"]);
    report["classes"]["changed"].as_u64().unwrap()
}

#[test]
fn guava_still_links() {
    let sandbox = Sandbox::new();
    for artifact in ["guava", "failureaccess"] {
        sandbox.copy(corpus_jar(artifact), format!("in/{artifact}.jar"));
    }
    assert!(weave_and_link(&sandbox, THREAD_NAMES) >= 2);
    assert!(weave_and_link(&sandbox, REMOVE_CALLS) > 500);
    assert!(weave_and_link(&sandbox, STRIP_DEBUG) > 1900);
    let stripped = entries(sandbox.path("out/guava.jar"));
    assert_eq!(holding(&stripped, "LineNumberTable"), NONE);
    assert_eq!(holding(&stripped, "ImmutableList.java"), NONE);
}

#[test]
#[ignore = "takes minutes"]
fn the_corpus_still_links() {
    let sandbox = Sandbox::new();
    for jar in corpus().read_dir().unwrap().map(Result::unwrap).filter(|file| file.path().is_file()) {
        if jar.path().extension().is_some_and(|extension| extension == "jar") {
            sandbox.copy(jar.path(), Path::new("in").join(jar.file_name()));
        }
    }
    assert!(weave_and_link(&sandbox, THREAD_NAMES) > 30);
    assert!(weave_and_link(&sandbox, STRIP_DEBUG) > 50_000);
    assert!(weave_and_link(&sandbox, REMOVE_CALLS) > 10_000);
}

#[test]
#[ignore = "takes minutes"]
fn gradle_builds_a_project_with_its_guava_renamed() {
    let sandbox = Sandbox::new();
    sandbox.rules(SHADE_GUAVA).classweave("run --no-cache -o gradle/lib").arg(corpus()).succeeds();
    let guava = entries(sandbox.path("gradle/lib").join(corpus_jar("guava").file_name().unwrap()));
    assert!(guava.contains_key("shaded/common/collect/ImmutableList.class"));
    assert!(!guava.keys().any(|name| name.starts_with("com/google") && name.ends_with(".class")));

    sandbox.write("project/settings.gradle", "rootProject.name = 'hello'");
    sandbox.write("project/build.gradle", "plugins { id 'java' }");
    sandbox.write(
        "project/src/main/java/Hello.java",
        "class Hello { public static void main(String[] a) { System.out.print(1); } }",
    );
    let launcher = sandbox.path("gradle/lib").join(corpus_jar("gradle-gradle-cli-main").file_name().unwrap());
    sandbox.java("-jar").arg(launcher).words("--no-daemon --offline -g home -p project build").succeeds();
    assert_eq!(sandbox.java("-cp project/build/libs/hello.jar Hello").succeeds().stdout, "1");
}
