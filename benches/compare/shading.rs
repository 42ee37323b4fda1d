//! Ten libraries, renamed and merged into one jar, beside Maven Shade.

use std::path::Path;

use crate::lab::{Lab, RUNS};
use crate::support::shaded::{SHADED_LIBRARIES, SHADED_PACKAGES, shaded_inputs, shading_rules};
use crate::support::{Jdk, Process, class_path, entries, tool};

const JAR: &str = "org.apache.maven.plugins:maven-jar-plugin:3.4.2:jar";
const SHADE: &str = "org.apache.maven.plugins:maven-shade-plugin:3.6.2:shade";
const MAVEN_RUNS: usize = 3;

pub fn beside_maven_shade(lab: &mut Lab) {
    let inputs = shaded_inputs();
    let peer = maven_shade_seconds(lab, &inputs[0]);
    let plain = lab.sandbox.java("-cp").arg(class_path(&inputs)).arg("app.Libraries").succeeds().stdout;
    lab.sandbox.rules(&shading_rules());
    for (job, options) in
        [("Shade ten libraries, default level", ""), ("… at level 6, which the other tool writes", "--compression 6")]
    {
        let process = || lab.command("run -o out/all.jar").words(options).args(&inputs);
        let ours = lab.best_of(RUNS, &["out", ".classweave"], process).seconds;
        assert_eq!(lab.sandbox.java("-cp out/all.jar app.Libraries").succeeds().stdout, plain);
        lab.table.add_race(job, ours, "Maven Shade", peer);
    }
}

/// What the goal `shade` adds to a build that only makes the jar, so that Maven's own start does not count.
fn maven_shade_seconds(lab: &Lab, classes: &Path) -> f64 {
    lab.sandbox.write("maven/pom.xml", pom());
    lab.sandbox.copy(classes, "maven/classes");
    let seconds = |goals: &str| {
        let maven = || {
            let launcher = Process::new(tool("mvn")).env("JAVA_HOME", Jdk::V17.home());
            launcher.words("--batch-mode --quiet --file maven/pom.xml").words(goals)
        };
        // The first run may download.
        lab.measure(maven());
        lab.best_of(MAVEN_RUNS, &["maven/target"], || maven().arg("--offline")).seconds
    };
    let (without, with) = (seconds(JAR), seconds(&format!("{JAR} {SHADE}")));
    let shaded = entries(lab.sandbox.path("maven/target/all-1.jar"));
    assert!(shaded.contains_key("shaded/org/h2/Driver.class"));
    with - without
}

fn pom() -> String {
    let dependency = |coordinates: &str| {
        let [group, artifact, version] = Vec::from_iter(coordinates.split(':'))[..] else { panic!("{coordinates}") };
        format!(
            "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>\
             <version>{version}</version></dependency>"
        )
    };
    let relocation = |package| {
        format!(
            "<relocation><pattern>{package}.</pattern><shadedPattern>shaded.{package}.</shadedPattern></relocation>"
        )
    };
    let (dependencies, relocations) =
        (SHADED_LIBRARIES.map(dependency).concat(), SHADED_PACKAGES.map(relocation).concat());
    format!(
        r#"<project><modelVersion>4.0.0</modelVersion>
        <groupId>bench</groupId><artifactId>all</artifactId><version>1</version>
        <dependencies>{dependencies}</dependencies>
        <build><outputDirectory>classes</outputDirectory><plugins><plugin>
            <artifactId>maven-shade-plugin</artifactId><version>3.6.2</version>
            <configuration>
                <createDependencyReducedPom>false</createDependencyReducedPom>
                <relocations>{relocations}</relocations>
                <transformers>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                </transformers>
            </configuration>
        </plugin></plugins></build></project>"#
    )
}
