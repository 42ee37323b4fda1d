package app;

import java.util.Set;

final class Roles {
    private static final Set<String> HELD = Set.of("user");

    private Roles() {}

    static void require(String role, String site) {
        if (!HELD.contains(role)) throw new SecurityException(site + " needs the role " + role);
    }
}
