package dev.classweave.gradle;

import java.io.File;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives each of an Android variant's jars a path of its own, which ends in the name that users know it by. */
final class JarPlaces {
    /** What AGP calls the jar that it makes of an AAR's classes. */
    private static final Pattern OF_AAR = Pattern.compile("(?:jetified-)?(.+)-runtime\\.jar");

    private JarPlaces() {}

    /** A jar keeps its path when others come and go, unless they have its name. */
    static Map<File, String> of(Iterable<File> jars) {
        Map<File, String> places = new LinkedHashMap<>();
        Map<String, Integer> namesakes = new HashMap<>();
        for (File jar : jars) {
            if (!jar.isFile()) continue;
            String name = name(jar);
            places.put(jar, namesakes.merge(name.toLowerCase(Locale.ROOT), 1, Integer::sum) + "/" + name);
        }
        return places;
    }

    private static String name(File jar) {
        Matcher aar = OF_AAR.matcher(jar.getName());
        boolean isFromAar = aar.matches() && jar.getParentFile().getName().equals("transformed");
        // The binary takes the first `=` for the end of the path.
        return (isFromAar ? aar.group(1) + ".aar" : jar.getName()).replace('=', '_');
    }
}
