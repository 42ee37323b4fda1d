//! Writing a copy of an archive with its patches.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::Path;

use super::patch::Overlay;
use crate::store::{Archive, ArchiveWriter, Blob, CentralRecord, FileKind, Packing};
use crate::{Error, Result};

/// By the way to a nested archive, and the path in that.
type Patches = BTreeMap<String, BTreeMap<String, Vec<u8>>>;

impl Overlay {
    /// `archive`, which is the content of `file`, with its patches.
    pub fn apply(&self, archive: Archive, file: &Path) -> Result<Archive> {
        let Some(patches) = self.patches.get(file) else { return Ok(archive) };
        let failed = |cause| Error::io(std::env::temp_dir(), cause);
        let copy = tempfile::tempfile().map_err(failed)?;
        write(&archive, patches, "", BufWriter::new(&copy)).map_err(|error| error.in_file(archive.label()))?;
        Archive::new(Blob::of(copy).map_err(failed)?, archive.label().to_owned())
    }

    /// The new bytes of `file`, if it is replaced or is an archive with patches.
    pub fn patched_file(&self, file: &Path) -> Result<Option<Vec<u8>>> {
        if let Some(content) = self.contents.get(file) {
            return Ok(Some(content.clone()));
        }
        self.patches.get(file).map(|patches| write(&Archive::open(file)?, patches, "", Vec::new())).transpose()
    }
}

fn write<W: Write>(archive: &Archive, patches: &Patches, within: &str, sink: W) -> Result<W> {
    let mut writer = ArchiveWriter::like(archive, sink)?;
    let own = patches.get(within).into_iter().flatten();
    for (index, entry) in archive.entries().enumerate() {
        let (path, packing) = (entry.path(), if entry.is_stored() { Packing::Stored } else { Packing::FAST });
        let inner = format!("{within}{path}!");
        if let Some(content) = patches.get(within).and_then(|own| own.get(&*path)) {
            writer.add(entry.name(), entry.record, content, packing)?;
        } else if patches.keys().any(|way| way.starts_with(&inner))
            && let Some(nested) = archive.nested(entry, entry.to_string())?
        {
            writer.add(entry.name(), entry.record, &write(&nested, patches, &inner, Vec::new())?, packing)?;
        } else {
            writer.copy(archive, index..index + 1)?;
        }
    }
    let added = own.filter(|(path, _)| archive.find(path).is_none());
    writer.add_directories(archive, added.clone().map(|(path, _)| path.as_str()))?;
    for (path, content) in added {
        // Spring Boot's launcher can read a nested jar only if it is stored.
        let packing = if FileKind::of(path.as_bytes()) == FileKind::Archive { Packing::Stored } else { Packing::FAST };
        writer.add(path.as_bytes(), CentralRecord::FILE, content, packing)?;
    }
    writer.finish()
}
