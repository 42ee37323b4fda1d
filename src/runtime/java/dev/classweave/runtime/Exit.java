package dev.classweave.runtime;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Writes what was recorded when the JVM exits, and never holds that up for long. If the runtime's class loader is
 * collected first, it writes then.
 */
final class Exit implements Runnable {
    /** How long the program's own hooks get to make their first timed call, and then to end. */
    private static final long HOOK_START_MILLIS = 5;

    private static final long HOOK_MILLIS = 2_000;
    /** A stream or a named pipe that nobody reads blocks for ever. */
    private static final long STREAM_MILLIS = 1_000;

    private static final long DEVICE_MILLIS = 3_000;
    private static final long FILE_MILLIS = 20_000;
    /** A thread that is busy when the report is made is about to be stopped, unless the JVM lasts this much longer. */
    private static final long GRACE_NANOS = 20_000_000;

    private static final long BUSY_NANOS = 2_000_000;

    /** The hook refers to this weakly, so it lives as long as this class. */
    private static Exit instance;

    private static volatile boolean isArranged;
    /** When the report was made; zero until then. */
    private static volatile long reportedAt;

    /** The threads whose first timed call came while the JVM was exiting. Null once it is too late for them. */
    private List<Thread> hooks = new ArrayList<>();

    /** Opens once the report is made. */
    private final CountDownLatch reported = new CountDownLatch(1);

    private boolean hasApologised;

    private Exit() {}

    /** Runs at each thread's first timed call. */
    static void arrange(Recorder recorder) {
        // A security manager, the system properties and the values that a new thread inherits can be application code.
        recorder.busy = true;
        try {
            Output.readNames();
            if (!isArranged && isFirst()) addHook();
            if (!Thread.currentThread().isDaemon() && isUnderway()) get().expect(Thread.currentThread());
        } catch (SecurityException refused) {
            // No hook is allowed. Probes can still write the profile.
        } finally {
            recorder.busy = false;
        }
    }

    /**
     * Says so if the calling thread's calls come too late for the report. Returns false if it is too soon to tell.
     * {@code lastEvent} is when the thread last read its clock.
     */
    static boolean hasSettled(long lastEvent) {
        if (reportedAt == 0) return true;
        long now = System.nanoTime();
        if (now - reportedAt < GRACE_NANOS && lastEvent != 0 && now - lastEvent < BUSY_NANOS) return false;
        get().apologise();
        return true;
    }

    private static synchronized Exit get() {
        if (instance == null) instance = new Exit();
        return instance;
    }

    private static synchronized boolean isFirst() {
        return !isArranged && (isArranged = true);
    }

    private static boolean isUnderway() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException exiting) {
            return true;
        }
    }

    private static void addHook() {
        try {
            Thread hook = Background.isLoaderPermanent() ? null : hookForPassingLoader();
            Runtime.getRuntime().addShutdownHook(hook != null ? hook : Background.thread(get(), "classweave-exit"));
        } catch (IllegalStateException exiting) {
            get().stopExpecting();
            get().apologise();
        } catch (VirtualMachineError exhausted) {
            isArranged = false;
            throw exhausted;
        }
    }

    /** Null if the JDK will not make one. */
    private static Thread hookForPassingLoader() {
        try {
            Preloader.loadAll();
            return WeakHook.of(get(), "classweave-exit", Destination.claims(), get().reported);
        } catch (ReflectiveOperationException | LinkageError | RuntimeException unsupported) {
            return null;
        }
    }

    private void expect(Thread hook) {
        synchronized (this) {
            if (hooks != null) {
                hooks.add(hook);
                return;
            }
        }
        apologise();
    }

    /** Returns whether one of them is still running. */
    private synchronized boolean stopExpecting() {
        boolean isAnyLeft = nextHook() != null;
        hooks = null;
        return isAnyLeft;
    }

    private synchronized Thread nextHook() {
        for (Thread hook : hooks) {
            if (hook.isAlive()) return hook;
        }
        return null;
    }

    private void apologise() {
        synchronized (this) {
            if (hasApologised) return;
            hasApologised = true;
        }
        within(STREAM_MILLIS, new Runnable() {
            @Override
            public void run() {
                Output.say("classweave: some calls came too late to be reported, because the JVM was already exiting."
                        + " To include the calls of a shutdown hook, call Probes.writeProfile at the end of it.");
            }
        });
    }

    /** The shutdown hook. */
    @Override
    public void run() {
        Background.pause(HOOK_START_MILLIS);
        long deadline = System.nanoTime() + HOOK_MILLIS * 1_000_000;
        for (Thread hook = nextHook(); hook != null && deadline - System.nanoTime() > 0; hook = nextHook()) {
            join(hook, 1 + (deadline - System.nanoTime()) / 1_000_000);
        }
        boolean isAnyLeft = stopExpecting();
        report();
        if (isAnyLeft) apologise();
        reportedAt = System.nanoTime() | 1;
        Recorders.askForSignOfLife();
    }

    /**
     * Runs when nothing can reach the class loader any more. A finalizer is the only notice of that which still lets
     * the loader's own code run: a cleaner would have to keep the loader alive.
     */
    @Override
    protected void finalize() {
        if (reported.getCount() == 0) return;
        // The JVM has one thread for all finalizers, and a file or a stream may block.
        Background.start(new Runnable() {
            @Override
            public void run() {
                report();
            }
        }, "classweave-exit", Recorder.current());
    }

    private void report() {
        File file = Output.profileFile();
        within(file != null && Destination.isDevice(file) ? DEVICE_MILLIS : FILE_MILLIS, new Runnable() {
            @Override
            public void run() {
                final List<String> lines = Output.finish();
                if (lines.isEmpty()) return;
                within(STREAM_MILLIS, new Runnable() {
                    @Override
                    public void run() {
                        for (String line : lines) Output.say(line);
                    }
                });
            }
        });
        reported.countDown();
    }

    /** Waits for the work no longer than this. */
    private static void within(long millis, Runnable work) {
        Thread thread = Background.start(work, "classweave-output", Recorder.current());
        if (thread != null) join(thread, millis);
    }

    private static void join(Thread thread, long millis) {
        try {
            thread.join(millis);
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        }
    }
}
