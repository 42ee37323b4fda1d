package dev.classweave.runtime;

import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The latest traced calls in a ring of fixed size, written in the Trace Event Format that Perfetto opens.
 * On Android the calls go to the system trace instead.
 */
final class Timeline {
    /** The thread of an event that spans suspensions and so belongs to none. */
    private static final long NO_THREAD = 0;
    /** Each event has four strings: owner, name, descriptor, thread name. */
    private static final int TEXTS = 4;
    /** Each event has four numbers: its ticket plus one once it is whole, thread, start, duration. */
    private static final int NUMBERS = 4;

    private static volatile Timeline instance;

    private final int capacity = Settings.capacity();
    private final String[] texts = new String[capacity * TEXTS];
    private final AtomicLongArray numbers = new AtomicLongArray(capacity * NUMBERS);
    private final AtomicLong tickets = new AtomicLong();
    private final long origin;
    private volatile long firstTicket;

    private Timeline(long origin) {
        this.origin = origin;
        // The JDK links each kind of access at its first use, which must come while there is headroom.
        numbers.set(0, 0);
        numbers.lazySet(0, 0);
    }

    static boolean inUse() {
        return instance != null;
    }

    private static synchronized void create(long origin) {
        if (instance != null) return;
        Headroom.require();
        instance = new Timeline(origin);
    }

    static void begin(Node node) {
        Android android = Android.get(node.recorder);
        if (android.traces()) {
            node.traced = android.beginSection(node);
        } else {
            if (instance == null) create(node.start);
            node.traced = true;
        }
    }

    static void end(Node node, long elapsed) {
        node.traced = false;
        Recorder recorder = node.recorder;
        if (instance == null) Android.get(recorder).endSection(recorder);
        else instance.add(node, Thread.currentThread().getName(), recorder.serial, node.start, elapsed);
    }

    /** Records a suspend call from start to finish. */
    static void span(Node method, long start, long elapsed) {
        if (instance != null) instance.add(method, "", NO_THREAD, start, elapsed);
    }

    static void reset() {
        if (instance != null) instance.firstTicket = instance.tickets.get();
    }

    private void add(Node method, String threadName, long thread, long start, long elapsed) {
        long ticket = tickets.getAndIncrement();
        int slot = (int) (ticket % capacity);
        numbers.set(slot * NUMBERS, 0);
        texts[slot * TEXTS] = method.owner;
        texts[slot * TEXTS + 1] = method.name;
        texts[slot * TEXTS + 2] = method.descriptor;
        texts[slot * TEXTS + 3] = threadName;
        numbers.lazySet(slot * NUMBERS + 1, thread);
        numbers.lazySet(slot * NUMBERS + 2, start);
        numbers.lazySet(slot * NUMBERS + 3, elapsed);
        numbers.lazySet(slot * NUMBERS, ticket + 1);
    }

    /** Returns the number of events that the ring had no room for. */
    static long write(Writer out) throws IOException {
        out.write("{\"traceEvents\": [\n");
        out.write("{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"classweave\"}}");
        long dropped = instance == null ? 0 : instance.writeEvents(out);
        out.write("\n], \"otherData\": {\"dropped_events\": " + dropped + "}}\n");
        return dropped;
    }

    private long writeEvents(Writer out) throws IOException {
        Map<Long, String> threads = new HashMap<>();
        long end = tickets.get();
        long dropped = end - firstTicket;
        for (long ticket = Math.max(firstTicket, end - capacity); ticket < end; ticket++) {
            if (writeEvent(out, ticket, threads)) dropped--;
        }
        for (Node root : Recorders.roots()) writeOpenCalls(out, root, threads);
        for (Map.Entry<Long, String> thread : threads.entrySet()) {
            String name = thread.getValue().isEmpty() ? "thread " + thread.getKey() : thread.getValue();
            out.write(",\n{\"ph\":\"M\",\"pid\":1,\"tid\":" + thread.getKey());
            out.write(",\"name\":\"thread_name\",\"args\":{\"name\":" + Text.json(name) + "}}");
        }
        return dropped;
    }

    /** Returns false if another thread is still writing the event, or has overwritten it. */
    private boolean writeEvent(Writer out, long ticket, Map<Long, String> threads) throws IOException {
        int slot = (int) (ticket % capacity);
        if (numbers.get(slot * NUMBERS) != ticket + 1) return false;
        String label = Text.method(texts[slot * TEXTS], texts[slot * TEXTS + 1], texts[slot * TEXTS + 2]);
        String threadName = texts[slot * TEXTS + 3];
        long thread = numbers.get(slot * NUMBERS + 1);
        long start = numbers.get(slot * NUMBERS + 2);
        long elapsed = numbers.get(slot * NUMBERS + 3);
        if (numbers.get(slot * NUMBERS) != ticket + 1) return false;
        if (thread == NO_THREAD) {
            String id = "\"cat\":\"suspend\",\"id\":" + ticket;
            event(out, "b", label, thread, start, id);
            event(out, "e", label, thread, start + elapsed, id);
        } else {
            threads.put(thread, threadName);
            event(out, "X", label, thread, start, "\"dur\":" + micros(elapsed));
        }
        return true;
    }

    /** A call that is still running, such as a {@code main} that called {@code System.exit}, ends now. */
    private void writeOpenCalls(Writer out, Node root, Map<Long, String> threads) throws IOException {
        Recorder recorder = root.recorder;
        long now = System.nanoTime();
        for (Node node = root.firstChild; node != null; node = node.open ? node.firstChild : node.nextSibling) {
            long start = node.start;
            if (!node.traced || start - now > 0) continue;
            Thread thread = recorder.thread();
            threads.put(recorder.serial, thread == null ? "" : thread.getName());
            String label = Text.method(node.owner, node.name, node.descriptor);
            event(out, "X", label, recorder.serial, start, "\"dur\":" + micros(now - start));
        }
    }

    private void event(Writer out, String phase, String label, long thread, long at, String rest) throws IOException {
        out.write(",\n{\"ph\":\"" + phase + "\",\"pid\":1,\"tid\":" + thread + ",\"ts\":" + micros(at - origin));
        out.write("," + rest + ",\"name\":" + Text.json(label) + "}");
    }

    private static String micros(long nanos) {
        return Text.decimal(Math.max(0, nanos), 1000);
    }
}
