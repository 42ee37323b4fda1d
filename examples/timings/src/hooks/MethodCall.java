package hooks;

import jdk.jfr.Event;
import jdk.jfr.Name;

@Name("shop.MethodCall")
public class MethodCall extends Event {
    String method;
    boolean failed;

    public static MethodCall start() {
        MethodCall event = new MethodCall();
        event.begin();
        return event;
    }

    public static void finish(MethodCall event, String site, Throwable thrown) {
        event.method = site;
        event.failed = thrown != null;
        event.commit();
    }
}
