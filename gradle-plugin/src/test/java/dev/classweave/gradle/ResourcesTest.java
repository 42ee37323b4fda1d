package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of a project's resources when the rules rename or remove its classes. */
class ResourcesTest {
    private static final String RESOURCES = "src/main/resources/";
    private static final String SERVICES = RESOURCES + "META-INF/services/java.lang.Runnable";
    private static final String RENAME = "[[rule]]\nclass = 'app.**'\nrename = 'moved.**'\n";
    private static final String JOB = """
            package app;
            public class Job implements Runnable {
                public void run() {}
                public static void main(String[] args) throws Exception {
                    for (String name : new String[] {"texts/greeting", "/app/texts/greeting"}) {
                        System.out.println(new String(Job.class.getResourceAsStream(name + ".txt").readAllBytes()));
                    }
                    System.out.println(java.util.ResourceBundle.getBundle(Job.class.getName()).getString("word"));
                }
            }
            """;

    @TempDir
    Path folder;

    private Build build;

    @Test
    void resourcesFollowTheirPackageOrFailTheBuild() throws Exception {
        build = new Build(folder)
                .write("build.gradle", """
                        plugins { id 'application'; %s }
                        application.mainClass = 'app.Job'
                        // As some plugins do, this writes among the processed resources.
                        classes.dependsOn tasks.register('stamp', WriteProperties) {
                            destinationFile = layout.buildDirectory.file('resources/main/stamp.properties')
                        }
                        """.formatted(Build.PLUGIN))
                .write("classweave.toml", "[[rule]]\nmethod = 'app.**'\ntime = true\n")
                .write(SERVICES, "app.Job\n")
                .write(RESOURCES + "jobs.json", "{\"colour\": \"a #1\", \"job\": \"app.Job\"}")
                .write(RESOURCES + "app/texts/greeting.txt", "hello")
                .write(RESOURCES + "app/Job.properties", "word=bundled")
                .write(RESOURCES + "app/data.zip", "not to be opened")
                .write("src/main/java/app/Job.java", JOB);
        build.succeeds("weaveClasses").lacks("processResources");
        build.succeeds("classes").lacks("checkWovenResources");

        whatCannotFollowIsRefused();
        movedClassesFindTheirResources();
        aRemovedClassMustNotBeNamed();
    }

    private void whatCannotFollowIsRefused() throws IOException {
        build.write("classweave.toml", RENAME).fails("jar").has(
                "META-INF/services/java.lang.Runnable names app.Job",
                "jobs.json names app.Job",
                "app/data.zip (in");
        build.write(SERVICES, "# This was app.Job\nmoved.Job\n")
                .append("build.gradle", "classweave.uncheckedResources = ['*.json', 'app/data.zip']");
        build.fails("run", "startScripts", "--continue")
                .has("mainClass of :run names app.Job", "mainClass of :startScripts names app.Job");
        build.edit("build.gradle", "'app.Job'", "'moved.Job'");
    }

    private void movedClassesFindTheirResources() throws Exception {
        build.succeeds("run", "jar").times(2, "hello").once("bundled").lacks("warning");
        build.java("-cp", "build/libs/app.jar", "moved.Job").times(2, "hello").once("bundled");
        build.succeeds("run", "jar").task(":weaveClasses", UP_TO_DATE).task(":checkWovenResources", UP_TO_DATE);

        build.write(RESOURCES + "app/texts/greeting.txt", "goodbye");
        build.succeeds("run", "jar").times(2, "goodbye");
    }

    private void aRemovedClassMustNotBeNamed() throws IOException {
        build.write("src/main/java/app/Spare.java", "package app; class Spare {}")
                .write(RESOURCES + "beans.xml", "<bean class='app.Spare'/>")
                .write("classweave.toml", "[[rule]]\nclass = 'app.Spare'\nremove = true\n");
        build.fails("jar").has("beans.xml names app.Spare").lacks("data.zip");
        assertFalse(Files.exists(folder.resolve("build/classes/woven/main/moved/texts/greeting.txt")));
    }

    private void start(String plugin, String script) throws IOException {
        build = new Build(folder)
                .write("build.gradle", "plugins { id '%s'; %s }\n%s".formatted(plugin, Build.PLUGIN, script))
                .write("classweave.toml", RENAME)
                .write("src/main/java/app/Job.java", "package app; public class Job {}");
    }

