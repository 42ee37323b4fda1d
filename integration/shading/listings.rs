//! The files that list classes, renamed and joined, and then read by their own frameworks.

use super::shade;
use crate::support::*;

const GROOVY_MODULE: &str = "META-INF/groovy/org.codehaus.groovy.runtime.ExtensionModule";

#[test]
fn spring_and_groovy_read_the_lists_of_all_merged_jars() {
    let libraries = [maven_jars(&["org.springframework.boot:spring-boot:3.3.5"]), vec![corpus_jar("groovy")]].concat();
    let provider = |name: &str| {
        format!(
            "package lib; public class {name} implements Service {{ public static int in{name}(String self) {{ return self.length(); }} }}"
        )
    };
    let main = r#"public class Main { public static void main(String[] x) throws Exception {
        ClassLoader loader = Main.class.getClassLoader();
        for (Object found : org.springframework.core.io.support.SpringFactoriesLoader.loadFactories(lib.Service.class, loader))
            System.out.println(found.getClass().getName());
        org.springframework.boot.context.annotation.ImportCandidates.load(lib.Service.class, loader).forEach(System.out::println);
        var schemas = org.springframework.core.io.support.PropertiesLoaderUtils.loadAllProperties("META-INF/spring.schemas");
        System.out.println(loader.getResource(schemas.getProperty("urn:lib/One")) != null);
        System.out.println(groovy.util.Eval.me("'ab'.inOne() + 'abc'.inTwo()")); } }"#;
    let compiler = Compiler::java(Jdk::V17).libraries(&libraries).source("Main.java", main);
    let compiler = compiler.source("lib/Service.java", "package lib; public interface Service {}");
    let classes = compiler.source("lib/One.java", &provider("One")).source("lib/Two.java", &provider("Two")).compile();
    let sandbox = Sandbox::new();
    for name in ["One", "Two"] {
        let files = [
            ("META-INF/spring.factories".to_owned(), format!("# Providers\r\nlib.Service = \\\r\n  lib.{name}")),
            ("META-INF/spring/lib.Service.imports".to_owned(), format!("lib.{name}")),
            ("META-INF/spring.schemas".to_owned(), format!("urn\\:lib/{name}=lib/xml/{name}-1.xsd")),
            (format!("lib/xml/{name}-1.xsd"), String::new()),
            (GROOVY_MODULE.to_owned(), format!("moduleName={name}\nmoduleVersion=1\nextensionClasses=lib.{name}")),
        ];
        write_jar(sandbox.path(format!("{name}.jar")), files);
    }
    sandbox.rules(&shade("")).classweave("run One.jar Two.jar -o all.jar --strict").arg(classes).succeeds();
    let java = sandbox.java("-cp").arg(class_path(libraries.iter().chain([&sandbox.path("all.jar")])));
    let both = "shaded.lib.One\nshaded.lib.Two\n";
    assert_eq!(java.arg("Main").succeeds().stdout, format!("{both}{both}true\n5\n"));
}

#[test]
fn a_list_that_cannot_be_read_or_joined_is_named() {
    let sandbox = Sandbox::with_java(&["package lib; public class Main {}"]);
    for name in ["one", "two"] {
        sandbox.write(format!("{name}/{GROOVY_MODULE}"), format!("moduleFactory=lib.{name}"));
    }
    let merge = sandbox.rules(NO_RULES).classweave("run one two -o all.jar").exits_with(1);
    merge.stderr_has(
        "ExtensionModule cannot be merged: a Groovy extension module that is created by a factory \
             (lib.one or lib.two)",
    );
    sandbox.write("in/META-INF/org/apache/logging/log4j/core/config/plugins/Log4j2Plugins.dat", [0, 0, 0, 9, 0]);
    sandbox
        .weave("in", &shade(""))
        .exits_with(1)
        .stderr_has("Log4j2Plugins.dat: this is not a valid Log4j plugin cache");
}
