//! Where two classes meet: the type that the frame gets, and where the answer comes from.

use classweave::ClassPath;
use classweave::answers::Truth;

use crate::support::*;

/// A sandbox whose `in` holds a class with a method in which `a` meets `b` and is returned as `result`.
/// `old` is the type that its frame gives them.
fn meeting([a, b]: [&str; 2], old: &str, result: &str) -> Sandbox {
    let text = format!(
        "class Pick {{
            static method pick({a}, {b}): {result} {{
                aload_0
                dup
                ifnonnull join
                pop
                aload_1
              join:
                frame [] stack [{old}]
                invokestatic Pick::pass({result}): {result}
                areturn
            }}
        }}"
    );
    let sandbox = Sandbox::new();
    assemble(&sandbox, &text, "in");
    sandbox
}

/// An old frame that is of no help.
const WRONG: &str = "int";

fn assemble(sandbox: &Sandbox, text: &str, folder: &str) {
    sandbox.write("source.cw", text);
    sandbox.classweave("assemble --no-verify source.cw -o").arg(folder).succeeds();
}

fn reframe(sandbox: &Sandbox) -> Process {
    sandbox.weave("in", "").words("--frames all")
}

#[track_caller]
fn joined(sandbox: &Sandbox, reframe: Process) -> String {
    reframe.succeeds();
    let listing = sandbox.classweave("dump out Pick").succeeds().stdout;
    listing.split_once("stack [").unwrap().1.split_once("]\n").unwrap().0.to_owned()
}

#[test]
fn classes_interfaces_and_arrays_meet_at_their_nearest_common_type() {
    for (classes, expected) in [
        (["java.lang.Integer", "java.lang.Long"], "java.lang.Number"),
        (["java.lang.Integer[][]", "java.lang.Long[][]"], "java.lang.Number[][]"),
        (["java.util.List", "java.util.ArrayList"], "Object"),
        (["int[][]", "long[][]"], "Object[]"),
        (["int[]", "String[]"], "Object"),
    ] {
        let sandbox = meeting(classes, WRONG, "Object");
        assert_eq!(joined(&sandbox, reframe(&sandbox).arg("--verify")), expected);
    }
}

#[test]
fn an_old_frame_is_kept_only_if_it_is_right() {
    let lists = ["java.util.ArrayList", "java.util.Vector"];
    for old in ["java.util.AbstractCollection", "Object", "top", "java.util.Vector", "String"] {
        let sandbox = meeting(lists, old, "java.util.AbstractCollection");
        let expected = if old == "java.util.AbstractCollection" { old } else { "java.util.AbstractList" };
        assert_eq!(joined(&sandbox, reframe(&sandbox).arg("--verify")), expected, "{old}");
    }
}

#[test]
fn each_jdk_answers_for_its_own_classes() {
    for jdk in [Jdk::V8, Jdk::V17, Jdk::V25] {
        // `java.sql` is outside `java.base`.
        let sandbox = meeting(["java.sql.Time", "java.sql.Timestamp"], WRONG, "java.util.Date");
        assert_eq!(joined(&sandbox, reframe(&sandbox).arg("--jdk").arg(jdk.home())), "java.util.Date");

        let class_path = ClassPath { jdk: Some(jdk.home()), ..ClassPath::default() };
        let hierarchy = class_path.hierarchy(&[]);
        let is_subtype = |name: &str, of: &str| hierarchy.lookup().is_subtype(name.as_bytes(), of.as_bytes()).unwrap();
        assert_eq!(is_subtype("java/lang/String", "java/lang/constant/Constable") == Truth::Yes, jdk != Jdk::V8);
        assert_eq!(is_subtype("java/util/ArrayList", "java/util/SequencedCollection") == Truth::Yes, jdk == Jdk::V25);
        assert_eq!(is_subtype("javax/crypto/BadPaddingException", "java/lang/Exception"), Truth::Yes);
        assert_eq!(is_subtype("java/sql/Nothing", "java/util/Date"), Truth::Unknown(b"java/sql/Nothing"[..].into()));
    }
}

#[test]
fn a_boot_class_path_replaces_the_jdk_and_a_wrong_jdk_is_named() {
    let sandbox = meeting(["java.lang.Integer", "java.lang.Long"], WRONG, "Object");
    assemble(&sandbox, "class java.lang.Integer {\n}\nclass java.lang.Long {\n}", "boot");
    assert_eq!(joined(&sandbox, reframe(&sandbox).words("--boot-classpath boot")), "Object");
    reframe(&sandbox).words("--jdk boot").exits_with(1).stderr_has("boot: --jdk must name a JDK");
}

const PETS: [&str; 2] = ["pet.Cat", "pet.Dog"];
const PET_CLASSES: &str = "class pet.Cat extends pet.Pet {\n}\nclass pet.Dog extends pet.Pet {\n}";

#[test]
fn a_missing_supertype_is_taken_from_the_old_frames() {
    let sandbox = meeting(PETS, "pet.Animal", "pet.Animal");
    assert_eq!(joined(&sandbox, reframe(&sandbox)), "pet.Animal");
}

#[test]
fn with_no_old_frames_the_missing_class_is_named() {
    let sandbox = meeting(PETS, WRONG, "pet.Pet");
    let message = "Pick::pick(pet.Cat, pet.Dog): its stack map frames cannot be computed";
    let cause = "pet.Cat and pet.Dog, and their common superclass depends on pet.Cat, which is missing";
    reframe(&sandbox).exits_with(1).stderr_has(message).stderr_has(cause).stderr_has("--classpath");
    assert!(!sandbox.path("out").exists());

    // What they share is missing too, but its name is enough.
    assemble(&sandbox, PET_CLASSES, "pets");
    assert_eq!(joined(&sandbox, reframe(&sandbox).words("--classpath pets")), "pet.Pet");
}

#[test]
fn a_cached_frame_follows_a_change_of_superclass() {
    let sandbox = meeting(PETS, WRONG, "Object");
    for parent in ["pet.Pet", "java.lang.Thread"] {
        assemble(&sandbox, &PET_CLASSES.replace("pet.Pet", parent), "pets");
        assert_eq!(joined(&sandbox, reframe(&sandbox).words("--classpath pets")), parent);
    }
}

#[test]
fn a_cycle_of_superclasses_ends() {
    let sandbox = meeting(PETS, WRONG, "Object");
    let cycle = "class pet.Cat extends pet.Pet {\n}\nclass pet.Pet extends pet.Cat {\n}\nclass pet.Dog {\n}";
    assemble(&sandbox, cycle, "in");
    assert_eq!(joined(&sandbox, reframe(&sandbox)), "Object");
    sandbox.weave("in", "[[rule]]\nclass = 'pet.Pet+'\naccess = 'public'\nexpect = 2").succeeds();
}

#[test]
fn code_that_no_frames_can_mend_is_left_and_reported() {
    let sandbox = meeting(["int", "int"], "int", "int");
    reframe(&sandbox).succeeds().stderr_has("Pick::pick(int, int): its stack map frames were left unchanged");
    assert_eq!(sandbox.read("out/Pick.class"), sandbox.read("in/Pick.class"));
}
