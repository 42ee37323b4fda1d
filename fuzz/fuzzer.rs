//! Feeds libFuzzer's inputs to the target that `FUZZ_TARGET` names. `scripts/fuzz` runs it, in a folder of its own.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, panic};

/// Each input is written here first, since a stack overflow leaves no chance to save it.
const INPUT: &str = "input";

static TARGET: LazyLock<fn(&Path)> = LazyLock::new(|| {
    env::var("FUZZ_TARGET")
        .ok()
        .and_then(|name| classweave::fuzzing::target(&name))
        .expect("FUZZ_TARGET names a target")
});

libfuzzer_sys::fuzz_target!(
    init: {
        LazyLock::force(&TARGET);
        classweave::fuzzing::prepare();
        panic::set_hook(Box::new(keep_finding));
    },
    |bytes: &[u8]| -> libfuzzer_sys::Corpus {
        fs::write(INPUT, bytes).expect("the folder can be written");
        match panic::catch_unwind(|| TARGET(Path::new(INPUT))) {
            Ok(()) => libfuzzer_sys::Corpus::Keep,
            Err(_) => libfuzzer_sys::Corpus::Reject,
        }
    }
);

/// Keeps the shortest input for each line that panics, with the message beside it.
fn keep_finding(panic: &panic::PanicHookInfo<'_>) {
    let Some(place) = panic.location() else { return };
    let kept = format!("findings/panic-{}-{}", place.file().replace(['/', '\\', '.'], "-"), place.line());
    let size = |path: &str| fs::metadata(path).map_or(u64::MAX, |file| file.len());
    if size(INPUT) < size(&kept) {
        fs::copy(INPUT, &kept).and_then(|_| fs::write(kept + ".txt", format!("{panic}\n"))).expect("findings/ exists");
    }
}
