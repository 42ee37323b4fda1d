package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.SUCCESS;
import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * examples/android under the real Android Gradle plugin, with D8, R8 and Robolectric. It needs Google's repository,
 * or {@code -Ptest.central-only} where a mirror of Maven Central holds those artifacts too.
 */
@Tag("real-android")
class RealAndroidTest {
    private static final String DEBUG_APK = "app/build/outputs/apk/debug/app-debug.apk";
    private static final String RELEASE_APK = "app/build/outputs/apk/release/app-release-unsigned.apk";

    /** One SDK for all tests, since the daemon remembers where the first was. */
    @TempDir
    static Path shared;

    @TempDir
    Path folder;

    private Build build;

    @BeforeAll
    static void installSdk() throws IOException {
        MakeshiftSdk.install(new Build(shared));
    }

    @Test
    void buildsTheExample() throws IOException {
        onlyDebugHasProbes();
        dependenciesAndProductionProbesSurviveShrinking();
    }

    @BeforeEach
    void writeExample() throws IOException {
        build = new Build(folder);
        build.copy("examples/android", ".");
        build.write("local.properties", "sdk.dir=" + shared.resolve("sdk").toString().replace('\\', '/'));
        build.append("gradle.properties", "android.builder.sdkDownload=false");
        build.append("gradle.properties", "android.useAndroidX=true\norg.gradle.warning.mode=all");
        build.root.resolve("settings.gradle").toFile().delete();
        build.edit("settings.gradle.kts", "includeBuild(\"../../gradle-plugin\")", "");
        build.edit("settings.gradle.kts", "google()", "maven(\"" + Build.setting("repository") + "\"); google()");
        if (System.getProperty("test.central-only") != null) build.edit("settings.gradle.kts", "google()", "");
        build.edit("build.gradle.kts", "classweave\")", "classweave\") version \"" + Build.setting("version") + "\"");
        // Unlike a real android.jar, this one has hidden members, which name classes that it lacks.
        build.write("app/sdk.pro", "-dontwarn com.android.**,dalvik.**,libcore.**,sun.**");
        build.append("app/build.gradle.kts", """
                android.lint.checkReleaseBuilds = false
                android.defaultConfig.proguardFile("sdk.pro")
                """);
    }

    private Output assemble() {
        return build.succeeds("assembleDebug", "assembleRelease");
    }

    private void onlyDebugHasProbes() throws IOException {
        assemble().task(":app:weaveDebugClasses", SUCCESS).task(":cart:weaveReleaseClasses", SUCCESS).lacks("classweave.toml");
        assertTrue(dex(DEBUG_APK).contains("Ldev/classweave/runtime/Log;"));
        assertFalse(dex(RELEASE_APK).contains("classweave"));
        assertEquals(List.of("libs/classweave-runtime.jar"), libraries("cart/build/outputs/aar/cart-debug.aar"));
        assertEquals(List.of(), libraries("cart/build/outputs/aar/cart-release.aar"));
        // The first build adds files to the SDK, for which the second is configured anew.
        assemble().task(":app:weaveDebugClasses", UP_TO_DATE);
        assemble().has("Configuration cache entry reused");
    }

    @Test
    void probesWriteToLogcat() throws IOException {
        build.append("app/build.gradle.kts", """
                val framework = configurations.create("framework")
                dependencies {
                    testImplementation("junit:junit:4.13.2")
                    testImplementation("org.robolectric:robolectric:4.14.1")
                    framework("org.robolectric:android-all-instrumented:15-robolectric-12650502-i7")
                }
                tasks.withType<Test>().configureEach {
                    systemProperty("robolectric.offline", true)
                    systemProperty("robolectric.dependency.dir", framework.singleFile.parent)
                    testLogging.showStandardStreams = true
                }
                """);
        build.write("app/src/test/java/shop/app/LogcatTest.java", """
                package shop.app;
                @org.junit.runner.RunWith(org.robolectric.RobolectricTestRunner.class)
                @org.robolectric.annotation.Config(sdk = 35)
                public class LogcatTest {
                    @org.junit.Test public void opens() {
                        org.robolectric.Robolectric.buildActivity(ShopActivity.class).create();
                        org.robolectric.shadows.ShadowLog.getLogsForTag("classweave")
                                .forEach(item -> System.out.println("logcat: " + item.msg.replaceFirst(".*--> ", "")));
                        org.robolectric.shadows.ShadowTrace.getPreviousSections()
                                .forEach(name -> System.out.println("section: " + name));
                    }
                }
                """);
        build.succeeds(":app:testDebugUnitTest").once(
                "logcat: shop.app.ShopActivity::onCreate", "logcat: shop.cart.Cart::add(count=3)",
                "logcat: shop.prices.Prices::of(items=3)", "section: shop.cart.Cart::add");
    }

    private void dependenciesAndProductionProbesSurviveShrinking() throws IOException {
        build.append("app/build.gradle.kts", """
                classweave { includeDependencies = true; rules.from("libraries.toml") }
                dependencies { implementation("commons-cli:commons-cli:1.4") }
                """);
        build.write("app/libraries.toml", """
                [[rule]]
                method = "org.apache.commons.cli.Options::getOptions"
                production = true
                log = { message = "asked for options" }
                """);
        build.edit("app/src/main/java/shop/app/ShopActivity.java", "cart.add(3)",
                "cart.add(new org.apache.commons.cli.Options().getOptions().size())");
        assemble().lacks("classweave.toml", "libraries.toml");
        assertTrue(dex(DEBUG_APK).contains("asked for options"));
        assertTrue(dex(RELEASE_APK).contains("asked for options"));
    }

    private List<String> libraries(String aar) throws IOException {
        return build.entries(aar).stream().filter(name -> name.startsWith("libs/")).toList();
    }

    /** The bytes of an app's dex files, as text in which to look for names. */
    private String dex(String apk) throws IOException {
        StringBuilder text = new StringBuilder();
        try (ZipFile zip = new ZipFile(folder.resolve(apk).toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.getName().endsWith(".dex")) continue;
                text.append(new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1));
            }
        }
        assertTrue(text.indexOf("ShopActivity") >= 0);
        return text.toString();
    }
}
