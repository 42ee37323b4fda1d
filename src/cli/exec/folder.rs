//! Telling the classes in a directory on the class path from whatever else lies there.

use std::fs;
use std::path::{Path, PathBuf};

use crate::store::{APPLICATION_FOLDERS, FileKind};
use crate::{Error, Result};

/// A home directory, which `-cp .` easily names, may hold millions.
const MOST_ENTRIES: usize = 500_000;

#[derive(Default)]
pub struct Survey {
    pub has_classes: bool,
    /// The files and directories that neither are classes, nor lead to any, nor lie beside them in a package.
    pub unrelated: Vec<PathBuf>,
    entries: usize,
}

impl Survey {
    /// `cache` is passed over.
    pub fn of(root: &Path, cache: &Path) -> Result<Self> {
        let mut survey = Self::default();
        survey.has_classes = survey.visit(root, true, cache).map_err(|error| error.in_file(root.display()))?;
        Ok(survey)
    }

    /// Whether there is a class in or below `folder`.
    fn visit(&mut self, folder: &Path, is_root: bool, cache: &Path) -> Result<bool> {
        let (mut unrelated, mut resources) = (Vec::new(), Vec::new());
        let (mut is_package, mut has_packages) = (false, false);
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            self.entries += 1;
            if self.entries > MOST_ENTRIES {
                return Err(Error::limit(format!(
                    "this directory on the class path contains over {MOST_ENTRIES} files; put only the directory with \
                     the classes on the class path"
                )));
            }
            let (path, name) = (entry.path(), entry.file_name());
            let is_link = entry.file_type().is_ok_and(|it| it.is_symlink());
            let is_folder = if is_link { path.is_dir() } else { entry.file_type().is_ok_and(|it| it.is_dir()) };
            // No package has a dot in its name, as `.git` has.
            let may_be_package = is_folder && !name.as_encoded_bytes().contains(&b'.') && path != cache;
            let is_application = is_root && APPLICATION_FOLDERS.iter().any(|it| name == it.trim_end_matches('/'));
            match FileKind::of(name.as_encoded_bytes()) {
                // An unpacked Boot jar or war has its libraries there.
                _ if is_application && is_folder => has_packages = true,
                _ if may_be_package && !(is_link && leads_back(&path)) && self.visit(&path, false, cache)? => {
                    has_packages = true;
                }
                FileKind::Class if !is_folder => is_package = true,
                FileKind::Resource if !is_folder => resources.push(path),
                _ => unrelated.push(path),
            }
        }
        if is_root || !is_package {
            unrelated.append(&mut resources);
        }
        if is_package || has_packages {
            self.unrelated.append(&mut unrelated);
        }
        Ok(is_package || has_packages)
    }
}

fn leads_back(link: &Path) -> bool {
    let Ok(target) = link.canonicalize() else { return true };
    link.ancestors().skip(1).any(|above| above.canonicalize().is_ok_and(|above| above.starts_with(&target)))
}
