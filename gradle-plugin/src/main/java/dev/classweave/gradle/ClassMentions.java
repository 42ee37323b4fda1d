package dev.classweave.gradle;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which of some classes a class file mentions in its constant pool (JVMS 4.4). */
final class ClassMentions {
    private static final Pattern IN_DESCRIPTOR = Pattern.compile("L([^;<:]+)[;<]");
    /** By tag, the bytes that a constant has after its tag. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private static final int UTF8 = 1;

    /** Those that it links to. */
    final SortedSet<String> used = new TreeSet<>();
    /** Those whose names it could give to {@code Class.forName}. */
    final SortedSet<String> named = new TreeSet<>();

    private final Set<String> wanted;

    ClassMentions(byte[] classFile, Set<String> wanted) throws IOException {
        this.wanted = wanted;
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile));
        if (classFile.length < 10 || in.readInt() != 0xCAFEBABE) return;
        in.skipBytes(4);
        int count = in.readUnsignedShort();
        for (int index = 1; index < count; index++) {
            int tag = in.readUnsignedByte();
            if (tag >= SIZES.length) throw new IOException("A class file has a constant of the unknown kind " + tag + ".");
            if (tag == UTF8) add(in.readUTF());
            in.skipBytes(SIZES[tag]);
            // A long or a double takes two places.
            if (SIZES[tag] == 8) index++;
        }
    }

    private void add(String text) {
        if (text.contains(".")) {
            if (wanted.contains(text)) named.add(text);
            return;
        }
        use(text);
        Matcher type = IN_DESCRIPTOR.matcher(text);
        while (type.find()) use(type.group(1));
    }

    private void use(String internalName) {
        String name = internalName.replace('/', '.');
        if (wanted.contains(name)) used.add(name);
    }
}
