package dev.classweave.runtime;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * Controls the {@code log} and {@code time} probes from code, for servers and apps that never exit.
 * Any thread may call any method. It acts on the copy of the runtime that the caller's class loader sees.
 */
public final class Probes {
    private static Thread periodic;

    private Probes() {}

    /** Switches all probes on or off, whatever {@code classweave.enabled} says. */
    public static void setEnabled(boolean enabled) {
        Settings.setEnabled(enabled);
    }

    /** Whether probes are on. */
    public static boolean isEnabled() {
        Settings.settle();
        return Settings.state == Settings.ON;
    }

    /** Forgets all counts, times and timeline events. */
    public static void reset() {
        Muting.reset();
        Recorders.reset();
        Timeline.reset();
    }

    /** The table that is printed at exit, as it stands now. */
    public static String table() {
        StringBuilder table = new StringBuilder();
        for (String line : new ProfileText(Recorders.snapshot()).table()) table.append(line).append('\n');
        return table.toString();
    }

    /** Replaces the file with the profile so far. Calls that are still running count with their time until now. */
    public static void writeProfile(File file) throws IOException {
        Output.writeProfile(file);
    }

    /** Replaces the file with the timeline so far. */
    public static void writeTrace(File file) throws IOException {
        Output.writeTrace(file);
    }

    /** Writes the profile again and again from a daemon thread, in place of any earlier such request. */
    public static void writeProfileEvery(final File file, final long interval, final TimeUnit unit) {
        if (file == null || unit.toNanos(interval) <= 0) {
            throw new IllegalArgumentException("a file and a positive interval are needed");
        }
        replacePeriodic(Background.thread(new Runnable() {
            @Override
            public void run() {
                try {
                    while (true) {
                        unit.sleep(interval);
                        Output.writeProfileOrSay(file);
                    }
                } catch (InterruptedException stopped) {
                    // Asked to stop.
                }
            }
        }, "classweave-profile"));
    }

    /** Ends what {@link #writeProfileEvery} began. */
    public static void stopWriting() {
        replacePeriodic(null);
    }

    private static synchronized void replacePeriodic(Thread next) {
        if (periodic != null) periodic.interrupt();
        periodic = next;
        if (next != null) next.start();
    }
}
