package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
                "application.mainClass names app.Job",
                "app/data.zip (in");
        build.write(SERVICES, "# This was app.Job\nmoved.Job\n")
                .edit("build.gradle", "'app.Job'", "'moved.Job'")
                .append("build.gradle", "classweave.uncheckedResources = ['*.json', 'app/data.zip']");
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
