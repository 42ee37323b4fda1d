package dev.classweave.runtime;

/** Names, durations and escaping. It avoids {@code Formatter}, whose start-up is too much for a probe. */
final class Text {
    private Text() {}

    /** {@code app.Repo::save}, from an internal class name. */
    static String member(String owner, String name) {
        StringBuilder out = new StringBuilder();
        type(out, owner);
        name(out.append("::"), name, "");
        return out.toString();
    }

    /** {@code app.Repo::save(int, String[])}: a selector that can be pasted into a rule. */
    static String method(String owner, String name, String descriptor) {
        StringBuilder out = new StringBuilder(member(owner, name)).append('(');
        for (int at = 1; descriptor.charAt(at) != ')'; at++) {
            if (at > 1) out.append(", ");
            int dimensions = 0;
            for (; descriptor.charAt(at) == '['; at++) dimensions++;
            if (descriptor.charAt(at) == 'L') {
                String type = descriptor.substring(at + 1, descriptor.indexOf(';', at));
                type(out, type.startsWith("java/lang/") && type.lastIndexOf('/') == 9 ? type.substring(10) : type);
                at += type.length() + 1;
            } else {
                out.append(primitive(descriptor.charAt(at)));
            }
            for (; dimensions > 0; dimensions--) out.append("[]");
        }
        return out.append(')').toString();
    }

    private static void type(StringBuilder out, String internalName) {
        String separator = "";
        for (String part : internalName.split("/")) {
            name(out.append(separator), part, " <>+!@#?");
            separator = ".";
        }
    }

    /** A name with a character that means something in a selector goes between backticks. */
    private static void name(StringBuilder out, String name, String alsoSpecial) {
        boolean plain = name.trim().length() == name.length();
        for (int i = 0; plain && i < name.length(); i++) {
            char c = name.charAt(i);
            plain = "*{},()]:`\\\"".indexOf(c) < 0 && alsoSpecial.indexOf(c) < 0
                    && !isInvisible(name.codePointAt(i));
            if (Character.isHighSurrogate(c)) i++;
        }
        if (plain) {
            out.append(name);
            return;
        }
        out.append('`');
        for (int i = 0; i < name.length(); ) {
            int c = name.codePointAt(i);
            i += Character.charCount(c);
            if (c == '`' || c == '\\' || isInvisible(c)) unicodeEscape(out, c);
            else out.appendCodePoint(c);
        }
        out.append('`');
    }

    private static void unicodeEscape(StringBuilder out, int c) {
        out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
    }

    private static String primitive(char code) {
        switch (code) {
            case 'Z': return "boolean";
            case 'B': return "byte";
            case 'C': return "char";
            case 'S': return "short";
            case 'I': return "int";
            case 'J': return "long";
            case 'F': return "float";
            default: return "double";
        }
    }

    static String duration(long nanos) {
        if (nanos < 1_000) return nanos + " ns";
        if (nanos < 1_000_000) return decimal(nanos / 100, 10) + " us";
        if (nanos < 1_000_000_000) return decimal(nanos / 100_000, 10) + " ms";
        return decimal(nanos / 10_000_000, 100) + " s";
    }

    /** {@code value / scale} with all its decimals, where the scale is a power of ten. */
    static String decimal(long value, long scale) {
        return value / scale + "." + Long.toString(scale + value % scale).substring(1);
    }

    static String json(String text) {
        StringBuilder out = new StringBuilder().append('"');
        escape(out, text, true);
        return out.append('"').toString();
    }

    /** Appends text so that it stays on one line and cannot steer a terminal. The escapes are Java's and JSON's. */
    static void escape(StringBuilder out, String text, boolean quoted) {
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            if (c == '\n') out.append("\\n");
            else if (c == '\r') out.append("\\r");
            else if (c == '\t') out.append("\\t");
            else if (quoted && (c == '"' || c == '\\')) out.append('\\').append((char) c);
            else if (isInvisible(c)) unicodeEscape(out, c);
            else out.appendCodePoint(c);
        }
    }

    /** Controls, line separators, changes of direction and lone surrogates. */
    private static boolean isInvisible(int c) {
        return Character.isISOControl(c)
                || c >= 0x2028 && c <= 0x202E
                || c >= 0x2066 && c <= 0x2069
                || c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE;
    }
}
