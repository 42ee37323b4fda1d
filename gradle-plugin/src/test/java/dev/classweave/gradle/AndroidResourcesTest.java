package dev.classweave.gradle;

import java.io.IOException;
import java.nio.file.Path;
import org.gradle.testkit.runner.TaskOutcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What still depends on the old names, when the rules rename the classes of an Android module. */
@Tag("android")
class AndroidResourcesTest {
    private static final String RENAME = "[[rule]]\nclass = 'shop.cart.parts.**'\nrename = 'moved.**'\n";

    @TempDir
    Path folder;

    @Test
    void filesThatDependOnTheOldNamesFailTheBuild() throws IOException {
        Build build = AndroidBuild.create(folder.resolve("build"), "app", "cart");
        AndroidBuild.module(build, "cart", "library", """
                android.defaultConfig.consumerProguardFiles 'cart.pro'
                // As an annotation processor would.
                tasks.withType(JavaCompile).configureEach {
                    doLast { it.destinationDirectory.file('generated.list').get().asFile.text = 'shop.cart.parts.Badge' }
                }
                """, "dev.classweave");
        AndroidBuild.module(build, "app", "application", """
                classweave.includeDependencies = true
                android.buildTypes.release { minifyEnabled = true; proguardFile 'app.pro' }
                dependencies { implementation project(':cart') }
                """, "dev.classweave");
        build.write("cart/src/main/java/shop/cart/parts/Badge.java", "package shop.cart.parts; public class Badge {}")
                .write("cart/src/main/AndroidManifest.xml", """
                        <manifest xmlns:android="http://schemas.android.com/apk/res/android">
                            <application><service android:name=".parts.Badge"/></application>
                        </manifest>
                        """)
                .write("cart/src/main/res/layout/row.xml", "<shop.cart.parts.Badge/>")
                .write("cart/src/main/assets/parts.json", "[\"shop.cart.parts.Badge\"]")
                .write("cart/src/main/resources/META-INF/services/java.lang.Object", "shop.cart.parts.Badge")
                .write("cart/src/main/resources/shop/cart/parts/icons/badge.txt", "*")
                .write("cart/src/main/resources/shop/cart/stays.txt", "*")
                .write("cart/cart.pro", "-keep class shop.cart.parts.** { *; }")
                .write("app/app.pro", "-keep class shop.cart.parts.Badge");
        String[] problems = {
            "AndroidManifest.xml names shop.cart.parts.Badge",
            "layout/row.xml names shop.cart.parts.Badge",
            "parts.json names shop.cart.parts.Badge",
            "META-INF/services/java.lang.Object names shop.cart.parts.Badge",
            "shop/cart/parts/icons/badge.txt (in",
            "names shop.cart.parts.*",
        };

        build.write("app/classweave.toml", "rule = []").write("cart/classweave.toml", RENAME);
        build.fails(":cart:assembleDebug")
                .has(problems)
                .has("generated.list names shop.cart.parts.Badge")
                .lacks("stays.txt", ":cart:bundleDebugAar");

        build.write("app/classweave.toml", RENAME).write("cart/classweave.toml", "rule = []");
        build.fails(":app:weaveReleaseClasses")
                .has(problems)
                .has("app.pro names shop.cart.parts.Badge")
                .lacks("stays.txt", ":cart:checkReleaseWovenResources");

        aLibrarysTestsSeeOnlyTheNewName(build);
    }

    private static void aLibrarysTestsSeeOnlyTheNewName(Build build) throws IOException {
        build.write("cart/classweave.toml", RENAME).append("cart/build.gradle", """
                classweave.uncheckedResources = ['AndroidManifest.xml', 'layout/row.xml', '*.json', '*.list', 'META-INF/**', '**/*.txt']
                dependencies { testImplementation 'junit:junit:4.13.2' }
                """);
        build.write("cart/src/test/java/NamesTest.java", """
                public class NamesTest {
                    @org.junit.Test public void loads() throws Exception {
                        Class.forName("moved.Badge");
                        org.junit.Assert.assertThrows(ClassNotFoundException.class, () -> Class.forName("shop.cart.parts.Badge"));
                    }
                }
                """);
        build.succeeds(":cart:testDebugUnitTest").task(":cart:testDebugUnitTest", TaskOutcome.SUCCESS);
    }
}
