package dev.classweave.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/**
 * Mutes the methods that are too short to measure, for a stretch at a time.
 *
 * <p>Only a clock can notice that a muted method has turned slow, so a thread ends each stretch. It runs only while
 * something is muted, and so holds on to no class loader. This object's monitor guards the tokens.
 */
final class Muting implements Runnable {
    private static final long SHORTEST_STRETCH_MILLIS = 10;
    private static final long LONGEST_STRETCH_MILLIS = 100;
    /** The more methods are on trial after each stretch, the longer the stretches are. */
    private static final int METHODS_PER_MILLI = 10;
    private static final int IDLE_STRETCHES = 5;

    private static volatile Muting instance;

    private final ConcurrentMap<Gauge, Gauge> gauges = new ConcurrentHashMap<>();
    private final List<Muted> tokens = new ArrayList<>();
    private boolean hasClock;

    private Muting() {}

    private static Muting get() {
        Muting known = instance;
        return known != null ? known : create();
    }

    private static synchronized Muting create() {
        if (instance == null) instance = new Muting();
        return instance;
    }

    static Gauge gauge(String owner, String name, String descriptor, int slot, boolean isCall) {
        Gauge fresh = new Gauge(owner, name, descriptor, slot, isCall);
        Gauge known = get().gauges.putIfAbsent(fresh, fresh);
        return known != null ? known : fresh;
    }

    /** Returns false if there can be no clock. */
    static boolean mute(Gauge gauge, Recorder recorder) {
        Muting all = get();
        Muted token = new Muted(gauge);
        if (!all.add(token) && !all.startClock(recorder)) {
            all.endStretch();
            return false;
        }
        return true;
    }

    /** Returns whether there is a clock. If not, the caller must start one. */
    private synchronized boolean add(Muted token) {
        if (token.gauge.muted != null) return true;
        tokens.add(token);
        token.gauge.wasMuted = true;
        token.gauge.muted = token;
        token.publish();
        boolean hadClock = hasClock;
        hasClock = true;
        return hadClock;
    }

    private boolean startClock(Recorder recorder) {
        boolean hasStarted = false;
        try {
            hasStarted = Background.start(this, "classweave-muting", recorder) != null;
        } finally {
            if (!hasStarted) {
                synchronized (this) {
                    hasClock = false;
                }
            }
        }
        return hasStarted;
    }

    /** Every method starts afresh. */
    static void reset() {
        Muting all = get();
        synchronized (all) {
            all.endStretch();
            for (Gauge gauge : all.gauges.keySet()) gauge.reset();
        }
    }

    /** Returns how many methods were muted. */
    private synchronized int endStretch() {
        int count = tokens.size();
        for (int i = 0; i < count; i++) {
            tokens.get(i).expire();
            tokens.get(i).gauge.beginTrial();
        }
        tokens.clear();
        return count;
    }

    @Override
    public void run() {
        long millis = SHORTEST_STRETCH_MILLIS;
        int idle = 0;
        while (true) {
            Background.pause(millis);
            synchronized (this) {
                int count = endStretch();
                idle = count == 0 ? idle + 1 : 0;
                hasClock = idle < IDLE_STRETCHES;
                if (!hasClock) return;
                millis = Math.max(SHORTEST_STRETCH_MILLIS, Math.min(LONGEST_STRETCH_MILLIS, count / METHODS_PER_MILLI));
            }
        }
    }
}
