//! The work on one run of an archive's entries, which any thread may do.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::class::{ClassResult, Fate};
use super::findings::Findings;
use super::memo::{Memo, NewResult};
use super::placement::{Nesting, RuntimeLink, RuntimePlace};
use super::quarkus;
use super::resources::{Embedded, Format};
use super::rewrite::{ArchiveRewrite, InputRange, PassPlan, Role};
use super::signing::Signed;
use crate::Result;
use crate::store::{Batch, Entry, FileKind, Packed, Packing, Span, split_path};
use crate::weave::{ClassOrigin, Placement};

#[derive(Clone, Default)]
pub struct Piece<'a> {
    pub content: Content<'a>,
    pub findings: Findings,
    pub needs: BTreeSet<RuntimePlace>,
    /// New paths, each with the entry that gave rise to it.
    pub added: Vec<(String, usize)>,
    /// Entries that were removed or renamed.
    pub vacated: Vec<usize>,
    /// The new paths of directories. Several may move to one.
    pub directories: Vec<String>,
    /// Of a nested archive.
    pub signed: Option<Signed>,
}

#[derive(Clone, Default)]
pub enum Content<'a> {
    /// The rules change nothing here.
    #[default]
    Same,
    Finished(Batch<'a>),
    /// A changed manifest or module descriptor, which may have to change further for the runtime's sake.
    Draft(Vec<u8>),
}

