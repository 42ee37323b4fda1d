package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.SUCCESS;
import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Modules that weave their own classes. */
@Tag("android")
class AndroidTest {
    @TempDir
    Path folder;

    @Test
    void onlyTheExamplesDebugBuildHasProbes() throws IOException {
        Build build = example();
        String[] assemble = {"assembleDebug", "assembleRelease"};
        build.succeeds(assemble).task(":app:weaveDebugClasses", SUCCESS).lacks("classweave.toml", "remote repository");
        AndroidBuild.dex(build, AndroidBuild.DEBUG_APK)
                .has("Ldev/classweave/runtime/Log;", "shop/cart/Cart", "shop/prices/Prices");
        AndroidBuild.dex(build, AndroidBuild.RELEASE_APK).has("ShopActivity").lacks("classweave");
        build.succeeds(assemble).task(":app:weaveDebugClasses", UP_TO_DATE).has("Configuration cache entry reused");
    }

    @Test
    void anEditDexesOnlyItsOwnClass() throws IOException {
        Build build = twoModules("method = 'shop.**'\ntime = true");
        build.succeeds("assembleDebug", "--parallel");
        Map<Path, FileTime> before = dexedClasses(build);
        build.edit("app/src/main/java/shop/app/First.java", "1000", "2000").succeeds("assembleDebug");
        Map<Path, FileTime> after = dexedClasses(build);
        assertTrue(after.size() > 1);
        after.entrySet().removeAll(before.entrySet());
        assertEquals(
                List.of("First.dex"),
                after.keySet().stream()
                        .map(path -> path.getFileName().toString())
                        .toList());
    }

    @Test
    void probesWriteToLogcatUnderIsolatedProjects() throws IOException {
        Build build = twoModules("method = 'shop.**::run'\nlog = true\ntime = { trace = true }");
        AndroidBuild.addRobolectric(build, "app");
        build.write(
                "app/src/test/java/shop/app/LogcatTest.java",
                """
                package shop.app;
                @org.junit.runner.RunWith(org.robolectric.RobolectricTestRunner.class)
                public class LogcatTest {
                    @org.junit.Test public void runs() {
                        First.run();
                        org.robolectric.shadows.ShadowLog.getLogsForTag("classweave")
                                .forEach(item -> System.out.println("logcat: " + item.msg.replaceFirst(".*--> ", "")));
                        org.robolectric.shadows.ShadowTrace.getPreviousSections()
                                .forEach(name -> System.out.println("section: " + name));
                    }
                }
                """);
        build.succeeds(":app:testDebugUnitTest", "-Dorg.gradle.unsafe.isolated-projects=true")
                .once("logcat: shop.app.First::run", "logcat: shop.cart.Cart::run", "section: shop.cart.Cart::run");
    }

    @Test
    void rulesAreJudgedByWhatTheModuleKnows() throws IOException {
        String finalClasses = "class = ['shop.cart.Cart', 'shop.app.%s']\naccess = 'final'";
        Build build = twoModules(finalClasses.formatted("First"));
        build.succeeds("assembleDebug");
        build.write("classweave.toml", "[[rule]]\n" + finalClasses.formatted("{First,Secnod}"));
        build.fails("assembleDebug").task(":cart:weaveDebugClasses", SUCCESS).has("did you mean `shop.app.Second`");
        build.write("classweave.toml", "[[rule]]\nmethod = '**'\nlog = true\nvariants = 'relaese'");
        build.fails("assembleDebug").has("did you mean \"release\"");
    }

    @Test
    void pluginsThatCannotSeeEachOtherAreNamed() throws IOException {
        Build build = twoModules("method = '**'\nlog = true");
        build.write("build.gradle", "plugins { " + Build.PLUGIN + " apply false }");
        build.edit(
                "app/build.gradle",
                "'com.android.application'",
                "'com.android.application' version '" + AndroidBuild.AGP + "'");
        build.fails("help").has("cannot see the classes of com.android.application", "`apply false`");
    }

    private Build twoModules(String rule) throws IOException {
        Build build = AndroidBuild.create(folder.resolve("build"), "app", "cart");
        String rules = "classweave.rules.from('../classweave.toml')\n";
        AndroidBuild.module(
                build,
                "app",
                "application",
                rules + "dependencies { implementation project(':cart') }",
                "dev.classweave");
        AndroidBuild.module(build, "cart", "library", rules, "dev.classweave");
        String source = "package shop.%s; public class %s { public static int run() { return %s; } }";
        build.write(
                "app/src/main/java/shop/app/First.java",
                source.formatted("app", "First", "shop.cart.Cart.run() + 1000"));
        build.write("app/src/main/java/shop/app/Second.java", source.formatted("app", "Second", "2"));
        build.write("cart/src/main/java/shop/cart/Cart.java", source.formatted("cart", "Cart", "3"));
        return build.write("classweave.toml", "[[rule]]\n" + rule);
    }

    private static Map<Path, FileTime> dexedClasses(Build build) throws IOException {
        Map<Path, FileTime> times = new HashMap<>();
        try (Stream<Path> files = Files.walk(build.root.resolve("app/build/intermediates/project_dex_archive"))) {
            for (Path file : files.filter(Files::isRegularFile).toList())
                times.put(file, Files.getLastModifiedTime(file));
        }
        return times;
    }

    private Build example() throws IOException {
        Build build = AndroidBuild.configure(new Build(folder)).copy("examples/android", ".");
        Files.delete(build.root.resolve("settings.gradle"));
        build.edit("settings.gradle.kts", "includeBuild(\"../../gradle-plugin\")", "");
        build.edit("settings.gradle.kts", "google()", "");
        build.edit(
                "settings.gradle.kts",
                "mavenCentral()",
                "maven(\"" + Build.setting("repository") + "\"); mavenCentral(); " + AndroidBuild.GOOGLE);
        build.edit("build.gradle.kts", "8.11.1", AndroidBuild.AGP);
        build.edit("build.gradle.kts", "classweave\")", "classweave\") version \"" + Build.setting("version") + "\"");
        // Unlike a real android.jar, this one has hidden members, which name classes that it lacks.
        build.write("app/sdk.pro", "-dontwarn com.android.**,dalvik.**,libcore.**,sun.**");
        return build.append(
                "app/build.gradle.kts",
                """
                android.lint.checkReleaseBuilds = false
                android.defaultConfig.proguardFile("sdk.pro")
                """);
    }
}
