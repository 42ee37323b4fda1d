package hook;

import dev.classweave.runtime.Call;

/** Hooks that change nothing. They count their calls, and say at exit whether every `before` had its end. */
public final class Empty {
    private static int befores;
    private static int ends;
    private static int arounds;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Empty::report));
    }

    private Empty() {}

    private static synchronized void report() {
        System.err.println("befores=" + befores + " ends=" + ends + " arounds=" + arounds);
    }

    private static synchronized void countAround() {
        arounds++;
    }

    public static synchronized long before(Object[] args) {
        return ++befores;
    }

    public static synchronized void end(long token, Object outcome, Object[] args) {
        ends++;
    }

    public static void nothing() {}

    public static boolean never() {
        return false;
    }

    public static Object around(Call call) throws Throwable {
        countAround();
        return call.proceed();
    }
}
