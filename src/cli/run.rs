//! `classweave run`: its options, as the command line and the `[run]` table settle them, and what it prints.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::Status;
use super::console::{Console, Verbosity};
use super::escape::escaped;
use super::options::{ClassPathArgs, RuleArgs, check_variants};
use super::parts::{PartArgs, write_counts};
use super::precious::Precious;
use super::verify::describe_unchecked;
use crate::error::one_line;
use crate::pipeline::{self, Clashes, Options, Progress, Report};
use crate::rules::{self, RuleSet, RuntimeChoice};
use crate::store::{DEFAULT_CACHE, write_atomically};
use crate::weave::{FrameChoice, Weaver};
use crate::{Error, Result};

/// More are only counted, unless `--verbose`.
const WARNINGS_SHOWN: usize = 20;
/// A run that is over sooner shows no progress bar.
const BAR_DELAY: Duration = Duration::from_millis(150);

#[derive(clap::Args, Clone, Default)]
#[group(id = "run")]
pub struct Args {
    /// Archives (jar, war, aar, zip), class files and directories
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// An archive to merge all inputs into, or a directory that gets an instrumented copy of each input
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// Replace or add classes and resources from this directory, archive or file, before the rules are applied
    #[arg(long = "overlay", value_name = "PATH")]
    overlays: Vec<PathBuf>,

    /// When merging inputs that have different files at a path like this, keep the first input's file
    #[arg(long, value_name = "PATTERN")]
    keep_first: Vec<String>,

    /// When merging inputs that have different files at a path like this, keep their texts one after another
    #[arg(long, value_name = "PATTERN")]
    join: Vec<String>,

    /// Which stack map frames (the type information that the JVM verifies) to recompute [default: patch]
    #[arg(long, value_name = "MODE")]
    frames: Option<FrameChoice>,

    /// Check that each changed class is valid bytecode before anything is written
    #[arg(long)]
    pub verify: bool,

    /// Zip level for changed entries, from 0 (none) to 9 [default: a fast level; uncompressed entries stay so]
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(0..=9))]
    compression: Option<u8>,

    /// Where to put the runtime library that instrumented code calls [default: embed, or jar for several archives]
    #[arg(long, value_name = "PLACE")]
    runtime: Option<RuntimeChoice>,

    /// Cache results in this directory, to make the next run faster [default: .classweave]
    #[arg(long, value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,

    /// Neither read nor write the cache
    #[arg(long, conflicts_with = "cache_dir")]
    no_cache: bool,

    /// Write a JSON report with match counts, skipped members, warnings and errors
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,

    /// Treat warnings as errors, and write no output if there are any
    #[arg(long)]
    pub strict: bool,

    #[command(flatten)]
    pub rules: RuleArgs,

    #[command(flatten)]
    class_path: ClassPathArgs,

    #[command(flatten)]
    parts: PartArgs,
}

pub fn execute(args: Args, jobs: Option<NonZeroUsize>, console: &Console) -> Result<Status> {
    let started = Instant::now();
    let rules = args.load_rules()?;
    let settings = Settings::new(args, rules, Purpose::Write, jobs, console)?;
    let report = settings.run()?;
    settings.tell(&report, started)
}

impl Args {
    /// With every other option left to the rule file.
    pub(super) fn new(inputs: Vec<PathBuf>, rules: RuleArgs, class_path: ClassPathArgs) -> Self {
        Self { inputs, rules, class_path, ..Self::default() }
    }

    /// An overlay is work enough for a run, so the default rule file may then be absent.
    pub(super) fn rule_files(&self) -> Vec<PathBuf> {
        let mut files = self.rules.files();
        if self.rules.is_default() && !self.overlays.is_empty() {
            files.retain(|file| file.exists());
        }
        files
    }

