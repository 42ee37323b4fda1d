package android.util;

/** Logcat, on standard output. */
public final class Log {
    public static int i(String tag, String message) {
        System.out.println("I/" + tag + ": " + message);
        return message.length();
    }
}
