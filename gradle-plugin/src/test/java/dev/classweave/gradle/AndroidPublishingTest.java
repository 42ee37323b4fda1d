package dev.classweave.gradle;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Published libraries bring one runtime between them. */
@Tag("android")
class AndroidPublishingTest {
    @TempDir
    Path folder;

    @Test
    void appsWithAndWithoutThePluginDexAndRunThem() throws IOException {
        Build producer = AndroidBuild.create(folder.resolve("producer"), "left", "right", "plain");
        library(producer, "left", "[[rule]]\nmethod = '**::name'\nproduction = true\nlog = { sink = 'stdout' }");
        library(producer, "right", "import = ['classweave:thread-names']");
        library(producer, "plain", "[[rule]]\nmethod = '**::name'\nlog = true");
        producer.succeeds("publish");
        assertTrue(producer.read("../repository/shop/right/1/right-1.pom").contains("classweave-runtime"));
        assertFalse(producer.read("../repository/shop/plain/1/plain-1.module").contains("classweave"));

        Build consumer = AndroidBuild.create(folder.resolve("consumer"), "app", "woven");
        application(consumer, "app");
        application(consumer, "woven", "dev.classweave");
        consumer.write("woven/classweave.toml", "[[rule]]\nclass = '**'\nstrip-debug = true");
        consumer.write("woven/src/main/java/Own.java", "class Own {}");
        consumer.succeeds("assembleDebug", "testDebugUnitTest").times(2, "--> left.Part::name", "right.Part/Thread-");
        AndroidBuild.dex(consumer, AndroidBuild.DEBUG_APK).has("Ldev/classweave/runtime/NamedTimer;");
    }

    private static void library(Build build, String name, String rules) throws IOException {
        AndroidBuild.module(
                build,
                name,
                "library",
                """
                group = 'shop'
                version = '1'
                android.publishing.singleVariant('release')
                publishing {
                    repositories.maven { url = '../../repository' }
                    publications.register('library', MavenPublication) { afterEvaluate { from components.release } }
                }
                """,
                "dev.classweave",
                "maven-publish");
        build.write(name + "/classweave.toml", rules);
        build.write(
                name + "/src/main/java/" + name + "/Part.java",
                "package " + name
                        + "; public class Part { public static String name() { return new Thread().getName(); } }");
    }

    private static void application(Build build, String name, String... plugins) throws IOException {
        AndroidBuild.module(
                build,
                name,
                "application",
                """
                dependencies {
                    implementation 'shop:left:1', 'shop:right:1', 'shop:plain:1'
                    testImplementation 'junit:junit:4.13.2'
                }
                tasks.withType(Test).configureEach { testLogging.showStandardStreams = true }
                """,
                plugins);
        build.write(
                name + "/src/test/java/PartsTest.java",
                """
                public class PartsTest {
                    @org.junit.Test public void runs() { System.out.println(left.Part.name() + " " + right.Part.name()); }
                }
                """);
    }
}
