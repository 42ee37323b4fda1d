//! One unit of a run, such as a class file or a whole archive, and the decision whether it has to be done again.

use super::record::{JobRecord, Outputs, Summary, hash_of};

use std::sync::Arc;

use serde::Serialize;

use super::Run;
use super::placement::{RuntimeLink, RuntimePlace};
use crate::jvm::Answer;
use crate::store::{Digest, FileKind, InputFile, Product, Seal, Stamp};
use crate::weave::Severity;
use crate::{Error, Result};

/// A file of at most this size is hashed at once, and a larger one only when its stamp leaves doubt.
const SMALL_FILE: u64 = 64 << 10;

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub file: &'a InputFile,
    /// Taken before the file is read.
    pub stamp: &'a Stamp,
}

#[derive(Clone, Serialize)]
pub enum Work {
    /// Several inputs are joined if they can be, and must be equal otherwise.
    Resource,
    Class,
    /// With the place where the module finds the runtime, if it needs it.
    Descriptor(Option<RuntimePlace>),
    Archive {
        link: RuntimeLink,
        unsign: bool,
    },
    /// An archive that must reach the runtime for the sake of the others.
    Launcher {
        link: RuntimeLink,
    },
    Merge {
        link: RuntimeLink,
    },
    Runtime(RuntimePlace),
}

pub struct Job<'a> {
    /// The path of the result within the output's directory, unless a rule renames it.
    pub target: String,
    /// What the cache knows the job by.
    pub key: String,
    pub inputs: Vec<Input<'a>>,
    pub work: Work,
}

/// The result of doing a job anew.
#[derive(Default)]
pub struct Made {
    pub products: Vec<Product>,
    pub summary: Summary,
    pub answers: Vec<Answer>,
    pub table: Option<Digest>,
}

pub struct Done<'a> {
    pub job: Job<'a>,
    pub products: Vec<Product>,
    /// The outputs of a job that was done anew are sealed once they are in place.
    pub record: Arc<JobRecord>,
}

impl Job<'_> {
    pub fn size(&self) -> u64 {
        self.files().map(|input| input.stamp.size).sum()
    }

    /// Where the job's product comes from, for messages.
    pub fn source(&self) -> String {
        self.inputs.first().map_or("classweave's runtime".to_owned(), |input| input.file.path.display().to_string())
    }

    fn files(&self) -> impl Iterator<Item = &Input<'_>> {
        self.inputs.iter().filter(|input| input.file.kind != FileKind::Directory)
    }
}

impl Run<'_> {
    /// Does `job`, unless the cache shows that its outputs are already right.
    pub(super) fn perform<'a>(&self, job: Job<'a>) -> Result<Done<'a>> {
        let earlier = self.cache.filter(|cache| cache.is_current).and_then(|cache| cache.records.get(&job.key));
        let names =
            job.inputs.iter().map(|input| (input.file.path.as_os_str().as_encoded_bytes(), input.file.input_name()));
        let orders = hash_of(&(&job.work, names.collect::<Vec<_>>(), self.overlay.digests_for(&job.inputs)));
        let sources = self.seal_sources(&job, earlier.map(Arc::as_ref).filter(|earlier| earlier.orders == orders))?;
        let intact = earlier.and_then(|earlier| Some((earlier, self.intact_outputs(earlier)?)));
        let table = intact.as_ref().and_then(|(earlier, _)| earlier.table);
        if let Some((earlier, outputs)) = intact
            && earlier.orders == orders
            && sources.iter().zip(&earlier.sources).all(|(now, then)| now.matches(then))
            && earlier.answers.iter().all(|answer| self.still_holds(answer))
        {
            self.meter.advance(job.size());
            let products = outputs.iter().map(|(target, _)| Product { target: target.clone(), staged: None }).collect();
            let record = if sources == earlier.sources && outputs == earlier.outputs {
                Arc::clone(earlier)
            } else {
                Arc::new(JobRecord { sources, outputs, ..JobRecord::clone(earlier) })
            };
            return Ok(Done { job, products, record });
        }
        let Made { mut products, summary, answers, table } = self.make(&job, table)?;
        products.shrink_to_fit();
        for input in job.files() {
            if Stamp::of(&input.file.path)? != *input.stamp {
                return Err(Error::refused(
                    "this file changed while it was being read; run again once it is completely written",
                )
                .in_file(input.file.path.display()));
            }
        }
        let outputs = products.iter().map(|product| (product.target.clone(), None)).collect();
        // An error may come of a question that got no answer, so the job is never taken as done.
        let has_failed = summary.findings.notes.iter().any(|(_, note)| note.severity == Severity::Error);
        let orders = if has_failed { Digest::default() } else { orders };
        let summary = self.summaries.share(Arc::new(summary));
        let record = JobRecord { orders, sources, answers: answers.into(), outputs, table, summary };
        Ok(Done { job, products, record: Arc::new(record) })
    }

    pub(super) fn still_holds(&self, answer: &Answer) -> bool {
        self.unchanged.is_some() || self.weaver.still_holds(answer, self.hierarchy)
    }

    fn seal_sources(&self, job: &Job<'_>, earlier: Option<&JobRecord>) -> Result<Box<[Seal]>> {
        let seal = |(position, Input { file, stamp }): (usize, &Input<'_>)| match earlier
            .and_then(|earlier| earlier.sources.get(position))
        {
            None if stamp.size <= SMALL_FILE => Seal::hashed(&file.path, **stamp, self.started),
            earlier => Seal::new(&file.path, **stamp, self.started, earlier),
        };
        job.files().filter(|_| self.cache.is_some()).enumerate().map(seal).collect()
    }

    /// The record's outputs with fresh seals, if all of them still hold what was written.
    pub(super) fn intact_outputs(&self, record: &JobRecord) -> Option<Outputs> {
        if self.output.is_read_only() {
            return Some(record.outputs.clone());
        }
        let intact = |(target, earlier): &(String, Option<Seal>)| {
            Some((target.clone(), Some(earlier.as_ref()?.renewed(&self.output.path(target), self.started)?)))
        };
        record.outputs.iter().map(intact).collect()
    }
}
