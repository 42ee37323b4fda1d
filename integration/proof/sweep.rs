//! `log` and `time` on every method of many real classes, which HotSpot must then still link.

use std::path::{Path, PathBuf};

use super::census::Census;
use super::weaving::LOG;
use crate::support::*;

/// Libraries from the days of `jsr` and of no frames.
const OLD: &[&str] = &[
    "antlr:antlr:2.7.2",
    "log4j:log4j:1.2.8",
    "commons-collections:commons-collections:2.1",
    "commons-lang:commons-lang:2.0",
    "xerces:xercesImpl:2.6.2",
    "org.beanshell:bsh:1.3.0",
    "org.apache.velocity:velocity:1.5",
    "dom4j:dom4j:1.6.1",
    "org.eclipse.jdt.core.compiler:ecj:3.7",
    "org.jfree:jfreechart:1.0.14",
    "org.apache.commons:commons-math:2.2",
    "junit:junit:4.6",
];

const NEW: &[&str] = &[
    "io.trino:trino-parser:484",
    "org.apache.lucene:lucene-core:10.5.2",
    "org.jooq:jooq:3.21.10",
    "org.jline:jline-terminal-ffm:4.6.0",
    "org.openjfx:javafx-controls:25.0.2",
];

const SPARK: &[&str] = &["org.apache.spark:spark-sql_2.13:4.3.0"];
const SCALA_3: &[&str] = &["org.scala-lang:scala3-compiler_3:3.3.9", "org.typelevel:cats-effect_3:3.7.1"];
const GROOVY_AND_CLOJURE: &[&str] = &["org.codenarc:CodeNarc:3.7.0-groovy-4.0", "org.clojure:clojure:1.12.7"];

fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(folder.read_dir().unwrap().map(|file| file.unwrap().path()));
    files.retain(|path| path.extension().is_some_and(|extension| extension == "jar"));
    files.sort();
    files
}

/// Guava and Kotlin's libraries after ProGuard has optimised them and renamed all that is not public.
fn minified() -> PathBuf {
    let options = "-dontwarn -dontnote -allowaccessmodification -overloadaggressively -repackageclasses \
                   -keep public class * { public protected *; }";
    let proguard = maven_jars(&["com.guardsquare:proguard-base:7.7.0"]);
    let kotlin = ["kotlin-stdlib", "kotlinx-coroutines-core-jvm"].map(kotlin_library);
    let inputs = [["guava", "failureaccess"].map(corpus_jar), kotlin].concat();
    cached(format!("{proguard:?} {inputs:?} {options}"), |folder| {
        let mut java = Jdk::V17.java().arg("-cp").arg(class_path(&proguard)).arg("proguard.ProGuard");
        for jar in &inputs {
            java = java.arg(format!("-injars '{}'(!META-INF/**)", jar.display()));
        }
        let java = java.arg(format!("-outjars '{}'", folder.join("minified.jar").display()));
        let platform = Jdk::V8.home().join("jre/lib/rt.jar");
        java.arg(format!("-libraryjars '{}'", platform.display())).arg(options).succeeds();
    })
}

/// Weaves and links the jars of a folder. Returns how many classes were new to the census.
fn sweep(census: &mut Census, jdk: Jdk, folder: &Path, libraries: &[PathBuf]) -> usize {
    let sandbox = Sandbox::new();
    let jars = jars_in(folder);
    sandbox.rules(&format!("[[rule]]\nmethod = '**'\n{LOG}\ntime = true"));
    sandbox.classweave("run -o out --no-cache --compression 0").args(&jars).succeeds();
    // With the JDK's own tools out of sight, their classes are loaded from the jars like any others.
    let java = jdk.java().words("--limit-modules java.se,jdk.unsupported");
    let linked = linked_classes(java, folder, &sandbox.path("out"), libraries);

    let so_far = census.classes();
    let linked = Vec::from_iter(linked.iter().map(|class| class.split_once('!').unwrap()));
    for classes in linked.chunk_by(|one, next| one.0 == next.0) {
        let [before, after] = [folder, &sandbox.path("out")].map(|side| entries(side.join(classes[0].0)));
        classes.iter().for_each(|&(_, name)| census.add(&before[name], &after[name]));
    }
    let new = census.classes() - so_far;
    println!("{}: {} classes link before and after, {new} of them not met before", folder.display(), linked.len());
    new
}

#[test]
#[ignore = "takes a minute"]
fn the_corpus_links_with_probes_in_most_methods() {
    let mut census = Census::default();
    sweep(&mut census, Jdk::V17, &corpus(), &[]);
    println!("{census}");
    assert!(census.classes() > 55_000);
    assert!(census.probed_methods * 100 > census.methods_with_code * 80);
}

#[test]
#[ignore = "fetches 400 MB and takes minutes"]
fn three_hundred_thousand_classes_of_every_age_and_language_link() {
    let mut census = Census::default();
    let mut check = |folder: &Path, libraries: &[PathBuf]| sweep(&mut census, Jdk::V25, folder, libraries);
    assert!(check(&minified(), &[]) > 2_000);
    check(&super::jdk::modules(), &[]);
    for coordinates in [OLD, NEW, GROOVY_AND_CLOJURE, SCALA_3, SPARK] {
        check(maven_jars(coordinates)[0].parent().unwrap(), &[]);
    }
    check(&tool("kotlin-2.3.20").join("lib"), &[]);
    for gradle in ["gradle-9.3.1", "gradle-8.9"] {
        let lib = tool(gradle).join("lib");
        check(&lib, &[]);
        check(&lib.join("plugins"), &jars_in(&lib));
    }

    println!("{census}");
    assert!(census.classes() >= 300_000 && census.probed_classes >= 250_000);
    // Java 1.1 to 8, 11, 17, 21 and 25.
    for version in (45..=52).chain([55, 61, 65, 69]) {
        assert!(census.by_version.get(&version).is_some_and(|&classes| classes >= 100), "version {version}");
    }
    for (language, least) in [("Kotlin", 30_000), ("Scala", 20_000), ("Groovy", 1_000), ("Clojure", 1_000)] {
        assert!(census.by_language[language] >= least, "{language}");
    }
}
