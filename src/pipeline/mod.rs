//! A whole run: list the inputs, do the jobs whose results are not there yet, then commit everything or nothing.

mod assemble;
mod cache;
mod checked;
mod clashes;
mod class;
mod commit;
mod descriptor;
mod destination;
mod findings;
mod in_order;
mod input_classes;
mod job;
mod make;
mod memo;
mod merge;
mod options;
pub mod osgi;
mod overlay;
mod piece;
mod placement;
mod progress;
mod quarkus;
mod record;
mod replay;
mod report;
pub mod resources;
mod rewrite;
mod schedule;
mod signing;
mod surroundings;
#[cfg(feature = "cli")]
mod watch;
#[cfg(feature = "cli")]
mod watched;

use record::{Summaries, hash_of};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::classfile::{ClassView, mutf8};
use crate::explain::{Beyond, verdicts};
use crate::jvm::Hierarchy;
use crate::store::{
    Digest, FileKind, InputFile, Inventory, Moment, Output, Packing, Product, Staging, Stamp, discover, is_enclosed,
};
use crate::weave::{Note, Tally, Weaver};
use crate::{Error, ErrorKind, Result};
use cache::{Cache, CacheSlot};
pub use checked::{read_note, write_note};
pub use clashes::Clashes;
use commit::{Makers, empty_directories};
use destination::Destination;
pub use destination::resolve;
use findings::Findings;
use input_classes::InputClasses;
use job::{Input, Work};
pub use options::Options;
use overlay::{Overlay, lay_over};
pub use placement::runtime_jar;
use progress::Meter;
pub use progress::Progress;
pub use report::{ClassCounts, MethodCounts, Report, RuleCount, Skipped};
use surroundings::Surroundings;
#[cfg(feature = "cli")]
pub use {watch::Watcher, watched::Watched};

/// What every job of a run works with.
struct Run<'a> {
    options: &'a Options,
    weaver: &'a Weaver,
    hierarchy: &'a Hierarchy<'a>,
    overlay: &'a Overlay,
    output: &'a Output,
    cache: Option<&'a Cache>,
    meter: Meter<'a>,
    summaries: Summaries,
    /// Before any input was looked at.
    started: Option<Moment>,
    /// The fingerprint of the inputs, if there is a cache and they have one.
    inputs: Option<Digest>,
    /// Those of the last run, if nothing in them has changed.
    unchanged: Option<&'a Surroundings>,
}

/// Brings the output up to date with the inputs and the rules, and prints nothing.
///
/// An `Err` is trouble with a file. What the rules could not do is in the report's `errors`. Either way the output
/// is left as it was.
pub fn run(options: &Options, weaver: &Weaver, on_progress: &(dyn Fn(Progress) + Sync)) -> Result<Report> {
    let output = options.output.as_ref().ok_or_else(|| Error::usage("a run needs an output"))?;
    let destination = Destination::of(output, &options.sources())?;
    let output = destination.open(&|| on_progress(Progress::Waiting))?;
    let name = destination.canonical.as_os_str().as_encoded_bytes();
    let slot = options.cache_dir.as_ref().map(|directory| CacheSlot::new(directory, &name));
    let started = output.staging.as_ref().and_then(Staging::now);
    Setup { destination: Some(destination), output, slot, started }.run(options, weaver, on_progress)
}

/// Gives the report or the error that [`run`] would, and writes nothing but the cache.
pub fn check(options: &Options, weaver: &Weaver, on_progress: &(dyn Fn(Progress) + Sync)) -> Result<Report> {
    let destination = options.output.as_ref().map(|output| Destination::of(output, &options.sources())).transpose()?;
    let output = match &destination {
        Some(destination) => destination.open_read_only()?,
        None => Output::read_only(Path::new(""), false)?,
    };
    let subject = options.output.iter().chain(options.inputs.first()).map(|path| resolve(path));
    let subject: Vec<_> = subject.map(|path| Ok(path?.into_os_string().into_encoded_bytes())).collect::<Result<_>>()?;
    let slot = options.cache_dir.as_ref().map(|directory| CacheSlot::new(directory, &("check", subject)));
    // With no output to hold, checks take turns at the cache, which also tells the file system's time.
    let (lock, trouble) = match slot.as_ref().map(|slot| slot.lock(&|| on_progress(Progress::Waiting))).transpose() {
        Ok(lock) => (lock, None),
        Err(trouble) => (None, Some(trouble.to_string())),
    };
    let slot = if lock.is_some() { slot } else { None };
    let started = lock.as_ref().and_then(Staging::now);
    let mut report = Setup { destination, output, slot, started }.run(options, weaver, on_progress)?;
    report.cache_trouble = report.cache_trouble.or(trouble);
    Ok(report)
}

