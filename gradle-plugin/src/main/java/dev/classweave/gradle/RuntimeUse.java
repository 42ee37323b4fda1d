package dev.classweave.gradle;

import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.gradle.api.file.FileCollection;

/** Tells from the bytes of classes whether they call the runtime. */
final class RuntimeUse {
    static final String PACKAGE = "dev/classweave/runtime/";

    private boolean isCalled;
    private boolean isHeld;

    private RuntimeUse() {}

    /** Whether these class folders, jars and AARs call the runtime, and do not hold it as a fat jar does. */
    static boolean isNeededBy(FileCollection files) {
        RuntimeUse use = new RuntimeUse();
        for (File file : files.getAsFileTree()) {
            // One class that calls the runtime is enough, and only an archive can hold it.
            if (use.isCalled && !isArchive(file.getName())) continue;
            try (InputStream in = new BufferedInputStream(new FileInputStream(file))) {
                use.read(file.getPath(), in);
            } catch (IOException failure) {
                throw new UncheckedIOException("classweave could not read " + file + ".", failure);
            }
        }
        return use.isCalled && !use.isHeld;
    }

    private static boolean isArchive(String name) {
        return name.endsWith(".jar") || name.endsWith(".aar");
    }

    private void read(String path, InputStream in) throws IOException {
        if (path.startsWith(PACKAGE)) {
            isHeld = true;
        } else if (path.endsWith(".class")) {
            isCalled = isCalled || Jars.asText(in.readAllBytes()).contains(PACKAGE);
        } else if (isArchive(path)) {
            ZipInputStream archive = new ZipInputStream(in);
            for (ZipEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
                read(entry.getName(), archive);
            }
        }
    }
}
