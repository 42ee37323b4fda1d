package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.FAILED;
import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application that weaves an AAR, a jar and a library module, with hooks of its own. */
@Tag("android")
class AndroidDependenciesTest {
    private static final String RULES =
            """
            [[rule]]
            method = ["ads.Ads::show", "shop.cart.Cart::total", "shop.app.Main::run"]
            before = "shop.app.Hooks::seen(site)"

            [[rule]]
            method = "org.apache.commons.cli.Options::getOptions"
            around = "shop.app.Hooks::around"

            [[rule]]
            method = "shop.cart.*::total"
            production = true
            log = { message = "first message" }
            """;
    private static final String HOOKS = "app/src/main/java/shop/app/Hooks.java";

    @TempDir
    Path folder;

    private Build build;

    @BeforeEach
    void writeApp() throws IOException {
        build = AndroidBuild.create(folder.resolve("build"), "app", "cart");
        AdsLibrary.publish(build);
        AndroidBuild.module(build, "cart", "library", "");
        AndroidBuild.module(
                build,
                "app",
                "application",
                """
                classweave.includeDependencies = true
                android.buildTypes.release { minifyEnabled = true; proguardFile 'app.pro' }
                dependencies {
                    implementation project(':cart'), 'ads:ads:1.0', 'commons-cli:commons-cli:1.4'
                    testImplementation 'junit:junit:4.13.2'
                }
                tasks.withType(Test).configureEach { testLogging.showStandardStreams = true }
                """,
                "dev.classweave");
        build.write(
                "app/app.pro",
                "-keep class shop.app.Main { *; }\n-dontwarn com.android.**,dalvik.**,libcore.**,sun.**");
        build.write("app/classweave.toml", RULES);
        build.write(
                "cart/src/main/java/shop/cart/Cart.java",
                "package shop.cart; public class Cart { public static int total() { return 1000; } }");
        build.write(
                "cart/src/main/java/shop/cart/Spare.java", "package shop.cart; public class Spare { void total() {} }");
        build.write("app/src/main/java/shop/app/Unused.java", "package shop.app; class Unused {}");
        build.write(
                "app/src/main/java/shop/app/Main.java",
                """
                package shop.app;
                public class Main {
                    public static String run() {
                        return ads.Ads.show() + shop.cart.Cart.total() + new org.apache.commons.cli.Options().getOptions();
                    }
                }
                """);
        build.write(
                HOOKS,
                """
                package shop.app;
                public class Hooks {
                    public static void seen(String site) { System.out.println("seen " + site); }
                    public static Object around(dev.classweave.runtime.Call call) throws Throwable {
                        System.out.println("went around");
                        return call.proceed();
                    }
                }
                """);
        build.write(
                "app/src/test/java/shop/app/MainTest.java",
                "package shop.app; public class MainTest { @org.junit.Test public void runs() { Main.run(); } }");
    }

    @Test
    void theApkAndTheUnitTestsHaveTheSameWovenCode() throws IOException {
        build.succeeds("assembleDebug", "assembleRelease", ":app:testDebugUnitTest")
                .lacks("whole program")
                .once("seen ads.Ads::show", "seen shop.cart.Cart::total", "seen shop.app.Main::run", "went around");
        for (String apk : List.of(AndroidBuild.DEBUG_APK, AndroidBuild.RELEASE_APK)) {
            AndroidBuild.dex(build, apk).has("ads.Ads::show", "shop.cart.Cart::total", "first message", "went around");
        }

        build.edit(HOOKS, "went around", "came around")
                .succeeds("assembleDebug")
                .task(":app:mergeExtDexDebug", UP_TO_DATE)
                .task(":app:mergeLibDexDebug", UP_TO_DATE);
        String key = build.read("app/build/classweave/debug/key");
        build.edit("cart/src/main/java/shop/cart/Cart.java", "1000", "2000").succeeds("assembleDebug");
        assertEquals(key, build.read("app/build/classweave/debug/key"));
    }

