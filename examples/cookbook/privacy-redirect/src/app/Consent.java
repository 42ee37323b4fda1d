package app;

import platform.Phone;

public final class Consent {
    static boolean given;

    private Consent() {}

    public static String deviceId(Phone phone) {
        return given ? phone.deviceId() : "unknown";
    }
}
