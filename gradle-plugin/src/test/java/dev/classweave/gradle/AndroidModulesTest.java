package dev.classweave.gradle;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The other kinds of Android module. */
@Tag("android")
class AndroidModulesTest {
    private static final String RULES = "classweave.rules.from('../classweave.toml')\n";

    @TempDir
    Path folder;

    @Test
    void hiltADynamicFeatureAndATestModule() throws IOException {
        Build build = AndroidBuild.create(folder.resolve("build"), "app", "extra", "checks");
        build.write(
                "classweave.toml", "[[rule]]\nmethod = 'shop.**::{run,onReceive}'\nlog = { message = 'was woven' }");
        AndroidBuild.module(
                build,
                "app",
                "application",
                RULES
                        + """
                classweave.includeDependencies = true
                android.dynamicFeatures += ':extra'
                dependencies {
                    implementation 'com.google.dagger:hilt-android:%1$s'
                    annotationProcessor 'com.google.dagger:hilt-compiler:%1$s'
                }
                """
                                .formatted(AndroidBuild.hilt()),
                "dev.classweave",
                "com.google.dagger.hilt.android");
        build.write(
                "app/src/main/java/shop/app/Shop.java",
                """
                package shop.app;
                @dagger.hilt.android.HiltAndroidApp
                public class Shop extends android.app.Application { public void run() {} }
                """);
        AndroidBuild.module(
                build,
                "extra",
                "dynamic-feature",
                RULES
                        + """
                classweave { includeDependencies = true; rules.from('cli.toml') }
                dependencies { implementation project(':app'), 'commons-cli:commons-cli:1.4' }
                """,
                "dev.classweave");
        build.write(
                "extra/cli.toml",
                "[[rule]]\nmethod = 'org.apache.commons.cli.Options'\nlog = { message = 'in the jar' }");
        build.write(
                "extra/src/main/AndroidManifest.xml",
                """
                <manifest xmlns:dist="http://schemas.android.com/apk/distribution">
                    <dist:module><dist:delivery><dist:install-time/></dist:delivery><dist:fusing dist:include="true"/></dist:module>
                </manifest>
                """);
        AndroidBuild.module(build, "checks", "test", RULES + "android.targetProjectPath = ':app'", "dev.classweave");
        for (String name : List.of("extra", "checks")) {
            build.write(name + "/src/main/java/Part.java", "package shop." + name + "; class Part { void run() {} }");
        }

        build.succeeds("assembleDebug");
        String runtimeItself = "NamedScheduledPool";
        AndroidBuild.dex(build, AndroidBuild.DEBUG_APK).has("was woven", "Lshop/app/Hilt_Shop;", runtimeItself);
        AndroidBuild.dex(build, "extra/build/outputs/apk/debug/extra-debug.apk")
                .has("was woven", "in the jar")
                .lacks(runtimeItself);
        AndroidBuild.dex(build, "checks/build/outputs/apk/debug/checks-debug.apk")
                .has("was woven");
    }

    @Test
    void kotlinMultiplatform() throws IOException {
        Build build = AndroidBuild.create(folder.resolve("build"), "app", "common");
        AndroidBuild.module(build, "app", "application", "dependencies { implementation project(':common') }");
        build.write(
                "common/build.gradle",
                """
                plugins { id 'org.jetbrains.kotlin.multiplatform'; id 'com.android.kotlin.multiplatform.library'; id 'dev.classweave' }
                kotlin {
                    jvm()
                    androidLibrary { namespace = 'shop.common'; compileSdk = 34; minSdk = 24 }
                    sourceSets.jvmTest.dependencies { implementation 'junit:junit:4.13.2' }
                }
                tasks.withType(Test).configureEach { testLogging.showStandardStreams = true }
                """);
        build.write(
                "common/classweave.toml",
                "[[rule]]\nmethod = 'shop.**'\nproduction = true\nlog = { message = 'was woven' }");
        build.write("common/src/commonMain/kotlin/Prices.kt", "package shop\ninternal fun price() = 3");
        build.write(
                "common/src/jvmTest/kotlin/PricesTest.kt",
                "package shop\nclass PricesTest { @org.junit.Test fun runs() { price() } }");
        build.succeeds(":app:assembleDebug", ":common:jvmTest", ":common:jvmJar")
                .once("was woven");
        AndroidBuild.dex(build, AndroidBuild.DEBUG_APK).has("was woven", "NamedScheduledPool");
        try (ZipFile jar = new ZipFile(
                build.root.resolve("common/build/libs/common-jvm.jar").toFile())) {
            byte[] bytes =
                    jar.getInputStream(jar.getEntry("shop/PricesKt.class")).readAllBytes();
            assertTrue(new String(bytes, StandardCharsets.ISO_8859_1).contains("was woven"));
        }
    }
}
