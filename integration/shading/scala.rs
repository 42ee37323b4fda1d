//! Scala 2's signatures, TASTy and the methods that are named after classes, judged by the compilers.

use std::path::Path;

use super::shade;
use crate::support::*;

const EVERYTHING: &str = "rename-strings = true\nrename-methods = true";

fn scalac(sandbox: &Sandbox, words: &str) {
    let jars = maven_jars(&["org.scala-lang:scala-compiler:2.13.14"]);
    sandbox
        .java("-Xverify:remote -cp")
        .arg(class_path(jars))
        .words("scala.tools.nsc.Main -usejavacp")
        .words(words)
        .succeeds();
}

#[test]
fn scalac_and_reflection_see_the_new_names() {
    // So many methods that the signature takes several strings.
    let many = String::from_iter((0..900).map(|i| format!("def {}{i}(p: Point): Point\n", "long".repeat(20))));
    let library = format!(
        "package lib {{
            case class Point(x: Int) {{ private[lib] def hidden = 1 }}
            object Shapes {{ class Old; val origin = Point(0); def old = new Old }}
            trait Many {{ {many} }}
            package object util {{ type Points = List[Point] }} }}
         package kept {{ object Aliases {{ type Same = lib.Point; type Module = lib.Shapes.type }} }}"
    );
    let classes = cached(&library, |folder| {
        let sandbox = Sandbox::new();
        sandbox.write("Library.scala", &library);
        scalac(&sandbox, &format!("-d {} Library.scala", folder.display()));
    });
    let sandbox = Sandbox::new();
    let jars = maven_jars(&["org.scala-lang:scala-compiler:2.13.14"]);
    sandbox.weave(classes, &shade("")).arg("--strict").arg("--classpath").arg(class_path(&jars)).succeeds();
    let user = format!(
        "package shaded.lib
         object Main {{ def main(x: Array[String]): Unit = {{
            val points: util.Points = List[kept.Aliases.Same]((Shapes: kept.Aliases.Module).origin)
            def last(many: Many): Point = many.{}899(points.head)
            val old: Shapes.Old = Shapes.old
            val symbol = scala.reflect.runtime.currentMirror.classSymbol(classOf[Point])
            print(s\"${{points.head.hidden}} ${{symbol.fullName}} ${{symbol.isCaseClass}}\") }} }}",
        "long".repeat(20)
    );
    sandbox.write("Main.scala", user);
    scalac(&sandbox, "-cp out -d out Main.scala");
    let java = sandbox.java("-cp").arg(class_path(jars.iter().chain([&sandbox.path("out")])));
    assert_eq!(java.arg("shaded.lib.Main").succeeds().stdout, "1 shaded.lib.Point true");
}

/// `part` is `lib` or `user`. Scala 3 gets the programs for Scala 2 and its own.
fn compiler(is_scala_3: bool, part: &str) -> Compiler {
    let shared = Compiler::scala(is_scala_3).project_sources(&format!("integration/programs/compilers/scala/{part}"));
    if is_scala_3 { shared.project_sources(&format!("integration/programs/compilers/scala3/{part}")) } else { shared }
}

fn run(sandbox: &Sandbox, is_scala_3: bool, user: &Path, main_class: &str) -> String {
    let path = class_path([user.to_owned(), sandbox.path("out")].into_iter().chain(scala_jars(is_scala_3)));
    sandbox.java("-cp").arg(path).arg(main_class).succeeds().stdout
}

#[test]
fn new_code_mixes_in_renamed_traits_and_expands_their_inline_methods() {
    for is_scala_3 in [false, true] {
        let sandbox = Sandbox::new();
        sandbox.weave(compiler(is_scala_3, "lib").compile(), &shade(EVERYTHING)).arg("--strict").succeeds();
        let user = compiler(is_scala_3, "user").libraries([sandbox.path("out")]).compile();
        let expected = "List(1, 12, counting named, hello!, List(1), 1, 12, 2)\nList(3, true, shaded.lib.Own)\n";
        assert_eq!(run(&sandbox, is_scala_3, &user, "Main"), expected);
        if is_scala_3 {
            let expected = "List(Point(2), 1, Red, 6, 7 1 Point(0) 1 lib, Point(5))\n";
            assert_eq!(run(&sandbox, true, &user, "shaded.lib.inlines"), expected);
        }
    }
}

#[test]
fn tasty_follows_single_classes() {
    let sandbox = Sandbox::new();
    let library = sandbox.jar("lib.jar", compiler(true, "lib").compile(), None);
    let rules = "rule = [
        { class = 'lib.Point', rename = 'plane.Dot' },
        { class = 'lib.Counts', rename = 'Tally', rename-methods = true },
    ]";
    sandbox.write("classweave.toml", rules);
    sandbox.classweave("run -o out/lib.jar --strict").arg(library).succeeds();
    let woven = entries(sandbox.path("out/lib.jar"));
    assert!(woven.contains_key("plane/Dot.tasty") && !woven.contains_key("lib/Point.tasty"));
    assert!(woven.contains_key("lib/Colour.tasty") && !woven.contains_key("plane/Colour.tasty"));
    let source = "import lib.*
        @main def dots = print(List[Any](plane.Dot(1).moved(2).x, made(1).x, measure(2), new Tally {}.next()))";
    let user = Compiler::scala(true).source("Dots.scala", source).libraries([sandbox.path("out/lib.jar")]).compile();
    let path = class_path([user, sandbox.path("out/lib.jar")].into_iter().chain(scala_jars(true)));
    assert_eq!(sandbox.java("-cp").arg(path).arg("dots").succeeds().stdout, "List(3, 2, 2 1 Point(0) 1 lib, 12)");
}

#[test]
fn what_tasty_cannot_follow_is_reported() {
    let sandbox = Sandbox::new();
    let library = sandbox.copy(compiler(true, "lib").compile(), "in");
    let nested = "rule = [{ class = 'lib.Shapes.Old', rename = 'lib.Shapes.New' }]";
    sandbox.weave(&library, nested).succeeds().stderr_has("keeps its old simple name");
    sandbox.write("in/lib/Point.tasty", &sandbox.read("in/lib/Point.tasty")[..100]);
    sandbox.weave(&library, &shade(EVERYTHING)).succeeds().stderr_has("Point.tasty: this file keeps the old names");
}

#[test]
fn a_trait_s_field_is_still_found_by_its_name() {
    let source = r#"package lib
        import java.util.concurrent.atomic.AtomicReferenceFieldUpdater.newUpdater
        trait Cell { @volatile private var state = "old"; def now = state }
        class Full extends Cell {
          def set(): Unit = newUpdater(classOf[Full], classOf[String], "lib$Cell$$state").set(this, "new") }
        object Main { def main(arguments: Array[String]): Unit = {
          val cell = new Full
          cell.set()
          print(cell.now + " " + classOf[Full].getDeclaredFields.exists(_.getName == "lib$Cell$$state")) } }"#;
    let classes = Compiler::scala(false).source("Cell.scala", source).compile();
    let sandbox = Sandbox::new();
    sandbox.weave(&classes, &shade(EVERYTHING)).arg("--strict").succeeds();
    assert_eq!(run(&sandbox, false, Path::new("."), "shaded.lib.Main"), "new true");
    sandbox.weave(&classes, &shade("")).succeeds().stderr_has("this trait's accessors still contain its old name");
    assert_eq!(run(&sandbox, false, Path::new("."), "shaded.lib.Main"), "new true");
}
