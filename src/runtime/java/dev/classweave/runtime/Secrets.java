package dev.classweave.runtime;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows secrets by the names that go with them, and by their shape within a text. */
final class Secrets {
    /** The same words hide a parameter when a class is woven. */
    private static final String WORDS =
            "password passwd pwd passphrase secret token credential authorization cookie jwt"
                    + " apikey privatekey accesskey";

    private static final String INNOCENT_WORDS = "tokeniz tokenis secretar";
    private static final int LONGEST_KEY = 200;

    private static volatile Secrets instance;

    private final String[] words = WORDS.split(" ");
    private final String[] innocentWords = INNOCENT_WORDS.split(" ");
    /** The last group that takes part in a match is the secret. */
    private final Pattern shapes =
            Pattern.compile("://[^/\\s:@]*:(\\S*)@|://([^/\\s:@]+)@|oracle:\\w+:[^/\\s@]+/(\\S*)@"
                    + "|\\b(?i:bearer) +([^\\s\"',;]+)"
                    + "|\\b(?i:basic) +(?=[A-Za-z0-9+/]+[A-Z0-9+/=])([A-Za-z0-9+/]{4,}={0,2})"
                    + "|\\b(eyJ[\\w-]+\\.[\\w.-]*)"
                    + "|-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?s:.*?))(?:-----END|\\z)");
    /** A name, and what parts it from its value: as in a URL, JSON, a header or a command line. */
    private final Pattern keys =
            Pattern.compile("(?<![\\w.-])(?:([\\w.-]++)\\\\?[\"']?\\s*+([=:])\\s*+|(--[\\w.-]++) ++(?!-))");

    private final Pattern endOfPlainValue = Pattern.compile("[&;\\r\\n]|,? +(?:-|[\\w.-]+=)|\\z");
    private final Pattern endOfLine = Pattern.compile("[\\r\\n]|\\z");
    private final Pattern endOfJsonValue = Pattern.compile("[,}\\r\\n]|\\z");

    private Secrets() {}

    static Secrets get() {
        if (instance == null) instance = new Secrets();
        return instance;
    }

    boolean isSecretName(String name) {
        StringBuilder letters = new StringBuilder();
        for (int i = 0; i < name.length() && i < LONGEST_KEY; i++) {
            if (Character.isLetterOrDigit(name.charAt(i))) letters.append(name.charAt(i));
        }
        String plain = letters.toString().toLowerCase(Locale.ROOT);
        for (String word : innocentWords) plain = plain.replace(word, " ");
        for (String word : words) {
            if (plain.contains(word)) return true;
        }
        return false;
    }

    /** Whether a value is a bare name such as {@code "db.password"}, so that what follows or answers it is a secret. */
    boolean isSecretKey(Object value) {
        if (!(value instanceof String) || ((String) value).length() > LONGEST_KEY) return false;
        String text = (String) value;
        return text.indexOf('=') < 0 && !text.contains("://") && isSecretName(text);
    }

    String hideWithin(String text) {
        return hideShapes(hideValues(text));
    }

    private String hideShapes(String text) {
        StringBuilder out = new StringBuilder();
        int done = 0;
        for (Matcher shape = shapes.matcher(text); shape.find(); ) {
            int group = shape.groupCount();
            while (shape.start(group) < 0) group--;
            out.append(text, done, shape.start(group)).append(Values.HIDDEN);
            done = shape.end(group);
        }
        return out.append(text, done, text.length()).toString();
    }

    private String hideValues(String text) {
        StringBuilder out = new StringBuilder();
        int done = 0;
        Matcher key = keys.matcher(text);
        for (int from = 0; from < text.length() && key.find(from); from = Math.max(done, key.end())) {
            String name = key.group(1) != null ? key.group(1) : key.group(3);
            if (key.end() == text.length() || !isSecretName(name)) continue;
            out.append(text, done, key.end()).append(Values.HIDDEN);
            done = endOfValue(
                    text, key.end(), name, ":".equals(key.group(2)), key.group().contains("\""));
        }
        return out.append(text, done, text.length()).toString();
    }

    private int endOfValue(String text, int start, String name, boolean followsColon, boolean isJson) {
        char first = text.charAt(start);
        if (first == '"' || first == '\'') {
            int at = start + 1;
            while (at < text.length() && text.charAt(at) != first) at += text.charAt(at) == '\\' ? 2 : 1;
            return Math.min(text.length(), at + 1);
        }
        // It would take a parser to find the end of these.
        if (first == '[' || first == '{' || first == '\\') return text.length();
        boolean isHeader = followsColon || name.toLowerCase(Locale.ROOT).endsWith("cookie");
        Matcher end = (isJson ? endOfJsonValue : isHeader ? endOfLine : endOfPlainValue).matcher(text);
        return end.find(start) ? end.start() : text.length();
    }
}
