//! Running ASM, Byte Buddy, AspectJ and the floor.

use std::path::PathBuf;

use crate::lab::{Lab, RUNS};
use crate::support::{Compiler, Jdk, Process, asm, class_path, maven_jar, maven_jars, project_path};

const ASM_UTIL: &str = "org.ow2.asm:asm-util:9.9";
const BYTE_BUDDY: &str = "net.bytebuddy:byte-buddy:1.18.17";
const ASPECTJ: &str = "org.aspectj:aspectjtools:1.9.27";

/// A cold JVM takes seconds, and its runs differ little.
const COLD_RUNS: usize = 3;

/// A long job is fastest with the optimising compiler, and a short one without it. A cold peer gets the better.
const JVM_OPTIONS: [&str; 2] = ["-XX:+UseParallelGC", "-XX:+UseParallelGC -XX:TieredStopAtLevel=1"];

fn java(options: &str, classes: &[PathBuf]) -> Process {
    Process::new(Jdk::V17.home().join("bin/java")).words(options).arg("-cp").arg(class_path(classes))
}

/// A peer's class path: the classes of these files and folders of `benches/peers`, then its libraries.
fn compile(sources: &[&str], libraries: &[PathBuf]) -> Vec<PathBuf> {
    let mut compiler = Compiler::java(Jdk::V17);
    for source in sources {
        compiler = compiler.project_sources(&format!("benches/peers/{source}"));
    }
    [&[compiler.libraries(libraries).options("-Xlint:-classfile").compile()], libraries].concat()
}

fn asm_peer() -> Vec<PathBuf> {
    compile(&["asm", "jars"], &asm())
}

/// Several iterations of a peer in one JVM.
#[derive(Clone)]
pub struct WarmRun {
    /// The best iteration's.
    pub seconds: f64,
    printed: String,
}

impl WarmRun {
    fn of(peer: Process) -> Self {
        let printed = peer.succeeds().stdout;
        let times = printed.lines().filter_map(|line| line.strip_prefix("iteration ")?.split(' ').nth(1)?.parse().ok());
        let seconds = times.reduce(f64::min).expect("the peer prints each iteration's time");
        Self { seconds, printed }
    }

    /// How many `classes` or `methods` the peer did its work on.
    pub fn count(&self, name: &str) -> u64 {
        let count = self.printed.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")?.parse().ok());
        count.unwrap_or_else(|| panic!("the peer printed no count of {name}:\n{}", self.printed))
    }
}

impl Lab {
    /// Weaves the corpus into the folder `asm`.
    pub fn warm_asm(&mut self, options: &str) -> WarmRun {
        if let Some(run) = self.warm_asm.get(options) {
            return run.clone();
        }
        let peer = java(JVM_OPTIONS[0], &asm_peer()).current_dir(self.sandbox.root());
        let run = WarmRun::of(peer.words(&format!("AsmPeer corpus asm {options} --repeat {RUNS}")));
        self.link_check("corpus", "asm");
        self.warm_asm.insert(options.to_owned(), run.clone());
        run
    }

    /// Checks the corpus with `CheckClassAdapter`.
    pub fn warm_asm_check(&self) -> WarmRun {
        let classes = compile(&["AsmCheckPeer.java", "jars"], &maven_jars(&[ASM_UTIL]));
        let peer = java(JVM_OPTIONS[0], &classes).current_dir(self.sandbox.root());
        WarmRun::of(peer.words(&format!("AsmCheckPeer corpus {RUNS}")))
    }

    pub fn cold_asm(&self, options: &str) -> f64 {
        self.cold_jvm(&asm_peer(), "asm", &format!("AsmPeer corpus asm {options}"))
    }

    /// Weaves `guava/guava.jar` into the folder `peer`.
    pub fn byte_buddy(&self, libraries: &[PathBuf]) -> f64 {
        let classes = [&compile(&["ByteBuddyPeer.java", "Probe.java"], &[maven_jar(BYTE_BUDDY)]), libraries].concat();
        self.cold_jvm(&classes, "peer", "ByteBuddyPeer guava/guava.jar peer/guava.jar")
    }

    /// Weaves `guava/guava.jar` into the folder `peer`. Compiling the aspect is not timed.
    pub fn aspectj(&self, libraries: &[PathBuf]) -> f64 {
        let classes = [&[maven_jar(ASPECTJ)], libraries].concat();
        let compiler = "org.aspectj.tools.ajc.Main -1.8 -nowarn -Xlint:ignore";
        let sources = ["Probe.java", "Timing.aj"].map(|name| project_path("benches/peers").join(name));
        self.measure(java("", &classes).words(compiler).args(sources).words("-outjar aspect.jar"));
        let weave = "-XnotReweavable -aspectpath aspect.jar -inpath guava/guava.jar -outjar peer/guava.jar";
        self.cold_jvm(&classes, "peer", &format!("{compiler} {weave}"))
    }

    fn cold_jvm(&self, classes: &[PathBuf], output: &str, arguments: &str) -> f64 {
        let best = |options| {
            let process = || {
                std::fs::create_dir(self.sandbox.path(output)).unwrap();
                java(options, classes).words(arguments)
            };
            self.best_of(COLD_RUNS, &[output], process).seconds
        };
        best(JVM_OPTIONS[0]).min(best(JVM_OPTIONS[1]))
    }

    pub fn floor(&self, level: u8) -> f64 {
        let process = || Process::new(std::env::current_exe().unwrap()).words(&format!("floor corpus floor {level}"));
        let seconds = self.best_of(RUNS, &["floor"], process).seconds;
        self.link_check("corpus", "floor");
        seconds
    }
}
