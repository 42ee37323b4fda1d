//! Rule files and access files: read, then tried on a few classes.

use std::fs;
use std::path::Path;

use toml::de::DeTable;

use super::world::{self, WORLD};
use crate::classfile::ClassView;
use crate::rules::{RuleSet, load, load_text};
use crate::select::{Hint, Match};
use crate::source::Subject;
use crate::weave::{WeaveOptions, Weaver};

const CLASSES: [&str; 4] = ["shop/Shop", "shop/Shop$Door", "app/Calls$Target", "sites/Shapes$Person"];

pub fn fuzz_rule_file(file: &Path) {
    let Ok(text) = fs::read_to_string(file) else { return };
    // An import could name any file of this machine.
    let document = DeTable::parse(text.trim_start_matches('\u{feff}'));
    if document.is_ok_and(|document| document.get_ref().contains_key("import")) {
        return;
    }
    load_text(file, &text).into_iter().for_each(try_out);
}

pub fn fuzz_access_file(file: &Path) {
    for copy in ["accesswidener", "cfg"].map(|extension| file.with_extension(extension)) {
        super::copy_input(file, &copy);
        load(&[copy]).into_iter().for_each(try_out);
    }
}

fn try_out(set: RuleSet) {
    let weaver = Weaver::new(set.rules, &WeaveOptions::default());
    let hierarchy = world::hierarchy(&[]);
    let lookup = hierarchy.lookup();
    for name in CLASSES {
        let class = ClassView::parse(&WORLD.classes[name.as_bytes()]).unwrap();
        weaver.judge(&world::weave(&weaver, &class, &hierarchy).tally);
        let subject = Subject::new(&class, "app.jar", &lookup);
        for rule in weaver.rules().iter().take(2) {
            Hint::summary(rule.query.hints(&subject).unwrap_or_default());
            drop(rule.query.why_not(&subject, &Match::Method(0)));
        }
    }
}
