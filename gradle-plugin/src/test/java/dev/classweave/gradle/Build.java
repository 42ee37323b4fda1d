package dev.classweave.gradle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import groovy.json.JsonSlurper;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.gradle.testkit.runner.GradleRunner;

/** A Gradle build in a scratch folder, which takes the plugin and the binary from the published repository. */
final class Build {
    static final String PLUGIN = "id 'dev.classweave' version '" + setting("version") + "'";
    static final String KOTLIN = "2.3.20";
    static final String REPOSITORY = "maven { url = '" + setting("repository") + "' }";

    /** The same for every build, so that one daemon serves them all. */
    private static final String PROPERTIES = """
            org.gradle.jvmargs=-Xms1g -Xmx1500m -XX:+UseSerialGC -XX:MetaspaceSize=512m -XX:MaxMetaspaceSize=1g \
            -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m
            org.gradle.vfs.watch=false
            org.gradle.configuration-cache=true
            org.gradle.warning.mode=fail
            kotlin.compiler.execution.strategy=in-process
            """;

    final Path root;

    Build(Path root, String... subprojects) throws IOException {
        this.root = root;
        write("gradle.properties", PROPERTIES);
        write("settings.gradle", """
                pluginManagement.repositories { %1$s; mavenCentral() }
                dependencyResolutionManagement {
                    repositoriesMode = RepositoriesMode.FAIL_ON_PROJECT_REPOS
                    repositories { %1$s; mavenCentral() }
                }
                rootProject.name = 'app'
                """.formatted(REPOSITORY));
        for (String name : subprojects) append("settings.gradle", "include '" + name + "'");
    }

    /** A value that testing.gradle or scripts/test-plugin passes in. */
    static String setting(String name) {
        String value = System.getProperty("test." + name);
        if (value == null) throw new IllegalStateException("run these tests with scripts/test-plugin");
        return value.replace('\\', '/');
    }

    static Path inCheckout(String path) {
        return Path.of(setting("checkout"), path);
    }

    Build write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
        return this;
    }

    Build append(String path, String text) throws IOException {
        return write(path, read(path) + "\n" + text + "\n");
    }

    Build edit(String path, String from, String to) throws IOException {
        assertTrue(read(path).contains(from), path + " lacks " + from);
        return write(path, read(path).replace(from, to));
    }

    /** Copies a file or a folder of the checkout, without what builds have left in it. */
    Build copy(String from, String to) throws IOException {
        Path source = inCheckout(from);
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path relative = source.relativize(file);
                if (("/" + relative).replace('\\', '/').matches(".*/(build|\\.gradle|\\.kotlin)/.*")) continue;
                write(Path.of(to).resolve(relative).toString(), Files.readString(file));
            }
        }
        return this;
    }

    String read(String path) throws IOException {
        return Files.readString(root.resolve(path));
    }

    /** The names in a folder, sorted. */
    List<String> list(String folder) throws IOException {
        try (Stream<Path> files = Files.list(root.resolve(folder))) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    /** The names of the files in an archive, sorted. */
    List<String> entries(String archive) throws IOException {
        try (ZipFile zip = new ZipFile(root.resolve(archive).toFile())) {
            return zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).sorted().toList();
        }
    }

    /** How many classes the last {@code weaveClasses} worked on. */
    int transformedClasses() throws IOException {
        Map<?, ?> report = (Map<?, ?>) new JsonSlurper().parseText(read("build/reports/classweave/weaveClasses.json"));
        return (Integer) ((Map<?, ?>) report.get("classes")).get("transformed");
    }

    GradleRunner runner(String... arguments) {
        return GradleRunner.create()
                .withGradleInstallation(new File(setting("gradle")))
                .withTestKitDir(new File(setting("home")))
                .withProjectDir(root.toFile())
                .withArguments(arguments);
    }

    Output succeeds(String... arguments) {
        return Output.of(runner(arguments).build());
    }

    Output fails(String... arguments) {
        return Output.of(runner(arguments).buildAndFail());
    }

    /** Runs the start script of an installed distribution. */
    Output start(String home) throws IOException, InterruptedException {
        Path folder = root.resolve(home);
        String script = folder.getFileName() + (File.separatorChar == '\\' ? ".bat" : "");
        return execute(List.of(folder.resolve("bin").resolve(script).toString()));
    }

    Output java(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-Xverify:all"));
        command.addAll(List.of(arguments));
        return execute(command);
    }

    private Output execute(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).directory(root.toFile()).redirectErrorStream(true).start();
        String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, process.waitFor(), printed);
        return new Output(printed, null);
    }
}
