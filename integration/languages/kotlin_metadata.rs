use super::{PROGRAMS, Program};
use crate::support::{Compiler, kotlin_library};

/// Compiles a program against the woven classes, and runs it.
fn run_user(library: &Program, file: &str) -> String {
    let woven = library.sandbox.path("out");
    let compiler = Compiler::kotlin().libraries([&woven]).libraries(&library.libraries);
    let user = compiler.project_sources(&format!("{PROGRAMS}/user/{file}.kt")).compile();
    library.java(&[user, woven]).arg(format!("user.{file}Kt")).succeeds().stdout
}

#[test]
fn kotlinc_and_reflection_see_what_is_opened_and_removed() {
    let library = Program::kotlin();
    let rules = [
        "class = 'lib.Client', method = 'lib.Client::greet', access = '!final'",
        "class = 'lib.Client.Hidden', method = ['lib.Client(String)', 'lib.Client::{secret,getLabel}'], access = 'public'",
        "method = 'lib.ClientKt::topSecret', field = 'lib.Client::LIMIT', access = 'public'",
        "field = 'lib.Client::{retries,timeout}', access = 'public !final'",
        "class = 'lib.Event', access = '!sealed'",
        "method = 'lib.Client::old', access = 'private'",
        "method = 'lib.Client::{debug,dump,getDebugInfo,setPort,trial}', remove = true",
        "class = 'lib.{Client.Spare,Unused}', remove = true",
    ];
    library.weave(&rules).succeeds();
    let expected = "\
mine mine 7 client 4 5
11 9 PUBLIC true
[greet PUBLIC, inside$main INTERNAL, old PRIVATE, secret PUBLIC, settings PUBLIC]
[val lib.Client.host, val lib.Client.label, val lib.Client.port, var lib.Client.retries, var lib.Client.shown, \
var lib.Client.state, var lib.Client.timeout]
[Companion, Hidden, Old]
[make]
[Round, Square]
";
    assert_eq!(run_user(&library, "Opened"), expected);
}

#[test]
fn kotlinc_and_reflection_see_what_is_renamed() {
    let library = Program::kotlin();
    library.refuses("class = 'lib.Client.Companion', rename = 'lib.Client.Maker'", "companion object");
    library.weave(&["class = 'lib.Client.Old', rename = 'lib.Client.New'"]).succeeds();
    let renamed = library.sandbox.copy("out", "renamed");
    let library = Program { classes: renamed, ..library };
    library.weave(&["class = 'lib.**', rename = 'moved.lib'", "class = 'lib.GoneKt', remove = true"]).succeeds();
    let expected = "\
hello moved.lib.Client.New One Two
late Newhello 1
[Companion, Hidden, New, Spare]
fun moved.lib.Client.old(): moved.lib.Client.New
[moved.lib.Shape.Round, moved.lib.Square, moved.lib.Unused]
1 1
";
    assert_eq!(run_user(&library, "Moved"), expected);
}

#[test]
fn an_opened_constructor_can_be_called_with_its_defaults_and_a_result_that_is_never_null_stays_so() {
    let source = "package lib; class Key private constructor(val size: Int = 1) { fun name() = \"key\" }";
    let library =
        Program::new(Compiler::kotlin().source("Key.kt", source).compile(), vec![kotlin_library("kotlin-stdlib")]);
    library.refuses("method = 'lib.Key::name', returns = 'null'", "declares this java.lang.String as non-null");
    library.weave(&["method = 'lib.Key::<init>(int)', access = 'public'"]).succeeds();
    let user = Compiler::kotlin().source("User.kt", "fun main() = print(lib.Key().size)");
    let user = user.libraries([library.sandbox.path("out")]).compile();
    assert_eq!(library.java(&["out".into(), user]).arg("UserKt").succeeds().stdout, "1");
}
