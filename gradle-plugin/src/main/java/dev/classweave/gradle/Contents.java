package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The files in an entry of a class path, which is a folder or a jar. */
final class Contents {
    /** Reads a file only if it is asked to. */
    interface Bytes {
        byte[] read() throws IOException;
    }

    /** Is given each file's path, with slashes. */
    interface Visitor {
        void visit(String path, Bytes bytes) throws IOException;
    }

    private Contents() {}

    static void visit(File entry, Visitor visitor) {
        try {
            if (entry.isDirectory()) {
                visitFolder(entry.toPath(), visitor);
            } else if (entry.isFile() && Jars.isArchive(entry.getName())) {
                visitJar(entry, visitor);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException("classweave could not read " + entry + ".", failure);
        }
    }

    /** Gives each class's binary name, such as {@code app.Shop$Cart}, in place of its path. */
    static void visitClasses(File entry, Visitor visitor) {
        visit(entry, (path, bytes) -> {
            if (Jars.isDexed(path)) visitor.visit(className(path), bytes);
        });
    }

    static SortedSet<String> classNames(Iterable<File> entries) {
        SortedSet<String> names = new TreeSet<>();
        for (File entry : entries) visitClasses(entry, (name, bytes) -> names.add(name));
        return names;
    }

    static String className(String path) {
        return path.substring(0, path.length() - ".class".length()).replace('/', '.');
    }

    private static void visitFolder(Path folder, Visitor visitor) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            files = all.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
        }
        for (Path file : files) {
            String path = folder.relativize(file).toString().replace(File.separatorChar, '/');
            visitor.visit(path, () -> Files.readAllBytes(file));
        }
    }

    private static void visitJar(File jar, Visitor visitor) throws IOException {
        try (ZipFile zip = new ZipFile(jar)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.isDirectory()) visitor.visit(entry.getName(), () -> Jars.read(zip, entry.getName()));
            }
        }
    }
}
