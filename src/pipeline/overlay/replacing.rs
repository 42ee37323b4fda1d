//! Finds the place of each file of `--overlay` in the inputs.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::patch::Overlay;
use crate::classfile::{ClassView, mutf8};
use crate::pipeline::descriptor::{module_root, with_package};
use crate::store::manifest::{is_manifest, is_signature};
use crate::store::{
    APPLICATION_FOLDERS, Archive, FileKind, Holder, InputFile, application_folder, discover, folders_of, holders,
    is_enclosed, split_path, split_root, version_of,
};
use crate::{Error, Result};

struct OverlayFile {
    /// As messages name it.
    label: String,
    /// `None` for an entry of an archive.
    file: Option<PathBuf>,
    content: Vec<u8>,
}

/// By their paths. Of two with one path, the later overlay's is kept.
type OverlayFiles = BTreeMap<String, OverlayFile>;

pub fn add_overlays(
    files: &mut Vec<InputFile>,
    paths: &[PathBuf],
    excluded: &[PathBuf],
    overlay: &mut Overlay,
) -> Result<()> {
    let holders = if paths.is_empty() { Vec::new() } else { holders(files)? };
    let mut by_name = BTreeMap::<&str, Vec<(&Holder, &str)>>::new();
    for holder in &holders {
        holder.paths.iter().for_each(|path| by_name.entry(split_root(path).1).or_default().push((holder, path)));
    }
    let mut all = OverlayFiles::new();
    for path in paths {
        if read(path, excluded, |name| by_name.contains_key(name), &mut all)? == 0 {
            return Err(Error::refused("this overlay contains no files").in_file(path.display()));
        }
    }
    for (path, new) in &all {
        let namesakes = by_name.get(split_root(path).1).map_or(&[][..], Vec::as_slice);
        check_versions(path, namesakes, &all).map_err(|error| error.in_file(&new.label))?;
        let mut places = replaced(path, namesakes);
        if places.is_empty() {
            let (holder, place) = new_place(path, &holders).ok_or_else(|| {
                Error::refused("the inputs are empty, so there is nowhere to put the overlay's files")
            })?;
            list_package(holder, &place, overlay)?;
            places.push((holder, place));
            overlay.added += 1;
        } else {
            overlay.replaced += 1;
        }
        for (holder, place) in places {
            overlay.add(holder, &place, new.content.clone());
            if holder.archive.is_none() {
                list(files, holder, place, new)?;
            }
        }
    }
    Ok(())
}

/// A module's classes are found only in the packages that its descriptor lists.
fn list_package(holder: &Holder, path: &str, overlay: &mut Overlay) -> Result<()> {
    let package = split_path(split_root(path).1).0.trim_end_matches('/');
    if package.is_empty() || !path.ends_with(".class") {
        return Ok(());
    }
    for descriptor in holder.paths.iter().filter(|it| module_root(it) == Some("")) {
        if let Some(old) = overlay.read_entry(holder, descriptor)?
            && let Some(new) = with_package(&old, package)?
        {
            overlay.add(holder, descriptor, new);
        }
    }
    Ok(())
}

/// Returns how many files the overlay has.
fn read(
    overlay: &Path,
    excluded: &[PathBuf],
    is_in_inputs: impl Fn(&str) -> bool,
    into: &mut OverlayFiles,
) -> Result<usize> {
    let mut count = 0;
    let mut add = |path: &str, file: OverlayFile| -> Result<()> {
        let path = if path.ends_with(".class") { class_path(path, &file)? } else { path.to_owned() };
        into.insert(path, file);
        count += 1;
        Ok(())
    };
    for file in discover(&[overlay.to_owned()], excluded)?.files {
        if file.directory.is_none() && FileKind::of(file.relative.as_bytes()) == FileKind::Archive {
            let archive = Archive::open(&file.path)?;
            // What `jar` adds describes the overlay, and is not meant for the inputs.
            for entry in
                archive.entries().filter(|it| it.kind() != FileKind::Directory && !describes_archive(it.name()))
            {
                add(&entry.path(), OverlayFile { label: entry.to_string(), file: None, content: entry.read()? })?;
            }
        } else if file.kind != FileKind::Directory {
            let (label, content) = (file.path.display().to_string(), file.read()?);
            // A file that is named by itself has the longest end of its path that the inputs have too.
            let given = if file.directory.is_none() { label.replace(MAIN_SEPARATOR, "/") } else { String::new() };
            let mut ends = [""].into_iter().chain(folders_of(&given)).map(|folder| &given[folder.len()..]);
            let path = ends.find(|end| !end.is_empty() && is_in_inputs(end)).unwrap_or(&file.relative);
            add(path, OverlayFile { label, file: Some(file.path.clone()), content })?;
        }
    }
    Ok(count)
}

