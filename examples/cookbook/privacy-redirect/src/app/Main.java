package app;

import platform.Phone;
import sdk.Tracker;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Tracker.start(new Phone());
        Consent.given = true;
        Tracker.start(new Phone());
    }
}
