//! Scala 2's signatures, judged by its compiler and its reflection.

use super::shade;
use crate::support::*;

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
