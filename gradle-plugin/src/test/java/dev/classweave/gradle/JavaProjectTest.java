package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.FAILED;
import static org.gradle.testkit.runner.TaskOutcome.SUCCESS;
import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One Java application through a day of edits. */
class JavaProjectTest {
    private static final String ENTRY = "--> app.Shop::checkout";

    @TempDir
    Path folder;

    private Build build;

    @Test
    void weavesIncrementally() throws Exception {
        build = new Build(folder.resolve("my shop"));
        writeProject();
        probesFireEverywhere();
        secondBuildDoesNothing();
        oneEditWeavesOneClass();
        deletedClassLeavesTheJar();
        ruleEditCompilesNothing();
        badRuleFailsWithItsLine();
        productionLeavesProbesOut();
    }

    private void writeProject() throws IOException {
        build.write(
                "build.gradle",
                """
                plugins { id 'application'; %s }
                application.mainClass = 'app.Main'
                jar.manifest.attributes 'Main-Class': 'app.Main'
                dependencies { testImplementation 'junit:junit:4.13.2' }
                test {
                    forkEvery = 1
                    testLogging.showStandardStreams = true
                    if (project.hasProperty('profile')) systemProperty 'classweave.profile', 'profiles/mine.json'
                }
                classweave.production = project.hasProperty('production')
                """
                        .formatted(Build.PLUGIN));
        build.write(
                "classweave.toml",
                """
                import = ["rules/log.toml"]

                [[rule]]
                method = "app.**"
                time = true
                """);
        build.write(
                "rules/log.toml",
                """
                [[rule]]
                method = "app.Shop::checkout"
                log = true
                """);
        build.write(
                "src/main/java/app/Main.java",
                """
                package app;
                public class Main {
                    public static void main(String[] args) {
                        System.out.println("total " + Shop.checkout(3) + " " + dev.classweave.runtime.Probes.isEnabled());
                    }
                }
                """);
        build.write(
                "src/main/java/app/Shop.java",
                """
                package app;
                public class Shop { static int checkout(int items) { return items * 10; } }
                """);
        build.write("src/main/java/app/Spare.java", "package app; class Spare { int one() { return 1; } }");
        for (String name : List.of("First", "Second")) {
            build.write(
                    "src/test/java/app/" + name + "Test.java",
                    """
                    package app;
                    public class %sTest { @org.junit.Test public void buys() { Shop.checkout(1); } }
                    """
                            .formatted(name));
        }
    }

    private void probesFireEverywhere() throws Exception {
        build.succeeds("run", "installDist").once(ENTRY, "total 30 true");
        build.start("build/install/app").once(ENTRY, "total 30 true");
        build.java("-jar", "build/libs/app.jar").once(ENTRY);
        assertEquals(List.of("app.jar", "classweave-runtime.jar"), build.list("build/install/app/lib"));
        assertEquals(
                List.of("META-INF/MANIFEST.MF", "app/Main.class", "app/Shop.class", "app/Spare.class"),
                build.entries("build/libs/app.jar"));

        build.succeeds("test").times(2, ENTRY);
        assertProfileOfEachFork("build/reports/classweave/test");
        build.succeeds("test", "-Pprofile");
        assertProfileOfEachFork("profiles");
        assertEquals(List.of(), build.list("build/reports/classweave/test"));
    }

    private void assertProfileOfEachFork(String profiles) throws IOException {
        assertEquals(2, build.list(profiles).size());
        for (String name : build.list(profiles)) {
            assertTrue(build.read(profiles + "/" + name).contains("app.Shop::checkout(int)"));
        }
    }

    private Output rebuild() {
        return build.succeeds("run", "installDist").has("Configuration cache entry reused");
    }

    private void secondBuildDoesNothing() {
        rebuild().task(":weaveClasses", UP_TO_DATE).task(":jar", UP_TO_DATE).task(":installDist", UP_TO_DATE);
    }

    private void oneEditWeavesOneClass() throws IOException {
        List<Long> before = timesOfShop();
        build.edit("src/main/java/app/Main.java", "total", "sum");
        rebuild().task(":weaveClasses", SUCCESS).once(ENTRY, "sum 30");
        assertEquals(1, build.transformedClasses());
        assertEquals(before, timesOfShop());
    }

    private List<Long> timesOfShop() {
        return List.of("java", "woven").stream()
                .map(step -> build.root
                        .resolve("build/classes/" + step + "/main/app/Shop.class")
                        .toFile()
                        .lastModified())
                .peek(time -> assertTrue(time > 0))
                .toList();
    }

    private void deletedClassLeavesTheJar() throws IOException {
        Files.delete(build.root.resolve("src/main/java/app/Spare.java"));
        rebuild();
        assertFalse(build.entries("build/libs/app.jar").contains("app/Spare.class"));
    }

    private void ruleEditCompilesNothing() throws IOException {
        build.edit("rules/log.toml", "log = true", "log = { args = true }");
        rebuild()
                .task(":compileJava", UP_TO_DATE)
                .task(":weaveClasses", SUCCESS)
                .once(ENTRY + "(items=3)");

        build.edit("classweave.toml", "app.**", "shop.**");
        rebuild().task(":compileJava", UP_TO_DATE).has("warning", "classweave.toml:3");
    }

    private void badRuleFailsWithItsLine() throws IOException {
        build.edit("classweave.toml", "time = true", "tiem = true");
        build.fails("installDist").task(":weaveClasses", FAILED).has("classweave.toml:5", "tiem = true", "^^^^");
        build.edit("classweave.toml", "tiem = true", "time = true");
    }

    private void productionLeavesProbesOut() {
        build.succeeds("run", "-Pproduction").once("sum 30").lacks(ENTRY);
    }
}
