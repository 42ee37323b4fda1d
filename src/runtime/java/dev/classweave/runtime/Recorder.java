package dev.classweave.runtime;

import java.lang.ref.WeakReference;

/**
 * One thread's probe state: the guard against re-entry, and the tree of the stacks it has timed.
 *
 * <p>Only the thread itself writes here. A call on a known stack stores no reference, so it pays for no garbage
 * collector barrier. A tree that has used up its allowance is handed to {@link Recorders} and begun again.
 */
final class Recorder {
    /** The nodes that any thread may have. More are borrowed from a pool that all threads share. */
    static final int FREE_NODES = 64;

    /** Weak, or a thread that outlives the runtime's class loader would keep it alive. */
    private static ThreadLocal<WeakReference<Recorder>> local;

    private final WeakReference<Thread> thread = new WeakReference<>(Thread.currentThread());
    private final int hash = System.identityHashCode(Thread.currentThread());
    /** Set while the runtime may be running application code, whose probes then do nothing. */
    boolean busy;
    /** The {@link Recorders#epoch} that the counts belong to. */
    int epoch = -1;
    /** The last {@link Recorders#signal} that it has acted on. */
    private int signal = -1;
    /** When a clock was last started or stopped. */
    private long lastEvent;
    /** Names the thread on the timeline; 0 until it is registered. */
    long serial;
    int allowance = FREE_NODES;
    Node root;

    /** Every node, by open addressing on its parent and method. */
    private Node[] table;
    private int size;
    /** The slot of the innermost open node. */
    private int top;
    /** That node's seed, kept here so that finding a child need not wait for the node to be loaded. */
    private int topSeed;

    /** The calling thread's recorder, or null when probes must do nothing. */
    static Recorder active() {
        int state = Settings.state;
        if (state == Settings.OFF) return null;
        Recorder recorder = current();
        if (recorder.busy) return null;
        return state == Settings.ON || recorder.settle() ? recorder : null;
    }

    static Recorder current() {
        ThreadLocal<WeakReference<Recorder>> known = local;
        WeakReference<Recorder> reference = known == null ? null : known.get();
        Recorder recorder = reference == null ? null : reference.get();
        return recorder != null ? recorder : create();
    }

    private static Recorder create() {
        ThreadLocal<WeakReference<Recorder>> known = local != null ? local : createLocal();
        // Some pools wipe their threads' locals between tasks.
        Recorder recorder = Recorders.registeredAs(new Recorder());
        known.set(new WeakReference<>(recorder));
        return recorder;
    }

    private static synchronized ThreadLocal<WeakReference<Recorder>> createLocal() {
        if (local == null) local = new ThreadLocal<>();
        return local;
    }

    private boolean settle() {
        busy = true;
        try {
            Settings.settle();
        } finally {
            busy = false;
        }
        return Settings.state == Settings.ON;
    }

    /** The node for a method called now. */
    Node callee(String owner, String name, String descriptor) {
        if (signal != Recorders.signal) renew();
        return child(table[top], topSeed, owner, name, descriptor);
    }

    /** The node for a method called from no timed one. */
    Node outermost(String owner, String name, String descriptor) {
        if (signal != Recorders.signal) renew();
        return child(root, root.seed, owner, name, descriptor);
    }

    /** The strings are interned, so identity compares them. */
    private Node child(Node parent, int seed, String owner, String name, String descriptor) {
        int hash = seed + Node.mix(owner.hashCode() * 31 + name.hashCode());
        Node[] nodes = table;
        for (int slot = hash; ; slot++) {
            Node node = nodes[slot & nodes.length - 1];
            if (node == null) return add(new Node(this, parent, owner, name, descriptor, hash));
            if (node.parent == parent && node.name == name && node.owner == owner && node.descriptor == descriptor) {
                return node;
            }
        }
    }

    /** Counts calls of a {@link #callee}, and returns its token. */
    Node begin(Node node, int calls, boolean opens) {
        if (node.repeatsParent && node.parent.awaitsCallee) {
            node.parent.awaitsCallee = false;
            return null;
        }
        node.awaitsCallee = false;
        Node token = opens ? open(node) : node;
        node.calls += calls;
        return token;
    }

    /** The same for a place that calls it. */
    Node beginCall(Node node) {
        node.awaitsCallee = true;
        Node token = open(node);
        node.calls++;
        return token;
    }

