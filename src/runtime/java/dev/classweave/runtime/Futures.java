package dev.classweave.runtime;

import java.util.concurrent.CompletableFuture;

/** Watches a future without running application code. Only code that has futures loads this class. */
final class Futures {
    private Futures() {}

    /** A plain future that completes as this one does. A subclass may override any method, and this calls none. */
    static CompletableFuture<Object> follower(CompletableFuture<?> future) {
        return CompletableFuture.anyOf(future, new CompletableFuture<Object>());
    }
}
