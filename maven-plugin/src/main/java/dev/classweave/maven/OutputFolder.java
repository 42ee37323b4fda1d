package dev.classweave.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder that the compilers write and the rest of the build reads.
 *
 * <p>The woven classes take the place of the compiled ones there. Weaving always starts from a copy of what the
 * compilers made, which the {@link Journal} keeps apart from what was put there since. So a build without a clean gives
 * what a clean one does.
 */
final class OutputFolder {
    /** An archive among the resources is not the project's code, and the binary keeps its own files in its output. */
    private static final Pattern LEFT_ALONE = Pattern.compile("(?s).*\\.(?i:[jwea]ar|zip)|\\.classweave.*");
    /** Classes, and the files that may name them. */
    private static final Pattern CODE = Pattern.compile("(?s).*\\.class|META-INF/.*");

    private final Path folder;
    private final Path work;

    OutputFolder(Path folder, Path work) {
        this.folder = folder;
        this.work = work;
    }

    /** The copy of what the compilers made. */
    Path compiled() {
        return work.resolve("compiled").resolve(folder.getFileName());
    }

    /** Resources move with a package that is renamed. Copying them takes time, so it starts when it is first needed. */
    void includeResources() throws IOException {
        if (Files.exists(resourcesMarker())) return;
        Files.createFile(resourcesMarker());
        collect();
    }

    private Path resourcesMarker() {
        return work.resolve("with-resources");
    }

    private Map<String, Path> present() throws IOException {
        Map<String, Path> present = files(folder);
        if (!Files.exists(resourcesMarker())) present.keySet().removeIf(name -> !CODE.matcher(name).matches());
        return present;
    }

    /** Brings that copy up to date, and returns whether it holds a class. */
    boolean collect() throws IOException {
        Journal journal = Journal.read(work);
        Map<String, Path> present = present();
        Map<String, Path> fresh = new TreeMap<>();
        for (Map.Entry<String, Path> file : present.entrySet()) {
            Path copy = compiled().resolve(file.getKey());
            if (journal.wasInstalled(file.getKey(), file.getValue()) || isCopy(copy, file.getValue())) continue;
            boolean isRewritten = journal.hasInstalled(file.getKey()) && !hasSameContent(copy, file.getValue());
            if (isRewritten && WovenMark.isOn(file.getValue())) {
                throw new IOException(file.getValue() + " was woven by an earlier build, and another plugin has changed"
                        + " it since. Run `mvn clean`, and order the plugins so that classweave runs after that one.");
            }
            fresh.put(file.getKey(), file.getValue());
        }
        for (Map.Entry<String, Path> copy : files(compiled()).entrySet()) {
            String name = copy.getKey();
            boolean isHeldBack = journal.wasRemoved(name) && isStillCompiled(name, present, fresh);
            if (!present.containsKey(name) && !isHeldBack) delete(copy.getValue(), compiled());
        }
        for (Map.Entry<String, Path> file : fresh.entrySet()) {
            Path copy = compiled().resolve(file.getKey());
            Files.createDirectories(copy.getParent());
            Files.copy(file.getValue(), copy, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
        }
        return files(compiled()).keySet().stream().anyMatch(OutputFolder::isClass);
    }

    /**
     * For a file that a rule took away. A compiler makes a class again if it misses its file, or if it makes the class
     * around it. So where one has run and the class has not come back, its source is gone.
     */
    private static boolean isStillCompiled(String name, Map<String, Path> present, Map<String, Path> fresh) {
        String outermost = name.replaceFirst("\\$[^/]*$", ".class");
        if (present.containsKey(outermost)) return !fresh.containsKey(outermost);
        return !present.isEmpty() && fresh.keySet().stream().noneMatch(OutputFolder::isClass);
    }

    /** Makes the folder hold these files. One that is right already keeps its time, by which other plugins go. */
    void install(Map<String, Path> wanted) throws IOException {
        Journal journal = Journal.read(work);
        Map<String, Path> present = present();
        Map<String, Path> staged = new TreeMap<>();
        Path staging = Files.createDirectories(work.resolve("staging"));
        for (Map.Entry<String, Path> file : wanted.entrySet()) {
            Path old = present.get(file.getKey());
            if (old != null) journal.keep(file.getKey(), old);
            if (old != null && hasSameContent(old, file.getValue())) continue;
            Path draft = staging.resolve(Integer.toString(staged.size()));
            staged.put(file.getKey(), Files.copy(file.getValue(), draft, StandardCopyOption.REPLACE_EXISTING));
            journal.install(file.getKey(), draft);
        }
        present.keySet().removeAll(wanted.keySet());
        for (Map.Entry<String, Path> file : present.entrySet()) journal.keep(file.getKey(), file.getValue());
        for (String name : files(compiled()).keySet()) {
            if (!wanted.containsKey(name)) journal.remove(name);
        }
        // It comes first and knows both the old files and the new, so a build may be killed at any point.
        journal.write();
        for (Path file : present.values()) delete(file, folder);
        for (Map.Entry<String, Path> draft : staged.entrySet()) {
            Path target = folder.resolve(draft.getKey());
            Files.createDirectories(target.getParent());
            Files.move(draft.getValue(), target, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    /** Takes back what an earlier build wove. */
    void restore() throws IOException {
        if (!Journal.read(work).exists()) return;
        collect();
        install(files(compiled()));
    }

    /** What can be woven in {@code root}, by its path written with slashes. */
    static Map<String, Path> files(Path root) throws IOException {
        Map<String, Path> files = new TreeMap<>();
        if (!Files.isDirectory(root)) return files;
        // The last name makes the walk enter a root that is a link.
        try (Stream<Path> walk = Files.walk(root.resolve("."))) {
            walk.filter(Files::isRegularFile).map(root.resolve(".")::relativize).forEach(relative -> {
                String name = relative.toString().replace(File.separatorChar, '/');
                if (!LEFT_ALONE.matcher(name).matches()) files.put(name, root.resolve(relative));
            });
        }
        return files;
    }

    private static boolean isClass(String name) {
        return name.endsWith(".class");
    }

    private static boolean hasSameContent(Path copy, Path file) throws IOException {
        return Files.exists(copy) && Journal.digest(copy).equals(Journal.digest(file));
    }

    private static boolean isCopy(Path copy, Path file) throws IOException {
        return Files.exists(copy) && Journal.stamp(copy).equals(Journal.stamp(file));
    }

    /** Also deletes the folders that this leaves empty, which would go into the jar. */
    private static void delete(Path file, Path root) throws IOException {
        Files.delete(file);
        Path parent = file.getParent();
        while (!parent.equals(root) && parent.toFile().delete()) parent = parent.getParent();
    }
}
