package app;

import hook.H;
import java.io.IOException;
import java.io.Serializable;
import java.util.concurrent.TimeUnit;

/** Methods for rules on definitions. */
class Methods {
    final int size;

    Methods() {
        size = 0;
    }

    Methods(int size) {
        this(size++, "twice");
        H.note("body");
    }

    private Methods(int size, String unused) {
        H.note("inner");
        this.size = size;
    }

    @Override
    public String toString() {
        return "methods" + size;
    }

    double divide(long top, int bottom) {
        top /= bottom;
        return top;
    }

    static void shielded() {
        try {
            H.note("body");
            return;
        } catch (IllegalStateException own) {
            H.note("own catch");
        }
    }

    static void refused() {
        H.note("body");
    }

    static void overloads(int number, float fraction, String text, boolean flag) {}

    static String gated(int number) {
        return "open";
    }

    static Long boxed() {
        return 1L;
    }

    static float risky(int kind) throws IOException {
        if (kind == 1) throw new IOException("disk");
        if (kind == 2) throw new IllegalArgumentException("other");
        return 1;
    }

    static Object careless(boolean fatal) {
        if (fatal) throw new AssertionError("fatal");
        throw new IllegalStateException();
    }

    long scale(long value, double factor) {
        return (long) (value * factor);
    }

    static int replaced(int value) {
        throw new AssertionError();
    }

    @Deprecated
    synchronized void locked() {
        H.note("holds lock", Thread.holdsLock(this));
    }

    static String stacked(String text) {
        H.note("body");
        return text.trim();
    }

    static int line() {
        return new Throwable().getStackTrace()[0].getLineNumber();
    }

    @Tag("class")
    static class Tagged {
        void inherits() {}

        @Tag(codes = {4, 2}, limit = 5, unit = TimeUnit.SECONDS, types = Tag.class, mark = '!')
        void states() {}
    }

    @SuppressWarnings("serial")
    static class Stored implements Serializable {
        String get(String text) {
            return text;
        }
    }

    interface Greeter {
        default String greet(String name) {
            return "hello " + name;
        }

        static String wave(String name) {
            return "bye " + name;
        }
    }
}
