package hook;

import dev.classweave.runtime.Call;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Hooks that note what they were given. */
public final class H {
    public static final List<String> EVENTS = new ArrayList<>();
    public static Call kept;

    private H() {}

    public static void note(String what) {
        EVENTS.add(what);
    }

    public static void note(String what, Object value) {
        note(what + "=" + (value instanceof Object[] ? Arrays.deepToString((Object[]) value) : value));
    }

    public static void note(String what, Object first, Object second) {
        note(what, new Object[] {first, second});
    }

    public static long begin(String what) {
        note(what);
        return 7L;
    }

    public static void fail(String what) {
        note(what);
        throw new IllegalStateException(what);
    }

    public static void pick(long value) {
        note("long", value);
    }

    public static void pick(double value) {
        note("double", value);
    }

    public static void pick(Object value) {
        note("Object", value);
    }

    public static void pick(CharSequence value) {
        note("CharSequence", value);
    }

    public static void literals(byte b, char c, float f, Long boxed, boolean z, String none) {
        note("literals", new Object[] {b, c, f, boxed, z, none});
    }

    public static void tagged(String value, int[] codes, long limit, TimeUnit unit, Class<?>[] types, char mark) {
        note("tagged", new Object[] {value, Arrays.toString(codes), limit, unit, types, mark});
    }

    public static void text(String text) {
        note("text", text);
    }

    public static boolean negative(int value) {
        return value < 0;
    }

    public static boolean always() {
        return true;
    }

    public static void report(IOException thrown, String site) {
        note("report", thrown.getMessage(), site);
    }

    public static Object wrap(Call call, String name) throws Throwable {
        note(name + "(");
        try {
            return call.proceed();
        } finally {
            note(")" + name);
        }
    }

    public static Object twice(Call call) throws Throwable {
        note(call.site(), call.receiver(), call.args());
        return (Long) call.proceed() + (Long) call.proceed(100L, 0.5);
    }

    public static int instead(int value) {
        return -value;
    }

    public static void later(Call call) {
        kept = call;
    }

    public static Object shout(Call call) throws Throwable {
        return call.proceed(call.args()[0] + "!");
    }

    /** Nested in a hook class, so it is left alone too. */
    public static final class Nested {
        private Nested() {}

        public static void note() {
            H.note("nested");
        }
    }
}
