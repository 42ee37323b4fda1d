//! Real libraries, renamed and merged into one jar, and judged by running them.

use crate::support::shaded::{SHADED_PACKAGES, shaded_inputs, shading_rules};
use crate::support::*;

#[test]
fn ten_libraries_work_as_they_did_and_kotlinc_compiles_against_them() {
    let (sandbox, inputs) = (Sandbox::new(), shaded_inputs());
    let before = sandbox.java("-cp").arg(class_path(&inputs)).arg("app.Libraries").succeeds();
    for text in ["example.co.uk", "INFO log open", r#"{"said":"open"}"#, "2,4bb3", "Tabelle \"MISSING\"", "2 Tage"] {
        assert!(before.stdout.contains(text), "{}", before.stdout);
    }
    sandbox.rules(&shading_rules()).classweave("run -o all.jar").args(&inputs).succeeds();
    let after = sandbox.java("-cp all.jar app.Libraries").succeeds();
    assert_eq!((after.stdout, after.stderr), (before.stdout, before.stderr));
    let files = entries(sandbox.path("all.jar"));
    for folder in SHADED_PACKAGES.map(|package| package.replace('.', "/") + "/") {
        assert_eq!(files.keys().find(|path| path.starts_with(&folder)), None);
    }

    let user = r#"import shaded.okhttp3.HttpUrl.Companion.toHttpUrl
        import shaded.okio.buffer
        import shaded.okio.source
        fun main() = print("hi".byteInputStream().source().buffer().readUtf8() + " " + "http://a.b/".toHttpUrl().host)"#;
    let classes = Compiler::kotlin().source("User.kt", user).libraries([sandbox.path("all.jar")]).compile();
    let java = sandbox.java("-cp").arg(class_path([sandbox.path("all.jar"), classes]));
    assert_eq!(java.arg("UserKt").succeeds().stdout, "hi a.b");
}
