package fix;

import java.util.Locale;

public final class Names {
    private Names() {}

    public static String loud(String name) {
        return name.toUpperCase(Locale.ROOT);
    }

    public static void note(String site) {
        System.out.println("  in " + site);
    }
}
