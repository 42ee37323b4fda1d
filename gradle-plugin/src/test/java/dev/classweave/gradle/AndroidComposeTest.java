package dev.classweave.gradle;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Kotlin and Compose app with the packs, under Robolectric. */
@Tag("android")
class AndroidComposeTest {
    @TempDir
    Path folder;

    @Test
    void unitTestsSeeClicksAndWhatRulesDoInsideAnAar() throws IOException {
        Build build = AndroidBuild.create(folder.resolve("build"), "app");
        AdsLibrary.publish(build);
        AndroidBuild.module(
                build,
                "app",
                "application",
                """
                classweave.includeDependencies = true
                dependencies {
                    implementation 'ads:ads:1.0', 'androidx.compose.foundation:foundation:1.7.6', 'androidx.activity:activity-compose:1.9.3'
                }
                """,
                AndroidBuild.withCompose("dev.classweave"));
        AndroidBuild.addRobolectric(build, "app");
        build.copy("gradle-plugin/src/test/compose", "app");

        build.succeeds(":app:testDebugUnitTest")
                .lacks("warning: rule")
                .once(
                        "guarded the SDK crashed",
                        "shown: ad for a made-up device",
                        "thread: ads.Ads/Thread-",
                        "click: shop.app.ShopActivity::onCreate (ShopActivity.kt:26)",
                        "click: shop.app.ShopActivityKt::Basket (ShopActivity.kt:38)",
                        "click: shop.app.ShopActivityKt::Basket (ShopActivity.kt:39)")
                .times(3, "click: ");
    }
}
