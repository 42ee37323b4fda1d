package open;

import java.io.Serializable;
import java.util.function.Supplier;

/** Things whose flags the tests change. */
public class Shapes {
    public static final int LIMIT = 7;
    private final String label = String.valueOf(LIMIT);
    public int counter;
    public int unused;
    protected volatile int beat;

    private static final class Hidden {}

    public static class Base {
        private String secret() {
            return "base";
        }

        private String lonely() {
            return "lonely";
        }

        public String direct() {
            return secret() + " " + lonely();
        }

        public String byReference() {
            Supplier<String> reference = this::lonely;
            return reference.get();
        }

        public String shared() {
            return "shared";
        }

        @Override
        public String toString() {
            return "a base";
        }

        public void run() {}
    }

    public static class Derived extends Base implements Runnable {
        String secret() {
            return "derived";
        }

        @Override
        public String shared() {
            return "overridden";
        }
    }

    public interface Greeter {
        String GREETING = String.valueOf("hello");

        private String word() {
            return GREETING;
        }

        default String greet() {
            Supplier<String> reference = this::word;
            return word() + " " + reference.get();
        }
    }

    @SuppressWarnings("serial")
    public static class Stored implements Serializable {
        static final String TAG = String.valueOf(1);
        private int count;
        private transient long cache;

        Stored() {}

        Stored(String[] names) {}

        private int next() {
            return ++count;
        }

        protected synchronized void touch(Stored other) {}
    }
}
