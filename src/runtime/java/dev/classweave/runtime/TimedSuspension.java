package dev.classweave.runtime;

/**
 * A timed call of a suspend function. Only woven code uses it.
 *
 * <p>Each stretch between suspensions is timed like an ordinary call on the thread that runs it, and these add up to
 * the running time. A resumed stretch is timed under the suspend calls that wait for it, so that the flame graph
 * shows the stack of the source and a caller's running time includes its callees'.
 */
public final class TimedSuspension extends Suspension {
    /** How many waiting callers are looked at, which keeps deep recursion linear. */
    private static final int MAX_CALLERS = 64;

    private final String owner;
    private final String name;
    private final String descriptor;
    private final long slowNanos;
    private final boolean traced;
    private final long start = System.nanoTime();
    private TimedSuspension caller;
    private boolean counted;

    private TimedSuspension(String owner, String name, String descriptor, long slowNanos, boolean traced) {
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.slowNanos = slowNanos;
        this.traced = traced;
    }

    /** Begins a call, which is logged if it takes longer than {@code slowNanos} from start to finish. */
    public static Suspension begin(String owner, String name, String descriptor, long slowNanos, boolean traced) {
        return Recorder.active() == null ? null : new TimedSuspension(owner, name, descriptor, slowNanos, traced);
    }

    /** Begins a stretch of running. Returns a token for {@link Timing#exit(Object)}. */
    public static Object run(Suspension suspension) {
        if (suspension == null) return null;
        TimedSuspension call = (TimedSuspension) suspension;
        if (call.counted) return call.reopen(MAX_CALLERS);
        call.counted = true;
        Node node = call.open(1);
        if (node != null) call.caller = node.parent.suspension;
        return node;
    }

    /** Returns the outermost node that it opens, whose exit closes them all. */
    private Node reopen(int callers) {
        TimedSuspension waiting = caller;
        Node outer = callers > 0 && waiting != null && !waiting.hasEnded() ? waiting.reopen(callers - 1) : null;
        Node own = open(0);
        return outer != null ? outer : own;
    }

    private Node open(int calls) {
        Node node = Timing.begin(owner, name, descriptor, calls, true);
        if (node == null) return null;
        node.suspends = true;
        node.suspension = this;
        if (traced) Timing.trace(node);
        return node;
    }

    @Override
    Object end(Object result, Throwable thrown) throws Throwable {
        try {
            record(System.nanoTime() - start);
        } catch (VirtualMachineError exhausted) {
            // The call keeps its count and its running time.
        }
        caller = null;
        if (thrown != null) throw thrown;
        return result;
    }

    private void record(long elapsed) {
        Recorder recorder = Recorder.active();
        if (recorder == null) return;
        // Wall time belongs to no stack of this thread, so it is kept beside the outermost calls.
        Node node = recorder.outermost(owner, name, descriptor);
        node.suspends = true;
        if (!isRecursive()) node.wallNanos += elapsed;
        if (elapsed > node.maxNanos) node.maxNanos = elapsed;
        if (traced) Timeline.span(node, start, elapsed);
        if (elapsed > slowNanos) Log.slow(owner, name, descriptor, elapsed);
    }

    private boolean isRecursive() {
        TimedSuspension outer = caller;
        for (int i = 0; i < MAX_CALLERS && outer != null && !outer.hasEnded(); i++, outer = outer.caller) {
            if (outer.name == name && outer.owner == owner && outer.descriptor == descriptor) return true;
        }
        return false;
    }
}
