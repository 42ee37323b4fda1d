import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Answers supertype questions from cached class headers; an unknown class extends Object. */
final class Hierarchy {
    private static final String OBJECT = "java/lang/Object";

    private record Header(String parent, String[] interfaces, boolean isInterface) {
        static final Header MISSING = new Header(OBJECT, new String[0], false);

        static Header of(ClassReader reader) {
            return new Header(reader.getSuperName(), reader.getInterfaces(),
                    (reader.getAccess() & Opcodes.ACC_INTERFACE) != 0);
        }
    }

    private final Map<String, Entry> index;
    private final Map<String, Header> headers = new ConcurrentHashMap<>();

    Hierarchy(List<Jar> jars) {
        index = new HashMap<>(2 * jars.stream().mapToInt(jar -> jar.entries().size()).sum());
        for (Jar jar : jars) for (Entry entry : jar.entries()) index.putIfAbsent(entry.name(), entry);
    }

    /** Caches the header of a class that is open anyway, which saves inflating it again. */
    void remember(ClassReader reader) {
        headers.putIfAbsent(reader.getClassName(), Header.of(reader));
    }

    String commonSuperClass(String a, String b, Codec codec) {
        if (isSubtype(b, a, codec)) return a;
        if (isSubtype(a, b, codec)) return b;
        if (header(a, codec).isInterface || header(b, codec).isInterface) return OBJECT;
        do a = header(a, codec).parent; while (!isSubtype(b, a, codec));
        return a;
    }

    private boolean isSubtype(String type, String target, Codec codec) {
        if (target.equals(OBJECT)) return true;
        boolean viaInterfaces = header(target, codec).isInterface;
        while (type != null) {
            if (type.equals(target)) return true;
            Header header = header(type, codec);
            if (viaInterfaces) for (String i : header.interfaces) if (isSubtype(i, target, codec)) return true;
            type = header.parent;
        }
        return false;
    }

    private Header header(String name, Codec codec) {
        Header header = headers.get(name);
        if (header == null) headers.put(name, header = load(name + ".class", codec));
        return header;
    }

    private Header load(String file, Codec codec) {
        Entry entry = index.get(file);
        if (entry != null) return Header.of(new ClassReader(codec.inflate(entry)));
        try (InputStream in = ClassLoader.getPlatformClassLoader().getResourceAsStream(file)) {
            return in == null ? Header.MISSING : Header.of(new ClassReader(in.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
