import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Says for each class of a jar whether this JVM links it: one line each, "ok" or the error.
 *
 * <p>Usage: java Judge TRIALS_JAR LIBRARY_JAR... An entry of the first jar is named NUMBER/a/B.class,
 * so that it can hold many variants of one class. None of their code runs.
 */
public final class Judge {
    private Judge() {}

    public static void main(String[] args) throws IOException {
        Map<String, byte[]> libraries = new HashMap<>();
        for (int i = 1; i < args.length; i++) read(args[i]).forEach(libraries::putIfAbsent);
        StringBuilder verdicts = new StringBuilder();
        read(args[0]).forEach((path, bytes) -> {
            Trial trial = new Trial(path.substring(path.indexOf('/') + 1), bytes, libraries);
            verdicts.append(trial.verdict()).append('\n');
        });
        System.out.print(verdicts);
    }

    private static Map<String, byte[]> read(String path) throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        try (ZipFile jar = new ZipFile(path)) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                try (InputStream in = jar.getInputStream(entry)) {
                    files.put(entry.getName(), in.readAllBytes());
                }
            }
        }
        return files;
    }

    /** It defines the libraries' classes too, so that the class on trial shares a package with its neighbours. */
    private static final class Trial extends ClassLoader {
        private final String path;
        private final byte[] bytes;
        private final Map<String, byte[]> libraries;

        Trial(String path, byte[] bytes, Map<String, byte[]> libraries) {
            super(ClassLoader.getPlatformClassLoader());
            this.path = path;
            this.bytes = bytes;
            this.libraries = libraries;
        }

        String verdict() {
            try {
                LinkCheck.link(loadClass(path.substring(0, path.lastIndexOf('.')).replace('/', '.')));
                return "ok";
            } catch (LinkageError | ClassNotFoundException e) {
                return LinkCheck.describe(e);
            }
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            String wanted = name.replace('.', '/') + ".class";
            byte[] found = wanted.equals(path) ? bytes : libraries.get(wanted);
            if (found == null) throw new ClassNotFoundException(name);
            return defineClass(name, found, 0, found.length);
        }
    }
}
