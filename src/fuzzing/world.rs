//! The classes that a fuzzed input can refer to: those in the folder `FUZZ_CLASSES`, the runtime's and the JDK's.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use foldhash::HashMap;

use crate::classfile::{ClassView, mutf8};
use crate::jvm::{ClassSource, Hierarchy};
use crate::rules::load_text;
use crate::store::{Holder, Jdk};
use crate::weave::{ClassOrigin, Outcome, WeaveOptions, Weaver};
use crate::{Result, runtime};

/// Rules for the Kotlin and Scala programs that are the world of `metadata` and `resource`.
pub const SHADING: &str = "rule = [
    { class = 'lib.GoneKt', remove = true },
    { class = ['lib.**', 'bank.**'], except = 'bank.Person', rename = 'moved.**',
      rename-strings = true, rename-methods = true },
]";

pub struct World {
    pub classes: HashMap<Vec<u8>, Vec<u8>>,
    jdk: Jdk,
}

pub static WORLD: LazyLock<World> = LazyLock::new(|| {
    let files = walkdir::WalkDir::new(env::var_os("FUZZ_CLASSES").unwrap()).into_iter().map(|file| file.unwrap());
    let files = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "class"));
    let classes = files.map(|file| fs::read(file.path()).unwrap());
    let classes = classes.chain(runtime::CLASSES.iter().map(|(_, bytes)| bytes.to_vec()));
    let classes = classes.map(|bytes| (ClassView::parse(&bytes).unwrap().name.to_vec(), bytes)).collect();
    World { classes, jdk: Jdk::open(None).unwrap() }
});

/// The world, with these classes in place of their namesakes.
pub fn hierarchy<'c>(classes: &'c [ClassView<'c>]) -> Hierarchy<'c> {
    Hierarchy::new(vec![Box::new(Inputs { classes, has_resources: false }), Box::new(&WORLD.jdk)])
}

/// The same as the content of a jar, so that packages and resources move too. That is slow in a large world.
pub fn hierarchy_with_resources<'c>(classes: &'c [ClassView<'c>]) -> Hierarchy<'c> {
    Hierarchy::new(vec![Box::new(Inputs { classes, has_resources: true }), Box::new(&WORLD.jdk)])
}

pub fn weaver(rules: &str) -> Weaver {
    let set = load_text(Path::new("rules.toml"), rules).unwrap_or_else(|mistakes| panic!("{mistakes}"));
    Weaver::new(set.rules, &WeaveOptions::default())
}

pub fn split_first_line(input: &[u8]) -> Option<(&str, &[u8])> {
    let end = input.iter().position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&input[..end]).ok()?, &input[end + 1..]))
}

pub fn weave(weaver: &Weaver, class: &ClassView<'_>, hierarchy: &Hierarchy<'_>) -> Outcome {
    let entry_path = &format!("{}.class", mutf8::text(class.name));
    weaver.weave(class.bytes, ClassOrigin { input_name: "app.jar", entry_path }, &hierarchy.lookup())
}

struct Inputs<'c> {
    classes: &'c [ClassView<'c>],
    has_resources: bool,
}

impl ClassSource for Inputs<'_> {
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        let given = self.classes.iter().find(|class| class.name == name).map(|class| class.bytes.to_vec());
        Ok(given.or_else(|| WORLD.classes.get(name).cloned()))
    }

    fn input_name(&self, name: &[u8]) -> Result<Option<String>> {
        Ok(self.find(name)?.map(|_| "app.jar".to_owned()))
    }

    fn holders(&self) -> Result<Vec<Holder>> {
        if !self.has_resources {
            return Ok(Vec::new());
        }
        let classes = WORLD.classes.keys().filter(|name| !runtime::is_runtime_class(name));
        let mut paths = Vec::from_iter(classes.map(|name| format!("{}.class", mutf8::text(name))));
        paths.push("lib/words.txt".to_owned());
        paths.sort();
        Ok(vec![Holder { input: 0, archive: None, within: String::new(), name: "app.jar".to_owned(), paths }])
    }
}

impl ClassSource for &Jdk {
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        Jdk::find(self, &mutf8::text(name))
    }
}
