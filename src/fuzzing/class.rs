//! A class file: read, listed and assembled again, verified, and woven.

use std::path::Path;
use std::sync::LazyLock;
use std::{fs, slice};

use super::world;
use crate::classfile::ClassView;
use crate::rules::load_text;
use crate::text::{Form, assemble, dump};
use crate::verify::verify_class;
use crate::weave::{Change, FrameChoice, Severity, WeaveOptions, Weaver};

const PROBES: &str = "rule = [{ method = '**', log = { args = true, result = true }, time = true }]";

const HOOKS: &str = r#"rule = [
    { method = '**', before = 'hook.H::begin(site)', after = 'hook.H::note(site, args)', finally = 'hook.H::note(site)' },
    { method = '**::*(..):void', guard = true, skip-if = 'hook.H::always', trivial = false },
    { method = ['static **::*', 'java.lang.Runnable+::run'], around = 'hook.H::twice' },
    { method = '@app.Tag **', before = 'hook.H::text(annotation.value)' },
    { call = 'java.lang.String*::*', before = 'hook.H::note(caller)' },
]"#;

const RESHAPING: &str = "rule = [
    { class = '**', strip-debug = true, implements = 'java.util.EventListener' },
    { field = '**::*', method = 'private **::*', access = 'public' },
    { call = 'java.io.PrintStream::print*', remove = true },
    { call = 'java.lang.System::currentTimeMillis', redirect = 'sites.Sent' },
    { new = 'sites.Redirects.Tool', redirect = 'sites.Sent::tool' },
    { class = 'sites.Shapes.Person', subclass = 'sites.Person_temp' },
    { class = 'cases.**', rename = 'moved.**' },
    { class = 'java.util.List', rename = 'moved.Sequence' },
]";

/// Each weaver, and whether a class that it changes must be valid if the input was.
pub static WEAVERS: LazyLock<[(Weaver, bool); 4]> = LazyLock::new(|| {
    let weaver = |rules, frames| {
        let rules = load_text(Path::new("rules.toml"), rules).unwrap_or_else(|mistakes| panic!("{mistakes}")).rules;
        Weaver::new(rules, &WeaveOptions { frames, ..WeaveOptions::default() })
    };
    [
        (weaver(PROBES, FrameChoice::Patch), true),
        (weaver("", FrameChoice::All), true),
        (weaver(HOOKS, FrameChoice::Patch), true),
        // The hierarchy does not know the new names.
        (weaver(RESHAPING, FrameChoice::ChangedMethods), false),
    ]
});

pub fn fuzz(file: &Path) {
    let bytes = fs::read(file).unwrap();
    let Ok(class) = ClassView::parse(&bytes) else { return };
    dump(&class, Form::Readable);
    match assemble(&dump(&class, Form::Exact), &Default::default()) {
        Ok(assembled) => assert!(assembled[0].bytes == bytes, "the exact listing gives other bytes"),
        Err(error) => assert!(error.message().contains("outside the output"), "the exact listing is refused: {error}"),
    }

    let hierarchy = world::hierarchy(slice::from_ref(&class));
    let findings = |bytes: &[u8]| verify_class(bytes, &hierarchy.lookup()).map(|verdict| verdict.findings);
    let is_valid = findings(&bytes).is_ok_and(|findings| findings.is_empty());
    for (number, (weaver, keeps_valid)) in WEAVERS.iter().enumerate() {
        let outcome = world::weave(weaver, &class, &hierarchy);
        let succeeded = outcome.tally.notes.iter().all(|note| note.severity != Severity::Error);
        if let (Change::Rewritten(woven), true) = (&outcome.change, is_valid && succeeded && *keeps_valid) {
            assert_eq!(findings(woven).unwrap_or_default(), [], "weaver {number} broke a valid class");
        }
    }
}
