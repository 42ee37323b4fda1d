package dev.classweave.runtime;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;

/**
 * Renders one logged value within fixed bounds. Unless told to call {@code toString}, it looks only into those types
 * of the JDK and of Kotlin that are known to call no application code.
 */
final class Values {
    static final String HIDDEN = "<hidden>";

    private static final int MAX_TEXT = 200;
    /** A secret that begins in what is shown may be recognised only by what comes after. */
    private static final int MAX_SEARCHED = 2_000;

    private static final int MAX_ELEMENTS = 10;
    private static final int MAX_DEPTH = 3;
    /** Once a value is this long, its remaining elements are left out. */
    private static final int MAX_LENGTH = 500;

    private static final int MAX_NUMBER_BITS = 512;

    /** Containers that hold their elements themselves. A view or a wrapper may stand on application code. */
    private static final String PLAIN_CONTAINERS = " ArrayList LinkedList ArrayDeque Arrays$ArrayList HashSet"
        + " LinkedHashSet HashMap LinkedHashMap TreeMap concurrent.ConcurrentHashMap concurrent.CopyOnWriteArrayList"
        + " Collections$EmptyList Collections$EmptySet Collections$EmptyMap Collections$SingletonList"
        + " Collections$SingletonSet Collections$SingletonMap ImmutableCollections$List12 ImmutableCollections$ListN"
        + " ImmutableCollections$SubList ImmutableCollections$Set12 ImmutableCollections$SetN"
        + " ImmutableCollections$Map1 ImmutableCollections$MapN ";

    private static final String PLAIN_VALUES = " lang.Boolean lang.Byte lang.Short lang.Integer lang.Long lang.Float"
        + " lang.Double util.UUID util.Locale io.File time.Duration time.Instant time.LocalDate time.LocalTime"
        + " time.LocalDateTime time.OffsetDateTime time.ZonedDateTime time.Period util.OptionalInt util.OptionalLong"
        + " util.OptionalDouble ";

    private final StringBuilder out;
    private final int limit;
    private final boolean callsToString;
    private final boolean hidesSecrets;
    private final boolean hidesText;
    private final boolean isUnsigned;

    private Values(StringBuilder out, int flags, boolean hidesText, boolean isUnsigned) {
        this.out = out;
        this.limit = out.length() + MAX_LENGTH;
        this.callsToString = (flags & Log.TO_STRING) != 0;
        this.hidesSecrets = (flags & Log.SHOW_SECRETS) == 0;
        this.hidesText = hidesText;
        this.isUnsigned = isUnsigned;
    }

    static void append(StringBuilder out, Object value, int flags, boolean hidesText, boolean isUnsigned) {
        new Values(out, flags, hidesText, isUnsigned).value(value, 0);
    }

    private void value(Object value, int depth) {
        if (value == null) {
            out.append("null");
            return;
        }
        int start = out.length();
        try {
            render(value, depth);
        } catch (Throwable failure) {
            // A toString that throws or overflows, or a collection that another thread is changing.
            out.setLength(start);
            identity(value);
            out.append(" <threw ").append(failure.getClass().getName()).append('>');
            if (failure instanceof InterruptedException) Thread.currentThread().interrupt();
        }
    }

    private void render(Object given, int depth) throws ReflectiveOperationException {
        Object inside = Wrappers.unwrap(given);
        Object value = isListed(inside.getClass(), "java.util.", PLAIN_CONTAINERS) ? inside : given;
        Class<?> type = value.getClass();
        boolean opensUp = callsToString
                || isListed(type, "java.util.", PLAIN_CONTAINERS)
                || isListed(type, "kotlin.", " UByteArray UShortArray UIntArray ULongArray ");
        // Java's APIs pass passwords as char[], and a secret's shape cannot be seen in a list of characters.
        if (hidesText && (value instanceof CharSequence || value instanceof byte[])
                || (hidesText || hidesSecrets) && value instanceof char[]) {
            out.append(HIDDEN);
        } else if (value instanceof String || value instanceof StringBuilder) {
            text((CharSequence) value, "\"");
        } else if (isUnsigned && value instanceof Number) {
            unsigned((Number) value);
        } else if (value instanceof Character) {
            text(value.toString(), "'");
        } else if (value instanceof Class) {
            text(((Class<?>) value).getName() + ".class", "");
        } else if (value instanceof Enum && !callsToString) {
            text(((Enum<?>) value).name(), "");
        } else if (Wrappers.isOptional(type) && depth < MAX_DEPTH) {
            optional(Wrappers.content(value), depth);
        } else if (type.isArray()) {
            elements(value, null, Array.getLength(value), "[]", depth);
        } else if (value instanceof Collection && opensUp) {
            Collection<?> collection = (Collection<?>) value;
            elements(value, collection.iterator(), collection.size(), "[]", depth);
        } else if (value instanceof Map && opensUp) {
            Map<?, ?> map = (Map<?, ?>) value;
            elements(value, map.entrySet().iterator(), map.size(), "{}", depth);
        } else if (callsToString || isPlainValue(type) || isShortNumber(value)) {
            text(String.valueOf(value.toString()), "");
        } else {
            identity(value);
        }
    }

