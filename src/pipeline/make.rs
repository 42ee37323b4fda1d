//! Doing a job anew, as far as staging its files.

use super::record::Summary;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::Run;
use super::class::Fate;
use super::descriptor::{ModuleClasses, added_jdk_modules, linked, requiring};
use super::findings::Findings;
use super::job::{Input, Job, Made, Work};
use super::memo::Memo;
use super::merge::merge;
use super::placement::{RuntimeLink, RuntimePlace};
use super::resources::{Embedded, Format, is_joinable, join};
use super::rewrite::{ArchiveRewrite, InputRange};
use crate::jvm::{Lookup, OBJECT};
use crate::store::manifest::{MANIFEST, Manifest};
use crate::store::{
    Archive, Blob, Digest, FileKind, Product, StagedFile, Stamp, has_extension, same_content, split_path,
};
use crate::weave::{ClassOrigin, Placement};
use crate::{Error, Result};

/// An archive that is ready to be rewritten.
struct Opened<'a> {
    archive: Archive,
    parts: &'a [InputRange],
    /// Its file, which is the job's result if nothing changes.
    path: &'a Path,
    mode: Option<u32>,
    /// The path of the result within the output's directory.
    target: &'a str,
}

impl Run<'_> {
    /// `table` names the cached classes of the job's previous output, if that is intact.
    pub(super) fn make(&self, job: &Job<'_>, table: Option<Digest>) -> Result<Made> {
        let made = match &job.work {
            Work::Merge { link } => return self.make_merged(job, link, table),
            Work::Archive { link, unsign } => return self.make_mirrored(job, link, *unsign, table),
            Work::Launcher { link } => return self.make_mirrored(job, link, false, table),
            Work::Class => self.make_class(job, None),
            Work::Descriptor(place) => self.make_class(job, place.as_ref()),
            Work::Resource => self.make_resource(job),
            Work::Runtime(place) => {
                let staged =
                    place.files()?.into_iter().map(|(path, bytes)| self.output.stage_bytes(path, &bytes, None));
                Ok(Made { products: staged.collect::<Result<_>>()?, ..Made::default() })
            }
        };
        self.meter.advance(job.size());
        made
    }

    /// The paths that a file gets: its own, unless it is a resource of a package that `rename` moves.
    fn targets(&self, job: &Job<'_>, lookup: &Lookup<'_>) -> Result<Vec<String>> {
        let relocation = self.weaver.in_program(lookup, |program| program.relocation())?;
        let holder = job.inputs[0].file.directory.as_deref();
        Ok(match holder.and_then(|holder| relocation.placement(holder, &job.target)) {
            Some(Placement { new, stays }) => stays.then(|| job.target.clone()).into_iter().chain(new).collect(),
            None => vec![job.target.clone()],
        })
    }

    fn make_resource(&self, job: &Job<'_>) -> Result<Made> {
        let (first, lookup, mut summary) = (job.inputs[0], self.hierarchy.lookup(), Summary::default());
        let format = Format::of(&job.target).filter(|format| format.concerns(self.weaver));
        let content = if job.inputs.len() > 1 && is_joinable(&job.target) {
            join(&job.target, &job.inputs.iter().map(|input| input.file.read()).collect::<Result<Vec<_>>>()?)?
        } else if format.is_some() {
            only_input(job)?.file.read()?
        } else {
            return self.make_plain_resource(job, None);
        };
        let Some(format) = format else { return self.make_plain_resource(job, Some(content)) };
        let errors = format.broken_links(self.weaver, &lookup, &job.target, &content)?;
        summary.findings.notes.extend(errors.into_iter().map(|note| (job.source(), note)));
        let rewritten = self.weaver.in_program(&lookup, |program| format.rewritten(program, &job.target, &content));
        let new = rewritten.map_err(|error| error.in_file(job.source()))?;
        let (target, content) = new.unwrap_or((job.target.clone(), content));
        let products = vec![self.output.stage_bytes(target, &content, first.stamp.mode)?];
        Ok(Made { products, summary, answers: lookup.into_answers(), table: None })
    }

    /// A resource of no known format. `joined` is its content, if that comes from several inputs.
    fn make_plain_resource(&self, job: &Job<'_>, joined: Option<Vec<u8>>) -> Result<Made> {
        let Input { file, stamp } = if joined.is_some() { job.inputs[0] } else { only_input(job)? };
        let (lookup, mut summary, mut content) = (self.hierarchy.lookup(), Summary::default(), joined);
        if let Some(kind) = Embedded::of(&job.target, stamp.size).filter(|_| self.weaver.renames()) {
            let old = content.clone().map_or_else(|| file.read(), Ok)?;
            let followed = self.weaver.in_program(&lookup, |program| kind.follow(program, &old));
            let followed = followed.map_err(|error| error.in_file(job.source()))?;
            summary.findings.notes.extend(followed.note.map(|note| (job.source(), note)));
            content = followed.content.or(content);
        }
        let stage = |target| match &content {
            Some(content) => self.output.stage_bytes(target, content, stamp.mode),
            None => self.output.stage_copy(target, &file.path, stamp),
        };
        let products = self.targets(job, &lookup)?.into_iter().map(stage).collect::<Result<_>>()?;
        Ok(Made { products, summary, answers: lookup.into_answers(), table: None })
    }

    fn make_mirrored(&self, job: &Job<'_>, link: &RuntimeLink, unsign: bool, table: Option<Digest>) -> Result<Made> {
        let (Input { file, stamp }, lookup) = (only_input(job)?, self.hierarchy.lookup());
        let archive = self.overlay.apply(Archive::open(&file.path)?, &file.path)?;
        let (parts, targets) = (&InputRange::whole(&archive, file.input_name()), self.targets(job, &lookup)?);
        let mut opened = Opened { archive, parts, path: &file.path, mode: stamp.mode, target: &targets[0] };
        let mut made = self.make_archive(job, &opened, link, unsign, table)?;
        for target in &targets[1..] {
            opened.target = target;
            made.products.extend(self.make_archive(job, &opened, link, unsign, None)?.products);
        }
        made.answers.extend(lookup.into_answers());
        Ok(made)
    }

    fn make_class(&self, job: &Job<'_>, runtime: Option<&RuntimePlace>) -> Result<Made> {
        let input @ Input { file, stamp } = only_input(job)?;
        let source = ClassOrigin { input_name: file.input_name(), entry_path: &job.target };
        let mut summary = Summary { findings: Findings { seen: 1, ..Findings::default() }, ..Summary::default() };
        let lookup = self.hierarchy.lookup();
        let is_descriptor = matches!(job.work, Work::Descriptor(_));
        let module = ModuleClasses::InDirectories;
        let modules = if is_descriptor { added_jdk_modules(self.weaver, &lookup, module)? } else { Default::default() };
        let mut answers = lookup.into_answers();
        if !self.weaver.may_change(source) && runtime.is_none() && modules.is_empty() {
            return Ok(Made { products: vec![self.copy(job, input)?], summary, answers, table: None });
        }
        let original = file.read()?;
        let woven = self.weave(&original, source);
        let verdict = &woven.verdict;
        summary.findings.transformed = 1;
        summary.findings.count(verdict, file.path.display());
        summary.needs.extend(verdict.needs_runtime_at().map(|root| RuntimePlace::Classes(root.to_owned())));

        let mut bytes = woven.rewritten.unwrap_or(original);
        if let Some(place) = runtime {
            bytes = linked(&bytes, place).map_err(|error| error.in_file(file.path.display()))?.unwrap_or(bytes);
        }
        bytes = requiring(&bytes, &modules).map_err(|error| error.in_file(file.path.display()))?.unwrap_or(bytes);
        answers.extend(woven.answers);
        let own = (verdict.fate != Fate::Removed).then(|| (verdict.moved.as_ref().unwrap_or(&job.target), &bytes));
        let files = own.into_iter().chain(verdict.generated.iter().zip(&woven.generated));
        let products = files.map(|(path, bytes)| self.output.stage_bytes(path.clone(), bytes, stamp.mode));
        Ok(Made { products: products.collect::<Result<_>>()?, summary, answers, table: None })
    }

    fn make_merged(&self, job: &Job<'_>, link: &RuntimeLink, table: Option<Digest>) -> Result<Made> {
        // A directory of jars stands for all the jars in and below it. Among classes, a jar is a resource.
        let is_jar_folder = |position| {
            let mut files = job.inputs.iter().map(|it| it.file).filter(|file| file.input == position);
            files.clone().any(|file| has_extension(file.relative.as_bytes(), "jar") && !file.relative.contains('/'))
                && files.all(|file| file.kind != FileKind::Class)
        };
        let is_unpacked = |Input { file, .. }: &Input<'_>| {
            let are_jars = [&job.target, &file.relative].iter().all(|name| has_extension(name.as_bytes(), "jar"));
            file.kind == FileKind::Archive && (file.directory.is_none() || are_jars && is_jar_folder(file.input))
        };
        let (shown, mut findings) = (self.output.path(&job.target), Findings::default());
        let temporary;
        let path = &match &self.output.staging {
            Some(staging) => staging.fresh_path(),
            None => {
                temporary = tempfile::tempdir().map_err(|cause| Error::io(std::env::temp_dir(), cause))?;
                temporary.path().join("merged")
            }
        };
        let merged = merge(&job.inputs, is_unpacked, self, self.create(path.clone(), job)?, &mut findings);
        let parts = &merged.map_err(|error| error.in_file(shown.display()))?;
        let blob = Blob::open(path).map_err(|cause| Error::io(&shown, cause))?;
        let archive = Archive::new(blob, shown.display().to_string())?;
        let opened = Opened { archive, parts, path, mode: None, target: &job.target };
        let mut made = self.make_archive(job, &opened, link, false, table)?;
        made.summary.findings.absorb(&findings);
        Ok(made)
    }

    fn make_archive(
        &self,
        job: &Job<'_>,
        opened: &Opened<'_>,
        link: &RuntimeLink,
        unsign: bool,
        table: Option<Digest>,
    ) -> Result<Made> {
        let (target, name) = (opened.target.to_owned(), split_path(opened.target).1);
        let old_table = self.cache.zip(table).and_then(|(cache, name)| cache.table(&name));
        let has_previous = old_table.is_some() && !self.output.is_read_only();
        let previous = if has_previous { Archive::open(&self.output.path(&target)).ok() } else { None };
        let memo = self.cache.map(|_| Memo::new(old_table.unwrap_or_default()));
        let Opened { archive, parts, path, mode, .. } = opened;
        let link = link.clone().suited_to(archive, name);
        let rewrite = ArchiveRewrite {
            run: self,
            archive,
            name,
            parts,
            within: "",
            memo: memo.as_ref(),
            previous: previous.as_ref(),
            link,
            unsign,
            is_launcher: matches!(job.work, Work::Launcher { .. }),
            files: &job.inputs,
        };
        let shown = self.output.path(&target);
        let (product, rewritten) = match &self.output.staging {
            Some(staging) => {
                let rewritten = rewrite.write(&|| self.create(staging.fresh_path(), job));
                let (sink, rewritten) = rewritten.map_err(|error| error.in_file(shown.display()))?;
                let product = match sink.map(StagedFile::into_path) {
                    Some(written) => self.output.stage_file(target, &written, *mode)?,
                    None => self.output.stage_copy(target, path, &Stamp::of(path)?)?,
                };
                (product, rewritten)
            }
            None => {
                let (_, rewritten) =
                    rewrite.write(&|| Ok(io::sink())).map_err(|error| error.in_file(shown.display()))?;
                (Product { target, staged: None }, rewritten)
            }
        };
        let needs = rewritten.needs.into_iter().filter(|place| *place == RuntimePlace::Outside).collect();
        let mut findings = rewritten.findings;
        if !findings.tally.undecided.is_empty() && self.holds_its_class_path(archive)? {
            findings.leave_out_undecided(archive.label());
        }
        if job.inputs.iter().all(|input| self.options.places.contains_key(&input.file.input)) {
            findings.quiet_packs(self.weaver.rules());
        }
        let summary = Summary { findings, needs, signed: rewritten.signed };
        let new_table = memo.and_then(Memo::into_table);
        let table = self.cache.zip(new_table.as_ref()).and_then(|(cache, table)| cache.add_table(table));
        Ok(Made { products: vec![product], summary, answers: new_table.unwrap_or_default().answers, table })
    }

    /// Whether it is a Spring Boot jar, whose launcher loads nothing from outside it but the JDK. A war's server and
    /// Boot's `PropertiesLauncher` do.
    fn holds_its_class_path(&self, archive: &Archive) -> Result<bool> {
        let Some(manifest) = archive.find(MANIFEST) else { return Ok(false) };
        let manifest = Manifest::parse(&manifest.read()?);
        let is_launcher =
            |class: String| class.starts_with("org.springframework.boot.loader.") && class.ends_with(".JarLauncher");
        // With no JDK at hand, its classes are missing too.
        Ok(manifest.get("Main-Class").is_some_and(is_launcher)
            && manifest.class_path().is_empty()
            && self.hierarchy.lookup().header(OBJECT)?.is_some())
    }

    fn copy(&self, job: &Job<'_>, input: Input<'_>) -> Result<Product> {
        self.output.stage_copy(job.target.clone(), &input.file.path, input.stamp)
    }

    fn create(&self, staged: PathBuf, job: &Job<'_>) -> Result<StagedFile> {
        StagedFile::create(staged).map_err(|cause| Error::io(self.output.path(&job.target), cause))
    }
}

/// The job's first input, provided that any others hold the same.
fn only_input<'a>(job: &Job<'a>) -> Result<Input<'a>> {
    let first = job.inputs[0];
    for other in &job.inputs[1..] {
        let (one, another) = (&first.file.path, &other.file.path);
        let is_same = || same_content(File::open(one)?, File::open(another)?, first.stamp.size);
        if first.stamp.size != other.stamp.size || !is_same().map_err(|cause| Error::io(another, cause))? {
            let (one, another) = (one.display(), another.display());
            return Err(Error::refused(format!(
                "{} would be written twice, from both {one} and {another}, which differ",
                job.target
            )));
        }
    }
    Ok(first)
}
