//! Libraries under their own tests. The tests are woven too; JUnit is not.

use std::path::PathBuf;

use super::PROGRAMS;
use super::subject::{Subject, listed_results};
use crate::support::*;

const JUNIT: [&str; 2] =
    ["org.junit.platform:junit-platform-launcher:1.14.5", "org.junit.vintage:junit-vintage-engine:5.14.5"];

/// What the `pom.xml` of commons-lang3 gives its tests.
const OPENED: &str = "--add-opens java.base/java.lang=ALL-UNNAMED --add-opens java.base/java.lang.reflect=ALL-UNNAMED \
                      --add-opens java.base/java.util=ALL-UNNAMED --add-opens java.base/java.time=ALL-UNNAMED \
                      --add-opens java.base/java.time.chrono=ALL-UNNAMED";

const LEFT_OUT_OF_LANG: &[&str] = &[
    // Slow: they go through every locale, time zone or day of several years.
    "time.DurationFormatUtilsTest",
    "time.FastDateParserTest",
    "time.FastDateParser_TimeZoneStrategyTest",
    "time.Java15BugFastDateParserTest",
    // Slow: they sleep or spin.
    "builder.ToStringStyleConcurrencyTest",
    "concurrent.locks.LockingVisitorsTest",
    // Their results vary with the clock or by chance.
    "time.StopWatchTest",
    "RandomStringUtilsTest",
];

struct Suite {
    name: &'static str,
    jars: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    /// The arguments of `RunTests`.
    tests: Vec<String>,
    /// Files that the tests read from `src/test/resources`.
    resources: Entries,
}

impl Suite {
    /// The jars whose names start with `woven` are woven, and the others are their libraries.
    fn new(name: &'static str, woven: &str, coordinates: &[&str]) -> Self {
        let all = maven_jars(&[coordinates, &JUNIT].concat());
        let runner = Compiler::java(Jdk::V17).project_sources(&format!("{PROGRAMS}/runner")).libraries(&all);
        let runner = runner.options("-Xlint:-classfile").compile();
        let is_woven = |jar: &PathBuf| jar.file_name().unwrap().to_string_lossy().starts_with(woven);
        let (jars, mut libraries): (Vec<_>, Vec<_>) = all.into_iter().partition(is_woven);
        libraries.push(runner);
        Self { name, jars, libraries, tests: Vec::new(), resources: Entries::new() }
    }

    /// Takes the classes of the published test jar whose names end in `Test`, without the classes and methods left out.
    fn with_published_tests(mut self, package: &str, left_out: &[&str]) -> Self {
        let files = entries(self.jars.iter().find(|jar| jar.to_string_lossy().ends_with("-tests.jar")).unwrap());
        let left_out = Vec::from_iter(left_out.iter().map(|name| format!("{package}.{name}")));
        // JMH ends the names of its benchmarks' classes in `_jmhTest`.
        let is_test = |name: &&String| name.ends_with("Test.class") && !name.contains('$') && !name.contains("_jmh");
        let classes = files.keys().filter(is_test);
        self.tests.extend(classes.map(|name| name.trim_end_matches(".class").replace('/', ".")));
        self.tests.retain(|class| !left_out.contains(class));
        self.tests.extend(left_out.iter().map(|name| format!("!{name}")));
        self.resources.extend(files.into_iter().filter(|(name, _)| !name.ends_with(".class")));
        self
    }

    fn prove(self, least_passing: usize) {
        let Self { name, jars, libraries, tests, resources } = self;
        let launch = &|sandbox: &Sandbox, java: Process, path| {
            resources.iter().for_each(|(name, bytes)| drop(sandbox.write(format!("src/test/resources/{name}"), bytes)));
            java.words(OPENED).arg("-cp").arg(path).arg("RunTests").args(&tests)
        };
        let plain =
            Subject { name, jdk: Jdk::V17, jars, libraries, loses_frames: true, launch, results: listed_results }
                .prove();
        let passing = plain.values().filter(|outcome| *outcome == "passed").count();
        assert!(passing >= least_passing, "only {passing} of {} tests pass", plain.len());
    }
}

fn guava(suites: &[&str]) -> Suite {
    let mut suite = Suite::new("Guava", "guava", &["com.google.guava:guava-testlib:33.5.0-jre"]);
    let compiler = Compiler::java(Jdk::V17).project_sources(&format!("{PROGRAMS}/guava"));
    suite.libraries.push(compiler.libraries(&suite.jars).libraries(&suite.libraries).compile());
    suite.tests.extend(suites.iter().map(|name| format!("GuavaSuites${name}")));
    suite
}

#[test]
fn guavas_immutable_list_passes_its_suite() {
    guava(&["Lists"]).prove(400);
}

#[test]
#[ignore = "takes minutes"]
fn guava_passes_its_collection_suites() {
    guava(&["Lists", "Sets", "Maps", "Multimaps"]).prove(20_000);
}

#[test]
#[ignore = "takes minutes"]
fn commons_collections_passes_its_tests() {
    let coordinates = [
        "org.apache.commons:commons-collections4:4.4",
        "org.apache.commons:commons-collections4:4.4:tests",
        "org.apache.commons:commons-lang3:3.17.0",
        "org.easymock:easymock:5.4.0",
    ];
    let suite = Suite::new("commons-collections4", "commons-collections4", &coordinates);
    suite.with_published_tests("org.apache.commons.collections4", &[]).prove(20_000);
}

#[test]
#[ignore = "takes minutes"]
fn commons_lang_passes_its_tests() {
    let coordinates = [
        "org.apache.commons:commons-lang3:3.17.0",
        "org.apache.commons:commons-lang3:3.17.0:tests",
        "org.apache.commons:commons-text:1.12.0",
        "org.junit.jupiter:junit-jupiter:5.14.5",
        "org.junit-pioneer:junit-pioneer:2.3.0",
        "org.hamcrest:hamcrest:3.0",
        "org.easymock:easymock:5.4.0",
    ];
    let suite = Suite::new("commons-lang3", "commons-lang3", &coordinates);
    suite.with_published_tests("org.apache.commons.lang3", LEFT_OUT_OF_LANG).prove(5_000);
}
