package dev.classweave.runtime;

/**
 * One call of a Kotlin suspend function, from its first entry to its outcome, as one action sees it.
 * Only woven code uses it.
 *
 * <p>Such a function returns a marker at each suspension. One with a state machine is entered again to go on, and one
 * that ends in a tail call is not: its callee hands the outcome straight to its caller's continuation. So the call is
 * linked in front of that continuation, where a later entry can find it and the outcome has to pass it.
 * A suspend lambda has its continuation before it is entered, so its call is kept in {@link Unfinished}.
 *
 * <p>Every method takes null for a call that is not being followed.
 */
public abstract class Suspension {
    /** An interned string that tells this action on this function from the others on one chain of continuations. */
    String key;
    /** Set if the call is kept in {@link Unfinished}. */
    Object lambdaEntry;
    private boolean ended;

    Suspension() {}

    /**
     * Runs once, on the thread where the call ends. For a call that ends in a tail callee, what this returns or
     * throws is the outcome that the caller gets.
     */
    abstract Object end(Object result, Throwable thrown) throws Throwable;

    /** Links a call in front of a continuation, and returns the continuation for the function to use. */
    public static Object attach(Suspension call, Object continuation, String key) {
        if (call == null || continuation == null) return continuation;
        call.key = key;
        Recorder recorder = Recorder.current();
        boolean wasBusy = recorder.busy;
        // Kotlin's own classes may have been woven too.
        recorder.busy = true;
        try {
            return Links.of(continuation).link(call, continuation);
        } catch (LinkageError | ClassCastException unseen) {
            return call.unlinked(continuation, unseen);
        } catch (RuntimeException noContext) {
            // It stems from a Java caller that passed null, so it can never be resumed.
            return continuation;
        } finally {
            recorder.busy = wasBusy;
        }
    }

    /** The runtime cannot use this Kotlin library. A probe can do without the end of the call. */
    Object unlinked(Object continuation, Throwable cause) {
        Output.warnOfUnseenKotlin(cause);
        return continuation;
    }

    /** The call that a state machine belongs to. */
    public static Suspension find(Object stateMachine, String key) {
        Recorder recorder = Recorder.current();
        boolean wasBusy = recorder.busy;
        recorder.busy = true;
        try {
            return Links.of(stateMachine).find(stateMachine, key);
        } catch (LinkageError | ClassCastException unseen) {
            return null;
        } finally {
            recorder.busy = wasBusy;
        }
    }

    /** Ties a call to the suspend lambda that it runs. */
    public static void attachToLambda(Suspension call, Object lambda, String key) {
        if (call != null) call.lambdaEntry = Unfinished.put(lambda, key, call);
    }

    /** The call that a suspend lambda is running. */
    public static Suspension findInLambda(Object lambda, String key) {
        return (Suspension) Unfinished.get(lambda, key);
    }

    /** Whether a result is the marker. It goes by the constant's name, which shading and shrinking leave alone. */
    public static boolean suspended(Object result) {
        return result instanceof Enum && ((Enum<?>) result).name().equals("COROUTINE_SUSPENDED");
    }

    /** Ends a probe's call, unless the function has only suspended. */
    public static void returned(Object result, Suspension call) {
        if (call != null && !suspended(result)) call.observe(result, null);
    }

    /** Ends a probe's call. */
    public static void threw(Throwable thrown, Suspension call) {
        if (call != null) call.observe(null, thrown);
    }

    private void observe(Object result, Throwable thrown) {
        try {
            if (claimEnd()) end(result, thrown);
        } catch (Throwable failure) {
            // A probe must not change the outcome.
        }
    }

    /** True the first time. A state machine ends its call itself, and then the outcome passes the link as well. */
    final boolean claimEnd() {
        if (ended) return false;
        ended = true;
        if (lambdaEntry != null) Unfinished.remove(lambdaEntry);
        return true;
    }

    final boolean hasEnded() {
        return ended;
    }
}
