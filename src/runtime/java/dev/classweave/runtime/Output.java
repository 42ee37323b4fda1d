package dev.classweave.runtime;

import java.io.File;
import java.io.IOException;
import java.io.Writer;

/** Writes what was recorded: at exit, at an interval or on request. */
final class Output implements Runnable {
    private static final String DEFAULT_TRACE = "classweave-trace.json";

    private static volatile boolean arranged;
    private static volatile boolean warnedOfKotlin;
    private static volatile boolean profileNamed;
    /** Null for the table. */
    private static volatile File profile;
    /** Null for the default. */
    private static volatile String trace;

    private Output() {}

    /** Runs at each thread's first timed call. */
    static void arrangeForExit(Recorder recorder) {
        // A security manager, the system properties and the values that a new thread inherits can be application code.
        recorder.busy = true;
        try {
            readNames();
            if (!arranged && isFirstToArrange()) addHook();
        } catch (RuntimeException refused) {
            // The JVM is exiting already, or allows no hook. Probes can still write the profile.
        } finally {
            recorder.busy = false;
        }
    }

    /** A program may set the properties late, and Gradle's daemon has them only while a build runs. */
    private static void readNames() {
        if (trace == null) trace = Settings.property("classweave.trace");
        String pattern = profileNamed ? null : Settings.property("classweave.profile");
        if (pattern == null || !isFirstToName()) return;
        try {
            profile = Destination.claim(pattern);
        } finally {
            // After a stack overflow, the next thread tries again.
            profileNamed = profile != null;
        }
    }

    private static synchronized boolean isFirstToName() {
        return !profileNamed && (profileNamed = true);
    }

    private static synchronized boolean isFirstToArrange() {
        return !arranged && (arranged = true);
    }

    private static void addHook() {
        try {
            Runtime.getRuntime().addShutdownHook(thread(new Output(), "classweave-exit"));
        } catch (VirtualMachineError exhausted) {
            arranged = false;
            throw exhausted;
        }
    }

    static Thread thread(Runnable work, String name) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }

    /** The shutdown hook. */
    @Override
    public void run() {
        Recorder.current().busy = true;
        readNames();
        if (profile != null) writeProfileOrSay(profile);
        else for (String line : new ProfileText(Recorders.snapshot()).table()) say(line);
        if (!Timeline.inUse()) return;
        File timeline = Destination.claim(trace == null ? DEFAULT_TRACE : trace);
        try {
            long dropped = writeTrace(timeline);
            if (trace == null) say("classweave: the timeline is in " + timeline);
            if (dropped > 0) say("classweave: the timeline has no room for its " + dropped + " oldest events");
        } catch (IOException | SecurityException failure) {
            say("classweave: cannot write the timeline " + timeline + ": " + failure.getMessage());
        }
    }

    static void writeProfileOrSay(File file) {
        try {
            writeProfile(file);
        } catch (IOException | SecurityException failure) {
            say("classweave: cannot write the profile " + file + ": " + failure.getMessage());
        }
    }

    static void writeProfile(File file) throws IOException {
        final ProfileText text = new ProfileText(Recorders.snapshot());
        Destination.replace(file, new Destination.Content() {
            @Override
            public void write(Writer out) throws IOException {
                text.writeJson(out);
            }
        });
    }

    /** Returns the number of events dropped. */
    static long writeTrace(File file) throws IOException {
        final long[] dropped = {0};
        Destination.replace(file, new Destination.Content() {
            @Override
            public void write(Writer out) throws IOException {
                dropped[0] = Timeline.write(out);
            }
        });
        return dropped[0];
    }

    static void warnOfUnseenKotlin(Throwable cause) {
        if (warnedOfKotlin) return;
        warnedOfKotlin = true;
        say("classweave: suspend calls are followed only until they suspend, because the runtime cannot see their"
                + " Kotlin library (" + cause + ")");
    }

    private static void say(String line) {
        try {
            Sinks.notice(Recorder.current(), line);
        } catch (IOException closed) {
            // There is nowhere left to report it.
        }
    }
}
