package dev.classweave.gradle;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Writes Android builds for the real Android Gradle plugin (AGP), of the version that the test task names. */
final class AndroidBuild {
    static final String AGP = Build.setting("agp");
    /** From this version on, AGP compiles Kotlin itself. */
    static final boolean HAS_KOTLIN = !AGP.startsWith("8.");

    static final String DEBUG_APK = "app/build/outputs/apk/debug/app-debug.apk";
    static final String RELEASE_APK = "app/build/outputs/apk/release/app-release-unsigned.apk";
    static final String GOOGLE = System.getenv("CLASSWEAVE_CENTRAL_ONLY") == null ? "google()" : "";

    private AndroidBuild() {}

    /** Every build has the same plugins, so that the daemon loads them once. */
    static Build create(Path root, String... modules) throws IOException {
        Build build = configure(new Build(root, modules));
        build.write(
                "settings.gradle",
                build.read("settings.gradle")
                        .replace("mavenCentral()", "maven { url = '../repository' }; mavenCentral(); " + GOOGLE));
        return build.write(
                "build.gradle",
                """
                plugins {
                    id 'com.android.application' version '%s' apply false
                    id 'org.jetbrains.kotlin.android' version '%s' apply false
                    id 'org.jetbrains.kotlin.plugin.compose' version '%2$s' apply false
                    id 'com.google.dagger.hilt.android' version '%s' apply false
                    %s apply false
                }
                """
                        .formatted(AGP, Build.KOTLIN, hilt(), Build.PLUGIN));
    }

    static String hilt() {
        return HAS_KOTLIN ? "2.59.2" : "2.57.2";
    }

    static Build configure(Build build) throws IOException {
        build.write(
                "local.properties", "sdk.dir=" + MakeshiftSdk.home().toString().replace('\\', '/'));
        // The property that names the version gives each a daemon of its own.
        return build.append(
                "gradle.properties",
                """
                org.gradle.jvmargs=-Xms1g -Xmx3g -XX:+UseParallelGC -XX:MaxMetaspaceSize=2g -XX:TieredStopAtLevel=1 \
                -XX:ReservedCodeCacheSize=512m -Dagp=%s
                org.gradle.warning.mode=all
                android.builder.sdkDownload=false
                android.useAndroidX=true
                """
                        .formatted(AGP));
    }

    /** {@code kind} is the end of the Android plugin's id, such as "library". */
    static void module(Build build, String name, String kind, String script, String... plugins) throws IOException {
        String ids = Stream.concat(Stream.of("com.android." + kind), Stream.of(plugins))
                .map(id -> "id '" + id + "'")
                .collect(Collectors.joining("; "));
        build.write(
                name + "/build.gradle",
                """
                plugins { %s }
                android {
                    namespace = 'shop.%s'
                    compileSdk = 34
                    defaultConfig.minSdk = 24
                    compileOptions { sourceCompatibility = 17; targetCompatibility = 17 }
                    lint.checkReleaseBuilds = false
                }
                %s
                """
                        .formatted(ids, name, script));
        build.write(name + "/src/main/AndroidManifest.xml", "<manifest><application/></manifest>");
    }

    static String[] withCompose(String... plugins) {
        List<String> all = new ArrayList<>(HAS_KOTLIN ? List.of() : List.of("org.jetbrains.kotlin.android"));
        all.add("org.jetbrains.kotlin.plugin.compose");
        all.addAll(List.of(plugins));
        return all.toArray(String[]::new);
    }

    /** Lets a module's unit tests use Robolectric, and shows what they print. */
    static void addRobolectric(Build build, String module) throws IOException {
        build.append(
                module + "/build.gradle",
                """
                android.testOptions.unitTests.includeAndroidResources = true
                def framework = configurations.create('framework')
                dependencies {
                    testImplementation 'junit:junit:4.13.2', 'org.robolectric:robolectric:4.14.1'
                    add 'framework', 'org.robolectric:android-all-instrumented:15-robolectric-12650502-i7'
                }
                tasks.withType(Test).configureEach {
                    systemProperties 'robolectric.offline': true, 'robolectric.dependency.dir': framework.singleFile.parent
                    testLogging { showStandardStreams = true; exceptionFormat = 'full' }
                }
                """);
        build.write(module + "/src/test/resources/robolectric.properties", "sdk=35");
    }

    /** Each dex file of an app, as text in which to look for names. */
    static Map<String, String> dexFiles(Build build, String apk) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (ZipFile zip = new ZipFile(build.root.resolve(apk).toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.getName().endsWith(".dex")) continue;
                files.put(
                        entry.getName(),
                        new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1));
            }
        }
        assertFalse(files.isEmpty());
        return files;
    }

    static Output dex(Build build, String apk) throws IOException {
        String names = String.join("", dexFiles(build, apk).values()).replaceAll("[^ -~]+", " ");
        return new Output(names, null);
    }
}
