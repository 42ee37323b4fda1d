//! Turning the input files into jobs, and running them in the order in which they depend on each other.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::descriptor::module_root;
use super::job::{Done, Input, Job, Work};
use super::placement::{Neighbours, RUNTIME_JAR, RuntimePlace};
use super::signing::dragged_along;
use super::{Run, quarkus};
use crate::Result;
use crate::rules::RuntimeChoice;
use crate::store::{FileKind, InputFile};

impl Run<'_> {
    /// Gives the archive `name`, and the runtime jar beside it if that was asked for.
    pub(super) fn fill_archive<'a>(&self, name: &str, inputs: Vec<Input<'a>>) -> Result<Vec<Done<'a>>> {
        let link = Neighbours::new(&[name], self.options.runtime, false).link(name);
        let is_one_archive =
            matches!(&inputs[..], [only] if only.file.kind == FileKind::Archive && only.file.directory.is_none());
        let is_rewritten = is_one_archive && !self.options.classes_only;
        let work = if is_rewritten { Work::Archive { link, unsign: false } } else { Work::Merge { link } };
        let mut done = vec![self.perform(Job { target: name.to_owned(), key: name.to_owned(), inputs, work })?];
        if self.options.runtime == Some(RuntimeChoice::Jar) && !done[0].record.summary.needs.is_empty() {
            done.push(self.perform(runtime_job(RuntimePlace::Jar(RUNTIME_JAR.to_owned())))?);
        }
        Ok(done)
    }

    /// Mirrors the inputs. Module descriptors, launchers and the runtime come last, once it is known who needs that.
    pub(super) fn fill_directory<'a>(&self, inputs: Vec<Input<'a>>) -> Result<Vec<Done<'a>>> {
        let mut by_target: BTreeMap<(&str, usize), Vec<Input<'a>>> = BTreeMap::new();
        for input in inputs.into_iter().filter(|input| input.file.kind != FileKind::Directory) {
            let InputFile { relative, kind, .. } = input.file;
            if *kind == FileKind::Archive && input.file.directory.is_none() || !self.leaves_out(relative) {
                let group = if self.keeps_apart(input.file) { input.file.input } else { 0 };
                by_target.entry((relative, group)).or_insert_with(|| Vec::with_capacity(1)).push(input);
            }
        }
        let modules: BTreeSet<&str> = by_target.keys().filter_map(|(target, _)| module_root(target)).collect();
        let neighbours = self.neighbours(&by_target, &modules);
        let has = |path: &str| by_target.keys().any(|(target, _)| *target == path);
        let launchers =
            Vec::from_iter(by_target.keys().map(|(target, _)| *target).filter(|it| quarkus::is_launcher(it, has)));
        launchers.iter().try_for_each(|launcher| quarkus::check_rules(self.weaver, launcher))?;
        let jobs = by_target.into_iter().map(|((target, _), inputs)| self.job(target, inputs, &neighbours));
        let is_late = |Job { target, .. }: &Job<'_>| {
            module_root(target).is_some()
                || RuntimePlace::of_runtime_file(target).is_some()
                || launchers.contains(&&**target)
        };
        let (mut late, early): (Vec<_>, Vec<_>) = jobs.partition(is_late);
        let mut done = self.settle_signatures(self.perform_all(early)?)?;

        let needs: BTreeSet<&RuntimePlace> = done.iter().flat_map(|done| &done.record.summary.needs).collect();
        let served_by = |root: &str| self.place_for_tree(root, &needs, &modules, &neighbours);
        let copies = needs.iter().map(|place| match place {
            RuntimePlace::Classes(root) => served_by(root),
            _ => RuntimePlace::Jar(neighbours.jar_path.clone()),
        });
        let copies: BTreeSet<RuntimePlace> =
            copies.filter(|_| self.options.runtime != Some(RuntimeChoice::None)).collect();
        late.retain(|job| RuntimePlace::of_runtime_file(&job.target).is_none_or(|place| !copies.contains(&place)));
        for job in &mut late {
            if let Some(root) = module_root(&job.target) {
                job.work =
                    Work::Descriptor(needs.contains(&RuntimePlace::Classes(root.to_owned())).then(|| served_by(root)));
            } else if launchers.contains(&&*job.target) && needs.contains(&RuntimePlace::Outside) {
                job.work = Work::Launcher { link: neighbours.link(&job.target) };
            }
        }
        late.extend(copies.into_iter().map(runtime_job));
        done.extend(self.perform_all(late)?);
        Ok(done)
    }

    /// Whether files of other inputs may have this one's path, since there is no output in which they would meet.
    fn keeps_apart(&self, file: &InputFile) -> bool {
        self.options.output.is_none() && (file.kind != FileKind::Class || module_root(&file.relative).is_some())
    }

    fn neighbours(&self, by_target: &BTreeMap<(&str, usize), Vec<Input<'_>>>, modules: &BTreeSet<&str>) -> Neighbours {
        let of_kind =
            |kind| by_target.iter().filter(move |(_, inputs)| inputs[0].file.kind == kind).map(|((path, _), _)| *path);
        let modules = modules.iter().filter_map(|root| root.strip_suffix('/'));
        let paths: Vec<&str> = of_kind(FileKind::Archive).chain(modules).collect();
        Neighbours::new(&paths, self.options.runtime, of_kind(FileKind::Class).next().is_some())
    }

    fn job<'a>(&self, target: &str, inputs: Vec<Input<'a>>, neighbours: &Neighbours) -> Job<'a> {
        let first = inputs[0].file;
        let key = if self.keeps_apart(first) { first.path.display().to_string() } else { target.to_owned() };
        let work = match first.kind {
            _ if RuntimePlace::of_runtime_file(target).is_some() => Work::Resource,
            FileKind::Class => Work::Class,
            FileKind::Archive => {
                // The last run's answer is the best guess, and the one under which its output can be kept.
                let signed = self.cache.and_then(|cache| cache.records.get(&key)?.summary.signed.as_ref());
                Work::Archive { link: neighbours.link(target), unsign: signed.is_some_and(|signed| signed.forced) }
            }
            FileKind::Resource | FileKind::Directory => Work::Resource,
        };
        Job { target: target.to_owned(), key, inputs, work }
    }

    /// No two modules may hold the same package, so a module embeds the runtime only if no other can need it.
    fn place_for_tree(
        &self,
        root: &str,
        needs: &BTreeSet<&RuntimePlace>,
        modules: &BTreeSet<&str>,
        neighbours: &Neighbours,
    ) -> RuntimePlace {
        let shares = || !root.is_empty() && modules.contains(root) && needs.len() > 1;
        match self.options.runtime {
            Some(RuntimeChoice::Embed) => RuntimePlace::Classes(root.to_owned()),
            None if !shares() => RuntimePlace::Classes(root.to_owned()),
            _ => RuntimePlace::Jar(neighbours.jar_path.clone()),
        }
    }

    /// Does again those signed archives that kept their signature and must not, or the reverse.
    fn settle_signatures<'a>(&self, done: Vec<Done<'a>>) -> Result<Vec<Done<'a>>> {
        let signed = done
            .iter()
            .enumerate()
            .filter_map(|(position, done)| Some((position, done.record.summary.signed.as_ref()?)));
        let dragged = dragged_along(&signed.collect::<Vec<_>>());
        let settle = |(position, mut done): (usize, Done<'a>)| match &mut done.job.work {
            Work::Archive { unsign, .. } if *unsign != dragged.contains(&position) => {
                *unsign = !*unsign;
                self.perform(done.job)
            }
            _ => Ok(done),
        };
        done.into_iter().enumerate().map(settle).collect()
    }

    /// Large jobs start first. A thread with no job left helps with the entries of those that are still going.
    fn perform_all<'a>(&self, jobs: Vec<Job<'a>>) -> Result<Vec<Done<'a>>> {
        let mut jobs: Vec<_> = jobs.into_iter().enumerate().collect();
        jobs.sort_by_key(|(_, job)| Reverse(job.size() >> 16));
        let failed = AtomicBool::new(false);
        let perform =
            |(position, job)| (position, self.perform(job).inspect_err(|_| failed.store(true, Ordering::Relaxed)));
        let mut done: Vec<_> =
            jobs.into_iter().take_while(|_| !failed.load(Ordering::Relaxed)).par_bridge().map(perform).collect();
        done.sort_unstable_by_key(|(position, _)| *position);
        done.into_iter().map(|(_, done)| done).collect()
    }
}

fn runtime_job<'a>(place: RuntimePlace) -> Job<'a> {
    // No file's path has two slashes in a row, so this one is the job's alone.
    let key = format!("//{place:?}");
    Job { target: key.clone(), key, inputs: Vec::new(), work: Work::Runtime(place) }
}
