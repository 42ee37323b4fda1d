package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import javax.inject.Inject;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;
import org.gradle.process.ExecOperations;

/** One variant's woven dependencies, kept open for AGP's workers until the build ends. */
public abstract class WovenDependencies implements BuildService<WovenDependencies.Parameters>, AutoCloseable {
    private final WovenIndex index = WovenIndex.read(getParameters().getIndex().get().getAsFile());
    private final Map<File, ZipFile> jars = new HashMap<>();

    /** Where to find them. */
    public interface Parameters extends BuildServiceParameters {
        RegularFileProperty getIndex();
    }

    /** Null if the rules leave the class file with this path as it is. */
    WovenIndex.Change change(String path) {
        return index.changes.get(path);
    }

    byte[] read(File jar, String path) throws IOException {
        return Jars.read(open(jar), path);
    }

    private synchronized ZipFile open(File jar) throws IOException {
        if (!jars.containsKey(jar)) jars.put(jar, new ZipFile(jar));
        return jars.get(jar);
    }

    /** Weaves another version of a class. It needs no frames. */
    byte[] weave(String path, byte[] bytes) throws IOException {
        Path folder = Files.createTempDirectory("classweave");
        try {
            // A rule's `from` sees the name of the folder.
            Path input = folder.resolve("in").resolve(change(path).wovenJar.getName());
            Files.createDirectories(input.resolve(path).getParent());
            Files.write(input.resolve(path), bytes);
            List<String> arguments = new ArrayList<>(index.loneClassArguments);
            arguments.addAll(List.of("--frames=all", "--no-cache", "--partial=" + folder.resolve("counts"),
                    "--output=" + folder.resolve("out"), input.toString()));
            Engine.run(getExec(), index.executable, index.projectDirectory, arguments);
            return Files.readAllBytes(folder.resolve("out").resolve(path));
        } finally {
            getFiles().delete(delete -> delete.delete(folder));
        }
    }

    @Inject
    protected abstract ExecOperations getExec();

    @Inject
    protected abstract FileSystemOperations getFiles();

    @Override
    public void close() throws IOException {
        for (ZipFile jar : jars.values()) jar.close();
    }
}
