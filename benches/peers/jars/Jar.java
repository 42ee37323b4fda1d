import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** The directory of a memory-mapped jar. Zip64 and prefixed jars are not supported. */
record Jar(Path path, List<Entry> entries) {
    private static final int PART_ENTRIES = 128;

    /** The entries in runs that make a task each, so that one huge jar still keeps every core busy. */
    List<List<Entry>> parts() {
        List<List<Entry>> parts = new ArrayList<>();
        for (int from = 0; from < entries.size(); from += PART_ENTRIES) {
            parts.add(entries.subList(from, Math.min(entries.size(), from + PART_ENTRIES)));
        }
        return parts;
    }

    /** The jars directly in a folder, by name. */
    static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
        }
    }

    static Jar open(Path path) throws IOException {
        ByteBuffer jar;
        try (FileChannel channel = FileChannel.open(path)) {
            jar = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()).order(LITTLE_ENDIAN);
        }
        int end = jar.limit() - 22;
        while (end >= 0 && jar.getInt(end) != 0x06054b50) end--;
        if (end < 0) throw new ZipException(path + ": not a zip file");
        int count = jar.getChar(end + 10), at = jar.getInt(end + 16);
        if (at + jar.getInt(end + 12) != end) throw new ZipException(path + ": zip64 or prefixed jar");
        List<Entry> entries = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            byte[] name = new byte[jar.getChar(at + 28)];
            jar.get(at + 46, name);
            entries.add(new Entry(jar, at, new String(name, UTF_8), name.length, jar.getChar(at + 10),
                    jar.getInt(at + 16), jar.getInt(at + 20), jar.getInt(at + 24)));
            at += 46 + name.length + jar.getChar(at + 30) + jar.getChar(at + 32);
        }
        return new Jar(path, entries);
    }
}
