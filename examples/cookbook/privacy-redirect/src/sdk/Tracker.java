package sdk;

import platform.Phone;

/** Stands for a library whose source you do not have. */
public final class Tracker {
    private Tracker() {}

    public static void start(Phone phone) {
        System.out.println("the library sees " + phone.deviceId());
    }
}
