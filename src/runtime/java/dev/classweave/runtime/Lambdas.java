package dev.classweave.runtime;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** The unfinished calls of suspend lambdas. Lambdas are held weakly, since an abandoned one never ends its call. */
final class Lambdas {
    private static final class Key extends WeakReference<Object> {
        private final String action;
        private final int hash;

        Key(Object lambda, String action, ReferenceQueue<Object> queue) {
            super(lambda, queue);
            this.action = action;
            this.hash = System.identityHashCode(lambda);
        }

        @Override
        public boolean equals(Object other) {
            if (!(other instanceof Key)) return false;
            Key that = (Key) other;
            Object lambda = get();
            return this == that || lambda != null && lambda == that.get() && action == that.action;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private static volatile Lambdas instance;

    private final ConcurrentMap<Key, Suspension> calls = new ConcurrentHashMap<>();
    private final ReferenceQueue<Object> abandoned = new ReferenceQueue<>();

    private Lambdas() {}

    private static synchronized void create() {
        if (instance == null) instance = new Lambdas();
    }

    /** Returns what {@link #remove} takes. */
    static Object put(Object lambda, String action, Suspension call) {
        if (instance == null) create();
        for (Object gone; (gone = instance.abandoned.poll()) != null; ) remove(gone);
        Key key = new Key(lambda, action, instance.abandoned);
        instance.calls.put(key, call);
        return key;
    }

    static Suspension get(Object lambda, String action) {
        return instance == null ? null : instance.calls.get(new Key(lambda, action, null));
    }

    static void remove(Object entry) {
        instance.calls.remove(entry);
    }
}
