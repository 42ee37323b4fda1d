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
        Build build = application(new Build(folder.resolve("producer"), "left", "right"), """
                plugins { id 'application'; %s apply false }
                dependencies { implementation project(':left'), project(':right') }
                """.formatted(Build.PLUGIN));
        library(build, "left");
        library(build, "right");
        build.succeeds("run", "installDist", "publish").once(ENTRIES);
        build.start("build/install/app").once(ENTRIES);
        assertEquals(
                List.of("app.jar", "classweave-runtime.jar", "left-1.jar", "right-1.jar"),
                build.list("build/install/app/lib"));

        Build consumer = application(new Build(folder.resolve("consumer")), """
                plugins { id 'application' }
                repositories { maven { url = '../repository' } }
                dependencies { implementation 'shop:left:1', 'shop:right:1' }
                """);
        consumer.write("settings.gradle", "rootProject.name = 'app'").succeeds("installDist");
        consumer.start("build/install/app").once(ENTRIES);
        assertTrue(build.read("../repository/shop/left/1/left-1.pom").replaceAll("\\s", "").contains(
                "<artifactId>left</artifactId><version>1</version><classifier>classweave-runtime</classifier>"));

        build.append("left/build.gradle", "tasks.withType(GenerateModuleMetadata).configureEach { enabled = false }");
        build.fails(":left:publish").has("would lack classweave's runtime");
        build.write("left/classweave.toml", "").succeeds(":left:publish", "-Prelease=2");
        assertFalse(build.list("../repository/shop/left/2").toString().contains("runtime"));
    }

    private static Build application(Build build, String script) throws IOException {
        build.write("build.gradle", script + "application { mainModule = 'app'; mainClass = 'app.Main' }");
        build.write("src/main/java/module-info.java", "module app { requires left; requires right; }");
        return build.write("src/main/java/app/Main.java", """
                package app;
                public class Main {
                    public static void main(String[] args) {
                        System.out.println(left.Part.name() + " and " + right.Part.name());
                    }
                }
                """);
    }

    private static void library(Build build, String name) throws IOException {
        build.write(name + "/build.gradle", """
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
        build.write(name + "/src/main/java/" + name + "/Part.java", """
                package %1$s;
                public class Part { public static String name() { return "%1$s"; } }
                """.formatted(name));
    }
}
