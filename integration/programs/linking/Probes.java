import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Loads the classes of each folder, runs each probe on an object of each class, and prints what happens. */
public final class Probes {
    private static final StringBuilder OUT = new StringBuilder();

    private Probes() {}

    public static void main(String[] folders) throws Exception {
        for (String folder : folders) {
            try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of(folder).toUri().toURL()}, null)) {
                run(load(Path.of(folder), loader));
            }
            OUT.append("done\n");
        }
        System.out.print(OUT);
    }

    /** The classes that link, by the number in their names, which renaming keeps. */
    private static Map<Integer, Class<?>> load(Path folder, ClassLoader loader) throws Exception {
        Map<Integer, Class<?>> classes = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
                String name = folder.relativize(file).toString().replace(".class", "").replaceAll("[/\\\\]", ".");
                try {
                    Class<?> loaded = Class.forName(name, true, loader);
                    loaded.getDeclaredClasses();
                    loaded.getDeclaringClass();
                    classes.put(number(name), loaded);
                    print("class " + number(name), 0);
                } catch (LinkageError error) {
                    print("class " + number(name), error);
                }
            }
        }
        return classes;
    }

    private static int number(String className) {
        return Integer.parseInt(className.replaceAll(".*[TN](\\d+)x?$", "$1"));
    }

    private static void run(Map<Integer, Class<?>> classes) throws Exception {
        Map<Integer, Object> objects = new TreeMap<>();
        for (Map.Entry<Integer, Class<?>> entry : classes.entrySet()) {
            if (!Modifier.isAbstract(entry.getValue().getModifiers())) {
                objects.put(entry.getKey(), allocate(entry.getValue()));
            }
        }
        for (Class<?> user : classes.values()) {
            for (Method probe : user.getDeclaredMethods()) {
                if (probe.getName().startsWith("probe") && number(user.getName()) < 90) {
                    probe.setAccessible(true);
                    objects.forEach((number, object) -> call(probe, number, object));
                }
            }
        }
    }

    private static void call(Method probe, int number, Object object) {
        String key = probe.getName() + " on " + number;
        try {
            print(key, Modifier.isStatic(probe.getModifiers()) ? probe.invoke(null, object) : probe.invoke(object));
        } catch (InvocationTargetException thrown) {
            print(key, thrown.getCause());
        } catch (IllegalArgumentException | IllegalAccessException unfit) {
            print(key, unfit);
        }
    }

    /** An object made with no constructor, each of whose fields holds the number of the class that declares it. */
    private static Object allocate(Class<?> type) throws Exception {
        Field holder = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        holder.setAccessible(true);
        Object object = holder.getType().getMethod("allocateInstance", Class.class).invoke(holder.get(null), type);
        for (Class<?> owner = type; owner != Object.class; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    field.setInt(object, 100 + number(owner.getName()));
                }
            }
        }
        return object;
    }

    private static void print(String key, Object result) {
        OUT.append(key).append('\t').append(result.toString().replace('\n', ' ')).append('\n');
    }
}
