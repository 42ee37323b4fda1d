package dev.classweave.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.security.PrivilegedAction;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Makes a shutdown hook that does not keep the runtime's class loader alive. So it consists of the JDK's classes alone,
 * put together from method handles. Android never loads this class.
 */
final class WeakHook {
    private static final long FINALIZER_SECONDS = 3;

    private WeakHook() {}

    /**
     * The hook runs {@code work}, and keeps {@code kept} alive. If the work has been collected, the hook waits a little
     * for {@code done} instead, since the work's finalizer may still be running.
     */
    static Thread of(Runnable work, String name, Object kept, CountDownLatch done) throws ReflectiveOperationException {
        Thread current = Thread.currentThread();
        ClassLoader context = current.getContextClassLoader();
        // The JDK defines a proxy's class in this loader.
        current.setContextClassLoader(null);
        try {
            Runnable hook = MethodHandleProxies.asInterfaceInstance(Runnable.class, run(work, kept, done));
            Thread thread = newThread(hook, name);
            thread.setDaemon(true);
            return thread;
        } finally {
            current.setContextClassLoader(context);
        }
    }

    private static MethodHandle run(Runnable work, Object kept, CountDownLatch done)
            throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        MethodType nothing = MethodType.methodType(void.class);
        MethodHandle get = lookup.findVirtual(WeakReference.class, "get", MethodType.methodType(Object.class))
                .bindTo(new WeakReference<>(work))
                .asType(MethodType.methodType(Runnable.class));
        MethodHandle run = MethodHandles.filterReturnValue(get, lookup.findVirtual(Runnable.class, "run", nothing));
        MethodHandle await = lookup.findVirtual(
                CountDownLatch.class, "await", MethodType.methodType(boolean.class, long.class, TimeUnit.class));
        MethodHandle ifCollected = MethodHandles.foldArguments(
                MethodHandles.constant(Object.class, kept).asType(nothing),
                MethodHandles.insertArguments(await, 0, done, FINALIZER_SECONDS, TimeUnit.SECONDS).asType(nothing));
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
