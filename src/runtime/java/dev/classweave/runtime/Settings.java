package dev.classweave.runtime;

/** The on/off switch, the system properties and the memory limits. */
final class Settings {
    static final int UNREAD = 0;
    static final int ON = 1;
    static final int OFF = 2;

    /** Every probe reads this first, so that a disabled one costs one load. */
    static volatile int state;

    private Settings() {}

    /** Reads {@code classweave.enabled}, unless the program has chosen already. */
    static void settle() {
        if (state != UNREAD) return;
        boolean off = "false".equalsIgnoreCase(property("classweave.enabled"));
        synchronized (Settings.class) {
            if (state == UNREAD) state = off ? OFF : ON;
        }
    }

    static synchronized void setEnabled(boolean enabled) {
        state = enabled ? ON : OFF;
    }

    /** Null when the property is unset, blank or forbidden. */
    static String property(String name) {
        try {
            String value = System.getProperty(name, "").trim();
            return value.isEmpty() ? null : value;
        } catch (SecurityException forbidden) {
            return null;
        }
    }

    /** Twice as many nodes as all threads' trees may borrow, which with their histograms is about 5% of the heap. */
    static int treeCapacity() {
        return (int) Math.max(1 << 12, Math.min(1 << 20, Runtime.getRuntime().maxMemory() >> 12));
    }

    /** How many stacks a profile holds, and how many events a timeline. More would make files too large to open. */
    static int capacity() {
        return Math.min(1 << 17, treeCapacity());
    }
}
