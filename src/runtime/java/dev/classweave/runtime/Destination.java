package dev.classweave.runtime;

import java.io.BufferedWriter;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A file that the runtime writes: its name, and its replacement in one step. */
final class Destination {
    interface Content {
        void write(Writer out) throws IOException;
    }

    /** Keeps the interned strings alive, and with them this copy's claims. The shutdown hook holds it too. */
    private static List<String> claims;

    private Destination() {}

    /**
     * Expands {@code {pid}}, and numbers the name if a copy of the runtime in another class loader has taken it.
     * Copies share no class, but they do share the pool of interned strings: the first to intern a name owns it.
     */
    static File claim(String pattern) {
        File wanted = new File(pattern.contains("{pid}") ? pattern.replace("{pid}", pid()) : pattern).getAbsoluteFile();
        String name = wanted.getName();
        int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
        for (int copy = 1; ; copy++) {
            String numbered = name.substring(0, dot) + "-" + copy + name.substring(dot);
            String claim = "classweave copy " + copy + " writes " + wanted;
            if (claim.intern() != claim) continue;
            claims().add(claim);
            return copy == 1 || isDevice(wanted) ? wanted : new File(wanted.getParentFile(), numbered);
        }
    }

    static synchronized List<String> claims() {
        if (claims == null) claims = Collections.synchronizedList(new ArrayList<String>());
        return claims;
    }

    /** Java 9, Java 8 and Android each have their own way. */
    private static String pid() {
        Headroom.require();
        Object pid = call("java.lang.ProcessHandle", "pid", call("java.lang.ProcessHandle", "current", null));
        if (pid == null) pid = call("android.os.Process", "myPid", null);
        if (pid != null) return pid.toString();
        Object bean = call("java.lang.management.ManagementFactory", "getRuntimeMXBean", null);
        return String.valueOf(call("java.lang.management.RuntimeMXBean", "getName", bean)).split("@")[0];
    }

    private static Object call(String type, String method, Object receiver) {
        try {
            return Class.forName(type).getMethod(method).invoke(receiver);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }

    /** A pipe or a device, such as {@code /dev/stdout}, is written to and must not be replaced. */
    static boolean isDevice(File file) {
        return file.exists() && !file.isFile() || "/dev".equals(file.getParent());
    }

    /** A reader sees the old file or the new one, never a part. */
    static void replace(File file, Content content) throws IOException {
        if (isDevice(file)) {
            write(file, content);
            return;
        }
        File target = file.getCanonicalFile();
        File folder = target.getParentFile();
        if (!folder.mkdirs() && !folder.isDirectory()) throw new IOException("cannot create the folder " + folder);
        File partial = new File(folder, "." + target.getName() + "." + Long.toHexString(System.nanoTime()) + ".tmp");
        try {
            write(partial, content);
            // Windows renames only to a free name.
            if (!partial.renameTo(target) && !(target.delete() && partial.renameTo(target))) {
                throw new IOException("cannot replace " + target);
            }
        } finally {
            partial.delete();
        }
    }

    private static void write(File file, Content content) throws IOException {
        try (Writer out = new BufferedWriter(new OutputStreamWriter(new FileOutputStream(file, true), "UTF-8"))) {
            content.write(out);
        }
    }
}