impl<'a> ArchiveRewrite<'a> {
    pub fn work_on(&self, run: Range<usize>, nesting: &Nesting, known: &PassPlan) -> Result<Piece<'a>> {
        let first = self.archive.entry(run.start);
        match Role::of(first) {
            Role::Plain => self.classes(run),
            _ if self.run.leaves_out(&first.path()) => Ok(Piece::default()),
            Role::Nested => self.nested(run.start, nesting, known),
            Role::Descriptor => self.descriptor(run.start),
            Role::Manifest => self.resource(run.start, Format::Manifest),
            Role::Listing(format) if format.concerns(self.run.weaver) => self.resource(run.start, format),
            Role::Listing(_) | Role::Signature | Role::JarIndex | Role::Runtime(_) => Ok(Piece::default()),
        }
    }

    /// Whether the piece that starts with this entry may differ from an earlier pass's, now that more is `known`.
    pub fn is_revised(&self, index: usize, known: &PassPlan) -> bool {
        known.unsign.contains(&index) || self.is_launcher_entry(self.archive.entry(index))
    }

    pub fn is_launcher_entry(&self, entry: Entry<'_>) -> bool {
        quarkus::is_launcher(&entry.path(), |path| self.archive.find(path).is_some())
    }

    fn classes(&self, run: Range<usize>) -> Result<Piece<'a>> {
        let mut piece = Piece::default();
        let mut candidates = Vec::with_capacity(run.len());
        for (index, entry) in run.clone().map(|index| (index, self.archive.entry(index))) {
            let path = entry.path();
            if entry.kind() == FileKind::Class && !self.run.passes_over(&path) {
                piece.findings.seen += 1;
                candidates.extend(self.run.weaver.may_change(self.source(index, &path)).then_some(index));
            }
        }
        let placements = self.placements(run.clone())?;
        let followed = self.follow_names(run.clone(), &mut piece.findings)?;
        if candidates.is_empty() && placements.is_empty() && followed.is_empty() {
            return Ok(piece);
        }
        let span = Span::read(self.archive, run.clone())?;
        let size: u64 = run.clone().map(|index| self.archive.entry(index).size()).sum();
        let mut batch = Batch::with_capacity(size.min(1 << 20) as usize * 3 / 2);
        let (mut new_results, mut buffer, mut changed) = (Vec::with_capacity(candidates.len()), Vec::new(), false);
        for index in run {
            let entry = self.archive.entry(index);
            let packed = span.packed(entry)?;
            if placements.contains_key(&index) || followed.contains_key(&index) {
                for name in self.place(index, placements.get(&index), &mut piece) {
                    match followed.get(&index) {
                        Some(content) => batch.add(name, entry.record, content, self.packing(entry))?,
                        None => batch.copy(name, entry, packed)?,
                    }
                }
                changed = true;
                continue;
            }
            if candidates.binary_search(&index).is_err() {
                batch.copy(entry.name().into(), entry, packed)?;
                continue;
            }
            let fresh = self.class(index, packed, &mut buffer, &mut batch, &mut piece.findings)?;
            changed |= fresh.verdict.changes_archive();
            self.account(index, &fresh.verdict, &mut piece);
            new_results.push(fresh);
        }
        if let Some(memo) = self.memo {
            memo.insert(new_results);
        }
        piece.content = if changed { Content::Finished(batch) } else { Content::Same };
        Ok(piece)
    }

    /// The new contents of the resources among these entries that name renamed classes.
    fn follow_names(&self, entries: Range<usize>, findings: &mut Findings) -> Result<BTreeMap<usize, Vec<u8>>> {
        let mut contents = BTreeMap::new();
        if !self.run.weaver.renames() || self.run.options.classes_only {
            return Ok(contents);
        }
        let lookup = self.run.hierarchy.lookup();
        for (index, entry) in entries.map(|index| (index, self.archive.entry(index))) {
            let Some(kind) = Embedded::of(&entry.path(), entry.size()) else { continue };
            let content = entry.read()?;
            let followed = self.run.weaver.in_program(&lookup, |program| kind.follow(program, &content));
            let followed = followed.map_err(|error| error.in_file(self.place_of(index)))?;
            findings.notes.extend(followed.note.map(|note| (self.place_of(index).to_string(), note)));
            contents.extend(followed.content.map(|content| (index, content)));
        }
        if let Some(memo) = self.memo {
            memo.depend_on(lookup.into_answers());
        }
        Ok(contents)
    }

    /// Where the resources and directories among these entries go, as far as `rename` moves them.
    fn placements(&self, entries: Range<usize>) -> Result<BTreeMap<usize, Placement>> {
        let mut others = entries.filter(|&index| self.archive.entry(index).kind() != FileKind::Class).peekable();
        if !self.run.weaver.renames() || others.peek().is_none() {
            return Ok(BTreeMap::new());
        }
        let lookup = self.run.hierarchy.lookup();
        let relocation = self.run.weaver.in_program(&lookup, |program| program.relocation())?;
        if let Some(memo) = self.memo {
            memo.depend_on(lookup.into_answers());
        }
        let placement =
            |index| relocation.placement(&self.part_of(index).input_name, &self.archive.entry(index).path());
        Ok(others.filter_map(|index| Some((index, placement(index)?))).collect())
    }

    /// Takes note of where an entry goes, and returns the names to write it under now.
    fn place(&self, index: usize, placement: Option<&Placement>, piece: &mut Piece<'_>) -> Vec<Cow<'a, [u8]>> {
        let entry = self.archive.entry(index);
        let Some(Placement { new, stays }) = placement else { return vec![entry.name().into()] };
        let mut names = Vec::from_iter(stays.then(|| entry.name().into()));
        piece.vacated.extend((!stays).then_some(index));
        if entry.kind() == FileKind::Directory {
            piece.directories.extend_from_slice(new);
        } else {
            piece.added.extend(new.iter().map(|path| (path.clone(), index)));
            names.extend(new.iter().map(|path| path.clone().into_bytes().into()));
        }
        names
    }

    /// Adds what becomes of one class to `batch`.
    fn class(
        &self,
        index: usize,
        packed: Packed<'_>,
        buffer: &mut Vec<u8>,
        batch: &mut Batch<'a>,
        findings: &mut Findings,
    ) -> Result<NewResult> {
        let entry = self.archive.entry(index);
        let path = entry.path();
        let source = self.source(index, &path);
        let key = self.key(packed, entry, source);
        if let Some(fresh) = self.memo.and_then(|memo| memo.get(key, |answer| self.run.still_holds(answer)))
            && let Some(results) = self.previous_results(entry, &fresh.verdict)
        {
            keep_if_unchanged(entry, packed, &fresh.verdict, batch)?;
            for (name, result) in results {
                batch.copy(name, entry, Span::of(result)?.packed(result)?)?;
            }
            return Ok(fresh);
        }
        findings.transformed += 1;
        let woven = self.run.weave(packed.content(buffer)?, source);
        keep_if_unchanged(entry, packed, &woven.verdict, batch)?;
        for (name, bytes) in result_names(entry, &woven.verdict).zip(woven.rewritten.iter().chain(&woven.generated)) {
            batch.add(name, entry.record, bytes, self.packing(entry))?;
        }
        Ok(NewResult { key, verdict: woven.verdict, answers: woven.answers })
    }

    fn previous_results(&self, entry: Entry<'a>, verdict: &ClassResult) -> Option<Vec<(Cow<'a, [u8]>, Entry<'a>)>> {
        if self.run.output.is_read_only() {
            return Some(Vec::new());
        }
        result_names(entry, verdict).map(|name| self.previous?.find(&name).map(|result| (name, result))).collect()
    }

    fn account(&self, index: usize, verdict: &ClassResult, piece: &mut Piece<'_>) {
        piece.findings.count(verdict, self.place_of(index));
        piece.needs.extend(verdict.needs_runtime_at().map(|root| self.link.place_for(root)));
        piece.added.extend(verdict.moved.iter().chain(&verdict.generated).map(|path| (path.clone(), index)));
        piece.vacated.extend((verdict.moved.is_some() || verdict.fate == Fate::Removed).then_some(index));
    }

    /// The previous output's descriptor may have been changed for the runtime, so it is never copied from there.
    fn descriptor(&self, index: usize) -> Result<Piece<'a>> {
        let entry = self.archive.entry(index);
        let path = entry.path();
        let source = self.source(index, &path);
        let mut piece = Piece { findings: Findings { seen: 1, ..Findings::default() }, ..Piece::default() };
        if self.run.weaver.may_change(source) {
            let span = Span::of(entry)?;
            let key = self.key(span.packed(entry)?, entry, source);
            let is_known = self.memo.is_some_and(|memo| memo.get(key, |answer| self.run.still_holds(answer)).is_some());
            piece.findings.transformed = u64::from(!is_known);
            let woven = self.run.weave(span.packed(entry)?.content(&mut Vec::new())?, source);
            self.account(index, &woven.verdict, &mut piece);
            piece.content = woven.rewritten.map_or(Content::Same, Content::Draft);
            if let Some(memo) = self.memo {
                memo.insert(vec![NewResult { key, verdict: woven.verdict, answers: woven.answers }]);
            }
        }
        Ok(piece)
    }

    fn resource(&self, index: usize, format: Format) -> Result<Piece<'a>> {
        let (entry, mut piece) = (self.archive.entry(index), Piece::default());
        let lookup = self.run.hierarchy.lookup();
        let (path, content) = (entry.path(), entry.read()?);
        let errors = format.broken_links(self.run.weaver, &lookup, &path, &content)?;
        piece.findings.notes.extend(errors.into_iter().map(|note| (self.place_of(index).to_string(), note)));
        let renamed = self.run.weaver.in_program(&lookup, |program| format.rewritten(program, &path, &content));
        let renamed = renamed.map_err(|error| error.in_file(self.place_of(index)))?;
        if let Some(memo) = self.memo {
            memo.depend_on(lookup.into_answers());
        }
        let Some((path, content)) = renamed else {
            return Ok(piece);
        };
        if format == Format::Manifest {
            return Ok(Piece { content: Content::Draft(content), ..piece });
        }
        if path != entry.path() {
            (piece.added, piece.vacated) = (vec![(path.clone(), index)], vec![index]);
        }
        let mut batch = Batch::default();
        batch.add(path.into_bytes().into(), entry.record, &content, self.packing(entry))?;
        Ok(Piece { content: Content::Finished(batch), ..piece })
    }

    /// An archive may also be a resource of a package.
    fn nested(&self, index: usize, nesting: &Nesting, known: &PassPlan) -> Result<Piece<'a>> {
        let (entry, mut piece) = (self.archive.entry(index), Piece::default());
        let bytes = self.rewrite_nested(index, nesting, known, &mut piece)?;
        let placement = self.placements(index..index + 1)?.remove(&index);
        if bytes.is_none() && placement.is_none() {
            return Ok(piece);
        }
        // Spring Boot's launcher can read a nested jar only if it is stored.
        let packing = if entry.is_stored() { Packing::Stored } else { self.packing(entry) };
        let mut batch = Batch::default();
        for name in self.place(index, placement.as_ref(), &mut piece) {
            match &bytes {
                Some(bytes) => batch.add(name, entry.record, bytes, packing)?,
                None => batch.copy(name, entry, Span::of(entry)?.packed(entry)?)?,
            }
        }
        Ok(Piece { content: Content::Finished(batch), ..piece })
    }

    /// The nested archive's new bytes, if it changes.
    fn rewrite_nested(
        &self,
        index: usize,
        nesting: &Nesting,
        known: &PassPlan,
        piece: &mut Piece<'_>,
    ) -> Result<Option<Vec<u8>>> {
        let entry = self.archive.entry(index);
        let Some(archive) = self.archive.nested(entry, self.place_of(index).to_string())? else {
            piece.findings.warn(self.place_of(index), "this is not a zip archive, so it is copied unchanged");
            return Ok(None);
        };
        let path = entry.path();
        let (name, (link, outside)) = (split_path(&path).1, nesting.link(&path));
        let is_launcher = self.is_launcher_entry(entry);
        if is_launcher {
            quarkus::check_rules(self.run.weaver, self.place_of(index))?;
        }
        let previous =
            self.previous.and_then(|outer| outer.nested(outer.find(entry.name())?, path.to_string()).ok()?);
        let rewrite = ArchiveRewrite {
            run: self.run,
            archive: &archive,
            name,
            parts: &InputRange::whole(&archive, name),
            within: &format!("{}{path}!", self.within),
            memo: self.memo,
            previous: previous.as_ref(),
            is_launcher: is_launcher && matches!(link, RuntimeLink::Jar(_)) && known.needs.contains(&outside),
            link: link.suited_to(&archive, name),
            unsign: known.unsign.contains(&index),
            files: self.files,
        };
        let (bytes, rewritten) = rewrite.write(&|| Ok(Vec::new()))?;
        piece.needs.extend(nesting.needs(&path, outside, &rewritten.needs));
        (piece.findings, piece.signed) = (rewritten.findings, rewritten.signed);
        Ok(bytes)
    }

    fn source<'s>(&'s self, index: usize, entry_path: &'s str) -> ClassOrigin<'s> {
        ClassOrigin { input_name: &self.part_of(index).input_name, entry_path }
    }

    fn key(&self, packed: Packed<'_>, entry: Entry<'_>, source: ClassOrigin<'_>) -> crate::store::Digest {
        let names = [self.within, source.input_name, source.entry_path];
        self.memo.map(|_| Memo::key(packed, entry.is_stored(), names)).unwrap_or_default()
    }

    pub fn packing(&self, entry: Entry<'_>) -> Packing {
        self.run.packing(entry.is_stored())
    }
}

fn keep_if_unchanged<'a>(
    entry: Entry<'a>,
    packed: Packed<'_>,
    verdict: &ClassResult,
    batch: &mut Batch<'a>,
) -> Result<()> {
    if verdict.fate == Fate::Unchanged { batch.copy(entry.name().into(), entry, packed) } else { Ok(()) }
}

/// The names of the rewritten class, if it was, and of the generated ones.
fn result_names<'a>(entry: Entry<'a>, verdict: &ClassResult) -> impl Iterator<Item = Cow<'a, [u8]>> {
    let owned = |path: &String| Cow::Owned(path.clone().into_bytes());
    let own_name = || verdict.moved.as_ref().map_or(entry.name().into(), owned);
    (verdict.fate == Fate::Rewritten).then(own_name).into_iter().chain(verdict.generated.iter().map(owned))
}
