package dev.classweave.gradle;

import groovy.json.JsonOutput;
import groovy.json.JsonSlurper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.TreeMap;

/** The file that gives the path of each resource that was copied to a moved package, with that of its original. */
final class CopyList {
    private CopyList() {}

    static Map<String, String> read(File list) {
        Map<String, String> copies = new TreeMap<>();
        if (!list.isFile()) return copies;
        Map<?, ?> parsed = (Map<?, ?>) new JsonSlurper().parse(list, "UTF-8");
        parsed.forEach((copy, original) -> copies.put(copy.toString(), original.toString()));
        return copies;
    }

    /** Writes in one step, since an archive task that does not wait for the weaving may be reading. */
    static void write(File list, Map<String, String> copies) throws IOException {
        Path draft = Files.writeString(Path.of(list + ".new"), JsonOutput.toJson(copies));
        Files.move(draft, list.toPath(), StandardCopyOption.ATOMIC_MOVE);
    }
}
