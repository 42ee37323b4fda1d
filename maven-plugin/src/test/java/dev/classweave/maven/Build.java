package dev.classweave.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A project in a scratch folder, built by real Maven with the published plugin. */
final class Build {
    static final Path CHECKOUT = setting("checkout");
    static final Path BINARY = setting("binary");
    static final Path REPOSITORY = setting("repository");
    static final String WITH_BINARY = "-Dclassweave.executable=" + BINARY;

    final Path root;
    final Map<String, String> environment = new HashMap<>();

    Build(Path root) throws IOException {
        this.root = Files.createDirectories(root);
    }

    private static Path setting(String name) {
        return Path.of(Objects.requireNonNull(System.getProperty("test." + name), "run scripts/test-maven-plugin"));
    }

    /** The crate's version, which the plugin must have too. */
    static String version() throws IOException {
        Matcher line =
                Pattern.compile("(?m)^version = \"(.+)\"").matcher(Files.readString(CHECKOUT.resolve("Cargo.toml")));
        assertTrue(line.find());
        return line.group(1);
    }

    /** Takes the files of another project, without what was built from them. */
    Build copy(Path project) throws IOException {
        try (Stream<Path> walk = Files.walk(project)) {
            for (Path file : walk.filter(Files::isRegularFile).toList()) {
                String name = project.relativize(file).toString();
                if (!name.matches("(.*[/\\\\])?target[/\\\\].*")) write(name, Files.readString(file));
            }
        }
        return this;
    }

    void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }

    void edit(String name, String old, String replacement) throws IOException {
        String text = Files.readString(root.resolve(name));
        assertTrue(text.contains(old), name + " lacks " + old);
        write(name, text.replace(old, replacement));
    }

    /** The digest of each file in a folder. */
    Map<String, String> classes(String folder) throws IOException {
        Map<String, String> digests = new TreeMap<>();
        for (var file : OutputFolder.files(root.resolve(folder)).entrySet()) {
            digests.put(file.getKey(), Journal.digest(file.getValue()));
        }
        assertFalse(digests.isEmpty());
        return digests;
    }

    Output succeeds(String... arguments) throws Exception {
        return maven(0, arguments);
    }

    Output fails(String... arguments) throws Exception {
        return maven(1, arguments);
    }

    private Output maven(int status, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(setting("mvn").toString(), "--batch-mode", "-ntp"));
        command.addAll(List.of("-Dmaven.repo.local=" + REPOSITORY, "-Dtest.version=" + version()));
        return run(status, command, arguments);
    }

    Output java(String... arguments) throws Exception {
        return run(0, List.of(System.getProperty("java.home") + "/bin/java", "-Xverify:all"), arguments);
    }

    private Output run(int status, List<String> program, String... arguments) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(program.stream(), Stream.of(arguments)).toList());
        builder.environment().putAll(environment);
        Process process =
                builder.directory(root.toFile()).redirectErrorStream(true).start();
        String text = new String(process.getInputStream().readAllBytes());
        assertEquals(status, process.waitFor(), text);
        return new Output(text);
    }

    record Output(String text) {
        Output has(String... parts) {
            for (String part : parts) assertTrue(text.contains(part), "missing: " + part + "\n" + text);
            return this;
        }

        Output lacks(String... parts) {
            for (String part : parts) assertFalse(text.contains(part), "unwanted: " + part + "\n" + text);
            return this;
        }
    }
}
