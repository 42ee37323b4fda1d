package dev.classweave.gradle;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.stream.IntStream;
import org.gradle.api.GradleException;

/**
 * Calls the Android Gradle plugin's public API by name. Without a dependency on it, one plugin serves every version,
 * whichever class loader that is in.
 */
final class Agp {
    private static final String API = "com.android.build.api.";

    private final ClassLoader loader;

    Agp(Object androidComponents) {
        loader = androidComponents.getClass().getClassLoader();
    }

    /** Calls a method of an interface, which is named from {@code com.android.build.api} on. */
    Object call(Object target, String owner, String name, Object... arguments) {
        try {
            for (Method method : type(owner).getMethods()) {
                if (method.getName().equals(name) && accepts(method, arguments)) return method.invoke(target, arguments);
            }
            throw new NoSuchMethodException(name);
        } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof RuntimeException) throw (RuntimeException) thrown.getCause();
            throw new GradleException(owner + "." + name + " failed", thrown.getCause());
        } catch (ReflectiveOperationException absent) {
            throw unsupported(owner + "." + name, absent);
        }
    }

    Object constant(String owner, String name) {
        try {
            return type(owner).getField(name).get(null);
        } catch (ReflectiveOperationException absent) {
            throw unsupported(owner + "." + name, absent);
        }
    }

    private Class<?> type(String name) throws ClassNotFoundException {
        return loader.loadClass(API + name);
    }

    private static boolean accepts(Method method, Object[] arguments) {
        Class<?>[] parameters = method.getParameterTypes();
        return parameters.length == arguments.length
                && IntStream.range(0, parameters.length).allMatch(i -> parameters[i].isInstance(arguments[i]));
    }

    private static GradleException unsupported(String member, Exception cause) {
        return new GradleException(
                "dev.classweave needs Android Gradle plugin 8.3 or newer: this one lacks " + API + member, cause);
    }
}
