package dev.classweave.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.security.PrivilegedAction;

/**
 * Makes a shutdown hook that does not keep the runtime's class loader alive. So it consists of the JDK's classes alone,
 * put together from method handles. Android never loads this class.
 */
final class WeakHook {
    private WeakHook() {}

    /** The hook runs {@code work} unless that has been collected, and keeps {@code kept} alive. */
    static Thread of(Runnable work, String name, Object kept) throws ReflectiveOperationException {
        Thread current = Thread.currentThread();
        ClassLoader context = current.getContextClassLoader();
        // The JDK defines a proxy's class in this loader.
        current.setContextClassLoader(null);
        try {
            Thread thread = newThread(MethodHandleProxies.asInterfaceInstance(Runnable.class, run(work, kept)), name);
            thread.setDaemon(true);
            return thread;
        } finally {
            current.setContextClassLoader(context);
        }
    }

    private static MethodHandle run(Runnable work, Object kept) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        MethodType nothing = MethodType.methodType(void.class);
        MethodHandle get = lookup.findVirtual(WeakReference.class, "get", MethodType.methodType(Object.class))
                .bindTo(new WeakReference<>(work))
                .asType(MethodType.methodType(Runnable.class));
        MethodHandle run = MethodHandles.filterReturnValue(get, lookup.findVirtual(Runnable.class, "run", nothing));
        MethodHandle ifCollected = MethodHandles.constant(Object.class, kept).asType(nothing);
        return MethodHandles.catchException(
                run,
                NullPointerException.class,
                MethodHandles.dropArguments(ifCollected, 0, NullPointerException.class));
    }

    /**
     * Before Java 24 a thread keeps the protection domains, and so the loaders, of all the code that was on the stack
     * when it was made. Under {@code doAsPrivileged} only what that calls counts.
     */
    private static Thread newThread(Runnable work, String name) throws ReflectiveOperationException {
        ThreadGroup group = Background.topGroup();
        MethodType type = MethodType.methodType(void.class, ThreadGroup.class, Runnable.class, String.class);
        MethodHandle make;
        try {
            // From Java 9 on, it need not inherit thread-local values either.
            make = MethodHandles.publicLookup()
                    .findConstructor(Thread.class, type.appendParameterTypes(long.class, boolean.class));
            make = MethodHandles.insertArguments(make, 3, 0L, false);
        } catch (NoSuchMethodException java8) {
            make = MethodHandles.publicLookup().findConstructor(Thread.class, type);
        }
        Object action = MethodHandleProxies.asInterfaceInstance(
                PrivilegedAction.class, MethodHandles.insertArguments(make, 0, group, work, name));
        Class<?> subject = Class.forName("javax.security.auth.Subject");
        Class<?> context = Class.forName("java.security.AccessControlContext");
        return (Thread) subject.getMethod("doAsPrivileged", subject, PrivilegedAction.class, context)
                .invoke(null, null, action, null);
    }
}