fn describes_archive(path: &[u8]) -> bool {
    is_manifest(path) || is_signature(path)
}

/// A class goes by the name in it, wherever its file lies.
fn class_path(path: &str, file: &OverlayFile) -> Result<String> {
    let class = ClassView::parse(&file.content).map_err(|error| error.in_file(&file.label))?;
    let name = format!("{}.class", mutf8::text(class.name));
    if !is_enclosed(&name) {
        return Err(Error::refused(format!(
            "the name of the class in this file gives the path {name}, which is outside the output"
        ))
        .in_file(&file.label));
    }
    Ok(if split_root(path).1 == name { path.to_owned() } else { name })
}

/// Every copy of a class is replaced, as any of them may be loaded. Of a resource, the first is.
fn replaced<'h>(path: &str, namesakes: &[(&'h Holder, &str)]) -> Vec<(&'h Holder, String)> {
    let is_whole_path = APPLICATION_FOLDERS.iter().any(|folder| path.starts_with(folder));
    let is_meant = |other: &str| if is_whole_path { other == path } else { version_of(other) == version_of(path) };
    let meant =
        namesakes.iter().filter(|(_, other)| is_meant(other)).map(|&(holder, other)| (holder, other.to_owned()));
    let is_class = path.ends_with(".class") && split_path(path).1 != "module-info.class";
    meant.take(if is_class { usize::MAX } else { 1 }).collect()
}

/// A newer JVM would go on loading a later version of the class, and the patch would do nothing there.
fn check_versions(path: &str, namesakes: &[(&Holder, &str)], all: &OverlayFiles) -> Result<()> {
    let name = split_root(path).1;
    for (holder, other) in namesakes.iter().filter(|_| version_of(path).is_empty()) {
        let versioned = format!("{}{name}", version_of(other));
        if versioned != name && !all.contains_key(&versioned) {
            let cause = format!(
                "{} also has {other}, which a newer JVM loads instead; add {versioned} to the overlay too",
                holder.name
            );
            return Err(Error::refused(cause));
        }
    }
    Ok(())
}

/// Beside the other files of its package, and otherwise among the first input's own classes.
fn new_place<'h>(path: &str, holders: &'h [Holder]) -> Option<(&'h Holder, String)> {
    let (first, package) = (holders.first()?, split_path(path).0);
    if APPLICATION_FOLDERS.iter().any(|folder| path.starts_with(folder)) {
        let application =
            holders.iter().find(|it| application_folder(&it.paths).is_some_and(|it| path.starts_with(it)));
        return Some((application.unwrap_or(first), path.to_owned()));
    }
    let beside_package = holders.iter().find_map(|holder| {
        let unversioned = holder.paths.iter().filter(|other| other.ends_with(".class") && version_of(other).is_empty());
        let (root, _) = unversioned.map(|other| split_root(other)).find(|(_, name)| split_path(name).0 == package)?;
        Some((holder, format!("{root}{path}")))
    });
    let own_classes = application_folder(&first.paths).map(|folder| format!("{folder}classes/")).unwrap_or_default();
    Some(beside_package.filter(|_| !package.is_empty()).unwrap_or((first, own_classes + path)))
}

/// Makes the file a part of an input directory.
fn list(files: &mut Vec<InputFile>, holder: &Holder, relative: String, new: &OverlayFile) -> Result<()> {
    let Some(path) = new.file.clone() else {
        let cause = format!(
            "this file belongs in the input directory {}, where an entry of an archive cannot be added; unpack the \
             overlay and pass the directory",
            holder.name
        );
        return Err(Error::refused(cause).in_file(&new.label));
    };
    files.retain(|file| file.input != holder.input || file.relative != relative);
    let (kind, directory) = (FileKind::of(relative.as_bytes()), Some(holder.name.as_str().into()));
    files.push(InputFile { path, relative, kind, input: holder.input, directory });
    Ok(())
}
