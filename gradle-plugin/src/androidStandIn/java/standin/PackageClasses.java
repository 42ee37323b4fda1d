package standin;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;

/** Gathers the classes that a dexer would take from an app's jars, and fails as it would if one comes twice. */
public abstract class PackageClasses extends DefaultTask {
    @InputFiles
    public abstract ConfigurableFileCollection getClasses();

    @OutputFile
    public abstract RegularFileProperty getJar();

    @TaskAction
    public void gather() throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(getJar().get().getAsFile().toPath()))) {
            for (File file : getClasses()) {
                try (ZipFile jar = new ZipFile(file)) {
                    for (ZipEntry entry : Collections.list(jar.entries())) {
                        if (!isDexed(entry.getName())) continue;
                        out.putNextEntry(new ZipEntry(entry.getName()));
                        jar.getInputStream(entry).transferTo(out);
                    }
                }
            }
        }
    }

    private static boolean isDexed(String name) {
        return name.endsWith(".class") && !name.endsWith("module-info.class") && !name.startsWith("META-INF/");
    }
}