/// By default one thread per core.
pub fn thread_pool(threads: Option<NonZeroUsize>) -> rayon::ThreadPoolBuilder {
    const MOST_THREADS: usize = 256;
    // A thread that waits for a nested archive takes up other work meanwhile, which needs more stack than usual.
    rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from).min(MOST_THREADS)).stack_size(16 << 20)
}

/// The canonical paths that a run writes, which are never a part of its inputs.
fn written_paths(options: &Options) -> Result<Vec<PathBuf>> {
    options.output.iter().chain(&options.cache_dir).chain(&options.excluded).map(|path| resolve(path)).collect()
}

/// What differs between a run and a check.
struct Setup {
    destination: Option<Destination>,
    output: Output,
    slot: Option<CacheSlot>,
    started: Option<Moment>,
}

impl Setup {
    fn run(self, options: &Options, weaver: &Weaver, on_progress: &(dyn Fn(Progress) + Sync)) -> Result<Report> {
        let pool = thread_pool(options.threads).build();
        let pool = pool.map_err(|cause| Error::new(ErrorKind::Io, format!("cannot start threads: {cause}")))?;
        pool.install(|| self.run_in_pool(options, weaver, on_progress))
    }

    fn run_in_pool(
        self,
        options: &Options,
        weaver: &Weaver,
        on_progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Report> {
        let Self { destination, mut output, slot, started } = self;
        let excluded = written_paths(options)?;
        let rules = hash_of(&(weaver.fingerprint(), options.compression, options.classes_only, &options.clashes));
        let (cache, listing) = rayon::join(|| slot.map(|slot| Cache::open(slot, rules)), || list(options, &excluded));
        let (listing, stamps, overlay) = &listing?;
        let written = cache.iter().flat_map(|cache| cache.records.values()).flat_map(|record| &record.outputs);
        output.reclaim(written.filter_map(|(target, seal)| Some((&**target, seal.as_ref()?))));

        let inputs: Vec<_> = listing.files.iter().zip(stamps).map(|(file, stamp)| Input { file, stamp }).collect();
        let total =
            inputs.iter().filter(|input| input.file.kind != FileKind::Directory).map(|input| input.stamp.size).sum();
        let (files, writes_resources) = (&listing.files, !options.classes_only);
        let hierarchy = options.class_path.hierarchy_of_run(&options.inputs, &options.places, &excluded);
        let hierarchy = &hierarchy.wrapping_inputs(|stored| InputClasses { stored, files, overlay, writes_resources });
        let (output, cache, meter) = (&output, cache.as_ref(), Meter::new(total, on_progress));
        let mut findings = Findings::default();
        for path in &listing.ignored {
            findings.warn(path.display(), "it is left out, because it is neither a file nor a directory");
        }
        if !options.overlays.is_empty() {
            let before = options.class_path.hierarchy_of_run(&options.inputs, &options.places, &excluded);
            let notes = overlay.check(&options.inputs, &excluded, &before, hierarchy, weaver)?;
            findings.notes.extend(notes.into_iter().map(|note| (String::new(), note)));
        }
        let fingerprint = cache.and_then(|_| surroundings::fingerprint(&inputs, overlay, started));
        let earlier = cache.filter(|cache| cache.is_current).and_then(|cache| cache.surroundings.as_ref());
        let unchanged =
            earlier.filter(|it| fingerprint.is_some_and(|inputs| it.are_unchanged(inputs, hierarchy, started)));
        let summaries = Summaries::default();
        let run = Run {
            options,
            weaver,
            hierarchy,
            overlay,
            output,
            cache,
            meter,
            summaries,
            started,
            inputs: fingerprint,
            unchanged,
        };
        run.fill(destination.as_ref(), inputs, findings)
    }
}

fn list(options: &Options, excluded: &[PathBuf]) -> Result<(Inventory, Vec<Stamp>, Overlay)> {
    let mut listing = discover(&options.inputs, excluded)?;
    let is_lone_class = |file: &&mut InputFile| file.kind == FileKind::Class && file.directory.is_none();
    for file in listing.files.iter_mut().filter(is_lone_class) {
        // A class loader finds it only at the path that its name gives.
        let path = ClassView::parse(&file.read()?).map(|class| format!("{}.class", mutf8::text(class.name)));
        if let Some(path) = path.ok().filter(|path| is_enclosed(path)) {
            file.relative = path;
        }
    }
    listing.files.iter_mut().for_each(|file| file.move_to(&options.places));
    let overlay = lay_over(&mut listing.files, options, excluded)?;
    let stamps = listing.files.par_iter().map(|file| Stamp::of(&file.path)).collect::<Result<_>>()?;
    Ok((listing, stamps, overlay))
}

impl Run<'_> {
    fn fill(
        &self,
        destination: Option<&Destination>,
        inputs: Vec<Input<'_>>,
        mut findings: Findings,
    ) -> Result<Report> {
        let inputs_within = destination.map_or(&[][..], |destination| &destination.inputs_within);
        let do_jobs = || match destination.and_then(|destination| destination.archive.as_ref()) {
            Some(name) => (Vec::new(), self.fill_archive(name, inputs)),
            None => (empty_directories(&inputs), self.fill_directory(inputs)),
        };
        // A build tool that lays the output out may keep files of its own there.
        let find_strays =
            || if self.options.places.is_empty() { self.output.strays(inputs_within) } else { Vec::new() };
        let ((directories, done), strays) = rayon::join(do_jobs, find_strays);
        let mut done = done?;
        self.hierarchy.check_reads()?;
        done.iter().for_each(|done| findings.absorb(&done.record.summary.findings));
        // Two classes at one path fit into no output, whereas other files may fit into some.
        let placed = done.iter().filter(|done| destination.is_some() || matches!(done.job.work, Work::Class));
        let makers = Makers::new(placed, self.output.ignores_case())?;
        for stray in strays.iter().filter(|path| !makers.makes(path)) {
            findings.warn(
                self.output.path(stray).display(),
                "this file is in the output directory, but classweave did not write it, so it was left there; \
                     delete it if it is stale",
            );
        }
        self.options
            .matches_elsewhere
            .iter()
            .enumerate()
            .for_each(|(rule, &count)| findings.tally.add_matches(rule, count));
        let verdicts = self.verdicts(&findings.tally);
        let mut report = Report::new(findings, verdicts.1.clone(), self.weaver, self.options);
        (report.files_replaced, report.files_added) = (self.overlay.replaced, self.overlay.added);
        if report.succeeded && destination.is_some() {
            let products: Vec<&Product> = done.iter().flat_map(|done| &done.products).chain(&directories).collect();
            report.files_changed = self.output.commit(&products, inputs_within)?;
        }
        if report.succeeded || self.output.is_read_only() {
            let surroundings =
                self.inputs.and_then(|inputs| Surroundings::of(inputs, self.hierarchy, self.started, verdicts));
            let trouble = self.cache.and_then(|cache| self.remember(cache, surroundings.as_ref(), &mut done).err());
            report.cache_trouble = trouble.map(|error| error.to_string());
        }
        Ok(report)
    }

