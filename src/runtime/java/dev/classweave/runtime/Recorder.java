package dev.classweave.runtime;

/**
 * One thread's probe state: the guard against re-entry, and the tree of the stacks it has timed.
 *
 * <p>Only the thread itself writes here. A call on a known stack stores no reference, so it pays for no garbage
 * collector barrier. A tree that has used up its allowance is handed to {@link Recorders} and begun again.
 */
final class Recorder {
    /** The nodes that any thread may have. More are borrowed from a pool that all threads share. */
    static final int FREE_NODES = 64;

    private static ThreadLocal<Recorder> local;

    final Thread thread = Thread.currentThread();
    /** Set while the runtime may be running application code, whose probes then do nothing. */
    boolean busy;
    /** The {@link Recorders#epoch} that the counts belong to. */
    int epoch = -1;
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
        ThreadLocal<Recorder> known = local;
        Recorder recorder = known == null ? null : known.get();
        return recorder != null ? recorder : create();
    }

    private static Recorder create() {
        ThreadLocal<Recorder> known = local != null ? local : createLocal();
        // Some pools wipe their threads' locals between tasks.
        Recorder recorder = Recorders.registeredAs(new Recorder());
        known.set(recorder);
        return recorder;
    }

    private static synchronized ThreadLocal<Recorder> createLocal() {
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
        if (epoch != Recorders.epoch) renew();
        return child(table[top], topSeed, owner, name, descriptor);
    }

    /** The node for a method called from no timed one. */
    Node outermost(String owner, String name, String descriptor) {
        if (epoch != Recorders.epoch) renew();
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

    /** Starts the clock of a {@link #callee}. Returns null if it lies too deep to be timed. */
    Node open(Node node) {
        if (node.depth > Node.MAX_DEPTH) return null;
        node.start = System.nanoTime();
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
        if (elapsed > node.maxNanos) node.maxNanos = elapsed;
        top = node.parent.slot;
        topSeed = node.parent.seed;
        if (node.suspends) node.suspension = null;
        if (node.traced) Timeline.end(node, elapsed);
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

    /** Runs at the thread's first timed call, and at its first one after each reset. */
    private void renew() {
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
            node.calls = node.nanos = node.maxNanos = node.wallNanos = 0;
            node.start = reset;
        }
        epoch = current;
    }

    /** By thread identity: {@code Thread.equals} may be application code. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Recorder && ((Recorder) other).thread == thread;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(thread);
    }
}
