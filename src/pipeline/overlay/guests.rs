//! Moves the classes that are given beside a Spring Boot jar or a war to where its class loader looks.

use std::collections::BTreeSet;
use std::path::Path;

use super::patch::Overlay;
use crate::pipeline::descriptor::module_root;
use crate::pipeline::resources::{is_joinable, join};
use crate::store::manifest::is_manifest;
use crate::store::{Archive, FileKind, Holder, InputFile, application_folder, has_extension};
use crate::{Error, Result};

/// An input with a `classes` and a `lib` folder of its own.
struct Application {
    holder: Holder,
    /// Where it has those two.
    folder: &'static str,
    archive: Option<Archive>,
}

pub fn move_into_application(files: &mut Vec<InputFile>, output: &Path, overlay: &mut Overlay) -> Result<()> {
    // Jars that are mirrored into a directory may be meant for the server that runs a war.
    let takes_jars = FileKind::of(output.as_os_str().as_encoded_bytes()) == FileKind::Archive;
    let is_jar =
        |file: &InputFile| takes_jars && file.directory.is_none() && has_extension(file.relative.as_bytes(), "jar");
    let guests = files.iter().filter(|file| file.kind == FileKind::Class || is_jar(file));
    let mut guests = BTreeSet::from_iter(guests.map(|file| file.input));
    if guests.is_empty() || files.iter().all(|file| file.input == files[0].input) {
        return Ok(());
    }
    let Some(application) = only_application(files)? else { return Ok(()) };
    guests.remove(&application.holder.input);
    for mut file in Vec::from_iter(files.extract_if(.., |file| guests.contains(&file.input))) {
        // These describe the input that they came in.
        if is_manifest(file.relative.as_bytes()) || module_root(&file.relative).is_some() {
            continue;
        }
        let is_library = is_jar(&file);
        file.relative =
            format!("{}{}/{}", application.folder, if is_library { "lib" } else { "classes" }, file.relative);
        if is_library {
            add_to_indexes(&application, &file.relative, files, overlay)?;
        }
        match &application.archive {
            Some(_) if file.kind == FileKind::Directory => {}
            Some(archive) => add_to_archive(&file, archive, &application.holder, overlay)?,
            None => {
                file.directory.get_or_insert(application.holder.name.as_str().into());
                files.push(file);
            }
        }
    }
    Ok(())
}

/// Spring Boot's tools unpack only the libraries that its two indexes list.
fn add_to_indexes(application: &Application, library: &str, files: &[InputFile], overlay: &mut Overlay) -> Result<()> {
    let Application { holder, folder, .. } = application;
    for (name, indent) in [("classpath.idx", ""), ("layers.idx", "  ")] {
        let path = format!("{folder}{name}");
        let unpacked = files.iter().find(|file| file.input == holder.input && file.relative == path);
        let old = match unpacked {
            Some(file) => Some(overlay.patched_file(&file.path)?.map_or_else(|| file.read(), Ok)?),
            None => overlay.read_entry(holder, &path)?,
        };
        let Some(old) = old else { continue };
        let old = String::from_utf8_lossy(&old);
        let mut listed = old.lines().filter_map(|line| line.trim().strip_prefix("- \"")?.strip_suffix('"'));
        if !listed.any(|it| it == library || it.ends_with('/') && library.starts_with(it)) {
            let lines = old.lines().map(|line| format!("{line}\n")).chain([format!("{indent}- \"{library}\"\n")]);
            let new = String::from_iter(lines).into_bytes();
            match unpacked {
                Some(file) => _ = overlay.contents.insert(file.path.clone(), new),
                None => overlay.add(holder, &path, new),
            }
        }
    }
    Ok(())
}

fn only_application(files: &[InputFile]) -> Result<Option<Application>> {
    let mut found = Vec::new();
    for files in files.chunk_by(|one, other| one.input == other.input) {
        let first = &files[0];
        let is_archive = first.directory.is_none() && first.kind == FileKind::Archive;
        let archive = is_archive.then(|| Archive::open_sparingly(&first.path)).transpose()?;
        let folder = match &archive {
            Some(archive) => application_folder(&Vec::from_iter(archive.entries().map(|entry| entry.path()))),
            None => application_folder(&Vec::from_iter(files.iter().map(|file| &file.relative))),
        };
        let Some(folder) = folder else { continue };
        let holder = Holder {
            input: first.input,
            archive: is_archive.then(|| first.path.clone()),
            within: String::new(),
            name: first.directory.as_deref().unwrap_or(first.input_name()).to_owned(),
            paths: Vec::new(),
        };
        found.push(Application { holder, folder, archive });
    }
    Ok(found.pop().filter(|_| found.is_empty()))
}

fn add_to_archive(file: &InputFile, archive: &Archive, holder: &Holder, overlay: &mut Overlay) -> Result<()> {
    let (path, content) = (&file.relative, file.read()?);
    let there = match overlay.patch(holder, path) {
        Some(added) => Some(added.to_vec()),
        None => archive.find(path).map(|entry| entry.read()).transpose()?,
    };
    match there {
        None => overlay.add(holder, path, content),
        Some(there) if there == content => {}
        Some(there) if is_joinable(path) => overlay.add(holder, path, join(path, &[there, content])?),
        Some(_) => {
            let (archive, file) = (archive.label(), file.path.display());
            return Err(Error::refused(format!(
                "{path} would be written twice, from both {archive} and {file}, which differ; to replace it, use \
                 --overlay"
            )));
        }
    }
    Ok(())
}
