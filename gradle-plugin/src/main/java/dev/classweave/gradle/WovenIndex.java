package dev.classweave.gradle;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.gradle.api.GradleException;

/** Which classes of an Android variant's dependencies the rules changed, and where they are. */
final class WovenIndex implements Serializable {
    private static final long serialVersionUID = 1;

    /** By the path of the class file. */
    final TreeMap<String, Change> changes = new TreeMap<>();
    final File executable;
    final File projectDirectory;
    /** By these one more class is woven as if it were part of the variant. */
    final ArrayList<String> loneClassArguments;

    WovenIndex(Weaving weaving, List<String> loneClassArguments) {
        executable = weaving.getEngine().get().executable;
        projectDirectory = weaving.getProjectDirectory().get().getAsFile();
        this.loneClassArguments = new ArrayList<>(loneClassArguments);
    }

    /** Returns the paths of the jar's classes that changed, and puts those that are new into {@code newClasses}. */
    List<String> add(ZipFile original, ZipFile woven, Map<String, byte[]> newClasses) throws IOException {
        List<String> changed = new ArrayList<>();
        for (ZipEntry entry : Jars.classes(woven)) {
            String path = entry.getName();
            ZipEntry old = original.getEntry(path);
            if (old == null) {
                newClasses.put(path, Jars.read(woven, path));
            } else if (old.getCrc() != entry.getCrc() || old.getSize() != entry.getSize()) {
                changes.put(path, new Change(new File(original.getName()), new File(woven.getName()), entry.getCrc()));
                changed.add(path);
            }
        }
        if (Jars.classes(original).stream().anyMatch(entry -> woven.getEntry(entry.getName()) == null)) {
            throw new GradleException("The classweave rules now remove or rename a class in " + original.getName()
                    + ", which they did not do when Gradle planned this build. Run the build again.");
        }
        return changed;
    }

    static WovenIndex read(File file) {
        try (ObjectInputStream in = new ObjectInputStream(new BufferedInputStream(new FileInputStream(file)))) {
            return (WovenIndex) in.readObject();
        } catch (IOException | ClassNotFoundException failure) {
            throw new GradleException("classweave could not read " + file + ", its list of the classes that it changed"
                    + " in the dependencies. Run `clean` and build again.", failure);
        }
    }

    void write(File file) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(new FileOutputStream(file)))) {
            out.writeObject(this);
        }
    }

    List<File> wovenJars() {
        return changes.values().stream().map(change -> change.wovenJar).distinct().collect(Collectors.toList());
    }

    /** One class that changed. */
    static final class Change implements Serializable {
        /** The start of the name of an empty attribute, which dexers drop. */
        static final String MARK = "classweave:substituted ";
        private static final long serialVersionUID = 1;

        final File originalJar;
        final File wovenJar;
        private final long checksum;

        Change(File originalJar, File wovenJar, long checksum) {
            this.originalJar = originalJar;
            this.wovenJar = wovenJar;
            this.checksum = checksum;
        }

        /** Shows that a class is this very result. */
        String mark() {
            return MARK + String.format("%08x", checksum);
        }
    }
}
