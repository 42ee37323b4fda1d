//! Gathering several inputs into one archive, which is then rewritten like any other.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Write;

use foldhash::HashMap;

use super::clashes::{Settlement, Settlements, advice};
use super::descriptor::module_root;
use super::findings::Findings;
use super::in_order::in_order;
use super::job::Input;
use super::resources::join;
use super::rewrite::InputRange;
use super::signing::signs;
use super::{Run, osgi};
use crate::store::manifest::{MANIFEST, Manifest, is_manifest, is_signature};
use crate::store::{Archive, ArchiveWriter, Batch, CentralRecord, Entry, FileKind, Packing, split_path};
use crate::{Error, Result};

/// A file that is to become an entry.
#[derive(Clone, Copy)]
enum MergedFile<'a> {
    File(Input<'a>),
    Entry { archive: &'a Archive, index: usize, from: Input<'a> },
}

/// The items that have one path. The first is written, unless they are joined.
struct Group<'a> {
    path: Cow<'a, str>,
    items: Vec<MergedFile<'a>>,
}

/// Writes `inputs` as one archive. `is_unpacked` says which archives give their entries instead of becoming one.
pub fn merge<'a>(
    inputs: &[Input<'a>],
    is_unpacked: impl Fn(&Input<'_>) -> bool,
    run: &Run<'_>,
    sink: impl Write + Send,
    findings: &mut Findings,
) -> Result<Vec<InputRange>> {
    let patched = |path| run.overlay.apply(Archive::open_sparingly(path)?, path);
    let open = |input: &Input<'a>| is_unpacked(input).then(|| patched(&input.file.path)).transpose();
    let archives = inputs.iter().map(open).collect::<Result<Vec<_>>>()?;
    let mut items = Vec::new();
    for (&from, archive) in inputs.iter().zip(&archives) {
        let Some(archive) = archive else {
            items.push(MergedFile::File(from));
            continue;
        };
        items.extend((0..archive.entries().len()).map(|index| MergedFile::Entry { archive, index, from }));
        findings.warn_of_duplicates(archive);
    }
    items.retain(|item| !run.options.classes_only || is_dexed(&item.path()));
    let manifest = merged_manifest(&items)?;
    let groups = group(leave_out_descriptions(items, manifest.is_multi_release(), findings)?);

    let mut writer = ArchiveWriter::new(sink);
    writer.add(b"META-INF/", CentralRecord::DIRECTORY, &[], Packing::Stored)?;
    writer.add(MANIFEST.as_bytes(), CentralRecord::FILE, &manifest.to_bytes(), run.packing(false))?;
    let (runs, settlements) = (runs_of(&groups), run.options.clashes.compile()?);
    in_order(
        runs.len(),
        |index| pack(runs[index], &settlements, run),
        |_, (batch, found)| {
            findings.absorb(&found);
            writer.append(batch).map(drop)
        },
    )?;
    writer.finish()?;
    Ok(parts(&groups))
}

/// Whether a dexer takes the file at `path`.
pub fn is_dexed(path: &str) -> bool {
    FileKind::of(path.as_bytes()) == FileKind::Class && !path.starts_with("META-INF/") && module_root(path).is_none()
}

/// The manifest that names a main class, or else that of the first input.
fn merged_manifest(items: &[MergedFile<'_>]) -> Result<Manifest> {
    let mut manifests = Vec::new();
    for item in items.iter().filter(|item| is_manifest(item.path().as_bytes())) {
        manifests.push((item.input().file.input, Manifest::parse(&item.read()?)));
    }
    let is_multi_release = manifests.iter().any(|(_, manifest)| manifest.is_multi_release());
    let chosen = manifests.iter().position(|(_, manifest)| manifest.get("Main-Class").is_some());
    let chosen = chosen.or(manifests.iter().position(|(input, _)| *input == 0));
    let mut manifest = chosen.map(|position| manifests.swap_remove(position).1).unwrap_or_default();
    manifest.remove_digests();
    if manifest.is_bundle() {
        let classes = items.iter().filter(|item| item.kind() == FileKind::Class);
        let packages =
            BTreeSet::from_iter(classes.map(|it| split_path(&it.path()).0.trim_end_matches('/').replace('/', ".")));
        osgi::drop_own_imports(&mut manifest, |package| packages.contains(package));
    }
    if is_multi_release {
        manifest.set("Multi-Release", "true");
    }
    Ok(manifest)
}

/// Drops the entries that describe one input and would be false of the whole.
fn leave_out_descriptions<'a>(
    mut items: Vec<MergedFile<'a>>,
    is_multi_release: bool,
    findings: &mut Findings,
) -> Result<Vec<MergedFile<'a>>> {
    let mut classes = items.iter().filter(|item| item.kind() == FileKind::Class).map(MergedFile::label);
    let has_one_module = classes.next().is_none_or(|first| classes.all(|other| other == first));
    let mut single_release = Vec::new();
    for item in items.iter().filter(|item| is_multi_release && is_manifest(item.path().as_bytes())) {
        single_release.extend((!Manifest::parse(&item.read()?).is_multi_release()).then(|| item.label()));
    }
    let signed: BTreeSet<String> =
        items.iter().filter(|item| signs(item.path().as_bytes())).map(MergedFile::label).collect();
    for label in &signed {
        findings
            .warn(label.trim_end_matches('!'), "its signature was removed, because it was merged into a new archive");
    }
    items.retain(|item| {
        let path = item.path();
        if !has_one_module && module_root(&path).is_some() {
            findings
                .leave_out(item, "the module descriptor is left out, because it would not describe the merged archive");
            return false;
        }
        let is_inactive = path.starts_with("META-INF/versions/") && single_release.contains(&item.label());
        let is_replaced = is_manifest(path.as_bytes()) || ["META-INF/", "META-INF/INDEX.LIST"].contains(&&*path);
        !(is_inactive || is_replaced || is_signature(path.as_bytes()) && signed.contains(&item.label()))
    });
    Ok(items)
}

