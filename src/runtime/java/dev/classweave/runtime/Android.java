package dev.classweave.runtime;

import java.lang.reflect.Method;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Logcat and {@code android.os.Trace}, where the platform has them. */
final class Android {
    /** Within the 23 characters that API 25 and older allow. */
    private static final String TAG = "classweave";
    /** An entry's payload is at most 4068 bytes, with its priority and tag. */
    private static final int MAX_ENTRY_BYTES = 4000;
    /** {@code Trace.beginSection} throws on a longer name. */
    private static final int MAX_SECTION_CHARS = 127;

    private static volatile Android instance;

    private final Method log = find("android.util.Log", "i", String.class, String.class);
    private final Method beginSection = find("android.os.Trace", "beginSection", String.class);
    private final Method endSection = find("android.os.Trace", "endSection");
    /** By owner and then by name, the arguments of {@code beginSection}, so that a call allocates nothing. */
    private final ConcurrentMap<String, ConcurrentMap<String, Object[]>> sections = new ConcurrentHashMap<>();
    /** Set once a call has thrown, as the stubs on a unit test's class path do. */
    private volatile boolean stubbed;

    private Android() {}

    static Android get(Recorder recorder) {
        if (instance != null) return instance;
        Headroom.require();
        boolean wasBusy = recorder.busy;
        recorder.busy = true;
        try {
            return instance = new Android();
        } finally {
            recorder.busy = wasBusy;
        }
    }

    private static Method find(String type, String name, Class<?>... parameters) {
        try {
            return Class.forName(type).getMethod(name, parameters);
        } catch (ReflectiveOperationException | LinkageError | SecurityException absent) {
            return null;
        }
    }

    /** Returns false where there is no logcat. */
    boolean log(String line) {
        if (log == null) return false;
        int start = 0;
        do {
            int end = endOfEntry(line, start);
            if (stubbed || !call(log, new Object[] {TAG, line.substring(start, end)})) return false;
            start = end;
        } while (start < line.length());
        return true;
    }

    /** Logcat takes modified UTF-8, in which each half of a surrogate pair is three bytes. */
    private static int endOfEntry(String line, int start) {
        int bytes = 0;
        for (int i = start; i < line.length(); i++) {
            char c = line.charAt(i);
            bytes += c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
            if (bytes > MAX_ENTRY_BYTES) return Character.isLowSurrogate(c) ? i - 1 : i;
        }
        return line.length();
    }

    boolean traces() {
        return beginSection != null && endSection != null && !stubbed;
    }

    /** Returns whether a section is now open. */
    boolean beginSection(Node node) {
        return call(node.recorder, beginSection, section(node.owner, node.name));
    }

    void endSection(Recorder recorder) {
        call(recorder, endSection, null);
    }

    private Object[] section(String owner, String name) {
        ConcurrentMap<String, Object[]> ofOwner = sections.get(owner);
        if (ofOwner == null) sections.put(owner, ofOwner = new ConcurrentHashMap<>());
        Object[] section = ofOwner.get(name);
        if (section == null) ofOwner.put(name, section = new Object[] {shortened(Text.member(owner, name))});
        return section;
    }

    /** Keeps the end, which says most. */
    private static String shortened(String name) {
        if (name.length() <= MAX_SECTION_CHARS) return name;
        int start = name.length() - MAX_SECTION_CHARS + 2;
        return ".." + name.substring(Character.isLowSurrogate(name.charAt(start)) ? start + 1 : start);
    }

    private boolean call(Recorder recorder, Method method, Object[] arguments) {
        recorder.busy = true;
        try {
            return call(method, arguments);
        } finally {
            recorder.busy = false;
        }
    }

    private boolean call(Method method, Object[] arguments) {
        try {
            method.invoke(null, arguments);
            return true;
        } catch (ReflectiveOperationException failure) {
            if (!(failure.getCause() instanceof VirtualMachineError)) stubbed = true;
            return false;
        }
    }
}
