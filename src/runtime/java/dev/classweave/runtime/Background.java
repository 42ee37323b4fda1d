package dev.classweave.runtime;

import java.security.AccessController;
import java.security.PrivilegedAction;

/** The runtime's own threads. Each ends when it has nothing to do, since it keeps the runtime's class loader alive. */
final class Background implements Runnable {
    private final Runnable work;

    private Background(Runnable work) {
        this.work = work;
    }

    /** Returns null if no thread can be had. {@code caller} is the recorder of the calling thread. */
    static Thread start(Runnable work, String name, Recorder caller) {
        // A security manager and the values that a new thread inherits can be application code.
        boolean wasBusy = caller.busy;
        caller.busy = true;
        try {
            Headroom.require();
            Thread thread = thread(work, name);
            thread.start();
            return thread;
        } catch (RuntimeException | VirtualMachineError refused) {
            return null;
        } finally {
            caller.busy = wasBusy;
        }
    }

    /** It is in the topmost group, so that a program which counts or interrupts its own threads does not meet it. */
    static Thread thread(final Runnable work, final String name) {
        // Before Java 24 a thread would otherwise keep the class loaders of all the code that is on the stack now.
        Thread thread = AccessController.doPrivileged(new PrivilegedAction<Thread>() {
            @Override
            public Thread run() {
                return new Thread(topGroup(), new Background(work), name);
            }
        });
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }

    static ThreadGroup topGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) group = group.getParent();
        return group;
    }

    /** An interrupt only shortens it. */
    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException ignored) {
            // Each thread ends by itself.
        }
    }

    /** Whether the runtime's class loader lasts as long as the process. */
    static boolean isLoaderPermanent() {
        ClassLoader own = Background.class.getClassLoader();
        for (ClassLoader loader = ClassLoader.getSystemClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader == own) return true;
        }
        return own == null || "Dalvik".equals(Settings.property("java.vm.name"));
    }

    @Override
    public void run() {
        while (true) {
            try {
                Recorder recorder = Recorder.current();
                recorder.busy = true;
                work.run();
                recorder.busy = false;
                return;
            } catch (OutOfMemoryError full) {
                // The program may free some, and its handler for uncaught exceptions must not hear of this.
                pause(100);
            }
        }
    }
}
