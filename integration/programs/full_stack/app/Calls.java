package app;

import java.util.concurrent.CompletableFuture;

/** The tests give each of these methods a probe. */
public final class Calls {
    private Calls() {}

    public static void warmUp(int value) {}

    public static void plain() {}

    public static void with(Object value) {}

    public static CompletableFuture<?> later(CompletableFuture<?> future) {
        return future;
    }
}
