package dev.classweave.gradle;

import java.io.File;
import java.util.List;
import java.util.stream.Collectors;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.work.DisableCachingByDefault;

/** What the two ways of weaving an Android variant share. Each is one run of the binary, which so judges all of it. */
@DisableCachingByDefault(because = "Its subclasses are cacheable")
public abstract class AndroidWeaveTask extends WeaveTask {
    /** Names count, since a rule's {@code from} filter reads them. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    public abstract ListProperty<RegularFile> getJars();

    @InputFiles
    @IgnoreEmptyDirectories
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ListProperty<Directory> getDirectories();

    /** Hashed whole, which is much quicker than as a class path. */
    @InputFiles
    @PathSensitive(PathSensitivity.NONE)
    public abstract ConfigurableFileCollection getBootClasspath();

    /** The names of all the project's variants, build types and flavours. */
    @Input
    public abstract ListProperty<String> getDeclaredVariants();

    /** The classes as they are before that task weaves them. */
    static FileCollection inputsOf(Project project, TaskProvider<? extends AndroidWeaveTask> weave) {
        return project.files(weave.flatMap(AndroidWeaveTask::getJars), weave.flatMap(AndroidWeaveTask::getDirectories));
    }

    final List<File> jars() {
        return getJars().get().stream().map(RegularFile::getAsFile).collect(Collectors.toList());
    }

    final List<File> directories() {
        List<File> directories = getDirectories().get().stream().map(Directory::getAsFile).collect(Collectors.toList());
        // A module may have only resources, and the binary needs an input.
        if (directories.stream().noneMatch(File::exists)) directories.add(getTemporaryDir());
        return directories;
    }

    final Weaving.Options androidOptions() {
        // Stored, as the Android plugin writes its own intermediate jars.
        Weaving.Options options = sharedOptions().addEach("--boot-classpath", getBootClasspath()).add("--compression=0");
        getDeclaredVariants().get().forEach(name -> options.add("--declared-variant=" + name));
        return options;
    }
}
