package dev.classweave.runtime;

import java.lang.reflect.Field;
import java.util.Map;

/** Looks inside the JDK's wrappers without calling what they hold, which may be application code. */
final class Wrappers {
    /** From this release on, the JVM prints a warning when a field is read in the way used here. */
    private static final int FIRST_RELEASE_THAT_WARNS = 24;

    private Wrappers() {}

    static boolean isOptional(Class<?> type) {
        return type.getName().equals("java.util.Optional");
    }

    /** Null if it is empty. Android has the class only from API 24 on. */
    static Object content(Object optional) throws ReflectiveOperationException {
        return optional.getClass().getMethod("orElse", Object.class).invoke(optional, (Object) null);
    }

    /** The collection or map behind one of {@code Collections.unmodifiable...}; otherwise the value itself. */
    static Object unwrap(Object value) {
        Class<?> type = value.getClass();
        if (!type.getName().startsWith("java.util.Collections$Unmodifiable") || !mayReadFields()) return value;
        try {
            while (type.getSuperclass() != Object.class) type = type.getSuperclass();
            Field field = type.getDeclaredField(value instanceof Map ? "m" : "c");
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object offset = unsafe.getMethod("objectFieldOffset", Field.class).invoke(instance.get(null), field);
            return unwrap(
                    unsafe.getMethod("getObject", Object.class, long.class).invoke(instance.get(null), value, offset));
        } catch (ReflectiveOperationException | RuntimeException refused) {
            return value;
        }
    }

    private static boolean mayReadFields() {
        String release = Settings.property("java.specification.version");
        return "1.8".equals(release)
                || release != null
                        && isNumber(release)
                        && Integer.parseInt(release) < FIRST_RELEASE_THAT_WARNS;
    }

    /** A regular expression would need {@link Headroom}. */
    private static boolean isNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') return false;
        }
        return !text.isEmpty() && text.length() <= 3;
    }
}
