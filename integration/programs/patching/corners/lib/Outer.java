package lib;

import java.util.function.Supplier;

public final class Outer {
    private Outer() {}

    /** A target that is itself nested, and has the helper names that its patch has. */
    @SuppressWarnings("this-escape")
    public static class Client extends Base {
        static final String FIRST = banner();

        private final String host;
        private long calls;

        public Client() {
            this("default");
        }

        public Client(String host) {
            super(host.isEmpty() ? "none" : new String(host));
            do {
                calls++;
            } while (calls < 2);
            this.host = host;
            EVENTS.append(' ').append(state());
        }

        static String banner() {
            return "plain";
        }

        @Override
        protected String early() {
            return "plain";
        }

        String state() {
            return "plain";
        }

        private String secret(long times) {
            return host + times;
        }

        public String name() {
            return "client";
        }

        public String send() {
            assert calls > 0;
            Supplier<String> own = () -> "own " + host;
            Object anonymous = new Object() {};
            return own.get() + anonymous.getClass().getName().substring(16);
        }

        public String describe() {
            return FIRST + " " + kind();
        }

        public String other() {
            return "plain";
        }
    }

    public interface Greeter {
        default String greet() {
            return "hello";
        }
    }
}
