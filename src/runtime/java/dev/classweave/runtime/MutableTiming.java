package dev.classweave.runtime;

/**
 * The {@code time} probe of a method that may be muted. Only woven code calls it.
 *
 * <p>Each method has a slot in a table, chosen when it is woven. While it is muted, the slot holds a token for it, and
 * a call costs a few loads. The methods of one class have different slots, so its name tells whose token it is.
 */
public final class MutableTiming {
    // What a probe is around.
    private static final int METHOD = 0;
    private static final int COUNT = 1;
    private static final int CALL = 2;
    private static final int INSTANT = 3;

    /** Never set. See {@link #enterSlowly}. */
    private static boolean isPadded;

    private MutableTiming() {}

    /** As {@link Timing#enter}. */
    public static Object enter(String owner, String name, String descriptor, int slot) {
        Muted muted = Muted.at(slot);
        return muted != null && muted.owner == owner ? muted : enterUnlessOff(owner, name, descriptor, slot, METHOD);
    }

    /** As {@link Timing#count}. */
    public static Object count(String owner, String name, String descriptor, int slot) {
        Muted muted = Muted.at(slot);
        return muted != null && muted.owner == owner ? muted : enterUnlessOff(owner, name, descriptor, slot, COUNT);
    }

    /** As {@link Timing#enterCall}. Two methods that are called may have one slot, even in one class. */
    public static Object enterCall(String owner, String name, String descriptor, int slot) {
        Muted muted = Muted.at(slot);
        boolean isMuted = muted != null && muted.callee == name && muted.gauge.is(owner, name, descriptor);
        return isMuted ? muted : enterUnlessOff(owner, name, descriptor, slot, CALL);
    }

    /** The whole probe of a method whose code is so short that it is over as soon as it has begun. */
    public static void pass(String owner, String name, String descriptor, int slot) {
        Muted muted = Muted.at(slot);
        if (muted == null || muted.owner != owner) enterUnlessOff(owner, name, descriptor, slot, INSTANT);
    }

    /** As {@link Timing#start}. */
    public static Object start(Object counted) {
        return counted instanceof Muted || counted == null ? counted : leaveOrStartSlowly(counted, true);
    }

    /** As {@link Timing#exit(Object)}. */
    public static void exit(Object token) {
        if (token instanceof Muted ? ((Muted) token).hasExpired : token != null) leaveOrStartSlowly(token, false);
    }

    /** Where probes are never on, the compiler then leaves the slow path out altogether. */
    private static Object enterUnlessOff(String owner, String name, String descriptor, int slot, int kind) {
        return Settings.state == Settings.OFF ? null : enterSlowly(owner, name, descriptor, slot, kind);
    }

    /**
     * HotSpot copies a hot method of up to 325 bytes into its callers. With this one in them, the program's own methods
     * would be too large to be copied into theirs, which halves its speed. So both slow paths are padded past that size.
     */
    private static Object enterSlowly(String owner, String name, String descriptor, int slot, int kind) {
        if (isPadded) {
            return new int[] {
                0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
            };
        }
        try {
            Recorder recorder = Recorder.active();
            if (recorder == null) return null;
            Node node = recorder.callee(owner, name, descriptor);
            if (node.gauge == null) node.gauge = Muting.gauge(owner, name, descriptor, slot, kind == CALL);
            // It may be muted and have lost its slot to another.
            Muted muted = node.gauge.muted;
            if (muted != null) return muted;
            Node token = kind == CALL ? recorder.beginCall(node) : recorder.begin(node, 1, kind != COUNT);
            if (kind == INSTANT) Timing.exit(token);
            return token;
        } catch (OutOfMemoryError | LinkageError full) {
            Timing.lostCalls++;
            return null;
        }
    }

    private static Object leaveOrStartSlowly(Object token, boolean starts) {
        if (isPadded) {
            return new int[] {
                0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
            };
        }
        if (starts) return Timing.start(token);
        if (!(token instanceof Muted)) {
            Timing.exit(token);
            return null;
        }
        try {
            ((Muted) token).endLate();
        } catch (VirtualMachineError exhausted) {
            // Its time stays with its caller.
        }
        return null;
    }
}
