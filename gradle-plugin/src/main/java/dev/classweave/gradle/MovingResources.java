package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.FileSystemOperations;

/**
 * Lets a project's resources follow the packages that {@code rename} moves.
 *
 * <p>The binary gets a copy of them as one more input, and writes them among the woven classes. Only those with a new
 * path are kept there, since Gradle's own folder of resources still provides all the old paths.
 */
final class MovingResources {
    /** The binary would weave classes and archives. The rest is in no package, and other plugins' tasks write there. */
    static final List<String> LEFT_ALONE =
            List.of("*.*/**", "META-INF/**", "**/*.class", "**/*.jar", "**/*.war", "**/*.ear", "**/*.aar", "**/*.zip");

    private final List<String> paths = new ArrayList<>();

    /** Makes the folder {@code copy}, unless there are no resources. */
    MovingResources(FileSystemOperations files, FileCollection resources, FileCollection classes, File copy) {
        if (copy.exists()) files.delete(delete -> delete.delete(copy));
        if (resources.isEmpty()) return;
        Set<File> classFolders = classes.getFiles();
        files.copy(spec -> spec.from(resources).into(copy).eachFile(file -> {
            if (classFolders.stream().anyMatch(folder -> new File(folder, file.getPath()).exists())) {
                file.exclude();
            } else {
                paths.add(file.getPath());
            }
        }));
    }

    void keepOnlyMoved(File output) throws IOException {
        for (String path : paths) Files.deleteIfExists(output.toPath().resolve(path));
    }
}
