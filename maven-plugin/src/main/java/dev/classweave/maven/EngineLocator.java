package dev.classweave.maven;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** Finds the binary: the one that is named, or else one from a repository, or else one on the PATH. */
final class EngineLocator {
    private static final String OS =
            System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0].replace("mac", "osx");
    private static final String ARCHITECTURE =
            System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "aarch_64");
    private static final String FILE_NAME = OS.equals("windows") ? "classweave.exe" : "classweave";

    private final RepositorySystem system;
    private final RepositorySystemSession session;
    private final MavenProject project;
    private final Artifact artifact;

    EngineLocator(RepositorySystem system, RepositorySystemSession session, MavenProject project, String version) {
        this.system = system;
        this.session = session;
        this.project = project;
        this.artifact = new DefaultArtifact("dev.classweave", "classweave", OS + "-" + ARCHITECTURE, "exe", version);
    }

    /** A relative {@code named} starts at {@code root}. */
    Path find(String named, Path root) throws IOException, MojoFailureException {
        if (named != null) {
            File file = root.resolve(named).toFile();
            if (file.isFile()) return runnable(file);
            throw new MojoFailureException("classweave's executable is set to " + file + ", which is not a file.");
        }
        List<RemoteRepository> repositories = new ArrayList<>(project.getRemotePluginRepositories());
        repositories.addAll(project.getRemoteProjectRepositories());
        try {
            ArtifactRequest request = new ArtifactRequest(artifact, repositories, null);
            return runnable(
                    system.resolveArtifact(session, request).getArtifact().getFile());
        } catch (ArtifactResolutionException absent) {
            return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                    .map(folder -> new File(folder, FILE_NAME))
                    .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
                    .findFirst()
                    .orElseThrow(() -> notFound(absent))
                    .toPath();
        }
    }

    private MojoFailureException notFound(ArtifactResolutionException cause) {
        String message = "The classweave binary was not found. Do one of these:\n"
                + "  - put it on the PATH, with `cargo install --locked --path .` in a checkout of classweave\n"
                + "  - set the property classweave.executable to its path\n"
                + "  - add a plugin repository that holds " + artifact + "\n";
        return new MojoFailureException(message, cause);
    }

    /** A downloaded file may not be run, and is not ours to change, so that one is run from a copy. */
    private Path runnable(File binary) throws IOException {
        if (binary.canExecute()) return binary.toPath();
        String stamp = binary + " " + binary.length() + " " + binary.lastModified();
        Path home = session.getLocalRepository()
                .getBasedir()
                .toPath()
                .resolve(".cache/classweave/" + UUID.nameUUIDFromBytes(stamp.getBytes(StandardCharsets.UTF_8)));
        return copyOnce(binary.toPath(), home.resolve(FILE_NAME));
    }

    /** Other builds may do this at the same time, so the copy appears in one step. */
    private static synchronized Path copyOnce(Path binary, Path copy) throws IOException {
        if (Files.exists(copy)) return copy;
        Path draft = Files.createDirectories(copy.getParent())
                .resolve(UUID.randomUUID().toString());
        if (!Files.copy(binary, draft).toFile().setExecutable(true)) {
            throw new IOException("cannot make " + draft + " executable");
        }
        return Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
    }
}
