//! What `rename` does outside the code: manifests, service files, modules, strings and serial ids.

use super::{NONE, holding};
use crate::support::*;

const MAIN: &str = r#"package app;
public class Main {
    public interface Service {}
    public static class Provider implements Service {}
    public static void main(String[] arguments) {
        Object provider = java.util.ServiceLoader.load(Service.class).iterator().next();
        System.out.print(provider.getClass().getName() + " " + Main.class.getModule().getName());
    }
}"#;

const MODULE: &str =
    "module demo { exports app; uses app.Main.Service; provides app.Main.Service with app.Main.Provider; }";

#[test]
fn a_modular_jar_starts_as_before() {
    let sandbox = Sandbox::new();
    sandbox.copy(java(&[("app/Main.java", MAIN), ("module-info.java", MODULE)]), "classes");
    sandbox.write("classes/META-INF/services/app.Main$Service", "# one\r\napp.Main$Provider\r\n");
    sandbox.jar("app.jar", "classes", Some("app.Main"));
    sandbox.weave("app.jar", "rule = [{ class = 'app.*', rename = 'moved.*' }]").arg("--strict").succeeds();
    assert_eq!(sandbox.java("-jar out/app.jar").succeeds().stdout, "moved.Main$Provider null");
    assert_eq!(sandbox.java("-p out/app.jar -m demo").succeeds().stdout, "moved.Main$Provider demo");
    assert_eq!(holding(&entries(sandbox.path("out/app.jar")), "app"), NONE);

    let split = "rule = [{ class = 'app.Main', rename = 'moved.Main' }]";
    sandbox.weave("app.jar", split).exits_with(1).stderr_has("the module's package app would be split");
}

#[test]
fn strings_change_only_when_asked_and_other_classes_keep_their_serial_ids() {
    let source = r#"public class Main implements java.io.Serializable {
        public void take(lib.Old old) {}
        public static void main(String[] arguments) {
            System.out.println(java.io.ObjectStreamClass.lookup(Main.class).getSerialVersionUID());
            for (String text : new String[] {"lib.Old", "lib/Old", "lib.Older", "a lib.Old"}) System.out.print(text + ",");
        }
    }"#;
    let (sandbox, classes) =
        (Sandbox::new(), java(&[("Main.java", source), ("lib/Old.java", "package lib; public class Old {}")]));
    let before = sandbox.java("-cp").arg(&classes).arg("Main").succeeds().stdout;
    let rule = "[[rule]]\nclass = 'lib.Old'\nrename = 'lib.New'\n";
    sandbox
        .weave(&classes, rule)
        .exits_with(1)
        .stderr_has("the string \"lib.Old\" looks like the name of a renamed class");
    sandbox.weave(&classes, &format!("{rule}rename-strings = false")).arg("--strict").succeeds();
    assert_eq!(sandbox.java("-cp out Main").succeeds().stdout, before);
    let after = sandbox.weave_and_run(&classes, &format!("{rule}rename-strings = true"), "Main").stdout;
    assert_eq!(after, before.replace("lib.Old,lib/Old", "lib.New,lib/New"));
}

#[test]
fn only_classes_among_the_inputs_move_and_a_warm_run_follows_them() {
    let classes = java(&[
        ("Main.java", "public class Main { lib.Mine mine; lib.Theirs theirs; }"),
        ("lib/Mine.java", "package lib; public class Mine {}"),
        ("lib/Theirs.java", "package lib; public class Theirs {}"),
    ]);
    let (sandbox, rules) = (Sandbox::new(), "rule = [{ class = 'lib.**', rename = 'moved.**' }]");
    sandbox.write("in/META-INF/services/lib.Theirs", "lib.Mine");
    ["Main.class", "lib/Mine.class"].iter().for_each(|name| _ = sandbox.copy(classes.join(name), format!("in/{name}")));
    sandbox.weave("in", rules).succeeds();
    assert_eq!(holding(&entries(sandbox.path("out")), "Llib/Theirs;"), ["Main.class"]);
    assert_eq!(sandbox.text("out/META-INF/services/lib.Theirs"), "moved.Mine");

    sandbox.copy(classes.join("lib/Theirs.class"), "in/lib/Theirs.class");
    sandbox.weave("in", rules).succeeds();
    assert_eq!(holding(&entries(sandbox.path("out")), "lib/"), NONE);
    assert_eq!(sandbox.text("out/META-INF/services/moved.Theirs"), "moved.Mine");
}
