package dev.classweave.maven;

import static dev.classweave.maven.Build.WITH_BINARY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two modules under one rule file, with Kotlin, JaCoCo and Spring Boot's repackaging. */
class ReactorTest {
    private static final List<String> MODULES = List.of("prices", "app");

    @Test
    void everyStepTakesTheWovenClasses(@TempDir Path folder) throws Exception {
        Build build = new Build(folder.resolve("a shop")).copy(Build.CHECKOUT.resolve("maven-plugin/src/test/reactor"));
        build.succeeds("verify", "-Dclassweave.skip").lacks("-->");
        List<String> coverage = coverage(build);
        assertNotEquals(List.of(), coverage);

        build.succeeds("verify", "--threads=2", WITH_BINARY)
                .has("--> prices.Prices::of(items=6)", "--> shop.Shop::checkout(user=\"bob\", items=4)")
                .has("--> prices.Prices::of(items=4)")
                .lacks("matches nothing", "do not match", "thread-safe", "@threadSafe");
        build.java("-jar", "app/target/app-1.jar")
                .has("ann pays 30", "<-- shop.Shop::checkout = 30", "<-- prices.Prices::of = 30");
        assertEquals(String.join("\n", coverage), String.join("\n", coverage(build)));

        build.write("classweave.toml", "[[rule]]\nmethod = ['shop.Shop::main', 'prices.Prices::of']\nlog = true\n");
        build.edit("prices/src/main/kotlin/prices/Prices.kt", "else items * 10", "else items * 11");
        build.succeeds("package", "-DskipTests", WITH_BINARY);
        build.java("-jar", "app/target/app-1.jar")
                .has("ann pays 33", "--> shop.Shop::main", "--> prices.Prices::of")
                .lacks("checkout", "<--");
        Build clean = new Build(folder.resolve("clean")).copy(build.root);
        clean.succeeds("process-classes", WITH_BINARY);
        for (String module : MODULES) {
            assertEquals(clean.classes(module + "/target/classes"), build.classes(module + "/target/classes"));
        }
    }

    /** For each class, its missed and covered branches and lines. */
    private static List<String> coverage(Build build) throws IOException {
        List<String> rows = new ArrayList<>();
        for (String module : MODULES) {
            List<String> lines = Files.readAllLines(build.root.resolve(module + "/target/site/jacoco/jacoco.csv"));
            for (String line : lines.subList(1, lines.size())) {
                List<String> cells = Arrays.asList(line.split(","));
                rows.add(cells.get(2) + " " + cells.subList(cells.size() - 8, cells.size() - 4));
            }
        }
        rows.sort(null);
        return rows;
    }
}
