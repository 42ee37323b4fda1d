package dev.classweave.runtime;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Loads what the runtime will need after a container has closed its class loader. Tomcat's then refuses even the JDK's
 * classes, but the JVM never asks a loader twice for one name.
 */
final class Preloader {
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD_HANDLE = 15;

    private Preloader() {}

    /** Loads the classes that {@code root} names, and so on for those of them that belong to the runtime. */
    static void loadAllUsedBy(Class<?> root) throws IOException {
        String ownPackage = root.getName().substring(0, root.getName().lastIndexOf('.') + 1);
        Set<String> seen = new HashSet<>();
        Deque<String> pending = new ArrayDeque<>();
        pending.add(root.getName());
        while (!pending.isEmpty()) {
            String name = pending.remove();
            boolean isOwn = name.startsWith(ownPackage);
            if (!(isOwn || name.startsWith("java.")) || !seen.add(name)) continue;
            try {
                Class<?> loaded = Class.forName(name, false, root.getClassLoader());
                if (!isOwn) continue;
                // This links the class, and the verifier loads the types that only its descriptors name.
                loaded.getDeclaredConstructors();
                pending.addAll(classesNamedBy(loaded));
            } catch (ClassNotFoundException | LinkageError absent) {
                // It serves Kotlin or Android, which this program does not have.
            }
        }
    }

    /** Reads the constant pool (JVMS 4.4). */
    private static List<String> classesNamedBy(Class<?> type) throws IOException {
        List<String> names = new ArrayList<>();
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            if (file == null) return names;
            DataInputStream in = new DataInputStream(new BufferedInputStream(file));
            in.readLong();
            String[] texts = new String[in.readUnsignedShort()];
            List<Integer> classes = new ArrayList<>();
            for (int index = 1; index < texts.length; index++) {
                int tag = in.readUnsignedByte();
                if (tag == UTF8) texts[index] = in.readUTF();
                else if (tag == CLASS) classes.add(in.readUnsignedShort());
                else in.readFully(new byte[sizeOfConstant(tag)]);
                if (tag == LONG || tag == DOUBLE) index++;
            }
            for (int index : classes) names.add(withoutArray(texts[index]).replace('/', '.'));
        }
        return names;
    }

    private static int sizeOfConstant(int tag) {
        if (tag == LONG || tag == DOUBLE) return 8;
        if (tag == METHOD_HANDLE) return 3;
        // A string, a method type, a module or a package.
        return tag == 8 || tag == 16 || tag >= 19 ? 2 : 4;
    }

    private static String withoutArray(String name) {
        return name.endsWith(";") ? name.substring(name.indexOf('L') + 1, name.length() - 1) : name;
    }
}
