package dev.classweave.runtime;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A profile as JSON, and as the table that is printed at exit. */
final class ProfileText implements Comparator<Profile.Method> {
    private static final int TABLE_ROWS = 30;
    private static final int CALIBRATION_ROUNDS = 20;
    private static final int CALIBRATION_READS = 100;
    /** From this share of the measured time on, the probes' cost can mislead. */
    private static final int MISLEADING_PERCENT = 10;

    private final Profile profile;
    private final List<Profile.Method> methods;

    ProfileText(Profile profile) {
        this.profile = profile;
        this.methods = new ArrayList<>(profile.methods.keySet());
        Collections.sort(methods, this);
    }

    /** The method that spent longest in its own code comes first. */
    @Override
    public int compare(Profile.Method a, Profile.Method b) {
        return Long.compare(b.selfNanos, a.selfNanos);
    }

    void writeJson(Writer out) throws IOException {
        out.write("{\"version\": 2, \"run\": \"" + profile.run + "\", \"probe_ns\": " + probeNanos()
                + ",\n\"methods\": [");
        int count = 0;
        for (Profile.Method method : methods) {
            method.index = count;
            out.write((count++ == 0 ? "\n" : ",\n") + "{\"method\": " + Text.json(label(method)));
            out.write(", \"calls\": " + method.calls + ", \"total_ns\": " + natural(method.totalNanos()));
            out.write(", \"self_ns\": " + natural(method.selfNanos) + ", \"max_ns\": " + method.maxNanos);
            if (method.wasMuted) out.write(", \"muted\": true");
            if (method.durations != null) writeDurations(out, method);
            out.write(method.suspends ? ", \"running_ns\": " + natural(method.runningNanos) + "}" : "}");
        }
        out.write("\n],\n\"stacks\": [");
        count = 0;
        for (Profile.Stack stack : profile.stacks) {
            stack.index = count;
            out.write((count++ == 0 ? "\n[" : ",\n[") + (stack.parent == null ? null : stack.parent.index));
            out.write("," + stack.method.index + "," + natural(stack.totalNanos));
            out.write("," + natural(stack.selfNanos) + "]");
        }
        out.write("\n],\n\"dropped\": {\"stacks\": " + profile.droppedStacks);
        out.write(", \"deep_calls\": " + profile.deepCalls + ", \"lost_calls\": " + profile.lostCalls + "}}\n");
    }

    private static void writeDurations(Writer out, Profile.Method method) throws IOException {
        Histogram durations = method.durations;
        out.write(", \"mean_ns\": " + natural(method.endedNanos) / Math.max(1, durations.count()));
        out.write(", \"median_ns\": " + Math.min(method.maxNanos, durations.percentile(50)));
        out.write(", \"p99_ns\": " + Math.min(method.maxNanos, durations.percentile(99)));
        out.write(", \"ended_ns\": " + natural(method.endedNanos) + ", \"durations\": " + durations.json());
    }

    /** About what one timed call costs: it reads the clock twice, which is most of its work. */
    private static long probeNanos() {
        long least = Long.MAX_VALUE;
        for (int round = 0; round < CALIBRATION_ROUNDS; round++) {
            long start = System.nanoTime();
            for (int i = 1; i < CALIBRATION_READS; i++) System.nanoTime();
            least = Math.min(least, (System.nanoTime() - start) / CALIBRATION_READS);
        }
        return 2 * least;
    }

    /** Empty if nothing was timed. */
    List<String> table() {
        List<String> lines = new ArrayList<>();
        if (methods.isEmpty()) return lines;
        List<Profile.Method> shown = methods.subList(0, Math.min(TABLE_ROWS, methods.size()));
        boolean suspends = false;
        for (Profile.Method method : shown) suspends |= method.suspends;
        String row = suspends ? "%11s %10s %10s %10s %10s  %s" : "%11s %10s %4$10s %5$10s  %6$s";
        lines.add("classweave: timed methods, by self time");
        lines.add(String.format(Locale.ROOT, row, "calls", "total", "running", "self", "longest", "method"));
        for (Profile.Method method : shown) {
            String running = method.suspends ? duration(method.runningNanos) : "";
            lines.add(String.format(
                    Locale.ROOT,
                    row,
                    (method.wasMuted ? ">=" : "") + method.calls,
                    duration(method.totalNanos()),
                    running,
                    duration(method.selfNanos),
                    duration(method.maxNanos),
                    label(method)));
        }
        int rest = methods.size() - shown.size();
        if (rest > 0) lines.add("... and " + rest + " more. Run with -Dclassweave.profile=FILE to get them all.");
        addCaveats(lines);
        if (profile.deepCalls > 0) {
            lines.add(profile.deepCalls + " calls were counted but not timed, because they were nested more than "
                    + Node.MAX_DEPTH + " deep.");
        }
        if (profile.lostCalls > 0) lines.add(profile.lostCalls + " calls were not counted, for lack of memory.");
        return lines;
    }

    private void addCaveats(List<String> lines) {
        int muted = 0;
        long calls = 0;
        long nanos = 0;
        for (Profile.Method method : methods) {
            muted += method.wasMuted ? 1 : 0;
            calls += method.calls;
            nanos += natural(method.selfNanos);
        }
        if (muted > 0) {
            lines.add("Timing was muted for " + muted + " of the methods, because they are too short to measure. Each"
                    + " had at least the number of calls shown after >=, and the rest of its time is counted in its callers.");
        }
        long cost = calls * probeNanos();
        if (cost >= 1_000_000 && 100.0 * cost >= (double) MISLEADING_PERCENT * nanos) {
            lines.add("The probes themselves took about " + duration(cost) + " of the " + duration(nanos)
                    + " measured, so short methods and their callers look slower than they are.");
        }
    }

    private static String label(Profile.Method method) {
        return Text.method(method.owner, method.name, method.descriptor);
    }

    private static String duration(long nanos) {
        return Text.duration(natural(nanos));
    }

    /** A thread that is read as it runs can show a callee a little ahead of its caller. */
    private static long natural(long nanos) {
        return Math.max(0, nanos);
    }
}
