package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.FAILED;
import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code includeDependencies}, over a real library, a woven project and a plain one. */
class DependenciesTest {
    private static final String[] ENTRIES = {
        "--> org.apache.commons.cli.Options::getOptions", "--> woven.Part::name", "--> plain.Part::name",
    };

    @TempDir
    Path folder;

    private Build build;

    @Test
    void weavesTheWholeApplication() throws Exception {
        build = new Build(folder, "woven", "plain");
        writeProjects();
        probesAndAccessReachEveryJar();
        editLeavesDependenciesAlone();
        hookInTheApplicationServesALibrary();
        editOfAPatchReachesItsLibrary();
        removalIsCheckedAgainstAllJars();
        matchesAreJudgedOverAllJars();
    }

    @Test
    void judgesTheRulesOfAProjectWithNoClasses() throws IOException {
        build = new Build(folder);
        build.write("build.gradle", """
                plugins { id 'java'; %s }
                classweave.includeDependencies = true
                dependencies { implementation 'commons-cli:commons-cli:1.9.0' }
                """.formatted(Build.PLUGIN));
        build.write("classweave.toml", "[[rule]]\nmethod = 'org.apache.commons.cli.Options::getOptionz'\nreturns = 'null'");
        build.fails("classes").task(":checkWovenProgram", FAILED).has("getOptionz");
    }

    @Test
    void refusesAFolderThatTheRulesWouldChange() throws IOException {
        build = new Build(folder);
        build.write("build.gradle", """
                plugins { id 'application'; %s }
                application.mainClass = 'app.Main'
                classweave.includeDependencies = true
                sourceSets.create('extra')
                def packed = tasks.register('packed', Jar) { archiveClassifier = 'extra'; from sourceSets.extra.output }
                dependencies { implementation files(compileExtraJava.destinationDirectory), files('settings') }
                """.formatted(Build.PLUGIN));
        build.write("settings/app.properties", "");
        build.write("src/extra/java/extra/Part.java", "package extra; public class Part { public static void name() {} }");
        build.write("src/main/java/app/Main.java", """
                package app;
                public class Main { public static void main(String[] args) { extra.Part.name(); } }
                """);
        build.write("classweave.toml", "[[rule]]\nmethod = '**'\nlog = true\n");
        build.fails("run").task(":checkFolderDependencies", FAILED).has("extra, but the plugin can weave");

        build.append("classweave.toml", "except = 'extra.**'").succeeds("run").once("--> app.Main::main");

        build.edit("classweave.toml", "except = 'extra.**'", "")
                .edit("build.gradle", "files(compileExtraJava.destinationDirectory)", "files(packed)");
        build.succeeds("run").once("--> extra.Part::name");
    }

    private void writeProjects() throws IOException {
        build.write("build.gradle", """
                plugins { id 'application'; %s }
                application.mainClass = 'app.Main'
                classweave.includeDependencies = true
                dependencies {
                    implementation 'commons-cli:commons-cli:1.9.0', project(':woven'), project(':plain')
                    testImplementation 'junit:junit:4.13.2'
                }
                test.testLogging.showStandardStreams = true
                """.formatted(Build.PLUGIN));
        build.write("classweave.toml", """
                [[rule]]
                method = ["org.apache.commons.cli.Options::getOptions", "*.Part::name"]
                log = true

                [[rule]]
                method = "org.junit.**"
                log = true
                optional = true

                [[rule]]
                call = "java.lang.System::exit"
                from = "commons-cli-*.jar"
                forbid = true

                [[rule]]
                field = ["org.apache.commons.cli.Options::shortOpts", "plain.Part::count"]
                access = "public"
                expect = 2
                """);
        build.write("src/main/java/app/Main.java", """
                package app;
                import org.apache.commons.cli.Options;
                public class Main {
                    public static void main(String[] args) {
                        Options options = new Options().addOption("v", "verbose");
                        options.getOptions();
                        System.out.println(woven.Part.name() + plain.Part.name());
                        System.out.println("opened " + options.shortOpts.keySet() + plain.Part.count);
                    }
                    public static void seen() { System.out.println("hooked"); }
                }
                """);
        build.write("src/test/java/MainTest.java", """
                public class MainTest { @org.junit.Test public void runs() { app.Main.main(null); } }
                """);
        build.write("plain/build.gradle", "plugins { id 'java-library' }");
        build.write("woven/build.gradle", "plugins { id 'java-library'; id 'dev.classweave' }");
        build.write("woven/classweave.toml", "[[rule]]\nmethod = '**'\nlog = true");
        for (String name : List.of("woven", "plain")) {
            build.write(name + "/src/main/java/" + name + "/Part.java", """
                    package %1$s;
                    public class Part { private static int count = 4; public static String name() { return "%1$s"; } }
                    """.formatted(name));
        }
    }

    private void probesAndAccessReachEveryJar() throws Exception {
        build.succeeds("run", "installDist").once(ENTRIES).once("opened [v]4").lacks("warning");
        build.start("build/install/app").once(ENTRIES).once("opened [v]4");
        assertEquals(
                List.of("app.jar", "classweave-runtime.jar", "commons-cli-1.9.0.jar", "plain.jar", "woven.jar"),
                build.list("build/install/app/lib"));
        build.succeeds("test").once(ENTRIES).lacks("--> org.junit");
    }

    private void editLeavesDependenciesAlone() throws IOException {
        build.succeeds("run", "installDist").task(":weaveClasses", UP_TO_DATE).task(":installDist", UP_TO_DATE);
        build.write("src/main/java/app/Added.java", "package app; public class Added {}");
        build.succeeds("run", "installDist", "--info").once("classweave run ").lacks("--partial");
    }

    private void hookInTheApplicationServesALibrary() throws IOException {
        build.append("classweave.toml", """
                [[rule]]
                method = "org.apache.commons.cli.Options::getOptions"
                before = "app.Main::seen()"
                """);
        build.succeeds("clean");
        build.succeeds("run").once(ENTRIES).once("hooked");
        build.succeeds("clean", "test", "--no-configuration-cache").once(ENTRIES).once("hooked");
    }

    private void editOfAPatchReachesItsLibrary() throws IOException {
        build.append("classweave.toml", "[[rule]]\nclass = 'plain.Part'\nmixin = 'fix.Patch'\n");
        for (String text : List.of("first patch", "second patch")) {
            build.write(
                    "src/main/java/fix/Patch.java",
                    "package fix; class Patch { public static String name() { return \"%s\"; } }".formatted(text));
            build.succeeds("run").once("woven" + text);
        }
    }

    private void removalIsCheckedAgainstAllJars() throws IOException {
        String rule = "[[rule]]\nmethod = 'woven.Part::name'\nremove = true\n";
        build.append("classweave.toml", rule);
        build.fails("run").task(":checkWovenProgram", FAILED).has("app.Main::main").lacks("NoSuchMethodError");
        build.edit("classweave.toml", rule, "");
    }

    private void matchesAreJudgedOverAllJars() throws IOException {
        build.edit("classweave.toml", "expect = 2", "expect = 3");
        build.fails("run").task(":weaveClasses", FAILED).once("classweave.toml:15");
        build.edit("classweave.toml", "expect = 3", "expect = ");
        build.fails("run").once("classweave.toml:18");
    }
}
