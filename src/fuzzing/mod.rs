//! What `scripts/fuzz` does with one input. Each target reads a file, and panics if classweave mishandles it.

mod class;
mod containers;
#[cfg(feature = "cli")]
mod java_command;
mod metadata;
mod patching;
mod resource;
mod rules;
mod world;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::profile::{Column, Profile, View};
use crate::text::assemble;

/// The target of this name.
pub fn target(name: &str) -> Option<fn(&Path)> {
    match name {
        "class" => Some(class::fuzz),
        "rules" => Some(rules::fuzz_rule_file),
        "access" => Some(rules::fuzz_access_file),
        "text" => Some(fuzz_text),
        "profile" => Some(fuzz_profile),
        "metadata" => Some(metadata::fuzz),
        "resource" => Some(resource::fuzz),
        "patch" => Some(patching::fuzz_patch),
        "annotation" => Some(patching::fuzz_annotation),
        #[cfg(feature = "cli")]
        "java" => Some(java_command::fuzz),
        "archive" => Some(containers::fuzz_archive),
        "image" => Some(containers::fuzz_image),
        _ => None,
    }
}

/// Does once what would otherwise count as the first input's work.
pub fn prepare() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    LazyLock::force(&world::WORLD);
    LazyLock::force(&class::WEAVERS);
}

fn fuzz_text(file: &Path) {
    let Ok(text) = fs::read_to_string(file) else { return };
    if let Err(error) = assemble(&text, &Default::default()) {
        assert!(error.message().contains("--> text:"), "the mistake has no place: {error}");
    }
}

fn fuzz_profile(file: &Path) {
    let mut profile = Profile::default();
    if profile.add_file(file).is_ok() {
        profile.add_file(file).expect("a profile can be added to itself");
        profile.table(View { sort: Column::Own, filter: "", top: 30 });
        profile.folded(1 << 10);
        assert_eq!(
            profile.page("").matches("</script").count(),
            Profile::default().page("").matches("</script").count()
        );
    }
}

/// The fuzzer's timer interrupts system calls, and `fs::copy` does not try again.
fn copy_input(file: &Path, to: impl AsRef<Path>) {
    fs::write(to, fs::read(file).unwrap()).unwrap();
}
