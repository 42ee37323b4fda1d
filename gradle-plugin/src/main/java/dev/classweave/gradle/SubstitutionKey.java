package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.zip.ZipFile;
import org.gradle.api.file.FileCollection;
import org.objectweb.asm.ClassReader;

/**
 * Stands for the woven dependencies in Gradle's caches. When it changes, the Android plugin has every dependency visited
 * again, so an edit in a module should leave it alone.
 */
final class SubstitutionKey {
    private static final int METHOD_REFERENCE = 10;
    private static final int INTERFACE_METHOD_REFERENCE = 11;

    private final Weaving weaving;
    private final Set<String> lines = new TreeSet<>();

    SubstitutionKey(Weaving weaving, FileCollection salt) throws IOException {
        this.weaving = weaving;
        for (File file : salt.filter(File::exists)) lines.add("salt " + digest(file));
    }

    void addOutsideJar(File woven) throws IOException {
        lines.add("jar " + digest(woven));
    }

    /**
     * A module is visited again when it or the signatures of what it uses change. Beside those, its woven classes depend
     * only on the rules, and on which of the application's methods the rules make them call.
     */
    void addModule(ZipFile original, ZipFile woven, List<String> changed) throws IOException {
        lines.add("rules " + weaving.getEngineVersion().get().strip() + " "
                + weaving.getRuleOptions().get());
        for (File file : weaving.getRuleFiles()) lines.add("rule file " + file.getName() + " " + digest(file));
        for (String path : changed) {
            Set<String> added = calls(Jars.read(woven, path), woven);
            added.removeAll(calls(Jars.read(original, path), woven));
            lines.addAll(added);
        }
    }

    void write(File file) throws IOException {
        Files.write(file.toPath(), lines);
    }

    /** The methods that a class refers to, but for those of its own jar, the JDK and the runtime. */
    private static Set<String> calls(byte[] bytes, ZipFile jar) {
        ClassReader reader = new ClassReader(bytes);
        char[] buffer = new char[reader.getMaxStringLength()];
        Set<String> calls = new HashSet<>();
        for (int item = 1; item < reader.getItemCount(); item++) {
            int at = reader.getItem(item);
            int tag = at == 0 ? 0 : reader.readByte(at - 1);
            if (tag != METHOD_REFERENCE && tag != INTERFACE_METHOD_REFERENCE) continue;
            String owner = reader.readClass(at, buffer);
            if (owner.startsWith("java/") || owner.startsWith(RuntimeUse.PACKAGE)) continue;
            int signature = reader.getItem(reader.readUnsignedShort(at + 2));
            if (jar.getEntry(owner + ".class") != null) continue;
            calls.add("call " + tag + " " + owner + "." + reader.readUTF8(signature, buffer)
                    + reader.readUTF8(signature + 2, buffer));
        }
        return calls;
    }

    private static String digest(File file) throws IOException {
        return UUID.nameUUIDFromBytes(Files.readAllBytes(file.toPath())).toString();
    }
}
