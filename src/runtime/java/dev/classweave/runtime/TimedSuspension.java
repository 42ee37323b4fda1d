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
    /** No slot has this number. */
    private static final int EXACT = 1 << 16;

    private final LastingCall call;
    private TimedSuspension caller;
    private boolean counted;

    private TimedSuspension(LastingCall call) {
        this.call = call;
    }

    /**
     * Begins a call, which is logged if it takes longer than {@code slowNanos} from start to finish. The slot is as for
     * {@link MutableTiming}, or {@link #EXACT}.
     */
    public static Suspension begin(
            String owner, String name, String descriptor, long slowNanos, boolean traced, int slot) {
        Muted muted = slot == EXACT ? null : Muted.at(slot);
        if (muted != null && muted.gauge.is(owner, name, descriptor)) return null;
        try {
            if (Recorder.active() == null) return null;
            Gauge gauge = slot == EXACT ? null : Muting.gauge(owner, name, descriptor, slot, false);
            if (gauge != null && gauge.muted != null) return null;
            return new TimedSuspension(
                    new LastingCall(owner, name, descriptor, slowNanos, traced, System.nanoTime(), gauge));
        } catch (OutOfMemoryError full) {
            Timing.lostCalls++;
            return null;
        }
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
        Node node = Timing.begin(call.owner, call.name, call.descriptor, calls, true);
        if (node == null) return null;
        node.suspends = true;
        node.suspension = this;
        if (call.traced) Timing.trace(node);
        return node;
    }

    @Override
    Object end(Object result, Throwable thrown) throws Throwable {
        call.end(isRecursive());
        caller = null;
        if (thrown != null) throw thrown;
        return result;
    }

    private boolean isRecursive() {
        TimedSuspension outer = caller;
        for (int i = 0; i < MAX_CALLERS && outer != null && !outer.hasEnded(); i++, outer = outer.caller) {
            if (outer.call.isOf(call.owner, call.name, call.descriptor)) return true;
        }
        return false;
    }
}
