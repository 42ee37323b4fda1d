package dev.classweave.runtime;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/**
 * The unfinished calls that belong to a suspend lambda or a future, which is their holder. It is held weakly, since an
 * abandoned one never ends its call.
 */
final class Unfinished {
    private static final class Key extends WeakReference<Object> {
        private final String action;
        private final int hash;

        Key(Object holder, String action, ReferenceQueue<Object> queue) {
            super(holder, queue);
            this.action = action;
            this.hash = System.identityHashCode(holder);
        }

        @Override
        public boolean equals(Object other) {
            if (!(other instanceof Key)) return false;
            Key that = (Key) other;
            Object holder = get();
            return this == that || holder != null && holder == that.get() && action == that.action;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private static volatile Unfinished instance;

    private final ConcurrentMap<Key, Object> calls = new ConcurrentHashMap<>();
    private final ReferenceQueue<Object> abandoned = new ReferenceQueue<>();

    private Unfinished() {}

    private static synchronized void create() {
        if (instance == null) instance = new Unfinished();
    }

    /** Returns what {@link #remove} takes. */
    static Object put(Object holder, String action, Object call) {
        if (instance == null) create();
        for (Object gone; (gone = instance.abandoned.poll()) != null; ) remove(gone);
        Key key = new Key(holder, action, instance.abandoned);
        instance.calls.put(key, call);
        return key;
    }

    static Object get(Object holder, String action) {
        return instance == null ? null : instance.calls.get(new Key(holder, action, null));
    }

    static void remove(Object entry) {
        instance.calls.remove(entry);
    }
}
