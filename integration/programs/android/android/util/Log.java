package android.util;

import java.nio.charset.StandardCharsets;

/** Stands in for logcat, with its limits as errors. */
public final class Log {
    private Log() {}

    public static int i(String tag, String message) {
        int payload = 1 + tag.length() + 1 + message.getBytes(StandardCharsets.UTF_8).length + 1;
        System.out.println(tag.length() > 23 || payload > 4068 ? "over the limit" : "I/" + tag + ": " + message);
        return payload;
    }
}
