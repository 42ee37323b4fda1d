package dev.classweave.maven;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * The files that the plugin has put into the output folder, or taken out of it.
 *
 * <p>A file is known by its time as well as its content, because a compiler may come to write just what a rule once
 * did. The content alone will do for a class with a {@link WovenMark}, and it must do where the build folder was copied
 * and so has lost its times.
 */
final class Journal {
    private static final String REMOVED = "removed";
    /** No file has this name. Its value is the time that the journal's own file was given. */
    private static final String WRITTEN = "/written";

    private final Path file;
    private final Properties earlier = new Properties();
    private final Properties next = new Properties();
    private boolean hasLostTimes;

    private Journal(Path file) {
        this.file = file;
    }

    static Journal read(Path work) throws IOException {
        Journal journal = new Journal(work.resolve("installed.properties"));
        if (!journal.exists()) return journal;
        try (InputStream in = Files.newInputStream(journal.file)) {
            journal.earlier.load(in);
        }
        journal.hasLostTimes = !time(journal.file).equals(journal.earlier.getProperty(WRITTEN));
        return journal;
    }

    boolean exists() {
        return Files.exists(file);
    }

    boolean wasInstalled(String name, Path found) throws IOException {
        if (!earlier.containsKey(name)) return false;
        String content = ":" + digest(found);
        if (entries(name).noneMatch(entry -> entry.endsWith(content))) return false;
        return hasLostTimes || entries(name).anyMatch((time(found) + content)::equals) || WovenMark.isOn(found);
    }

    /** Whether the last build put any file there. */
    boolean hasInstalled(String name) {
        return entries(name).anyMatch(entry -> entry.contains(":"));
    }

    boolean wasRemoved(String name) {
        return entries(name).anyMatch(REMOVED::equals);
    }

    /** Carries over what is known of a file that is there now. */
    void keep(String name, Path found) throws IOException {
        if (wasInstalled(name, found)) add(name, stamp(found));
    }

    void install(String name, Path draft) throws IOException {
        add(name, stamp(draft));
        if (wasRemoved(name)) add(name, REMOVED);
    }

    void remove(String name) {
        add(name, REMOVED);
    }

    void write() throws IOException {
        FileTime now = FileTime.fromMillis(System.currentTimeMillis());
        next.setProperty(WRITTEN, Long.toString(now.toMillis()));
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try (OutputStream out = Files.newOutputStream(draft)) {
            next.store(out, null);
        }
        Files.move(Files.setLastModifiedTime(draft, now), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private Stream<String> entries(String name) {
        return Stream.of(earlier.getProperty(name, "").split(" "));
    }

    private void add(String name, String entry) {
        next.merge(name, entry, (old, added) -> old + " " + added);
    }

    static String stamp(Path file) throws IOException {
        return time(file) + ":" + digest(file);
    }

    private static String time(Path file) throws IOException {
        return Long.toString(Files.getLastModifiedTime(file).toMillis());
    }

    static String digest(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            byte[] buffer = new byte[8192];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) digest.update(buffer, 0, count);
            return Base64.getEncoder().encodeToString(digest.digest());
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every Java platform has SHA-256", impossible);
        }
    }
}
