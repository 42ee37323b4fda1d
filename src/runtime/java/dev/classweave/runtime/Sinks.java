package dev.classweave.runtime;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.Charset;

/**
 * Sends a finished line to where a rule wants it. The caller has set the guard against re-entry.
 *
 * <p>The two streams are the process's own, not {@code System.out} and {@code System.err}. A program may replace
 * those with its own code, which a probe would then call in the middle of a write, or with other locks held.
 */
final class Sinks {
    /** Logcat where there is one, and otherwise stderr. */
    static final int DEFAULT = 0;
    static final int STDOUT = 1;
    static final int JUL = 2;
    static final int SLF4J = 3;

    private static volatile Sinks instance;

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final OutputStream err = new FileOutputStream(FileDescriptor.err);
    private final Charset outCharset = charset("stdout.encoding");
    private final Charset errCharset = charset("stderr.encoding");
    /** One bit for each logging library that has been found missing. */
    private volatile int missing;

    private Sinks() {}

    /** What the JDK's own stream of that name uses. */
    private static Charset charset(String property) {
        String name = Settings.property(property);
        if (name == null) name = Settings.property("sun." + property);
        return name != null && Charset.isSupported(name) ? Charset.forName(name) : Charset.defaultCharset();
    }

    static void print(Recorder recorder, int sink, String owner, String line) throws IOException {
        if (instance == null) instance = new Sinks();
        Sinks sinks = instance;
        if (sink >= JUL && sinks.toLibrary(recorder, sink, owner.replace('/', '.'), line)) return;
        // Android discards both streams.
        if (Android.get(recorder).log(line)) return;
        byte[] bytes = (line + System.lineSeparator()).getBytes(sink == STDOUT ? sinks.outCharset : sinks.errCharset);
        synchronized (Sinks.class) {
            (sink == STDOUT ? sinks.out : sinks.err).write(bytes);
        }
    }

    /** Prints a line of the runtime's own. */
    static void notice(Recorder recorder, String line) throws IOException {
        print(recorder, DEFAULT, null, line);
    }

    /** Returns false if the library is not there, or cannot be used now. */
    private boolean toLibrary(Recorder recorder, int sink, String logger, String line) throws IOException {
        if ((missing & 1 << sink) != 0) return false;
        // A library may set itself up, or one of its handlers, at any line.
        if (!Headroom.exists()) return false;
        // A handler that writes to a channel would lose that channel to a pending interrupt.
        boolean interrupted = Thread.interrupted();
        try {
            if (sink == JUL) toJul(logger, line);
            else toSlf4j(logger, line);
            return true;
        } catch (InvocationTargetException failure) {
            return false;
        } catch (ReflectiveOperationException | LinkageError absent) {
            missing |= 1 << sink;
            String library = sink == JUL ? "java.util.logging" : "slf4j";
            notice(recorder, "classweave: a log rule cannot reach " + library + " (" + absent
                    + "), so its lines are printed here instead.");
            return false;
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    private static void toJul(String name, String line) throws ReflectiveOperationException {
        Class<?> level = Class.forName("java.util.logging.Level");
        Class<?> type = Class.forName("java.util.logging.Logger");
        Object logger = type.getMethod("getLogger", String.class).invoke(null, name);
        type.getMethod("logp", level, String.class, String.class, String.class)
                .invoke(logger, level.getField("INFO").get(null), name, null, line);
    }

    private static void toSlf4j(String name, String line) throws ReflectiveOperationException {
        Class<?> factory = Class.forName("org.slf4j.LoggerFactory");
        Object logger = factory.getMethod("getLogger", String.class).invoke(null, name);
        Class.forName("org.slf4j.Logger").getMethod("info", String.class).invoke(logger, line);
    }
}
