package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Lets one step of a task be skipped while the files that it reads are untouched. */
final class Stamp {
    private final Path record;
    private final String text;

    /** {@code settings} stands for whatever else the step depends on. */
    Stamp(File record, Iterable<File> files, String settings) throws IOException {
        this.record = record.toPath();
        StringBuilder lines = new StringBuilder(settings);
        for (File file : files) {
            lines.append('\n').append(file).append(' ').append(file.length()).append(' ');
            if (file.exists()) lines.append(Files.getLastModifiedTime(file.toPath()).toInstant());
        }
        text = lines.toString();
    }

    boolean isAsRecorded() throws IOException {
        return Files.exists(record) && Files.readString(record).equals(text);
    }

    /** For before the step, which may fail halfway. */
    void forget() throws IOException {
        Files.deleteIfExists(record);
    }

    void record() throws IOException {
        Files.writeString(record, text);
    }
}
