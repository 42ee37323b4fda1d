package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.SUCCESS;
import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.android.dx.command.dexer.DxContext;
import com.android.dx.command.dexer.Main;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application with two library modules and one that has no code, under the stand-in for the Android Gradle plugin. */
class AndroidTest {
    private static final String LOGCAT = "I/classweave: [main] --> ";
    private static final String[] PROBES = {
        LOGCAT + "app.Screen::main", LOGCAT + "cart.Part::name", LOGCAT + "prices.Part::name",
    };
    private static final String LIBRARY_PROBE = LOGCAT + "org.apache.commons.cli.Options::getOptions";

    @TempDir
    Path folder;

    private Build build;

    @Test
    void weavesEachVariant() throws Exception {
        build = new Build(folder, "app", "cart", "prices", "icons");
        writeModules();

        assemble().task(":app:weaveFreeDebugClasses", SUCCESS).task(":cart:weaveFreeReleaseClasses", SUCCESS);
        launch("freeDebug").once(PROBES).once("in free").lacks("in release", LIBRARY_PROBE);
        launch("freeRelease").lacks(PROBES).once("in free", "in release");
        assemble().task(":app:weaveFreeDebugClasses", UP_TO_DATE).has("Configuration cache entry reused");

        build.append("gradle.properties", "all=true");
        build.append("app/classweave.toml", """
                [[rule]]
                method = ["org.apache.commons.cli.Options::getOptions", "cart.Part::name"]
                log = true
                """);
        assemble().lacks("warning");
        launch("freeDebug").once(PROBES).once(LIBRARY_PROBE);
        launch("freeRelease").lacks(PROBES).lacks(LIBRARY_PROBE);
        assertFalse(build.entries("app/build/freeDebug/all/classes.jar").contains("META-INF/LICENSE.txt"));
        assertDexes("app/build/freeDebug.jar");
    }

    private Output assemble() {
        return build.succeeds("packageFreeDebug", "packageFreeRelease");
    }

    private Output launch(String variant) throws Exception {
        String classPath = "app/build/" + variant + ".jar" + File.pathSeparator + Build.setting("stand-in");
        return build.java("-cp", classPath, "app.Screen").once("cart prices 0");
    }

    /** API 26, because dx does not rewrite the library's lambdas. */
    private void assertDexes(String jar) throws IOException {
        Main.Arguments arguments = new Main.Arguments();
        arguments.fileNames = new String[] {folder.resolve(jar).toString()};
        arguments.outName = folder.resolve("classes.dex").toString();
        arguments.minSdkVersion = 26;
        arguments.makeOptionsObjects();
        assertEquals(0, new Main(new DxContext()).runDx(arguments));
        assertTrue(folder.resolve("classes.dex").toFile().length() > 0);
    }

    private void writeModules() throws IOException {
        String standIn = Build.setting("stand-in");
        build.append("gradle.properties", "sdk=" + standIn + "," + Build.setting("jdk-8") + "/jre/lib/rt.jar");
        build.write("build.gradle", """
                buildscript { dependencies { classpath files('%s') } }
                plugins { %s apply false }
                """.formatted(standIn, Build.PLUGIN));
        build.write("app/build.gradle", """
                plugins { id 'dev.classweave'; id 'com.android.application' }
                classweave.includeDependencies = project.hasProperty('all')
                dependencies { implementation project(':cart'), project(':prices'), project(':icons') }
                dependencies { implementation 'commons-cli:commons-cli:1.9.0' }
                """);
        build.write("app/classweave.toml", """
                [[rule]]
                method = "android.content.Context+::main"
                log = true

                [[rule]]
                method = "app.Screen::flavour"
                variants = ["free"]
                production = true
                log = { message = "in free" }

                [[rule]]
                method = "app.Screen::buildType"
                variants = ["release"]
                production = true
                log = { message = "in release" }
                """);
        build.write("app/src/main/java/app/Screen.java", """
                package app;
                public class Screen extends android.app.Activity {
                    public static void main(String[] args) {
                        flavour();
                        buildType();
                        int options = new org.apache.commons.cli.Options().getOptions().size();
                        System.out.println(cart.Part.name() + " " + prices.Part.name() + " " + options);
                    }
                    static void flavour() {}
                    static void buildType() {}
                }
                """);
        build.write("icons/build.gradle", "plugins { id 'com.android.library'; id 'dev.classweave' }");
        build.write("icons/classweave.toml", "[[rule]]\nmethod = '**'\nlog = true\noptional = true");
        for (String name : List.of("cart", "prices")) {
            build.write(name + "/build.gradle", """
                    plugins { id 'com.android.library'; id 'dev.classweave' }
                    classweave.includeDependencies = project.hasProperty('all')
                    """);
            build.write(name + "/classweave.toml", "[[rule]]\nmethod = '**'\nlog = true\ntime = true");
            build.write(name + "/src/main/java/" + name + "/Part.java", """
                    package %1$s;
                    public class Part {
                        public static String name() { synchronized (Part.class) { return "%1$s"; } }
                    }
                    """.formatted(name));
        }
    }
}
