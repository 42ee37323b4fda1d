package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gradle.api.GradleException;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.FileTree;

/**
 * Lets a project's resources follow the packages that {@code rename} moves.
 *
 * <p>The binary gets a numbered placeholder for each resource, so it neither edits nor judges their text, which
 * {@link CheckResources} does. Where a placeholder turns up among the woven classes tells the resource's new path, and an
 * exact copy takes its place. Gradle's own folder of resources still provides all the old paths.
 */
final class MovingResources {
    /** The binary would parse these, or they are in no package and other plugins' tasks write there. */
    static final List<String> LEFT_ALONE = List.of(
            "*.*/**", "META-INF/**", "**/*.class", "**/*.jar", "**/*.war", "**/*.ear", "**/*.aar", "**/*.zip",
            "**/META-INF/*.kotlin_module", "**/META-INF/**/Log4j2Plugins.dat");

    /** The binary searches these for the functions of renamed classes, so their placeholders begin with the real bytes. */
    private static final List<String> NATIVE_CODE = List.of("**/*.so", "**/*.dll", "**/*.dylib", "**/*.jnilib");

    /** Ends a placeholder. It has no word that could be taken for a class's name. */
    private static final String MARK = "\n#<=>%09d\n";

    private static final Pattern MARKED = Pattern.compile("\n#<=>(\\d{9})\n");

    private final Map<String, File> originals = new TreeMap<>();
    private final List<String> paths;
    private final Set<File> checkedLibraries;

    MovingResources(FileCollection resources, List<String> unchecked, FileCollection classes) {
        Set<File> classFolders = classes.getFiles();
        FileTree tree = resources.getAsFileTree();
        tree.visit(file -> {
            if (file.isDirectory()) return;
            if (classFolders.stream().anyMatch(folder -> new File(folder, file.getPath()).exists())) return;
            originals.put(file.getPath(), file.getFile());
        });
        paths = new ArrayList<>(originals.keySet());
        checkedLibraries = tree.matching(files -> files.include(NATIVE_CODE).exclude(unchecked)).getFiles();
    }

    /** Makes the folder, unless there are no resources. */
    void writePlaceholders(Path folder) throws IOException {
        for (int number = 0; number < paths.size(); number++) {
            File original = originals.get(paths.get(number));
            Path placeholder = Jars.place(folder, paths.get(number));
            if (checkedLibraries.contains(original)) Files.write(placeholder, Files.readAllBytes(original.toPath()));
            Files.write(placeholder, mark(number), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }

    /** Returns the path of each copy, with that of its original. */
    SortedMap<String, String> replacePlaceholders(File output) throws IOException {
        SortedMap<String, String> copies = new TreeMap<>();
        if (paths.isEmpty()) return copies;
        Contents.visit(output, (path, bytes) -> {
            if (path.endsWith(".class")) return;
            File file = new File(output, path);
            Matcher mark = MARKED.matcher(endOf(file));
            if (!mark.matches()) return;
            Files.delete(file.toPath());
            String original = paths.get(Integer.parseInt(mark.group(1)));
            if (!original.equals(path)) copies.put(path, original);
        });
        for (Map.Entry<String, String> copy : copies.entrySet()) copy(copy.getValue(), copy.getKey(), output);
        return copies;
    }

    private void copy(String from, String to, File output) throws IOException {
        Path original = originals.get(from).toPath();
        File occupant = originals.get(to);
        if (occupant == null) {
            Files.copy(original, output.toPath().resolve(to));
        } else if (!Arrays.equals(Files.readAllBytes(original), Files.readAllBytes(occupant.toPath()))) {
            throw new GradleException("The rules move the resource " + from + " to " + to + ", but the project has a"
                    + " different resource at that path, and the plugin keeps every resource at its old path too. Rename"
                    + " one of the two files, or move the package to a name that the project does not use.");
        }
    }

    private static byte[] mark(int number) {
        return String.format(Locale.ROOT, MARK, number).getBytes(StandardCharsets.US_ASCII);
    }

    private static String endOf(File file) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
            byte[] end = new byte[(int) Math.min(mark(0).length, in.length())];
            in.seek(in.length() - end.length);
            in.readFully(end);
            return Jars.asText(end);
        }
    }
}
