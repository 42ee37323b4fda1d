package dev.classweave.runtime;

import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;

/** Runs a call's exit hooks when the future that it returned completes. Only woven code uses it. */
public final class HookedFuture implements BiConsumer<Object, Throwable> {
    /** The hooks that this thread attached last. Weak, as the future keeps them for as long as they matter. */
    private static ThreadLocal<WeakReference<HookedFuture>> latest;

    private final CompletableFuture<?> future;
    private final Suspension call;
    /** Completes once the hooks have run, with what they leave for the hooks outside them. */
    private final CompletableFuture<Object> done = new CompletableFuture<>();

    private HookedFuture(CompletableFuture<?> future, Suspension call) {
        this.future = future;
        this.call = call;
    }

    /**
     * The caller keeps the very future that the method returned, so that it can still cancel it. Only application code
     * could tell when another kind of stage completes, so for that the hooks run at once.
     */
    public static void attach(Object result, Suspension call) {
        if (!(result instanceof CompletableFuture)) {
            new HookedFuture(null, call).accept(result, null);
            return;
        }
        CompletableFuture<?> future = (CompletableFuture<?>) result;
        HookedFuture hooks = new HookedFuture(future, call);
        // A future runs its actions in no set order, and inner hooks must come first.
        WeakReference<HookedFuture> reference = latest().get();
        HookedFuture inner = reference == null ? null : reference.get();
        latest().set(new WeakReference<>(hooks));
        boolean follows = inner != null && inner.future == future && !inner.done.isDone();
        (follows ? inner.done : Futures.follower(future)).whenComplete(hooks);
    }

    private static synchronized ThreadLocal<WeakReference<HookedFuture>> latest() {
        if (latest == null) latest = new ThreadLocal<>();
        return latest;
    }

    @Override
    public void accept(Object result, Throwable wrapped) {
        boolean isWrapped =
                wrapped != null && wrapped.getClass() == CompletionException.class && wrapped.getCause() != null;
        Throwable thrown = isWrapped ? wrapped.getCause() : wrapped;
        try {
            done.complete(call.end(result, thrown));
        } catch (Throwable failure) {
            if (failure != thrown) {
                Output.say("classweave: a hook that ran when a future completed threw "
                        + failure.getClass().getName() + ". The future's own result is unchanged.");
            }
            done.completeExceptionally(failure);
        }
    }
}
