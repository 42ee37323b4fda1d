package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFile;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Fails unless each class of the dependencies that AGP is about to dex is what the rules made of it. */
@DisableCachingByDefault(because = "It only reads")
public abstract class VerifyWovenDependencies extends DefaultTask {
    /** The variant's final jars, its own among them. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    public abstract ListProperty<RegularFile> getJars();

    /** The variant's own classes, which AGP hands over too. */
    @Internal
    public abstract ListProperty<Directory> getDirectories();

    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    public abstract ConfigurableFileCollection getOriginals();

    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    public abstract RegularFileProperty getIndex();

    @Internal
    public abstract DirectoryProperty getBuildDirectory();

    @Internal
    public abstract RegularFileProperty getSalt();

    /** Empty. A task with no output is never up to date. */
    @OutputFile
    public abstract RegularFileProperty getReceipt();

    @TaskAction
    public void verify() throws IOException {
        WovenIndex index = WovenIndex.read(getIndex().get().getAsFile());
        Set<String> known =
                getOriginals().getFiles().stream().map(File::getName).collect(Collectors.toSet());
        Path build = getBuildDirectory().get().getAsFile().toPath();
        for (RegularFile jar : getJars().get()) {
            File file = jar.getAsFile();
            if (!known.contains(file.getName())) {
                if (file.toPath().startsWith(build)) continue;
                throw new GradleException("classweave cannot apply the rules to " + file + ". That jar is part of the"
                        + " app, but the Android Gradle plugin does not list it among the app's dependencies.");
            }
            try (ZipFile zip = new ZipFile(file)) {
                for (ZipEntry entry : Jars.classes(zip))
                    verify(zip, entry.getName(), index.changes.get(entry.getName()));
            }
        }
        Files.write(getReceipt().get().getAsFile().toPath(), new byte[0]);
    }

    private void verify(ZipFile jar, String path, WovenIndex.Change change) throws IOException {
        String bytes = Jars.asText(Jars.read(jar, path));
        boolean isMarked = bytes.contains(WovenIndex.Change.MARK);
        if (change == null ? !isMarked : bytes.contains(change.mark())) return;
        Files.writeString(
                getSalt().get().getAsFile().toPath(), UUID.randomUUID().toString());
        String name = new File(jar.getName()).getName();
        String fault = isMarked ? " was woven for an earlier build." : " should have been woven, and was not.";
        throw new GradleException("The class " + path + " in " + name + fault
                + " If the variant's instrumentation.excludes names this class, leave it out of the rules too."
                + " Otherwise run the build again, which will then process all dependencies afresh.");
    }
}
