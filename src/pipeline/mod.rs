//! A whole run: list the inputs, do the jobs whose results are not there yet, then commit everything or nothing.

mod assemble;
mod cache;
mod class;
mod commit;
mod descriptor;
mod destination;
mod findings;
mod in_order;
mod job;
mod make;
mod memo;
mod merge;
mod options;
mod piece;
mod placement;
mod progress;
mod report;
mod resources;
mod rewrite;
mod schedule;
mod signing;
#[cfg(feature = "cli")]
mod watch;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use rayon::prelude::*;

use crate::classfile::{ClassView, mutf8};
use crate::jvm::Hierarchy;
use crate::store::{InputFile, Kind, Listing, Moment, Output, Product, Stamp, discover, is_enclosed};
use crate::weave::Weaver;
use crate::{Error, ErrorKind, Result};
use cache::{Cache, hash_of};
use commit::{Makers, empty_directories};
use destination::Destination;
pub use destination::resolve;
use findings::Findings;
use job::Input;
pub use options::Options;
pub use placement::runtime_jar;
use progress::Meter;
pub use progress::Progress;
pub use report::{ClassCounts, MethodCounts, Report, RuleCount, Skipped};
#[cfg(feature = "cli")]
pub use watch::{Wake, Watched, Watcher};

/// What every job of a run works with.
struct Run<'a> {
    options: &'a Options,
    weaver: &'a Weaver,
    hierarchy: &'a Hierarchy<'a>,
    output: &'a Output,
    cache: Option<&'a Cache>,
    meter: Meter<'a>,
    /// Before any input was looked at.
    started: Option<Moment>,
}

/// Brings the output up to date with the inputs and the rules, and prints nothing.
///
/// An `Err` is trouble with a file. What the rules could not do is in the report's `errors`. Either way the output
/// is left as it was.
pub fn run(options: &Options, weaver: &Weaver, on_progress: &(dyn Fn(Progress) + Sync)) -> Result<Report> {
    let pool = thread_pool(options.threads).build();
    let pool = pool.map_err(|cause| Error::new(ErrorKind::Io, format!("cannot start threads: {cause}")))?;
    pool.install(|| run_in_pool(options, weaver, on_progress))
}

/// By default one thread per core.
pub fn thread_pool(threads: Option<NonZeroUsize>) -> rayon::ThreadPoolBuilder {
    const MOST_THREADS: usize = 256;
    // A thread that waits for a nested archive takes up other work meanwhile, which needs more stack than usual.
    rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from).min(MOST_THREADS)).stack_size(16 << 20)
}

/// The canonical paths that a run writes, which are never a part of its inputs.
fn written_paths(options: &Options) -> Result<Vec<PathBuf>> {
    [&options.output].into_iter().chain(&options.cache_dir).chain(&options.excluded).map(|path| resolve(path)).collect()
}

fn run_in_pool(options: &Options, weaver: &Weaver, on_progress: &(dyn Fn(Progress) + Sync)) -> Result<Report> {
    let destination = Destination::of(options)?;
    let mut output = destination.open(&|| on_progress(Progress::Waiting))?;
    let started = output.staging.now();
    let excluded = written_paths(options)?;
    let rules = hash_of(&(weaver.fingerprint(), options.compression, options.classes_only));
    let (cache, listing) = rayon::join(
        || options.cache_dir.as_ref().map(|directory| Cache::open(directory, &destination.canonical, rules)),
        || list(options, &excluded),
    );
    let (listing, stamps) = listing?;
    let written = cache.iter().flat_map(|cache| cache.records.values()).flat_map(|record| &record.outputs);
    output.reclaim(written.map(|(target, seal)| (&**target, seal)));

    let inputs: Vec<_> = listing.files.iter().zip(&stamps).map(|(file, stamp)| Input { file, stamp }).collect();
    let total = inputs.iter().filter(|input| input.file.kind != Kind::Directory).map(|input| input.stamp.size).sum();
    let hierarchy = &options.class_path.hierarchy_without(&options.inputs, &excluded);
    let (output, cache, meter) = (&output, cache.as_ref(), Meter::new(total, on_progress));
    let mut findings = Findings::default();
    for path in &listing.ignored {
        findings.warn(path.display(), "it is left out, because it is neither a file nor a directory");
    }
    Run { options, weaver, hierarchy, output, cache, meter, started }.fill(&destination, inputs, findings)
}

fn list(options: &Options, excluded: &[PathBuf]) -> Result<(Listing, Vec<Stamp>)> {
    let mut listing = discover(&options.inputs, excluded)?;
    let stamps = listing.files.par_iter().map(|file| Stamp::of(&file.path)).collect::<Result<_>>()?;
    let is_lone_class = |file: &&mut InputFile| file.kind == Kind::Class && file.directory.is_none();
    for file in listing.files.iter_mut().filter(is_lone_class) {
        // A class loader finds it only at the path that its name gives.
        let path = ClassView::parse(&file.read()?).map(|class| format!("{}.class", mutf8::text(class.name)));
        if let Some(path) = path.ok().filter(|path| is_enclosed(path)) {
            file.relative = path;
        }
    }
    Ok((listing, stamps))
}

impl Run<'_> {
    fn fill(&self, destination: &Destination, inputs: Vec<Input<'_>>, mut findings: Findings) -> Result<Report> {
        let (directories, mut done) = match &destination.archive {
            Some(name) => (Vec::new(), self.fill_archive(name, inputs)?),
            None => (empty_directories(&inputs), self.fill_directory(inputs)?),
        };
        done.iter().for_each(|done| findings.absorb(&done.record.summary.findings));
        let makers = Makers::new(&done, self.output.staging.ignores_case())?;
        for stray in self.output.strays(|path| makers.makes(path), &destination.inputs_within) {
            findings.warn(stray.display(), "classweave did not write this, and leaves it in the output");
        }
        let mut report = Report::new(findings, self.weaver, self.options, self.hierarchy);
        if report.succeeded {
            let products: Vec<&Product> = done.iter().flat_map(|done| &done.products).chain(&directories).collect();
            report.files_changed = self.output.commit(&products, &destination.inputs_within)?;
            let trouble = self.cache.and_then(|cache| self.remember(cache, &mut done).err());
            report.cache_trouble = trouble.map(|error| error.to_string());
        }
        Ok(report)
    }
}
