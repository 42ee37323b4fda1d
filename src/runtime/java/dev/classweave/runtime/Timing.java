package dev.classweave.runtime;

/**
 * The {@code time} probe. Only woven code calls it.
 *
 * <p>A method is named by three interned strings as the class file has them, which costs its constant pool no new
 * text. A token is null for a call that is not being timed.
 *
 * <p>A stack overflow on entry is left to the caller: the call then has neither begun nor been counted, just as if
 * its own frame had not fitted.
 */
public final class Timing {
    /** Calls that could not be counted for lack of memory. Threads race on it, so it is a lower bound. */
    static volatile long lostCalls;

    private Timing() {}

    /** Counts a call and starts its clock. */
    public static Object enter(String owner, String name, String descriptor) {
        return Settings.state == Settings.OFF ? null : begin(owner, name, descriptor, 1, true);
    }

    /** Counts a constructor call and opens nothing, as no handler can cover {@code super(...)}. */
    public static Object count(String owner, String name, String descriptor) {
        return Settings.state == Settings.OFF ? null : begin(owner, name, descriptor, 1, false);
    }

    /** As {@link #enter}, at a place that calls the method. */
    public static Object enterCall(String owner, String name, String descriptor) {
        try {
            Recorder recorder = Recorder.active();
            return recorder == null ? null : recorder.beginCall(recorder.callee(owner, name, descriptor));
        } catch (OutOfMemoryError | LinkageError full) {
            lostCalls++;
            return null;
        }
    }

    /** Starts the clock of a counted constructor, after {@code super(...)}. Returns the token to use from then on. */
    public static Object start(Object counted) {
        if (counted == null) return null;
        Node node = (Node) counted;
        // The tree may have been handed over since, so the node is looked up again.
        return begin(node.owner, node.name, node.descriptor, 0, true);
    }

    static Node begin(String owner, String name, String descriptor, int calls, boolean open) {
        try {
            Recorder recorder = Recorder.active();
            return recorder == null ? null : recorder.begin(recorder.callee(owner, name, descriptor), calls, open);
        } catch (OutOfMemoryError | LinkageError full) {
            lostCalls += calls;
            return null;
        }
    }

    /** Puts the call that has just begun on the timeline. */
    public static void trace(Object token) {
        if (!(token instanceof Node)) return;
        try {
            Timeline.begin((Node) token);
        } catch (VirtualMachineError | LinkageError exhausted) {
            // The call goes on without its event.
        }
    }

    /** Ends a call, by return or by exception. */
    public static void exit(Object token) {
        if (token == null) return;
        Node node = (Node) token;
        try {
            node.recorder.close(node, System.nanoTime());
        } catch (VirtualMachineError | LinkageError exhausted) {
            // The next exit further out closes this call too.
        }
    }

    /** Ends a call, and logs it if it took longer than the limit. */
    public static void exit(Object token, long slowNanos) {
        if (token == null) return;
        Node node = (Node) token;
        try {
            long now = System.nanoTime();
            node.recorder.close(node, now);
            if (now - node.start > slowNanos) Log.slow(node.owner, node.name, node.descriptor, now - node.start);
        } catch (VirtualMachineError | LinkageError exhausted) {
            // As above.
        }
    }
}
