package app;

/** Timed methods, which the programs in {@code harness} call. */
public class Work {
    public static class Base {
        Base(int n) {
            if (n < 0) throw new IllegalArgumentException();
        }
    }

    public static class Child extends Base {
        public Child(int n) { super(leaf(n)); }
    }

    public static int leaf(int n) { return n; }

    public static int fails(int n) { throw new IllegalStateException(); }

    public static int fibonacci(int n) { return n < 2 ? leaf(n) : fibonacci(n - 1) + fibonacci(n - 2); }

    public static int dive(int depth) { return depth == 0 ? 0 : dive(depth - 1) + 1; }

    /** Each path of this many steps is a stack of its own. */
    public static void left(int steps) {
        if (steps == 0) return;
        left(steps - 1);
        right(steps - 1);
    }

    public static void right(int steps) {
        if (steps == 0) return;
        left(steps - 1);
        right(steps - 1);
    }

    public static void request() throws InterruptedException {
        fibonacci(5);
        planted(2);
    }

    /** Sleeps once, at the bottom of its own recursion. */
    static void planted(int depth) throws InterruptedException {
        if (depth == 0) Thread.sleep(400);
        else planted(depth - 1);
    }

    public static void run(Runnable inside) { inside.run(); }

    public static void aNameThatWithItsClassIsFarLongerThanTheOneHundredAndTwentySevenCharactersWhichTheSystemTraceOfAndroidAllowsForOneSection() {}
}