fn group(items: Vec<MergedFile<'_>>) -> Vec<Group<'_>> {
    let (mut groups, mut positions) = (Vec::<Group<'_>>::new(), HashMap::default());
    for item in items {
        let position = *positions.entry(item.path()).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.items.push(item),
            None => groups.push(Group { path: item.path(), items: vec![item] }),
        }
    }
    groups
}

/// Runs of about equal work, of which a few are in memory at a time.
fn runs_of<'g, 'a>(groups: &'g [Group<'a>]) -> Vec<&'g [Group<'a>]> {
    const RUN_BYTES: u64 = 256 << 10;
    const COST_OF_AN_ENTRY: u64 = 1 << 10;
    let mut bytes = 0;
    let ends_run = |group: &Group<'_>| {
        let first = group.items[0];
        bytes += COST_OF_AN_ENTRY + first.entry().map_or(first.input().stamp.size, Entry::packed_size);
        let is_full = bytes > RUN_BYTES;
        bytes = if is_full { 0 } else { bytes };
        is_full
    };
    groups.split_inclusive(ends_run).collect()
}

fn pack<'a>(groups: &'a [Group<'a>], settlements: &Settlements, run: &Run<'_>) -> Result<(Batch<'a>, Findings)> {
    let (mut batch, mut findings) = (Batch::default(), Findings::default());
    for Group { path, items } in groups {
        let (name, first) = (path.as_bytes().into(), items[0]);
        if items.len() > 1 && first.kind() != FileKind::Directory {
            let contents = items.iter().map(MergedFile::read).collect::<Result<Vec<_>>>()?;
            let settlement = settlements.of(path).filter(|_| first.kind() != FileKind::Class);
            if settlement == Some(Settlement::Join) && first.kind() == FileKind::Resource {
                batch.add(name, CentralRecord::FILE, &join(path, &contents)?, run.packing(false))?;
                continue;
            }
            for (other, _) in items.iter().zip(&contents).filter(|(_, content)| **content != contents[0]) {
                if first.kind() == FileKind::Class {
                    return Err(Error::refused(format!(
                        "{path} would be written twice, from both {first} and {other}, which differ"
                    )));
                }
                if settlement == Some(Settlement::KeepFirst) {
                    findings.leave_out(other, &format!("this file is left out, because {first} comes first"));
                } else {
                    let reason = format!(
                        "this file differs from {first}, and the merged archive has room for only one; {}",
                        advice(path)
                    );
                    findings.refuse(other, reason);
                }
            }
        }
        match (first, first.entry()) {
            (_, Some(entry)) => batch.copy_entry(entry)?,
            (_, None) if first.kind() == FileKind::Directory => {
                batch.add(name, CentralRecord::DIRECTORY, &[], Packing::Stored)?
            }
            (_, None) => {
                let like =
                    if first.input().stamp.is_executable() { CentralRecord::EXECUTABLE } else { CentralRecord::FILE };
                let packing = if first.kind() == FileKind::Archive { Packing::Stored } else { run.packing(false) };
                let patched = run.overlay.patched_file(&first.input().file.path)?;
                batch.add(name, like, &patched.map_or_else(|| first.read(), Ok)?, packing)?;
            }
        }
    }
    Ok((batch, findings))
}

/// The first two entries are the manifest and its directory.
fn parts(groups: &[Group<'_>]) -> Vec<InputRange> {
    let mut parts = vec![InputRange { first_entry: 0, input_name: String::new(), label: String::new() }];
    for (position, item) in groups.iter().map(|group| group.items[0]).enumerate() {
        let (input_name, label) = (item.input_name(), item.label());
        if parts.last().is_none_or(|part| part.label != label || part.input_name != input_name) {
            parts.push(InputRange { first_entry: position + 2, input_name: input_name.to_owned(), label });
        }
    }
    parts
}

impl<'a> MergedFile<'a> {
    fn input(&self) -> Input<'a> {
        let (Self::File(input) | Self::Entry { from: input, .. }) = *self;
        input
    }

    fn input_name(&self) -> &'a str {
        self.input().file.input_name()
    }

    fn entry(&self) -> Option<Entry<'a>> {
        let Self::Entry { archive, index, .. } = *self else { return None };
        Some(archive.entry(index))
    }

    fn path(&self) -> Cow<'a, str> {
        self.entry().map_or(Cow::Borrowed(&self.input().file.relative), Entry::path)
    }

    fn kind(&self) -> FileKind {
        self.entry().map_or(self.input().file.kind, Entry::kind)
    }

    /// What precedes the path in messages. It is the same for all items of one archive or directory.
    fn label(&self) -> String {
        match self {
            Self::Entry { archive, .. } => format!("{}!", archive.label()),
            Self::File(Input { file, .. }) => {
                let depth = file.relative.trim_end_matches('/').split('/').count();
                file.path.ancestors().nth(depth).map_or_else(String::new, |root| root.join("").display().to_string())
            }
        }
    }

    fn read(&self) -> Result<Vec<u8>> {
        self.entry().map_or_else(|| self.input().file.read(), Entry::read)
    }
}

impl std::fmt::Display for MergedFile<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.entry() {
            Some(entry) => entry.fmt(f),
            None => self.input().file.path.display().fmt(f),
        }
    }
}
