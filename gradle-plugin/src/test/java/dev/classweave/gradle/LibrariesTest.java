package dev.classweave.gradle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Woven modules reach their users with one runtime, within a build and through a repository. */
class LibrariesTest {
    private static final String[] ENTRIES = {"--> left.Part::name", "--> right.Part::name", "left and right"};

    @TempDir
    Path folder;

    @Test
    void modulesBringTheRuntime() throws Exception {
        Build build = application(
                new Build(folder.resolve("producer"), "left", "right"),
                """
                plugins { id 'application'; %s apply false }
                dependencies { implementation project(':left'), project(':right') }
                """
                        .formatted(Build.PLUGIN));
        library(build, "left");
        library(build, "right");
        build.succeeds("run", "installDist", "publish", "--parallel").once(ENTRIES);
        build.start("build/install/app").once(ENTRIES);
        assertEquals(
                List.of("app.jar", "classweave-runtime.jar", "left-1.jar", "right-1.jar"),
                build.list("build/install/app/lib"));

        Build consumer = application(
                new Build(folder.resolve("consumer")),
                """
                plugins { id 'application' }
                repositories { maven { url = '../repository' } }
                dependencies { implementation 'shop:left:1', 'shop:right:1' }
                """);
        consumer.write("settings.gradle", "rootProject.name = 'app'").succeeds("installDist");
        consumer.start("build/install/app").once(ENTRIES);
        String runtime = "classweave-runtime-" + Build.setting("version") + ".jar";
        assertEquals(List.of("app.jar", runtime, "left-1.jar", "right-1.jar"), consumer.list("build/install/app/lib"));

        consumer.edit(
                "build.gradle",
                "'../repository'",
                "'../repository'; metadataSources { mavenPom(); ignoreGradleMetadataRedirection() }");
        consumer.succeeds("clean", "installDist");
        consumer.start("build/install/app").once(ENTRIES);

        consumer.write(
                "settings.gradle",
                "pluginManagement.repositories { " + Build.REPOSITORY + " }\nrootProject.name = 'app'");
        consumer.edit("build.gradle", "id 'application'", "id 'application'; " + Build.PLUGIN)
                .write("classweave.toml", "rule = []");
        consumer.succeeds("clean", "installDist");
        assertEquals(
                List.of("app.jar", "classweave-runtime.jar", "left-1.jar", "right-1.jar"),
                consumer.list("build/install/app/lib"));

        build.write("left/classweave.toml", "rule = []").succeeds(":left:publish", "-Prelease=2");
        assertFalse(build.read("../repository/shop/left/2/left-2.pom").contains("classweave"));
    }

    @Test
    void whatWovenCodeCallsDecidesWhetherItGetsTheRuntime() throws Exception {
        Build build = new Build(folder.resolve("producer"), "other");
        String publishing =
                """
                group = 'shop'
                version = '1'
                publishing {
                    repositories { maven { url = '%1$s/maven' }; ivy { url = '%1$s/ivy' } }
                    publications { maven(MavenPublication) { from components.java }; ivy(IvyPublication) { from components.java } }
                }
                """
                        .formatted(folder.toString().replace('\\', '/'));
        String plugins = "id 'java-library'; id 'maven-publish'; id 'ivy-publish'";
        build.write(
                "build.gradle",
                "plugins { " + plugins + "; " + Build.PLUGIN + " }\n" + publishing
                        + "jar.manifest.attributes 'Main-Class': 'Main'");
        build.write(
                "other/build.gradle",
                "plugins { " + plugins + " }\n" + publishing + "dependencies { api project(':') }");
        build.write("classweave.toml", "import = ['classweave:thread-names']");
        build.write(
                "src/main/java/Main.java",
                "class Main { public static void main(String[] args) { System.out.println(new Thread().getName()); }"
                        + " }");
        build.succeeds("publish");
        build.java("-jar", "build/libs/app-1.jar").has("Main/Thread-");
        assertTrue(build.read("../ivy/shop/app/1/ivy-1.xml").contains("classweave-runtime"));
        assertTrue(build.read("../maven/shop/other/1/other-1.pom").contains("<artifactId>app</artifactId>"));
        for (String repository : List.of("../maven/dev/classweave", "../ivy/dev.classweave")) {
            assertEquals(List.of("classweave-runtime"), build.list(repository));
        }
    }

    @Test
    void theRuntimeIsSignedWithALibraryAndGetsNoneOfItsFiles() throws Exception {
        Build build = new Build(folder.resolve("producer"), "left", "right");
        // Stands in for gpg, which Gradle gives the data on standard input.
        build.write("sign", "#!/bin/sh\ncat >/dev/null\necho signed\n");
        assertTrue(build.root.resolve("sign").toFile().setExecutable(true));
        build.append(
                "gradle.properties",
                "signing.gnupg.keyName=any\nsigning.gnupg.executable=" + build.root.resolve("sign"));
        build.write("build.gradle", "plugins { " + Build.PLUGIN + " apply false }");
        for (String name : List.of("left", "right")) {
            library(build, name);
            build.append(
                    name + "/build.gradle",
                    """
                    apply plugin: 'signing'
                    def own = tasks.register('own', Zip) { archiveClassifier = 'own'; from 'build.gradle' }
                    publishing.publications.configureEach { artifact own }
                    signing { useGpgCmd(); sign publishing.publications%s }
                    """
                            .formatted(name.equals("left") ? ".library" : ""));
        }
        build.succeeds(":left:publish");
        String runtime = "../repository/dev/classweave/classweave-runtime/" + Build.setting("version");
        new Output(build.list(runtime).toString(), null)
                .has(".jar.asc", ".pom.asc")
                .lacks("own");
        build.succeeds("publish");
    }

    private static Build application(Build build, String script) throws IOException {
        build.write("build.gradle", script + "application { mainModule = 'app'; mainClass = 'app.Main' }");
        build.write("src/main/java/module-info.java", "module app { requires left; requires right; }");
        return build.write(
                "src/main/java/app/Main.java",
                """
                package app;
                public class Main {
                    public static void main(String[] args) {
                        System.out.println(left.Part.name() + " and " + right.Part.name());
                    }
                }
                """);
    }

    private static void library(Build build, String name) throws IOException {
        build.write(
                name + "/build.gradle",
                """
                plugins { id 'java-library'; id 'dev.classweave'; id 'maven-publish' }
                group = 'shop'
                version = providers.gradleProperty('release').getOrElse('1')
                publishing {
                    repositories.maven { url = '../../repository' }
                    publications { library(MavenPublication) { from components.java } }
                }
                """);
        build.write(name + "/classweave.toml", "[[rule]]\nmethod = '**'\nlog = true");
        build.write(name + "/src/main/java/module-info.java", "module %1$s { exports %1$s; }".formatted(name));
        build.write(
                name + "/src/main/java/" + name + "/Part.java",
                """
                package %1$s;
                public class Part { public static String name() { return "%1$s"; } }
                """
                        .formatted(name));
    }
}