    private void unsigned(Number number) {
        int bits = number instanceof Byte ? 8 : number instanceof Short ? 16 : number instanceof Integer ? 32 : 64;
        long value = number.longValue();
        if (value >= 0) out.append(value);
        else out.append(BigInteger.ONE.shiftLeft(bits).add(BigInteger.valueOf(value)));
    }

    private void optional(Object content, int depth) {
        if (content == null) {
            out.append("Optional.empty");
            return;
        }
        out.append("Optional[");
        value(content, depth + 1);
        out.append(']');
    }

    private static boolean isPlainValue(Class<?> type) {
        return isListed(type, "java.", PLAIN_VALUES)
                || isListed(type, "sun.nio.fs.", " UnixPath WindowsPath ")
                || isListed(type, "kotlin.", " UByte UShort UInt ULong ");
    }

    private static boolean isListed(Class<?> type, String prefix, String list) {
        String name = type.getName();
        return name.startsWith(prefix) && list.contains(" " + name.substring(prefix.length()) + " ");
    }

    private static boolean isShortNumber(Object value) {
        Object digits = value.getClass() == BigDecimal.class ? ((BigDecimal) value).unscaledValue() : value;
        return digits.getClass() == BigInteger.class && ((BigInteger) digits).bitLength() <= MAX_NUMBER_BITS;
    }

    private void identity(Object value) {
        Text.escape(out, value.getClass().getName(), false);
        out.append('@').append(Integer.toHexString(System.identityHashCode(value)));
    }

    private void text(CharSequence whole, String quote) {
        int length = whole.length();
        String text = whole.subSequence(0, Math.min(length, MAX_SEARCHED)).toString();
        if (hidesSecrets) text = Secrets.get().hideWithin(text);
        boolean isCut = text.length() > MAX_TEXT;
        if (isCut) text = text.substring(0, MAX_TEXT - (Character.isLowSurrogate(text.charAt(MAX_TEXT)) ? 1 : 0));
        Text.escape(out.append(quote), text, quote.equals("\""));
        out.append(quote);
        if (isCut || length > MAX_SEARCHED) out.append("... (").append(length).append(" chars)");
    }

    /** Without an iterator, the container is an array. */
    private void elements(Object container, Iterator<?> each, int size, String brackets, int depth) {
        out.append(brackets.charAt(0));
        int shown = 0;
        boolean followsKey = false;
        for (; shown < size && shown < MAX_ELEMENTS && depth < MAX_DEPTH && out.length() < limit; shown++) {
            if (shown > 0) out.append(", ");
            Object element = each == null ? Array.get(container, shown) : each.next();
            if (brackets.equals("{}")) entry((Map.Entry<?, ?>) element, depth + 1);
            else if (followsKey) out.append(HIDDEN);
            else value(element, depth + 1);
            followsKey = hidesSecrets && Secrets.get().isSecretKey(element);
        }
        if (shown < size)
            out.append(shown > 0 ? ", ... " : "... ").append(size - shown).append(" more");
        out.append(brackets.charAt(1));
    }

    private void entry(Map.Entry<?, ?> entry, int depth) {
        Object key = entry.getKey();
        value(key, depth);
        out.append('=');
        if (hidesSecrets && Secrets.get().isSecretName(Secrets.nameOf(key))) out.append(HIDDEN);
        else value(entry.getValue(), depth);
    }
}
