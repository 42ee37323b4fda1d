package dev.classweave.gradle;

import java.io.File;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Which classes the rules took away and which they added, by their binary names. A renamed class is one of each. */
final class ClassChanges {
    final SortedSet<String> gone;

    private final SortedSet<String> added;
    private final Set<String> packages = new HashSet<>();
    private final Set<String> leftPackages = new HashSet<>();

    ClassChanges(Iterable<File> unwoven, Iterable<File> woven) {
        SortedSet<String> before = Contents.classNames(unwoven);
        SortedSet<String> after = Contents.classNames(woven);
        gone = new TreeSet<>(before);
        gone.removeAll(after);
        added = new TreeSet<>(after);
        added.removeAll(before);
        before.forEach(name -> packages.add(packageOf(name)));
        findLeftPackages();
    }

    /** A class may have moved out if its simple name turns up elsewhere, or if its package has lost classes. */
    private void findLeftPackages() {
        Set<String> addedSimpleNames = new HashSet<>();
        Map<String, Integer> losses = new HashMap<>();
        for (String name : added) {
            addedSimpleNames.add(simpleName(name));
            losses.merge(packageOf(name), -1, Integer::sum);
        }
        for (String name : gone) {
            int lost = losses.merge(packageOf(name), 1, Integer::sum);
            if (lost > 0 || addedSimpleNames.contains(simpleName(name))) leftPackages.add(packageOf(name));
        }
    }

    /** Whether a class that has a new name may look for this resource by its own package or name. */
    boolean mayStrand(String path) {
        if (path.startsWith("META-INF/") || added.isEmpty()) return false;
        int nameStart = path.lastIndexOf('/') + 1;
        String folder = path.substring(0, nameStart).replace('/', '.');
        // As in Shop.fxml and Shop_de.properties.
        if (gone.contains(folder + path.substring(nameStart).split("[._]", 2)[0])) return true;
        // A folder with no classes belongs to the package above it.
        String owner = packageOf(folder);
        while (!owner.isEmpty() && !packages.contains(owner)) owner = packageOf(owner);
        return leftPackages.contains(owner);
    }

    /** Whether a pattern that begins like this covered classes that are gone, and covers no new name. */
    boolean escape(String prefix) {
        return hasPrefix(gone, prefix) && !hasPrefix(added, prefix);
    }

    private static boolean hasPrefix(SortedSet<String> names, String prefix) {
        return !names.subSet(prefix, prefix + Character.MAX_VALUE).isEmpty();
    }

    private static String packageOf(String name) {
        return name.substring(0, Math.max(name.lastIndexOf('.'), 0));
    }

    private static String simpleName(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
