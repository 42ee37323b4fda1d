package dev.classweave.runtime;

/**
 * How long one method's recent calls took, on all threads. It is its own key.
 * Threads race on the counts, which can only delay a verdict.
 */
final class Gauge {
    /** A verdict takes this many calls. */
    private static final int WINDOW = 1024;
    /** A probe costs about 0.1 microseconds, which is 2% of this. */
    private static final long SHORT_NANOS = 5_000;
    /** A method that spends most of its time in calls this long is not muted, however many short ones it has. */
    static final long LONG_NANOS = 50_000;

    private static final int MOST_WINDOWS_OWED = 64;
    /** After each stretch of being muted, this many calls are timed, and added to those that it was muted for. */
    private static final int TRIAL = 2;

    final String owner;
    final String name;
    final String descriptor;
    final int slot;
    /** Whether the probe is at the places that call the method. */
    final boolean isCall;
    /** Null while it is timed. */
    volatile Muted muted;
    /** Whether some of its calls since the last reset were not counted. */
    boolean wasMuted;
    private long nanos;
    private long longNanos;
    private int calls;
    /** Rises each time that a stretch ends during a long call of it, and falls with each stretch. */
    private int distrust;
    /** How many full windows the sums hold. */
    private int fullWindows;
    /** How many more windows must pass before the next verdict. */
    private int windowsOwed;

    Gauge(String owner, String name, String descriptor, int slot, boolean isCall) {
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.slot = slot;
        this.isCall = isCall;
    }

    void add(long elapsed, Recorder recorder) {
        nanos += elapsed;
        if (elapsed >= LONG_NANOS) longNanos += elapsed;
        if (++calls < WINDOW || muted != null) return;
        calls = 0;
        int count = Math.max(1, ++fullWindows);
        if (windowsOwed-- > 0) return;
        // They are judged as one, since a pause of the collector makes a long call in some window of any method.
        nanos /= count;
        longNanos /= count;
        fullWindows = windowsOwed = 0;
        if (nanos >= WINDOW * SHORT_NANOS || 2 * longNanos > nanos) windowsOwed = distrust;
        else if (Muting.mute(this, recorder)) return;
        forget();
    }

    /** The end of a stretch is a sample in time, so it tends to fall in the calls that take most of that. */
    void noteLongCall() {
        distrust = Math.min(MOST_WINDOWS_OWED, 4 * distrust + 2);
        windowsOwed = distrust;
    }

    /** Makes the next verdict rest on a whole window of new calls. */
    void timeOneWindow() {
        if (fullWindows == 0 && calls >= WINDOW - TRIAL) forget();
    }

    void beginTrial() {
        calls = WINDOW - TRIAL;
        distrust /= 2;
        muted = null;
    }

    void reset() {
        forget();
        distrust = windowsOwed = 0;
        wasMuted = false;
    }

    private void forget() {
        calls = fullWindows = 0;
        nanos = longNanos = 0;
    }

    /** The strings are interned. */
    boolean is(String owner, String name, String descriptor) {
        return this.name == name && this.owner == owner && this.descriptor == descriptor;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Gauge && ((Gauge) other).slot == slot && ((Gauge) other).is(owner, name, descriptor);
    }

    @Override
    public int hashCode() {
        return owner.hashCode() * 31 + slot;
    }
}
