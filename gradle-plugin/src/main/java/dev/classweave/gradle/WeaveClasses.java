package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.SkipWhenEmpty;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.Incremental;
import org.gradle.work.InputChanges;

/** Weaves the compilers' class folders into one. */
@CacheableTask
public abstract class WeaveClasses extends WeaveTask {
    @InputFiles
    @SkipWhenEmpty
    @IgnoreEmptyDirectories
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getClasses();

    /** Those that may have to follow a package. There are none unless a rule renames. */
    @Incremental
    @InputFiles
    @IgnoreEmptyDirectories
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getResources();

    @Input
    public abstract ListProperty<String> getUncheckedResources();

    /** What each rule matched in the woven dependencies. */
    @InputFiles
    @PathSensitive(PathSensitivity.NONE)
    public abstract ConfigurableFileCollection getDependencyCounts();

    /** Class folders that joined the source set too late to be woven. */
    @Input
    public abstract ListProperty<String> getLateFolders();

    @OutputDirectory
    public abstract DirectoryProperty getDestination();

    /** The binary's list of the files that it wrote. Between runs it is kept here, where no archive picks it up. */
    @OutputFile
    public abstract RegularFileProperty getFileList();

    /** A {@link CopyList}. */
    @OutputFile
    public abstract RegularFileProperty getCopyList();

    @Inject
    protected abstract FileSystemOperations getFiles();

    /** The binary finds the changes itself. Taking them makes Gradle empty the outputs when it cannot vouch for them. */
    @TaskAction
    public void weave(InputChanges changes) throws IOException {
        if (!getLateFolders().get().isEmpty()) {
            throw new GradleException("The class folders " + getLateFolders().get() + " would ship unwoven, because"
                    + " they were added to the main source set after classweave had collected its folders. Add them to"
                    + " sourceSets.main.output.classesDirs outside afterEvaluate. If another plugin adds them, apply"
                    + " dev.classweave after that plugin.");
        }
        File destination = getDestination().get().getAsFile();
        Path kept = getFileList().get().getAsFile().toPath();
        Path inUse = destination.toPath().resolve(".classweave-files");
        // A rule's `from` sees the name of the folder, and the compilers' folders have this one.
        File placeholders = new File(getTemporaryDir(), "main");
        if (placeholders.exists()) getFiles().delete(delete -> delete.delete(placeholders));
        MovingResources resources = new MovingResources(getResources(), getUncheckedResources().get(), getClasses());
        resources.writePlaceholders(placeholders.toPath());
        List<File> inputs = new ArrayList<>(getClasses().getFiles());
        inputs.add(placeholders);
        // The binary must write the placeholders again, and not take the last run's copies for them.
        File copyList = getCopyList().get().getAsFile();
        for (String copy : CopyList.read(copyList).keySet()) Files.deleteIfExists(destination.toPath().resolve(copy));
        moveIfPresent(kept, inUse);
        try {
            Weaving.Options options = sharedOptions().addEach("--count-with", getDependencyCounts());
            getWeaving().run(getExec(), inputs, destination, options);
            CopyList.write(copyList, resources.replacePlaceholders(destination));
        } catch (Engine.Failure failure) {
            // The user knows a resource by its path among the resources, and not by that of its placeholder.
            String folder = getWeaving().portable(placeholders) + File.separator;
            throw new Engine.Failure(failure.getMessage().replace(folder, ""));
        } finally {
            moveIfPresent(inUse, kept);
        }
    }

    private static void moveIfPresent(Path from, Path to) throws IOException {
        if (Files.exists(from)) Files.move(from, to, StandardCopyOption.REPLACE_EXISTING);
    }
}
