//! The jars and directories that a command's class path and module path lead to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use super::folder::Survey;
use super::jars::Jars;
use super::mirror::Mirror;
use crate::store::FileKind;
use crate::{Error, ErrorKind, Result, runtime};

/// A jar or a directory to weave.
pub struct Source {
    /// The absolute path at which the JVM would look for it.
    pub path: PathBuf,
    /// What is read: the same, or a copy of a jar with another manifest.
    pub input: PathBuf,
    /// For a directory on the class path.
    survey: Option<Survey>,
}

pub struct Program<'m> {
    mirror: &'m Mirror,
    jars: Jars<'m>,
    /// In the order in which the JVM searches them.
    pub sources: Vec<Source>,
    /// The path of each source, by its canonical path.
    seen: BTreeMap<PathBuf, PathBuf>,
    /// Second paths to sources, each with the first.
    pub aliases: BTreeMap<PathBuf, PathBuf>,
    /// What a manifest names and that holds no class.
    pub resources: BTreeSet<PathBuf>,
    pub warnings: Vec<Error>,
    /// A module that was woven before, with the runtime among its own classes.
    module_with_runtime: Option<PathBuf>,
}

impl<'m> Program<'m> {
    pub fn new(mirror: &'m Mirror) -> Self {
        let (sources, seen, aliases, resources, warnings) = Default::default();
        Self {
            mirror,
            jars: Jars::open(mirror),
            sources,
            seen,
            aliases,
            resources,
            warnings,
            module_with_runtime: None,
        }
    }

    /// Adds the jar of `-jar`, and gives the path of its woven copy.
    pub fn add_main_jar(&mut self, jar: &Path) -> Result<PathBuf> {
        let path = jar.canonicalize().map_err(|cause| Error::io(jar, cause))?;
        if !path.is_file() {
            return Err(Error::usage("`-jar` needs a file").in_file(jar.display()));
        }
        self.jars.class_path_of(&path)?;
        self.add_to_class_path(&path, &path)?;
        self.mirror.path_of(&path)
    }

    /// Gives the class path that leads to the woven copies.
    pub fn add_class_path(&mut self, class_path: &str) -> Result<Vec<PathBuf>> {
        let mut woven = Vec::new();
        let mut resolver = Resolver::default();
        for entry in env::split_paths(class_path).flat_map(expand_wildcard) {
            // An empty entry is the working directory, and the JVM resolves the links in each.
            match resolver.resolve(&Path::new(".").join(&entry)) {
                Ok(path) if self.add_to_class_path(&path, &path)? => woven.push(self.mirror.path_of(&path)?),
                _ => woven.push(entry),
            }
        }
        Ok(woven)
    }

    /// Whether there is something to weave at `path`, which leads to `real`. What its manifest names is added too.
    fn add_to_class_path(&mut self, path: &Path, real: &Path) -> Result<bool> {
        if self.is_known(path, real) {
            return Ok(true);
        }
        if path.is_dir() {
            let survey = Survey::of(path, &self.mirror.cache)?;
            let has_classes = survey.has_classes;
            if has_classes {
                self.add(path, real, Some(survey));
            }
            return Ok(has_classes);
        }
        if !path.is_file() {
            return Ok(false);
        }
        let urls = match self.jars.class_path_of(path) {
            Ok(urls) => urls,
            // The JVM passes over such a file, and build tools put POM files and native libraries on class paths.
            Err(error) if error.kind() == ErrorKind::Malformed => {
                if FileKind::of(path.as_os_str().as_encoded_bytes()) == FileKind::Archive {
                    self.warnings.push(Error::malformed(format!("this file is not instrumented: {error}")));
                }
                return Ok(false);
            }
            Err(error) => return Err(error),
        };
        let position = self.sources.len();
        self.add(path, real, None);
        let mut relinked = urls.clone();
        for url in &mut relinked {
            let Some(named) = path_of_url(url) else { continue };
            let target = normalised(&path.with_file_name(&named));
            let Ok(real) = target.canonicalize() else { continue };
            if !self.add_to_class_path(&target, &real)? {
                self.resources.insert(target);
            } else if named.has_root() {
                *url = url_of(&self.mirror.path_of(&target)?, target.is_dir());
            }
        }
        if relinked != urls {
            self.sources[position].input = self.jars.relinked(path, &relinked)?;
        }
        Ok(true)
    }

