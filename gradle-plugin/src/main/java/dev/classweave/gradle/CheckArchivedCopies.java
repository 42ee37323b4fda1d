package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Task;
import org.gradle.api.file.ArchiveOperations;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.file.FileTree;
import org.gradle.api.file.FileTreeElement;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.bundling.AbstractArchiveTask;
import org.gradle.api.tasks.bundling.Compression;
import org.gradle.api.tasks.bundling.Tar;

/**
 * An archive task that excludes, filters or renames a resource by its path misses the copy at the new path. This runs
 * last in such a task, and refuses the archive unless each copy in it is the same as the original beside it.
 */
public abstract class CheckArchivedCopies implements Action<Task> {
    /** A {@link CopyList}. */
    public abstract RegularFileProperty getCopyList();

    @Inject
    protected abstract ArchiveOperations getArchives();

    @Inject
    protected abstract FileSystemOperations getFiles();

    @Override
    public void execute(Task task) {
        Map<String, String> copies = CopyList.read(getCopyList().get().getAsFile());
        File archive = ((AbstractArchiveTask) task).getArchiveFile().get().getAsFile();
        if (copies.isEmpty() || !archive.isFile()) return;
        List<String> problems = problems(treeOf(task, archive), copies);
        if (problems.isEmpty()) return;
        getFiles().delete(delete -> delete.delete(archive));
        throw new GradleException("classweave copies the resources of a renamed package to its new path, but "
                + task.getPath() + " does not treat these copies as it treats their originals:\n  "
                + String.join("\n  ", problems) + "\n" + archive.getName() + " was therefore deleted. Exclude, filter or"
                + " rename these resources in processResources instead, or use a pattern that matches both paths.");
    }

    private FileTree treeOf(Task task, File archive) {
        if (!(task instanceof Tar)) return getArchives().zipTree(archive);
        Compression compression = ((Tar) task).getCompression();
        if (compression == Compression.GZIP) return getArchives().tarTree(getArchives().gzip(archive));
        if (compression == Compression.BZIP2) return getArchives().tarTree(getArchives().bzip2(archive));
        return getArchives().tarTree(archive);
    }

    private static List<String> problems(FileTree archive, Map<String, String> copies) {
        Set<String> known = new HashSet<>(copies.keySet());
        known.addAll(copies.values());
        Map<String, byte[]> digests = new TreeMap<>();
        archive.visit(entry -> {
            if (!entry.isDirectory() && ending(entry.getPath(), known) != null) digests.put(entry.getPath(), digest(entry));
        });
        List<String> problems = new ArrayList<>();
        digests.forEach((entry, digest) -> {
            String path = ending(entry, known);
            if (!copies.containsKey(path)) return;
            String original = entry.substring(0, entry.length() - path.length()) + copies.get(path);
            if (!digests.containsKey(original)) {
                problems.add(entry + " is there without " + original);
            } else if (!Arrays.equals(digest, digests.get(original))) {
                problems.add(entry + " differs from " + original);
            }
        });
        return problems;
    }

    /** The longest of the paths that the entry ends with, or null. A war, for one, has its classes in a folder. */
    private static String ending(String entry, Set<String> paths) {
        String rest = entry;
        while (!paths.contains(rest)) {
            int slash = rest.indexOf('/');
            if (slash < 0) return null;
            rest = rest.substring(slash + 1);
        }
        return rest;
    }

    private static byte[] digest(FileTreeElement entry) {
        try (InputStream in = entry.open()) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            new DigestInputStream(in, digest).transferTo(OutputStream.nullOutputStream());
            return digest.digest();
        } catch (IOException failure) {
            throw new UncheckedIOException("classweave could not read " + entry + ".", failure);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
