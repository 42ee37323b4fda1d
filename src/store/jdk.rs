//! The platform classes of an installed JDK or JRE: `lib/modules` from Java 9 on, `rt.jar` and its siblings before.

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use foldhash::HashMap;
use jimage_rs::JImage;

use super::ClassIndex;
use super::kind::split_path;
use crate::{Error, ErrorKind, Result};

/// Where a runtime's `lib` folder may lie below what people call a JDK's home.
const LIB_FOLDERS: [&str; 4] = ["lib", "jre/lib", "Contents/Home/lib", "Contents/Home/jre/lib"];

/// The classes of a Java platform.
pub enum Jdk {
    Image(Image),
    Jars(ClassIndex),
}

/// A `lib/modules` file.
pub struct Image {
    path: PathBuf,
    image: JImage,
    /// The module of each package, listed when a class is first not in `java.base`.
    modules: OnceLock<HashMap<String, String>>,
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
            let message = format!("{source} must name a JDK, but this holds neither lib/modules nor rt.jar");
            Err(Error::new(ErrorKind::Io, message).in_file(home.display()))
        })
    }

    fn at(home: &Path) -> Option<Result<Self>> {
        let lib = runtime_folder(home)?;
        let path = lib.join("modules");
        Some(if path.is_file() {
            guarded(&path, || JImage::open(&path))
                .map(|image| Self::Image(Image { path, image, modules: OnceLock::new() }))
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
            Self::Image(image) => guarded(&image.path, || image.find(name)),
            Self::Jars(jars) => Ok(jars.find(name, |_| true)?.map(|(bytes, _)| bytes)),
        }
    }
}

impl Image {
    fn find(&self, name: &str) -> std::result::Result<Option<Vec<u8>>, impl std::error::Error + use<>> {
        let read =
            |module: &str| self.image.find_resource(&format!("/{module}/{name}.class")).map(|it| it.map(Vec::from));
        match read("java.base") {
            Ok(None) => self.modules().get(split_path(name).0.trim_end_matches('/')).map_or(Ok(None), |it| read(it)),
            found => found,
        }
    }

    fn modules(&self) -> &HashMap<String, String> {
        self.modules.get_or_init(|| {
            let mut modules = HashMap::default();
            for class in self.image.resource_names_iter().flatten().filter(|resource| resource.extension == "class") {
                if !modules.contains_key(&*class.parent) {
                    modules.insert(class.parent.into_owned(), class.module.into_owned());
                }
            }
            modules
        })
    }
}

/// The image reader indexes the file unchecked, and so panics on one that is cut short.
fn guarded<T, E: std::error::Error>(path: &Path, read: impl FnOnce() -> std::result::Result<T, E>) -> Result<T> {
    let cause = match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(found)) => return Ok(found),
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "it is damaged".to_owned(),
    };
    Err(Error::new(ErrorKind::Io, format!("cannot read the JDK's classes: {cause}")).in_file(path.display()))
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