    pub(super) fn load_rules(&self) -> Result<RuleSet> {
        self.rules.add_probes(rules::load(&self.rule_files())?)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Write,
    /// The output lies in the cache, and means nothing to the user.
    Launch,
    /// Only files that the command line itself names are written.
    Check,
}

/// All that one run needs.
pub struct Settings {
    purpose: Purpose,
    pub options: Options,
    pub weaver: Weaver,
    report: Option<PathBuf>,
    counts: Option<PathBuf>,
    pub console: Console,
}

impl Settings {
    pub fn new(
        args: Args,
        set: RuleSet,
        purpose: Purpose,
        jobs: Option<NonZeroUsize>,
        console: &Console,
    ) -> Result<Self> {
        let RuleSet { mut rules, run: table, files, empty_files } = set;
        let mut weave_options = args.rules.weave_options(&table);
        weave_options.frames = args.frames.unwrap_or(weave_options.frames);
        weave_options.verify |= args.verify;
        check_variants(&rules, &weave_options.variants, &args.parts.declared_variants)?;
        args.parts.select_actions(&mut rules);
        let shared_rules = args.parts.shared_rules || table.shared_rules == Some(true);
        for rule in &mut rules {
            (rule.query.has_other_runs, rule.query.is_shared) = (args.parts.has_other_runs(), shared_rules);
        }
        let weaver = Weaver::new(rules, &weave_options);
        let mut inputs = if args.parts.has_placed() { args.inputs } else { table.inputs_or(args.inputs) };
        let places = args.parts.add_placed(&mut inputs);
        let (keep_first, join) = table.clashes_or(args.keep_first, args.join);
        let clashes = Clashes { keep_first, join };
        let class_path = table.class_path_or(args.class_path.into());
        if inputs.is_empty() {
            return Err(Error::usage("no input is given: name one, or set `inputs` in the rule file's [run] table"));
        }
        let has_other_work = weave_options.frames == FrameChoice::All || !args.overlays.is_empty();
        if !has_other_work && let Some(file) = empty_files.first() {
            let cause = "this rule file is empty, perhaps because saving it failed; if you mean to have no rules, \
                write `rule = []` in it";
            return Err(Error::refused(cause).in_file(file));
        }
        let output = args.output.or(table.output);
        let writes = purpose != Purpose::Check;
        if writes && output.is_none() {
            return Err(Error::usage("no output is given: add -o, or set `output` in the rule file's [run] table"));
        }
        let report = if writes && !args.parts.is_partial() { args.report.or(table.report) } else { args.report };
        let side_files: Vec<_> = report.iter().chain(&args.parts.partial).cloned().collect();
        let cache_dir = match args.cache_dir {
            None if writes && !args.no_cache && table.no_cache != Some(true) => {
                Some(table.cache_dir.unwrap_or(DEFAULT_CACHE.into()))
            }
            given => given,
        };
        let precious = Precious::new(&[&inputs[..], &args.overlays].concat(), &files, output.as_deref())?;
        side_files.iter().try_for_each(|path| precious.check_side_file(path))?;
        cache_dir.iter().try_for_each(|path| precious.check_cache(path))?;
        let (matches_elsewhere, inputs_elsewhere) = args.parts.elsewhere(weaver.rules())?;
        let options = Options {
            inputs,
            overlays: args.overlays,
            places,
            output,
            clashes,
            class_path,
            compression: args.compression.or(table.compression),
            runtime: args.runtime.or(table.runtime),
            cache_dir,
            strict: args.strict || table.strict == Some(true),
            threads: jobs.or(table.jobs),
            excluded: side_files,
            most_unreadable: None,
            partial: args.parts.is_partial(),
            shared_rules,
            matches_elsewhere,
            inputs_elsewhere,
            classes_only: args.parts.classes_only,
        };
        let console = Console::new(match console.verbosity() {
            Verbosity::Normal => Verbosity::from_flags(table.quiet == Some(true), table.verbose == Some(true)),
            given => given,
        });
        Ok(Self { purpose, options, weaver, report, counts: args.parts.partial, console })
    }

