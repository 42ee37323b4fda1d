//! Jars signed by the JDK's `jarsigner`.

use std::path::PathBuf;

use super::jar_bytes;
use crate::support::greeter::*;
use crate::support::*;

/// `app.jar`, `greeter.jar` and `spare.jar`, of which the last two share the package `lib`.
fn signed_jars() -> PathBuf {
    cached(format!("signed jars {:?}", part("")), |folder| {
        let sandbox = Sandbox::new();
        let store = "-keystore keys.p12 -storepass throwaway";
        let tool = |name| Jdk::V17.tool(name).current_dir(sandbox.root()).words(store);
        let keytool = Jdk::V17.tool("keytool").current_dir(sandbox.root()).arg("-genkeypair").words(store);
        keytool.words("-alias test -keyalg EC -dname CN=test -validity 36500").succeeds();
        let manifest = "Manifest-Version: 1.0\nMain-Class: app.Main\nClass-Path: greeter.jar spare.jar\n\nName: app/\nSealed: true\n";
        write_jar(folder.join("app.jar"), with_manifest(manifest, part("app/")));
        write_jar(folder.join("greeter.jar"), part("lib/Greeter"));
        write_jar(folder.join("spare.jar"), part("lib/Spare"));
        for jar in ["app.jar", "greeter.jar", "spare.jar"] {
            tool("jarsigner").arg(folder.join(jar)).arg("test").succeeds();
        }
    })
}

fn is_signed(jar: &Entries) -> bool {
    let has_digests = String::from_utf8_lossy(&jar["META-INF/MANIFEST.MF"]).contains("Digest");
    assert_eq!(["META-INF/TEST.SF", "META-INF/TEST.EC"].map(|name| jar.contains_key(name)), [has_digests; 2]);
    has_digests
}

#[test]
fn a_changed_jar_loses_its_signature_and_starts() {
    let sandbox = Sandbox::new();
    sandbox.weave(signed_jars(), LOG_ALL).succeeds().stderr_has("app.jar: its signature was removed");
    assert_probed(&sandbox.java("-jar out/app.jar").succeeds(), "hello");
    let app = entries(sandbox.path("out/app.jar"));
    assert!(!is_signed(&app));
    assert!(String::from_utf8_lossy(&app["META-INF/MANIFEST.MF"]).contains("Name: app/\r\nSealed: true"));
}

#[test]
fn an_unchanged_jar_keeps_its_signature_unless_it_shares_a_package() {
    let sandbox = Sandbox::new();
    let signed = |name: &str| is_signed(&entries(sandbox.path("out").join(name)));
    sandbox.copy(signed_jars(), "in");
    let rules = "[[rule]]\nmethod = 'lib.Greeter::greet'\nlog = true\noptional = true";
    for _cold_then_warm in 0..2 {
        sandbox
            .weave("in", rules)
            .succeeds()
            .stderr_has("spare.jar: its signature was removed, because it shares a package");
        assert_eq!(["app.jar", "greeter.jar", "spare.jar"].map(signed), [true, false, false]);
    }
    assert_eq!(sandbox.read("out/app.jar"), sandbox.read("in/app.jar"));

    let both = "public class Both { public static void main(String[] a) throws Exception {
        Class.forName(\"lib.Spare\"); Class.forName(\"app.Main\").getMethod(\"main\", String[].class).invoke(null, (Object) a); } }";
    let path = class_path([sandbox.path("out/app.jar"), java(&[("Both.java", both)])]);
    sandbox.java("-cp").arg(path).arg("Both").succeeds().stderr_has("--> lib.Greeter::greet");

    std::fs::remove_file(sandbox.path("in/greeter.jar")).unwrap();
    sandbox.weave("in", rules).succeeds();
    assert_eq!(sandbox.read("out/spare.jar"), sandbox.read("in/spare.jar"));
}

#[test]
fn nested_jars_that_share_a_package_lose_their_signatures_together() {
    let sandbox = Sandbox::new();
    let nested = ["app.jar", "spare.jar", "greeter.jar"]
        .map(|name| (format!("WEB-INF/lib/{name}"), sandbox.read(signed_jars().join(name))));
    sandbox.write("app.war", jar_bytes(nested));
    sandbox.weave("app.war", "[[rule]]\nmethod = 'lib.Greeter::greet'\nlog = true").succeeds();
    let war = entries(sandbox.path("out/app.war"));
    let signed = |name: &str| is_signed(&entries(sandbox.write(name, &war[&format!("WEB-INF/lib/{name}")])));
    assert_eq!(["app.jar", "greeter.jar", "spare.jar"].map(signed), [true, false, false]);
}

#[test]
fn merged_jars_lose_their_signatures() {
    let sandbox = Sandbox::new();
    sandbox
        .rules(LOG_ALL)
        .classweave("run -o all.jar")
        .arg(signed_jars())
        .succeeds()
        .stderr_has("because it was merged");
    assert!(!is_signed(&entries(sandbox.path("all.jar"))));
    assert_probed(&sandbox.java("-jar all.jar").succeeds(), "hello");

    entries(signed_jars().join("app.jar"))
        .iter()
        .for_each(|(name, bytes)| drop(sandbox.write(format!("unpacked/{name}"), bytes)));
    write_jar(sandbox.path("keys.jar"), [("META-INF/public.RSA", "a resource, since nothing signs this jar")]);
    sandbox.rules(NO_RULES).classweave("run unpacked keys.jar -o all.jar").succeeds();
    let merged = entries(sandbox.path("all.jar"));
    assert!(!is_signed(&merged) && merged.contains_key("META-INF/public.RSA"));
}
