package hook;

import dev.classweave.runtime.Call;
import java.util.Arrays;

public final class H {
    private H() {}

    public static void see(String site, Object[] args) {
        System.out.println("hook " + site + " " + Arrays.toString(args));
    }

    public static void one(Object value) {
        System.out.println("hook " + value);
    }

    public static void type(Object value) {
        System.out.println("hook " + value.getClass().getName());
    }

    public static void nothing() {}

    public static boolean yes() {
        return true;
    }

    public static boolean no() {
        return false;
    }

    public static String loud(String text) {
        return text + "!";
    }

    public static Object pass(Call call) throws Throwable {
        return call.proceed();
    }

    public static Object again(Call call) throws Throwable {
        return call.proceed();
    }
}
