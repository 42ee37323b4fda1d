package dev.classweave.runtime;

import java.util.BitSet;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows secrets by the names that go with them, and by their shape within a text. */
final class Secrets {
    /** The same words hide a parameter when a class is woven. */
    private static final String WORDS =
            "password passwd pwd passphrase secret token credential authorization cookie jwt"
                    + " apikey privatekey accesskey accountkey signingkey encryptionkey masterkey"
                    + " passcode sessionid cardnumber";

    private static final String INNOCENT_WORDS = "tokeniz tokenise tokenisa tokenisi secretary secretari";
    private static final int LONGEST_KEY = 200;

    private static volatile Secrets instance;

    private final String[] words = WORDS.split(" ");
    private final String[] innocentWords = INNOCENT_WORDS.split(" ");
    private final Pattern camelHump = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");
    /** The last group that takes part in a match is the secret. */
    private final Pattern shapes =
            Pattern.compile("://[^/\\s:]*:(?!\\d{1,5}[/?#])(\\S*)@|://([^/\\s:@]+)@|oracle:\\w+:[^/\\s@]+/(\\S*)@"
                    + "|:([^\\s:]*)@(?:tcp|unix)\\("
                    + "|\\b(?i:bearer) +([^\\s\"',;]+)"
                    + "|\\b(?i:basic) +(?=[A-Za-z0-9+/]+[A-Z0-9+/=])([A-Za-z0-9+/]{4,}={0,2})"
                    + "|\\b(eyJ[\\w-]+\\.[\\w.-]*)"
                    // Services begin their keys with a fixed prefix, so that leaked ones can be found.
                    + "|(?<![\\w-])((?:AKIA|ASIA)[A-Z0-9]{16}"
                    + "|(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|[sr]k_test_|sk-|AIza)[\\w-]{20,})"
                    + "|(\\$2[aby]\\$\\d\\d\\$[./A-Za-z0-9]{53})"
                    + "|-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?s:.*?))(?:-----END|\\z)");
    /** A name, and what parts it from its value: as in JSON, a URL, a header, a command line, SQL or XML. */
    private final Pattern keys = Pattern.compile("\"([\\w. -]++)\"\\s*+:\\s*+|<([\\w.:-]++)[^<>/]*+>"
            + "|(?<![\\w.-])(?:([\\w.-]++)\\\\?[]\"']?\\s*+[=:]\\s*+|(-[\\w.-]++) ++(?!-)|(\\w++) ++(?='))");

    /** These are too short to look for within other words, so they count only as the last word of a name. */
    private final Pattern endsInShortWord =
            Pattern.compile("(?:.*[._-]|.*\\p{Ll}(?=\\p{Lu}))?(?i:pass|pw|pin|otp|totp|cvv|cvc|auth)");

    private final Pattern cardNumber =
            Pattern.compile("(?<![\\w.-])[2-6]\\d{3}(?:[ -]?\\d){11,12}(?![\\w-]|\\.\\d)");

    private final Pattern endOfPlainValue = Pattern.compile("[&;\\r\\n]|,? +(?:-|[\\w.-]+=)|\\z");
    private final Pattern endOfLine = Pattern.compile("[\\r\\n]|\\z");
    private final Pattern endOfJsonValue = Pattern.compile("[,}\\r\\n]|\\z");
    private final Pattern endOfElement = Pattern.compile("</|\\z");

    private Secrets() {}

    static Secrets get() {
        if (instance == null) {
            Headroom.require();
            instance = new Secrets();
        }
        return instance;
    }

    boolean isSecretName(String whole) {
        String name = whole.substring(0, Math.min(whole.length(), LONGEST_KEY));
        if (!hasSecretWord(name)) return endsInShortWord.matcher(name).matches();
        // An innocent word must lie within one word of the name, which in secretArgument it does not.
        String parted = camelHump.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
        for (String word : innocentWords) parted = parted.replace(word, "0");
        return hasSecretWord(parted);
    }

