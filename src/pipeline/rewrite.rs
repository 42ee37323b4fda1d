//! Rewriting one archive: runs of entries are worked on by any thread, and assembled in their order.

use std::collections::BTreeSet;

use super::Run;
use super::descriptor::module_root;
use super::findings::Findings;
use super::job::Input;
use super::memo::Memo;
use super::placement::{RuntimeLink, RuntimePlace};
use super::resources::Format;
use super::signing::Signed;
use crate::store::manifest::{is_manifest, is_signature};
use crate::store::{Archive, Entry, FileKind};

/// A stretch of an archive's entries that came from one input. Only a merged archive has several.
pub struct InputRange {
    pub first_entry: usize,
    pub input_name: String,
    /// What precedes an entry's name in messages.
    pub label: String,
}

pub struct ArchiveRewrite<'a> {
    pub run: &'a Run<'a>,
    pub archive: &'a Archive,
    /// The name of the archive's file.
    pub name: &'a str,
    pub parts: &'a [InputRange],
    /// The path of a nested archive within the input; empty for the input itself.
    pub within: &'a str,
    pub memo: Option<&'a Memo>,
    /// What the last run made of this archive, from which the memo's classes are copied.
    pub previous: Option<&'a Archive>,
    pub link: RuntimeLink,
    /// Whether the signature must go even if nothing else changes.
    pub unsign: bool,
    /// Whether it must reach the runtime for the sake of other archives.
    pub is_launcher: bool,
    /// The input files whose patches it may have had.
    pub files: &'a [Input<'a>],
}

pub struct Rewritten {
    pub findings: Findings,
    pub needs: BTreeSet<RuntimePlace>,
    pub signed: Option<Signed>,
}

/// What entries near an archive's start depend on, and only its end can tell.
///
/// A first pass goes by what it has seen so far, which is nearly always right. Where it was not, it is repeated.
#[derive(Default)]
pub struct PassPlan {
    pub needs: BTreeSet<RuntimePlace>,
    /// Nested archives, by entry, that must lose their signature.
    pub unsign: BTreeSet<usize>,
}

/// What an entry is to the rewriting. All but `Plain` entries have a run to themselves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Nested,
    Descriptor,
    Manifest,
    /// Any other resource that names classes.
    Listing(Format),
    Signature,
    /// `INDEX.LIST`, which makes the JVM ignore `Class-Path` and any package that it does not list.
    JarIndex,
    Runtime(RuntimePlace),
}

impl Role {
    pub fn of(entry: Entry<'_>) -> Self {
        let path = entry.path();
        if let Some(place) = RuntimePlace::of_runtime_file(&path) {
            return Self::Runtime(place);
        }
        match entry.kind() {
            FileKind::Archive => Self::Nested,
            FileKind::Class if module_root(&path).is_some() => Self::Descriptor,
            FileKind::Resource if is_manifest(entry.name()) => Self::Manifest,
            FileKind::Resource if is_signature(entry.name()) => Self::Signature,
            FileKind::Resource if let Some(format) = Format::of(&path) => Self::Listing(format),
            FileKind::Resource if path == "META-INF/INDEX.LIST" => Self::JarIndex,
            _ => Self::Plain,
        }
    }
}

impl ArchiveRewrite<'_> {
    pub fn part_of(&self, entry: usize) -> &InputRange {
        &self.parts[self.parts.partition_point(|part| part.first_entry <= entry).saturating_sub(1)]
    }

    /// The entry as messages name it.
    pub fn place_of(&self, entry: usize) -> impl std::fmt::Display {
        std::fmt::from_fn(move |f| write!(f, "{}{}", self.part_of(entry).label, self.archive.entry(entry).path()))
    }
}

impl InputRange {
    pub fn whole(archive: &Archive, name: &str) -> [Self; 1] {
        [Self { first_entry: 0, input_name: name.to_owned(), label: format!("{}!", archive.label()) }]
    }
}
