//! Where the probes' runtime goes, so that woven code finds it with its old command line.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::osgi::export_runtime;
use crate::Result;
use crate::rules::RuntimeChoice;
use crate::runtime::{CLASSES, MODULE, PACKAGE};
use crate::store::manifest::{MANIFEST, Manifest};
use crate::store::{
    APPLICATION_FOLDERS, Archive, ArchiveWriter, CentralRecord, FileKind, Packing, has_extension, split_path,
};

pub const RUNTIME_JAR: &str = "classweave-runtime.jar";
const ANDROID_CLASSES: &str = "classes.jar";
const ANDROID_RUNTIME: &str = "libs/classweave-runtime.jar";

/// How the classes at the root of an archive are to reach the runtime.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum RuntimeLink {
    Embed,
    /// Through the runtime jar at this relative URL.
    Jar(String),
    /// The user supplies it, so only a module descriptor has to know.
    Provided,
    /// The archive that holds this one sees to it.
    Inherited,
}

/// Where a copy of the runtime is needed, as seen from within an archive or a directory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RuntimePlace {
    /// As class files under this root, which is empty or ends in `/`.
    Classes(String),
    /// As a jar at this path.
    Jar(String),
    /// Within an Android library's `classes.jar`, which serves the jars under `libs/` too.
    AndroidClasses,
    Outside,
}

impl RuntimeLink {
    /// The place that serves the classes under `root`. A war's `WEB-INF/classes/` has a loader of its own, for which
    /// the manifest's `Class-Path` means nothing.
    pub fn place_for(&self, root: &str) -> RuntimePlace {
        match self {
            Self::Embed => RuntimePlace::Classes(root.to_owned()),
            Self::Jar(_) if !root.is_empty() => RuntimePlace::Classes(root.to_owned()),
            _ => RuntimePlace::Outside,
        }
    }

    /// The link that suits `archive`, whose file is called `name`.
    pub fn suited_to(self, archive: &Archive, name: &str) -> Self {
        let holds_runtime = || archive.entries().any(|entry| entry.name().starts_with(PACKAGE.as_bytes()));
        match self {
            Self::Jar(_) if has_extension(name.as_bytes(), "aar") => Self::Inherited,
            Self::Jar(_) if holds_runtime() => Self::Embed,
            other => other,
        }
    }
}

impl RuntimePlace {
    /// The place whose copy of the runtime `path` is a part of, as in an earlier run's output.
    pub fn of_runtime_file(path: &str) -> Option<Self> {
        match split_path(path) {
            (_, RUNTIME_JAR) => Some(Self::Jar(path.to_owned())),
            (_, "") => None,
            (directory, _) => {
                let root = directory.strip_suffix('/')?.strip_suffix(PACKAGE)?;
                (root.is_empty() || root.ends_with('/')).then(|| Self::Classes(root.to_owned()))
            }
        }
    }

    /// The paths and contents of this copy of the runtime.
    pub fn files(&self) -> Result<Vec<(String, Vec<u8>)>> {
        Ok(match self {
            Self::Classes(root) => {
                CLASSES.iter().map(|(path, bytes)| (format!("{root}{path}"), bytes.to_vec())).collect()
            }
            Self::Jar(path) => vec![(path.clone(), runtime_jar()?)],
            Self::AndroidClasses | Self::Outside => Vec::new(),
        })
    }
}

/// The bytes of `classweave-runtime.jar`.
///
/// It is an automatic module, because the JVM then resolves it for woven automatic modules too, which have no
/// descriptor that could require it.
pub fn runtime_jar() -> Result<Vec<u8>> {
    // Each woven OSGi bundle takes a copy.
    static JAR: LazyLock<Result<Vec<u8>>> = LazyLock::new(pack_runtime);
    JAR.clone()
}

fn pack_runtime() -> Result<Vec<u8>> {
    let mut manifest = Manifest::default();
    manifest.set("Automatic-Module-Name", MODULE);
    manifest.set("Bundle-ManifestVersion", "2");
    manifest.set("Bundle-SymbolicName", MODULE);
    export_runtime(&mut manifest);
    let mut jar = ArchiveWriter::new(Vec::new());
    jar.add(MANIFEST.as_bytes(), CentralRecord::FILE, &manifest.to_bytes(), Packing::FAST)?;
    for (path, bytes) in CLASSES {
        jar.add(path.as_bytes(), CentralRecord::FILE, bytes, Packing::FAST)?;
    }
    jar.finish()
}

/// The archives of a directory, or of an archive that stands for one, and the runtime jar that they share.
pub struct Neighbours {
    pub jar_path: String,
    mode: RuntimeChoice,
}

