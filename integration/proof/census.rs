//! Counting what a sweep really checked.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use classweave::ClassView;

/// Each class counts once, however many jars hold its bytes.
#[derive(Default)]
pub struct Census {
    seen: HashSet<blake3::Hash>,
    pub by_version: BTreeMap<u16, usize>,
    pub by_language: BTreeMap<&'static str, usize>,
    pub probed_classes: usize,
    pub methods_with_code: usize,
    pub probed_methods: usize,
}

impl Census {
    pub fn classes(&self) -> usize {
        self.seen.len()
    }

    pub fn add(&mut self, before: &[u8], after: &[u8]) {
        if !self.seen.insert(blake3::hash(before)) {
            return;
        }
        let [before, after] = [before, after].map(|bytes| ClassView::parse(bytes).unwrap());
        *self.by_version.entry(before.version.major).or_default() += 1;
        *self.by_language.entry(language(&before)).or_default() += 1;
        let probed_so_far = self.probed_methods;
        assert_eq!(before.methods.len(), after.methods.len(), "probes add no method");
        for (plain, woven) in before.methods.iter().zip(&after.methods) {
            let (Some(plain), Some(woven)) = (before.code(plain).unwrap(), after.code(woven).unwrap()) else {
                continue;
            };
            self.methods_with_code += 1;
            self.probed_methods += usize::from(woven.bytes.len() > plain.bytes.len());
        }
        self.probed_classes += usize::from(self.probed_methods > probed_so_far);
    }
}

/// By the mark that each compiler leaves.
fn language(class: &ClassView<'_>) -> &'static str {
    let names = |text: &str| memchr::memmem::find(class.bytes, text.as_bytes()).is_some();
    if ["Scala", "ScalaSig"].iter().any(|name| class.attribute(name).is_some()) {
        "Scala"
    } else if names("Lkotlin/Metadata;") {
        "Kotlin"
    } else if class.methods.iter().any(|method| method.name == b"$getStaticMetaClass") {
        "Groovy"
    } else if class.super_name.is_some_and(|name| name.starts_with(b"clojure/lang/")) && names(".clj") {
        "Clojure"
    } else {
        "Java"
    }
}

impl fmt::Display for Census {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { probed_classes, probed_methods, methods_with_code, by_version, by_language, .. } = self;
        writeln!(out, "{} distinct classes link, {probed_classes} of them with probes", self.classes())?;
        writeln!(out, "{probed_methods} of {methods_with_code} methods with code are probed")?;
        write!(out, "by class file version: {by_version:?}\nby language: {by_language:?}")
    }
}
