package android.util;

/** Stands in for Android's class. */
public final class Log {
    private Log() {}

    public static int d(String tag, String message) {
        System.out.println(tag + " " + message);
        return 1;
    }

    public static int e(String tag, String message, Throwable cause) {
        return d(tag, message);
    }

    public static int wtf(String tag, String message) {
        System.out.println(tag + " " + message);
        return 1;
    }
}
