package dev.classweave.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts merged from many trees: exact totals for each method, and the stacks that took longest.
 * Not safe for use by two threads at once.
 */
final class Profile {
    /** One method's totals. It is its own key. */
    static final class Method {
        final String owner;
        final String name;
        final String descriptor;
        long calls;
        /** Without the calls that lie inside another call of the same method. */
        long runningNanos;
        long selfNanos;
        long maxNanos;
        long wallNanos;
        boolean suspends;
        boolean wasMuted;
        long endedNanos;
        /** Null if no call has ended. */
        Histogram durations;
        /** Where the walk of a tree last met this method outside any other call of it. */
        int outermostDepth;
        int index;

        Method(String owner, String name, String descriptor) {
            this.owner = owner;
            this.name = name;
            this.descriptor = descriptor;
        }

        /** An unfinished suspend call has no wall time yet, and a call that began muted has only part of its time. */
        long totalNanos() {
            return Math.max(Math.max(runningNanos, wallNanos), wasMuted ? maxNanos : 0);
        }

        Histogram durations(long typicalNanos) {
            if (durations == null) durations = Histogram.of(typicalNanos);
            return durations;
        }

        @Override
        public boolean equals(Object other) {
            if (!(other instanceof Method)) return false;
            Method that = (Method) other;
            return name.equals(that.name) && owner.equals(that.owner) && descriptor.equals(that.descriptor);
        }

        @Override
        public int hashCode() {
            return (owner.hashCode() * 31 + name.hashCode()) * 31 + descriptor.hashCode();
        }
    }

    /** One box of the flame graph. It is its own key. */
    static final class Stack {
        final Stack parent;
        final Method method;
        final int hash;
        long totalNanos;
        long selfNanos;
        int index;

        Stack(Stack parent, Method method) {
            this.parent = parent;
            this.method = method;
            this.hash = ((parent == null ? 0 : parent.hash) + method.hashCode()) * 0x9E3779B9;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Stack && ((Stack) other).parent == parent && ((Stack) other).method == method;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    final Map<Method, Method> methods = new HashMap<>();
    /** Parents come before their children. */
    List<Stack> stacks = new ArrayList<>();
    long droppedStacks;
    long deepCalls;
    long lostCalls;
    String run;

    private final int capacity;
    private Map<Stack, Stack> known = new HashMap<>();
    /** The stack at each depth of the walk in progress. */
    private final Stack[] path = new Stack[Node.MAX_DEPTH + 2];

    Profile(int capacity) {
        this.capacity = capacity;
    }

    /** Adds a thread's tree. With {@code move}, the tree is left holding only what has not been added. */
    void add(Node root, boolean move) {
        long now = System.nanoTime();
        Node node = root.firstChild;
        while (node != null) {
            add(node, now, move);
            Node next = node.firstChild;
            for (; next == null && node != root; node = node.parent) next = node.nextSibling;
            node = next;
        }
        if (stacks.size() > capacity) prune();
    }

    private void add(Node node, long now, boolean move) {
        Method method = method(node.owner, node.name, node.descriptor);
        Stack parent = path[node.depth - 1];
        Stack stack = stack(parent, method);
        addDurations(node, method, move);
        // No calls from here on: a stack overflow must find each node either wholly moved or untouched.
        path[node.depth] = stack;
        int outermost = method.outermostDepth;
        boolean nested = outermost > 0 && outermost < node.depth && path[outermost].method == method;
        long closed = node.nanos;
        long open = node.open && now - node.start > 0 ? now - node.start : 0;
        long nanos = closed + open;
        long longest = open > node.maxNanos ? open : node.maxNanos;
        if (!nested) {
            method.outermostDepth = node.depth;
            method.runningNanos += nanos;
        }
        method.calls += node.calls;
        method.selfNanos += nanos;
        method.wallNanos += node.wallNanos;
        method.suspends |= node.suspends;
        method.wasMuted |= node.gauge != null && node.gauge.wasMuted;
        if (longest > method.maxNanos) method.maxNanos = longest;
        stack.totalNanos += nanos;
        stack.selfNanos += nanos;
        if (parent != null) {
            parent.selfNanos -= nanos;
            parent.method.selfNanos -= nanos;
        }
        if (node.depth > Node.MAX_DEPTH) deepCalls += node.calls;
        if (move) {
            node.calls = node.wallNanos = 0;
            // Closing adds the whole call, of which this much has been added already.
            node.nanos = -open;
        }
    }

    /** A stack overflow here loses a node's durations rather than count them twice. */
    private static void addDurations(Node node, Method method, boolean move) {
        long only = node.onlyDuration - 1;
        Histogram others = node.durations;
        long sum = node.endedNanos;
        if (move) {
            node.onlyDuration = node.endedNanos = 0;
            node.durations = null;
        }
        if (only < 0) return;
        method.durations(only).add(Histogram.bucket(only), 1);
        if (others != null) method.durations.addAll(others);
        method.endedNanos += sum;
    }

    /** Differs after any call has begun, and while any is running. */
    long progress() {
        long sum = 0;
        for (Method method : methods.keySet()) sum += method.calls + method.runningNanos + method.wallNanos;
        return sum;
    }

    private Method method(String owner, String name, String descriptor) {
        Method fresh = new Method(owner, name, descriptor);
        Method method = methods.get(fresh);
        if (method != null) return method;
        methods.put(fresh, fresh);
        return fresh;
    }

    private Stack stack(Stack parent, Method method) {
        Stack fresh = new Stack(parent, method);
        Stack stack = known.get(fresh);
        if (stack != null) return stack;
        stacks.add(fresh);
        known.put(fresh, fresh);
        return fresh;
    }

    /** Keeps the slowest stacks. The time of the others stays in their parents' totals. */
    private void prune() {
        long[] totals = new long[stacks.size()];
        for (int i = 0; i < totals.length; i++) totals[i] = stacks.get(i).totalNanos;
        Arrays.sort(totals);
        long cut = totals[totals.length - capacity / 2 - 1];
        List<Stack> kept = new ArrayList<>();
        Map<Stack, Stack> keptKeys = new HashMap<>();
        for (Stack stack : stacks) {
            if (stack.totalNanos <= cut || stack.parent != null && !keptKeys.containsKey(stack.parent)) continue;
            kept.add(stack);
            keptKeys.put(stack, stack);
        }
        droppedStacks += totals.length - kept.size();
        stacks = kept;
        known = keptKeys;
    }

    Profile copy() {
        Profile copy = new Profile(capacity);
        copy.droppedStacks = droppedStacks;
        copy.deepCalls = deepCalls;
        for (Method method : methods.keySet()) {
            Method twin = copy.method(method.owner, method.name, method.descriptor);
            twin.calls = method.calls;
            twin.runningNanos = method.runningNanos;
            twin.selfNanos = method.selfNanos;
            twin.maxNanos = method.maxNanos;
            twin.wallNanos = method.wallNanos;
            twin.suspends = method.suspends;
            twin.wasMuted = method.wasMuted;
            twin.endedNanos = method.endedNanos;
            if (method.durations != null) twin.durations(method.maxNanos).addAll(method.durations);
        }
        for (Stack stack : stacks) {
            stack.index = copy.stacks.size();
            Stack parent = stack.parent == null ? null : copy.stacks.get(stack.parent.index);
            Stack twin = new Stack(parent, copy.methods.get(stack.method));
            twin.totalNanos = stack.totalNanos;
            twin.selfNanos = stack.selfNanos;
            copy.stacks.add(twin);
            copy.known.put(twin, twin);
        }
        return copy;
    }
}