    /// Gives the module path that leads to the woven copies.
    pub fn add_module_path(&mut self, module_path: &str) -> Result<Vec<PathBuf>> {
        let mut woven = Vec::new();
        for entry in env::split_paths(module_path) {
            let given = Path::new(".").join(&entry);
            let Ok(canonical) = given.canonicalize() else {
                woven.push(entry);
                continue;
            };
            // A link's own name names an automatic module.
            let path = match given.parent().zip(given.file_name()) {
                Some((parent, name)) if given.is_file() => crate::pipeline::resolve(parent)?.join(name),
                _ => canonical,
            };
            let modules = if is_module(&path) { vec![path.clone()] } else { modules_in(&path) };
            for module in &modules {
                let real = module.canonicalize().map_err(|cause| Error::io(module, cause))?;
                if !self.is_known(module, &real) {
                    self.add(module, &real, None);
                }
                let holds_runtime = if module.is_dir() {
                    module.join(runtime::PACKAGE).is_dir()
                } else {
                    self.jars.holds_runtime(module)?
                };
                if holds_runtime && !is_runtime_jar(module) {
                    self.module_with_runtime = Some(module.clone());
                }
            }
            woven.push(if modules.is_empty() { entry } else { self.mirror.path_of(&path)? });
        }
        Ok(woven)
    }

    /// The JVM allows a package in one module only.
    pub fn check_modules_lack_runtime(&self) -> Result<()> {
        let Some(module) = &self.module_with_runtime else { return Ok(()) };
        let cause = "this module is already woven and contains classweave's runtime, but exec must add the runtime as \
            a separate module; start the original module, or weave it with `--runtime jar`";
        Err(Error::refused(cause).in_file(module.display()))
    }

    fn is_known(&mut self, path: &Path, real: &Path) -> bool {
        let Some(first) = self.seen.get(real) else { return false };
        if first != path {
            self.aliases.insert(path.to_owned(), first.clone());
        }
        true
    }

    fn add(&mut self, path: &Path, real: &Path, survey: Option<Survey>) {
        self.seen.insert(real.to_owned(), path.to_owned());
        self.sources.push(Source { path: path.to_owned(), input: path.to_owned(), survey });
    }

    /// What is linked to and not copied, in directories that hold more than a program's classes and resources: the
    /// working directory, as in `-cp .`, or one with another part of the class path in it.
    pub fn left_in_place(&self) -> Vec<PathBuf> {
        let working = Path::new(".").canonicalize().unwrap_or_default();
        let is_shared = |folder: &Path| {
            let holds = |path: &Path| path != folder && path.starts_with(folder);
            working.starts_with(folder) || self.sources.iter().any(|source| holds(&source.path))
        };
        let surveys = self.sources.iter().filter_map(|source| Some((&source.path, source.survey.as_ref()?)));
        surveys.filter(|(path, _)| is_shared(path)).flat_map(|(_, survey)| survey.unrelated.clone()).collect()
    }

    /// Keeps what was read from the jars for the next start.
    pub fn remember(&self) -> Result<()> {
        self.jars.save()
    }
}

/// Gives canonical paths. That takes a system call for each part of a path, and jars mostly share one directory.
#[derive(Default)]
struct Resolver {
    last_folder: PathBuf,
    resolved: PathBuf,
}

impl Resolver {
    fn resolve(&mut self, path: &Path) -> io::Result<PathBuf> {
        // Elsewhere the canonical path also corrects the case of the name.
        if !cfg!(target_os = "linux") || !path.symlink_metadata()?.is_file() {
            return path.canonicalize();
        }
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return path.canonicalize() };
        if folder != self.last_folder {
            self.resolved = folder.canonicalize()?;
            self.last_folder = folder.to_owned();
        }
        Ok(self.resolved.join(name))
    }
}

/// The launcher takes the jars in the order in which the system lists them, and the first with a class wins.
fn expand_wildcard(entry: PathBuf) -> Vec<PathBuf> {
    if !entry.ends_with("*") || entry.exists() {
        return vec![entry];
    }
    let names = fs::read_dir(entry.with_file_name(".")).into_iter().flatten().flatten().map(|file| file.file_name());
    let names = names.filter(|name| [b".jar", b".JAR"].iter().any(|end| name.as_encoded_bytes().ends_with(*end)));
    let jars = Vec::from_iter(names.map(|name| entry.with_file_name(name)));
    if jars.is_empty() { vec![entry] } else { jars }
}

fn is_runtime_jar(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"classweave-runtime"))
}

fn is_module(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "jar") && path.is_file() || path.join("module-info.class").is_file()
}

fn modules_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut modules = Vec::from_iter(paths.filter(|path| is_module(path)));
    modules.sort();
    modules
}

/// The path in an element of `Class-Path`. The JVM ignores other schemes than `file`.
fn path_of_url(url: &str) -> Option<PathBuf> {
    let path = match url.split_once(':').filter(|(scheme, _)| !scheme.contains('/')) {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => path.trim_start_matches("//localhost"),
        Some(_) => return None,
        None => url,
    };
    let from_drive = path.trim_start_matches('/');
    let path = if cfg!(windows) && from_drive.get(1..2) == Some(":") { from_drive } else { path };
    Some(percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned().into())
}

fn url_of(path: &Path, is_directory: bool) -> String {
    const ESCAPED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let path = percent_encoding::utf8_percent_encode(path.trim_start_matches('/'), ESCAPED);
    format!("file:/{path}{}", if is_directory { "/" } else { "" })
}

/// A URL loses its `..` by its text alone, whatever links lie on the way.
fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(part),
        }
    }
    normal
}
