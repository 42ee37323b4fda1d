//! The jobs that follow an earlier run. Their inputs are the corpus and a folder of 2,000 class files.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::lab::{Lab, RUNS, TIME_EVERYTHING};
use crate::support::{Jdk, corpus_jar};

const INPUTS: &str = "corpus classes --compression 6";
const CLASS: &str = "com/google/common/base/Joiner.class";
const CLASS_IN_BIG_JAR: &str = "org/jetbrains/kotlin/name/FqName.class";

pub fn all(lab: &mut Lab) {
    let asm = lab.warm_asm("--frames keep --level 6").seconds;
    lab.race("Time every method again, with nothing changed, level 6", "warm ASM", asm, |lab| {
        // Each binary fills a cache of its own.
        lab.sandbox.rules(TIME_EVERYTHING);
        lab.best_of(1, &["out", ".classweave"], || lab.classweave("corpus --compression 6"));
        let unchanged = lab.best_of(RUNS, &[], || lab.classweave("corpus --compression 6"));
        assert_eq!(lab.reported("classes", "transformed"), 0);
        unchanged
    });
    let full = lab.cold(TIME_EVERYTHING, "corpus --compression 6").seconds;

    let big_jar = lab.sandbox.path("corpus").join(corpus_jar("kotlin-compiler-embeddable").file_name().unwrap());
    let in_jar = after_each(lab, "corpus --compression 6", 1, |edit| change_entry(&big_jar, edit));
    lab.link_check("corpus", "out");
    let measured = format!("{in_jar:.3} s; a full run {full:.3} s");
    lab.table.add("Run again after one class changed in the 57 MB jar", measured, in_jar / full, "× the time");

    fs::create_dir(lab.sandbox.path("classes")).unwrap();
    Jdk::V17
        .tool("jar")
        .arg("xf")
        .arg(corpus_jar("guava"))
        .arg("com")
        .current_dir(lab.sandbox.path("classes"))
        .succeeds();
    lab.measure(lab.classweave(INPUTS));
    let class = lab.sandbox.path("classes").join(CLASS);
    let in_folder = after_each(lab, INPUTS, 1, |edit| change_file(&class, edit));
    lab.table.add("Run again after one class file changed", "the whole process".into(), in_folder * 1e3, " ms");
    let watched = watch(lab, &class) * 1e3;
    lab.table.add("Watch, and save one class file", "median, from saving a class to its output".into(), watched, " ms");
}

/// The best time of several runs, each after `edit` and each transforming exactly `transformed` classes.
fn after_each(lab: &Lab, arguments: &str, transformed: u64, edit: impl Fn(u8)) -> f64 {
    let run = |number| {
        edit(number);
        let seconds = lab.measure(lab.classweave(arguments)).seconds;
        assert_eq!(lab.reported("classes", "transformed"), transformed);
        seconds
    };
    (1..=RUNS as u8).map(run).reduce(f64::min).unwrap()
}

/// Any minor version is valid in a Java 8 class, so this is the smallest edit that keeps it loadable.
fn change(class: &mut [u8], edit: u8) {
    class[5] = edit;
}

fn change_file(path: &Path, edit: u8) {
    let mut class = fs::read(path).unwrap();
    change(&mut class, edit);
    fs::write(path, class).unwrap();
}

fn change_entry(jar: &Path, edit: u8) {
    let folder = tempfile::tempdir_in(jar.parent().unwrap().parent().unwrap()).unwrap();
    Jdk::V17.tool("jar").arg("xf").arg(jar).arg(CLASS_IN_BIG_JAR).current_dir(&folder).succeeds();
    let mut class = fs::read(folder.path().join(CLASS_IN_BIG_JAR)).unwrap();
    change(&mut class, edit);
    let mut old = ZipArchive::new(BufReader::new(File::open(jar).unwrap())).unwrap();
    let mut new = ZipWriter::new(std::io::BufWriter::new(File::create(folder.path().join("new.jar")).unwrap()));
    for index in 0..old.len() {
        let entry = old.by_index_raw(index).unwrap();
        if entry.name_raw() == CLASS_IN_BIG_JAR.as_bytes() {
            new.start_file(CLASS_IN_BIG_JAR, SimpleFileOptions::default()).unwrap();
            new.write_all(&class).unwrap();
        } else {
            new.raw_copy_file(entry).unwrap();
        }
    }
    new.finish().unwrap().flush().unwrap();
    fs::rename(folder.path().join("new.jar"), jar).unwrap();
}

fn watch(lab: &Lab, class: &Path) -> f64 {
    let mut command = lab.command("watch -o out").words(INPUTS).into_command();
    let mut watcher = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stderr.take().unwrap()).lines();
    lines.next().expect("a line for the first build").unwrap();
    std::thread::spawn(move || lines.for_each(drop));
    let output = lab.sandbox.path("out").join(CLASS);
    let delay = |edit| {
        std::thread::sleep(Duration::from_millis(500));
        let start = Instant::now();
        change_file(class, edit);
        while fs::read(&output).unwrap()[5] != edit {
            assert!(start.elapsed() < Duration::from_secs(30), "the watcher did not rebuild");
            std::thread::sleep(Duration::from_millis(1));
        }
        start.elapsed().as_secs_f64()
    };
    let mut delays: Vec<f64> = (100..107).map(delay).collect();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    delays.sort_by(f64::total_cmp);
    delays[delays.len() / 2]
}
