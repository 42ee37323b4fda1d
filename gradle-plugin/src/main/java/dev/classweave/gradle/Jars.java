package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reading the classes of a jar. */
final class Jars {
    private Jars() {}

    /** Those that a dexer takes. */
    static List<ZipEntry> classes(ZipFile jar) {
        return jar.stream().filter(entry -> isDexed(entry.getName())).collect(Collectors.toList());
    }

    static boolean isArchive(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        return lowerCase.endsWith(".jar") || lowerCase.endsWith(".zip");
    }

    static boolean isDexed(String path) {
        return path.endsWith(".class") && !path.startsWith("META-INF/") && !path.endsWith("module-info.class");
    }

    static byte[] read(ZipFile jar, String path) throws IOException {
        try (InputStream in = jar.getInputStream(jar.getEntry(path))) {
            return in.readAllBytes();
        }
    }

    /** Fails if two names differ only in a way that the file system ignores. */
    static void unpack(File jar, Path folder) throws IOException {
        Files.createDirectories(folder);
        try (ZipFile zip = new ZipFile(jar)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.isDirectory())
                    Files.write(
                            place(folder, entry.getName()), read(zip, entry.getName()), StandardOpenOption.CREATE_NEW);
            }
        }
    }

    /** The path of an entry within a folder, whose parents then exist. */
    static Path place(Path folder, String entry) throws IOException {
        Path file = folder.resolve(entry).normalize();
        if (!file.startsWith(folder.normalize())) {
            throw new IOException("classweave will not unpack the jar entry " + entry
                    + ", because its path leads outside the folder that the jar is unpacked into.");
        }
        Files.createDirectories(file.getParent());
        return file;
    }

    /** One character for each byte, so that a class file can be searched for a name. */
    static String asText(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
