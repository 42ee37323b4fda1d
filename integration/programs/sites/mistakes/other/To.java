package other;

import java.io.Serializable;

/** Replacements, most of them unfit. */
public final class To {
    private To() {}

    public static long nanoTime() {
        return 0;
    }

    public static int narrow() {
        return 0;
    }

    static long hidden() {
        return 0;
    }

    public long instance() {
        return 0;
    }

    public static int either(CharSequence text) {
        return 0;
    }

    public static int either(Serializable text) {
        return 0;
    }

    public static void store(Object owner, Object value) {}

    interface Secret {}
}
