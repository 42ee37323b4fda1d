package dev.classweave.runtime;

/**
 * One method on one stack of one thread, and the token that woven code holds while it runs.
 * Recursion makes a new node at each level, so a node is open at most once and can hold its own start time.
 */
final class Node {
    /** Calls below this depth are counted and not timed, which bounds the memory that recursion takes. */
    static final int MAX_DEPTH = 2048;

    final Recorder recorder;
    final Node parent;
    final String owner;
    final String name;
    final String descriptor;
    final int hash;
    /** This node's part in the hashes of its children. */
    final int seed;
    final int depth;

    /** The position in the recorder's table. */
    int slot;
    Node firstChild;
    Node nextSibling;

    long calls;
    long nanos;
    long maxNanos;
    /** The start-to-finish time of suspend calls and futures, for which {@link #nanos} is the running time. */
    long wallNanos;
    boolean suspends;
    /** The sum of the durations of the calls that have ended. */
    long endedNanos;
    /** One such duration plus one, which spares a histogram where there is no other; or zero. */
    long onlyDuration;
    Histogram durations;
    /** Null unless the method may be muted. */
    Gauge gauge;
    /** Set while a probe at a place that calls the method is open, until the method's own probe has met it. */
    boolean awaitsCallee;
    /** Whether the parent is of this very method. */
    final boolean repeatsParent;

    boolean open;
    long start;
    /** Whether the open call is on the timeline. */
    boolean traced;
    /** The suspend call that is running here now. */
    TimedSuspension suspension;

    Node(Recorder recorder, Node parent, String owner, String name, String descriptor, int hash) {
        this.recorder = recorder;
        this.parent = parent;
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.hash = hash;
        this.seed = mix(hash);
        this.depth = parent == null ? 0 : parent.depth + 1;
        repeatsParent =
                parent != null && parent.name == name && parent.owner == owner && parent.descriptor == descriptor;
    }

    /** Takes note of how long one call took from start to finish. */
    void addDuration(long elapsed) {
        if (elapsed > maxNanos) maxNanos = elapsed;
        if (durations == null && onlyDuration == 0) {
            onlyDuration = elapsed + 1;
        } else {
            if (durations == null) durations = Histogram.of(elapsed);
            durations.add(Histogram.bucket(elapsed), 1);
        }
        endedNanos += elapsed;
    }

    static int mix(int value) {
        int product = value * 0x9E3779B9;
        return product ^ product >>> 15;
    }
}