    @Test
    void anArchiveMustTreatACopyLikeItsOriginal() throws Exception {
        start("war", """
                tasks.register('tar', Tar) { from sourceSets.main.output; compression = Compression.GZIP }
                [jar, tar]*.configure {
                    exclude 'app/secret.properties'
                    filesMatching('app/version.properties') { filter { it.replace('@', '1') } }
                }
                war.rootSpec.exclude 'app/secret.properties'
                """);
        build.write(RESOURCES + "app/secret.properties", "key=1").write(RESOURCES + "app/version.properties", "v=@");
        build.fails("jar", "war", "tar", "--continue").has(
                "  moved/secret.properties is there without app/secret.properties",
                "  moved/version.properties differs from app/version.properties",
                "WEB-INF/classes/moved/secret.properties is there without WEB-INF/classes/app/secret.properties",
                "app.tgz was therefore deleted");
        assertEquals(List.of(), build.list("build/libs"));

        build.append("build.gradle", "processResources { exclude 'app/secret.*'; filter { it.replace('@', '1') } }");
        build.succeeds("jar", "war", "tar");
        assertEquals(
                List.of("META-INF/MANIFEST.MF", "app/version.properties", "moved/Job.class", "moved/version.properties"),
                build.entries("build/libs/app.jar"));
    }

    @Test
    void anUncheckedResourceIsCopiedAsItIs() throws Exception {
        start("java", "");
        String history = "{\"job\": \"app.Job\", \"file\": \"app/history.json\"}";
        build.write(RESOURCES + "app/history.json", history).write(RESOURCES + "app/libjob.so", "Java_app_Job_run");
        build.fails("jar").has("native library refers to the class").lacks("tmp/weaveClasses");
        build.append("build.gradle", "classweave.uncheckedResources.add('app/libjob.so')");
        build.fails("jar").has("app/history.json names app.Job").lacks("tmp/weaveClasses");
        build.append("build.gradle", "classweave.uncheckedResources.add('app/history.json')").succeeds("jar");
        assertEquals(history, build.read("build/classes/woven/main/moved/history.json"));
        assertEquals("Java_app_Job_run", build.read("build/classes/woven/main/moved/libjob.so"));
    }

    @Test
    void theMainClassMayBeComputedFromTheWovenClasses() throws Exception {
        start("java", """
                def found = layout.buildDirectory.file('main.txt')
                def findMain = tasks.register('findMain') {
                    inputs.files(sourceSets.main.output)
                    outputs.file(found)
                    doLast { found.get().asFile.text = 'app.Job' }
                }
                jar {
                    dependsOn findMain
                    manifest.attributes('Main-Class': findMain.map { found.get().asFile.text })
                }
                """);
        // The configuration cache would ask this provider before the task has run.
        build.fails("jar", "--no-configuration-cache").has("Main-Class in the manifest of app.jar names app.Job");
        assertFalse(Files.exists(folder.resolve("build/libs/app.jar")));
        build.edit("build.gradle", "'app.Job'", "'moved.Job'").succeeds("jar", "--no-configuration-cache");
    }

    @Test
    void aCopyMustNotTakeThePathOfAnotherResource() throws Exception {
        start("java", "");
        build.write(RESOURCES + "app/version.properties", "of=app").write(RESOURCES + "moved/version.properties", "of=moved");
        build.write("classweave.toml", "[[rule]]\nclass = 'moved.**'\nrename = 'legacy.**'\n" + RENAME)
                .write("src/main/java/moved/Old.java", "package moved; class Old {}");
        build.fails("jar").has("move the resource app/version.properties to moved/version.properties");
        build.write(RESOURCES + "moved/version.properties", "of=app").succeeds("jar");
    }

    @Test
    void theWebappAndAddedFoldersAreChecked() throws Exception {
        start("war", "sourceSets.main.output.dir('extra')");
        build.write("src/main/webapp/WEB-INF/web.xml", "<servlet-class>app.Job</servlet-class>")
                .write("extra/jobs.txt", "app.Job")
                .write("extra/app/logo.txt", "logo");
        build.fails("war").has("WEB-INF/web.xml names app.Job", "jobs.txt names app.Job", "app/logo.txt (in");
    }

    @Test
    void aMultiplatformTargetIsTreatedAlike() throws Exception {
        build = new Build(folder)
                .write("build.gradle", """
                        plugins { id 'org.jetbrains.kotlin.multiplatform' version '%s'; %s }
                        kotlin.jvm()
                        """.formatted(Build.KOTLIN, Build.PLUGIN))
                .write("classweave.toml", RENAME)
                .write("src/commonMain/resources/app/texts/greeting.txt", "hello")
                .write("src/jvmMain/resources/app/Job.properties", "word=bundled")
                .write("src/jvmMain/resources/jobs.conf", "job = app.Job")
                .write("src/jvmMain/java/app/Job.java", JOB);
        build.fails("jvmJar").has("jobs.conf names app.Job");
        build.write("src/jvmMain/resources/jobs.conf", "job = moved.Job").succeeds("jvmJar");
        build.java("-cp", "build/libs/app-jvm.jar", "moved.Job").times(2, "hello").once("bundled");
    }
}
