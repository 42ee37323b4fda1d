package dev.classweave.maven;

import static dev.classweave.maven.Build.WITH_BINARY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** examples/maven, whose POM has nothing in it but the plugin's block. */
class ExampleTest {
    private static final String CLASSES = "target/classes";
    private static final String[] RUN_JAR = {"-cp", "target/shop-1.jar", "shop.Shop"};

    private static Build example(Path folder) throws Exception {
        return new Build(folder).copy(Build.CHECKOUT.resolve("examples/maven"));
    }

    @Test
    void theJarFollowsTheRulesAndTheSettings(@TempDir Path folder) throws Exception {
        Build build = example(folder);
        build.succeeds("package", WITH_BINARY).has("changed 1 of 1 class");
        build.java(RUN_JAR).has("ann pays 30", "--> shop.Shop::checkout(user=\"ann\", items=3)");
        assertFalse(Files.exists(folder.resolve(CLASSES + "/.classweave-files")));

        build.write(
                "classweave.toml",
                """
                [[rule]]
                method = "shop.Shop::checkout"
                log = true

                [[rule]]
                method = "shop.Shop::main"
                log = true
                production = true
                variants = ["staging"]
                """);
        build.succeeds("package", WITH_BINARY, "-Dclassweave.production", "-Dclassweave.variants=eu,staging");
        build.java(RUN_JAR).has("--> shop.Shop::main").lacks("checkout");

        Map<String, String> woven = build.classes(CLASSES);
        build.write("classweave.toml", "[[rule]]\ncall = 'java.io.PrintStream::println'\nforbid = true\n");
        build.fails("compile", "classweave:check", WITH_BINARY).has("println", "shop.Shop::main");
        build.write("classweave.toml", "[[rule]]\nmethod = 'shop.Shop::chekout'\nlog = true\n");
        build.succeeds("classweave:check", WITH_BINARY).has("[WARNING] rule \"shop.Shop::chekout\"");
        assertEquals(woven, build.classes(CLASSES));

        build.succeeds("package", "-Dclassweave.skip");
        assertEquals("ann pays 30", build.java(RUN_JAR).text().strip());
        assertEquals("[shop/Shop.class]", build.classes(CLASSES).keySet().toString());
    }

    @Test
    void resourcesMoveWithTheirPackageAndBackAndAPatchIsFollowed(@TempDir Path folder) throws Exception {
        Build build = example(folder);
        build.write("src/main/resources/shop/prices.txt", "10");
        build.write("classweave.toml", "[[rule]]\nclass = 'shop.**'\nrename = 'moved.**'\n");
        build.succeeds("process-classes", WITH_BINARY);
        assertEquals("[moved/Shop.class, moved/prices.txt]", build.classes(CLASSES).keySet().toString());

        String patch = "package fix; class Patch { public static void main(String[] x) { System.out.print(7); } }";
        build.write("src/main/java/fix/Patch.java", patch);
        build.write("classweave.toml", "[[rule]]\nclass = 'shop.Shop'\nmixin = 'fix.Patch'\n");
        build.succeeds("package", WITH_BINARY);
        assertEquals("[fix/Patch.class, shop/Shop.class, shop/prices.txt]", build.classes(CLASSES).keySet().toString());
        assertEquals("7", build.java(RUN_JAR).text());
    }

    @Test
    void aSecondExecutionMayNotUndoTheFirst(@TempDir Path folder) throws Exception {
        Build build = example(folder);
        build.edit(
                "pom.xml",
                "</executions>",
                """
                <execution><id>more</id><goals><goal>weave</goal></goals>
                <configuration><production>true</production></configuration></execution></executions>""");
        build.fails("process-classes", WITH_BINARY).has("would undo that");
    }

    @Test
    void theBinaryIsNamedOrFetchedOrOnThePath(@TempDir Path folder) throws Exception {
        Build build = example(folder);
        build.fails("process-classes", "-Dclassweave.executable=bin/absent").has("absent, which is not a file");

        String path = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .filter(entry -> !new File(entry, "classweave").exists())
                .collect(Collectors.joining(File.pathSeparator));
        build.environment.put("PATH", path);
        String advice = build.fails("--offline", "process-classes").text();
        Matcher wanted = Pattern.compile("holds dev.classweave:classweave:exe:(\\S+):([\\d.]+)")
                .matcher(advice);
        assertTrue(wanted.find(), advice);

        build.environment.put("PATH", Build.BINARY.getParent() + File.pathSeparator + path);
        build.succeeds("--offline", "process-classes").has("changed 1 of 1 class");

        build.environment.put("PATH", path);
        Path artifact = Files.createDirectories(
                        Build.REPOSITORY.resolve("dev/classweave/classweave/" + wanted.group(2)))
                .resolve("classweave-" + wanted.group(2) + "-" + wanted.group(1) + ".exe");
        Files.write(artifact, Files.readAllBytes(Build.BINARY));
        Map<String, String> before = build.classes(CLASSES);
        build.write("classweave.toml", "rule = []");
        build.succeeds("--offline", "process-classes").has("changed 0 of 1 class");
        assertNotEquals(before, build.classes(CLASSES));
        Files.delete(artifact);
    }
}