    /// The notes on the rules as a whole, with a digest of all that they depend on but the surroundings.
    fn verdicts(&self, total: &Tally) -> (Digest, Vec<Note>) {
        let Options { inputs, partial, shared_rules, inputs_elsewhere, .. } = self.options;
        let key = hash_of(&(total, partial, shared_rules, inputs_elsewhere));
        if let Some(earlier) = self.unchanged.filter(|earlier| earlier.verdicts.0 == key) {
            return earlier.verdicts.clone();
        }
        let mut notes = self.weaver.undecided(total);
        if *partial {
            notes.extend(self.weaver.judge_part(total));
        } else {
            let beyond = Beyond { is_shared: *shared_rules, other_inputs: inputs_elsewhere };
            notes.extend(verdicts(self.weaver, total, inputs, self.hierarchy, beyond));
        }
        (key, notes)
    }

    /// Whether a class in an archive is to stay as it is, since no dexer takes it.
    fn passes_over(&self, path: &str) -> bool {
        self.options.classes_only && !merge::is_dexed(path)
    }

    /// For a changed entry, given how the input had it.
    fn packing(&self, was_stored: bool) -> Packing {
        match self.options.compression {
            _ if self.output.is_read_only() => Packing::Stored,
            Some(level) => Packing::at_level(level),
            None if was_stored => Packing::Stored,
            None => Packing::FAST,
        }
    }

    /// Whether a check with no output passes over this file, as the merging of an archive for a dexer would.
    fn leaves_out(&self, path: &str) -> bool {
        self.options.classes_only && self.options.output.is_none() && !merge::is_dexed(path)
    }
}
