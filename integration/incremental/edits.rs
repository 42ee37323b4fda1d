//! Random sequences of edits, after each of which a warm run must equal a clean one.

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{assert_same, overwrite_unnoticed};
use crate::support::*;

const CLASSES: usize = 5;
/// Where a class can live. The last is a jar within a war.
const HOMES: [&str; 4] = ["in/tree", "in/a.jar", "in/sub/b.jar", "in/c.war"];
const RULES: [&str; 8] = [
    "[[rule]]\nmethod = 'app.**'\ntime = true",
    "[[rule]]\nmethod = 'lib.Marked+::*'\nlog = true",
    "[[rule]]\nmethod = 'lib.Marked+::*'\nlog = true\nfrom = '{a,b}.jar'\n[[rule]]\nclass = 'app.C1'\naccess = 'final'\noptional = true",
    "import = ['more.toml']",
    "[[rule]]\nclass = 'app.C3'\nrename = 'app.Renamed'\noptional = true\n[[rule]]\nmethod = 'app.*::value'\ntime = true",
    "[[rule]]\nclass = 'app.C4'\nremove = true\noptional = true\n[[rule]]\nclass = 'app.C1'\nsubclass = 'app.Sub'\noptional = true",
    "[[rule]]\nmethod = 'app.C2::value'\nlog = { result = true }",
    NO_RULES,
];

/// Each version of a class is as long as the others. `lib.Base` is `lib.Marked` in version 0 only.
fn version(number: usize) -> Entries {
    let marker = if number == 0 { "Marked" } else { "Marker" };
    let compiler = Compiler::java(Jdk::V17)
        .source("Base.java", &format!("package lib; public class Base implements {marker} {{}}"))
        .source("Marked.java", "package lib; public interface Marked {}")
        .source("Marker.java", "package lib; public interface Marker {}");
    let class = |compiler: Compiler, index| {
        let text =
            format!("package app; public class C{index} extends lib.Base {{ int value() {{ return {number}; }} }}");
        compiler.source(&format!("C{index}.java"), &text)
    };
    entries((0..CLASSES).fold(compiler, class).compile())
}

#[derive(Clone, Debug)]
enum Edit {
    /// Adds, changes or moves a class.
    Put {
        class: usize,
        version: usize,
        home: usize,
    },
    Change(usize),
    Delete(usize),
    RenameJar,
    Rules(usize),
    ImportedRules(usize),
    /// Changes `lib.Base`, in a jar among the inputs or on the class path.
    Supertype {
        version: usize,
        is_input: bool,
    },
    Compression(u8),
    DamageOutput(usize),
    DeleteOutput(usize),
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        3 => (0..CLASSES, 0..2_usize, 0..HOMES.len()).prop_map(|(class, version, home)| Edit::Put { class, version, home }),
        3 => (0..CLASSES).prop_map(Edit::Change),
        2 => (0..CLASSES).prop_map(Edit::Delete),
        1 => Just(Edit::RenameJar),
        2 => (0..RULES.len()).prop_map(Edit::Rules),
        1 => (0..3_usize).prop_map(Edit::ImportedRules),
        3 => (0..2_usize, any::<bool>()).prop_map(|(version, is_input)| Edit::Supertype { version, is_input }),
        1 => (0..3_u8).prop_map(Edit::Compression),
        1 => any::<usize>().prop_map(Edit::DamageOutput),
        1 => any::<usize>().prop_map(Edit::DeleteOutput),
    ]
}

struct Project {
    sandbox: Sandbox,
    versions: [Entries; 2],
    /// The version and home of each class.
    classes: BTreeMap<usize, (usize, usize)>,
    supertype: (usize, bool),
    is_renamed: bool,
    compression: u8,
    on_disk: Entries,
}

impl Project {
    fn new(rules: usize) -> Self {
        let sandbox = Sandbox::new();
        sandbox.rules(RULES[rules]).write("more.toml", RULES[0]);
        fs::create_dir(sandbox.path("in")).unwrap();
        let classes = (0..CLASSES).map(|class| (class, (0, class % HOMES.len()))).collect();
        let versions = [version(0), version(1)];
        Self {
            sandbox,
            versions,
            classes,
            supertype: (0, true),
            is_renamed: false,
            compression: 1,
            on_disk: Entries::new(),
        }
    }

