//! Putting an archive together from its pieces, and adjusting what describes it: the manifest, the signature, the
//! module descriptor and the runtime.

use super::in_order::in_order;
use super::placement::{Nesting, RuntimeLink, RuntimePlace};
use crate::store::{ArchiveWriter, Blob, CentralRecord, Entry, Sink, runs};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::descriptor::{ModuleClasses, added_jdk_modules, linked, module_root, requiring};
use super::findings::Findings;
use super::osgi::{self, CARRIED_RUNTIME, RuntimeCopy};
use super::piece::{Content, Piece};
use super::replay::{EarlierPass, Taken};
use super::rewrite::{ArchiveRewrite, PassPlan, Rewritten, Role};
use super::signing::{Signed, dragged_along, is_signed};
use crate::rules::RuntimeChoice;
use crate::store::manifest::{MANIFEST, Manifest, is_manifest};
use crate::{Error, Result};

impl ArchiveRewrite<'_> {
    /// `open` is called, once for each pass, only when something is found to change. No sink comes back if the archive
    /// stays byte for byte as it is.
    pub fn write<W: Sink>(&self, open: &(dyn Fn() -> Result<W> + Sync)) -> Result<(Option<W>, Rewritten)> {
        let runs = runs(self.archive, |entry| Role::of(entry) != Role::Plain);
        let nesting = Nesting::new(self.archive, self.name, self.link.clone());
        let (mut known, mut earlier) = (PassPlan::default(), None::<EarlierPass<'_>>);
        loop {
            let mut assembler = ArchiveAssembler::new(self, &known, open)?;
            let produce = |index: usize| match &earlier {
                Some(earlier) if !self.is_revised(runs[index].start, &known) => earlier.piece(index),
                _ => self.work_on(runs[index].clone(), &nesting, &known),
            };
            in_order(runs.len(), produce, |index, piece| {
                if earlier.is_none() {
                    self.report_progress(&runs[index]);
                }
                assembler.take(runs[index].clone(), piece)
            })?;
            let Some(better) = assembler.revised_plan() else { return assembler.finish() };
            earlier = Some(assembler.abandon()?);
            known = better;
        }
    }

    fn report_progress(&self, run: &Range<usize>) {
        if self.within.is_empty() {
            self.run.meter.advance(run.clone().map(|index| self.archive.entry(index).packed_size()).sum());
        }
    }
}

pub struct ArchiveAssembler<'a, 'p, W> {
    rewrite: &'a ArchiveRewrite<'a>,
    known: &'a PassPlan,
    open: &'a (dyn Fn() -> Result<W> + Sync),
    /// `None` until something changes. The runs that came before wait, and are copied then.
    writer: Option<ArchiveWriter<W>>,
    waiting: Vec<Range<usize>>,
    changed: bool,
    is_signed: bool,
    findings: Findings,
    needs: BTreeSet<RuntimePlace>,
    /// Places that were taken to need no runtime when an entry was written.
    denied: BTreeSet<RuntimePlace>,
    added: Vec<(String, usize)>,
    vacated: BTreeSet<usize>,
    directories: Vec<String>,
    signed_entries: Vec<(usize, Signed)>,
    taken: Vec<Taken<'p>>,
}

impl<'a, 'p, W: Sink> ArchiveAssembler<'a, 'p, W> {
    pub fn new(
        rewrite: &'a ArchiveRewrite<'a>,
        known: &'a PassPlan,
        open: &'a (dyn Fn() -> Result<W> + Sync),
    ) -> Result<Self> {
        let (waiting, findings, denied, added, vacated, signed_entries) = Default::default();
        let (mut needs, is_signed) = (known.needs.clone(), is_signed(rewrite.archive));
        needs.extend(rewrite.is_launcher.then_some(RuntimePlace::Outside));
        let (writer, changed) =
            (None, rewrite.is_launcher || rewrite.run.overlay.patches(rewrite.files, rewrite.within));
        let mut assembler = Self {
            rewrite,
            known,
            open,
            writer,
            waiting,
            changed,
            is_signed,
            findings,
            needs,
            denied,
            added,
            vacated,
            directories: Vec::new(),
            signed_entries,
            taken: Vec::new(),
        };
        if rewrite.unsign || changed {
            assembler.start()?;
        }
        Ok(assembler)
    }

