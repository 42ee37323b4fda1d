//! The order in which a run looks for a class: the inputs, the runtime, the class path, then the platform.

use crate::store::{ClassIndex, Digest, Jdk, Moment, Places};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use super::release::unversioned;
use super::{ClassSource, Hierarchy};
use crate::classfile::{ClassView, mutf8};
use crate::{Result, runtime};

/// The classes that are consulted and never changed. Nothing is opened until a class is asked for.
#[derive(Clone, Debug, Default)]
pub struct ClassPath {
    /// Each is written as for `java -cp`.
    pub classpath: Vec<OsString>,
    /// The JDK with the platform classes. By default `JAVA_HOME`, then the `java` on `PATH`.
    pub jdk: Option<PathBuf>,
    /// If not empty, the platform classes instead of a JDK's.
    pub boot_classpath: Vec<OsString>,
}

impl ClassPath {
    /// A hierarchy over `inputs` and these classes.
    pub fn hierarchy<'s>(&'s self, inputs: &'s [PathBuf]) -> Hierarchy<'s> {
        static NO_PLACES: Places = Places::new();
        self.hierarchy_of_run(inputs, &NO_PLACES, &[])
    }

    /// `excluded` holds canonical paths that are no part of the inputs, such as the output.
    pub(crate) fn hierarchy_of_run<'s>(
        &'s self,
        inputs: &'s [PathBuf],
        places: &'s Places,
        excluded: &'s [PathBuf],
    ) -> Hierarchy<'s> {
        Hierarchy::new(vec![
            lazily(move || ClassIndex::of_inputs(inputs, places, excluded)),
            Box::new(Runtime),
            lazily(|| ClassIndex::of_class_path(&self.classpath)),
            if self.boot_classpath.is_empty() {
                Box::new(LazyLock::new(|| Jdk::open(self.jdk.as_deref())))
            } else {
                lazily(|| ClassIndex::of_class_path(&self.boot_classpath))
            },
        ])
    }
}

/// The classes that are added to any output that calls them.
struct Runtime;

impl ClassSource for Runtime {
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        let found = runtime::CLASSES.iter().find(|(path, _)| path.as_bytes().strip_suffix(b".class") == Some(name));
        Ok(found.map(|(_, bytes)| bytes.to_vec()))
    }

    fn class_names(&self) -> Result<Vec<Box<[u8]>>> {
        Ok(runtime::CLASSES.iter().map(|(path, _)| path.trim_end_matches(".class").as_bytes().into()).collect())
    }

    /// They change only with the program, and then the whole cache is dropped.
    fn fingerprint(&self, _: Option<Moment>) -> Option<Digest> {
        Some(Digest::default())
    }
}

fn lazily<'s>(index: impl FnOnce() -> Result<ClassIndex> + Send + 's) -> Box<dyn ClassSource + 's> {
    Box::new(LazyLock::new(index))
}

impl<F: FnOnce() -> Result<ClassIndex> + Send> ClassSource for LazyLock<Result<ClassIndex>, F> {
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(search(self, name)?.map(|(bytes, _)| bytes))
    }

    fn input_name(&self, name: &[u8]) -> Result<Option<String>> {
        if let Some(archive) = self.as_ref().map_err(Clone::clone)?.archive_with(&mutf8::text(name)) {
            return Ok(Some(archive.to_owned()));
        }
        Ok(search(self, name)?.map(|(_, input_name)| input_name.to_owned()))
    }

    fn input_names(&self) -> Result<BTreeSet<String>> {
        Ok(self.as_ref().map_err(Clone::clone)?.input_names())
    }

    fn class_names(&self) -> Result<Vec<Box<[u8]>>> {
        Ok(self.as_ref().map_err(Clone::clone)?.class_names())
    }

    fn fingerprint(&self, now: Option<Moment>) -> Option<Digest> {
        self.as_ref().ok()?.fingerprint(now)
    }
}

impl<F: FnOnce() -> Result<Jdk> + Send> ClassSource for LazyLock<Result<Jdk>, F> {
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        self.as_ref().map_err(Clone::clone)?.find(&mutf8::text(name))
    }

    fn optional_module_of(&self, name: &[u8]) -> Result<Option<String>> {
        self.as_ref().map_err(Clone::clone)?.optional_module_of(&mutf8::text(name))
    }

    fn class_names(&self) -> Result<Vec<Box<[u8]>>> {
        self.as_ref().map_err(Clone::clone)?.class_names()
    }

    fn fingerprint(&self, now: Option<Moment>) -> Option<Digest> {
        self.as_ref().ok()?.fingerprint(now)
    }
}

fn search<'i>(index: &'i Result<ClassIndex>, name: &[u8]) -> Result<Option<(Vec<u8>, &'i str)>> {
    // A damaged class is handed on, so that the hierarchy reports it instead of taking it for missing.
    let is_it = |bytes: &[u8]| ClassView::parse(bytes).map_or(true, |class| class.name == unversioned(name));
    index.as_ref().map_err(Clone::clone)?.find(&mutf8::text(name), is_it)
}
