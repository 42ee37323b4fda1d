//! The options of `run` by which a build tool weaves a program in several runs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::pipeline::Report;
use crate::store::{Places, is_enclosed, write_atomically};
use crate::weave::Rule;
use crate::{Error, Result};

/// What a partial run found. Unlike a report it holds no path, so it suits a cache key.
#[derive(Deserialize, Serialize)]
pub struct Counts {
    /// The name and match count of each rule in force.
    rules: Vec<(String, u64)>,
    inputs: BTreeSet<String>,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "For build tools")]
pub struct PartArgs {
    /// The inputs are only a part of the program: write each rule's match count here instead of checking it
    #[arg(long, value_name = "COUNTS")]
    pub partial: Option<PathBuf>,

    /// Add the match counts that a --partial run wrote before checking this run's counts; may be repeated
    #[arg(long, value_name = "COUNTS")]
    count_with: Vec<PathBuf>,

    /// Add INPUT, and write its result to PATH in the output directory; `from` matches PATH's name; may be repeated
    #[arg(long = "place", value_name = "PATH=INPUT", value_parser = parse_placed)]
    placed: Vec<(String, PathBuf)>,

    /// Other modules share the rules: report a missing name only if its package is in the inputs or on the class path
    #[arg(long)]
    pub shared_rules: bool,

    /// A variant that the project declares, used to find typos in the rules' `variants`; may be repeated
    #[arg(long = "declared-variant", value_name = "NAME")]
    pub declared_variants: Vec<String>,

    /// Apply only `access` rules and do not check match counts, to prepare a compile class path
    #[arg(long, conflicts_with_all = ["partial", "count_with"])]
    pub access_only: bool,

    /// Write only the classes that Android's dexer reads to an archive: no resources, versioned classes or module-info
    #[arg(long)]
    pub classes_only: bool,
}

impl PartArgs {
    pub fn is_partial(&self) -> bool {
        self.partial.is_some() || self.access_only
    }

    /// Adds the inputs of `--place` to `inputs`.
    pub fn add_placed(&self, inputs: &mut Vec<PathBuf>) -> Places {
        let mut places = Places::new();
        for (place, input) in &self.placed {
            places.insert(inputs.len(), place.clone());
            inputs.push(input.clone());
        }
        places
    }

    pub fn has_placed(&self) -> bool {
        !self.placed.is_empty()
    }

    pub fn select_actions(&self, rules: &mut [Rule]) {
        for rule in rules.iter_mut().filter(|_| self.access_only) {
            rule.actions.retain(|action| action.name() == "access");
        }
    }

    pub fn has_other_runs(&self) -> bool {
        self.is_partial() || !self.count_with.is_empty()
    }

    /// The sums of the `--count-with` files, for each of `rules`, and the names of their inputs.
    pub fn elsewhere(&self, rules: &[Rule]) -> Result<(Vec<u64>, BTreeSet<String>)> {
        let (mut sums, mut inputs) = (vec![0_u64; rules.len()], BTreeSet::new());
        for path in &self.count_with {
            let text = fs::read(path).map_err(|cause| Error::io(path, cause))?;
            let is_of_these_rules =
                |counts: &Counts| counts.rules.iter().map(|(name, _)| name).eq(rules.iter().map(|rule| &rule.name));
            let counts = serde_json::from_slice(&text).ok().filter(is_of_these_rules).ok_or_else(|| {
                Error::usage("this is not a counts file that --partial wrote with the same rules")
                    .in_file(path.display())
            })?;
            sums.iter_mut().zip(counts.rules).for_each(|(sum, (_, count))| *sum = sum.saturating_add(count));
            inputs.extend(counts.inputs);
        }
        Ok((sums, inputs))
    }
}

fn parse_placed(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (place, input) =
        text.split_once('=').ok_or("expected PATH=INPUT, with a `=` between the path and the input")?;
    if !is_enclosed(place) || place.ends_with('/') {
        return Err("the path must be relative, and stay within the output");
    }
    Ok((place.to_owned(), input.into()))
}

pub fn write_counts(path: &Path, report: &Report, inputs: &[PathBuf]) -> Result<()> {
    let counts = Counts {
        rules: report.rules.iter().map(|rule| (rule.name.clone(), rule.matches)).collect(),
        inputs: inputs.iter().filter_map(|input| Some(input.file_name()?.to_string_lossy().into())).collect(),
    };
    write_atomically(path, &serde_json::to_vec(&counts).expect("counts are plain data"))
}
