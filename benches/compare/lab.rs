//! A scratch folder with the corpus in it, and the timing of whole processes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use wait4::Wait4;

use crate::peers::WarmRun;
use crate::support::{Jdk, Process, Sandbox, corpus, link_check};
use crate::table::Table;

pub const TIME_EVERYTHING: &str = "[[rule]]\nmethod = '**'\ntime = true\n";

/// How often a process is run. The best run counts, as it does for warm ASM.
pub const RUNS: usize = 6;

pub struct Lab {
    pub sandbox: Sandbox,
    pub table: Table,
    /// Warm ASM's runs by their options, since several rows share one figure.
    pub warm_asm: BTreeMap<String, WarmRun>,
    binary: PathBuf,
    /// A build with profile-guided optimisation, which is measured too in each [`Lab::race`].
    guided_binary: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub megabytes: f64,
}

impl Lab {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        for jar in jars(&corpus()) {
            sandbox.copy(&jar, Path::new("corpus").join(jar.file_name().unwrap()));
        }
        let binary = named_binary("CLASSWEAVE_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_classweave").into());
        let guided_binary = named_binary("CLASSWEAVE_GUIDED_BINARY");
        Self { sandbox, table: Table::default(), warm_asm: BTreeMap::new(), binary, guided_binary }
    }

    /// Adds a row with the times of each binary beside the same run of a peer. The cost that it returns, and the output
    /// that it leaves, are those of the ordinary build.
    pub fn race(&mut self, job: &str, peer: &str, theirs: f64, measure: impl Fn(&Self) -> Cost) -> Cost {
        let guided = self.guided_binary.clone().map(|guided| {
            let plain = std::mem::replace(&mut self.binary, guided);
            let seconds = measure(self).seconds;
            self.binary = plain;
            seconds
        });
        let ours = measure(self);
        match guided {
            Some(guided) => self.table.add_guided_race(job, [ours.seconds, guided], peer, theirs),
            None => self.table.add_race(job, ours.seconds, peer, theirs),
        }
        ours
    }

    /// The best of several cold runs of `classweave run`, each with no output and an empty cache.
    pub fn cold(&self, rules: &str, arguments: &str) -> Cost {
        self.sandbox.rules(rules);
        self.best_of(RUNS, &["out", ".classweave"], || self.classweave(arguments))
    }

    /// The same for a run on the corpus, whose output HotSpot must then link.
    pub fn cold_and_linked(&self, rules: &str, arguments: &str) -> Cost {
        let cost = self.cold(rules, arguments);
        self.link_check("corpus", "out");
        cost
    }

    pub fn classweave(&self, arguments: &str) -> Process {
        self.command("run -o out --report report.json").words(arguments)
    }

    /// The binary that is being measured, with each word as an argument.
    pub fn command(&self, words: &str) -> Process {
        let binary = Process::new(&self.binary).current_dir(self.sandbox.root());
        binary.env("JAVA_HOME", Jdk::V17.home()).env("NO_COLOR", "1").words(words)
    }

    /// The least time and the most memory of `runs` runs, before each of which the folders in `fresh` are deleted.
    pub fn best_of(&self, runs: usize, fresh: &[&str], process: impl Fn() -> Process) -> Cost {
        let costs = (0..runs).map(|_| {
            self.clear(fresh);
            self.measure(process())
        });
        let best = |a: Cost, b: Cost| Cost {
            cpu_seconds: a.cpu_seconds.min(b.cpu_seconds),
            seconds: a.seconds.min(b.seconds),
            megabytes: a.megabytes.max(b.megabytes),
        };
        costs.reduce(best).unwrap()
    }

    pub fn clear(&self, folders: &[&str]) {
        for folder in folders.iter().map(|name| self.sandbox.path(name)).filter(|folder| folder.exists()) {
            fs::remove_dir_all(folder).unwrap();
        }
    }

    pub fn measure(&self, process: Process) -> Cost {
        let mut command = process.current_dir(self.sandbox.root()).into_command();
        let log = fs::File::create(self.sandbox.path("stderr.txt")).unwrap();
        let start = Instant::now();
        let usage = command.stdout(Stdio::null()).stderr(log).spawn().unwrap().wait4().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        assert!(usage.status.success(), "{command:?} failed:\n{}", self.sandbox.text("stderr.txt"));
        let cpu_seconds = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
        Cost { seconds, cpu_seconds, megabytes: usage.rusage.maxrss as f64 / 1e6 }
    }

    /// A count from the last run's report, such as `methods.changed`.
    pub fn reported(&self, group: &str, name: &str) -> u64 {
        self.sandbox.report()[group][name].as_u64().unwrap()
    }

    pub fn link_check(&self, before: &str, after: &str) {
        link_check(self.sandbox.path(before), self.sandbox.path(after), &[]);
    }

    pub fn size_of_jars(&self, folder: &str) -> f64 {
        jars(&self.sandbox.path(folder)).iter().map(|jar| jar.metadata().unwrap().len() as f64).sum()
    }
}

fn named_binary(variable: &str) -> Option<PathBuf> {
    let path = PathBuf::from(std::env::var_os(variable).filter(|value| !value.is_empty())?);
    Some(path.canonicalize().unwrap_or_else(|error| panic!("{variable} is {}: {error}", path.display())))
}

/// The jars directly in `folder`, by name.
pub fn jars(folder: &Path) -> Vec<PathBuf> {
    let files = folder.read_dir().unwrap().map(|file| file.unwrap().path());
    let mut jars: Vec<_> = files.filter(|file| file.extension().is_some_and(|extension| extension == "jar")).collect();
    jars.sort();
    jars
}
