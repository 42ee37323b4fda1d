package dev.classweave.runtime;

/**
 * The {@code log} probe. Only woven code calls it.
 *
 * <p>An instance is a line being put together. It is null when probes are off, and every step passes that on, so
 * woven code needs no branch and boxes nothing. A failure here costs the line and never reaches the program.
 */
public final class Log {
    /** The bits of the flags that hold one of the constants of {@link Sinks}. */
    static final int SINK = 7;

    static final int TO_STRING = 8;
    static final int SHOW_SECRETS = 16;
    static final int HIDE_RESULT = 32;
    /** The result says nothing: Kotlin's {@code Unit}. */
    static final int NO_RESULT = 64;

    private static final int SILENT = 128;
    /** The method was given a secret, so any text in its result may be made of it. */
    static final int HIDE_RESULT_TEXT = 256;
    /** The result is one of Kotlin's unsigned numbers, or an array of them. */
    private static final int UNSIGNED_RESULT = 512;

    /** Threads race on it, which at worst prepares twice. */
    private static boolean isPrepared;

    private final Recorder recorder;
    private final String owner;
    private final int flags;
    private final StringBuilder text = new StringBuilder();
    /** What goes before the next value. */
    private String separator = "";

    private String ending = "";
    /** Whether the last argument was a name such as "password", so that the next is its value. */
    private boolean followsKey;
    /** Whether the next argument is one of Kotlin's unsigned numbers, or an array of them. */
    private boolean isUnsigned;
    /** Whether the next argument only holds the place of one that the caller left out. */
    private boolean isOmitted;

    private Log(Recorder recorder, String owner, int flags) {
        this.recorder = recorder;
        this.owner = owner;
        this.flags = flags;
    }

    /** Returns the flags, changed so that nothing is printed unless the woven method was called via these classes. */
    public static int via(int flags, String starts) {
        if (Settings.state == Settings.OFF) return flags;
        try {
            return Callers.isCalledVia(starts.split(" ")) ? flags : flags | SILENT;
        } catch (Throwable failure) {
            return flags | SILENT;
        }
    }

    /** Returns the flags, changed to hide the result if this argument asks for a secret by its name. */
    public static int answering(int flags, Object argument) {
        if (Settings.state == Settings.OFF) return flags;
        try {
            Headroom.require();
            return Secrets.get().hasSecretKey(argument) ? flags | HIDE_RESULT : flags;
        } catch (VirtualMachineError | LinkageError exhausted) {
            return flags | HIDE_RESULT;
        }
    }

    /** Prints a fixed line. */
    public static void message(String owner, String message, int flags) {
        print(begin(owner, message, null, flags));
    }

    /** Prints an entry line with no values. */
    public static void enter(String owner, String name, int flags) {
        print(begin(owner, name, "--> ", flags));
    }

    /** Begins an entry line, for the {@code arg} methods and then {@link #print}. */
    public static Log call(String owner, String name, int flags) {
        Log line = add(begin(owner, name, "--> ", flags), "(");
        if (line != null) line.ending = ")";
        return line;
    }

    /** Says that the next argument is unsigned. */
    public static Log unsigned(Log line) {
        if (line != null) line.isUnsigned = true;
        return line;
    }

    /** Says that the next argument was left out, if a bit is set. */
    public static Log omittedIf(Log line, int bits) {
        if (line != null) line.isOmitted = bits != 0;
        return line;
    }

    /** Adds an argument. */
    public static Log arg(Log line, String name, boolean value) {
        return line == null ? null : add(line, name, value, false);
    }

    /** Adds an argument. */
    public static Log arg(Log line, String name, char value) {
        return line == null ? null : add(line, name, value, false);
    }

    /** Adds an argument of any integer type. */
    public static Log arg(Log line, String name, long value) {
        return line == null ? null : add(line, name, value, false);
    }

    /** Adds an argument. */
    public static Log arg(Log line, String name, float value) {
        return line == null ? null : add(line, name, value, false);
    }

    /** Adds an argument. */
    public static Log arg(Log line, String name, double value) {
        return line == null ? null : add(line, name, value, false);
    }

    /** Adds an argument. */
    public static Log arg(Log line, String name, Object value) {
        return add(line, name, value, false);
    }

    /** Adds an argument whose real name is unknown, so that any text in it may be a secret. */
    public static Log unnamed(Log line, String name, Object value) {
        return add(line, name, value, true);
    }

    /** Adds an argument without its value. */
    public static Log hidden(Log line, String name) {
        if (line != null) line.followsKey = false;
        return add(label(line, name), Values.HIDDEN);
    }

    /** Prints the exit line of a method with no result, or with a hidden one. */
    public static void returned(String owner, String name, int flags) {
        Log line = begin(owner, name, "<-- ", flags);
        print((flags & HIDE_RESULT) == 0 ? line : add(line, " = " + Values.HIDDEN));
    }

    /** Prints an exit line. */
    public static void returned(boolean value, String owner, String name, int flags) {
        print(arg(result(owner, name, flags), null, value));
    }

    /** Prints an exit line. */
    public static void returned(char value, String owner, String name, int flags) {
        print(arg(result(owner, name, flags), null, value));
    }