    pub fn run(&self) -> Result<Report> {
        let (started, bar, waiting) = (Instant::now(), OnceLock::new(), OnceLock::new());
        let shows_bar = self.console.verbosity() > Verbosity::Quiet && io::stderr().is_terminal();
        let on_progress = |progress| match progress {
            Progress::Waiting => *waiting.get_or_init(|| match self.written_output() {
                Some(output) => {
                    self.console.status(format_args!("Waiting for another run that writes {}", output.display()))
                }
                None => self.console.status("Waiting for another check that uses the same cache"),
            }),
            Progress::Advanced { done, total } if shows_bar && started.elapsed() > BAR_DELAY => {
                bar.get_or_init(|| progress_bar(total)).set_position(done);
            }
            Progress::Advanced { .. } => {}
        };
        let report = match self.purpose {
            Purpose::Write | Purpose::Launch => pipeline::run(&self.options, &self.weaver, &on_progress),
            Purpose::Check => pipeline::check(&self.options, &self.weaver, &on_progress),
        };
        bar.get().inspect(|bar| bar.finish_and_clear());
        report
    }

    /// Prints the report's messages and summary, and writes it if that was asked for.
    pub fn tell(&self, report: &Report, started: Instant) -> Result<Status> {
        let console = &self.console;
        for skipped in &report.skipped {
            console.detail(format_args!("skipped {}: {}", one_line(&skipped.target), skipped.reason));
        }
        // Under `--strict` the warnings are what failed the run, so `--quiet` must not hide them.
        let loud = Console::new(Verbosity::Normal);
        let warner = if self.options.strict { &loud } else { console };
        let shown = if console.verbosity() == Verbosity::Verbose { usize::MAX } else { WARNINGS_SHOWN };
        report.warnings.iter().take(shown).for_each(|warning| warner.warning(warning));
        if report.warnings.len() > shown {
            warner.warning(format_args!("and {} more; -v or --report lists them all", report.warnings.len() - shown));
        }
        report.errors.iter().for_each(|error| console.error(error));
        if report.unchecked.total() > 0 {
            console.status(describe_unchecked(&report.unchecked, console));
        }
        if let Some(trouble) = &report.cache_trouble {
            console.status(format_args!("The cache was not saved: {trouble}"));
        }
        if let Some(path) = &self.report {
            let json = serde_json::to_string_pretty(report).expect("a report is plain data") + "\n";
            write_atomically(path, escaped(&json).as_bytes())?;
        }
        if let Some(path) = &self.counts {
            write_counts(path, report, &self.options.inputs)?;
        }
        console.status(self.summary(report, started.elapsed()));
        Ok(if report.succeeded { Status::Done } else { Status::Failed })
    }

    fn written_output(&self) -> Option<&Path> {
        if self.purpose == Purpose::Write { self.options.output.as_deref() } else { None }
    }

    fn summary(&self, report: &Report, elapsed: Duration) -> String {
        let state = match self.written_output().map(Path::display) {
            Some(output) if !report.succeeded => return format!("{output} was not changed"),
            Some(output) if report.files_changed == 0 => format!("{output} is up to date: changed"),
            Some(output) => format!("Wrote {output}: changed"),
            None if self.purpose == Purpose::Launch && report.succeeded => "Changed".to_owned(),
            None if self.purpose == Purpose::Launch => return "The program was not started".to_owned(),
            None if !report.succeeded => return "A run would fail".to_owned(),
            None => "A run would succeed, and change".to_owned(),
        };
        let (classes, methods) = (report.classes, report.methods.changed);
        let plural = |count, ending| if count == 1 { "" } else { ending };
        let mut line = format!("{state} {} of {} class{}", classes.changed, classes.seen, plural(classes.seen, "es"));
        line += &format!(" and {methods} method{}", plural(methods, "s"));
        if !report.skipped.is_empty() {
            line += &format!(", skipped {}", report.skipped.len());
        }
        if !self.options.overlays.is_empty() {
            line += &format!("; the overlay replaced {} and added {}", report.files_replaced, report.files_added);
        }
        line + &format!(" ({} transformed, {} ms)", classes.transformed, elapsed.as_millis())
    }
}

fn progress_bar(total: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("Weaving {wide_bar} {bytes} of {total_bytes}").expect("the template is valid");
    ProgressBar::new(total).with_style(style)
}
