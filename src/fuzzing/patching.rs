//! What is merged into a class: a patch class for `mixin`, and the text of an annotation for `annotate`.

use std::path::Path;
use std::sync::LazyLock;
use std::{fs, slice};

use super::world::{self, WORLD};
use crate::classfile::ClassView;
use crate::classfile::annotation::annotations;
use crate::jvm::Hierarchy;
use crate::rules::load_text;
use crate::verify::verify_class;
use crate::weave::{Change, Severity, WeaveOptions, Weaver};

const MIXINS: &str = "rule = [
    { class = 'lib.Outer.Client', mixin = 'fix.ClientPatch' },
    { class = 'lib.Outer.Client', mixin = 'fix.More.Second' },
    { class = 'lib.Outer.Greeter', mixin = 'fix.More.Greeter' },
]";
const TARGETS: [&str; 3] = ["lib/Outer$Client", "lib/Outer$Greeter", "lib/Outer"];

static WEAVER: LazyLock<Weaver> = LazyLock::new(|| world::weaver(MIXINS));

/// The input takes the place of its namesake, which is a patch, one of a patch's nested classes, or a target.
pub fn fuzz_patch(file: &Path) {
    let bytes = fs::read(file).unwrap();
    let Ok(input) = ClassView::parse(&bytes) else { return };
    let original = |name: &[u8]| if input.name == name { &bytes } else { &WORLD.classes[name] };
    let before = world::hierarchy(slice::from_ref(&input));
    let mut written = Vec::new();
    for name in TARGETS {
        let outcome = world::weave(&WEAVER, &ClassView::parse(original(name.as_bytes())).unwrap(), &before);
        if outcome.tally.notes.iter().any(|note| note.severity == Severity::Error) {
            return;
        }
        if let Change::Rewritten(patched) = outcome.change {
            written.push(patched);
        }
        written.extend(outcome.generated.into_iter().map(|(_, bytes)| bytes));
    }

    let mut classes = Vec::from_iter(written.iter().map(|it| ClassView::parse(it).expect("a patched class is read")));
    classes.push(ClassView::parse(&bytes).unwrap());
    let after = world::hierarchy(&classes);
    let broken = Vec::from_iter(written.iter().filter_map(|class| fault(class, &after)));
    let was_valid = |name: &Vec<u8>| fault(original(name), &before).is_none();
    assert!(broken.is_empty() || !WORLD.classes.keys().all(was_valid), "a valid patch broke its target: {broken:?}");
}

/// A class that cannot be verified at all does not count as valid.
fn fault(class: &[u8], hierarchy: &Hierarchy<'_>) -> Option<String> {
    match verify_class(class, &hierarchy.lookup()) {
        Ok(verdict) => verdict.findings.first().map(|finding| format!("{finding:?}")),
        Err(error) => Some(error.to_string()),
    }
}

pub fn fuzz_annotation(file: &Path) {
    let Ok(text) = fs::read_to_string(file) else { return };
    // JSON's escapes are TOML's too.
    let text = serde_json::Value::from(text);
    let rules =
        format!("rule = [{{ class = 'lib.Base', method = 'lib.Base::*', annotate = [{text}, '@app.Tag(\"\")'] }}]");
    let Ok(set) = load_text(file, &rules) else { return };
    let weaver = Weaver::new(set.rules, &WeaveOptions::default());
    let class = ClassView::parse(&WORLD.classes[&b"lib/Base"[..]]).unwrap();
    if let Change::Rewritten(woven) = world::weave(&weaver, &class, &world::hierarchy(&[])).change {
        let woven = ClassView::parse(&woven).expect("an annotated class can be read");
        annotations(woven.attributes, &woven.pool).expect("the annotations can be read");
    }
}
