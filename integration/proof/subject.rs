//! Running a program plain and in each weaving, and comparing its results one by one.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

use classweave::{ClassEdit, ClassView};

use super::weaving::Weaving;
use crate::hooks::empty_hooks;
use crate::support::{Jdk, Process, Profile, Sandbox, class_path, entries, write_jar};

const MOST_SHOWN: usize = 30;
/// A method that the timer saw more often than this is not logged.
const MOST_LOGGED_CALLS: u64 = 1_000;

/// How each test, request or scenario ended, by its name.
pub type Results = BTreeMap<String, String>;

pub struct Subject<'a> {
    pub name: &'a str,
    pub jdk: Jdk,
    /// The jars in which every method is woven.
    pub jars: Vec<PathBuf>,
    /// What runs beside them unchanged.
    pub libraries: Vec<PathBuf>,
    /// Whether `--frames all` gets the classes without their frames. With them it mostly writes the same bytes again,
    /// but it needs them where a library's optional dependencies are absent.
    pub loses_frames: bool,
    /// Completes the `java` command, given the path of all the classes.
    pub launch: &'a dyn Fn(&Sandbox, Process, OsString) -> Process,
    pub results: fn(&Sandbox) -> Results,
}

/// Reads `results.tsv`, which has a name and an outcome on each line.
pub fn listed_results(sandbox: &Sandbox) -> Results {
    let mut results = Results::new();
    for line in sandbox.text("results.tsv").lines() {
        let (name, outcome) = line.split_once('\t').unwrap();
        assert!(results.insert(name.to_owned(), outcome.to_owned()).is_none(), "{name} is listed twice");
    }
    results
}

impl Subject<'_> {
    /// Asserts that no weaving changes a result. Returns the plain code's, for the caller to check that they are real.
    pub fn prove(&self) -> Results {
        let plain = self.run(&Sandbox::new(), self.jars.clone());
        let failures = plain.values().filter(|outcome| outcome.starts_with("failed")).count();
        println!("{}: {} results, of which {failures} are failures of the plain code", self.name, plain.len());
        let mut hot = Vec::new();
        let mut differing = Vec::new();
        for weaving in Weaving::ALL {
            let sandbox = Sandbox::new();
            let woven = self.run(&sandbox, self.weave(&sandbox, weaving, &hot));
            let names = BTreeSet::from_iter(plain.keys().chain(woven.keys()));
            let differences = Vec::from_iter(names.into_iter().filter(|&name| plain.get(name) != woven.get(name)));
            for &name in differences.iter().take(MOST_SHOWN) {
                println!("{name}: {:?} became {:?}", plain.get(name), woven.get(name));
            }
            differing.extend((!differences.is_empty()).then_some(weaving));

            let evidence = weaving.evidence(&sandbox);
            let counts = Vec::from_iter(evidence.iter().map(|(count, what)| format!("{count} {what}"))).join(", ");
            println!("{} with {weaving:?}: {} of {} differ; {counts}", self.name, differences.len(), woven.len());
            assert!(evidence.iter().all(|&(count, _)| count >= 100), "too little was woven: {counts}");
            if weaving == Weaving::Time {
                let methods = Profile::read(sandbox.path("profile.json")).methods.into_iter();
                hot.extend(methods.filter(|row| row.calls > MOST_LOGGED_CALLS).map(|row| row.method));
            }
        }
        assert!(differing.is_empty(), "{} behaves differently with {differing:?}", self.name);
        plain
    }

    /// Returns what takes the place of the jars.
    fn weave(&self, sandbox: &Sandbox, weaving: Weaving, hot: &[String]) -> Vec<PathBuf> {
        let mut inputs = self.jars.clone();
        if weaving == Weaving::Frames && self.loses_frames {
            inputs.iter_mut().for_each(|jar| *jar = without_frames(jar, sandbox));
        }
        let run = sandbox.rules(&weaving.rules(hot)).classweave("run").args(inputs);
        let run = run.words("-o out --report report.json --no-cache --compression 0 --frames");
        let run = run.arg(if weaving == Weaving::Frames { "all" } else { "patch" });
        let consulted = class_path(self.libraries.iter().chain([&empty_hooks()]));
        run.arg("--jdk").arg(self.jdk.home()).arg("--classpath").arg(consulted).succeeds();
        let woven = self.jars.iter().map(|jar| sandbox.path("out").join(jar.file_name().unwrap()));
        woven.chain((weaving == Weaving::Hooks).then(empty_hooks)).collect()
    }

    fn run(&self, sandbox: &Sandbox, jars: Vec<PathBuf>) -> Results {
        let java = sandbox.java_on(self.jdk, "-Xmx2g -Dclassweave.profile=profile.json");
        let mut java = (self.launch)(sandbox, java, class_path(jars.iter().chain(&self.libraries))).into_command();
        let file = |name| File::create(sandbox.path(name)).unwrap();
        let status = java.stdout(file("stdout.txt")).stderr(file("stderr.txt")).status().unwrap();
        assert!(status.success(), "{} ended with {status}: see stderr.txt", self.name);
        (self.results)(sandbox)
    }
}

/// A copy of the jar that the JVM would reject.
fn without_frames(jar: &Path, sandbox: &Sandbox) -> PathBuf {
    let mut files = entries(jar);
    for (_, bytes) in files.iter_mut().filter(|(name, _)| name.ends_with(".class")) {
        let class = ClassView::parse(bytes).unwrap();
        let mut edit = ClassEdit::of(&class);
        for method in (0..class.methods.len()).filter(|&method| class.methods[method].has_code()) {
            let mut code = edit.code(method).unwrap();
            if code
                .body(&mut edit.pool)
                .unwrap()
                .frames
                .as_mut()
                .is_some_and(|frames| !std::mem::take(frames).is_empty())
            {
                edit.set_code(method, code).unwrap();
            }
        }
        *bytes = edit.write().unwrap();
    }
    let copy = sandbox.path("frameless").join(jar.file_name().unwrap());
    write_jar(&copy, files);
    copy
}
