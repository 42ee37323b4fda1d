package sites;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Every string that must leave the class file has the word "gone" in it. */
final class Removals {
    private static final List<String> EFFECTS = new ArrayList<>();

    private final int level = EFFECTS.size();

    static class Log {
        static int debug(String tag, String message) {
            throw new AssertionError();
        }

        void trace(String format, Object... values) {
            throw new AssertionError();
        }

        static void lazy(Supplier<String> message) {
            throw new AssertionError();
        }

        static boolean note(String message) {
            throw new AssertionError();
        }

        static boolean isOn() {
            return true;
        }
    }

    static final class Noisy {
        final String name;

        Noisy(String name) {
            this.name = name;
        }

        @Override
        public String toString() {
            EFFECTS.add(name);
            return name;
        }
    }

    static class Base {
        String name() {
            return "base";
        }
    }

    static final class Derived extends Base implements Supplier<String> {
        static String unused;

        @Override
        String name() {
            Supplier<String> lambda = () -> "gone with a lambda";
            return lambda.get() + new Object() {
                @Override
                public String toString() {
                    return "gone with an anonymous class";
                }
            };
        }

        @Override
        public String get() {
            return "kept";
        }
    }

    static final class Tracer {
        static final class Part {}

        static void start() {}
    }

    private static long effect(String name) {
        EFFECTS.add(name);
        return 1;
    }

    private void plain(boolean flag, int count, Integer boxed, double ratio) {
        Log.debug("gone tag", "gone plain");
        Log.debug("gone tag", "gone count " + (count + 1) + ", " + boxed + ratio + level + 'c');
        Log.debug("gone tag", flag ? "gone yes" : "gone no " + (count > 1 ? 1L : ratio));
        Log.debug("gone tag", String.format("gone %d %s", count, flag));
        String message = "gone through a local " + count;
        Log.debug("gone tag", message);
        Log.lazy(() -> "gone lazily " + count);
        try {
            Log.debug("gone tag", "gone in try");
        } finally {
            effect("finally");
        }
    }

    static void run(boolean flag) {
        new Removals().plain(flag, 2, null, 0.5);
        Noisy first = new Noisy("first");
        Noisy second = new Noisy("second");
        Log.debug("gone tag", "gone around " + effect("call") + " gone and " + first + 1L + second);
        Log.debug("gone tag", flag ? "gone or " + effect("taken") : String.valueOf(effect("not taken")));
        int steps = 0;
        new Log().trace("gone {} {}", first, steps++, effect("element"));
        String shared = "shared " + steps;
        Log.debug("gone tag", shared);
        Arrays.asList("a", "b").forEach(Log::note);
        Tracer.start();
        Main.show("effects", EFFECTS + " " + shared);
        Main.show("results", Log.isOn() + " " + (1 + Log.debug("gone tag", "gone though used")));
        Main.show("override", new Derived().name() + " " + new Derived().get());
        Main.show("members", Derived.class.getDeclaredFields().length + " " + Removals.class.getDeclaredClasses().length);
    }
}
