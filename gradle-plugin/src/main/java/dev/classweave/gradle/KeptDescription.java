package dev.classweave.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import org.gradle.api.logging.Logging;

/**
 * What one binary last printed for one {@code describe} command, under a seal made from the rule files' contents.
 *
 * <p>The files are read before the binary runs, so that an edit made meanwhile breaks the seal. Only the description
 * before can name them. So a first description, or one that names other files, is asked for once more in the next build.
 */
final class KeptDescription {
    /** Empty if none is kept. */
    final String description;

    private final Path record;
    private final String seal;
    /** The files that the description names, as they are now. */
    private final String files;

    KeptDescription(Engine engine, File folder, List<String> arguments) {
        String command = folder + "\n" + String.join("\n", arguments);
        record = engine.home().resolve("descriptions").resolve(digest(command.getBytes(UTF_8)));
        String[] parts = read(record).split("\n", 2);
        seal = parts[0];
        description = parts.length == 2 ? parts[1] : "";
        files = state(folder.toPath(), new RuleFacts(description, null).files());
    }

    boolean stillHolds() {
        return files != null && seal.equals(sealOf(description));
    }

    /** Several builds may do this at once, so the record appears in one step. */
    void replaceWith(String fresh) {
        try {
            Path written = Files.createDirectories(record.getParent()).resolve(UUID.randomUUID().toString());
            Files.writeString(written, sealOf(fresh) + "\n" + fresh);
            Files.move(written, record, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            Logging.getLogger(KeptDescription.class)
                    .info("classweave could not write {}, and will read the rules again next time.", record, failure);
        }
    }

    /** It covers the description too, so that a damaged record does not hold. */
    private String sealOf(String text) {
        return digest((files + "\n" + text).getBytes(UTF_8));
    }

    private static String read(Path record) {
        try {
            return Files.readString(record);
        } catch (IOException absentOrDamaged) {
            return "";
        }
    }

    /** Null if a file cannot be read. Links count, since two names for one file are one import. */
    private static String state(Path folder, List<String> names) {
        StringBuilder lines = new StringBuilder();
        try {
            for (String name : names) {
                Path file = folder.resolve(name).toRealPath();
                lines.append(file).append(' ').append(digest(Files.readAllBytes(file))).append('\n');
            }
            return lines.toString();
        } catch (IOException | InvalidPathException unreadable) {
            return null;
        }
    }

    private static String digest(byte[] bytes) {
        return UUID.nameUUIDFromBytes(bytes).toString();
    }
}
