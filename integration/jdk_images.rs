//! Platform classes from a runtime image, however `jlink` packed it.

use crate::support::*;

/// The rule can only match by reading `ArrayList` and its supertypes.
const RULES: &str = "rule = [{ class = 'java.util.Collection+', access = 'final', expect = 1 }]";

fn with_image(compression: u8) -> Sandbox {
    let image = cached(format!("jlink {compression}"), |folder| {
        let jlink = Jdk::V17.tool("jlink").words(&format!("--add-modules java.base --compress={compression} --output"));
        jlink.arg(folder.join("jdk")).succeeds();
    });
    let sandbox = Sandbox::with_java(&["package a; public class Names extends java.util.ArrayList<String> {}"]);
    sandbox.copy(image.join("jdk/lib/modules"), "jdk/lib/modules");
    sandbox
}

#[test]
fn every_compression_is_read() {
    for compression in 0..=2 {
        let sandbox = with_image(compression);
        sandbox.weave("in", RULES).words("--jdk jdk --verify --strict").succeeds();
        assert_eq!(sandbox.report()["classes"]["changed"], 1);
    }
}

#[test]
fn a_damaged_image_is_an_error_that_names_it() {
    let sandbox = with_image(1);
    let image = sandbox.read("jdk/lib/modules");
    let overwritten = |at: usize, length| [&image[..at], &vec![0xff; length], &image[at + length..]].concat();
    for damaged in [image[..10].to_vec(), image[..5_000].to_vec(), image[..2 << 20].to_vec(), overwritten(16, 8)] {
        sandbox.write("jdk/lib/modules", damaged);
        sandbox.weave("in", RULES).words("--jdk jdk --no-cache").exits_with(1).stderr_has("modules");
    }
}
