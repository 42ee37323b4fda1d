package app;

import java.util.HashMap;
import java.util.Map;

final class Clicks {
    private static final Map<String, Long> LAST = new HashMap<>();

    private Clicks() {}

    static boolean tooSoon(View view) {
        Long last = LAST.put(view.id(), View.now);
        return last != null && View.now - last < 500;
    }

    static void track(View view) {
        System.out.println("analytics: " + view.id());
    }
}
