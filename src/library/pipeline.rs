//! What `classweave run` does, with rules and transforms that a program gives.

use std::num::NonZeroUsize;
use std::panic::Location;
use std::path::{Path, PathBuf};

use super::transform::{Custom, Transform};
use crate::jvm::ClassPath;
use crate::pipeline::{self, Options, Report};
use crate::select::{Query, Target};
use crate::store::DEFAULT_CACHE;
use crate::weave::{Origin, Rule, WeaveOptions, Weaver};
use crate::{Error, Result, rules};

/// A run over archives, class files and directories: parallel, incremental, and written whole or not at all.
///
/// ```
/// use classweave::{ClassEdit, Context, Flags, Pipeline, Result, Transform};
///
/// struct Unfinal;
///
/// impl Transform for Unfinal {
///     fn settings(&self) -> String {
///         String::new()
///     }
///
///     fn transform(&self, class: &mut ClassEdit<'_>, _: &Context<'_>) -> Result<()> {
///         class.access = class.access.without(Flags::FINAL);
///         Ok(())
///     }
/// }
///
/// # let folder = tempfile::tempdir()?;
/// # std::env::set_current_dir(&folder)?;
/// # let class = classweave::text::assemble("final class app.A {}", &Default::default())?.remove(0);
/// # std::fs::create_dir_all("classes/app")?;
/// # std::fs::write("classes/app/A.class", class.bytes)?;
/// let report = Pipeline::new(["classes"], "app.jar").transform_classes("final app.**", Unfinal)?.run()?;
/// assert_eq!(report.classes.changed, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Pipeline {
    options: Options,
    weaving: WeaveOptions,
    rules: Vec<Rule>,
}

impl Pipeline {
    /// An output with an archive's extension is one archive, into which the inputs are merged. Any other is a directory.
    pub fn new(inputs: impl IntoIterator<Item: Into<PathBuf>>, output: impl Into<PathBuf>) -> Self {
        let (inputs, output) = (inputs.into_iter().map(Into::into).collect(), Some(output.into()));
        let options = Options { inputs, output, cache_dir: Some(DEFAULT_CACHE.into()), ..Options::default() };
        Self { options, weaving: WeaveOptions { verify: true, ..WeaveOptions::default() }, rules: Vec::new() }
    }

    /// When inputs have different files at a path that matches `pattern`, a merged archive gets the first of them.
    pub fn keep_first(mut self, pattern: &str) -> Self {
        self.options.clashes.keep_first.push(pattern.to_owned());
        self
    }

    /// When inputs have different files at a path that matches `pattern`, a merged archive gets all their texts.
    pub fn join(mut self, pattern: &str) -> Self {
        self.options.clashes.join.push(pattern.to_owned());
        self
    }

    /// Adds the rules of a rule file. Its `[run]` table is not used.
    pub fn rules(mut self, path: impl AsRef<Path>) -> Result<Self> {
        self.rules.extend(rules::load(&[path.as_ref().into()])?.rules);
        Ok(self)
    }

    /// Adds the rules of this TOML text. Its imports are relative to the working directory.
    pub fn rules_text(mut self, text: &str) -> Result<Self> {
        self.rules.extend(rules::load_text(Path::new("rules"), text)?.rules);
        Ok(self)
    }

    /// Runs `transform` on each class that `selector` matches, as a rule's `class` would. The run fails if none does.
    #[track_caller]
    pub fn transform_classes(self, selector: &str, transform: impl Transform) -> Result<Self> {
        self.transform(Target::Class, selector, transform)
    }

    /// Runs `transform` once on each class in which `selector` matches methods, as a rule's `method` would. The run
    /// fails if none does.
    #[track_caller]
    pub fn transform_methods(self, selector: &str, transform: impl Transform) -> Result<Self> {
        self.transform(Target::Method, selector, transform)
    }

    #[track_caller]
    fn transform<T: Transform>(mut self, target: Target, selector: &str, transform: T) -> Result<Self> {
        let (caller, name) = (Location::caller(), std::any::type_name::<T>());
        let wrong = |error| Error::usage(format!("in the selector {selector:?}: {error}"));
        let identity = format!("{:?}", (name, target.key(), selector, transform.settings()));
        self.rules.push(Rule {
            name: name.into(),
            origin: Origin { file: caller.file().into(), line: caller.line() as usize },
            query: Query::new(target, target.parse(selector).map_err(wrong)?),
            actions: vec![Box::new(Custom(Box::new(transform)))],
            optional: false,
            expect: None,
            production: true,
            variants: Vec::new(),
            fingerprint: blake3::hash(identity.as_bytes()).into(),
        });
        Ok(self)
    }

    /// Classes to consult and not to change. By default there is only the JDK.
    pub fn class_path(mut self, class_path: ClassPath) -> Self {
        self.options.class_path = class_path;
        self
    }

    /// Where results are kept for the next run, if anywhere. By default `.classweave`.
    pub fn cache_dir(mut self, directory: Option<PathBuf>) -> Self {
        self.options.cache_dir = directory;
        self
    }

    /// By default one per core.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// Whether each changed class must pass the verifier, as by default it must.
    pub fn verify(mut self, verify: bool) -> Self {
        self.weaving.verify = verify;
        self
    }

    /// Brings the output up to date, and prints nothing: the warnings are in the report. After an error the output is
    /// as it was.
    pub fn run(self) -> Result<Report> {
        let report = pipeline::run(&self.options, &Weaver::new(self.rules, &self.weaving), &|_| {})?;
        if report.succeeded { Ok(report) } else { Err(Error::refused(report.errors.join("\n"))) }
    }
}
