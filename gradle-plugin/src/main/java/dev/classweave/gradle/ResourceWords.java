package dev.classweave.gradle;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of a resource that could be names of classes. */
final class ResourceWords {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$.]+\\*?");
    private static final Pattern MARKUP_COMMENT = Pattern.compile("<!--(?s:.*?)-->");
    private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^[ \\t]*#.*");
    private static final Pattern TRAILING_COMMENT = Pattern.compile("#.*");
    /** These attributes are only for Android Studio's previews. */
    private static final Pattern PREVIEW_ATTRIBUTE = Pattern.compile("\\btools:\\w+\\s*=\\s*\"[^\"]*\"");
    private static final Pattern NOTICE_OPTION = Pattern.compile("-dont(?:warn|note)\\b.*");

    private ResourceWords() {}

    /** The file's own name counts, since a service file is named after an interface. A binary file has no words. */
    static Set<String> of(String path, byte[] content) {
        String text = new String(content, StandardCharsets.UTF_8);
        if (text.indexOf('\0') >= 0) return Set.of();
        Pattern comment = path.startsWith("META-INF/services/") ? TRAILING_COMMENT : COMMENT_LINE;
        text = without(text, comment, MARKUP_COMMENT, PREVIEW_ATTRIBUTE);
        String name = path.substring(path.lastIndexOf('/') + 1).replaceFirst("\\.(imports|replacements)$", "");
        Set<String> names = new LinkedHashSet<>();
        for (String word : words(name + "\n" + text)) {
            // Elsewhere a word such as "Main" is too common to be taken for a class that has no package.
            if (word.contains(".") || path.startsWith("META-INF/services/")) names.add(word.replace("*", ""));
        }
        return names;
    }

    /** A word that a wildcard follows ends in one star. */
    static Set<String> ofKeepRules(byte[] content) {
        return words(without(new String(content, StandardCharsets.UTF_8), TRAILING_COMMENT, NOTICE_OPTION));
    }

    private static String without(String text, Pattern... unwanted) {
        String rest = text;
        for (Pattern pattern : unwanted) rest = pattern.matcher(rest).replaceAll(" ");
        return rest;
    }

    private static Set<String> words(String text) {
        Set<String> words = new LinkedHashSet<>();
        Matcher word = WORD.matcher(text);
        while (word.find()) words.add(word.group());
        return words;
    }
}
