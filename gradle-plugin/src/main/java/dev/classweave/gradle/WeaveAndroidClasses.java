package dev.classweave.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.RegularFile;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;

/** Weaves the jars and class folders of an Android variant into the one jar that replaces them. */
@CacheableTask
public abstract class WeaveAndroidClasses extends WeaveTask {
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

    /** Whether the jar goes straight to the dexer. Resources reach the app by another way. */
    @Input
    public abstract Property<Boolean> getClassesOnly();

    @OutputFile
    public abstract RegularFileProperty getOutput();

    @TaskAction
    public void weave() {
        List<File> inputs = new ArrayList<>();
        getDirectories().get().forEach(directory -> inputs.add(directory.getAsFile()));
        getJars().get().forEach(jar -> inputs.add(jar.getAsFile()));
        // A module may have only resources, and the Android plugin still expects a jar.
        if (inputs.stream().noneMatch(File::exists)) inputs.add(getTemporaryDir());
        // Stored, as the Android plugin writes its own intermediate jars.
        Weaving.Options options = sharedOptions().addEach("--boot-classpath", getBootClasspath()).add("--compression=0");
        if (getClassesOnly().get()) options.add("--classes-only");
        getWeaving().run(getExec(), inputs, getOutput().get().getAsFile(), options);
    }
}
