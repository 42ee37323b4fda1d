package dev.classweave.runtime;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * All threads' recorders, and the archive that takes the counts of dead threads and of full trees.
 *
 * <p>This object's monitor guards the archive. A probe that finds it in use carries on and tries again later.
 * It waits only when it is four times over its limit, since memory would otherwise have no bound.
 */
final class Recorders {
    private static final int MIN_SWEEP = 64;

    /** Rises at each reset. Each thread notices and clears its own tree. */
    static volatile int epoch;
    static volatile long resetAt;
    /** Calls that could not be counted for lack of memory. Threads race on it, so it is a lower bound. */
    static volatile long lostCalls;

    private static volatile Recorders instance;

    private final ConcurrentMap<Recorder, Recorder> live = new ConcurrentHashMap<>();
    private final AtomicLong serials = new AtomicLong();
    private final int capacity = Settings.capacity();
    private final int lendable = Settings.treeCapacity();
    private final AtomicInteger lent = new AtomicInteger();
    private volatile long nextSweep = MIN_SWEEP;
    private volatile int sweepEvery = MIN_SWEEP;
    private volatile boolean inUse;
    private Profile archive = new Profile(capacity);

    private Recorders() {}

    private static Recorders get() {
        Recorders known = instance;
        return known != null ? known : create();
    }

    private static synchronized Recorders create() {
        if (instance == null) instance = new Recorders();
        return instance;
    }

    /** The recorder that the same thread registered earlier, or else the given one. */
    static Recorder registeredAs(Recorder fresh) {
        Recorder known = instance == null ? null : instance.live.get(fresh);
        return known != null ? known : fresh;
    }

    static void register(Recorder recorder) {
        Recorders all = get();
        Output.arrangeForExit(recorder);
        long serial = all.serials.incrementAndGet();
        all.live.put(recorder, recorder);
        recorder.serial = serial;
        long overdue = serial - all.nextSweep;
        if (overdue >= 0 && (!all.inUse || overdue >= 4L * all.sweepEvery)) all.sweep();
    }

    /** Doubles a thread's allowance if that takes at most half of what is left in the pool. */
    static boolean lend(Recorder recorder) {
        Recorders all = get();
        int wanted = recorder.allowance;
        int lent = all.lent.get();
        if (wanted > (all.lendable - lent) / 2) return false;
        if (all.lent.compareAndSet(lent, lent + wanted)) recorder.allowance += wanted;
        return true;
    }

    /** Moves the calling thread's counts to the archive. Returns false if that has to wait for another time. */
    static boolean take(Recorder recorder, boolean urgent) {
        Recorders all = get();
        if (all.inUse && !urgent) return false;
        synchronized (all) {
            all.inUse = true;
            try {
                if (recorder.epoch == epoch) all.archive.add(recorder.root, true);
            } finally {
                all.inUse = false;
            }
        }
        return true;
    }

    /** Retires dead threads. It runs once for as many new threads as are alive, so its cost per thread is constant. */
    private synchronized void sweep() {
        if (serials.get() < nextSweep) return;
        inUse = true;
        try {
            for (Iterator<Recorder> each = live.keySet().iterator(); each.hasNext(); ) {
                Recorder recorder = each.next();
                if (recorder.thread.isAlive()) continue;
                if (recorder.epoch == epoch) archive.add(recorder.root, true);
                each.remove();
                lent.addAndGet(Recorder.FREE_NODES - recorder.allowance);
            }
            sweepEvery = Math.max(MIN_SWEEP, live.size());
            nextSweep = serials.get() + sweepEvery;
        } finally {
            inUse = false;
        }
    }

    /** Everything so far, with the time of calls that are still open. Running threads are read as they go. */
    static Profile snapshot() {
        Recorders all = get();
        synchronized (all) {
            all.inUse = true;
            try {
                Profile profile = all.archive.copy();
                for (Node root : roots()) profile.add(root, false);
                profile.lostCalls = lostCalls;
                return profile;
            } finally {
                all.inUse = false;
            }
        }
    }

    /** The trees that have been in use since the last reset. */
    static List<Node> roots() {
        List<Node> roots = new ArrayList<>();
        for (Recorder recorder : get().live.keySet()) {
            if (recorder.epoch == epoch) roots.add(recorder.root);
        }
        return roots;
    }

    static void reset() {
        Recorders all = get();
        synchronized (all) {
            all.archive = new Profile(all.capacity);
            lostCalls = 0;
            resetAt = System.nanoTime();
            epoch++;
        }
    }
}