    private boolean hasSecretWord(String name) {
        StringBuilder letters = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            if (Character.isLetterOrDigit(name.charAt(i))) letters.append(name.charAt(i));
        }
        String plain = letters.toString().toLowerCase(Locale.ROOT);
        for (String word : words) {
            if (plain.contains(word)) return true;
        }
        return false;
    }

    /** The name that a key stands for, if that can be had without running application code; otherwise empty. */
    static String nameOf(Object key) {
        if (key instanceof Enum) return ((Enum<?>) key).name();
        return key instanceof String || key instanceof StringBuilder ? key.toString() : "";
    }

    /** Whether a value is a bare name such as {@code "db.password"}, so that what follows or answers it is a secret. */
    boolean isSecretKey(Object value) {
        String text = nameOf(value);
        return text.length() <= LONGEST_KEY && text.indexOf('=') < 0 && !text.contains("://") && isSecretName(text);
    }

    /** The same for a list of names, of which any may be answered. */
    boolean hasSecretKey(Object value) {
        if (!(value instanceof Object[])) return isSecretKey(value);
        Object[] keys = (Object[]) value;
        for (int i = 0; i < keys.length && i < LONGEST_KEY; i++) {
            if (isSecretKey(keys[i])) return true;
        }
        return false;
    }

    /** Both searches see the whole text, since what one would take out may be what the other knows a secret by. */
    String hideWithin(String text) {
        BitSet hidden = new BitSet();
        markValues(text, hidden);
        markShapes(text, hidden);
        markCardNumbers(text, hidden);
        StringBuilder out = new StringBuilder();
        int done = 0;
        for (int start; (start = hidden.nextSetBit(done)) >= 0; done = hidden.nextClearBit(start)) {
            out.append(text, done, start).append(Values.HIDDEN);
        }
        return out.append(text, done, text.length()).toString();
    }

    private void markShapes(String text, BitSet hidden) {
        for (Matcher shape = shapes.matcher(text); shape.find(); ) {
            int group = lastGroup(shape);
            hidden.set(shape.start(group), shape.end(group));
        }
    }

    private void markCardNumbers(String text, BitSet hidden) {
        for (Matcher number = cardNumber.matcher(text); number.find(); ) {
            if (hasLuhnCheckDigit(number.group())) hidden.set(number.start(), number.end());
        }
    }

    private static boolean hasLuhnCheckDigit(String number) {
        int sum = 0;
        boolean isDoubled = false;
        for (int i = number.length() - 1; i >= 0; i--) {
            if (!Character.isDigit(number.charAt(i))) continue;
            int value = (number.charAt(i) - '0') * (isDoubled ? 2 : 1);
            sum += value / 10 + value % 10;
            isDoubled = !isDoubled;
        }
        return sum % 10 == 0;
    }

    private void markValues(String text, BitSet hidden) {
        for (Matcher key = keys.matcher(text); key.find(); ) {
            String name = key.group(lastGroup(key));
            if (key.end() == text.length() || !isSecretName(name)) continue;
            hidden.set(key.end(), endOfValue(text, key.end(), name, key.group().trim()));
        }
    }

    private static int lastGroup(Matcher match) {
        int group = match.groupCount();
        while (match.start(group) < 0) group--;
        return group;
    }

    /** {@code key} is the name with what parts it from the value. */
    private int endOfValue(String text, int start, String name, String key) {
        char first = text.charAt(start);
        Pattern ending = endOfPlainValue;
        if (key.startsWith("<")) {
            ending = endOfElement;
        } else if (first == '"' || first == '\'') {
            int at = start + 1;
            while (at < text.length() && text.charAt(at) != first) at += text.charAt(at) == '\\' ? 2 : 1;
            return Math.min(text.length(), at + 1);
        } else if (first == '[' || first == '{' || first == '\\') {
            // It would take a parser to find the end of these.
            return text.length();
        } else if (key.contains("\"")) {
            ending = endOfJsonValue;
        } else if (key.endsWith(":") || name.toLowerCase(Locale.ROOT).endsWith("cookie")) {
            ending = endOfLine;
        }
        Matcher end = ending.matcher(text);
        return end.find(start) ? end.start() : text.length();
    }
}
