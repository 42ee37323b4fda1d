package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ConfigurationContainer;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;
import org.gradle.process.ExecOperations;

/** Finds the binary, and keeps its version and runtime jar in Gradle's user home. */
public abstract class EngineSource implements ValueSource<Engine, EngineSource.Parameters> {
    private static final String OS =
            System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0].replace("mac", "osx");
    private static final String ARCHITECTURE =
            System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "aarch_64");
    private static final String FILE_NAME = OS.equals("windows") ? "classweave.exe" : "classweave";

    /** The places to look, in order, before the PATH. */
    public interface Parameters extends ValueSourceParameters {
        RegularFileProperty getExplicit();

        ConfigurableFileCollection getArtifact();

        DirectoryProperty getCache();
    }

    static Provider<Engine> of(Project project, RegularFileProperty explicit) {
        ListProperty<File> artifact = project.getObjects().listProperty(File.class);
        artifact.set(project.provider(() -> explicit.isPresent() ? List.of() : fetch(project)));
        artifact.finalizeValueOnRead();
        // Under --parallel another project may be the first to ask, and it cannot resolve anything in this one.
        project.afterEvaluate(evaluated -> project.afterEvaluate(last -> artifact.get()));
        return project.getProviders().of(EngineSource.class, source -> source.parameters(parameters -> {
            parameters.getExplicit().set(explicit);
            parameters.getArtifact().from(artifact);
            parameters.getCache().set(new File(project.getGradle().getGradleUserHomeDir(), "caches/classweave"));
        }));
    }

    /** Asks the repositories that the plugin came from, then the project's. */
    private static List<File> fetch(Project project) {
        for (ConfigurationContainer configurations :
                List.of(project.getBuildscript().getConfigurations(), project.getConfigurations())) {
            Configuration binary = configurations.detachedConfiguration(project.getDependencies().create(artifact()));
            var files = binary.getIncoming().artifactView(view -> view.lenient(true)).getFiles().getFiles();
            if (!files.isEmpty()) return List.copyOf(files);
        }
        return List.of();
    }

    private static String artifact() {
        return "dev.classweave:classweave:" + version() + ":" + OS + "-" + ARCHITECTURE + "@exe";
    }

    /** The plugin's own version. */
    static String version() {
        Properties plugin = new Properties();
        try (InputStream in = EngineSource.class.getResourceAsStream("plugin.properties")) {
            plugin.load(in);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return plugin.getProperty("version");
    }

    @Inject
    protected abstract ExecOperations getExec();

    @Override
    public Engine obtain() {
        File binary = explicit()
                .or(() -> getParameters().getArtifact().getFiles().stream().findFirst())
                .or(EngineSource::onPath)
                .orElseThrow(EngineSource::notFound);
        String stamp = binary + " " + binary.length() + " " + binary.lastModified();
        Path home = getParameters().getCache().get().getAsFile().toPath()
                .resolve(UUID.nameUUIDFromBytes(stamp.getBytes(StandardCharsets.UTF_8)).toString());
        try {
            if (!Files.exists(home.resolve("version"))) install(binary, home);
            String version = Files.readString(home.resolve("version"));
            return new Engine(runnable(binary, home), version, home.resolve(Engine.RUNTIME_JAR).toFile());
        } catch (IOException failure) {
            throw new UncheckedIOException(
                    "The classweave binary " + binary + " could not be set up in " + home + ".", failure);
        }
    }

    private Optional<File> explicit() {
        File file = getParameters().getExplicit().getAsFile().getOrNull();
        if (file != null && !file.isFile()) {
            throw new GradleException("classweave's executable is set to " + file + ", which is not a file.");
        }
        return Optional.ofNullable(file);
    }

    private static Optional<File> onPath() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> new File(folder, FILE_NAME))
                .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
                .findFirst();
    }

    private static GradleException notFound() {
        return new GradleException(String.join("\n", "The classweave binary was not found. Do one of these:",
                "  - put it on the PATH, with `cargo install --locked --path .` in a checkout of classweave",
                "  - set the Gradle property classweave.executable to its path",
                "  - add a repository that holds " + artifact()));
    }

    /** A downloaded file may not be run, and is not ours to change, so that one is run from a copy. */
    private static File runnable(File binary, Path home) {
        return binary.canExecute() ? binary : home.resolve(FILE_NAME).toFile();
    }

    /** Several builds may do this at once, so each file appears in one step, and the version comes last. */
    private void install(File binary, Path home) throws IOException {
        Files.createDirectories(home);
        File executable = runnable(binary, home);
        if (!executable.exists()) {
            Path copy = Files.copy(binary.toPath(), home.resolve(UUID.randomUUID().toString()));
            if (!copy.toFile().setExecutable(true)) throw new IOException(copy + " could not be made executable.");
            Files.move(copy, executable.toPath(), StandardCopyOption.ATOMIC_MOVE);
        }
        Engine.run(getExec(), executable, home.toFile(), List.of("runtime", "--output", Engine.RUNTIME_JAR));
        String version = Engine.run(getExec(), executable, home.toFile(), List.of("--version"));
        Path written = Files.writeString(home.resolve(UUID.randomUUID().toString()), version);
        Files.move(written, home.resolve("version"), StandardCopyOption.ATOMIC_MOVE);
    }
}
