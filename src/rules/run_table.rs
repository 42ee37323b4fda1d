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

/// Default values for command-line options, by their long names. Paths are relative to this file. An option on the
/// command line overrides the value here.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct RunTable {
    /// The archives, class files and directories to instrument.
    pub inputs: Option<OneOrMany<PathBuf>>,
    /// The archive or directory to write.
    pub output: Option<PathBuf>,
    /// When merging inputs that have different files at a path like one of these, keep the first input's file.
    pub keep_first: Option<OneOrMany<String>>,
    /// When merging inputs that have different files at a path like one of these, keep their texts one after another.
    pub join: Option<OneOrMany<String>>,
    /// The inputs' dependencies, written as for `java -cp`. They are read but not changed.
    pub classpath: Option<OneOrMany<PathBuf>>,
    /// The JDK to read the Java standard library from.
    pub jdk: Option<PathBuf>,
    /// Read the standard library from these files instead of a JDK, such as android.jar.
    pub boot_classpath: Option<OneOrMany<PathBuf>>,
    /// Which stack map frames (the type information that the JVM verifies) to recompute.
    pub frames: Option<FrameChoice>,
    /// Check that each changed class is valid bytecode before anything is written.
    pub verify: Option<bool>,
    /// The zip compression level for changed entries, from 0 (none) to 9.
    #[schemars(range(max = MAX_COMPRESSION))]
    pub compression: Option<u8>,
    /// Where to put the runtime library that instrumented code calls.
    pub runtime: Option<RuntimeChoice>,
    /// The directory in which results are cached, to make the next run faster.
    pub cache_dir: Option<PathBuf>,
    /// Neither read nor write the cache.
    pub no_cache: Option<bool>,
    /// A file for a JSON report of the run.
    pub report: Option<PathBuf>,
    /// Also apply the rules that have one of these names in their `variants`.
    pub variant: Option<OneOrMany<String>>,
    /// Turn off `log` and `time`, except in rules that say `production = true`.
    pub production: Option<bool>,
    /// Set this if several modules share these rules. A name that is not found is then reported only if its package is
    /// in the module's inputs or on its class path.
    pub shared_rules: Option<bool>,
    /// Treat warnings as errors.
    pub strict: Option<bool>,
    /// How many threads to use.
    pub jobs: Option<NonZeroUsize>,
    /// Print only results and errors.
    pub quiet: Option<bool>,
    /// Print more detail, such as every class or member that was skipped.
    pub verbose: Option<bool>,
}

/// Where to put the runtime library that instrumented code calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum RuntimeChoice {
    /// Add the runtime's classes to the output.
    Embed,
    /// Write classweave-runtime.jar beside the output.
    Jar,
    /// Do not write the runtime; you put it on the class path yourself.
    None,
}

impl RunTable {
    /// Takes over what a file's table sets. Its paths become relative to the working directory.
    pub(super) fn overlay(&mut self, table: &TomlTable<'_>) -> Checked<()> {
        let mut new = Self::deserialize(table.part(|_| true))?;
        if new.compression.is_some_and(|level| level > MAX_COMPRESSION) {
            return Err(Problem::new(table.value_span("compression"), "expected a compression level from 0 to 9"));
        }
        new.resolve_paths(&table.source.directory);
        macro_rules! overlay {
            ($($key:ident)*) => { *self = Self { $($key: new.$key.or(self.$key.take())),* } };
        }
        overlay!(inputs output classpath jdk boot_classpath frames verify compression runtime cache_dir no_cache report
            variant production shared_rules strict jobs quiet verbose keep_first join);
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

    /// The patterns of `keep-first` and of `join` that the command line gives, or else the table's.
    pub fn clashes_or(&self, keep_first: Vec<String>, join: Vec<String>) -> (Vec<String>, Vec<String>) {
        (given_or(keep_first, self.keep_first.clone()), given_or(join, self.join.clone()))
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
