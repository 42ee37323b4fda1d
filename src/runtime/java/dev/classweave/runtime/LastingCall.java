package dev.classweave.runtime;

/** A call that may end after its method has returned, and on another thread: a suspend call, or a future. */
final class LastingCall {
    final String owner;
    final String name;
    final String descriptor;
    final boolean traced;
    private final long slowNanos;
    private final long start;
    /** Null unless the method may be muted. */
    private final Gauge gauge;

    LastingCall(String owner, String name, String descriptor, long slowNanos, boolean traced, long start, Gauge gauge) {
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.slowNanos = slowNanos;
        this.traced = traced;
        this.start = start;
        this.gauge = gauge;
    }

    /** The strings are interned. */
    boolean isOf(String owner, String name, String descriptor) {
        return this.name == name && this.owner == owner && this.descriptor == descriptor;
    }

    /** {@code isNested} says that it lies within another call of the same method. */
    void end(boolean isNested) {
        try {
            long elapsed = System.nanoTime() - start;
            Recorder recorder = Recorder.active();
            if (recorder == null) return;
            // Wall time belongs to no stack of this thread, so it is kept beside the outermost calls.
            Node node = recorder.outermost(owner, name, descriptor);
            node.suspends = true;
            node.gauge = gauge;
            if (!isNested) node.wallNanos += elapsed;
            recorder.end(node, elapsed);
            if (traced) Timeline.span(node, start, elapsed);
            if (elapsed > slowNanos) Log.slow(owner, name, descriptor, elapsed);
        } catch (VirtualMachineError | LinkageError exhausted) {
            // The call keeps its count and its running time.
        }
    }
}
