package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.LocalState;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;

/** Weaves an Android variant into a folder, in which only the files that change are written again. */
@CacheableTask
public abstract class WeaveAndroidClasses extends AndroidWeaveTask {
    private static final String CLASSES = "classes";

    /** The binary's output. */
    @Internal
    public abstract DirectoryProperty getDestination();

    @OutputDirectory
    public abstract DirectoryProperty getWovenClasses();

    /** The same folder, in the type that the Android plugin asks for. It passes that on as a plain path. */
    @Internal
    public abstract RegularFileProperty getResult();

    /** The binary's list of the files that it wrote. */
    @OutputFile
    public abstract RegularFileProperty getFileList();

    /** Where the variant's own jars, such as that of its R classes, become folders. */
    @LocalState
    public abstract DirectoryProperty getUnpacked();

    @Inject
    protected abstract FileSystemOperations getFiles();

    final void writeUnder(Provider<Directory> folder) {
        getDestination().set(folder.map(it -> it.dir("woven")));
        getUnpacked().set(folder.map(it -> it.dir("unpacked")));
        getWovenClasses().set(getDestination().dir(CLASSES));
        getFileList().set(getDestination().file(".classweave-files"));
        getResult().fileProvider(getWovenClasses().getAsFile());
    }

    @TaskAction
    public void weave() throws IOException {
        // What was generated for dependencies, while they were included, is in no list of the binary's.
        if (Files.exists(newClassList())) getFiles().delete(delete -> delete.delete(getDestination()));
        weave(androidOptions());
    }

    final void weave(Weaving.Options options) throws IOException {
        File destination = getDestination().get().getAsFile();
        // The binary overwrites only what its list names.
        if (!getFileList().get().getAsFile().exists()) getFiles().delete(delete -> delete.delete(destination));
        directories().forEach(directory -> options.place(CLASSES, directory));
        for (Map.Entry<File, String> jar : JarPlaces.of(jars()).entrySet()) {
            options.place(CLASSES, unpack(jar.getKey(), getUnpacked().dir(jar.getValue()).get().getAsFile()));
        }
        getWeaving().run(getExec(), List.of(), destination, options);
        Files.createDirectories(getWovenClasses().get().getAsFile().toPath());
    }

    final Path newClassList() {
        return getDestination().file("new-classes").get().getAsFile().toPath();
    }

    private File unpack(File jar, File folder) throws IOException {
        Stamp stamp = new Stamp(new File(folder + ".stamp"), List.of(jar), "");
        if (folder.exists() && stamp.isAsRecorded()) return folder;
        stamp.forget();
        getFiles().delete(delete -> delete.delete(folder));
        Jars.unpack(jar, folder.toPath());
        stamp.record();
        return folder;
    }
}
