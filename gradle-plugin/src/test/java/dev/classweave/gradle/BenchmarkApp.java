package dev.classweave.gradle;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A Kotlin and Compose app of three modules and about 1,500 classes, with about 15,000 more in its dependencies. */
final class BenchmarkApp {
    private static final int FILES_IN_A_MODULE = 84;
    private static final String PART =
            """
            package shop.%1$s.p%3$d
            import android.util.Log
            import android.view.View
            import kotlinx.coroutines.delay
            data class Item%2$d(val id: Int, val name: String, val price: Long)
            enum class State%2$d { IDLE, BUSY, DONE }
            interface Source%2$d { suspend fun load(id: Int): Item%2$d }
            class Repo%2$d : Source%2$d {
                private val cache = HashMap<Int, Item%2$d>()
                override suspend fun load(id: Int): Item%2$d {
                    cache[id]?.let { return it }
                    delay(20)
                    Log.d("Repo", "loaded $id")
                    return Item%2$d(id, "item $id", id * 3L).also { cache[id] = it }
                }
            }
            class Presenter%2$d {
                var state = State%2$d.IDLE
                fun total(items: List<Item%2$d>): Long = items.filter { it.price > 0 }.sumOf { it.price } + %4$d
                fun bind(view: View) { view.setOnClickListener { state = State%2$d.BUSY } }
            }
            """;
    private static final String ROW =
            """
            @androidx.compose.runtime.Composable
            fun Row%1$d(item: Item%1$d) { androidx.compose.foundation.text.BasicText(item.name) }
            """;

    /** What is woven. */
    enum Mode {
        NOTHING,
        MODULES,
        DEPENDENCIES_TOO
    }

    final Build build;
    private int edits;

    BenchmarkApp(Path root, Mode mode) throws IOException {
        build = AndroidBuild.create(root, "app", "core", "feature");
        // As users run it: with the optimising compiler, and watching the file system.
        build.append(
                "gradle.properties",
                """
                org.gradle.jvmargs=-Xmx6g -XX:MaxMetaspaceSize=2g -XX:+UseParallelGC -XX:ReservedCodeCacheSize=768m
                org.gradle.vfs.watch=true
                """);
        String[] plugin = mode == Mode.NOTHING ? new String[0] : new String[] {"dev.classweave"};
        String rules = mode == Mode.NOTHING ? "" : "classweave.rules.from('../classweave.toml')\n";
        AndroidBuild.module(
                build,
                "core",
                "library",
                rules
                        + """
                dependencies {
                    api 'org.jetbrains.kotlinx:kotlinx-coroutines-android:1.9.0', 'com.squareup.okhttp3:okhttp:4.12.0'
                    implementation 'com.google.guava:guava:33.3.1-android', 'com.google.code.gson:gson:2.11.0'
                }
                """,
                plugin);
        AndroidBuild.module(
                build,
                "feature",
                "library",
                rules
                        + """
                dependencies { api project(':core'), 'androidx.compose.foundation:foundation:1.7.6' }
                """,
                AndroidBuild.withCompose(plugin));
        AndroidBuild.module(
                build,
                "app",
                "application",
                rules
                        + """
                dependencies {
                    implementation project(':feature'), 'androidx.appcompat:appcompat:1.7.0'
                    implementation 'androidx.activity:activity-compose:1.9.3', 'com.google.android.material:material:1.12.0'
                }
                """,
                AndroidBuild.withCompose(plugin));
        if (mode == Mode.DEPENDENCIES_TOO) {
            build.append("app/build.gradle", "classweave { includeDependencies = true; rules.from('libraries.toml') }");
        }
        writeRules();
        for (String module : List.of("app", "core", "feature")) {
            for (int number = 0; number < FILES_IN_A_MODULE; number++) writePart(module, number);
        }
    }

    private void writeRules() throws IOException {
        build.write("classweave.toml", "[[rule]]\nmethod = 'shop.**'\ntime = true");
        build.write(
                "app/libraries.toml",
                """
                [[rule]]
                method = "okhttp3.**"
                time = true

                [[rule]]
                method = "androidx.appcompat.app.AppCompatActivity::setContentView"
                before = "shop.app.Hooks::seen(site)"
                """);
        build.write(
                "app/src/main/java/shop/app/Hooks.kt",
                "package shop.app\n"
                        + "object Hooks { @JvmStatic fun seen(site: String) { android.util.Log.i(\"Shop\", site) } }");
    }

    /** Changes one line in a method's body. */
    void edit(String module) throws IOException {
        edits++;
        writePart(module, 1);
    }

    private void writePart(String module, int number) throws IOException {
        boolean hasCompose = !module.equals("core") && number % 4 == 0;
        String text =
                PART.formatted(module, number, number % 12, 40_000 + edits) + (hasCompose ? ROW.formatted(number) : "");
        build.write("%s/src/main/java/shop/%1$s/p%d/Part%d.kt".formatted(module, number % 12, number), text);
    }
}
