package dev.classweave.gradle;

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

/** A Kotlin application and a library of Kotlin and Java, under the real Kotlin plugin. */
class KotlinProjectsTest {
    private static final String[] ENTRIES = {"--> app.MainKt::main", "--> lib.PricesKt::tax", "--> lib.Rates::percent"};

    @TempDir
    Path folder;

    @Test
    void weavesEachClassOnce() throws Exception {
        Build build = write(new Build(folder, "lib"));

        build.succeeds("run", "installDist").once(ENTRIES).once("due 110", "::run").lacks("::withTax", "::later");
        build.start("build/install/app").once(ENTRIES).once("due 110");
        assertEquals(1, build.list("build/install/app/lib").stream().filter(jar -> jar.contains("classweave")).count());
        assertTrue(build.entries("lib/build/libs/lib.jar")
                .containsAll(List.of("META-INF/lib.kotlin_module", "lib/UnusedKt.class")));
        build.succeeds(":lib:test").once("--> lib.PricesKt::hidden");

        build.succeeds("run", "installDist").task(":weaveClasses", UP_TO_DATE).task(":lib:weaveClasses", UP_TO_DATE);

        build.edit("src/main/kotlin/Main.kt", "due", "owed");
        build.succeeds("run", "installDist").task(":lib:weaveClasses", UP_TO_DATE).once(ENTRIES).once("owed 110");
        assertEquals(1, build.transformedClasses());

        build.edit("lib/src/main/java/lib/Rates.java", "return 10", "return 20");
        build.succeeds("run", "installDist").task(":compileKotlin", UP_TO_DATE).once("owed 120");

        Files.delete(folder.resolve("lib/src/main/kotlin/Unused.kt"));
        build.succeeds("run", "installDist");
        assertFalse(build.entries("lib/build/libs/lib.jar").contains("lib/UnusedKt.class"));

        build.edit("classweave.toml", "log = true", "log = { result = true }");
        build.succeeds("run", "installDist")
                .task(":lib:compileKotlin", UP_TO_DATE).task(":lib:compileJava", UP_TO_DATE)
                .task(":lib:weaveClasses", SUCCESS).once("<-- lib.PricesKt::tax = 20");
    }

    private static Build write(Build build) throws IOException {
        // In one project classweave comes first, and in the other Kotlin does.
        build.write("build.gradle", """
                plugins { id 'application'; %s; id 'org.jetbrains.kotlin.jvm' version '2.3.20' }
                application.mainClass = 'app.MainKt'
                dependencies { implementation project(':lib') }
                """.formatted(Build.PLUGIN));
        build.write("lib/build.gradle", """
                plugins { id 'org.jetbrains.kotlin.jvm'; id 'java-library'; id 'dev.classweave' }
                classweave.rules.from '../classweave.toml'
                dependencies { testImplementation 'junit:junit:4.13.2' }
                test.testLogging.showStandardStreams = true
                """);
        build.write("classweave.toml", """
                [[rule]]
                method = "**"
                log = true

                [[rule]]
                field = "lib.Rates::closed"
                access = "public"
                optional = true
                """);
        build.write("src/main/kotlin/Main.kt", """
                package app
                fun main(args: Array<String>) = println("due " + lib.withTax { lib.Rates.closed }).also { spare() }
                """);
        build.write("src/main/kotlin/Spare.kt", "package app\nfun spare() = lib.later {}.run()");
        build.write("lib/src/main/kotlin/Prices.kt", """
                package lib
                inline fun withTax(price: () -> Int) = price().let { it + tax(it) }
                inline fun later(crossinline work: () -> Unit) = object : Runnable { override fun run() = work() }
                fun tax(price: Int) = price * Rates.percent() / 100
                internal fun hidden() = 7
                """);
        build.write("lib/src/main/kotlin/Unused.kt", "package lib\nfun unused() = 1");
        build.write("lib/src/main/java/lib/Rates.java", """
                package lib;
                public class Rates {
                    private static int closed = 100;
                    public static int percent() { return 10; }
                    static int onHundred() { return PricesKt.tax(100); }
                }
                """);
        return build.write("lib/src/test/kotlin/PricesTest.kt", """
                package lib
                class PricesTest { @org.junit.Test fun seesInternals() = check(hidden() == 7) }
                """);
    }
}