impl Neighbours {
    /// `paths` are those of the archives and of anything else that may share the jar.
    pub fn new(paths: &[&str], mode: Option<RuntimeChoice>, has_classes: bool) -> Self {
        let paths: Vec<&str> = paths.iter().copied().filter(|path| split_path(path).1 != RUNTIME_JAR).collect();
        let mut directory = paths.first().map_or("", |path| split_path(path).0);
        while !paths.iter().all(|path| path.starts_with(directory)) {
            directory = split_path(&directory[..directory.len() - 1]).0;
        }
        let default = if paths.len() == 1 && !has_classes { RuntimeChoice::Embed } else { RuntimeChoice::Jar };
        Self { jar_path: format!("{directory}{RUNTIME_JAR}"), mode: mode.unwrap_or(default) }
    }

    pub fn link(&self, path: &str) -> RuntimeLink {
        match self.mode {
            RuntimeChoice::Embed => RuntimeLink::Embed,
            RuntimeChoice::None => RuntimeLink::Provided,
            RuntimeChoice::Jar => {
                let depth = path.matches('/').count().saturating_sub(self.jar_path.matches('/').count());
                RuntimeLink::Jar("../".repeat(depth) + RUNTIME_JAR)
            }
        }
    }
}

/// How the archives within an archive reach the runtime.
pub struct Nesting {
    outer: RuntimeLink,
    container: Container,
}

enum Container {
    AndroidLibrary,
    /// A distribution or an enterprise archive, whose jars are unpacked before they run.
    Folder(Neighbours),
    Jar,
}

impl Nesting {
    pub fn new(archive: &Archive, name: &str, outer: RuntimeLink) -> Self {
        let is = |extension| has_extension(name.as_bytes(), extension);
        let container = if is("aar") {
            Container::AndroidLibrary
        } else if is("zip") || is("ear") {
            let nested = archive.entries().filter(|entry| entry.kind() == FileKind::Archive);
            let paths: Vec<_> = nested.map(|entry| entry.path()).collect();
            Container::Folder(Neighbours::new(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>(), None, false))
        } else {
            Container::Jar
        };
        Self { outer, container }
    }

    /// The link for the archive at `path`, and the place that is [`RuntimePlace::Outside`] to that archive.
    pub fn link(&self, path: &str) -> (RuntimeLink, RuntimePlace) {
        if matches!(self.outer, RuntimeLink::Provided | RuntimeLink::Inherited) {
            return (self.outer.clone(), RuntimePlace::Outside);
        }
        if let Some(layout) = APPLICATION_FOLDERS.iter().find(|layout| path.starts_with(*layout)) {
            return (RuntimeLink::Inherited, RuntimePlace::Classes(format!("{layout}classes/")));
        }
        match &self.container {
            Container::Folder(neighbours) => (neighbours.link(path), RuntimePlace::Jar(neighbours.jar_path.clone())),
            Container::AndroidLibrary if path.starts_with("libs/") => {
                (RuntimeLink::Inherited, RuntimePlace::Jar(ANDROID_RUNTIME.to_owned()))
            }
            _ => (RuntimeLink::Embed, RuntimePlace::Outside),
        }
    }

    /// What the `needs` of the archive at `path`, to which `outside` is outside, ask of the one that holds it.
    pub fn needs(&self, path: &str, outside: RuntimePlace, needs: &BTreeSet<RuntimePlace>) -> Option<RuntimePlace> {
        if needs.contains(&RuntimePlace::Outside) {
            return Some(outside);
        }
        let is_android_classes = matches!(self.container, Container::AndroidLibrary) && path == ANDROID_CLASSES;
        (is_android_classes && !needs.is_empty()).then_some(RuntimePlace::AndroidClasses)
    }

    /// The places of `needs` that get a copy. A dexer refuses an Android library that holds two.
    pub fn copies(needs: &BTreeSet<RuntimePlace>) -> impl Iterator<Item = &RuntimePlace> {
        let is_served = |place: &RuntimePlace| {
            matches!(place, RuntimePlace::Jar(_)) && needs.contains(&RuntimePlace::AndroidClasses)
        };
        needs.iter().filter(move |place| !is_served(place))
    }
}

/// `root` without a trailing `META-INF/versions/N/`: every version of a class is loaded along with the base.
pub fn unversioned(root: &str) -> &str {
    let versioned = root.strip_suffix('/').map(split_path).filter(|(_, number)| number.parse::<u32>().is_ok());
    versioned.and_then(|(versions, _)| versions.strip_suffix("META-INF/versions/")).unwrap_or(root)
}
