//! The jobs that start from nothing: a cold process, no output and an empty cache.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use crate::lab::{Lab, TIME_EVERYTHING, jars};
use crate::support::{corpus_jar, entries};

pub fn corpus(lab: &mut Lab) {
    for (level, job) in [(0, "Time every method, stored jars"), (6, "Time every method, jars at level 6")] {
        let asm = lab.warm_asm(&format!("--frames keep --level {level}")).seconds;
        let ours = lab.race(job, "warm ASM", asm, |lab| {
            lab.cold_and_linked(TIME_EVERYTHING, &format!("corpus --compression {level}"))
        });
        let (our_size, asm_size) = (lab.size_of_jars("out") / 1e6, lab.size_of_jars("asm") / 1e6);
        let sizes = format!("{our_size:.1} MB; ASM {asm_size:.1} MB");
        lab.table.add("… size of the jars", sizes, our_size / asm_size, "× the size");
        let methods = format!("{} methods timed", lab.reported("methods", "changed"));
        lab.table.add("… peak memory", methods, ours.megabytes, " MB");
        let floor = lab.floor(level);
        lab.table.add_race("… only unpacking and packing the classes", floor, "warm ASM", asm);
    }
}

pub fn all_frames(lab: &mut Lab) {
    let asm = lab.warm_asm("--frames compute --level 0").seconds;
    lab.race("Time every method and compute all frames, stored jars", "warm ASM", asm, |lab| {
        lab.cold_and_linked(TIME_EVERYTHING, "corpus --compression 0 --frames all")
    });
}

pub fn selective(lab: &mut Lab) {
    let options = "--frames keep --level 6 --only com.google.common.";
    let (warm, cold) = (lab.warm_asm(options).seconds, lab.cold_asm(options));
    let ours = lab.cold(&TIME_EVERYTHING.replace("**", "com.google.common.**"), "corpus --compression 6").seconds;
    lab.link_check("corpus", "out");
    lab.table.add_race("Time only Guava's methods among all the jars, level 6", ours, "warm ASM", warm);
    lab.table.add_race("… beside a JVM that has just started", ours, "cold ASM", cold);
}

pub fn other_peers(lab: &mut Lab) {
    lab.sandbox.copy(corpus_jar("guava"), "guava/guava.jar");
    let libraries = ["failureaccess", "jspecify", "error_prone_annotations"].map(corpus_jar);
    let [ours, at_level_6] = ["guava", "guava --compression 6"].map(|arguments| {
        let seconds = lab.cold(TIME_EVERYTHING, arguments).seconds;
        lab.link_check("guava", "out");
        seconds
    });
    for (peer, weave) in [("Byte Buddy", Lab::byte_buddy as fn(&Lab, &[_]) -> f64), ("AspectJ", Lab::aspectj)] {
        let theirs = weave(lab, &libraries);
        lab.link_check("guava", "peer");
        let classes = entries(lab.sandbox.path("peer/guava.jar"));
        let probed = classes.values().filter(|class| memchr::memmem::find(class, b"probe/").is_some()).count();
        assert!(probed as u64 * 100 > lab.reported("classes", "changed") * 95, "{peer} wove only {probed} classes");
        let peer = &format!("cold {peer}");
        lab.table.add_race("Time every method of the Guava jar, default level", ours, peer, theirs);
        lab.table.add_race("… at level 6, which the other tool writes", at_level_6, peer, theirs);
    }
}

/// The corpus's packages are dealt out among the rules, so that together they match what the one rule does.
pub fn many_rules(lab: &mut Lab) {
    const RULES: usize = 500;
    let packages: BTreeSet<String> = jars(&lab.sandbox.path("corpus")).iter().flat_map(|jar| packages(jar)).collect();
    let rule = |number| {
        let selectors: Vec<_> =
            packages.iter().skip(number).step_by(RULES).map(|package| format!("{package}*")).collect();
        format!("[[rule]]\nmethod = {selectors:?}\ntime = true\noptional = true\n")
    };
    let one = lab.cold(TIME_EVERYTHING, "corpus --compression 0").seconds;
    let matched = lab.reported("methods", "changed");
    let many = lab.cold(&(0..RULES).map(rule).collect::<String>(), "corpus --compression 0").seconds;
    assert_eq!(lab.reported("methods", "changed"), matched);
    lab.link_check("corpus", "out");
    let measured = format!("{many:.3} s; one rule {one:.3} s");
    lab.table.add("Time every method by 500 rules, stored jars", measured, many / one, "× the time");
}

/// The packages of a jar's classes, each with its closing dot.
fn packages(jar: &Path) -> Vec<String> {
    let archive = zip::ZipArchive::new(BufReader::new(File::open(jar).unwrap())).unwrap();
    let names = (0..archive.len())
        .map(|index| String::from_utf8_lossy(archive.by_index_data(index).unwrap().name_raw()).into_owned());
    let package = |name: String| {
        let name = name
            .strip_prefix("META-INF/versions/")
            .and_then(|rest| rest.split_once('/'))
            .map_or(&*name, |(_, name)| name);
        name[..name.rfind('/').map_or(0, |slash| slash + 1)].replace('/', ".")
    };
    names.filter(|name| name.ends_with(".class")).map(package).collect()
}

pub fn threads(lab: &mut Lab) {
    let [(one, first), (two, second)] = [1, 2].map(|threads| {
        let seconds = lab.cold(TIME_EVERYTHING, &format!("corpus -j {threads}")).seconds;
        (seconds, digests(&lab.sandbox.path("out")))
    });
    assert_eq!(first, second);
    lab.link_check("corpus", "out");
    lab.table.add_race("Time every method on two threads, default level", two, "one thread", one);
}

fn digests(folder: &Path) -> Vec<blake3::Hash> {
    jars(folder)
        .iter()
        .map(|jar| blake3::Hasher::new().update_reader(File::open(jar).unwrap()).unwrap().finalize())
        .collect()
}

pub fn ten_copies(lab: &mut Lab) {
    fs::create_dir(lab.sandbox.path("copies")).unwrap();
    for (copy, jar) in
        (0..10).flat_map(|copy| jars(&lab.sandbox.path("corpus")).into_iter().map(move |jar| (copy, jar)))
    {
        fs::copy(&jar, lab.sandbox.path(format!("copies/{copy}-{}", jar.file_name().unwrap().display()))).unwrap();
    }
    let one = lab.cold(TIME_EVERYTHING, "corpus");
    lab.link_check("corpus", "out");
    let linked = digests(&lab.sandbox.path("out"));
    let ten = lab.best_of(2, &["out", ".classweave"], || lab.classweave("copies"));
    assert!(
        digests(&lab.sandbox.path("out")).iter().all(|jar| linked.contains(jar)),
        "a copy differs from the corpus's"
    );
    lab.clear(&["copies", "out"]);
    let times = format!("{:.3} s; one copy {:.3} s", ten.seconds, one.seconds);
    lab.table.add("Time ten copies of all the jars, default level", times, ten.seconds / one.seconds, "× the time");
    let sizes = format!("{:.0} MB; one copy {:.0} MB", ten.megabytes, one.megabytes);
    lab.table.add("… peak memory", sizes, ten.megabytes / one.megabytes, "× the memory");
}
