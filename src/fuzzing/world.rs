//! The classes that a fuzzed input can refer to: those in the folder `FUZZ_CLASSES`, the runtime's and the JDK's.

use std::sync::LazyLock;
use std::{env, fs};

use foldhash::HashMap;

use crate::classfile::{ClassView, mutf8};
use crate::jvm::{ClassSource, Hierarchy};
use crate::store::Jdk;
use crate::weave::{ClassOrigin, Outcome, Weaver};
use crate::{Result, runtime};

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
    Hierarchy::new(vec![Box::new(Inputs(classes)), Box::new(&WORLD.jdk)])
}

pub fn weave(weaver: &Weaver, class: &ClassView<'_>, hierarchy: &Hierarchy<'_>) -> Outcome {
    let entry_path = &format!("{}.class", mutf8::text(class.name));
    weaver.weave(class.bytes, ClassOrigin { input_name: "app.jar", entry_path }, &hierarchy.lookup())
}

struct Inputs<'c>(&'c [ClassView<'c>]);

impl ClassSource for Inputs<'_> {
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        let given = self.0.iter().find(|class| class.name == name).map(|class| class.bytes.to_vec());
        Ok(given.or_else(|| WORLD.classes.get(name).cloned()))
    }

    fn input_name(&self, name: &[u8]) -> Result<Option<String>> {
        Ok(self.find(name)?.map(|_| "app.jar".to_owned()))
    }
}

impl ClassSource for &Jdk {
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        Jdk::find(self, &mutf8::text(name))
    }
}
