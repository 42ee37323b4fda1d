//! The platform classes of an installed JDK or JRE: `lib/modules` from Java 9 on, `rt.jar` and its siblings before.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::image::Image;
use super::{ClassIndex, Digest, Moment, stamps_digest};
use crate::{Error, ErrorKind, Result};

/// Where a runtime's `lib` folder may lie below what people call a JDK's home.
const LIB_FOLDERS: [&str; 4] = ["lib", "jre/lib", "Contents/Home/lib", "Contents/Home/jre/lib"];

/// The classes of a Java platform.
pub enum Jdk {
    /// With the path of its file.
    Image(Box<Image>, PathBuf),
    Jars(ClassIndex),
}

impl Jdk {
    /// The JDK at `home`, or else at `JAVA_HOME`, or else of the `java` on `PATH`. With none of them it has no classes.
    pub fn open(home: Option<&Path>) -> Result<Self> {
        let (home, source) = match (home, env::var_os("JAVA_HOME").filter(|home| !home.is_empty())) {
            (Some(home), _) => (home.to_owned(), "--jdk"),
            (None, Some(home)) => (home.into(), "JAVA_HOME"),
            (None, None) => {
                return home_on_path()
                    .and_then(|home| Self::at(&home))
                    .unwrap_or(Ok(Self::Jars(ClassIndex::default())));
            }
        };
        Self::at(&home).unwrap_or_else(|| {
            let message = format!("{source} must name a JDK, but this directory has neither lib/modules nor rt.jar");
            Err(Error::new(ErrorKind::Io, message).in_file(home.display()))
        })
    }

    fn at(home: &Path) -> Option<Result<Self>> {
        let lib = runtime_folder(home)?;
        let path = lib.join("modules");
        Some(if path.is_file() {
            Image::open(&path).map_err(|cause| unreadable(&path, &cause)).map(|image| Self::Image(image.into(), path))
        } else {
            env::join_paths([lib.join("*"), lib.join("ext").join("*")])
                .map_err(|cause| Error::new(ErrorKind::Io, cause.to_string()).in_file(lib.display()))
                .and_then(|jars| ClassIndex::of_class_path(&[jars]))
                .map(Self::Jars)
        })
    }

    /// The class file with this internal name.
    pub fn find(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Image(image, path) => image.find(name).map_err(|cause| unreadable(path, &cause)),
            Self::Jars(jars) => Ok(jars.find(name, |_| true)?.map(|(bytes, _)| bytes)),
        }
    }

    /// As [`Image::optional_module_of`].
    pub fn optional_module_of(&self, name: &str) -> Result<Option<String>> {
        match self {
            Self::Image(image, path) => image.optional_module_of(name).map_err(|cause| unreadable(path, &cause)),
            Self::Jars(_) => Ok(None),
        }
    }

    pub fn class_names(&self) -> Result<Vec<Box<[u8]>>> {
        match self {
            Self::Image(image, path) => image.class_names().map_err(|cause| unreadable(path, &cause)),
            Self::Jars(jars) => Ok(jars.class_names()),
        }
    }

    /// As [`ClassIndex::fingerprint`].
    pub fn fingerprint(&self, now: Option<Moment>) -> Option<Digest> {
        match self {
            Self::Image(_, path) => stamps_digest([path.clone()], now),
            Self::Jars(jars) => jars.fingerprint(now),
        }
    }
}

fn unreadable(image: &Path, cause: &Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read the JDK's classes: {}", cause.message())).in_file(image.display())
}

fn runtime_folder(home: &Path) -> Option<PathBuf> {
    let mut folders = LIB_FOLDERS.iter().map(|lib| home.join(lib));
    folders.find(|lib| lib.join("modules").is_file() || lib.join("rt.jar").is_file())
}

fn home_on_path() -> Option<PathBuf> {
    let name = format!("java{}", env::consts::EXE_SUFFIX);
    let java = env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|java| java.is_file())?;
    let beside = java.canonicalize().ok()?.ancestors().nth(2)?.to_owned();
    if runtime_folder(&beside).is_some() {
        return Some(beside);
    }
    // On macOS and under version managers, `java` is a launcher that lies elsewhere.
    let told = Command::new(java).args(["-XshowSettings:properties", "-version"]).stdin(Stdio::null()).output().ok()?;
    String::from_utf8_lossy(&told.stderr)
        .lines()
        .find_map(|line| line.trim().strip_prefix("java.home = ").map(Into::into))
}
