package dev.classweave.runtime;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/** Writes what was recorded: at exit, at an interval or on request. */
final class Output {
    private static final String DEFAULT_PROFILE = "classweave-profile.json";
    private static final String DEFAULT_TRACE = "classweave-trace.json";

    private static volatile boolean warnedOfKotlin;
    private static volatile boolean profileNamed;
    /** Null for the table. */
    private static volatile File profile;
    /** Null for the default. */
    private static volatile String trace;

    private Output() {}

    /** A program may set the properties late, and Gradle's daemon has them only while a build runs. */
    static void readNames() {
        if (trace == null) trace = Settings.property("classweave.trace");
        String pattern = profileNamed ? null : Settings.property("classweave.profile");
        if (pattern == null && !profileNamed && Settings.property(Refresher.PROPERTY) != null) pattern = DEFAULT_PROFILE;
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

    /** Null if none is named. */
    static File profileFile() {
        return profile;
    }

    /** Writes the files for the last time. Returns the lines to print. */
    static List<String> finish() {
        readNames();
        Refresher.stop();
        List<String> lines = new ArrayList<>();
        try {
            if (profile != null) writeProfile(profile);
            else lines.addAll(new ProfileText(Recorders.snapshot()).table());
        } catch (IOException | SecurityException failure) {
            lines.add(cannotWrite(profile, failure));
        }
        if (!Timeline.inUse()) return lines;
        File timeline = Destination.claim(trace == null ? DEFAULT_TRACE : trace);
        try {
            long dropped = writeTrace(timeline);
            if (trace == null) lines.add("classweave: the timeline is in " + timeline);
            if (dropped > 0) {
                lines.add("classweave: the timeline was full, so its " + dropped + " oldest events were dropped."
                        + " Trace fewer methods to keep them.");
            }
        } catch (IOException | SecurityException failure) {
            lines.add("classweave: cannot write the timeline " + timeline + ": " + failure.getMessage());
        }
        return lines;
    }

    static String cannotWrite(File file, Exception failure) {
        return "classweave: cannot write the profile " + file + ": " + failure.getMessage();
    }

    static void writeProfileOrSay(File file) {
        try {
            writeProfile(file);
        } catch (IOException | SecurityException failure) {
            say(cannotWrite(file, failure));
        }
    }

    static void writeProfile(File file) throws IOException {
        writeProfile(file, Recorders.snapshot());
    }

    static void writeProfile(File file, Profile recorded) throws IOException {
        final ProfileText text = new ProfileText(recorded);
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
        say("classweave: calls of suspend functions are followed only until they suspend, because classweave's"
                + " runtime cannot load the Kotlin library (" + cause + "). Put both in the same class loader.");
    }

    static void say(String line) {
        try {
            Sinks.notice(Recorder.current(), line);
        } catch (IOException closed) {
            // There is nowhere left to report it.
        }
    }
}
