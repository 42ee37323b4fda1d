package fix;

/** Patches that share a file, and in one case a target. */
public final class More {
    private More() {}

    static class Second {
        private int[] first = {7};

        public String other() {
            return unit(null) + first[0];
        }

        private static String unit(java.util.concurrent.TimeUnit unit) {
            return "second";
        }
    }

    abstract static class Greeter {
        private native String original$greet();

        public String greet() {
            return original$greet() + "!";
        }
    }
}
