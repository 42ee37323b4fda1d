package dev.classweave.maven;

import static dev.classweave.maven.Build.WITH_BINARY;

import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two named modules, which cannot both hold the runtime. */
class JavaModulesTest {
    private static final String PARENT =
            """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>shop</groupId><artifactId>parent</artifactId><version>1</version><packaging>pom</packaging>
              <modules><module>lib</module><module>app</module></modules>
              <properties><maven.compiler.release>17</maven.compiler.release></properties>
              <dependencies/>
              <build><plugins>
                <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
                <plugin>
                  <groupId>dev.classweave</groupId><artifactId>classweave-maven-plugin</artifactId>
                  <version>${test.version}</version>
                  <executions><execution><goals><goal>weave</goal></goals></execution></executions>
                </plugin>
              </plugins></build>
            </project>
            """;
    private static final String CHILD =
            """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <parent><groupId>shop</groupId><artifactId>parent</artifactId><version>1</version></parent>
              <artifactId>%s</artifactId>%s
            </project>
            """;
    private static final String DEPENDENCY = "<dependencies><dependency><groupId>%s</groupId>"
            + "<artifactId>%s</artifactId><version>%s</version></dependency></dependencies>";

    @Test
    void theyShareTheRuntimeAsADependency(@TempDir Path folder) throws Exception {
        Build build = new Build(folder);
        build.write("pom.xml", PARENT);
        build.write("classweave.toml", "[[rule]]\nmethod = '{app,lib}.**::*'\nlog = true\n");
        build.write("lib/pom.xml", CHILD.formatted("lib", ""));
        build.write("lib/src/main/java/module-info.java", "module lib { exports lib; }");
        build.write("lib/src/main/java/lib/Lib.java", "package lib; public class Lib { public static void work() {} }");
        build.write("app/pom.xml", CHILD.formatted("app", DEPENDENCY.formatted("shop", "lib", "1")));
        build.write("app/src/main/java/module-info.java", "module app { requires lib; }");
        build.write(
                "app/src/main/java/app/App.java",
                "package app; public class App { public static void main(String[] args) { lib.Lib.work(); } }");
        build.fails("process-classes", WITH_BINARY).has("Add the dependency dev.classweave:classweave-runtime");

        String version = Build.version();
        build.edit("pom.xml", "<dependencies/>", DEPENDENCY.formatted("dev.classweave", "classweave-runtime", version));
        build.succeeds("process-classes", WITH_BINARY);
        Path runtime = Build.REPOSITORY.resolve("dev/classweave/classweave-runtime/" + version);
        String modules =
                String.join(File.pathSeparator, "app/target/classes", "lib/target/classes", runtime.toString());
        build.java("-p", modules, "-m", "app/app.App").has("--> app.App::main", "--> lib.Lib::work");
    }
}