    /** Prints an exit line, for any integer type. */
    public static void returned(long value, String owner, String name, int flags) {
        print(arg(result(owner, name, flags), null, value));
    }

    /** Prints an exit line. */
    public static void returned(float value, String owner, String name, int flags) {
        print(arg(result(owner, name, flags), null, value));
    }

    /** Prints an exit line. */
    public static void returned(double value, String owner, String name, int flags) {
        print(arg(result(owner, name, flags), null, value));
    }

    /** Prints an exit line. */
    public static void returned(Object value, String owner, String name, int flags) {
        print(arg(result(owner, name, flags), null, value));
    }

    /** Prints the type of an exception. Its message would take application code, and may hold a secret. */
    public static void threw(Throwable thrown, String owner, String name, int flags) {
        try {
            Log line = begin(owner, name, "<-- ", flags);
            if (line != null) print(add(add(line, " threw "), thrown.getClass().getName()));
        } catch (VirtualMachineError exhausted) {
            // The program's own exception must be the one that goes on.
        }
    }

    static void slow(String owner, String name, String descriptor, long nanos) {
        Log line = begin(owner, null, "slow call ", Sinks.DEFAULT);
        if (line == null) return;
        line.text.append(Text.method(owner, name, descriptor)).append(" took ").append(Text.duration(nanos));
        print(line);
    }

    /** Ends a line and sends it to its sink. */
    public static void print(Log line) {
        if (line == null) return;
        line.recorder.busy = true;
        try {
            Sinks.print(
                    line.recorder,
                    line.flags & SINK,
                    line.owner,
                    line.text.append(line.ending).toString());
        } catch (Throwable failure) {
            // There is nowhere left to report it.
        } finally {
            line.recorder.busy = false;
        }
    }

    private static Log result(String owner, String name, int flags) {
        return add(begin(owner, name, "<-- ", flags), " = ");
    }

    /** With no arrow, the name is the whole line. */
    private static Log begin(String owner, String name, String arrow, int flags) {
        if (Settings.state == Settings.OFF || (flags & SILENT) != 0) return null;
        try {
            Recorder recorder = Recorder.active();
            if (recorder == null) return null;
            if (!isPrepared) prepare(recorder);
            Log line = new Log(recorder, owner, flags);
            if (arrow == null) return add(line, name);
            Text.escape(line.text.append('['), threadName(recorder), false);
            line.text.append("] ").append(arrow);
            if (name == null) return line;
            // No method's name has a slash, so one can set off the place in the source.
            int slash = name.indexOf('/');
            line.text.append(Text.member(owner, slash < 0 ? name : name.substring(0, slash)));
            return slash < 0 ? line : add(line, " (" + name.substring(slash + 1) + ")");
        } catch (Throwable failure) {
            return null;
        }
    }

    /** Initialises the JDK's classes that box and print primitives, while the stack is known to have room for that. */
    private static void prepare(Recorder recorder) {
        Headroom.require();
        Android.get(recorder);
        for (Object value : new Object[] {0, 0L, '0', 0.1f, 0.1, Double.MIN_VALUE}) value.toString();
        isPrepared = true;
    }

    /** Virtual threads have no name by default. */
    private static String threadName(Recorder recorder) {
        String name = Thread.currentThread().getName();
        if (!name.isEmpty()) return name;
        recorder.busy = true;
        try {
            return "#" + Thread.currentThread().getId();
        } finally {
            recorder.busy = false;
        }
    }

    private static Log add(Log line, String text) {
        if (line == null) return null;
        try {
            Text.escape(line.text, text, false);
            return line;
        } catch (VirtualMachineError exhausted) {
            return null;
        }
    }

    private static Log label(Log line, String name) {
        if (line == null || name == null) return line;
        String separator = line.separator;
        line.separator = ", ";
        return add(add(add(line, separator), name), "=");
    }

    /** Whether it is of a type that {@link #prepare} has printed. */
    private static boolean isPrimitive(Object value) {
        return value == null
                || value instanceof Boolean
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Float
                || value instanceof Double;
    }

    private static Log add(Log line, String name, Object value, boolean hidesText) {
        if (label(line, name) == null) return null;
        line.recorder.busy = true;
        try {
            boolean isResult = name == null;
            boolean isUnsigned = isResult ? (line.flags & UNSIGNED_RESULT) != 0 : line.isUnsigned;
            boolean showsNoText = hidesText || isResult && (line.flags & HIDE_RESULT_TEXT) != 0;
            // Any other value may be the first to need some class of the JDK's, if only for a letter of another script.
            boolean hasRoom = isPrimitive(value) || Headroom.exists();
            if (line.isOmitted) line.text.append("<default>");
            else if (isResult ? (line.flags & HIDE_RESULT) != 0 : line.followsKey) line.text.append(Values.HIDDEN);
            else if (!hasRoom) line.text.append("<stack full>");
            else Values.append(line.text, value, line.flags, showsNoText, isUnsigned);
            line.isUnsigned = false;
            line.isOmitted = false;
            line.followsKey = (line.flags & SHOW_SECRETS) == 0 && (!hasRoom || Secrets.get().isSecretKey(value));
            return line;
        } catch (Throwable failure) {
            return null;
        } finally {
            line.recorder.busy = false;
        }
    }
}
