package dev.classweave.gradle;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@code classweave describe} says of the rules. Most edits leave it, and so the configuration cache, alone. */
public final class RuleFacts implements Serializable {
    /** For rules that a task has yet to generate. */
    static final RuleFacts ANYTHING = new RuleFacts("action access\naction redirect\naction rename\npatch **/*", null);

    private static final long serialVersionUID = 1;
    /** The actions that name no class of the user's. */
    private static final Set<String> SELF_CONTAINED = Set.of("log", "time", "access", "strip-debug", "forbid");

    private final String description;
    /** Why the rules cannot be read, or null. The weaving task reports that, so other tasks still run. */
    private final String mistake;

    RuleFacts(String description, String mistake) {
        this.description = description;
        this.mistake = mistake;
    }

    /** The rule files and all that they import. */
    List<String> files() {
        return values("file");
    }

    boolean areSound() {
        return mistake == null;
    }

    /** Null if no rule can take a class file away. */
    String whyClassesMayGo() {
        if (equals(ANYTHING)) return "the rules are generated during the build, and so may remove or rename classes";
        List<String> rules = values("drops-classes");
        if (rules.isEmpty()) return null;
        return rules.get(0) + " may remove or rename a class in a dependency."
                + " Give that rule `variants = [\"release\"]` to keep the other variants quick";
    }

    /** The files on a class path that may hold a patch, as Ant patterns; none if no rule has one. */
    List<String> patchFiles() {
        List<String> patterns = new ArrayList<>();
        for (String name : values("patch")) patterns.addAll(List.of(name + ".class", name + "$*.class", "*.jar"));
        return patterns;
    }

    boolean mayRename() {
        return values("action").contains("rename");
    }

    boolean mayBreakLinks() {
        return values("action").stream().anyMatch(Set.of("access", "remove", "mixin", "implements")::contains);
    }

    boolean nameClasses() {
        return !SELF_CONTAINED.containsAll(values("action"));
    }

    /** Throws a mistake in the rules, which the compiler would otherwise report as a member out of reach. */
    boolean changeAccess() {
        if (mistake != null) throw new Engine.Failure(mistake);
        return values("action").contains("access");
    }

    private List<String> values(String key) {
        return description
                .lines()
                .filter(line -> line.startsWith(key + " "))
                .map(line -> line.substring(key.length() + 1))
                .collect(Collectors.toList());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RuleFacts
                && description.equals(((RuleFacts) other).description)
                && Objects.equals(mistake, ((RuleFacts) other).mistake);
    }

    @Override
    public int hashCode() {
        return description.hashCode();
    }
}
