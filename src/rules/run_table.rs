//! The `[run]` table: a command line kept in the rule file.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::diagnostic::{Checked, Problem};
use super::table::TomlTable;
use crate::jvm::ClassPath;
use crate::weave::FrameChoice;
use crate::weave::keys::OneOrMany;

const MAX_COMPRESSION: u8 = 9;

/// Options of `run` and `watch`, by their long names. Paths are relative to this file, and the command line wins.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct RunTable {
    /// The archives, class files and directories to instrument.
    pub inputs: Option<OneOrMany<PathBuf>>,
    /// The archive or directory to write.
    pub output: Option<PathBuf>,
    /// Classes to consult and not to change, written as for `java -cp`.
    pub classpath: Option<OneOrMany<PathBuf>>,
    /// The JDK that holds the platform classes.
    pub jdk: Option<PathBuf>,
    /// Platform classes to use instead of a JDK's, such as android.jar.
    pub boot_classpath: Option<OneOrMany<PathBuf>>,
    /// Which stack map frames are computed afresh.
    pub frames: Option<FrameChoice>,
    /// Verify each changed class before anything is written.
    pub verify: Option<bool>,
    /// 0 (stored) to 9, for changed entries.
    #[schemars(range(max = MAX_COMPRESSION))]
    pub compression: Option<u8>,
    /// Where the probes' runtime goes.
    pub runtime: Option<RuntimeChoice>,
    /// Where results are kept for the next run.
    pub cache_dir: Option<PathBuf>,
    /// Neither read nor write the cache.
    pub no_cache: Option<bool>,
    /// A file for a JSON report of the run.
    pub report: Option<PathBuf>,
    /// Apply the rules whose `variants` list one of these.
    pub variant: Option<OneOrMany<String>>,
    /// Leave out `log` and `time`, except in rules that say `production = true`.
    pub production: Option<bool>,
    /// Several modules use these rules, so each judges only the names whose package it or its class path holds.
    pub shared_rules: Option<bool>,
    /// Let warnings fail the run.
    pub strict: Option<bool>,
    /// How many threads to use.
    pub jobs: Option<NonZeroUsize>,
    /// Print only results and errors.
    pub quiet: Option<bool>,
    /// Print more, such as every skipped member.
    pub verbose: Option<bool>,
}

/// Where the probes' runtime goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum RuntimeChoice {
    /// Into the output, beside its own classes.
    Embed,
    /// Into classweave-runtime.jar, beside the output.
    Jar,
    /// Nowhere: it will be on the class path.
    None,
}

impl RunTable {
    /// Takes over what a file's table sets. Its paths become relative to the working directory.
    pub(super) fn overlay(&mut self, table: &TomlTable<'_>) -> Checked<()> {
        let mut new = Self::deserialize(table.part(|_| true))?;
        if new.compression.is_some_and(|level| level > MAX_COMPRESSION) {
            return Err(Problem::new(table.value_span("compression"), "expected a level from 0 to 9"));
        }
        new.resolve_paths(&table.source.directory);
        macro_rules! overlay {
            ($($key:ident)*) => { *self = Self { $($key: new.$key.or(self.$key.take())),* } };
        }
        overlay!(inputs output classpath jdk boot_classpath frames verify compression runtime cache_dir no_cache report
            variant production shared_rules strict jobs quiet verbose);
        Ok(())
    }

    fn resolve_paths(&mut self, directory: &Path) {
        for list in [&mut self.classpath, &mut self.boot_classpath].into_iter().flatten() {
            list.0 = list.0.iter().flat_map(std::env::split_paths).collect();
        }
        let lists = [&mut self.inputs, &mut self.classpath, &mut self.boot_classpath].into_iter().flatten();
        let single = [&mut self.output, &mut self.jdk, &mut self.cache_dir, &mut self.report].into_iter().flatten();
        for path in lists.flat_map(|list| &mut list.0).chain(single) {
            *path = directory.join(&path);
        }
    }

    /// The inputs that the command line `given`, or else the table's.
    pub fn inputs_or(&self, given: Vec<PathBuf>) -> Vec<PathBuf> {
        given_or(given, self.inputs.clone())
    }

    /// The variants that the command line `given`, or else the table's.
    pub fn variants_or(&self, given: Vec<String>) -> Vec<String> {
        given_or(given, self.variant.clone())
    }

    /// What the command line `given`, with the table's for what it leaves out.
    pub fn class_path_or(&self, given: ClassPath) -> ClassPath {
        let classpath = given_or::<OsString, _>(given.classpath, self.classpath.clone());
        if given.jdk.is_some() || !given.boot_classpath.is_empty() {
            return ClassPath { classpath, ..given };
        }
        ClassPath {
            classpath,
            jdk: self.jdk.clone(),
            boot_classpath: given_or(Vec::new(), self.boot_classpath.clone()),
        }
    }
}

fn given_or<T, U: Into<T>>(given: Vec<T>, own: Option<OneOrMany<U>>) -> Vec<T> {
    if given.is_empty() { own.unwrap_or_default().0.into_iter().map(U::into).collect() } else { given }
}
