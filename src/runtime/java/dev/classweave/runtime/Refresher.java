package dev.classweave.runtime;

import java.io.File;
import java.io.IOException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps the profile's file fresh: at the interval that a property asks for, or else because the class loader may be
 * collected before the JVM exits, and the counts with it. Its thread ends when nothing changes, and the next timed call
 * starts another.
 */
final class Refresher implements Runnable {
    static final String PROPERTY = "classweave.profile.every";
    /** Unasked, the pause starts short, for a loader that lives briefly, and doubles. */
    private static final long FIRST_MILLIS = 20;

    private static final long LONGEST_MILLIS = 5_000;
    /** Unasked, it pauses at least this many times as long as it worked. */
    private static final int RESTS_PER_WORK = 50;

    private static Refresher instance;
    private static volatile boolean isNeedless;

    private final File file;
    /** Zero if none is asked for. */
    private final long askedMillis;

    private long millis;
    private volatile boolean isRunning;
    private boolean isStopped;
    private boolean hasFailed;

    private Refresher(File file, long askedMillis) {
        this.file = file;
        this.askedMillis = askedMillis;
        millis = askedMillis > 0 ? askedMillis : FIRST_MILLIS;
    }

    /** Runs at a thread's first timed call, and at its first one after {@link Recorders#askForSignOfLife}. */
    static void wake(Recorder recorder) {
        if (isNeedless || Output.profileFile() == null) return;
        Refresher refresher = takeTurn();
        if (refresher != null && Background.start(refresher, "classweave-profile", recorder) == null) {
            refresher.isRunning = false;
        }
    }

    /** Null unless a thread is to be started. */
    private static synchronized Refresher takeTurn() {
        if (instance == null) {
            long asked = askedMillis();
            File file = Output.profileFile();
            isNeedless = asked == 0 && (Background.isLoaderPermanent() || Destination.isDevice(file));
            instance = new Refresher(file, asked);
        }
        if (isNeedless || instance.isRunning) return null;
        instance.isRunning = true;
        return instance;
    }

    private static long askedMillis() {
        String text = Settings.property(PROPERTY);
        if (text == null) return 0;
        Headroom.require();
        Matcher duration =
                Pattern.compile("(?i)(\\d{1,9}(?:\\.\\d+)?)\\s*(ms|s|min|h)").matcher(text);
        if (duration.matches()) {
            String unit = duration.group(2).toLowerCase(Locale.ROOT);
            long scale = unit.equals("ms") ? 1 : unit.equals("s") ? 1_000 : unit.equals("min") ? 60_000 : 3_600_000;
            long millis = Math.round(Double.parseDouble(duration.group(1)) * scale);
            if (millis > 0) return millis;
        }
        Output.say("classweave: " + PROPERTY + " is " + Text.json(text)
                + ", and is ignored. It needs a number followed by ms, s, min or h, such as 10s.");
        return 0;
    }

    /** Waits for a write in progress, which must not replace the last one. */
    static void stop() {
        Refresher refresher;
        synchronized (Refresher.class) {
            isNeedless = true;
            refresher = instance;
        }
        if (refresher == null) return;
        synchronized (refresher) {
            refresher.isStopped = true;
        }
    }

    @Override
    public void run() {
        long written = -1;
        while (true) {
            Background.pause(millis);
            long start = System.nanoTime();
            Profile profile = Recorders.snapshot();
            if (profile.progress() == written && !Background.isLoaderPermanent() && retire(written)) return;
            written = profile.progress();
            if (!write(profile)) return;
            long worked = (System.nanoTime() - start) / 1_000_000;
            // The first write also loads classes.
            if (askedMillis == 0 && millis > FIRST_MILLIS) millis = Math.max(millis, RESTS_PER_WORK * worked / 2);
            if (askedMillis == 0) millis = Math.min(2 * millis, Math.max(millis, LONGEST_MILLIS));
        }
    }

    /** Returns false if a call came before the threads had heard of it, and none has started another thread. */
    private boolean retire(long written) {
        isRunning = false;
        Recorders.askForSignOfLife();
        return Recorders.snapshot().progress() == written || takeTurn() == null;
    }

    private boolean write(Profile profile) {
        try {
            synchronized (this) {
                if (isStopped) return false;
                Output.writeProfile(file, profile);
            }
            hasFailed = false;
        } catch (IOException | SecurityException failure) {
            if (!hasFailed) Output.say(Output.cannotWrite(file, failure));
            hasFailed = true;
        }
        return true;
    }
}