    pub fn take(&mut self, run: Range<usize>, mut piece: Piece<'p>) -> Result<()> {
        self.findings.absorb(&piece.findings);
        self.needs.extend(piece.needs.iter().cloned());
        self.added.extend_from_slice(&piece.added);
        self.vacated.extend(&piece.vacated);
        self.directories.extend_from_slice(&piece.directories);
        self.signed_entries.extend(piece.signed.clone().map(|signed| (run.start, signed)));
        self.changed |= !matches!(piece.content, Content::Same);
        if self.changed && self.writer.is_none() {
            self.start()?;
        }
        let mut entries = None;
        match (&mut self.writer, &mut piece.content) {
            (None, _) => self.waiting.push(run),
            (Some(writer), Content::Finished(batch)) => entries = Some(writer.append(std::mem::take(batch))?),
            (_, Content::Draft(content)) => self.pass_on(run, Some(content.clone()))?,
            (_, Content::Same) => self.pass_on(run, None)?,
        }
        self.taken.push(Taken { piece, entries });
        Ok(())
    }

    fn abandon(self) -> Result<EarlierPass<'p>> {
        let written = self.writer.map_or_else(|| Ok(Blob::in_memory(Vec::new())), ArchiveWriter::abandon)?;
        Ok(EarlierPass { pieces: self.taken, written })
    }

    fn start(&mut self) -> Result<()> {
        let archive = self.rewrite.archive;
        let mut writer = ArchiveWriter::like(archive, (self.open)()?)?;
        if !archive.entries().any(|entry| is_manifest(entry.name()))
            && let Some(url) = self.class_path_addition()
        {
            let mut manifest = Manifest::default();
            manifest.extend_class_path(url);
            writer.add(
                MANIFEST.as_bytes(),
                CentralRecord::FILE,
                &manifest.to_bytes(),
                self.rewrite.run.packing(false),
            )?;
        }
        self.writer = Some(writer);
        std::mem::take(&mut self.waiting).into_iter().try_for_each(|run| self.pass_on(run, None))
    }

    /// Writes a run that the rules left as it was, or else changed to `draft`.
    fn pass_on(&mut self, run: Range<usize>, draft: Option<Vec<u8>>) -> Result<()> {
        let entry = self.rewrite.archive.entry(run.start);
        let content = match Role::of(entry) {
            Role::Signature if self.is_signed => return Ok(()),
            Role::JarIndex if self.is_needed(self.rewrite.link.place_for("")) => return Ok(()),
            Role::Runtime(place) if self.is_needed(place.clone()) => return Ok(()),
            Role::Manifest => self.manifest(entry, draft)?,
            Role::Descriptor => self.descriptor(entry, draft).map_err(|error| error.in_file(entry))?,
            _ => draft,
        };
        let writer = self.writer.as_mut().expect("runs are passed on only after the start");
        match content {
            Some(content) => writer.add(entry.name(), entry.record, &content, self.rewrite.packing(entry)),
            None => writer.copy(self.rewrite.archive, run),
        }
    }

    fn manifest(&mut self, entry: Entry<'_>, draft: Option<Vec<u8>>) -> Result<Option<Vec<u8>>> {
        let mut manifest = Manifest::parse(&draft.clone().map_or_else(|| entry.read(), Ok)?);
        let url = self.class_path_addition();
        url.inspect(|url| manifest.extend_class_path(url));
        if self.is_signed {
            manifest.remove_digests();
        }
        let is_linked = manifest.is_bundle() && self.link_bundle(&mut manifest)?;
        Ok(if url.is_some() || self.is_signed || is_linked { Some(manifest.to_bytes()) } else { draft })
    }

    /// Returns whether that changes the manifest.
    fn link_bundle(&mut self, manifest: &mut Manifest) -> Result<bool> {
        let ArchiveRewrite { run, archive, link, memo, .. } = self.rewrite;
        let copy = match link {
            _ if run.options.classes_only => return Ok(false),
            RuntimeLink::Inherited => return Ok(false),
            RuntimeLink::Embed => RuntimeCopy::AmongClasses,
            RuntimeLink::Jar(_) if run.options.runtime != Some(RuntimeChoice::Jar) => RuntimeCopy::Carried,
            RuntimeLink::Jar(_) | RuntimeLink::Provided => RuntimeCopy::Installed,
        };
        let needs_runtime = self.is_needed(link.place_for(""));
        if needs_runtime {
            osgi::link_runtime(manifest, archive, copy);
            self.needs.extend((copy == RuntimeCopy::Carried).then(|| RuntimePlace::Jar(CARRIED_RUNTIME.to_owned())));
        }
        let lookup = run.hierarchy.lookup();
        let needs_others = osgi::import_on_demand(manifest, archive, &run.weaver.added_dependencies(&lookup)?);
        if let Some(memo) = memo {
            memo.depend_on(lookup.into_answers());
        }
        Ok(needs_runtime || needs_others)
    }

    fn descriptor(&mut self, entry: Entry<'_>, mut draft: Option<Vec<u8>>) -> Result<Option<Vec<u8>>> {
        let lookup = self.rewrite.run.hierarchy.lookup();
        let modules =
            added_jdk_modules(self.rewrite.run.weaver, &lookup, ModuleClasses::InArchive(self.rewrite.archive))?;
        if let Some(memo) = self.rewrite.memo {
            memo.depend_on(lookup.into_answers());
        }
        if !modules.is_empty() {
            draft = requiring(&draft.clone().map_or_else(|| entry.read(), Ok)?, &modules)?.or(draft);
        }
        let place = self.rewrite.link.place_for(module_root(&entry.path()).unwrap_or_default());
        if self.rewrite.link == RuntimeLink::Inherited || !self.is_needed(place.clone()) {
            return Ok(draft);
        }
        Ok(linked(&draft.clone().map_or_else(|| entry.read(), Ok)?, &place)?.or(draft))
    }

    fn class_path_addition(&mut self) -> Option<&'a str> {
        let RuntimeLink::Jar(url) = &self.rewrite.link else { return None };
        self.is_needed(RuntimePlace::Outside).then_some(url)
    }

    fn is_needed(&mut self, place: RuntimePlace) -> bool {
        let is_needed = self.needs.contains(&place);
        self.denied.extend((!is_needed).then_some(place));
        is_needed
    }

    /// What another pass must know, if this one went by something that turned out wrong.
    pub fn revised_plan(&self) -> Option<PassPlan> {
        let unsign =
            dragged_along(&self.signed_entries.iter().map(|(entry, signed)| (*entry, signed)).collect::<Vec<_>>());
        let has_launcher = || self.rewrite.archive.entries().any(|entry| self.rewrite.is_launcher_entry(entry));
        let misled_launcher = self.needs != self.known.needs && has_launcher();
        let was_wrong =
            misled_launcher || !self.denied.is_disjoint(&self.needs) || !unsign.is_subset(&self.known.unsign);
        was_wrong.then(|| PassPlan { needs: self.needs.clone(), unsign: &unsign | &self.known.unsign })
    }

    pub fn finish(mut self) -> Result<(Option<W>, Rewritten)> {
        let archive = self.rewrite.archive;
        self.check_added_paths()?;
        let mut sink = None;
        if let Some(mut writer) = self.writer.take() {
            let new_paths = self.added.iter().map(|(path, _)| path).chain(&self.directories);
            writer.add_directories(archive, new_paths.map(String::as_str))?;
            for place in Nesting::copies(&self.needs) {
                for (path, bytes) in place.files()? {
                    writer.add(path.as_bytes(), CentralRecord::FILE, &bytes, self.rewrite.run.packing(false))?;
                }
            }
            sink = Some(writer.finish()?);
            self.warn_of_losses();
        }
        let signed = self.is_signed.then(|| Signed::of(archive, self.changed, self.rewrite.unsign));
        Ok((sink, Rewritten { findings: self.findings, needs: self.needs, signed }))
    }

    fn warn_of_losses(&mut self) {
        let archive = self.rewrite.archive;
        if self.is_signed {
            let cause = if self.changed {
                "its contents changed"
            } else {
                "it shares a package with a jar whose signature was removed"
            };
            self.findings.warn(archive.label(), format!("its signature was removed, because {cause}"));
        }
        self.findings.warn_of_duplicates(archive);
    }

    fn check_added_paths(&self) -> Result<()> {
        let mut sources = BTreeMap::new();
        for (path, source) in &self.added {
            let existing = self.rewrite.archive.position(path).filter(|entry| !self.vacated.contains(entry));
            if let Some(other) = sources.insert(path, *source).or(existing) {
                let (one, other) = (self.rewrite.place_of(*source), self.rewrite.place_of(other));
                return Err(Error::refused(format!("{path} would be written twice, from both {one} and {other}")));
            }
        }
        Ok(())
    }
}
