package dev.classweave.runtime;

/**
 * Keeps the runtime's set-up off a nearly full stack. Compiling a regular expression, for one, may be the JVM's first
 * use of a lambda, and a JDK class whose initialiser overflows stays broken for the whole program.
 */
final class Headroom {
    /** About 60 KB of stack when interpreted, and 20 KB when compiled. */
    private static final int FRAMES = 256;

    private Headroom() {}

    static boolean exists() {
        try {
            descend(FRAMES, 1, 2, 3, 4, 5, 6, 7, 8);
            return true;
        } catch (StackOverflowError full) {
            return false;
        }
    }

    /**
     * Throws unless there is room, and a later call can then try again. The error is one that the probes keep from the
     * program, whose own call may well fit.
     */
    static void require() {
        if (!exists()) throw new OutOfMemoryError("the stack is nearly full");
    }

    /** The values are needed after the call, so that every frame has to hold them. */
    private static long descend(int frames, long a, long b, long c, long d, long e, long f, long g, long h) {
        if (frames == 0) return 0;
        long below = descend(frames - 1, b, c, d, e, f, g, h, a + 1);
        return (((below + a) * b + c) * d + e) * f + (g ^ below) * h;
    }
}
