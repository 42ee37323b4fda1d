//! The text of a first rule file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use toml::Value;

use crate::source::describe_class;

/// A rule file that times the main package of `inputs`, whose classes have these internal names.
pub fn starter(inputs: &[PathBuf], classes: &[Vec<u8>]) -> String {
    let package = match main_package(classes) {
        Some(package) => format!("{}.", describe_class(package)),
        None if inputs.is_empty() => "com.example.".to_owned(),
        None => String::new(),
    };
    let paths = Value::from(Vec::from_iter(inputs.iter().map(|path| path.to_string_lossy().into_owned())));
    let run = match inputs {
        [] => "# [run]\n# inputs = [\"app.jar\"]\n# output = \"woven\"".to_owned(),
        _ => format!("[run]\ninputs = {paths}\noutput = \"woven\""),
    };
    let [everything, one_method] = ["**", "Shop::checkout"].map(|rest| Value::from(format!("{package}{rest}")));
    format!(
        "\
# Rules for classweave. `classweave run` applies them, and `classweave explain` shows what each one matches.

# The jars or class directories to read, and where to write the instrumented copies.
{run}

# Time every method in a package and its subpackages. When the program exits, it prints the slowest ones.
# `trivial = false` leaves out getters, setters and other very small methods.
[[rule]]
method = {everything}
trivial = false
time = true

# To print each call of one method with its arguments and result, uncomment this rule and name the method.
# [[rule]]
# method = {one_method}
# log = {{ args = true, result = true }}
"
    )
}

/// The deepest package that is common to the largest group of classes, if that group is over half of them.
fn main_package(classes: &[Vec<u8>]) -> Option<&[u8]> {
    let mut counts = BTreeMap::<&[u8], usize>::new();
    for name in classes {
        memchr::memchr_iter(b'/', name).for_each(|end| *counts.entry(&name[..end]).or_default() += 1);
    }
    let most = counts.values().copied().max().filter(|most| most * 2 > classes.len())?;
    counts
        .into_iter()
        .filter(|&(_, count)| count == most)
        .map(|(package, _)| package)
        .max_by_key(|package| package.len())
}
