package dev.classweave.gradle;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.gradle.api.GradleException;
import org.gradle.api.logging.Logging;
import org.gradle.process.ExecOperations;

/** A classweave binary that is ready to run, with its runtime jar. */
public final class Engine implements Serializable {
    static final String RUNTIME_JAR = "classweave-runtime.jar";

    private static final long serialVersionUID = 1;

    final File executable;
    /** The same on every platform, so it stands for the binary in cache keys. */
    final String version;
    /** One path for all projects, so that a class path holds it once. */
    final File runtimeJar;

    Engine(File executable, String version, File runtimeJar) {
        this.executable = executable;
        this.version = version;
        this.runtimeJar = runtimeJar;
    }

    /** This binary's own folder in Gradle's user home. A changed binary gets another. */
    Path home() {
        return runtimeJar.toPath().getParent();
    }

    /** Returns all that the binary printed, or throws that if it fails. */
    static String run(ExecOperations exec, File executable, File folder, List<String> arguments) {
        Logging.getLogger(Engine.class).info("classweave {}", String.join(" ", arguments));
        try {
            // A class path can be longer than a command line may be.
            Path argumentFile = Files.write(Files.createTempFile("classweave", ".arguments"), arguments);
            try {
                return run(exec, executable, folder, argumentFile);
            } finally {
                Files.delete(argumentFile);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException("classweave could not put its arguments in a temporary file.", failure);
        }
    }

    private static String run(ExecOperations exec, File executable, File folder, Path argumentFile) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        int status = exec.exec(process -> {
            process.commandLine(executable.getPath(), "@" + argumentFile).setIgnoreExitValue(true);
            process.setStandardOutput(printed).setErrorOutput(printed).workingDir(folder);
        }).getExitValue();
        String text = printed.toString(StandardCharsets.UTF_8).stripTrailing();
        if (status == 0) return text;
        if (!text.isEmpty()) throw new Failure(text);
        throw new Failure("The classweave binary " + executable + " ended with status " + status
                + " and printed no reason. The system may have killed it, for example for lack of memory.");
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Engine && runtimeJar.equals(((Engine) other).runtimeJar);
    }

    @Override
    public int hashCode() {
        return Objects.hash(runtimeJar);
    }

    /** The binary's own account of what went wrong. */
    static final class Failure extends GradleException {
        private static final long serialVersionUID = 1;

        Failure(String diagnostics) {
            super(diagnostics);
        }
    }
}
