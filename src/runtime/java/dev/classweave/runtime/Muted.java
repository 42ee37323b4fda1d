package dev.classweave.runtime;

/** The token of all calls of a method that begin during one stretch for which it is muted. */
final class Muted {
    /** A muted call that ends sooner than this after the stretch has mostly just been kept from its core, by the clock. */
    private static final long LATE_NANOS = 1_000_000;

    /** Null for the probe of a call, which has {@link #callee} instead. */
    final String owner;
    final String callee;
    final Gauge gauge;
    final int slot;
    long expiredAt;
    /** Not volatile: the compiler may keep it in a register only while the code takes no slow path at all. */
    boolean hasExpired;

    Muted(Gauge gauge) {
        this.owner = gauge.isCall ? null : gauge.owner;
        this.callee = gauge.isCall ? gauge.name : null;
        this.slot = gauge.slot;
        this.gauge = gauge;
    }

    /** The one static initialiser of the runtime, since only a constant array is free to reach. */
    private static final class Table {
        static final Muted[] SLOTS = new Muted[1 << Character.SIZE];
    }

    static Muted at(int slot) {
        try {
            return Table.SLOTS[(char) slot];
        } catch (LinkageError | VirtualMachineError neverMade) {
            // A class whose initialiser met a full stack or heap stays unusable. Probes then take the slow path.
            return null;
        }
    }

    /** Takes the slot, unless another method has it. */
    void publish() {
        if (at(slot) == null) setSlot(this);
    }

    void expire() {
        if (at(slot) == this) setSlot(null);
        expiredAt = System.nanoTime();
        hasExpired = true;
    }

    private void setSlot(Muted muted) {
        try {
            Table.SLOTS[(char) slot] = muted;
        } catch (LinkageError neverMade) {
            // As above.
        }
    }

    /** A call that outlasts the stretch has run at least since then, so a method that turns slow is not lost. */
    void endLate() {
        long now = System.nanoTime();
        long since = expiredAt;
        if (since == 0 || now - since < Gauge.LONG_NANOS) return;
        if (now - since < LATE_NANOS) {
            gauge.timeOneWindow();
            return;
        }
        gauge.noteLongCall();
        Recorder recorder = Recorder.active();
        if (recorder != null) recorder.addLateCall(gauge, since, now);
    }
}
