import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads that take tasks in order, each thread with a codec of its own. */
final class Workers implements AutoCloseable {
    interface Task {
        void run(Codec codec) throws IOException;
    }

    private final int threads;
    private final ExecutorService pool;

    Workers(int threads) {
        this.threads = threads;
        pool = Executors.newFixedThreadPool(threads);
    }

    List<Jar> open(List<Path> inputs) throws InterruptedException, ExecutionException {
        List<Callable<Jar>> opens = new ArrayList<>();
        for (Path input : inputs) opens.add(() -> Jar.open(input));
        List<Jar> jars = new ArrayList<>();
        for (Future<Jar> jar : pool.invokeAll(opens)) jars.add(jar.get());
        return jars;
    }

    /** Tasks are claimed in order, so few finished chunks ever wait for an earlier one. */
    void run(List<Task> tasks, int level) throws InterruptedException, ExecutionException {
        AtomicInteger next = new AtomicInteger();
        Callable<Void> worker = () -> {
            try (Codec codec = new Codec(level)) {
                for (int i; (i = next.getAndIncrement()) < tasks.size(); ) tasks.get(i).run(codec);
            }
            return null;
        };
        for (Future<Void> done : pool.invokeAll(Collections.nCopies(threads, worker))) done.get();
    }

    @Override
    public void close() {
        pool.shutdown();
    }
}