    @Test
    void eachKindOfChangeGivesWhatACleanBuildGives() throws IOException {
        assemble();
        build.edit("app/classweave.toml", "first message", "second message");
        assertAsClean().has("second message").lacks("first message");
        Files.delete(build.root.resolve("cart/src/main/java/shop/cart/Spare.java"));
        Files.delete(build.root.resolve("app/src/main/java/shop/app/Unused.java"));
        assertAsClean().lacks("Spare", "shop/app/Unused");
        // The dependencies that call the hook stay as they are, and must come to call the new one.
        build.edit(HOOKS, "seen(String site)", "seen(CharSequence site)");
        assertAsClean().has("ads.Ads::show");
    }

    private Output assertAsClean() throws IOException {
        List<Map<String, String>> incremental = assemble();
        build.succeeds("clean");
        assertTrue(incremental.equals(assemble()), "a clean build has other dex files");
        return AndroidBuild.dex(build, AndroidBuild.DEBUG_APK);
    }

    private List<Map<String, String>> assemble() throws IOException {
        build.succeeds(":app:assembleDebug", ":app:assembleRelease");
        return List.of(
                AndroidBuild.dexFiles(build, AndroidBuild.DEBUG_APK),
                AndroidBuild.dexFiles(build, AndroidBuild.RELEASE_APK));
    }

    @Test
    void theWholeVariantIsJudged() throws IOException {
        String forbid = "[[rule]]\ncall = 'java.lang.System::getenv'\nfrom = 'ads-1.0.aar'\nforbid = true";
        build.write("app/classweave.toml", forbid).fails("assembleDebug").has("ads.Ads::show");
        build.write("app/classweave.toml", "[[rule]]\nmethod = '{ads,shop}.**::{show,total}'\nlog = true\nexpect = 3");
        build.succeeds("assembleDebug");
        Files.delete(build.root.resolve("cart/src/main/java/shop/cart/Spare.java"));
        build.fails("assembleDebug").task(":app:weaveDebugClasses", FAILED);
        build.write("app/classweave.toml", "[[rule]]\nmethod = 'ads.Ads::show'\naccess = 'private'");
        build.fails("assembleDebug").has("shop.app.Main::run");
    }

    @Test
    void aDependencyThatIsNotWovenFailsTheBuild() throws IOException {
        build.append(
                "app/build.gradle",
                "androidComponents.onVariants(androidComponents.selector().all()) {"
                        + " it.instrumentation.excludes.add('ads/**') }");
        build.fails("assembleDebug").has("ads/Ads.class", "should have been woven");
    }

    @Test
    void whatAnEarlierVisitorDidIsKept() throws IOException {
        build.edit("app/build.gradle", "; id 'dev.classweave'", "")
                .edit(
                        "app/build.gradle",
                        "classweave.includeDependencies = true",
                        """
                abstract class Rewording implements com.android.build.api.instrumentation.AsmClassVisitorFactory<
                        com.android.build.api.instrumentation.InstrumentationParameters.None> {
                    boolean isInstrumentable(com.android.build.api.instrumentation.ClassData data) { data.className == 'ads.Ads' }
                    org.objectweb.asm.ClassVisitor createClassVisitor(
                            com.android.build.api.instrumentation.ClassContext context, org.objectweb.asm.ClassVisitor next) {
                        next.visitField(org.objectweb.asm.Opcodes.ACC_STATIC, 'addedByAnotherPlugin', 'I', null, null)
                        new org.objectweb.asm.ClassVisitor(org.objectweb.asm.Opcodes.ASM9, next) {}
                    }
                }
                androidComponents.onVariants(androidComponents.selector().all()) {
                    it.instrumentation.transformClassesWith(Rewording, com.android.build.api.instrumentation.InstrumentationScope.ALL) {}
                }
                apply plugin: 'dev.classweave'
                classweave.includeDependencies = true
                """);
        build.succeeds("assembleDebug");
        AndroidBuild.dex(build, AndroidBuild.DEBUG_APK).has("addedByAnotherPlugin", "ads.Ads::show");
    }

