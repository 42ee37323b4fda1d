package dev.classweave.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/**
 * Times a call until the future that it returns completes. Only woven code calls it, and only where there are futures.
 */
public final class TimedFuture implements BiConsumer<Object, Throwable> {
    /** How many callers are looked at, which keeps deep recursion linear. */
    private static final int MAX_CALLERS = 64;

    /** Whether the JDK's classes that follow a future are initialised. Threads race on it, which does no harm. */
    private static boolean hasFollowed;

    private final LastingCall call;
    private final boolean isNested;
    /** Null unless it is among the {@link Unfinished}. */
    private Object entry;
    /** Another call that waits for the same future. */
    private TimedFuture earlier;

    private TimedFuture(LastingCall call, boolean isNested) {
        this.call = call;
        this.isNested = isNested;
    }

    /** Ends the running time of a call. {@code result} is null if it threw. */
    public static void exit(Object result, Object token, long slowNanos, boolean traced) {
        if (!(token instanceof Node)) {
            if (token != null) MutableTiming.exit(token);
            return;
        }
        Node node = (Node) token;
        node.suspends = true;
        Timing.exit(token);
        try {
            LastingCall call =
                    new LastingCall(node.owner, node.name, node.descriptor, slowNanos, traced, node.start, node.gauge);
            TimedFuture timer = new TimedFuture(call, isNested(node, call));
            if (result instanceof CompletableFuture) timer.follow((CompletableFuture<?>) result);
            else timer.accept(null, null);
        } catch (VirtualMachineError exhausted) {
            // The call keeps its count and its running time.
        }
    }

    /** A getter may return one pending future any number of times. Only its first call lasts until that completes. */
    private void follow(CompletableFuture<?> future) {
        boolean isKnownDone = future.getClass() == CompletableFuture.class && future.isDone();
        if (isKnownDone || isFollowed(future)) {
            accept(null, null);
            return;
        }
        if (!hasFollowed) Headroom.require();
        earlier = (TimedFuture) Unfinished.get(future, null);
        entry = Unfinished.put(future, null, this);
        Futures.follower(future).whenComplete(this);
        hasFollowed = true;
    }

    private boolean isFollowed(CompletableFuture<?> future) {
        for (TimedFuture other = (TimedFuture) Unfinished.get(future, null); other != null; other = other.earlier) {
            // A recursive call hands its future to the call outside it, which counts in its place.
            if (other.call.isOf(call.owner, call.name, call.descriptor) && (isNested || !other.isNested)) return true;
        }
        return false;
    }

    private static boolean isNested(Node node, LastingCall call) {
        Node outer = node.parent;
        for (int i = 0; i < MAX_CALLERS && outer != null; i++, outer = outer.parent) {
            if (call.isOf(outer.owner, outer.name, outer.descriptor)) return true;
        }
        return false;
    }

    @Override
    public void accept(Object result, Throwable thrown) {
        if (entry != null) Unfinished.remove(entry);
        call.end(isNested);
    }
}
