package dev.classweave.gradle;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/**
 * Makes a class path for an Android variant's unit tests that lacks the classes that the rules renamed or removed.
 *
 * <p>The woven program comes first on their class path, which hides only the originals that it has itself. A test
 * library is not woven, and may need an original, as Robolectric needs Guava. That jar then stays whole, and neither the
 * tests nor the app may mention what it should have lost.
 */
@DisableCachingByDefault(because = "It lists absolute paths")
public abstract class HideGoneClasses extends DefaultTask {
    private static final String LIST = "classpath.txt";
    private static final int MOST_SHOWN = 50;

    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getCompiledClasses();

    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getWovenClasses();

    @InputFiles
    @PathSensitive(PathSensitivity.ABSOLUTE)
    public abstract ConfigurableFileCollection getTestClasses();

    /** As the Android plugin made it. */
    @InputFiles
    @PathSensitive(PathSensitivity.ABSOLUTE)
    public abstract ConfigurableFileCollection getTestClasspath();

    /** Holds the changed copies, and the list of the new class path. */
    @OutputDirectory
    public abstract DirectoryProperty getDestination();

    @Inject
    protected abstract FileSystemOperations getFiles();

    static List<File> classpathIn(File destination) {
        try {
            return Files.readAllLines(destination.toPath().resolve(LIST)).stream().map(File::new).collect(Collectors.toList());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @TaskAction
    public void hide() throws IOException {
        Set<String> gone = new ClassChanges(getCompiledClasses(), getWovenClasses()).gone;
        Map<File, Set<String>> holders = holders(gone);
        Set<File> kept = holders.isEmpty() ? Set.of() : neededByLibraries(gone, holders);
        Set<String> loadable = kept.stream().flatMap(jar -> holders.get(jar).stream()).collect(Collectors.toSet());
        if (!gone.isEmpty()) refuseMentions(gone, loadable);

        File destination = getDestination().get().getAsFile();
        getFiles().delete(delete -> delete.delete(destination));
        Files.createDirectories(destination.toPath());
        List<String> classpath = new ArrayList<>();
        for (File entry : getTestClasspath()) {
            boolean stays = kept.contains(entry) || !holders.containsKey(entry);
            File copy = new File(destination, classpath.size() + ".jar");
            if (!stays) copyWithout(gone, entry, copy);
            classpath.add((stays ? entry : copy).getPath());
        }
        Files.write(destination.toPath().resolve(LIST), classpath);
    }

    /** The entries of the class path that have such classes, with their names. */
    private Map<File, Set<String>> holders(Set<String> gone) {
        Map<File, Set<String>> holders = new HashMap<>();
        if (gone.isEmpty()) return holders;
        for (File entry : getTestClasspath()) {
            Set<String> names = Contents.classNames(List.of(entry));
            // Android has its own copies of some libraries, such as org.json, and the app can load those.
            if (names.contains("android.os.Build")) continue;
            names.retainAll(gone);
            if (!names.isEmpty()) holders.put(entry, names);
        }
        return holders;
    }

    private Set<File> neededByLibraries(Set<String> gone, Map<File, Set<String>> holders) {
        Set<String> notOfLibraries = Contents.classNames(getCompiledClasses().plus(getTestClasses()));
        Set<String> needed = new HashSet<>();
        for (File entry : getTestClasspath()) {
            Contents.visitClasses(entry, (name, bytes) -> {
                if (!notOfLibraries.contains(name)) needed.addAll(new ClassMentions(bytes.read(), gone).used);
            });
        }
        Set<File> kept = new HashSet<>();
        // What a kept jar needs in turn must stay too.
        for (int before = -1; before != kept.size(); ) {
            before = kept.size();
            holders.forEach((entry, names) -> {
                if (Collections.disjoint(names, needed) || !kept.add(entry)) return;
                Contents.visitClasses(entry, (name, bytes) -> {
                    if (gone.contains(name)) needed.addAll(new ClassMentions(bytes.read(), gone).used);
                });
            });
        }
        return kept;
    }

    private void refuseMentions(Set<String> gone, Set<String> loadable) {
        SortedSet<String> mentions = new TreeSet<>();
        for (File entry : getTestClasses()) {
            Contents.visitClasses(entry, (name, bytes) -> {
                new ClassMentions(bytes.read(), gone).used.forEach(used -> mentions.add(name + " uses " + used));
            });
        }
        for (File entry : loadable.isEmpty() ? List.<File>of() : getTestClasses().plus(getWovenClasses())) {
            Contents.visitClasses(entry, (name, bytes) -> {
                for (String named : new ClassMentions(bytes.read(), loadable).named) {
                    mentions.add(name + " has the name of " + named + ", which stays loadable for a test library");
                }
            });
        }
        if (mentions.isEmpty()) return;
        throw new GradleException("The unit tests would run classes that the app does not have, because the rules rename"
                + " or remove them:\n  " + mentions.stream().limit(MOST_SHOWN).collect(Collectors.joining("\n  "))
                + "\nLeave these classes out of the rule with `except`, or limit the rule to variants whose unit tests you"
                + " do not run, as with `variants = [\"release\"]`.");
    }

    private static void copyWithout(Set<String> gone, File entry, File copy) throws IOException {
        Set<String> written = new HashSet<>();
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(copy)))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            Contents.visit(entry, (path, bytes) -> {
                String unversioned = path.replaceFirst("^META-INF/versions/\\d+/", "");
                if (path.endsWith(".class") && gone.contains(Contents.className(unversioned)) || !written.add(path)) return;
                ZipEntry file = new ZipEntry(path);
                file.setTime(0);
                out.putNextEntry(file);
                out.write(bytes.read());
            });
        }
    }
}
