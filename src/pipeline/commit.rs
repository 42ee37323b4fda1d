//! Ending a run: checking that its products fit together, putting them in place, and recording them in the cache.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Run;
use super::cache::Cache;
use super::job::{Done, Input};
use super::surroundings::Surroundings;
use crate::store::{FileKind, Product, Seal, Staging, Stamp, parents};
use crate::{Error, Result};

/// The job that makes each path of the output.
pub struct Makers<'d> {
    ignores_case: bool,
    by_path: HashMap<std::borrow::Cow<'d, str>, &'d Done<'d>>,
}

impl<'d> Makers<'d> {
    /// Fails, naming both sources, if two products have one path or if one is in the way of another's directory.
    pub fn new(done: impl Iterator<Item = &'d Done<'d>> + Clone, ignores_case: bool) -> Result<Self> {
        let mut makers = Self { ignores_case, by_path: HashMap::default() };
        let products =
            || done.clone().flat_map(|done| done.products.iter().map(move |product| (done, &product.target)));
        let clash = |path: &str, one: &Done<'_>, other: &Done<'_>| {
            Err(Error::refused(format!(
                "{path} would be written twice, from both {} and {}",
                one.job.source(),
                other.job.source()
            )))
        };
        for (maker, target) in products() {
            if let Some(other) = makers.by_path.insert(makers.key(target), maker) {
                return clash(target, other, maker);
            }
        }
        let mut checked = "";
        for (maker, target) in products() {
            for directory in parents(target).filter(|directory| !parents(checked).any(|known| known == *directory)) {
                if let Some(other) = makers.by_path.get(&makers.key(directory)) {
                    return clash(directory, other, maker);
                }
            }
            checked = target;
        }
        Ok(makers)
    }

    pub fn makes(&self, path: &str) -> bool {
        self.by_path.contains_key(&*self.key(path))
    }

    fn key<'p>(&self, path: &'p str) -> std::borrow::Cow<'p, str> {
        if self.ignores_case { path.to_lowercase().into() } else { path.into() }
    }
}

/// The directories of the inputs that hold nothing, and so would not come about otherwise.
pub fn empty_directories(inputs: &[Input<'_>]) -> Vec<Product> {
    let paths: BTreeSet<&str> =
        inputs.iter().filter(|it| it.file.kind == FileKind::Directory).map(|it| &*it.file.relative).collect();
    let filled: foldhash::HashSet<&str> =
        inputs.iter().map(|input| crate::store::split_path(input.file.relative.trim_end_matches('/')).0).collect();
    paths
        .into_iter()
        .filter(|path| !filled.contains(path))
        .map(|path| Product { target: path.to_owned(), staged: None })
        .collect()
}

impl Run<'_> {
    /// Saves the records of all jobs.
    pub(super) fn remember(
        &self,
        cache: &Cache,
        surroundings: Option<&Surroundings>,
        done: &mut [Done<'_>],
    ) -> Result<()> {
        if let Some(staging) = &self.output.staging {
            self.seal_new_outputs(staging, done)?;
        }
        let records: Vec<_> = done.iter().map(|done| (&*done.job.key, &*done.record)).collect();
        cache.save(surroundings, &records).map_err(|cause| Error::io(&cache.slot.directory, cause))
    }

    fn seal_new_outputs(&self, staging: &Staging, done: &mut [Done<'_>]) -> Result<()> {
        let mut unsealed: Vec<_> =
            done.iter_mut().filter(|done| done.record.outputs.iter().any(|(_, seal)| seal.is_none())).collect();
        let stamp = |product: &Product| Stamp::of(&self.output.path(&product.target));
        let stamps: Vec<Vec<Stamp>> =
            unsealed.par_iter().map(|done| done.products.iter().map(stamp).collect()).collect::<Result<_>>()?;
        let newest = stamps.iter().flatten().max_by_key(|stamp| stamp.changed);
        let now = newest.and_then(|newest| staging.now_after(newest));
        unsealed.par_iter_mut().zip(stamps).try_for_each(|(done, stamps)| {
            for ((target, seal), stamp) in Arc::make_mut(&mut done.record).outputs.iter_mut().zip(stamps) {
                *seal = Some(Seal::new(&self.output.path(target), stamp, now, None)?);
            }
            Ok(())
        })
    }
}
