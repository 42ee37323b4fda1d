//! Measures classweave beside its peers in one run, and prints the table of `docs/reference/performance.md`.
//!
//! `cargo bench --bench compare` runs every part; names after `--` choose some. Every output is link-checked.
//!
//! `CLASSWEAVE_BINARY` names a binary to measure in place of Cargo's. `CLASSWEAVE_GUIDED_BINARY` names one built with
//! profile-guided optimisation, whose figures stand in parentheses in each race against warm ASM on all the jars.

#[path = "../../integration/support/mod.rs"]
pub mod support;

mod floor;
mod hooks;
mod incremental;
mod jobs;
mod lab;
mod peers;
mod shading;
mod shapes;
mod table;
mod verifying;

use lab::Lab;

/// A group of measurements, which adds its rows to the table.
type Part = fn(&mut Lab);

const PARTS: [(&str, Part); 12] = [
    ("corpus", jobs::corpus),
    ("frames", jobs::all_frames),
    ("hooks", hooks::all),
    ("verify", verifying::all),
    ("selective", jobs::selective),
    ("peers", jobs::other_peers),
    ("rules", jobs::many_rules),
    ("threads", jobs::threads),
    ("copies", jobs::ten_copies),
    ("shapes", shapes::all),
    ("shading", shading::beside_maven_shade),
    ("incremental", incremental::all),
];

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [command, input, output, level] = &words[..]
        && command == "floor"
    {
        return floor::rewrite(input.as_ref(), output.as_ref(), level.parse().expect("a level"));
    }
    let names = PARTS.map(|(name, _)| name);
    assert!(words.iter().all(|word| names.contains(&word.as_str())), "the parts are {}", names.join(", "));
    let mut lab = Lab::new();
    for (name, part) in PARTS.into_iter().filter(|(name, _)| words.is_empty() || words.iter().any(|word| word == name))
    {
        eprintln!("measuring {name}");
        part(&mut lab);
    }
    print!("{}", lab.table);
}
