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
final class Recorders implements Runnable {
    private static final int MIN_SWEEP = 64;
    /** With more recorders than this, a thread sweeps too, since no new thread may come to do it. */
    private static final int CROWD = 512;
    private static final long SAMPLE_MILLIS = 50;
    private static final int SAMPLE = 128;

    /** Rises at each reset. Each thread notices and clears its own tree. */
    static volatile int epoch;
    /** Rises whenever each thread is to take the slow path once. */
    static volatile int signal;
    static volatile long resetAt;
    private static volatile Recorders instance;
    /** Whether a thread has been through the whole of the timer's set-up. */
    private static volatile boolean isSetUp;

    private final ConcurrentMap<Recorder, Recorder> live = new ConcurrentHashMap<>();
    private final AtomicLong serials = new AtomicLong();
    private final int capacity = Settings.capacity();
    private final int lendable = Settings.treeCapacity() / 2;
    private final AtomicInteger lent = new AtomicInteger();
    private volatile long nextSweep = MIN_SWEEP;
    private volatile int sweepEvery = MIN_SWEEP;
    private volatile boolean inUse;
    private final AtomicInteger sweepers = new AtomicInteger();
    /** Tells the profiles of this run, since the last reset, from all others. */
    private String run = newRun();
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
        if (!isSetUp) Headroom.require();
        Recorders all = get();
        Exit.arrange(recorder);
        long serial = all.serials.incrementAndGet();
        all.live.put(recorder, recorder);
        recorder.serial = serial;
        isSetUp = true;
        long overdue = serial - all.nextSweep;
        if (overdue >= 0 && (!all.inUse || overdue >= 4L * all.sweepEvery)) all.sweepIfDue();
        if (all.sweepers.get() == 0 && all.sweepEvery > CROWD && all.sweepers.compareAndSet(0, 1)) {
            if (Background.start(all, "classweave-sweeper", recorder) == null) all.sweepers.set(0);
        }
    }

    private static String newRun() {
        return Long.toHexString(System.currentTimeMillis()) + "-" + Long.toHexString(System.nanoTime());
    }

    /** Has each thread tell the {@link Refresher} of its next timed call. */
    static synchronized void askForSignOfLife() {
        signal++;
    }

    @Override
    public void run() {
        while (sweepEvery > CROWD) {
            Background.pause(SAMPLE_MILLIS);
            if (areManyDead()) sweep();
        }
        sweepers.set(0);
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

    /** The map's order has nothing to do with age, so its first few entries are a fair sample. */
    private boolean areManyDead() {
        int dead = 0;
        Iterator<Recorder> each = live.keySet().iterator();
        for (int i = 0; i < SAMPLE && each.hasNext(); i++) dead += each.next().thread() == null ? 1 : 0;
        return dead >= SAMPLE / 8 || live.size() < SAMPLE;
    }

    /** It runs once for as many new threads as are alive, so its cost per thread is constant. */
    private synchronized void sweepIfDue() {
        if (serials.get() >= nextSweep) sweep();
    }

    /** Retires dead threads. */
    private synchronized void sweep() {
        inUse = true;
        try {
            for (Iterator<Recorder> each = live.keySet().iterator(); each.hasNext(); ) {
                Recorder recorder = each.next();
                if (recorder.thread() != null) continue;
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
                profile.lostCalls = Timing.lostCalls;
                profile.run = all.run;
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
            all.run = newRun();
            Timing.lostCalls = 0;
            resetAt = System.nanoTime();
            epoch++;
        }
        askForSignOfLife();
    }
}
