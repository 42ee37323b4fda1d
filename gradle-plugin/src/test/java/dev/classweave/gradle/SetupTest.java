package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.FAILED;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.gradle.testkit.runner.GradleRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Finding the binary, and builds that are set up in unusual or wrong ways. */
class SetupTest {
    @TempDir
    Path folder;

    private Build application(String script) throws IOException {
        return new Build(folder)
                .write("build.gradle", "plugins { id 'application'; " + Build.PLUGIN + " }\n" + script)
                .append("build.gradle", "application.mainClass = 'Main'")
                .write("classweave.toml", "[[rule]]\nmethod = '**'\nlog = true\n")
                .write("src/main/java/Main.java", "public class Main { public static void main(String[] args) {} }");
    }

    @Test
    void exampleUsesThePluginFromACheckoutAndTheBinaryFromThePath() throws IOException {
        Build checkout = new Build(folder).copy("Cargo.toml", "Cargo.toml")
                .copy("gradle-plugin", "gradle-plugin").copy("examples/gradle", "examples/gradle");
        checkout.write("examples/gradle/gradle.properties", checkout.read("gradle.properties"));
        GradleRunner example = checkout.runner("run", "--offline")
                .withProjectDir(folder.resolve("examples/gradle").toFile());

        Output.of(example.withEnvironment(path(folder.toString())).buildAndFail())
                .has("The classweave binary was not found", "cargo install", "classweave.executable");
        Output.of(example.withEnvironment(path(new File(Build.setting("binary")).getParent())).build())
                .once("--> shop.Shop::checkout(user=\"ann\", items=3)", "ann pays 30");
    }

    private static Map<String, String> path(String folder) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put("PATH", folder);
        return environment;
    }

    @Test
    void wrongExecutableIsNotPassedOver() throws IOException {
        application("classweave.executable = file('absent')").fails("run").has("absent, which is not a file");
    }

    @Test
    void missingRuleFileIsNamed() throws IOException {
        application("classweave.rules.from 'absent.toml'").fails("run").task(":weaveClasses", FAILED).has("absent.toml");
    }

    @Test
    void taskMayGenerateTheRules() throws IOException {
        application("""
                def generate = tasks.register('generate', Copy) { from 'classweave.toml'; into 'build/rules' }
                classweave.rules.from files('build/rules/classweave.toml').builtBy(generate)
                classweave.includeDependencies = true
                dependencies { implementation 'commons-cli:commons-cli:1.9.0' }
                """).succeeds("run").once("--> Main::main");
    }

    @Test
    void classFolderAddedTooLateFailsTheBuild() throws IOException {
        application("afterEvaluate { sourceSets.main.output.classesDirs.from 'late' }")
                .fails("jar").has("[late] would ship unwoven");
    }

    @Test
    void projectWithNothingToWeaveIsRefused() throws IOException {
        application("").write("build.gradle", "plugins { " + Build.PLUGIN + " }").fails("help").has("nothing to weave");
    }
}
