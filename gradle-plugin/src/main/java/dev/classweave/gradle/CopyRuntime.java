package dev.classweave.gradle;

import java.io.IOException;
import java.nio.file.Files;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Copies the runtime jar. Gradle's own Copy would claim the whole folder, which other tasks write to. */
@DisableCachingByDefault(because = "A copy is quicker than a cache")
public abstract class CopyRuntime extends DefaultTask {
    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    public abstract RegularFileProperty getSource();

    @OutputFile
    public abstract RegularFileProperty getCopy();

    @TaskAction
    public void copy() throws IOException {
        Files.write(getCopy().get().getAsFile().toPath(), Files.readAllBytes(getSource().get().getAsFile().toPath()));
    }
}