    /** Adds a call that began while its method was muted. Of its time, what no other probe has had is known. */
    void addLateCall(Gauge gauge, long since, long now) {
        Node node = callee(gauge.owner, gauge.name, gauge.descriptor);
        node.gauge = gauge;
        // The method that was called may have counted it too.
        if (!gauge.isCall) node.calls++;
        node.nanos += lastEvent - since > 0 && lastEvent != 0 ? now - lastEvent : now - since;
        lastEvent = now;
        node.addDuration(now - since);
    }

    /** Starts the clock of a {@link #callee}. Returns null if it lies too deep to be timed. */
    private Node open(Node node) {
        if (node.depth > Node.MAX_DEPTH) return null;
        node.start = lastEvent = System.nanoTime();
        node.open = true;
        top = node.slot;
        topSeed = node.seed;
        return node;
    }

    /** Stops the clock of a node, and of any still open above it. */
    void close(Node node, long now) {
        while (top != node.slot && node.open) closeTop(table[top], now);
        if (node.open) closeTop(node, now);
    }

    private void closeTop(Node node, long now) {
        long elapsed = now - node.start;
        node.open = false;
        node.nanos += elapsed;
        lastEvent = now;
        top = node.parent.slot;
        topSeed = node.parent.seed;
        if (node.suspends) node.suspension = null;
        if (node.traced) Timeline.end(node, elapsed);
        if (!node.suspends) end(node, elapsed);
    }

    /** Takes note of a call that has ended. */
    void end(Node node, long elapsed) {
        node.addDuration(elapsed);
        if (node.gauge != null) node.gauge.add(elapsed, this);
    }

    private Node add(Node node) {
        int full = allowance + 2 * table[top].depth;
        boolean taken = size >= full && !Recorders.lend(this) && Recorders.take(this, size >= 4 * full);
        if (taken) rebuild(table.length, true);
        if (2 * size >= table.length) rebuild(2 * table.length, false);
        int slot = node.hash & table.length - 1;
        while (table[slot] != null) slot = slot + 1 & table.length - 1;
        node.slot = slot;
        table[slot] = node;
        size++;
        node.nextSibling = node.parent.firstChild;
        node.parent.firstChild = node;
        return node;
    }

    /** Makes no call, so that a stack overflow cannot leave it half done. */
    private void rebuild(int length, boolean openOnly) {
        Node innermost = table[top];
        Node[] rebuilt = new Node[length];
        size = 0;
        for (Node node : table) {
            if (node == null || openOnly && !node.open) continue;
            int slot = node.hash & length - 1;
            while (rebuilt[slot] != null) slot = slot + 1 & length - 1;
            rebuilt[slot] = node;
            node.slot = slot;
            size++;
        }
        table = rebuilt;
        top = innermost.slot;
        topSeed = innermost.seed;
        if (!openOnly) return;
        for (Node node = innermost, child = null; node != null; child = node, node = node.parent) {
            node.firstChild = child;
            node.nextSibling = null;
        }
    }

    /** Runs at the thread's first timed call, and at its first one after each signal. */
    private void renew() {
        int latest = Recorders.signal;
        if (epoch != Recorders.epoch) restart();
        busy = true;
        try {
            Refresher.wake(this);
        } finally {
            busy = false;
        }
        if (Exit.hasSettled(lastEvent)) signal = latest;
    }

    private void restart() {
        int current = Recorders.epoch;
        if (table == null) {
            root = new Node(this, null, null, null, null, 0);
            root.open = true;
            table = new Node[] {root, null, null, null, null, null, null, null};
            size = 1;
        }
        if (serial == 0) Recorders.register(this);
        rebuild(table.length, true);
        long reset = Recorders.resetAt;
        for (Node node = table[top]; node != root; node = node.parent) {
            node.calls = node.nanos = node.maxNanos = node.wallNanos = node.endedNanos = node.onlyDuration = 0;
            node.durations = null;
            node.start = reset;
        }
        epoch = current;
    }

    /** Null once the thread has ended. */
    Thread thread() {
        Thread known = thread.get();
        return known != null && known.isAlive() ? known : null;
    }

    /** By thread identity: {@code Thread.equals} may be application code. */
    @Override
    public boolean equals(Object other) {
        Thread own = thread.get();
        return other == this || other instanceof Recorder && own != null && ((Recorder) other).thread.get() == own;
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
