package cases;

import static cases.Main.show;

/** Existing handlers keep their priority, and monitors are released on every path. */
public class Guards {
    static final StringBuilder TRAIL = new StringBuilder();
    static final Object LOCK = new Object();

    static int overridden(boolean fail) {
        try {
            if (fail) throw new IllegalStateException();
            return 1;
        } finally {
            if (fail) return 2;
        }
    }

    static long nested(int mode) {
        for (int i = 0; ; i++) {
            try {
                try {
                    if (i < mode) continue;
                    if (mode == 1) throw new ArithmeticException();
                    if (mode == 2) break;
                    return 100L + i;
                } finally {
                    TRAIL.append('a');
                }
            } catch (ArithmeticException | ArrayStoreException e) {
                return -1;
            } finally {
                TRAIL.append('b');
            }
        }
        return -2;
    }

    static double locked(int divisor) {
        try {
            synchronized (LOCK) {
                synchronized (TRAIL) {
                    if (divisor < 0) return -0.5;
                    return 10 / divisor;
                }
            }
        } catch (ArithmeticException e) {
            return Thread.holdsLock(LOCK) ? 1e9 : 0;
        }
    }

    static synchronized void raise(Throwable t) throws Throwable {
        TRAIL.append(Thread.holdsLock(Guards.class));
        throw t;
    }

    record Door(String name) implements AutoCloseable {
        @Override public void close() { throw new IllegalStateException("close " + name); }
    }

    @SuppressWarnings("try") // The doors are there only to be closed.
    static int resources() {
        try (Door a = new Door("a"); Door b = new Door("b")) {
            throw new IllegalArgumentException("body");
        }
    }

    public static void main(String[] args) {
        show("guards.overridden", overridden(false) + " " + overridden(true));
        for (int mode = 0; mode < 4; mode++) show("guards.nested " + mode, nested(mode) + " " + TRAIL);
        show("guards.locked", locked(-1) + " " + locked(0) + " " + locked(5) + " " + Thread.holdsLock(LOCK));
        TRAIL.setLength(0);
        Throwable mine = new Throwable("checked");
        try {
            raise(mine);
        } catch (Throwable t) {
            show("guards.sameObject", (t == mine) + " " + TRAIL + " " + Thread.holdsLock(Guards.class));
        }
        try {
            resources();
        } catch (RuntimeException e) {
            show("guards.suppressed", e.getMessage() + " " + java.util.Arrays.toString(e.getSuppressed()));
        }
    }
}
