import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.ZipEntry;

/**
 * Puts a timer, or a pair of hooks, into every method of every jar in a directory, using ASM.
 *
 * <p>Each chunk of a jar is inflated, instrumented and deflated by whichever thread is free. Entries that do not
 * change are copied without recompression.
 */
public final class AsmPeer {
    private final Options options;
    private final Instrumenter instrumenter;

    private AsmPeer(Options options, List<Jar> jars) {
        this.options = options;
        instrumenter = new Instrumenter(options, jars);
    }

    public static void main(String[] args) throws Exception {
        Options options;
        try {
            options = Options.parse(args);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        Files.createDirectories(options.out());
        if (Files.isSameFile(options.in(), options.out())) throw new IOException("IN_DIR and OUT_DIR are the same");
        List<Path> inputs = Jar.list(options.in());
        for (int iteration = 1; iteration <= options.repeat(); iteration++) {
            // Removing old output is not timed, and no cache survives from one iteration to the next.
            for (Path input : inputs) Files.deleteIfExists(options.out().resolve(input.getFileName()));
            long start = System.nanoTime();
            Instrumenter done = run(options, inputs);
            System.out.printf(Locale.ROOT, "iteration %d: %.3f s%n", iteration, (System.nanoTime() - start) / 1e9);
            if (done.advised.sum() == 0) throw new IllegalStateException("no method was instrumented");
            if (iteration < options.repeat()) continue;
            done.skipped.stream().sorted().forEach(line -> System.err.println("skipped " + line));
            System.out.printf(Locale.ROOT, "classes: %d%nmethods: %d%n", done.classes.sum(), done.advised.sum());
        }
    }

    private static Instrumenter run(Options options, List<Path> inputs) throws Exception {
        try (Workers workers = new Workers(options.threads())) {
            List<Jar> jars = workers.open(inputs);
            AsmPeer peer = new AsmPeer(options, jars);
            List<Workers.Task> tasks = new ArrayList<>();
            for (Jar jar : jars) peer.addTasks(jar, tasks);
            workers.run(tasks, options.level());
            return peer.instrumenter;
        }
    }

    private void addTasks(Jar jar, List<Workers.Task> tasks) {
        Path target = options.out().resolve(jar.path().getFileName());
        if (jar.entries().stream().noneMatch(this::selected)) {
            tasks.add(codec -> Files.copy(jar.path(), target));
            return;
        }
        List<List<Entry>> parts = jar.parts();
        JarSink sink = new JarSink(target, parts.size());
        for (int i = 0; i < parts.size(); i++) {
            int index = i;
            tasks.add(codec -> sink.accept(index, process(parts.get(index), codec)));
        }
    }

    private boolean selected(Entry entry) {
        return entry.name().endsWith(".class") && entry.name().startsWith(options.only())
                && !entry.name().endsWith("module-info.class");
    }

    private Chunk process(List<Entry> entries, Codec codec) {
        boolean stores = options.level() == 0;
        int capacity = 0;
        for (Entry entry : entries) {
            int size = stores && selected(entry) ? entry.size() : entry.packedSize();
            capacity += 128 + entry.nameLength() + size * 5 / 4;
        }
        Chunk chunk = new Chunk(capacity, entries.size());
        for (Entry entry : entries) {
            if (!selected(entry)) {
                chunk.add(entry, entry.method(), entry.crc(), entry.size(), entry.packed());
                continue;
            }
            byte[] bytes = instrumenter.instrument(codec.inflate(entry), codec);
            int crc = codec.crc(bytes);
            if (stores) chunk.add(entry, ZipEntry.STORED, crc, bytes.length, ByteBuffer.wrap(bytes));
            else chunk.add(entry, ZipEntry.DEFLATED, crc, bytes.length, codec.deflate(bytes));
        }
        return chunk;
    }
}
