//! What a file or an archive entry is, going by its name.

const ARCHIVE_EXTENSIONS: [&str; 5] = ["jar", "war", "ear", "aar", "zip"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Class,
    Archive,
    Directory,
    Resource,
}

impl FileKind {
    /// `path` uses `/`, and ends in one if it names a directory.
    pub fn of(path: &[u8]) -> Self {
        // Class loaders look for exactly this spelling, whereas `java -cp 'dir/*'` also takes `.JAR`.
        if path.ends_with(b".class") {
            Self::Class
        } else if path.ends_with(b"/") {
            Self::Directory
        } else if ARCHIVE_EXTENSIONS.iter().any(|extension| has_extension(path, extension)) {
            Self::Archive
        } else {
            Self::Resource
        }
    }
}

/// Whether `path` ends in a dot and `extension`, in any letter case.
pub fn has_extension(path: &[u8], extension: &str) -> bool {
    let Some(dot) = path.len().checked_sub(extension.len() + 1) else { return false };
    path[dot] == b'.' && path[dot + 1..].eq_ignore_ascii_case(extension.as_bytes())
}

/// Splits `a/b/C.class` into `a/b/` and `C.class`.
pub fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// Whether `path`, joined to a directory, names something within it on this platform.
pub fn is_enclosed(path: &str) -> bool {
    use std::path::{Component, Path};
    !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}