    @Test
    void anOldMinSdkTakesTheSlowRouteOnlyWhereItMust() throws IOException {
        for (String module : List.of("app", "cart")) build.edit(module + "/build.gradle", "minSdk = 24", "minSdk = 21");
        build.succeeds(":app:assembleDebug").has("minSdk is below 24");
        AndroidBuild.dex(build, AndroidBuild.DEBUG_APK).has("ads.Ads::show", "first message", "went around");
        build.succeeds("clean", ":app:assembleRelease", "--parallel").lacks("dexes all");
        AndroidBuild.dex(build, AndroidBuild.RELEASE_APK).has("ads.Ads::show");
        build.succeeds("clean", ":app:assembleDebug", "-Pandroid.injected.build.api=34")
                .lacks("dexes all");

        build.edit("app/build.gradle", "project(':cart'), ", "");
        Files.move(build.root.resolve("cart/src/main/java/shop/cart"), build.root.resolve("app/src/main/java/shop/cart"));
        build.succeeds("clean", ":app:assembleDebug").lacks("dexes all");
        AndroidBuild.dex(build, AndroidBuild.DEBUG_APK).has("ads.Ads::show", "went around");
    }

    @Test
    void nothingOfTheDependenciesIsLeftWhenTheyAreNoLongerIncluded() throws IOException {
        build.write("app/classweave.toml", "[[rule]]\nclass = 'ads.Ads'\nsubclass = 'ads.Louder'")
                .succeeds(":app:assembleDebug");
        AndroidBuild.dex(build, AndroidBuild.DEBUG_APK).has("Lads/Louder;");
        build.write("app/classweave.toml", "rule = []")
                .edit("app/build.gradle", "Dependencies = true", "Dependencies = false");
        build.succeeds(":app:assembleDebug");
        AndroidBuild.dex(build, AndroidBuild.DEBUG_APK).lacks("Louder");
    }

    @Test
    void aRenameTakesTheSlowRouteAndSaysSo() throws IOException {
        build.append("app/classweave.toml", "[[rule]]\nname = 'shade'\nclass = 'ads.**'\nrename = 'shaded.**'");
        // JUnit needs the original of this library.
        build.append("app/classweave.toml", "[[rule]]\nname = 'shading'\nclass = 'org.hamcrest.**'\nrename = 'matchers.**'")
                .append("app/classweave.toml", "[[rule]]\nclass = 'shop.{app.Unused,cart.Spare}'\nremove = true")
                .append("app/build.gradle", "dependencies { implementation 'org.hamcrest:hamcrest-core:1.3' }");
        String test = "app/src/test/java/shop/app/GoneTest.java";
        build.write(test, """
                package shop.app;
                public class GoneTest {
                    @org.junit.Test public void loads() {
                        for (String name : new String[] {"ads.Ads", "shaded.Ads", "shop.app.Unused", "shop.cart.Spare"}) {
                            try {
                                System.out.println("found " + Class.forName(name).getName());
                            } catch (ClassNotFoundException absent) {
                                System.out.println("lacks " + name);
                            }
                        }
                    }
                }
                """);
        build.succeeds("assembleDebug", ":app:testDebugUnitTest")
                .has("rule \"shade\"", "dexes all dependencies again")
                .once("seen ads.Ads::show", "seen shop.app.Main::run")
                .once("lacks ads.Ads", "found shaded.Ads", "lacks shop.app.Unused", "lacks shop.cart.Spare");
        AndroidBuild.dex(build, AndroidBuild.DEBUG_APK).has("Lshaded/Ads;").lacks("Lads/Ads;");

        build.edit(test, "\"shaded.Ads\"", "ads.Ads.show(), \"org.hamcrest.Matcher\"");
        build.fails("assembleDebug", ":app:testDebugUnitTest")
                .has("shop.app.GoneTest uses ads.Ads", "shop.app.GoneTest has the name of org.hamcrest.Matcher");
    }
}
