package dev.classweave.maven;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.Log;

/** The binary, run in a project's folder. */
final class Engine {
    private final Path executable;
    private final Path folder;
    private final Path work;
    private final Log log;

    Engine(Path executable, Path folder, Path work, Log log) {
        this.executable = executable;
        this.folder = folder;
        this.work = work;
        this.log = log;
    }

    /** Returns the lines that the binary printed, or throws them if it fails. */
    List<String> run(String subcommand, List<String> options) throws IOException, MojoFailureException {
        List<String> arguments = new ArrayList<>(options);
        arguments.add(0, subcommand);
        log.debug(executable + " " + String.join(" ", arguments));
        // A class path can be longer than a command line may be.
        Path argumentFile = Files.write(work.resolve(subcommand + ".arguments"), arguments);
        Process process = new ProcessBuilder(executable.toString(), "@" + argumentFile)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        try (BufferedReader printed =
                new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
            List<String> lines = printed.lines().collect(Collectors.toList());
            int status = process.waitFor();
            if (status == 0) return lines;
            throw new MojoFailureException(
                    "classweave failed with exit status " + status + "\n" + String.join("\n", lines));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the build was interrupted");
        } finally {
            process.destroy();
        }
    }
}
