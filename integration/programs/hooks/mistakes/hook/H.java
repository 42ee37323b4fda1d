package hook;

import dev.classweave.runtime.Call;

/** Hooks that are each wrong for something. */
public class H {
    public static void begin() {}

    public static void number(int value) {}

    public static void number(boolean value) {}

    public static void any(Object value) {}

    public static void io(java.io.IOException thrown) {}

    public static void pair(Object first, String second) {}

    public static void pair(String first, Object second) {}

    public static boolean shut() {
        return true;
    }

    public static String text(Call call) {
        return "";
    }

    public static Object pass(Call call) throws Throwable {
        return call.proceed();
    }

    public void instance() {}

    static void local() {}

    private static void own() {}

    static class Hidden {
        public static void begin() {}
    }

    public interface Face {
        static void begin() {}
    }
}
