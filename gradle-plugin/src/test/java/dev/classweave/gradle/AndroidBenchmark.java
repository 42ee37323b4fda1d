package dev.classweave.gradle;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times {@code assembleDebug} with and without the plugin, in one daemon, with the set-ups taking turns. */
@Tag("benchmark")
class AndroidBenchmark {
    private final Map<BenchmarkApp.Mode, BenchmarkApp> apps = new TreeMap<>();

    private interface Change {
        void make(BenchmarkApp app) throws IOException;
    }

    @Test
    void measure(@TempDir Path folder) throws IOException {
        for (BenchmarkApp.Mode mode : BenchmarkApp.Mode.values()) {
            apps.put(mode, new BenchmarkApp(folder.resolve(mode.name()), mode));
            apps.get(mode).build.succeeds("assembleDebug");
        }
        System.out.println("| Build | No plugin | Default | `includeDependencies` |\n|---|---|---|---|");
        row("One line edited in the app", 8, 15, app -> app.edit("app"));
        row("One line edited in a library module", 4, 9, app -> app.edit("core"));
        row("After `clean`", 1, 3, app -> app.build.succeeds("clean"));

        String timer = "Ldev/classweave/runtime/Timing;";
        String hook = "AppCompatActivity::setContentView";
        dex(BenchmarkApp.Mode.NOTHING).lacks(timer, hook);
        // A timer names its class without the letters of a descriptor around it.
        dex(BenchmarkApp.Mode.MODULES).has("shop/app/p1/Presenter1 ").lacks(hook, "okhttp3/Protocol ");
        dex(BenchmarkApp.Mode.DEPENDENCIES_TOO).has("shop/core/p1/Presenter1 ", "okhttp3/Protocol ", hook);
    }

    private Output dex(BenchmarkApp.Mode mode) throws IOException {
        return AndroidBuild.dex(apps.get(mode).build, AndroidBuild.DEBUG_APK);
    }

    /** Prints the medians. */
    private void row(String name, int warmUps, int rounds, Change change) throws IOException {
        Map<BenchmarkApp.Mode, List<Double>> times = new TreeMap<>();
        for (int round = -warmUps; round < rounds; round++) {
            for (Map.Entry<BenchmarkApp.Mode, BenchmarkApp> app : apps.entrySet()) {
                change.make(app.getValue());
                long start = System.nanoTime();
                app.getValue().build.succeeds("assembleDebug");
                double seconds = (System.nanoTime() - start) / 1e9;
                if (round >= 0)
                    times.computeIfAbsent(app.getKey(), mode -> new ArrayList<>())
                            .add(seconds);
            }
        }
        List<Double> medians = times.values().stream()
                .map(all -> all.stream().sorted().toList().get(rounds / 2))
                .toList();
        double plain = medians.get(0);
        System.out.printf(
                Locale.ROOT,
                "| %s | %.2f s | %.2f s, %.2f times | %.2f s, %.2f times |%n",
                name,
                plain,
                medians.get(1),
                medians.get(1) / plain,
                medians.get(2),
                medians.get(2) / plain);
    }
}
