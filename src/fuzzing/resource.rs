//! A file that names classes, renamed and joined with others. An input's first line is its path, which tells its format.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use super::world;
use crate::jvm::Lookup;
use crate::pipeline::osgi;
use crate::pipeline::resources::{Embedded, Format, is_joinable, join};
use crate::store::manifest::Manifest;
use crate::weave::Weaver;

static WEAVER: LazyLock<Weaver> = LazyLock::new(|| world::weaver(world::SHADING));

pub fn fuzz(file: &Path) {
    let input = fs::read(file).unwrap();
    let Some((path, content)) = world::split_first_line(&input) else { return };
    let hierarchy = world::hierarchy_with_resources(&[]);
    let lookup = hierarchy.lookup();
    if let Some(format) = Format::of(path) {
        follow(format, path, content, &lookup);
    } else if let Some(kind) = Embedded::of(path, content.len() as u64) {
        let follow = |content: &[u8]| WEAVER.in_program(&lookup, |program| kind.follow(program, content));
        if let (Embedded::Tasty, Ok(Some(renamed))) = (kind, follow(content).map(|it| it.content)) {
            assert!(follow(&renamed).is_ok_and(|it| it.note.is_none()), "a renamed file can be read");
        }
    }
}

fn follow(format: Format, path: &str, content: &[u8], lookup: &Lookup<'_>) {
    let rewritten = |content: &[u8]| WEAVER.in_program(lookup, |program| format.rewritten(program, path, content));
    drop(format.broken_links(&WEAVER, lookup, path, content));
    let mut other = content[..content.len() / 2].to_vec();
    if let Ok(Some((_, renamed))) = rewritten(content) {
        rewritten(&renamed).expect("a renamed file can be read");
        other = renamed;
    }
    if is_joinable(path)
        && let Ok(joined) = join(path, &[content.to_vec(), other])
        && rewritten(content).is_ok()
    {
        rewritten(&joined).expect("a joined file can be read");
    }
    if format == Format::Manifest {
        edit_manifest(content);
    }
}

fn edit_manifest(content: &[u8]) {
    let mut manifest = Manifest::parse(content);
    let main_class = manifest.get("Main-Class");
    manifest.remove_digests();
    manifest.extend_class_path("added.jar");
    osgi::export_runtime(&mut manifest);
    osgi::drop_own_imports(&mut manifest, |package| package == "lib");
    let edited = Manifest::parse(&manifest.to_bytes());
    assert_eq!(edited.get("Main-Class"), main_class);
    assert!(edited.class_path().iter().any(|path| path == "added.jar"), "the class path lacks what was added");
}
