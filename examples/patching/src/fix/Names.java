package fix;

import java.util.Locale;

public class Names {
    public static String loud(String name) {
        return name.toUpperCase(Locale.ROOT);
    }
}
