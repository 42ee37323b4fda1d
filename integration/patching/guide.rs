//! The guide's example does what its page says, with the rules and the code that it shows.

use crate::manual::Guide;

#[test]
fn the_example_runs() {
    Guide::open("patching.md", "patching").follow();
}