    fn apply(&mut self, edit: &Edit) {
        let output = |choice: usize| {
            let files =
                entries(self.sandbox.path("warm")).into_keys().filter(|name| !name.ends_with(".classweave-files"));
            let files: Vec<_> = files.collect();
            self.sandbox.path("warm").join(&files[choice % files.len()])
        };
        match *edit {
            Edit::Put { class, version, home } => drop(self.classes.insert(class, (version, home))),
            Edit::Change(class) => self.classes.get_mut(&class).into_iter().for_each(|(version, _)| *version ^= 1),
            Edit::Delete(class) => drop(self.classes.remove(&class)),
            Edit::RenameJar => self.is_renamed ^= true,
            Edit::Rules(choice) => drop(self.sandbox.write("classweave.toml", RULES[choice])),
            Edit::ImportedRules(choice) => drop(self.sandbox.write("more.toml", RULES[choice])),
            Edit::Supertype { version, is_input } => self.supertype = (version, is_input),
            Edit::Compression(level) => self.compression = level,
            Edit::DeleteOutput(choice) => fs::remove_file(output(choice)).unwrap(),
            Edit::DamageOutput(choice) => overwrite_unnoticed(&output(choice), |path| {
                let mut bytes = fs::read(path).unwrap();
                let at = choice % bytes.len();
                bytes[at] ^= 1;
                fs::write(path, bytes).unwrap();
            }),
        }
    }

    fn jar(&self, content: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
        write_jar(self.sandbox.path("scratch.jar"), content);
        self.sandbox.read("scratch.jar")
    }

    fn files(&self) -> Entries {
        let (version, is_input) = self.supertype;
        let library = self.jar(self.versions[version].clone().into_iter().filter(|(name, _)| name.starts_with("lib/")));
        let mut files = Entries::from([(if is_input { "in/lib.jar" } else { "libs/lib.jar" }.to_owned(), library)]);
        for (home, path) in HOMES.into_iter().enumerate() {
            let class = |(class, &(version, _)): (_, &(usize, _))| {
                let name = format!("app/C{class}.class");
                (name.clone(), self.versions[version][&name].clone())
            };
            let classes = self.classes.iter().filter(|(_, place)| place.1 == home).map(class);
            match path {
                "in/tree" => files.extend(classes.map(|(name, bytes)| (format!("{path}/{name}"), bytes))),
                "in/c.war" => {
                    drop(files.insert(path.into(), self.jar([("WEB-INF/lib/b.jar".into(), self.jar(classes))])))
                }
                "in/a.jar" if self.is_renamed => drop(files.insert("in/z.jar".into(), self.jar(classes))),
                _ => drop(files.insert(path.into(), self.jar(classes))),
            }
        }
        files
    }

    /// Writes only what differs, keeping each changed file's modification time.
    fn save(&mut self) {
        let files = self.files();
        for name in self.on_disk.keys().filter(|name| !files.contains_key(*name)) {
            fs::remove_file(self.sandbox.path(name)).unwrap();
        }
        for (name, bytes) in &files {
            match self.on_disk.get(name) {
                None => drop(self.sandbox.write(name, bytes)),
                Some(old) if old != bytes => {
                    overwrite_unnoticed(&self.sandbox.path(name), |path| fs::write(path, bytes).unwrap())
                }
                Some(_) => {}
            }
        }
        self.on_disk = files;
    }

    /// Mirrors the inputs and merges them, and gives both reports.
    fn run(&self, folder: &str, options: &str) -> [serde_json::Value; 2] {
        ["mirror", "merged/all.jar"].map(|output| {
            let line = format!("run in -o {folder}/{output} --classpath libs/* --report report.json {options}");
            self.sandbox.classweave(&line).words(&format!("--compression {}", self.compression)).succeeds();
            let mut report = self.sandbox.report();
            report["classes"]["transformed"].take();
            report
        })
    }

    fn check(&mut self) {
        self.save();
        assert_eq!(self.run("warm", ""), self.run("clean", "--no-cache"));
        assert_same(&entries(self.sandbox.path("warm")), &entries(self.sandbox.path("clean")));
        fs::remove_dir_all(self.sandbox.path("clean")).unwrap();
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        rng_seed: RngSeed::Fixed(4),
        max_shrink_iters: 40,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_warm_run_equals_a_clean_one(rules in 0..6_usize, edits in prop::collection::vec(edit(), 8..14)) {
        let mut project = Project::new(rules);
        project.check();
        for edit in &edits {
            project.apply(edit);
            project.check();
        }
    }
}
